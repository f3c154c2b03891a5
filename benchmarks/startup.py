"""Whole processes, from nothing to an answer, in the processor time of each and of its children.

FAIRY_STOCKFISH names that peer's program; Debian's serves otherwise.
"""

import compileall
import os
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from measure import CHESSLOGIC, ROOT, children_cpu, memory, peak_megabytes, process, program, timings, within

import chesslogic

CHECK = (CHESSLOGIC, "check", ROOT / "examples" / "check.txt")
PERFT = (CHESSLOGIC, "perft", "start", "--depth", 5)
LEAVES = "4865609"
SCRATCH = tempfile.TemporaryDirectory()
EDITED = Path(SCRATCH.name) / "edited.rules"

timed = partial(timings, clock=children_cpu)
import_chess = process(sys.executable, "-c", "import chess")


def use_new_cache():
    os.environ["CHESSLOGIC_CACHE"] = tempfile.mkdtemp(dir=SCRATCH.name)


def with_empty_cache(*command):
    def job():
        use_new_cache()
        process(*command)()

    return job


def after_an_edit():
    text = (ROOT / "examples" / "camel.rules").read_text(encoding="utf-8")
    EDITED.write_text(f"{text}# {time.time_ns()}\n", encoding="utf-8")
    process(CHESSLOGIC, "moves", "start", "--rules", EDITED)()


def short_jobs():
    jobs = [process(*CHECK), after_an_edit]
    jobs += [process(CHESSLOGIC, "moves", "start", "--rules", name) for name in ("chess", "fairy")]
    timed(*jobs, rounds=1)
    peer, checked, edited, plain, fairy = timed(import_chess, *jobs, rounds=11)
    within("check, against `import chess`", checked, peer, 3)
    memory("check", peak_megabytes(*CHECK), 60)
    within("an edited file to its moves, against `import chess`", edited, peer, 5.6)
    within("moves in fairy, against chess", fairy, plain, 2)


def warm_perft():
    path = os.environ.get("FAIRY_STOCKFISH") or program("fairy-stockfish")
    ours, peer = process(*PERFT), process(path, stdin="position startpos\ngo perft 5\nquit\n")
    assert ours().split()[-1] == peer().split()[-1] == LEAVES
    within("perft 5 with no option, against Fairy-Stockfish", *timed(ours, peer, rounds=9), 1)


def first_runs():
    jobs = [with_empty_cache(*command) for command in (CHECK, (*PERFT, "--native"), PERFT)]
    peer, checked, native, unasked = timed(import_chess, *jobs, rounds=3)
    within("an empty cache: check, against `import chess`", checked, peer)
    within("an empty cache: perft 5 --native, against the same", native, peer, 50)
    within("an empty cache: perft 5 with no option, against the same", unasked, peer)


# Installing compiles a package's bytecode, as it did the peer's; a checkout may have none.
compileall.compile_dir(Path(chesslogic.__file__).parent, quiet=1)
use_new_cache()
short_jobs()
warm_perft()
first_runs()
