"""Tables against other programs' tables, and against forward play."""

import random

import pytest
from inventions import invented_rules
from support import EXHAUSTIVE, OWN_DATA, needs_llvm, table

import chesslogic
from chesslogic.api.endgame_reports import of_table
from chesslogic.search.endgames.symmetry import Symmetries

pytestmark = needs_llvm
ROWS = table("endgames.tsv", OWN_DATA) + table("endgames.tsv") * EXHAUSTIVE
TABLES = sorted({(row["rules"], row["material"]) for row in ROWS})
CONDITIONS = """circe anticirce madrasi andernach koeko grid patrol isardam black_maximummer einstein annan take_and_make
mars_circe transmuted_kings checkless super_circe magic_squares pwc sat bicolores vogtlaender""".split()  # noqa: SIM905
TINY = 'board 4 x 4 start "k3/4/4/3K w"'
slow = pytest.mark.skipif(not EXHAUSTIVE, reason="four pieces take some seconds")


@pytest.mark.parametrize(("name", "material"), TABLES)
def test_results_are_those_of_syzygy_and_gaviota(name, material):
    found = chesslogic.load(name).endgame(material)
    for row in (row for row in ROWS if (row["rules"], row["material"]) == (name, material)):
        value = found.probe(row["fen"])
        assert value.result == row["result"], row
        assert not row["plies"] or (value.plies or 0) == int(row["plies"]), row


@pytest.mark.parametrize(
    ("material", "moves"),
    [
        ("KQvK", 10),
        ("KRvK", 16),
        pytest.param("KBNvK", 33, marks=slow),
        pytest.param("KQvKR", 35, marks=slow),
    ],
)
def test_longest_mates(standard, material, moves):
    found = standard.endgame(material)
    game = standard.game(found.longest)
    for move in found.line(found.longest):
        game.play(move)
    assert (len(game.moves), game.outcome().reason) == (2 * moves - 1, "checkmate")


def test_the_counts_are_of_all_legal_positions(standard, small):
    assert [sum(standard.endgame("KRvK").counts(side).values()) for side in ("white", "black")] == [
        175_168,
        223_944,
    ]
    one, two = (small.endgame(material).counts("black") for material in ("KNvK", "KNNvK"))
    assert sum(two.values()) == sum(one.values()) * 22 // 2


def by_one_ply(found, position):
    """The value by the public interface alone."""
    outcome = position.outcome(claim=True)
    if outcome or not position.legal_moves():
        winner = outcome and outcome.winner
        return ("draw", None) if not winner else ("win" if winner == position.turn else "loss", 0)
    values = []
    for after in map(position.play, position.legal_moves()):
        result, plies = found.probe(after)
        wins = (result == "win") == (after.turn == position.turn)
        values.append((1, 0) if plies is None else (0, plies + 1) if wins else (2, -plies - 1))
    best, plies = min(values)
    return ("win", "draw", "loss")[best], abs(plies) or None


def require_sound(found, chance):
    assert found.audit() is None
    position = found.longest or found.longest_for("black")
    for _ in range(6 if position else 0):
        assert found.probe(position) == by_one_ply(found, position)
        if position.outcome(claim=True) or not (moves := sorted(position.legal_moves(), key=str)):
            break
        position = position.play(chance.choice(moves))


@pytest.mark.parametrize(
    ("material", "symmetries"),
    [
        ("KRvK", 8),
        ("KOvK", 8),
        ("KGvK", 2),
        ("KPvK", 2),
        ("KvKC", 4),
        ("KHvK", 1),
        ("KvKS", 2),
        ("KLvK", 2),
        ("RvKK", 8),
    ],
)
def test_lopsided_pieces_keep_only_their_own_symmetries(small, material, symmetries):
    found = small.endgame(material)
    assert found.symmetries == symmetries
    require_sound(found, random.Random(0))


@pytest.mark.parametrize("material", ["KHvK", "KSvK", "KLvK"])
def test_the_audit_catches_a_false_symmetry(small, monkeypatch, material):
    monkeypatch.setattr(Symmetries, "of_board", lambda *_: [0, 1])
    assert small.endgame(material).audit() is not None


