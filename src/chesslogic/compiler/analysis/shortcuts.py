"""Which plain moves need not be played out, derived from what each rule reads and writes.

The kernel takes a plain move for legal if it leaves no threat on a royal piece. That is right where no side effect
of a whole-game rule changes the threats (`side_effects`), and where the bans can't tell the move from one that changed
nothing. A *sample* of such a move is then put to the bans once for the position, in place of each move.
"""

from collections.abc import Callable, Sequence
from enum import Enum
from typing import NamedTuple

from chesslogic.compiler.analysis.borrowed_moves import has_own_sources
from chesslogic.compiler.analysis.dependence import Dependence, DependenceFinder, Facts, may_hold, settled
from chesslogic.compiler.analysis.side_effects import (
    JUDGES,
    Guard,
    SideEffect,
    free_choice,
    guards_of,
    is_always_legal,
    marks_only_the_mover,
    side_effects_of,
)
from chesslogic.compiler.piece_set import PieceSet, promotable
from chesslogic.kernel.game_data import ByKind, GameData
from chesslogic.kernel.move_encoding import move_of, record_of
from chesslogic.language.analysis import is_total
from chesslogic.language.ruleset import Clause, Piece, Rule, StageRule, codes_of
from chesslogic.model.setup import FIRST_KIND
from chesslogic.solver.evaluator import Evaluator


class Manner(Enum):
    QUIET = "quiet"
    CAPTURE = "capture"
    DROP = "drop"


class Verdict(NamedTuple):
    """About the plain moves of one kind in one manner."""

    tries: bool
    """Each must be played out."""
    is_guarded: bool = False
    """Only where the early part of some rule's guard holds."""
    may_be_spared: bool = False
    """Whether that can be false."""
    side_effect: SideEffect = SideEffect.NONE
    check_matters: bool = False
    """Those that might give check must be."""
    safety_matters: bool = False
    sample: frozenset[tuple[str, object]] | None = None
    """The facts by which the bans could tell it from another sample; None if they need no asking."""


