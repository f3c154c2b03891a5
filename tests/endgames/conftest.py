import pytest

import chesslogic

SMALL = """
use gardner
piece Gold "G" { goes if to - from in symmetric(1, 0) + [(1, 1), (-1, 1)] }
piece Crab "C" { goes if to - from in [(1, 2), (-2, 1), (-1, -2), (2, -1)] }
piece Hook "H" { goes if ride([(1, 0), (0, 1)]) or to - from == (-1, -1) }
piece Shy "S" { goes if ride(symmetric(1, 0)) and not occupied(to + (1, 0)) }
piece Local "L" { like Rook }
piece Hopper "O" { goes if (straight(from, to) or diagonal(from, to)) and count(occupied(s) for s in between(from, to)) == 1 }
restrain "corner" if mover == Local and occupied(a1)
"""


@pytest.fixture(autouse=True)
def _own_tables(tables):
    pass


@pytest.fixture(scope="session")
def small_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("rules") / "small.rules"
    path.write_text(SMALL, encoding="utf-8")
    return path


@pytest.fixture(scope="session")
def small(small_file):
    return chesslogic.load(small_file)
