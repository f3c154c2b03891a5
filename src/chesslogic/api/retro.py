"""The answers of `retract`, each as JSON and as text."""

from collections.abc import Sequence
from typing import Any

from chesslogic.api.position import Position
from chesslogic.api.reports import Report
from chesslogic.api.retractions import Family, Retraction, retractions
from chesslogic.model.board import SIDE_NAMES

Line = Sequence[Retraction | Family]
_FIELDS_WITH_RIGHTS, _MOST_NAMED = 4, 8


def reachable(position: Position, time_limit: float | None) -> Report:
    found = position.reachable(time_limit)
    game = found.game and {"movetext": found.game.movetext(), "uci": list(map(str, found.game.moves))}
    data = {"fen": position.fen(), "answer": found.answer, "game": game, "reason": found.reason}
    hint = "no game was found, and nothing rules one out; --time-limit may let the search go on for longer"
    return Report(data, str(found).splitlines(), [hint] * (found.answer == "unknown"))


def line_text(line: Line, with_fen: bool) -> str:
    earliest = line[-1]
    fen = f"  {earliest.before.fen()}" if with_fen and isinstance(earliest, Retraction) else ""
    return " ".join(map(str, line)) + fen


def grouped(lines: Sequence[Line], plies: int) -> dict[str, Any]:
    """One ply's moves and families apart, or else whole lines."""
    if plies > 1:
        return {"lines": [[each.as_json() for each in line] for line in lines]}
    families = [each.as_json() for (each,) in lines if isinstance(each, Family)]
    singles = [each.as_json() for (each,) in lines if isinstance(each, Retraction)]
    return {"retractions": singles, "families": families}


def notes(position: Position, plies: int, count: int, is_complete: bool) -> list[str]:
    """What is worth saying beside a list of so many lines."""
    if not is_complete:
        return [f"incomplete: there are more than these {count}"]
    found, reading = [], position.reading
    if not count:
        last = SIDE_NAMES[1 - position.setup.turn]
        found.append(f"{last} has no last move" if plies == 1 else f"no line goes {plies} plies back")
    if reading.said.fields < _FIELDS_WITH_RIGHTS and (others := _others(position)):
        more = f" and {len(others) - _MOST_NAMED} more" * (len(others) > _MOST_NAMED)
        named = ", ".join(others[:_MOST_NAMED]) + more
        found.append(
            f"with other rights to castle or to capture en passant, the last move might also be {named}"
        )
    return found


def _others(position: Position) -> list[str]:
    """The last moves that are ruled out only by rights which the position's text did not state."""
    with_any_rights, as_stated = retractions(position, has_rights=False), position.retractions()
    return sorted({*map(str, with_any_rights.singles)} - {*map(str, as_stated.singles)})
