import random

import pytest
from support import ucis

from chesslogic import RuleError
from chesslogic.importers.betza import piece_text
from chesslogic.syntax.fen import print_rank

DIRECTIONS = "f b l r v s ff fs fl fr lf rf bl br lb rb fh bh lh rh hr hl fb rv lv bs ffbs".split()  # noqa: SIM905
NOTATIONS = [
    *"W F D N A H C L Z J G K R B Q BN mRcpR fmWfcF NN nN gQ pB gR WW FF R2 B3 W0 N2 K2 nA nD nZ mNcB".split(),  # noqa: SIM905
    *(direction + "N" for direction in DIRECTIONS),
    *"fW fsW vR sD fF lF rbB frF fhK fK bsQ fhC fmWfcFifmnD".split(),  # noqa: SIM905
]


@pytest.mark.parametrize("notation", NOTATIONS)
def test_moves_are_pyffishs(notation, rules_of):
    pyffish = pytest.importorskip("pyffish")
    name = f"betza{NOTATIONS.index(notation)}"
    pyffish.load_variant_config(f"[{name}:chess]\ncustomPiece1 = a:{notation}\n")
    rules, chance = (
        rules_of(f"use chess\n{piece_text(notation, 'Custom', 'A', turned=False)}"),
        random.Random(notation),
    )
    for turn in "wb" * 4:
        cells = [*"AAaa", *chance.choices("Nn", k=12), *[""] * 48]
        chance.shuffle(cells)
        fen = "/".join(print_rank(cells[at : at + 8]) for at in range(0, 64, 8)) + f" {turn} - - 0 1"
        assert ucis(rules.position(fen).legal_moves()) == sorted(set(pyffish.legal_moves(name, fen, []))), fen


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
        ("qN", "'q' .circular"),
        ("zB", "'z' .crooked"),
        ("X", "atom 'X'"),
        ("pN", "'p' or 'g' on a leaper"),
        ("pR2", "a range on a hopper"),
        ("nNN", "'n' on a rider"),
        ("hN", "direction 'h'"),
        ("t[FR]", "can't stand here"),
    ],
)
def test_what_is_not_covered_is_refused_by_name(notation, cause):
    with pytest.raises(RuleError, match=cause):
        piece_text(notation, "Custom", None, turned=False)
