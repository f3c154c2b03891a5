"""What the solver and the engine must agree on about an action: its effects, its facts and what it spends."""

from collections.abc import Iterable, Sequence
from typing import Any
from weakref import WeakKeyDictionary

from chesslogic.language.core import PIECE
from chesslogic.language.ruleset import CheckedRules, EffectRule
from chesslogic.model import limits
from chesslogic.model.board import NOWHERE, View
from chesslogic.model.errors import RuleError
from chesslogic.model.formula import Formula
from chesslogic.model.setup import CODE_FIELD, FIRST_KIND, HOLE, WALL, Setup, code_of
from chesslogic.model.ways import Action, Change, Effect
from chesslogic.solver.evaluator import Env, Evaluator
from chesslogic.solver.variables import slot_of, slot_values

_supplies: WeakKeyDictionary[CheckedRules, dict[int, int]] = WeakKeyDictionary()


def changes_of(evaluator: Evaluator, rule: EffectRule, items: Iterable[tuple[Formula, Any]]) -> list[Change]:
    """Ground an effect from its guarded arguments. One that names no square or no piece does nothing."""
    ruleset, view, changes = evaluator.ruleset, evaluator.view, list[Change]()
    owner = view.side ^ rule.hostile
    for guard, args in items:
        square: int | None
        value: int | None
        match rule.effect:
            case Effect.TAKE | Effect.SPEND:
                square, value = 0, code_of(args[0], owner) if args[0] >= FIRST_KIND else None
            case Effect.PUT:
                piece = args[0] if rule.arguments[0].type == PIECE else code_of(args[0], owner)
                is_obstacle = piece in (WALL, HOLE) and piece == args[0]
                is_something = piece & CODE_FIELD >= 2 * FIRST_KIND or is_obstacle
                square, value = view.index.get(args[1]), piece if is_something else None
            case Effect.MOVE:
                square, value = view.index.get(args[0]), view.index.get(args[1])
            case Effect.TURN:
                square, value = view.index.get(args[0]), args[1] if args[1] >= FIRST_KIND else None
            case Effect.SET:
                variable, first = ruleset.variables[rule.operand], slot_of(ruleset, rule.operand, view.side)
                numbers = slot_values(variable, args[-1], view, rule.items.span)
                if (offset := view.index.get(args[0]) if variable.per_square else 0) is not None:
                    slots = enumerate(numbers, first + offset)
                    changes += (Change(Effect.SET, slot, number, guard) for slot, number in slots)
                continue
            case _:
                square, value = view.index.get(args[0]), rule.operand
        if square is not None and value is not None:
            changes.append(Change(rule.effect, square, value, guard))
    return changes


def changes_in(env: Env, evaluator: Evaluator, rule: EffectRule) -> list[Change]:
    """What an effect does in a position that is known."""
    return changes_of(evaluator, rule, [(True, args) for args in evaluator.compile(rule.items)(env)])


def victims_of(action: Action, changes: Sequence[Change], setup: Setup) -> list[int]:
    """The pieces that a clause captures: enemies by landing or by `remove`, and any by `capture`."""
    if action.is_pass:
        return []
    named = [(action.target, 0), *((c.square, c.value) for c in changes if c.effect is Effect.REMOVE)]
    spared = [action.origin, *(c.square for c in changes if c.effect is Effect.MOVE)]
    enemy = 1 - (action.code & 1)
    taken = (s for s, always in named if setup.belongs(s, enemy) or (always and setup.cells[s]))
    return [square for square in dict.fromkeys(taken) if square not in spared]


def facts_of(action: Action, view: View, victims: Sequence[int] = ()) -> dict[str, Any]:
    """The variables by which whole-game rules know a move."""
    return {
        "from": view.pair(action.origin),
        "to": view.pair(action.target),
        "arrival": view.pair(action.target),
        "victim": view.pair(victims[0] if victims else NOWHERE),
        "mover": action.code >> 1,
        "moving_as": action.moving_as or action.code >> 1,
        "capture": bool(victims),
        "drop": action.is_drop,
        "passing": action.is_pass,
        "promotion": action.lands != action.code,
        "castling": action.partner != NOWHERE,
        "threat": False,
    }


def hand_overflow(ruleset: CheckedRules) -> RuleError:
    """The error for a `take` when the hands are full."""
    span = next(rule.items.span for rule in ruleset.effects() if rule.effect is Effect.TAKE)
    return RuleError(f"this would put more than the limit of {limits.HAND} pieces in hand", span)


def supplies(ruleset: CheckedRules) -> dict[int, int]:
    """By the code that is dropped, the code that is spent; 0 where the supply is endless."""
    if ruleset not in _supplies:
        spent = {}
        for side in (0, 1):
            evaluator = Evaluator(ruleset, side)
            for kind in ruleset.pieces:
                paid = evaluator.value(ruleset.supply, mover=kind) if ruleset.supply else kind
                spent[code_of(kind, side)] = code_of(paid, side) if paid else 0
        _supplies[ruleset] = spent
    return _supplies[ruleset]


def droppable(ruleset: CheckedRules, setup: Setup) -> list[int]:
    """The codes that the side to move has the means to drop."""
    codes = supplies(ruleset).items() if ruleset.drops else ()
    return [code for code, spent in codes if code & 1 == setup.turn and (not spent or spent in setup.hands)]
