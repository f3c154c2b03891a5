"""How far each piece has come from the start, and with how many captures, where moves only carry and capture."""

from functools import cache, cached_property, lru_cache
from heapq import heappop, heappush
from typing import NamedTuple

from chesslogic.model.board import NOWHERE, bits, mask_of
from chesslogic.model.setup import Setup
from chesslogic.model.ways import Effect, Onto
from chesslogic.retraction.cells import code_in
from chesslogic.retraction.trace_index import TraceIndex
from chesslogic.solver.matching import NEVER, cheapest

CAPTURE = 1 << 10
"""What a capture adds to a cost, where a move adds 1. So the cheapest journey is one with the fewest captures."""
Node = tuple[int, int]
"""A code on a square."""


class Step(NamedTuple):
    code: int
    square: int
    clear: int
    cost: int


class Pairing(NamedTuple):
    """Which piece of the start each of one side's pieces may be, at the least cost."""

    cost: int
    """NEVER if they can't all be accounted for."""
    homes: dict[int, int]
    """By a piece's square, where it began. With a cost of NEVER, some pieces that have too few homes among them."""


def keeps_pieces(index: TraceIndex) -> bool:
    """Whether pieces go only by their own ways, change only by promoting, and leave only by being captured."""
    ruleset = index.ruleset
    if ruleset.drops or ruleset.borrows or ruleset.rules_of("overlook") or ruleset.attributes.get("neutral"):
        return False
    clauses = (clause for piece in ruleset.pieces.values() for clause in piece.clauses)
    return not any(effect.alters_the_board for effect in index.shared_effects) and all(
        rule.effect is (Effect.MOVE if clause.partner else Effect.REMOVE) or not rule.effect.alters_the_board
        for clause in clauses
        for rule in clause.effects
    )


class Journeys:
    def __init__(self, index: TraceIndex, start: Setup) -> None:
        self.index, self.rules, self.start = index, index.rules, start
        self.homes = [
            [s for s, code in enumerate(start.cells) if code and code & 1 == side] for side in (0, 1)
        ]
        self.steps, self._carried = cache(self._steps), cache(self._carries)
        self.costs, self.pairing = lru_cache(20_000)(self._costs), lru_cache(100_000)(self._pairing)
        self._entries, self._unmoved = cache(self._find_entries), lru_cache(20_000)(self._never_moved)

    def _steps(self, code: int, origin: int) -> list[Step]:
        rules, side, found = self.rules, code & 1, set()
        ends = [
            (target, clear, not onto & Onto.EMPTY)
            for target, ways in self.index.ways.simple(code, origin).items()
            for clear, onto in ways
        ]
        for special, traces in self.index.specials_from(code, origin):
            ends += [
                (special.way.action.target, special.way.needs.clear, t.facts["capture"]) for _, t in traces
            ]
        for target, clear, captures in ends:
            codes = [code] * rules.stands(code, target) + rules.promotions(code, target)
            found |= {Step(new, target, clear, 1 + CAPTURE * captures) for new in codes}
        return [*found, *self._carried(side).get((code, origin), ())]

    def _carries(self, side: int) -> dict[Node, list[Step]]:
        """Where castling may carry a piece."""
        found: dict[Node, list[Step]] = {}
        for move, trace in self.index.castlings(side):
            clear = move.way[1].needs.clear if move.way else 0
            for square, (key, _) in trace.cells.items():
                if isinstance(key, int) and key != square:
                    for code in map(code_in, move.domain(trace.known, key)):
                        found.setdefault((code, key), []).append(Step(code, square, clear, 1))
        return found

    def _costs(self, home: int, frozen: int, promotes: bool) -> dict[Node, int]:
        """Of the piece that began on a square, to each place, when the `frozen` squares are always in its way."""
        first = self.start.cells[home]
        found, waiting = dict[Node, int](), [(0, first, home)]
        while waiting:
            cost, code, square = heappop(waiting)
            if (code, square) not in found:
                found[code, square] = cost
                for new, target, clear, more in () if frozen >> home & 1 else self.steps(code, square):
                    if not (clear & frozen or frozen >> target & 1 or (new, target) in found):
                        if promotes or new == first:
                            heappush(waiting, (cost + more, new, target))
        return found

    def _find_entries(self, home: int) -> list[int]:
        """For each way in which a piece like the first might come to its square, the squares that it needs."""
        code = self.start.cells[home]
        nodes = {node for each in self.homes[code & 1] for node in self.costs(each, 0, True)}
        steps = ((origin, step) for mover, origin in nodes for step in self.steps(mover, origin))
        return sorted({1 << origin | step.clear for origin, step in steps if step[:2] == (code, home)})

    def frozen(self, cells: tuple[int, ...], unmoved: int, side: int) -> int:
        """A side's pieces that have never moved: those with a right, and those that others such hem in at home."""
        first = self.start.cells
        at_home = mask_of(home for home in self.homes[side] if cells[home] == first[home])
        return self._unmoved(at_home, unmoved & at_home)

    def _never_moved(self, at_home: int, unmoved: int) -> int:
        """Of the pieces that stay, the last to have come home would have found the others in its way."""
        while free := mask_of(
            home
            for home in bits(at_home & ~unmoved)
            if any(not needed & at_home & ~(1 << home) for needed in self._entries(home))
        ):
            at_home ^= free
        return at_home

    def _pairing(self, pieces: tuple[Node, ...], frozen: int) -> Pairing:
        """`pieces` are those of one side that are not frozen. Promotions are tried only where they may be needed."""
        side = pieces[0][0] & 1 if pieces else 0
        homes = [home for home in self.homes[side] if not frozen >> home & 1]
        for promotes in (False, True):
            costs = [self.costs(home, frozen, promotes) for home in homes]
            rows = [{at: each[node] for at, each in enumerate(costs) if node in each} for node in pieces]
            cost, chosen = cheapest(rows, len(homes))
            capturers = (pieces[row][0] for row, at in chosen.items() if rows[row][at] >= CAPTURE)
            if promotes or (cost < NEVER and self._promoted_codes.isdisjoint(capturers)):
                break
        return Pairing(cost, {pieces[row][1]: NOWHERE if at < 0 else homes[at] for row, at in chosen.items()})

    @cached_property
    def _promoted_codes(self) -> set[int]:
        ruleset = self.index.ruleset
        codes = (code for code in range(ruleset.codes) if code >> 1 in ruleset.pieces and self.promotes(code))
        return {new for code in codes for s in ruleset.board.cells for new in self.rules.promotions(code, s)}

    def promotes(self, code: int) -> bool:
        return bool(self.index.ruleset.piece_of(code).promotions)
