"""Ruling out a whole family at once, because the waiting side is in check in each of its members."""

from collections.abc import Callable, Sequence
from typing import Any

from chesslogic.model.board import mask_of
from chesslogic.model.errors import RuleError
from chesslogic.model.setup import Setup
from chesslogic.model.ways import Onto
from chesslogic.retraction.candidates import Possibilities
from chesslogic.retraction.cells import code_in
from chesslogic.retraction.unknowns import Unanswerable
from chesslogic.runtime.engine import Engine
from chesslogic.solver.world import World


def has_plain_attacks(engine: Engine) -> bool:
    """Whether a piece attacks along each of its ways that is clear, whatever else the position holds."""
    game, ruleset = engine.game, engine.ruleset
    rules = (game.has_restraints, game.obeys, game.borrows_or_overlooks, game.promotion_reads)
    state = (ruleset.attributes, ruleset.variables, ruleset.has_walls, ruleset.has_holes)
    return not any((*rules, *state))


class _Members(World):
    """It answers only where all the members agree. `example` is one of them."""

    def __init__(self, rules: Possibilities, example: Setup, options: dict[int, Sequence[int]]) -> None:
        self._ways, self._example, self._options, self.turn = rules.ways, example, options, example.turn

    def content(self, square: int, answer: Callable[[int], Any]) -> Any:
        first, *others = {*map(answer, self._options.get(square) or [self._example.piece_on(square)])}
        if others:
            raise Unanswerable
        return first

    def where(self, code_set: int) -> int:
        def is_wanted(piece: int) -> int:
            return code_set >> code_in(piece) & 1

        return mask_of(square for square in self._ways.ruleset.board.cells if self.content(square, is_wanted))

    def attacked(self, square: int, by: int) -> bool:
        routes = () if square in self._options else self._ways.solver.attackers(self._example, square, by)
        if not any(self._always_attacks(route.action.origin, square) for route in routes):
            raise Unanswerable
        return True

    def _always_attacks(self, origin: int, target: int) -> bool:
        cells = self._example.cells
        occupied = mask_of(s for s, code in enumerate(cells) if code or s in self._options)
        return origin not in self._options and any(
            self._ways.is_simple(division)
            and division.clause.onto & Onto.ENEMY
            and way.action.target == target
            and not (division.rest or way.needs.counts or way.needs.clear & occupied)
            for division, way in self._ways.every(cells[origin], origin)
        )


def is_always_exposed(rules: Possibilities, example: Setup, options: dict[int, Sequence[int]]) -> bool:
    """Whether the waiting side is sure to be in check, whichever of their `options` some squares hold.

    It is only for games that have plain attacks.
    """
    members, waiting, ruleset = _Members(rules, example, options), 1 - example.turn, rules.ruleset
    try:
        for rule in ruleset.rules_of("check"):
            return bool(rules.evaluators[waiting].value(rule.condition, members))
        royals = rules.ways.solver.royal_pieces(example, waiting)
        return any(members.attacked(square, example.turn) for square in royals)
    except (NotImplementedError, RuleError):
        return False
