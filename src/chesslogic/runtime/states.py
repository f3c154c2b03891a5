"""States as bytes: to and from a set-up, and the fields that are read without asking the kernel."""

import struct
from collections.abc import Callable, Sequence
from functools import cache, reduce
from operator import or_

from chesslogic.compiler.game import CompiledGame
from chesslogic.kernel.board import lift, pass_turn, skip_turn
from chesslogic.kernel.memory_layout import Array
from chesslogic.kernel.state import State as UnpackedState
from chesslogic.model.board import bits
from chesslogic.model.formula import VACANT
from chesslogic.model.setup import Setup

State = bytes
"""A packed `kernel.state.State`."""


class States:
    def __init__(self, compiled: CompiledGame) -> None:
        self.piece_set, self.game, self.ruleset = compiled.piece_set, compiled.game, compiled.ruleset
        self.memory = compiled.memory
        layout = compiled.memory.layout(UnpackedState)
        self.pack, self._unpack = compiled.memory.codec(layout)
        self.size, self._fields = layout.size, layout.fields
        self._mask_size = compiled.memory.mask.size
        self.turn_at = layout.fields["turn"].offset
        """`state[turn_at]` is the side to move."""
        self.where = cache(self._where)
        self._cells = self._fields["cells"].offset

    def unpack(self, state: State) -> UnpackedState:
        unpacked: UnpackedState = self._unpack(state, 0)
        return unpacked

    def state(self, setup: Setup) -> State:
        game, own = self.game, self.piece_set.own_codes
        sides, pieces, hands = [0, 0], [0] * game.code_count, [0] * game.hand_count
        cells = [own[code] for code in setup.cells]
        for square, code in enumerate(cells):
            if code:
                pieces[code] |= 1 << square
                sides[code & 1] |= 1 << square
        for square in bits(setup.neutral & sides[0]):
            pieces[cells[square] | 1] |= 1 << square
            sides[1] |= 1 << square
        for code in setup.hands:
            hands[own[code]] += 1
        flags = (setup.unmoved, setup.marked, setup.promoted)
        obstacles = [setup.walls, setup.holes][: game.obstacle_count]
        rest = (list(setup.attributes), obstacles, self.piece_set.variables(setup.variables, to_kernel=True))
        numbers = (setup.turn, setup.clock, setup.number)
        counters = list(setup.counters)
        return self.pack(UnpackedState(sides, pieces, *flags, *numbers, cells, hands, counters, *rest))

    def setup(self, state: State) -> Setup:
        read, codes = self.unpack(state), self.piece_set.ruleset_codes
        return Setup(
            tuple([codes[code] for code in read.cells]),
            read.turn,
            read.unmoved,
            read.marked,
            read.promoted,
            tuple([codes[code] for code, count in enumerate(read.hands) for _ in range(count)]),
            tuple(read.counters),
            read.clock,
            read.number,
            self.piece_set.diagram,
            tuple(read.attributes),
            tuple(self.piece_set.variables(read.variables, to_kernel=False)),
            *read.obstacles,
        )

    def passed(self, state: State) -> State:
        """The state after a null move."""
        read = self.unpack(state)
        pass_turn(read)
        return self.pack(read)

    def skipped(self, state: State) -> State:
        """The state between two moves of a series."""
        read = self.unpack(state)
        skip_turn(self.game, read)
        return self.pack(read)

    def without(self, state: State, square: int) -> State:
        read = self.unpack(state)
        lift(self.game, read, square)
        return self.pack(read)

    def number(self, state: State, field: str, index: int = 0) -> int:
        """A field, or an item of one."""
        offset, shape = self._fields[field]
        size = shape.item.size if isinstance(shape, Array) else shape.size
        return int.from_bytes(state[offset + index * size : offset + (index + 1) * size], "little")

    def cell(self, state: State, square: int) -> int:
        """In the rule set's codes, as are those below."""
        is_byte = self.game.code_count <= 256
        own = state[self._cells + square] if is_byte else self.number(state, "cells", square)
        return self.piece_set.ruleset_codes[own]

    def hand(self, state: State, code: int) -> int:
        own = self.piece_set.own_codes.get(code)
        return self.number(state, "hands", own) if own is not None and self.game.hand_count else 0

    def _where(self, code_set: int) -> Callable[[State], int]:
        """The function that gives the squares holding one of some codes."""
        if code_set & VACANT:
            others, everywhere = self.where(~code_set), self.game.everywhere
            return lambda state: everywhere ^ others(state)
        places: list[int] = []
        code_set &= self.ruleset.side_codes[0] | self.ruleset.side_codes[1]
        for side, whole in enumerate(self.ruleset.side_codes):
            if code_set & whole == whole:
                places.append(self._fields["sides"].offset + side * self._mask_size)
                code_set &= ~whole
        owns = (own for code, own in self.piece_set.own_codes.items() if code_set >> code & 1)
        places += (self._fields["pieces"].offset + own * self._mask_size for own in owns)
        masks = self._masks(places)
        if self.game.has_neutrals:  # They are in the masks of both sides.
            return lambda state: reduce(or_, masks(state), 0)
        return lambda state: sum(masks(state))

    def _masks(self, places: list[int]) -> Callable[[State], Sequence[int]]:
        size, places = self._mask_size, sorted(places)
        if size > 8:
            return lambda state: [int.from_bytes(state[at : at + size], "little") for at in places]
        gaps = [at - end for at, end in zip(places, [0, *(at + 8 for at in places)], strict=False)]
        return struct.Struct("<" + "".join(f"{gap}xQ" for gap in gaps)).unpack_from
