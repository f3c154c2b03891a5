"""Searching one chunk of games. This is the part of a search that runs in each worker."""

import threading
from collections.abc import Callable

from chesslogic.databases.chunks import Chunk
from chesslogic.databases.marking import marked
from chesslogic.databases.openings import Unreadable, opening
from chesslogic.databases.records import ChunkResult, Job, Match, Skipped
from chesslogic.databases.replay import Replay, Unplayable
from chesslogic.language.book import RuleBook
from chesslogic.model.errors import MalformedMoveError, RuleError
from chesslogic.notation.letters import translation
from chesslogic.syntax.moves import parse_move
from chesslogic.syntax.pgn import NULL_MOVES, GameText, scan_games, scan_positions

_ONE_AT_A_TIME = threading.Lock()
"""A Dask worker may run several threads, and an engine's tables are not for sharing between them."""


def search_chunk(job: Job, chunk: Chunk) -> ChunkResult:
    with _ONE_AT_A_TIME:
        return _search_chunk(job, chunk)


def _search_chunk(job: Job, chunk: Chunk) -> ChunkResult:
    text, found, games, plies = chunk.text, list[Match | Skipped](), 0, 0
    line_of = _line_counter(text, chunk.line)
    for games, game in enumerate((scan_positions if chunk.is_position_list else scan_games)(text), 1):
        if job.tags and not all(wanted in _tag(game, name) for name, wanted in job.tags):
            continue
        replay, trouble = Replay(job, game.moves), None
        try:
            _play(job, text, game, replay)
        except Unreadable as cause:
            trouble = cause
        except RuleError as error:
            trouble = Unreadable(f"the query can't be answered: {error.message}", game.start)
        plies += replay.plies
        if replay.hits:
            as_game = (
                f'[SetUp "1"]\n[FEN "{replay.hits[0].fen}"]\n\n{{match}} *'
                if chunk.is_position_list
                else None
            )
            pgn = (as_game or marked(text, game, replay.hits)) if job.with_text else None
            found.append(Match(chunk.file, games, line_of(game.start), game.tags, replay.hits, pgn))
        if trouble:
            found.append(Skipped(chunk.file, games, line_of(trouble.offset), trouble.reason))
    if chunk.flaw:
        found.append(Skipped(chunk.file, games + 1, line_of(len(text)), chunk.flaw))
    return ChunkResult(games, plies, found)


def _play(job: Job, text: str, game: GameText, replay: Replay) -> None:
    if game.flaw and not game.moves:
        raise Unreadable(*game.flaw)
    (context, reading), moves = opening(job.recipe, game), game.moves
    if job.letters:
        table = translation(job.letters)
        moves = [word if word in NULL_MOVES else word.translate(table) for word in moves]
    try:
        replay.run(context, reading.setup, moves)
    except Unplayable as fault:
        reason = f"move {fault.number} {fault.error.message}"
        if not job.letters and _has_foreign_letter(context.book, moves[fault.index]):
            reason += "; for another language's letters, pass --letters, as in --letters de"
        raise Unreadable(reason, game.move_spans(text)[fault.index][0]) from None
    if game.flaw:
        raise Unreadable(*game.flaw)


def _has_foreign_letter(book: RuleBook, move: str) -> bool:
    try:
        written = parse_move(move)
    except MalformedMoveError:
        return False
    return any(symbol and not book.knows(symbol) for symbol in (written.piece, written.promotion))


def _tag(game: GameText, name: str) -> str:
    return next((value.casefold() for tag, value in game.tags.items() if tag.casefold() == name), "")


def _line_counter(text: str, first: int) -> Callable[[int], int]:
    """The line of each offset, which must be asked for in order."""
    last, line = 0, first

    def line_of(offset: int) -> int:
        nonlocal last, line
        last, line = offset, line + text.count("\n", last, offset)
        return line

    return line_of
