import random

import pytest
from support import EXHAUSTIVE, ucis

from chesslogic import RuleError
from chesslogic.formats.betza.piece import piece_text
from chesslogic.syntax.fen import print_rank

DIRECTIONS = "f b l r v s ff fs fl fr lf rf bl br lb rb fh bh lh rh hr hl fb rv lv bs ffbs".split()  # noqa: SIM905
NOTATIONS = [
    *"W F D N A H C L Z J G K R B Q BN mRcpR fmWfcF NN nN gQ pB gR WW FF R2 B3 W0 N2 K2 nA nD nZ mNcB".split(),  # noqa: SIM905
    *(direction + "N" for direction in DIRECTIONS),
    *"fW fsW vR sD fF lF rbB frF fhK fK bsQ fhC fmWfcFifmnD".split(),  # noqa: SIM905
    *"iN imcN WiR3 fmWfceF mfFcfeWimfnA mRpRmFpB2 pR3 lfrbB".split(),  # noqa: SIM905
]


def scattered(seed, each):
    chance = random.Random(seed)
    for turn in "wb" * each:
        cells = [*"AAaa", *chance.choices("Nn", k=12), *[""] * 48]
        chance.shuffle(cells)
        yield "/".join(print_rank(cells[at : at + 8]) for at in range(0, 64, 8)) + f" {turn} - - 0 1"


@pytest.mark.parametrize("notation", NOTATIONS)
@pytest.mark.sampled(3)
def test_moves_are_pyffishs(notation, rules_of):
    pyffish = pytest.importorskip("pyffish")
    name = f"betza{NOTATIONS.index(notation)}"
    pyffish.load_variant_config(f"[{name}:chess]\ncustomPiece1 = a:{notation}\n")
    rules = rules_of(f"use chess\n{piece_text(notation, 'Custom', 'A', turned=False)}")
    for fen in scattered(notation, 4 if EXHAUSTIVE else 2):
        assert ucis(rules.position(fen).legal_moves()) == sorted(set(pyffish.legal_moves(name, fen, []))), fen


@pytest.mark.parametrize(
    ("notation", "name"),
    [
        ("FyafsF", "Griffon"),
        ("WyafsW", "Manticore"),
        ("afsW", "Mao"),
        ("afsF", "Moa"),
        ("zB", "Boyscout"),
        ("zR", "Girlscout"),
        ("qN", "Rose"),
        ("gafQ", "Grasshopper"),
        ("pafQ", "Lion"),
        ("cyafmQ", "Locust"),
        ("gasB", "BishopEagle"),
        ("mpafsW", "Knight"),
        ("afafK", None),
    ],
)
def test_xbetza_gives_the_fairy_pieces(notation, name, rules_of):
    twin = f"piece Twin {{ like {name} }}" if name else piece_text("nHnG", "Twin", None, turned=False)
    rules = rules_of(f"use fairy\n{twin}\n{piece_text(notation, 'Custom', None, turned=False)}")
    for fen in scattered(notation, 4 if EXHAUSTIVE else 1):
        ours, theirs = (
            ucis(
                rules.position(fen.replace("A", f"({each})").replace("a", f"({each.lower()})")).legal_moves()
            )
            for each in ("CUSTOM", "TWIN")
        )
        assert ours == theirs, fen


def test_legs_may_capture_on_the_way_and_come_back(rules_of):
    rules = rules_of(f"use chess\n{piece_text('cavW', 'Custom', 'A', turned=False)}")
    game = rules.game("8/8/8/8/n7/n7/A7/8 w")
    assert ucis(game.position.legal_moves()) == ["a2a2", "a2a4"]
    game.play("a2a4")
    assert game.position.fen().startswith("8/8/8/8/A7/8/8/8 ")


def test_a_bend_to_the_left_is_the_movers_left(rules_of):
    rules = rules_of(f"use chess\n{piece_text('faflW', 'Custom', 'A', turned=False)}")
    assert ucis(rules.position("8/8/8/8/3A4/8/8/8 w").legal_moves()) == ["d4c6"]
    assert ucis(rules.position("8/8/8/8/3a4/8/8/8 b").legal_moves()) == ["d4e2"]


@pytest.mark.parametrize(
    ("notation", "line", "left"),
    [("fmWfceFifmnD", "d2d4 e4d3", "8/8/8/8/8/3a4/8/8"), ("mfFcfeWimfnA", "d2f4 e4e3", "8/8/8/8/8/4a3/8/8")],
)
def test_en_passant(notation, line, left, rules_of):
    game = rules_of(f"use chess\n{piece_text(notation, 'Custom', 'A', False)}").game("8/8/8/8/4a3/8/3A4/8 w")
    for move in line.split():
        game.play(move)
    assert game.position.fen().startswith(left)


def test_the_text_is_plain(cli):
    assert cli("betza", "BN", "--name", "Princess", "--letter", "s").out.splitlines() == [
        "use chess",
        "",
        'piece Princess "S" {',
        '  about "Betza: BN."',
        '  goes "B" for d in symmetric(1, 1), n in 1..max(files, ranks) - 1',
        "    if to == from + n * d and clear(from, to)",
        '  goes "N" if to - from in symmetric(2, 1)',
        "}",
    ]


@pytest.mark.parametrize(
    ("notation", "cause"),
    [
        ("oR", "'o' .cylindrical"),
        ("yF", "'y' on a move of one leg"),
        ("afpW", "'p' on the last leg"),
        ("aaaaK", "more than 500 paths"),
        ("pzB", "'z' together with 'p'"),
        ("icN", "an initial move that captures"),
        ("X", "atom 'X'"),
        ("pN", "'p' or 'g' on a leaper"),
        ("nNN", "'n' on a rider"),
        ("hN", "direction 'h'"),
        ("t[FR]", "can't stand here"),
    ],
)
def test_what_is_not_covered_is_refused_by_name(notation, cause):
    with pytest.raises(RuleError, match=cause):
        piece_text(notation, "Custom", None, turned=False)
