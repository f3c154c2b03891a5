import random

import pytest
from support import (
    BACK_ENDS,
    EXHAUSTIVE,
    GAMES,
    HAS_LLVM,
    OWN_DATA,
    ROOT,
    needs_data,
    random_game,
    table,
    ucis,
)

import chesslogic


def count(row, native):
    return (
        chesslogic.load(row["variant"]).position(row["fen"]).perft(int(row["depth"]), native=native, jobs=2)
    )


@pytest.mark.parametrize("row", table("perft.tsv", OWN_DATA), ids=lambda row: row["variant"])
def test_published_counts(row):
    assert count(row, native=False) == int(row["nodes"])


@needs_data
@pytest.mark.parametrize("native", BACK_ENDS)
@pytest.mark.parametrize("game", GAMES)
@pytest.mark.sampled(3)
def test_outside_counts(game, native):
    most = (200_000_000 if native else 1_000_000) if EXHAUSTIVE else (500_000 if native else 2_500)
    rows = [row for row in table("perft.tsv") if row["variant"] == game and int(row["nodes"]) <= most]
    assert rows
    assert [row for row in rows if count(row, native) != int(row["nodes"])] == []


BUILT_IN = [row for row in table("games.tsv") if row["from"] == "built in"]
NAMES = sorted({row["game"] for row in BUILT_IN})


@needs_data
@pytest.mark.parametrize("game", NAMES if EXHAUSTIVE else NAMES[::10])
def test_fairy_stockfishs_games(game):
    rules, rows = chesslogic.load(game), [row for row in BUILT_IN if row["game"] == game]
    assert rules.start.fen(shredder=game == "fischerandom") == rows[0]["fen"]
    for row in rows:
        position = rules.position(row["fen"])
        for depth, nodes in enumerate(map(int, row["counts"].split()), 1):
            if EXHAUSTIVE or nodes <= 2_000:
                assert position.perft(depth, native=EXHAUSTIVE and HAS_LLVM) == nodes, (row["fen"], depth)


@pytest.mark.parametrize(("depth", "nodes"), [(1, 51), (2, 2_586), (3, 137_858)])
def test_glinski(depth, nodes):
    assert chesslogic.load("glinski").start.perft(depth, native=False) == nodes


def test_a_wrapped_board_is_the_cylinder_that_the_example_spells_out():
    shipped, example = chesslogic.load("cylinder"), chesslogic.load(ROOT / "examples" / "cylinder.rules")
    for position, _ in random_game(example.start, random.Random(1), 40):
        assert ucis(shipped.position(position.fen()).legal_moves()) == ucis(position.legal_moves())
