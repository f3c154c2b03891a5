"""A game's tables as one block of memory, which machine code reads as it is and Python through dictionaries."""

import marshal
from typing import Any

from chesslogic.kernel.game_data import GameData
from chesslogic.kernel.memory_layout import Array, Memory, zeroed
from chesslogic.model.errors import RuleError

_PAGE_BITS = 12


class SharedArray(dict[int, Any]):
    """Python's view of one array. An item is decoded when it is first read."""

    __slots__ = ("_item_size", "_length", "_offset", "_pack", "_storage", "_unpack")

    def __init__(self, storage: "Storage", offset: int, shape: Array) -> None:
        self._storage, self._offset = storage, offset
        self._item_size, self._length = shape.item.size, shape.length
        self._pack, self._unpack = storage.memory.codec(shape.item)

    def __missing__(self, index: int) -> Any:
        if not 0 <= index < self._length:
            raise IndexError(index)
        item = self._unpack(self._storage.block, self._offset + index * self._item_size)
        return self.setdefault(index, item)  # Another thread may have stored it meanwhile, and that stands.

    def __setitem__(self, index: int, value: Any) -> None:
        if index >= self._length:
            raise RuleError("these rules have too many ways of moving for the engine's tables")
        start, storage = self._offset + index * self._item_size, self._storage
        end = start + self._item_size
        storage.block[start:end] = self._pack(value)
        storage.pages.add(start >> _PAGE_BITS)
        storage.pages.add(end - 1 >> _PAGE_BITS)
        super().__setitem__(index, value)


class Storage:
    def __init__(self, memory: Memory) -> None:
        self.memory, layout = memory, memory.layout(GameData)
        self.block = zeroed(layout.size)
        self.pages: set[int] = set()
        """Those that have been written."""
        self.tops = {"rides": 1, "ways": 1, "counts": 1, "threats": 1, "memo": 1, "pool": 0}
        """How much of each array is in use. Item 0 stands for none."""
        for name, (offset, shape) in layout.fields.items():
            assert isinstance(shape, Array)
            setattr(memory.game, name, SharedArray(self, offset, shape))

    def append(self, name: str, item: Any) -> int:
        at = self.tops[name]
        getattr(self.memory.game, name)[at] = item
        self.tops[name] = at + 1
        return at

    def extend(self, name: str, items: list[Any]) -> None:
        for item in items:
            self.append(name, item)

    def image(self) -> bytes:
        pages = {page: self.block[page << _PAGE_BITS : page + 1 << _PAGE_BITS] for page in self.pages}
        return marshal.dumps((self.tops, pages))

    def restore(self, image: bytes) -> None:
        """Take over the tables that another process filled, before any is read."""
        self.tops, pages = marshal.loads(image)
        for page, data in pages.items():
            self.block[page << _PAGE_BITS : (page << _PAGE_BITS) + len(data)] = data
        self.pages.update(pages)
