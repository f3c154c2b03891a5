"""Checked expressions to closures: the one place that gives an expression its value."""

import operator
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial, reduce
from itertools import islice
from typing import Any, Self

from chesslogic.language.analysis import (
    attacks_needed,
    form_of,
    hoisted,
    is_square_of_move,
    may_lack_a_move,
    sought,
)
from chesslogic.language.core import BOOL, INT, PAIR, Node
from chesslogic.language.ops import Op
from chesslogic.language.ruleset import CheckedRules, codes_of
from chesslogic.model import limits
from chesslogic.model.board import BLACK, NOWHERE, Pair, View, bits
from chesslogic.model.errors import RuleError
from chesslogic.model.formula import OCCUPIED
from chesslogic.model.source import Span
from chesslogic.model.tags import TagTest
from chesslogic.solver import operations
from chesslogic.solver.world import MoveValue, World, codes_tested, question
from chesslogic.system.stack import deep_stack, stack_for

Env = dict[str, Any]
"""Variables by name, with the world and the step meter under the two keys below."""
Compiled = Callable[[Env], Any]
Walk = Callable[[Env], Iterator[Any]]

WORLD, METER = "@world", "@steps"
_HAS_ROOM, _CALLS = "@room", "@calls"
_OTHER_PLIES = (Op.BEFORE, Op.AGO, Op.NEXT)
_FIELDS = {"file": 0, "x": 0, "rank": 1, "y": 1}


class BudgetError(RuleError):
    """A limit was passed. Unlike a division by zero, no other conjunct can excuse it."""


class NoMoveError(RuleError):
    """A square was asked of a move that there is not. The nearest condition around it is false."""


def environment(world: World | None = None, **variables: Any) -> Env:
    return {WORLD: world, METER: [limits.STEPS], **variables}


def spend(env: Env, steps: int, span: Span) -> None:
    meter = env[METER]
    meter[0] -= steps
    if meter[0] < 0:
        raise BudgetError(f"this takes more than the limit of {limits.STEPS:,} steps to work out", span)


def cost(*nodes: Node) -> int:
    return 1 + sum(node.size for node in nodes) // 8


