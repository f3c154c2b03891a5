"""The positions that a proof game's target may follow from, a ply further back each time."""

from collections.abc import Iterator

from chesslogic.formats.context import Context
from chesslogic.model.setup import Setup
from chesslogic.retraction.retractor import retractor_for
from chesslogic.runtime.engine import Engine
from chesslogic.system import cancellation

_MOST_POSITIONS = 100_000


def shows_everything(engine: Engine, start: Setup) -> bool:
    """Whether a diagram tells all of a position but its rights, and the start is one that retraction allows."""
    game, ruleset = engine.game, engine.ruleset
    hidden = (
        game.hand_count,
        game.counter_count,
        game.variable_count,
        game.tracks_promoted,
        game.obstacle_count,
    )
    remembers = any(each.initial for each in ruleset.attributes.values())
    return not (any(hidden) or remembers or ruleset.may_begin_exposed or start.hands)


def earlier_positions(
    context: Context, engine: Engine, target: Setup, most_pieces: int
) -> Iterator[set[Setup]]:
    """Those with the `engine`'s kinds of piece, and without their rights. It ends before they are likely to be too many."""
    retractor, codes = retractor_for(context, target), engine.compiled.piece_set.own_codes.keys()
    positions, growth = {target}, 1.0
    while 0 < len(positions) * growth <= _MOST_POSITIONS:
        later, positions = positions, set()
        for setup in later:
            cancellation.check()
            for unmove in retractor.all_last_moves(
                retractor.goal(setup._replace(marked=0), has_rights=False)
            ):
                cells = unmove.before.cells
                if len(cells) - cells.count(0) <= most_pieces and codes >= set(cells):
                    positions.add(unmove.before._replace(unmoved=0, marked=0, clock=0, number=1))
        growth = len(positions) / len(later)
        yield positions
