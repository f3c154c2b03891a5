"""The normal form of a rule, as it reads where each square is its image under some symmetry.

Loops over constants are unrolled. What this can't reduce equals nothing, so a symmetry may be missed, but none is invented.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from chesslogic.language.core import BOOL, INT, PAIR, PIECE, Node
from chesslogic.language.ops import Op
from chesslogic.language.ruleset import Clause, EffectRule
from chesslogic.model.setup import HOLE, WALL
from chesslogic.model.ways import Effect
from chesslogic.search.endgames.normal_forms import (
    Form,
    Items,
    Names,
    Point,
    Sum,
    added,
    bag,
    denied,
    joined,
    parity,
    unknown,
    unordered,
    unsigned,
)
from chesslogic.solver.division import Divider
from chesslogic.solver.evaluator import Evaluator
from chesslogic.solver.operations import TOTAL

_MOST_STEPS = 20_000
_AT_FIRST = {Op.CLOCK: 0, Op.PLIES: 0, Op.MOVE_NUMBER: 1, Op.REPETITIONS: 1, Op.CYCLE: 0}
_OF_SQUARES = {
    *(Op.EMPTY, Op.OCCUPIED, Op.FRIEND, Op.ENEMY, Op.WHITE, Op.BLACK, Op.KIND, Op.PIECE, Op.VALUE, Op.ROYAL),
    *(
        Op.NEUTRAL,
        Op.UNMOVED,
        Op.PROMOTED,
        Op.MARKED,
        Op.FLAG,
        Op.VARIABLE,
        Op.COUNTER,
        Op.HELD,
        Op.ENEMY_HELD,
    ),
    *(Op.ATTACKED, Op.GUARDED, Op.ATTACKS, Op.STRIKES, Op.ENEMY_STRIKES, Op.COULD_MOVE, Op.CHECK, Op.EXPOSED),
    *(Op.MATE, Op.FULL_MATE, Op.STALEMATE, Op.WHITE_TO_MOVE, Op.BLACK_TO_MOVE, Op.BEFORE, Op.WITHOUT),
    *(Op.SUPPOSING, Op.OBEYING, Op.IGNORING),
}
"""The questions whose answer about a square's image, on the image of the board, is their answer about the square."""
_FOR_BLACK = {
    Op.WHITE: Op.BLACK,
    Op.BLACK: Op.WHITE,
    Op.WHITE_TO_MOVE: Op.BLACK_TO_MOVE,
    Op.BLACK_TO_MOVE: Op.WHITE_TO_MOVE,
}
"""Black's forms name the colours the other way round, so that they equal White's only if the rules treat both alike."""
_SETS_OF_SQUARES = (Op.PIECES, Op.SQUARES, Op.BETWEEN, Op.REACH, Op.ENEMY_REACH)
_OF_VALUES = (Op.LT, Op.LE, Op.GT, Op.GE, Op.DIV, Op.MOD, Op.SIGN, Op.KIND_OF, Op.UNPROMOTED)
_COMMUTING = (Effect.MARK, Effect.TAKE, Effect.FLIP, Effect.GIVE, Effect.STRIP, Effect.REQUIRE)


