"""Hexagons, wrapped edges and two boards: their FENs, grids and pictures."""

import re
from xml.etree import ElementTree

import pytest

import chesslogic
from chesslogic import MalformedMoveError, PositionError
from chesslogic.explain.diagrams import attacks_diagram
from chesslogic.render.colour import coloured
from chesslogic.render.text import plain

HEXAGON = """
board hexagon 6
start "k/3/5/7/9/11/11/11/11/11/R9R w"
royal piece King "K" { goes if to - from in [(0, 1), (0, -1)] }
piece Rook "R" { goes if ride([(0, 1), (1, 0), (1, 1), (0, -1), (-1, 0), (-1, -1)]) }
"""
SMALL = HEXAGON.replace("hexagon 6", "hexagon 3").replace("k/3/5/7/9/11/11/11/11/11/R9R", "k/3/5/5/R4")
DRAWN = """\
       5  k  5
    4  .     .  4
 3  .     .     .  3
       .     .
 2  .     .     .  2
       .     .
 1  R     .     .  1
       .     .
          .

    a  b  c  d  e"""
ALICE = "k7/8/8/8/8/8/1p{second_board}6/B{second_board}6K w - - 0 1"


def test_a_hexagon_is_drawn_with_its_files_staggered_and_read_in_any_form(rules_of):
    rules = rules_of(SMALL)
    assert str(rules.start) == DRAWN
    for text in (
        DRAWN,
        "k\n...\n.....\n.....\nR....",
        "k ... ..... ..... R....",
        "k/3/5/5/R4",
        "white Ra1 black Kc5",
    ):
        assert rules.position(text).fen() == "k/3/5/5/R4 w - - 0 1"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("k/4/5/5/R4", "rank 4 has 4 squares; it needs 3"),
        (DRAWN.replace("4  .     .  4", "4  .  4"), "row 2 has 1 cells; it needs 2"),
        (DRAWN.replace("4", "3"), "begins at b4, but is labelled 3"),
        (DRAWN.replace("a  b  c  d  e", "e d c b a"), "files run backwards"),
    ],
)
def test_a_faulty_hexagon_is_refused(rules_of, text, message):
    with pytest.raises(PositionError, match=message):
        rules_of(SMALL).position(text)


def test_moves_on_a_hexagon_use_its_cells_names(rules_of):
    start = rules_of(HEXAGON).start
    assert (start.san("l1f6"), start.san("a1f6"), start.san("l1l5")) == ("Rlf6#", "Raf6#", "Rl5")
    assert all(start.move(start.san(move)) == move for move in start.legal_moves())
    for text in ("Rj1", "Rjf6", "a7a6"):
        with pytest.raises(MalformedMoveError):
            start.play(text)


def test_a_hexagon_has_three_colours_and_its_bishops_keep_to_one(rules_of):
    cells = ElementTree.fromstring(rules_of(HEXAGON).start.svg()).findall("{*}g/{*}path")
    colours = {
        tuple(map(float, re.findall(r"[\d.]+", cell.get("d"))[:2])): cell.get("fill") for cell in cells
    }
    assert (len(colours), len(set(colours.values()))) == (91, 3)
    assert all(colours.get((x + 96, y), colour) == colour for (x, y), colour in colours.items())
    assert all(
        colours.get((x + 48, y + dy)) != colour for (x, y), colour in colours.items() for dy in range(-29, 30)
    )


@pytest.mark.parametrize(
    ("text", "subject", "square"),
    [
        (HEXAGON, "Rook", "f6"),
        ("use chess board 8 x 8 wraps both", "Knight", "a1"),
        ("use alice", ALICE, "a1"),
    ],
    ids=["hexagon", "torus", "alice"],
)
def test_a_diagram_is_a_picture_test_that_passes(cli, tmp_path, text, subject, square):
    path = tmp_path / "mine.rules"
    path.write_text(text)
    test = cli("show", subject, "--from", square, "--test", "--rules", path).out
    assert "picture" in test
    path.write_text(f"{text}\n{test}{test.replace('*', ' ' if subject == ALICE else '.', 1)}")
    assert "1 passed, 1 failed" in cli("test", path).out


def test_wrapped_edges_are_marked(rules_of):
    cylinder, ring = (rules_of(f"use chess board 8 x 8 wraps {edges}") for edges in ("files", "ranks"))
    assert str(cylinder.start).splitlines()[0] == " 8 < r  n  b  q  k  b  n  r >"
    assert str(ring.start).splitlines()[0] == "#   ^  ^  ^  ^  ^  ^  ^  ^"
    for rules, words in ((cylinder, "files a and h"), (ring, "ranks 1 and 8")):
        assert rules.position(str(rules.start)).fen().split()[0] == rules.start.fen().split()[0]
        assert f"{words} are joined" in rules.start.svg()


def test_two_boards_stand_side_by_side(cli):
    rules = chesslogic.load("alice")
    position = rules.position(ALICE)
    assert str(position).splitlines()[8].replace(" ", "") == "1.......K1B......."
    assert rules.position(str(position)) == position
    with pytest.raises(PositionError, match="a1 is occupied on both boards"):
        rules.position(str(position).replace(" 1  .", " 1  N"))
    assert "second board" in position.svg()
    attacks = cli("show", ALICE.replace("1p{second_board}6", "8"), "--rules", "alice").out
    assert attacks.splitlines()[7].replace(" ", "") == "3........3..:....."


@pytest.mark.parametrize("text", [HEXAGON, "use alice"], ids=["hexagon", "alice"])
def test_the_coloured_diagram_has_the_plain_one_s_text(rules_of, text):
    start = rules_of(text).start
    context = start.rules.context
    diagram = attacks_diagram(context, start.setup, 0)
    lines = coloured(context.ruleset, diagram).plain.splitlines()
    assert [line.rstrip() for line in lines] == plain(context.ruleset, diagram).splitlines()


def test_a_wall_that_the_player_places_is_left_out_of_a_diagram(cli, tmp_path):
    (tmp_path / "mine.rules").write_text("use chess, mechanics/duck")
    shown = cli("show", "start", "--from", "g1", "--rules", tmp_path / "mine.rules").out
    assert shown == cli("show", "start", "--from", "g1").out
