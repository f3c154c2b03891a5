"""Solving a branch with python-constraint."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from functools import partial
from typing import Any, NamedTuple

from chesslogic.language.core import Node
from chesslogic.language.ops import Op
from chesslogic.model.board import Pair, View
from chesslogic.model.errors import RuleError
from chesslogic.model.source import Span
from chesslogic.solver.branches import Conjuncts
from chesslogic.solver.evaluator import BudgetError, Compiled, Env, Evaluator, cost, spend

Bindings = dict[str, Any]
Constraint = tuple[Callable[..., object], Sequence[Any]]
"""A test, and the variables that it takes."""
_STEPS_PER_TRY, _STEPS_PER_SOLUTION = 3, 20


def satisfying(
    domains: Mapping[Any, Sequence[Any]], constraints: Iterable[Constraint]
) -> Iterator[dict[Any, Any]]:
    """The solutions of a model. It is made afresh, since order is stable only on a new one."""
    from constraint import BacktrackingSolver, Problem  # Slow to import, and cached tables need no solving.

    if domains and all(domains.values()):
        model = Problem(BacktrackingSolver())  # The default solver is far slower here.
        for name, values in domains.items():
            model.addVariable(name, list(values)[::-1])  # The solver tries values from the end.
        for function, scope in constraints:
            model.addConstraint(function, scope)
        yield from model.getSolutionIter()


class _Group(NamedTuple):
    """The conjuncts over one set of variables, which become one constraint."""

    scope: tuple[str, ...]
    tests: list[Compiled]
    needs_target: bool
    cost: int


class _Stage(NamedTuple):
    """Unknowns whose domains are known once the earlier stages are solved."""

    domains: dict[str, Compiled]
    groups: list[_Group]
    defines_target: bool


class ConstraintProblem:
    """How to solve some conjuncts, given the variables in `known`.

    `from` and `to` range over the board unless known. `to == expression` defines `to`, and each
    conjunct constrains only the variables that it reads.
    """

    def __init__(
        self, evaluator: Evaluator, unknowns: Sequence[Node], parts: Conjuncts, known: Set[str], span: Span
    ) -> None:
        self._span, self._index, nodes = span, evaluator.view.index, [part.node for part in parts]
        self._in_order = [evaluator.compile(node) for node in nodes]
        pending = {u.value: (u.free, evaluator.candidates(u.args[0])) for u in unknowns}
        outer = {name for node in [*nodes, *unknowns] for name in node.free} - {*pending, "from", "to"}
        defining, definition = (None, None) if "to" in known else _definition(nodes, unknowns)
        nodes = [node for node in nodes if node is not defining]
        self._target = None if definition is None else evaluator.compile(definition)
        for end, other in (("to", "from"), ("from", "to")):
            if end not in known and not (end == "to" and definition):
                squares = partial(_ends, evaluator.view, other if other in known else "")
                pending = {end: (frozenset(), squares), **pending}
        self._names = [*pending, *(["to"] if definition else [])]
        self._stages: list[_Stage] = []
        bound = set(known | outer)
        while pending or not self._stages:
            ready = {name: domain for name, (needs, domain) in pending.items() if needs <= bound}
            pending = {name: rest for name, rest in pending.items() if name not in ready}
            bound |= set(ready)
            defines = definition is not None and "to" not in bound and definition.free <= bound
            tests: dict[tuple[tuple[str, ...], bool], list[Node]] = {}
            if definition and defines:
                bound.add("to")
                tests[tuple(name for name in ready if name in definition.free), True] = []
            for node in [node for node in nodes if node.free <= bound]:
                nodes.remove(node)
                needs_target = defines and "to" in node.free
                free = node.free | definition.free if definition and needs_target else node.free
                scope = tuple(name for name in ready if name in free)
                tests.setdefault((scope, needs_target), []).append(node)
            groups = [
                _Group(scope, [evaluator.compile(node) for node in each], needs, _STEPS_PER_TRY + cost(*each))
                for (scope, needs), each in tests.items()
            ]
            self._stages.append(_Stage(ready, sorted(groups, key=lambda group: len(group.scope)), defines))

    def solve(self, env: Env) -> list[Bindings]:
        """Every solution, in the order of the domains."""
        doubts: list[RuleError] = []
        found = [{name: env[name] for name in self._names} for _ in self._search(0, env, doubts)]
        if doubts:
            # A conjunct such as `8 // n == 2` failed alone. Read in order, an earlier one may guard it.
            found = [each for each in found if all(test(env | each) for test in self._in_order)]
        return found

    def _search(self, depth: int, env: Env, doubts: list[RuleError]) -> Iterator[None]:
        if depth == len(self._stages):
            yield
            return
        stage = self._stages[depth]
        values = {name: tuple(dict.fromkeys(domain(env))) for name, domain in stage.domains.items()}
        # With every variable known, one with a single value lets the solver decide all the same.
        values = values or {"": (None,)}
        constraints = (self._constraint(group, values, env, doubts) for group in stage.groups)
        picks = []
        for solution in satisfying({name: range(len(each)) for name, each in values.items()}, constraints):
            spend(env, _STEPS_PER_SOLUTION, self._span)
            picks.append([solution[name] for name in values])
        for pick in sorted(picks):
            env.update((name, domain[at]) for (name, domain), at in zip(values.items(), pick, strict=True))
            if stage.defines_target and not self._place_target(env, doubts):
                continue
            yield from self._search(depth + 1, env, doubts)

    def _place_target(self, env: Env, doubts: list[RuleError]) -> bool:
        assert self._target is not None
        try:
            env["to"] = self._target(env)
        except BudgetError:
            raise
        except RuleError as error:
            doubts.append(error)
            env["to"] = next(iter(self._index))
        return env["to"] in self._index

    def _constraint(self, group: _Group, values: Bindings, env: Env, doubts: list[RuleError]) -> Constraint:
        names, tests, needs_target, steps = group
        names = names or (min(values, key=lambda name: len(values[name])),)
        scope = [(name, values[name]) for name in names]

        def holds(*pick: int) -> bool:
            spend(env, steps, self._span)
            for (name, domain), at in zip(scope, pick):  # noqa: B905 - hot, and equal by construction
                env[name] = domain[at]
            if needs_target and not self._place_target(env, doubts):
                return False
            try:
                for test in tests:
                    if not test(env):
                        return False
            except BudgetError:
                raise
            except RuleError as error:
                doubts[:] = [error]
            return True

        return holds, names


def _ends(view: View, other: str, env: Env) -> tuple[Pair, ...]:
    return view.around(env[other]) if other else view.squares


def defines_target(parts: Conjuncts, unknowns: Sequence[Node]) -> bool:
    return _definition([part.node for part in parts], unknowns)[0] is not None


def _definition(conjuncts: list[Node], unknowns: Sequence[Node]) -> tuple[Node | None, Node | None]:
    """A conjunct that says what `to` is, and that expression, if it can be worked out without `to`."""
    tainted = {"to"}
    for unknown in unknowns:
        if unknown.free & tainted:
            tainted.add(unknown.value)
    for node in conjuncts:
        if node.core.op == Op.EQ and not node.reads:
            for a, b in (node.core.args, node.core.args[::-1]):
                if a.core.op == Op.VAR and a.core.value == "to" and not b.free & tainted:
                    return node, b
    return None, None
