"""The functions that the kernel calls for a game's rules: its hooks, one for each thing that a rule can decide."""

from collections.abc import Sequence
from functools import partial

from chesslogic.compiler.analysis.side_effects import Guard, guards_of
from chesslogic.compiler.codegen.clauses import ClauseHooks
from chesslogic.compiler.codegen.dispatch import MOVERS_SIDE, Builder, Dispatcher
from chesslogic.compiler.codegen.expressions import CodeGenerator
from chesslogic.compiler.codegen.guards import targets_where
from chesslogic.compiler.codegen.history import write_ending
from chesslogic.compiler.codegen.program import GeneratedFunction
from chesslogic.compiler.codegen.scopes import FALSE, IS_STUCK, TRUE, Scope, denied, joined
from chesslogic.compiler.codegen.shifts import ALL, NONE, joined_masks, squares_where
from chesslogic.compiler.codegen.stages import in_force, write_borrowings, write_overlooked, write_stage_rule
from chesslogic.kernel.history import mixed
from chesslogic.language.analysis import conjuncts_of, is_total
from chesslogic.language.core import Node, Reads
from chesslogic.language.linker import PASSES
from chesslogic.language.ruleset import STAGES, Counter, Ending, Rule, StageRule
from chesslogic.solver.division import Divider

BY_TARGET = frozenset(["to", "victim"])
"""A restraint that reads neither of these is asked once for a piece, not once for each move."""
_LOWEST_SCORE = -1 << 62


def _level_allows(rule: Rule | StageRule) -> str:
    """The replies that a rule asks about are found without such rules."""
    return "(work.level < MATE_LEVELS)" if rule.reads & Reads.MOVES else TRUE.text


