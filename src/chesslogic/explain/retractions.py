"""Why a move may have been the last, or can't have been."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from chesslogic.explain.checks import Subject, explain_check
from chesslogic.explain.reasons import misplaced, no_such_move
from chesslogic.explain.why import explain_move
from chesslogic.formats.context import Context
from chesslogic.formats.san.retractions import read_retraction
from chesslogic.model.board import NOWHERE, SIDE_NAMES, bits, mask_of
from chesslogic.model.explanation import Explanation, Reason
from chesslogic.model.setup import Setup, code_of
from chesslogic.model.ways import Action
from chesslogic.retraction.proposals import Family
from chesslogic.retraction.retractor import Retractor, RetroGoal, Unmove, retractor_for
from chesslogic.solver.blame import described, noun_on, with_article
from chesslogic.solver.coordinates import coordinates

_MOST_TRIED, _MOST_TOLD = 300, 6


class _Attempt(NamedTuple):
    action: Action
    before: Setup


def explain_retraction(context: Context, setup: Setup, text: str) -> Explanation:
    retractor = retractor_for(context, setup)
    return _Explainer(retractor, retractor.goal(setup), text).explanation()


class _Explainer:
    def __init__(self, retractor: Retractor, goal: RetroGoal, text: str) -> None:
        self.retractor, self.context, self.ruleset = retractor, retractor.context, retractor.ruleset
        self.pattern, self.victim, self.is_elsewhere = read_retraction(self.ruleset, text)
        self.setup, self.side, self.names = goal.setup, 1 - goal.setup.turn, self.ruleset.board.names
        self.turn, self.last_moves, target = self.side, retractor.last_moves(goal), self.pattern.target
        if self.ruleset.moves_enemy_pieces and target != NOWHERE and self.setup.cells[target]:
            self.side = self.setup.cells[target] & 1

    def explanation(self) -> Explanation:
        text = self.pattern.text
        found = [each for each in self.last_moves.singles() if self._is_meant(each)]
        large = [family for family in self.last_moves.large if self.pattern.fits(self._action(family))]
        for family in large:
            members = islice(family.members(), _MOST_TRIED)
            tried = (each for member in members for each in self.last_moves.verified(family, member, set()))
            found += islice(filter(self._is_meant, tried), 1)
        if found:
            reasons = [
                Reason(f"{self.retractor.text(each)} is legal in {self.context.writer.fen(each.before)}")
                for each in found[:_MOST_TOLD]
            ]
            return Explanation(True, f"{text} may have been the last move", reasons)
        faults = [self._faults(each) for each in islice(self._attempts(), _MOST_TOLD)] or [[self._misfit()]]
        reasons = list(dict.fromkeys(reason for each in faults for reason in each))
        is_partial = any(family.size > _MOST_TRIED for family in large)
        summary = f"{text} was not the last move" + " in the simplest earlier positions" * is_partial
        return Explanation(False, summary, reasons)

    def _is_meant(self, unmove: Unmove) -> bool:
        """What the text leaves out, such as the victim, may be anything."""
        pattern, action, written = self.pattern, unmove.action, self.pattern.written
        if not pattern.fits(action) or (pattern.promotion and not pattern.fits_promotion(action)):
            return False
        if self.is_elsewhere and unmove.victims == 1 << action.target:
            return False
        kinds = [unmove.before.cells[square] >> 1 for square in bits(unmove.victims)]
        is_silent = written.is_coordinates and not written.takes and "-" not in pattern.text
        return (is_silent or bool(kinds) == written.takes) and self.victim in (0, *kinds)

    def _action(self, family: Family) -> Action:
        code, move = family.code, family.move
        return Action(code or self.side, family.origin, move.target, code, move.partner, ())

    def _attempts(self) -> Iterator[_Attempt]:
        """The earlier positions that the text suggests: those that were proposed, or else the move simply undone."""
        pattern, last_moves, is_proposed = self.pattern, self.last_moves, False
        for family in (*last_moves.small, *last_moves.large):
            action = self._action(family)
            if pattern.fits(action) and family.trace.facts["capture"] == pattern.written.takes:
                victim = self.ruleset.board.views[family.move.side].index.get(family.trace.facts["victim"])
                is_alike = victim is None or (victim != action.target) == self.is_elsewhere
                for member in islice(family.members(), _MOST_TRIED * is_alike):
                    bare = last_moves.with_values(family, last_moves.position(family, member))
                    if victim is None or self.victim in (0, bare.cells[victim] >> 1):
                        needs = family.move.way[1].needs if family.move.way else None
                        if needs:
                            bare = bare._replace(marked=needs.marked, unmoved=bare.unmoved | needs.unmoved)
                        is_proposed = True
                        yield _Attempt(action, bare)
                        break
        if not (is_proposed or self.is_elsewhere):
            yield from self._simply_undone()

    def _mover(self) -> int:
        """The code that the text says moved, if the board shows what it says arrived; else 0."""
        pattern, setup = self.pattern, self.setup
        if pattern.target == NOWHERE or pattern.written.drop or not setup.belongs(pattern.target, self.side):
            return 0
        kind = setup.cells[pattern.target] >> 1
        mover = pattern.kind or kind
        promotions = self.retractor.index.rules.promotions(code_of(mover, self.side), pattern.target)
        may_promote = kind in (code >> 1 for code in promotions)
        fits = pattern.promotion in (0, kind) and (kind == mover or pattern.promotion or may_promote)
        return code_of(mover, self.side) if fits else 0

    def _origins(self, code: int) -> list[int]:
        origins, target = self.pattern.origins, self.pattern.target
        if origins.bit_count() == 1:
            return list(bits(origins & ~(1 << target)))
        arrivals = self.retractor.index.rules.arrivals(code)[target]
        found = [origin for origin in sorted(arrivals) if origins >> origin & 1]
        occupied = mask_of(filter(self.setup.piece_on, self.ruleset.board.cells))
        return sorted(found, key=lambda origin: all(way.clear & occupied for way in arrivals[origin]))

    def _simply_undone(self) -> Iterator[_Attempt]:
        setup, target, rules = self.setup, self.pattern.target, self.retractor.index.rules
        if not (code := self._mover()):
            return
        kinds = (kind for kind, piece in self.ruleset.pieces.items() if not piece.royal)
        victims = [code_of(kind, 1 - self.side) for kind in ([self.victim] if self.victim else kinds)]
        victims.sort(key=lambda victim: not rules.stands(victim, target))
        victim = victims[0] if self.pattern.written.takes and victims else 0
        lands = setup.code_for(target, self.side)
        piece = setup.piece_on(target) if lands == code else code
        undone = setup._replace(turn=self.turn, marked=0)
        for origin in self._origins(code):
            if not setup.piece_on(origin):
                before = undone.with_piece(origin, piece).with_piece(target, victim)
                yield _Attempt(Action(code, origin, target, lands, NOWHERE, ()), before)

    def _misfit(self) -> Reason:
        pattern, setup, side = self.pattern, self.setup, SIDE_NAMES[self.turn]
        if pattern.written.passes:
            return Reason(f"{side} can't have passed")
        lead = f"{side} moved last, and"
        if pattern.target == NOWHERE:
            return Reason(f"{lead} its pieces don't stand as that move would have left them")
        if self.is_elsewhere:
            return Reason(f"{lead} the pieces don't stand as that capture would have left them")
        if pattern.written.drop:
            return Reason(f"{lead} can't have dropped that piece on {self.names[pattern.target]}")
        if not (code := self._mover()):
            kind = pattern.promotion or pattern.kind
            noun = self.ruleset.pieces[kind].noun if kind else "piece"
            return Reason(f"{lead} has no {noun} on {self.names[pattern.target]}")
        if not (origins := self._origins(code)):
            return no_such_move(self.ruleset.piece_of(code))
        squares = tuple(self.names[origin] for origin in origins)
        held = (f"{self.names[s]} holds {self._piece_on(setup, s)}" for s in origins)
        return Reason(f"it would have left its square empty, but {' and '.join(held)}", squares=squares)

    def _faults(self, attempt: _Attempt) -> list[Reason]:
        (action, before), context, solver = attempt, self.context, self.context.solver
        start = "" if action.origin == NOWHERE else f"from {self.names[action.origin]}: "
        for square in (action.origin, action.target):
            code = before.cells[square] if square != NOWHERE else 0
            if code and square == action.target != action.origin and self.ruleset.is_royal(code):
                victim = with_article(self.ruleset.piece_of(code).noun)
                return [Reason(f"{victim} is royal, and is never captured")]
            if code and not self.retractor.index.may_stand(before.piece_on(square), square):
                reason = misplaced(solver, code, square)
                return [reason._replace(text=start + reason.text)] if reason else []
        waiting, move = 1 - before.turn, coordinates(self.ruleset, action)
        results = [after for _, _, after in self.retractor.results(before, action.origin, action.target)]
        if not results and not (legality := explain_move(context, before, move)):
            return [Reason(f"{start}it would be illegal in {context.writer.fen(before)}"), *legality.reasons]
        if solver.in_check(before, waiting):
            heading = f"{SIDE_NAMES[waiting]} would have been in check on {SIDE_NAMES[before.turn]}'s turn"
            return [Reason(start + heading), *explain_check(solver, Subject(before, (waiting,))).reasons]
        if before.marked and any(self.retractor.reaches(after, self.last_moves.goal) for after in results):
            needed = f"it needs {self._named(before.marked)} as the en passant square"
            return [Reason(f"{start}{needed}, and no move of {SIDE_NAMES[waiting]}'s can have left that")]
        if not results:
            return [Reason(f"{start}it is not legal in {context.writer.fen(before)}")]
        after = min(results, key=lambda each: each.cells != self.setup.cells)
        result = f"it would have led to {context.writer.fen(after)}"
        difference = self._difference(after)
        return [Reason(start + difference), Reason(result)] if difference else [Reason(start + result)]

    def _piece_on(self, setup: Setup, square: int) -> str:
        return with_article(noun_on(self.ruleset, setup, square, True))

    def _named(self, squares: int) -> str:
        return " and ".join(self.names[square] for square in bits(squares))

    def _difference(self, after: Setup) -> str:
        """The first thing in which a move's result is not the position, if that is on the board or a right."""
        setup, marked = self.setup, self.context.reader.marks.live(after)
        for square in self.ruleset.board.cells:
            if after.cells[square] != setup.cells[square]:
                left = after.cells[square] and self._piece_on(after, square)
                return f"it would have left {left or 'nothing'} on {self.names[square]}"
        if moved := [described(self.ruleset, setup, s) for s in bits(setup.unmoved & ~after.unmoved)]:
            return f"the position's rights say that {moved[0]} has never moved"
        if missing := setup.marked & ~marked:
            return f"it would not have left {self._named(missing)} as the en passant square"
        if extra := marked & ~setup.marked:
            return f"it would have left {self._named(extra)} as the en passant square, but the position lacks that"
        return ""
