"""The table of positions already decided. It starts small, and doubles as it fills.

An entry is one word, read once, so threads share the table without a lock: the key's upper bits, the plies, and
the result. A race loses an entry at worst.
"""

from dataclasses import dataclass
from typing import Annotated

from chesslogic.kernel.python_subset import Record, inline, prefetch, rare
from chesslogic.search.problems.state import ProofState

FEWEST_SLOTS = 1 << 10
UNKNOWN = -1
_BUCKET, _LOW_BITS, _BATCH = 4, 511, 256
_MOST_PLIES = _LOW_BITS >> 1
"""Only a series is longer, and each of its steps has keys of its own."""


@dataclass(slots=True)
class TranspositionTable(Record):
    size: int
    largest_size: int
    stored: int
    spare: int
    """It keeps each bucket within one line of the processor's cache."""
    slots: Annotated[list[int], "most_slots"]


@inline
def prefetch_entry(tt: TranspositionTable, key: int) -> None:
    prefetch(tt.slots, key & tt.size - _BUCKET)


@inline
def probe(tt: TranspositionTable, key: int, plies: int) -> int:
    """What works in fewer plies works in more, where the keys are equal."""
    first = key & tt.size - _BUCKET
    for at in range(first, first + _BUCKET):
        entry = tt.slots[at]
        if not (entry ^ key) & ~_LOW_BITS:
            tried = (entry & _LOW_BITS) >> 1
            if tried <= plies if entry & 1 else tried >= min(plies, _MOST_PLIES):
                return entry & 1
    return UNKNOWN


def store(tt: TranspositionTable, proof: ProofState, key: int, plies: int, result: int) -> None:
    """In a full bucket, the shallowest entry gives way."""
    first = key & tt.size - _BUCKET
    place, least = first, _LOW_BITS + 1
    for at in range(first, first + _BUCKET):
        entry = tt.slots[at]
        worth = entry & _LOW_BITS if (entry ^ key) & ~_LOW_BITS or entry & 1 != result else -1
        if worth < least:
            place, least = at, worth
    tt.slots[place] = key & ~_LOW_BITS | min(plies, _MOST_PLIES) << 1 | result
    proof.stored += 1
    if proof.stored == _BATCH:
        proof.stored = 0
        tt.stored += _BATCH
        _grow(tt)


@rare
def _grow(tt: TranspositionTable) -> None:
    size = tt.size
    if 2 * tt.stored > size and size < tt.largest_size:
        tt.size = 2 * size
        for at in range(size):
            entry = tt.slots[at]
            if entry & size:
                tt.slots[at + size], tt.slots[at] = entry, 0
