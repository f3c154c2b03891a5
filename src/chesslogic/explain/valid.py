"""Whether one move can follow another, by a lone piece whose colour and first square are unknowns."""

from collections.abc import Iterator
from itertools import product

from chesslogic.explain.borrowed_moves import MoveSources
from chesslogic.explain.reasons import misplaced, no_landing, no_such_move
from chesslogic.explain.stages import Story
from chesslogic.formats.context import Context
from chesslogic.formats.san.patterns import MovePattern, pattern_of
from chesslogic.model.board import NOWHERE, SIDE_NAMES, bits
from chesslogic.model.explanation import Explanation, Reason
from chesslogic.model.setup import EMPTY, Setup, as_victim, code_of
from chesslogic.solver.actions import victims_of
from chesslogic.solver.blame import obstacle_on, with_article
from chesslogic.solver.clauses import Route
from chesslogic.solver.constraints import satisfying
from chesslogic.solver.stages import Played


def _code_after(played: Played) -> int:
    """The lone piece as a move leaves it, or 0 if it is gone."""
    return played.after.code_for(played.square, played.action.code & 1)


class Succession:
    def __init__(self, context: Context, previous: str, following: str) -> None:
        self.context, self.ruleset, self.solver = context, context.ruleset, context.solver
        self.previous, self.next = pattern_of(self.ruleset, previous), pattern_of(self.ruleset, following)
        self.names = self.ruleset.board.names
        self.empty = context.reader.setup((EMPTY,) * self.ruleset.board.size, 0)
        if self.previous.otherwise or self.next.otherwise:
            # `Phc3` is a pawn's move only if that makes the answer true, and else the piece `Ph`'s.
            readings = [filter(None, (each, each.otherwise)) for each in (self.previous, self.next)]
            for previous_move, next_move in product(*readings):
                self.previous, self.next = previous_move, next_move
                if self.solution():
                    break

    def _alone(self, code: int, square: int) -> Setup:
        cells = tuple(code if at == square else EMPTY for at in range(self.ruleset.board.size))
        kinds = {self.previous.kind, self.previous.promotion, self.next.kind, self.next.promotion}
        named = tuple(filter(None, kinds))
        return self.context.reader.setup(cells, code & 1)._replace(unmoved=0, diagram=named)

    def _steps(self, setup: Setup, route: Route, pattern: MovePattern) -> Iterator[Played]:
        """A promotion need not be named."""
        named = pattern.promotion or pattern.written.promotes
        for played in self._outcomes(setup, route):
            if not played.refusal and (not named or pattern.fits_promotion(played.action)):
                yield played._replace(after=played.after._replace(unmoved=0, marked=0))

    def _outcomes(self, setup: Setup, route: Route) -> Iterator[Played]:
        referee, stages = self.context.referee, self.ruleset.stages
        for each in () if self.solver.restraint(setup, route.action) else referee.landings(setup, route):
            yield from referee.outcomes(setup, each) if stages else [self._plain(setup, each)]

    def _plain(self, setup: Setup, route: Route) -> Played:
        action = route.action
        return Played(route, [], self._alone(action.lands, action.target), setup, {}, action.target)

    def _routes(self, setup: Setup, code: int, origin: int, target: int) -> Iterator[Route]:
        if origin != NOWHERE and self.ruleset.borrows:
            return (r for r in self.solver.piece_routes(setup, code, origin) if r.action.target == target)
        clauses = self.solver.clauses(code, origin)
        return (r for clause in clauses for r in self.solver.routes(setup, code, origin, clause, target))

    def _arrivals(self, code: int, origin: int) -> Iterator[Played]:
        """The ways in which the previous move could have been played from `origin`."""
        pattern, piece = self.previous, self.ruleset.piece_of(code)
        setup = self._alone(code, origin)._replace(unmoved=-1, hands=(code,) * (origin == NOWHERE))
        if pattern.written.castles:
            for way in self.context.grounder.routes(code, origin) if piece.castles else ():
                if pattern.fits(way.action):
                    yield self._plain(setup, Route(way.action, piece.clauses[way.clause], {}))
            return
        for victim in self._victims(code, origin):
            board = setup if victim is None else setup.put(victim, as_victim(EMPTY, code & 1))
            for route in self._routes(board, code, origin, pattern.target):
                if bool(victims_of(route.action, route.action.changes, board)) == pattern.written.takes:
                    for each in self._with_each_kind(board, victim):
                        yield from self._steps(each, route, pattern)

    def _victims(self, code: int, origin: int) -> list[int | None]:
        """Where the piece that the previous move takes may have stood."""
        if not self.previous.written.takes:
            return [None]
        squares = [self.previous.target]
        for clause in self.solver.clauses(code, origin):
            squares += bits(self.solver.reach(clause, code, origin)[1] & self.ruleset.board.everywhere)
        return [s for s in dict.fromkeys(squares) if s != origin and not obstacle_on(self.empty, s)]

    def _with_each_kind(self, board: Setup, victim: int | None) -> list[Setup]:
        """What the stages do may depend on the victim's kind, which is one more unknown."""
        if victim is None or not self.ruleset.stages:
            return [board]
        side, pieces = board.cells[victim] & 1, self.ruleset.pieces.values()
        codes = (code_of(piece.kind, side) for piece in pieces if not piece.royal)
        boards = [board.put(victim, code) for code in codes if not self.solver.misplacement(code, victim)]
        return boards or [board]

    def _sequels(self, arrival: Played) -> Iterator[Played]:
        if self._refusal(arrival) is None:
            setup = arrival.after._replace(turn=(code := _code_after(arrival)) & 1)
            for route in self._routes(setup, code, arrival.square, self.next.target):
                yield from self._steps(setup, route, self.next)

    def _refusal(self, arrival: Played) -> str | None:
        """What rules out the next move before any clause is asked."""
        code, square, pattern, written = _code_after(arrival), arrival.square, self.next, self.next.written
        if not code:
            return "the piece has left the board"
        if written.castles or written.drop or written.takes:
            deed = "castle" if written.castles else "be dropped" if written.drop else "capture"
            return f"a piece alone on the board can't {deed}"
        if not pattern.may_mean(code >> 1):
            mover = self.ruleset.pieces[pattern.kind].noun
            return f"the piece is {with_article(self.ruleset.piece_of(code).noun)}, not {with_article(mover)}"
        if not pattern.origins >> square & 1:
            return f"the piece is on {self.names[square]}, which is not where {pattern.text} starts"
        return "the piece can't stand still" if pattern.target == square else None

    def _unknowns(self) -> dict[str, list[int]]:
        pattern, board = self.previous, self.ruleset.board
        squares = bits(board.everywhere if pattern.written.castles else pattern.origins)
        free = [square for square in squares if not obstacle_on(self.empty, square)]
        kinds = [pattern.kind] if pattern.kind else list(self.ruleset.pieces)
        return {"side": [0, 1], "kind": kinds, "origin": [NOWHERE] if pattern.written.drop else free}

    def _stands(self, side: int, kind: int, origin: int) -> bool:
        return origin == NOWHERE or not self.solver.misplacement(code_of(kind, side), origin)

    def _both(self, side: int, kind: int, origin: int) -> tuple[Played, Played] | None:
        arrivals = self._arrivals(code_of(kind, side), origin)
        return next(((arrival, sequel) for arrival in arrivals for sequel in self._sequels(arrival)), None)

    def solution(self) -> tuple[Played, Played] | None:
        unknowns = self._unknowns()
        constraints = [(self._stands, list(unknowns)), (self._both, list(unknowns))]
        found = next(satisfying(unknowns, constraints), None)
        return self._both(**found) if found else None

    def explanation(self) -> Explanation:
        solution = self.solution()
        if solution is None:
            return Explanation(False, "false", [*self._failure(0), *self._failure(1)])
        reasons = []
        for step, pattern in zip(solution, (self.previous, self.next), strict=True):
            code, origin, target, *_ = step.action
            start = "the hand" if origin == NOWHERE else self.names[origin]
            piece = f"{SIDE_NAMES[code & 1].lower()} {self.ruleset.piece_of(code).noun}"
            text = f"{pattern.text}: a {piece} goes from {start} to {self.names[target]}"
            sources = MoveSources(self.solver, step.before, code, origin)
            reasons += sources.held(step.route, text) + Story(self.solver, step).told()
        return Explanation(True, "true", reasons)

    def _failure(self, side: int) -> list[Reason]:
        unknowns, told = self._unknowns(), []
        tries = product(unknowns["kind"], unknowns["origin"])
        arrivals = [(k, at, step) for k, at in tries for step in self._arrivals(code_of(k, side), at)]
        pattern, piece = self.previous, self.ruleset.pieces.get(self.previous.kind)
        reason = Reason("there is no square from which it could be played", piece and piece.heading)
        if possible := [step for kind, origin, step in arrivals if self._stands(side, kind, origin)]:
            arrival = min(possible, key=lambda step: self._refusal(step) is not None)
            pattern, reason, told = self.next, self._why_not_next(arrival), Story(self.solver, arrival).told()
        elif arrivals:
            kind, origin, _ = arrivals[0]
            reason = misplaced(self.solver, code_of(kind, side), origin) or reason
            reason = reason._replace(text=f"it would come from {self.names[origin]}, but {reason.text}")
        return [*told, reason._replace(text=f"{SIDE_NAMES[side]} can't play {pattern.text}: {reason.text}")]

    def _why_not_next(self, arrival: Played) -> Reason:
        if refusal := self._refusal(arrival):
            return Reason(refusal)
        code, square, target = _code_after(arrival), arrival.square, self.next.target
        setup, piece = arrival.after._replace(turn=code & 1), self.ruleset.piece_of(code)
        for route in self._routes(setup, code, square, target):
            if refused := next((played for played in self._outcomes(setup, route) if played.refusal), None):
                return Story(self.solver, refused).refusal()
            return no_landing(self.solver, setup, route.action, self.next.promotion)
        sources = MoveSources(self.solver, setup, code, square)
        if barrier := sources.barrier(target):
            return barrier
        miss = sources.nearest_miss(target)
        return miss.reason if miss else no_such_move(piece)
