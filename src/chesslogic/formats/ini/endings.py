"""How the game ends. Of two mechanics that both end it, the later one decides."""

from chesslogic.formats.betza.steps import steps_text
from chesslogic.formats.ini.draft import ENDINGS, RuleDraft
from chesslogic.formats.ini.effects import groups_of
from chesslogic.formats.ini.options import ANY, CHOICES, mobility
from chesslogic.formats.ini.types import TYPES, Type
from chesslogic.formats.rule_text import among, both, by_side, for_sides, holds, listed

_OPPOSITE = {"win": "loss", "loss": "win", "draw": "draw"}
_TIMES = {2: "twofold", 3: "threefold", 4: "fourfold", 5: "fivefold"}
_LINES = {"connectHorizontal": [(1, 0)], "connectVertical": [(0, 1)], "connectDiagonal": [(1, 1), (1, -1)]}
_COUNTED = {"pawns": Type.PAWN, "rooks": Type.ROOK, "khons": Type.SILVER, "knights": Type.KNIGHT}
_CHASERS = {"chariots": Type.ROOK, "cannons": Type.CANNON, "horses": Type.HORSE, "advisors": Type.FERS}
_CHASERS |= {"elephants": Type.ELEPHANT, "soldiers": Type.SOLDIER}
"""These two have the parameters of mechanics/move_count and mechanics/chase."""
_MORE_PIECES = "count(friend(s) for s in pieces) - count(enemy(s) for s in pieces)"


