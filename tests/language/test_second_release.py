"""Files that set the second release's parameters. counts.tsv has that release's perft 2 in each position."""

import pytest
from support import OWN_DATA, table

import chesslogic
from chesslogic.language import library

POSITIONS = {"captures": "6r1/4k3/1p6/2nR3p/1P6/4Nb2/8/5K2 w", "checks": "7k/8/8/8/8/1n6/P5R1/K7 w"}
ROWS = table("counts.tsv", OWN_DATA / "second_release")


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["use"])
@pytest.mark.sampled(3)
def test_an_upgraded_file_means_what_it_meant(row, cli, write):
    path = write(f"use {row['use']}")
    assert cli("upgrade", path).status == 0
    rules = chesslogic.load(path)
    for name, fen in POSITIONS.items():
        assert rules.position(fen).perft(2, native=False) == int(row[name])


@pytest.mark.parametrize("old", library.table("options.tsv"))
def test_a_dropped_parameter_is_refused_until_it_is_upgraded(old, cli, write):
    path = write("use {}({} = true)".format(*old.split()))
    with pytest.raises(chesslogic.RuleError, match=f"{old.split()[1]}.*chesslogic upgrade"):
        chesslogic.load(path)
    cli("upgrade", path)
    assert chesslogic.load(path).warnings() == []


def test_a_saved_game_s_numbered_moves_keep_their_names():
    position = chesslogic.load("super_anticirce").position("4k3/8/3b4/8/1P6/8/8/7K b")
    assert [position.play(f"Bxb4:{number}").piece_at("b4") is None for number in (1, 2)] == [True, False]
