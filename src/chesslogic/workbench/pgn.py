"""Games into the page and out of it."""

import io
import warnings
from itertools import islice, takewhile

from chesslogic.api.board.lines import Line, PlayedMove
from chesslogic.api.board.mixes import Choice
from chesslogic.api.game import Game
from chesslogic.api.reading import read_games
from chesslogic.api.rule_set import RuleSet
from chesslogic.model.errors import ChessLogicError
from chesslogic.workbench.lines import line_of
from chesslogic.workbench.places import Json

_MOST_GAMES = 200


def export_view(choice: Choice, request: Json) -> Json:
    """The line takes the tags of the game that was `loaded`, and its notes for as far as they share their moves."""
    rules = choice.load()
    game = Game(*(step.position for step in line_of(rules, request).steps))
    loaded, _ = _games_in(str(request.get("loaded", "")), rules)
    return {"pgn": (_continued(loaded[0], game) if loaded else game).pgn()}


def _continued(old: Game, new: Game) -> Game:
    pairs = zip(old.positions, new.positions, strict=False)
    shared = sum(1 for _ in takewhile(lambda pair: pair[0].fen() == pair[1].fen(), pairs))
    if shared > 1:  # With no move in common, it is another game.
        while len(old.notes) > shared:
            old.undo()
        old.reopen()
        new.tags, new.notes[:shared] = old.tags, old.notes
    return new


def _games_in(text: str, rules: RuleSet) -> tuple[list[Game], list[str]]:
    """With the warnings."""
    stream = io.StringIO(text)
    stream.name = "PGN"
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        games = list(islice(read_games(stream, rules), _MOST_GAMES))
    return games, [str(each.message) for each in caught]


def import_view(choice: Choice, request: Json) -> Json:
    """Each game as a line, with the rules that its Variant tag chooses."""
    games, faults = _games_in(str(request.get("text", "")), choice.load())
    if not games:
        raise ChessLogicError(faults[0] if faults else "there is no game in this text")
    return {"games": [_game(game, choice.giving(game.position.rules)) for game in games]}


def _game(game: Game, choice: Choice) -> Json:
    steps = [PlayedMove(position, position.last_move) for position in game.positions]
    players = " - ".join(game.tags.get(side, "?") for side in ("White", "Black"))
    return {
        "title": ", ".join([players, *(game.tags[tag] for tag in ("Event", "Result") if tag in game.tags)]),
        "line": Line(steps, len(steps) - 1).as_json(),
        "pgn": game.pgn(),
        "errors": game.errors,
        "choice": {"game": choice.game, "conditions": choice.conditions},
    }