class Hooks(Dispatcher):
    def __init__(self, codegen: CodeGenerator, divider: Divider) -> None:
        super().__init__(codegen, divider)
        self.ways = ClauseHooks(codegen, divider).ways
        self.restrained_singly: list[Rule] = []
        """The restraints that must be asked about each target."""
        self._restraints()
        self.guarded_by_target: list[Guard] = []
        self._guards(list(guards_of(self.ruleset)))
        self._conditions()
        self.by_piece("borrowings", "borrowings", partial(write_borrowings, codegen))
        overlooking = self.ruleset.rules_of("overlook")
        self.by_mover("overlooked", partial(write_overlooked, codegen, overlooking), bool(overlooking))
        for name, is_leg in (("legs", True), ("stages", False)):
            rules = [rule for rule in self.ruleset.stages if (rule.stage == STAGES[0]) == is_leg]
            self.by_mover(name, partial(self._staged, rules))
        write_ending(self)  # Last, since every function from here on takes a history.

    def _by_side(self, name: str, build: Builder, selector: str = MOVERS_SIDE, stuck: str = IS_STUCK) -> None:
        self.dispatch(name, selector, {side: self.condition(build, side, stuck) for side in (0, 1)})

    def _numbered(self, name: str, builds: Sequence[Builder]) -> None:
        cases = [self.condition(build, side) for build in builds for side in (0, 1)]
        self.dispatch(name, f"2 * args + ({MOVERS_SIDE})", dict(enumerate(cases)))

    def _any_of(self, rules: Sequence[Rule | Ending | Counter]) -> Builder:
        return lambda scope: joined([self.codegen.text(rule.condition, scope) for rule in rules], every=False)

    def _restraints(self) -> None:
        restraints = self.piece_set.restraints
        by_target = [rule for rule in restraints if rule.condition.free & BY_TARGET]
        self._by_side("paralyses", partial(self._any_in_force, [r for r in restraints if r not in by_target]))
        self._by_side("restrains", partial(self._any_in_force, by_target))
        self._bars(by_target)
        self._by_side("may_restrain", partial(self._may_restrain, restraints))

    def _conditions(self) -> None:
        ruleset, rules_of, any_of = self.ruleset, self.ruleset.rules_of, self._any_of
        stopping = [ending for ending in ruleset.endings if ending.stops_play]
        self._by_side("bans", self._bans)
        self._by_side("obeyed_bans", partial(self._any_in_force, [r for r in rules_of("forbid") if r.obeyed]))
        self._by_side("resets_clock", any_of(rules_of("reset clock")))
        self._by_side("checks", any_of(rules_of("check")), "args")
        # For the endings that stop play, there is always a move.
        self._by_side("stops", any_of(stopping), "args", stuck=FALSE.text)
        self._by_side("decides", any_of([ending for ending in stopping if ending.result != "draw"]), "args")
        self._by_side("marked_endings", self._marked_endings, "args")
        self._by_side("goes_again", any_of(rules_of("again")))
        self._numbered("may_pass", [any_of(rules_of(word)) for word in PASSES])
        self._numbered("prefers", [partial(self._score, rule) for rule in rules_of("prefer")])
        self._numbered("excludes", [partial(self._ban, rule, True) for rule in rules_of("forbid several")])
        self._numbered("counts_up", [any_of([counter]) for counter in ruleset.counters])
        # A query sees the board as White does.
        answers = [self.condition(partial(self.codegen.text, node), 0) for node in self.piece_set.questions]
        self.dispatch("asks", "args", dict(enumerate(answers)))

    def _guards(self, guards: list[Guard]) -> None:
        def answer(masks: list[list[str]], scope: Scope, out: GeneratedFunction) -> None:
            out.add(f"work.answer = {joined_masks([each[scope.side] for each in masks], every=False)}")
            out.add("return True")

        possible, sure = [], list[list[str]]()
        for guard in guards:
            if masks := self._targets(guard, surely=False):
                self.guarded_by_target.append(guard)
                possible.append(masks)
            elif early := guard.early:
                holds = (self.condition(partial(self.codegen.text, early), side) for side in (0, 1))
                possible.append([f"({ALL} if {each} else {NONE})" for each in holds])
            elif not guard.ban:
                possible.append([ALL, ALL])
        for guard in guards if all(guard.ban for guard in guards) else ():
            if guard in self.guarded_by_target and guard.ban and not guard.ban.reads & Reads.MOVES:
                sure += filter(None, [self._targets(guard, surely=True)])
        self.by_mover("may_have_side_effects", partial(answer, possible), bool(possible))
        self.by_mover("surely_bans", partial(answer, sure), bool(sure))

    def _targets(self, guard: Guard, surely: bool) -> list[str]:
        """By side, or nothing."""
        meters = self.codegen.loops.meters
        found = [targets_where(self.codegen.mask_filter, guard, self.scope(side), surely) for side in (0, 1)]
        return [mask for mask in found if mask] if all(found) and self.codegen.loops.meters == meters else []

    def _marked_endings(self, scope: Scope) -> str:
        """An ending that also looks back may come to tell any marks apart."""
        conditions = [ending.condition for ending in self.ruleset.endings_on_marks]
        if any(condition.reads & Reads.HISTORY for condition in conditions):
            return "(state.marked != 0)"
        terms = [f"{mixed(at)} * {self.codegen.text(each, scope)}" for at, each in enumerate(conditions, 1)]
        return f"({' ^ '.join(terms)})" if terms else FALSE.text

    def _bars(self, rules: list[Rule]) -> None:
        masks: dict[int, list[str]] = {0: [], 1: []}
        for rule in rules:
            meters = self.codegen.loops.meters
            found = [
                squares_where(self.codegen.mask_filter, rule.condition, "to", self.scope(side))
                for side in masks
                if "victim" not in rule.condition.free
            ]
            if found and all(found) and self.codegen.loops.meters == meters:
                for side, mask in enumerate(found):
                    masks[side].append(str(mask))
            else:
                self.restrained_singly.append(rule)

        def write(scope: Scope, out: GeneratedFunction) -> None:
            out.add(f"work.answer = {' | '.join(masks[scope.side])}")
            out.add("return True")

        self.by_mover("bars", write, bool(masks[0]))

    def _holds(self, rule: Rule, scope: Scope) -> str:
        """The attacks that a rule asks about ignore that rule."""
        if rule.bit and rule.reads & Reads.ATTACKS:
            return self.codegen.elsewhere(f"depth |= {rule.bit}", rule.condition, scope).text
        return self.codegen.text(rule.condition, scope)

    def _any_in_force(self, rules: list[Rule], scope: Scope) -> str:
        each = [joined([in_force(rule), self._holds(rule, scope)], every=True) for rule in rules]
        return joined(each, every=False)

    def _may_restrain(self, rules: list[Rule], scope: Scope) -> str:
        def is_early(part: Node) -> bool:
            return not part.reads and not part.free & {*BY_TARGET, "capture"} and is_total(part)

        early = (filter(is_early, conjuncts_of(rule.condition)) for rule in rules)
        each = [joined([self.codegen.text(part, scope) for part in parts], every=True) for parts in early]
        return joined(each, every=False)

    def _ban(self, rule: Rule, if_it_holds: bool, scope: Scope) -> str:
        holds = self._holds(rule, scope)
        return joined([_level_allows(rule), holds if if_it_holds else denied(holds)], every=True)

    def _bans(self, scope: Scope) -> str:
        bans = [self._ban(rule, False, scope) for rule in self.ruleset.rules_of("legal")]
        bans += [self._ban(rule, True, scope) for rule in self.ruleset.rules_of("forbid")]
        return joined(bans, every=False)

    def _score(self, rule: Rule, scope: Scope) -> str:
        holds = self.codegen.text(rule.condition, scope)
        if not rule.measure:
            return holds
        return f"({self.codegen.text(rule.measure, scope)} if {holds} else {_LOWEST_SCORE})"

    def _staged(self, rules: list[StageRule], scope: Scope, out: GeneratedFunction) -> None:
        for rule in rules:
            call = self.metered(partial(write_stage_rule, self.codegen, rule), scope)
            applies = joined([in_force(rule), _level_allows(rule)], every=True)
            out.add(f"if move and {applies}: move = {call}")
        out.add("return move")
