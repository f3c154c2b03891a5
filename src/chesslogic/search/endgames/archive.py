"""Getting a table without building it: from the cache, or from the one with the colours reversed."""

import pickle

from chesslogic.search.endgames.material import Material
from chesslogic.search.endgames.names import table_name
from chesslogic.search.endgames.refusals import refusal
from chesslogic.search.endgames.store import MaterialTable, Store
from chesslogic.system import cache, cancellation, memory
from chesslogic.system.files import zstd

_NODES_A_PART = 1 << 24
"""A table is compressed in parts, so that Ctrl-C can come between them."""


class Archive:
    """Unless it `keeps` tables, it leaves the cache alone."""

    def __init__(self, store: Store, keeps: bool) -> None:
        self._store, self._keeps = store, keeps

    def _name(self, material: Material) -> str:
        return table_name(self._store.engine.compiled, material)

    def _parts(self, first: int, nodes: int) -> list[memoryview]:
        values = self._store.values[first : first + nodes]
        return [values[at : at + _NODES_A_PART].cast("B") for at in range(0, nodes, _NODES_A_PART)]

    def save(self, material: Material) -> None:
        table, packed = self._store.tables[material], []
        if self._keeps and table.first is not None:
            for part in self._parts(table.first, table.nodes):
                cancellation.check()
                packed.append(zstd().compress(part, 1))
            cache.write(
                self._name(material), pickle.dumps((table.symmetries, table.later, packed)), is_large=True
            )

    def load(self, material: Material) -> bool:
        """Whether it is solved now."""
        return self._read(material) or self._reverse(material)

    def _placed(self, material: Material, symmetries: list[int] | None = None) -> MaterialTable:
        store, table = self._store, self._store.table(material, symmetries)
        if store.top + table.nodes > len(store.values):
            reason = f"it needs {memory.in_words(2 * table.nodes)} of memory, which is more than is free"
            raise refusal(store.ruleset, material, material, reason)
        return table

    def _read(self, material: Material) -> bool:
        store = self._store
        if (
            not store.is_solved(material)
            and self._keeps
            and (data := cache.read(self._name(material), is_large=True))
        ):
            symmetries, later, packed = pickle.loads(data)  # The cache has vouched for it.
            table = self._placed(material, symmetries)
            if table.symmetries == symmetries:
                for part, compressed in zip(self._parts(store.top, table.nodes), packed, strict=True):
                    part[:] = zstd().decompress(compressed)
                table.first, table.later, store.top = store.top, later, store.top + table.nodes
        return store.is_solved(material)

    def _reverse(self, material: Material) -> bool:
        store, other = self._store, material.reversed()
        exists = store.is_solved(other) or (self._keeps and cache.has(self._name(other), is_large=True))
        symmetry = store.symmetries.of_colours(store.kinds_of(material)) if exists else None
        if symmetry is None or not self._read(other):
            return False
        source = store.tables[other]
        table, left = self._placed(material, source.symmetries), dict(enumerate(source.pieces))
        places = []
        for piece in table.pieces:
            places.append(next(at for at, each in left.items() if each == piece ^ 1))
            del left[places[-1]]
        store.list_only({material: store.top, other: source.first})
        store.base.fill(new_pieces=places)
        try:
            for rows in table.tasks():
                store.driver.call("copy_reversed", store.base, table.number, *rows, source.number, symmetry)
        except BaseException:
            store.clear(store.top + table.nodes)
            raise
        table.first, store.top = store.top, store.top + table.nodes
        table.later = frozenset(each.reversed() for each in source.later)
        return True
