"""Every way to give each of some things a place, within budgets: which piece of the start became which."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from constraint import Constraint

from chesslogic.solver.constraints import satisfying
from chesslogic.solver.matching import cheapest

Costs = Mapping[int, Mapping[int, Sequence[int]]]
"""By thing and by place, what it takes from each budget."""


class _Budget(Constraint):  # type: ignore[misc]
    """The things that have no place yet are reckoned at their cheapest, so a choice that can't be completed fails at once."""

    def __init__(self, costs: Costs, places: Sequence[int], which: int, budget: int) -> None:
        self._places, self._budget = places, budget
        self._rows = {
            thing: {at: row[place][which] for at, place in enumerate(places) if place in row}
            for thing, row in costs.items()
        }

    def __call__(self, variables: Any, domains: Any, assignments: Any, forwardcheck: bool = False) -> bool:
        rows = [
            {
                at: cost
                for at, cost in row.items()
                if assignments.get(thing, self._places[at]) == self._places[at]
            }
            for thing, row in self._rows.items()
        ]
        return cheapest(rows, len(self._places))[0] <= self._budget


def assignments(costs: Costs, places: Sequence[int], budgets: Sequence[int]) -> Iterator[dict[int, int]]:
    """A place holds as many things as it is listed times. The first budget is always checked, since it sees to that."""
    constraints = [
        (_Budget(costs, places, which, budget), list(costs))
        for which, budget in enumerate(budgets)
        if not which or any(each[which] for row in costs.values() for each in row.values())
    ]
    return satisfying({thing: list(row) for thing, row in costs.items()}, constraints)
