"""Writing a position as FEN, and what makes two positions the same."""

from collections.abc import Hashable
from functools import cached_property

from chesslogic.language.book import Ending
from chesslogic.language.node import Reads
from chesslogic.model.board import bits, mask_of
from chesslogic.model.setup import Setup
from chesslogic.notation.castling import CastlingRights
from chesslogic.notation.diagram import DiagramReading
from chesslogic.runtime.engine import Engine
from chesslogic.runtime.runtime import Runtime
from chesslogic.solver.referee import GameWorld
from chesslogic.syntax.fen import print_rank


class FenWriter:
    def __init__(self, runtime: Runtime, castling: CastlingRights) -> None:
        self.runtime, self.book, self.castling = runtime, runtime.book, castling
        self._diagrams = DiagramReading(runtime.solver)

    @cached_property
    def _hand_order(self) -> list[int]:
        order = self.book.hand_order
        return [*(self.runtime.solver.evaluators[0].value(order) if order else ()), *self.book.pieces]

    def live_marks(self, setup: Setup) -> int:
        """The marks, if they make any difference: to check, to the endings, or to what a move can lead to."""
        if not setup.marked:
            return 0
        engine = self.runtime.engine(setup)
        with_marks, without = engine.state(setup), engine.state(setup._replace(marked=0))
        return (
            setup.marked
            if self._future(engine, with_marks) != self._future(engine, without)
            or self._endings_differ(setup)
            else 0
        )

    def _future(self, engine: Engine, state: bytes) -> tuple[object, ...]:
        moves = engine.legal(state)
        results = {move.uci(): engine.make(state, move) for move in moves}
        return results, [engine.in_check(state, side) for side in (0, 1)]

    def _endings_differ(self, setup: Setup) -> bool:
        referee, evaluator = self.runtime.referee, self.runtime.solver.evaluators[setup.turn]
        worlds = [GameWorld(referee, each) for each in (setup, setup._replace(marked=0))]
        return any(
            ending.condition.reads & Reads.HISTORY
            or len({evaluator.value(ending.condition, world) for world in worlds}) > 1
            for ending in self._endings_on_marks
        )

    @cached_property
    def _endings_on_marks(self) -> list[Ending]:
        """Those that read the marks, if only through the attacks on a square."""
        asks = ("marked", "attacked", "guarded", "attacks")
        return [e for e in self.book.endings if any(part.op in asks for part in e.condition.walk())]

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
            (setup.attributes, setup.variables, setup.walls, setup.holes),
            self._diagrams.effect(setup, setup.diagram),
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
        clocks = [str(setup.clock), str(setup.number)]
        return " ".join(
            [placement, "wb"[setup.turn], rights, passant, *counters, *clocks, *self._operations(setup)]
        )

    def _operations(self, setup: Setup) -> list[str]:
        """What FEN has no field for follows it, as in EPD, where the fields don't imply it."""
        on_board = tuple(sorted({code >> 1 for code in setup.cells if code}))
        if self._diagrams.effect(setup, setup.diagram) == self._diagrams.effect(setup, on_board):
            return []
        return [f"diagram {' '.join(self.book.symbols[2 * kind] for kind in setup.diagram)};"]
