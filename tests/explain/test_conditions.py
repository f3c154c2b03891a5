import random

import pytest
from inventions import CONDITION_RULES, invented_position, invented_rules, with_attributes
from support import EXHAUSTIVE, ROOT, random_game

import chesslogic
from chesslogic.model.errors import ChessLogicError

SHIPPED = sorted(path.stem for path in (ROOT / "rules" / "conditions").rglob("*.rules"))
# Each condition is compiled to be tested, so the usual run has one for each feature of the language.
SAMPLE = ["anticirce", "annan", "alice", "breton", "haaner", "madrasi", "neutral", "white_maximummer"]
ROOK = "4k3/8/8/r7/8/8/8/R3K3 w - -"
HOMESICK = 'extend Rook { captures "home" as Rook from (8, 1) instead }'
KNIGHTLY = 'extend Rook { goes "spell" as Knight instead if from.rank == 1 }'


@pytest.fixture
def rules_of(tmp_path):
    def load(text):
        if " " not in text:
            return chesslogic.load(text)
        path = tmp_path / "own.rules"
        path.write_text(f"use chess\n{text}\n", encoding="utf-8")
        return chesslogic.load(path)

    return load


@pytest.mark.parametrize(
    ("rules", "fen", "move", "words"),
    [
        ("circe", ROOK, "Rxa5", "the black rook is reborn on h8"),
        ("anticirce", ROOK, "Rxa5", "the rook on a5 goes back to a1"),
        ("andernach", ROOK, "Rxa5", "Andernach: the rook on a5 changes side, to Black"),
        ("einstein", ROOK, "Ra2", "Einstein: the rook on a2 becomes a bishop"),
        ("haaner", ROOK, "Ra2", "Haaner: a1 becomes a hole"),
        ("sentinelles", "4k3/8/8/8/8/8/R7/4K3 w", "Rb2", "a white pawn is put on a2"),
        ("volage", ROOK, "Ra2", "the rook on a2 is now settled"),
        ("breton", ROOK, "Rxa5", "Breton: the rook on a5 is removed"),
        ("variable n = 0 on finish then set n to n + 2", ROOK, "Ra2", "n is now 2"),
        ("variable v = nobody on finish then set v to piece(to)", ROOK, "Ra2", "v is now white Rook"),
        (KNIGHTLY, ROOK, "Rb3", "spell: the rook moves as a knight\n  "),
        (HOMESICK, "4k3/8/8/7r/8/8/8/R3K3 w", "Rxh5", "home: the rook moves from h1"),
        ("neutral", "4k3/8/8/8/8/8/8/N{neutral}3K3 b", "Nb3", "the neutral knight on a1 goes to b3"),
    ],
)
def test_a_legal_move_is_told(rules_of, rules, fen, move, words):
    explanation = rules_of(rules).position(fen).why(move)
    assert explanation.holds
    assert words in str(explanation)


def test_effects_come_in_order_each_with_its_rule():
    position = chesslogic.load("andernach+circe+einstein").position("4k3/8/8/r7/8/8/8/R5K1 w")
    _, *effects = position.why("Rxa5").reasons
    files = [reason.rule.source.name.rpartition("/")[2] for reason in effects]
    assert files == ["einstein_scale.rules", "circe.rules", "andernach.rules"]
    assert "the queen on a5 changes side" in effects[2].text