class Endings:
    def __init__(self, draft: RuleDraft) -> None:
        self.draft, self.pieces, self.variant = draft, draft.pieces, draft.variant

    def add(self) -> None:
        self._add_mates()
        self._add_counts()
        self._add_repetition()
        self._add_connections()
        self._add_standstills()
        self._add_checks()
        self._add_flag()
        self._add_extinction()

    def _result(self, option: str) -> str:
        if self.variant.word(option) == "none":
            raise self.variant.refusal(f"{option} takes win, loss or draw, not 'none'", option)
        return self.variant.word(option)

    def _level(self, label: str, *tests: str, manner: str = "") -> None:
        """A draw, unless material decides it."""
        draft, counting = self.draft, self.variant.word("materialCounting")
        cases = {"draw": ""}
        if counting.endswith("drawodds"):
            sides = ("playing_white", "not playing_white")
            cases = dict(zip(("win", "loss"), sides[:: 1 if counting[0] == "w" else -1], strict=True))
        elif counting == "unweighted":
            draft.let("lead", _MORE_PIECES)
            cases = {"win": "lead > 0", "loss": "lead < 0", "draw": "lead == 0"}
        elif counting == "janggi":
            worth = [(self.pieces.named(t), TYPES[t].points) for t in self.pieces.types if TYPES[t].points]
            points = "".join(f"{points} if {holds('s', names)} else " for names, points in worth)
            lead = f"sum(({points}0) * (1 if white(s) else -1) for s in pieces)"
            draft.let("ahead", f"({lead} > 1) == playing_white")
            cases = {"win": "ahead", "loss": "not ahead"}
        for result, test in cases.items():
            self.draft.end(result, label, *tests, test, manner=manner)

    def _end_or_level(self, result: str, label: str, *tests: str, level: str = "") -> None:
        if result == "draw":
            self._level(label, *tests, manner=level)
        else:
            self.draft.end(result, label, *tests)

    def _add_mates(self) -> None:
        draft, variant, stalemate = self.draft, self.variant, self._result("stalemateValue")
        self.draft.end(self._result("checkmateValue"), "checkmate", "mate")
        if variant.flag("stalematePieceCount") and stalemate != "draw":
            draft.let("lead", _MORE_PIECES)
            self.draft.end(stalemate, "stalemate", "stalemate", "lead < 0")
            self.draft.end(_OPPOSITE[stalemate], "stalemate", "stalemate", "lead > 0")
            is_even = variant.word("materialCounting") == "unweighted"
            (draft.end if is_even else self._end_or_level)("draw", "stalemate", "stalemate", "lead == 0")
        else:
            self._end_or_level(stalemate, "stalemate", "stalemate")
        if variant.flag("shatarMateRule"):
            strong = self.pieces.list_of(Type.KNIGHT, Type.ROOK, Type.BERS)
            draft.use("shak", strong=strong, knights=self.pieces.list_of(Type.KNIGHT))

    def _add_counts(self) -> None:
        draft, pieces, variant = self.draft, self.pieces, self.variant
        if moves := variant.number("nMoveRule"):
            self._level(f"{moves}-move rule", f"clock >= {2 * moves}", manner="claim ")
        zeroing = [self._zeroing(each) for each in pieces.types]
        # A promotion needs no mention where all the piece's moves zero the clock.
        others = [(t, s) for t in pieces.types for s in (0, 1) if self._zeroes(t, s) != self._moving(t)]
        promotion = "promotion" * any(pieces.becomes(*each) for each in others)
        if variant.flag("pieceDemotion"):
            pawns = [t for t, side in others if pieces.pawn_promotions(t, side)]
            promotion = f"promotion and {among('mover', pieces.named(*pawns))}" if pawns else ""
        tests = ["capture", "drop" * variant.flag("pieceDrops"), promotion, *zeroing]
        draft.rule(f"reset clock if {' or '.join(filter(None, tests))}", heading=ENDINGS)
        if (counting := variant.word("countingRule")) != "none":
            style = CHOICES["countingRule"].split().index(counting)
            draft.use("move_count", style=style, **{name: pieces.list_of(t) for name, t in _COUNTED.items()})

    def _zeroing(self, piece_type: str) -> str:
        sides = [side for side in (0, 1) if self._zeroes(piece_type, side)]
        return both(for_sides(sides), self._zeroes(piece_type, sides[0])) if sides else ""

    def _moving(self, piece_type: str) -> str:
        return among("mover", self.pieces.named(piece_type))

    def _zeroes(self, piece_type: str, side: int) -> str:
        """Its moves that zero the clock: those that no quiet move of its own undoes. Empty if there are none."""
        if piece_type not in self.variant.types("nMoveRuleTypes", side):
            return ""
        quiet = self.pieces.quiet_offsets(piece_type)
        steps = quiet | self.pieces.quiet_offsets(piece_type, initial=True)
        undone = {(-x, -y) for x, y in quiet} & steps
        if undone == steps:
            return ""
        test = f"to - from not in {steps_text(undone, self.draft.turned)}" if undone else ""
        return both(self._moving(piece_type), test)

    def _add_repetition(self) -> None:
        draft, pieces, variant = self.draft, self.pieces, self.variant
        times = variant.number("nFoldRule")
        if not times:
            return
        times = max(times, 2)
        label, repeated = f"{_TIMES.get(times, f'{times}-fold')} repetition", f"repetitions >= {times}"
        result, plain = self._result("nFoldValue"), ""
        if variant.flag("perpetualCheckIllegal") and Type.KING in pieces.types:
            draft.end("win", "perpetual check", repeated, "checked_throughout", "not checking_throughout")
            draft.end("loss", "perpetual check", repeated, "checking_throughout", "not checked_throughout")
            plain = "not checked_throughout and not checking_throughout"
        if variant.flag("nFoldValueAbsolute") and result != "draw":
            self.draft.end(result, label, repeated, plain, "playing_white")
            self.draft.end(_OPPOSITE[result], label, repeated, plain, "not playing_white")
        else:
            self._end_or_level(result, label, repeated, plain * (result != "draw"), level="claim ")
        if variant.word("chasingRule") == "axf":
            kinds = {name: pieces.list_of(each) for name, each in _CHASERS.items()}
            draft.use("chase", **kinds, times=times if times != 3 else None)
        if variant.flag("moveRepetitionIllegal"):
            palace = variant.region(mobility(Type.KING, 1)) or variant.squares
            regions = {each: variant.region(mobility(each, 0)) for each in pieces.types}
            exempt = [each for each, region in regions.items() if region and not region & palace]
            draft.use("move_repetition", exempt=pieces.list_of(*exempt))

    def _add_standstills(self) -> None:
        draft, variant = self.draft, self.variant
        if variant.flag("bikjangRule"):
            draft.use("facing")
            self._level("bikjang", "facing_twice")
        passers = (variant.flag("pass", side) or variant.flag("passOnStalemate", side) for side in (0, 1))
        if all(passers) and not variant.flag("wallOrMove"):
            draft.use("passes")
            self._level("two passes", "both_passed")
        if variant.flag("adjudicateFullBoard"):
            self._level("a full board", "not any(empty(s) for s in squares)")

    def _add_checks(self) -> None:
        if self.variant.flag("checkCounting"):
            most = max(*self.pieces.start.checks, 1)
            self.draft.rule(f"counter checks to {most} if {self.draft.gives_check}", heading=ENDINGS)
            self.draft.end("loss", f"{most} checks" if most > 1 else "check", f"checks.theirs == {most}")

    def _add_connections(self) -> None:
        draft, variant = self.draft, self.variant
        steps = [step for option, steps in _LINES.items() if variant.flag(option) for step in steps]
        kinds = None if variant.is_any("connectPieceTypes") else draft.kinds("connectPieceTypes")
        sizes = {"row": "connectN", "block": "connectNxN", "in_line": "collinearN"}
        if any(map(variant.number, sizes.values())) and kinds != []:
            result = self._result("connectValue")
            draft.use(
                "connection",
                **{name: variant.number(option) or None for name, option in sizes.items()},
                steps=None if len(steps) == 4 else steps,
                kinds=kinds and listed(kinds),
                result=None if result == "win" else result.upper(),
            )
        starts, ends = (draft.region(f"connectRegion{number}")[::-1] for number in (1, 2))
        if any(starts[side] and ends[side] for side in (0, 1)) and kinds != []:
            blacks = [(-x if draft.turned else x, -y) for x, y in steps]
            seen = by_side(str(steps), str(blacks))
            stones = f"[s for s in pieces if {both('enemy(s)', holds('s', kinds) if kinds else '')}]"
            seen, stones = draft.let("ONWARD", seen), draft.let("enemy_stones", stones)
            chain = f"linked({draft.zone('EnemyStart', starts)}, {stones}, {seen})"
            result = _OPPOSITE[self._result("connectValue")]
            note = "# As in Fairy-Stockfish, a chain is followed in these directions only, and never back.\n"
            goal = draft.zone("EnemyEnd", ends)
            self.draft.end(result, "a chain", f"any(s in {goal} for s in {chain})", manner=note)

    def _add_flag(self) -> None:
        draft, variant, goal = self.draft, self.variant, self.draft.region("flagRegion")
        is_any = [variant.is_any("flagPiece", side) for side in (0, 1)]
        kinds = [[] if is_any[s] else self.pieces.named(*variant.types("flagPiece", s)) for s in (0, 1)]
        goal = [goal[side] if kinds[side] or is_any[side] else frozenset() for side in (0, 1)]
        if not any(goal):
            return
        if not all(goal):
            kinds = [kinds[0 if goal[0] else 1]] * 2
        is_usual = goal == draft.rank_of(variant.ranks)
        is_mirrored = {(file, variant.ranks + 1 - rank) for file, rank in goal[0]} == goal[1]
        needed = variant.number("flagPieceCount")
        by_kings = all(variant.word("flagPiece", side) == Type.KING for side in (0, 1))
        draft.use(
            "flag",
            kinds=by_side(*map(listed, kinds)) if any(kinds) else None,
            enemy_kinds=by_side(*map(listed, kinds[::-1])) if kinds[0] != kinds[1] else None,
            goal=None if is_usual else draft.zone("Goal", goal),
            enemy_goal=None if is_mirrored else draft.zone("EnemyGoal", goal[::-1]),
            needed=needed if needed > 1 else None,
            blocked=variant.flag("flagPieceBlockedWin") or None,
            safe=variant.flag("flagPieceSafe") or None,
            reply=variant.flag("flagMove") or None,
            race=(by_kings and variant.flag("flagMove")) or None,
        )

    def _add_extinction(self) -> None:
        draft, pieces, variant = self.draft, self.pieces, self.variant
        result, is_all = variant.word("extinctionValue"), ANY in variant.values["extinctionPieceTypes"]
        if result == "none" or not variant.types("extinctionPieceTypes"):
            return
        if pieces.last_royals and (pieces.stays_royal or not variant.flag("blastOnCapture")):
            return
        counted = pieces.plain_names(*variant.types("extinctionPieceTypes"))
        draft.use(
            "extinction",
            **({} if is_all else groups_of(draft)),
            left=variant.number("extinctionPieceCount") or None,
            enemy_left=variant.number("extinctionOpponentPieceCount") or None,
            claimed=variant.flag("extinctionClaim") or None,
            result=None if result == "loss" else result.upper(),
            hand=listed(counted) if "hands" in draft.settings else None,
        )
