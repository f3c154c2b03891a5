"""Wrapped and hexagonal boards, on which pieces that were written for chess work unchanged."""

import pytest
from agreement import assert_agrees
from support import BACK_ENDS

from chesslogic.model.board import Board


def targets(position, origin):
    assert_agrees(position, attacks=True)
    return " ".join(sorted(move.target for move in position.legal_moves() if move.origin == origin))


@pytest.mark.parametrize(
    ("wraps", "fen", "origin", "expected"),
    [
        ("files", "7k/8/8/8/8/8/8/K7 w", "a1", "a2 b1 b2 h1 h2"),
        ("ranks", "8/8/8/7k/8/8/8/K7 w", "a1", "a2 a8 b1 b2 b8"),
        ("both", "8/8/8/4k3/8/8/8/K7 w", "a1", "a2 a8 b1 b2 b8 h1 h2 h8"),
        ("files", "3k4/8/8/8/P7/RP3p2/P7/4K3 w", "a3", "f3 g3 h3"),
        ("files", "7k/8/8/8/8/8/1P6/B3K3 w", "a1", "b8 c7 d6 e5 f4 g3 h2"),
        ("files", "3k4/8/8/8/8/8/8/N3K3 w", "a1", "b3 c2 g2 h3"),
        ("files", "3k4/8/8/P6p/8/8/8/4K3 w - h6", "a5", "a6 h6"),
        ("files", "3k4/8/8/8/8/8/8/1r1N1K2 w", "f1", "e2 f2 g2"),
    ],
)
def test_chess_pieces_cross_a_wrapped_edge(wraps, fen, origin, expected, rules_of):
    assert targets(rules_of(f"use chess\nboard 8 x 8 wraps {wraps}").position(fen), origin) == expected


def test_a_zone_holds_the_images_of_its_squares(rules_of):
    rules = rules_of(
        'board 4 x 4 wraps files\nzone Z = d1..d4\npiece A "A" { goes if leap(0, 1) and to in Z }'
    )
    assert targets(rules.position("4/4/4/A3 w"), "a1") == "d1"


def test_nowhere_is_no_square_of_a_torus(rules_of):
    position = rules_of("use chess\nboard 8 x 8 wraps both").position("7r/8/8/4k3/8/8/3K4/8 w")
    assert position.ask("occupied(a1 - (1, 1)) and not occupied(nowhere) and wrapped((0, 0)) == h8") is True


@pytest.mark.parametrize("native", BACK_ENDS)
def test_nothing_lies_between_a_square_and_a_toruss_nowhere(native, rules_of):
    text = (
        "use chess\nboard 8 x 8 wraps both\nforbid if len(between(to, victim)) > 0 or not clear(victim, to)"
    )
    position = rules_of(text).position("8/8/8/4k3/8/8/8/K7 w")
    assert len(position.legal_moves()) == 8
    assert_agrees(position, native)


def test_a_hexagon_has_its_players_names():
    board = Board(11, 11, is_hexagonal=True)
    assert len(board.cells) == 91
    assert {"a6", "f11", "l6", "g10", "k1"} <= board.by_name.keys()
    assert not {"a7", "j1", "l7", "g11"} & board.by_name.keys()


@pytest.mark.parametrize("native", BACK_ENDS)
def test_a_rider_stops_at_a_hexagons_edge(native, rules_of):
    rules = rules_of("""
        board hexagon 3
        piece A "A" { goes if ride([(0, 1), (1, 0), (1, 1), (0, -1), (-1, 0), (-1, -1)]) }
        restrain if count(empty(to + d) for d in [(1, 0), (0, 1)] + [(k, 0) for k in 1..len(pieces)]) == 0""")
    position = rules.position("white Ac3")
    assert_agrees(position, native, attacks=True)
    assert targets(position, "c3") == "a1 a3 b2 b3 c1 c2 c4 c5 d2 d3 e1"
