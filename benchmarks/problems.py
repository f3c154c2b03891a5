"""`solve` against Popeye on its own collection: whole processes on one core, by processor time.

CHESSLOGIC_DATA names the folder that holds popeye/problems.jsonl. POPEYE names its program; without that, the
times are those in the data, and the two whole files have no peer. A solution counts only if it is Popeye's.
"""

import argparse
import json
import os
import re
import resource
import statistics
import subprocess
import sys
import tempfile
from itertools import islice, product
from pathlib import Path
from types import SimpleNamespace

from measure import DATA, ROOT, children_cpu, compile_bytecode, within

from chesslogic.syntax.stipulations import parse_stipulation

sys.path.append(str(ROOT / "tests"))
from popeye_solutions import differences, rows

SECONDS = {"short": 10, "long": 30, "pruned": 8}
SHARES = {"short": 0.98, "pruned": 0.85}
FILE_SECONDS = 600


def timed(command, seconds, environment=None):
    """The processor time of a process, which is ended once that is past the limit, and its output."""

    def confine():
        resource.setrlimit(resource.RLIMIT_CPU, (seconds + 1, seconds + 1))
        if hasattr(os, "sched_setaffinity"):
            os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})

    began = children_cpu()
    done = subprocess.run(
        command, capture_output=True, text=True, preexec_fn=confine, env=environment, check=False
    )
    taken = children_cpu() - began
    return max(taken, seconds + 1) if done.returncode < 0 else taken, done.stdout


def solutions_in(out):
    answer = json.loads(out, object_hook=lambda fields: SimpleNamespace(**fields))
    parts = getattr(answer, "twins", [answer])
    for part in parts:
        part.parsed_stipulation = parse_stipulation(part.stipulation)
        part.whole_lines = part.parsed_stipulation.lists_lines
    return parts


def both_runs(text, folder, seconds):
    """Our times with an empty cache and then with what that run left, and the second run's output."""
    file = folder / "problem.inp"
    file.write_text(text, encoding="utf-8")
    command = [sys.executable, "-m", "chesslogic", "solve", file, "--json", "--jobs", "1"]
    environment = os.environ | {"CHESSLOGIC_CACHE": tempfile.mkdtemp(dir=folder)}
    (first, _), (second, out) = (timed(command, seconds, environment) for _ in range(2))
    return first, second, out


def popeye(folder):
    """Its time for the same file, if we have the program."""
    program = os.environ.get("POPEYE")
    return program and timed([program, "-maxmem", "256M", folder / "problem.inp"], FILE_SECONDS)[0]


def one_at_a_time(name, chosen, folder):
    firsts, seconds, solved = [], [], 0
    for row in chosen:
        first, second, out = both_runs(row["input"], folder, SECONDS[name])
        theirs = popeye(folder) or row["seconds"]
        if first > SECONDS[name] or '"complete"' not in out:
            faults = ["too slow" if first > SECONDS[name] else "refused"]
        else:
            faults = differences(row, solutions_in(out))
        firsts.append((theirs / first, first))
        seconds.append((theirs / second, second))
        solved += not faults
        times = f"{first:6.2f} s, then {second:6.2f} s  Popeye {theirs:6.2f} s"
        print(f"  {row['id']:58} {times}  {'; '.join(faults[:1])}", flush=True)
    missed = ": MISSED" * (solved < SHARES.get(name, 1) * len(chosen))
    print(f"{name}: {solved} of {len(chosen)} within {SECONDS[name]} s{missed}")
    for run, results, target in (("an empty cache", firsts, 1.5), ("a second run", seconds, 4)):
        ratios, times = zip(*results, strict=True)
        median = statistics.median(ratios)
        goal = f"   at least {target} x{': MISSED' * (median < target)}" * (name == "long")
        print(
            f"{name}, {run}: median {statistics.median(times):.2f} s; "
            f"{median:.2f} x as fast as Popeye, at worst {min(ratios):.2f}{goal}"
        )


def as_one_file(what, problems, folder, targets):
    text = "BeginProblem\n" + "NextProblem\n".join(problems) + "EndProblem\n"
    *ours, out = both_runs(text, folder, FILE_SECONDS)
    assert out.count('"complete"') >= 0.98 * len(problems)
    if theirs := popeye(folder):
        for run, own, target in zip(("an empty cache", "a second run"), ours, targets, strict=True):
            within(f"{len(problems)} {what}, {run}", [own], [theirs], target)


def settings():
    """One helpmate, with the white king and a black pawn on other squares each time, as a composer tries them."""
    kings = [file + rank for file, rank in product("abcdefgh", "12378")]
    pawns = [file + rank for file, rank in product("abcdfgh", "456")]
    for king, pawn in product(kings, pawns):
        is_checked = king in ("a2", "b3", "d3", "e2", "f1", "f7", "g8") or (king[1], pawn[1]) == ("3", "4")
        if king not in ("b1", "g1") and pawn != "c4" and not is_checked:
            yield f"Pieces White K{king} Rb1 Sg1 Black Ke5 Bc4 P{pawn}\nStipulation h#2\nOption MaxSolutions 2\n"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    sets = [*SECONDS, "file", "settings"]
    parser.add_argument("sets", nargs="*", default=sets, help=f"any of {', '.join(sets)}")
    parser.add_argument(
        "--every", type=int, default=1, metavar="N", help="for a sample, take every Nth problem"
    )
    parser.add_argument(
        "--only", default="", metavar="TEXT", help="take the problems whose id or input has this"
    )
    arguments = parser.parse_args()
    if DATA is None:
        sys.exit("Set CHESSLOGIC_DATA to the folder that holds popeye/problems.jsonl.")
    compile_bytecode()
    with tempfile.TemporaryDirectory() as scratch:
        folder, every = Path(scratch), arguments.every
        for name in arguments.sets:
            if name == "settings":
                as_one_file("settings of a helpmate", list(islice(settings(), 0, 560, every)), folder, (1, 1))
            elif name == "file":
                bodies = [
                    re.sub(r"(Begin|End)Problem\n?", "", row["input"])
                    for row in rows("short")[::9][:100:every]
                ]
                as_one_file("short problems in a file", bodies, folder, (5, 1.5))
            elif chosen := [row for row in rows(name) if arguments.only in row["id"] + row["input"]][::every]:
                one_at_a_time(name, chosen, folder)


main()
