"""Hands, drops and gating."""

from functools import partial

from chesslogic.formats.ini.draft import HANDS, Region, RuleDraft
from chesslogic.formats.ini.options import sided
from chesslogic.formats.ini.pieces import VariantKind
from chesslogic.formats.ini.types import Type
from chesslogic.formats.rule_text import among, both, by_side, holds, listed, provided
from chesslogic.model.board import Pair

_AROUND = "symmetric(1, 0) + symmetric(1, 1)"
_ENCLOSING = {
    "top": ("a piece falls as far as it can", "not empty(to - (0, 1 if playing_white else -1))"),
    "anyside": ("a piece slides in from an edge", ""),
    "ataxx": ("beside a friend", f"any(friend(to + d) for d in {_AROUND})"),
    "quadwrangle": ("beside a friend", f"any(friend(to + d) for d in {_AROUND})"),
    "snort": ("not beside an enemy", "not any(enemy(to + d) for d in symmetric(1, 0))"),
}


class Drops:
    def __init__(self, draft: RuleDraft) -> None:
        self.draft, self.pieces, self.variant = draft, draft.pieces, draft.variant
        self.region, self.rule = draft.region("dropRegion"), partial(draft.rule, heading=HANDS)
        variant = self.variant
        self.gates = variant.flag("seirawanGating")
        self.has_hands = (variant.flag("pieceDrops") or self.gates) and not variant.flag("freeDrops")
        self._restraints: list[str] = []
        self.takes = self.has_hands and variant.flag("capturesToHand")

    def _is_supplied(self, kind: VariantKind) -> bool:
        """Whether it can ever be dropped."""
        variant = self.variant
        if not variant.flag("pieceDrops") or (kind.base and not variant.flag("dropPromoted")):
            return False
        letter = kind.symbol[-1]
        is_open = any(map(variant.flag, ("capturesToHand", "twoBoards", "freeDrops")))
        return (is_open and kind.type != Type.KING) or letter in self.pieces.start.hand.upper()

    def squares(self, kind: VariantKind, side: int) -> set[Pair]:
        """Where the options about drops let a kind be dropped, whatever the position."""
        variant, held = self.variant, kind.base or kind.type
        squares = set(self.region[side]) if self._is_supplied(kind) else set()
        first = self.draft.rank_of(1)[side]
        if held == Type.PAWN and not variant.flag("promotionZonePawnDrops"):
            squares -= variant.region("promotionRegion", side)
        if held == Type.PAWN and not variant.flag("firstRankPawnDrops"):
            squares -= first
        return squares & first if held == Type.ROOK and variant.flag("sittuyinRookDrop") else squares

    def restrict(self, kind: VariantKind, dropped: Region, standing: Region) -> None:
        """Say what `drops` and `stands` leave unsaid."""
        barred = [self.region[side] & standing[side] - dropped[side] for side in (0, 1)]
        if self._is_supplied(kind) and any(barred):
            where = self.draft.inside("to", barred, f"No{kind.name}Drops")
            test = both("drop", f"mover == {kind.name}", where)
            self._restraints.append(f'restrain "where the {kind.name} may not be dropped" if {test}')

    def add_rules(self) -> None:
        draft, variant = self.draft, self.variant
        holds_kings = variant.flag("blastOnCapture") or "K" in self.pieces.start.hand.upper()
        plain = [kind for kind in self.pieces.kinds[::-1] if not kind.base]
        held = [kind.name for kind in plain if kind.type != Type.KING or holds_kings or kind.symbol != "K"]
        if self.has_hands:
            draft.settings["hands"] = listed(held)
        if variant.flag("pieceDrops"):
            self.rule(f"drops{provided(draft.inside('to', self.region, 'DropZone'))}")
            self.rule(*self._restraints)
            self._add_limits()
            self._add_enclosing()
            if variant.flag("freeDrops"):
                self.rule("supply nothing")
            elif variant.flag("dropPromoted"):
                self.rule("supply unpromoted(mover)")
        if self.takes:
            self._add_takings()
        if variant.flag("twoBoards"):
            draft.words.append("promoted")
        reads_promoted = variant.flag("twoBoards") or (self.takes and self._promotes_pawns())
        if variant.flag("pieceDemotion") and reads_promoted:
            demoted = "promotion and mover != unpromoted(mover) and is(to, unpromoted(mover))"
            self.rule(f'on finish "demotion" if {demoted} then strip promoted from to')
        if variant.flag("gating"):
            draft.words.append("gates")
        # Fairy-Stockfish has one place in a move for a wall or a gate, and the wall takes it.
        if self.gates and variant.flag("gating") and variant.word("wallingRule") == "none":
            self._add_gating()

    def _add_gating(self) -> None:
        draft, hand = self.draft, self.pieces.start.hand.upper()
        gates = draft.rank_of(self.variant.number("castlingRank"))
        region = [gates[side] & self.region[side] for side in (0, 1)]
        is_open = self.takes or self.variant.flag("twoBoards")
        plain = (kind for kind in self.pieces.kinds if not kind.base)
        kinds = [kind for kind in plain if kind.symbol in hand or (is_open and kind.type != Type.KING)]
        if not self.variant.flag("firstRankPawnDrops") and self.variant.number("castlingRank") == 1:
            kinds = [kind for kind in kinds if kind.type != Type.PAWN]
        squares = None if region == draft.rank_of(1) else draft.squares(region)
        draft.use("gating", kinds=listed([kind.name for kind in kinds]), region=squares)

    def _add_takings(self) -> None:
        draft, pieces, variant = self.draft, self.pieces, self.variant
        faces = [kind for kind in pieces.kinds if kind.base]
        held = "unpromoted(kind(s))" if faces else "kind(s)"
        if variant.flag("dropLoop"):
            held = "".join(f"{pieces.plain(k.type).name} if is(s, {k.name}) else " for k in faces) + "kind(s)"
        elif self._promotes_pawns():
            pawn = by_side(self._main_pawn(1), self._main_pawn(0))
            held = f"{pawn} if promoted(s){' and unpromoted(kind(s)) == kind(s)' * bool(faces)} else {held}"
        if not variant.flag("blastOnCapture"):
            held = held.replace("(s)", "(victim)").replace("(s,", "(victim,")
            self.rule(f"after capture then take {f'({held})' if ' if ' in held else held}")
            return
        draft.let("in_hand(s)", held)
        immune = draft.kinds("blastImmuneTypes")
        self.rule(
            'after capture "what is blown up changes hands"\n  then take in_hand(victim)\n'
            f"  then cede before(in_hand(from)){f' if mover not in {listed(immune)}' * bool(immune)}\n"
            "  then take in_hand(s) for s in blasted if enemy(s) and s != victim\n"
            "  then cede in_hand(s) for s in blasted if friend(s)",
        )

    def _promotes_pawns(self) -> bool:
        return any(self.pieces.pawn_promotions(each, side) for each in self.pieces.types for side in (0, 1))

    def _main_pawn(self, side: int) -> str:
        """What a promoted piece was: the last type that the file names."""
        named = self.variant.values[sided("promotionPawnTypes")[side]]
        types = [each for each in (Type.PAWN, *named) if each in self.pieces.types]
        return self.pieces.named(*types[-1:] or self.pieces.types[:1])[0]

    def _dropping(self, piece_type: str) -> str:
        kinds = [kind for kind in self.pieces.kinds if (kind.base or kind.type) == piece_type]
        names = [kind.name for kind in kinds if not kind.base or self.variant.flag("dropPromoted")]
        return f"drop and {among('mover', names)}" if names else "false"

    def _add_limits(self) -> None:
        draft, pieces, variant = self.draft, self.pieces, self.variant
        for each in variant.types("dropNoDoubled") if not variant.is_any("dropNoDoubled") else ():
            ours = f"friend(s) and {holds('s', pieces.named(each))} for s in (to.file, 1)..(to.file, ranks)"
            most = variant.number("dropNoDoubledCount")
            full = {0: "", 1: f"\n  and any({ours})"}.get(most, f"\n  and count({ours}) >= {most}")
            self.rule(f'restrain "too many on a file" if {self._dropping(each)}{full}')
        if variant.flag("dropOppositeColoredBishop") and Type.BISHOP in pieces.types:
            draft.use("bishop_colours", kinds=pieces.list_of(Type.BISHOP), region=draft.squares(self.region))
        if not variant.flag("dropChecks") and draft.gives_check != "false":
            self.rule(f'forbid "check by a drop" if drop and {draft.gives_check}')
        pawns = pieces.named(Type.SHOGI_PAWN)
        if variant.flag("shogiPawnDropMateIllegal") and pawns and Type.KING in pieces.types:
            self.rule(f'forbid "mate by a pawn drop" if drop and {among("mover", pawns)} and mate')
        if variant.flag("mustDrop") and self.has_hands and variant.is_any("mustDropType"):
            self.rule('prefer "a drop is compulsory" if drop')
        elif variant.flag("mustDrop") and self.has_hands:
            for each in variant.types("mustDropType"):
                name, dropping = pieces.named(each)[0], self._dropping(each)
                kinds = dropping.removeprefix("drop and ")
                first = f"drop and not ({kinds}) and held({name}) > 0"
                self.rule(f'restrain "the {name} is dropped first" if {first}')
                self.rule(f'prefer "a drop is compulsory" if {dropping}')

    def _add_enclosing(self) -> None:
        draft, rule = self.draft, self.variant.word("enclosingDrop")
        if rule in ("none", "reversi"):
            return
        label, allowed = _ENCLOSING[rule]
        allowed = allowed or self._sliding_in()
        if opening := self.variant.region("enclosingDropStart"):
            zone = draft.zone("Opening", [opening, opening])
            allowed = f"to in {zone} if any(empty(s) for s in {zone}) else {allowed}"
        self.rule(f'restrain "{label}" if drop and not ({allowed})')

    def _sliding_in(self) -> str:
        """From the top or the right, Fairy-Stockfish lets a piece pass others to the farthest empty square."""
        bottom = self.draft.let("BOTTOM", "1 if playing_white else ranks")
        up = self.draft.let("UP", "(0, 1 if playing_white else -1)")
        near = "empty(edge) and clear(edge, to) and not empty(to + step)"
        far = "empty(far) and (to == edge or not any(empty(s) for s in [edge] + between(edge, to)))"
        self.draft.let("slides_in(edge, far, step)", f"{near}\n  or {far}")
        along_a_file = f"slides_in((to.file, {bottom}), (to.file, ranks + 1 - {bottom}), {up})"
        return f"slides_in((1, to.rank), (files, to.rank), (1, 0))\n  or {along_a_file}"
