"""Repetition, and when two positions are the same."""

import io
import math
import pickle
import random

import chess
import pytest
from support import EXHAUSTIVE, needs_llvm, random_game, ucis

import chesslogic
from chesslogic.kernel import history
from chesslogic.runtime.history import Ply
from chesslogic.runtime.llvm import object_code
from chesslogic.runtime.states import States
from chesslogic.search.alphabeta.driver import Budget, Searcher
from chesslogic.search.replay.matcher import Matcher

SHUFFLE = ["g1f3", "g8f6", "f3g1", "f6g8"]


def test_repetition_costs_the_same_at_every_ply(rules_of, monkeypatch):
    monkeypatch.setattr(object_code, "has_llvm", lambda: False)  # The counting functions can't be translated.
    calls, game, costs = [], rules_of("use chess").game(), []
    for owner, name in ((history, "_count"), (history, "ago"), (history, "in_check"), (States, "unpack")):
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


PASSANT = "4k1n1/3p4/8/4P3/8/8/8/4K1N1 b - - 0 1"


@pytest.mark.parametrize(
    ("fen", "moves", "repeats"),
    [
        (PASSANT, "d5 Nf3 Nf6 Ng1", False),
        ("4k1n1/3p4/8/8/4P3/8/8/4K1N1 b - - 0 1", "d5 Nf3 Nf6 Ng1", True),
        ("k3r1n1/3p4/8/4P3/8/8/8/4K1N1 b - - 0 1", "d5 Nf3 Nf6 Ng1", True),
        ("r3k1n1/8/8/8/8/8/8/4K1N1 w q - 0 1", "Nf3 Ra7 Ng1", False),
        ("r3k1n1/8/8/8/8/8/8/4K1N1 w - - 0 1", "Nf3 Ra7 Ng1", True),
    ],
)
def test_the_opponent_claims_only_what_the_game_grants(rules_of, fen, moves, repeats):
    game = rules_of('use chess loss "again" if repetitions >= 2').game(fen)
    game.play(moves)
    advice = game.best(depth=1, native=False)
    game.play(advice.move)
    assert (advice.score == math.inf, game.outcome() is not None) == (repeats, repeats)


def test_the_table_does_not_hide_a_win_by_repetition(rules_of):
    rules = rules_of("""
        board 3 x 2
        piece Wazir "W" { moves if leap(0, 1) }
        loss "again" if repetitions >= 2
    """)
    start = rules.position("2w/W2 w - - 0 1")
    opponent, budget = start.opponent(), Budget(depth=5)
    used = Searcher(opponent, False)
    for ply in plies_of(start, ["a1a2", "c2b2", "a2a1", "b2a2", "a1b1"]):
        assert (
            used.search(ply, budget).plies_to_end
            == Searcher(opponent, False).search(ply, budget).plies_to_end
        )


def plies_of(position, moves):
    plies = [Ply(position.ply.state)]
    for move in moves:
        position = position.play(move)
        plies.append(Ply(position.ply.state, position.ply.move, plies[-1]))
    return plies


RIGHTS = "r3k1nr/3p4/8/4P3/1p6/8/P6P/RN2K2R w KQkq - 0 1"
CASES = [
    ("use chess", RIGHTS),
    ("use chess tally made = 0 on finish then set made to made + 1", RIGHTS),
    ("use chess variable odd = false on finish if mover == Knight then set odd to not odd", RIGHTS),
    ('use chess declare draw "marked" if marked(h3)', RIGHTS),
    ("use chess use circe", RIGHTS),
    ("use chess use neutral", "4k1n1/8/8/2N{neutral}5/8/8/8/4K1N1 w - - 0 1"),
    ("use seirawan", "1n2k2r/8/8/8/8/8/8/1N2K2R[H] w KBkb - 0 1"),
    ("use 3check", "4k3/8/8/8/8/8/8/R3K3 w Q - 3+3 0 1"),
    ("use kyotoshogi", "start"),
    ("use cambodian", "start"),
]


def shuffled(start, seed):
    """A random game whose pieces like to go back, and the count of each position by its FEN."""
    game, chance, counts, seen = start.rules.game(start), random.Random(seed), [], []
    for _ in range(40):
        fields = [field for field in game.position.fen().split() if not field.isdecimal()]
        seen.append(fields)
        counts.append(seen.count(fields))
        moves = game.position.legal_moves()
        if not moves or game.outcome():
            return game, counts
        own = game.moves[-2:-1]
        back = [m for m in moves for last in own if (m.origin, m.target) == (last.target, last.origin)]
        game.play(chance.choice(back if back and chance.random() < 0.75 else moves))
    game.undo()
    return game, counts


def counts_in_a_database(start, moves, native):
    """Each ply's count is spelt by how many of the queries it answers."""
    text, counts = f'[FEN "{start.fen()}"]\n\n{" ".join(move.uci() for move in moves)} *', {}
    query = 'repetitions >= tag("Least")'
    games = "".join(f'[Event "a"]\n[Least "{least}"]\n{text}\n\n' for least in range(1, 8))
    for match in start.rules.search(query, io.StringIO(games), native=native, every_position=True):
        for hit in match.hits:
            counts[hit.ply] = counts.get(hit.ply, 0) + 1
    return list(counts.values())


@pytest.mark.parametrize("native", [False, pytest.param(True, marks=needs_llvm)])
@pytest.mark.parametrize(("text", "fen"), CASES)
def test_the_game_the_opponent_and_a_database_count_alike(rules_of, monkeypatch, text, fen, native):
    if native:
        if not EXHAUSTIVE and text != CASES[0][0]:
            pytest.skip("each rule set is compiled")
        monkeypatch.setattr(Matcher, "replay", None)
    start, most = rules_of(text).position(fen), 0
    for seed in range(40 if EXHAUSTIVE else 2):
        game, counts = shuffled(start, seed)
        last = len(counts) - 1
        assert all(game.ask(f"ago({last - ply}, repetitions) == {count}") for ply, count in enumerate(counts))
        searcher = Searcher(start.opponent(), False)
        searcher._follow(plies_of(start, game.moves)[-1])
        assert [
            searcher._state.argument.history.entries[ply].repetitions for ply in range(last + 1)
        ] == counts
        assert counts_in_a_database(start, game.moves, native) == counts
        most = max(most, *counts)
    assert most > 1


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


def test_gates_do_not_hide_a_right_that_an_added_rule_asks_about(rules_of):
    rules = rules_of("use seirawan extend Knight { moves if unmoved(from) and to - from == (0, 2) }")
    game = rules.game(rules.position("4k3/8/8/8/8/5N{unmoved}2/8/4K3[] w - - 0 1"))
    for move in ["Ng5", "Ke7", "Nf3", "Ke8"]:
        game.play(move)
    assert game.repetitions() == 1