class ShortcutFinder:
    def __init__(
        self,
        piece_set: PieceSet,
        evaluators: Sequence[Evaluator],
        restrained_singly: list[Rule],
        guarded_by_target: list[Guard],
    ) -> None:
        self.piece_set, self.ruleset, self.evaluators = piece_set, piece_set.ruleset, evaluators
        self.restrained_singly = restrained_singly
        others = [guard for guard in guards_of(self.ruleset) if guard not in guarded_by_target]
        self.early_parts = [guard.early for guard in others if guard.early or not guard.ban]
        self.guarded_bans = [guard.ban for guard in guarded_by_target + [g for g in others if g.early]]

    def _facts(self, piece: Piece, manner: Manner) -> Facts:
        facts = {"mover": piece.kind, "capture": manner is Manner.CAPTURE, "drop": manner is Manner.DROP}
        facts |= {} if piece.promotions and manner is not Manner.DROP else {"promotion": False}
        facts |= {} if piece.borrowings else {"moving_as": piece.kind}
        return facts | {"castling": False, "passing": False}

    def _side_effects(self, facts: Facts) -> SideEffect:
        first, second = (side_effects_of(evaluator, facts) for evaluator in self.evaluators)
        return first | second

    def _may_hold(self, rules: list[Rule], **facts: object) -> bool:
        return may_hold((rule.condition for rule in rules), self.evaluators, facts)

    def _restrainable(self, piece: Piece, *manners: Manner) -> bool:
        restraints = self.piece_set.restraints
        return any(self._may_hold(restraints, **self._facts(piece, m), threat=False) for m in manners)

    def _verdict(self, piece: Piece, manner: Manner) -> Verdict:
        facts = {**self._facts(piece, manner), "threat": False}
        side_effect = self._side_effects({**facts, "promotion": False})
        if is_always_legal(self.piece_set):
            side_effect &= SideEffect.DECIDES
        if manner is Manner.DROP and side_effect & ~SideEffect.MARKS:
            side_effect |= SideEffect.ANY
        bans = self.ruleset.rules_of("forbid")
        banned = self._of_bans(piece, manner, facts, bans)
        if banned.tries:
            banned = self._of_bans(
                piece, manner, facts, [ban for ban in bans if ban not in self.guarded_bans]
            )
            side_effect |= SideEffect.ANY
        if banned.tries or (piece.royal and manner is Manner.DROP):
            return Verdict(True)
        # The bans were judged as if the mover stayed what it was.
        is_judged = bool(side_effect & ~SideEffect.MARKS) and any(map(self.ruleset.rules_of, JUDGES))
        if is_judged or side_effect & (SideEffect.ANY | SideEffect.DECIDES):
            guards = [
                settled(guard, evaluator, facts) if guard else True
                for guard in self.early_parts
                for evaluator in self.evaluators
            ]
            return banned._replace(tries=True, is_guarded=True, may_be_spared=True not in guards)
        check_matters = banned.check_matters or SideEffect.CHECKING in side_effect
        return banned._replace(side_effect=side_effect, check_matters=check_matters)

    def _promotion_has_side_effects(self, piece: Piece) -> bool:
        """Whether promoting may set off more than the same move would without."""
        facts = [{**self._facts(piece, m), "promotion": True} for m in (Manner.QUIET, Manner.CAPTURE)]
        rules: list[StageRule | Clause] = [*self.ruleset.stages, *self.ruleset.after]
        nodes = (node for rule in rules for node in rule.nodes())
        reads_promotion = any("promotion" in node.free for node in nodes)
        return bool(piece.promotions) and reads_promotion and any(self._side_effects(each) for each in facts)

    def _of_bans(self, piece: Piece, manner: Manner, facts: Facts, forbidding: list[Rule]) -> Verdict:
        ruleset = self.ruleset
        moved = codes_of([piece.kind, *promotable(piece, self.piece_set)])
        check_matters = safety_matters = False
        read: set[str] | None = None
        for side, evaluator in enumerate(self.evaluators):
            reader, found = DependenceFinder(self.evaluators, side, 1 - side, facts), Dependence()
            if ruleset.rules_of("check") and not ruleset.rules_of("legal"):
                found |= reader.of_check(side)
            for keyword in ("legal", "forbid"):
                for rule in forbidding if keyword == "forbid" else ruleset.rules_of(keyword):
                    value = settled(rule.condition, evaluator, facts)
                    if value == (keyword == "forbid"):
                        return Verdict(True)
                    if value is None:
                        found |= reader.dependence(rule.condition)
                        read = {*(read or ()), *rule.condition.free}
            changed = moved & ruleset.side_codes[side]
            if manner is Manner.CAPTURE:
                victims = -1 if "neutral" in ruleset.attributes else ruleset.side_codes[1 - side]
                changed |= victims & ~ruleset.royal_code_set & ~1
            if found.codes & changed:
                return Verdict(True)
            safety_matters |= bool(found.threats_on >> side & 1)
            check_matters |= bool(found.threats_on >> 1 - side & 1)
        bans = [*ruleset.rules_of("legal"), *ruleset.rules_of("forbid")]
        if read is not None and not all(is_total(rule.condition) for rule in bans):
            return Verdict(True)  # A sample is no real move, so a ban might have no value for it.
        sample = None if read is None else frozenset((name, facts.get(name)) for name in read)
        return Verdict(False, check_matters=check_matters, safety_matters=safety_matters, sample=sample)

    def apply_to(self, game: GameData) -> None:
        ruleset, pieces = self.ruleset, self.piece_set.pieces
        manners = [manner for manner in Manner if ruleset.drops or manner is not Manner.DROP]
        verdicts = {(kind, m): self._verdict(piece, m) for kind, piece in pieces.items() for m in manners}
        quiet, captures, drops = (
            {kind: verdicts.get((kind, m), Verdict(False)) for kind in pieces} for m in Manner
        )
        on_board = {kind: (quiet[kind], captures[kind]) for kind in pieces}
        side_effects = {kind: a.side_effect | b.side_effect for kind, (a, b) in on_board.items()}
        altered_by_promotion = {kind for kind in pieces if self._promotion_has_side_effects(pieces[kind])}

        def by_kind(holds: Callable[[int], object]) -> ByKind:
            return (False,) * FIRST_KIND + tuple(bool(holds(kind)) for kind in pieces)

        def alters(manner: Manner) -> ByKind:
            return by_kind(lambda k: self._side_effects(self._facts(pieces[k], manner)))

        def is_guarded(both: tuple[Verdict, Verdict]) -> bool:
            return any(v.may_be_spared for v in both) and all(v.is_guarded or not v.tries for v in both)

        game.must_play_quiet = by_kind(lambda k: quiet[k].tries), by_kind(lambda k: drops[k].tries)
        game.must_play_captures = by_kind(lambda k: captures[k].tries)
        game.is_guarded = (
            by_kind(lambda k: is_guarded(on_board[k])),
            by_kind(lambda k: drops[k].may_be_spared),
        )
        game.flips = by_kind(lambda k: SideEffect.FLIPS in side_effects[k])
        game.must_play_tied = by_kind(lambda k: side_effects[k] & ~SideEffect.MARKS & ~SideEffect.CHECKING)
        checks = by_kind(lambda k: quiet[k].check_matters or captures[k].check_matters)
        game.check_matters = checks, by_kind(lambda k: drops[k].check_matters)
        game.any_check_matters = any(checks)
        game.must_play_promotions = by_kind(
            lambda k: pieces[k].royal or k in altered_by_promotion or checks[k] or game.flips[k]
        )
        game.alters_quiet = alters(Manner.QUIET), alters(Manner.DROP)
        game.alters_captures = alters(Manner.CAPTURE)
        game.drop_sampled = by_kind(lambda k: drops[k].sample is not None)
        game.safety_matters = (
            game.own_check or game.own_legality or any(v.safety_matters for v in verdicts.values())
        )
        samples = {
            verdict.sample: record_of(
                game, move_of(game, 2 * kind, 0, 0), 0 if manner is Manner.CAPTURE else game.size
            )
            for (kind, manner), verdict in verdicts.items()
            if verdict.sample is not None and manner is not Manner.DROP
        }
        game.samples = tuple(samples.values())

        game.restrainable = (
            by_kind(lambda k: self._restrainable(pieces[k], Manner.QUIET, Manner.CAPTURE)),
            by_kind(lambda k: self._restrainable(pieces[k], Manner.DROP)),
        )
        # An open path to a royal piece is then check for certain, and needs no playing out either.
        attacks_are_free = not self._may_hold(
            self.piece_set.restraints, capture=True, drop=False, threat=True
        )
        game.attacks_need_trial = (
            not attacks_are_free or game.obeys or game.lends or ruleset.has_walls or ruleset.has_holes
        )
        exact = attacks_are_free and not (game.own_check or game.own_legality or game.obeys or game.lends)
        exact = exact and not game.moves_enemy_pieces  # Their own king need not be safe.
        # A promotion or a check may set off a rule that makes a move legal, though it is no evasion.
        rescuers = altered_by_promotion | {k for k in pieces if SideEffect.CHECKING in side_effects[k]}
        game.has_exact_evasions = by_kind(lambda k: exact and k not in rescuers), by_kind(lambda _: exact)
        minds_threats = game.safety_matters or game.any_check_matters or game.samples or any(game.flips)
        game.pins_by_sources = (
            game.borrows_or_overlooks
            and not (minds_threats or game.has_neutrals or game.has_drops or game.moves_enemy_pieces)
            and has_own_sources(self.piece_set, self.evaluators)
            and marks_only_the_mover(ruleset, self.evaluators)
        )
        game.chooses_freely = all(free_choice(self.piece_set, evaluator) for evaluator in self.evaluators)
        self._set_selection(game)

    def _set_selection(self, game: GameData) -> None:
        singly, preferences = self.restrained_singly, self.ruleset.rules_of("prefer")
        conditions = [rule.condition for rule in preferences]
        game.restrains_singly = bool(singly)
        game.restrains_quiet_by_target = self._may_hold(singly, capture=False, threat=False)
        game.is_selective = tuple(
            may_hold(conditions, [e], {}) or game.exclusions > 0 for e in self.evaluators
        )
        game.prefers_only_captures = not self._may_hold(preferences, capture=False)
        scores = [node for rule in preferences for node in (rule.condition, rule.measure) if node]
        game.prefers_by_piece = (
            len(preferences) == 1
            and all(node.free <= {"from", "mover", "drop"} and not node.reads for node in scores)
            and not (game.exclusions or game.has_paths or game.has_drops or game.passes)
            and not (game.has_neutrals or game.moves_enemy_pieces)
        )
        game.captures_first = (
            len(preferences) == 1
            and not preferences[0].measure
            and game.prefers_only_captures
            and all(settled(conditions[0], each, {"capture": True}) for each in self.evaluators)
        )
