"""Why a written move's further part, such as an arrow's square or a piece from the hand, is none that a stage offers."""

import re
from itertools import product
from typing import Any, NamedTuple

from chesslogic.explain.stages import Story
from chesslogic.formats.san.patterns import MovePattern
from chesslogic.language.core import KIND, PAIR
from chesslogic.language.ops import Op
from chesslogic.language.ruleset import CheckedRules, StageRule
from chesslogic.model.board import SIDE_NAMES, View
from chesslogic.model.explanation import Reason
from chesslogic.model.setup import code_of
from chesslogic.model.ways import Effect
from chesslogic.solver.blame import shown
from chesslogic.solver.stages import Played

_SQUARE = re.compile(r"[a-z][0-9]+")


class WrittenChoice(NamedTuple):
    """What a written move asks for, and the unknowns of the stages that could stand for it."""

    value: Any
    type: str
    unknowns: list[tuple[StageRule, str]]

    def is_met(self, played: Played) -> bool:
        moments = product(played.trail, self.unknowns)
        return any(now.rule is rule and now.bindings.get(name) == self.value for now, (rule, name) in moments)


def _wish(ruleset: CheckedRules, value: Any, type_: str, effects: tuple[Effect, ...]) -> WrittenChoice | None:
    unknowns = []
    for rule in ruleset.stages:
        given = (arg.core for each in rule.effects if each.effect in effects for arg in each.arguments)
        names = {arg.value for arg in given if arg.op == Op.VAR}
        chosen = (step.value for step in rule.choice if step.op == Op.BIND and step.type == type_)
        unknowns += [(rule, name) for name in chosen if name in names]
    return WrittenChoice(value, type_, unknowns) if unknowns else None


def wished_square(ruleset: CheckedRules, view: View, pattern: MovePattern) -> WrittenChoice | None:
    names = _SQUARE.findall(pattern.written.via)
    if pattern.written.via.count(",") != 1 or not names or names[-1] not in ruleset.board.by_name:
        return None
    return _wish(ruleset, view.pair(ruleset.board.by_name[names[-1]]), PAIR, tuple(Effect))


def wished_entrant(ruleset: CheckedRules, pattern: MovePattern) -> WrittenChoice | None:
    return _wish(ruleset, pattern.promotion, KIND, (Effect.SPEND,)) if pattern.promotion else None


def not_offered(story: Story, wish: WrittenChoice) -> Reason:
    """Why the wish is not met, told from any outcome of the same move."""
    if wish.type == KIND and code_of(wish.value, story.side) not in story.before.hands:
        return Reason(f"{SIDE_NAMES[story.side]} has no {story.ruleset.pieces[wish.value].noun} in hand")
    text = f"{shown(story.evaluator, wish.value, wish.type)} can't be chosen with this move"
    for moment, (rule, name) in product(story.played.trail, wish.unknowns):
        if moment.rule is rule:
            return story.not_offered(rule, moment.played, moment.bindings | {name: wish.value}, text)
    return story.not_offered(wish.unknowns[0][0], story.played, {}, text)
