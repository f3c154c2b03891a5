"""What an expression may ask of a position, whoever answers it."""

from collections.abc import Callable
from operator import methodcaller
from typing import Any, Literal, NamedTuple, assert_never

from chesslogic.language.core import Node
from chesslogic.language.ops import Op
from chesslogic.language.ruleset import CheckedRules, codes_of
from chesslogic.model.board import NOWHERE, Pair, View, bits, mask_of
from chesslogic.model.formula import OCCUPIED, VACANT
from chesslogic.model.setup import CODE_FIELD, FIRST_PLANE_SHIFT, HOLE, ROYAL, Setup, code_of
from chesslogic.model.ways import Action
from chesslogic.solver.variables import attribute_on, restored, slot_of

# fmt: off
Question = Literal[
    Op.EMPTY, Op.OCCUPIED, Op.FRIEND, Op.ENEMY, Op.WHITE, Op.BLACK, Op.ROYAL, Op.NEUTRAL, Op.IS, Op.KIND, Op.PIECE,
    Op.VALUE, Op.PIECES, Op.UNMOVED, Op.PROMOTED, Op.MARKED, Op.FLAG, Op.VARIABLE, Op.COUNTER, Op.HELD,
    Op.ENEMY_HELD, Op.ATTACKED, Op.GUARDED, Op.ATTACKS, Op.REACH, Op.ENEMY_REACH, Op.STRIKES, Op.ENEMY_STRIKES,
    Op.CHECK, Op.EXPOSED, Op.MATE, Op.FULL_MATE, Op.STALEMATE, Op.WHITE_TO_MOVE, Op.BLACK_TO_MOVE, Op.MOVES,
    Op.REPLIES, Op.LEGAL, Op.WRITTEN, Op.CLOCK, Op.MOVE_NUMBER, Op.PLIES, Op.REPETITIONS, Op.CYCLE, Op.LAST,
    Op.LATEST, Op.PLAYED, Op.CHECKED_THROUGHOUT, Op.CHECKING_THROUGHOUT, Op.COULD_MOVE, Op.RETRACTIONS,
    Op.SOLUTIONS, Op.SOUND, Op.PATHS,
]
"""The operations that a world answers."""
# fmt: on


class MoveValue(NamedTuple):
    """A move as an expression sees it. A square that it lacks is NOWHERE."""

    text: str
    origin: int = NOWHERE
    to: int = NOWHERE
    mover: int = 0
    capture: bool = False
    drop: bool = False
    promotion: bool = False
    castling: bool = False
    passing: bool = False


NO_MOVE = MoveValue("none")


def move_value(text: str, action: Action, captures: bool) -> MoveValue:
    code, origin, target, lands, partner, *_ = action
    facts = (captures, action.is_drop, lands != code, partner != NOWHERE, action.is_pass)
    return MoveValue(text, origin, target, code >> 1, *facts)


class World:
    """Squares here are indexes, and sides are absolute. Answers are `Any` because a symbolic world
    gives formulas where a concrete one gives truth values. The checker keeps each question from the
    worlds that can't answer it.
    """

    turn: int

    def cell(self, square: int) -> int:
        raise NotImplementedError

    def snapshot(self) -> Setup:
        """The whole position, for the questions that a world has no quicker answer to."""
        raise NotImplementedError

    def before_the_move(self) -> Setup:
        """The position that a move being judged was made in. To its rules, `last` is the move before it."""
        return self.snapshot()

    def has(self, square: int, code_set: int) -> Any:
        return code_set >> self.cell(square) & 1 == 1

    def look_up(self, square: int, table: Callable[[int], int]) -> Any:
        """A value that depends on the square's code alone."""
        return table(self.cell(square))

    def where(self, code_set: int) -> int:
        return mask_of(square for square, code in enumerate(self.snapshot().cells) if code_set >> code & 1)

    def flag(self, name: str, square: int) -> Any:
        return bool(getattr(self.snapshot(), name) >> square & 1)

    def attacked(self, square: int, by: int) -> Any:
        raise NotImplementedError

    def attacks(self, origin: int, target: int, viewer: int = 0) -> Any:
        """A neutral piece attacks for the viewer's enemy, unless that is whose piece the target is."""
        raise NotImplementedError

    def targets(self, origin: int, among: int, viewer: int) -> int:
        """Those of some squares that a piece attacks."""
        return mask_of(square for square in bits(among) if self.attacks(origin, square, viewer))

    def in_range(self, square: int, among: int, is_attacker: bool) -> int:
        """Some squares, less any that a world can quickly rule out as the other end of an attack, whatever is in between."""
        return among

    def hand(self, code: int) -> Any:
        return self.snapshot().hands.count(code)

    def counter(self, index: int) -> Any:
        return self.snapshot().counters[index]

    def check(self, side: int) -> Any:
        raise NotImplementedError

    def stuck(self, in_check: bool, fully: bool = False) -> Any:
        """Whether the side to move is mated or, if not `in_check`, stalemated. `fully` is for `full_mate`."""
        raise NotImplementedError

    def fact(self, name: str, *args: Any) -> Any:
        """The clock, the game's history, or the vocabulary of queries."""
        raise NotImplementedError


