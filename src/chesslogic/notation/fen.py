"""Writing a position as FEN, and what makes two positions the same."""

from collections.abc import Hashable
from functools import cached_property

from chesslogic.language.book import Ending
from chesslogic.language.node import Reads
from chesslogic.model.board import bits, mask_of
from chesslogic.model.setup import UNMOVED_BIT, Setup
from chesslogic.notation.diagram import DiagramReading
from chesslogic.notation.men import man_text
from chesslogic.notation.operations import DIAGRAM, operation_texts
from chesslogic.notation.positions import PositionReader
from chesslogic.runtime.engine import Engine
from chesslogic.runtime.runtime import Runtime
from chesslogic.solver.referee import GameWorld
from chesslogic.syntax.fen import print_rank


class FenWriter:
    def __init__(self, runtime: Runtime, reader: PositionReader) -> None:
        self.runtime, self.book, self.castling = runtime, runtime.book, reader.castling
        self._reader = reader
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

    def live_unmoved(self, setup: Setup) -> int:
        """The unmoved pieces whose being so can make a difference."""
        pieces = (setup.cells, setup.unmoved, setup.neutral)
        rights = mask_of(square for right in self.castling.possible(*pieces) for square in right)
        asked = mask_of(s for s in bits(setup.unmoved) if self.book.unmoved_codes >> setup.cells[s] & 1)
        return rights | asked | self.castling.lone(*pieces)

    def identity(self, setup: Setup) -> Hashable:
        """Equal for positions that count as one for repetition."""
        return (
            setup.cells,
            setup.turn,
            self.live_unmoved(setup),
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

    def men(self, setup: Setup, rights: str) -> list[str]:
        """Each square's text, for a FEN with this castling field."""
        book, initial = self.book, self._reader.setup(setup.cells, setup.turn)
        implied = initial.unmoved
        for letter in rights.strip("-"):
            implied |= mask_of(self.castling.read(setup.cells, letter, setup.neutral) or ())
        unmoved = self.live_unmoved(setup) | implied & setup.unmoved
        return [
            man_text(
                book,
                setup.man(square) | UNMOVED_BIT * (unmoved >> square & 1),
                initial.man(square) | UNMOVED_BIT * (implied >> square & 1),
            )
            for square in range(book.board.size)
        ]

    def _full_placement(self, setup: Setup, rights: str) -> str:
        book = self.book
        has_more = (
            book.planes or setup.walls or setup.holes or book.unmoved_codes or self.castling.looks_ahead
        )
        if not has_more and self.castling.is_plain(setup.cells):
            return self.placement(setup)
        texts = self.men(setup, rights)
        return "/".join(print_rank(texts[row.start : row.stop]) for row in book.board.rows())

    def fen(self, setup: Setup, shredder: bool = False) -> str:
        rights = self.castling.written(setup, shredder)
        book, placement = self.book, self._full_placement(setup, rights)
        if book.has_hands:
            held = sorted(setup.hands, key=lambda code: (code & 1, self._hand_order.index(code >> 1)))
            placement += f"[{''.join(book.symbols[code] for code in held)}]"
        marks = bits(self.live_marks(setup))
        counters = [
            f"{counter.limit - setup.counters[2 * at]}+{counter.limit - setup.counters[2 * at + 1]}"
            for at, counter in enumerate(book.counters)
        ]
        passant = "".join(book.board.names[square] for square in marks) or "-"
        clocks = [str(setup.clock), str(setup.number)]
        return " ".join(
            [placement, "wb"[setup.turn], rights, passant, *counters, *clocks, *self._operations(setup)]
        )

    def _operations(self, setup: Setup) -> list[str]:
        """What FEN has no field for follows it, as in EPD, where the fields don't imply it."""
        book, texts = self.book, []
        if book.variables or book.obstacles:
            texts = operation_texts(book, setup, self.runtime.solver.completed(setup))
        on_board = tuple(sorted({code >> 1 for code in setup.cells if code}))
        if self._diagrams.effect(setup, setup.diagram) == self._diagrams.effect(setup, on_board):
            return texts
        return [f"{DIAGRAM} {' '.join(book.symbols[2 * kind] for kind in setup.diagram)};", *texts]