class Evaluator:
    """Evaluates as one side sees the board. If `flipped`, that side also takes itself for White."""

    def __init__(self, ruleset: CheckedRules, side: int, flipped: bool = False) -> None:
        self.ruleset, self.side, self.flipped = ruleset, side, flipped
        self.view = ruleset.board.views[side]
        self.constants: dict[Node, Any] = {}
        self._folding: set[Node] = set()
        self._compiled: dict[Node, Compiled] = {}

    @cached_property
    def opponent(self) -> Self:
        other = type(self)(self.ruleset, 1 - self.side, self.flipped)
        vars(other)["opponent"] = self
        return other

    def compile(self, node: Node) -> Compiled:
        compiled = self._compiled.get(node)
        if compiled is None:
            with stack_for(node.is_deep):
                built = _with_room(self.build(node)) if node.is_deep else self.build(node)
                compiled = self._compiled[node] = self._folded(node, built)
        return compiled

    def value(self, node: Node, world: World | None = None, **variables: Any) -> Any:
        return self.compile(node)(environment(world, **variables))

    def candidates(self, domain: Node) -> Compiled:
        """The values that the solver tries for an unknown."""
        return self.compile(domain)

    def known(self, node: Node, **facts: Any) -> Any:
        """Its value, if the facts decide it. None if not, or if it has none, which is an error only if it is reached."""
        try:
            return None if node.reads or not node.free <= facts.keys() else self.value(node, **facts)
        except BudgetError:
            raise
        except RuleError:
            return None

    def code_set(self, test: Node, **facts: Any) -> tuple[Node, int] | None:
        """The square and the code set, if a condition is about nothing but what stands on one square."""
        op, args = test.core.op, test.core.args
        if op in (Op.AND, Op.OR, Op.NOT):
            parts = [part for arg in args if (part := self.code_set(arg, **facts))]
            if len(parts) < len(args) or len({form_of(square) for square, _ in parts}) > 1:
                return None
            codes = reduce(operator.and_ if op == Op.AND else operator.or_, (each for _, each in parts))
            return parts[0][0], ~codes if op == Op.NOT else codes
        if op == Op.IS:
            kinds = self.known(args[1], **facts)
            listed = kinds if isinstance(kinds, tuple) else [kinds]
            return None if kinds is None else (args[0], codes_of(listed))
        asked = codes_tested(op, self.ruleset, self.side, self.flipped)
        return None if asked is None else (args[0], asked)

    def _folded(self, node: Node, compiled: Compiled) -> Compiled:
        if node.type == BOOL and may_lack_a_move(node):
            compiled = _unless_no_move(compiled, node.op in (Op.NE, Op.ALL))
        if node.free or node.reads or node in self._folding:
            return compiled
        self._folding.add(node)  # A call may lead back to itself.
        try:
            value = self.constants[node] = compiled(environment())
        except BudgetError:
            raise
        except RuleError:
            return compiled  # It is an error only if it is reached.
        return lambda env: value

    def build(self, node: Node) -> Compiled:
        op, args = node.op, node.args
        match op:
            case Op.VAR:
                return operator.itemgetter(node.value)
            case Op.LET:
                return self.compile(args[0])
            case Op.AND | Op.OR:
                return _junction([self.compile(arg) for arg in args], op == Op.AND)
            case Op.CHOICE:
                test, then, otherwise = map(self.compile, args)
                return lambda env: then(env) if test(env) else otherwise(env)
            case Op.IN:
                return self._membership(node)
            case Op.BEFORE | Op.WITHOUT | Op.SUPPOSING | Op.AFTER | Op.AFTER_REPLY | Op.AGO | Op.NEXT:
                return self._what_if(node)
            case Op.OBEYING | Op.IGNORING:
                return self._what_if(node, self.ruleset.ignored(node))
            case Op.OPPONENT:
                return self.opponent.compile(args[0])
            case Op.CALL:
                return self._call(node)
            case Op.WITHIN | Op.EARLIER | Op.LATER:
                return self._at_some_time(node)
            case Op.TAG:
                return partial(_of_tags, node, node.value.mirrored() if self.flipped else node.value)
            case Op.ALL | Op.ANY | Op.COUNT | Op.SUM | Op.LIST:
                return self._reduction(node)
        parts = [self.compile(arg) for arg in args]
        function, takes_env = self.operation(node)
        if takes_env:
            if not parts:
                return function
            if len(parts) == 1:
                (a,) = parts
                return lambda env: function(env, a(env))
            return lambda env: function(env, *[part(env) for part in parts])
        if len(parts) == 1:
            (a,) = parts
            return lambda env: function(a(env))
        if len(parts) == 2:
            a, b = parts
            if args[1] in self.constants:
                constant = self.constants[args[1]]
                return lambda env: function(a(env), constant)
            return lambda env: function(a(env), b(env))
        return lambda env: function(*[part(env) for part in parts])

    def operation(self, node: Node) -> tuple[Callable[..., Any], bool]:
        """The function of a strict operation's argument values, and whether it takes the env first."""
        op, span = node.op, node.span
        match op:
            case Op.EQ | Op.NE | Op.LT | Op.LE | Op.GT | Op.GE | Op.NOT | Op.IN:
                return operations.TOTAL[op], False
            case Op.ADD | Op.SUB | Op.ABS | Op.SIGN | Op.GCD | Op.MIN_OF | Op.MAX_OF | Op.LEN | Op.KIND_OF:
                return operations.TOTAL[op], False
            case Op.PAIR | Op.PAIR_ADD | Op.PAIR_SUB | Op.DX | Op.DY | Op.SYMMETRIC | Op.TUPLE:
                return operations.TOTAL[op], False
            case Op.MUL | Op.DIV | Op.MOD | Op.SCALE | Op.SCALED | Op.PAIR_DIV | Op.INDEX | Op.MIN | Op.MAX:
                return _placed(operations.PARTIAL[op], span), False
            case Op.ITEMS | Op.JOIN | Op.RANGE | Op.RECTANGLE | Op.BETWEEN:
                make = _placed(operations.LISTING[op], span)
                return (lambda env, *values: _measured(env, make(*values), node)), True
            case Op.CONST | Op.ERROR:
                return (lambda *_: node.value), False
            case Op.SQUARE:
                return (lambda: self.ruleset.board.seen_by(self.side ^ self.flipped, node.value)), False
            case Op.SQUARES:
                return (lambda: self.view.squares), False
            case Op.PLAYING_WHITE:
                return (lambda: self.side == self.flipped), False
            case Op.WRAPPED:
                index, pairs = self.view.index, self.view.pairs
                return (lambda pair: pairs[index[pair]] if pair in index else pair), False
            case Op.MIRROR:
                board = self.ruleset.board
                return (lambda pair: pair if pair == board.nowhere else board.seen_by(BLACK, pair)), False
            case Op.LINKED:
                return partial(operations.linked, self.view), False
            case Op.UNPROMOTED:
                return self.ruleset.unpromoted, False
            case Op.FIELD if node.value in _FIELDS:
                return operator.itemgetter(_FIELDS[node.value]), False
            case Op.FIELD if is_square_of_move(node):
                return partial(_square_of_move, node, self.view), False
            case Op.FIELD:
                return operator.attrgetter(node.value), False
            case Op.VAR | Op.LET | Op.BIND | Op.AND | Op.OR | Op.CHOICE | Op.CALL | Op.OPPONENT | Op.TAG:
                raise AssertionError(op)  # `build` has the forms, which decide when to read their arguments.
            case Op.ALL | Op.ANY | Op.COUNT | Op.SUM | Op.LIST | Op.WITHIN | Op.EARLIER | Op.LATER | Op.AGO:
                raise AssertionError(op)
            case Op.BEFORE | Op.WITHOUT | Op.OBEYING | Op.IGNORING | Op.AFTER | Op.AFTER_REPLY | Op.NEXT:
                raise AssertionError(op)
            case Op.SUPPOSING:
                raise AssertionError(op)
            case Op.TABLE | Op.FUNCTION | Op.MATERIAL | Op.PATTERN | Op.ONE_OF | Op.MAY_ATTACK:
                raise AssertionError(op)  # Four are lowered away, and only compiled queries have the rest.
        ask = question(op, node, self.ruleset, self.view, self.flipped)
        return (lambda env, *values: ask(env[WORLD], *values)), True

    def _call(self, node: Node) -> Compiled:
        function, arguments = node.value, [self.compile(arg) for arg in node.args]
        steps, check = cost(function.body), _placed(operations.bounded, node.span)

        def checked(value: Any, kind: str) -> Any:
            """Sums go unchecked elsewhere, but here they could double at each call."""
            check(value if kind == INT else max(map(abs, value)) if kind == PAIR else 0)
            return value

        def call(env: Env) -> Any:
            spend(env, steps, node.span)
            inner = env | {_CALLS: env.get(_CALLS, 0) + 1}
            for (name, kind), argument in zip(function.parameters.items(), arguments, strict=True):
                inner[name] = checked(argument(env), kind)
            if inner[_CALLS] > limits.CALLS:
                raise BudgetError(limits.TOO_MANY_CALLS, node.span)
            try:
                return checked(self.compile(function.body)(inner), node.type)
            except RecursionError:  # A very deep body fills Python's stack first.
                raise BudgetError(limits.TOO_MANY_CALLS, node.span) from None

        return call

    def _membership(self, node: Node) -> Compiled:
        item, items = map(self.compile, node.args)
        if node.args[1] in self.constants:
            members = frozenset(self.constants[node.args[1]])
            return lambda env: item(env) in members

        def among(env: Env) -> bool:
            found = items(env)
            spend(env, len(found) // 16, node.span)
            return item(env) in found

        return among

    def _what_if(self, node: Node, *ignored: int) -> Compiled:
        """Where there is no such position, as before the first move, a question's answer is false."""
        *which, body = map(self.compile, node.args)
        if node.op in (Op.WITHOUT, Op.SUPPOSING):
            pair, index = which[0], self.view.index
            which[0] = lambda env: index.get(pair(env), NOWHERE)

        def elsewhere(env: Env) -> Any:
            spend(env, 10, node.span)
            there = env[WORLD].fact(node.op, *ignored, *[part(env) for part in which])
            if there is not None:
                return body(env | {WORLD: there})
            if node.type == BOOL:
                return False
            if node.op in _OTHER_PLIES:
                raise NoMoveError("the game has no such position", node.span)
            raise RuleError("this move is not legal here, so nothing comes after it", node.args[0].span)

        return elsewhere

    def _at_some_time(self, node: Node) -> Compiled:
        *limit, body = map(self.compile, node.args)
        step, each = Op.BEFORE if node.op == Op.EARLIER else Op.NEXT, cost(node)

        def search(env: Env) -> bool:
            there, left = (env[WORLD], limit[0](env)) if limit else (env[WORLD].fact(step), limits.STEPS)
            while there is not None and left >= 0:
                spend(env, each, node.span)
                if body(env | {WORLD: there}):
                    return True
                there, left = there.fact(step), left - 1
            return False

        return search

    def walk(self, steps: Sequence[Node], body: Node) -> Walk:
        """A generator that binds the steps' variables in the env, and yields each time all filters pass."""
        if not steps:
            return lambda env: iter((True,))
        step = steps[0]
        if step.op != Op.BIND:
            test, inner = self.compile(step), self.walk(steps[1:], body)
            return lambda env: inner(env) if test(env) else iter(())
        domain, later = self._domain(steps)
        rest, variable, each = self.walk(later, body) if later else None, step.value, cost(*later, body)

        def bind(env: Env) -> Iterator[bool]:
            values = domain(env)
            spend(env, len(values) * each, step.span)
            for env[variable] in values:
                if rest is None:
                    yield True
                else:
                    yield from rest(env)

        return bind

    def _domain(self, steps: Sequence[Node]) -> tuple[Compiled, Sequence[Node]]:
        """The values of the first step's unknown, and the steps left. A loop over pieces skips what masks rule out."""
        if steps[0].args[0].core.op != Op.PIECES:
            return self.compile(steps[0].args[0]), steps[1:]
        (bind, *filters), codes, left, attackers = hoisted(steps), OCCUPIED, list[Node](), []
        pairs, index, side = self.view.pairs, self.view.index, self.side

        def is_bound(node: Node) -> bool:
            return (node.core.op, node.core.value) == (Op.VAR, bind.value)

        for step in filters:
            core, (square, tested) = step.core, self.code_set(step) or (step, 0)
            is_target = core.op == Op.ATTACKS and is_bound(core.args[1])
            if square is not step and is_bound(square):
                codes &= tested
            elif is_target and not left and bind.value not in core.args[0].free:
                attackers.append(self.compile(core.args[0]))
            else:
                left.append(step)
        unknown = {step.value for step in steps if step.op == Op.BIND}
        ends = [
            (self.compile(attack.args[at]), at == 0)
            for step in left
            for attack in attacks_needed(step)
            for at in (0, 1)
            if is_bound(attack.args[1 - at]) and not attack.args[at].free & unknown
        ]

        def squares(env: Env) -> list[Pair]:
            found = env[WORLD].where(codes)
            for end, is_attacker in ends:
                square = index.get(end(env))
                found = 0 if square is None else env[WORLD].in_range(square, found, is_attacker)
            for origin in (index.get(attacker(env)) for attacker in attackers):
                found = 0 if origin is None else env[WORLD].targets(origin, found, side)
            return [pairs[square] for square in bits(found)]

        return squares, left

    def _reduction(self, node: Node) -> Compiled:
        item, *steps = node.args
        if node.op not in (Op.LIST, Op.SUM) and any(step.op == Op.BIND and step.reads for step in steps):
            # With the body among the filters, it too can narrow a loop over pieces.
            item, steps = Node(Op.CONST, (), BOOL, item.span, node.op != Op.ALL), sought(node)
        body, walk = self.compile(item), self.walk(steps, item)
        if node.op in (Op.ALL, Op.ANY):
            decisive = node.op == Op.ANY

            def search(env: Env) -> bool:
                for _ in walk(env):
                    if body(env) == decisive:
                        return decisive
                return not decisive

            return search
        if node.op == Op.LIST:
            most = limits.LIST_ITEMS + 1
            return lambda env: _measured(env, tuple([body(env) for _ in islice(walk(env), most)]), node)
        checked = _placed(operations.bounded, node.span)
        return lambda env: checked(sum([body(env) for _ in walk(env)]))


def _with_room(compiled: Compiled) -> Compiled:
    """Any part of an expression may be the first to be called, and the first borrows for the rest."""

    def roomy(env: Env) -> Any:
        if _HAS_ROOM in env:
            return compiled(env)
        with deep_stack():
            return compiled(env | {_HAS_ROOM: True})

    return roomy


def _of_tags(node: Node, test: TagTest, env: Env) -> int:
    answer = test.answer(env[WORLD].fact("tags"))
    if answer is None:
        raise NoMoveError("this tag holds no number", node.span)
    return answer


def _square_of_move(node: Node, view: View, move: MoveValue) -> Pair:
    square = move.origin if node.value == "from" else move.to
    if square == NOWHERE:
        raise NoMoveError("no move has such a square here", node.span)
    return view.pairs[square]


def _unless_no_move(compiled: Compiled, otherwise: bool) -> Compiled:
    def guarded(env: Env) -> Any:
        try:
            return compiled(env)
        except NoMoveError:
            return otherwise

    return guarded


def _junction(parts: list[Compiled], every: bool) -> Compiled:
    if len(parts) == 2:
        a, b = parts
        return (lambda env: a(env) and b(env)) if every else (lambda env: a(env) or b(env))

    def junction(env: Env) -> bool:
        for part in parts:
            if part(env) != every:
                return not every
        return every

    return junction


def _placed(function: Callable[..., Any], span: Span) -> Callable[..., Any]:
    def placed(*values: Any) -> Any:
        try:
            return function(*values)
        except operations.Undefined as cause:
            error = BudgetError if isinstance(cause, operations.PastLimit) else RuleError
            raise error(str(cause), span) from None

    return placed


def _measured(env: Env, items: tuple[Any, ...], node: Node) -> tuple[Any, ...]:
    """Charge for a new list. One of lists counts all that is in them."""
    length, level = len(items), items
    for _ in range(node.type.count("[") - 1):
        if length <= limits.LIST_ITEMS:
            level = tuple(islice((item for inner in level for item in inner), limits.LIST_ITEMS))
            length += len(level)
    if length > 8:
        _placed(operations.check_length, node.span)(length)
        spend(env, length // 8, node.span)
    return items
