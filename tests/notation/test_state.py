"""FENs, grids and moves carry attributes, variables, walls and holes."""

import random

import pytest
from inventions import CONDITION_RULES, invented_position, invented_rules, with_attributes
from support import random_game

from chesslogic import PositionError

DRESSED = """
use chess
attribute neutral  attribute royal  attribute kamikaze  attribute origin = here
variable taken per side = 0  variable away = nobody  variable spot = nowhere  variable id = false
variable lost = nothing
walls [b5]  holes [c5]
restrain if to == last.from and last.capture
"""
REBORN = """
use chess
on rebirth if capture and captured == Rook and empty(h8)
  then put enemy Rook on h8 then give unmoved to h8
"""


def future(position):
    return {move.uci(): position.play(move).fen() for move in position.legal_moves()}


def assert_reads_back(start, chance, plies):
    for position, move in random_game(start, chance, plies):
        again = position.rules.position(position.fen())
        assert again == position, position.fen()
        assert future(again) == future(position), position.fen()
        if move:
            assert position.move(position.san(move)) == position.move(move.uci()) == move


@pytest.mark.parametrize("seed", range(len(CONDITION_RULES)))
def test_invented_conditions_read_back(rules_of, seed):
    chance = random.Random(seed)
    text, size = invented_rules(chance)
    rules = rules_of(f"{text}\n{CONDITION_RULES[seed]}")
    start = with_attributes(rules.position(invented_position(chance, size), puzzle=False), chance)
    assert_reads_back(start, chance, 8)


@pytest.mark.parametrize(
    "fen",
    [
        "4k3/8/8/1*^5/3R{neutral}4/8/q{royal,kamikaze}7/4K2R{origin=a1} w K - 0 1",
        "4k3/8/8/1^*5/8/8/8/4K{origin=-}3 b - - 3 9 taken 1 -2; away q{royal,origin=d8}; spot e4;",
        "4k3/8/8/2^5/8/8/8/4K3 w - - 0 1 cleared b5; variable.id true; lost N; last.from e2; last.capture true;",
        "4k2R{neutral}/8/8/1*^5/8/8/8/R{neutral}3K3 w Qk - 0 1",
    ],
)
def test_a_fen_prints_as_it_was_read(rules_of, fen):
    assert rules_of(DRESSED).position(fen).fen() == fen


def test_what_the_rules_imply_may_be_left_out(rules_of):
    position = rules_of(DRESSED).position("4k3/8/8/8/8/8/r{ neutral , origin=a2 }7/4K3 w - - 0 1 spot -;")
    assert position.fen() == "4k3/8/8/1*^5/8/8/R{neutral}7/4K3 w - - 0 1"


def test_a_lone_unmoved_king_matters_where_its_rook_may_be_reborn(rules_of):
    rules = rules_of(REBORN)
    unmoved, moved = (rules.position(f"4{king}3/8/8/8/8/8/r7/K7 w - - 0 1") for king in ("k{unmoved}", "k"))
    assert unmoved != moved
    assert unmoved.fen() == "4k{unmoved}3/8/8/8/8/8/r7/K7 w - - 0 1"
    assert unmoved.play("Kxa2").fen() == "4k2r/8/8/8/8/8/K7/8 b k - 0 1"
    assert moved.play("Kxa2").fen() == "4k2r{unmoved}/8/8/8/8/8/K7/8 b - - 0 1"


def test_a_piece_that_has_come_home_is_not_unmoved(rules_of):
    rules = rules_of("use chess extend Knight { moves if unmoved(from) and to - from == (0, 2) }")
    position = rules.start
    for move in ["Nf3", "a6", "Ng1", "a5"]:
        position = position.play(move)
    assert "/RNBQKBN{-unmoved}R w" in position.fen()
    assert future(rules.position(position.fen())) == future(position)


def test_a_neutral_pawn_is_taken_en_passant(rules_of):
    position = rules_of("use chess attribute neutral").position("4k3/3P{neutral}4/8/4P3/8/8/8/4K3 b")
    again = position.rules.position(position.play("d5").fen())
    assert again.play("exd6").fen() == "4k3/8/3P4/8/8/8/8/4K3 b - - 0 2"


@pytest.mark.parametrize(
    ("rank", "rest", "message", "place"),
    [
        ("R{kamikazi}7", "", "no attribute 'kamikazi'.*kamikaze", "kamikazi"),
        ("R{royal,royal}7", "", "given twice", "royal"),
        ("R{royal=a1}7", "", "takes no value", "a1"),
        ("R{origin}7", "", "holds a square", "origin"),
        ("R{origin=k9}7", "", "not a square", "k9"),
        ("R{royal neutral}7", "", "commas", "royal neutral"),
        ("8", "taken 1;", "two values", "taken"),
        ("8", "taken 1 x;", "whole number", "x"),
        ("8", "spot e4; spot e5;", "given twice", "spot"),
        ("8", "away QR;", "one piece", "QR"),
        ("8", "away Q{dark};", "no attribute 'dark'", "dark"),
        ("8", "last.capture yes;", "true or false", "yes"),
    ],
)
def test_a_slip_is_named_with_its_place(rules_of, rank, rest, message, place):
    with pytest.raises(PositionError, match=message) as error:
        rules_of(DRESSED).position(f"4k3/8/8/8/{rank}/8/8/4K3 w - - 0 1 {rest}")
    assert error.value.span.text == place


@pytest.mark.parametrize(
    ("rank", "message"), [("R{neutral}7", r"\+neutral"), ("*7", "has no walls"), ("^7", "has no holes")]
)
def test_state_that_the_rules_lack_is_refused(rules_of, rank, message):
    with pytest.raises(PositionError, match=message):
        rules_of("use chess").position(f"4k3/8/8/8/{rank}/8/8/4K3 w")


def test_a_misspelt_variable_is_warned_of(rules_of):
    position = rules_of(DRESSED).position("4k3/8/8/8/8/8/8/4K3 w - - 0 1 sport e4; bm Kd1;")
    assert [warning.split(":")[0] for warning in position.warnings()] == ["'sport' is not read"]