@pytest.mark.parametrize(
    ("rules", "fen", "move", "words"),
    [
        ("anticirce", "4k3/8/8/r6R/8/8/8/N3K3 w", "Rxa5", "can't be completed: a1 is occupied"),
        ('on finish "far" choose s in [s for s in pieces if s.rank == 4]', ROOK, "Ra2", "nothing to choose"),
        ('on finish "safe" then require not attacked(to)', ROOK, "Ra2", "safe: a2 is attacked by the rook"),
        (KNIGHTLY, ROOK, "Ra2", "can't move in its own way: it moves as a knight instead"),
        (KNIGHTLY, ROOK, "Rh7", "spell: the rook moves as a knight"),
        (HOMESICK, ROOK, "Rxa5", "it captures from h1 instead"),
        (HOMESICK, "4k3/8/8/7r/8/8/8/R3K2N w", "Rxh5", "would move from h1, but h1 has a knight"),
        (HOMESICK, "4k3/8/8/7r/8/7p/8/R3K3 w", "Rxh5", "blocked on h3"),
        ("madrasi", ROOK, "Rb1", "the rook on a5 attacks a1"),
        ("prefer most dx + dy", ROOK, "Ra2", "a1a5 must be played, which measures 4 to this move's 1"),
        ("prefer least to.file", ROOK, "Rc1", "which measures 1 to this move's 3"),
        ('forbid several "shy" if mover == Rook', ROOK, "Ra2", "shy: there are 7 such moves"),
        ('forbid "quiet" if check', "4k3/8/8/8/8/8/8/R3K3 w", "Ra8", "quiet: Black would be in check"),
        ("holes [a3]", ROOK, "Ra3", "a3 is a hole\n  "),
        ("walls [a3]", ROOK, "Rxa5", "blocked on a3: a3 is a wall"),
        ('overlook "mist" if is(here, Rook)', ROOK, "Rxa5", "mist: a5 is taken"),
        ("neutral", "4k3/8/8/8/8/8/R{neutral}7/4K3 w", "Re2", "attacked by the neutral rook on e2"),
        ("andernach", "4k3/8/8/8/8/5p2/8/4K1N1 w", "Nxf3", "Andernach: the knight on f3 changes side"),
        ("breton", "4k3/8/8/n7/8/8/8/RN2K1N1 w", "Rxa5", ") needs a choice; write a1a5,b1 or a1a5,g1"),
        ("breton", "7k/8/8/n7/8/8/8/RN2K1Nr w", "a1a5,g1", "would be attacked by the rook on h1"),
    ],
)
def test_an_illegal_move_has_its_cause(rules_of, rules, fen, move, words):
    explanation = rules_of(rules).position(fen).why(move)
    assert not explanation.holds
    assert words in str(explanation)


@pytest.mark.parametrize(
    ("rules", "fen", "holds", "words"),
    [
        (KNIGHTLY, "8/8/8/8/8/1k6/8/R3K3 b", True, "attacks b3; spell: the rook moves as a knight"),
        (KNIGHTLY, "k7/8/8/8/8/8/8/R3K3 b", False, "it captures as a knight instead"),
        ("anticirce", "k7/8/8/8/R7/8/8/4K2N b", False, "can't be completed: h1 is occupied"),
        (
            'forbid "no" if capture attacks obey "no"',
            "k7/8/8/8/8/8/8/R3K3 b",
            False,
            "no: the capture would be",
        ),
        ('restrain "meek" if threat', "k7/8/8/8/8/8/8/R3K3 b", False, "does not attack a8: meek"),
        ("holes [a3]", "k7/8/8/8/8/8/8/R3K3 b", False, "a3 is a hole"),
        ("neutral", "k7/8/8/8/8/8/3P{neutral}4/4K3 w", True, "pawn on d2, played by Black, attacks e1"),
        ("neutral", "k7/8/8/8/4K3/3P{neutral}4/8/8 w", False, "played by Black, does not attack e4"),
    ],
)
def test_check(rules_of, rules, fen, holds, words):
    explanation = rules_of(rules).position(fen).why_check()
    assert explanation.holds == holds
    assert words in str(explanation)


@pytest.mark.parametrize(
    ("rules", "first", "second", "holds", "words"),
    [
        ("einstein", "Ra3", "Bb4", True, "the rook on a3 becomes a bishop"),
        ("einstein", "Ra3", "Ra4", False, "the piece is a bishop, not a rook"),
        ("anticirce", "Qxa3", "Qd4", True, "goes back to d1"),
        ("haaner", "Ra1a3", "Ra1", False, "a1 is a hole"),
        ("frankfurt", "Rxa3", "Nb5", True, "becomes a knight"),
        (KNIGHTLY, "Ra1b3", "Rb7", True, "moves as a knight"),
        ("holes [a1]", "Ra1a3", "Ra4", False, "there is no square"),
        ("on finish then remove to", "Ra3", "Ra4", False, "the piece has left the board"),
    ],
)
def test_valid(rules_of, rules, first, second, holds, words):
    explanation = rules_of(rules).why_valid(first, second)
    assert explanation.holds == holds
    assert words in str(explanation)


