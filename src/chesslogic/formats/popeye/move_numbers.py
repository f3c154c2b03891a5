"""The first moves that the options StartMoveNumber and UpToMoveNumber choose, as Popeye numbers them."""

from math import gcd

from chesslogic.formats.context import Context
from chesslogic.formats.popeye.options import RANGE, Numbers, number_of
from chesslogic.model.board import NOWHERE
from chesslogic.model.setup import Setup
from chesslogic.model.ways import Action
from chesslogic.solver.stages import Played
from chesslogic.syntax.stipulations import Stipulation
from chesslogic.system.files import shipped, table_rows

_DIRECTIONS = (
    *((-1, -1), (1, -1), (1, 1), (-1, 1), (0, -1), (-1, 0), (0, 1), (1, 0)),
    *((-2, -1), (-1, -2), (1, -2), (2, -1), (2, 1), (1, 2), (-1, 2), (-2, 1)),
)
_PROMOTIONS = "PQSRB"
_CODES = ("K", *_PROMOTIONS)
_ANY_MOVE = "~"
_NUMBERED_OTHERWISE = "conditions/numbering.tsv"
Chosen = frozenset[tuple[int, int, int]]
"""For each move, its two squares and the code that lands."""


def is_numbered(context: Context, setup: Setup, stipulation: Stipulation, options: Numbers) -> bool:
    """Popeye's order is known for chess's own moves, where it doesn't pick them for the goal that they reach."""
    ruleset = context.ruleset
    lists_all = stipulation.plies > 1 or stipulation.goal == _ANY_MOVE
    if not lists_all or stipulation.retractions or "Intelligent" in options:
        return False
    if any(file in ruleset.shipped_files for file, _ in table_rows(shipped("rules") / _NUMBERED_OTHERWISE)):
        return False
    selects = any(map(ruleset.rules_of, ("prefer", "forbid several", "overlook")))
    goes_on = any(rule.plays for rule in ruleset.stages)
    if (
        selects
        or goes_on
        or ruleset.passes
        or ruleset.drops
        or ruleset.moves_enemy_pieces
        or ruleset.board.is_wrapped
    ):
        return False
    pieces = (ruleset.piece_of(setup.cells[square]) for square in setup.squares_of(setup.turn))
    return not ruleset.borrows and all(
        piece.details.get("code") in _CODES
        and all(each.span.source is piece.span.source for each in piece.clauses)
        for piece in pieces
    )


def numbered_moves(context: Context, setup: Setup) -> list[Action]:
    """Moves into check have their numbers too. A move is there once for each set of choices that it offers."""
    solver, referee, files = context.solver, context.referee, context.ruleset.board.files

    def order(action: Action) -> tuple[int, ...]:
        mover, lands = (
            context.ruleset.piece_of(code).details.get("code", "-") for code in (action.code, action.lands)
        )
        dx, dy = (
            action.target % files - action.origin % files,
            action.target // files - action.origin // files,
        )
        length = gcd(dx, dy)
        if action.partner != NOWHERE:
            return action.origin, -1, dx
        if mover == _PROMOTIONS[0]:
            return action.origin, dx % 3, -length, _PROMOTIONS.find(lands) % (len(_PROMOTIONS) + 1)
        return action.origin, _DIRECTIONS.index((dx // length, dy // length)), -length

    def has_number(played: Played) -> bool:
        bans = context.ruleset.rules_of("forbid")
        takes_royal = any(solver.is_royal_piece(setup, square) for square in played.victims)
        return not (played.refusal or takes_royal or any(referee.holds_after(ban, played) for ban in bans))

    routes = (route for route in referee.candidates(setup) if not solver.restraint(setup, route.action))
    plays = {
        (each.action, each.after)
        for route in routes
        for each in referee.outcomes(setup, route)
        if has_number(each)
    }
    return sorted((action for action, _ in plays), key=order)


def chosen_moves(context: Context, setup: Setup, options: Numbers) -> Chosen:
    """A move with choices is tried with them all, if any of them is in the range."""
    first, last = (number_of(options, name) for name in RANGE)
    actions = numbered_moves(context, setup)[max(0, (first or 0) - 1) : last]
    return frozenset((each.origin, each.target, each.lands) for each in actions)
