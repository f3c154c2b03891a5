"""What the stages of a move did, or why one refused it, read off the play itself."""

from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import Any

from chesslogic.explain.reasons import citing, unmet
from chesslogic.formats.fen.pieces import field_of
from chesslogic.language.analysis import conjuncts_of
from chesslogic.language.ops import Op
from chesslogic.language.ruleset import EffectRule, StageRule
from chesslogic.model.board import SIDE_NAMES
from chesslogic.model.explanation import Reason
from chesslogic.model.setup import UNMOVED_BIT, Setup
from chesslogic.model.ways import Change, Effect
from chesslogic.solver.actions import changes_in
from chesslogic.solver.blame import Cause, described, fault_in, noun_on, obstacle_on, shown, with_article
from chesslogic.solver.evaluator import Env
from chesslogic.solver.referee import Referee
from chesslogic.solver.solver import Solver
from chesslogic.solver.stages import Moment, Played, StagedMove
from chesslogic.solver.variables import restored, slot_of

_TRAVELS = {"continue": "goes on", "return": "goes back"}
_MOST_FAULTS = 3


class Story(StagedMove):
    """One outcome of a move, told from its trail."""

    def __init__(self, solver: Solver, played: Played, depth: int = 0) -> None:
        self.referee = Referee(solver)
        with_replies = None if depth else self.referee.with_replies(played.before, 0)
        super().__init__(solver, played.before, played.route, depth, with_replies)
        self.played, self.trail = played, played.trail

    def told(self) -> list[Reason]:
        """A reason for each rule that changed something, in order."""
        reasons = []
        for rule, steps in groupby(pairwise(self.trail), key=lambda pair: pair[0].rule):
            if deeds := [deed for now, then in steps for deed in self._deeds(now, then.played.after)]:
                reasons.append(citing(rule, "; ".join(deeds)))
        return reasons

    def not_offered(self, rule: StageRule, played: Played, bindings: dict[str, Any], text: str) -> Reason:
        """Why a rule would not take these choices at some point of the play or, given none, does not apply."""
        steps = rule.choice if bindings else conjuncts_of(rule.condition)
        return unmet(self.evaluator, rule, steps, self.env(rule, played, bindings), played.after, text)

    def refusal(self) -> Reason:
        """Why the rule that refused the move did so."""
        played, rule, trail = self.played, self.played.refusal, self.trail
        assert rule is not None
        if trail and trail[-1].rule is rule and (effect := trail[-1].effect):
            env = self.env(rule, played, trail[-1].bindings)
            if effect.effect is Effect.PLAY:
                return citing(rule, "the move can't be completed: there is no legal way to go on")
            (required,) = effect.arguments
            for _ in self.evaluator.walk(effect.items.args[1:], required)(env):
                if not self.evaluator.compile(required)(env):
                    break
            fault = fault_in(self.evaluator, required, env, played.after)
            text, squares, _ = fault or Cause("what the rule requires does not hold")
            return citing(rule, text, *squares)._replace(failed=required.span.text)
        faults = list(dict.fromkeys(self._rejections(rule, self.env(rule, played, {}), played.after)))
        detail = "; ".join(fault.text for fault in faults[:_MOST_FAULTS])
        detail += "; and so on" * (len(faults) > _MOST_FAULTS)
        text = "the move can't be completed: " + (detail or "there is nothing to choose")
        return citing(rule, text, *(square for fault in faults for square in fault.squares))

    def _rejections(self, rule: StageRule, env: Env, setup: Setup) -> Iterator[Cause]:
        """What is wrong with each candidate for the rule's choice."""
        for at, step in enumerate(rule.choice):
            for _ in self.evaluator.walk(rule.choice[:at], step)(env) if step.op != Op.BIND else ():
                is_met = self.evaluator.compile(step)(env)
                if not is_met and (fault := fault_in(self.evaluator, step, dict(env), setup)):
                    yield fault

    def _deeds(self, moment: Moment, after: Setup) -> list[str]:
        rule, effect, played, bindings = moment
        before = played.after
        if effect is None or before == after:
            return []
        if effect.effect is Effect.PLAY:
            sequel = self.played.sequels[len(played.sequels)]
            action, names = sequel.action, self.ruleset.board.names
            taken = " and ".join(described(self.ruleset, before, victim) for victim in sequel.victims)
            deed = f"{described(self.ruleset, before, action.origin)} goes on to {names[action.target]}"
            return [
                deed + f", and captures {taken}" * bool(taken),
                *(each.text for each in Story(self.referee.solver, sequel).told()),
            ]
        changes = changes_in(self.env(rule, played, bindings), self.evaluator, effect)
        deeds = (self._deed(rule.stage, effect, change, before, after) for change in changes)
        return list(dict.fromkeys(filter(None, deeds)))

    def _deed(self, stage: str, effect: EffectRule, change: Change, before: Setup, after: Setup) -> str:
        """One change in words, or none if it changed nothing."""
        ruleset, square = self.ruleset, change.square
        if change.effect is Effect.SET:
            return self._setting(effect, square, before, after)
        if change.effect in (Effect.TAKE, Effect.SPEND):
            noun = with_article(ruleset.piece_of(change.value).noun)
            deed = f"takes {noun} in hand" if change.effect is Effect.TAKE else f"spends {noun} from the hand"
            return f"{SIDE_NAMES[change.value & 1]} {deed}" * (before.hands != after.hands)
        name = ruleset.board.names[square]
        if change.effect is Effect.MARK:
            return f"{name} is marked"
        subject = described(ruleset, before, square)
        if change.effect is Effect.MOVE:
            if square == change.value or not before.cells[square] or before.holes >> change.value & 1:
                return ""
            return f"{subject} {_TRAVELS.get(stage, 'goes')} to {ruleset.board.names[change.value]}"
        if change.effect in (Effect.GIVE, Effect.STRIP):
            return self._gift(change, subject, before, after)
        if before.piece_on(square) == after.piece_on(square):
            return ""
        if change.effect is Effect.FLIP:
            return f"{subject} changes side, to {SIDE_NAMES[after.cells[square] & 1]}"
        if change.effect in (Effect.TURN, Effect.PROMOTE):
            verb = "becomes" if change.effect is Effect.TURN else "promotes to"
            return f"{subject} {verb} {with_article(noun_on(ruleset, after, square))}"
        if obstacle := obstacle_on(after, square):
            text = f"{name} becomes a {obstacle}"
        elif not after.cells[square]:
            return f"{subject} is removed"
        elif stage == "rebirth":
            text = f"the {noun_on(ruleset, after, square, colour=True)} is reborn on {name}"
        else:
            text = f"{with_article(noun_on(ruleset, after, square, colour=True))} is put on {name}"
        return text + f", in place of {subject}" * bool(before.cells[square])

    def _gift(self, change: Change, subject: str, before: Setup, after: Setup) -> str:
        square, gains = change.square, change.effect is Effect.GIVE
        if change.value == UNMOVED_BIT:
            is_changed = (before.unmoved ^ after.unmoved) >> square & 1
            return f"{subject} counts as {'unmoved' if gains else 'moved'}" * is_changed
        names = {field_of(each): each.name for each in self.ruleset.attributes.values()}
        text = f"{subject} is {'now' if gains else 'no longer'} {names.get(change.value, 'promoted')}"
        return text * (before.piece_on(square) != after.piece_on(square))

    def _setting(self, effect: EffectRule, slot: int, before: Setup, after: Setup) -> str:
        variable, view = self.ruleset.variables[effect.operand], self.evaluator.view
        if variable.is_of_last_move or before.variables[slot] == after.variables[slot]:
            return ""
        name, first = variable.name, slot_of(self.ruleset, effect.operand, view.side)
        if variable.per_square:
            name += f"({self.ruleset.board.names[slot - first]})"
        numbers = after.variables[first + 1 :][: after.variables[first]] if variable.is_list else ()
        items = [restored(number, variable.item_type, view) for number in numbers]
        value = items if variable.is_list else restored(after.variables[slot], variable.type, view)
        return f"{name} is now {shown(self.evaluator, value, variable.type)}"
