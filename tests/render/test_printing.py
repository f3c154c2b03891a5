"""Problems as a magazine prints them, and the pictures that rule files declare."""

import re
from xml.etree import ElementTree

import pytest

import chesslogic
from chesslogic.render.figurines import glyph_of

MORPHY = "kbK5/pp6/1P6/8/8/8/8/R7 w"
FILE = r"""BeginProblem
Author A <b> & 50%; \input{x}
Origin Somewhere 1935
Pieces White Kc1 Gd4 LEh5 AMh3 Black Ka1 Gh8 Neutral Pe7
Stipulation h#1
Condition Circe
NextProblem
Pieces White Kc8 Ra1 Pb6 Black Ka8 Bb8 Pa7b7
Stipulation #2
EndProblem
"""


def words(picture):
    return [each.text for each in ElementTree.fromstring(picture).iterfind(".//{*}text")]


def test_a_file_is_printed_alike_by_one_process_and_by_two(cli, write, tmp_path):
    path, page, source = write(FILE, "two.inp"), tmp_path / "sheet.html", tmp_path / "sheet.tex"
    status, picture, _ = cli("solve", path, "--html", page, "--latex", source, "--svg", "-")
    assert status == 0
    assert words(picture)[:2] == [r"1. A <b> & 50%; \input{x}", "Somewhere 1935"]
    assert {"h#1", "(4+2+1n)", "Circe", "= Grasshopper", "= Leo", "= Amazon"} <= set(words(picture))
    diagrams, solutions = page.read_text(encoding="utf-8").split('<section id="solutions">')
    assert "<b>" not in diagrams + solutions
    assert "Ra1-a6" in solutions
    assert "Ra1-a6" not in diagrams
    latex = source.read_text(encoding="utf-8")
    assert r"\author{{A <b> \& 50\%; \textbackslash{}input\{x\}}}" in latex
    pieces = set(re.search(r"\\pieces{(.*)}", latex)[1].split(", "))
    assert pieces > {"wKc1", "wDUd4", "sDUh8", "nBe7"}
    assert {piece[:3] for piece in pieces if piece[3:] in ("h3", "h5")} == {"wDL", "wDR"}
    assert r"{ws}{DU}{Grasshopper}" in latex
    assert cli("solve", path, "--svg", "-", "--jobs", 2).out == picture


@pytest.mark.parametrize(
    ("twin", "caption"),
    [
        ("move a1 a2", "wRa1→a2"),
        ("exchange a1 b6", "wRa1↔wPb6"),
        ("remove b8", "−bBb8"),
        ("add black Sh1", "+bNh1"),
        ("substitute R Q", "wRa1=wQ"),
        ("mirror a1<-->h1", "mirror a1<-->h1"),
        ("stipulation #1 remove b6", "−wPb6, #1"),
    ],
)
def test_a_twin_is_written_in_the_usual_signs(standard, twin, caption):
    sheet = chesslogic.Sheet()
    sheet.add(standard.position(MORPHY), "#2", twins=[twin])
    assert f"b) {caption}" in words(sheet.svg())


def test_only_a_sound_problem_is_marked_and_a_fault_is_told(cli):
    assert "C+  (3+4)" in words(cli("solve", MORPHY, "#2", "--svg", "-").out)
    page = cli("solve", MORPHY, "#1", "--html", "-").out
    assert "C+" not in page
    assert "unsolvable" in page


def test_a_file_is_kept_and_refused_before_the_search(cli, write):
    path = write("precious", "sheet.html")
    status, out, err = cli("solve", MORPHY, "#2", "--html", path)
    assert (status, out, path.read_text()) == (2, "", "precious")
    assert "--force" in err
    assert cli("solve", MORPHY, "#2", "--html", path, "--latex", path, "--force").status == 2
    assert cli("solve", MORPHY, "#2", "--html", path, "--force").status == 0
    assert path.read_text(encoding="utf-8").startswith("<!DOCTYPE")


def test_a_lone_position_names_its_conditions_and_gets_a_figurine_for_any_piece(cli, write):
    rules = write('use chess piece Imp "I" { like Knight }')
    out = cli("solve", "k7/8/1K6/8/8/8/8/I6R b", "#1", "--rules", f"{rules}+circe", "--svg", "-").out
    assert words(out)[1:] == ["#1", "Mine", "Circe", "Black begins", "= Imp"]


def test_attacks_can_be_left_out(cli, standard):
    assert cli("show", "start", "--no-attacks", "--svg", "-").out == standard.start.svg()
    assert words(standard.start.svg()) == ["White to move", *"87654321abcdefgh"]


def test_the_usual_conventions():
    ruleset = chesslogic.load("fairy").context.ruleset
    glyphs = {piece.name: glyph_of(ruleset, piece)[:2] for piece in ruleset.pieces.values()}
    assert glyphs["Grasshopper"] == (("queen",), 180)
    assert glyphs["Nightrider"] == (("knight",), 180)
    assert glyphs["Pao"] == (("rook",), 270)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('extend Queen { glyph "♛ dwon" }', "down, left or right"),
        ('wall glyph "duck duck duck"', "a figurine or two"),
        ('sides "Red"', "two names"),
        ('style "dots"', '"wedges" or "points"'),
    ],
)
def test_a_bad_picture_is_refused(text, message):
    with pytest.raises(chesslogic.RuleError, match=message):
        chesslogic.loads(f"use chess {text}")


def test_a_river_breaks_the_inner_files_and_a_palace_has_its_diagonals():
    rules = chesslogic.loads(
        'board 5 x 8 style "points" sides "Red, Black" start "4a/5/5/5/5/5/5/A4 w" zone Home = a1..e4\n'
        'zone Palace = (2, 1)..(4, 3) piece A "A" { glyph "甲/乙" goes if to in Home and to in Palace }'
    )
    picture = rules.start.svg()
    lines = re.findall(r"M(\d+) (\d+)L(\d+) (\d+)", picture)
    assert [x for x, y, _, to in lines if (y, to) == ("216", "168")] == ["24", "216"]
    assert sum(x != a and y != b for x, y, a, b in lines) == 8
    assert {"甲", "乙"} <= set(words(picture))
    assert "red A on a1" in picture
