"""Which pieces and rules have come into play in some games, and which never have."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from chesslogic.authoring.playtest.self_play import Finished
from chesslogic.formats.context import Context
from chesslogic.language.core import Node
from chesslogic.language.linker import PASSES
from chesslogic.language.ops import Op
from chesslogic.language.ruleset import Clause, Piece, Rule, StageRule
from chesslogic.model.board import NOWHERE
from chesslogic.model.setup import Setup
from chesslogic.model.source import Span
from chesslogic.runtime.engine import Engine
from chesslogic.runtime.moves import EngineMove
from chesslogic.runtime.states import State
from chesslogic.solver.actions import victims_of
from chesslogic.solver.solver import Solver
from chesslogic.solver.stages import Played

_JUDGED_MOVES = 12_000
"""The referee is slow, so over a whole playtest it is shown about this many moves."""
_BARRING = ("restrain", "forbid", "forbid several", "prefer")


class Unused(NamedTuple):
    what: str
    span: Span


def _title(keyword: str, label: str | None) -> str:
    return f'{keyword} "{label}"' if label else f"an unlabelled {keyword}"


def may_hold(solver: Solver, node: Node) -> bool:
    """False for a rule that a parameter has switched off."""
    core = node.core
    if core.op in (Op.AND, Op.OR):
        return (all if core.op == Op.AND else any)(may_hold(solver, arg) for arg in core.args)
    return any(evaluator.known(core) is not False for evaluator in solver.evaluators)


class Usage:
    """Pieces, ways and endings are counted in every game. Whole-game rules are watched in a sample of the positions."""

    def __init__(self, context: Context, engine: Engine, games: int) -> None:
        self.context, self.engine, self.ruleset = context, engine, context.ruleset
        ruleset, pieces = self.ruleset, engine.compiled.piece_set.pieces.values()
        self.moves, self.captures = Counter[int](), Counter[int]()
        """By the mover's kind."""
        self.sampled, self._may_hold = 0, partial(may_hold, context.solver)
        self._allowance, self._allowed = 0.0, _JUDGED_MOVES / games
        self._stood, self._promoted, self._reasons = set[int](), set[int](), set[str]()
        self._has_dropped = self._has_passed = self._has_moved_again = False
        self._asked: set[tuple[int, bool]] = set()
        self._clauses = {piece.kind: [each for each in piece.clauses if each.label] for piece in pieces}
        self._stages = [rule for rule in ruleset.stages if self._may_hold(rule.condition)]
        self._after = [each for each in ruleset.after if all(map(self._may_hold, each.steps))]
        barring = ((keyword, rule) for keyword in _BARRING for rule in ruleset.rules_of(keyword))
        self._barring = [(keyword, rule) for keyword, rule in barring if self._may_hold(rule.condition)]

    def add(self, game: Finished) -> None:
        engine, turn_at = self.engine, self.engine.turn_at
        self._reasons |= {game.outcome.reason} if game.outcome else set()
        for before, after in pairwise(game.plies):
            assert after.move
            action, kind = after.move.action, after.move.action.code >> 1
            self._has_moved_again |= before.state[turn_at] == after.state[turn_at]
            self._has_passed |= action.is_pass
            self._has_dropped |= action.is_drop
            self.moves[kind] += 1
            self.captures[kind] += after.move.captures
            self._stood |= {kind, action.lands >> 1}
            self._promoted |= {kind} if action.lands != action.code else set()
            if action.origin != NOWHERE and self._clauses[kind]:
                self._credit_clauses(before.state, after.move)
        for ply in game.plies[:: max(1, len(game.plies) // 4)]:
            self._stood |= {code >> 1 for code in engine.setup(ply.state).cells}
        self._allowance += self._allowed
        # The fractions of the golden ratio spread the samples evenly over the games' lengths.
        length = len(game.choices)
        for at in dict.fromkeys(int((self.sampled + n) * 0.618034 % 1 * length) for n in range(length)):
            if self._allowance <= 0 or not (self._stages or self._after or self._barring):
                break
            self.sampled += 1
            self._allowance -= game.choices[at] + 10
            self._judge(engine.setup(game.plies[at].state))

    def _credit_clauses(self, state: State, move: EngineMove) -> None:
        action, kind = move.action, move.action.code >> 1
        key = move.word, bool(self.engine.states.cell(state, action.target))
        if key in self._asked:
            return
        self._asked.add(key)
        setup = self.engine.setup(state)

        def gives_it(clause: Clause) -> bool:
            routes = self.context.solver.routes(setup, action.code, action.origin, clause, action.target)
            return any(route.action.partner == action.partner for route in routes)

        self._clauses[kind] = [each for each in self._clauses[kind] if not gives_it(each)]

    def _judge(self, setup: Setup) -> None:
        """Note the rules that bar some move here, and those that would act on a legal one."""
        referee = self.context.referee
        acted: list[Rule | StageRule | None] = []
        plays: list[Played] = []
        for route in referee.candidates(setup):
            for played in referee.outcomes(setup, route):
                objection = referee.objection(setup, played)
                acted += [objection.rule] if objection else played.steps
                plays += [] if objection else [played]
        if any(keyword in _BARRING[2:] for keyword, _ in self._barring):
            selections = pairwise(referee.selections(setup))
            acted += [rule for (_, wider), (rule, narrower) in selections if len(narrower) < len(wider)]
        spans = {rule.span for rule in acted if rule}
        self._barring = [(keyword, rule) for keyword, rule in self._barring if rule.span not in spans]
        self._stages = [rule for rule in self._stages if rule.span not in spans]
        self._after = [each for each in self._after if not any(self._has_effect(each, p) for p in plays)]

    def _has_effect(self, clause: Clause, played: Played) -> bool:
        action, solver = played.route.action, self.context.solver
        evaluator, world = solver.evaluators[action.code & 1], solver.lifted(played.before, action.origin)
        is_of_captures = clause.mode == "after capture"
        victims = victims_of(action, action.changes, played.before) if is_of_captures else [NOWHERE]
        facts = played.facts | {"to": evaluator.view.pair(action.target)}
        each_time = (facts | {"victim": evaluator.view.pair(victim)} for victim in victims)
        return any(evaluator.value(e.items, world, **each) for each in each_time for e in clause.effects)

    def _of_piece(self, piece: Piece) -> Iterator[Unused]:
        if piece.kind not in self._stood:
            yield Unused(f"the {piece.noun} never stood on the board", piece.heading)
        elif not self.moves[piece.kind]:
            yield from [Unused(f"the {piece.noun} never moved", piece.heading)] * bool(piece.clauses)
        else:
            for clause in self._clauses[piece.kind]:
                if all(map(self._may_hold, (step for step in clause.steps if step.op != Op.BIND))):
                    yield Unused(f'the {piece.noun}\'s "{clause.label}" was never played', clause.span)
            if piece.promotions and piece.kind not in self._promoted:
                yield Unused(f"the {piece.noun} never promoted", piece.promotions[0].span)

    def unused(self) -> Iterator[Unused]:
        ruleset = self.ruleset
        for piece in self.engine.compiled.piece_set.pieces.values():
            yield from self._of_piece(piece)
        if ruleset.drops and not self._has_dropped:
            yield Unused("no piece was dropped", ruleset.drops[0].span)
        if not self._has_passed and (rules := [rule for word in PASSES for rule in ruleset.rules_of(word)]):
            yield Unused("nobody passed", rules[0].span)
        if ruleset.rules_of("again") and not self._has_moved_again:
            yield Unused("nobody moved again", ruleset.rules_of("again")[0].span)
        endings = {e.label: e.span for e in reversed(ruleset.endings) if self._may_hold(e.condition)}
        for label, span in reversed(endings.items()):
            if label not in self._reasons:
                yield Unused(f'no game ended by "{label}"', span)
        sample = f"in a sample of {self.sampled} positions"
        for keyword, rule in self._barring:
            yield Unused(f"{_title(keyword, rule.label)} barred no move {sample}", rule.span)
        acting = [(each.mode, each.label, each.span) for each in self._after]
        acting += [(f"on {each.stage}", each.label, each.span) for each in self._stages]
        for keyword, name, span in acting:
            yield Unused(f"{_title(keyword, name)} changed nothing {sample}", span)
