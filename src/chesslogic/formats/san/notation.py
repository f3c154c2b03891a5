"""Finding the legal move that a text means, and writing a move in algebraic notation."""

import re
from collections.abc import Iterable
from functools import lru_cache

from chesslogic.formats.san.patterns import CastlingNames, MovePattern, meant, pattern_of
from chesslogic.kernel.entry_points import (
    COORDINATES,
    DROP,
    FORM_SHIFT,
    LONG_CASTLING,
    SHORT_CASTLING,
    with_target,
    written_as,
)
from chesslogic.kernel.entry_points import written as replay_number
from chesslogic.model.board import FILE_LETTERS, NOWHERE
from chesslogic.model.errors import AmbiguousMoveError, IllegalMoveError
from chesslogic.runtime.engine import Engine
from chesslogic.runtime.moves import WORD, EngineMove
from chesslogic.runtime.states import State
from chesslogic.syntax.moves import MoveText

_MOST_TEXTS, _MOST_OPTIONS = 20_000, 12
_AROUND_TARGET = re.compile(
    r"([A-Z]@|[A-Z]?(?:[a-w](?:[1-9][0-9]?)?|(?<=[A-Z])[1-9][0-9]?)?x?)([a-w][0-9]+)((?:=[A-Z]|[a-z])?[+#]?)"
)


def _may_matter(pattern: MovePattern, move: EngineMove) -> bool:
    """Whether a move may be meant, or share its name with one that is. Naming is slow, so the others go first."""
    code, origin, *_ = move.action
    if pattern.otherwise or NOWHERE in (pattern.target, move.end, origin):
        return True
    return pattern.may_mean(code >> 1) and pattern.origins >> origin & 1 == 1


