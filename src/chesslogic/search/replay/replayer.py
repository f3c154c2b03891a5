"""Playing a database's game into a history, and trying a query on each position."""

from dataclasses import dataclass
from typing import Annotated

from chesslogic.kernel.attacks import in_check
from chesslogic.kernel.entry_points import FORM_SHIFT, replay, replay_other
from chesslogic.kernel.game_data import GameData
from chesslogic.kernel.history import History, add_entry, put
from chesslogic.kernel.movegen.legal_moves import can_move, is_stopped
from chesslogic.kernel.moves_as_values import play_if_legal
from chesslogic.kernel.python_subset import Record
from chesslogic.kernel.scratch import Work
from chesslogic.kernel.state import State
from chesslogic.search.problems.state import ProofState
from chesslogic.search.problems.tt import TranspositionTable
from chesslogic.search.replay.movetext import MOST_MOVES, Movetext, read_movetext

MOST_FACTS, MOST_STIPULATIONS = 1000, 4
NO_NUMBER = -(1 << 62)
"""In place of the number of a tag that has none."""


@dataclass(slots=True)
class Replay(Record):
    plies: int
    """How many moves have been played. The history's later entries are those that `after` makes."""
    viewers: int
    """2 if the query is also tried with the colours swapped."""
    hits: Annotated[list[int], MOST_MOVES + 1]
    facts: Annotated[list[int], MOST_FACTS]
    """The answers to the query's questions about tags."""
    history: History
    searches: Annotated[list[ProofState], 2 * MOST_STIPULATIONS]
    """For each stipulation that the query names, and each side that may begin."""
    tt: TranspositionTable


def play_on(
    game: GameData, work: Work, state: State, replayed: Replay, source: Movetext, played: int, move: int
) -> int:
    """Put a state after so many moves, and go on while just one move plainly fits. Gives how many are then played."""
    history = replayed.history
    put(game, history, state, played, move)
    while played < source.count and not work.fault:
        text, here = source.written[played], history.states[played]
        if text >> FORM_SHIFT:
            move = replay_other(game, work, here, text)
        else:
            move = replay(game, work, here, text) if text else 0
        if not move:
            break
        history.states[played + 1].assign(work.result)
        played = add_entry(game, history, played, move)
    replayed.plies = played
    return played


def next_entry(replayed: Replay, at: int) -> int:
    """-1 if the game has none."""
    return at + 1 if at < replayed.plies else -1


def push_if_legal(game: GameData, work: Work, history: History, state: State, at: int, move: int) -> int:
    """A new entry after a move, or -1. The caller takes it back."""
    after = history.states[history.length]
    after.assign(state)
    return add_entry(game, history, at, move) if play_if_legal(game, work, state, after, move, False) else -1


def has_ended(game: GameData, work: Work, state: State, checked: bool) -> bool:
    """Mate or stalemate. A game that another ending has stopped is mate if in check, but never stalemate."""
    if in_check(game, work, state, state.turn) != checked:
        return False
    return checked if is_stopped(game, work, state) else not can_move(game, work, state)


def find_hits(
    game: GameData, work: Work, state: State, replayed: Replay, first: int, lasting: int, every: bool
) -> int:
    """List the plies from `first` on at which the query begins to hold so long, by either viewer. Gives their number."""
    history, count, own, other = replayed.history, 0, 0, 0
    for ply in range(first, replayed.plies + 1):
        here = history.states[ply]
        own = own + 1 if game.judges(game, work, here, here, 0, ply, 0, history, replayed) else 0
        if replayed.viewers > 1:
            other = other + 1 if game.judges(game, work, here, here, 0, ply, 1, history, replayed) else 0
        if work.fault:
            break
        if own >= lasting or other >= lasting:
            replayed.hits[count] = ply - lasting + 1
            count += 1
            if not every:
                break
    return count


ENTRIES = (read_movetext, play_on, find_hits)
