"""Searching one chunk of games. This is the part of a search that runs in each worker."""

import re
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from chesslogic.formats.pgn.moves import LETTERS_TAG, refusal, respelt
from chesslogic.formats.pgn.start_positions import StartPosition, Unreadable, start_position
from chesslogic.formats.pgn.variants import variant_tag
from chesslogic.formats.pgn.writer import numbered_move
from chesslogic.language.dialects import Dialect
from chesslogic.model.errors import MoveError, RuleError
from chesslogic.model.tags import RESULT, folded
from chesslogic.runtime.states import State
from chesslogic.search.replay.accelerator import Accelerator, accelerator
from chesslogic.search.replay.chunks import Chunk, LineCounter
from chesslogic.search.replay.driver import NativeMatcher
from chesslogic.search.replay.matcher import Replayed
from chesslogic.search.replay.matches import marked
from chesslogic.search.replay.records import ChunkResult, Hit, Job, Match, Notice, Skipped
from chesslogic.syntax.movetext import WrittenLine, WrittenMove, read_line, variations_of
from chesslogic.syntax.pgn import PLAIN_HEAD, GameText, Remark, plain_game, plain_tags, result_of, scan

_ONE_AT_A_TIME = threading.Lock()
"""A Dask worker may run several threads, and an engine's tables are not for sharing between them."""
_NO_TAGS: Mapping[str, str] = {}


def search_chunk(job: Job, chunk: Chunk) -> ChunkResult:
    with _ONE_AT_A_TIME:
        return _ChunkSearch(job, chunk).run()


class _Start(NamedTuple):
    """What the quick path needs for the games that begin alike."""

    position: StartPosition
    native: NativeMatcher
    state: State
    reads_tags: bool


