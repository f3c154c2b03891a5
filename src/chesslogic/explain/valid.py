"""Whether one move can follow another, by a lone piece whose colour and first square are unknowns."""

from collections.abc import Iterator

from chesslogic.model.board import NOWHERE, SIDE_NAMES, bits
from chesslogic.model.explanation import Explanation, Reason
from chesslogic.model.setup import EMPTY, Setup, as_victim, code_of
from chesslogic.notation.context import Context
from chesslogic.notation.patterns import MovePattern, pattern_of
from chesslogic.solver import explaining
from chesslogic.solver.actions import victims_of
from chesslogic.solver.blame import with_article
from chesslogic.solver.clauses import Route
from chesslogic.solver.plans import satisfying


class Succession:
    def __init__(self, context: Context, previous: str, following: str) -> None:
        self.context, self.book, self.solver = context, context.book, context.solver
        self.previous, self.next = pattern_of(self.book, previous), pattern_of(self.book, following)
        self.names = self.book.board.names

    def _alone(self, code: int, square: int) -> Setup:
        cells = tuple(code if at == square else EMPTY for at in range(self.book.board.size))
        named = tuple(
            {
                kind
                for pattern in (self.previous, self.next)
                for kind in (pattern.kind, pattern.promotion)
                if kind
            }
        )
        return self.context.reader.setup(cells, code & 1)._replace(unmoved=0, diagram=named)

    def _landings(self, setup: Setup, route: Route, pattern: MovePattern) -> list[Route]:
        """A promotion need not be named."""
        if self.solver.restraint(setup, route.action):
            return []
        found = self.context.referee.landings(setup, route)
        named = pattern.promotion or pattern.written.promotes
        return [each for each in found if not named or pattern.fits_promotion(each.action)]

    def _arrivals(self, code: int, origin: int) -> Iterator[Route]:
        """The ways in which the previous move could have been played from `origin`."""
        pattern, piece = self.previous, self.book.piece_of(code)
        setup = self._alone(code, origin)._replace(unmoved=-1)
        if pattern.written.castles:
            for way in (
                self.context.grounder.routes(code, origin) if any(c.partner for c in piece.clauses) else ()
            ):
                if pattern.fits(way.action):
                    yield Route(way.action, piece.clauses[way.clause], {})
            return
        for clause in self.book.drops if origin == NOWHERE else piece.clauses:
            removable = self.solver.reach(clause, code, origin)[1] & self.book.board.everywhere
            for victim in [pattern.target, *bits(removable)] if pattern.written.takes else [None]:
                board = (
                    setup if victim in (None, origin) else setup.put(victim or 0, as_victim(EMPTY, code & 1))
                )
                for route in self.solver.routes(board, code, origin, clause, pattern.target):
                    if bool(victims_of(route.action, route.action.changes, board)) == pattern.written.takes:
                        yield from self._landings(board, route, pattern)

    def _sequels(self, arrival: Route) -> Iterator[Route]:
        code, square, pattern = arrival.action.lands, arrival.action.target, self.next
        if self._refusal(arrival) is None:
            setup = self._alone(code, square)
            for clause in self.book.piece_of(code).clauses:
                for route in self.solver.routes(setup, code, square, clause, pattern.target):
                    yield from self._landings(setup, route, pattern)

    def _refusal(self, arrival: Route) -> str | None:
        """What rules out the next move before any clause is asked."""
        code, square, pattern = arrival.action.lands, arrival.action.target, self.next
        if pattern.written.castles or pattern.written.drop or pattern.written.takes:
            deed = (
                "castle" if pattern.written.castles else "be dropped" if pattern.written.drop else "capture"
            )
            return f"a piece alone on the board can't {deed}"
        if not pattern.may_mean(code >> 1):
            mover = self.book.pieces[pattern.kind].noun
            return f"the piece is {with_article(self.book.piece_of(code).noun)}, not {with_article(mover)}"
        if not pattern.origins >> square & 1:
            return f"the piece is on {self.names[square]}, which is not where {pattern.text} starts"
        return "the piece can't stand still" if pattern.target == square else None

    def _unknowns(self) -> dict[str, list[int]]:
        pattern, board = self.previous, self.book.board
        origins = (
            [NOWHERE]
            if pattern.written.drop
            else list(bits(board.everywhere if pattern.written.castles else pattern.origins))
        )
        return {
            "side": [0, 1],
            "kind": [pattern.kind] if pattern.kind else list(self.book.pieces),
            "origin": origins,
        }

    def _stands(self, side: int, kind: int, origin: int) -> bool:
        return origin == NOWHERE or not self.solver.misplacement(code_of(kind, side), origin)

    def _both(self, side: int, kind: int, origin: int) -> tuple[Route, Route] | None:
        arrivals = self._arrivals(code_of(kind, side), origin)
        return next(((arrival, sequel) for arrival in arrivals for sequel in self._sequels(arrival)), None)

    def solution(self) -> tuple[Route, Route] | None:
        unknowns = self._unknowns()
        found = next(
            satisfying({**unknowns}, [(self._stands, list(unknowns)), (self._both, list(unknowns))]), None
        )
        return self._both(**found) if found else None

    def explanation(self) -> Explanation:
        solution = self.solution()
        if solution is None:
            return Explanation(False, "false", [self._failure(side) for side in (0, 1)])
        reasons = []
        for route, pattern in zip(solution, (self.previous, self.next), strict=True):
            code, origin, target, *_ = route.action
            start = "the hand" if origin == NOWHERE else self.names[origin]
            piece = f"{SIDE_NAMES[code & 1].lower()} {self.book.piece_of(code).noun}"
            reasons.append(
                explaining.held(
                    self.solver, route, f"{pattern.text}: a {piece} goes from {start} to {self.names[target]}"
                )
            )
        return Explanation(True, "true", reasons)

    def _failure(self, side: int) -> Reason:
        unknowns = self._unknowns()
        tries = [(kind, origin) for kind in unknowns["kind"] for origin in unknowns["origin"]]
        arrivals = [route for kind, origin in tries for route in self._arrivals(code_of(kind, side), origin)]
        possible = [r for r in arrivals if self._stands(side, r.action.code >> 1, r.action.origin)]
        if possible:
            arrival = min(possible, key=lambda route: self._refusal(route) is not None)
            pattern, reason = self.next, self._why_not_next(arrival)
        elif arrivals:
            code, origin, *_ = arrivals[0].action
            rule = self.solver.misplacement(code, origin)
            assert rule is not None
            pattern, reason = self.previous, explaining.misplaced(self.solver, code, origin, rule)
            reason = reason._replace(text=f"it would come from {self.names[origin]}, but {reason.text}")
        else:
            pattern, piece = self.previous, self.book.pieces.get(self.previous.kind)
            reason = Reason("there is no square from which it could be played", piece and piece.heading)
        return reason._replace(text=f"{SIDE_NAMES[side]} can't play {pattern.text}: {reason.text}")

    def _why_not_next(self, arrival: Route) -> Reason:
        if refusal := self._refusal(arrival):
            return Reason(refusal)
        code, square, target = arrival.action.lands, arrival.action.target, self.next.target
        setup, piece = self._alone(code, square), self.book.piece_of(code)
        for clause in piece.clauses:
            for route in self.solver.routes(setup, code, square, clause, target):
                return explaining.no_landing(self.solver, setup, route.action, self.next.promotion)
        return explaining.missed(
            self.solver, setup, code, square, target, [c for c in piece.clauses if not c.partner]
        )