class RuleReader:
    """The normal forms of one side's rules, on the image of a board that has only some kinds of piece."""

    def __init__(self, evaluator: Evaluator, kinds: Sequence[int], symmetry: int) -> None:
        self.evaluator, self.ruleset, self.symmetry = evaluator, evaluator.ruleset, symmetry
        self.board, self.steps = self.ruleset.board, 0
        self.absent = {Sum(kind) for kind in self.ruleset.pieces if kind not in kinds}
        self.is_flat = not (self.board.is_wrapped or self.board.is_hexagonal)

    def square(self, name: Form, is_on_board: bool = True) -> Form:
        """The image of an unknown square. `nowhere` is its own image, so what may be that has no coordinates."""
        if not (is_on_board and self.is_flat):
            return "square", name
        x, y = self._mirrored(Point(unknown((name, "file")), unknown((name, "rank"))))
        return Point(y, x) if self.symmetry & 4 else Point(x, y)

    def _mirrored(self, pair: Point) -> Point:
        x = added((-1, pair.x), (self.board.files + 1, Sum(1))) if self.symmetry & 1 else pair.x
        return Point(x, added((-1, pair.y), (self.board.ranks + 1, Sum(1))) if self.symmetry & 2 else pair.y)

    def _original(self, form: Form) -> Form:
        """What a square is the image of. Any other value is its own image."""
        if not isinstance(form, Point):
            return object() if isinstance(form, list) else form
        if self._is_nowhere(form):
            return "nowhere"
        return (
            self._mirrored(Point(form.y, form.x) if self.symmetry & 4 else form) if self.is_flat else object()
        )

    def _is_nowhere(self, form: Form) -> bool:
        return bool(form == tuple(map(Sum, self.board.nowhere)))

    def _constant(self, value: Any, kind: str) -> Form:
        if kind.startswith("["):
            return [((), self._constant(item, kind[1:-1])) for item in value]
        if kind == PIECE and value not in (0, WALL, HOLE):  # It has a colour.
            return Sum(value ^ self.evaluator.side)
        return Point(*map(Sum, value)) if kind == PAIR else bool(value) if kind == BOOL else Sum(value)

    def _named(self, kind: str, name: Form) -> Form:
        """A value of which nothing is known but that equal names mean equal values."""
        if kind.startswith("["):
            return [((object(),), self._named(kind[1:-1], object()))]
        return (
            Point(unknown(object()), unknown(object()))
            if kind == PAIR
            else (("truth", name) if kind == BOOL else unknown(name))
        )

    def _equal(self, a: Form, b: Form) -> Form:
        if isinstance(a, Point) and isinstance(b, Point):
            if not self.is_flat:
                return Op.EQ, object()
            return joined(map(self._equal, a, b), every=True)
        if isinstance(a, Sum):
            gap = added((1, a), (-1, b))
            return (Op.EQ, unsigned(gap)) if gap.terms else gap.constant == 0
        return Op.EQ, frozenset([self._original(a), self._original(b)])

    def bindings(
        self, steps: Sequence[Node], names: Names, depth: int
    ) -> Iterator[tuple[tuple[Form, ...], Names]]:
        """Each way through a loop's steps, with what it depends on. `depth` keeps nested unknowns apart."""
        if not steps:
            yield (), names
            return
        step = steps[0]
        if step.op == Op.BIND:
            cases = [
                (given, names | {step.value: item}) for given, item in self.form(step.args[0], names, depth)
            ]
        else:
            truth = self.form(step, names, depth)
            cases = [] if truth is False else [(() if truth is True else (truth,), names)]
        for given, bound in cases:
            for more, final in self.bindings(steps[1:], bound, depth + len(given)):
                yield given + more, final

    def _loop(self, node: Node, names: Names, depth: int) -> Form:
        body, *steps = node.args
        items = [
            (given, self.form(body, bound, depth + len(given)))
            for given, bound in self.bindings(steps, names, depth)
        ]
        if node.op == Op.LIST:
            return items
        if node.op in (Op.ALL, Op.ANY):
            return self._quantified(items, every=node.op == Op.ALL)
        return unknown((node.op, unordered([(given, self._plain(item)) for given, item in items])))

    def _plain(self, form: Form) -> Form:
        return object() if isinstance(form, list) else form

    def _quantified(self, items: Items, every: bool) -> Form:
        parts = (
            item if item is every or not given else (Op.ALL, every, frozenset(given), item)
            for given, item in items
        )
        return joined(parts, every)

    def form(self, node: Node, names: Names, depth: int) -> Form:
        node, self.steps = node.core, self.steps + 1
        op, kind = node.op, node.type
        if self.steps > _MOST_STEPS:
            return self._named(kind, object())
        if op not in (Op.SQUARES, Op.TUPLE) and (value := self.evaluator.known(node)) is not None:
            return self._constant(value, kind)
        if op == Op.VAR:
            return names[node.value] if node.value in names else self._named(kind, node.value)
        if op in (Op.AND, Op.OR):
            return joined((self.form(arg, names, depth) for arg in node.args), op == Op.AND)
        if op in (Op.ALL, Op.ANY, Op.COUNT, Op.SUM, Op.LIST):
            return self._loop(node, names, depth)
        if op in _AT_FIRST:
            return Sum(_AT_FIRST[op])
        if op == Op.UNMOVED and not self.ruleset.may_castle_later:
            return False  # No piece of a table's positions is, or will be.
        if op == Op.CHOICE and isinstance(test := self.form(node.args[0], names, depth), bool):
            return self.form(node.args[1 if test else 2], names, depth)
        args = [self.form(arg, names, depth) for arg in node.args]
        if op in _SETS_OF_SQUARES and (self.is_flat or op != Op.BETWEEN):
            ends = [self._original(arg) for arg in args]
            return [(((op, depth, *ends),), self.square(depth))]
        if op in _OF_SQUARES:
            asked = _FOR_BLACK.get(op, op) if self.evaluator.side else op
            return self._named(kind, (asked, repr(node.value), *map(self._original, args)))
        found = self._operation(node, args, depth)
        return self._named(kind, object()) if found is None else found

    def _operation(self, node: Node, args: list[Form], depth: int) -> Form:
        op, kind = node.op, node.type
        applied: tuple[Form, ...] = op, *args
        match applied:
            case Op.TUPLE, *items:
                return tuple(map(self._original, items))
            case Op.NOT, truth:
                return denied(truth)
            case Op.EQ | Op.NE, a, b:
                return self._equal(a, b) if op == Op.EQ else denied(self._equal(a, b))
            case Op.IN, a, items:
                return self._quantified([(given, self._equal(a, item)) for given, item in items], every=False)
            case Op.IS, square, kinds:
                items = kinds if isinstance(kinds, list) else [((), kinds)]
                asked = [
                    (given, (op, self._original(square), k)) for given, k in items if k not in self.absent
                ]
                return self._quantified(asked, every=False)
            case Op.CHOICE, test, list(then), list(otherwise):
                cases = (test, then), (denied(test), otherwise)
                return [((truth, *given), item) for truth, items in cases for given, item in items]
            case Op.CHOICE, *parts:
                return self._named(kind, (op, *map(self._plain, parts)))
            case Op.ITEMS, *items:
                return [((), item) for item in items]
            case Op.JOIN, first, second:
                return first + second
            case Op.RANGE, Sum() as low, Sum() as high if low.terms or high.terms:
                return [(((op, depth, low, high),), unknown(depth))]
            case Op.RANGE, Sum(low), Sum(high) if high - low < _MOST_STEPS:
                return [((), Sum(number)) for number in range(low, high + 1)]
            case Op.LEN, items:
                return unknown((op, bag(frozenset(given) for given, _ in items)))
            case Op.MIN | Op.MAX, items:
                return unknown((op, unordered(items)))
            case Op.MIN_OF | Op.MAX_OF, *numbers:
                return unknown((op, frozenset(numbers)))
            case Op.GCD, a, b:
                return unknown((op, frozenset([unsigned(a), unsigned(b)])))
            case Op.ABS, Sum() as a:
                return unknown((op, unsigned(a))) if a.terms else Sum(abs(a.constant))
            case ((Op.LT | Op.LE | Op.GT | Op.GE), Sum() as a, Sum() as b) if node.args[0].type == INT:
                gap = added((1, a), (-1, b))
                sign, strict = 1 if op in (Op.GT, Op.GE) else -1, op in (Op.LT, Op.GT)
                return (
                    (Op.GE, added((sign, gap), (-strict, Sum(1))))
                    if gap.terms
                    else TOTAL[op](gap.constant, 0)
                )
            case Op.MOD, Sum() as a, Sum(2, terms) if not terms:
                return parity(a)
            case _ if op in _OF_VALUES:
                return self._named(kind, (op, *args))
        return self._arithmetic(node, args)

    def _arithmetic(self, node: Node, args: list[Form]) -> Form:
        def times(a: Sum, b: Sum) -> Sum:
            if a.terms and b.terms:
                return unknown((Op.MUL, frozenset([bag([a, b]), bag([added((-1, a)), added((-1, b))])])))
            return added((b.constant, a) if a.terms else (a.constant, b))

        sign = 1 if node.op in (Op.ADD, Op.PAIR_ADD) else -1
        applied: tuple[Form, ...] = node.op, *args
        match applied:
            case Op.ADD | Op.SUB, a, b:
                return added((1, a), (sign, b))
            case Op.MUL, a, b:
                return times(a, b)
            case Op.PAIR, x, y:
                return Point(x, y)
            case Op.PAIR_ADD | Op.PAIR_SUB, Point() as a, Point() as b:
                return Point(*(added((1, p), (sign, q)) for p, q in zip(a, b, strict=True)))
            case Op.DX | Op.DY, Point() as a, Point() as b:
                return added((1, a[node.op == Op.DY]), (-1, b[node.op == Op.DY]))
            case (Op.SCALE, n, Point() as pair) | (Op.SCALED, Point() as pair, n):
                return Point(times(n, pair.x), times(n, pair.y))
            case Op.FIELD, Point() as pair:
                return pair[node.value in ("rank", "y")]
        return None

    def rule(
        self, steps: Sequence[Node], effects: Sequence[EffectRule], names: Names, is_ordered: bool
    ) -> Form:
        """A clause or a stage. The order of several removals settles which is the victim, if that `is_ordered`."""

        def changes(effect: EffectRule, bound: Names, depth: int) -> Form:
            items = self.form(effect.items, bound, depth)
            commutes = effect.effect in _COMMUTING or (effect.effect is Effect.REMOVE and not is_ordered)
            is_one = len(items) < 2 and not any(step.op == Op.BIND for step in effect.items.args[1:])
            return unordered(items) if commutes or is_one else object()

        self.steps = 0
        return unordered(
            [
                (given, tuple(changes(effect, bound, len(given)) for effect in effects))
                for given, bound in self.bindings(steps, names, 0)
            ]
        )

    def value(self, node: Node, names: Names) -> Form:
        self.steps = 0
        form = self.form(node, names, 0)
        return (
            unordered([(given, self._plain(item)) for given, item in form])
            if isinstance(form, list)
            else form
        )


