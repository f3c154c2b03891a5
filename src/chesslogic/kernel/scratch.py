"""One thread's scratch space: its move list and other stacks, and the fault that stopped it."""

from typing import Annotated

from chesslogic.kernel.python_subset import Mask, Record, inline, record
from chesslogic.kernel.state import State

HALTED, STACK_FULL, OUT_OF_BOUNDS, HAND_FULL, FIRST_SITE = range(1, 6)
"""Faults. From FIRST_SITE on, each stands for a place in the rules that has no value."""


@record
class Work(Record):
    """One thread's stacks and memo. Once `fault` is set, every answer is meaningless and comes soon."""

    fault: int
    level: int
    """How many questions about mate led here."""
    unjudged_level: int
    """One more than the `level` at which moves are being listed legal or not, to be judged afterwards; or 0."""
    choice: int
    scale: int
    next_choice: int
    siblings: int
    sibling_step: int
    """How many moves the latest playing stands for, and how far apart their choices are."""
    tickets: int
    ticket: int
    """Names the move whose choices are being tried; 0 at any other time."""
    kept_ticket: int
    kept_rule: int
    kept_route: int
    kept_length: int
    steps: int
    blamed: int
    """Set once `result` holds the position in which the fault arose."""
    is_missing: int
    """Whether the condition being read has asked for a ply, a square or a tag that there is not."""
    calls: int
    """How deep the rules' functions have called themselves."""
    listed: int
    has_namesakes: int
    pending_top: int
    heap_top: int
    answer: Mask
    result: State
    moves: Annotated[list[int], "list_length"]
    choices: Annotated[list[int], "choice_length"]
    """Beside each move, the choices that its stages ask for."""
    options: Annotated[list[int], "choice_length"]
    """What one rule last offered, kept for the move's other playings."""
    pending: Annotated[list[int], "list_length"]
    """The changes of the moves being planned, and the items of the lists being built."""
    heap: Annotated[list[int], "heap_length"]
    reach: Annotated[list[Mask], "memo_length"]
    killers: Annotated[list[int], "ply_count"]
    history: Annotated[list[int], "history_length"]


def fail(work: Work, fault: int) -> int:
    """The first fault stands. The result serves for any value that is missing."""
    if not work.fault:
        work.fault = fault
    return 0


@inline
def blame(work: Work, state: State) -> None:
    """As a fault unwinds, the first position that is offered is the one that it arose in."""
    if work.fault > HALTED and not work.blamed:
        work.blamed = 1
        work.result.assign(state)