@pytest.mark.parametrize("material", ["KHvK", "KLvK"])
def test_reversed_colours_are_copied_only_where_the_rules_treat_them_alike(small, material):
    built = []
    small.endgame(material)
    found = small.endgame("v".join(reversed(material.split("v"))), on_build=built.append)
    assert (bool(built), found.audit()) == (material == "KLvK", None)


@pytest.mark.sampled(12)
@pytest.mark.parametrize("seed", range(24))
def test_random_conditions(seed):
    chance = random.Random(seed)
    names = chance.sample(CONDITIONS, 1 + seed % 2)
    try:
        found = chesslogic.load("+".join(["gardner", *names])).endgame(
            chance.choice(["KQvK", "KRvK", "KvKR", "KPvK"])
        )
    except chesslogic.RuleError:
        pytest.skip("the two conditions don't mix")
    require_sound(found, chance)


@pytest.mark.sampled(30)
@pytest.mark.parametrize("seed", range(60))
def test_invented_rules(seed):
    chance = random.Random(seed)
    text, _ = invented_rules(chance, ((4, 4), (5, 3)), conditions=seed % 2)
    rules = chesslogic.loads(f'{text}\nloss "no move" if mate or stalemate')
    try:
        found = rules.endgame(chance.choice(["KAvK", "KBvK", "KvKC", "KBvC"]), jobs=1 + seed % 3)
    except chesslogic.ChessLogicError as refusal:
        pytest.skip(refusal.message)
    require_sound(found, chance)


def test_play_may_lead_to_a_material_only_with_a_variable_set():
    rules = chesslogic.loads(
        'use gardner board 4 x 4 start "k3/4/4/3K w" variable tired = false'
        " on finish if mover == Queen then become Rook then set tired to true"
    )
    found = rules.endgame("KQvK")
    require_sound(found, random.Random(0))
    assert found.probe(found.longest.play(found.line(found.longest)[0])).result == "loss"


def test_four_pieces_on_two_threads(small):
    assert small.endgame("KOvKN", jobs=2).audit() is None


def test_a_right_to_castle_counts(standard):
    found = standard.endgame("KRvK")
    with_right, without = (standard.position(f"8/6k1/8/8/8/8/8/4K2R w {rights} - 0 1") for rights in "K-")
    assert found.probe(with_right) == by_one_ply(found, with_right)
    assert found.probe(without) == by_one_ply(found, without)
    assert found.probe(with_right).plies < found.probe(without).plies


def test_en_passant_counts():
    rules = chesslogic.loads('use chess board 3 x 6 start "k2/3/3/3/3/2K w" redefine let PROMOTIONS = [Rook]')
    found = rules.endgame("KPvKP")
    assert [found.probe(f"2K/3/3/Pp1/3/2k w - {mark}").result for mark in ("b4", "-")] == ["win", "draw"]
    assert found.audit() is None


def test_the_counts_are_right_where_moves_have_choices():
    found = chesslogic.loads('use gardner use mechanics/duck board 3 x 3 start "k2/3/2K w"').endgame("KRvK")
    for side in ("white", "black"):
        assert sum(found.counts(side).values()) <= 9 * 8 * 7
    require_sound(found, random.Random(0))


@pytest.mark.parametrize("ending", ['loss "checked twice" if checks > 1', 'draw "checked" if checks > 0'])
def test_a_tally_that_is_no_clock_is_followed(ending):
    counted = f"checks = 0 on finish if check then set checks to checks + 1 {ending} {TINY}"
    tally, variable = (
        chesslogic.loads(f"use gardner {word} {counted}").endgame("KRvK") for word in ("tally", "variable")
    )
    assert tally.counts() == variable.counts()


def test_a_line_goes_on_past_a_tally_that_is_ignored():
    rules = chesslogic.loads(
        f'use gardner tally n = 0 on finish then set n to n + 1 draw "late" if n >= 3 {TINY}'
    )
    found = rules.endgame("KRvK")
    assert len(found.line(found.longest)) == found.probe(found.longest).plies > 3
    assert len(of_table(found).data["white"]["longest"]["line"]) == 3
    assert found.longest.best(depth=1, native=False).plies_to_end is None
