"""Retractors. The published ones are those that miguel-ambrona/deadpos has from the PDB."""

import json

import pytest

import chesslogic

SUNYER = "White Kh5 Black Ke8"


def written(rules, position, stipulation):
    (answer,) = chesslogic.load(rules).position(position).problem(stipulation).answers()
    assert answer.run().complete
    return [line for line in answer.lines()[:-1] if not line.startswith(" ")]


def test_the_command_takes_the_dash(cli):
    told = "-1. Kg6xRh5 Rh8xQh5 & 1. O-O Qh7#\n-2->h#1: sound (1 solution)\n"
    assert cli("solve", SUNYER, "-2->h#1")[:2] == (0, told)
    data = json.loads(cli("solve", "--json", "4k3/8/8/7K/8/8/8/8 b - - 0 1", "-2->h#1").out)
    assert data["solutions"] == ["g6h5 h8h5 e8g8 h5h7"]
    assert data["play"][0]["replies"][0]["before"] == "4k2r/8/6K1/7Q/8/8/8/8 b k - 0 1"


@pytest.mark.sampled(2)
@pytest.mark.parametrize(
    ("fen", "stipulation", "solution"),
    [
        # All are by Mrs W. J. Baird.
        ("8/8/8/pN1k4/3p1PB1/1K6/8/8", "-1->h#1.5", "-1. e3xNf4 & 1... exd4 2. Ne6 Bf3#"),
        ("3k4/8/8/1N3P2/3B4/8/3K4/8", "-1->h#1.5", "-1. Nd6xBb5 & 1... f6 2. Bd7 Bb6#"),
        ("1R6/1bNB2n1/pk2P3/pN2p2p/3pP2K/3P3p/5B1P/6n1", "-1->#2", "-1. Ne8-c7 & 1. Nxd4!"),
        ("3K4/4pN2/8/2p5/3k4/2p1R3/8/8", "-1->h#1.5", "-1. Re1xPe3 & 1... Nd6 2. e5 Rd1#"),
        ("5n2/b7/8/1RBPkp2/3p4/1R3bP1/K1p1p3/8", "-1->h#1.5", "-1. g2-g3 & 1... Bd6+ 2. Ke4 gxf3#"),
    ],
)
def test_published_retractors(fen, stipulation, solution):
    (line,) = written("chess", f"{fen} b", stipulation)
    assert line.startswith(solution)


@pytest.mark.parametrize(
    ("position", "taken_back", "castlings"),
    [
        ("White Ke1 Rb1 Rh1 Black Kb8", "Ra1-b1", ["O-O-O", "O-O"]),
        ("White Ke1 Rb1 Rh1 Black Kb8", "Kd1-e1", []),
        ("White Ke1 Rb1 Rh1 Black Kb8", "Rh2-h1", []),
        ("1k6/8/8/8/8/8/8/1R2K2R b - - 0 1", "Ra1-b1", ["O-O-O"]),
        ("1k6/8/8/8/8/8/8/1R2K2R b K - 0 1", "Ra1-b1", ["O-O-O", "O-O"]),
        ("1k6/8/8/8/8/8/8/5RK1 b - - 0 1", "O-O", ["O-O"]),
    ],
)
def test_castling_is_allowed_unless_it_is_ruled_out(standard, position, taken_back, castlings):
    plays = standard.position(position).solve("-1->001").play
    assert [reply.san for play in plays if play.san == taken_back for reply in play.replies] == castlings


def test_a_piece_that_is_put_back_gives_mate_on_the_first_run():
    """Frederick Baird's. The rules are new to the cache, so no table has been filled."""
    rules = chesslogic.loads('use chess\nuse Wazir "W" from fairy')
    found = rules.position("8/8/8/5K2/8/8/7k/8 b").solve("-2->h#1")
    assert ["g4f5", "f1f5", "f1h1", "f5f2"] in found.lines


def test_under_a_condition():
    """The rook that is uncaptured was reborn, so it leaves a8."""
    assert "-1. Kb1xRa2[+bRa8] & 1. Kxa2[+bRa8]!" in written("circe", "White Ka2 Black Ka5 Ra8", "-1->x1")


def test_in_a_file(cli, tmp_path):
    text = """BeginProblem Pieces White Kd2 Bd4 Sb5 Pf5 Black Kd8 Stipulation -1->h#1.5
    NextProblem Pieces White Ka1 Gh2 Black Kh8 Stipulation -1->x1 EndProblem"""
    (tmp_path / "retractors.inp").write_text(text)
    out = cli("solve", str(tmp_path / "retractors.inp")).out
    assert "-1.Sd6xBb5 & 1...f5-f6 2.Bb5-d7 Bd4-b6 #" in out
    assert {line[7] for line in out.splitlines() if line.startswith("-1.Kb1x")} == set("QRBSG")
    (problem,) = chesslogic.read_problems(
        'algebraic: {white: [Kd2, Bd4, Sb5, Pf5], black: [Kd8]}\nstipulation: "-1->h#1.5"'
    )
    assert problem.position.turn == "black"
    assert problem.solve()[0].lines == [["d6b5", "f5f6", "b5d7", "d4b6"]]


@pytest.mark.parametrize(
    ("rules", "position", "stipulation", "cause"),
    [
        ("chess", SUNYER, "-0->#1", "takes back 1 to 64"),
        ("chess", SUNYER, "-1->dia2", "no position to reach"),
        ("chess", "White Kh5 Black Ke8 Rh1", "-1->#1", "White is in check, but has just moved"),
        ("atomic", SUNYER, "-1->#1", "too many to try"),
    ],
)
def test_refusals(rules, position, stipulation, cause):
    with pytest.raises(chesslogic.ChessLogicError, match=cause):
        chesslogic.load(rules).position(position).solve(stipulation)


def test_a_position_from_play_has_just_its_rights(standard):
    played = standard.position("8/8/8/8/8/8/6R1/k3K2R w K - 0 1").play("Rd2")
    lines = played.solve("-1->#1").lines
    assert lines and lines == standard.position(played.fen()).solve("-1->#1").lines
