"""Whole processes: the cache in any state, a platform without llvmlite, and what a short job imports."""

import os
import re
import shutil
import subprocess
import sys

import pytest
from support import ROOT, needs_llvm

import chesslogic
from chesslogic.system import cache

WITHOUT_LLVM = "sys.modules['llvmlite'] = None"
NO_COMPILING = "import chesslogic.runtime.llvm.translator as translator; translator.translate = None"
LISTING_IMPORTS = "import atexit; atexit.register(lambda: print(*sys.modules, file=sys.stderr))"


def finished(process):
    """Lines of progress are left out, since a busy machine brings them on."""
    out, err = process.communicate(timeout=120)
    return process.returncode, out.strip(), re.sub(r"(?m)^.*: (\d+%|working) after \d+ s\n", "", err)


@needs_llvm
def test_two_processes_fill_one_cache_and_damage_to_it_is_mended(launch, small_game, own_cache):
    right = (0, str(chesslogic.load(small_game).start.perft(3, native=False)), "")
    command = ("perft", "start", "--depth", 3, "--native", "--rules", small_game)
    shutil.rmtree(own_cache, ignore_errors=True)
    assert list(map(finished, [launch(*command), launch(*command)])) == [right, right]
    assert finished(launch(*command, first=NO_COMPILING)) == right

    for at, entry in enumerate(sorted(own_cache.iterdir(), key=lambda entry: -entry.stat().st_size)):
        data = entry.read_bytes()
        entry.write_bytes([data[:-99] + bytes(byte ^ 1 for byte in data[-99:]), data[:40], b""][at % 3])
    assert finished(launch(*command)) == right
    assert finished(launch(*command, first=NO_COMPILING)) == right


@needs_llvm
@pytest.mark.parametrize("obstacle", ["a file", "read-only"])
def test_a_cache_that_takes_nothing_costs_only_time(small_game, own_cache, obstacle):
    if obstacle == "a file":
        own_cache.write_text("mine")
    elif not hasattr(os, "geteuid") or os.geteuid() == 0:
        pytest.skip("permissions don't bind this user")
    else:
        own_cache.mkdir(mode=0o500)
    start = chesslogic.load(small_game).start
    assert start.perft(3, native=True) == start.perft(3, native=False)
    cache.flush()
    assert own_cache.read_text() == "mine" if obstacle == "a file" else not list(own_cache.iterdir())


def test_saved_tables_are_not_taken_for_an_edited_file(launch, write, own_cache):
    for steps, moves in (("1, 2", "a1b3 a1c2"), ("1, 3", "a1b4 a1d2")):
        path = write(
            f'board 20 x 20 piece X "X" {{ goes if any(to - from == d for d in symmetric({steps})) }}'
        )
        command = ("moves", "20/" * 19 + "X19 w", "--uci", "--rules", path)
        assert finished(launch(*command))[1].split() == moves.split()


def test_without_llvmlite_a_long_count_stays_in_python(launch):
    switch_at_once = "import chesslogic.runtime.tiers as tiers; tiers.COMPILING_SECONDS = 0"
    process = launch("perft", "start", "--depth", 3, first=f"{WITHOUT_LLVM}; {switch_at_once}")
    assert finished(process) == (0, "8902", "")


@pytest.mark.parametrize(
    ("command", "answer"),
    [
        (("solve", "8/Q7/8/8/8/8/8/2k1K2R w K -", "#2", "--uci"), "a7f2"),
        (("search", "mate", ROOT / "examples" / "games.pgn", "--count"), "2"),
    ],
    ids=["solve", "search"],
)
def test_without_llvmlite_the_searches_work(launch, command, answer):
    assert finished(launch(*command, first=WITHOUT_LLVM))[:2] == (0, answer)


@pytest.mark.parametrize("command", [("perft", "start", "--depth", 1), ("solve", "start", "#1")])
def test_without_llvmlite_native_is_a_clear_error(launch, command):
    status, out, err = finished(launch(*command, "--native", first=WITHOUT_LLVM))
    assert (status, out) == (2, "")
    assert err.startswith("error: native code needs the package llvmlite")


@needs_llvm
def test_an_llvmlite_that_will_not_load_costs_only_speed(launch):
    broken = "sys.modules['llvmlite.binding'] = None"
    switch_at_once = "import chesslogic.runtime.tiers as tiers; tiers.COMPILING_SECONDS = 0"
    process = launch("perft", "start", "--depth", 3, first=f"{broken}; {switch_at_once}")
    assert finished(process) == (0, "8902", "")


@pytest.mark.parametrize(
    "command",
    [("check", ROOT / "examples" / "check.txt"), ("moves", "start"), ("perft", "start", "--depth", 2)],
    ids=lambda command: command[0],
)
def test_a_short_job_imports_nothing_heavy(launch, own_cache, command):
    status, _, modules = finished(launch(*command, first=LISTING_IMPORTS))
    assert (status, "chesslogic.cli.main" in modules.split()) == (0, True)
    assert not {"llvmlite", "rich", "numpy", "numba"} & set(modules.split())


@pytest.mark.parametrize("rules", ["chess", "shogi", "circe+madrasi"])
def test_a_second_run_of_a_script_parses_solves_and_compiles_nothing(own_cache, rules):
    fen = chesslogic.load(rules).start.fen()
    cache.flush()
    shutil.rmtree(own_cache, ignore_errors=True)
    script = f"import sys, chesslogic; print(chesslogic.load({rules!r}).position({fen!r}).legal_moves(), *sys.modules)"
    first, second = (subprocess.check_output([sys.executable, "-c", script], text=True) for _ in range(2))
    (moves, _, modules), (moves_again, _, modules_again) = first.rpartition("]"), second.rpartition("]")
    heavy = {"lark", "constraint", "chesslogic.language.checker", "chesslogic.compiler.codegen.hooks"}
    assert moves == moves_again
    assert heavy - {"lark"} <= set(modules.split())
    assert not {*heavy, "dataclasses"} & set(modules_again.split())


def test_saved_rules_are_not_taken_for_an_edited_shipped_file(tmp_path, own_cache):
    package = tmp_path / "chesslogic"
    shutil.copytree(ROOT / "src" / "chesslogic", package)
    for folder in ("grammar", "rules"):
        shutil.copytree(ROOT / folder, package / folder)
    script = "import chesslogic; print(chesslogic.load('tiny').start.legal_moves()[0].uci())"
    for rank in (2, 3):
        text = f'board 1 x 3 start "1/1/X w" piece X "X" {{ goes if to.rank == {rank} }}'
        (package / "rules" / "tiny.rules").write_text(text)
        out = subprocess.check_output(
            [sys.executable, "-c", script], env=os.environ | {"PYTHONPATH": str(tmp_path)}
        )
        assert out.split() == [b"a1a%d" % rank]
