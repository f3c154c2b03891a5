"""The same search as `matcher`'s, in machine code. A game that it can't finish is left to that, which says why."""

import codecs
import time
from array import array
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

from chesslogic.compiler.game import CompiledGame
from chesslogic.compiler.piece_set import PieceSet
from chesslogic.formats.san.notation import MoveNotation
from chesslogic.kernel.history import History
from chesslogic.kernel.scratch import HALTED
from chesslogic.model.errors import MoveError, RuleError
from chesslogic.model.setup import Setup
from chesslogic.model.tags import TagTest
from chesslogic.queries.written import with_moves_read
from chesslogic.runtime.engine import Engine
from chesslogic.runtime.records import NativeRecord
from chesslogic.runtime.states import State
from chesslogic.runtime.tiers import NATIVE_SPEED, Tier
from chesslogic.search.problems.tt import FEWEST_SLOTS
from chesslogic.search.replay.codegen import write_query
from chesslogic.search.replay.lexicon import Lexicon
from chesslogic.search.replay.matcher import Matcher, Replayed, played
from chesslogic.search.replay.movetext import LEXICON_SLOTS, MOST_MOVES, NEW_WORD, TEXT_BYTES, Movetext
from chesslogic.search.replay.records import Job
from chesslogic.search.replay.replayer import ENTRIES, NO_NUMBER, Replay
from chesslogic.solver.division import Divider

if TYPE_CHECKING:
    from chesslogic.search.replay.searches import Searches

_TABLE_SLOTS = 1 << 16
"""Few positions of one game's search come again in another's, so a table that the processor can hold is best."""


def _as_strangers(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return "\x7f" * (error.end - error.start), error.end


codecs.register_error("chesslogic-strangers", _as_strangers)


class NativeMatcher:
    """A query compiled for one piece set. It serves one thread, once it `is_ready`."""

    def __init__(self, matcher: Matcher, piece_set: PieceSet, searches: "Searches | None") -> None:
        viewers, self._tag_tests = len(matcher.tests), list[TagTest]()
        query = with_moves_read(piece_set.ruleset, matcher.node)
        write = partial(write_query, query, viewers, self._tag_tests)
        self.engine = Engine(CompiledGame(piece_set, Divider(matcher.context.solver), write))
        self.engine.tiers.search = ENTRIES
        self._notation, self.is_ready = MoveNotation(self.engine), False
        memory, self._blank = self.engine.compiled.memory, bytes(self.engine.states.size)
        slots = _TABLE_SLOTS if searches else FEWEST_SLOTS
        self._source, self._replay = NativeRecord(memory, Movetext), NativeRecord(memory, Replay, slots)
        self._replay.fill(viewers=viewers, tt={"size": FEWEST_SLOTS, "largest_size": slots})
        if searches:
            self._replay.fill(searches=searches.fields(self.engine))
        self._states_at = self._replay.span("history").start + memory.layout(History).fields["states"].offset
        self._fields = {name: self._source.words(name) for name in Movetext.__slots__}
        self._facts, self._hits = self._replay.words("facts"), self._replay.words("hits")
        self._text, self._learnt, self._began = "", 0, 0.0
        self._code: object = None

    def get_ready(self, native: bool | None, work: float) -> None:
        """Take up the tier that is deserved by that much work, and by what has been done since the first."""
        tiers = self.engine.tiers
        work += NATIVE_SPEED * (time.process_time() - self._began) if self.is_ready else 0
        if tiers.choose(ENTRIES, native, work) > Tier.PYTHON and tiers.codes[ENTRIES] is not self._code:
            if not self.is_ready:
                self.lexicon, self._began = Lexicon(self._notation), time.process_time()
            self._code, self._session, self.is_ready = (
                tiers.codes[ENTRIES],
                tiers.session(ENTRIES, True),
                True,
            )

    def read(self, text: str, at: int, has_variations: bool) -> int:
        """Take in plain movetext. Gives the place after its result, or a negative number if it is not plain."""
        if text is not self._text:
            if len(text) + 3 > TEXT_BYTES:
                return -1
            self._text, data = text, text.encode("ascii", "chesslogic-strangers") + b"\n\0\0"
            start = self._source.span("text").start
            self._source.block[start : start + len(data)] = data
        read = self._session.read_movetext
        while (end := read(self._blank, self._source.argument, at, has_variations)) == NEW_WORD:
            self._learn(self.word(self._fields["count"][0]))
        return end

    def _learn(self, word: str) -> None:
        keys, slot = self._fields["keys"], self._fields["new_slot"][0]
        self._fields["meanings"][slot] = self.lexicon.plain(word)
        keys[slot], self._learnt = self._fields["new_key"][0], self._learnt + 1
        if self._learnt > LEXICON_SLOTS // 2:
            keys[:LEXICON_SLOTS], self._learnt = array("q", bytes(8 * LEXICON_SLOTS)), 0

    def word(self, index: int) -> str:
        """Of the text that was last read."""
        return self._text[self._fields["starts"][index] : self._fields["ends"][index]]

    def replay(
        self, job: Job, setup: Setup, moves: Sequence[str], tags: Mapping[str, str], first: int
    ) -> Replayed | None:
        """Of moves that were read some other way."""
        if len(moves) > MOST_MOVES:
            return None
        self._fields["written"][: len(moves)] = array("q", [self.lexicon[move] for move in moves])
        self._fields["count"][0] = len(moves)
        return self.replay_read(job, self.engine.state(setup), moves.__getitem__, tags, first)

    def replay_read(
        self, job: Job, start: State, word: Callable[[int], str], tags: Mapping[str, str], first: int = 0
    ) -> Replayed | None:
        """Of the moves that have been taken in. Python plays each that the kernel can't settle."""
        session, count = self._session, self._fields["count"][0]
        replay, source = self._replay.argument, self._source.argument
        for at, test in enumerate(self._tag_tests):
            answer = test.answer(tags)
            self._facts[at] = NO_NUMBER if answer is None else answer
        ply = session.play_on(start, replay, source, 0, 0)
        while ply < count and not session.status[0]:
            try:
                move, state = played(self.engine, self._notation.play, self._state(ply), word(ply))
            except (MoveError, RuleError):
                return None
            ply = session.play_on(state, replay, source, ply + 1, move.word if move else 0)
        if not session.status[0]:
            lasting = min(job.lasting, count + 2)
            hits = session.find_hits(start, replay, first, lasting, job.every_position)
        if not (fault := session.status[0]):
            return Replayed(self.engine, self._state, count, self._hits[:hits].tolist())
        self._session = self.engine.tiers.session(ENTRIES, True)
        if fault == HALTED and not isinstance(error := self.engine.error(fault), RuleError):
            raise KeyboardInterrupt if type(error) is TimeoutError else error
        return None

    def _state(self, ply: int) -> State:
        size = len(self._blank)
        at = self._states_at + ply * size
        return self._replay.block[at : at + size]
