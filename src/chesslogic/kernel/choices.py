"""The choices that a player makes while a move is played.

A move is played once for each combination, and `work.choice` has a digit for each choice in turn.
"""

from chesslogic.kernel.game_data import GameData
from chesslogic.kernel.move_list import push
from chesslogic.kernel.python_subset import Mask, squares
from chesslogic.kernel.scratch import STACK_FULL, Work, fail
from chesslogic.model.limits import REPEATS

_MOST_CHOICES = 1 << 48
_WORTH_KEEPING = 4


def choose(work: Work, options: int) -> int:
    """Which of some options this playing of a move takes.

    As the digits are read, `work.next_choice` becomes the next number that makes a difference, so that playing the
    move again and again meets every combination once.
    """
    digit, earlier = work.choice, 0
    if work.scale != 1:  # Division is slow, and most moves have one choice.
        digit, earlier = work.choice // work.scale, work.choice % work.scale
    if digit >= options:
        digit %= options
    if digit + 1 < options:
        work.next_choice = earlier + (digit + 1) * work.scale
    if work.scale > _MOST_CHOICES:
        return fail(work, STACK_FULL)
    work.scale *= options
    return digit


def may_repeat(work: Work, times: int, site: int) -> bool:
    """Whether a rule that has applied so many times in a move may go on. Past a limit, the fault is `site`."""
    if times > REPEATS or work.scale > _MOST_CHOICES:
        fail(work, site)
    return not work.fault


def _route(work: Work) -> int:
    """The same for playings of one move that have made the same choices so far."""
    return 1 if work.scale == 1 else work.choice % work.scale + work.scale


def pick(game: GameData, work: Work, depth: int, rule: int, first: int, width: int) -> None:
    """Of the options pushed from `first` on, each `width` numbers long, leave the chosen one at `first`."""
    length = work.pending_top - first
    if work.ticket and not depth and length > _WORTH_KEEPING * width:
        work.kept_ticket, work.kept_rule, work.kept_route = work.ticket, rule, _route(work)
        work.kept_length = length
        for at in range(length):
            work.options[at] = work.pending[first + at]
    place = first + width * choose(work, length // width)
    for at in range(width):
        work.pending[first + at] = work.pending[place + at]


def pick_again(game: GameData, work: Work, depth: int, rule: int, width: int) -> bool:
    """Push the chosen option, if an earlier playing of this move has listed them."""
    if (
        depth
        or not work.ticket
        or work.kept_ticket != work.ticket
        or work.kept_rule != rule
        or work.kept_route != _route(work)
    ):
        return False
    place = width * choose(work, work.kept_length // width)
    for at in range(width):
        push(game, work, work.options[place + at])
    return True


def choose_freely(work: Work, options: int) -> int:
    """Where every option is sure to be legal, one playing stands for them all."""
    work.siblings, work.sibling_step, following = options, work.scale, work.next_choice
    digit = choose(work, options)
    work.next_choice = following
    return digit


def nth_square(mask: Mask, skipped: int) -> int:
    for square in squares(mask):
        if not skipped:
            return square
        skipped -= 1
    return 0
