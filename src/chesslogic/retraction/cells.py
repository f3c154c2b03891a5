"""What a square or a variable may hold part-way through a move, as a function of one unknown."""

from collections.abc import Callable, Hashable, Iterable
from functools import cached_property
from typing import Any, NamedTuple

from chesslogic.language.ruleset import CheckedRules
from chesslogic.model.setup import (
    CODE_FIELD,
    FIRST_KIND,
    FIRST_PLANE_SHIFT,
    HOLE,
    NEUTRAL,
    PROMOTED_BIT,
    WALL,
    Setup,
    as_kind,
    code_of,
)
from chesslogic.model.ways import Effect

Domain = frozenset[Any]
NEUTRAL_BIT = 1 << FIRST_PLANE_SHIFT + NEUTRAL
FIXED = "fixed"
"""The unknown of a cell that depends on nothing. Its one value is 0."""


class Table(dict[Any, frozenset[int]]):
    """For each value of an unknown, what a cell may hold. Many cells share one, and what is made of it."""

    @cached_property
    def sources(self) -> dict[int, Domain]:
        """For what the cell holds, the values that may have led to it."""
        found: dict[int, set[Any]] = {}
        for value, contents in self.items():
            for content in contents:
                found.setdefault(content, set()).add(value)
        return {content: frozenset(values) for content, values in found.items()}

    @cached_property
    def _made(self) -> "dict[Hashable, Table]":
        return {}

    def altered(
        self, name: Hashable, results: Callable[[int], Iterable[int]], among: Domain | None, is_sure: bool
    ) -> "Table":
        """After a change that applies, or only may, for the values `among` some. A value with no result goes."""
        key = (name, among, is_sure)
        if key not in self._made:
            made = Table()
            for value, contents in self.items():
                if among is None or value in among:
                    new = frozenset(each for content in contents for each in results(content))
                    contents = new if is_sure else new | contents
                if contents:
                    made[value] = contents
            self._made[key] = made
        return self._made[key]


def identity(values: Iterable[int]) -> Table:
    return Table({value: frozenset([value]) for value in values})


class Cell(NamedTuple):
    key: Hashable
    table: Table | None
    """None for a cell that still holds the value of its own unknown."""


def holding(content: int) -> Cell:
    return Cell(FIXED, Table({0: frozenset([content])}))


def code_in(piece: int) -> int:
    """0 for a wall or a hole."""
    code = piece & CODE_FIELD
    return code if code >= 2 * FIRST_KIND else 0


def code_for(piece: int, side: int) -> int:
    """A neutral piece is taken for one of `side`."""
    return code_in(piece) | side if piece & NEUTRAL_BIT else code_in(piece)


def belongs(piece: int, side: int) -> bool:
    return code_in(piece) != 0 and code_for(piece, side) & 1 == side


def normal(ruleset: CheckedRules, piece: int) -> int:
    """The one number for a piece, of those that a position doesn't tell apart."""
    if not code_in(piece):
        return piece
    piece &= ~(PROMOTED_BIT * (not ruleset.tracks_promoted) | bool(piece & NEUTRAL_BIT))
    return piece | PROMOTED_BIT * (ruleset.always_promoted >> code_in(piece) & 1)


def pieces_of(ruleset: CheckedRules, setup: Setup) -> tuple[int, ...]:
    """By square."""
    if not (setup.attributes or setup.walls or setup.holes or ruleset.tracks_promoted):
        return setup.cells
    return tuple([normal(ruleset, setup.piece_on(square)) for square in range(len(setup.cells))])


def contents(ruleset: CheckedRules) -> Domain:
    """All that a square may hold."""
    found = {code_of(kind, side) for kind in ruleset.pieces for side in (0, 1)}
    found |= {piece | PROMOTED_BIT for piece in found}
    for attribute in ruleset.attributes.values():
        values = [0, *(square + 1 for square in ruleset.board.cells)] if attribute.initial else [0, 1]
        found = {piece | value << FIRST_PLANE_SHIFT + attribute.plane for piece in found for value in values}
    obstacles = [WALL] * ruleset.has_walls + [HOLE] * ruleset.has_holes
    return frozenset([0, *obstacles, *(normal(ruleset, piece) for piece in found)])


def changed(ruleset: CheckedRules, effect: Effect, value: int, piece: int) -> int:
    """What an effect on its square makes of a piece."""
    if piece == HOLE or not (code_in(piece) or effect in (Effect.REMOVE, Effect.PUT)):
        return piece
    results = {
        Effect.REMOVE: 0,
        Effect.PUT: value,
        Effect.TURN: as_kind(piece, value),
        Effect.FLIP: piece ^ 1,
        Effect.GIVE: piece | value,
        Effect.STRIP: piece & ~value,
    }
    return normal(ruleset, results[effect])
