"""Endgame tables, and what they say of a position."""

from collections.abc import Callable
from functools import cached_property

from chesslogic.api.position import Position, side_named
from chesslogic.model.board import SIDE_NAMES
from chesslogic.model.errors import ChessLogicError, PositionError
from chesslogic.model.move import Move
from chesslogic.runtime.engine import Engine
from chesslogic.runtime.states import State
from chesslogic.search.endgames.lookup import known_values
from chesslogic.search.endgames.material import Material, read_material
from chesslogic.search.endgames.records import ILLEGAL
from chesslogic.search.endgames.refusals import require_indexable
from chesslogic.search.endgames.survey import Estimate as Estimate
from chesslogic.search.endgames.tablebase import Tablebase, engine_for
from chesslogic.search.endgames.values import Value as Value
from chesslogic.search.endgames.values import Values, value_of


class Endgame:
    """The table of some material, with those of all that play leads to. Get one from `RuleSet.endgame`."""

    def __init__(
        self,
        empty: Position,
        material: str,
        jobs: int,
        native: bool | None,
        on_build: Callable[[Estimate], None] | None,
        on_progress: Callable[[float], None] | None,
    ) -> None:
        if type(jobs) is not int or jobs < 1:
            raise ChessLogicError(f"a number of jobs is a whole number from 1, not {jobs!r}")
        self.rules, context = empty.rules, empty.context
        self._how, self._on_build, self._on_progress = (jobs, native), on_build, on_progress
        self._material = read_material(context, material)
        self.material = self._material.name(context.ruleset)
        require_indexable(context.ruleset, self._material)
        self._base = self._tablebase(engine_for(context, self._material))
        self._later = self._base.solve(self._material)
        self._bases = {self._base.engine.compiled.piece_set.diagram: self._base}

    def _tablebase(self, engine: Engine) -> Tablebase:
        base = Tablebase(self.rules.context, engine, *self._how)
        base.on_build = self._on_build or base.on_build
        base.driver.on_progress = self._on_progress or base.driver.on_progress
        return base

    def _values(self, position: Position | str) -> tuple[Values, State]:
        """Colours may be reversed, and pieces missing or with other attributes."""
        setup, context = self.rules.own(position).setup, self.rules.context
        material = Material.of(setup)
        sets = material.men, material.reversed().men
        if not any(men <= each.men for each in self._later for men in sets):
            name = material.name(context.ruleset)
            raise PositionError(
                f"this position is of {name}, which play from {self.material} doesn't lead to"
            )
        if setup.diagram not in self._bases:  # Its pawns have other promotions.
            self._bases[setup.diagram] = self._tablebase(context.engine(setup))
        base = self._bases[setup.diagram]
        if base.entry(state := base.engine.state(setup)) == ILLEGAL:
            raise PositionError(
                f"{SIDE_NAMES[1 - setup.turn]} is in check but not to move, so no table has this position"
            )
        return Values(base.engine, base.entry), state

    def probe(self, position: Position | str) -> Value:
        """The result for the side to move, and the plies to the end with best play. Clocks are ignored."""
        values, state = self._values(position)
        return values.of(state)

    def moves(self, position: Position | str) -> dict[Move, Value]:
        """Each legal move, best first, with the value that it gives the mover. The plies count the move itself."""
        values, state = self._values(position)
        return dict(values.moves(state))

    def line(self, position: Position | str) -> list[Move]:
        """Best play to the end: the quickest win against the longest defence. A draw has none."""
        values, state = self._values(position)
        return [*values.line(state)]

    def counts(self, turn: str = "white") -> dict[Value, int]:
        """How many legal positions have each value, with one side to move."""
        return {value_of(entry): count for entry, count in self._censuses[side_named(turn)].items()}

    @cached_property
    def _censuses(self) -> list[dict[int, int]]:
        return [self._base.census(self._material, turn) for turn in (0, 1)]

    def longest_for(self, side: str) -> Position | None:
        """The position that a side, to move, takes longest to win; None if it never wins."""
        turn = side_named(side)
        wins = [entry for entry in self._censuses[turn] if value_of(entry).result == "win"]
        return self._position(self._base.find(self._material, turn, max(wins))) if wins else None

    @cached_property
    def longest(self) -> Position | None:
        """The position that White, to move, takes longest to win; None if White never does."""
        return self.longest_for("white")

    @property
    def symmetries(self) -> int:
        """How many images of a position, itself included, share its entry."""
        return self._base.symmetries(self._material)

    def audit(self) -> Position | None:
        """A position whose entry is not what one ply of play gives, here or in a table that play leads to; else None."""
        state = self._base.audit(sorted(self._later))
        return self._position(state) if state else None

    def _position(self, state: State) -> Position:
        return self.rules.position_of(self._base.engine.setup(state))

    def __repr__(self) -> str:
        return f"<Endgame {self.material} of {self.rules.name}>"


def material_in(position: Position) -> str:
    """The name to give `RuleSet.endgame` for a position's table, such as `KQvKR`."""
    return Material.of(position.setup).name(position.context.ruleset)


def known_moves(position: Position) -> tuple[Value, dict[Move, Value]] | None:
    """As `Endgame.probe` and `Endgame.moves`, if the cache has the tables. It builds none."""
    engine, state = position.playable()
    try:
        values = known_values(position.context, engine, state)
        return (values.of(state), dict(values.moves(state))) if values else None
    except ChessLogicError:
        return None
