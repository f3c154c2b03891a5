"""A last move that is not played must miss the goal."""

import random

import pytest
from support import EXHAUSTIVE

import chesslogic
from chesslogic.kernel.movegen.legal_moves import select
from chesslogic.kernel.movegen.plain_moves import LISTING
from chesslogic.runtime.records import PythonRecord
from chesslogic.runtime.sessions import PythonSession
from chesslogic.search.problems.goals import CHECK, MATE, WIN
from chesslogic.search.problems.last_moves import keep_promising, promising_pieces
from chesslogic.search.problems.state import StepRecord

ENDGAMES = [
    ("shogi", "8k/9/6SG1/9/9/9/9/9/K7R[P] w"),
    ("shogi", "8k/8p/6SG1/7P1/9/9/9/9/K6L1[Bp] w"),
    ("xiangqi", "3k5/4a4/9/2N6/9/9/9/4C4/9/4K1R2 w"),
    ("giveaway", "8/p7/8/8/P7/2n5/8/R7 w"),
    ("crazyhouse", "7k/8/5KQ1/8/8/8/8/8[Np] w"),
    ("grasshopper", "7k/7p/5K2/4G2P/8/2G5/8/6R1 w"),
    ("madrasi", "k7/2K5/1Q6/8/7r/8/8/1R6 w"),
    ("annan", "k7/p1K5/8/P7/8/8/1N6/1R6 w"),
    ("checkless", "k7/2K5/8/1Q6/7p/8/8/8 w"),
    ("chess", "5k2/1P6/5K2/8/2p5/B7/1P3N2/R4R2 w"),
    ("chess", "8/8/8/8/8/8/7k/4K2R w K"),
    ("circe", "3k4/8/3K4/1r3n2/2B5/8/3Q4/7R w"),
    ("anticirce", "3k4/8/3K4/1r3n2/2B5/8/3Q4/7R w"),
    ("andernach", "7k/5K2/8/1r3n2/2B5/8/6Q1/6R1 w"),
    ("take_and_make", "7k/5K2/8/1r3n2/2B5/8/6Q1/6R1 w"),
    ("mars_circe", "4k3/8/3K4/5n2/2B5/8/6Q1/6R1 w"),
]


def promising(position, goal=WIN):
    engine, state = position.playable()
    session = PythonSession(engine.states)
    work, there = session.work, engine.states.unpack(state)
    step = PythonRecord(engine.compiled.memory, StepRecord)
    step.fill(goal=goal, confines=goal != CHECK)
    among = promising_pieces(engine.game, work, there, step.argument)
    select(engine.game, work, there, LISTING)
    keep_promising(engine.game, work, there, step.argument, 0)
    kept = map(engine.moves.__getitem__, session.listed(work.listed))
    return {move for move in kept if not move.origin or among >> move.action.origin & 1}


@pytest.mark.parametrize(("name", "fen"), ENDGAMES)
def test_no_move_that_reaches_the_goal_is_dropped(name, fen):
    chance, start = random.Random(1), chesslogic.load(name).position(fen)
    position = start
    for ply in range(600 if EXHAUSTIVE else 24):
        moves, (engine, state) = position.legal_moves(), position.playable()
        listed = map(engine.moves.__getitem__, engine.legal_numbers(state)[0])
        results = {move: engine.make(state, move) for move in listed}
        stuck = {move for move, after in results.items() if not engine.can_move(after)}
        checks = {move for move, after in results.items() if engine.in_check(after, after[engine.turn_at])}
        for goal, reaching in ((WIN, stuck), (CHECK, checks), (MATE, stuck & checks)):
            assert reaching <= promising(position, goal), (position.fen(), goal)
        position = position.play(chance.choice(moves)) if moves and ply % 6 < 5 else start


def test_where_a_reply_cannot_be_taken_away_only_checks_are_left():
    position = chesslogic.load("shogi").position("7nl/7k1/6ppp/9/9/9/9/9/K8[RG] w")
    position.solve("#2", native=False)  # A move to a square with no table yet is always kept.
    checks = {move.uci() for move in position.legal_moves() if position.play(move).is_check()}
    assert set() < {move.uci() for move in promising(position)} <= checks


def test_a_piece_that_can_give_no_check_is_not_asked_for_its_moves():
    position = chesslogic.load().position("7k/8/8/8/8/8/8/KN4R1 w")
    position.solve("#2", native=False)
    engine, state = position.playable()
    step = PythonRecord(engine.compiled.memory, StepRecord)
    step.fill(goal=CHECK)
    there = engine.states.unpack(state)
    assert promising_pieces(engine.game, PythonSession(engine.states).work, there, step.argument) == 1 << 6
