"""One game's tables in memory: how each material is numbered, and which of them the kernel can find."""

from collections import Counter
from collections.abc import Mapping
from functools import partial

from chesslogic.compiler.piece_set import reachable
from chesslogic.kernel.memory_layout import zeroed
from chesslogic.model.errors import ChessLogicError
from chesslogic.model.setup import CODE_FIELD, Setup
from chesslogic.runtime.records import NativeRecord
from chesslogic.runtime.states import State
from chesslogic.search.endgames import records
from chesslogic.search.endgames.driver import Driver
from chesslogic.search.endgames.forward import SURVEY_SHIFT
from chesslogic.search.endgames.material import Material
from chesslogic.search.endgames.scope import Scope
from chesslogic.search.endgames.symmetry import Symmetries, image
from chesslogic.system import memory

MOST_NODES = 1 << 32
_ROWS_A_TASK = 4096
_SPARE_EXTRAS, _MOST_EXTRAS = 1 << 21, 1 << 23


class MaterialTable:
    """A material's numbering, and what is known of it so far."""

    def __init__(self, number: int, pieces: list[int], symmetries: list[int], nodes: int, row: int) -> None:
        self.number, self.pieces, self.symmetries, self.nodes = number, pieces, symmetries, nodes
        self.codes = [piece & CODE_FIELD for piece in pieces]
        """Like the `pieces`, they are the kernel's, and in the table's order."""
        self.rows = nodes // row
        self.first: int | None = None
        """Its first node, once it is solved."""
        self.later: frozenset[Material] = frozenset()
        """Once it is solved, all that play leads to."""

    def tasks(self, rows: int = _ROWS_A_TASK) -> list[tuple[int, int]]:
        return [(start, min(self.rows, start + rows)) for start in range(0, self.rows, rows)]


class Store:
    """Solved tables lie one after another in `values`, up to the `top`. All above that is zeros."""

    def __init__(self, driver: Driver, empty: Setup) -> None:
        self.driver, self.engine, self.ruleset, self.empty = (
            driver,
            driver.engine,
            driver.engine.ruleset,
            empty,
        )
        self.scope, board = Scope(self.engine.compiled, empty.walls | empty.holes), self.ruleset.board
        self.memory, self.top = memory.available_bytes(), 0
        self.tables: dict[Material, MaterialTable] = {}
        room = min(self.memory // 2, MOST_NODES)
        self.base = base = driver.record(records.Tables, room)
        if isinstance(base, NativeRecord):
            self.values = memoryview(base.block)[base.span("values")].cast("H")
        else:
            self.values = base.argument.values = memoryview(zeroed(2 * room)).cast("H")
        images = [
            image(board, each, square) for each in range(records.SYMMETRIES) for square in range(board.size)
        ]
        facts = (
            "allows_exposure",
            "marks_are_local",
            "ignores_tallies",
            "verdicts",
            "is_plain",
            "reads_marks",
            "standing",
        )
        base.fill(pool=images, **{name: getattr(self.scope, name) for name in facts})
        self._pool_top = len(images)
        driver.call("start_tables", base)
        self.symmetries = Symmetries(
            self.engine.compiled, empty, partial(driver.call, "has_symmetric_ways", base)
        )
        self.forget_extras(0)

    def kinds_of(self, material: Material) -> tuple[int, ...]:
        """Those that may come into play."""
        kinds = reachable(self.ruleset, {code >> 1 for code in material.codes})
        promotes = any(self.ruleset.pieces[kind].promotions for kind in kinds)
        return reachable(self.ruleset, [*kinds, *self.empty.diagram]) if promotes else kinds

    def _in_order(self, material: Material) -> list[int]:
        """The leads come first: a piece of each side if there is one, and royal if it can be."""
        pieces = sorted(material.pieces, key=lambda piece: not self.ruleset.is_royal(piece & CODE_FIELD))
        leads = [piece for side in (0, 1) for piece in [p for p in pieces if p & 1 == side][:1]]
        return [*leads, *(Counter(pieces) - Counter(leads)).elements()]

    def table(self, material: Material, symmetries: list[int] | None = None) -> MaterialTable:
        """A new one is numbered by these symmetries, or else by all that can be found."""
        if material not in self.tables:
            engine, number, room = self.engine, len(self.tables), 3 * self.engine.game.size**2
            if number == records.MOST_TABLES or self._pool_top + room > records.POOL:
                raise ChessLogicError(
                    f"play leads to more than {number:,} materials, each with its own table"
                )
            pieces = [engine.compiled.piece_set.own_piece(piece) for piece in self._in_order(material)] or [0]
            symmetries = symmetries or self.symmetries.of_board(self.kinds_of(material))
            packed = sum(each + 1 << 4 * at for at, each in enumerate(symmetries))
            self.base.fill(new_pieces=pieces, count=number)
            empty = engine.state(self.empty._replace(hands=material.hands, counters=material.counters))
            nodes = self.driver.call("add_table", self.base, len(pieces), packed, self._pool_top, state=empty)
            self.tables[material] = MaterialTable(number, pieces, symmetries, nodes, engine.game.size)
            self._pool_top += room
        return self.tables[material]

    def is_solved(self, material: Material) -> bool:
        return material in self.tables and self.tables[material].first is not None

    def material_of(self, state: State) -> Material:
        return Material.of(self.engine.setup(state))

    def list_only(self, firsts: Mapping[Material, int | None]) -> None:
        """Make these the only tables that the kernel finds. One without a first node gets a survey's."""
        self.base.fill(directory=[0] * records.DIRECTORY)
        for material, first in firsts.items():
            table = self.tables[material]
            first = table.number + 1 << SURVEY_SHIFT if first is None else first
            self.driver.call("list_table", self.base, table.number, first, self.scope.is_regular(table.codes))

    def list_solved(self) -> None:
        self.list_only(
            {material: table.first for material, table in self.tables.items() if table.first is not None}
        )

    def clear(self, end: int) -> None:
        """Forget what work that failed has written above the top."""
        for start in range(self.top, end, 1 << 20):
            part = self.values[start : min(end, start + (1 << 20))].cast("B")
            part[:] = bytes(len(part))

    def room_for_extras(self, nodes: int) -> int:
        """How many may be solved together with so many nodes."""
        size = self.engine.compiled.memory.layout(records.Extra).size
        return min(_SPARE_EXTRAS + nodes // 16, _MOST_EXTRAS, self.memory // 4 // size)

    def forget_extras(self, room: int) -> None:
        self.extras, self.extra_count, self.extra_room = self.driver.record(records.Extras, room + 1), 0, room
        self.extras.fill(capacity=room, mask=(1 << (2 * room - 1).bit_length()) - 1)
