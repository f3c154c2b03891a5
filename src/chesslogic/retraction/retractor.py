"""The last moves of a position. Each is proposed, and then verified by playing it."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import combinations
from typing import NamedTuple

from chesslogic.formats.context import Context
from chesslogic.formats.san.retractions import retraction_text
from chesslogic.kernel import move_encoding
from chesslogic.language.core import INT, Reads
from chesslogic.language.ops import Op
from chesslogic.model.board import NOWHERE, bits, mask_of
from chesslogic.model.setup import Setup, code_of
from chesslogic.model.ways import Action, Effect
from chesslogic.retraction.candidates import Possibilities
from chesslogic.retraction.cells import pieces_of
from chesslogic.retraction.driver import RetroKernel
from chesslogic.retraction.exposure import has_plain_attacks, is_always_exposed
from chesslogic.retraction.proposals import Family, Proposer
from chesslogic.retraction.refusals import IrreversibleError, is_count, refusal, require_undoable
from chesslogic.retraction.trace_index import TraceIndex
from chesslogic.retraction.unmoves import IS_EXACT, VICTIMS_MATTER
from chesslogic.retraction.variables import VariableSearch
from chesslogic.retraction.ways import Ways, asks
from chesslogic.runtime.engine import Engine
from chesslogic.runtime.moves import EngineMove
from chesslogic.solver.division import Division
from chesslogic.system import cancellation

_MOST_RIGHTS, _MOST_MISSES, _MOST_KEPT, _MOST_NUMBERS = 6, 50_000, 8, 100_000


class RetroGoal(NamedTuple):
    """A position to be explained."""

    setup: Setup
    is_exact: bool = True
    """If not, it has at least these rights, and may have more."""
    free: frozenset[int] = frozenset()
    """The variables' slots whose values are only examples."""
    onward: "Unmove | None" = None
    """The move that is made from it, if it was found by taking that back."""


class Unmove(NamedTuple):
    """A move that is legal in `before`, and leads to a goal."""

    action: Action
    before: Setup
    goal: RetroGoal
    victims: int
    """The squares of the pieces that it captures."""
    free: frozenset[int] = frozenset()

    @property
    def earlier(self) -> RetroGoal:
        """For going further back. `before` has only the rights that are needed, but may have had more."""
        return RetroGoal(self.before, False, self.free, self)


