"""What a rule reads and writes. The compiler's shortcuts, and the warnings about a mix, rest on this."""

from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple

from chesslogic.language.analysis import folded
from chesslogic.language.builtins import asks_the_position
from chesslogic.language.core import Node
from chesslogic.language.ops import Op
from chesslogic.language.ruleset import EffectRule
from chesslogic.model.setup import BUILT_IN_ATTRIBUTES, FIRST_PLANE_SHIFT, PROMOTED_BIT, UNMOVED_BIT
from chesslogic.model.ways import Effect

Facts = dict[str, object]
"""What is supposed of a move, by the names that rules use."""

_NEUTRAL, _ROYAL = (1 << FIRST_PLANE_SHIFT + BUILT_IN_ATTRIBUTES.index(name) for name in ("neutral", "royal"))
# An aspect of a position is a word, or the bit that a piece has for it.
WHOLE_PIECE, EVERYTHING, MOVER = "piece", "all", "where the mover is"
_READ: dict[str, tuple[str | int, ...]] = {
    **dict.fromkeys([Op.EMPTY, Op.OCCUPIED, Op.PIECES], ("presence",)),
    **dict.fromkeys([Op.FRIEND, Op.ENEMY, Op.WHITE, Op.BLACK], ("side", _NEUTRAL)),
    **dict.fromkeys([Op.IS, Op.KIND, Op.VALUE], ("kind",)),
    **dict.fromkeys([Op.HELD, Op.ENEMY_HELD], ("hand",)),
    **dict.fromkeys([Op.WHITE_TO_MOVE, Op.BLACK_TO_MOVE], ("turn",)),
    **dict.fromkeys([Op.OBEYING, Op.IGNORING, Op.OPPONENT], ()),
    Op.COUNTER: ("counter",),
    Op.NEUTRAL: (_NEUTRAL,),
    Op.ROYAL: ("kind", _ROYAL),
    Op.PIECE: (WHOLE_PIECE,),
    Op.MARKED: ("mark",),
    Op.UNMOVED: (UNMOVED_BIT,),
    Op.PROMOTED: (PROMOTED_BIT,),
}


class Access(NamedTuple):
    aspect: str | int
    place: object = None
    """`from`, `to`, a named square or a variable's index; None for anywhere."""
    effect: Effect | None = None
    """None for a read."""


def value_given(node: Node, facts: Facts) -> object:
    return folded(node, lambda part: facts.get(part.value if part.op == Op.VAR else part.op))


def reads_of(roots: Iterable[Node], facts: Facts) -> Iterator[Access]:
    waiting = list(roots)
    while waiting:
        node = waiting.pop()
        if "to" in node.free:
            yield Access(MOVER)
        if not node.reads or node.op == Op.BEFORE or value_given(node, facts) is not None:
            continue
        waiting += node.args
        if node.op == Op.VARIABLE:
            yield Access("variable", node.value[0])
        elif node.op == Op.FLAG:
            yield Access(1 << FIRST_PLANE_SHIFT + node.value.plane, _place(node.args[0]))
        elif asks_the_position(node.op):
            place = _place(node.args[0]) if node.args and node.op in _READ else None
            yield from (Access(aspect, place) for aspect in _READ.get(node.op, (EVERYTHING,)))


def writes_of(rule: EffectRule) -> Iterator[Access]:
    effect, places = rule.effect, [_place(argument) for argument in rule.arguments]
    match effect:
        case Effect.REMOVE | Effect.PUT:
            yield Access(WHOLE_PIECE, places[-1], effect)
        case Effect.MOVE:
            yield from (Access(WHOLE_PIECE, place, effect) for place in places)
            yield Access(MOVER, None, effect)
        case Effect.PLAY:
            yield from (Access(aspect, None, Effect.MOVE) for aspect in (WHOLE_PIECE, MOVER))
        case Effect.TURN | Effect.PROMOTE | Effect.FLIP:
            yield Access("side" if effect is Effect.FLIP else "kind", places[0], effect)
            yield Access(UNMOVED_BIT, places[0], Effect.STRIP)
        case Effect.GIVE | Effect.STRIP:
            yield Access(rule.operand, places[0], effect)
        case Effect.MARK:
            yield Access("mark", places[0], effect)
        case Effect.TAKE | Effect.SPEND:
            yield Access("hand", None, effect)
        case Effect.SET:
            yield Access("variable", rule.operand, effect)


def _place(square: Node) -> object:
    op, value = square.core.op, square.core.value
    return value if op == Op.SQUARE or (op == Op.VAR and value in ("from", "to")) else None


def is_unchanged(node: Node, written: Container[object] | None = None) -> bool:
    """Whether its value is the one that it had before the move. Any variable may be `written`, if that is None."""
    read = (access for access in reads_of([node], {}) if access.aspect != MOVER)
    return all(aspect == "variable" and written is not None and at not in written for aspect, at, _ in read)
