"""Castling: who castles, from where, and the rules about its rights."""

from typing import NamedTuple

from chesslogic.formats.ini.draft import PieceDraft, RuleDraft
from chesslogic.formats.ini.types import TYPES, Type
from chesslogic.formats.rule_text import among, both, by_side, for_sides, holds, listed, square_name
from chesslogic.model.board import FILE_LETTERS

LABELS = ("short castling", "long castling")
_WINGS = ((LABELS[0], "K", "castlingKingsideFile", "-"), (LABELS[1], "Q", "castlingQueensideFile", "+"))
_LOST = "the right to castle is lost"


class Homes(NamedTuple):
    """The files of one side's castler, and of its partner on each wing, K and Q."""

    king: int
    partners: dict[str, int]


class CastlingWriter:
    def __init__(self, draft: RuleDraft) -> None:
        self.draft, self.pieces, self.variant = draft, draft.pieces, draft.variant
        self.rank = self.variant.number("castlingRank")
        self._usual = Homes(self.variant.files // 2 + 1, {"K": self.variant.files, "Q": 1})
        self.homes = {side: homes for side in (0, 1) if (homes := self._homes(side))}
        self._at_start = set(self.homes)
        # Another position may have the pieces at home, though the start has not.
        has_pieces = {Type.KING, Type.ROOK} <= set(self.pieces.types)
        if not self.homes and self.variant.flag("castling") and has_pieces:
            self.homes = dict.fromkeys((0, 1), self._usual)
            if not self._is_orthodox(Type.KING):
                self.homes = {}

    def _homes(self, side: int) -> Homes | None:
        """Where the start has the pieces, whether or not it gives them rights."""
        variant, rank = self.variant, self.draft.own_rank(self.rank, side)
        standing = {file: self.pieces.type_at((file, rank), side) for file in range(1, variant.files + 1)}
        castlers = variant.types("castlingKingPiece", side)
        partners = variant.types("castlingRookPieces", side)
        if not (variant.flag("castling") and castlers and partners):
            return None
        if variant.flag("castlingDroppedPiece"):
            return self._usual._replace(king=variant.number("castlingKingFile"))
        kings = [file for file, each in standing.items() if each == castlers[0]]
        is_clear = len(kings) == 1 or (kings and variant.flag("chess960"))
        king = kings[0] if is_clear else variant.number("castlingKingFile")
        files = [file for file, each in standing.items() if each in partners]
        found = {}
        if right := [file for file in files if king < file <= variant.number("castlingRookKingsideFile")]:
            found["K"] = right[-1]
        if left := [file for file in files if variant.number("castlingRookQueensideFile") <= file < king]:
            found["Q"] = left[0]
        for letter in self._letters(side) if not variant.flag("gating") else ():
            if letter not in "KQ" and (file := FILE_LETTERS.index(letter.lower()) + 1) in files:
                found["K" if file > king else "Q"] = file
        return Homes(king, found) if king in kings and found else None

    def _letters(self, side: int) -> list[str]:
        return [letter.upper() for letter in self.pieces.start.rights if letter.islower() == side]

    def _has_right(self, side: int, wing: str) -> bool:
        file = self.homes[side].partners.get(wing) if side in self._at_start else None
        return file is not None and bool({wing, FILE_LETTERS[file - 1].upper()} & set(self._letters(side)))

    def start_rights(self) -> str:
        """The start's castling field, less the rights that have no pieces."""
        if self.variant.flag("gating"):
            return self.pieces.start.rights
        white, black = ("".join(wing for wing in "KQ" if self._has_right(side, wing)) for side in (0, 1))
        return white + black.lower()

    def _partners(self, side: int) -> list[str]:
        return self.pieces.plain_names(*self.variant.types("castlingRookPieces", side))

    def _file(self, file: int) -> str:
        return f"({'files' if file == self.variant.files else file}, {self.rank})"

    def _safety(self, piece_type: str) -> str:
        pieces, variant = self.pieces, self.variant
        if piece_type in pieces.last_royals and not pieces.stays_royal:
            return "not any(last_royal_bars(s) for s in castling_squares)"
        if piece_type != Type.KING and piece_type not in pieces.last_royals:
            return ""
        if variant.flag("blastOnCapture"):
            return "not any(in_blast_danger(s) for s in castling_squares)"
        if piece_type == Type.KING and variant.flag("flyingGeneral"):
            facing = "enemy(k) and royal(k) and k.file == s.file and clear(s, k)"
            return f"castling_is_safe and not any({facing} for s in between(from, to), k in (s.file, 1)..(s.file, ranks))"
        return "castling_is_safe"

    def add(self, piece_type: str, piece: PieceDraft) -> None:
        variant = self.variant
        sides = [side for side in self.homes if variant.word("castlingKingPiece", side) == piece_type]
        for label, wing, option, sign in _WINGS:
            able = [side for side in sides if wing in self.homes[side].partners]
            if not able or variant.number(option) > variant.files:
                continue
            homes = [self.homes[side if side in able else able[0]] for side in (0, 1)]
            rooks = [self._partners(s if s in able else able[0]) for s in (0, 1)]
            place = f"partner.file {'>' if wing == 'K' else '<'} from.file and from.rank == {self.rank}"
            squares = f"(1, {self.rank})..(files, {self.rank})"
            if not variant.flag("chess960"):
                place = f"from == {by_side(*(self._file(each.king) for each in homes))}"
                squares = f"[{by_side(*(self._file(each.partners[wing]) for each in homes))}]"
            kinds = f"is(partner, {by_side(*map(listed, rooks))})"
            if rooks[0] == rooks[1]:
                kinds = holds("partner", rooks[0])
            target = f"to == {self._file(variant.number(option))}"
            piece.clauses[label] = (
                f'castles "{label}" with partner in {squares} if {both(place, target, kinds)}\n'
                f"  and {both(f'castling_is_clear(partner, to {sign} (1, 0))', self._safety(piece_type))}\n"
                f"  then move partner to to {sign} (1, 0)"
            )
        piece.castles_as_in_chess = bool(sides) and self._is_orthodox(piece_type)

    def _is_orthodox(self, piece_type: str) -> bool:
        variant, files = self.variant, self.variant.files
        targets = variant.number("castlingKingsideFile"), variant.number("castlingQueensideFile")
        is_usual = self.rank == 1 and targets == (files - 1, 3) and not variant.flag("chess960")
        sides_are_usual = all(
            homes.king == self._usual.king
            and homes.partners.items() <= self._usual.partners.items()
            and self._partners(side) == [TYPES[Type.ROOK].name]
            and variant.word("castlingKingPiece", side) == piece_type
            for side, homes in self.homes.items()
        )
        return is_usual and sides_are_usual and self._safety(piece_type) == "castling_is_safe"

    def add_rules(self) -> None:
        if not self.homes:
            return
        draft, variant = self.draft, self.variant
        if variant.flag("chess960"):
            draft.settings["castling"] = '"onto partner"'
            draft.words.append("Shredder")
        kings, rooks = (
            self.pieces.named(*(each for side in self.homes for each in variant.types(option, side)))
            for option in ("castlingKingPiece", "castlingRookPieces")
        )
        short = f"to.file == {variant.number('castlingKingsideFile')}"
        if variant.flag("castlingDroppedPiece") and variant.flag("pieceDrops"):
            home = self._file(variant.number("castlingKingFile"))
            draft.rule(
                f'on finish "a dropped piece may castle" if drop and {among("mover", kings + rooks)}\n'
                f"  and friend({home}) and {holds(home, kings)}\n"
                f"  then give unmoved to s for partner in [(1, {self.rank}), (files, {self.rank})]\n"
                f"    if to in [partner, {home}] and friend(partner) and {holds('partner', rooks)} for s in [partner, {home}]",
            )
        if variant.flag("oppositeCastling"):
            far = variant.ranks + 1 - self.rank
            draft.rule(
                'on finish "the other side may not castle on that wing" if castling\n'
                f"  then strip unmoved from s for s in (1, {far})..(files, {far})\n"
                f"    if {holds('s', rooks)} and (s.file > from.file) == ({short})",
            )
        if variant.word("castlingWins"):
            self._add_wins(short)

    def _add_wins(self, short: str) -> None:
        draft, wins = self.draft, self.variant.word("castlingWins")
        draft.rule("tally winning_castles = 0")
        for side in (0, 1):
            wings = [letter.upper() for letter in wins if letter.islower() == side]
            if not wings:
                continue
            wing = "" if len(wings) > 1 else short if wings == ["K"] else short.replace("==", "!=")
            test = both("castling", for_sides([side]), wing)
            draft.rule(f'on finish "winning by castling" if {test} then set winning_castles to 1')
            lost = f"not ({self._keeps_a_right(side, wings)})"
            draft.end("win", _LOST, f"winning_castles == 0 and {for_sides([1 - side])} and {lost}")
            draft.end("loss", _LOST, f"{for_sides([side])} and {lost}")
        draft.end("loss", "castling", "winning_castles > 0")

    def _keeps_a_right(self, side: int, wings: list[str]) -> str:
        rank, homes = self.draft.own_rank(self.rank, side), self.homes.get(side, Homes(1, {}))
        king = square_name((homes.king, rank))
        partners = [square_name((file, rank)) for wing, file in homes.partners.items() if wing in wings]
        if len(partners) == 1 and not self.variant.flag("oppositeCastling"):
            # The game ends as soon as either leaves. Reading `unmoved` would make all first moves count for repetition.
            colour = ("white", "black")[side]
            return f"{colour}({king}) and {colour}({partners[0]})"
        return both(f"unmoved({king})", " or ".join(f"unmoved({each})" for each in partners) or "false")
