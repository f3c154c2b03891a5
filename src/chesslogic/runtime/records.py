"""The records that a driver hands to the kernel, as Python objects or in memory that machine code can read."""

import ctypes
import mmap
from contextlib import suppress
from typing import Any

from chesslogic.kernel.memory_layout import Array, Layout, Memory, blank, zeroed
from chesslogic.kernel.python_subset import Record

_HUGE_PAGE = 2 << 20


def address(block: mmap.mmap) -> ctypes.c_void_p:
    return ctypes.c_void_p(ctypes.addressof(ctypes.c_char.from_buffer(block)))


class PythonRecord:
    """A record that begins as zeros. `argument` is what an entry takes for it."""

    def __init__(self, memory: Memory, record: type[Record], length: int = 0) -> None:
        self.argument = blank(memory.layout(record))

    def fill(self, **fields: Any) -> None:
        """A list gives the first items of an array, and a dictionary some fields of a record."""
        self._fill(self.argument, fields)

    def _fill(self, record: Record, fields: dict[str, Any]) -> None:
        for name, value in fields.items():
            if isinstance(value, dict):
                self._fill(getattr(record, name), value)
            elif isinstance(value, list):
                getattr(record, name).update(enumerate(value))
            else:
                setattr(record, name, value)


class NativeRecord:
    """The same in memory. A `length` cuts its last array short."""

    def __init__(self, memory: Memory, record: type[Record], length: int = 0) -> None:
        self._memory, self._layout = memory, memory.layout(record)
        *_, (offset, last) = self._layout.fields.values()
        while length and isinstance(last, Layout):
            *_, (inner, last) = last.fields.values()
            offset += inner
        size = offset + length * last.item.size if length and isinstance(last, Array) else self._layout.size
        self.block = zeroed(size)
        if length and size > _HUGE_PAGE:  # A table is read all over, so large pages help where there are any.
            with suppress(AttributeError, OSError):
                self.block.madvise(mmap.MADV_HUGEPAGE)
        self.argument = address(self.block)

    def span(self, field: str) -> slice:
        """Where a field lies in the `block`."""
        offset, shape = self._layout.fields[field]
        return slice(offset, offset + shape.size)

    def words(self, field: str) -> memoryview:
        """A field of whole numbers, to read or write in place."""
        return memoryview(self.block)[self.span(field)].cast("q")

    def fill(self, **fields: Any) -> None:
        self._fill(self._layout, 0, fields)

    def _fill(self, layout: Layout, start: int, fields: dict[str, Any]) -> None:
        for name, value in fields.items():
            offset, shape = layout.fields[name]
            if isinstance(shape, Layout) and isinstance(value, dict):
                self._fill(shape, start + offset, value)
            elif (
                isinstance(shape, Array)
                and isinstance(shape.item, Layout)
                and value
                and isinstance(value[0], dict)
            ):
                for at, each in enumerate(value):
                    self._fill(shape.item, start + offset + at * shape.item.size, each)
            else:
                shape = Array(shape.item, len(value)) if isinstance(shape, Array) else shape
                data = self._memory.codec(shape).pack(value)
                self.block[start + offset : start + offset + len(data)] = data


AnyRecord = PythonRecord | NativeRecord
