"""A problem's solution as problemists write it."""

from collections.abc import Iterator
from typing import Any

from chesslogic.problems.solving import Play, Solution, paths

_INDENT = "    "


def solution_lines(solution: Solution) -> list[str]:
    helped = solution.stipulation.startswith("h")
    lines: list[str] = []
    if solution.set_play is not None:
        shown = (
            _help_lines(solution.set_play, ".5" not in solution.stipulation)
            if helped
            else _defences(solution.set_play, 1, 1)
        )
        lines += ["Set play:", *(list(shown) or [f"{_INDENT}none"]), ""]
    if solution.tries is not None:
        tries = [
            f"{_INDENT}1. {play.san}?{_threats(play, 1)} but 1... {play.replies[0].san}!"
            for play in solution.tries
        ]
        lines += ["Tries:", *(tries or [f"{_INDENT}none"]), ""]
    if helped:
        lines += (line.strip() for line in _help_lines(solution.play, ".5" in solution.stipulation))
    else:
        lines += (line for play in solution.play for line in _attack(play, 1, 0, "!"))
    return [*lines, verdict_line(solution)]


def verdict_line(solution: Solution) -> str:
    count = len(solution.lines)
    found = f"{count} {'solution' if solution.stipulation.startswith('h') else 'key'}{'s' * (count != 1)}"
    if not solution.complete:
        return f"{solution.stipulation}: incomplete. The search was cut short, with {found} found so far."
    detail = {"unsolvable": "no solution", "short": f"{found}, and it can be done in fewer moves"}
    return f"{solution.stipulation}: {solution.verdict} ({detail.get(solution.verdict, found)})"


def _threats(play: Play, number: int) -> str:
    return (
        f" threat: {number + 1}. {', '.join(threat.san for threat in play.threats)}" if play.threats else ""
    )


def _attack(play: Play, number: int, depth: int, mark: str = "") -> Iterator[str]:
    waits = " zugzwang" if play.replies and not play.threats and not play.san.endswith("+") else ""
    yield f"{_INDENT * depth}{number}. {play.san}{mark}{_threats(play, number)}{waits}"
    for threat in play.threats[:1]:
        yield from _defences(threat.replies, number + 1, depth + 2)
    yield from _defences(play.replies, number, depth + 1)


def _defences(plays: tuple[Play, ...] | list[Play], number: int, depth: int) -> Iterator[str]:
    """Defences that meet the same answer share a line."""
    alike: dict[tuple[Play, ...], list[str]] = {}
    for play in plays:
        alike.setdefault(play.replies, []).append(play.san)
    for answers, moves in alike.items():
        line = f"{_INDENT * depth}{number}... {', '.join(moves)}"
        if not answers:
            yield line
            continue
        head, *rest = _attack(answers[0], number + 1, depth)
        duals = f" (or {', '.join(answer.san for answer in answers[1:])})" if answers[1:] else ""
        yield f"{line}  {head.strip()}{duals}"
        yield from rest


def _help_lines(plays: list[Play], second_begins: bool) -> Iterator[str]:
    for play in plays:
        for path in paths(play):
            moves = ["..."] * second_begins + [each.san for each in path]
            pairs = (f"{at // 2 + 1}. {' '.join(moves[at : at + 2])}" for at in range(0, len(moves), 2))
            yield _INDENT + " ".join(pairs).replace(". ...", "...")


def solution_json(solution: Solution) -> dict[str, Any]:
    def tree(plays: tuple[Play, ...] | list[Play] | None) -> Any:
        if plays is None:
            return None
        return [
            {"uci": p.uci, "san": p.san, "threats": tree(p.threats), "replies": tree(p.replies)}
            for p in plays
        ]

    return {
        "stipulation": solution.stipulation,
        "verdict": solution.verdict,
        "complete": solution.complete,
        "solutions": [" ".join(line) for line in solution.lines],
        "play": tree(solution.play),
        "set_play": tree(solution.set_play),
        "tries": tree(solution.tries),
    }
