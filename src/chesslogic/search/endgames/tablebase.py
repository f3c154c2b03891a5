"""One game's tables, as their users see them: what is asked for is loaded, or else built."""

import math
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeVar

from chesslogic.formats.context import Context
from chesslogic.model.errors import ChessLogicError
from chesslogic.runtime.engine import Engine
from chesslogic.runtime.records import AnyRecord
from chesslogic.runtime.states import State
from chesslogic.search.endgames import records
from chesslogic.search.endgames.archive import Archive
from chesslogic.search.endgames.builder import Seed, Unforeseen, build_extras, build_tables
from chesslogic.search.endgames.driver import Driver
from chesslogic.search.endgames.material import Material
from chesslogic.search.endgames.refusals import require_indexable
from chesslogic.search.endgames.store import Store
from chesslogic.search.endgames.survey import Estimate, Survey

T = TypeVar("T")
_AUDITED_ROWS = 256


class Tablebase:
    """Its methods take states of its `engine`. Any thread may call them, and a long one stops for Ctrl-C.

    `on_build` is told what is about to be built, and may refuse it by raising. One that `keeps` no tables leaves the cache
    alone, and one that `builds` none has only the cache's.
    """

    def __init__(
        self,
        context: Context,
        engine: Engine,
        jobs: int = 1,
        native: bool | None = None,
        *,
        keeps: bool = True,
        builds: bool = True,
    ) -> None:
        diagram = engine.compiled.piece_set.diagram
        empty = context.reader.setup((0,) * engine.game.size, 0)._replace(diagram=diagram)
        self.engine, self.driver = engine, Driver(engine, engine.state(empty), jobs, native)
        self.on_build: Callable[[Estimate], None] = lambda estimate: None
        self._store, self._builds, self._lock = Store(self.driver, empty), builds, threading.RLock()
        self._survey, self._archive = Survey(self._store), Archive(self._store, keeps)

    def _long(self, work: Callable[[], T]) -> T:
        """Between such jobs, the kernel finds just the tables that are solved."""
        with self._lock:
            try:
                return self.driver.interruptibly(work)
            finally:
                self._store.list_solved()

    def _estimate(self, material: Material) -> Estimate:
        estimate = self._survey.estimate(material, self._archive.load)
        self.driver.expect(estimate.positions)
        return estimate

    def _require(self, material: Material) -> None:
        if not self._archive.load(material):
            if not self._builds:
                raise ChessLogicError(f"there is no table of {material.name(self.engine.ruleset)}")
            require_indexable(self.engine.ruleset, material)
            self.on_build(self._estimate(material))
            self._solve(material, material)

    def _solve(self, material: Material, wanted: Material) -> None:
        survey, archive = self._survey, self._archive
        while not archive.load(material):
            component = survey.component(material)
            exits = survey.exits(component)
            for each in exits:
                self._solve(each, wanted)
            if any(map(self._store.is_solved, component)):
                continue  # An exit has led back by a rare move.
            try:
                build_tables(self._store, component, exits)
                for each in component:
                    archive.save(each)
            except Unforeseen as unforeseen:
                survey.add(material, unforeseen.material)
                self._estimate(wanted)

    def _provide(self, missing: int, state: State, seed: Seed) -> None:
        """Solve what a pass lacked."""
        material = self._store.material_of(state)
        if missing != records.NEW_EXTRA:
            self._require(material)
            return
        require_indexable(self.engine.ruleset, material)
        try:
            build_extras(self._store, seed)
        except Unforeseen as unforeseen:
            self._survey.admit(material, unforeseen.material)
            self._require(unforeseen.material)

    def _seed(self, state: State, graph: AnyRecord) -> tuple[int, State]:
        return self.driver.attempt("seed", graph, self._store.extras, state=state)

    def solve(self, material: Material) -> frozenset[Material]:
        """Load or build a table, and give all the materials that it leads to."""
        self._long(partial(self._require, material))
        return self._store.tables[material].later

    def entry(self, state: State) -> int:
        store = self._store
        with self._lock:
            while True:
                entry, settled = self.driver.attempt("probe", store.base, store.extras, state=state)
                if entry >= 0:
                    return entry
                self._long(partial(self._provide, entry, settled, partial(self._seed, settled)))

    def census(self, material: Material, turn: int) -> dict[int, int]:
        """How many positions of a solved material have each entry."""
        ask = partial(self.driver.ask, "census", self._store.base, self._store.tables[material].number, turn)
        counts = self._long(lambda: ask(read=lambda length, session: session.listed(length)))
        orders = math.prod(map(math.factorial, Counter(material.pieces).values()))
        return {at * records.MOVE: count // orders for at, count in enumerate(counts) if at and count}

    def find(self, material: Material, turn: int, entry: int) -> State:
        """A position with an entry that the census has."""
        ask = partial(
            self.driver.ask, "find_entry", self._store.base, self._store.tables[material].number, turn, entry
        )
        return self._long(lambda: ask(read=lambda _, session: session.result()))

    def symmetries(self, material: Material) -> int:
        return len(self._store.tables[material].symmetries)

    def audit(self, materials: list[Material]) -> State | None:
        """A position whose entry is not what one ply of play gives, if there is one."""
        return self._long(lambda: next(filter(None, self._mismatches(materials)), None))

    def _mismatches(self, materials: list[Material]) -> Iterator[State]:
        """Each is empty if there is none."""
        store, driver, solved = self._store, self.driver, self.driver.record(records.Graph, 1)

        def attempt(entry: str, numbers: tuple[int, ...], graph: AnyRecord = solved) -> tuple[int, State]:
            solved.fill(first=store.top, extras_at=store.top)
            return driver.attempt(entry, store.base, graph, store.extras, *numbers)

        tables = [store.tables[material] for material in materials if self._archive.load(material)]
        store.list_solved()
        driver.expect(sum(table.nodes * len(table.symmetries) for table in tables))
        yield attempt("audit_extras", ())[1]
        for table in tables:
            for start, end in table.tasks(_AUDITED_ROWS):
                rows = table.number, start, end
                while (found := attempt("audit_rows", (*rows, False)))[0] not in (0, records.MISMATCH):
                    self._provide(*found, partial(attempt, "audit_rows", (*rows, True)))
                    store.list_solved()
                yield found[1]
                driver.advance((end - start) * self.engine.game.size * len(table.symmetries))
        yield attempt("audit_extras", ())[1]


def engine_for(context: Context, material: Material) -> Engine:
    """The engine for play from a position that has just this material."""
    board = context.ruleset.board
    if len(material.pieces) > len(board.cells):
        raise ChessLogicError(f"the board has no room for {len(material.pieces)} pieces")
    codes = dict(zip(board.cells, material.codes, strict=False))
    return context.engine(
        context.reader.setup(tuple(codes.get(square, 0) for square in range(board.size)), 0)
    )
