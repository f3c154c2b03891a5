"""The searches that the page asks for: the computer's move, a problem's solution, and the last moves."""

from typing import Any

from chesslogic.api.board import solutions
from chesslogic.api.board.mixes import Choice
from chesslogic.api.printing import Sheet, printed
from chesslogic.api.solving import Answer, Solvable
from chesslogic.model.errors import ChessLogicError
from chesslogic.workbench.lines import line_of
from chesslogic.workbench.places import Json

_LEVELS: dict[str, dict[str, Any]] = {
    "easy": {"depth": 2, "time_limit": 5},
    "normal": {"time_limit": 1},
    "strong": {"time_limit": 5},
}
_SOLVING_SECONDS = 45
_MOST_SOLUTIONS, _MOST_LAST_MOVES = 100, 300


def best_view(choice: Choice, request: Json) -> Json:
    limits = _LEVELS.get(str(request.get("level", "normal")))
    if limits is None:
        raise ChessLogicError(f"a level is one of {', '.join(_LEVELS)}")
    line = line_of(choice.load(), request)
    move = line.game().best(**limits).move
    squares = [square for square in (move.origin, move.target, move.wall) if square]
    return {"uci": move.uci(), "san": line.position.san(move), "squares": squares}


def _solved(choice: Choice, request: Json) -> tuple[Solvable, list[Answer]]:
    position, intended = line_of(choice.load(), request).position, str(request.get("solutions") or 1)
    if not (intended.isdecimal() and len(intended) < 3 and int(intended)):
        raise ChessLogicError("the number of solutions is from 1 to 99")
    twins = [twin for twin in str(request.get("twins", "")).split(";") if twin.strip()]
    problem = position.problem(str(request.get("stipulation", "")), [twin.strip() for twin in twins])
    wanted = {name: bool(request.get(name)) for name in ("tries", "set_play")}
    return problem, solutions.solved(
        problem, _SOLVING_SECONDS, most=_MOST_SOLUTIONS, intended=int(intended), **wanted
    )


def solve_view(choice: Choice, request: Json) -> Json:
    """With the page that prints it."""
    problem, answers = _solved(choice, request)
    sheet = Sheet()
    sheet.problems.append(printed(problem, answers))
    return {"twins": [solutions.shown(choice, answer) for answer in answers], "sheet": sheet.html()}


def retract_view(choice: Choice, request: Json) -> Json:
    """Each last move with the line that shows it. A family of very many has the line of one of them."""
    found = line_of(choice.load(), request).position.retractions()
    listed = [*((str(each), each) for each in found.singles), *((str(f), f.example) for f in found.families)]
    rows = [
        {"text": text, "line": each and {"fen": each.before.fen(), "moves": [each.move.uci()], "at": 0}}
        for text, each in listed[:_MOST_LAST_MOVES]
    ]
    return {"total": len(listed), "rows": rows}
