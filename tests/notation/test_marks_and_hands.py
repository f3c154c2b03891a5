"""Moves that differ only in their marks, and hands at their limit."""

import pytest
from support import BACK_ENDS, ucis

import chesslogic
from chesslogic import PositionError, RuleError

MARKING = """
board 5 x 5
royal piece King "K" { goes if to - from == (1, 0) }
piece Scout "S" {
  moves if to - from == (0, 1) then mark from
  moves if to - from == (0, 1) then mark to
  moves "the same again" if dx == 0 and dy == 1 then mark to
  moves if to - from == (0, 1)
}
piece Hunter "H" { goes if marked(to) }
"""
MARKING_FEN = "h3k/5/5/2S2/4K w"


def test_moves_that_differ_only_in_their_marks_are_kept_apart(rules_of):
    position = rules_of(MARKING).position(MARKING_FEN)
    moves = sorted(position.legal_moves(), key=lambda move: move.uci())
    assert ucis(moves) == ["c2c3:1", "c2c3:2", "c2c3:3"]
    assert sorted(ucis(position.play(move).legal_moves()) for move in moves) == [[], ["a5c2"], ["a5c3"]]
    for move in moves:
        after = position.play(move)
        assert after == position.play(move.uci()) == position.play(position.san(move))
        assert after == position.rules.position(after.fen())
        assert position.why(move.uci())
    with pytest.raises(chesslogic.AmbiguousMoveError):
        position.play("Sc3")


@pytest.mark.parametrize("native", BACK_ENDS)
def test_each_marking_move_is_counted(rules_of, native):
    position = rules_of(MARKING).position(MARKING_FEN)
    assert [position.perft(depth, native=native) for depth in (1, 2)] == [3, 2]


def test_the_solver_keeps_them_apart_too(cli, write):
    path = write(f'{MARKING}test "marks" {{ position "{MARKING_FEN}" perft 1 = 3 perft 2 = 2 }}')
    assert cli("test", path).status == 0


def holding(hand):
    return chesslogic.load("crazyhouse").position(f"4k3/8/8/8/8/8/p7/R3K3[{hand}] w - - 0 1")


def test_a_capture_may_fill_the_hands():
    full = holding("P" * 998).play("Rxa2")
    assert full.ask("held(Pawn)") == 999
    assert full.rules.position(full.fen()) == full


@pytest.mark.parametrize("hand", ["P" * 999, "N" * 999, "Q" * 500 + "n" * 499], ids=["P", "N", "both sides"])
def test_a_capture_may_not_overfill_them(hand):
    with pytest.raises(RuleError, match="limit of 999"):
        holding(hand).play("Rxa2")


def test_a_fen_may_not_overfill_them():
    with pytest.raises(PositionError, match="999 at most"):
        holding("P" * 500 + "n" * 500)


@pytest.mark.parametrize("native", BACK_ENDS)
def test_a_count_stops_at_the_limit(rules_of, native):
    rules = rules_of(
        """
        board 2 x 2
        piece Miner "M" { goes if abs(dx) == 1 and dy == 0 then take Miner for n in 1..333 }
        drops if false
        """
    )
    position = rules.position("m1/M1 w")
    assert position.perft(2, native=native) == 1
    assert position.play("a1b1").play("a2b2").play("b1a1").ask("held(Miner) + enemy_held(Miner)") == 999
    with pytest.raises(RuleError, match="limit of 999"):
        position.perft(5, native=native)
