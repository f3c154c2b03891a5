import subprocess
import sys

import pytest

SMALL_GAME = """
board 5 x 5
start "rk3/5/5/5/3KR w - - 0 1"
royal piece King "K" { goes if max(abs(dx), abs(dy)) == 1 }
piece Rook "R" { goes if (dx == 0 or dy == 0) and clear(from, to) }
"""


@pytest.fixture
def small_game(write):
    """A file of its own, and so an engine of its own, of a game that compiles quickly."""
    return write(SMALL_GAME)


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("CHESSLOGIC_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture(scope="session")
def launch():
    """Start a command line as a process, after some Python."""

    def process(*arguments, first=""):
        code = f"import sys\n{first}\nfrom chesslogic.cli.main import main\nmain()"
        return subprocess.Popen(
            [sys.executable, "-c", code, *map(str, arguments)],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    return process
