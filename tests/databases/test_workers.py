"""Searching on several processes, and on a Dask cluster of this machine's."""

import json
import multiprocessing
import signal
import subprocess
import sys
import time

import pytest
from support import ROOT

from chesslogic.model.errors import ChessLogicError
from chesslogic.search.replay import chunks
from chesslogic.system.workers.cluster import _portable

MANY = ((ROOT / "examples" / "games.pgn").read_text() + "\n") * 60
LOCAL = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": "127.0.0.1:0"}


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_a_script_needs_no_main_guard(write, method):
    script = f"""
import multiprocessing, sys
import chesslogic
multiprocessing.set_start_method({method!r})
print("once")
print(len(list(chesslogic.load().search("mate", sys.argv[1], jobs=2))))
"""
    games = write(MANY * (4 * chunks.CHUNK_CHARACTERS // len(MANY)), "many.pgn")
    done = subprocess.run([sys.executable, write(script, "script.py"), games], capture_output=True, text=True)
    assert (done.stdout.split(), done.stderr) == (
        ["once", str(games.read_text().count("[Event ") // 3 * 2)],
        "",
    )


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("how", ["close", "SIGINT", "SIGTERM", "SIGKILL"])
def test_no_worker_outlives_the_search(write, how):
    psutil = pytest.importorskip("psutil")
    with subprocess.Popen(
        [
            sys.executable,
            "-m",
            "chesslogic",
            "search",
            "mate",
            write(MANY * 150, "many.pgn"),
            "--jobs",
            "2",
            "--no-native",
        ],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdout.readline()
        workers = psutil.Process(process.pid).children()
        assert len(workers) == 2
        if how == "close":
            process.stdout.close()
        else:
            process.send_signal(getattr(signal, how))
        # Workers share standard error, so it ends only when they all have.
        _, err = process.communicate(timeout=30)
    assert b"Traceback" not in err
    if how in ("close", "SIGINT"):
        assert process.returncode == (0 if how == "close" else 130)
        assert not any(child.is_running() for child in workers)


def test_forked_workers_give_the_same_rows(cli, write, monkeypatch):
    monkeypatch.setattr(chunks, "CHUNK_CHARACTERS", 2000)
    monkeypatch.setattr("chesslogic.api.databases._LARGE_BYTES", 5000)
    monkeypatch.setattr("chesslogic.api.databases._BYTES_FOR_A_FORK", 5000)
    command = "search", "mate", write(MANY, "many.pgn"), "--no-native", "--jobs"
    assert cli(*command, 3) == cli(*command, 1)


def test_only_workers_with_work_are_started(standard, write, monkeypatch):
    started, start = [], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: started.append(a) or start(*a, **k))
    monkeypatch.setattr(chunks, "CHUNK_CHARACTERS", len(MANY) // 3)
    assert len(list(standard.search("mate", write(MANY, "many.pgn"), jobs=200))) == 120
    assert 1 <= len(started) <= 5


def test_a_worker_that_dies_is_reported(standard, write, monkeypatch):
    monkeypatch.setattr("chesslogic.system.workers.process._PROGRAM", "pass")
    monkeypatch.setattr(chunks, "CHUNK_CHARACTERS", 5000)
    with pytest.raises(ChessLogicError, match="a worker process died"):
        list(standard.search("mate", write(MANY, "many.pgn"), jobs=2))


@pytest.fixture
def distributed(monkeypatch):
    monkeypatch.setattr(chunks, "CHUNK_CHARACTERS", 5000)
    return pytest.importorskip("distributed")


def test_only_the_workers_need_the_package(cli, write, distributed):
    program = f"""
import sys
import distributed
sys.modules["chesslogic"] = None
with distributed.LocalCluster(n_workers=2, threads_per_worker=2, **{LOCAL!r}) as cluster:
    print(cluster.scheduler_address, flush=True)
    sys.stdin.read()
"""
    rules = write("use chess let over = mate or stalemate")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", program], **pipes) as scheduler:
        address = scheduler.stdout.readline().strip()
        search = ("search", "over", "--rules", rules, "--json", "--scheduler", address)
        rows = map(json.loads, cli(*search, stdin=MANY).out.splitlines())
        assert [row["game"] for row in rows] == [game for game in range(1, 181) if game % 3 != 2]

        with distributed.Client(address, set_as_default=False) as client:
            client.run(exec, "import sys; sys.modules['chesslogic.system.workers.process'] = None")
        status, _, err = cli(*search, stdin=MANY)
    assert status == 2
    assert "can't import chesslogic" in err


def test_a_cluster_with_no_workers_says_so_and_waits(write, distributed):
    with distributed.LocalCluster(n_workers=0, threads_per_worker=1, **LOCAL) as cluster:
        options = ["--count", "--scheduler", cluster.scheduler_address]
        command = [sys.executable, "-m", "chesslogic", "search", "mate", write(MANY, "many.pgn"), *options]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
            try:
                assert any("has no workers" in line for line in process.stderr)
                time.sleep(0.2)
                cluster.scale(1)
                assert process.communicate(timeout=60)[0] == "120\n"
            finally:
                process.kill()


def test_a_worker_of_another_version_is_refused(monkeypatch):
    search = _portable()
    monkeypatch.setattr("importlib.metadata.version", lambda name: "0.0.1")
    assert search(b"").startswith("has chesslogic 0.0.1; install version")


def test_a_lost_scheduler_is_one_line(write, distributed):
    program = f"""
import sys
import distributed
with distributed.LocalCluster(n_workers=0, **{LOCAL!r}) as cluster:
    print(cluster.scheduler_address, flush=True)
    sys.stdin.read()
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", program], **pipes) as scheduler:
        options = ["--count", "--scheduler", scheduler.stdout.readline().strip()]
        command = [sys.executable, "-m", "chesslogic", "search", "mate", write(MANY, "many.pgn"), *options]
        with subprocess.Popen(command, **pipes) as process:
            try:
                assert any("has no workers" in line for line in process.stderr)
                scheduler.kill()
                said = process.communicate(timeout=90)[1]
            finally:
                process.kill()
    lines = [
        line for line in said.splitlines() if not line.startswith("search:")
    ]  # A slow run shows progress.
    assert (process.returncode, len(lines), "was lost" in said) == (2, 1, True), said
