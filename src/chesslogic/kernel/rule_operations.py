"""What generated code calls for the language's operations. Every value is one number.

A pair `(x, y)` is `x + (y << 32)`, so that pairs add, subtract, scale and compare as numbers do. A list is
where its length stands, with its items after it: in the game's pool, or counted on from there in the heap.
"""

from chesslogic.kernel.board import bit_or_none, lift, replace
from chesslogic.kernel.game_data import GameData
from chesslogic.kernel.move_list import push
from chesslogic.kernel.python_subset import Mask, bit, squares
from chesslogic.kernel.scratch import STACK_FULL, Work, fail
from chesslogic.kernel.state import State
from chesslogic.model.board import FAR
from chesslogic.model.limits import CALLS, INTEGER, LIST_ITEMS, STEPS
from chesslogic.model.setup import CODE_FIELD, FIRST_KIND

_HALF = 1 << 31
_EMPTY_LIST = 0


def x_of(pair: int) -> int:
    return (pair + _HALF & 2 * _HALF - 1) - _HALF


def y_of(pair: int) -> int:
    return pair + _HALF >> 32


def square_at(game: GameData, side: int, pair: int) -> int:
    file, rank = x_of(pair) - 1, y_of(pair) - 1
    if (game.wraps_files or game.wraps_ranks) and max(abs(file + 1), abs(rank + 1)) <= FAR // 2:
        file = file % game.files if game.wraps_files else file
        rank = rank % game.ranks if game.wraps_ranks else rank
    if game.is_hexagonal and abs(file - rank) > game.files // 2:
        return game.size
    if not (0 <= file < game.files and 0 <= rank < game.ranks):
        return game.size
    if side:
        return (game.ranks - 1 - rank) * game.files + (game.files - 1 - file if game.turned else file)
    return rank * game.files + file


def wrapped(game: GameData, side: int, pair: int) -> int:
    square = square_at(game, side, pair)
    return pair if square == game.size else game.pairs[side * game.stride + square]


def mirrored(game: GameData, pair: int) -> int:
    """The other side's pair for the same square."""
    if pair == game.pairs[game.size]:
        return pair
    return (game.files + 1 - x_of(pair) if game.turned else x_of(pair)) + (game.ranks + 1 - y_of(pair) << 32)


def lift_if_any(game: GameData, state: State, square: int) -> None:
    if square != game.size:
        lift(game, state, square)


def suppose(game: GameData, work: Work, state: State, square: int, piece: int) -> None:
    """Anything but a real piece empties the square."""
    if square != game.size:
        replace(game, work, state, square, piece if piece & CODE_FIELD >= 2 * FIRST_KIND else 0)


def mask_of_list(game: GameData, work: Work, side: int, pairs: int) -> Mask:
    found: Mask = 0
    for at in range(pairs + 1, pairs + 1 + word(game, work, pairs)):
        found |= bit_or_none(game, square_at(game, side, word(game, work, at)))
    return found


def linked(game: GameData, work: Work, side: int, starts: Mask, among: Mask, steps: int) -> Mask:
    found = starts & among
    fresh = found
    while fresh:
        reached: Mask = 0
        for square in squares(fresh):
            for at in range(steps + 1, steps + 1 + word(game, work, steps)):
                pair = game.pairs[side * game.stride + square] + word(game, work, at)
                reached |= bit_or_none(game, square_at(game, side, pair))
        fresh = reached & among & ~found
        found |= fresh
    return found


def holds(game: GameData, mask: Mask, square: int) -> bool:
    return square != game.size and mask & bit(square) != 0


def kind_at(game: GameData, state: State, square: int) -> int:
    return 0 if square == game.size else state.cells[square] >> 1


def of_kind(game: GameData, state: State, kind: int) -> Mask:
    return state.pieces[2 * kind] | state.pieces[2 * kind + 1] if 0 < 2 * kind < game.code_count else 0


def held(game: GameData, state: State, code: int) -> int:
    return state.hands[code] if game.hand_count and code < game.code_count else 0


def square_held(game: GameData, state: State, square: int, plane: int, planes: int) -> int:
    """The value of an attribute that holds a square, as a position stores it."""
    number = 0
    for at in range(planes):
        number += number + holds(game, state.attributes[plane + planes - 1 - at], square)
    return number


def value_on(game: GameData, state: State, slot: int, square: int) -> int:
    return 0 if square == game.size else state.variables[slot + square]


def stored_square(game: GameData, square: int) -> int:
    return 0 if square == game.size else square + 1


def restored_square(game: GameData, number: int) -> int:
    return number - 1 if number else game.size


