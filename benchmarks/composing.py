"""`compose` against Popeye trying each setting, from an empty cache. Set POPEYE to that program."""

import os
import re
import statistics
import tempfile
from itertools import permutations
from pathlib import Path

from measure import CHESSLOGIC, DATA, children_cpu, compile_bytecode, faster, process, timings

import chesslogic

SKETCHES = [
    ("White Kc1 Rh1 Sd3 Black Ke5", "h#2", "pn", ""),
    ("White Kf2 Rb1 Bc2 Black Kh5", "h#3", "r", ""),
    ("White Kf2 Rb1 Black Kh4 Pg6", "h#2", "Bq", "Circe"),
    ("White Kf2 Rb1 Sd4 Black Kh6 Pg6", "h#3", "r", "Madrasi"),
    ("White Kg2 Qb3 Sf4 Pe2 Black Ke5 Pd6 Sc6", "#2", "Rb", ""),
    ("White Kg2 Qb3 Sf4 Black Ke5 Pd6", "#3", "Bp", ""),
    ("White Kc6 Qg4 Black Ka7 Pb4 Sd8", "#4", "N", "Circe"),
    ("White Kg2 Qb3 Sf4 Black Ke5 Pd6", "#2", "Rr", "Madrasi"),
    ("White Kh1 Qd4 Bg1 Ph2 Black Kf3 Ph3", "s#2", "Rb", ""),
    ("White Ka1 Qd5 Pa2 Black Kc1 Pa3", "s#3", "Rb", "Circe"),
]
SQUARES = [file + rank for rank in "12345678" for file in "abcdefgh"]
PUZZLES = {"chess": "KQRknp", "capablanca": "KCAknp", "xiangqi": "KRCkap"}


def settings(sketch, added):
    """Each as a piece list."""
    vacant = [square for square in SQUARES if square not in sketch]
    for squares in permutations(vacant, len(added)):
        placed = list(zip(added, squares, strict=True))
        if not any(letter in "Pp" and square[1] in "18" for letter, square in placed):
            lists = (
                f"{'White' if p.isupper() else 'Black'} {p.upper().replace('N', 'S')}{s}" for p, s in placed
            )
            yield " ".join([sketch, *lists])


def popeye(lists, stipulation, condition, folder):
    """A job that gives the number of solutions of each, up to two."""
    tail = (
        f"\nStipulation {stipulation}\nOption NoBoard MaxSolutions 2\n"
        + f"Condition {condition}\n" * bool(condition)
    )
    problems = (f"Remark setting\nPieces {each}{tail}" for each in lists)
    file = Path(folder, f"{len(lists)}.inp")
    file.write_text("BeginProblem\n" + "NextProblem\n".join(problems) + "EndProblem\n")
    run = process(os.environ["POPEYE"], "-maxmem", "4M", file)
    solution = re.compile(r"^ +1\..*" + ("#" if stipulation[0] == "h" else "!"), re.M)
    return lambda: [len(solution.findall(each)) for each in run().split("setting")[1:]]


def cold(*arguments):
    def job():
        with tempfile.TemporaryDirectory() as cache:
            return process("env", f"CHESSLOGIC_CACHE={cache}", CHESSLOGIC, *arguments)()

    return job


def against_popeye(sketch, stipulation, added, condition, folder):
    rules, lists, found = chesslogic.load(condition.lower() or "chess"), list(settings(sketch, added)), {}
    ours = cold(
        "compose", sketch, stipulation, "--add", added, "--all", "--rules", condition.lower() or "chess"
    )
    theirs = popeye(lists, stipulation, condition, folder)
    jobs = (lambda: found.update(ours=ours()), lambda: found.update(theirs=theirs()))
    times = timings(*jobs, rounds=1, clock=children_cpu)
    single = [each for each, count in zip(lists, found["theirs"], strict=True) if count == 1]
    shorter = re.sub(r"\d", lambda digit: str(int(digit[0]) - 1), stipulation, count=1)
    short = popeye(single, shorter, condition, folder)() if single else []
    sound = {
        rules.position(each).fen().split()[0] for each, count in zip(single, short, strict=True) if not count
    }
    assert sound == {line.split()[0] for line in found["ours"].splitlines()}, (sketch, sound, found["ours"])
    return faster(f"{stipulation} {condition} with {added}: {len(sound)} of {len(lists)}", *times, 3)


def main():
    compile_bytecode()
    if os.environ.get("POPEYE"):
        with tempfile.TemporaryDirectory() as folder:
            ratios = [against_popeye(*each, folder) for each in SKETCHES]
        print(f"median {statistics.median(ratios):.1f} x as fast, at worst {min(ratios):.1f} x")
    jobs = {
        f"20 mates in two, {rules}": (
            "compose",
            "empty",
            "#2",
            "--add",
            added,
            "--limit",
            20,
            "--rules",
            rules,
        )
        for rules, added in PUZZLES.items()
    }
    if DATA:
        jobs["mining unique mates in two"] = (
            "search",
            'sound("#2")',
            DATA / "master-games.pgn",
            "--count",
            "--jobs",
            1,
        )
    for name, arguments in jobs.items():
        (times,) = timings(cold(*arguments), rounds=3, clock=children_cpu)
        print(f"{name:58} {statistics.median(times):8.2f} s, at worst {max(times):.2f} s")


if __name__ == "__main__":
    main()
