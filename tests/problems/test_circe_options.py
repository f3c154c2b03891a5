"""The options of Circe and its kin that have no file, and so no tests, of their own."""

import pytest
from support import EXHAUSTIVE, ROOT, table

import chesslogic

ROWS = table("circe_options.tsv", ROOT / "tests" / "data")


def problem(text):
    return chesslogic.read_problems(f"BeginProblem\n{text}\nEndProblem")[0]


def moves(text, stipulation="~1"):
    (solution,) = problem(f"{text} Stipulation {stipulation} Option NoWk NoBk").solve()
    return [play.text for play in solution.play]


@pytest.mark.parametrize("row", ROWS if EXHAUSTIVE else ROWS[::3], ids=lambda row: row["condition"])
def test_an_option_gives_popeyes_count(row):
    position = problem(f"Pieces {row['pieces']} Condition {row['condition']} Stipulation h~1").position
    assert position.perft(2) == int(row["lines"])


@pytest.mark.parametrize(
    ("condition", "occupant", "written"),
    [
        ("Circe Mirror PWC", "Black Bg8", "Rd1*d3[+bSd1]"),
        ("Circe Volcanic", "Black Bg8", "Rd1*d3[+bSg8->v]"),
        ("Circe Parachute", "Black Bg8", "Rd1*d3[+bSg8]"),
        ("AntiCirce Volcanic", "White Bh1", "Rd1*d3[wRd3->h1->v]"),
        ("GhostChess", "Black Bg8", "Rd1*d3"),
    ],
)
def test_where_the_piece_goes_is_written(condition, occupant, written):
    assert moves(f"Pieces White Rd1 Black Sd3 {occupant} Condition {condition}", "x1") == [written]


@pytest.mark.parametrize("between", ["", "Pieces"])
def test_a_diagram_may_have_a_piece_under_another(between):
    assert moves(f"Pieces Black Rb2 {between} White Pb2 Condition Circe Volcanic") == [
        "b2-b3[+bRb2]",
        "b2-b4[+bRb2]",
    ]


def test_the_capture_before_the_diagram():
    found = moves("Pieces White Pa3 Condition Parrain LastCapture Black Sg4")
    assert found == ["a3-a4[+bSg5]"]


@pytest.mark.parametrize("condition", ["Circe Cage Assassin", "AntiCirce File Rank", "Circe Clone Einstein"])
def test_options_that_clash_are_refused(condition):
    with pytest.raises(chesslogic.ChessLogicError, match="can't be mixed"):
        moves(f"Pieces White Pa3 Condition {condition}")
