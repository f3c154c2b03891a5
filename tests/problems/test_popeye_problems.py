"""The short problems of Popeye's collection, against its solutions."""

import pytest
from popeye_solutions import differences, meaning, rows
from support import EXHAUSTIVE, needs_data

import chesslogic

KNOWN_DIFFERENCES = {
    *("TESTS/maketake.inp:6", "REGRESSIONS/4_85_to_4_87.inp:14"),
    *("TESTS/help_play.inp:11", "TESTS/exclusive.inp:2"),
    *("REGRESSIONS/4_69_to_4_71.inp:19", "REGRESSIONS/4_63_to_4_65.inp:16"),
}
"""docs/problems.md gives the causes."""
SAMPLE = (
    "BEISPIEL/duplex.inp:9",
    "REGRESSIONS/4_51_to_4_53.inp:30",
    "TESTS/maketake.inp:5",
    "TESTS/anticirce.inp:12",
    "TESTS/circe.inp:11",
    "TESTS/circe.inp:18",
    "TESTS/pieces.inp:18",
    "BEISPIEL/assass.inp:2",
)
"""Quick without machine code, and between them most kinds of play and of effect."""


@needs_data
@pytest.mark.parametrize(
    "row", [row for row in rows("short") if EXHAUSTIVE or row["id"] in SAMPLE], ids=lambda row: row["id"]
)
def test_short_problem(row, request):
    if not EXHAUSTIVE:
        request.getfixturevalue("without_compiling")
    (problem,) = chesslogic.read_problems(row["input"])
    try:
        found = differences(row, problem.solve(time_limit=60))
    except chesslogic.PositionError as error:
        found = [error.message]
    assert bool(found) == (row["id"] in KNOWN_DIFFERENCES), found[:10]


def test_moves_are_compared_by_what_they_do():
    assert meaning("Rb2-a1*a5") == meaning("Rb2*a5") != meaning("Rb2*a5[+bPa7]")
    assert meaning("g7*h8=S[wSh8->b1]") == meaning("g7*h8[wPh8->b1=S]") != meaning("g7*h8=R[wRh8->b1]")
