"""Which materials play leads to, from a sample of each one's positions, and the memory that solving them takes."""

import math
from collections.abc import Callable
from typing import NamedTuple

from chesslogic.runtime.sessions import Session
from chesslogic.runtime.states import State
from chesslogic.search.endgames import records
from chesslogic.search.endgames.material import Material
from chesslogic.search.endgames.refusals import refusal
from chesslogic.search.endgames.store import MOST_NODES, Store
from chesslogic.system import memory

_SAMPLES = 2000
_EDGES_OF_AN_EXTRA = 200
"""In bytes."""


class Estimate(NamedTuple):
    """What is about to be built."""

    tables: int
    positions: int
    size: int
    """The memory that it takes, in bytes."""

    def __str__(self) -> str:
        tables = f"{self.tables:,} table{'s' * (self.tables != 1)}"
        return f"{tables} with {self.positions:,} entries, in about {memory.in_words(self.size)} of memory"


class Survey:
    """A sample may miss a rare move. The build then meets it, says so by `add`, and starts again."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._moves: dict[Material, dict[Material | None, int]] = {}
        """From each material, about how many unusual moves lead to each other, or to extras."""

    def _sample(self, material: Material) -> dict[Material | None, int]:
        store, table, found = self._store, self._store.table(material), [material]
        graph, extras = (
            store.driver.record(records.Graph, records.MOST_TABLES + 1),
            store.driver.record(records.Extras, 1),
        )
        graph.fill(extras_at=1)
        placings = 2 * math.prod(store.scope.standing[code].bit_count() for code in table.codes)
        samples = min(_SAMPLES, placings // 8 + 2)

        def read(count: int, session: Session) -> State | list[int]:
            return session.result() if count < 0 else session.listed(count)

        while True:
            store.list_only(dict.fromkeys(found))
            counts = store.driver.ask("survey", store.base, graph, extras, table.number, samples, read=read)
            if isinstance(counts, list):
                break
            found.append(store.material_of(counts))
            self.admit(material, found[-1])
        scale = placings / len(table.symmetries) / samples
        numbers = {each: store.tables[each].number + 1 for each in found} | {None: 0}
        return {each: round(scale * counts[number]) for each, number in numbers.items()}

    def _moves_from(self, material: Material) -> dict[Material | None, int]:
        if material not in self._moves:
            self._moves[material] = self._sample(material)
        return self._moves[material]

    def admit(self, material: Material, later: Material) -> None:
        """Give a table to a material that another leads to, unless it is too large to have one."""
        if later.men.total() > records.MOST_MEN:
            raise refusal(
                self._store.ruleset, material, later, f"a table has at most {records.MOST_MEN} pieces"
            )
        self._store.table(later)

    def add(self, material: Material, later: Material) -> None:
        self.admit(material, later)
        self._moves_from(material).setdefault(later, 0)

    def _after(self, material: Material) -> list[Material]:
        """Those that one move leads to."""
        return [each for each in self._moves_from(material) if each is not None]

    def _closure(self, material: Material, is_open: Callable[[Material], bool]) -> list[Material]:
        """A material, and those that it leads to through any that are open."""
        found, seen = [material], {material}
        for each in found:
            found += (later for later in self._after(each) if later not in seen and is_open(later))
            seen.update(self._after(each))
        return found

    def component(self, material: Material) -> list[Material]:
        """With those not yet solved that lead back to it. They must be solved together."""
        closure, found = self._closure(material, lambda each: not self._store.is_solved(each)), {material}
        while earlier := {
            each for each in closure if each not in found and not found.isdisjoint(self._moves[each])
        }:
            found |= earlier
        return [each for each in closure if each in found]

    def exits(self, component: list[Material]) -> list[Material]:
        """The others that its moves lead to."""
        return list(
            {later: None for each in component for later in self._after(each) if later not in component}
        )

    def _working_size(self, component: list[Material]) -> int:
        """The memory that solving takes beside the tables."""
        store, inner = self._store, [*component, None]
        edges = sum(self._moves[each].get(later, 0) for each in component for later in inner)
        nodes = sum(store.tables[each].nodes for each in component)
        extras = min(sum(self._moves[each][None] for each in component), store.room_for_extras(nodes))
        rows = nodes // store.engine.game.size * (4 + store.engine.compiled.memory.mask.size)
        heads, packed = (
            4 * min(nodes, 1024 * edges),
            nodes,
        )  # Saving a table takes about a byte for each node.
        return max(packed, rows + heads + 8 * edges) + extras * (
            store.engine.states.size + _EDGES_OF_AN_EXTRA
        )

    def estimate(self, material: Material, load: Callable[[Material], bool]) -> Estimate:
        """For all that can't be loaded. What doesn't fit is refused as soon as that shows."""
        store, needed = self._store, [material]

        def require_room(more: int, how: str) -> int:
            size = 2 * (store.top + sum(store.table(each).nodes for each in needed)) + more
            if size > (room := min(store.memory, 2 * MOST_NODES)):
                limit = "is free" if room == store.memory else "is the most that tables may take"
                reason = (
                    f"it needs {how} {memory.in_words(size)} of memory, and {memory.in_words(room)} {limit}"
                )
                raise refusal(store.ruleset, material, max(needed, key=lambda each: each.men.total()), reason)
            return size

        def is_needed(later: Material) -> bool:
            if load(later):
                return False
            needed.append(later)
            return require_room(0, "at least") > 0

        require_room(0, "at least")
        left, most = set(self._closure(material, is_needed)), 0
        for each in (each for each in needed if each in left):
            component = self.component(each)
            left, most = left.difference(component), max(most, self._working_size(component))
        return Estimate(
            len(needed), sum(store.tables[each].nodes for each in needed), require_room(most, "about")
        )
