"""Solving one graph of positions: a first pass forward, and then a pass backward for each ply."""

from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from itertools import accumulate

from chesslogic.model.board import bits
from chesslogic.model.errors import ChessLogicError
from chesslogic.runtime.records import AnyRecord
from chesslogic.runtime.sessions import Session
from chesslogic.runtime.states import State
from chesslogic.search.endgames import records
from chesslogic.search.endgames.backward import ANY_SQUARE
from chesslogic.search.endgames.forward import LINKING, SHARING
from chesslogic.search.endgames.material import Material
from chesslogic.search.endgames.refusals import beyond_pieces
from chesslogic.search.endgames.store import MOST_NODES, MaterialTable, Store
from chesslogic.search.endgames.symmetry import image
from chesslogic.system import memory

Seed = Callable[[AnyRecord], tuple[int, State]]
"""An attempt to add a graph's first extras."""
_FIRST_PASS_SHARE, _USUAL_LEVELS = 0.4, 30
"""For telling the progress. How many levels there will be is unknown, so each is taken for a share of what is left."""


class Unforeseen(Exception):
    """A build has met a material that is not listed."""

    def __init__(self, material: Material) -> None:
        self.material = material


def build_tables(store: Store, component: list[Material], exits: list[Material]) -> None:
    """Solve some materials together. The `exits` are the solved ones that their moves lead to."""
    tables = [store.tables[each] for each in component]
    *firsts, end = accumulate((table.nodes for table in tables), initial=store.top)
    store.forget_extras(store.room_for_extras(end - store.top))
    store.list_only(
        {each: store.tables[each].first for each in exits} | dict(zip(component, firsts, strict=True))
    )
    _Graph(store, tables).solve(None)
    later = frozenset(component).union(
        _materials_of_extras(store), *(store.tables[each].later for each in exits)
    )
    for table, first in zip(tables, firsts, strict=True):
        table.first, table.later = first, later


def _materials_of_extras(store: Store) -> Iterator[Material]:
    """Play may lead to a material only with more to it, so that it gets no table."""

    def read(key: int, session: Session) -> tuple[int, State]:
        return key, session.result()

    key, state = store.driver.ask("next_material", store.extras, -1, read=read)
    while key:
        yield store.material_of(state)
        key, state = store.driver.ask("next_material", store.extras, key, read=read)


def build_extras(store: Store, seed: Seed) -> None:
    """Solve some positions that have more to them than their pieces, with all others of that sort that they lead to."""
    if 2 * store.extra_count >= store.extra_room:
        store.forget_extras(store.room_for_extras(0))
    store.list_solved()
    _Graph(store, []).solve(seed)


class _Graph:
    """Its tables are listed as beginning at the store's top, and its extras follow them."""

    def __init__(self, store: Store, tables: list[MaterialTable]) -> None:
        self._store, self._driver, self._tables, size = store, store.driver, tables, store.engine.game.size
        self._nodes = sum(table.nodes for table in tables)
        self._extras_at = extras_at = store.top + self._nodes
        self._end = min(extras_at + store.extra_room - store.extra_count + size, len(store.values))
        heads_at = (self._end - store.top) // size + 1
        edges_at = heads_at + self._end - store.top + size
        most_words = max(edges_at, min((store.memory - 2 * extras_at) // 4, MOST_NODES - 4))
        self._graph = graph = store.driver.record(records.Graph, most_words)
        graph.fill(first=store.top, first_extra=store.extra_count, extras_at=extras_at, heads_at=heads_at)
        graph.fill(edges_at=edges_at, edges_end=edges_at, most_words=most_words)
        store.extras.fill(capacity=max(0, store.extra_count + self._end - extras_at - size))
        self._shared = (store.base, graph, store.extras)

    def solve(self, seed: Seed | None) -> None:
        store, size = self._store, self._store.engine.game.size
        try:
            if seed:
                self._checked(*seed(self._graph))
            for table in self._tables:
                self._open(table)
            count = self._checked(*self._driver.attempt("open_extras", *self._shared))
            end = self._extras_at + count - store.extra_count
            self._go_back()
            self._driver.call("close_entries", store.base, store.top, end)
        except BaseException:
            store.forget_extras(store.extra_room)
            store.clear(self._end)
            raise
        store.top, store.extra_count = -(-end // size) * size, count

    def _checked(self, answer: int, state: State) -> int:
        store = self._store
        if answer == records.NEW_MATERIAL:
            raise Unforeseen(store.material_of(state))
        if answer == records.TOO_MANY_EDGES:
            raise ChessLogicError(
                f"these tables need more than the {memory.in_words(store.memory)} of memory that is free"
            )
        if answer < 0:
            what = beyond_pieces(store.ruleset, store.engine.setup(state), store.empty)
            raise ChessLogicError(
                f"a table can't hold {what}: more than {store.extra_room:,} positions need that beside their pieces"
            )
        return answer

    def _open(self, table: MaterialTable) -> None:
        store, driver, game = self._store, self._driver, self._store.engine.game
        rows, tasks, deferred = driver.record(records.Rows, table.rows), table.tasks(), []

        def open_rows(level: int, only_deferred: bool, task: tuple[int, int]) -> int:
            return self._checked(
                *driver.attempt("open_rows", *self._shared, rows, table.number, *task, level, only_deferred)
            )

        for code in {code ^ side for code in table.codes if code for side in range(1 + game.has_neutrals)}:
            driver.call("invert_ways", store.base, code)
        sum(driver.each(lambda task: driver.call("mark_legal", store.base, rows, table.number, *task), tasks))
        first_try = partial(open_rows, LINKING if driver.jobs == 1 else SHARING, False)
        with closing(driver.each(first_try, tasks)) as counts:
            for count, task in zip(counts, tasks, strict=True):
                deferred += [task] * (count > 0)
                driver.advance(_FIRST_PASS_SHARE * (task[1] - task[0]) * game.size)
        for task in deferred:
            open_rows(LINKING, True, task)

    def _orbits(self, table: MaterialTable, turn: int) -> list[int]:
        """How threads may share a level: by where the lead stands that has not just moved."""
        is_fit = len(table.codes) > 2 and [code & 1 for code in table.codes[:2]] == [0, 1]
        if self._driver.jobs == 1 or self._store.engine.game.has_neutrals or not is_fit:
            return [ANY_SQUARE]
        squares, board = bits(self._store.scope.standing[table.codes[turn]]), self._store.ruleset.board
        return sorted({min(image(board, each, square) for each in table.symmetries) for square in squares})

    def _go_back(self) -> None:
        driver, left = self._driver, (1 - _FIRST_PASS_SHARE) * self._nodes
        passes = [
            (table.number, turn, self._orbits(table, turn)) for table in self._tables for turn in (0, 1)
        ]

        def take_back(number: int, turn: int, level: int, orbit: int) -> int:
            return driver.call("take_back_moves", *self._shared, number, turn, orbit, level)

        for level in range(records.MOST_PLIES):
            is_due = driver.call("follow_edges", *self._shared, level)
            for number, turn, orbits in passes:
                is_due += sum(driver.each(partial(take_back, number, turn, level), orbits))
            step = left / _USUAL_LEVELS if is_due else left
            left -= step
            driver.advance(step, ends_table=not is_due)
            if not is_due:
                return
        raise ChessLogicError(
            f"a table holds wins of at most {records.MOST_PLIES:,} plies, and these take longer"
        )
