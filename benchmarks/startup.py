"""Whole processes, from nothing to a first answer, in processor time; and what fairy pieces cost."""

import compileall
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measure import CHESSLOGIC, ROOT, best, children_cpu, memory, peak_megabytes, process, within

import chesslogic
from chesslogic.language import library
from chesslogic.language.checking import check, link
from chesslogic.notation.context import Context

CHECK = (CHESSLOGIC, "check", ROOT / "examples" / "check.txt")
SCRATCH = tempfile.TemporaryDirectory()
EDITED = Path(SCRATCH.name) / "edited.rules"
os.environ["CHESSLOGIC_CACHE"] = SCRATCH.name
# Installing compiles a package's bytecode, as it did the peer's; a checkout may have none.
compileall.compile_dir(Path(chesslogic.__file__).parent, quiet=1)


def with_empty_cache(*command):
    with tempfile.TemporaryDirectory() as folder:
        environment = {**os.environ, "CHESSLOGIC_CACHE": folder}
        return subprocess.check_output(command, env=environment)


def after_an_edit():
    text = (ROOT / "examples" / "camel.rules").read_text(encoding="utf-8")
    EDITED.write_text(f"{text}# {time.time_ns()}\n", encoding="utf-8")
    process(CHESSLOGIC, "moves", "start", "--rules", EDITED)()


peer, checked, first, listed, plain, fairy = best(
    process(sys.executable, "-c", "import chess"),
    process(*CHECK),
    lambda: with_empty_cache(*CHECK),
    after_an_edit,
    process(CHESSLOGIC, "moves", "start"),
    process(CHESSLOGIC, "moves", "start", "--rules", "fairy"),
    rounds=20,
    clock=children_cpu,
)
within("check, against `import chess`", checked, peer, 3)
within("the same with an empty cache", first, peer, 5)
memory("check", peak_megabytes(*CHECK), 60)
within("an edited file to its moves, against `import chess`", listed, peer, 5.6)
within("a first answer in fairy, against chess", fairy, plain, 2)


def first_load():
    code = "import time, chesslogic.api.ruleset as r; t = time.perf_counter(); r.load(); print(time.perf_counter() - t)"
    return float(with_empty_cache(sys.executable, "-c", code))


def later_load():
    library.statements.cache_clear()
    Context(check(link("chess")))


def grounding(kind, square):
    context = Context(BOOK)
    began = time.perf_counter()
    context.grounder.ways(2 * kind, square)
    return time.perf_counter() - began


BOOK = chesslogic.load("fairy")._context.book
SQUARES = [BOOK.board.square(name) for name in ("a1", "b2", "d1", "d4")]
slowest, name = max(
    (min(grounding(k, s) for _ in range(3)), p.name) for k, p in BOOK.pieces.items() for s in SQUARES
)
within(
    f"grounding the slowest piece, {name}, against a first load of chess",
    slowest,
    min(first_load() for _ in range(5)),
    1,
)
print(f"(loading chess again, with its modules imported, takes {best(later_load)[0]:.4f} s)")
