"""Why a move is legal or not, in a player's words. It all comes from the solver."""

from chesslogic.explain.checks import royal_noun
from chesslogic.language.book import Clause, Rule, StageRule
from chesslogic.model.board import NOWHERE, SIDE_NAMES
from chesslogic.model.explanation import Explanation, Reason
from chesslogic.model.setup import Setup, code_of
from chesslogic.notation.context import Context
from chesslogic.notation.patterns import MovePattern, meant, pattern_of
from chesslogic.solver import explaining
from chesslogic.solver.actions import coordinates
from chesslogic.solver.blame import fault_in, nearest_miss, with_article
from chesslogic.solver.clauses import Route
from chesslogic.solver.evaluator import environment
from chesslogic.solver.playing import Played
from chesslogic.solver.referee import Objection

_NUMBERS = {2: "two", 3: "three", 4: "four"}


def explain_move(context: Context, setup: Setup, text: str) -> Explanation:
    return _Inquiry(context, setup, pattern_of(context.book, text)).explanation()


class _Inquiry:
    def __init__(self, context: Context, setup: Setup, pattern: MovePattern) -> None:
        self.book, self.solver, self.referee = context.book, context.solver, context.referee
        self.setup, self.pattern, self.names = setup, pattern, context.book.board.names
        self.grounder = context.grounder
        self.mover = SIDE_NAMES[setup.turn]
        self.legal = self.referee.legal_moves(setup)

    def explanation(self) -> Explanation:
        text = self.pattern.text
        moves = ((name, played.route.action, played) for name, played in self.legal.items())
        found = meant(self.pattern, moves, lambda played: bool(played.victims))
        reasons = [self._allowed(played) for played in found]
        if len(found) == 1:
            return Explanation(True, f"{text} is legal", reasons)
        if found:
            number, noun = (
                _NUMBERS.get(len(found), len(found)),
                self.book.piece_of(found[0].route.action.code).noun,
            )
            one_piece = len({played.route.action.origin for played in found}) == 1
            cause = (
                f"the {noun} can go there in {number} ways" if one_piece else f"{number} {noun}s can go there"
            )
            options = " or ".join(name for name, played in self.legal.items() if played in found)
            return Explanation(False, f"{text} is ambiguous: {cause}; write {options}", reasons)
        return Explanation(False, f"{text} is illegal", list(dict.fromkeys(self._objections())))

    def _allowed(self, played: Played) -> Reason:
        code, origin, target, lands, *_ = played.route.action
        if origin == NOWHERE:
            text = f"{with_article(self.book.piece_of(code).noun)} is dropped on {self.names[target]}"
        else:
            text = f"{self._the(origin)} goes to {self.names[target]}"
        text += "".join(f" and takes {self._the(victim)}" for victim in played.victims)
        text += f" and becomes {with_article(self.book.piece_of(lands).noun)}" * (lands != code)
        return explaining.held(self.solver, played.route, text)

    def _the(self, square: int, setup: Setup | None = None) -> str:
        return explaining.described(self.solver, setup or self.setup, square)

    def _objections(self) -> list[Reason]:
        if ending := self.referee.stopped_by(self.setup):
            return [Reason(f"the game is over: {ending.label}", ending.span)]
        origins, absence = self._origins()
        if absence:
            return [absence]
        routes = [
            route
            for code, origin in origins
            for clause in (self.book.drops if origin == NOWHERE else self.book.piece_of(code).clauses)
            for route in self.solver.routes(self.setup, code, origin, clause)
            if self.pattern.fits(route.action)
        ]
        return [self._against(route) for route in routes] or self._remarks(origins) + self._misses(origins)

    def _remarks(self, origins: list[tuple[int, int]]) -> list[Reason]:
        """What a player would say first, before any clause is quoted."""
        pattern, starts = self.pattern, {origin for _, origin in origins}
        if pattern.written.takes and not self.setup.cells[pattern.target]:
            return [Reason(f"there is nothing to capture on {self.names[pattern.target]}")]
        routes = (played.route for played in self.legal.values())
        return [
            Reason(f"castling is written {'O-O' if action.partner > action.origin else 'O-O-O'}", clause.span)
            for action, clause, *_ in routes
            if clause.partner and action.origin in starts and action.target == pattern.target
        ]

    def _origins(self) -> tuple[list[tuple[int, int]], Reason | None]:
        """The pieces that the move could be about, each as its code and square; or why there is none."""
        pattern, setup, pieces = self.pattern, self.setup, self.book.pieces
        noun = pieces[pattern.kind].noun if pattern.kind else "piece"
        if pattern.written.drop:
            if not self.book.drops:
                return [], Reason(f"{self.book.name} has no drops")
            code = code_of(pattern.kind, setup.turn)
            return [(code, NOWHERE)], None if code in setup.hands else Reason(
                f"{self.mover} has no {noun} in hand"
            )
        own = [(setup.cells[square], square) for square in setup.squares_of(setup.turn)]
        if pattern.written.castles:
            found = [
                (code, at) for code, at in own if any(c.partner for c in self.book.piece_of(code).clauses)
            ]
            return found, None if found else Reason(f"no such piece: {self.mover} has none that castles")
        found = [(code, at) for code, at in own if pattern.may_mean(code >> 1) and pattern.origins >> at & 1]
        if found:
            return found, None
        file, rank = pattern.written.file, pattern.written.rank
        where = (
            f" on {file}{rank}"
            if file and rank
            else f" on the {file}-file"
            if file
            else f" on rank {rank}"
            if rank
            else ""
        )
        theirs = self.book.board.by_name.get(file + rank) in setup.squares_of(1 - setup.turn)
        return [], Reason(
            f"no such piece: {self.mover} has no {noun}{where}" + f"; it is {self.mover}'s move" * theirs
        )

    def _against(self, route: Route) -> Reason:
        """Why a route that its clause allows is not the legal move that was written."""
        pattern, setup = self.pattern, self.setup
        landings = self.referee.landings(setup, route)
        fitting = [each for each in landings if pattern.fits_promotion(each.action)]
        fitting = [
            each
            for each in landings
            if pattern.written.plus and coordinates(self.book, each.action).endswith("+")
        ] or fitting
        played = next(self.referee.outcomes(setup, (fitting or landings or [route])[0]))
        objection = self.referee.objection(setup, played)
        if objection and (fitting or (landings and not pattern.promotion)):
            return self._objection(played, objection)
        if not fitting and pattern.written.promotes:
            piece = self.book.piece_of(route.action.code)
            return Reason(f"the {piece.noun} can't promote by this move", piece.heading)
        if not fitting and landings and not pattern.promotion:
            piece = self.book.piece_of(route.action.code)
            example = coordinates(self.book, landings[0].action)
            return Reason(
                f"the {piece.noun} must promote: name its new piece, as in {example}",
                piece.promotions[0].span,
            )
        if not fitting:
            return explaining.no_landing(self.solver, setup, route.action, pattern.promotion)
        name = self.names[route.action.target]
        if pattern.written.takes and not played.victims:
            return Reason(f"there is nothing to capture on {name}", route.clause.span, squares=(name,))
        for rule in self.book.rules_of("prefer"):
            better = [text for text, other in self.legal.items() if self.referee.holds_after(rule, other)]
            if better and not self.referee.holds_after(rule, played):
                return Reason(
                    f"{rule.label or 'another move is compulsory'}: {' or '.join(better[:4])} must be played",
                    rule.span,
                )
        exact = " or ".join(text for text, other in self.legal.items() if pattern.fits(other.route.action))
        return Reason(f"the move to {name} is written {exact}", route.clause.span, squares=(name,))

    def _objection(self, played: Played, objection: Objection) -> Reason:
        solver, after, side = self.solver, played.after, self.setup.turn
        if isinstance(objection.rule, StageRule):
            return Reason(f"{objection.rule.label or 'a rule'}: the move has no way on", objection.rule.span)
        if objection.rule and objection.kind == "restrain":
            return explaining.restrained(solver, self.setup, played.route.action, objection.rule)
        if objection.kind == "royal taken":
            return Reason(f"the {royal_noun(solver)} is never captured", played.route.clause.span)
        if objection.kind == "royal lost":
            return Reason(
                f"the move would lose {self.mover}'s own {royal_noun(solver)}", played.route.clause.span
            )
        if objection.kind != "forbid" and solver.in_check(after, side):
            for royal in solver.royals(after, side):
                for attack in solver.attackers(after, royal, 1 - side):
                    noun, origin = self.book.piece_of(after.cells[royal]).noun, attack.action.origin
                    reason = explaining.held(
                        solver, attack, f"the {noun} would be attacked by {self._the(origin, after)}"
                    )
                    return reason._replace(squares=(self.names[origin], self.names[royal]))
        rule: Rule = objection.rule or self.book.rules_of("check")[0]
        world, facts = self.referee.after_world(played), played.facts
        fault = fault_in(solver.evaluators[side], rule.condition, environment(world, **facts), after)
        return explaining.broken(solver, rule, "a rule of the game is against it", fault)

    def _misses(self, origins: list[tuple[int, int]]) -> list[Reason]:
        """The pieces that came nearest, and what stopped each."""
        tries = []
        for code, origin in origins:
            clauses = self.book.drops if origin == NOWHERE else self.book.piece_of(code).clauses
            for clause in clauses:
                for target in self._targets(clause, code, origin):
                    miss = nearest_miss(self.solver, self.setup, code, origin, target, [clause])
                    tries.append((miss.progress if miss else (0, 0), code, origin, target, clause))
        if not tries:
            code, origin = origins[0]
            piece = self.book.piece_of(code)
            castling = next((clause.span for clause in piece.clauses if clause.partner), None)
            if not self.pattern.written.castles:
                return [Reason(f"{with_article(piece.noun)} has no such move", piece.heading)]
            cause = (
                "there is no such castling"
                if self.setup.unmoved >> origin & 1
                else f"the {piece.noun} has moved"
            )
            return [Reason(f"{cause}: it can't castle from {self.names[origin]}", castling)]
        stage, reasons = max(progress[0] for progress, *_ in tries), {}
        for progress, code, origin, target, clause in sorted(tries, key=lambda each: each[0], reverse=True):
            if progress[0] == stage and origin not in reasons:
                reasons[origin] = explaining.missed(self.solver, self.setup, code, origin, target, [clause])
        nearest = sorted(reasons, key=lambda origin: self.book.board.distance(origin, self.pattern.target))
        return [reasons[origin] for origin in nearest[: 3 if stage else 2]]

    def _targets(self, clause: Clause, code: int, origin: int) -> list[int]:
        """Where the written move would land by this clause."""
        pattern = self.pattern
        if not clause.partner:
            return [] if pattern.written.castles else [pattern.target]
        ways = self.grounder.clause_ways(code, origin, clause, 0)
        return sorted({way.action.target for way in ways if pattern.fits(way.action)})
