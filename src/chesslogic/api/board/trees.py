"""A game with its variations and notes as plain data, which a page can hold, show and change.

A line is {comments, moves}. A move is as `PlayedMove.written` has it, with its comments, nags and variations.
A tree is its main line, with the game's tags and its result.
"""

import io
from itertools import pairwise
from typing import Any

from chesslogic.api.board.lines import Line, PlayedMove, step_after
from chesslogic.api.board.mixes import Choice
from chesslogic.api.game import Game, Note
from chesslogic.api.reading import numbered_game, read_tags
from chesslogic.formats.pgn.variants import variant_tag
from chesslogic.model.errors import ChessLogicError, MoveError, PositionError
from chesslogic.system.files import decode as decode

Json = dict[str, Any]


def _line_of(game: Game) -> Json:
    moves = [
        PlayedMove(after, before).written
        | {"comments": note.comments, "nags": note.nags, "variations": [*map(_line_of, note.variations)]}
        for (before, after), note in zip(pairwise(game.positions), game.notes[1:], strict=True)
    ]
    return {"comments": game.notes[0].comments, "moves": moves}


def tree_of(game: Game) -> Json:
    return _line_of(game) | {"tags": game.tags, "result": game.result()}


def _played(step: PlayedMove, line: Json, refused: list[str]) -> Game:
    positions, notes = [step.position], [Note([*map(str, line["comments"])])]
    for move in line["moves"]:
        try:
            after = step_after(step, str(move["uci"]))
        except MoveError:
            refused.append(str(move["text"]))
            break
        variations = [_played(step, each, refused) for each in move["variations"]]
        notes.append(Note([*map(str, move["comments"])], [*map(int, move["nags"])], variations))
        positions.append((step := after).position)
    return Game(*positions, notes=notes)


def game_of(first: PlayedMove, tree: Any) -> Game:
    """Each line goes as far as it is legal, and the game's `errors` are the moves that were not."""
    refused: list[str] = []
    try:
        game = _played(first, tree, refused)
        game.take_heading({**tree["tags"]}, str(tree.get("result") or ""), fen_stands=False)
    except (KeyError, TypeError, ValueError, RecursionError):
        raise ChessLogicError("a tree has `tags`, `comments` and `moves`, as `import` gives them") from None
    game.errors = refused
    return game


def _stream(text: str) -> io.StringIO:
    stream = io.StringIO(text)
    stream.name = "PGN"
    return stream


def titles_in(text: str) -> list[str]:
    """One for each game."""
    return [
        ", ".join(
            [f"{tags.get('White', '?')} - {tags.get('Black', '?')}"]
            + [tags[name] for name in ("Event", "Date", "Result") if tags.get(name, "").strip("?.*")]
        )
        for tags in read_tags(_stream(text))
    ]


def game_in(choice: Choice, text: str, number: int) -> Json:
    """With the rules that its tags choose. If they leave a doubt, those under which more of it is legal."""
    tags = next((each for at, each in enumerate(read_tags(_stream(text)), 1) if at == number), {})
    read, faults = list[tuple[Game, Choice]](), []
    for each in choice.for_tag(variant_tag(tags)):
        try:
            read.append((numbered_game(_stream(text), each.load(), number), each))
        except PositionError as error:
            faults.append(error)
        if read and not read[-1][0].errors:
            break
    if not read:
        raise faults[0]
    game, chosen = max(read, key=lambda found: (not found[0].errors, len(found[0].positions)))
    chosen, tree = chosen.giving(game.position.rules), tree_of(game)
    line = Line([PlayedMove(game.positions[0])]).as_json()
    return {
        "line": line | {"moves": [move["uci"] for move in tree["moves"]], "at": len(tree["moves"])},
        "tree": tree,
        "errors": game.errors,
        "choice": {"game": chosen.game, "conditions": chosen.conditions},
    }
