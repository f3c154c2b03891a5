"""What each kind promotes to, and the squares that it may not stay on as it is."""

from chesslogic.formats.ini.draft import PieceDraft, Region, RuleDraft
from chesslogic.formats.ini.moves import ClauseWriter
from chesslogic.formats.ini.pieces import VariantKind
from chesslogic.formats.ini.start import WALL
from chesslogic.formats.ini.types import Type
from chesslogic.formats.rule_text import both, for_sides, holds, provided
from chesslogic.model.board import Pair


class Promotions:
    def __init__(self, draft: RuleDraft, moves: ClauseWriter) -> None:
        self.draft, self.pieces, self.variant, self.moves = draft, draft.pieces, draft.variant, moves
        self.zone = draft.region("promotionRegion")

    def _in_zone(self, square: str) -> str:
        return self.draft.inside(square, self.zone, "PromotionZone")

    def _room_for(self, piece_type: str) -> str:
        if not (most := self.variant.values["promotionLimit"].get(piece_type)):
            return ""
        self.draft.let("own_count(kinds)", "count(friend(s) and is(s, kinds) for s in pieces)")
        return f"own_count({self.pieces.list_of(piece_type)}) < {most}"

    def _choices(self, piece_type: str, side: int) -> list[str]:
        return [] if self._in_place(piece_type) else self.pieces.pawn_promotions(piece_type, side)[::-1]

    def _in_place(self, piece_type: str) -> bool:
        return piece_type == Type.PAWN and self.variant.flag("sittuyinPromotion")

    def _passant(self, piece_type: str) -> Region:
        """The squares of the zone where a capture en passant, which never promotes, may end."""
        return [self.moves.passant_squares(piece_type, side) & self.zone[side] for side in (0, 1)]

    def add(self, kind: VariantKind, piece: PieceDraft) -> None:
        if self._in_place(kind.type):
            self._add_in_place(kind, piece)
        elif any(self.zone):
            piece.promotions += self._as_a_pawn(kind.type) + self._turning_over(kind)

    def _arriving(self, piece_type: str) -> list[str]:
        quiet = "dx == 0" if piece_type == Type.PAWN else "not marked(to)"
        return [self._in_zone("to"), f"{quiet} or enemy(to)" * any(self._passant(piece_type))]

    def _as_a_pawn(self, piece_type: str) -> list[str]:
        choices = [self._choices(piece_type, side) for side in (0, 1)]
        groups: dict[tuple[str, str], list[str]] = {}
        for each in dict.fromkeys(choices[0] + choices[1]):
            sides = for_sides([side for side in (0, 1) if each in choices[side]])
            groups.setdefault((sides, self._room_for(each)), []).append(self.pieces.plain(each).name)
        verb, found = "promotes" if self.variant.flag("mandatoryPawnPromotion") else "may promote", []
        for tests, names in groups.items():
            found.append(f"{verb} to {', '.join(names)}{provided(*self._arriving(piece_type), *tests)}")
        return found

    def _turning_over(self, kind: VariantKind) -> list[str]:
        variant, face = self.variant, self.pieces.face_of(kind.type)
        capture = "enemy(to)" * variant.flag("piecePromotionOnCapture")
        if kind.type == Type.PAWN:
            verb = "promotes" if variant.flag("mandatoryPawnPromotion") else "may promote"
            return [f"{verb} to {face.name}{provided(*self._arriving(Type.PAWN), capture)}"] if face else []
        verb = "promotes" if variant.flag("mandatoryPiecePromotion") else "may promote"
        leaves, enters = self._in_zone("from"), self._in_zone("to")
        zone = enters and self.draft.let("in_zone", f"{leaves} or {enters}")
        tests = [zone, capture, "not marked(to) or enemy(to)" * any(self._passant(kind.type))]
        found = [f"{verb} to {face.name}{provided(*tests, self._room_for(face.type))}"] if face else []
        if kind.base and kind.type != Type.KING and variant.flag("pieceDemotion"):
            found.append(f"{verb} to {self.pieces.plain(kind.base).name}{provided(*tests)}")
        return found

    def _add_in_place(self, kind: VariantKind, piece: PieceDraft) -> None:
        if any(self.variant.types("promotionPieceTypes", side) != [Type.FERS] for side in (0, 1)):
            message = "the import covers sittuyinPromotion only where pawns promote to a fers"
            raise self.variant.refusal(message, "sittuyinPromotion")
        last = f"not any(friend(s) and {holds('s', [kind.name])} for s in pieces)"
        placed, harmless = self._in_zone("from") or "true", "not any(enemy(to + d) for d in symmetric(1, 1))"
        tests = both(f"{placed} or {last}", self._room_for(Type.FERS), harmless)
        ready = self.draft.let("may_promote", tests)
        piece.clauses["promotion in place"] = f'stays "promotion in place" if {ready}'
        piece.clauses["promotion"] = f'moves "promotion" if to - from in symmetric(1, 1) and {ready}'
        fers = self.pieces.plain(Type.FERS).name
        piece.promotions.append(f"promotes to {fers} if to == from or dx != 0 and empty(to)")
        self.draft.rule(f'forbid "promotion with check" if promotion and {self.draft.gives_check}')

    def dead_ends(self, piece_type: str) -> Region:
        """With `immobilityIllegal`, the squares from which it would have no quiet move."""
        if not self.variant.flag("immobilityIllegal"):
            return [set(), set()]
        board = {square for square in self.variant.squares if self.pieces.start.cells.get(square) != WALL}
        offsets = self.pieces.quiet_offsets(piece_type)

        def can_move(file: int, rank: int, way: int) -> bool:
            return any((file + way * x, rank + way * y) in board for x, y in offsets)

        return [{square for square in self.variant.squares if not can_move(*square, way)} for way in (1, -1)]

    def _offered(self, kind: VariantKind, side: int, surely: bool) -> bool:
        """Whether a move into the zone may promote: in some position, or `surely` in all."""
        face = None if self._in_place(kind.type) else self.pieces.face_of(kind.type)
        is_limited = face and kind.type != Type.PAWN and self._room_for(face.type)
        if face and not (surely and (is_limited or self.variant.flag("piecePromotionOnCapture"))):
            return True
        return any(not (surely and self._room_for(each)) for each in self._choices(kind.type, side))

    def restrict(self, kind: VariantKind, piece: PieceDraft, dropped: Region, is_result: bool) -> Region:
        """Keep it off the squares where it can't be as it is: by `stands` where that hides no attack or move.

        It can be `dropped` on some squares, and `is_result` if promotion can put it on any. This gives the
        squares that `stands` leaves it.
        """
        draft, dead, passant = self.draft, self.dead_ends(kind.type), self._passant(kind.type)
        barred: list[set[Pair]] = []
        banned: list[set[Pair]] = []
        for side in (0, 1):
            zone = self.zone[side]
            must = self.variant.flag("mandatoryPawnPromotion") and self.pieces.is_pawn(kind.type, side)
            forced = zone if must and not self._in_place(kind.type) else set()
            begun = {s[1] for s in self.variant.squares if self.pieces.type_at(s, side) == kind.type}
            squares = set(dead[side]) | (forced if kind.type == Type.PAWN else set())
            squares &= zone if self._offered(kind, side, surely=False) else set()
            squares |= draft.rank_of(1)[side] if kind.type == Type.PAWN else set()
            squares -= {*dropped[side], *passant[side]}
            barred.append({square for square in squares if square[1] not in begun and not is_result})
            stuck = set() if self._offered(kind, side, surely=True) else forced
            banned.append({*dead[side], *stuck} - barred[side])
        standing = [self.variant.squares - squares for squares in barred]
        if any(barred):
            piece.stands.append(f"stands if {draft.inside('here', standing, f'{kind.name}Squares')}")
        if any(banned) and piece.clauses:
            where = draft.inside("to", banned, f"{kind.name}DeadEnds")
            not_passing = "victim in [to, nowhere]" * any(passant)
            tests = both(f"mover == {kind.name}", "not drop", "not promotion", where, not_passing)
            draft.rule(f'forbid "where the {kind.name} may not stay" if {tests}')
        return standing
