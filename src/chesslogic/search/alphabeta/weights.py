"""The evaluation's weights, derived from the rules alone."""

from itertools import chain, product
from statistics import median

from chesslogic.compiler.piece_set import promotable
from chesslogic.language.ops import Op
from chesslogic.language.ruleset import EffectRule
from chesslogic.model.board import bits
from chesslogic.model.setup import FIRST_KIND
from chesslogic.model.ways import Effect
from chesslogic.search.alphabeta.evaluation import PieceWeights, SquareWeights, Weights
from chesslogic.search.alphabeta.mobility import Mobility
from chesslogic.search.alphabeta.objectives import Objectives, asks_about

_SMALL, _DEAREST = 160, 3_000
_BURDEN = -100
_FORESIGHT = 20
"""The plies that a search is taken to look ahead."""
_LOOKING_BACK = (Op.REPETITIONS, Op.CYCLE, Op.CHECKED_THROUGHOUT, Op.CHECKING_THROUGHOUT, Op.AGO, Op.LATEST)
_FLAGGING = (Effect.GIVE, Effect.STRIP)
_LAST_PIECE, _FULL_COUNT, _GOAL = 900, 1_200, 320


def piece_worths(mobility: Mobility) -> tuple[dict[int, float], int]:
    """By the kernel's kind, in hundredths of a pawn; and what a `value` of 1 counts as.

    A piece with no `value` is estimated from its ways, on the scale of those that have one.
    """
    piece_set = mobility.compiled.piece_set
    bare = {kind: mobility.estimate(kind) for kind in piece_set.pieces}
    estimates, given = {}, {}
    for kind, piece in piece_set.pieces.items():
        best = max((bare[piece_set.own_kinds[each]] for each in promotable(piece, piece_set)), default=0)
        estimates[kind] = bare[kind] + max(0, min(bare[kind] / 4, (best - bare[kind]) / 8))
        if "value" in piece.details:
            given[kind] = int(piece.details["value"])
    ratio = median([100 * value / estimates[kind] for kind, value in given.items() if value > 0] or [1])
    unit = 100 if ratio < 3 else max(1, round(100 / ratio))
    worths = {kind: estimate * ratio * unit / 100 for kind, estimate in estimates.items()}
    worths |= {kind: value * unit for kind, value in given.items()}
    return {kind: min(_DEAREST, worth) for kind, worth in worths.items()}, unit


