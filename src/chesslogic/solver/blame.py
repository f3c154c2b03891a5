"""Why a condition came out as it did, read off the same closures that decided it."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from chesslogic.language.builtins import RULE_CHOOSERS
from chesslogic.language.core import BOOL, KIND, MOVE, PAIR, PAIRS, PIECE, Node, display_name
from chesslogic.language.ops import Op
from chesslogic.language.ruleset import CheckedRules
from chesslogic.model.board import NOWHERE, SIDE_NAMES
from chesslogic.model.errors import series
from chesslogic.model.setup import CODE_FIELD, FIRST_PLANE_SHIFT, HOLE, NEUTRAL, WALL, Setup
from chesslogic.solver.clauses import BoardWorld
from chesslogic.solver.evaluator import WORLD, Env, Evaluator
from chesslogic.system.stack import stack_for

_SQUARE_TESTS = {
    Op.EMPTY: ("is empty", "is occupied"),
    Op.OCCUPIED: ("is occupied", "is empty"),
    Op.ENEMY: ("holds an enemy piece", "holds no enemy piece"),
    Op.FRIEND: ("holds a friendly piece", "holds no friendly piece"),
    Op.WHITE: ("holds a white piece", "holds no white piece"),
    Op.BLACK: ("holds a black piece", "holds no black piece"),
    Op.ROYAL: ("holds a royal piece", "holds no royal piece"),
    Op.NEUTRAL: ("holds a neutral piece", "holds no neutral piece"),
    Op.MARKED: ("was just passed", "was not passed by the last move"),
    Op.PROMOTED: ("holds a promoted piece", "holds no promoted piece"),
    Op.ATTACKED: ("is attacked", "is not attacked"),
    Op.GUARDED: ("is guarded", "is not guarded"),
}
_MOST_NAMED = 8
_OBSTACLES = {WALL: "wall", HOLE: "hole"}


class Cause(NamedTuple):
    text: str
    squares: tuple[str, ...] = ()
    failed: str | None = None
    """`empty` for something in the way, `occupied` for a piece too few or too many, `unmoved` for one that moved."""


def shown(evaluator: Evaluator, value: Any, kind: str, as_square: bool = True) -> str:
    """A value as a rule file would write it."""
    ruleset, view = evaluator.ruleset, evaluator.view
    if kind.startswith("["):
        return "[" + ", ".join(shown(evaluator, item, kind[1:-1], as_square) for item in value) + "]"
    if kind == PAIR and as_square and value in view.index:
        return ruleset.board.names[view.index[value]]
    if kind == PAIR and value == view.nowhere:
        return "nowhere"
    if kind == KIND:
        return ruleset.pieces[value].name if value in ruleset.pieces else "nothing"
    if kind == PIECE:
        return _piece_shown(ruleset, value)
    if kind == MOVE:
        return str(value.text)
    return str(value).lower() if kind == BOOL else str(value)


def _piece_shown(ruleset: CheckedRules, packed: int) -> str:
    """Such as "white royal Queen"."""
    piece, planes = ruleset.pieces.get((packed & CODE_FIELD) >> 1), packed >> FIRST_PLANE_SHIFT
    if piece is None:
        return _OBSTACLES.get(packed, "nobody")
    side = "neutral" if planes >> NEUTRAL & 1 else SIDE_NAMES[packed & 1].lower()
    flags = (each for each in ruleset.attributes.values() if not each.initial and each.plane != NEUTRAL)
    return " ".join([side, *(each.name for each in flags if planes >> each.plane & 1), piece.name])


def obstacle_on(setup: Setup, square: int) -> str | None:
    """Even under the stand-in that an attack is read against."""
    return "wall" if setup.walls >> square & 1 else "hole" if setup.holes >> square & 1 else None


def noun_on(ruleset: CheckedRules, setup: Setup, square: int, colour: bool = False) -> str:
    """A noun, perhaps after its colour, and nothing for no piece. A neutral one is always called so."""
    if not (code := setup.cells[square]):
        return ""
    noun = ruleset.piece_of(code).noun if code >> 1 in ruleset.pieces else "piece"
    if setup.neutral >> square & 1:
        return f"neutral {noun}"
    return f"{SIDE_NAMES[code & 1].lower()} {noun}" if colour else noun


def described(ruleset: CheckedRules, setup: Setup, square: int, colour: bool = False) -> str:
    """Such as "the bishop on b4"."""
    noun = noun_on(ruleset, setup, square, colour) or obstacle_on(setup, square)
    return f"the {noun} on {ruleset.board.names[square]}"


def names_squares(node: Node, squares: frozenset[str] = frozenset()) -> bool:
    """Whether the pairs in a value are squares rather than steps, going by where they come from."""
    op, args = node.op, node.args
    if op == Op.VAR:
        return node.value in squares or "#" not in node.value
    if op in (Op.SQUARE, Op.SQUARES, Op.PIECES, Op.BETWEEN, Op.RECTANGLE, Op.FIELD, Op.VARIABLE):
        return True
    if op == Op.CONST:  # Only `starts` makes a constant that lists pairs.
        return node.type == PAIRS and bool(node.value)
    with stack_for(node.is_deep):
        if op == Op.LIST:
            bound = {a.value for a in args[1:] if a.op == Op.BIND and names_squares(a.args[0], squares)}
            return names_squares(args[0], squares | bound)
        if op == Op.PAIR_SUB:
            return names_squares(args[0], squares) and not names_squares(args[1], squares)
        sources = () if op in (Op.PAIR, Op.SCALE, Op.SCALED) else args
        return any(names_squares(arg, squares) for arg in sources if arg.type.strip("[]") == PAIR)


def bindings_of(evaluator: Evaluator, unknowns: Iterable[Node], env: Env) -> tuple[tuple[str, str], ...]:
    forms = {end: (PAIR, True) for end in ("from", "to") if env.get(end) in evaluator.view.index}
    forms |= {u.value: (u.type, names_squares(u.args[0])) for u in unknowns if u.value in env}
    return tuple((display_name(name), shown(evaluator, env[name], *form)) for name, form in forms.items())


def fault_in(evaluator: Evaluator, node: Node, env: Env, setup: Setup) -> Cause | None:
    """The fact about the position that gives a condition the value that it has."""
    return _Blamer(evaluator, env, setup, evaluator.side).fault(node, evaluator.compile(node)(env))


class _Blamer:
    def __init__(self, evaluator: Evaluator, env: Env, setup: Setup, side: int) -> None:
        self.evaluator, self.env, self.setup, self.ruleset = evaluator, env, setup, evaluator.ruleset
        self.side = side
        """Whose friends and enemies the words speak of, even inside `opponent`."""

    def value(self, node: Node) -> Any:
        return self.evaluator.compile(node)(self.env)

    def fault(self, node: Node, truth: bool) -> Cause | None:
        with stack_for(node.is_deep):
            return self._fault(node.core, truth)

    def _fault(self, node: Node, truth: bool) -> Cause | None:
        if not node.reads:
            return None
        match node.op:
            case Op.NOT:
                return self.fault(node.args[0], not truth)
            case Op.AND | Op.OR:
                # One part decides a false `and` or a true `or`; else the last to read the board tells most.
                decided = truth == (node.op == Op.OR)
                parts = [next(a for a in node.args if self.value(a) == truth)] if decided else node.args[::-1]
                return next(filter(None, (self.fault(part, truth) for part in parts)), None)
            case Op.ANY if not truth and node.args[0].core.op == Op.OCCUPIED:
                return self._all_empty(node)
            case Op.ALL | Op.ANY:
                # Only a true `any` or a false `all` is decided by one item.
                return next(self._items(node, truth), None) if truth == (node.op == Op.ANY) else None
            case Op.CHOICE:
                return self.fault(node.args[1 if self.value(node.args[0]) else 2], truth)
            case Op.BEFORE:
                return self._elsewhere(node, truth)
            case Op.OBEYING | Op.IGNORING:
                return self._elsewhere(node, truth, self.ruleset.ignored(node))
            case Op.WITHOUT:
                square = self.evaluator.view.index.get(self.value(node.args[0]), NOWHERE)
                lead = "" if square == NOWHERE else f"with {self.ruleset.board.names[square]} empty, "
                return self._elsewhere(node, truth, square, lead=lead)
            case Op.SUPPOSING:
                square = self.evaluator.view.index.get(self.value(node.args[0]), NOWHERE)
                return self._elsewhere(node, truth, square, self.value(node.args[1]))
            case Op.AFTER_REPLY:
                reply = self.value(node.args[0])
                return self._elsewhere(node, truth, reply, lead=f"after {reply.text}, ")
            case Op.OPPONENT:
                other = _Blamer(self.evaluator.opponent, self.env, self.setup, self.side)
                return other.fault(node.args[0], truth)
            case Op.CHECK | Op.EXPOSED:
                side = SIDE_NAMES[self.env[WORLD].turn ^ (node.op == Op.EXPOSED)]
                return Cause(f"{side} would {'' if truth else 'not '}be in check")
            case Op.MATE | Op.FULL_MATE:
                return Cause(f"it would {'' if truth else 'not '}be mate")
        counted = next((arg.core for arg in node.args if arg.core.op == Op.COUNT and arg.reads), None)
        return self._count(counted) if counted else self._atom(node, truth) or self._remembered(node)

    def _remembered(self, node: Node) -> Cause | None:
        """The value of a variable that a condition is, or compares."""
        for part in (node, *(arg.core for arg in node.args)):
            # A list is read by a loop over its slots, all of which has the span of its name.
            read = part.args[0] if part.op == Op.LIST and part.args[0].span == part.span else part
            if read.op == Op.VARIABLE:
                variable, name = self.ruleset.variables[read.value[0]], part.span.text
                if variable.per_square:
                    name = f"{variable.name}({shown(self.evaluator, self.value(read.args[0]), PAIR)})"
                return Cause(f"{name} is {shown(self.evaluator, self.value(part), part.type)}")
        return None

    def _elsewhere(self, node: Node, truth: bool, *which: Any, lead: str = "") -> Cause | None:
        """Inside a form that reads another position, or has attacks obey other rules."""
        there = self.env[WORLD].fact(node.op, *which)
        if not isinstance(there, BoardWorld):
            return None
        env, setup = self.env | {WORLD: there}, self.setup if node.op in RULE_CHOOSERS else there.setup
        cause = _Blamer(self.evaluator, env, setup, self.side).fault(node.args[-1], truth)
        return cause and cause._replace(text=lead + cause.text)

    def _all_empty(self, node: Node) -> Cause | None:
        body, index = node.args[0].core, self.evaluator.view.index
        pairs = [self.value(body.args[0]) for _ in self.evaluator.walk(node.args[1:], body)(self.env)]
        squares = sorted({index[pair] for pair in pairs if pair in index})
        names = tuple(self.ruleset.board.names[square] for square in squares)
        return (
            Cause(f"no piece is on {', '.join(names)}", names, Op.OCCUPIED)
            if 0 < len(names) <= _MOST_NAMED
            else None
        )

    def _items(self, loop: Node, truth: bool) -> Iterator[Cause | None]:
        """The cause for each item of a loop that has this value."""
        body = loop.args[0]
        bindings = self.evaluator.walk(loop.args[1:], body)(self.env)
        return (self.fault(body, truth) for _ in bindings if self.value(body) == truth)

    def _count(self, node: Node) -> Cause:
        faults = list(self._items(node, True))
        known = [fault for fault in faults if fault]
        if node.args[0].core.op == Op.OCCUPIED:
            if not (squares := tuple(square for each in known for square in each.squares)):
                return self._all_empty(node) or Cause("no piece is there", (), Op.OCCUPIED)
            pieces = "are pieces" if squares[1:] else "is one piece,"
            return Cause(f"there {pieces} on {series(squares, 'and')}", squares, Op.OCCUPIED)
        detail = f" ({', '.join(fault.text for fault in known[:6])})" if known else ""
        return Cause(f"the count is {len(faults)}{detail}", tuple(s for each in known for s in each.squares))

    def _atom(self, node: Node, truth: bool) -> Cause | None:
        op, view, names = node.op, self.evaluator.view, self.ruleset.board.names
        if op in (Op.STRIKES, Op.ENEMY_STRIKES):
            return self._strike(node, truth)
        if op not in _SQUARE_TESTS and op not in (Op.IS, Op.UNMOVED, Op.ATTACKS, Op.FLAG):
            return None
        if (pair := self.value(node.args[0])) not in view.index:
            return Cause(f"{pair} is off the board")
        square = view.index[pair]
        name, noun = names[square], noun_on(self.ruleset, self.setup, square)
        failed = (
            Op.EMPTY
            if op == (Op.OCCUPIED if truth else Op.EMPTY)
            else Op.OCCUPIED
            if op == Op.OCCUPIED
            else None
        )
        if obstacle := obstacle_on(self.setup, square):
            text, failed = f"{name} is a {obstacle}", Op.EMPTY if op == Op.EMPTY else None
        elif op in _SQUARE_TESTS:
            text = f"{name} {self._state(op, truth, square)}"
        elif not noun:
            text = f"{name} is empty"
        elif op == Op.FLAG:
            text = f"the {noun} on {name} is {'' if truth else 'not '}{node.value.name}"
        elif op == Op.IS:
            text = f"{name} holds {with_article(noun)}"
        elif op == Op.UNMOVED:
            where = "" if node.args[0].core.value == "from" else f" on {name}"
            text, failed = f"the {noun}{where} has {'not ' * truth}moved", None if truth else op
        else:
            other = shown(self.evaluator, self.value(node.args[1]), PAIR)
            text = f"the {noun} on {name} {'attacks' if truth else 'does not attack'} {other}"
        return Cause(text, (name,), failed)

    def _state(self, op: Op, truth: bool, square: int) -> str:
        if op in (Op.FRIEND, Op.ENEMY) and self.evaluator.side != self.side:
            op = Op.ENEMY if op == Op.FRIEND else Op.FRIEND
        text, world = _SQUARE_TESTS[op][not truth], self.env[WORLD]
        if op == Op.ATTACKED and truth and isinstance(world, BoardWorld):
            by, setup, attack = 1 - self.evaluator.side, world.setup, world.solver.attack
            origin = next(s for s in setup.squares_of(by) if attack(setup, s, square, world.depth, by))
            text += f" by {described(self.ruleset, setup, origin)}"
        return text

    def _strike(self, node: Node, truth: bool) -> Cause | None:
        kind, *pairs = map(self.value, node.args)
        index, names = self.evaluator.view.index, self.ruleset.board.names
        if kind not in self.ruleset.pieces or not all(pair in index for pair in pairs):
            return None
        start, end = (names[index[pair]] for pair in pairs)
        piece, verb = with_article(self.ruleset.pieces[kind].noun), "would" if truth else "would not"
        return Cause(f"{piece} on {start} {verb} attack {end}", (start, end))


def with_article(noun: str) -> str:
    return f"{'an' if noun[0].lower() in 'aeiou' else 'a'} {noun}"
