"""Playing a move through its stages, once for each set of choices that they offer."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from chesslogic.language.core import Reads
from chesslogic.language.ops import Op
from chesslogic.language.ruleset import STAGES, EffectRule, StageRule
from chesslogic.model import limits
from chesslogic.model.board import NOWHERE
from chesslogic.model.errors import RuleError
from chesslogic.model.setup import CODE_FIELD, PROMOTED_BIT, Setup, as_kind, code_of
from chesslogic.model.ways import Action, Change, Effect
from chesslogic.solver.actions import changes_in, facts_of, supplies, victims_of
from chesslogic.solver.clauses import BoardWorld, ClauseSolver, Route, is_skipped
from chesslogic.solver.effects import applied, replaced
from chesslogic.solver.evaluator import Env, environment


class Moment(NamedTuple):
    """A point in a play, with the effect that comes next, unless the rule has no more."""

    rule: StageRule
    effect: EffectRule | None
    played: "Played"
    bindings: dict[str, Any]


class Played(NamedTuple):
    route: Route
    victims: list[int]
    after: Setup
    before: Setup
    facts: dict[str, Any]
    """The variables by which rules know the move."""
    square: int
    """Where the mover now stands, as does the fact `to`."""
    refusal: StageRule | None = None
    """The rule that left the move no way on. `after` is then as far as it got."""
    steps: tuple[StageRule, ...] = ()
    """The stage rules that changed something."""
    trail: tuple[Moment, ...] = ()
    """Each effect that was reached, so that the play can be told."""
    sequels: tuple["Played", ...] = ()
    """The further moves that `play` has made part of this one."""

    @property
    def action(self) -> Action:
        return self.route.action

    def by(self, action: Action) -> "Played":
        return self._replace(route=self.route._replace(action=action))


class StagedMove:
    """One route in one position. With a `depth`, it is a threat, which only the rules that attacks obey can stop.

    `with_replies` gives a world that knows its moves. Without it, the rules that ask about those are left out.
    `further` gives the moves with which the piece on a square may go on from a play.
    """

    def __init__(
        self,
        solver: ClauseSolver,
        setup: Setup,
        route: Route,
        depth: int = 0,
        with_replies: Callable[[Setup, int], BoardWorld] | None = None,
        further: Callable[[Played, int], Iterable[Played]] = lambda *_: (),
    ) -> None:
        self.with_replies, self.further = with_replies, further
        self.solver, self.ruleset, self.before, self.route = solver, solver.ruleset, setup, route
        self.side, self.depth = route.action.code & 1, depth
        self.evaluator = solver.evaluators[self.side]

    def outcomes(self) -> Iterator[Played]:
        action, stages = self.route.action, self.ruleset.stages
        legs = [rule for rule in stages if rule.stage == STAGES[0]]
        promotes_late = (legs or self.depth) and action.origin != NOWHERE and action.partner == NOWHERE
        for continued in self._through(legs, self._landed()):
            arrived = continued._replace(facts=continued.facts | {"arrival": continued.facts["to"]})
            for promoted in self._promoted(arrived) if promotes_late and not arrived.refusal else [arrived]:
                for played in self._through(stages[len(legs) :], promoted):
                    yield played if self.depth or played.refusal else self._counted(played)

    def _landed(self) -> Played:
        """The move as its clause and the rules `after` a move have it, all read before anything has changed."""
        ruleset, before, action, evaluator = self.ruleset, self.before, self.route.action, self.evaluator
        victims = victims_of(action, action.changes, before)
        facts, changes = facts_of(action, evaluator.view, victims), list(action.changes)
        facts |= {"diagram": before.diagram, "threat": self.depth != 0}
        world = self._lifted(before, action.origin)
        for clause in ruleset.after:
            for victim in victims if clause.mode == "after capture" else [NOWHERE]:
                for rule in clause.effects:
                    env = environment(world, **facts | {"victim": evaluator.view.pair(victim)})
                    changes += changes_in(env, evaluator, rule)
        if action.is_pass:
            setup, piece = before, 0
        elif action.is_drop:
            spent = Change(Effect.SPEND, 0, supplies(ruleset)[action.code])
            setup, piece = applied(ruleset, before, [spent], NOWHERE)[0], action.code
        else:
            setup, piece = replaced(ruleset, before, action.origin, 0), before.piece_on(action.origin)
        if piece:
            piece = piece & ~CODE_FIELD | action.lands | PROMOTED_BIT * (action.lands != action.code)
        after, _ = applied(ruleset, setup._replace(marked=0), changes, action.target, piece)
        turn = 1 - (self.side if self.depth else before.turn)
        return Played(self.route, victims, after._replace(turn=turn), before, facts, action.target)

    def _counted(self, played: Played) -> Played:
        ruleset, after, value, side = self.ruleset, played.after, self.evaluator.value, self.before.turn
        resets = any(value(rule.condition, **played.facts) for rule in ruleset.rules_of("reset clock"))
        after = after._replace(clock=0 if resets else after.clock + 1, number=after.number + side)
        counters, world = list(after.counters), BoardWorld(self.solver, after, 0, self.before)
        for index, counter in enumerate(ruleset.counters):
            if value(counter.condition, world, **played.facts):
                counters[2 * index + side] = min(counter.limit, counters[2 * index + side] + 1)
        return played._replace(after=after._replace(counters=tuple(counters)))

    def _promoted(self, played: Played) -> Iterator[Played]:
        """Promotion at the end of the last leg."""
        action, square = played.action, played.square
        codes = self.solver.arrivals(self._lifted(self.before, action.origin), action._replace(target=square))
        for code in codes or [action.code] * bool(self.depth):
            facts = played.facts | {"promotion": code != action.code}
            after = self._promoted_on(played.after, square, code) if code != action.code else played.after
            yield played.by(action._replace(lands=code))._replace(after=after, facts=facts)

    def _promoted_on(self, setup: Setup, square: int, code: int) -> Setup:
        piece = as_kind(setup.piece_on(square), code >> 1) | PROMOTED_BIT
        return replaced(self.ruleset, setup, square, piece) if setup.cells[square] else setup

    def _lifted(self, setup: Setup, square: int) -> BoardWorld:
        return self.solver.lifted(setup, square, max(0, self.depth - 1))

    def env(self, rule: StageRule, played: Played, bindings: dict[str, Any]) -> Env:
        if self.with_replies and rule.reads & Reads.MOVES:
            world = self.with_replies(played.after, rule.bit)
        else:
            world = BoardWorld(self.solver, played.after, self.depth | rule.bit, self.before)
        return environment(world, **played.facts, **bindings)

    def _refused(self, rule: StageRule, played: Played) -> Played:
        return played if self.depth and not rule.obeyed else played._replace(refusal=rule)

    def _through(self, rules: Sequence[StageRule], played: Played) -> list[Played]:
        found = [played]
        for rule in rules:
            lacks_replies = rule.reads & Reads.MOVES and not self.with_replies
            if not (lacks_replies or is_skipped(rule.reads, rule.bit, self.depth)):
                found = [each for so_far in found for each in self._ruled(rule, so_far)]
        return found

    def _ruled(self, rule: StageRule, played: Played, times: int = 0) -> Iterator[Played]:
        """A rule that repeats goes on until it has nothing to choose, or changes nothing."""
        if times > limits.REPEATS:
            raise RuleError(limits.TOO_MANY_REPEATS, rule.span)
        env = self.env(rule, played, {})
        if played.refusal or not self.evaluator.compile(rule.condition)(env):
            yield played
            return
        names = [step.value for step in rule.choice if step.op == Op.BIND]
        solutions = self.evaluator.walk(rule.choice, rule.condition)(env)
        choices = [{name: env[name] for name in names} for _ in solutions]
        if not choices:
            yield played if rule.repeats else self._refused(rule, played)
        for bindings in choices:
            for each in self._effects(rule, rule.effects, played, bindings):
                if rule.stage == STAGES[0] and self.ruleset.has_paths:
                    each = each.by(each.action.going_on([each.square]))
                if each.after == played.after:
                    yield each
                else:
                    each = each._replace(steps=(*each.steps, rule))
                    yield from self._ruled(rule, each, times + 1) if rule.repeats else [each]

    def _effects(
        self, rule: StageRule, effects: Sequence[EffectRule], played: Played, bindings: dict[str, Any]
    ) -> Iterator[Played]:
        """Each effect is read on the position that those before it have left."""
        effect = effects[0] if effects else None
        played = played._replace(trail=(*played.trail, Moment(rule, effect, played, bindings)))
        if effect is None:
            yield played
            return
        view, results = self.evaluator.view, [played]
        items, env = self.evaluator.compile(effect.items), self.env(rule, played, bindings)
        if effect.effect is Effect.REQUIRE:
            if not all(holds for (holds,) in items(env)):
                yield self._refused(rule, played)
                return
        elif effect.effect is Effect.PROMOTE:
            setups = [played.after]
            for square in [view.index[pair] for (pair,) in items(env) if pair in view.index]:
                setups = [after for setup in setups for after in self._promotions(setup, square)]
            results = [played._replace(after=after) for after in setups]
        elif effect.effect is Effect.PLAY:
            for (pair,) in items(env):
                results = [
                    self._joined(played, each) for each in self.further(played, view.index.get(pair, NOWHERE))
                ]
            if not results:
                yield self._refused(rule, played)
        else:
            changes = changes_in(env, self.evaluator, effect)
            after, square = applied(self.ruleset, played.after, changes, played.square)
            facts = played.facts | {"to": view.pair(square)}
            results = [played._replace(after=after, square=square, facts=facts)]
        for result in results:
            yield from self._effects(rule, effects[1:], result, bindings)

    def _joined(self, played: Played, sequel: Played) -> Played:
        after = sequel.after._replace(clock=played.after.clock, number=played.after.number)
        square = sequel.square if sequel.action.origin == played.square else played.square
        facts = played.facts | {"to": self.evaluator.view.pair(square)}
        return played._replace(after=after, square=square, facts=facts, sequels=(*played.sequels, sequel))

    def _promotions(self, setup: Setup, square: int) -> list[Setup]:
        """What `promote` may make of a piece, as if it had just moved to where it stands."""
        world = self._lifted(setup, square)
        for side in (self.side, 1 - self.side):
            if setup.belongs(square, side) and setup.cells[square] >> 1 in self.ruleset.pieces:
                code = code_of(setup.cells[square] >> 1, side)
                codes = self.solver.arrivals(world, Action(code, square, square, code, NOWHERE, ()))
                if set(codes) - {code}:
                    return [setup if new == code else self._promoted_on(setup, square, new) for new in codes]
        return [setup]
