"""Finding the legal move that a text means, and writing a move in algebraic notation."""

from typing import Any

from chesslogic.engine.engine import Engine
from chesslogic.engine.formulas import Test
from chesslogic.engine.memo import Lazy
from chesslogic.engine.moves import EngineMove
from chesslogic.engine.state import MARKED, TURN, UNMOVED, State
from chesslogic.model.board import FILE_LETTERS, NOWHERE
from chesslogic.model.errors import AmbiguousMoveError, IllegalMoveError
from chesslogic.model.formula import clear_path
from chesslogic.model.setup import code_of
from chesslogic.notation.patterns import MovePattern, meant, pattern_of
from chesslogic.syntax.moves import MoveText

_MOST_TEXTS = 20_000


Arrival = tuple[int, int, bool | None, Test | None, EngineMove]
"""A way that a text may mean: squares to be empty and marked, whether it captures, any other test."""
Shortcut = tuple[list[Any], ...]
"""For each code that may be meant: [code, origins not yet ruled out, arrivals by the origin's bit]."""


def _if_unmoved(unmoved: int, test: Test) -> Test:
    return lambda state: not unmoved & ~state[UNMOVED] and test(state)


class MoveNotation:
    """Reads and writes the moves of one engine's positions."""

    def __init__(self, engine: Engine) -> None:
        self.engine, self.book = engine, engine.book
        self._shortcuts: tuple[dict[str, Shortcut], dict[str, Shortcut]] = ({}, {})
        self._by_meaning: Lazy[tuple[MovePattern, int], Shortcut] = Lazy(lambda key: self._shortcut(*key))
        self._decided: Lazy[int, Test] = Lazy(
            lambda turn: engine.formulas.test(engine.grounder.decided(turn))
        )

    def play(self, state: State, text: str) -> tuple[EngineMove, State]:
        """The move that a text means, and the state after it.

        Usually just one of the ways that fit the text is legal, and no list of moves is needed.
        """
        engine, side, result = self.engine, state[TURN], None
        shortcut = self._shortcuts[side].get(text)
        if shortcut is None:
            shortcut = self._learn(text, side)
        occupied = state[0] | state[1]
        for code, origins, arrivals in shortcut:
            found = state[code] & origins
            while found:
                bit = found & -found
                found ^= bit
                for empty, marked, captures, test, move in arrivals[bit]:
                    if empty & occupied or (marked and marked & ~state[MARKED]) or (test and not test(state)):
                        continue
                    if captures and not state[1 - side] & move.to_bit:
                        continue
                    if captures is None:
                        return self._search(state, text)
                    safe = move.is_simple and not move.touches & engine.exposure(state)
                    if safe and captures:
                        safe = not engine.royals(state, 1 - side) & move.to_bit
                    if after := engine.make(state, move) if safe else engine.tried(state, move):
                        if result:
                            return self._search(state, text)
                        result = move, after
        if result and not (engine.stops[side] and engine.is_stopped(state)):
            return result
        return self._search(state, text)

    def _learn(self, text: str, side: int) -> Shortcut:
        pattern, known = pattern_of(self.book, text), self._shortcuts[side]
        if len(known) > _MOST_TEXTS:
            known.clear()
            self._by_meaning.clear()
        written = pattern.written
        if written.drop or written.via or self.engine.preferences or not (pattern.kind or written.castles):
            known[text] = ()
        else:
            known[text] = self._by_meaning[
                pattern._replace(text="", written=written._replace(plus=False)), side
            ]
        return known[text]

    def _shortcut(self, pattern: MovePattern, side: int) -> Shortcut:
        castlers = (
            piece.kind for piece in self.book.pieces.values() if any(c.partner for c in piece.clauses)
        )
        return tuple(
            self._line(pattern, code_of(kind, side))
            for kind in ([pattern.kind] if pattern.kind else castlers)
        )

    def _line(self, pattern: MovePattern, code: int) -> list[Any]:
        """`captures` is None for a way whose reading needs the whole list of moves."""

        def arrivals(bit: int) -> list[Arrival]:
            table, found = self.engine.tables[code][bit.bit_length() - 1], list[Arrival]()
            for action, captures, formula in table.onto.get(pattern.target, ()):
                if captures == pattern.written.takes and pattern.fits_promotion(action):
                    path = clear_path(formula)
                    test = self.engine.formulas.test(formula) if path is None else None
                    found.append(
                        ((path or 0) | (not captures) << action.target, 0, captures, test, table.move(action))
                    )
            for empty, marked, unmoved, test, move in table.specials:
                if pattern.fits(move.action):
                    castles = bool(pattern.written.castles) and not move.has_twin
                    found.append(
                        (empty, marked, False if castles else None, _if_unmoved(unmoved, test), move)
                    )
            if not found:
                line[1] &= ~bit
            return found

        line: list[Any] = [code, pattern.origins or self.engine.everywhere, Lazy(arrivals)]
        return line

    def _search(self, state: State, text: str) -> tuple[EngineMove, State]:
        pattern = pattern_of(self.book, text)
        found = self.candidates(state, pattern)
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
        moves = ((move.uci(), move.action, move) for move in self.engine.legal(state))
        return meant(pattern, moves, lambda move: self.engine.captures(state, move))

    def san(self, state: State, move: EngineMove, legal: list[EngineMove] | None = None) -> str:
        engine = self.engine
        after = engine.make(state, move)
        turn = after[TURN]
        check = engine.in_check(after, turn)
        sign = "#" if self._decided[turn](after) or (check and not engine.legal(after)) else "+" * check
        return f"{self._written(state, move, legal)}{sign}"

    def _written(self, state: State, move: EngineMove, legal: list[EngineMove] | None) -> MoveText:
        book, action, files = self.book, move.action, self.book.board.files
        symbol = book.symbols[action.code].upper()
        legal = self.engine.legal(state) if legal is None else legal
        if action.partner != NOWHERE:
            wing = action.partner > action.origin
            if (
                sum(
                    m.action.partner != NOWHERE and (m.action.partner > m.action.origin) == wing
                    for m in legal
                )
                > 1
            ):
                return MoveText(move.uci())
            return MoveText(castles="O-O" if wing else "O-O-O")
        if action.origin == NOWHERE:
            return MoveText(move.target, symbol, drop=True)
        bare, takes = symbol == book.bare, self.engine.captures(state, move)
        rivals = {
            other.action.origin
            for other in legal
            if other.to_bit == move.to_bit
            and other.action.code == action.code
            and other.action.partner == NOWHERE
            if not bare or self.engine.captures(state, other) == takes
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
