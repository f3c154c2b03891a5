"""Pruning loses no solution. Problems are made from random play, so that each has one at least."""

import random
import re

import pytest
from inventions import invented_position, invented_rules, with_attributes
from support import EXHAUSTIVE, HAS_LLVM, ROOT, needs_llvm

import chesslogic
from chesslogic.search.problems import goals
from chesslogic.search.problems.bounds import BoundFinder
from chesslogic.search.problems.distances import CHECKS, FLIGHTS, NO_BOUND, PLACEMENT
from chesslogic.search.problems.pruning import goal_squares
from chesslogic.search.problems.solutions import Wanted
from chesslogic.search.problems.solver import ProblemSolver
from chesslogic.search.problems.state import MOVES
from chesslogic.syntax.stipulations import parse_stipulation

CONDITIONS = sorted(path.stem for path in (ROOT / "rules" / "conditions").rglob("*.rules"))


def goal_of(engine, state):
    if engine.is_stopped(state):
        return None
    checked = engine.in_check(state, state[engine.turn_at])
    return ("+" if checked else None) if engine.can_move(state) else "#" if checked else "="


def random_lines(engine, state, chance, plies, length=40):
    """The positions of random lines, each with a goal that its last reaches."""
    states = [state]
    for ply in range(1, length):
        children = [engine.make(states[-1], move) for move in engine.legal(states[-1])]
        chance.shuffle(children)
        ends = {goal_of(engine, after): after for after in children} if ply >= plies else {}
        for goal, after in ends.items():
            if goal in ("#", "=") or ply % plies == 0:
                yield goal or "a=>b", [*states[-plies:], after]
        onward = next((after for after in children if engine.legal(after)), None)
        if onward is None:
            return
        states.append(onward)


def solver_for(position, text, line, native, prunes=True):
    engine, stipulation = position.playable()[0], parse_stipulation(text)
    wanted, target = Wanted(False, native=native, prunes=prunes), engine.setup(line[-1])
    return ProblemSolver(
        position.rules.context,
        engine.setup(line[0]),
        stipulation,
        wanted,
        target if stipulation.has_target else None,
    )


def assert_no_line_is_cut(position, chance, plies):
    """The bounds alone, which are quick to ask, at each position of each line."""
    engine, state = position.playable()
    for goal, line in random_lines(engine, state, chance, plies):
        solver = solver_for(position, f"h{goal}{plies / 2:g}", line, native=False)
        with solver._searching():
            session = solver.search._session()
            proof = solver.search.records(session)[0].argument
        bounds = proof.bounds
        proof.king_squares[plies + 1] = engine.game.everywhere
        steps = {step.plies: step for step in proof.steps.values() if step.kind == MOVES}
        for left in range(plies, 0, -1) if bounds.bound else ():
            there = engine.states.unpack(line[plies - left])
            proof.king_squares[left] = goal_squares(
                engine.game, session.work, there, proof, steps[left], True
            )
            assert proof.king_squares[left], (position.rules.context.writer.fen(solver.start), goal, left)


def assert_nothing_is_lost(position, chance, plies, native):
    engine, state = position.playable()
    for goal, line in dict(random_lines(engine, state, chance, plies)).items():
        # Helpchecks have too many solutions to list.
        for text in ("s+2",) if goal == "+" else (f"h{goal}{plies / 2:g}", f"ser-h{goal}{plies - 1}"):
            pruned, whole = (
                solver_for(position, text, line, native, prunes).run() for prunes in (True, False)
            )
            assert pruned.lines == whole.lines, (
                position.rules.context.writer.fen(engine.setup(line[0])),
                text,
            )
            assert pruned.lines or not text.startswith("h")


def invented(seed, rules_of, sizes, conditions=None, is_tame=True):
    chance = random.Random(seed)
    text, size = invented_rules(chance, sizes, seed % 3 == 2 if conditions is None else conditions)
    # Most effects void every bound, and so does this castling.
    text = re.sub(r"castles with .*", "", text)
    rules = rules_of(
        re.sub(r"(?m)^(  .*?) then (move|put|become) .*", r"\1", text) if is_tame and seed % 5 else text
    )
    positions = (with_attributes(rules.position(invented_position(chance, size)), chance) for _ in range(30))
    position = next((each for each in positions if not each.warnings() and each.legal_moves()), None)
    if position is None:
        pytest.skip("these rules leave no position fit to play from")
    position.playable()[0].tiers.may_go_native = False
    return position, chance


@pytest.mark.parametrize("seed", range(600 if EXHAUSTIVE else 6))
def test_the_bounds_under_invented_rules(seed, rules_of):
    assert_no_line_is_cut(*invented(seed, rules_of, [(4, 4), (5, 4), (4, 5)]), 4)


@pytest.mark.parametrize("seed", range(1, 100 if EXHAUSTIVE else 3))
def test_the_search_under_invented_rules(seed, rules_of):
    assert_nothing_is_lost(*invented(seed, rules_of, [(4, 3)]), 4, native=False)


