"""Finding the legal move that a text means, and writing a move in algebraic notation."""

from chesslogic.kernel.entries import written as replay_number
from chesslogic.model.board import FILE_LETTERS, NOWHERE
from chesslogic.model.errors import AmbiguousMoveError, IllegalMoveError
from chesslogic.notation.patterns import MovePattern, castling_name, meant, pattern_of
from chesslogic.runtime.engine import Engine
from chesslogic.runtime.moves import EngineMove
from chesslogic.runtime.states import State
from chesslogic.syntax.moves import MoveText

_MOST_TEXTS = 20_000


class MoveNotation:
    """Reads and writes the moves of one engine's positions."""

    def __init__(self, engine: Engine) -> None:
        self.engine, self.book = engine, engine.book
        self._learnt: dict[str, tuple[MovePattern, int]] = {}

    def play(self, state: State, text: str) -> tuple[EngineMove, State]:
        """The move that a text means, and the state after it. The kernel finds an ordinary one by itself."""
        pattern, number = self._learnt.get(text) or self._learn(text)
        return (number and self.engine.replay(state, number)) or self._search(state, pattern)

    def _learn(self, text: str) -> tuple[MovePattern, int]:
        pattern, cast = pattern_of(self.book, text), self.engine.compiled.cast
        written, number = pattern.written, 0
        is_ordinary = not (written.drop or written.via or written.promotes or written.is_coordinates)
        if is_ordinary and {pattern.kind, pattern.promotion or pattern.kind} <= set(cast.kinds):
            kind, lands = (cast.own_kinds[kind] for kind in (pattern.kind, pattern.promotion or pattern.kind))
            file, rank = FILE_LETTERS.index(written.file) + 1 if written.file else 0, int(written.rank or 0)
            if lands != kind or not pattern.promotion:
                number = replay_number(kind, file, rank, pattern.target, lands, written.takes)
        if len(self._learnt) > _MOST_TEXTS:
            self._learnt.clear()
        self._learnt[text] = pattern, number
        return pattern, number

    def _search(self, state: State, pattern: MovePattern) -> tuple[EngineMove, State]:
        found, text = self.candidates(state, pattern), pattern.text
        if not found:
            promotions = (
                move for move in self.engine.legal(state) if move.promotion and pattern.fits(move.action)
            )
            hint = "; name the new piece" * (not pattern.promotion and any(promotions))
            raise IllegalMoveError(f"{text} is not legal here{hint}")
        if len(found) > 1:
            options = " or ".join(sorted(self.san(state, move) for move in found))
            raise AmbiguousMoveError(f"{text} is ambiguous: it could be {options}")
        return found[0], self.engine.make(state, found[0])

    def candidates(self, state: State, pattern: MovePattern) -> list[EngineMove]:
        # Castling aside, a move goes to the square that is written.
        near = (
            m
            for m in self.engine.legal(state)
            if m.action.target == pattern.target or m.action.partner != NOWHERE
        )
        moves = ((move.uci(), move.action, move) for move in near)
        return meant(pattern, moves, lambda move: move.captures)

    def san(self, state: State, move: EngineMove, legal: list[EngineMove] | None = None) -> str:
        engine = self.engine
        after = engine.make(state, move)
        turn = after[engine.turn_at]
        check = engine.in_check(after, turn)
        sign = (
            "#"
            if engine.is_decided(after)
            or (check and (engine.is_stopped(after) or not engine.can_move(after)))
            else "+" * check
        )
        return f"{self._written(state, move, legal)}{sign}"

    def _written(self, state: State, move: EngineMove, legal: list[EngineMove] | None) -> MoveText:
        book, action, files = self.book, move.action, self.book.board.files
        symbol = book.symbols[action.code].upper()
        legal = self.engine.legal(state) if legal is None else legal
        if action.partner != NOWHERE:
            wing = castling_name(action, files)
            castlings = {
                m.action
                for m in legal
                if m.action.partner != NOWHERE and castling_name(m.action, files) == wing
            }
            if len(castlings) > 1:
                return MoveText(move.uci())
            return MoveText(castles=wing, via=move.via)
        if action.origin == NOWHERE:
            return MoveText(move.target, symbol, drop=True, via=move.via)
        bare, takes = symbol == book.bare, move.captures
        rivals = {
            other.action.origin
            for other in legal
            if other.action.target == action.target
            and other.action.code == action.code
            and other.action.partner == NOWHERE
            if not bare or other.captures == takes
        } - {action.origin, NOWHERE}
        rank, file = divmod(action.origin, files)
        shares_file = any(origin % files == file for origin in rivals)
        by_file = (bare and (takes or bool(rivals))) or (bool(rivals) and not shares_file)
        by_file = by_file or any(origin // files == rank for origin in rivals)
        by_rank = shares_file or (by_file and FILE_LETTERS[file] == "x")
        promotion = book.symbols[action.lands].upper() if move.promotion else ""
        return MoveText(
            move.target,
            "" if bare and not by_rank else symbol,
            FILE_LETTERS[file] * by_file,
            str(rank + 1) * by_rank,
            takes,
            promotion,
            via=move.via,
        )
