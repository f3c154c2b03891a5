"""How many squares one move can fill with a new or changed piece, as far as the form of the rules tells."""

import math
from collections.abc import Sequence
from typing import Any

from chesslogic.compiler.analysis.dependence import may_hold
from chesslogic.language.core import Node
from chesslogic.language.ops import Op
from chesslogic.language.ruleset import EffectRule, StageRule
from chesslogic.model.setup import FIRST_PLANE_SHIFT, NEUTRAL, UNMOVED_BIT
from chesslogic.model.ways import Effect
from chesslogic.search.problems.bounds import BoundFinder
from chesslogic.search.problems.meeting import UNBOUNDED


def _filled(rule: EffectRule) -> Node | None:
    if rule.effect in (Effect.PUT, Effect.MOVE):
        return rule.arguments[1].core
    is_neutrality = (
        rule.effect in (Effect.GIVE, Effect.STRIP) and rule.operand & 1 << FIRST_PLANE_SHIFT + NEUTRAL
    )
    changes = is_neutrality or rule.effect in (Effect.TURN, Effect.FLIP, Effect.PROMOTE)
    return rule.arguments[0].core if changes else None


def _times(rule: EffectRule) -> float:
    lists = (step.args[0].core for step in rule.items.args[1:] if step.op == Op.BIND)
    return math.prod(max(1, len(each.args)) if each.op == Op.ITEMS else math.inf for each in lists)


def _by_clause(effects: Sequence[EffectRule]) -> float:
    return sum(_times(rule) for rule in effects if _filled(rule))


def _by_stage(stage: StageRule) -> float:
    """A square that is named twice counts once. `to` follows the mover, which is counted apart."""
    named, others = set[object](), math.inf if stage.plays else 0.0
    for rule in stage.effects:
        square, first = _filled(rule), rule.arguments[0].core
        if not square or (rule.effect is not Effect.PUT and (first.op, first.value) == (Op.VAR, "to")):
            continue
        if square.op == Op.VAR and square.value != "to" and square.value in rule.items.free:
            named.add(square.value)
        else:
            others += _times(rule)
    return math.inf if stage.repeats and (named or others) else len(named) + others


def _rights(effects: Sequence[EffectRule]) -> float:
    """How many pieces they may make unmoved."""
    return sum(_times(rule) for rule in effects if rule.effect is Effect.GIVE and rule.operand & UNMOVED_BIT)


def _puts(effects: Sequence[EffectRule]) -> float:
    return sum(_times(rule) for rule in effects if rule.effect is Effect.PUT)


def _whole(number: float) -> int:
    return UNBOUNDED if math.isinf(number) else int(number)


class Fills:
    """For games in which the sides take turns."""

    def __init__(self, finder: BoundFinder) -> None:
        self._finder, self._ruleset = finder, finder.ruleset
        clauses = finder.piece_set.all_clauses
        self._castling = [clause.effects for clause in clauses if clause.mode == "castles"]
        self._others = [clause.effects for clause in clauses if clause.mode != "castles"]
        self._after = [rule for clause in self._ruleset.after for rule in clause.effects]
        quiet = (
            each
            for each in self._ruleset.stages
            if may_hold([each.condition], finder.solver.evaluators, {"capture": False})
        )
        self._quiet_stages = list(quiet)

    def fields(self) -> dict[str, Any]:
        """Those of a `Meeting`."""
        piece_set, stages = self._finder.piece_set, self._ruleset.stages
        by_castling = max(map(_by_clause, self._castling), default=0)
        takes = any(rule.effect is Effect.REMOVE for effects in self._castling for rule in effects)
        general = sum(map(_by_stage, stages))
        castling = by_castling + (general if takes else sum(map(_by_stage, self._quiet_stages)))
        other = max(map(_by_clause, self._others), default=0) + general
        castlers = {
            k for k, piece in piece_set.pieces.items() if any(c.mode == "castles" for c in piece.clauses)
        }
        # A capture may fill the other side's square with its mover, and each piece that it touches may then castle.
        rights = sum(_rights(stage.effects) for stage in stages)
        by_capture = 1 + general + (general + rights) * max(1, by_castling)
        return {
            "is_used": True,
            "fills": _whole(1 + max(castling, other) + _by_clause(self._after)),
            "by_capture": _whole(by_capture) if self._only_captures_do_more() else UNBOUNDED,
            "by_castling": max(0, _whole(by_castling)),
            "castles": [code >> 1 in castlers for code in range(piece_set.code_count)],
        }

    def _only_captures_do_more(self) -> bool:
        ruleset = self._ruleset
        quiet = [self._after, *self._others, *(stage.effects for stage in self._quiet_stages)]
        every = [*quiet, *self._castling, *(stage.effects for stage in ruleset.stages)]
        is_shared = ruleset.moves_enemy_pieces or "neutral" in ruleset.attributes
        return not (
            (is_shared or ruleset.drops or ruleset.borrows or self._finder.castlings is None)
            or any(_by_clause(effects) or _rights(effects) for effects in quiet)
            or any(map(_puts, every))
            or any(
                rule.effect is not Effect.MOVE and _filled(rule) for each in self._castling for rule in each
            )
            or any(_rights(effects) or math.isinf(_by_clause(effects)) for effects in self._castling)
            or any(stage.repeats and _rights(stage.effects) for stage in ruleset.stages)
        )

    def never_add_pieces(self) -> bool:
        """Whether no move leaves more pieces on the board than it found, since at most the victim comes back."""
        stages = self._ruleset.stages
        quiet = [self._after, *self._others, *self._castling, *(each.effects for each in self._quiet_stages)]
        puts = sum(_puts(stage.effects) * (1 + stage.repeats) for stage in stages)
        return not (self._ruleset.drops or any(map(_puts, quiet))) and puts <= 1
