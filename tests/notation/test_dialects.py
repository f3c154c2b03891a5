"""Games in other notations than ours."""

import pytest

import chesslogic
from chesslogic.notation.dialects import standard_moves

ENDING = {"FEN": "3k5/9/9/9/r8/9/9/9/8R/4K4 w - - 0 1"}


def book_of(name):
    return chesslogic.load(name)._context.book


@pytest.mark.parametrize(
    ("moves", "tags", "meant"),
    [
        ("B0-C2 H9-G7", {"Format": "ICCS"}, "b1c3 h10g8"),
        ("H2-E2 H7-E7", {}, "h3e3 h8e8"),
        ("h2e2 h7e7", {}, "h3e3 h8e8"),
        ("c3c4", {}, "c4c5"),
        ("b1c3 h8e8", {}, "b1c3 h8e8"),
        ("h3e3 h10g8", {}, "h3e3 h10g8"),
        ("Hc3 Ece8", {}, "Hc3 Ece8"),
        ("C3e3", {}, "C3e3"),
        ("i1i2 a5a4", ENDING, "i2i3 a6a5"),
        ("i2i3 a6a5", ENDING, "i2i3 a6a5"),
        ("b0c2", {"FEN": "nonsense!"}, "b1c3"),
        ("", {}, ""),
    ],
)
def test_a_game_shows_where_its_ranks_start(moves, tags, meant):
    assert standard_moves(book_of("xiangqi"), moves.split(), tags) == meant.split()


def test_a_game_with_no_dialect_is_left_alone():
    moves = ["b0c2"]
    assert standard_moves(book_of("chess"), moves, {"Format": "ICCS"}) is moves