class _ChunkSearch:
    def __init__(self, job: Job, chunk: Chunk) -> None:
        self.job, self.chunk, self.text = job, chunk, chunk.text
        self.result = ChunkResult(chunk.line == 1, chunk.bytes_read)
        self._line_of = LineCounter(chunk)
        self._starts: dict[tuple[str, str], _Start | None] = {}
        self._used: set[Accelerator] = set()

    def run(self) -> ChunkResult:
        chunk, result = self.chunk, self.result
        if chunk.is_position_list:
            for record in chunk.positions():
                self._take(record)
        else:
            self._games()
        if chunk.flaw:
            line = self._line_of(len(self.text))
            result.found.append(Skipped(chunk.file, result.games + 1, line, chunk.flaw))
        for each in self._used:
            each.keep()
        return result

    def _games(self) -> None:
        text, at, may_hurry = self.text, 0, not self.job.letters and self.job.native is not False
        while at < len(text):
            head = PLAIN_HEAD.match(text, at) if may_hurry else None
            at = (head and self._take_quickly(head)) or self._take_next(at)

    def _take_next(self, at: int) -> int:
        """Gives the place after the game."""
        for item in scan(self.text, at):
            if isinstance(item, GameText):
                self._take(item)
                return item.end
            self._notice(item)
        return len(self.text)

    def _take_quickly(self, head: re.Match[str]) -> int:
        """The same for a game that is plainly written and has no fault. 0 leaves it to `_take_next`."""
        job, result = self.job, self.result
        tags = plain_tags(head) if job.tags or head["odd"] else _NO_TAGS
        asked = folded(tags) if job.tags else _NO_TAGS
        is_chosen = not job.tags or all(test.answer(asked) for test in job.tags)
        if LETTERS_TAG in tags or (job.tags and RESULT not in asked):
            return 0
        start = self._start((variant_tag(tags), tags.get("FEN", "")) if is_chosen else ("", ""))
        end = start.native.read(self.text, head.end(), job.variations and is_chosen) if start else -1
        # Another game may begin at a line with a first move.
        if start is None or end < 0 or self.text.find("\n1.", head.end(), end) >= 0:
            return 0
        if is_chosen:
            if start.reads_tags and RESULT not in (asked := asked or folded(plain_tags(head))):
                return 0
            word = start.native.word
            replayed = start.native.replay_read(job, start.state, word, asked)
            if replayed is None:
                return 0
            pgn = None
            if replayed.hits and job.with_text:
                if (game := plain_game(head, end)) is None:
                    return 0
                moves = [WrittenMove(move, ply) for ply, move in enumerate(game.moves, 1)]
                pgn = marked(WrittenLine(moves=moves), game, replayed.hits, "", start.position, None)
            result.read += 1
            result.plies += replayed.plies
            if replayed.hits and job.only_counts:
                result.counted += 1
            elif replayed.hits:
                hits, line = self._hits(start.position, replayed, word), self._line_of(head.start("tags"))
                match = Match(self.chunk.file, result.games + 1, line, plain_tags(head), hits, pgn)
                result.found.append(match)
        result.games += 1
        return end

    def _start(self, key: tuple[str, str]) -> _Start | None:
        """For a Variant and a FEN. None until there is machine code, and where there is something to remark on."""
        if key in self._starts:
            return self._starts[key]
        game = GameText(0)
        game.tags = dict(zip(("Variant", "FEN"), key, strict=True))
        try:
            start = start_position(self.job.recipe, game)
            if not start.warnings and Dialect.ICCS not in start.context.ruleset.dialects:
                speeder, native = self._accelerated(start)
                if native is None:
                    return None
                state = native.engine.state(start.setup)
                self._starts[key] = _Start(start, native, state, speeder.matcher.reads_tags)
        except (Unreadable, RuleError):
            pass
        return self._starts.setdefault(key, None)

    def _accelerated(self, start: StartPosition) -> tuple[Accelerator, NativeMatcher | None]:
        job = self.job
        speeder = accelerator(start.context, job.query, job.either_colour)
        self._used.add(speeder)
        # In a list of positions, the size says little about the query's work.
        is_main = start.context.ruleset.recipe == job.recipe and not self.chunk.is_position_list
        return speeder, speeder.native(start.setup, job.native, max(job.size, len(self.text)) * is_main)

    def _take(self, game: GameText) -> None:
        self.result.games += 1
        tags = folded(game.tags)
        if game.result:
            tags.setdefault(RESULT, result_of(game))
        if all(test.answer(tags) for test in self.job.tags):
            self._search(game, tags)

    def _search(self, game: GameText, tags: Mapping[str, str]) -> None:
        job, file, result, plies = self.job, self.chunk.file, self.result, self.result.plies
        hits, marks, start, trouble = list[Hit](), list[int](), None, None
        try:
            if game.flaw and not game.moves:
                raise Unreadable(*game.flaw)
            start = start_position(job.recipe, game)
            for remark in (*(Remark(warning, game.start) for warning in start.warnings), *game.remarks):
                self._notice(remark)
            self._find(game, start, tags, hits, marks)
        except Unreadable as cause:
            trouble = cause
        except RuleError as error:
            trouble = Unreadable(f"the query can't be answered: {error.message}", game.start)
        if start and hits:
            line = read_line(self.text, game) if job.with_text else None
            pgn = marked(line, game, marks, hits[0].fen, start, job.letters) if line else None
            result.found.append(Match(file, result.games, self._line_of(game.start), game.tags, hits, pgn))
        if trouble:
            result.found.append(Skipped(file, result.games, self._line_of(trouble.offset), trouble.reason))
        result.read += not trouble or result.plies > plies or bool(hits)

    def _find(
        self, game: GameText, start: StartPosition, tags: Mapping[str, str], hits: list[Hit], marks: list[int]
    ) -> None:
        """Add the hits, and their places in the text. A fault in the main line waits for the variations."""
        main, fault = self._replay(game, start, game.moves, tags, 0)
        hits += self._hits(start, main, game.moves.__getitem__)
        spans = game.move_spans(self.text) if fault or (hits and self.job.with_text) else []
        marks += (spans[ply - 1][1] if ply else 0 for ply in main.hits if self.job.with_text)
        for moves, shared in variations_of(read_line(self.text, game)) if self.job.variations else ():
            if hits and not self.job.every_position:
                break
            words = [move.text for move in moves]
            replayed, reason = self._replay(game, start, words, tags, shared + 1)
            found = self._hits(start, replayed, words.__getitem__)
            hits += (hit._replace(move=f"({hit.move})") for hit in found)
            marks += (moves[ply - 1].end for ply in replayed.hits)
            if isinstance(replayed.error, RuleError):
                raise replayed.error
            if reason and replayed.plies >= shared:
                self._notice(Remark(f"in a variation, {reason}", moves[replayed.plies].end))
        if isinstance(main.error, RuleError):
            raise main.error
        if fault:
            raise Unreadable(fault, spans[main.plies][0])
        if game.flaw:
            raise Unreadable(*game.flaw)

    def _replay(
        self, game: GameText, start: StartPosition, words: Sequence[str], tags: Mapping[str, str], first: int
    ) -> tuple[Replayed, str]:
        """With what is wrong with a move, if one can't be played."""
        job, ruleset = self.job, start.context.ruleset
        moves, (speeder, native) = respelt(ruleset, game, words, job.letters), self._accelerated(start)
        replayed = native.replay(job, start.setup, moves, tags, first) if native else None
        if replayed is None:
            began = time.perf_counter()
            replayed = speeder.matcher.replay(job, start.setup, moves, tags, first)
            speeder.seconds_in_python += time.perf_counter() - began
        self.result.plies += max(0, replayed.plies - max(0, first - 1))
        if not isinstance(replayed.error, MoveError):
            return replayed, ""
        at, has_letters = replayed.plies, bool(job.letters or game.tags.get(LETTERS_TAG))
        move = numbered_move(replayed.engine, replayed.state(at), moves[at])
        return replayed, refusal(ruleset, move, words[at], replayed.error, has_letters)

    def _hits(self, start: StartPosition, replayed: Replayed, word: Callable[[int], str]) -> list[Hit]:
        engine, hits = replayed.engine, []
        for ply in replayed.hits:
            move = numbered_move(engine, replayed.state(ply - 1), word(ply - 1)) if ply else None
            fen = start.context.writer.fen(engine.setup(replayed.state(ply))) if self.job.with_fens else ""
            hits.append(Hit(ply, f"{move.label} {move.text}" if move else "", fen))
        return hits

    def _notice(self, remark: Remark) -> None:
        self.result.found.append(Notice(self.chunk.file, self._line_of(remark.offset), remark.text))