def bounded(work: Work, number: int, site: int) -> int:
    return number if -INTEGER <= number <= INTEGER else fail(work, site)


def bounded_pair(work: Work, pair: int, site: int) -> int:
    return pair if abs(x_of(pair)) <= INTEGER and abs(y_of(pair)) <= INTEGER else fail(work, site)


def scaled(work: Work, times: int, pair: int, site: int) -> int:
    return bounded(work, times * x_of(pair), site) + (bounded(work, times * y_of(pair), site) << 32)


def quotient(work: Work, number: int, divisor: int, site: int) -> int:
    return number // divisor if divisor else fail(work, site)


def remainder(work: Work, number: int, divisor: int, site: int) -> int:
    return number % divisor if divisor else fail(work, site)


def pair_quotient(work: Work, pair: int, divisor: int, site: int) -> int:
    return quotient(work, x_of(pair), divisor, site) + (quotient(work, y_of(pair), divisor, site) << 32)


def half_of(work: Work, pair: int, at: int, site: int) -> int:
    return x_of(pair) if at == 0 else y_of(pair) if at == 1 else fail(work, site)


def sign(number: int) -> int:
    return (number > 0) - (number < 0)


def gcd(a: int, b: int) -> int:
    a, b = abs(a), abs(b)
    while b:
        a, b = b, a % b
    return a


def word(game: GameData, work: Work, at: int) -> int:
    """A list's length, or with `at + 1 + i` its item `i`."""
    return game.pool[at] if at < game.pool_length else work.heap[at - game.pool_length]


def item(game: GameData, work: Work, items: int, at: int, site: int) -> int:
    return word(game, work, items + 1 + at) if 0 <= at < word(game, work, items) else fail(work, site)


def same_lists(game: GameData, work: Work, a: int, b: int, levels: int) -> bool:
    if not levels:
        return a == b
    if word(game, work, a) != word(game, work, b):
        return False
    for at in range(1, word(game, work, a) + 1):
        if not same_lists(game, work, word(game, work, a + at), word(game, work, b + at), levels - 1):
            return False
    return True


def close_list(game: GameData, work: Work, first: int, site: int) -> int:
    """Make a list of the items pushed from `first` on."""
    length, start = work.pending_top - first, work.heap_top
    work.pending_top = first
    if length > LIST_ITEMS or start + length >= game.heap_length:
        if work.fault == STACK_FULL:  # It was this list that filled the stack.
            work.fault = 0
        fail(work, site)
        return _EMPTY_LIST
    work.heap[start] = length
    for at in range(length):
        work.heap[start + 1 + at] = work.pending[first + at]
    work.heap_top = start + 1 + length
    return game.pool_length + start


def release(work: Work, heap_top: int, value: int) -> int:
    """Free the lists that were made on the way to a value."""
    work.heap_top = heap_top
    return value


def length_allowed(work: Work, length: int, site: int) -> int:
    return length if length <= LIST_ITEMS else fail(work, site)


def push_symmetric(game: GameData, work: Work, x: int, y: int) -> None:
    first = work.pending_top
    for turn in range(8):
        across, along = (x, y) if turn < 4 else (y, x)
        step = (-across if turn & 2 else across) + ((-along if turn & 1 else along) << 32)
        is_new = True
        for at in range(first, work.pending_top):
            is_new = is_new and work.pending[at] != step
        if is_new:
            push(game, work, step)


def open_meter(work: Work) -> int:
    outer, work.steps = work.steps, STEPS
    return outer


def close_meter(work: Work, outer: int, value: int) -> int:
    work.steps = outer
    return value


def is_spent(work: Work, site: int) -> bool:
    """Count a step of a loop that might run long."""
    work.steps -= 1
    if work.steps < 0:
        fail(work, site)
    return work.fault != 0


def enter_call(work: Work, too_deep: int, too_slow: int) -> bool:
    if work.calls == CALLS:
        fail(work, too_deep)
    if is_spent(work, too_slow):
        return False
    work.calls += 1
    return True


def leave_call(work: Work, value: int) -> int:
    work.calls -= 1
    return value


def unless_missing(work: Work, value: int, absent: int) -> int:
    """Note the lack of a value that stands for none."""
    if value != absent:
        return value
    work.is_missing = 1
    return 0


def swap_missing(work: Work, is_missing: int) -> int:
    was, work.is_missing = work.is_missing, is_missing
    return was


def if_present(work: Work, outer: int, holds: bool, otherwise: bool) -> bool:
    return otherwise if swap_missing(work, outer) else holds
