"""Packed states as planes of numbers: one or more for each part of the state that the rules declare."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from chesslogic.compiler.game import CompiledGame
from chesslogic.kernel.memory_layout import Array
from chesslogic.kernel.state import HOLES, WALLS, State
from chesslogic.language.core import PAIR
from chesslogic.language.ops import Op
from chesslogic.model.board import SIDE_NAMES
from chesslogic.model.setup import FIRST_KIND

_SIDES = [name.lower() for name in SIDE_NAMES]
_MASK, _NUMBER, _SQUARE, _BY_SQUARE = range(4)


class _Plane(NamedTuple):
    form: int
    name: str
    field: str
    item: int = 0


def _planes(compiled: CompiledGame) -> Iterator[_Plane]:
    game, ruleset = compiled.game, compiled.ruleset
    codes = {
        code: f"{_SIDES[code & 1]} {compiled.piece_set.pieces[code >> 1].name}"
        for side in (0, 1)
        for code in range(2 * FIRST_KIND + side, game.code_count, 2)
    }
    yield from (_Plane(_MASK, name, "pieces", code) for code, name in codes.items())
    yield from (
        _Plane(_MASK, name, name) for name in ("unmoved", "marked", *["promoted"] * game.tracks_promoted)
    )
    for each in ruleset.attributes.values():
        for at in range(each.planes):
            yield _Plane(_MASK, each.name + f", bit {at}" * bool(each.initial), "attributes", each.plane + at)
    yield from [_Plane(_MASK, "walls", "obstacles", WALLS)] * ruleset.has_walls
    yield from [_Plane(_MASK, "holes", "obstacles", HOLES)] * ruleset.has_holes
    yield from (_Plane(_NUMBER, "black to move", "turn"), _Plane(_NUMBER, "clock", "clock"))
    if any(
        node.op in (Op.MOVE_NUMBER, Op.PLIES) for each in ruleset.endings for node in each.condition.walk()
    ):
        yield _Plane(_NUMBER, "move number", "number")
    for code, name in codes.items() if game.hand_count else ():
        yield _Plane(_NUMBER, f"{name} in hand", "hands", code)
    for at in range(game.counter_count):
        yield _Plane(_NUMBER, f"{_SIDES[at & 1]} {ruleset.counters[at >> 1].name}", "counters", at)
    for variable in ruleset.variables:
        for at in range(1 if variable.per_square else len(variable.slot_types)):
            side, item = divmod(at, variable.width)
            name = f"{_SIDES[side]} " * variable.per_side + variable.name
            if variable.is_list:
                name += f", item {item - 1}" if item else ", length"
            form = (
                _BY_SQUARE if variable.per_square else _SQUARE if variable.slot_types[at] == PAIR else _NUMBER
            )
            yield _Plane(form, name, "variables", variable.slot + at)


class Planes:
    def __init__(self, compiled: CompiledGame) -> None:
        self._game, self._fields = compiled.game, compiled.memory.layout(State).fields
        planes = sorted(_planes(compiled), key=lambda plane: plane.form)
        self.names = tuple(plane.name for plane in planes)
        self._masks, self._numbers, self._squares, self._by_square = (
            [plane for plane in planes if plane.form == form] for form in range(4)
        )
        mask_bytes = range(compiled.memory.mask.size)
        self._mask_bytes = np.array(
            [[self._place(each)[0] + at for at in mask_bytes] for each in self._masks]
        )

    def _place(self, plane: _Plane) -> tuple[int, int]:
        """Its offset and its size."""
        offset, shape = self._fields[plane.field]
        size = shape.item.size if isinstance(shape, Array) else shape.size
        return offset + plane.item * size, size

    def _values(self, states: NDArray[np.uint8], plane: _Plane, count: int = 1) -> NDArray[np.int64]:
        offset, size = self._place(plane)
        return states[:, offset : offset + size * count].view(f"<i{size}")

    def of(self, states: NDArray[np.uint8]) -> NDArray[np.float32]:
        """By game, plane, rank and file."""
        game, count, masks = self._game, len(states), len(self._masks)
        planes = np.empty((count, len(self.names), game.size), np.float32)
        bits = np.unpackbits(states.take(self._mask_bytes, axis=1), bitorder="little")
        planes[:, :masks] = bits.reshape(count, masks, -1)[..., : game.size]
        numbers = np.concatenate([self._values(states, each) for each in self._numbers], 1, dtype=np.float32)
        planes[:, masks : masks + len(self._numbers)] = numbers[..., None]
        others = [self._values(states, each) == np.arange(1, game.size + 1) for each in self._squares]
        others += (self._values(states, each, game.size) for each in self._by_square)
        for at, values in enumerate(others, masks + len(self._numbers)):
            planes[:, at] = values
        return planes.reshape(count, -1, game.ranks, game.files)
