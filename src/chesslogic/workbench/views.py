"""What the page asks about a position, as JSON. These run in worker processes, and hold no rules of their own."""

from chesslogic.api.board import choices, display, setups
from chesslogic.api.board.description import described
from chesslogic.api.board.lines import Line, PlayedMove, start_of
from chesslogic.api.board.mixes import Choice
from chesslogic.api.position import Position
from chesslogic.model.errors import ChessLogicError, PositionError
from chesslogic.workbench.lines import line_of
from chesslogic.workbench.places import Json, error_of, place_of

_MOST_ROWS = 500


def rules_view(choice: Choice, request: Json) -> Json:
    return described(choice.load())


def board_view(choice: Choice, request: Json) -> Json:
    """The position after an edit or a move, with all that the board shows."""
    rules = choice.load()
    line = line_of(rules, request)
    notice = line.notice
    if request.get("edit"):
        edited = _edited(line.position, request["edit"])
        line = line if edited.setup == line.position.setup else Line([PlayedMove(edited)])
    if request.get("move"):
        line = line.played(str(request["move"]))
    position, last = line.position, line.step.move
    view: Json = display.pieces_shown(position) | {"turn": position.turn, "notice": notice, "moves": []}
    if request.get("glance"):  # The pieces alone, for a move whose wall is yet to be placed.
        return view
    view |= {
        **line.step.texts,
        "line": line.as_json(),
        "score": line.score(),
        "start": start_of(rules).texts["named"],
        "last": [last.origin, last.target] if last else [],
    }
    try:
        view |= {
            "castling": setups.castling_rights(position),
            "moves": choices.offered(position),
            "changed": line.step.changed_squares(),
            **_standing(line),
        }
        view |= {
            "warnings": position.warnings(),
            **display.selection_shown(position, request.get("selected")),
        }
    except ChessLogicError as error:
        view["problem"] = error_of(error)
    return view


def _edited(position: Position, edit: Json) -> Position:
    origin, target, *names = (str(edit.get(key) or "") for key in ("from", "to", "piece", "side", "obstacle"))
    if "castling" in edit:
        if not isinstance(edit["castling"], list):
            raise PositionError("castling rights are a list of squares")
        return setups.with_rights(position, [*map(str, edit["castling"])])
    if "flag" in edit:
        return setups.with_flag_changed(position, target, str(edit["flag"]))
    if edit.get("turn"):
        return setups.with_turn_changed(position)
    if edit.get("clear"):
        return setups.cleared(position)
    piece, owner = setups.code_named(position, *names), str(edit.get("owner") or "")
    return setups.rearranged(position, origin, target, piece, edit.get("board"), owner)


def _standing(line: Line) -> Json:
    """An empty board on which nothing can be played has no result."""
    position, check = line.position, line.position.is_check()
    is_void = not (line.at or position.pieces() or position.legal_moves())
    ended = None if is_void else line.outcome()
    outcome = ended or (None if is_void else line.game().outcome(claim=True))
    return {
        "status": f"{outcome}" if outcome else "check" if check else None,
        "check": check,
        "checked": display.royals_in_check(position) if check else [],
        "outcome": outcome and {**outcome._asdict(), "claimed": not ended},
    }


def why_view(choice: Choice, request: Json) -> Json:
    position = line_of(choice.load(), request).position
    origin, target, piece, side = (str(request.get(key)) for key in ("from", "to", "piece", "side"))
    explanation, out_of_turn = choices.why(position, origin, target, piece, side)
    return {
        "holds": explanation.holds,
        "out_of_turn": out_of_turn,
        "summary": explanation.summary,
        "reasons": [{**reason.as_json(), "place": place_of(reason.rule)} for reason in explanation.reasons],
    }


def ask_view(choice: Choice, request: Json) -> Json:
    game = line_of(choice.load(), request).game()
    return display.answer_shown(game, str(request.get("query", "")), _MOST_ROWS)
