"""Writing a position as FEN, and what makes two positions the same."""

from collections.abc import Hashable
from functools import cached_property

from chesslogic.formats.fen.diagram import DiagramReading
from chesslogic.formats.fen.fields import counting_fields
from chesslogic.formats.fen.operations import DIAGRAM, operation_texts
from chesslogic.formats.fen.pieces import piece_text
from chesslogic.formats.fen.reader import PositionReader
from chesslogic.model.board import bits, mask_of
from chesslogic.model.setup import UNMOVED_BIT, Setup
from chesslogic.syntax.fen import print_rank


class FenWriter:
    def __init__(self, reader: PositionReader) -> None:
        self.runtime, self.ruleset, self.castling = reader.runtime, reader.ruleset, reader.castling
        self._reader, self._diagrams = reader, DiagramReading(reader.runtime.solver)

    @cached_property
    def hand_order(self) -> list[int]:
        order = self.ruleset.hand_order
        return [*(self.runtime.solver.evaluators[0].value(order) if order else ()), *self.ruleset.pieces]

    def live_unmoved(self, setup: Setup) -> int:
        """The unmoved pieces whose being so can make a difference."""
        pieces = (setup.cells, setup.unmoved, setup.neutral)
        rights = mask_of(square for right in self.castling.possible(*pieces) for square in right)
        if self.ruleset.has_gates:
            rights |= self.castling.gates(setup, 0) | self.castling.gates(setup, 1)
            if self.ruleset.is_terse:
                return rights
        asked = mask_of(s for s in bits(setup.unmoved) if self.ruleset.unmoved_codes >> setup.cells[s] & 1)
        return rights | asked | self.castling.lone(*pieces)

    def are_same(self, one: Setup, other: Setup) -> bool:
        """Whether two positions have the same FEN, however it is written."""
        return one == other or (one.cells == other.cells and self._key(one) == self._key(other))

    def _key(self, setup: Setup) -> Hashable:
        """A set-up without what can make no difference."""
        ruleset = self.ruleset
        live = setup._replace(
            unmoved=self.live_unmoved(setup),
            marked=self._reader.marks.live(setup),
            promoted=setup.promoted | self._reader.faces(setup.cells),
            clock=0,
            diagram=(),
            variables=tuple(n for v in ruleset.variables if not v.is_tally for n in setup.variables[v.slots]),
        )
        return live, counting_fields(ruleset, setup), self._diagrams.effect(setup, setup.diagram)

    def square_texts(self, setup: Setup, rights: str) -> list[str]:
        """Each square's text, for a FEN with this castling field."""
        ruleset, initial = self.ruleset, self._reader.setup(setup.cells, setup.turn)
        implied = initial.unmoved
        for letter in rights.strip("-"):
            implied |= self.castling.unmoved_by(setup, letter)
        unmoved = implied if self.ruleset.is_terse else self.live_unmoved(setup) | implied & setup.unmoved
        setup = setup._replace(promoted=setup.promoted & ~self._reader.faces(setup.cells))
        return [
            piece_text(
                ruleset,
                setup.piece_on(square) | UNMOVED_BIT * (unmoved >> square & 1),
                initial.piece_on(square) | UNMOVED_BIT * (implied >> square & 1),
            )
            for square in range(ruleset.board.size)
        ]

    def _placement(self, setup: Setup, rights: str) -> str:
        ruleset = self.ruleset
        has_more = ruleset.planes or setup.walls or setup.holes or ruleset.unmoved_codes
        if has_more or ruleset.may_castle_later or not self.castling.is_plain(setup.cells):
            texts = self.square_texts(setup, rights)
        else:  # The same texts, sooner.
            symbols, promoted = ruleset.symbols, setup.promoted & ~self._reader.faces(setup.cells)
            texts = [symbols[code] for code in setup.cells]
            for square in bits(promoted):
                texts[square] += "~"
        return "/".join(print_rank([texts[square] for square in row]) for row in ruleset.board.rows())

    def fen(self, setup: Setup, shredder: bool = False) -> str:
        rights = self.castling.written(setup, shredder)
        ruleset, placement = self.ruleset, self._placement(setup, rights)
        if ruleset.has_hands:
            held = sorted(setup.hands, key=lambda code: (code & 1, self.hand_order.index(code >> 1)))
            placement += f"[{''.join(ruleset.symbols[code] for code in held)}]"
        counters = [
            f"{counter.limit - setup.counters[2 * at]}+{counter.limit - setup.counters[2 * at + 1]}"
            for at, counter in enumerate(ruleset.counters)
        ]
        limit, clock = counting_fields(ruleset, setup)
        passant = str(limit) if limit else self._reader.marks.written(setup)
        clocks = [str(clock), str(setup.number)]
        return " ".join(
            [placement, "wb"[setup.turn], rights, passant, *counters, *clocks, *self._operations(setup)]
        )

    def implies_diagram(self, setup: Setup) -> bool:
        """Whether the kinds on the board would do as well as those that play began with."""
        on_board = tuple(sorted({code >> 1 for code in setup.cells if code}))
        return self._diagrams.effect(setup, setup.diagram) == self._diagrams.effect(setup, on_board)

    def _operations(self, setup: Setup) -> list[str]:
        """What FEN has no field for follows it, as in EPD, where the fields don't imply it."""
        ruleset, texts = self.ruleset, []
        if ruleset.obstacles or not all(variable.is_tally for variable in ruleset.variables):
            texts = operation_texts(ruleset, setup, self.runtime.solver.completed(setup))
        if self.implies_diagram(setup):
            return texts
        return [f"{DIAGRAM} {' '.join(ruleset.symbols[2 * kind] for kind in setup.diagram)};", *texts]
