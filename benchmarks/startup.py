"""Whole processes, from nothing to an answer, in the processor time of each and of its children.

FAIRY_STOCKFISH names that peer's program; Debian's serves otherwise.
"""

import argparse
import os
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from measure import (
    CHESSLOGIC,
    ROOT,
    children_cpu,
    compile_bytecode,
    memory,
    peak_megabytes,
    process,
    program,
    timings,
    within,
)

CHECK = (CHESSLOGIC, "check", ROOT / "examples" / "check.txt")
PERFT = (CHESSLOGIC, "perft", "start", "--depth", 5)
SCRIPT = "import chesslogic; print(chesslogic.load({!r}).start.legal_moves())"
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


def short_jobs(rounds):
    jobs = [process(*CHECK), process(CHESSLOGIC, "--help"), after_an_edit]
    jobs += [process(sys.executable, "-c", SCRIPT.format(name)) for name in ("chess", "shogi", "fairy")]
    timed(*jobs, rounds=1)
    peer, checked, helped, edited, chess, shogi, fairy = timed(import_chess, *jobs, rounds=rounds)
    within("check, against `import chess`", checked, peer, 1.8)
    memory("check", peak_megabytes(*CHECK), 60)
    within("--help, against the same", helped, peer)
    within("a script that lists moves, against the same", chess, peer, 1.5)
    within("the script in shogi", shogi, peer, 1.5)
    within("the script in fairy", fairy, peer)
    within("an edited file to its moves", edited, peer, 5.6)


def warm_perft(rounds):
    path = os.environ.get("FAIRY_STOCKFISH") or program("fairy-stockfish")
    ours, peer = process(*PERFT), process(path, stdin="position startpos\ngo perft 5\nquit\n")
    assert ours().split()[-1] == peer().split()[-1] == LEAVES
    within("perft 5, against Fairy-Stockfish", *timed(ours, peer, rounds=rounds), 1)


def first_runs(rounds):
    script = (sys.executable, "-c", SCRIPT.format("chess"))
    jobs = [with_empty_cache(*command) for command in (CHECK, script, (*PERFT, "--native"), PERFT)]
    peer, checked, listed, native, first, second = timed(import_chess, *jobs, process(*PERFT), rounds=rounds)
    within("an empty cache: check, against `import chess`", checked, peer)
    within("an empty cache: the script, against the same", listed, peer)
    within("an empty cache: perft 5 --native, against the same", native, peer, 50)
    within("an empty cache: perft 5, against the same", first, peer)
    within("an empty cache: perft 5, against its second run", first, second, 3)


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--rounds", type=int, default=11, metavar="N", help="fewer give a quick sample")
ROUNDS = parser.parse_args().rounds
compile_bytecode()
use_new_cache()
short_jobs(ROUNDS)
warm_perft(ROUNDS)
first_runs(1 + ROUNDS // 4)
