"""Stage rules that repeat, and moves that are named by their paths."""

import pickle
import random

import pytest
from agreement import assert_agrees, engines_of
from support import BACK_ENDS, EXHAUSTIVE, HAS_LLVM, random_game, ucis

import chesslogic
from chesslogic import AmbiguousMoveError, IllegalMoveError, MalformedMoveError, RuleError

DOUBLE_JUMP = "8/8/5m2/8/1m1m4/2M5/8/8 w"
TWO_WAYS = "8/8/1m1m4/8/1m1m4/2M5/8/8 w"
ROUND_TRIP = "8/8/8/2m1m3/8/2m1m3/3K4/8 w"
SERIES = """
use chess
on continue "series" while capture
  choose s in [to] + [s for s in pieces if enemy(s) and not royal(s) and attacks(to, s)]
  then move to to s
"""


@pytest.fixture(scope="module")
def checkers():
    return chesslogic.load("checkers")


@pytest.mark.parametrize(
    ("game", "fen", "counts"),
    [
        ("checkers", "start", [7, 49, 302, 1469, 7361, 36768, 179740, 845931]),
        ("draughts", "start", [9, 81, 658, 4265, 27117, 167140, 1049442]),
        (
            "draughts",
            "10/M5M1M1/1M8/2k5M1/1M1M1M1k2/8M1/1K3M4/2M7/1M1M1M1M2/M9 b",
            [14, 55, 1168, 5432, 87195, 629010],
        ),
        (
            "draughts",
            "10/10/3m1m1m2/m3m1m3/1m3m1m1M/m1M1M3M1/3M1M1M1M/2M1M5/10/10 w",
            [6, 12, 30, 73, 215, 590, 1944, 6269, 22369],
        ),
    ],
)
def test_published_counts(game, fen, counts):
    position, counts = chesslogic.load(game).position(fen), counts if HAS_LLVM else counts[:4]
    assert [position.perft(depth + 1) for depth in range(len(counts))] == counts


@pytest.mark.parametrize("text", ["c3e5g7", "c3xe5xg7", "c3-e5-g7", "Mxe5xg7", "c3g7", "c3xg7", "cxg7"])
def test_a_move_is_entered_by_its_path_or_its_ends(checkers, text):
    position = checkers.position(DOUBLE_JUMP)
    move = position.move(text)
    assert (move.uci(), position.san(move)) == ("c3e5g7", "c3xe5xg7")
    assert (move.origin, move.stops, move.target) == ("c3", ("e5",), "g7")
    assert pickle.loads(pickle.dumps(move)).path == ("c3", "e5", "g7")
    assert position.why(text).holds


@pytest.mark.parametrize("text", ["c3e5", "c3e5c7", "c3e5g7h8"])
def test_a_wrong_path_is_told_the_right_one(checkers, text):
    position = checkers.position(DOUBLE_JUMP)
    with pytest.raises(IllegalMoveError):
        position.move(text)
    assert "the move to e5 is c3e5g7" in str(position.why(text))


def test_ends_that_two_moves_share_are_ambiguous(checkers):
    position = checkers.position(TWO_WAYS)
    with pytest.raises(AmbiguousMoveError, match="c3xa5xc7 or c3xe5xc7"):
        position.move("c3c7")
    assert "write c3a5c7 or c3e5c7" in str(position.why("c3c7"))


def test_every_path_of_a_move_names_it(checkers):
    position = checkers.position(ROUND_TRIP)
    for text in ("d2b4d6f4d2", "d2f4d6b4d2", "d2d2"):
        assert [position.move(text)] == position.legal_moves()
        assert position.why(text).holds


def test_a_game_without_paths_refuses_one(standard):
    with pytest.raises(MalformedMoveError, match="not written with a path"):
        standard.start.move("e2e3e4")


def test_commands_show_the_path(cli):
    assert '"path": ["c3", "e5", "g7"]' in cli("moves", DOUBLE_JUMP, "--rules", "checkers", "--json").out
    assert "1. c3xe5xg7#!" in cli("solve", "8/8/5m2/8/3m4/2M5/8/8 w", "#1", "--rules", "checkers").out
    shown = cli("show", DOUBLE_JUMP, "--from", "c3", "--rules", "checkers").out
    assert (shown.count("%m"), shown.count("&")) == (3, 0)


def test_a_leg_that_changes_nothing_stops_the_move(rules_of):
    position = rules_of(SERIES).position("7k/8/p2p4/8/8/p7/8/R6K w")
    captures = [text for text in ucis(position.legal_moves()) if text.startswith("a1a3")]
    assert captures == ["a1a3", "a1a3a6", "a1a3a6d6"]
    assert position.move("Rxa3").path == ("a1", "a3")
    assert_agrees(position, HAS_LLVM)


def test_paths_with_one_result_are_not_several_moves(checkers, rules_of):
    position = rules_of("use checkers  forbid several if capture").position(ROUND_TRIP)
    assert ucis(position.legal_moves()) == ["d2b4d6f4d2"]
    assert_agrees(position)


@pytest.mark.parametrize("native", BACK_ENDS)
@pytest.mark.parametrize(
    "rule", ["while true then change side of to", "while true choose s in [a3, b3, c3] then move to to s"]
)
def test_a_rule_that_never_stops_is_an_error(rules_of, rule, native):
    position = rules_of(f"use chess\non continue {rule}").position("7k/8/8/8/8/8/8/K7 w")
    engine, state = engines_of(position, native)[-1], position.playable()[1]
    for ask in (lambda: engine.legal(state), lambda: position.why("Ka2")):
        with pytest.raises(RuleError, match="repeats past the limit of 100") as caught:
            ask()
        assert caught.value.span.text.startswith("on continue while")


@pytest.mark.parametrize("game", ["checkers", "draughts", "progressive"])
def test_random_games_agree_and_survive_being_written(game, write):
    rules = chesslogic.load(game)
    played = rules.game()
    for position, move in random_game(rules.start, random.Random(1), 60 if EXHAUSTIVE else 30):
        assert_agrees(position)
        assert rules.position(position.fen()).fen() == position.fen()
        if move:
            played.play(position.san(move))
    (read,) = chesslogic.read_games(write(played.pgn(), "game.pgn"))
    assert read.position.fen() == played.position.fen()