@pytest.mark.parametrize("seed", range(900 if EXHAUSTIVE else 6))
def test_no_last_move_is_overlooked(seed, rules_of):
    position, chance = invented(seed, rules_of, [(4, 4), (5, 4)], conditions=seed % 3, is_tame=False)
    engine, state = position.playable()
    for goal, line in random_lines(engine, state, chance, 1, length=25):
        if goal != "a=>b":
            solver = solver_for(position, f"{goal}1", line, native=False)
            with solver._searching():
                solver.engine.prepare(solver.root)  # Where an ending wins, it has an engine of its own.
                can_end = solver.search.holds(solver.root, solver.plan.first)
            assert can_end, (position.rules.context.writer.fen(solver.start), goal)


def few_pieces(rules, chance, symbols):
    while True:
        men = [f"{chance.choice('WB')} {chance.choice(symbols)}" for _ in range(chance.randint(2, 5))]
        squares = chance.sample([file + rank for file in "abcd" for rank in "2345"], len(men))
        homes = chance.choice([("e1 Ra1", "a8"), ("c1", "a1"), ("e1 Rh1", "e8 Ra8"), ("c6", "a6")])
        white, black = (
            " ".join(man[2:] + square for man, square in zip(men, squares, strict=True) if man[0] == side)
            for side in "WB"
        )
        position = rules.position(f"White K{homes[0]} {white} Black K{homes[1]} {black}")
        if not position.warnings():
            return position


@needs_llvm
@pytest.mark.parametrize("seed", range(1, 150 if EXHAUSTIVE else 3))
def test_in_chess(standard, seed):
    chance = random.Random(seed)
    assert_nothing_is_lost(few_pieces(standard, chance, "PPPPQRBS"), chance, 4, native=True)


@pytest.mark.parametrize("seed", range(100 if EXHAUSTIVE else 2))
def test_under_shipped_pieces_and_conditions(seed):
    chance = random.Random(seed)
    rules = chesslogic.load(f"fairy+{chance.choice(CONDITIONS)}" if seed % 2 else "fairy")
    names = [f"({piece.name})" for piece in rules.context.ruleset.pieces.values() if not piece.royal]
    symbols = ["P", *chance.sample(names, 2)]
    position = few_pieces(rules, chance, symbols)
    position.playable()[0].tiers.may_go_native = EXHAUSTIVE and HAS_LLVM
    assert_no_line_is_cut(position, chance, 5)
    if EXHAUSTIVE:
        assert_nothing_is_lost(position, chance, 4, native=None)


@pytest.mark.parametrize(
    ("name", "mate", "stalemate", "target"),
    [
        ("chess", FLIGHTS, FLIGHTS, PLACEMENT),
        ("grasshopper", FLIGHTS, FLIGHTS, PLACEMENT),
        ("madrasi", FLIGHTS, FLIGHTS, PLACEMENT),
        ("madrasi_rex_inclusive", CHECKS, NO_BOUND, PLACEMENT),
        ("checkless", CHECKS, NO_BOUND, PLACEMENT),
        ("andernach", NO_BOUND, NO_BOUND, NO_BOUND),
        ("annan", NO_BOUND, NO_BOUND, NO_BOUND),
        ("crazyhouse", NO_BOUND, NO_BOUND, NO_BOUND),
    ],
)
def test_a_condition_drops_the_bounds_that_it_voids(name, mate, stalemate, target):
    start = chesslogic.load(name).start
    compiled = start.playable()[0].compiled
    bounds = BoundFinder(compiled.piece_set, compiled.divider, start.setup)
    found = [
        bounds.fields(goal, 0).get("bound", NO_BOUND) for goal in (goals.MATE, goals.STALEMATE, goals.TARGET)
    ]
    assert found == [mate, stalemate, target]


SAPPER = 'walls [h7] piece Sapper "Y" { moves if dx == 0 and dy == 1 then remove h7 if piece(h7) == wall }'


@pytest.mark.parametrize(
    ("rule", "pieces", "text", "line"),
    [
        (SAPPER, "White Kf8 Ra5 Yb2 Black Kh8 Pg7c5", "h#2", "c5c4 b2b3 c4b3 a5h5"),
        (
            "variable next = Queen extend Pawn { promotes to next if to.rank == 8 }",
            "White Kf7 Pa6 Black Kh8 Ph7c5",
            "h#2",
            "c5c4 a6a7 c4c3 a7a8q",
        ),
        (
            "extend Pawn { promotes to last.mover if to.rank == 8 }",
            "White Kf7 Pa6 Black Kh8 Ph7h6 Rh1",
            "h#2",
            "h1h2 a6a7 h2h3 a7a8r",
        ),
    ],
    ids=["a wall goes", "promotion to a variable", "promotion to the last mover"],
)
def test_a_line_that_rests_on_what_the_position_remembers(rules_of, rule, pieces, text, line):
    position = rules_of(f"use chess {rule}").position(pieces)
    assert line.split() in position.solve(text, variations=False, native=False).lines


@pytest.mark.parametrize(
    ("name", "fen"),
    [("xiangqi", "3k5/9/9/2P6/9/9/9/9/9/5K3 b"), ("xiangqi", "3k5/9/9/9/9/1N7/9/9/9/5K3 b")],
)
def test_where_stalemate_wins_the_bounds_keep_it(name, fen):
    position = chesslogic.load(name).position(fen)
    line = [position.playable()[1]]
    pruned, whole = (solver_for(position, "h#3", line, False, prunes).run() for prunes in (True, False))
    assert pruned.lines == whole.lines != []