class Retractor:
    """Takes moves back in one rule set. Its engine has every kind of piece, since any may have been captured."""

    def __init__(self, context: Context, diagram: tuple[int, ...], native: bool | None) -> None:
        require_undoable(ruleset := context.ruleset)
        setup = context.solver.completed(Setup((0,) * ruleset.board.size, diagram=diagram))
        self.context, self.ruleset = context, ruleset
        self.engine = context.engine(setup, [code_of(kind, 0) for kind in ruleset.pieces])
        self.kernel, self.ways = RetroKernel(self.engine, native), Ways(context.solver, context.divider)
        self.index = TraceIndex(Possibilities(self.ways, setup.diagram), context.reader.start_setup)
        self.unpacked = lru_cache(_MOST_NUMBERS)(self._unpacked)
        self.first_values = setup.variables
        slots = [(each, range(each.slots.start, each.slots.stop)) for each in ruleset.variables]
        self.tallies = frozenset(slot for each, own in slots if each.is_tally for slot in own)
        self.counts = frozenset(slot for each, own in slots if is_count(each) for slot in own)
        written = {rule.operand for rule in ruleset.effects() if rule.effect is Effect.SET}
        self.scalars = frozenset(
            s
            for at, (v, own) in enumerate(slots)
            if at in written and not v.per_square and v.type != INT
            for s in own
        )

    @cached_property
    def is_plain(self) -> bool:
        """Whether the game has nothing but its pieces' clauses, so that the kernel can take most moves back alone."""
        game, ruleset = self.engine.game, self.ruleset
        rules = (game.has_stages, game.has_aftermath, game.has_restraints, game.own_check, game.own_legality)
        moves = (
            game.has_bans,
            game.preferences,
            game.exclusions,
            game.passes,
            game.repeats_turns,
            game.has_drops,
            game.moves_enemy_pieces,
        )
        state = (
            game.hand_count,
            game.counter_count,
            game.variable_count,
            game.plane_count,
            game.obstacle_count,
        )
        pieces = (
            game.borrows_or_overlooks,
            game.tracks_promoted,
            game.promotion_reads,
            ruleset.unmoved_codes,
        )
        if any((*rules, *moves, *state, *pieces, ruleset.endings_on_marks)):
            return False
        divisions = (division for kind in ruleset.pieces for division in self.ways.divisions(kind))
        return all(_needs_a_mark(each) or not asks([*each.clause.nodes()], Op.MARKED) for each in divisions)

    @cached_property
    def _watchful(self) -> int:
        """The codes whose attacks may depend on what kind another piece is; -1 if an ending may."""
        endings = (ending.condition.core.op for ending in self.ruleset.endings if ending.stops_play)
        if any(op not in (Op.MATE, Op.STALEMATE) for op in endings):
            return -1
        kinds = {
            kind
            for kind in self.ruleset.pieces
            for each in self.ways.divisions(kind)
            if each.rest and not (each.clause.partner or _needs_a_mark(each))
        }
        return sum(3 << 2 * kind for kind in kinds)

    def flags(self, setup: Setup, is_exact: bool) -> int:
        """For the kernel's `unmoves`."""
        watchful = self._watchful
        promoters = (2 * kind for kind, piece in self.ruleset.pieces.items() if piece.promotions)
        matter = watchful and any(watchful >> code & 1 for code in (*setup.cells, *promoters))
        return IS_EXACT * is_exact | VICTIMS_MATTER * bool(matter)

    def goal(self, setup: Setup, has_rights: bool = True) -> RetroGoal:
        """A right that can make no difference is none, and a tally is left out of account as the clock is.

        Unless a position `has_rights` that are known, any piece may have moved, and it may have more marks.
        """
        free = self.tallies - self.counts
        if not has_rights:
            return RetroGoal(setup._replace(unmoved=0), False, free)
        unmoved, marked = self.context.writer.live_unmoved(setup), self.context.reader.marks.live(setup)
        return RetroGoal(setup._replace(unmoved=unmoved, marked=marked), True, free)

    def last_moves(self, goal: RetroGoal) -> "LastMoves":
        return LastMoves(self, goal)

    def all_last_moves(self, goal: RetroGoal) -> Iterator[Unmove]:
        """For one who needs each of them, so that large families are refused."""
        last_moves = self.last_moves(goal)
        last_moves.require_few()
        return last_moves.singles()

    def text(self, unmove: Unmove, letters: Callable[[int], str] | None = None) -> str:
        action, before, goal, victims, _ = unmove
        text = retraction_text(self.ruleset, action, victims, before, goal.setup, letters=letters)
        if action.partner != NOWHERE and self.index.has_other_starts:
            names = self.ruleset.board.names
            text += f"[{names[action.origin]},{names[action.partner]}]"
        return text

    def move(self, unmove: Unmove, engine: Engine | None = None) -> EngineMove:
        """The legal move in its earlier position, with its full name."""
        engine = engine or self.engine
        state = engine.state(unmove.before)
        alike = (move for move in engine.legal(state) if move.action[:5] == unmove.action[:5])
        return next(
            each for each in alike if self.reaches(engine.setup(engine.make(state, each)), unmove.goal)
        )

    def replayed(self, setup: Setup, line: Sequence[Unmove]) -> list[Setup] | None:
        """The positions after each of some moves that were taken back, if they can be played from this one."""
        found = [setup]
        for action, _, goal, _, _ in line:
            results = (after for _, _, after in self.results(found[-1], action.origin, action.target))
            if not (reached := next((after for after in results if self.reaches(after, goal)), None)):
                return None
            found.append(reached)
        return found[1:]

    def unmove(self, goal: RetroGoal, number: int) -> Unmove:
        (action, victim), cells = self.unpacked(number), list(goal.setup.cells)
        cells[action.origin], cells[action.target] = action.code, victim
        before = _with_turn(goal.setup._replace(cells=tuple(cells)), action.code & 1)
        return Unmove(action, before, goal, bool(victim) << action.target)

    def _unpacked(self, number: int) -> tuple[Action, int]:
        """One of the kernel's unmoves as an action and its victim's code."""
        game, codes = self.engine.game, self.engine.compiled.piece_set.ruleset_codes
        code, lands = codes[move_encoding.mover_of(game, number)], codes[move_encoding.lands_of(game, number)]
        ends = move_encoding.origin_of(game, number), move_encoding.target_of(game, number)
        return Action(code, *ends, lands, NOWHERE, ()), codes[move_encoding.way_of(game, number)]

    def results(self, before: Setup, origin: int, target: int) -> Iterator[tuple[Action, int, Setup]]:
        """The legal moves with these ends, each with its victims and its result."""
        engine = self.engine
        state = engine.states.state(before)
        for move in self.kernel.moves_between(state, origin, target):
            victims, after = self.kernel.play(state, move)
            yield move.action, victims, engine.setup(after)

    def reaches(self, after: Setup, goal: RetroGoal) -> bool:
        """Whether a move's result is a goal, and the moves that were taken back from there can still be played."""
        setup, faces = goal.setup, self.context.reader.faces
        if after.cells != setup.cells or after.turn != setup.turn:
            return False
        ignored = self.tallies | goal.free
        variables = tuple(setup.variables[s] if s in ignored else n for s, n in enumerate(after.variables))
        alike = after._replace(clock=setup.clock, number=setup.number, variables=variables)
        if goal.is_exact:
            return self.context.writer.are_same(alike, setup)
        if setup.unmoved & ~after.unmoved or setup.marked & ~after.marked:
            return False
        promoted = (
            setup.promoted
            if after.promoted | faces(after.cells) == setup.promoted | faces(after.cells)
            else -1
        )
        if alike._replace(unmoved=setup.unmoved, marked=setup.marked, promoted=promoted) != setup:
            return False
        onward = goal.onward
        if onward is None or self.is_plain:
            return True
        results = self.results(after, onward.action.origin, onward.action.target)
        return any(self.reaches(result, onward.goal) for _, _, result in results)

    @cached_property
    def has_subtle_rights(self) -> bool:
        """Whether a right may decide that a move is legal, though the move's own clause doesn't ask for it."""
        ruleset = self.ruleset
        roots = [rule.condition for rules in ruleset.rules.values() for rule in rules]
        roots += (node for stage in ruleset.stages for node in stage.nodes())
        roots += (
            n for p in ruleset.pieces.values() for each in p.borrowings for n in (each.guard, each.items)
        )
        roots += (ending.condition for ending in ruleset.endings_on_marks if ending.stops_play)
        return any(root.reads & Reads.ATTACKS for root in roots) or asks(roots, Op.MARKED, Op.UNMOVED)

    @cached_property
    def variable_search(self) -> VariableSearch:
        return VariableSearch(self.ruleset)


