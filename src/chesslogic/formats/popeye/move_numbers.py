"""The first moves that the options StartMoveNumber and UpToMoveNumber choose, as Popeye numbers them."""

from math import gcd

from chesslogic.formats.context import Context
from chesslogic.formats.popeye.codes import ORTHODOX
from chesslogic.formats.popeye.options import RANGE, Numbers, number_of
from chesslogic.model.board import NOWHERE
from chesslogic.model.setup import Setup
from chesslogic.model.ways import Action
from chesslogic.syntax.stipulations import Stipulation

_DIRECTIONS = (
    *((-1, -1), (1, -1), (1, 1), (-1, 1), (0, -1), (-1, 0), (0, 1), (1, 0)),
    *((-2, -1), (-1, -2), (1, -2), (2, -1), (2, 1), (1, 2), (-1, 2), (-2, 1)),
)
_PROMOTIONS = "PQSRB"
Chosen = frozenset[tuple[int, int, int]]
"""For each move, its two squares and the code that lands."""


def is_numbered(context: Context, stipulation: Stipulation, options: Numbers) -> bool:
    """Popeye's order is known only in orthodox chess, and where it doesn't pick moves for the goal that they reach."""
    is_plain = context.ruleset.recipe.name == ORTHODOX and not stipulation.has_target
    return is_plain and stipulation.plies > 1 and not stipulation.retractions and "Intelligent" not in options


def chosen_moves(context: Context, setup: Setup, options: Numbers) -> Chosen:
    """Moves into check have their numbers too."""
    solver, files = context.solver, context.ruleset.board.files

    def order(action: Action) -> tuple[int, ...]:
        mover, lands = (
            context.ruleset.piece_of(code).details["code"] for code in (action.code, action.lands)
        )
        dx, dy = (
            action.target % files - action.origin % files,
            action.target // files - action.origin // files,
        )
        length = gcd(dx, dy)
        if action.partner != NOWHERE:
            return action.origin, -1, dx
        if mover == _PROMOTIONS[0]:
            return action.origin, dx % 3, -length, _PROMOTIONS.index(lands)
        return action.origin, _DIRECTIONS.index((dx // length, dy // length)), -length

    routes = (
        route
        for at in setup.squares_of(setup.turn)
        for route in solver.piece_routes(setup, setup.cells[at], at)
    )
    actions = sorted(
        {each.action for route in routes for each in context.referee.landings(setup, route)}, key=order
    )
    first, last = (number_of(options, name) for name in RANGE)
    return frozenset(
        (each.origin, each.target, each.lands) for each in actions[max(0, (first or 0) - 1) : last]
    )
