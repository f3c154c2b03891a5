import json
from xml.etree import ElementTree

import pytest

import chesslogic
from chesslogic.explain.diagrams import Sign, piece_diagrams
from chesslogic.render.colour import coloured
from chesslogic.render.text import plain

FAIRY = chesslogic.load("fairy").context


def signs(cli, *arguments):
    return json.loads(cli("show", *arguments, "--json").out)["signs"]


@pytest.mark.parametrize("piece", FAIRY.ruleset.pieces.values(), ids=lambda piece: piece.name)
@pytest.mark.sampled(7)
def test_every_piece_is_shown_with_something_to_do(piece):
    assert (Sign.TARGET in next(piece_diagrams(FAIRY, piece.kind)).signs.values()) == (piece.name != "Dummy")


DRAUGHTS = """
board 8 x 8
piece Man "M" {
  moves "step" if abs(dx) == 1 and dy == 1
  moves "jump" if abs(dx) == 2 and dy == 2 and enemy((from + to) // 2) then remove (from + to) // 2
}
piece Scout "S" { goes if from.rank == 1 and dx == 0 and dy == 1  goes if from.rank == 8 and dx == 0 and dy == -1 }
prefer if capture
"""
FREEZER = """
use chess
piece Freezer "F" { value 0  moves if to - from in QUEEN_STEPS }
piece Rook "R" { moves if ride(symmetric(0, 1))  captures if leap(0, 1) }
let frozen = any(enemy(from + d) and is(from + d, Freezer) for d in QUEEN_STEPS)
"""


def targets(cli, *arguments):
    """Those of each diagram."""
    first = json.loads(cli("show", *arguments, "--json").out)
    return [{s for s, sign in each["signs"].items() if sign == "target"} for each in [first, *first["more"]]]


@pytest.mark.parametrize(
    "rule", ["restrain if frozen", "restrain if frozen and not capture", "forbid if before(frozen)"]
)
def test_a_piece_is_not_shown_frozen(cli, write, rule):
    path = write(FREEZER + rule)
    shown = json.loads(cli("show", "Rook", "--rules", path, "--json").out)
    assert "f" not in shown["fen"]
    assert "p" in shown["fen"]
    assert len(targets(cli, "Rook", "--rules", path)[0]) >= 8


def test_clauses_that_need_different_boards_get_them(cli, write):
    path = write(DRAUGHTS)
    assert targets(cli, "Man", "--rules", path) == [{"c5", "e5"}, {"b6", "f6"}]
    assert targets(cli, "Scout", "--rules", path) == [{"d2"}, {"d7"}]
    assert "# Man, jump\n" in cli("show", "Man", "--rules", path).out
    assert (
        "Man, jump"
        in ElementTree.fromstring(cli("show", "Man", "--rules", path, "--svg", "-").out).itertext()
    )
    blocks = cli("show", "Man", "--rules", path, "--test").out
    assert cli("test", write(DRAUGHTS + blocks)).out == "2 passed, 0 failed\n"


@pytest.mark.parametrize(
    ("piece", "rules", "squares"),
    [
        ("Pawn", "chess", "c3 d3 d4 e3"),
        ("Soldier", "xiangqi", "d6 e7 f6"),
        ("General", "xiangqi", "d3 e2 f3"),
        ("Knight", "atomic", "b3 b5 c2 c6 e2 e6 f3 f5"),
    ],
)
def test_a_piece_stands_where_it_can_do_the_most(cli, piece, rules, squares):
    assert targets(cli, piece, "--rules", rules) == [set(squares.split())]


def test_hurdles_blockers_and_victims(cli):
    assert "hurdle" in signs(cli, "grasshopper", "--rules", "fairy").values()
    assert "taken" in signs(cli, "Locust", "--rules", "fairy").values()
    shown = signs(cli, "8/8/8/8/p7/8/8/R1P5 w", "--from", "a1")
    assert [shown[square] for square in ("a1", "a4", "a5", "b1", "c1")] == [
        "subject",
        "target",
        "blocked",
        "target",
        "blocked",
    ]


@pytest.mark.parametrize("name", ["Pawn", "Rose", "Pao", "Locust"])
def test_plain_text_pastes_into_a_test(cli, write, name):
    picture, block = (cli("show", name, "--rules", "fairy", *extra).out for extra in ([], ["--test"]))
    assert "\x1b" not in picture
    path = write(f'use fairy\ntest "pasted" {{ picture """\n{picture}""" }}\n{block}')
    assert cli("test", path).out == "2 passed, 0 failed\n"


def test_what_a_picture_cannot_hold_is_tested_by_its_moves(cli, write):
    block = cli("show", "start", "--after", "e4 a6 e5 d5", "--from", "e5", "--test").out
    assert 'moves from e5 "e5d6 e5e6"' in block
    assert cli("test", write(f"use chess\n{block}")).status == 0


def test_a_position_reads_back(cli, standard):
    picture = cli("show", "start", "--after", "e4").out
    assert standard.position(picture).fen().startswith("rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b")


def test_colour_adds_nothing_to_the_text():
    diagram = next(piece_diagrams(FAIRY, FAIRY.ruleset.by_name["PAO"].kind))
    text = coloured(FAIRY.ruleset, diagram)
    assert [line.rstrip() for line in text.plain.splitlines()] == plain(FAIRY.ruleset, diagram).splitlines()
    assert len({span.style for span in text.spans}) > 5


def test_users_text_stays_text(cli, write):
    path = write('use chess piece A { about "<script>&\x1b[31m" glyph "<b" like Rook }')
    root = ElementTree.fromstring(cli("show", "(A)", "--rules", path, "--svg", "-").out)
    assert not [element for element in root.iter() if element.tag.endswith(("script", "}b"))]
    assert "<script>&" in "".join(root.itertext())
    assert "\x1b" not in cli("show", "(A)", "--rules", path).out


def test_a_file_is_not_overwritten_unasked(cli, write):
    path = write("precious", "out.svg")
    assert cli("show", "N", "--svg", path).status == 2
    assert path.read_text() == "precious"
    assert cli("show", "N", "--svg", path, "--force").status == 0
    assert path.read_text(encoding="utf-8").startswith("<svg")


def test_jupyter(standard):
    assert "white Queen on d1" in "".join(ElementTree.fromstring(standard.start._repr_svg_()).itertext())


@pytest.mark.parametrize(("piece", "rules"), [("Knight", "koeko"), ("Bishop", "functionary")])
def test_a_piece_that_needs_company_to_move_is_given_some(cli, piece, rules):
    rows = [line for line in cli("show", piece, "--rules", rules).out.splitlines() if line[0] != "#"]
    assert "*" in "".join(rows)
