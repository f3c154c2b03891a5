"""How records lie in memory, so that Python and machine code can share them."""

import mmap
import struct
from collections import defaultdict
from collections.abc import Callable
from functools import cache, partial
from operator import attrgetter
from typing import Annotated, Any, NamedTuple, get_args, get_origin

from chesslogic.kernel.game_data import GameData
from chesslogic.kernel.python_subset import Record, fields_of

Buffer = bytes | bytearray | mmap.mmap
_LETTERS = {1: "B", 2: "H", 4: "I", 8: "Q"}


class Scalar(NamedTuple):
    size: int
    is_mask: bool = False


class Array:
    def __init__(self, item: "Scalar | Layout", length: int) -> None:
        self.item, self.length, self.size = item, length, item.size * length

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Array) and (self.item, self.length) == (other.item, other.length)

    def __hash__(self) -> int:
        return hash((self.item, self.length))


class Field(NamedTuple):
    offset: int
    shape: "Scalar | Array | Layout"


class Layout:
    """A record's fields in their order, each aligned to its size or to 8 bytes."""

    def __init__(self, record: type[Record], shapes: "dict[str, Scalar | Array | Layout]") -> None:
        self.record, self.size = record, 0
        self.fields: dict[str, Field] = {}
        for name, shape in shapes.items():
            self.size += -self.size % min(8, (shape.item if isinstance(shape, Array) else shape).size)
            self.fields[name] = Field(self.size, shape)
            self.size += shape.size
        self.size += -self.size % 8


Shape = Scalar | Array | Layout


class Codec(NamedTuple):
    """Between the values of one shape and their bytes."""

    pack: Callable[[Any], bytes]
    unpack: Callable[[Buffer, int], Any]


def zeroed(size: int) -> mmap.mmap:
    """Memory whose pages cost nothing until they are written, and that a forked process does not share."""
    if hasattr(mmap, "MAP_PRIVATE"):
        return mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS)
    return mmap.mmap(-1, size)


def blank(shape: Shape) -> Any:
    """Zeros as Python holds them. An array is sparse, and of any length."""
    if isinstance(shape, Layout):
        return shape.record(*(blank(field.shape) for field in shape.fields.values()))
    if isinstance(shape, Scalar):
        return 0
    return defaultdict(int if isinstance(shape.item, Scalar) else partial(blank, shape.item))


class Memory:
    """The shapes of one game's values."""

    def __init__(self, game: GameData) -> None:
        self.game = game
        self.mask = Scalar(8 * -(-game.size // 64), is_mask=True)
        self._scalars = {
            "mask": self.mask,
            "code": Scalar(1 if game.code_count <= 256 else 2),
            "byte": Scalar(1),
            "short": Scalar(2),
            "index": Scalar(4),
            "static": Scalar(8),
        }
        self.layout: Callable[[Any], Layout] = cache(self._layout)
        self.codec = cache(self._codec)

    def shape(self, annotation: Any) -> Shape | None:
        """None for what is not kept in memory: a tuple or a function."""
        if get_origin(annotation) is Annotated:
            inner, note = get_args(annotation)
            if inner is int:
                return self._scalars[note]
            item = self.shape(get_args(inner)[0])
            assert isinstance(item, Scalar | Layout)
            return Array(item, note if isinstance(note, int) else getattr(self.game, note))
        if annotation in (int, bool):
            return Scalar(8)
        is_record = isinstance(annotation, type) and issubclass(annotation, Record)
        return self.layout(annotation) if is_record else None

    def _layout(self, record: type[Record]) -> Layout:
        """Of a game, only the arrays are in memory."""
        shapes = {name: self.shape(annotation) for name, annotation in fields_of(record).items()}
        kept = Array if record is GameData else Shape
        return Layout(record, {name: s for name, s in shapes.items() if s and isinstance(s, kept)})

    def _codec(self, shape: Shape) -> Codec:
        if isinstance(shape, Layout):
            return self._record_codec(shape)
        if isinstance(shape, Scalar):
            size, signed = shape.size, shape == Scalar(8)
            return Codec(
                lambda value: value.to_bytes(size, "little", signed=signed),
                lambda data, at: int.from_bytes(data[at : at + size], "little", signed=signed),
            )
        item, length = shape.item, shape.length
        if isinstance(item, Scalar) and item.size <= 8:
            packed = struct.Struct(f"<{length}{_letter(item)}")
            return Codec(
                lambda values: packed.pack(*values), lambda data, at: list(packed.unpack_from(data, at))
            )
        pack, unpack = self.codec(item)
        return Codec(
            lambda values: b"".join(map(pack, values)),
            lambda data, at: [unpack(data, at + step) for step in range(0, shape.size, item.size)],
        )

    def _record_codec(self, layout: Layout) -> Codec:
        """One struct for the whole record. A field that is no small number passes through it as bytes."""
        letters, end, names = "<", 0, list(layout.fields)
        wide = []
        for place, (offset, shape) in enumerate(layout.fields.values()):
            letters += f"{offset - end}x"
            if isinstance(shape, Scalar) and shape.size <= 8:
                letters += _letter(shape)
            else:
                letters += f"{shape.size}s"
                wide.append((place, self.codec(shape)))
            end = offset + shape.size
        packed = struct.Struct(f"{letters}{layout.size - end}x")

        values_of = attrgetter(*names) if names[1:] else lambda record: [getattr(record, names[0])]

        def pack(record: Record) -> bytes:
            if not wide:
                return packed.pack(*values_of(record))
            values = list(values_of(record))
            for place, codec in wide:
                values[place] = codec.pack(values[place])
            return packed.pack(*values)

        def unpack(data: Buffer, at: int) -> Record:
            values = list(packed.unpack_from(data, at))
            for place, codec in wide:
                values[place] = codec.unpack(values[place], 0)
            return layout.record(*values)

        return Codec(pack, unpack)


def _letter(scalar: Scalar) -> str:
    return "q" if scalar == Scalar(8) else _LETTERS[scalar.size]
