"""A last move that is not played must leave the other side a reply."""

import random

import pytest
from support import EXHAUSTIVE

import chesslogic
from chesslogic.kernel.movegen.legal_moves import select
from chesslogic.kernel.movegen.plain_moves import LISTING
from chesslogic.runtime.records import PythonRecord
from chesslogic.runtime.sessions import PythonSession
from chesslogic.search.problems.goals import WIN
from chesslogic.search.problems.last_moves import keep_promising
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
]


def promising(position):
    engine, state = position.playable()
    work, there = PythonSession(engine.states).work, engine.states.unpack(state)
    step = PythonRecord(engine.compiled.memory, StepRecord)
    step.fill(goal=WIN, confines=True)
    select(engine.game, work, there, LISTING)
    keep_promising(engine.game, work, there, step.argument, 0)
    return {engine.moves[work.moves[at]].uci() for at in range(work.listed)}


@pytest.mark.parametrize(("name", "fen"), ENDGAMES)
def test_no_move_that_leaves_no_reply_is_dropped(name, fen):
    chance, start = random.Random(1), chesslogic.load(name).position(fen)
    position = start
    for ply in range(2000 if EXHAUSTIVE else 24):
        moves, kept = position.legal_moves(), promising(position)
        engine, state = position.playable()
        for move in engine.legal(state):
            assert move.uci() in kept or engine.can_move(engine.make(state, move)), (position.fen(), move)
        position = position.play(chance.choice(moves)) if moves and ply % 6 < 5 else start


def test_where_a_reply_cannot_be_taken_away_only_checks_are_left():
    position = chesslogic.load("shogi").position("7nl/7k1/6ppp/9/9/9/9/9/K8[RG] w")
    position.solve("#2", native=False)  # A move to a square with no table yet is always kept.
    checks = {move.uci() for move in position.legal_moves() if position.play(move).is_check()}
    assert set() < promising(position) <= checks
