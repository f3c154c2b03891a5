"""Evaluating a condition with the position left open, so that what remains is a ground formula.

A truth value becomes a formula. Any other value that depends on the position becomes an `Amount`,
`Items` or, failing those, `Cases`, to which every operation applies case by case.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, product
from math import prod
from typing import Any

from chesslogic.language.builtins import RULE_CHOOSERS, WHAT_IFS
from chesslogic.language.core import BOOL, LOOP_FORMS, Node
from chesslogic.language.ops import Op
from chesslogic.language.ruleset import CheckedRules
from chesslogic.model import formula, limits
from chesslogic.model.board import NOWHERE
from chesslogic.model.errors import RuleError
from chesslogic.model.formula import OCCUPIED, UNKNOWN, Atom, Formula, all_of, any_of, holds_one_of, negate
from chesslogic.model.setup import EMPTY, Setup
from chesslogic.solver.evaluator import WORLD, BudgetError, Compiled, Env, Evaluator, Walk, cost, spend
from chesslogic.solver.world import World, codes_tested

Guarded = list[tuple[Formula, Any]]
_MOST_CASES, _MOST_LEAVES = 128, 2_000
_FLIPPED = {"==": "==", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}


class Undecidable(Exception):
    """There is no formula for this question, or none of a size worth having."""


class Cases:
    """A value that is one of several, each under its guard. The guards exclude each other."""

    def __init__(self, cases: Iterable[tuple[Formula, Any]]) -> None:
        guards: dict[Any, list[Formula]] = {}
        for guard, value in cases:
            if guard is not False:
                guards.setdefault(value, []).append(guard)
        self.cases: Guarded = [(any_of(each), value) for value, each in guards.items()]


class Amount:
    """A number from `low` to `high`, known by the formula for its lying within any range."""

    def __init__(self, low: int, high: int, within: Callable[[int, int], Formula]) -> None:
        self.low, self.high, self.within = low, high, within

    def compared(self, op: str, n: int) -> Formula:
        if op == Op.NE:
            return negate(self.compared("==", n))
        low = {"==": n, ">": n + 1, ">=": n}.get(op, self.low)
        high = {"==": n, "<": n - 1, "<=": n}.get(op, self.high)
        low, high = max(low, self.low), min(high, self.high)
        return low <= high and self.within(low, high)


class Items:
    """A list whose items are each present under a guard."""

    def __init__(self, items: Guarded) -> None:
        self.items = [item for item in items if item[0] is not False]


def count_of(parts: list[Formula], start: int = 0) -> Amount | int:
    least, parts = start + parts.count(True), [part for part in parts if not isinstance(part, bool)]
    if not parts:
        return least
    most = least + len(parts)
    return Amount(least, most, lambda low, high: formula.tally(parts, low - least, high - least))


def items_of(value: Any) -> Guarded:
    """The guarded items of any list."""
    if isinstance(value, Items):
        return value.items
    if isinstance(value, Cases):
        return [(guard, item) for guard, items in value.cases for item in items]
    return [(True, item) for item in value]


def cases_of(value: Any, node: Node, env: Env) -> Guarded:
    if isinstance(value, Cases):
        return value.cases
    if isinstance(value, Amount):
        most = max(_MOST_CASES, limits.HAND) if node.core.op in (Op.HELD, Op.ENEMY_HELD) else _MOST_CASES
        if value.high - value.low > most:
            raise Undecidable
        return [(value.within(n, n), n) for n in range(value.low, value.high + 1)]
    if isinstance(value, Items):
        cases: Guarded = [(True, ())]
        for guard, item in value.items:
            if len(cases) > _MOST_CASES:
                raise Undecidable
            spend(env, 100 * len(cases), node.span)
            present = [(all_of([g, guard]), (*items, item)) for g, items in cases]
            cases = Cases(present + [(all_of([g, negate(guard)]), items) for g, items in cases]).cases
        return cases
    if node.type == BOOL and not isinstance(value, bool):
        if next(islice(formula.leaves(value), _MOST_LEAVES, None), None):  # Each case would copy it.
            raise Undecidable
        return [(value, True), (negate(value), False)]
    return [(True, value)]


class OpenWorld(World):
    """A position of which nothing is known but the side to move, and that `lifted` is empty."""

    def __init__(self, ruleset: CheckedRules, turn: int, lifted: int = NOWHERE) -> None:
        self.ruleset, self.turn, self.lifted = ruleset, turn, lifted

    def snapshot(self) -> Setup:
        raise Undecidable

    def fact(self, name: str, *args: Any) -> Any:
        raise Undecidable

    def has(self, square: int, code_set: int) -> Formula:
        return code_set & 1 == 1 if square == self.lifted else holds_one_of(square, code_set)

    def holds_on(self, mask: int, code_set: int, every: bool) -> Formula:
        """That every square of a mask holds a code set or, if not `every`, that some square does."""
        test = formula.cells(code_set, mask, mask.bit_count() if every else 1, mask.bit_count())
        return test if self.lifted == NOWHERE else formula.assume(test, self.lifted, EMPTY)

    def look_up(self, square: int, table: Callable[[int], int]) -> Cases:
        codes = [0, *range(2, self.ruleset.codes)]
        return Cases((self.has(square, 1 << code), table(code)) for code in codes)

    def flag(self, name: str, square: int) -> Formula:
        return Atom(name, square)

    def attacked(self, square: int, by: int) -> Formula:
        return Atom("attacked", square, by)

    def attacks(self, origin: int, target: int, viewer: int = 0) -> Formula:
        return origin not in (target, self.lifted) and Atom("attacks", origin, target)

    def hand(self, code: int) -> Amount | int:
        return register("hand", code, limits.HAND) if code >> 1 in self.ruleset.pieces else 0

    def counter(self, index: int) -> Amount | int:
        return register("counter", index, self.ruleset.counters[index // 2].limit)

    def check(self, side: int) -> Formula:
        return Atom("check", side)

    def stuck(self, in_check: bool, fully: bool = False) -> Formula:
        return all_of([Atom("check", self.turn, holds=in_check), Atom("stuck")])


def register(name: str, index: int, most: int, least: int = 0) -> Amount:
    """A number that the position holds, known by atoms that say how much it is at least."""

    def within(low: int, high: int) -> Formula:
        above, below = Atom(name, index, low), Atom(name, index, high + 1, False)
        return all_of([low <= least or above, high >= most or below])

    return Amount(least, most, within)


class Symbolic(Evaluator):
    """Geometry is evaluated as usual; only what reads the position differs."""

    def candidates(self, domain: Node) -> Compiled:
        """Every value that is possible in some position."""
        items = self.compile(domain)
        return (lambda env: [item for _, item in items_of(items(env))]) if domain.reads else items

    def build(self, node: Node) -> Compiled:
        if not node.reads or node.op == Op.LET:
            return super().build(node)
        compiled = self._build_open(node)
        if node.type != BOOL:
            return compiled

        def or_unknown(env: Env) -> Formula:
            try:
                return compiled(env)  # type: ignore[no-any-return]
            except Undecidable:
                return UNKNOWN

        return or_unknown

    def _build_open(self, node: Node) -> Compiled:
        op = node.op
        if op in LOOP_FORMS:
            return self._open_reduction(node)
        if op == Op.OPPONENT:
            return self.opponent.compile(node.args[0])
        if op in (*WHAT_IFS, *RULE_CHOOSERS, Op.TAG, Op.CALL, Op.AFTER_REPLY):
            return lambda env: env[WORLD].fact(op)
        if op == Op.PIECES:
            squares = [(pair, self.view.index[pair]) for pair in self.view.squares]
            return lambda env: Items([(env[WORLD].has(square, OCCUPIED), pair) for pair, square in squares])
        parts = [self.compile(arg) for arg in node.args]
        match op:
            case Op.AND | Op.OR:
                join = all_of if op == Op.AND else any_of
                return lambda env: join(part(env) for part in parts)
            case Op.NOT:
                return lambda env: negate(parts[0](env))
            case Op.CHOICE:
                return lambda env: self._chosen(node, env, *parts)
        operation = self.operation(node)
        return lambda env: self._applied(node, env, [part(env) for part in parts], *operation)

    def _chosen(self, node: Node, env: Env, test: Compiled, then: Compiled, otherwise: Compiled) -> Any:
        holds = test(env)
        arms = ((holds, then), (negate(holds), otherwise))
        return self._merged(node, env, [(guard, arm(env)) for guard, arm in arms if guard is not False])

    def _merged(self, node: Node, env: Env, results: Guarded) -> Any:
        """One value from results under guards that exclude each other."""
        if len(results) == 1 and results[0][0] is True:
            return results[0][1]
        if node.type == BOOL:
            return any_of(all_of([guard, result]) for guard, result in results)
        if node.type.startswith("["):
            return Items([(all_of([g, h]), item) for g, result in results for h, item in items_of(result)])
        return Cases((all_of([g, h]), v) for g, result in results for h, v in cases_of(result, node, env))

    def _applied(self, node: Node, env: Env, values: list[Any], function: Any, takes_env: bool) -> Any:
        op = node.op
        if any(isinstance(value, Items) for value in values):
            if op == Op.JOIN:
                return Items(items_of(values[0]) + items_of(values[1]))
            if op == Op.LEN:
                return count_of([guard for guard, _ in items_of(values[0])])
            if op == Op.IN and isinstance(values[1], Items):
                sought = cases_of(values[0], node.args[0], env)
                return any_of(all_of([g, h]) for g, a in sought for h, b in values[1].items if a == b)
        if op in _FLIPPED:
            for at, relation in ((0, op), (1, _FLIPPED[op])):
                if isinstance(values[at], Amount):
                    others = cases_of(values[1 - at], node.args[1 - at], env)
                    return any_of(all_of([guard, values[at].compared(relation, n)]) for guard, n in others)
        first = (env,) if takes_env else ()
        cases = [cases_of(value, arg, env) for value, arg in zip(values, node.args, strict=True)]
        if all(len(each) == 1 for each in cases):
            return function(*first, *[each[0][1] for each in cases])
        if prod(map(len, cases)) > _MOST_CASES**2:
            raise Undecidable
        spend(env, 20 * prod(map(len, cases)), node.span)
        results: Guarded = []
        for case in product(*cases):
            if (guard := all_of(guard for guard, _ in case)) is not False:
                try:
                    results.append((guard, function(*first, *[value for _, value in case])))
                except BudgetError:
                    raise
                except RuleError:
                    continue  # Another conjunct may rule this case out, so it simply doesn't hold.
        return self._merged(node, env, results)

    def _guards(self, steps: Sequence[Node], body: Node) -> Walk:
        """Like `walk`, but it yields the guard under which each binding counts."""
        if not steps:
            return lambda env: iter((True,))
        step, rest = steps[0], self._guards(steps[1:], body)
        binds, each = step.op == Op.BIND, 2 * cost(*steps[1:], body)
        part = self.compile(step.args[0] if binds else step)

        def guards(env: Env) -> Iterator[Formula]:
            found = items_of(part(env)) if binds else [(part(env), None)]
            spend(env, len(found) * each, step.span)
            for guard, value in found:
                if binds:
                    env[step.value] = value
                if guard is not False:
                    for inner in rest(env):
                        yield inner if guard is True else all_of([guard, inner])

        return guards

    def _of_one_code_set(self, node: Node) -> Compiled | None:
        """A loop such as `all(empty(s) for s in path)`, straight to a mask. Most of grounding is this."""
        if node.op not in (Op.ALL, Op.ANY) or len(node.args) != 2:
            return None
        test, step = node.args[0].core, node.args[1]
        code_set = codes_tested(test.op, self.ruleset, self.side, self.flipped)
        if code_set is None or step.reads or test.args[0].reads:
            return None
        domain, square, index = self.compile(step.args[0]), self.compile(test.args[0]), self.view.index

        def reduced(env: Env) -> Formula:
            values, mask = domain(env), 0
            spend(env, len(values) * cost(test), step.span)
            for env[step.value] in values:
                if (at := index.get(square(env))) is not None:
                    mask |= 1 << at
                elif node.op == Op.ALL:
                    return False
            return env[WORLD].holds_on(mask, code_set, node.op == Op.ALL)  # type: ignore[no-any-return]

        return reduced

    def _open_reduction(self, node: Node) -> Compiled:
        item = node.args[0]
        if counted := self._of_one_code_set(node):
            return counted
        body, guards = self.compile(item), self._guards(node.args[1:], item)

        def cases(env: Env) -> Guarded:
            return [(all_of([g, h]), v) for g in guards(env) for h, v in cases_of(body(env), item, env)]

        def total(env: Env) -> Any:
            terms = cases(env)
            if sum(abs(n) for _, n in terms) > _MOST_CASES**2:
                raise Undecidable
            units = [guard if n > 0 else negate(guard) for guard, n in terms for _ in range(abs(n))]
            return count_of(units, sum(n for _, n in terms if n < 0))

        match node.op:
            case Op.ANY:
                return lambda env: any_of(all_of([guard, body(env)]) for guard in guards(env))
            case Op.ALL:
                return lambda env: all_of(any_of([negate(guard), body(env)]) for guard in guards(env))
            case Op.COUNT:
                return lambda env: count_of([all_of([guard, body(env)]) for guard in guards(env)])
            case Op.SUM:
                return total
        return lambda env: Items(cases(env))
