"""Positions copied from a site, a program's source or Popeye's output."""

import json
from urllib.parse import quote, quote_plus

import pytest

import chesslogic

FEN = "r3k3/8/8/1Pp5/8/8/8/4K2R w Kq c6 0 31"
JOINED = FEN.replace(" ", "_")
PLACEMENT = "2r5/8/8/8/8/2K5/8/6Nk"
ROWS = ["  r     ", *[" " * 8] * 4, "  K     ", " " * 8, "      Nk"]
CELLS = [list(row) for row in ROWS]
FIGURINES = dict(zip("rKNk", "♜♔♘♚", strict=True))
BORDER, SPACER = "+---a---b---c---d---e---f---g---h---+", "|" + " " * 35 + "|"


@pytest.mark.parametrize(
    "address",
    [
        f"https://lichess.org/editor/{JOINED}?color=black",
        f"https://lichess.org/analysis/standard/{JOINED}#0",
        f"https://lichess.org/analysis/fromPosition/{quote(FEN)}",
        f"lichess.org/analysis/{FEN}",
        f"<https://lichess.org/editor?fen={quote_plus(FEN)}>",
        f"https://www.chess.com/analysis?fen={quote_plus(FEN)}&flip=false&tab=analysis",
        f"https://www.chess.com/analysis?tab=analysis&fen={quote(FEN, safe='')}",
        f"https://www.pychess.org/editor/chess?fen={JOINED}",
        f"https://example.org/query/?{JOINED}",
        JOINED,
        quote(FEN),
        quote_plus(FEN),
    ],
)
def test_addresses(standard, address):
    position = standard.position(address)
    assert (position.fen(), position.warnings()) == (FEN, [])


@pytest.mark.parametrize(
    ("name", "address", "fen"),
    [
        ("zh", "lichess.org/analysis/crazyhouse/k7/8/8/8/8/8/8/K7/Qp_b", "k7/8/8/8/8/8/8/K7[Qp] b - - 0 1"),
        ("zh", "lichess.org/editor/k7/8/8/8/8/8/8/K7%5BQp%5D_b", "k7/8/8/8/8/8/8/K7[Qp] b - - 0 1"),
        ("3check", "lichess.org/editor/k7/8/8/8/8/8/8/K7_w_-_-_0_1_+2+0", "k7/8/8/8/8/8/8/K7 w - - 1+3 0 1"),
        ("minishogi", "lishogi.org/editor/minishogi/4k/5/5/5/K2+b1_b_2P_1", "4k/5/5/5/K2+b1[PP] w - - 0 1"),
        ("minishogi", "pychess.org/editor/minishogi?fen=4k/5/5/5/K3.b[]_w_0_1", "4k/5/5/5/K3+b[] w - - 0 1"),
    ],
)
def test_addresses_of_other_games(name, address, fen):
    position = chesslogic.load(name).position(f"https://{address}")
    assert (position.fen(), position.warnings()) == (fen, [])


def test_an_address_that_says_more_than_is_read(standard):
    assert standard.position(f"https://lichess.org/analysis/atomic/{JOINED}").warnings() == [
        "the address is for atomic, but the rules are chess; see --rules"
    ]
    assert standard.position(f"https://example.org/?fen={JOINED}&moves=e1e2").warnings() == [
        "the moves in the address are not played"
    ]


