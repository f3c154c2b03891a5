"""Repetition, and when two positions are the same."""

import pickle
import random

import chess
import pytest
from support import random_game, ucis

import chesslogic
from chesslogic.notation.fen import FenWriter
from chesslogic.runtime.engine import Engine
from chesslogic.runtime.states import States

SHUFFLE = ["g1f3", "g8f6", "f3g1", "f6g8"]


def test_repetition_costs_the_same_at_every_ply(rules_of, monkeypatch):
    calls, game, costs = [], rules_of("use chess").game(), []
    for owner, name in ((FenWriter, "identity"), (States, "placement"), (Engine, "in_check")):
        method = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *given, method=method: calls.append(1) or method(*given))
    for round_ in range(1, 101):
        calls.clear()
        for move in SHUFFLE:
            game.play(move)
            assert game.ask("before(repetitions > 0)")
        assert game.repetitions() == round_ + 1
        costs.append(len(calls))
    assert 0 < max(costs[10:]) <= costs[9]


def stood(board):
    return next(count for count in range(1, 999) if not board.is_repetition(count + 1))


@pytest.mark.parametrize("seed", range(3))
def test_repetitions_follow_moves_undoing_and_what_ifs(standard, seed):
    fen, chance = "4k2r/8/8/8/1p6/8/P7/4K2R w Kk - 0 1", random.Random(seed)
    game, board, most = standard.game(fen), chess.Board(fen), 0
    usual = {"h1h2", "h2h1", "h8h7", "h7h8", "a2a4"}
    for _ in range(120):
        moves = [move for move in ucis(board.legal_moves) if move in usual]
        if not moves or (board.move_stack and chance.random() < 0.3):
            game.undo()
            board.pop()
        else:
            move = chance.choice(moves)
            before = stood(board)
            board.push_uci(move)
            assert game.ask(f'after("{move}", repetitions == {stood(board)})')
            game.play(move)
            assert game.ask(f"before(repetitions == {before})")
        if chance.random() < 0.7:
            assert game.repetitions() == stood(board)
        most = max(most, stood(board))
    assert most > 2
    assert pickle.loads(pickle.dumps(game)).repetitions() == stood(board)


def assert_survives_round_trips(position):
    for copy in (position.rules.position(position.fen()), pickle.loads(pickle.dumps(position))):
        assert (copy, hash(copy), copy.fen()) == (position, hash(position), position.fen())
        assert futures(copy) == futures(position)


def futures(position):
    return {move.uci(): position.play(move).fen() for move in position.legal_moves()}


@pytest.mark.parametrize(
    "reader",
    [
        "after move then mark a4 if marked(e3)",
        "after move then put friend Knight on a5 if marked(e3)",
        'draw "marked" if marked(e3)',
        'declare draw "marked" if marked(e3)',
        "restrain if mover == Knight and marked(e3)",
        "check if marked(e3) and not playing_white",
        "extend Knight { may promote to Queen if marked(e3) }",
    ],
)
def test_a_mark_counts_if_anything_reads_it(rules_of, reader):
    rules = rules_of(f"use chess {reader}")
    marked = rules.position("4k1n1/8/8/8/8/8/4P3/4K3 w - - 0 1").play("e4")
    assert marked != rules.position("4k1n1/8/8/8/4P3/8/8/4K3 b - - 0 1")
    assert_survives_round_trips(marked)


def test_a_mark_that_nothing_reads_does_not_count(standard):
    marked = standard.start.play("e4")
    assert marked == standard.position("rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1")
    assert_survives_round_trips(marked)


def test_the_diagram_counts_while_a_pawn_can_promote():
    fairy = chesslogic.load("fairy")
    taken = fairy.position("7k/P7/8/8/8/8/8/K(grasshopper)6 w - - 0 1").play("Kxb1").play("Kh7")
    plain = fairy.position("8/P6k/8/8/8/8/8/1K6 w - - 1 2")
    assert taken != plain
    assert len(taken.legal_moves()) == len(plain.legal_moves()) + 1
    assert taken.play("a8=Q") == plain.play("a8=Q")
    for position in (taken, plain, taken.play("a8=Q")):
        assert_survives_round_trips(position)


@pytest.mark.parametrize("name", ["chess", "crazyhouse", "3check", "atomic", "minishogi"])
def test_round_trips_along_a_game(name):
    for position, _ in list(random_game(chesslogic.load(name).start, random.Random(2), 60))[9::10]:
        assert_survives_round_trips(position)
