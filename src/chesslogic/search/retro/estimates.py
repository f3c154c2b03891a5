"""Guessing how many moves lie between the start and a position. Only the order of a search rests on these."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from chesslogic.model.board import mask_of
from chesslogic.model.setup import Setup
from chesslogic.model.ways import Action, Effect
from chesslogic.retraction.trace_index import TraceIndex
from chesslogic.search.retro.balance import Balance, Balancer
from chesslogic.search.retro.journeys import CAPTURE, Journeys, Node, keeps_pieces

_UNCAPTURE, _WALLED_IN, _ASTRAY = 7, 8, 8
"""What it takes to bring a piece back; more, for one that could not get out; and to send one home that has no way."""
_UNDROP = 4
Costs = dict[Node, int]


class _Army(NamedTuple):
    moves: int
    routes: dict[int, Costs]
    """By a piece's square, the costs of journeys from its home."""
    vacant: list[Costs]
    """Likewise, from the homes of the pieces that have gone."""
    spare: int
    """The captures that it has made and that no journey needs."""


def _moves(cost: int) -> int:
    return cost % CAPTURE + _ASTRAY * (cost // CAPTURE)


class Estimate(NamedTuple):
    armies: Sequence[_Army]

    @property
    def moves(self) -> tuple[int, int]:
        """By side."""
        return self.armies[0].moves, self.armies[1].moves

    def after(self, action: Action, victims: Sequence[Node]) -> list[int]:
        """A quick guess at `moves` once a move has been taken back."""
        code, origin, target, lands = action[:4]
        side, moves = code & 1, list(self.moves)
        costs = self.armies[side].routes.get(target, {})
        now, earlier = costs.get((lands, target)), costs.get((code, origin))
        saved = 0 if now is None or earlier is None else now // CAPTURE - earlier // CAPTURE
        moves[side] += _ASTRAY // 2 if now is None or earlier is None else earlier % CAPTURE - now % CAPTURE
        moves[side] += 2 * _ASTRAY * (len(victims) - saved > self.armies[side].spare)
        for victim in victims:
            journeys = [_moves(each[victim]) for each in self.armies[victim[0] & 1].vacant if victim in each]
            moves[victim[0] & 1] += min(journeys, default=2 * _ASTRAY) - _UNCAPTURE
        return moves


class Estimator:
    def __init__(self, index: TraceIndex, start: Setup) -> None:
        self.journeys, self.start, self.ruleset = Journeys(index, start), start, index.ruleset
        self.balancer = Balancer(self.journeys) if keeps_pieces(index) else None
        self._nearest = lru_cache(maxsize=None)(self._from_any_home)

    def estimate(self, setup: Setup) -> Estimate | str:
        """Or else why the pieces can't stand so."""
        if not self.balancer:
            return self.roughly(setup)
        white, black = self.balancer.of_side(setup, 0), self.balancer.of_side(setup, 1)
        fault = self.balancer.fault(setup, (white, black))
        return fault or Estimate([self._army(setup, 0, white, black), self._army(setup, 1, black, white)])

    def _army(self, setup: Setup, side: int, own: Balance, other: Balance) -> _Army:
        """Journeys go round a royal piece, which is slow to get out of the way, and round those that are home."""
        journeys, cells, homes = self.journeys, setup.cells, own.pairing.homes
        settled = mask_of(s for s, home in homes.items() if s == home or self.ruleset.is_royal(cells[s]))
        moves, routes = 0, {}
        for square, home in homes.items():
            node, promoted = (cells[square], square), cells[square] != self.start.cells[home]
            obstacles = 0 if square == home else settled & ~(1 << square | 1 << home)
            costs = journeys.costs(home, own.frozen | obstacles, promoted)
            if node not in costs:
                costs, moves = journeys.costs(home, own.frozen, promoted), moves + _ASTRAY
            routes[square], moves = costs, moves + costs[node] % CAPTURE
        gone = set(journeys.homes[side]) - set(homes.values()) if own.missing else set()
        vacant = [journeys.costs(home, own.frozen, False) for home in gone if not own.frozen >> home & 1]
        moves += sum(_UNCAPTURE + _WALLED_IN * (len(costs) <= _WALLED_IN) for costs in vacant)
        return _Army(moves, routes, vacant, other.missing - own.pairing.cost // CAPTURE)

    def _from_any_home(self, side: int) -> Costs:
        found: Costs = {}
        for home in self.journeys.homes[side]:
            for node, cost in self.journeys.costs(home, 0, False).items():
                moves = cost % CAPTURE + cost // CAPTURE
                found[node] = min(moves, found.get(node, moves))
        return found

    def roughly(self, setup: Setup) -> Estimate:
        """Where effects move or change pieces, each is taken to have come from the nearest home of its kind."""
        return Estimate([self._rough_army(setup, side) for side in (0, 1)])

    def _rough_army(self, setup: Setup, side: int) -> _Army:
        near, first = self._nearest(side), self.start.cells
        own = [(code, square) for square, code in enumerate(setup.cells) if code and code & 1 == side]
        away = [node for node in own if node[0] != first[node[1]]]
        vacated = sum(setup.cells[home] != first[home] for home in self.journeys.homes[side])
        moves = sum(near.get(node, _ASTRAY) or 2 for node in away)
        if Effect.TAKE in self.journeys.index.shared_effects:
            moves += self._exchanges(setup, side)
        else:
            moves += _UNCAPTURE * abs(vacated - len(away))
        return _Army(moves, {square: near for _, square in own}, [near] * (vacated > len(away)), len(first))

    def _exchanges(self, setup: Setup, side: int) -> int:
        """Where victims go to the hand: each piece held was captured, and each that is then too many was also dropped."""
        held = Counter(setup.hands) - Counter(self.start.hands)
        own = Counter(code for code in setup.cells if code and code & 1 == side)
        own.update({code ^ 1: count for code, count in held.items() if code & 1 != side})
        surplus = own - Counter((*self.start.cells, *self.start.hands))
        captured = sum(count for code, count in held.items() if code & 1 == side)
        return _UNCAPTURE * captured + (_UNCAPTURE + _UNDROP) * surplus.total()
