"""Helpers that the tests share."""

import csv
import os
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

import pytest

import chesslogic

ROOT = Path(__file__).parent.parent
OWN_DATA = ROOT / "tests" / "data"
OUTSIDE = Path(os.environ["CHESSLOGIC_DATA"]) if os.environ.get("CHESSLOGIC_DATA") else None
EXHAUSTIVE = bool(os.environ.get("CHESSLOGIC_EXHAUSTIVE"))

OURS_ALONE = (
    "fairy",
    "glinski",
    "marseillais",
    "cylinder",
    "progressive",
    "checkers",
    "draughts",
    "wildcastle",
)
"""The games that Fairy-Stockfish lacks."""
GAMES = (  # noqa: SIM905
    "chess fischerandom capablanca grand courier shako amazon nightrider grasshopper knightmate berolina "
    "losalamos gardner shatranj makruk horde racingkings kingofthehill 3check antichess giveaway atomic "
    "crazyhouse xiangqi shogi minishogi"
).split()

needs_data = pytest.mark.skipif(OUTSIDE is None, reason="CHESSLOGIC_DATA names no folder of outside data")
HAS_LLVM = find_spec("llvmlite") is not None
needs_llvm = pytest.mark.skipif(not HAS_LLVM, reason="llvmlite has no wheel for this platform")
BACK_ENDS = [pytest.param(False, id="python"), pytest.param(True, id="native", marks=needs_llvm)]


@contextmanager
def within_limits():
    """Random rules may repeat a leg past the stated limit, and there is then nothing to compare."""
    try:
        yield
    except chesslogic.RuleError as error:
        if "repeats past the limit" not in str(error):
            raise
        pytest.skip("a rule repeats past the limit")


def table(name, folder=OUTSIDE):
    if folder is None:
        return []
    with (folder / name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def ucis(moves):
    return sorted(move.uci() for move in moves)


def random_game(position, chance, plies):
    """Each position of a random game, with the move then played, or None at the end."""
    for _ in range(plies):
        moves = sorted(position.legal_moves(), key=str)
        move = chance.choice(moves) if moves else None
        yield position, move
        if move is None:
            return
        position = position.play(move)
