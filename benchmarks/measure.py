"""Timing ours against a peer in the same run."""

import compileall
import os
import resource
import shutil
import statistics
import subprocess
import sys
import time
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).parent.parent
DATA = Path(os.environ["CHESSLOGIC_DATA"]) if os.environ.get("CHESSLOGIC_DATA") else None
CHESSLOGIC = shutil.which("chesslogic", path=Path(sys.executable).parent)


def compile_bytecode():
    """Installing compiles a package's bytecode, as it did the peers'; a checkout may have none."""
    compileall.compile_dir(Path(find_spec("chesslogic").origin).parent, quiet=1)


def timings(*jobs, rounds=5, clock=time.perf_counter):
    """Each job's times. They take turns, so that a busy moment on the machine slows all alike."""
    times = [[] for _ in jobs]
    for _ in range(rounds):
        for job, taken in zip(jobs, times, strict=True):
            began = clock()
            job()
            taken.append(clock() - began)
    return times


def best(*jobs, **options):
    return list(map(min, timings(*jobs, **options)))


def children_cpu():
    """A clock of the user and system time of finished child processes, which a busy machine disturbs less."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def process(*command, stdin=""):
    """A job that runs a whole process and gives its output."""
    return lambda: (
        subprocess.run([*map(str, command)], input=stdin, capture_output=True, text=True, check=True).stdout
    )


def peak_megabytes(*command):
    """A child's peak memory, read by a bare interpreter since a process inherits its parent's figure."""
    probe = "import os, sys; print(os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)[2].ru_maxrss)"
    return int(process(sys.executable, "-S", "-c", probe, *command)().split()[-1]) / 1024


def program(name):
    return shutil.which(name, path=f"{os.environ['PATH']}:/usr/games")


def faster(what, ours, peer, target=None):
    """Report two jobs' `timings` by the median and the worst of the rounds' ratios, and give the median."""
    ratios = [theirs / own for own, theirs in zip(ours, peer, strict=True)]
    ratio = statistics.median(ratios)
    goal = "" if target is None else f"at least {target} x{'' if ratio >= target else ': MISSED'}"
    _report(what, ours, peer, f"{ratio:7.2f} x as fast, at worst {min(ratios):6.2f}   {goal}")
    return ratio


def within(what, ours, peer, target=None):
    ratios = [own / theirs for own, theirs in zip(ours, peer, strict=True)]
    ratio = statistics.median(ratios)
    goal = "" if target is None else f"at most {target} x{'' if ratio <= target else ': MISSED'}"
    _report(what, ours, peer, f"{ratio:7.2f} x as long, at worst {max(ratios):6.2f}   {goal}")


def _report(what, ours, peer, verdict):
    times = f"{statistics.median(ours):8.4f} s  peer {statistics.median(peer):8.4f} s"
    print(f"{what:58} {times}  {verdict}".rstrip(), flush=True)


def memory(what, megabytes, target):
    print(
        f"{what:58} {megabytes:8.0f} MB   under {target} MB{'' if megabytes < target else ': MISSED'}",
        flush=True,
    )


def python_chess_perft(board, depth):
    """Leaves are counted in bulk, as ours are."""
    if depth == 1:
        return board.legal_moves.count()
    count = 0
    for move in board.legal_moves:
        board.push(move)
        count += python_chess_perft(board, depth - 1)
        board.pop()
    return count
