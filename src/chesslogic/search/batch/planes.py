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
        planes = sorted(_planes(compiled), key=lambda plane: plane.form != _MASK)
        masks = [plane for plane in planes if plane.form == _MASK]
        self.names = tuple(plane.name for plane in planes)
        self._others = list(enumerate(planes))[len(masks) :]
        mask_bytes = range(compiled.memory.mask.size)
        self._mask_bytes = np.array([[self._place(plane)[0] + at for at in mask_bytes] for plane in masks])

    def _place(self, plane: _Plane) -> tuple[int, int]:
        """Its offset and its size."""
        offset, shape = self._fields[plane.field]
        size = shape.item.size if isinstance(shape, Array) else shape.size
        return offset + plane.item * size, size

    def of(self, states: NDArray[np.uint8]) -> NDArray[np.float32]:
        """By game, plane, rank and file."""
        game, count = self._game, len(states)
        planes = np.empty((count, len(self.names), game.size), np.float32)
        bits = np.unpackbits(states.take(self._mask_bytes, axis=1), bitorder="little")
        planes[:, : len(self._mask_bytes)] = bits.reshape(count, len(self._mask_bytes), -1)[..., : game.size]
        for at, plane in self._others:
            offset, size = self._place(plane)
            end = offset + size * (game.size if plane.form == _BY_SQUARE else 1)
            values = states[:, offset:end].view(f"<i{size}")
            planes[:, at] = values == np.arange(1, game.size + 1) if plane.form == _SQUARE else values
        return planes.reshape(count, -1, game.ranks, game.files)
