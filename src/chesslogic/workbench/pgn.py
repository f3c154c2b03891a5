"""Games into the page and out of it."""

from base64 import b64decode

from chesslogic.api.board import trees
from chesslogic.api.board.mixes import Choice
from chesslogic.api.game import Game
from chesslogic.model.errors import ChessLogicError
from chesslogic.workbench.lines import line_of
from chesslogic.workbench.places import Json


def _game(choice: Choice, request: Json) -> Game:
    steps = line_of(choice.load(), request).steps
    if "tree" in request:
        return trees.game_of(steps[0], request["tree"])
    return Game(*(step.position for step in steps))


def export_view(choice: Choice, request: Json) -> Json:
    game = _game(choice, request)
    if game.errors:
        raise ChessLogicError(f"the move {game.errors[0]} doesn't fit the rules")
    return {"pgn": game.pgn()}


def tree_view(choice: Choice, request: Json) -> Json:
    """The same game under rules that have changed."""
    game = _game(choice, request)
    return {"tree": trees.tree_of(game), "refused": game.errors}


def decoded(request: Json) -> Json:
    try:
        return {"text": trees.decode(b64decode(str(request.get("bytes", "")), validate=True))}
    except ValueError:
        raise ChessLogicError("a file's `bytes` are in Base64") from None


def import_view(choice: Choice, request: Json) -> Json:
    """The game with a `number`, or the only one. Of several, their titles."""
    text, number = str(request.get("text", "")), request.get("number")
    if not isinstance(number, int) or number < 1:
        titles, number = trees.titles_in(text), 1
        if not titles:
            raise ChessLogicError("there is no game in this text")
        if titles[1:]:
            return {"titles": titles}
    return trees.game_in(choice, text, number)
