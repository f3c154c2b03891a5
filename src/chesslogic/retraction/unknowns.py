"""Reading rules in a position of which little is known.

The *unknowns* are what each square held before a move, with the mover lifted; each variable's value; the rights; the
mover; and its origin. Each has a domain. A question that the domains don't settle splits one of them into cases, and a
question that this module has no means to answer has the answer `UNKNOWN`. So no answer is ever left out.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import Any, NamedTuple, Protocol

from chesslogic.language.core import BOOL, KIND, PIECE, Node, item_type
from chesslogic.language.ops import Op
from chesslogic.model.board import NOWHERE, mask_of
from chesslogic.model.errors import RuleError
from chesslogic.model.setup import Setup, code_of
from chesslogic.retraction.cells import Cell, Domain, code_in
from chesslogic.retraction.ways import Ways
from chesslogic.solver.clauses import BoardWorld, ClauseSolver
from chesslogic.solver.effects import replaced
from chesslogic.solver.evaluator import WORLD, Compiled, Env, Evaluator, environment
from chesslogic.solver.variables import restored, slot_of
from chesslogic.solver.world import World

Known = dict[Hashable, Domain]
"""The domains that have been narrowed. A square is its own key, and a variable's slots follow the squares."""
MOVER, ORIGIN = "mover", "origin"
"""The mover's values are pairs: the piece that leaves, and the piece that lands."""
UNKNOWN = ...
BEFORE, LIFTED, NOW = range(3)
VACANT, EITHER = frozenset([0]), frozenset([False, True])
_MOST_CASES, _MOST_SPLITS = 300, 20
"""Of one expression: the cases that are tried, and the splits that lead to one."""

_ABOUT_A_PIECE = frozenset(
    [Op.EMPTY, Op.OCCUPIED, Op.FRIEND, Op.ENEMY, Op.WHITE, Op.BLACK, Op.ROYAL, Op.NEUTRAL, Op.IS, Op.KIND]
    + [Op.PIECE, Op.VALUE, Op.PROMOTED, Op.FLAG]
)


class Unanswerable(NotImplementedError):
    """No split into cases would tell. So it is with every question that `PartialWorld` leaves to `World`."""


class Split(Exception):
    def __init__(self, key: Hashable, parts: Iterable[Domain]) -> None:
        self.key, self.parts = key, parts


class MoveSoFar(Protocol):
    """A candidate move, and how far it has got."""

    side: int
    ways: Ways
    asked: set[tuple[str, int]]
    """The rights that have been read."""

    def domain(self, known: Known, key: Hashable) -> Domain: ...

    def cell(self, place: int) -> Cell: ...


