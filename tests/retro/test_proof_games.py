"""Proof games: deduction finds the published solutions, and loses none that the plain search finds."""

import json
import random
import re
from contextlib import suppress

import pytest
from inventions import invented_position, invented_rules, with_attributes
from support import EXHAUSTIVE, ROOT, needs_data, needs_llvm, table

import chesslogic
from chesslogic.retraction.refusals import IrreversibleError
from chesslogic.search.problems.bounds import BoundFinder
from chesslogic.search.problems.meeting import may_meet
from chesslogic.search.problems.solutions import Wanted
from chesslogic.search.proofgames.fills import Fills
from chesslogic.search.proofgames.solver import ProofGameSolver
from chesslogic.syntax.stipulations import parse_stipulation

CONDITIONS = sorted(path.stem for path in (ROOT / "rules" / "conditions").rglob("*.rules"))
COSTLY = ("cage_anticirce", "influencer")
"""To try every line of five plies under one of these takes five minutes or more."""
# Martin Wolfgang Hoffmann, Schweizerische Schachzeitung 1989
HOFFMANN = "rnbqkbnr/pppp2pp/5p2/4p3/8/3P4/PPP1PPPP/RNB1KBNR"


def random_line(position, chance, plies):
    """Its positions and its moves. Captures and special moves are favoured, since random play has few."""
    positions, moves = [position], []
    while len(moves) < plies and (legal := sorted(positions[-1].legal_moves(), key=str)):
        sans = map(positions[-1].san, legal)
        moves += chance.choices(legal, [12 if "O" in san else 4 if {*"x="} & {*san} else 1 for san in sans])
        positions.append(positions[-1].play(moves[-1]))
    if not moves:
        pytest.skip("there is no move")
    return positions, [move.uci() for move in moves]


def solver_for(start, end, plies, **wanted):
    stipulation = parse_stipulation(f"a=>b{plies / 2:g}")
    return ProofGameSolver(start.rules.context, start.setup, stipulation, Wanted(**wanted), end.setup)


def assert_nothing_is_lost(position, chance, plies, native):
    positions, moves = random_line(position, chance, plies)
    pruned, plain = (
        solver_for(position, positions[-1], len(moves), native=native, prunes=prunes, why=prunes).run()
        for prunes in (True, False)
    )
    assert pruned.lines == plain.lines != [], (position.fen(), moves)
    assert (pruned.play, pruned.verdict) == (plain.play, plain.verdict)
    return pruned


def invented(seed, rules_of, is_tame):
    """Tame rules have no effects but a capture's, and so only restrict moves."""
    chance = random.Random(seed)
    text, size = invented_rules(chance, [(4, 3), (4, 4)], seed % 2 if is_tame else 1 + seed % 2)
    if is_tame:
        text = re.sub(r"castles with .*|(?m:^(on|after|drops|variable|attribute|extend) .*)", "", text)
        text = re.sub(r"(?m)^(  .*?) then .*", r"\1", text).replace("joins", "goes")
    rules = rules_of(text)
    positions = (with_attributes(rules.position(invented_position(chance, size)), chance) for _ in range(30))
    position = next((each for each in positions if not each.warnings() and each.legal_moves()), None)
    if position is None:
        pytest.skip("these rules leave no position fit to play from")
    position.playable()[0].tiers.may_go_native = False
    return position, chance


@pytest.mark.parametrize("seed", range(600 if EXHAUSTIVE else 6))
def test_under_invented_rules_that_only_restrict(seed, rules_of):
    assert_nothing_is_lost(*invented(seed, rules_of, True), 4 + seed % 2 * EXHAUSTIVE, native=False)


@pytest.mark.parametrize("seed", range(600) if EXHAUSTIVE else [0, 1, 2, 215])
def test_under_any_invented_rules(seed, rules_of):
    assert_nothing_is_lost(*invented(seed, rules_of, False), 4, native=False)


def few_pieces(rules, chance, symbols):
    """With castling, promotion and en passant near at hand."""
    for _ in range(200):
        men = [("White K", "e1"), ("Black K", "e8")]
        men += chance.sample([("White R", "a1"), ("White R", "h1"), ("Black R", "a8"), ("Black R", "h8")], 2)
        for square in chance.sample([file + rank for file in "bcd" for rank in "2457"], chance.randint(2, 6)):
            men.append((f"{chance.choice(['White', 'Black'])} {chance.choice(symbols)}", square))
        with suppress(chesslogic.PositionError):  # A square may be a hole.
            position = rules.position(" ".join(map("".join, men)))
            if not position.warnings():
                return position
    pytest.skip("under these rules the waiting king is always in check")


@needs_llvm
@pytest.mark.parametrize("seed", range(400) if EXHAUSTIVE else [0, 1, 2, 3, 325])
def test_in_chess(standard, seed):
    chance = random.Random(seed)
    found = assert_nothing_is_lost(
        few_pieces(standard, chance, "PPPPPPBS"), chance, 4 + seed % 3, native=True
    )
    assert "left to search" in found.deductions[-1]


@needs_llvm
@pytest.mark.parametrize(
    ("start", "end", "count"),
    [
        ("8/8/2kP4/2p5/3Pp3/K1p5/1N6/8 w", "8/2k5/3P4/2p5/4p3/2pN4/K7/8 b", 16),
        ("4k2r/2P5/8/8/8/8/2n5/4K2R w Kk", "7R/4k3/4Q3/8/8/8/2n5/5K2 b", 36),
    ],
)
def test_a_game_may_end_in_check(standard, start, end, count):
    solver = solver_for(standard.position(start), standard.position(end), 7, native=True)
    assert sum(len(line) == 7 for line in solver.run().lines) == count


