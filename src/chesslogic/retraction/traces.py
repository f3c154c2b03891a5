"""Playing a move's effects and stages over an unknown board, to learn what it may leave and what it overwrites.

It follows `solver.stages`, but where that has one result this has a *trace* for each case, and between them the traces
cover every result. They may cover more, since what is proposed from them is verified by playing it.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from chesslogic.language.core import INT, PAIR, Node
from chesslogic.language.ops import Op
from chesslogic.language.ruleset import STAGES, EffectRule, StageRule
from chesslogic.model.board import NOWHERE
from chesslogic.model.setup import HOLE, UNMOVED_BIT
from chesslogic.model.source import Span
from chesslogic.model.ways import Change, Effect
from chesslogic.retraction.candidates import Candidate, Moment, Trace
from chesslogic.retraction.cells import (
    Cell,
    belongs,
    changed,
    code_in,
    holding,
    normal,
)
from chesslogic.retraction.refusals import refusal
from chesslogic.retraction.unknowns import (
    LIFTED,
    MOVER,
    NOW,
    UNKNOWN,
    Binding,
    Known,
    Reader,
    origin_of_move,
    unanswerable,
)
from chesslogic.solver.actions import changes_of
from chesslogic.solver.evaluator import WORLD, Env
from chesslogic.system import cancellation

MOST_TRACES = 1500
"""Of one candidate move."""
_FEW_CASES, _LONG_LOOP = 8, 32
_EMPTY = holding(0)
_EXACT = (Effect.MOVE, Effect.TAKE, Effect.SPEND)
"""The effects that can't be taken to apply "perhaps", and need a trace for each case."""


class Write(NamedTuple):
    change: Change
    when: Known = {}  # noqa: RUF012 - it is never changed
    """The domains within which it applies, if it is one of a loop's."""
    is_sure: bool = True


def _off_the_board(env: Env) -> Any:
    """An unknown pair that is no square."""
    return unanswerable(env)


def _mover(env: Env) -> Any:
    return env[WORLD].of_mover(lambda piece: code_in(piece) >> 1)


def _promotion(env: Env) -> Any:
    return env[WORLD].decided(MOVER, lambda mover: code_in(mover[0]) != code_in(mover[1]))


def _merged(cases: Iterable[tuple[Known, Any]]) -> Iterator[tuple[Known, Any]]:
    """Where many cases have one outcome, one case that covers them."""
    alike: dict[Any, list[Known]] = {}
    for known, outcome in cases:
        alike.setdefault(outcome, []).append(known)
    for outcome, group in alike.items():
        if len(group) > _FEW_CASES:
            shared = (key for key in group[0] if all(key in known for known in group))
            group = [{key: frozenset().union(*(known[key] for known in group)) for key in shared}]
        yield from ((known, outcome) for known in group)