def test_pieces_that_change_make_no_impossible_material():
    assert chesslogic.load("andernach").position("4k3/8/8/8/8/P7/PPPPPPPP/4K3 w - -").warnings() == []


def _is_playable(position, text):
    try:
        position.move(text)
    except ChessLogicError:
        return False
    return True


def _agrees(position, chance, pairs):
    """Hold the explanations to the engine: for legal moves, and for so many pairs of squares, or all."""
    names = position.rules.context.ruleset.board.names
    legal = sorted(move.uci() for move in position.legal_moves())
    men = [name for name in names if position.piece_at(name)]
    squares = [(a, b) for a in men for b in names]
    if pairs:
        legal = chance.sample(legal, min(len(legal), pairs))
        squares = chance.sample(squares, pairs) + [
            (chance.choice(men), chance.choice(men)) for _ in range(pairs)
        ]
    for text in legal + [a + b for a, b in squares]:
        explanation = position.why(text)
        assert explanation.holds == _is_playable(position, text), (position.fen(), text)
        assert explanation.reasons, (position.fen(), text)
        assert not any(reason.text.endswith(("written ", ": ")) for reason in explanation.reasons), (
            explanation
        )
    for a, b in squares:
        if a != b:
            explanation = position.why_attacks(a, b)
            assert explanation.holds == (a in position.attackers(b)), (position.fen(), a, b)
            assert explanation.holds != ("does not attack" in explanation.reasons[0].text.partition(":")[0])
    assert position.why_check().holds == position.is_check()


@pytest.mark.parametrize("name", SHIPPED if EXHAUSTIVE else SAMPLE)
def test_any_pair_of_squares_under_a_shipped_condition(name):
    chance = random.Random(name)
    start = chesslogic.load(name).position("r3k3/1P3p2/2n5/8/1b2P3/2N5/8/3QK2R w Kq -")
    *_, (position, _) = random_game(with_attributes(start, chance), chance, 3)
    _agrees(position, chance, 0 if EXHAUSTIVE else 5)


def test_a_castling_whose_formula_would_be_huge_is_still_explained():
    position = chesslogic.load("assassin_anticirce").position("r3k3/8/8/8/8/8/8/3QK2R w Kq -")
    assert not position.why("e1c1").holds


@pytest.mark.parametrize("name", SHIPPED)
@pytest.mark.sampled(4)
def test_every_shipped_condition_gives_reasons(name):
    chance, position = random.Random(name), chesslogic.load(name).position("k7/1p6/8/2n5/3P4/8/8/R3K3 w")
    for text in ("d4c5", chance.choice(["a1a7", "a1b3", "a1a8", "e1c1", "e1e2", "d4d6"])):
        assert position.why(text).reasons
    assert position.why_check().reasons


@pytest.mark.parametrize("seed", range(len(CONDITION_RULES)))
@pytest.mark.sampled(4)
def test_every_pair_of_squares_under_an_invented_condition(tmp_path, seed):
    chance = random.Random(seed)
    text, size = invented_rules(chance)
    path = tmp_path / "invented.rules"
    path.write_text(f"{text}\n{CONDITION_RULES[seed]}", encoding="utf-8")
    start = chesslogic.load(path).position(invented_position(chance, size))
    *_, (position, _) = random_game(with_attributes(start, chance), chance, 2)
    _agrees(position, chance, 0 if EXHAUSTIVE else 8)


def test_a_volage_piece_reborn_on_the_other_colour_changes_side():
    explanation = chesslogic.load("volage+circe").position("4k3/8/8/q7/8/8/8/R5K1 w").why("Rxa5")
    assert "changes side" not in str(explanation)
    explanation = chesslogic.load("volage+circe").position("4k3/8/8/8/q7/8/8/R5K1 w").why("Rxa4")
    assert "the queen on d8 changes side, to White" in str(explanation)


@pytest.mark.parametrize(("setting", "noun"), [("walls", "wall"), ("holes", "hole")])
def test_why_an_obstacle_is_not_attacked(rules_of, setting, noun):
    position = rules_of(f"use chess\n{setting} [e3]").start
    assert f"e3 is a {noun}" in str(position.why_attacks("d2", "e3"))
