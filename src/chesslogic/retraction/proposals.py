"""Matching traces against a position, to propose the positions that may have come before it."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import combinations, product
from math import prod
from typing import NamedTuple

from chesslogic.model.board import NOWHERE, bits, mask_of
from chesslogic.model.setup import Setup
from chesslogic.model.ways import Effect, Onto
from chesslogic.retraction.candidates import Candidate, Trace
from chesslogic.retraction.cells import Domain, code_for, code_in, pieces_of
from chesslogic.retraction.trace_index import TraceIndex
from chesslogic.retraction.traces import Tracer
from chesslogic.retraction.unknowns import MOVER, ORIGIN, VACANT, Known
from chesslogic.solver.actions import supplies

_FEW_MEMBERS, _MOST_CHECKED, _MOST_PASSES = 60, 3000, 3


class Family(NamedTuple):
    """A move, with a choice of contents for each square that it may have changed. Not every member need be right."""

    move: Candidate
    trace: Trace
    turn: int
    """The side that makes it, which need not own the piece."""
    code: int
    origin: int
    restored: dict[int, int]
    """The squares that held something else for certain."""
    options: dict[int, Sequence[int]]
    """For each of the others, first what it holds now, if it may have held that."""
    slots: dict[int, Domain]
    """The variables that may have had other values."""
    hands: tuple[int, ...]
    counters: tuple[int, ...]

    @property
    def size(self) -> int:
        return prod(map(len, self.options.values()))

    @property
    def is_large(self) -> bool:
        """Whether to keep it whole. Few members of a rough one are right, so those are worth sifting."""
        return len(self.options) > 1 and self.size > (_MOST_CHECKED if self.trace.is_rough else _FEW_MEMBERS)

    def members(self) -> Iterator[dict[int, int]]:
        """What each changes, those that take the fewest later options first."""
        options = self.options
        firsts = self.restored | {square: pieces[0] for square, pieces in options.items()}
        for count in range(len(options) + 1):
            for squares in combinations(options, count):
                for pieces in product(*(options[square][1:] for square in squares)):
                    yield firsts | dict(zip(squares, pieces, strict=True))


class Proposer:
    """For one position. The slots that are `free` may have any value in it."""

    def __init__(self, index: TraceIndex, setup: Setup, free: frozenset[int]) -> None:
        self.index, self.rules, self.ruleset, self.setup = index, index.rules, index.ruleset, setup
        self.size = size = self.ruleset.board.size
        self.contents = (*pieces_of(self.ruleset, setup), *setup.variables)
        self.free = frozenset(size + slot for slot in free)

    def families(self, turn: int, side: int, targets: Iterable[int], only_special: bool) -> Iterator[Family]:
        """Of the moves that the player `turn` makes with the pieces of `side`."""
        for target in targets:
            piece = 0 if target == NOWHERE else self.contents[target]
            for move, trace in self.index.ending(side, target, piece, only_special):
                if (known := self._fitted(move, trace)) is not None:
                    for narrowed in self._narrowed(move, trace._replace(known=known), _MOST_PASSES):
                        yield from self._families(turn, move, narrowed)

    def _fitted(self, move: Candidate, trace: Trace) -> Known | None:
        """What must have been so for a trace to end in this position; None if it can't."""
        contents, found = self.contents, Known()
        for place, (key, table) in reversed(trace.cells.items()):
            if place not in self.free:
                assert table is not None
                sources = table.sources.get(contents[place])
                if not sources or not (values := sources & move.domain(trace.known, key)):
                    return None
                found[key] = values
        for key, domain in trace.known.items():
            is_kept = type(key) is int and key not in trace.cells and key not in self.free
            if is_kept and contents[key] not in domain:  # type: ignore[call-overload]
                return None
        return trace.known | found

    def _domain(self, move: Candidate, trace: Trace, place: int) -> Domain:
        is_open = place in trace.cells or place in self.free
        return move.domain(trace.known, place) if is_open else frozenset([self.contents[place]])

    def _narrowed(self, move: Candidate, trace: Trace, passes: int) -> Iterator[Trace]:
        """A rough trace is followed again, on a board where the squares that it left alone are known."""
        size = prod(len(move.domain(trace.known, place)) for place in trace.cells) if trace.is_rough else 0
        if size <= _FEW_MEMBERS or not passes:
            yield trace
            return
        places = (place for place in range(len(self.contents)) if place not in self.index.counts)
        known = trace.known | {place: self._domain(move, trace, place) for place in places}
        for again in Tracer(move, trace.choices).traces(known):
            if (fitted := self._fitted(move, again)) is not None:
                is_narrower = prod(len(fitted[place]) for place in again.cells if place in fitted) < size
                yield from self._narrowed(move, again._replace(known=fitted), (passes - 1) * is_narrower)

    def _families(self, turn: int, move: Candidate, trace: Trace) -> Iterator[Family]:
        side, known = move.side, trace.known
        if not (hands := self._hands(trace)):
            return
        places = [*trace.cells, *(self.free - trace.cells.keys())]
        domains = {place: move.domain(known, place) for place in places}
        slots = {place - self.size: domains.pop(place) for place in places if place >= self.size}
        domains = {
            s: frozenset(p for p in domain if self._may_have_held(s, p)) for s, domain in domains.items()
        }
        if not all(domains.values()):
            return
        for piece in sorted({piece for piece, _ in known[MOVER]}):
            code = code_for(piece, side)
            spent = supplies(self.ruleset)[code] if piece and not move.is_from_the_board else 0
            if spent and not (spent in self.setup.hands or spent in self.index.holdable):
                continue
            for origin, clear in self._origins(move, trace, code, domains):
                if origin != NOWHERE and not self._may_have_held(origin, piece):
                    continue
                own = domains | dict.fromkeys(bits(clear), VACANT)
                own |= {origin: frozenset([piece])} if origin != NOWHERE else {}
                if squares := self._squares(own):
                    for held, counters in product(hands, self._counters(turn)):
                        held = tuple(sorted([*held, spent])) if spent else held
                        yield Family(move, trace, turn, code, origin, *squares, slots, held, counters)

    def _origins(
        self, move: Candidate, trace: Trace, code: int, domains: dict[int, Domain]
    ) -> Iterator[tuple[int, int]]:
        """Each origin that may have been free to move from, with the changed squares that were then empty."""
        blocked = self._occupied & ~mask_of(domains) | mask_of(s for s in domains if 0 not in domains[s])
        onto = Onto.ENEMY if trace.facts["capture"] else Onto.EMPTY
        for origin in sorted(move.domain(trace.known, ORIGIN)):
            if origin != NOWHERE and blocked >> origin & 1:
                continue
            if move.origins is not None:
                yield origin, 0
                continue
            arrivals = self.rules.arrivals(code)[move.target].get(origin, ())
            if clears := [way.clear for way in arrivals if way.onto & onto and not way.clear & blocked]:
                yield origin, clears[0] & mask_of(domains) if len(clears) == 1 else 0

    @cached_property
    def _occupied(self) -> int:
        return mask_of(square for square in range(self.size) if self.contents[square])

    def _may_have_held(self, square: int, piece: int) -> bool:
        """A piece is put back only where play could have left it, and only as play could have made it."""
        if piece == self.contents[square] or not code_in(piece):
            return True
        if self.index.is_never_promoted(piece) and piece not in self.contents[: self.size]:
            return False
        return self.index.may_stand(piece, square)

    @cached_property
    def _spare_royals(self) -> list[int]:
        """By side, how many more royal pieces it may have had: as many as it has lost since the start."""
        counts = zip(self.index.first_royals, self.index.royals(self.contents[: self.size]), strict=True)
        return [max(0, had - has) for had, has in counts]

    def spare_royals(self, restored: dict[int, int]) -> list[int]:
        """Likewise, once these squares have been changed."""
        spare = self._spare_royals[:]
        for square, piece in restored.items():
            spare[piece & 1] -= self.index.is_royal(piece)
            spare[self.contents[square] & 1] += self.index.is_royal(self.contents[square])
        return spare

    def _squares(self, domains: dict[int, Domain]) -> tuple[dict[int, int], dict[int, Sequence[int]]] | None:
        certain = {
            s
            for s, each in domains.items()
            if all(self.index.is_royal(p) and p & 1 == min(each) & 1 for p in each)
        }
        spare = self.spare_royals({s: min(domain) if s in certain else 0 for s, domain in domains.items()})
        restored, options = {}, dict[int, Sequence[int]]()
        for square, domain in sorted(domains.items()):
            now = self.contents[square]
            pieces = sorted(
                p for p in domain if square in certain or not self.index.is_royal(p) or spare[p & 1] > 0
            )
            if not pieces:
                return None
            if pieces[1:]:
                options[square] = sorted(pieces, key=now.__ne__)
            elif pieces[0] != now:
                restored[square] = pieces[0]
        return (restored, options) if min(spare) >= 0 or self.index.changes_royalty else None

    def _hands(self, trace: Trace) -> list[tuple[int, ...]]:
        """Before a trace's changes to them. To spend what is not held does nothing."""
        found = {self.setup.hands}
        for effect, code in reversed(trace.hands):
            if effect is Effect.TAKE:
                found = {
                    (*held[: held.index(code)], *held[held.index(code) + 1 :])
                    for held in found
                    if code in held
                }
            else:
                found = {tuple(sorted([*held, code])) for held in found} | {h for h in found if code not in h}
        return sorted(found)

    def _counters(self, side: int) -> Iterable[tuple[int, ...]]:
        counts = enumerate(self.setup.counters)
        return product(*([n, n - 1] if n and at & 1 == side else [n] for at, n in counts))