def codes_tested(op: Op, ruleset: CheckedRules, side: int, flipped: bool) -> int | None:
    """The code set that a test such as `enemy(s)` asks for, or None if no code set can answer `op`."""
    if (
        (op in (Op.EMPTY, Op.OCCUPIED) and (ruleset.has_walls or ruleset.has_holes))
        or (op in (Op.FRIEND, Op.ENEMY, Op.WHITE, Op.BLACK) and "neutral" in ruleset.attributes)
        or (op == Op.ROYAL and "royal" in ruleset.attributes)
    ):
        return None
    white, black = ruleset.side_codes
    return {
        Op.EMPTY: VACANT,
        Op.OCCUPIED: OCCUPIED,
        Op.FRIEND: black if side else white,
        Op.ENEMY: white if side else black,
        Op.WHITE: black if flipped else white,
        Op.BLACK: white if flipped else black,
        Op.ROYAL: ruleset.royal_code_set,
    }.get(op)


def question(
    op: Question, node: Node, ruleset: CheckedRules, view: View, flipped: bool
) -> Callable[..., Any]:
    """The function of a world and argument values that answers a built-in about the position."""
    side, index = view.side, view.index

    def on_square(ask: Callable[..., Any], off_board: Any = False) -> Callable[..., Any]:
        def answer(world: World, pair: Pair, *rest: Any) -> Any:
            square = index.get(pair)
            return off_board if square is None else ask(world, square, *rest)

        return answer

    def worth(code: int) -> int:
        return int(ruleset.piece_of(code).details.get("value", 0)) if code >> 1 in ruleset.pieces else 0

    def is_royal(world: World, square: int) -> bool:
        piece = world.snapshot().piece_on(square)
        return bool(piece >> FIRST_PLANE_SHIFT + ROYAL & 1) or ruleset.is_royal(piece & CODE_FIELD)

    def attribute(world: World, square: int) -> Any:
        return restored(attribute_on(world.snapshot().attributes, node.value, square), node.type, view)

    def reach(world: World, kind: int, start: Pair) -> tuple[Pair, ...]:
        code = code_of(kind, side ^ (op != Op.REACH))
        return tuple(view.pairs[s] for s in world.fact(op, code, index[start])) if start in index else ()

    def strikes(world: World, kind: int, a: Pair, b: Pair) -> bool:
        code = code_of(kind, side ^ (op != Op.STRIKES))
        return a != b and a in index and b in index and bool(world.fact(op, code, index[a], index[b]))

    def paths(world: World, kind: int, a: Pair, b: Pair) -> tuple[tuple[Pair, ...], ...]:
        found = world.fact(op, code_of(kind, side), index[a], index[b]) if a in index and b in index else ()
        return tuple(tuple(view.pairs[square] for square in bits(path)) for path in found)

    if (code_set := codes_tested(op, ruleset, side, flipped)) is not None:
        return lambda world, pair: pair in index and world.has(index[pair], code_set)
    owners = {Op.FRIEND: side, Op.ENEMY: 1 - side, Op.WHITE: int(flipped), Op.BLACK: int(not flipped)}
    match op:
        case Op.EMPTY:
            return on_square(lambda world, square: not world.snapshot().piece_on(square))
        case Op.OCCUPIED:
            return on_square(lambda world, square: world.snapshot().piece_on(square) not in (0, HOLE))
        case Op.FRIEND | Op.ENEMY | Op.WHITE | Op.BLACK:
            return on_square(lambda world, square: world.snapshot().belongs(square, owners[op]))
        case Op.ROYAL:
            return on_square(is_royal)
        case Op.NEUTRAL:
            return on_square(lambda world, square: bool(world.snapshot().neutral >> square & 1))
        case Op.PIECE:
            return on_square(lambda world, square: world.snapshot().piece_on(square), 0)
        case Op.FLAG:
            return on_square(attribute, restored(0, node.type, view))
        case Op.VARIABLE:
            slot = slot_of(ruleset, node.value[0], side ^ node.value[1])
            if ruleset.variables[node.value[0]].is_of_last_move:
                return lambda world: restored(world.before_the_move().variables[slot], node.type, view)

            def read(world: World, offset: int = 0) -> Any:
                return restored(world.snapshot().variables[slot + offset], node.type, view)

            per_square = ruleset.variables[node.value[0]].per_square
            return on_square(read, restored(0, node.type, view)) if per_square else read
        case Op.REACH | Op.ENEMY_REACH:
            return reach
        case Op.STRIKES | Op.ENEMY_STRIKES:
            return strikes
        case Op.PATHS:
            return paths
        case Op.COULD_MOVE:
            return lambda world, kind, s: s in index and world.fact(op, code_of(kind, side), index[s])
        case Op.IS if node.args[1].type.startswith("["):
            return on_square(lambda world, square, kinds: world.has(square, codes_of(kinds)))
        case Op.IS:
            return on_square(lambda world, square, kind: kind != 0 and world.has(square, 3 << 2 * kind))
        case Op.KIND:
            return on_square(lambda world, square: world.look_up(square, lambda code: code >> 1), 0)
        case Op.VALUE:
            return on_square(lambda world, square: world.look_up(square, worth), 0)
        case Op.UNMOVED | Op.PROMOTED | Op.MARKED:
            return on_square(lambda world, square: world.flag(op, square))
        case Op.ATTACKED | Op.GUARDED:
            return on_square(lambda world, square: world.attacked(square, side ^ (op == Op.ATTACKED)))
        case Op.ATTACKS:
            return on_square(lambda world, square, b: b in index and world.attacks(square, index[b], side))
        case Op.HELD | Op.ENEMY_HELD:
            return lambda world, kind: world.hand(code_of(kind, side ^ (op == Op.ENEMY_HELD)))
        case Op.COUNTER:
            return lambda world: world.counter(2 * node.value[0] + (side ^ node.value[1]))
        case Op.PIECES:
            return lambda world: tuple([view.pairs[square] for square in bits(world.where(OCCUPIED))])
        case Op.CHECK | Op.EXPOSED:
            return lambda world: world.check(world.turn ^ (op == Op.EXPOSED))
        case Op.MATE | Op.FULL_MATE | Op.STALEMATE:
            return methodcaller("stuck", op != Op.STALEMATE, op == Op.FULL_MATE)
        case Op.WHITE_TO_MOVE | Op.BLACK_TO_MOVE:
            return lambda world: world.turn ^ flipped == (op == Op.BLACK_TO_MOVE)
        case Op.SOLUTIONS | Op.SOUND:
            return methodcaller("fact", op, node.value)
        case Op.WRITTEN:
            return lambda world: world.fact(op, *node.value)
        case Op.CLOCK | Op.MOVE_NUMBER | Op.PLIES | Op.REPETITIONS | Op.CYCLE | Op.LAST | Op.LATEST:
            return methodcaller("fact", op)
        case Op.RETRACTIONS:
            return methodcaller("fact", op)
        case Op.CHECKED_THROUGHOUT | Op.CHECKING_THROUGHOUT | Op.MOVES | Op.REPLIES | Op.LEGAL | Op.PLAYED:
            return lambda world, *args: world.fact(op, *args)
        case _:
            assert_never(op)
