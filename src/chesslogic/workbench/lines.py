"""The line of play that a request is about. The page holds it, so that the server remembers nothing of a tab."""

from contextlib import suppress
from typing import Any

from chesslogic.api.board.lines import Line, PlayedMove, start_of, step_after, step_at
from chesslogic.api.board.named import salvaged
from chesslogic.api.rule_set import RuleSet
from chesslogic.model.errors import ChessLogicError, PositionError
from chesslogic.workbench.places import Json

_UNDO = "Undo brings it back once it does."


def _texts(request: Json) -> list[str]:
    return [str(text) for text in (request.get("named"), request.get("fen")) if text]


def _first_fit(rules: RuleSet, request: Json) -> PlayedMove:
    *others, last = _texts(request) or ["start"]
    for text in others:
        with suppress(PositionError):
            return step_at(rules, text)
    return step_at(rules, last)


def replayed(rules: RuleSet, given: Any, as_far_as_legal: bool = False) -> Line:
    moves, at = (given.get("moves", []), given.get("at")) if isinstance(given, dict) else (None, None)
    if not isinstance(moves, list) or not isinstance(at, int | None):
        raise ChessLogicError("a line has a `fen`, a list of `moves`, and the number `at` of those played")
    steps, notice = [_first_fit(rules, given)], None
    for text in moves:
        try:
            steps.append(step_after(steps[-1], str(text)))
        except ChessLogicError:
            if not as_far_as_legal:
                raise
            notice = f"The move {text} no longer fits the rules, so the move list is cut. {_UNDO}"
            break
    return Line(steps, len(steps) - 1 if at is None else max(0, min(at, len(steps) - 1)), notice)


def line_of(rules: RuleSet, request: Json) -> Line:
    """A request's `line`, or else its position. If the rules were `reloaded`, as much of these as still fits."""
    if request.get("reloaded"):
        return _rescued(rules, request)
    if request.get("line"):
        return replayed(rules, request["line"])
    return Line([_first_fit(rules, request)])


def _rescued(rules: RuleSet, request: Json) -> Line:
    notice, given = None, request.get("line")
    if given:
        with suppress(PositionError):
            line = replayed(rules, given, as_far_as_legal=True)
            if line.at == given.get("at") or not (line.notice and _texts(request)):
                return line
        notice = f"The move list no longer fits the rules, so the position stands alone. {_UNDO}"
    try:
        return Line([_first_fit(rules, request if _texts(request) else given or {})], 0, notice)
    except PositionError as error:
        rest = salvaged(rules, str(request.get("named")))
        kept = ", so a part of it is left out" if rest else ""
        notice = f"The position no longer fits the rules ({error.message}){kept}. {_UNDO}"
        return Line([PlayedMove(rest) if rest else start_of(rules)], 0, notice)
