"""Compare our solutions of some problem files with those of the program that POPEYE names.

    POPEYE=path/to/py python tests/popeye_collection.py EXAMPLES --match circe --sample 20 --answers answers.jsonl

It compares keys, or whole lines with their set play, over all twins. Limits are in processor time.
"""

import argparse
import hashlib
import json
import os
import random
import re
import resource
import signal
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from popeye_solutions import has_same_moves, output_differences

import chesslogic
from chesslogic.model.source import Source
from chesslogic.syntax.popeye import parse_problems
from chesslogic.syntax.popeye_words import keywords

_MOST_SOLUTIONS = re.compile(r"\bmax[sl]", re.IGNORECASE)
"""Which solutions come first is each program's own affair."""
_REJECTED = re.compile("problem ignored|Problem uebersprungen|can capture the king|den Koenig schlagen")


def problems_in(paths):
    """Each problem's name, and an input that holds it alone."""
    files = (file for path in paths for file in (sorted(path.rglob("*.inp")) if path.is_dir() else [path]))
    commands = {row.english: row for row in keywords("command")}
    for file in files:
        text = file.read_text("latin-1")
        found = list(parse_problems(Source(file.name, text)))
        ends = [each.span.start for each in found[1:]]
        for number, (problem, end) in enumerate(zip(found, [*ends, None], strict=False), 1):
            begin, close = (
                getattr(commands[name], problem.language) for name in ("BeginProblem", "EndProblem")
            )
            body = text[problem.span.start : end]
            body = body.rsplit(None, 1)[0] if end else body
            yield f"{file.parent.name}/{file.name}:{number}", f"{begin}\n{body}\n{close}\n"


def run_popeye(text, seconds):
    """Its output, or None if it needs longer. It runs in a folder of its own, since a problem may ask for files."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "problem.inp").write_text(text, "latin-1")
        done = subprocess.run(
            [Path(os.environ["POPEYE"]).absolute(), "-regression", "-maxmem", "64M", "problem.inp"],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="latin-1",
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds)),
        )
    return None if done.returncode < 0 else done.stdout + done.stderr


class Answers:
    """Popeye's outputs, kept between runs in a file with a line for each."""

    def __init__(self, path):
        self._path = path
        lines = path.read_text("utf-8").splitlines() if path and path.exists() else ()
        self._rows = {row["key"]: row for row in map(json.loads, lines)}

    def output(self, text, seconds):
        key = hashlib.sha1(text.encode()).hexdigest()
        row = self._rows.get(key)
        if row is None or (row["output"] is None and row["seconds"] < seconds):
            row = {"key": key, "seconds": seconds, "output": run_popeye(text, seconds)}
            if self._path:
                with self._path.open("a", encoding="utf-8") as file:
                    file.write(json.dumps(row) + "\n")
        return row["output"]


def compare(text, answers, arguments):
    """A word for the outcome, and the lines that bear it out."""
    try:
        (problem,) = chesslogic.read_problems(text)
        if not problem.solvable or (output := answers.output(text, arguments.seconds)) is None:
            return "too long for Popeye", []
        if arguments.show:
            print(text, output, sep="\n")
        solutions = []
        signal.setitimer(signal.ITIMER_PROF, arguments.our_seconds)
        for answer in problem.solvable.answers(variations=arguments.show):
            solutions.append(solution := answer.run())
            if arguments.show:
                print(*answer.label, *answer.lines(), sep="\n")
            if not (solution.complete or (solution.has_most and not _MOST_SOLUTIONS.search(text))):
                return "stopped by an option" if solution.has_most else "too long for us", []
    except TimeoutError:
        return "too long for us", []
    except chesslogic.ChessLogicError as error:
        return "refused", [error.message]
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    found = output_differences(output, solutions)
    if found and _REJECTED.search(output):
        return "rejected by Popeye", []
    if found and has_same_moves(output, solutions):
        return "same, but written differently", found
    return "different" if found else "same", found


def give_up(*_):
    raise TimeoutError


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("paths", nargs="+", type=Path, help="files, or folders of .inp files")
    parser.add_argument("--match", default="", help="only problems whose text or name has this pattern")
    parser.add_argument("--skip", default="(?!)", help="and lacks this one")
    parser.add_argument("--sample", type=int, help="only so many, drawn at random")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--seconds", type=int, default=3, help="Popeye's limit for a problem")
    parser.add_argument("--our-seconds", type=float, default=20)
    parser.add_argument("--answers", type=Path, help="the file that keeps Popeye's answers")
    parser.add_argument("--show", action="store_true", help="print each problem and both answers")
    arguments = parser.parse_args()
    signal.signal(signal.SIGPROF, give_up)
    wanted, skipped = (re.compile(each, re.I | re.M) for each in (arguments.match, arguments.skip))
    texts = ((name, text, f"{name}\n{text}") for name, text in problems_in(arguments.paths))
    chosen = [(name, text) for name, text, both in texts if wanted.search(both) and not skipped.search(both)]
    if arguments.sample:
        chosen = sorted(random.Random(arguments.seed).sample(chosen, min(arguments.sample, len(chosen))))
    answers, outcomes = Answers(arguments.answers), Counter()
    for name, text in chosen:
        outcome, lines = compare(text, answers, arguments)
        outcomes[outcome] += 1
        if outcome != "same":
            more = [f"and {len(lines) - 4} more"] * (len(lines) > 4)
            print(f"{name}: {outcome}", *lines[:4], *more, sep="\n    ", flush=True)
    print(", ".join(f"{count} {outcome}" for outcome, count in outcomes.most_common()))
    return bool(outcomes["different"])


if __name__ == "__main__":
    sys.exit(main())
