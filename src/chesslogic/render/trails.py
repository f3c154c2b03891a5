"""What two positions can't tell of the move between them, read off the referee's trail."""

from itertools import pairwise
from typing import NamedTuple

from chesslogic.formats.context import Context
from chesslogic.language.core import Reads
from chesslogic.language.ops import Op
from chesslogic.language.ruleset import STAGES, EffectRule
from chesslogic.model.setup import Setup
from chesslogic.model.ways import Effect
from chesslogic.solver.actions import changes_in
from chesslogic.solver.stages import Played, StagedMove

Result = tuple[tuple[int, ...], tuple[int, ...]]
"""The cells and the variables after a move."""


class Trail(NamedTuple):
    arrival: int
    """Where the mover's last leg ends."""
    rest: int
    """Where the later stages leave it."""
    carried: tuple[tuple[int, int], ...] = ()
    """The two squares of each piece that they carry."""
    unpromoted: tuple[tuple[int, int], ...] = ()
    """Each square on which they promote a piece, with that piece."""
    unturned: Setup | None = None
    """The position just before the board, or a part of it, revolves."""
    sequels: tuple[Played, ...] = ()
    """The further moves that are part of this one. The other fields are about the move before them."""


def revolves(rule: EffectRule) -> bool:
    """Whether a stage's effect moves the pieces of many squares at once."""
    return rule.effect is Effect.MOVE and any(step.op == Op.BIND for step in rule.items.args[1:])


def trails_of(context: Context, before: Setup, origin: int, target: int) -> dict[Result, Trail]:
    """Of several plays with one result, it has one with the fewest further moves."""
    referee, solver = context.referee, context.solver
    plays = [
        played
        for route in solver.piece_routes(before, before.code_for(origin, before.turn), origin)
        if route.action.target == target
        for landing in referee.landings(before, route)
        for played in referee.outcomes(before, landing)
        if not played.refusal
    ]
    plays.sort(key=lambda played: -len(played.sequels))
    return {(played.after.cells, played.after.variables): trail_of(context, played) for played in plays}


def trail_of(context: Context, played: Played) -> Trail:
    staged, carried, unpromoted = StagedMove(context.solver, played.before, played.route), [], []
    rest, unturned = played.square, None
    for (rule, effect, now, bindings), following in pairwise(played.trail):
        old, new = now.after, following.played.after
        if effect is None or rule.stage == STAGES[0] or old == new:
            continue
        if effect.effect is Effect.PLAY:
            rest = now.square
            break
        if revolves(effect) and new.cells == played.after.cells:
            unturned = old
        if effect.effect is Effect.PROMOTE:
            unpromoted += [(s, old.piece_on(s)) for s, cell in enumerate(old.cells) if cell != new.cells[s]]
        elif effect.effect is Effect.MOVE and not effect.items.reads & Reads.MOVES:
            changes = changes_in(staged.env(rule, now, bindings), staged.evaluator, effect)
            carried += [(each.square, each.value) for each in changes if each.square != now.square]
    arrival = staged.evaluator.view.index[played.facts["arrival"]]
    return Trail(arrival, rest, tuple(carried), tuple(unpromoted), unturned, played.sequels)
