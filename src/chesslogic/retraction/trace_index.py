"""The traces of a rule set's moves, by the square that a move goes to and what it leaves there."""

from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from typing import NamedTuple

from chesslogic.compiler.piece_set import PieceSet, promotable
from chesslogic.language.core import PIECE, Node
from chesslogic.language.ops import Op
from chesslogic.language.ruleset import Clause, EffectRule, StageRule
from chesslogic.model.board import NOWHERE, bits, mask_of
from chesslogic.model.errors import RuleError
from chesslogic.model.setup import FIRST_PLANE_SHIFT, PROMOTED_BIT, ROYAL, UNMOVED_BIT, Setup, code_of
from chesslogic.model.ways import Effect, Onto
from chesslogic.retraction.candidates import Candidate, Possibilities, Trace
from chesslogic.retraction.cells import Domain, belongs, code_for, code_in, normal, pieces_of
from chesslogic.retraction.refusals import is_count
from chesslogic.retraction.traces import Tracer
from chesslogic.retraction.unknowns import MOVER, ORIGIN, VACANT, Known
from chesslogic.solver.actions import changes_in
from chesslogic.solver.division import Division, GroundWay

TracedMove = tuple[Candidate, Trace]


class Special(NamedTuple):
    """A way that is not simple, as one piece may use it."""

    code: int
    origins: Domain
    division: Division
    way: GroundWay
    written: int
    """The squares that its own effects may write to."""


class Marking(NamedTuple):
    """A way that leaves marks."""

    code: int
    origin: int
    target: int
    marks: int


