"""A game's tables as one block of memory, which machine code reads as it is and Python through dictionaries."""

import threading
from typing import Any

from chesslogic.kernel.game_data import GameData
from chesslogic.kernel.memory_layout import Array, Memory, zeroed
from chesslogic.model.errors import RuleError
from chesslogic.system import cache

_PAGE_BITS = 12
_MOST_PAGES_SAVED = 64 << 20 >> _PAGE_BITS


class _Block:
    """The memory itself. It knows nothing of its game, so that it can wait to be saved after that has gone."""

    def __init__(self, size: int) -> None:
        self.data, self.lock = zeroed(size), threading.Lock()
        self.pages: set[int] = set()
        """Those that have been written."""
        self.tops = {"rides": 1, "ways": 1, "counts": 1, "threats": 1, "memo": 1, "pool": 0}

    def write(self, start: int, data: bytes) -> None:
        self.data[start : start + len(data)] = data
        self.pages.update(range(start >> _PAGE_BITS, (start + len(data) - 1 >> _PAGE_BITS) + 1))

    def image(self) -> tuple[dict[str, int], dict[int, bytes]] | None:
        if len(self.pages) > _MOST_PAGES_SAVED or not self.lock.acquire(timeout=1):
            return None
        try:
            starts = (page << _PAGE_BITS for page in self.pages)
            return dict(self.tops), {start: self.data[start : start + (1 << _PAGE_BITS)] for start in starts}
        finally:
            self.lock.release()


class SharedArray(dict[int, Any]):
    """Python's view of one array. An item is decoded when it is first read."""

    __slots__ = ("_block", "_item_size", "_length", "_offset", "_pack", "_unpack")

    def __init__(self, block: _Block, offset: int, shape: Array, memory: Memory) -> None:
        self._block, self._offset, self._item_size, self._length = (
            block,
            offset,
            shape.item.size,
            shape.length,
        )
        self._pack, self._unpack = memory.codec(shape.item)

    def __missing__(self, index: int) -> Any:
        if not 0 <= index < self._length:
            raise IndexError(index)
        item = self._unpack(self._block.data, self._offset + index * self._item_size)
        return self.setdefault(index, item)  # Another thread may have stored it meanwhile, and that stands.

    def __setitem__(self, index: int, value: Any) -> None:
        self.write(index, [value])
        super().__setitem__(index, value)

    def write(self, index: int, items: list[Any]) -> None:
        """A run of items that have never been read."""
        if index + len(items) > self._length:
            raise RuleError("these rules have too many ways of moving for the engine's tables")
        self._block.write(self._offset + index * self._item_size, b"".join(map(self._pack, items)))

    def put(self, items: dict[int, int]) -> None:
        """Masks or indices, anywhere in the array."""
        data, pages, size = self._block.data, self._block.pages, self._item_size
        for index, value in items.items():
            start = self._offset + index * size
            data[start : start + size] = value.to_bytes(size, "little")
            pages.add(start >> _PAGE_BITS)
            pages.add(start + size - 1 >> _PAGE_BITS)
        self.update(items)


class Storage:
    """It begins as the cache last had it under a name, and gives its game the arrays."""

    def __init__(self, memory: Memory, name: str) -> None:
        layout, self._name = memory.layout(GameData), name
        self._block = block = _Block(layout.size)
        image = cache.load(name)
        block.tops, pages = image or (block.tops, {})
        for start, data in pages.items():
            block.write(start, data)
        self.block, self.lock, self.is_new = block.data, block.lock, not image
        self.tops = block.tops
        """How much of each array is in use. Item 0 stands for none."""
        self.arrays: dict[str, SharedArray] = {}
        for field, (offset, shape) in layout.fields.items():
            assert isinstance(shape, Array)
            self.arrays[field] = SharedArray(block, offset, shape, memory)
        vars(memory.game).update(self.arrays)

    def extend(self, name: str, items: list[Any]) -> int:
        """Gives the place of the first."""
        first = self.tops[name]
        if items:
            self.arrays[name].write(first, items)
            self.tops[name] = first + len(items)
        return first

    def save_later(self) -> None:
        cache.save_later(self._name, self._block.image)
