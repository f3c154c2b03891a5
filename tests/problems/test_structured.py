"""Structured stipulations, the rarer plays and goals, and options that change what is solved. The lines are Popeye's."""

import json

import pytest

import chesslogic
from chesslogic.syntax.stipulations import parse_stipulation

pytestmark = pytest.mark.usefixtures("without_compiling")

ROOK = "White Kf6 Rb1 Black Kh7"
LEVERS = "White Ka1 Pb4h4 Black Kh8 Pa5g5"
CASTLES = "White Ke1 Ra1 Black Ke8 Rh8 Pd7"


def solved(pieces, stipulation, more=""):
    command = "SStipulation" if " " in stipulation else "Stipulation"
    (problem,) = chesslogic.read_problems(f"Begin Pieces {pieces} {command} {stipulation} {more}\nEnd")
    (solution,) = problem.solve()
    return solution


def written(solution):
    return " | ".join(map(" ".join, solution.lines))


@pytest.mark.parametrize(
    "text",
    [
        "reci-h#2.5",
        "reci-h(=)#4",
        "ser-reci-h(!=)x3",
        "2->phser-s##!6",
        "pser-hs#=3",
        "hka74",
        "<>r2",
        "c817",
    ],
)
def test_reading_and_writing(text):
    assert str(parse_stipulation(text.upper())) == text


@pytest.mark.parametrize(
    ("pieces", "stipulation", "lines"),
    [
        (
            "White Kf7 Rg1 Black Kh8 Pa7",
            "reci-h(~)#1",
            "a7a5 g1h1 | a7a6 g1h1 | h8h7 g1h1 | a7a5 | a7a6 | h8h7",
        ),
        ("White Kf7 Pg6 Black Kh8 Ph7", "reci-h(x)#1", ""),
        (ROOK, "pser-#2", "f6f7 b1h1"),
        ("White Ka1 Pg6 Black Kh8 Pb3", "pser-rx1", "g6g7 h8g7"),
        ("White Ke4 Rh1 Sh4 Pg3 Black Kh3 Qh2 Pe2g2g5", "h##1.5", "e4f3 g5g4 f3g2"),
        ("White Ka3 Bb1 Black Ka1 Qh8 Rg4", "h##!1", "h8c3 a3a2"),
        ("White Ka1 Ph2 Black Kh8 Qb3 Ph4", "!=1", "h2h3"),
        ("White Ka1 Black Kc2 Qb5 Ra8", "!#1", "a1a2"),
        ("White Kf7 Qg5 Black Kh8", "#=1", "g5f5 | g5g6 | g5g7 | g5g8 | g5h4 | g5h5 | g5h6"),
        ("White Ka1 Pb7 Ph2 Black Kh7 Ra8", "c811", "b7a8b | b7a8n | b7a8q | b7a8r"),
        ("White Ka1 Ph2 Black Kh8", "ser-ct2", "a1a2 a2a1 | a1b1 b1a1 | a1b2 b2a1"),
        ("White Ka1 Rb1 Black Kh8", "ser-<>3", "a1a2 b1a1 a2b1 | a1b2 b1a1 b2b1"),
        ("White Ka1 Sb1 Black Kh8 Pd4", "kd41", "b1c3"),
        ("White Kf7 Rg1 Black Kh8 Pa7", "white 1a[#&!x]d", "g1h1"),
        (CASTLES, "black 1h[1h[00]h]{00}h", "e8g8 e1c1"),
        (ROOK, "white 3a[#]d & 1a[+]d", "b1b8 | b1b7 | b1h1"),
        (ROOK, "white 1a[#]d | 1a[+]d", "b1b7 | b1h1"),
        (ROOK, "white 1a[#]d & 1a[+]d", ""),
    ],
)
def test_small_problems(standard, pieces, stipulation, lines):
    assert written(solved(pieces, stipulation)) == lines
    assert written(standard.position(pieces).solve(stipulation)) == lines


@pytest.mark.parametrize(
    ("pieces", "stipulation", "more", "lines"),
    [
        (ROOK, "#3", "Option Threat 1", ""),
        (ROOK, "#3", "Option MaxFlightsquares 1", "b1b8 | b1h1"),
        (ROOK, "#3", "Option NonTrivial 0 0", "b1b8 | b1g1 | b1h1 | f6f7"),
        ("White Kf7 Rg1 Black Kh8", "s#1", "Option Quodlibet", "g1h1"),
        (LEVERS, "hx1", "Option StartMoveNumber 2 UpToMoveNumber 4", "a5b4 h4g5 | g5g4 b4a5 | g5h4 b4a5"),
        ("White Kf7 Rg1 Black Kh7", "ser-h#3", "Option StopOnShortSolutions", "h7h8 g1h1"),
        ("White Kf7 Rg1 Black Kh8", "h#1", "Option NullMoves", "h8h7 g1h1 | h8h8 g1h1"),
        (CASTLES, "black 1h[1h[00]h]{00}h", "Option CastlingMutuallyExclusive a1h8", ""),
        ("White Ka1 Ra2 Black Kh8 Pa7 Pb2", "%1", "Condition Circe", ""),
        ("White Ka1 Ra2 Black Kh8 Pa7 Pb2b7", "%1", "Condition Circe", "a1b2 | a2b2"),
        ("White Kh2 Pg6h5 Black Pg7", "ctr2", "Condition ParrainCirce Option NoBk", "h5h6"),
    ],
)
def test_with_options_and_conditions(pieces, stipulation, more, lines):
    assert written(solved(pieces, stipulation, more)) == lines


