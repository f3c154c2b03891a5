"""Searching one chunk of games. This is the part of a search that runs in each worker."""

import threading

from chesslogic.databases.chunks import Chunk
from chesslogic.databases.marking import LETTERS_TAG, marked
from chesslogic.databases.openings import Opening, Unreadable, opening
from chesslogic.databases.records import ChunkResult, Job, Match, Notice, Skipped
from chesslogic.databases.replay import Replay, Unplayable
from chesslogic.language.book import RuleBook
from chesslogic.model.errors import ChessLogicError, MalformedMoveError, RuleError
from chesslogic.notation.dialects import standard_moves
from chesslogic.notation.letters import translation
from chesslogic.syntax.moves import parse_move
from chesslogic.syntax.pgn import NULL_MOVES, GameText, Remark, scan
from chesslogic.syntax.positionlists import scan_positions

_ONE_AT_A_TIME = threading.Lock()
"""A Dask worker may run several threads, and an engine's tables are not for sharing between them."""


def search_chunk(job: Job, chunk: Chunk) -> ChunkResult:
    with _ONE_AT_A_TIME:
        return _ChunkSearch(job, chunk).run()


class _ChunkSearch:
    def __init__(self, job: Job, chunk: Chunk) -> None:
        self.job, self.chunk = job, chunk
        self.found: list[Match | Skipped | Notice] = []
        self.games = self.plies = self.chosen = self.unread = 0
        self._offset, self._line = 0, chunk.line

    def run(self) -> ChunkResult:
        chunk = self.chunk
        for item in (scan_positions if chunk.is_position_list else scan)(chunk.text):
            if isinstance(item, Remark):
                self._notice(item)
                continue
            self.games += 1
            if all(wanted in _tag(item, name) for name, wanted in self.job.tags):
                self.chosen += 1
                self._search(item)
        if chunk.flaw:
            self.found.append(Skipped(chunk.file, self.games + 1, self._line_of(len(chunk.text)), chunk.flaw))
        return ChunkResult(self.games, self.plies, self.chosen, self.unread, self.found)

    def _search(self, game: GameText) -> None:
        job, chunk = self.job, self.chunk
        replay, start, trouble = Replay(job, game.moves), None, None
        try:
            if game.flaw and not game.moves:
                raise Unreadable(*game.flaw)
            start = opening(job.recipe, game)
            for remark in (*(Remark(warning, game.start) for warning in start.warnings), *game.remarks):
                self._notice(remark)
            self._play(game, start, replay)
        except Unreadable as cause:
            trouble = cause
        except RuleError as error:
            trouble = Unreadable(f"the query can't be answered: {error.message}", game.start)
        self.plies += replay.plies
        if start and replay.hits:
            pgn = marked(chunk.text, game, replay.hits, start, job.letters) if job.with_text else None
            self.found.append(
                Match(chunk.file, self.games, self._line_of(game.start), game.tags, replay.hits, pgn)
            )
        if trouble:
            self.unread += not (replay.plies or replay.hits)
            self.found.append(Skipped(chunk.file, self.games, self._line_of(trouble.offset), trouble.reason))

    def _play(self, game: GameText, start: Opening, replay: Replay) -> None:
        book, letters = start.context.book, game.tags.get(LETTERS_TAG) or self.job.letters
        moves = standard_moves(book, game.moves, game.tags)
        if letters:
            try:
                table = translation(letters)
            except ChessLogicError:
                raise Unreadable(f"the {LETTERS_TAG} tag names no language or letters", game.start) from None
            moves = [word if word in NULL_MOVES else word.translate(table) for word in moves]
        try:
            replay.run(start.context, start.setup, moves)
        except Unplayable as fault:
            reason, move = f"move {fault.number} {fault.error.message}", moves[fault.index]
            if move != game.moves[fault.index]:
                reason += f" (written {game.moves[fault.index][:40]})"
            if not letters and _has_foreign_letter(book, move):
                reason += "; for another language's letters, pass --letters, as in --letters de"
            raise Unreadable(reason, game.move_spans(self.chunk.text)[fault.index][0]) from None
        if game.flaw:
            raise Unreadable(*game.flaw)

    def _notice(self, remark: Remark) -> None:
        self.found.append(Notice(self.chunk.file, self._line_of(remark.offset), remark.text))

    def _line_of(self, offset: int) -> int:
        """Counted from the offset last asked for, which is always near."""
        text, last, self._offset = self.chunk.text, self._offset, offset
        self._line += text.count("\n", last, offset) - text.count("\n", offset, last)
        return self._line


def _has_foreign_letter(book: RuleBook, move: str) -> bool:
    try:
        written = parse_move(move)
    except MalformedMoveError:
        return False
    return any(symbol and not book.knows(symbol) for symbol in (written.piece, written.promotion))


def _tag(game: GameText, name: str) -> str:
    return next((value.casefold() for tag, value in game.tags.items() if tag.casefold() == name), "")
