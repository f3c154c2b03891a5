"""Why a move is legal or not, in a player's words. It all comes from the solver."""

from collections.abc import Iterator

from chesslogic.explain.borrowed_moves import MoveSources
from chesslogic.explain.choices import not_offered, wished_entrant, wished_square
from chesslogic.explain.misses import Miss, nearest
from chesslogic.explain.objections import Objections, listed
from chesslogic.explain.reasons import citing, no_landing, no_such_move, unmet
from chesslogic.explain.stages import Story
from chesslogic.formats.context import Context
from chesslogic.formats.san.patterns import MovePattern, meant, pattern_of
from chesslogic.language.analysis import conjuncts_of
from chesslogic.language.linker import PASSES
from chesslogic.model.board import NOWHERE, SIDE_NAMES
from chesslogic.model.explanation import Explanation, Reason
from chesslogic.model.setup import Setup, code_of
from chesslogic.solver.actions import droppable, supplies
from chesslogic.solver.blame import described, with_article
from chesslogic.solver.clauses import BoardWorld, Route
from chesslogic.solver.coordinates import coordinates
from chesslogic.solver.evaluator import environment
from chesslogic.solver.stages import Played

_NUMBERS = {2: "two", 3: "three", 4: "four"}
_MOST_CHOICES = 6
"""Of a move's choices, only so many are told."""


def explain_move(context: Context, setup: Setup, text: str) -> Explanation:
    pattern = pattern_of(context.ruleset, text)
    inquiry = _Inquiry(context, setup, pattern)
    if pattern.otherwise and not inquiry.found() and not inquiry.fitting_routes():
        inquiry = _Inquiry(context, setup, pattern.otherwise)
    return inquiry.explanation()


