"""Pins where the tables can't tell them, since a piece overlooks others or captures from a square that it remembers.

Each attacker is asked once for its move sources. That holds for all the moves of a position only if no other piece's
move can change the answer, which `compiler.analysis.borrowed_moves` decides.
"""

from chesslogic.kernel.board import lift, occupancy
from chesslogic.kernel.borrowing import (
    CASTLING,
    TAKING,
    lender_of,
    lift_all,
    overlooked,
    push_move_sources,
    start_of,
)
from chesslogic.kernel.game_data import GameData
from chesslogic.kernel.move_encoding import move_of
from chesslogic.kernel.python_subset import Mask, bit, squares
from chesslogic.kernel.scratch import Work
from chesslogic.kernel.state import State
from chesslogic.kernel.threats import open_threats, possible_attackers


def find_pins_by_sources(game: GameData, work: Work, state: State, royals: Mask) -> tuple[Mask, Mask]:
    """The blockers and the doubtful targets. With a threat open, every target is doubtful."""
    blockers: Mask = 0
    doubtful: Mask = 0
    first, bare = work.pending_top, state.clone()
    if game.borrows:  # So that a source is given even while its square is taken.
        lift_all(game, bare, state.sides[0] | state.sides[1])
    for royal in squares(royals):
        for origin in squares(possible_attackers(game, state, royal, 1 - state.turn)):
            start = move_of(game, state.cells[origin], origin, 0)
            seen = occupancy(game, state) & ~bit(origin)
            if game.overlooks:
                lifted = state.clone()
                lift(game, lifted, origin)
                seen &= ~overlooked(game, work, state, lifted, 1, start)
            if seen & bit(royal):
                push_move_sources(game, work, state, bare, 1, start, game.size)
            for at in range(first, work.pending_top):
                source = work.pending[at]
                for threat in open_threats(game, lender_of(source), start_of(source), royal, 0):
                    way = game.ways[threat.way]
                    is_borrowed = way.rule != 0 and not way.onto  # It only stands for other sources' threats.
                    if source & (CASTLING if way.is_personal else TAKING) and not is_borrowed:
                        between = (threat.clear | bit(start_of(source))) & seen
                        blockers |= 0 if between & between - 1 else between
                        # A piece that captures a blocker may itself be overlooked.
                        doubtful |= game.everywhere if not between else between if game.overlooks else 0
            work.pending_top = first
    return blockers, doubtful