class PartialWorld(World):
    def __init__(self, move: MoveSoFar, known: Known, time: int) -> None:
        self.move, self.known, self.time = move, known, time

    @property
    def turn(self) -> int:  # type: ignore[override]
        if self.move.ways.ruleset.moves_enemy_pieces:
            raise Unanswerable
        return self.move.side ^ (self.time == NOW)

    def decided(self, key: Hashable, answer: Callable[[Any], Any]) -> Any:
        """The answer that all of an unknown's values give."""
        parts: dict[Any, list[Any]] = {}
        for value in self.move.domain(self.known, key):
            parts.setdefault(answer(value), []).append(value)
        if len(parts) > 1:
            raise Split(key, map(frozenset, parts.values()))
        if not parts:
            raise Split(key, ())
        return next(iter(parts))

    def content(self, place: int, answer: Callable[[int], Any]) -> Any:
        """Likewise, of what a square or a slot holds."""
        key, table = self.move.cell(place) if self.time == NOW else (place, None)
        if table is not None:
            answers = self.decided(key, lambda value: frozenset(map(answer, table[value])))
            if len(answers) > 1:
                raise Unanswerable
            return next(iter(answers))
        may_be_origin = self.time == BEFORE and 0 in self.move.domain(self.known, key)
        may_be_origin = may_be_origin and place in self.move.domain(self.known, ORIGIN)
        if may_be_origin and self.decided(ORIGIN, place.__eq__):
            return self.of_mover(answer)
        return self.decided(key, answer)

    def of_mover(self, answer: Callable[[int], Any]) -> Any:
        return self.decided(MOVER, lambda mover: answer(mover[0]))

    def _pieces_on(self, square: int) -> Iterable[int]:
        key, table = self.move.cell(square) if self.time == NOW else (square, None)
        domain = self.move.domain(self.known, key)
        if self.time == BEFORE and square in self.move.domain(self.known, ORIGIN):
            return {*domain, *(piece for piece, _ in self.move.domain(self.known, MOVER))}
        return domain if table is None else {piece for value in domain for piece in table[value]}

    def where(self, code_set: int) -> int:
        """Splitting for each square in turn would have no end."""
        found = 0
        for square in self.move.ways.ruleset.board.cells:
            answers = {code_set >> code_in(piece) & 1 for piece in self._pieces_on(square)}
            if len(answers) != 1:
                raise Unanswerable
            found |= answers.pop() << square
        return found

    def attacks(self, origin: int, target: int, viewer: int = 0) -> bool:
        ways = self.move.ways
        ruleset, codes = ways.ruleset, set(map(code_in, self._pieces_on(origin))) - {0}
        if "neutral" in ruleset.attributes:
            codes |= {code | 1 for code in codes}
        if len(codes) > 4:
            raise Unanswerable
        occupied = mask_of(s for s in ruleset.board.cells if s != origin and 0 not in self._pieces_on(s))
        if any(ways.may_attack(code, origin, target, occupied) for code in codes):
            raise Unanswerable
        return False

    def flag(self, name: str, square: int) -> bool:
        """Rights are followed only as far as the move needs them. Playing it shows what becomes of them."""
        self.move.asked.add((name, square))
        if self.time == NOW:
            raise Unanswerable
        return bool(self.decided((name, square), bool))

    def fact(self, name: str, *args: Any) -> Any:
        if name == Op.BEFORE:
            return PartialWorld(self.move, self.known, BEFORE)
        if name in (Op.OBEYING, Op.IGNORING):
            return self
        raise Unanswerable


def unanswerable(env: Env) -> Any:
    raise Unanswerable


def origin_of_move(env: Env) -> Any:
    world = env[WORLD]
    return world.move.ways.ruleset.board.views[world.move.side].pair(world.decided(ORIGIN, int))


class PartialEvaluator(Evaluator):
    """A variable may be a function of the env, which is called only if it is read. One that is missing is unknown."""

    def build(self, node: Node) -> Compiled:
        op, args = node.op, node.args
        if op == Op.VAR:
            return lambda env: value(env) if callable(value := env.get(node.value, unanswerable)) else value
        if op in (Op.AND, Op.OR):
            return partial(_junction, [self.compile(arg) for arg in args], op == Op.AND)
        built = super().build(node)
        if op not in _ABOUT_A_PIECE or (args[0].core.op, args[0].core.value) != (Op.VAR, "from"):
            return built
        answers, rest = self._answers(node), [self.compile(arg) for arg in args[1:]]

        def of_mover(env: Env) -> Any:
            """What stood on the origin is known without trying each origin."""
            if env[WORLD].time != BEFORE or env.get("from") is not origin_of_move:
                return built(env)
            return env[WORLD].of_mover(answers(*[part(env) for part in rest]))

        return of_mover

    def operation(self, node: Node) -> tuple[Callable[..., Any], bool]:
        if node.op == Op.VARIABLE:
            return partial(self._variable, node), True
        if node.op not in _ABOUT_A_PIECE:
            return super().operation(node)
        ask, answers, index = super().operation(node)[0], self._answers(node), self.view.index

        def of_square(env: Env, pair: Any, *rest: Any) -> Any:
            return env[WORLD].content(index[pair], answers(*rest)) if pair in index else ask(env, pair, *rest)

        return of_square, True

    def _answers(self, node: Node) -> Callable[..., Callable[[int], Any]]:
        """A question about one square is put to a board that has nothing but the piece."""
        ask, ruleset, known = super().operation(node)[0], self.ruleset, dict[Any, _Answers]()
        square = ruleset.board.cells[0]
        bare = Setup((0,) * ruleset.board.size, attributes=(0,) * ruleset.planes)

        def answer(rest: tuple[Any, ...], piece: int) -> Any:
            world = BoardWorld(ClauseSolver(ruleset), replaced(ruleset, bare, square, piece))
            return ask({WORLD: world}, self.view.pairs[square], *rest)

        def answers(*rest: Any) -> Callable[[int], Any]:
            if rest not in known:
                known[rest] = _Answers(partial(answer, rest))
            return known[rest].__getitem__

        return answers

    def _variable(self, node: Node, env: Env, *pair: Any) -> Any:
        variable, world = self.ruleset.variables[node.value[0]], env[WORLD]
        if variable.is_list or variable.type == "int":
            raise Unanswerable
        if pair and pair[0] not in self.view.index:
            return restored(0, node.type, self.view)
        slot = slot_of(self.ruleset, node.value[0], self.side ^ node.value[1])
        place = self.ruleset.board.size + slot + (self.view.index[pair[0]] if pair else 0)
        if variable.is_of_last_move:
            world = PartialWorld(world.move, world.known, LIFTED)
        return restored(world.content(place, int), node.type, self.view)


