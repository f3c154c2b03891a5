"""A time limit and Ctrl-C hold while grounding, compiling and running. Each job here would otherwise go on."""

import gc
import signal
import subprocess
import threading

import pytest
from support import BACK_ENDS, needs_llvm

import chesslogic
from chesslogic.kernel.perft import perft
from chesslogic.solver.division import Divider
from chesslogic.system import cancellation
from chesslogic.system.workers.threads import wait_for

pytestmark = pytest.mark.skipif(not hasattr(signal, "pthread_kill"), reason="Ctrl-C is sent as a signal")
SLOW_TO_GROUND = """
board 26 x 26
royal piece King "K" { goes if max(abs(dx), abs(dy)) == 1 }
piece Slow "S" { moves for n in 1..60 if (n * dx + dy) % 997 == 996 }
"""
CROWD = "/".join(["k25", *["S" * 26] * 24, "K25"]) + " w"


def press_ctrl_c():
    signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)


@pytest.fixture(autouse=True)
def no_collections():
    """Python drops an interrupt that lands in a callback of the collector, and Hypothesis installs one."""
    gc.disable()
    yield
    gc.enable()


@pytest.fixture
def groundings(monkeypatch):
    """Each square that is grounded. A function put in the list is called, and taken out, at the next one."""
    solutions, seen = Divider.solutions, []

    def watched(self, division, code, origin):
        if seen and callable(seen[-1]):
            seen.pop()()
        seen.append(origin)
        return solutions(self, division, code, origin)

    monkeypatch.setattr(Divider, "solutions", watched)
    monkeypatch.setattr("chesslogic.compiler.shared_plans._known", lambda name: {})
    return seen


@pytest.fixture
def compilers(monkeypatch):
    """Each process that is started, with Ctrl-C pressed as soon as it is waited for."""
    started = []

    class Recorded(subprocess.Popen):
        def __init__(self, *arguments, **options):
            super().__init__(*arguments, **options)
            started.append(self)

    def interrupted(*arguments):
        monkeypatch.setattr("chesslogic.system.workers.process.wait_for", wait_for)
        press_ctrl_c()
        return wait_for(*arguments)

    monkeypatch.setattr(subprocess, "Popen", Recorded)
    monkeypatch.setattr("chesslogic.system.workers.process.wait_for", interrupted)
    return started


def test_the_time_limit_holds_while_grounding(write, cli, groundings):
    result = cli("solve", CROWD, "#2", "--time-limit", 0.2, "--no-native", "--rules", write(SLOW_TO_GROUND))
    assert (result.status, 0 < len(groundings) < 300) == (3, True)


def test_the_time_limit_holds_while_code_is_generated(rules_of):
    clauses = (f"moves if dx == 0 and dy == min(s.rank for s in pieces) + {n}" for n in range(100))
    rules = rules_of(f"use chess extend Knight {{ {' '.join(clauses)} }}")
    assert rules.start.solve("#2", time_limit=0.001).verdict == "incomplete"
    assert not rules.context._engines


@needs_llvm
def test_the_time_limit_holds_while_compiling(small_game, own_cache):
    start = chesslogic.load(small_game).start
    engine, _ = start.playable()
    assert start.solve("#2", native=True, time_limit=0.01).verdict == "incomplete"
    assert not engine.tiers.codes


@pytest.mark.parametrize("native", BACK_ENDS)
def test_the_time_limit_holds_while_running(standard, native):
    assert standard.start.perft(1, native=native) == 20
    assert standard.start.solve("h#12", native=native, jobs=2, time_limit=0.1).verdict == "incomplete"
    assert standard.start.perft(2, native=native) == 400


def test_a_time_limit_ends_with_its_question(small_game):
    start = chesslogic.load(small_game).start
    assert not start.solve("h#20", native=False, time_limit=0.01).complete
    cancellation.check()
    assert start.solve("#1", native=False).complete


@pytest.mark.parametrize("native", BACK_ENDS)
@pytest.mark.parametrize("depth", [2, 3], ids=["on this thread", "on a worker"])
def test_ctrl_c_while_grounding_leaves_the_tables_sound(small_game, write, groundings, native, depth):
    expected = chesslogic.load(write(small_game.read_text(), "other.rules")).start.perft(depth, native=False)
    start = chesslogic.load(small_game).start
    engine, _ = start.playable()
    if native:
        engine.tiers.choose((perft,), native=True)
    if depth > 2:
        start.perft(1, native=native)
    groundings.append(press_ctrl_c)
    with pytest.raises(KeyboardInterrupt):
        start.perft(depth if depth == 2 else 40, native=native)
    assert start.perft(depth, native=native) == expected


@needs_llvm
@pytest.mark.parametrize("command", [("perft", "start", "--depth", 3), ("solve", "start", "#2")])
def test_ctrl_c_ends_the_compiler(small_game, own_cache, cli, compilers, optimised, command):
    result = cli(*command, "--native", "--rules", small_game)
    assert (result.status, result.err.strip()) == (130, "interrupted")
    assert [process.returncode for process in compilers] == [-signal.SIGKILL]


@pytest.mark.parametrize("native", BACK_ENDS)
@pytest.mark.parametrize("command", [("perft", "start", "--depth", 30), ("solve", "start", "h#12")])
def test_ctrl_c_holds_while_running(standard, cli, native, command):
    standard.start.perft(3, native=native)
    threads, timer = threading.active_count(), threading.Timer(0.2, press_ctrl_c)
    timer.start()
    result = cli(*command, "--jobs", 2, "--native" if native else "--no-native")
    timer.join()
    assert (result.status, threading.active_count()) == (130, threads)