class Tracer:
    """Follows one candidate move. With `choices`, it goes again over a trace that made them, knowing more."""

    def __init__(self, move: Candidate, choices: dict[int, Any] | None = None) -> None:
        self.move, self.choices, self.rules = move, choices, move.rules
        self.ruleset, self.side = move.rules.ruleset, move.side
        self.evaluator, self.view = move.rules.evaluators[move.side], self.ruleset.board.views[move.side]

    def traces(self, known: Known) -> list[Trace]:
        cancellation.check()
        stages, move = self.ruleset.stages, self.move
        found = [each for trace, changes in self._clause(known) for each in self._landed(trace, changes)]
        legs = sum(rule.stage == STAGES[0] for rule in stages)
        for number in range(legs):
            found = self._stage(number, found)
        if legs:
            found = [self._arrived(trace, move.may_promote) for trace in found]
        for number in range(legs, len(stages)):
            found = self._stage(number, found)
        return found

    def _reader(self, trace: Trace, time: int) -> Reader:
        return Reader(self.evaluator, Moment(self.move, trace), time, self.rules.contents)

    def _clause(self, known: Known) -> Iterator[tuple[Trace, tuple[Change, ...]]]:
        """The cases of a special way's condition and effects. A clause's `from` and `mover` are its lender's."""
        if self.move.way is None:
            yield Trace(known), ()
            return
        division, (_, _, env) = self.move.way
        names = {name: env[name] for name in division.fixed}
        # What a piece overlooks is not there for its clause, so that is read on a board of its own.
        is_blind = bool(self.ruleset.rules_of("overlook"))
        reader = self._reader(Trace(known), LIFTED)
        for bound in reader.bindings(
            Binding({MOVER: known[MOVER]} if is_blind else known, names), division.rest
        ):
            cases: list[tuple[Known, tuple[Change, ...]]] = [(bound.known, ())]
            for rule in (self.rules.as_sum(each) or each for each in division.clause.effects):
                cases = [
                    (case, changes + more)
                    for so_far, changes in cases
                    for case, more in self._exact(reader, so_far, rule, bound.names)
                ]
                self._check(cases, rule.items.span)
            yield from ((Trace(known if is_blind else case), changes) for case, changes in cases)

    def _victims(self, trace: Trace, changes: Sequence[Change]) -> list[tuple[Known, list[int]]]:
        named = [(self.move.target, 0), *((c.square, c.value) for c in changes if c.effect is Effect.REMOVE)]
        spared = {NOWHERE, *(change.square for change in changes if change.effect is Effect.MOVE)}
        cases: list[tuple[Known, list[int]]] = [(trace.known, [])]
        for square, always in (each for each in named if each[0] not in spared):
            earlier, cases = cases, []
            for known, victims in earlier:
                domain = self.move.domain(known, square)
                taken = frozenset(p for p in domain if belongs(p, 1 - self.side) or (always and code_in(p)))
                for part, more in ((taken, [square] * (square not in victims)), (domain - taken, [])):
                    cases += [(known | {square: part}, victims + more)] * bool(part)
            if self.move.way:
                self._check(cases, self.move.way[0].clause.span)
        return cases

    def _landed(self, trace: Trace, changes: Sequence[Change]) -> Iterator[Trace]:
        move, pair = self.move, self.view.pair
        for known, victims in self._victims(trace, changes):
            facts: dict[str, Any] = {
                "from": origin_of_move if move.is_from_the_board else pair(NOWHERE),
                "to": pair(move.target),
                "arrival": pair(move.target),
                "victim": pair(victims[0] if victims else NOWHERE),
                "mover": _mover,
                "promotion": _promotion,
                "capture": bool(victims),
                "drop": not move.is_from_the_board and move.target != NOWHERE,
                "passing": move.target == NOWHERE,
                "castling": move.partner != NOWHERE,
                "threat": False,
            }
            plans = [(Trace(known, facts), [Write(change) for change in changes])]
            for clause in self.ruleset.after:
                for victim in victims if clause.mode == "after capture" else [NOWHERE]:
                    for rule in clause.effects:
                        plans = [
                            (case, writes + more)
                            for so_far, writes in plans
                            for case, more in self._writes(so_far, rule, {"victim": pair(victim)}, LIFTED)
                        ]
                        self._check(plans, rule.items.span)
            for planned, writes in plans:
                yield from self._applied(planned, writes, lands=move.target != NOWHERE)

    def _arrived(self, trace: Trace, may_promote: bool) -> Trace:
        """Where moves go on, the mover promotes at the end of its last leg."""
        facts = trace.facts | {"arrival": trace.facts["to"]}
        if not may_promote:
            return trace._replace(facts=facts)
        promotion = Write(Change(Effect.PROMOTE, self.view.index[facts["to"]]))
        (promoted,) = self._applied(trace._replace(facts=facts | {"promotion": unanswerable}), [promotion])
        return promoted

    def _check(self, cases: Sequence[object], span: Span) -> None:
        if len(cases) > MOST_TRACES:
            raise refusal("it may have come about in too many ways", span)

    def _stage(self, number: int, traces: list[Trace]) -> list[Trace]:
        rule, found = self.ruleset.stages[number], list[Trace]()
        if not self.rules.matters(rule):
            return traces
        for trace in traces:
            cases = list(_merged(self._reader(trace, NOW).cases(trace.known, rule.condition, trace.facts)))
            for known, holds in cases:
                case = trace._replace(known=known, is_rough=trace.is_rough or holds is UNKNOWN)
                found += [case] * (holds is not True)
                for result in self._fired(number, rule, case) if holds else ():
                    found.append(result)
                    self._check(found, rule.span)
        return found

    def _fired(self, number: int, rule: StageRule, trace: Trace) -> Iterator[Trace]:
        """A loop that comes first, and is the same whatever is chosen, is followed just once."""
        effects, start, choices = rule.effects, trace, list(self._choices(number, rule, trace))
        first = effects[0] if effects and choices[1:] else None
        if first and self._is_loose(first) and first.items.free <= trace.facts.keys():
            (start,), effects = self._effect(trace, first, {}), effects[1:]
        for chosen, names in choices:
            results = [start._replace(known=chosen.known, choices=chosen.choices)]
            for effect in effects:
                results = [each for so_far in results for each in self._effect(so_far, effect, names)]
                self._check(results, rule.span)
            yield from results

    def _is_loose(self, rule: EffectRule) -> bool:
        """Whether it is a loop whose changes can be taken to apply "perhaps"."""
        is_exact = rule.effect in (*_EXACT, Effect.REQUIRE) or self.rules.as_sum(rule)
        return not is_exact and any(step.op == Op.BIND for step in rule.items.args[1:])

    def _choices(self, number: int, rule: StageRule, trace: Trace) -> Iterator[tuple[Trace, dict[str, Any]]]:
        if not rule.choice:
            yield trace, {}
            return
        used = frozenset().union(*(effect.items.free for effect in rule.effects))
        names = [step.value for step in rule.choice if step.op == Op.BIND and step.value in used]
        cases = []
        for bound in self._reader(trace, NOW).bindings(Binding(trace.known, trace.facts), rule.choice):
            cases.append((bound.known, tuple(bound.names[name] for name in names)))
            self._check(cases[MOST_TRACES * _FEW_CASES :], rule.span)
        for known, values in _merged(cases):
            for chosen in self._as_squares(rule, dict(zip(names, values, strict=True))):
                earlier = (self.choices or {}).get(number, chosen)
                if all(
                    callable(old) or callable(new := chosen[n]) or old == new for n, old in earlier.items()
                ):
                    yield trace._replace(known=known, choices=trace.choices | {number: chosen}), chosen

    def _as_squares(self, rule: StageRule, chosen: dict[str, Any]) -> list[dict[str, Any]]:
        """An unknown pair that effects name is each square in turn, so that they agree on which."""
        named = {arg.core.value for each in rule.effects for arg in each.arguments if _is_a_pair_by_name(arg)}
        found = [chosen]
        for name in () if self.ruleset.board.is_wrapped else sorted(named):
            if chosen.get(name) is unanswerable:
                found = [
                    each | {name: pair} for each in found for pair in (*self.view.squares, _off_the_board)
                ]
                self._check(found, rule.span)
        return found

    def _effect(self, trace: Trace, rule: EffectRule, chosen: dict[str, Any]) -> Iterator[Trace]:
        if rule.effect is Effect.REQUIRE:
            cases = self._reader(trace, NOW).cases(trace.known, rule.items, trace.facts | chosen)
            if any(items is UNKNOWN or all(holds for (holds,) in items) for _, items in cases):
                yield trace
            return
        for case, writes in self._writes(trace, rule, chosen, NOW):
            yield from self._applied(case, writes) if writes else [case]

    def _writes(
        self, trace: Trace, rule: EffectRule, chosen: dict[str, Any], time: int
    ) -> Iterator[tuple[Trace, list[Write]]]:
        """A single change splits a trace into cases. A loop's would make too many, so they apply "perhaps"."""
        reader, names, known = self._reader(trace, time), trace.facts | chosen, trace.known
        rule, is_loose = self.rules.as_sum(rule) or rule, self._is_loose(rule)
        is_lost = any(
            _is_a_pair_by_name(a) and names.get(a.core.value) is _off_the_board for a in rule.arguments
        )
        if not self.rules.is_followed(rule) or (is_lost and rule.effect is not Effect.SET):
            yield trace, []
        elif not is_loose:
            for case, changes in self._exact(reader, known, rule, names):
                yield trace._replace(known=case), [Write(change) for change in changes]
        else:
            writes = list(self._loop(reader, known, rule, names))
            is_rough = any(
                not write.is_sure or write.when.keys() - {write.change.square, MOVER} for write in writes
            )
            yield trace._replace(is_rough=trace.is_rough or is_rough), writes

    def _changes(self, rule: EffectRule, items: Iterable[Any]) -> tuple[Change, ...]:
        return tuple(changes_of(self.evaluator, rule, [(True, item) for item in items]))

    def _exact(
        self, reader: Reader, known: Known, rule: EffectRule, names: dict[str, Any]
    ) -> Iterator[tuple[Known, tuple[Change, ...]]]:
        """Each list of changes that an effect may make."""
        found: list[tuple[Known, tuple[Change, ...]]] = []
        for case, items in (
            reader.cases(known, rule.items, names) if self.rules.is_followed(rule) else [(known, ())]
        ):
            if items is not UNKNOWN:
                found.append((case, self._changes(rule, items)))
            elif any(step.op == Op.BIND for step in rule.items.args[1:]):
                raise refusal("only the earlier position can tell how often it applied", rule.items.span)
            else:
                found.append((case, ()))
                for bound in reader.bindings(Binding(case, names), rule.items.args[1:]):
                    arguments = self._arguments(reader, bound, rule, (*self.view.squares, self.view.nowhere))
                    found += ((each, self._changes(rule, [values])) for each, values, _ in arguments)
        return _merged(found)

    def _arguments(
        self, reader: Reader, bound: Binding, rule: EffectRule, any_square: Sequence[Any]
    ) -> list[tuple[Known, tuple[Any, ...], bool]]:
        """The values that an effect's arguments may have, and whether it surely applies with them."""
        found: list[tuple[Known, tuple[Any, ...], bool]] = [(bound.known, (), bound.is_sure)]
        for argument in rule.arguments:
            guesses = any_square if argument.type == PAIR else reader.every(argument.type)
            found = [
                (case, (*values, each), is_sure and value is not UNKNOWN)
                for known, values, is_sure in found
                for case, value in reader.cases(known, argument, bound.names)
                for each in (guesses if value is UNKNOWN else [value])
            ]
            self._check(found, rule.items.span)
            if any(values[-1] is UNKNOWN for _, values, _ in found):
                raise refusal("only the earlier position can tell what number it adds", argument.span)
        return found

    def _loop(self, reader: Reader, known: Known, rule: EffectRule, names: dict[str, Any]) -> Iterator[Write]:
        """At first, a loop over the whole board is taken to apply anywhere. The position then shows where it did not."""
        steps = rule.items.args[1:]
        if self.choices is None and any(step.op == Op.BIND and self._is_long(step.args[0]) for step in steps):
            steps = tuple(step for step in steps if step.op != Op.BIND and step.free <= names.keys())
        squares = (*self.view.squares, self.view.nowhere)
        for bound in reader.bindings(Binding(known, names, steps == rule.items.args[1:]), steps):
            for case, values, is_sure in self._arguments(reader, bound, rule, squares):
                when = {key: domain for key, domain in case.items() if known.get(key) is not domain}
                yield from (Write(change, when, is_sure) for change in self._changes(rule, [values]))

    def _is_long(self, domain: Node) -> bool:
        self.evaluator.compile(domain)
        is_the_board = any(part.op == Op.PIECES for part in domain.walk())
        return is_the_board or len(self.evaluator.constants.get(domain, ())) > _LONG_LOOP

    def _applied(self, trace: Trace, writes: Sequence[Write], lands: bool = False) -> Iterator[Trace]:
        """As `solver.effects.applied`: pieces that move are picked up, the mover lands, and the changes apply."""
        cases: list[tuple[Trace, list[Cell | None]]] = [(trace, [])]
        for write in writes:
            if write.change.effect is Effect.MOVE:
                square = write.change.square
                cases = [
                    (t, [*carried, cell]) for case, carried in cases for t, cell in self._lift(case, square)
                ]
        target = self.move.target
        for case, carried in cases:
            cells, stood, facts = dict(case.cells), case.facts["to"], case.facts
            hands, given, added = case.hands, case.given, case.added
            if lands:
                cells[target] = Cell(MOVER, self.move.landings)
            for (effect, square, value, _), when, is_sure in writes:
                if effect is Effect.MOVE:
                    if cell := carried.pop(0):
                        cells[value] = cell
                        if not lands and self.view.index.get(stood) == square:
                            facts = facts | {"to": self.view.pairs[value]}
                elif effect in (Effect.TAKE, Effect.SPEND):
                    hands = (*hands, (effect, value))
                elif effect is Effect.SET and self.ruleset.slot_types[square] == INT:
                    added = added | {square: value}
                elif value == UNMOVED_BIT:
                    given |= (effect is Effect.GIVE) << square
                elif not (lands and effect is Effect.REMOVE and value and square == target):
                    place = square + self.ruleset.board.size * (effect is Effect.SET)
                    cell = cells.pop(place, Cell(place, None))  # The latest come last, and are matched first.
                    cells[place] = self._altered(cell, Change(effect, square, value), when, is_sure)
            yield case._replace(cells=cells, facts=facts, hands=hands, given=given, added=added)

    def _altered(self, cell: Cell, change: Change, when: Known, is_sure: bool) -> Cell:
        effect, square, value, _ = change
        overwrites = effect is Effect.SET or (
            effect in (Effect.PUT, Effect.REMOVE) and not self.ruleset.has_holes
        )
        if overwrites and is_sure and not when:
            return self.rules.holding(
                normal(self.ruleset, value) if effect is Effect.PUT else value * (effect is Effect.SET)
            )
        name: Hashable = (effect, value)
        results: Callable[[int], Iterable[int]] = lambda piece: [changed(self.ruleset, effect, value, piece)]  # noqa: E731
        if effect is Effect.SET:
            results = lambda _: [value]  # noqa: E731
        elif effect is Effect.PROMOTE:
            name, results, is_sure = (effect, square), partial(self.rules.promoted, square), False
        table = self.rules.table(cell).altered(
            name, results, when.get(cell.key), is_sure and when.keys() <= {cell.key}
        )
        return Cell(cell.key, table)

    def _lift(self, trace: Trace, square: int) -> Iterator[tuple[Trace, Cell | None]]:
        """Picking up a piece to carry it. There may be none, and a hole at either end stops it."""
        cell = trace.cells.get(square, Cell(square, None))
        domain, table = self.move.domain(trace.known, cell.key), self.rules.table(cell)
        for has_piece in (True, False):
            keep = partial(_if_carried, has_piece)
            part = table.altered((Effect.MOVE, has_piece), keep, None, True)
            if values := domain & part.keys():
                known = trace.known | {cell.key: frozenset(values)}
                left = _EMPTY if has_piece else Cell(cell.key, part)
                yield (
                    trace._replace(known=known, cells=trace.cells | {square: left}),
                    Cell(cell.key, part) if has_piece else None,
                )
        if self.ruleset.has_holes:
            yield trace, None


def _if_carried(wanted: bool, piece: int) -> list[int]:
    return [piece] * ((piece not in (0, HOLE)) == wanted)


def _is_a_pair_by_name(node: Node) -> bool:
    return node.core.op == Op.VAR and node.type == PAIR