class MoveNotation:
    """Reads and writes the moves of one engine's positions."""

    def __init__(self, engine: Engine) -> None:
        self.engine, self.ruleset = engine, engine.ruleset
        self._learnt = lru_cache(_MOST_TEXTS)(self._learn)
        self.number_of = lru_cache(_MOST_TEXTS)(self._number_of)
        self._by_frame: dict[tuple[str, str], int] = {}
        self._listed = lru_cache(1)(self._list)  # A position's moves are written one by one.

    def play(self, state: State, text: str) -> tuple[EngineMove, State]:
        """The move that a text means, and the state after it. The kernel finds an ordinary one by itself."""
        number = self.number_of(text)
        played = number and not number >> FORM_SHIFT and self.engine.replay(state, number)
        return played or self._search(state, self._learnt(text)[0])

    def _number_of(self, text: str) -> int:
        """A move as `kernel.entry_points` takes it; 0 if only `play` can settle it.

        Of the moves that differ only in their target, the grammar reads the first.
        """
        parts = _AROUND_TARGET.fullmatch(text)
        target = self.ruleset.board.by_name.get(parts[2]) if parts else None
        if not parts or target is None:
            return self.number_by_grammar(text)
        if (number := self._by_frame.get(frame := (parts[1], parts[3]))) is None:
            number = self._by_frame[frame] = self.number_by_grammar(text)
        return number and with_target(number, target)

    def number_by_grammar(self, text: str) -> int:
        pattern, number = self._learnt(text)
        written, kinds = pattern.written, self.engine.compiled.piece_set.own_kinds
        if number or self.engine.moves.naming.has_parts or written.via or written.promotes or written.demotes:
            return number
        has_aliases = pattern.alias_kinds or pattern.alias_promotions
        if pattern.may_pass or pattern.otherwise or has_aliases:
            return 0
        # The kernel tells castlings apart by their wings alone.
        if written.castles and not (written.promotion or pattern.castlings.by_length):
            return written_as(SHORT_CASTLING if written.castles == "O-O" else LONG_CASTLING)
        if written.drop and pattern.kind and not written.promotion:
            return written_as(DROP, kinds[pattern.kind], self.ruleset.board.size, pattern.target)
        if written.is_coordinates and not (written.takes or written.plus):
            origin = pattern.origins.bit_length() - 1
            return written_as(COORDINATES, kinds[pattern.promotion], origin, pattern.target)
        return 0

    def _learn(self, text: str) -> tuple[MovePattern, int]:
        """A text's pattern, and its number if it is an ordinary algebraic move."""
        pattern, piece_set = pattern_of(self.ruleset, text), self.engine.compiled.piece_set
        written, kinds = pattern.written, (pattern.kind, pattern.promotion or pattern.kind)
        if (
            any((written.drop, written.via, written.promotes, written.demotes, written.is_coordinates))
            or self.engine.moves.naming.has_parts
            or (pattern.kind in pattern.alias_kinds and len(pattern.alias_kinds) > 1)
            # The kernel counts files and ranks along the board's axes.
            or (self.ruleset.board.is_hexagonal and (written.file or written.rank))
            or not pattern.kind
            or not set(kinds) <= set(piece_set.kinds)
            or pattern.promotion == pattern.kind
        ):
            return pattern, 0
        kind, lands = (piece_set.own_kinds[each] for each in kinds)
        file, rank = FILE_LETTERS.index(written.file) + 1 if written.file else 0, int(written.rank or 0)
        return pattern, replay_number(kind, file, rank, pattern.target, lands, written.takes)

    def _search(self, state: State, pattern: MovePattern) -> tuple[EngineMove, State]:
        found, text = self.candidates(state, pattern), pattern.text
        if not found:
            promotes = any(move.promotion and pattern.fits(move.action) for move in self.engine.legal(state))
            hint = "; name the new piece" * (promotes and not pattern.promotion)
            raise IllegalMoveError(f"{text} is not legal here{hint}")
        if len(found) > 1:
            options = sorted(self.san(state, move) for move in found[: _MOST_OPTIONS + 1])
            if found[_MOST_OPTIONS + 1 :]:
                options[_MOST_OPTIONS:] = [f"one of {len(found) - _MOST_OPTIONS} more"]
            raise AmbiguousMoveError(f"{text} is ambiguous: it could be {' or '.join(options)}")
        return found[0], self.engine.make(state, found[0])

    def _list(self, state: State) -> tuple[dict[int, list[EngineMove]], list[int], bool]:
        """The legal moves by their `end`, and `Engine.legal_numbers`. Only a path needs names and choices to be known."""
        engine, by_end = self.engine, dict[int, list[EngineMove]]()
        numbers, has_namesakes = engine.legal_numbers(state)
        words = dict.fromkeys([number & WORD for number in numbers])
        for move in engine.legal(state) if engine.game.has_paths else map(engine.moves.__getitem__, words):
            by_end.setdefault(move.end, []).append(move)
        return by_end, numbers, has_namesakes

    def candidates(self, state: State, pattern: MovePattern) -> list[EngineMove]:
        by_end, numbers, has_namesakes = self._listed(state)
        # A castling's namesake may be a plain move, which is listed under its target.
        ends = by_end if has_namesakes and pattern.target == NOWHERE else sorted({pattern.target, NOWHERE})
        near = [move for end in ends for move in by_end.get(end, ()) if _may_matter(pattern, move)]
        if not self.engine.game.has_paths:
            words = {move.word for move in near}
            near = self.engine.named(state, [each for each in numbers if each & WORD in words], has_namesakes)
        return meant(pattern, ((move.uci(), move.action, move) for move in near), lambda move: move.captures)

    def san(self, state: State, move: EngineMove) -> str:
        others = self._listed(state)[0].get(move.end, ()) if move.origin else ()
        return f"{self.written(move, others)}{self.engine.check_sign(state, move)}"

    def written(self, move: EngineMove, others: Iterable[EngineMove]) -> MoveText:
        """Without its check sign. The `others` are legal moves that have the same `end`."""
        ruleset, action = self.ruleset, move.action
        if move.target is None:
            return MoveText(passes=True, via=move.via)
        symbol = ruleset.symbols[action.code].upper()
        if action.partner != NOWHERE:
            names = CastlingNames.of(ruleset)
            wing, castlings = names.name(action), {m.action for m in others if not m.is_pass}
            is_clear = sum(names.name(each) == wing for each in castlings) <= 1
            return MoveText(castles=wing, via=move.via) if is_clear else MoveText(move.uci())
        if move.origin is None:
            return MoveText(move.target, symbol, drop=True, via=move.via)
        bare, takes = symbol == ruleset.bare, move.captures
        rivals = {
            other.origin
            for other in others
            if other.origin and other.origin != move.origin and other.action.code >> 1 == action.code >> 1
            if not bare or other.captures == takes
        }
        file, rank = move.origin[0], move.origin[1:]
        shares_file, shares_rank = any(r[0] == file for r in rivals), any(r[1:] == rank for r in rivals)
        by_file = (bare and (takes or bool(rivals))) or (bool(rivals) and not shares_file) or shares_rank
        by_rank = shares_file or (by_file and file == "x")
        piece = "" if bare and (move.stops or not by_rank) else symbol
        origin = (file, rank) if move.stops else (file * by_file, rank * by_rank)
        promotion = ruleset.symbols[action.lands].upper() if move.promotion else ""
        return MoveText(move.target, piece, *origin, takes, promotion, via=move.via, stops=move.stops)