class _Inquiry:
    def __init__(self, context: Context, setup: Setup, pattern: MovePattern) -> None:
        self.ruleset, self.solver, self.referee = context.ruleset, context.solver, context.referee
        self.setup, self.pattern, self.names = setup, pattern, context.ruleset.board.names
        self.grounder = context.grounder
        self.mover = SIDE_NAMES[setup.turn]
        movers = filter(self._may_move, self.referee.movers(setup))
        self.legal = self.referee.legal_to(setup, movers, pattern.target)
        self.objections = Objections(self.referee, setup, self.legal)

    def _may_move(self, mover: tuple[int, int]) -> bool:
        """Coordinates may name a castling by its partner's square, and a text may have a second reading."""
        (code, origin), pattern = mover, self.pattern
        if (pattern.written.castles or pattern.written.is_coordinates) and not pattern.otherwise:
            is_named = pattern.written.castles or pattern.target == origin
            castles = is_named and self.ruleset.piece_of(code).castles
            return bool(castles) or (origin != NOWHERE and pattern.origins == 1 << origin)
        return pattern.may_mean(code >> 1) or bool(pattern.otherwise)

    def found(self) -> list[Played]:
        moves = ((name, played.action, played) for name, played in self.legal.items())
        return meant(self.pattern, moves, lambda played: bool(played.victims))

    def fitting_routes(self) -> list[Route]:
        origins, _ = self._origins()
        routes = (route for each in origins for route in self.solver.piece_routes(self.setup, *each))
        return [route for route in routes if self._may_be_meant(route)]

    def _may_be_meant(self, route: Route) -> bool:
        """Whether the written move begins as the route does, or is one that it may go on to be."""
        plays = self.referee.outcomes(self.setup, route) if self.ruleset.has_paths else ()
        fits = (self.pattern.fits(played.action) for played in plays)
        return self.pattern.first_leg.fits(route.action) or any(fits)

    def explanation(self) -> Explanation:
        text, found = self.pattern.text, self.found()
        if not found:
            return Explanation(False, f"{text} is illegal", list(dict.fromkeys(self._objections())))
        reasons = [reason for played in found[:_MOST_CHOICES] for reason in self._allowed(played)]
        if len(found) == 1:
            return Explanation(True, f"{text} is legal", reasons)
        names = [name for name, played in self.legal.items() if played in found]
        summary = f"{text} is ambiguous: {self._ambiguity(found)}; write {listed(names, 'or', _MOST_CHOICES)}"
        return Explanation(False, summary, list(dict.fromkeys(reasons)))

    def _ambiguity(self, found: list[Played]) -> str:
        number = _NUMBERS.get(len(found), len(found))
        piece = self.ruleset.pieces.get(found[0].action.code >> 1)
        noun = piece.noun if piece else "side"
        if len({played.action.origin for played in found}) > 1:
            return f"{number} {noun}s can go there"
        # What was last chosen under each rule that asks.
        first, *others = ({now.rule: now.bindings for now in each.trail if now.bindings} for each in found)
        for rule, choice in first.items():
            if any(other.get(rule) != choice for other in others):
                return f"{rule.label or 'a rule'} ({rule.span.citation}) needs a choice"
        return f"the {noun} can go there in {number} ways"

    def _allowed(self, played: Played) -> list[Reason]:
        code, origin, target, lands, *_ = played.action
        sequel = [*Story(self.solver, played).told(), *self._again(played)]
        if played.action.is_pass:
            return [citing(played.route.clause, f"{self.mover} passes"), *sequel]
        if origin == NOWHERE:
            text = f"{with_article(self.ruleset.piece_of(code).noun)} is dropped on {self.names[target]}"
        else:
            text = f"{self._the(origin)} goes to {self.names[target]}"
        text += "".join(f" and takes {self._the(victim)}" for victim in played.victims)
        text += f" and becomes {with_article(self.ruleset.piece_of(lands).noun)}" * (lands != code)
        return [*MoveSources(self.solver, self.setup, code, origin).held(played.route, text), *sequel]

    def _again(self, played: Played) -> list[Reason]:
        if played.after.turn != self.setup.turn:
            return []
        judged = played._replace(after=played.after._replace(turn=1 - self.setup.turn))
        rule = next(rule for rule in self.ruleset.rules_of("again") if self.referee.holds_after(rule, judged))
        return [citing(rule, f"{self.mover} moves again")]

    def _against_passing(self) -> list[Reason]:
        for route in (route for keyword in PASSES for route in self.referee.passes(self.setup, keyword)):
            verdicts = map(self.objections.against, self.referee.outcomes(self.setup, route))
            text = f"{self.mover} may pass only with no other move"
            return [reason for verdict in verdicts for reason in verdict] or [citing(route.clause, text)]
        evaluator, text = self.solver.evaluators[self.setup.turn], f"{self.mover} may not pass now"
        env = environment(BoardWorld(self.solver, self.setup))
        rules = [rule for keyword in PASSES for rule in self.ruleset.rules_of(keyword)]
        reasons = [unmet(evaluator, r, conjuncts_of(r.condition), env, self.setup, text) for r in rules]
        return reasons or [Reason(f"{self.ruleset.name} has no passing")]

    def _the(self, square: int) -> str:
        return described(self.ruleset, self.setup, square)

    def _objections(self) -> list[Reason]:
        if ending := self.referee.stopped_by(self.setup):
            return [Reason(f"the game is over: {ending.label}", ending.span)]
        if self.pattern.written.passes or (self.pattern.may_pass and self.pattern.written.is_coordinates):
            return self._against_passing()
        origins, absence = self._origins()
        if absence:
            return [absence]
        reasons = [reason for route in self.fitting_routes() for reason in self._against(route)]
        self.pattern = self.pattern.first_leg
        if reasons:
            return reasons
        misses = self._misses(origins)
        return self._remarks(origins, misses) + misses

    def _remarks(self, origins: list[tuple[int, int]], misses: list[Reason]) -> list[Reason]:
        """What a player would say first, before any clause is quoted."""
        pattern, starts = self.pattern, {origin for _, origin in origins}
        if pattern.written.takes and not (self.setup.piece_on(pattern.target) or self.ruleset.has_paths):
            name = self.names[pattern.target]
            is_told = any(each.squares == (name,) and not each.failed for each in misses)
            return [] if is_told else [Reason(f"there is nothing to capture on {name}")]
        routes = (played.route for played in self.legal.values())
        return [
            Reason(f"castling is written {pattern.castlings.name(action)}", clause.span)
            for action, clause, *_ in routes
            if clause.partner and action.origin in starts and action.target == pattern.target
        ]

    def _origins(self) -> tuple[list[tuple[int, int]], Reason | None]:
        """The pieces that the move could be about, each as its code and square; or why there is none."""
        pattern, setup, pieces = self.pattern, self.setup, self.ruleset.pieces
        noun = pieces[pattern.kind].noun if pattern.kind else "piece"
        if pattern.written.drop:
            if not self.ruleset.drops:
                return [], Reason(f"{self.ruleset.name} has no drops")
            code = code_of(pattern.kind, setup.turn)
            if code in droppable(self.ruleset, setup):
                return [(code, NOWHERE)], None
            spent = pieces.get(supplies(self.ruleset)[code] >> 1)
            return [], Reason(f"{self.mover} has no {spent.noun if spent else noun} in hand")
        own = self.referee.board_movers(setup)
        if pattern.written.castles:
            found = [each for each in own if self.ruleset.piece_of(each[0]).castles]
            return found, None if found else Reason(f"no such piece: {self.mover} has none that castles")
        found = [(code, at) for code, at in own if pattern.may_mean(code >> 1) and pattern.origins >> at & 1]
        if found:
            return found, None
        file, rank = pattern.written.file, pattern.written.rank
        place = file + rank if file and rank else f"the {file}-file" if file else f"rank {rank}"
        where = f" on {place}" if file or rank else ""
        if self.ruleset.board.by_name.get(file + rank) in setup.squares_of(1 - setup.turn):
            where += f"; it is {self.mover}'s move"
        return [], Reason(f"no such piece: {self.mover} has no {noun}{where}")

    def _against(self, route: Route) -> list[Reason]:
        """Why a route that its clause allows is not the legal move that was written."""
        name, against = self.names[route.action.target], self.objections.against
        landings = self.referee.landings(self.setup, route)
        plays = [played for each in landings for played in self.referee.outcomes(self.setup, each)]
        if plays and self.ruleset.has_paths:
            paths = sorted({coordinates(self.ruleset, each.action) for each in plays})
            plays = [each for each in plays if self.pattern.fits(each.action)]
            if not plays:
                text = f"with its further legs, the move to {name} is {listed(paths, 'or', _MOST_CHOICES)}"
                rule = next(rule for rule in self.ruleset.stages if rule.repeats)
                return [Reason(text, rule.span, squares=(name,))]
        fitting, view = self._fitting(plays), self.ruleset.board.views[self.setup.turn]
        wish = wished_square(self.ruleset, view, self.pattern)
        if plays and all(each.action.lands == route.action.code for each in plays):
            entrant = wished_entrant(self.ruleset, self.pattern)
            wish, fitting = (entrant, plays) if entrant else (wish, fitting)
        if wish and fitting:
            wished = list(filter(wish.is_met, fitting))
            if not wished and not all(map(against, fitting)):
                return [not_offered(Story(self.solver, fitting[0]), wish)]
            fitting = wished or fitting
        if not fitting:
            sound = [] if self.pattern.promotion else [each for each in plays if not against(each)]
            if plays and not sound and not self.pattern.promotion:
                return against(plays[0])
            return [self._no_landing(route, sound)]
        verdicts = list(map(against, fitting))
        refused = list(dict.fromkeys(tuple(verdict) for verdict in verdicts if verdict))
        reasons = [reason for verdict in refused[:_MOST_CHOICES] for reason in verdict]
        if all(verdicts):
            return reasons + [Reason("its other choices are illegal too")] * (len(refused) > _MOST_CHOICES)
        if self.pattern.written.takes and not fitting[0].victims:
            return [Reason(f"there is nothing to capture on {name}", route.clause.span, squares=(name,))]
        exact = [text for text, other in self.legal.items() if self.pattern.fits(other.action)]
        text = f"the move to {name} is written {listed(exact, 'or', _MOST_CHOICES)}"
        return [Reason(text, route.clause.span, squares=(name,)), *reasons]

    def _fitting(self, plays: list[Played]) -> list[Played]:
        """The outcomes that promote as written."""
        pattern = self.pattern
        by_plus = [each for each in plays if coordinates(self.ruleset, each.action).endswith("+")]
        if pattern.written.plus and by_plus:
            return by_plus
        return [s for s in plays if pattern.fits_promotion(s.action)] or plays * pattern.may_omit_promotion

    def _no_landing(self, route: Route, sound: list[Played]) -> Reason:
        """Why a route can't end as the piece that was written, though it can as in `sound`."""
        pattern, piece = self.pattern, self.ruleset.piece_of(route.action.code)
        if pattern.written.promotes:
            return Reason(f"the {piece.noun} can't promote by this move", piece.heading)
        if sound:
            example = coordinates(self.ruleset, sound[0].action)
            text = f"the {piece.noun} must promote: name its new piece, as in {example}"
            return Reason(text, piece.promotions[0].span)
        return no_landing(self.solver, self.setup, route.action, pattern.promotion)

    def _misses(self, origins: list[tuple[int, int]]) -> list[Reason]:
        """The pieces that came nearest, and what stopped each."""
        best: dict[int, Miss] = {}
        for code, origin in origins:
            sources, miss = MoveSources(self.solver, self.setup, code, origin), None
            if not self.pattern.written.castles:
                if barrier := sources.barrier(self.pattern.target):
                    return [barrier]
                miss = sources.nearest_miss(self.pattern.target)
            if miss := nearest([miss, *self._castlings(sources)]):
                best[origin] = miss
        if not best:
            return [self._no_such_move(*origins[0])]
        ranked = sorted(best, key=lambda origin: best[origin].progress, reverse=True)
        stage = best[ranked[0]].progress[0]
        near = [origin for origin in ranked if best[origin].progress[0] == stage]
        near.sort(key=lambda origin: self.ruleset.board.distance(origin, self.pattern.target))
        return [best[origin].reason for origin in near[: 3 if stage else 2]]

    def _castlings(self, sources: MoveSources) -> Iterator[Miss]:
        """How near the piece came to each castling that the written move could be."""
        unexplained = Miss((0, 0), no_such_move(self.ruleset.piece_of(sources.code)))
        for clause in self.solver.clauses(sources.code, sources.origin):
            if not clause.partner:
                continue
            ways = self.grounder.clause_ways(sources.code, sources.origin, clause, 0)
            for target in sorted({way.action.target for way in ways if self.pattern.fits(way.action)}):
                progress, reason = sources.miss(sources.own, clause, target) or unexplained
                yield Miss(progress, sources.barrier(target) or reason)

    def _no_such_move(self, code: int, origin: int) -> Reason:
        piece = self.ruleset.piece_of(code)
        if not self.pattern.written.castles:
            return no_such_move(piece)
        castling = next((clause.span for clause in piece.clauses if clause.partner), None)
        is_unmoved = self.setup.unmoved >> origin & 1
        cause = "there is no such castling" if is_unmoved else f"the {piece.noun} has moved"
        return Reason(f"{cause}: it can't castle from {self.names[origin]}", castling)
