"""The searches that the page asks for: the computer's move, a problem's solution and settings, last moves and endings."""

from typing import Any

from chesslogic.api.board import solutions
from chesslogic.api.board.lines import PlayedMove
from chesslogic.api.board.mixes import Choice
from chesslogic.api.board.settings import sound_settings
from chesslogic.api.endgames import Estimate, known_moves, material_in
from chesslogic.api.printing import Sheet, printed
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
_MOST_BYTES_UNASKED = 64_000_000


def best_view(choice: Choice, request: Json) -> Json:
    limits = _LEVELS.get(str(request.get("level", "normal")))
    if limits is None:
        raise ChessLogicError(f"a level is one of {', '.join(_LEVELS)}")
    line = line_of(choice.load(), request)
    move = line.game().best(**limits).move
    squares = [square for square in (move.origin, move.target, move.wall) if square]
    return {"uci": move.uci(), "san": line.position.san(move), "squares": squares}


def _intended(request: Json) -> int:
    intended = str(request.get("solutions") or 1)
    if not (intended.isdecimal() and len(intended) < 3 and int(intended)):
        raise ChessLogicError("the number of solutions is from 1 to 99")
    return int(intended)


def solve_view(choice: Choice, request: Json) -> Json:
    """With the page that prints it, and the position `named` as it is where a line begins with it."""
    position = line_of(choice.load(), request).position
    twins = [twin for twin in str(request.get("twins", "")).split(";") if twin.strip()]
    problem = position.problem(str(request.get("stipulation", "")), [twin.strip() for twin in twins])
    wanted = {name: bool(request.get(name)) for name in ("tries", "set_play", "themes")}
    answers = solutions.solved(
        problem, _SOLVING_SECONDS, most=_MOST_SOLUTIONS, intended=_intended(request), **wanted
    )
    sheet = Sheet([printed(problem, answers)])
    shown = [solutions.shown(choice, answer) for answer in answers]
    return {"twins": shown, "sheet": sheet.html(), "named": PlayedMove(position).texts["named"]}


def compose_view(choice: Choice, request: Json) -> Json:
    sketch = line_of(choice.load(), request).position
    stipulation, add = (str(request.get(name, "")).strip() for name in ("stipulation", "add"))
    return sound_settings(sketch, stipulation, add, _intended(request), _SOLVING_SECONDS)


def retract_view(choice: Choice, request: Json) -> Json:
    """Each last move with the line that shows it. A family of very many has the line of one of them."""
    step = line_of(choice.load(), request).step
    found, was_played = step.position.retractions(), step.before and (step.uci, step.before.pieces())
    listed = [*((str(each), each) for each in found.singles), *((str(f), f.example) for f in found.families)]
    rows = [
        {
            "text": text,
            "line": each and {"fen": each.before.fen(), "moves": [each.move.uci()], "at": 0},
            "played": each and (each.move.uci(), each.before.pieces()) == was_played,
        }
        for text, each in listed[:_MOST_LAST_MOVES]
    ]
    return {"total": len(listed), "rows": rows}


class _Large(Exception):
    pass


def ending_view(choice: Choice, request: Json) -> Json:
    """Each move with its value. A large table is built only if the request says `build`."""
    position = line_of(choice.load(), request).position
    if not position.pieces():
        raise ChessLogicError("the board is empty")
    material = material_in(position)

    def on_build(estimate: Estimate) -> None:
        if estimate.size > _MOST_BYTES_UNASKED and not request.get("build"):
            raise _Large(estimate)

    if not (known := known_moves(position)):
        try:
            table = position.rules.endgame(material, on_build=on_build)
        except _Large as large:
            return {"material": material, "needs": str(large)}
        known = table.probe(position), table.moves(position)
    value, moves = known
    rows = [
        {"uci": move.uci(), "san": position.san(move), "result": each.result, "value": str(each)}
        for move, each in moves.items()
    ]
    return {"material": material, "value": str(value), "rows": rows}