ARRAYS = {
    "Python": str(CELLS),
    "a row a line": "board = [\n" + "".join(f"  {row},\n" for row in CELLS) + "]",
    "empty strings": json.dumps([[cell.strip() for cell in row] for row in CELLS]),
    "null, a cell a line": json.dumps([[cell.strip() or None for cell in row] for row in CELLS], indent=2),
    "None": str([[cell.strip() or None for cell in row] for row in CELLS]),
    "zeros": str([[cell.strip() or 0 for cell in row] for row in CELLS]),
    "NumPy": str(CELLS).replace("], ", "]\n ").replace(",", ""),
    "braces": str(CELLS).replace("[", "{").replace("]", ",}"),
    "no quotes": str(CELLS).replace("'", ""),
    "strings": json.dumps(ROWS, indent=2),
    "figurines": str(CELLS).translate(str.maketrans("rKNk", "♜♔♘♚")),
    "figurines in JSON": json.dumps([[FIGURINES.get(cell, cell) for cell in row] for row in CELLS]),
    "figurines and dots in JSON": json.dumps([[FIGURINES.get(cell, ".") for cell in row] for row in CELLS]),
    "strings of figurines in JSON": json.dumps([row.translate(str.maketrans(FIGURINES)) for row in ROWS]),
    "tuples": str(tuple(map(tuple, CELLS))),
    "a list of tuples": str([tuple(cell.strip() or None for cell in row) for row in CELLS]),
    "a call": f"np.array({CELLS}, dtype=str)",
    "names": str(CELLS).replace("'r'", "'(rook)'"),
    "names in tuples": str(tuple(map(tuple, CELLS))).replace("'r'", "'(rook)'"),
    "colours": str([[{"r": "bR", "K": "wK", "N": "wn", "k": "bk"}.get(c, "") for c in row] for row in CELLS]),
}


@pytest.mark.parametrize("text", ARRAYS.values(), ids=ARRAYS)
def test_arrays(standard, text):
    assert standard.position(text).fen() == f"{PLACEMENT} w - - 0 1"
    assert standard.position(f"Black to move\n{text}").turn == "black"


def diagram(caption="", **men):
    lines = [BORDER, SPACER]
    for rank in range(8, 0, -1):
        cells = "".join(men.get(f"{file}{rank}", ".").rjust(4) for file in "abcdefgh")
        lines += [f"{rank}{cells}   {rank}", SPACER]
    return "\n".join([*lines, BORDER, caption])


def test_popeyes_diagram():
    fairy = chesslogic.load("fairy")
    text = diagram("  #2    3 + 2\n\n  1.0-0 !", e1="K", h1="R", b3="S", h8="-K", a8="-N")
    position = fairy.position(f"  A. Composer\n  White to play, 1/2/1950\n\n{text}")
    assert position == fairy.position("White Ke1 Rh1 Sb3 Black Kh8 Na8")
    assert position.piece_at("a8") == ("black", "Nightrider")
    assert fairy.position(diagram("  #2   1 + 0\n   Circe", a1="K")).warnings() == [
        "'Circe' is not read; conditions go in --rules"
    ]


def test_popeyes_diagram_with_a_neutral_piece():
    rules = chesslogic.load("neutral")
    position = rules.position(diagram("  h#2   1 + 1 + 1n\n   Circe", e1="K", h8="-K", a4="=R"))
    assert position == rules.position("White Ke1 Black Kh8 Neutral Ra4")
    assert position.warnings() == ["'Circe' is not read; conditions go in --rules"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("https://lichess.org/abcd1234", "holds no position"),
        ("https://lichess.org/analysis/pgn/e4_e5_Nf3", "holds no position"),
        ("https://lichess.org/editor/k7/8/8/8/8/8/8/K8_w", "rank 1 has 9 squares"),
        ("https://pychess.org/editor/minishogi?fen=4k/5/5/5/K4[]_w", "the address is for minishogi"),
        (str(CELLS[1:]), "has 7 rows"),
        (str([CELLS[0][1:], *CELLS[1:]]), "row 1 has 7 cells"),
        (str(CELLS).replace("r", "x"), "position:1:13: chess has no piece with the letter 'x'"),
        (diagram(a1="=Q"), "neutral"),
        (diagram(a1="k"), "a code in capitals"),
        (diagram(a1=""), "needs 8 cells"),
        (diagram("  #2   2 + 0", a1="K"), r"has 1 \+ 0 pieces"),
        (diagram() + diagram(), "second position"),
    ],
)
def test_what_is_wrong_is_refused(standard, text, cause):
    with pytest.raises(chesslogic.PositionError, match=cause):
        standard.position(text)
