"""A solution as `solve` writes it, in which each move leads to a line that the board can take up."""

import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from chesslogic.api.board.lines import NO_MOVE, Line, PlayedMove
from chesslogic.api.board.mixes import Choice
from chesslogic.api.rule_set import RuleSet
from chesslogic.api.solving import Answer, Solvable
from chesslogic.model.errors import ChessLogicError
from chesslogic.search.problems.solutions import Path, Play, Solution, after_retractions

Json = dict[str, Any]
_MOST_ROWS = 2000
_OMISSION = "There is too much play to show, so some lines stop short. Use solve --depth N to see more."
_DEEPENING_SECONDS = 5


def _stops_short(plays: Sequence[Play]) -> bool:
    """Duals aside, whether some line ends before its goal."""
    for play in plays:
        following = [*play.threats[:1], *(each for defence in play.replies for each in defence.replies[:1])]
        if not (play.goal or play.replies or play.threats) or _stops_short(following):
            return True
    return False


def _is_unfinished(solution: Solution) -> bool:
    if solution.whole_lines or not solution.play:
        return False
    if solution.parsed_stipulation.is_after_key:
        return _stops_short([solution.missing_key])
    return _stops_short([play for _, play in after_retractions(solution.play)])


def _outline(rows: list[str]) -> list[str]:
    """Of too many rows the most indented go first, so that no key makes way for a try's variations."""
    by_indent = sorted(range(len(rows)), key=lambda at: len(rows[at]) - len(rows[at].lstrip()))
    return [rows[at] for at in sorted(by_indent[:_MOST_ROWS])]


def solved(problem: Solvable, seconds: float, **wanted: Any) -> list[Answer]:
    """The play is written out down to the goal, unless that takes too long or makes too much to read."""
    began, depth = time.monotonic(), 4
    answers = problem.solved(seconds=seconds / len(problem.parts), depth=depth, **wanted)
    deadline = began + min(seconds, _DEEPENING_SECONDS + 3 * (time.monotonic() - began))
    while (left := deadline - time.monotonic()) > 0:
        if not any(_is_unfinished(each.solution) for each in answers):
            break
        depth += depth // 2
        deeper = problem.solved(seconds=left / len(problem.parts), depth=depth, **wanted)
        if any(each.verdict == "incomplete" or len(each.lines()) > _MOST_ROWS for each in deeper):
            break
        if [each.lines() for each in deeper] == [each.lines() for each in answers]:
            break
        answers = deeper
    return answers


def shown(choice: Choice, answer: Answer) -> Json:
    """Each row is a list of texts and moves. A move has the number of its line, and how much of that leads to it."""
    rules, stipulation = choice.load(), answer.part.stipulation
    if answer.part.conditions:
        rules = RuleSet(answer.part.recipe)
        choice = choice.giving(rules)
    lines: dict[tuple[str, tuple[str, ...]], int] = {}
    starts: dict[str, Json] = {}
    moves: list[Json] = []

    def link(text: str, path: Path) -> str:
        before = next((play.before for play in reversed(path) if play.before), "")
        if before not in starts:
            start = rules.position(before) if before else rules.position_of(answer.start)
            starts[before] = Line([PlayedMove(start)]).as_json()
        turn = int(starts[before]["fen"].split()[1] == "b")
        forward = [play for play in path if play.uci and not play.before]
        number = lines.setdefault((before, tuple(_moves(turn, _continued(forward)))), len(lines))
        moves.append({"text": text, "line": number, "at": len(_moves(turn, forward))})
        return f"\0{len(moves) - 1}\0"

    *rows, verdict = answer.lines(link)
    parts = [
        [moves[int(part)] if at % 2 else part for at, part in enumerate(row.split("\0"))]
        for row in _outline(rows)
    ]
    is_abridged = len(parts) < len(rows) or (
        answer.verdict != "incomplete" and _is_unfinished(answer.solution)
    )
    found: Json = {
        "label": " ".join(answer.label),
        "verdict": verdict,
        "sound": answer.verdict == "sound",
        "rows": parts,
        "omission": _OMISSION * is_abridged,
        "leader": ("white", "black")[answer.start.turn ^ stipulation.numbers_from_second],
        "choice": None,
        "lines": [starts[before] | {"moves": each} for before, each in lines],
    }
    with suppress(ChessLogicError):  # A twin's condition with arguments is none that the page can choose.
        choice.load()
        found["choice"] = {"game": choice.game, "conditions": choice.conditions}
    return found


def _continued(path: list[Play]) -> list[Play]:
    while path and (following := path[-1].replies or path[-1].threats):
        path = [*path, following[0]]
    return path


def _moves(turn: int, path: list[Play]) -> list[str]:
    """A threat, set play and a series leave out the other side's move."""
    moves = []
    for play in path:
        moves += [NO_MOVE] * (play.side != turn) + play.uci.split()
        turn = 1 - play.side
    return moves
