"""The quick paths through PGN and through a move's text, held to the scanner and the grammar."""

import random
from itertools import product

import pytest
from support import OUTSIDE, ROOT

import chesslogic
from chesslogic import MoveError
from chesslogic.syntax.movetext import read_line
from chesslogic.syntax.pgn import scan_games, scan_tags

PARTS = [
    *[
        "1. e4 e5 ",
        "2.Nf3 Nc6\n",
        "3. O-O e8=Q+ ",
        "e4 ",
        "1-0\n\n",
        "* ",
        "1/2-1/2\n",
        "\n",
        "\n\n",
        "\n1. d4 d5 ",
    ],
    *[
        '[Event "x"]\n',
        '[Site "a\\"b"]\n',
        '[fen "y"]\n',
        "[Event x]\n",
        "{a}",
        "{[%clk 1]} ",
        "{\n[b]}",
        "{",
        "}",
    ],
    *["(", ")", "(1... c5) ", "; 0-1\n", "%x\n", "$1 ", "! ", "e4! ", "+- ", "= ", "N ", "Title here\n", "]"],
]
HEAD = '[Event "e"]\n[White "w"]\n\n'


def texts():
    chance = random.Random(1)
    for _ in range(3000):
        games = [[HEAD, *PARTS[: chance.randint(0, 4)], "1-0\n\n"] for _ in range(2)]
        for parts in games:
            for _ in range(chance.randint(0, 2)):
                parts.insert(chance.randint(0, len(parts)), chance.choice(PARTS))
        yield "".join(games[0] + games[1])
    files = [*(ROOT / "examples").glob("*.pgn"), *(OUTSIDE.glob("pgn/*.pgn") if OUTSIDE else ())]
    yield from (file.read_text("utf-8", "replace")[:20_000] for file in files)


def test_tags_alone_and_moves_alone():
    plain = 0
    for text in texts():
        games = list(scan_games(text))
        assert list(scan_tags(text)) == [game.tags for game in games], text
        for game in (game for game in games if game.has_only_moves(text)):
            line, plain = read_line(text, game), plain + 1
            assert not line.comments and len(line.moves) == len(game.moves), text
            assert not any(move.comments or move.glyphs or move.variations for move in line.moves), text
    assert plain > 1000


def test_read_tags():
    path = ROOT / "examples" / "games.pgn"
    assert list(chesslogic.read_tags(path)) == [game.tags for game in chesslogic.read_games(path)]
    assert list(chesslogic.read_tags('[Variant "unheard of"]\n\n1. e9 *\n\n1. d4 *')) == [
        {"Variant": "unheard of"},
        {},
    ]
    with pytest.warns(UserWarning, match="no PGN"):
        assert not list(chesslogic.read_tags("\0 \0"))
    with pytest.raises(chesslogic.ChessLogicError, match="there is no file"):
        chesslogic.read_tags("missing.pgn")


@pytest.mark.parametrize("name", ["chess", "crazyhouse", "shogi", "xiangqi", "glinski"])
def test_moves_that_differ_only_in_their_target(name):
    rules = chesslogic.load(name)
    notation = rules.context.notation(rules.start.playable()[0])

    def number(read, text):
        try:
            return read(text)
        except MoveError as error:
            return str(error)

    heads = ["", "x", "b", "bx", "e2", "h10", "R", "Rx", "Rb", "R1", "B2x", "Rb1x", "P@", "Z", "H"]
    for head, tail, target in product(heads, ["", "+", "=R#", "r"], ["b1", "e2", "a8", "i9", "e10", "e0"]):
        text = head + target + tail
        assert number(notation.number_of, text) == number(notation.number_by_grammar, text), text