class WeightFinder:
    def __init__(self, mobility: Mobility, objectives: Objectives) -> None:
        self.mobility, self.objectives, self.game = mobility, objectives, mobility.game
        self.piece_set, self.ruleset = mobility.compiled.piece_set, mobility.compiled.ruleset
        self.worths, self.unit = piece_worths(mobility)
        self.is_burden = objectives.material_is_a_burden()
        effects = {rule.effect for rule in self.ruleset.effects()}
        self.recycles = self.game.has_drops and Effect.TAKE in effects
        if self.recycles:  # Any piece in hand goes anywhere, so the strong ones count for less.
            self.worths = {kind: worth * 1500 / (1400 + worth) for kind, worth in self.worths.items()}
        codes = self.piece_set.ruleset_codes
        self.goals = {code: objectives.goals(codes[code], mobility.squares(code)) for code in mobility.codes}
        self.lives_by_moving = bool(objectives.stalemate) and not (self.game.royal_kinds or objectives.vital)
        self.flips = not self.game.royal_kinds and Effect.FLIP in effects
        self.near = self._within(1)
        unused = [PieceWeights(*[0] * len(PieceWeights.__slots__))] * (2 * FIRST_KIND)
        self.roles = [*unused, *map(self._piece_weights, mobility.codes)]

    def _is_king(self, code: int) -> bool:
        own = self.piece_set.ruleset_codes[code]
        is_last = own in self.objectives.vital and self.objectives.base.cells.count(own) == 1
        return self.game.is_royal[code >> 1] or is_last

    def _piece_weights(self, code: int) -> PieceWeights:
        mobility, piece = self.mobility, self.piece_set.pieces[code >> 1]
        worth, freedom = round(self.worths[code >> 1]), mobility.freedom(code)
        is_small = worth <= _SMALL and not piece.royal
        is_officer = not is_small and not piece.royal
        closeness = (2 if freedom < 7 else 1) if is_officer else 3 * (is_small and not piece.promotions)
        reaches = (mobility.reach(code, square) for square in mobility.squares(code))
        return PieceWeights(
            worth=0 if piece.royal else _BURDEN if self.is_burden else worth,
            in_hand=_BURDEN if self.is_burden else worth + 15 if self.recycles else worth - 40,
            scarcity=_LAST_PIECE
            * (self.piece_set.ruleset_codes[code] in self.objectives.vital and not piece.royal),
            is_small=is_small,
            phase_weight=worth * is_officer,
            mobility=160 if self.lives_by_moving else round(150 / (1 + freedom) ** 0.5) * is_officer,
            usual_moves=round(0.6 * freedom),
            closeness=0 if self.is_burden else closeness * (1 + self.recycles),
            is_divergent=any(each.quiet != each.takes or each.moves != each.captures for each in reaches),
        )

    def _span(self, code: int, square: int) -> int:
        """Where a small enemy could block or take a piece with one road ahead; 0 if it has many."""
        road, span = [square], 0
        for each in road:
            reach = self.mobility.reach(code, each)
            span |= reach.quiet | reach.takes
            road += [s for s in bits(reach.quiet & self.game.standing[code]) if s not in road]
            if len(road) > max(self.game.files, self.game.ranks):
                return 0
        return span

    def _square_weights(self, code: int) -> list[SquareWeights]:
        mobility, game = self.mobility, self.game
        weights, piece = self.roles[code], self.piece_set.pieces[code >> 1]
        reaches = {square: mobility.reach(code, square) for square in mobility.squares(code)}
        goals, freedom = self.goals[code], mobility.freedom(code)
        next_to_goal = (s for s, reach in reaches.items() if (reach.quiet | reach.takes) & goals)
        to_goal = mobility.distances(code, next_to_goal)
        to_promotion = mobility.distances(code, (s for s, reach in reaches.items() if reach.promoting))
        becomes = (self.worths[self.piece_set.own_kinds[kind]] for kind in promotable(piece, self.piece_set))
        gain = 0 if self.is_burden else max(0, max(becomes, default=0) - weights.worth)
        both = weights.worth + weights.closeness * max(game.files, game.ranks) * 0.6
        by_square = [SquareWeights(weights.worth, weights.worth, 0, 0)] * game.stride
        for square in bits(game.standing[code]):
            like = mobility.stand_in(square)
            opening, endgame = self._placing(code, square, reaches[like].freedom - freedom)
            passed_bonus, span = 0.0, 0
            if like in to_promotion:
                nearness = 0.55 ** (to_promotion[like] - 1)
                endgame += 0.07 * gain * nearness
                opening += 0.04 * gain * nearness**2
                span = self._span(code, square) if mobility.is_whole and weights.is_small else 0
                passed_bonus = 0.17 * gain * nearness * bool(span)
            if goals:
                moves = 0 if goals >> like & 1 else to_goal.get(like, game.ranks)
                progress = _GOAL * 0.55 ** max(0, moves - 1) + 10 * (game.ranks - moves)
                opening, endgame = opening / 2 + progress * 0.7, endgame + progress
            early, late = round(both + opening), round(both + endgame)
            by_square[square] = SquareWeights(early, late, round(passed_bonus), span)
        return by_square

    def _placing(self, code: int, square: int, extra_freedom: float) -> tuple[float, float]:
        """What a square is worth to a piece, early and late in the game."""
        game, weights, piece = self.game, self.roles[code], self.piece_set.pieces[code >> 1]
        file, rank = self.ruleset.board.views[code & 1].pairs[square]
        across = _centrality(file, game.files, game.wraps_files)
        along = _centrality(rank, game.ranks, game.wraps_ranks)
        central = (across + along) / 2 - 0.45
        if self._is_king(code):
            return -30 * min(3, rank - 1) - 45 * piece.castles * (across > 0.6), 70 * central
        if self.flips:  # A piece with few neighbours is likely to stay its side's.
            safety = weights.worth * (9 - self.near[square].bit_count()) ** 3 / 20
            return safety, safety
        if self.is_burden:
            return 0, 0
        if weights.is_small and piece.promotions:
            advance = min(rank - 2, game.ranks // 2 - 2)
            return 20 * extra_freedom + advance * (22 * across**2 - 4), 3 * rank
        if weights.is_small:
            return 30 * extra_freedom + 20 * central, 30 * extra_freedom + 20 * central
        is_light = weights.worth < 450
        both = 0.07 * weights.worth + 3 * extra_freedom
        return both + is_light * (24 * central - 12 * (rank == 1)) + 6 * across, both + 20 * central

    def _within(self, steps: int) -> list[int]:
        view, offsets = self.ruleset.board.views[0], list(product(range(-steps, steps + 1), repeat=2))
        return [view.mask((file + x, rank + y) for x, y in offsets) for file, rank in view.pairs]

    def weights(self) -> Weights:
        ruleset, game, objectives, own = self.ruleset, self.game, self.objectives, self.piece_set.own_codes
        altering = [rule.mode for rule in ruleset.after if _alters(rule.effects)]
        altering += [rule.stage for rule in ruleset.stages if _alters(rule.effects)]
        alters_quietly = bool(set(altering) - {"after capture"})
        # A win that must be claimed is too rare to shape the whole search.
        ends_outright = any(not ending.claimed for ending in objectives.by_position)
        ends_quietly = any(self.goals.values()) or (ends_outright and not objectives.vital)
        start = [own[code] for code in (*objectives.base.cells, *objectives.base.hands) if code in own]
        unused = [SquareWeights(0, 0, 0, 0)] * (2 * FIRST_KIND * game.stride)
        return Weights(
            unit=self.unit,
            is_burden=self.is_burden,
            is_sharp=ends_quietly or alters_quietly or self.lives_by_moving or self.is_burden,
            trades_plainly=not self.is_burden and not game.preferences and (game.chooses or not altering),
            needs_mate=all(ending.condition.core.op == Op.MATE for ending in objectives.decisive)
            and not game.has_drops,
            fears_stalemate=self.lives_by_moving,
            reads_clock=asks_about(ruleset.endings, Op.CLOCK),
            late_clock=objectives.clock_limit() - _FORESIGHT,
            counts_moves=asks_about(ruleset.endings, Op.MOVE_NUMBER, Op.PLIES),
            has_deadline=asks_about(objectives.decisive, Op.CLOCK, Op.MOVE_NUMBER, Op.PLIES),
            history_decides=asks_about(objectives.decisive, *_LOOKING_BACK),
            has_favour=bool(ruleset.rules_of("favour")),
            full_phase_weight=max(1, sum(self.roles[code].phase_weight for code in start) * 7 // 8),
            roles=self.roles,
            counters=[_FULL_COUNT * objectives.counter(index) for index in range(game.counter_count)],
            near=self.near,
            around=[wide & ~narrow for wide, narrow in zip(self._within(2), self.near, strict=True)],
            by_square=[*unused, *chain.from_iterable(map(self._square_weights, self.mobility.codes))],
        )


def _centrality(at: int, length: int, wraps: bool) -> float:
    return 1.0 if wraps or length < 3 else 1 - abs(2 * at - length - 1) / (length - 1)


def _alters(effects: tuple[EffectRule, ...]) -> bool:
    return any(each.effect.alters_the_board and each.effect not in _FLAGGING for each in effects)
