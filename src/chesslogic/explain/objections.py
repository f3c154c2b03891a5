"""Why the rules of the whole game refuse a move that a piece's own way of moving allows."""

from functools import cached_property

from chesslogic.explain.attacks import attack_held
from chesslogic.explain.borrowed_moves import MoveSources
from chesslogic.explain.checks import royal_noun
from chesslogic.explain.reasons import broken, citing, restrained
from chesslogic.explain.stages import Story
from chesslogic.language.ops import Op
from chesslogic.language.ruleset import Rule
from chesslogic.model.board import SIDE_NAMES
from chesslogic.model.explanation import Reason
from chesslogic.model.setup import Setup
from chesslogic.solver.blame import described, fault_in, noun_on
from chesslogic.solver.clauses import Route
from chesslogic.solver.coordinates import coordinates
from chesslogic.solver.referee import Objection, Referee
from chesslogic.solver.stages import Played

_MOST_NAMED = 4


class Objections:
    def __init__(self, referee: Referee, setup: Setup, legal: dict[str, Played]) -> None:
        self.referee, self.solver, self.ruleset = referee, referee.solver, referee.ruleset
        self.setup, self.legal = setup, legal

    def against(self, played: Played) -> list[Reason]:
        """What the stages would do to one outcome, and then what is wrong with it; nothing if it is legal."""
        if restraint := restrained(self.solver, self.setup, played.action):
            return [restraint]
        objection = self.referee.objection(self.setup, played)
        if objection is None:
            return self._passed_over(played)
        if objection.kind == "royal taken":
            return [Reason(f"the {royal_noun(self.solver)} is never captured", played.route.clause.span)]
        story = Story(self.solver, played)
        return [*story.told(), story.refusal() if played.refusal else self._broken(played, objection)]

    def _broken(self, played: Played, objection: Objection) -> Reason:
        solver, after, side = self.solver, played.after, self.setup.turn
        if objection.kind == "royal lost":
            text = f"the move would lose {SIDE_NAMES[side]}'s own {royal_noun(solver)}"
            return Reason(text, played.route.clause.span)
        if objection.kind != "forbid" and solver.in_check(after, side):
            for royal in solver.royals(after, side):
                for attack in solver.attackers(after, royal, 1 - side):
                    return self._exposure(after, royal, attack)
        rule = objection.rule if isinstance(objection.rule, Rule) else self.ruleset.rules_of("check")[0]
        env = self.referee.env_after(played, 0, rule.bit)
        fault = fault_in(solver.evaluators[side], rule.condition, env, after)
        return broken(rule, fault, rule.label or "a rule of the game is against it")

    def _exposure(self, after: Setup, royal: int, attack: Route) -> Reason:
        code, origin, *_ = attack.action
        attacker, names = described(self.ruleset, after, origin), self.ruleset.board.names
        text = f"the {noun_on(self.ruleset, after, royal)} would be attacked by {attacker}"
        reason = attack_held(MoveSources(self.solver, after, code, origin), attack, text)
        return reason._replace(squares=(names[origin], names[royal]))

    @cached_property
    def _selections(self) -> list[tuple[Rule | None, list[Played]]]:
        selects = self.ruleset.rules_of("prefer") or self.ruleset.rules_of("forbid several")
        return list(self.referee.selections(self.setup)) if selects else []

    def _key(self, played: Played) -> tuple[str, Setup]:
        return coordinates(self.ruleset, played.action), played.after

    def _passed_over(self, played: Played) -> list[Reason]:
        """The rule that selects among the permitted moves, and leaves this one out."""
        earlier: list[Played] = []
        for rule, plays in self._selections:
            kept = set(map(self._key, plays))
            if rule and self._key(played) not in kept:
                if rule in self.ruleset.rules_of("prefer"):
                    return [self._preferred(rule, played)]
                banned = [key[0] for key in map(self._key, earlier) if key not in kept]
                text = f"there are {len(banned)} such moves ({listed(banned, 'and')}), so none may be played"
                return [citing(rule, text)]
            earlier = plays
        return []

    def _preferred(self, rule: Rule, played: Played) -> Reason:
        options = listed(list(self.legal), "or")
        text = f"{rule.label or 'another move is compulsory'}: {options} must be played"
        holds, own = self.referee.score(rule, played)
        if holds and rule.measure:
            _, best = self.referee.score(rule, next(iter(self.legal.values())))
            # `prefer least x` is held as the most of 0 - x.
            sign = -1 if rule.measure.op == Op.SUB and rule.measure.args[0].span == rule.measure.span else 1
            text += f", which measures {sign * best} to this move's {sign * own}"
        return Reason(text, rule.span)


def listed(moves: list[str], conjunction: str, most: int = _MOST_NAMED) -> str:
    rest = len(moves) - most
    named = moves if rest < 2 else [*moves[:most], f"{'one of ' * (conjunction == 'or')}{rest} more"]
    return f" {conjunction} ".join(named)
