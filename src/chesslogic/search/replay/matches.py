"""A matching game as PGN, with a comment at each match. Its moves keep their spelling, and need not be legal."""

from collections.abc import Iterator, Sequence
from itertools import count

from chesslogic.formats.pgn.moves import LETTERS_TAG, respelt
from chesslogic.formats.pgn.start_positions import StartPosition
from chesslogic.formats.pgn.writer import heading, numbered_move
from chesslogic.model.errors import ChessLogicError
from chesslogic.model.tags import DECIDED
from chesslogic.search.replay.matcher import played
from chesslogic.syntax.movetext import WrittenLine, WrittenMove, game_text, variations_of
from chesslogic.syntax.pgn import GameText, result_of

_MARK = "match"


def marked(
    line: WrittenLine,
    game: GameText,
    places: Sequence[int],
    fen: str,
    start: StartPosition,
    letters: str | None,
) -> str:
    """`places` are where the matching moves end; 0 for the first position. `fen` serves a position from a list."""
    ends = set(places)
    if 0 in ends:
        line.comments.insert(0, _MARK)
    for moves, shared in [(line.moves, 0), *variations_of(line)]:
        numbers = _numbers(start, game, moves, letters)
        for move, (number, is_blacks) in [*zip(moves, numbers, strict=False)][shared:]:
            move.number, move.is_blacks = number, is_blacks
            if move.end in ends:
                move.comments.insert(0, _MARK)
    tags = {"FEN": fen} if game.record else ({LETTERS_TAG: letters} if letters else {}) | game.tags
    result = tags["Result"] if tags.get("Result") in DECIDED else result_of(game) or "*"
    return game_text(heading(start, tags, fen_stands=True), line, result).rstrip("\n")


def _numbers(
    start: StartPosition, game: GameText, moves: list[WrittenMove], letters: str | None
) -> Iterator[tuple[int, bool]]:
    """Each move's number, and whether it is Black's. The moves are played only if a side may move again."""
    context, first = start.context, start.setup
    if not context.ruleset.rules_of("again"):
        yield from ((ply // 2, ply % 2 == 1) for ply in count(2 * first.number + first.turn))
    engine = context.engine(first)
    state = engine.state(first)
    for word in respelt(context.ruleset, game, [move.text for move in moves], letters):
        move = numbered_move(engine, state, word)
        yield move.number, move.is_blacks
        try:
            state = played(engine, context.notation(engine).play, state, word)[1]
        except ChessLogicError:  # The search has reported it.
            state = engine.states.passed(state)