class _Answers(dict[int, Any]):
    def __init__(self, answer: Callable[[int], Any]) -> None:
        self.answer = answer

    def __missing__(self, piece: int) -> Any:
        return self.setdefault(piece, self.answer(piece))


def _junction(parts: list[Compiled], every: bool, env: Env) -> bool:
    """A later part may settle what an earlier one could not."""
    is_open = False
    for part in parts:
        try:
            if part(env) != every:
                return not every
        except NotImplementedError:
            is_open = True
    if is_open:
        raise Unanswerable
    return every


class Binding(NamedTuple):
    """One way through a loop's steps."""

    known: Known
    names: dict[str, Any]
    is_sure: bool = True
    """Whether it is taken for certain, given what is known."""


class Reader:
    """Reads expressions at one moment of a candidate move."""

    def __init__(self, evaluator: PartialEvaluator, move: MoveSoFar, time: int, pieces: Domain) -> None:
        """`pieces` is all that a square may hold."""
        self.evaluator, self.move, self.time, self.pieces = evaluator, move, time, pieces

    def cases(self, known: Known, node: Node, names: dict[str, Any]) -> list[tuple[Known, Any]]:
        """The values that an expression may have, each with what must then be so."""
        read = self.evaluator.compile(node)
        if node in self.evaluator.constants:
            return [(known, self.evaluator.constants[node])]
        return self.cases_of(known, read, names)

    def cases_of(self, known: Known, read: Compiled, names: dict[str, Any]) -> list[tuple[Known, Any]]:
        budget = iter(range(_MOST_CASES))

        def cases(case: Known, depth: int) -> list[tuple[Known, Any]]:
            if depth > _MOST_SPLITS or next(budget, None) is None:
                raise Unanswerable
            try:
                return [(case, read(environment(PartialWorld(self.move, case, self.time)) | names))]
            except Split as split:
                key, parts = split.key, split.parts
            except (NotImplementedError, RuleError):  # A part that was passed over may guard the error.
                return [(case, UNKNOWN)]
            narrowed = filter(None, (self._narrowed(case, key, part) for part in parts))
            return _joined(case, key, [cases(each, depth + 1) for each in narrowed])

        try:
            found = cases(known, 0)
        except Unanswerable:
            return [(known, UNKNOWN)]
        is_constant = len(found) > 1 and all(value == found[0][1] for _, value in found)
        return [(known, found[0][1])] if is_constant else found

    def _narrowed(self, known: Known, key: Hashable, part: Domain) -> Known | None:
        narrowed = known | {key: part}
        if key == ORIGIN and len(part) == 1 and (origin := min(part)) != NOWHERE:
            if 0 not in self.move.domain(known, origin):
                return None
            narrowed[origin] = VACANT
        return narrowed

    def bindings(self, so_far: Binding, steps: Sequence[Node]) -> Iterator[Binding]:
        """Each way through some steps that may be taken."""
        if not steps:
            yield so_far
            return
        step, (known, names, is_sure) = steps[0], so_far
        if step.op == Op.BIND:
            for case, value, is_in in self.items(known, step.args[0], names):
                bound = names | {step.value: unanswerable if value is UNKNOWN else value}
                yield from self.bindings(Binding(case, bound, is_sure and is_in), steps[1:])
        else:
            for case, holds in self.cases(known, step, names):
                if holds:
                    yield from self.bindings(Binding(case, names, is_sure and holds is True), steps[1:])

    def items(self, known: Known, node: Node, names: dict[str, Any]) -> Iterator[tuple[Known, Any, bool]]:
        """Each item that a list may have, and whether it surely does. An UNKNOWN stands for any number."""
        for case, listed in self.cases(known, node, names):
            if listed is UNKNOWN:
                yield from self._open_items(case, node.core, names)
            else:
                yield from ((case, item, True) for item in listed)

    def _open_items(
        self, known: Known, node: Node, names: dict[str, Any]
    ) -> Iterator[tuple[Known, Any, bool]]:
        view, args = self.evaluator.view, node.args
        if node.op == Op.PIECES:
            for square in self.evaluator.ruleset.board.cells:
                has_piece = partial(_has_piece, square)
                cases = self.cases_of(known, has_piece, names)
                yield from ((case, view.pairs[square], has is True) for case, has in cases if has)
        elif node.op in (Op.JOIN, Op.CHOICE):
            for arg in args[-2:]:
                yield from ((case, item, False) for case, item, _ in self.items(known, arg, names))
        elif node.op == Op.LIST:
            for bound in self.bindings(Binding(known, names), args[1:]):
                for case, item in self.values(bound.known, args[0], bound.names):
                    yield case, item, bound.is_sure and item is not UNKNOWN
        elif node.op == Op.ITEMS:
            yield from ((case, item, False) for arg in args for case, item in self.values(known, arg, names))
        elif node.op in (Op.REACH, Op.ENEMY_REACH):
            yield from self._reach(known, node, names)
        else:
            yield from ((known, item, False) for item in self.every(item_type(node.type)))

    def _reach(self, known: Known, node: Node, names: dict[str, Any]) -> Iterator[tuple[Known, Any, bool]]:
        view, ways = self.evaluator.view, self.move.ways
        for so_far, kind in self.values(known, node.args[0], names):
            for case, start in self.cases(so_far, node.args[1], names) if kind else ():
                targets: Iterable[int] = ways.ruleset.board.cells if start is UNKNOWN else ()
                if start is not UNKNOWN and start in view.index:
                    code = code_of(kind, view.side ^ (node.op != Op.REACH))
                    targets = sorted({way.action.target for _, way in ways.every(code, view.index[start])})
                yield from ((case, view.pairs[target], False) for target in targets)

    def values(self, known: Known, node: Node, names: dict[str, Any]) -> Iterator[tuple[Known, Any]]:
        """As `cases`, but where a type has few values, each of them stands in place of UNKNOWN."""
        for case, value in self.cases(known, node, names):
            yield from ((case, each) for each in (self.every(node.type) if value is UNKNOWN else [value]))

    def every(self, kind: str) -> Sequence[Any]:
        kinds = (0, *self.evaluator.ruleset.pieces)
        few: dict[str, Sequence[Any]] = {BOOL: (False, True), KIND: kinds, PIECE: sorted(self.pieces)}
        return few.get(kind, [UNKNOWN])


def _joined(known: Known, key: Hashable, parts: list[list[tuple[Known, Any]]]) -> list[tuple[Known, Any]]:
    """The cases of a split on `key`, with those as one that differ in nothing else."""
    alike: dict[tuple[Hashable, Any], Known] = {}
    for case, value in chain(*parts):
        others = frozenset(
            each for each in case.items() if each[0] != key and known.get(each[0]) is not each[1]
        )
        earlier = alike.get((others, value))
        alike[others, value] = case | {key: case[key] | earlier[key]} if earlier else case
    return [(case, value) for (_, value), case in alike.items()]


def _has_piece(square: int, env: Env) -> Any:
    return env[WORLD].content(square, lambda piece: code_in(piece) != 0)
