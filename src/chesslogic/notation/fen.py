"""Writing a position as FEN, and what makes two positions the same."""

from collections.abc import Hashable
from functools import cached_property

from chesslogic.engine.runtime import Runtime
from chesslogic.engine.state import MARKED
from chesslogic.model.board import bits, mask_of
from chesslogic.model.setup import Setup
from chesslogic.notation.castling import CastlingRights
from chesslogic.syntax.fen import print_rank


class FenWriter:
    def __init__(self, runtime: Runtime, castling: CastlingRights) -> None:
        self.runtime, self.book, self.castling = runtime, runtime.book, castling

    @cached_property
    def _hand_order(self) -> list[int]:
        order = self.book.hand_order
        return [*(self.runtime.solver.evaluators[0].value(order) if order else ()), *self.book.pieces]

    def live_marks(self, setup: Setup) -> int:
        """The marks, if they make any difference to the legal moves."""
        if not setup.marked:
            return 0
        engine = self.runtime.engine(setup.diagram)
        state = engine.state(setup)
        moves = {move.action for move in engine.legal(state)}
        state[MARKED] = 0
        return setup.marked if moves != {move.action for move in engine.legal(state)} else 0

    def identity(self, setup: Setup) -> Hashable:
        """Equal for positions that count as one for repetition."""
        rights = mask_of(
            square for right in self.castling.possible(setup.cells, setup.unmoved) for square in right
        )
        rights |= mask_of(s for s in bits(setup.unmoved) if self.book.unmoved_codes >> setup.cells[s] & 1)
        return (
            setup.cells,
            setup.turn,
            rights,
            self.live_marks(setup),
            setup.promoted,
            setup.hands,
            setup.counters,
        )

    def placement(self, setup: Setup) -> str:
        symbols, cells = self.book.symbols, setup.cells
        rows = self.book.board.rows()
        return "/".join(
            print_rank([symbols[cells[s]] + "~" * (setup.promoted >> s & 1) for s in row]) for row in rows
        )

    def fen(self, setup: Setup, shredder: bool = False) -> str:
        book, placement = self.book, self.placement(setup)
        if book.has_hands:
            held = sorted(setup.hands, key=lambda code: (code & 1, self._hand_order.index(code >> 1)))
            placement += f"[{''.join(book.symbols[code] for code in held)}]"
        marks = bits(self.live_marks(setup))
        counters = [
            f"{counter.limit - setup.counters[2 * at]}+{counter.limit - setup.counters[2 * at + 1]}"
            for at, counter in enumerate(book.counters)
        ]
        passant = "".join(book.board.names[square] for square in marks) or "-"
        rights = self.castling.written(setup, shredder)
        return " ".join(
            [placement, "wb"[setup.turn], rights, passant, *counters, str(setup.clock), str(setup.number)]
        )