def forms_of(
    reader: RuleReader, divider: Divider, kinds: Sequence[int], tabled: Sequence[object]
) -> Iterator[Form]:
    """Of all the rules that bear on these kinds."""
    ruleset = reader.ruleset
    is_ordered = any("victim" in node.free for node in ruleset.expressions())
    on_board = {name: reader.square(name) for name in ("from", "to", "here")}
    on_board["diagram"] = [(("diagram",), unknown("diagram"))]
    anywhere = on_board | {name: reader.square(name, False) for name in ("victim", "arrival")}
    anywhere |= {"from": reader.square("from", not (ruleset.drops or ruleset.passes))}
    anywhere |= {"to": reader.square("to", not ruleset.passes)}
    castlings = [c for kind in kinds for c in ruleset.pieces[kind].clauses if c.mode == "castles"]
    if not (ruleset.borrows or any(reader.rule(c.steps, c.effects, on_board, is_ordered) for c in castlings)):
        anywhere["castling"] = False

    def is_plain(clause: Clause) -> bool:
        return not clause.effects and all(division.is_plain for division in divider.divisions(clause))

    for ending in ruleset.endings:
        yield reader.value(ending.condition, {})
    for kind in kinds:
        piece, own = ruleset.pieces[kind], {"mover": Sum(kind)}
        names = on_board | ({} if ruleset.borrows else own)
        for clause in (clause for clause in piece.clauses if not is_plain(clause)):
            yield reader.rule(clause.steps, clause.effects, names, is_ordered)
        nodes = [promotion.kinds for promotion in piece.promotions]
        nodes += (node for borrowing in piece.borrowings for node in (borrowing.guard, borrowing.items))
        yield from (reader.value(node, on_board | own) for node in nodes)
        names = (
            anywhere
            | own
            | ({} if piece.borrowings or ruleset.asks_as_another_piece else {"moving_as": Sum(kind)})
        )
        for clause in ruleset.drops + ruleset.after:
            yield reader.rule(clause.steps, clause.effects, names, is_ordered)
        for stage in ruleset.stages:
            yield reader.rule([stage.condition, *stage.choice], stage.effects, anywhere | own, True)
        for word, rules in ruleset.rules.items():
            for rule in (
                rule for rule in rules if word not in ("favour", "reset clock") and rule not in tabled
            ):
                known = names if word == "restrain" else anywhere | own
                yield from (reader.value(node, known) for node in (rule.condition, rule.measure) if node)
        yield from (reader.value(counter.condition, anywhere | own) for counter in ruleset.counters)