def _with_turn(setup: Setup, side: int) -> Setup:
    """With the turn, the marks and the clocks of a ply earlier."""
    number = max(1, setup.number - (side and not setup.turn))
    return setup._replace(turn=side, marked=0, clock=max(0, setup.clock - 1), number=number)


def _needs_a_mark(division: Division) -> bool:
    return any(node.core.op == Op.MARKED for node in division.tabled)


_retractor = lru_cache(_MOST_KEPT)(Retractor)


def retractor_for(context: Context, setup: Setup, native: bool | None = None) -> Retractor:
    return _retractor(context, setup.diagram, native)


class LastMoves:
    """Those of one goal. A rule that can't be undone is refused when this is made, before any move is given."""

    def __init__(self, retractor: Retractor, goal: RetroGoal, is_probe: bool = False) -> None:
        """A probe only asks whether some marks can have been left."""
        self.retractor, self.goal, self.ruleset, self._is_probe = retractor, goal, retractor.ruleset, is_probe
        setup = goal.setup
        self._proposer = Proposer(retractor.index, setup, goal.free)
        turns = (1 - setup.turn, setup.turn)[: 1 + bool(self.ruleset.rules_of("again"))]
        sides = [(t, side) for t in turns for side in (t, 1 - t)[: 1 + self.ruleset.moves_enemy_pieces]]
        ends = {(origin, target) for _, side in sides for origin, target in self._ends(side)}
        targets = sorted({target for _, target in ends})
        proposed = [
            family
            for turn, side in sides
            for family in self._proposer.families(turn, side, targets, retractor.is_plain)
            if (family.origin, family.move.target) in ends or (None, family.move.target) in ends
        ]
        self.small = [family for family in proposed if not family.is_large]
        large = {_likeness(family): family for family in proposed if family.is_large}
        self.large = [family for family in large.values() if not self._is_exposed(family)]
        """The families that are too large to verify at once."""

    @cached_property
    def _has_a_check(self) -> bool:
        setup = self.goal.setup
        return self.retractor.context.solver.in_check(setup, setup.turn)

    def _is_exposed(self, family: Family) -> bool:
        """Whether the check on the board must have been there before the move."""
        if not (self._has_a_check and has_plain_attacks(self.retractor.engine)):
            return False
        example = self.position(family, next(family.members()))
        return is_always_exposed(self.retractor.index.rules, example, family.options)

    def _ends(self, side: int) -> list[tuple[int | None, int]]:
        """The origins and targets that are worth trying. None is any origin."""
        index, marks = self.retractor.index, self.goal.setup.marked
        if not marks or index.marks_freely:
            return [(None, target) for target in (*self.ruleset.board.cells, NOWHERE)]
        fitting = (each for each in index.markings(side) if not marks & ~each.marks)
        return [(None if self.ruleset.borrows else each.origin, each.target) for each in fitting]

    def unmove(self, number: int) -> Unmove:
        return self.retractor.unmove(self.goal, number)

    def others(self, numbers: list[int]) -> Iterator[Unmove]:
        """All but the kernel's `numbers`. The large families come last, and take turns."""
        seen = self._seen(numbers)
        yield from self.proposed(seen)
        waiting, misses = deque((family, family.members()) for family in self.large), 0
        while waiting:
            family, members = waiting.popleft()
            if (restored := next(members, None)) is not None:
                waiting.append((family, members))
                found = self.verified(family, restored, seen)
                yield from found
                misses = 0 if found else misses + 1
                if misses > _MOST_MISSES:
                    raise self._too_many()

    def singles(self) -> Iterator[Unmove]:
        """Those that are in no large family."""
        numbers = self.numbers()
        yield from map(self.unmove, numbers)
        yield from self.proposed(self._seen(numbers))

    def _seen(self, numbers: list[int]) -> set[object]:
        """Those of the kernel's unmoves that a family might give again."""
        ends = {(family.origin, family.move.target) for family in (*self.small, *self.large)}
        alike = (
            self.unmove(n) for n in (numbers if ends else ()) if self.retractor.unpacked(n)[0][1:3] in ends
        )
        return {(*each.action[1:3], each.before) for each in alike}

    def from_position(self, setup: Setup, origin: int, target: int) -> Iterator[Unmove]:
        """Those with these ends, and with a position's pieces, hands and counters."""
        pieces, now = pieces_of(self.ruleset, setup), self._proposer.contents
        plain = map(self.unmove, self.numbers())
        yield from (
            each for each in plain if each.action[1:3] == (origin, target) and each.before.cells == pieces
        )
        for family in (*self.small, *self.large):
            if (family.origin, family.move.target, family.hands, family.counters) == (
                origin,
                target,
                setup.hands,
                setup.counters,
            ):
                domains = (
                    family.options.get(s) or [family.restored.get(s, now[s])] for s in range(len(pieces))
                )
                if all(piece in domain for piece, domain in zip(pieces, domains, strict=True)):
                    yield from self.verified(family, dict(enumerate(pieces)), set())

    def require_few(self) -> None:
        if self.large:
            raise self._too_many()

    def _too_many(self) -> IrreversibleError:
        family, shared = max(self.large, key=lambda each: each.size), self.retractor.index.shared_rules
        rules = [rule for rule in shared if any(each.effect.alters_the_board for each in rule.effects)]
        cause = f"a last move here has up to {family.size:,} earlier positions, which are too many to try"
        return IrreversibleError(cause, rules[-1].span if rules else self.ruleset.piece_of(family.code).span)

    def numbers(self) -> list[int]:
        """The singles that the kernel finds by itself."""
        retractor, setup = self.retractor, self.goal.setup
        if not retractor.is_plain:
            return []
        return retractor.kernel.unmoves(
            retractor.engine.states.state(setup), retractor.flags(setup, self.goal.is_exact)
        )

    def proposed(self, seen: set[object]) -> Iterator[Unmove]:
        """The singles that the kernel does not find by itself."""
        for family in self.small:
            for restored in family.members():
                yield from self.verified(family, restored, seen)

    def position(self, family: Family, restored: dict[int, int]) -> Setup:
        """A member, with no right that it might do without."""
        before, contents = _with_turn(self.goal.setup, family.turn), self._proposer.contents
        for square, piece in restored.items():
            if piece != contents[square]:
                before = before.with_piece(square, piece)
        unmoved = before.unmoved & ~family.trace.given
        return before._replace(unmoved=unmoved, hands=family.hands, counters=family.counters)

    def verified(self, family: Family, restored: dict[int, int], seen: set[object]) -> list[Unmove]:
        """The moves that lead from a member to the goal. `seen` has the members that have given theirs."""
        cancellation.check()
        retractor, goal, origin, target = self.retractor, self.goal, family.origin, family.move.target
        if (
            family.options
            and min(self._proposer.spare_royals(restored)) < 0
            and not retractor.index.changes_royalty
        ):
            return []
        bare = self.position(family, restored)
        key = (origin, target, bare, *family.trace.added.values())
        if key in seen:
            return []
        free = (retractor.scalars | family.slots.keys()) - retractor.counts

        def played(before: Setup) -> list[Unmove]:
            results = retractor.results(before, origin, target)
            moves = {action: victims for action, victims, after in results if retractor.reaches(after, goal)}
            return [Unmove(action, before, goal, victims, free) for action, victims in moves.items()]

        for before, is_doubtful in self.with_rights(family, self.with_values(family, bare)):
            found = played(before)
            if not found and family.slots:
                found = retractor.variable_search.first(before, family, played)
            if found and not (is_doubtful and not self._may_have_been_marked(found[0])):
                seen.add(key)
                return found
        return []

    def with_values(self, family: Family, setup: Setup) -> Setup:
        """A variable that was overwritten has its first value, unless it needs another."""
        values, size = list(setup.variables), self.ruleset.board.size
        for slot in self.retractor.counts:
            values[slot] = self.retractor.first_values[slot]
        for slot, added in family.trace.added.items():
            values[slot] -= added
        for slot, domain in family.slots.items():
            wanted = self.retractor.first_values[slot] if size + slot in family.trace.cells else values[slot]
            values[slot] = wanted if wanted in domain else min(domain)
        return setup._replace(variables=tuple(values))

    def with_rights(self, family: Family, setup: Setup) -> Iterator[tuple[Setup, bool]]:
        """With the rights that the move's way needs, then with more; and whether it is in doubt what left the marks."""
        move, known, after = family.move, family.trace.known, self.goal.setup
        needs = move.way[1].needs if move.way else None
        masks = {
            Op.MARKED: needs.marked if needs else 0,
            Op.UNMOVED: setup.unmoved | (needs.unmoved if needs else 0),
        }
        changed = mask_of(family.restored) | mask_of(family.options) | 1 << max(0, family.origin)
        optional = {Op.MARKED: 0, Op.UNMOVED: after.unmoved & family.trace.given}
        for name, square in list(move.asked):
            (masks if False not in move.domain(known, (name, square)) else optional)[Op(name)] |= 1 << square
        if self.retractor.has_subtle_rights and self.ruleset.unmoved_codes:
            optional[Op.UNMOVED] |= changed
        if self.retractor.index.marks_freely:
            optional[Op.MARKED] |= after.marked
        optional[Op.UNMOVED] &= mask_of(square for square, code in enumerate(setup.cells) if code)
        if optional[Op.UNMOVED].bit_count() > _MOST_RIGHTS // 2:
            optional[Op.UNMOVED] &= changed | after.unmoved
        rights = [(name, 1 << square) for name in optional for square in bits(optional[name] & ~masks[name])]
        if len(rights) > 2 * _MOST_RIGHTS:
            span = (move.way[0].clause if move.way else self.ruleset.piece_of(family.code)).span
            raise refusal("it depends on too many marks and unmoved pieces", span)
        for count in range(len(rights) + 1):
            for added in combinations(rights, count):
                marked, unmoved = (
                    masks[name] | sum(mask for each, mask in added if each == name) for name in masks
                )
                for marks, is_doubtful in self._marks(setup, marked):
                    yield setup._replace(marked=marks, unmoved=unmoved), is_doubtful

    def _marks(self, setup: Setup, needed: int) -> Iterator[tuple[int, bool]]:
        """Marks come with the others that the same move left, and that move must fit the board."""
        retractor, ruleset = self.retractor, self.ruleset
        if not needed:
            yield 0, False
            if not retractor.has_subtle_rights:
                return
        markings = retractor.index.markings_before(setup.turn)
        fitting = {
            marks
            for code, origin, target, marks in markings
            if setup.code_for(target, code & 1) == code and (origin == target or not setup.cells[origin])
            if marks > 0 and not needed & ~marks
        }
        yield from ((marks, False) for marks in sorted(fitting))
        is_hidden = (
            ruleset.stages or ruleset.borrows or ruleset.rules_of("overlook") or ruleset.rules_of("again")
        )
        refills = retractor.index.shared_effects - {Effect.REMOVE, Effect.TAKE}
        is_open = any(each.marks < 0 for each in markings)
        if needed and not fitting and (is_hidden or refills or is_open):
            yield needed, True

    def _may_have_been_marked(self, unmove: Unmove) -> bool:
        if self._is_probe:
            return True
        earlier = LastMoves(self.retractor, RetroGoal(unmove.before, False, unmove.free), is_probe=True)
        return bool(earlier.large) or any(earlier.singles())


def _likeness(family: Family) -> object:
    squares = tuple(family.restored.items()), tuple((s, tuple(each)) for s, each in family.options.items())
    way = family.move.way and id(family.move.way[1])
    return (
        family.turn,
        family.origin,
        family.move.target,
        way,
        squares,
        family.hands,
        family.counters,
        tuple(family.slots.items()),
    )
