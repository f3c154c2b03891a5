"""Comparing our solutions with Popeye's, by what each move does and not by how it is spelt."""

import json
import re
from collections import Counter

from support import OUTSIDE

from chesslogic.search.problems.solutions import paths

SQUARE = "[a-h][1-8]"
_PLIES_COMPARED = {"keys": 1, "openings": 2, "lines": None}
_MOVE = re.compile(rf"(?:\[.*?\])*(?:0-0|\S*{SQUARE})\S*(?: ep\.\S*)?")


def rows(name):
    """The problems of one set, `short`, `long` or `pruned`; none without the outside data."""
    lines = (OUTSIDE / "popeye/problems.jsonl").read_text(encoding="utf-8").splitlines() if OUTSIDE else ()
    return [row for row in map(json.loads, lines) if row["set"] == name]


def _became(piece, changes):
    """The owner, if it is said, and the code of a piece such as `bR` after changes such as `=Q` and `=w`."""
    owner, code = "", ""
    for text in [piece, *changes]:
        letters, new = re.fullmatch("([a-z]*)(.*)", text).groups()
        owner, code = letters[0] if letters[:1] in ("w", "b") else owner, new or code
    return owner + (code or "P")


def meaning(text):
    """A move's first square, what the mover ends as and where, and what else it does."""
    text = re.sub(r"\[(=\w+)\]", r"\1", text)
    effects = re.findall(r"\[(.*?)\]", text)
    move, *changes = re.sub(r"\[.*?\]| ep\.", "", text).split("=")
    if move.startswith("0-0"):
        return (re.match("0(-0)+", move)[0],)
    if len(re.findall(SQUARE, move)) < 2:
        return (text,)
    piece = re.match(f"(.*?){SQUARE}", move)[1]
    origin, *_, end = re.findall(SQUARE, move)
    others, arrival = set(), end
    for effect in effects:
        body, *more = re.sub(rf"->(\w+?)({SQUARE})", r"->\2=\1", effect).split("=")
        squares, man = re.findall(SQUARE, body), re.match(f"[-+]?(.*?){SQUARE}", body)[1]
        if body.startswith("+"):
            others.add(f"+{_became(man, more)}{squares[0]}")
        elif squares[0] == end == arrival:
            end, changes = "" if body.startswith("-") else squares[-1], changes + more
        else:
            others.add("".join(squares) + _became("", more) * bool(more))
    others -= {
        end,
        *(text[-2:] for text in others if text.startswith("+")),
    }  # Popeye leaves these losses out.
    return (origin, end and _became(piece, changes) + end, *sorted(others))


def _moves(text):
    return _MOVE.findall(re.sub(r"(?<!\S)\d+\.+| c81\b", "", text))


def _our_lines(solutions, with_set_play=False):
    for solution in solutions:
        if solution.parsed_stipulation.is_after_key and not solution.whole_lines:
            yield from ([play.text.removesuffix(" +")] for play in solution.play if play.refutes)
            continue
        for play in [*solution.play, *(solution.set_play or []) * (with_set_play and solution.whole_lines)]:
            for path in paths(play) if solution.whole_lines else [[play]]:
                yield [each.text.removesuffix(" +") for each in path if not each.text.startswith("--")]


def _differences(ours, theirs, plies=None):
    ours, theirs = (
        {tuple(map(meaning, line[:plies])): " ".join(line) for line in each} for each in (ours, theirs)
    )
    return [f"only ours: {text}" for line, text in ours.items() if line not in theirs] + [
        f"only Popeye's: {text}" for line, text in theirs.items() if line not in ours
    ]


def differences(row, solutions):
    """Empty if `Problem.solve` gave the solutions of a row, over all twins."""
    if not all(solution.complete for solution in solutions):
        return ["incomplete"]
    return _differences(_our_lines(solutions), map(_moves, row["solutions"]), _PLIES_COMPARED[row["compare"]])


def _their_lines(output):
    """A whole line is indented by two, and a key by three. After a key, they are the refutations."""
    theirs = re.findall(r"^  1\.(?!.*\?!\?).*|^   1\.[^.].* !(?= |$)", output, re.MULTILINE)
    theirs += re.findall(r"^ +1\.\.\..*(?=\n +refutes|\n +widerlegt)", output, re.MULTILINE)
    return filter(None, map(_moves, theirs))  # A line such as `1. Preis` has none.


def output_differences(output, solutions):
    """Likewise for Popeye's own output."""
    return _differences(_our_lines(solutions, with_set_play=True), _their_lines(output))


def _journey(text):
    """The two ends of a move's first leg."""
    move = re.sub(r"\[.*?\]", "", text)
    ends = re.findall(f"^0(?:-0)+|{SQUARE}", move)[:2]
    return tuple(sorted(ends) if "<->" in move else ends)


def has_same_moves(output, solutions):
    """Whether each series of journeys is in as many of our lines as of Popeye's, however the effects are written."""
    ours, theirs = (
        Counter(tuple(map(_journey, line)) for line in set(map(tuple, each)))
        for each in (_our_lines(solutions, with_set_play=True), _their_lines(output))
    )
    return ours == theirs
