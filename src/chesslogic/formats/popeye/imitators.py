"""Popeye's imitators, in rules that keep their squares in the list `imitators`."""

from chesslogic.language.core import PAIRS
from chesslogic.language.ruleset import CheckedRules, Variable
from chesslogic.model.setup import Setup

LETTER = "I"


def list_of(ruleset: CheckedRules) -> Variable | None:
    return next((each for each in ruleset.variables if (each.name, each.type) == ("imitators", PAIRS)), None)


def squares_in(variable: Variable | None, setup: Setup) -> list[int]:
    """A square is kept as its number from 1, and `nowhere` as 0."""
    items = setup.variables[variable.slot + 1 :][: setup.variables[variable.slot]] if variable else ()
    return [item - 1 for item in items if item]
