"""Compare perft 2 of random positions with the count of the program that POPEYE names.

    POPEYE=path/to/py python tests/popeye_positions.py Madrasi "Circe Mirror Andernach" --count 20
    POPEYE=path/to/py python tests/popeye_positions.py --pairs 50 --seed 7
    POPEYE=path/to/py python tests/popeye_positions.py --pieces "G,Bul G,R/B"

A position that differs is cut down to the pieces that the difference needs, and shown with the lines that differ.
One under conditions that are listed among Popeye's accidents is only counted, unless `--listed` asks for more.
"""

import argparse
import random
import re
import sys
import warnings
from collections import Counter
from pathlib import Path

from popeye_collection import run_popeye
from popeye_solutions import output_differences

import chesslogic
from chesslogic.formats.popeye.accidents import accidents_in
from chesslogic.formats.popeye.codes import shipped_codes
from chesslogic.formats.popeye.conditions import bound

SQUARES = [file + rank for file in "abcdefgh" for rank in "12345678"]
CASTLING = {"White": ("e1", "a1", "h1"), "Black": ("e8", "a8", "h8")}
POPEYE_SECONDS = 2
LISTED = "different, as listed"
NO_LINE, TRIES = "without a line in Popeye", 8


def drawn(rng, pieces):
    """Each piece's words and code, by its square. Now and then a side may castle."""
    placed = {}
    for side, (king, *rooks) in CASTLING.items():
        if rng.random() < 0.2:
            placed |= {king: f"{side} K", rng.choice(rooks): f"{side} R"}
    for side in CASTLING:
        others = [*rng.choices("QRRBBSSPPPP", k=rng.randint(3, 6)), *rng.choices(pieces, k=2 * bool(pieces))]
        for piece in ["K"] * (f"{side} K" not in placed.values()) + others:
            ranks = "234567" if piece.endswith("P") else "12345678"
            square = rng.choice([s for s in SQUARES if s not in placed and s[1] in ranks])
            placed[square] = piece if piece.startswith("Neutral") else f"{side} {piece}"
    return placed


def problem_text(placed, conditions):
    pieces = " ".join(sorted(piece + square for square, piece in placed.items()))
    condition = f"Condition {conditions}\n" * bool(conditions)
    return f"BeginProblem\nPieces {pieces}\n{condition}Stipulation h~1\nEndProblem\n"


def compare(text):
    """A word for the outcome, and Popeye's output. Popeye finds no line in a position that it rejects."""
    output = run_popeye(text, POPEYE_SECONDS) or ""
    theirs = {line.rstrip(" +#=") for line in re.findall(r"^  1\..*", output, re.MULTILINE)}
    if not theirs:
        return NO_LINE, output
    (problem,) = chesslogic.read_problems(text)
    if problem.position.perft(2, native=False) == len(theirs):
        return "same", output
    return LISTED if accidents_in(problem.position.context.ruleset) else "different", output


def cut_down(placed, conditions):
    for square in [s for s, piece in placed.items() if not piece.endswith(" K")] * 2:
        fewer = {s: piece for s, piece in placed.items() if s != square}
        try:
            if fewer != placed and compare(problem_text(fewer, conditions))[0] in ("different", LISTED):
                placed = fewer
        except chesslogic.ChessLogicError:
            continue
    return problem_text(placed, conditions)


def account(text):
    (problem,) = chesslogic.read_problems(text)
    lines = output_differences(compare(text)[1], [answer.run() for answer in problem.solvable.answers()])
    ours, theirs = ([line for line in lines if line.startswith("only ours") == own] for own in (True, False))
    return [" ".join(text.splitlines()[1:-2]), *ours[:2], *theirs[:2]]


def trial(conditions, arguments):
    """How many positions had each outcome, and an account of the first that went wrong."""
    rng, outcomes, said = random.Random(f"{arguments.seed} {conditions}"), Counter(), []
    for _ in range(arguments.count * TRIES):
        if outcomes.total() - outcomes[NO_LINE] == arguments.count:
            break
        placed = drawn(rng, arguments.pieces)
        try:
            outcome, _ = compare(problem_text(placed, conditions))
            is_shown = outcome == "different" or (outcome == LISTED and arguments.listed)
            if is_shown and not outcomes[outcome] and not arguments.brief:
                said = account(cut_down(placed, conditions))
        except chesslogic.ChessLogicError as error:
            outcome, said = "refused", said or [error.message]
        outcomes[outcome] += 1
    return outcomes, said


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("conditions", nargs="*", help="each is the text of one `Condition`")
    parser.add_argument("--singles", type=int, default=0, help="also so many shipped conditions, at random")
    parser.add_argument("--pairs", type=int, default=0, help="also so many pairs of them")
    parser.add_argument(
        "--among", type=Path, help="draw those from this file, which has a condition to a line"
    )
    parser.add_argument("--pieces", type=lambda text: text.split(","), default=[], help="each side gets two")
    parser.add_argument("--count", type=int, default=6, help="the positions for each")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--brief", action="store_true", help="only count the positions that differ")
    parser.add_argument("--listed", action="store_true", help="also show those of the listed mixes")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    rng, total = random.Random(arguments.seed), Counter()
    names = sorted(name for name, options in shipped_codes().conditions.items() if () in options)
    names = [name for name in names if name not in bound("attribute")]
    names = arguments.among.read_text().splitlines() if arguments.among else names
    pairs = [" ".join(rng.sample(names, 2)) for _ in range(arguments.pairs)]
    for conditions in [*arguments.conditions, *rng.sample(names, arguments.singles), *pairs] or [""]:
        outcomes, said = trial(conditions, arguments)
        total += outcomes
        if wrong := [
            f"{outcomes[each]} {each}" for each in ("different", LISTED, "refused") if outcomes[each]
        ]:
            print(f"{conditions}: {', '.join(wrong)}", *said, sep="\n    ", flush=True)
    print(", ".join(f"{count} {outcome}" for outcome, count in total.most_common()))
    return bool(total["different"])


if __name__ == "__main__":
    sys.exit(main())
