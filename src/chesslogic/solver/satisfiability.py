"""Whether some position satisfies a ground formula."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from chesslogic.language.ruleset import CheckedRules
from chesslogic.model.board import bits
from chesslogic.model.formula import Atom, Cells, Formula, Tally, conjuncts, leaves
from chesslogic.model.setup import FIRST_KIND
from chesslogic.solver.constraints import satisfying

_MOST_TRIES = 20_000
_WORK_PER_TRY = 20
"""A test of a larger formula, by its leaves times its variables, counts as several tries."""
_NUMBERS = frozenset(["hand", "counter", "clock", "move_number", "repetitions"])
"""The atoms that say of one number, `a`, that it is at least `b`."""


class _GaveUp(Exception):
    pass


@lru_cache(maxsize=4096)
def satisfiable(ruleset: CheckedRules, formula: Formula) -> bool:
    """False only if no position can do. Atoms count as unrelated, and a long search says True."""
    if isinstance(formula, bool):
        return formula
    found = list(leaves(formula))
    domains: dict[str, Any] = {}
    for atom in (leaf for leaf in found if isinstance(leaf, Atom)):
        domains[_name(atom)] = sorted({0, _least(atom), *domains.get(_name(atom), ())})
    for square in {square for leaf in found if isinstance(leaf, Cells) for square in bits(leaf.mask)}:
        # One code will do for all those that the formula can't tell apart.
        code_sets = [leaf.code_set for leaf in found if isinstance(leaf, Cells) and leaf.mask >> square & 1]
        codes = [*range(ruleset.codes - 1, 2 * FIRST_KIND - 1, -1), 0]
        distinct = {tuple(code_set >> code & 1 for code_set in code_sets): code for code in codes}
        domains[str(square)] = sorted(distinct.values())
    tries = 0

    def constraint(part: Formula) -> tuple[Any, list[str]]:
        names = sorted({name for leaf in leaves(part) for name in _names(leaf)})
        weight = 1 + len(names) * sum(1 for _ in leaves(part)) // _WORK_PER_TRY

        def holds(*values: Any) -> bool:
            nonlocal tries
            if (tries := tries + weight) > _MOST_TRIES:
                raise _GaveUp
            return _holds(part, dict(zip(names, values, strict=True)))

        return holds, names

    try:
        return any(True for _ in satisfying(domains, [constraint(part) for part in _split(formula)]))
    except _GaveUp:
        return True


def _split(formula: Formula) -> Iterator[Formula]:
    """A test of all of several squares becomes one constraint for each."""
    for part in conjuncts(formula):
        if isinstance(part, Cells) and part.low == part.mask.bit_count():
            yield from (Cells(part.code_set, 1 << square, 1, 1) for square in bits(part.mask))
        else:
            yield part


def _name(atom: Atom) -> str:
    return f"{atom.name} {atom.a} {'' if atom.name in _NUMBERS else atom.b}"


def _least(atom: Atom) -> int:
    """The least value of its variable that makes an atom true."""
    return atom.b if atom.name in _NUMBERS else 1


def _names(leaf: Cells | Atom) -> list[str]:
    return [_name(leaf)] if isinstance(leaf, Atom) else [str(square) for square in bits(leaf.mask)]


def _holds(formula: Formula, known: dict[str, int]) -> bool:
    match formula:
        case Atom():
            return (known[_name(formula)] >= _least(formula)) == formula.holds
        case Cells(code_set, _, low, high):
            return low <= sum(code_set >> known[square] & 1 for square in _names(formula)) <= high
        case Tally(parts, low, high):
            return low <= sum(_holds(part, known) for part in parts) <= high
    return formula