@pytest.mark.parametrize("seed", range(300 if EXHAUSTIVE else 2))
def test_with_fairy_pieces(seed):
    chance, rules = random.Random(seed), chesslogic.load("fairy")
    names = [f"({piece.name})" for piece in rules.context.ruleset.pieces.values() if not piece.royal]
    one, other = chance.sample(names, 2)
    position = rules.position(f"White Ka1 Pd7 Pe4 {one}d3 Black Kh8 Pc4 {other}f6")
    if position.warnings():
        pytest.skip("a king is in check")
    assert_nothing_is_lost(position, chance, 3, native=False)


@pytest.mark.parametrize("name", CONDITIONS if EXHAUSTIVE else ["madrasi"])
def test_under_shipped_conditions_with_fairy_pieces(name):
    chance, rules = random.Random(name), chesslogic.load(f"fairy+{name}")
    names = [f"({piece.name})" for piece in rules.context.ruleset.pieces.values() if not piece.royal]
    position = few_pieces(rules, chance, ["P", chance.choice(names)])
    plies = 5 if EXHAUSTIVE and name not in COSTLY else 3
    assert_nothing_is_lost(position, chance, plies, native=None if EXHAUSTIVE else False)


@pytest.mark.parametrize("name", CONDITIONS if EXHAUSTIVE else ["circe", "andernach"])
def test_a_game_meets_the_moves_that_are_taken_back(name):
    """The bounds alone, at each position of a game, since to search for it would take long."""
    chance, rules = random.Random(name), chesslogic.load(name)
    positions, moves = random_line(few_pieces(rules, chance, "PPQ"), chance, 10)
    solver = solver_for(positions[0], positions[-1], len(moves), native=False)
    with solver._searching():
        engine = solver.engine
        if engine.game.repeats_turns:
            pytest.skip("a side may move again")
        fills = Fills(BoundFinder(engine.compiled.piece_set, engine.compiled.divider, solver.start))
        solver.search.update(meeting=fills.fields())
        with suppress(IrreversibleError):
            solver.take_back(fills, 1)
        proof = solver.search.records(solver.search._session())[0].argument
    assert proof.meeting.depth or EXHAUSTIVE
    for left, position in enumerate(reversed(positions)):
        state = engine.states.unpack(engine.state(position.setup))
        assert may_meet(engine.game, state, proof.target, proof.meeting, left) or not left, (moves, left)
    if not EXHAUSTIVE:
        assert not may_meet(engine.game, state, proof.target, proof.meeting, 1)


@needs_data
@needs_llvm
@pytest.mark.parametrize(
    "row",
    [row for row in table("proof-games.tsv") if row["solutions"] and (EXHAUSTIVE or row["rules"] == "chess")],
    ids=lambda row: row["board"],
)
@pytest.mark.sampled(40)
def test_published_games(row):
    diagram = chesslogic.load(row["rules"]).position(row["board"])
    found = diagram.solve(f"exact-dia{int(row['plies']) / 2:g}", native=True)
    assert sorted(map(" ".join, found.lines)) == sorted(row["solutions"].split(" | "))


@needs_llvm
def test_a_shorter_game_is_found_too(standard):
    found = standard.position("rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR").solve("dia2", why=True)
    assert found.verdict == "short"
    assert found.lines == [["e2e4", "e7e5"], ["e2e3", "e7e6", "e3e4", "e6e5"]]


@needs_llvm
@pytest.mark.parametrize(("option", "count"), [("MaxSolutions 5", 5), ("StopOnShortSolutions", 1)])
def test_options_stop_the_search(option, count):
    board = "Forsyth rsbqkbsr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RSBQKBSR"
    (problem,) = chesslogic.read_problems(f"BeginProblem {board} Stipulation dia6 Option {option} EndProblem")
    (found,) = problem.solve()
    assert (found.count, found.verdict, found.complete) == (count, "short", False)


@needs_llvm
def test_a_game_of_captures_is_not_split_into_cases(standard):
    found = standard.position("rRb1kbn1/2p1ppQ1/8/8/8/8/1PqP1P2/2B1KBrR").solve("dia8", why=True, native=True)
    assert found.count == 5
    assert "Most moves must capture" in found.deductions[1]


@needs_llvm
def test_the_deductions_in_json(cli):
    deductions = json.loads(cli("solve", HOFFMANN, "dia4", "--why", "--json", "--native").out)["deductions"]
    assert deductions[0] == "White has lost 1 piece, and needs at least 3 of its 4 moves:"


@needs_llvm
@pytest.mark.parametrize(
    ("board", "text", "says"),
    [
        ("rnbqkbnr/pppppppp/8/8/8/7Q/PPPPPPPP/RNBQKBNR", "dia9", "White has more pieces than it began with"),
        ("rnbqkbnr/8/8/8/8/8/PPPPPPPP/RNBQKBNR", "dia5", "White can't make 8 captures in 5 moves"),
        ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBKQBNR", "dia4", "can't all get to their squares"),
        (
            "rnbqkbnr/pppppppp/8/8/8/4PN2/PPPPBPPP/RNBQ1RK1",
            "dia4",
            "the king from e1 and the rook from h1 castle",
        ),
        ("k7/8/1K6/8/8/8/8/7R", "#1", "only a proof game"),
    ],
)
def test_why(cli, board, text, says):
    assert says in cli("solve", board, text, "--why", *["--native"] * (text != "#1")).out