def test_the_budget_of_nontrivial_defences():
    counts = [solved(ROOK, "#3", f"Option NonTrivial {more} 0").count for more in (0, 1)]
    assert [*counts, solved(ROOK, "#3").count] == [4, 12, 13]


def test_the_goal_ends_play_for_either_side():
    whole, cut = (set(written(solved(LEVERS, "hx1", more)).split(" | ")) for more in ("", "Option GoalIsEnd"))
    assert whole - cut == {"a5b4 h4g5", "g5h4 b4a5"}


@pytest.mark.parametrize(
    ("pieces", "usual", "structured"),
    [
        (LEVERS, "x2", "white 3a[x]d"),
        ("White Ka1 Qg1 Black Kh8 Ph7", "sx2", "white 4ad[x]"),
        ("White Ka1 Pg6 Black Kh8 Pb3", "rx2", "white 3a[>1a[x]d]d{!1a[x]d}"),
        (LEVERS, "hx1.5", "black - 3h[x]h"),
        (LEVERS, "exact-hx1.5", "white 3:3h[x]h"),
        (LEVERS, "ser-hx2", "black 2s[1h[x]h]"),
        (LEVERS, "reci-hx1", "black 2hh[x] & 1h[x]h"),
        (LEVERS, "pser-hx2", "black 3h[1h[x]h]?+?h"),
    ],
)
def test_both_forms_agree(pieces, usual, structured):
    assert solved(pieces, usual).lines == solved(pieces, structured).lines != []


def test_a_parry_is_part_of_the_line():
    assert "a4a3 b2b3 h7h5 b3a3" in written(solved("White Kb2 Pa2 Black Kh8 Pa4 Ph7", "pser-hx2"))


def test_what_must_both_be_done_is_one_solution():
    assert solved("White Kf7 Rg1 Black Kh8 Pa7", "reci-h(~)#1").verdict == "sound"


@pytest.mark.parametrize(
    ("pieces", "text"),
    [
        ("White Kf6 Rb8 Black Kh7", "    1...Kh7-h6  2.Rb8-h8 #\n#2: sound (1 solution)"),
        (
            "White Kf6 Ra1 Black Kh7",
            "    1...Kh7-h6  2.Ra1-h1 #\nbut 1...Kh7-g8 !, Kh7-h8 !\n#2: unsolvable (no solution)",
        ),
        ("White Kf7 Ra1 Black Kh8", "threat: 2.Ra1-h1 #\n#2: sound (1 solution)"),
    ],
)
def test_play_after_the_key(cli, write, pieces, text):
    path = write(f"Begin Pieces {pieces} Stipulation #2 Option PostKeyPlay NoBoard End", "a.inp")
    assert cli("solve", path).out.partition("\n")[2] == text + "\n"
    assert bool(json.loads(cli("solve", path, "--json").out)["threats"]) == ("threat" in text)


def test_a_narrowed_search_says_so(cli, write):
    path = write(f"Begin Pieces {ROOK} Stipulation #3 Option Threat 1 End", "a.inp")
    assert "no solution in the play that its options leave" in cli("solve", path).out


@pytest.mark.parametrize(
    ("more", "warning"),
    [
        ("Twin move b1 a1 Option HalfDuplex", "HalfDuplex stands after a twin"),
        ("Condition Annan Option StartMoveNumber 99", "every first move is tried"),
        ("Condition Brunner Option StartMoveNumber 99", "every first move is tried"),
    ],
)
def test_an_option_that_has_no_effect_is_warned_of(cli, write, more, warning):
    status, out, err = cli("solve", write(f"Begin Pieces {ROOK} Stipulation #2 {more} End", "a.inp"), "--uci")
    assert (status, "b1b8" in out, warning in err) == (0, True, True)


def test_a_structured_stipulation_in_a_twin_and_in_german():
    text = "Anfang Steine Weiss Kf6 Tb1 Schwarz Kh7 SForderung weiss 3a [#] d Zwilling SForderung schwarz - 1a[+]d Ende"
    assert [written(each) for each in chesslogic.read_problems(text)[0].solve()] == ["b1b8", "b1b7 | b1h1"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("white 3a[#", "expected"),
        ("white 3ad", "needs a goal"),
        ("white 1a[##|=]d", "must stand alone"),
        ("white 999s[#]", "at most 402"),
        ("white 400s[400s[#]]", "at most 402"),
        ("white 199a[199a[#]d]d", "at most 202"),
        ("white " + "!" * 300 + "#", "300 characters"),
        ("reci-h#0.5", "one whole move"),
        ("!x2", "only the goals # and ="),
        ("pser-#101", "1 to 100"),
    ],
)
def test_bad_stipulations(standard, text, cause):
    with pytest.raises(chesslogic.ChessLogicError, match=cause):
        standard.start.solve(text)


def test_too_large_a_budget_is_refused():
    with pytest.raises(chesslogic.ChessLogicError, match="over 20,000 steps"):
        solved(ROOK, "#9", "Option NonTrivial 999999999 0")
