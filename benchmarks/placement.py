"""`place` against a hand-written python-constraint model of eight queens."""

import os
import tempfile
import time
from itertools import combinations
from pathlib import Path

from constraint import BacktrackingSolver, Problem
from measure import CHESSLOGIC, children_cpu, compile_bytecode, process, timings, within

PEACE = "not any(attacks(a, b) for a in pieces, b in pieces)"
DOMINATION = "all(occupied(s) or any(attacks(a, s) for a in pieces) for s in squares)"


def processor_time():
    return time.process_time() + children_cpu()


def eight_queens():
    problem = Problem(BacktrackingSolver())
    problem.addVariables(range(8), range(8))
    for a, b in combinations(range(8), 2):
        problem.addConstraint(lambda x, y, gap=b - a: x != y and abs(x - y) != gap, (a, b))
    assert len(problem.getSolutions()) == 92


compile_bytecode()
with tempfile.TemporaryDirectory() as folder:
    large = Path(folder, "large.rules")
    large.write_text("use amazon board 10 x 10")
    for pieces, query, rules, count, target in [
        ("8Q", PEACE, "chess", 92, 20),
        ("14B", PEACE, "chess", 256, 1000),
        ("10A", PEACE, large, 4, 1000),
        ("5Q", DOMINATION, "chess", 4860, 50),
    ]:
        ours = process(CHESSLOGIC, "place", pieces, query, "--count", "--rules", rules)
        os.environ["CHESSLOGIC_CACHE"] = tempfile.mkdtemp(dir=folder)
        within(
            f"place {pieces}: with an empty cache",
            *timings(ours, eight_queens, rounds=1, clock=processor_time),
        )
        assert int(ours()) == count
        within(
            f"place {pieces}: {count} solutions, as a whole process",
            *timings(ours, eight_queens, clock=processor_time),
            target,
        )