class TraceIndex:
    """Nothing is traced until a position might fit it, and nothing twice."""

    def __init__(self, rules: Possibilities, start: Setup | None) -> None:
        self.rules, self.ways, self.ruleset, self.start = rules, rules.ways, rules.ruleset, start
        ruleset = self.ruleset
        self.ending, self.may_stand = cache(self._ending), cache(self._may_stand)
        self._simple, self._special = cache(self._trace_simple), cache(self._trace_special)
        self._specials, self.markings = cache(self._find_specials), cache(self._markings)
        self._by_origin = cache(self._index_by_origin)
        self.shared_rules: list[Clause | StageRule] = [*ruleset.after, *ruleset.stages]
        self._shared = {rule for each in self.shared_rules for rule in each.effects}
        self._effects = [rule for rule in ruleset.effects() if rule.operand != UNMOVED_BIT]
        self.shared_effects = {rule.effect for rule in self._effects if rule in self._shared}
        """What the rules of the whole game, as against the pieces' clauses, may do."""
        self._leaves_mover = not any(effect.alters_the_board for effect in self.shared_effects)
        size = ruleset.board.size
        counts = (range(size + v.slots.start, size + v.slots.stop) for v in ruleset.variables if is_count(v))
        self.is_royal = cache(self._is_royal)
        self.first_royals = self.royals(pieces_of(ruleset, start) if start else ())
        self.counts = {place for places in counts for place in places}

    def _is_royal(self, piece: int) -> bool:
        by_attribute = code_in(piece) and piece >> FIRST_PLANE_SHIFT + ROYAL & 1
        return self.ruleset.is_royal(code_in(piece)) or bool(by_attribute)

    def royals(self, pieces: Iterable[int]) -> list[int]:
        """By side, how many of these are royal."""
        sides = [piece & 1 for piece in filter(self.is_royal, pieces)]
        return [sides.count(0), sides.count(1)]

    def _codes(self, side: int) -> list[int]:
        return [code_of(kind, side) for kind in self.ruleset.pieces]

    def _ending(self, side: int, target: int, piece: int, only_special: bool) -> list[TracedMove]:
        """The traces of the moves to a square that may leave this piece on it."""
        if target == NOWHERE:
            move = Candidate(self.rules, side, NOWHERE, frozenset([(0, 0)]), frozenset([NOWHERE]))
            return self._traced(move, {}) if self.ruleset.passes else []
        found, wanted = list[TracedMove](), piece if self._leaves_mover else None
        may_stay = belongs(piece, side) if self._leaves_mover else self._may_leave(piece)
        if may_stay and not only_special:
            found += self._simple(side, target, wanted)
        for number, special in enumerate(self._specials(side).get(target, ())):
            stays = not special.written >> target & 1
            if may_stay or not stays:
                found += self._special(side, target, number, wanted if stays else None)
        return [
            (move, trace) for move, trace in found if piece in self.rules.table(trace.cells[target]).sources
        ]

    def _may_leave(self, piece: int) -> bool:
        return piece != 0 or bool(self.shared_effects & {Effect.REMOVE, Effect.MOVE})

    def _movers(self, side: int, target: int, may_promote: bool, landing: int | None) -> Domain:
        """Each piece that may go to a square, with what it may land as."""
        rules, found = self.rules, set[tuple[int, int]]()
        is_late = may_promote and self.ruleset.continues
        for piece in (piece for piece in rules.contents if belongs(piece, side)):
            lands = rules.promoted(target, piece, [side]) if may_promote and not is_late else []
            lands += [piece] * (is_late or rules.stands(code_for(piece, side), target))
            found |= {(piece, each) for each in lands if landing in (None, each)}
        return frozenset(found)

    def _traced(self, move: Candidate, known: Known) -> list[TracedMove]:
        return (
            [(move, trace) for trace in Tracer(move).traces({MOVER: move.movers} | known)]
            if move.movers
            else []
        )

    def _trace_simple(self, side: int, target: int, landing: int | None) -> list[TracedMove]:
        move = Candidate(self.rules, side, target, self._movers(side, target, True, landing))
        found = self._traced(move, {target: self._found_by(side, Onto.EITHER)})
        if self.ruleset.drops:
            fresh = {normal(self.ruleset, code) for code in self._codes(side)}
            movers = frozenset(
                each for each in self._movers(side, target, False, landing) if each[0] in fresh
            )
            found += self._traced(
                Candidate(self.rules, side, target, movers, frozenset([NOWHERE])), {target: VACANT}
            )
        return found

    def _found_by(self, side: int, onto: int) -> Domain:
        """What a way may find on its target."""
        owners = [1 - side] * bool(onto & Onto.ENEMY) + [side] * bool(onto & Onto.FRIEND)
        pieces = (piece for piece in self.rules.contents if any(belongs(piece, owner) for owner in owners))
        return frozenset([*pieces, *[0] * (onto & Onto.EMPTY)])

    def _trace_special(self, side: int, target: int, number: int, landing: int | None) -> list[TracedMove]:
        code, origins, division, way, _ = self._specials(side)[target][number]
        partner, rules = way.action.partner, self.rules
        movers = self._movers(side, target, partner == NOWHERE and NOWHERE not in origins, landing)
        movers = frozenset(mover for mover in movers if code_for(mover[0], side) == code)
        wanted = [(target, self._found_by(side, Onto.FRIEND if target == partner else division.clause.onto))]
        wanted += [(partner, self._found_by(side, Onto.FRIEND))] * (partner != NOWHERE)
        wanted += [
            (square, VACANT) for square in bits(way.needs.clear) if not self.ruleset.rules_of("overlook")
        ]
        wanted += [(square, VACANT) for square in origins if len(origins) == 1 and square != NOWHERE]
        known: Known = {ORIGIN: origins}
        for square, domain in wanted:
            known[square] = known.get(square, domain) & domain
        move = Candidate(rules, side, target, movers, origins, (division, way))
        return self._traced(move, known) if all(known.values()) else []

    def _find_specials(self, side: int) -> dict[int, list[Special]]:
        """By target."""
        found: dict[int, list[Special]] = {}
        markable = self._markable(side)
        for code in self._codes(side):
            for (lender, start), origins in self._sources(code).items():
                divisions = self.ways.divisions(0 if start == NOWHERE else lender >> 1)
                for division in (each for each in divisions if not self.ways.is_simple(each)):
                    own = origins & {start} if division.clause.partner else origins
                    is_lent = own and (lender == code or not division.clause.partner)
                    for way in self.ways.starting(division, lender, start) if is_lent else ():
                        if not way.needs.marked & ~markable:
                            special = Special(
                                code, frozenset(own), division, way, self._written(division, way)
                            )
                            found.setdefault(way.action.target, []).append(special)
        return found

    def _sources(self, code: int) -> dict[tuple[int, int], set[int]]:
        """By the code and the square of some ways, the squares from which a piece may use them."""
        squares = self.ruleset.board.cells
        found = {(code, origin): {origin} for origin in (*squares, NOWHERE)}
        for origin in squares:
            for lender, start, _ in self.rules.lenders(code, origin):
                for square in squares if start is None else [start]:
                    found.setdefault((lender, square), set()).add(origin)
        return found

    def specials_from(self, code: int, origin: int) -> Iterator[tuple[Special, list[TracedMove]]]:
        for target, number in self._by_origin(code & 1).get((code, origin), ()):
            yield self._specials(code & 1)[target][number], self._special(code & 1, target, number, None)

    def _index_by_origin(self, side: int) -> dict[tuple[int, int], list[tuple[int, int]]]:
        found: dict[tuple[int, int], list[tuple[int, int]]] = {}
        for target, specials in self._specials(side).items():
            for number, special in enumerate(specials):
                for origin in special.origins:
                    found.setdefault((special.code, origin), []).append((target, number))
        return found

    def castlings(self, side: int) -> Iterator[TracedMove]:
        for target, specials in self._specials(side).items():
            for number in (at for at, special in enumerate(specials) if special.division.clause.partner):
                yield from self._special(side, target, number, None)

    @cached_property
    def has_other_starts(self) -> bool:
        """Whether a piece may castle from a square where it does not start, as it may where arrays are shuffled."""
        specials = (each for side in (0, 1) for group in self._specials(side).values() for each in group)
        castlings = (each for each in specials if each.division.clause.partner)
        cells = self.start.cells if self.start else ()
        return any(cells[s] != each.code for each in castlings if each.code in cells for s in each.origins)

    def captures_on_target_file(self, kind: int) -> bool:
        """Whether a kind's special ways change no square off the file that they go to."""
        files, squares = self.ruleset.board.files, self.ruleset.board.cells
        found = (
            each for side in (0, 1) for s in squares for each in self.specials_from(code_of(kind, side), s)
        )
        return all(s % files == move.target % files for _, each in found for move, t in each for s in t.cells)

    def _written(self, division: Division, way: GroundWay) -> int:
        effects = [rule for rule in division.clause.effects if rule.effect.alters_the_board]
        if any(rule.items.reads or not rule.items.free <= division.fixed for rule in effects):
            return -1
        evaluator = self.ways.solver.evaluators[way.action.code & 1]
        try:
            changes = [change for rule in effects for change in changes_in(dict(way.env), evaluator, rule)]
        except RuleError:
            return -1  # The rest of its condition guards it.
        return mask_of(each.value if each.effect is Effect.MOVE else each.square for each in changes)

    def _markings(self, side: int) -> list[Marking]:
        found = []
        for code in self._codes(side):
            for division in (
                each for each in self.ways.divisions(code >> 1) if each.clause.has_effect(Effect.MARK)
            ):
                marking = [rule for rule in division.clause.effects if rule.effect is Effect.MARK]
                for origin in self.ruleset.board.cells:
                    for action, _, env in self.ways.starting(division, code, origin):
                        marks = 0
                        for rule in marking:
                            marks |= self.ways.divider.removable(rule, side, env, division.fixed)
                        found.append(Marking(code, origin, action.target, marks))
        return found

    @cached_property
    def marks_freely(self) -> bool:
        """Whether more than the pieces' clauses may leave marks."""
        return Effect.MARK in self.shared_effects or any(
            c.has_effect(Effect.MARK) for c in self.ruleset.drops
        )

    def _markable(self, side: int) -> int:
        """The squares that may be marked when a side is to move."""
        if self.marks_freely:
            return -1
        found = 0
        for marking in self.markings_before(side):
            found |= marking.marks
        return found

    def markings_before(self, side: int) -> list[Marking]:
        """Those that may have come just before a move of one of a side's pieces."""
        is_either = self.ruleset.rules_of("again") or self.ruleset.moves_enemy_pieces
        return self.markings(1 - side) + self.markings(side) if is_either else self.markings(1 - side)

    def _may_stand(self, piece: int, square: int) -> bool:
        """Whether a piece may end a move there, or some effect may leave it there."""
        if any(self.rules.stands(code_for(piece, side), square) for side in (0, 1)):
            return True
        for move, trace in self._placing(code_in(piece) >> 1, square):
            key, table = trace.cells.get(square, (square, None))
            sources = table.sources.get(piece, ()) if table else ()
            if any(old in move.domain(trace.known, key) and (key, old) != (square, piece) for old in sources):
                return True
        return False

    def _placing(self, kind: int, square: int) -> Iterator[TracedMove]:
        """The traces whose effects may leave a kind somewhere, those of the moves to nearby squares first."""
        board, rules = self.ruleset.board, {rule for rule in self._effects if self._may_place(rule, kind)}
        shared = rules & self._shared
        is_on_target = all(
            rule.effect in (Effect.TURN, Effect.FLIP) and _is_to(rule.arguments[0]) for rule in shared
        )
        for target in sorted(board.cells, key=lambda target: board.distance(target, square)):
            for side in (0, 1):
                if shared and (target == square or not is_on_target):
                    yield from self._simple(side, target, None)
                for number, special in enumerate(self._specials(side).get(target, ())):
                    clause = special.division.clause
                    if (
                        not clause.partner
                        and special.written >> square & 1
                        and rules.intersection(clause.effects)
                    ):
                        yield from self._special(side, target, number, None)

    def _may_place(self, rule: EffectRule, kind: int) -> bool:
        if rule.effect not in (Effect.PUT, Effect.TURN):
            return rule.effect in (Effect.MOVE, Effect.FLIP)
        what, (reader, known) = rule.arguments[rule.effect is Effect.TURN], self.rules.reader(0)
        values = (value for _, value in reader.values(known, what, {}))
        return kind in (code_in(value) >> 1 if what.type == PIECE else value for value in values)

    @cached_property
    def _promoted_kinds(self) -> set[int]:
        ruleset = self.ruleset
        if any(rule.effect is Effect.TURN or rule.operand == PROMOTED_BIT for rule in self._effects):
            return set(ruleset.pieces)
        every_kind = PieceSet(ruleset, tuple(ruleset.pieces), self.rules.diagram)
        return {kind for piece in ruleset.pieces.values() for kind in promotable(piece, every_kind)}

    def is_never_promoted(self, piece: int) -> bool:
        """Whether it is flagged as promoted, though nothing promotes to its kind."""
        is_flagged = piece & PROMOTED_BIT and not self.ruleset.always_promoted >> code_in(piece) & 1
        return bool(is_flagged) and code_in(piece) >> 1 not in self._promoted_kinds

    @cached_property
    def changes_royalty(self) -> bool:
        """Whether a piece may cease to be royal and yet stay on the board."""
        promotes = any(piece.royal and piece.promotions for piece in self.ruleset.pieces.values())
        return promotes and bool(self.ruleset.rules_of("legal"))

    @cached_property
    def holdable(self) -> set[int]:
        """The codes that may come to be in hand."""
        ruleset, found = (
            self.ruleset,
            set(self.start.hands if self.start else self._codes(0) + self._codes(1)),
        )
        may_fall = bool(ruleset.rules_of("legal"))
        victims = frozenset(
            piece
            for piece in self.rules.contents
            if (may_fall or not ruleset.is_royal(code_in(piece))) and not self.is_never_promoted(piece)
        )
        for rule in (rule for rule in self._effects if rule.effect is Effect.TAKE):
            for side in (0, 1):
                reader, known = self.rules.reader(side)
                for square in ruleset.board.cells:
                    names = {"victim": reader.evaluator.view.pairs[square]}
                    kinds = reader.values(known | {square: victims}, rule.arguments[0], names)
                    found |= {code_of(kind, side ^ rule.hostile) for _, kind in kinds}
        return found


def _is_to(node: Node) -> bool:
    return (node.core.op, node.core.value) == (Op.VAR, "to")
