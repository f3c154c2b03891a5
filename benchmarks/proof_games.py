"""`solve` against Euclide on published proof games: whole processes, by processor time.

CHESSLOGIC_DATA names the folder that holds proof-games.tsv, and EUCLIDE that program. A game counts if it is
finished in time, and for us only with just the published solutions. An argument leaves out games of fewer plies.
"""

import csv
import os
import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import DATA, children_cpu, compile_bytecode

SECONDS = 8
EUCLIDE = os.environ.get("EUCLIDE")
CONDITIONS = {"chess": "", "grid": "- Grid", "monochrome": "- Monochromatic", "bichrome": "- Bichromatic"}


def timed(*command):
    """Its output and its time, which is None if it ran out."""
    began = children_cpu()
    done = subprocess.run(
        command,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS)),
    )
    seconds = children_cpu() - began
    return done.stdout, seconds if done.returncode == 0 and seconds < SECONDS else None


def ours(row):
    stipulation = f"exact-dia{int(row['plies']) / 2:g}"
    command = (sys.executable, "-m", "chesslogic", "solve", row["board"], stipulation, "--uci")
    output, seconds = timed(*command, "--rules", row["rules"])
    is_right = sorted(output.decode().splitlines()) == sorted(row["solutions"].split(" | "))
    if seconds is not None and not is_right:
        print(f"WRONG: {row['board']}")
    return seconds if is_right else None


def euclide(row):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "game.txt")
        path.write_text(f"{row['board']}\n{row['plies']} {CONDITIONS[row['rules']]}\n")
        return timed(EUCLIDE, "--quiet", path)[1]


def report(name, solve, rows):
    times = [solve(row) for row in rows]
    solved = [each for each in times if each is not None]
    figures = f"median {statistics.median(solved):.2f} s, worst {max(solved):.2f} s"
    print(f"{name}: {len(solved)} of {len(rows)} within {SECONDS} s, {figures}", flush=True)
    for row in (row for row, seconds in zip(rows, times, strict=True) if seconds is None):
        print(f"  not {row['board']} in {row['plies']} plies")


if __name__ == "__main__":
    compile_bytecode()
    with (DATA / "proof-games.tsv").open(encoding="utf-8") as file:
        games = [row for row in csv.DictReader(file, delimiter="\t") if row["solutions"]]
    games = [row for row in games if int(row["plies"]) >= int(sys.argv[1] if sys.argv[1:] else 0)]
    report("chesslogic", ours, games)
    if EUCLIDE:
        report("Euclide", euclide, games)
