"""Where two shipped conditions meet: cases that neither file's own tests can state."""

import pytest

import chesslogic


@pytest.mark.parametrize(
    ("rules", "fen", "move", "legal"),
    [
        ("circe+isardam", "7r/k3q3/5bp1/8/2R3K1/R1n1q3/1P6/6B1 b - - 0 1", "a7a8", True),
        ("phantom", "7k/8/8/8/8/2n5/8/4K2N w - - 0 1", "h1c3", True),
        ("geneva+phantom", "7k/8/8/8/8/2n5/8/4K2N w - - 0 1", "h1c3", False),
        ("geneva+phantom", "7k/8/8/8/8/2n5/8/4K2N w - - 0 1", "h1a3", True),
    ],
)
def test_a_move_in_a_mix(rules, fen, move, legal):
    moves = chesslogic.load(rules).position(fen).legal_moves()
    assert (move in {found.uci() for found in moves}) == legal
