import compileall
import gc
import io
import signal
import sys
import tempfile
import threading
from collections import defaultdict
from itertools import count
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings
from support import EXHAUSTIVE

import chesslogic
from chesslogic.cli.main import run
from chesslogic.search.endgames import lookup
from chesslogic.system import cache

_finished = count(1)
pytest_plugins = ["pytester"]
collect_ignore = ["data"]  # Old rule files are run once they are upgraded.

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=60,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_configure(config):
    """One empty cache serves the whole run: xdist's workers and child processes inherit it, and check bounds."""
    config.addinivalue_line(
        "markers", "sampled(n): only every nth case runs, unless CHESSLOGIC_EXHAUSTIVE is set"
    )
    gc.set_threshold(100_000, 20, 100)  # As the command does. The collector would go over every loaded game.
    # A shell has its background jobs ignore Ctrl-C, and the tests of stopping would then wait for ever.
    if threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGINT, signal.default_int_handler)
    if not hasattr(config, "workerinput"):
        # As installing does. Under PYTHONDONTWRITEBYTECODE, every child process would compile the package again.
        compileall.compile_dir(Path(chesslogic.__file__).parent, quiet=2)
        folder, patch = tempfile.TemporaryDirectory(prefix="chesslogic-cache-"), pytest.MonkeyPatch()
        patch.setenv("CHESSLOGIC_CACHE", folder.name)
        patch.setenv("CHESSLOGIC_CHECK_BOUNDS", "1")
        if not EXHAUSTIVE:
            patch.setenv("CHESSLOGIC_OPTIMISE", "0")
        config.add_cleanup(folder.cleanup)
        config.add_cleanup(patch.undo)
        config.add_cleanup(cache.flush)


def pytest_collection_modifyitems(items):
    cases = defaultdict(count)

    def is_kept(item):
        mark = None if EXHAUSTIVE else item.get_closest_marker("sampled")
        return not mark or next(cases[item.function]) % mark.args[0] == 0

    items[:] = filter(is_kept, items)
    gc.freeze()


def pytest_runtest_logfinish():
    """The collector looks at what a test leaves just once. A look at all that the tests have loaded takes seconds.

    So many games pass through an exhaustive run that it must look again now and then, or memory would run out.
    """
    if EXHAUSTIVE and next(_finished) % 100 == 0:
        gc.unfreeze()
    gc.collect()
    gc.freeze()


@pytest.fixture
def optimised(monkeypatch):
    """Compile as a user's run does. Other tests skip LLVM's optimiser, which would take most of their time."""
    monkeypatch.delenv("CHESSLOGIC_OPTIMISE", raising=False)


@pytest.fixture
def tables(monkeypatch, tmp_path):
    """A folder of its own for a test that builds endgame tables, since the opponent plays from those that it finds."""
    usual, folder = cache._path, tmp_path / "tables"
    monkeypatch.setattr(
        cache,
        "_path",
        lambda name, is_large: str(folder / cache.digest(name)) if is_large else usual(name, False),
    )
    yield folder
    lookup._tablebase.cache_clear()


class Result(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys, monkeypatch):
    """Run a command line in this process."""
    monkeypatch.setenv("CHESSLOGIC_DEBUG", "1")
    monkeypatch.setattr(
        "chesslogic.cli.progress._QUIET_SECONDS", 600
    )  # A busy machine must not change the output.

    def command(*arguments, stdin=b""):
        data = stdin.encode() if isinstance(stdin, str) else stdin
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        status = run([str(argument) for argument in arguments])
        return Result(status, *capsys.readouterr())

    return command


@pytest.fixture
def write(tmp_path):
    def file(text, name="mine.rules"):
        path = tmp_path / name
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return path

    return file


@pytest.fixture
def rules_of(write):
    return lambda text: chesslogic.load(write(text))


@pytest.fixture(scope="session")
def standard():
    return chesslogic.load("chess")
