import pytest
from support import BACK_ENDS, EXHAUSTIVE, GAMES, OWN_DATA, needs_data, table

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
def test_outside_counts(game, native):
    most = (200_000_000 if native else 1_000_000) if EXHAUSTIVE else (5_000_000 if native else 10_000)
    rows = [row for row in table("perft.tsv") if row["variant"] == game and int(row["nodes"]) <= most]
    assert rows
    assert [row for row in rows if count(row, native) != int(row["nodes"])] == []
