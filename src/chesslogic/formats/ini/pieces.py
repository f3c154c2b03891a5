"""A game's types of piece as our kinds: their names, their moves, and which are royal."""

from collections.abc import Iterator, Mapping
from functools import cache, cached_property
from typing import NamedTuple

from chesslogic.formats.betza.lines import StraightMove, modes_in
from chesslogic.formats.betza.steps import HORIZONTAL, LEAPS, VERTICAL, steps_of
from chesslogic.formats.ini.start import WALL, start_of
from chesslogic.formats.ini.types import NAMES_BY_MOVES, TYPES, Type
from chesslogic.formats.ini.variant import Variant
from chesslogic.formats.rule_text import listed
from chesslogic.model.board import Pair
from chesslogic.model.errors import RuleError
from chesslogic.model.source import Source, Span
from chesslogic.syntax.betza import Part, parse_betza


class VariantKind(NamedTuple):
    """A type of piece, or one that is turned over: that has the type it moves as, and its `base`."""

    name: str
    symbol: str
    type: str
    base: str | None = None


@cache
def _moves_in(notation: Span) -> tuple[list[StraightMove], list[Span]]:
    """The moves that Fairy-Stockfish gives a notation, and the parts to which it gives none."""
    parts = parse_betza(notation) if notation.text else []
    found = [(part, _straight_move(part)) for part in parts]
    return [move for _, move in found if move], [part.span for part, move in found if not move]


def _straight_move(part: Part) -> StraightMove | None:
    modifiers, reach = part.modifiers, part.reach
    for letter in modifiers + part.atom:
        if letter not in f"mcepgni{VERTICAL}{HORIZONTAL}" and letter not in LEAPS:
            raise RuleError(f"a variants.ini has no '{letter}' in Betza notation", part.span)
    if reach > 9:
        raise RuleError("a range in a variants.ini is one digit", part.span)
    moves, captures = modes_in(modifiers)
    manner, atoms = "", "WFKRBQN" if reach != 1 or part.limit else "".join(LEAPS)
    if "p" in modifiers or "g" in modifiers:
        reach = part.limit if part.limit else int("g" in modifiers and "0" not in part.span.text)
        manner, reach, atoms = "g" if reach == 1 else "p", 0 if reach == 1 else reach, "WFKRBQ"
    elif "n" in modifiers and reach == 1 and not part.limit:
        manner, atoms = "n", "DNAZJ"
    captures &= "i" not in modifiers
    if part.atom not in atoms or not (moves or captures):
        return None
    steps = steps_of(part, modifiers)
    return StraightMove(part.span.text, steps, moves, captures, reach, manner, "i" in modifiers)


class VariantPieces:
    def __init__(
        self, variant: Variant, parent: "VariantPieces | None" = None, names: Mapping[str, str] = {}
    ) -> None:
        """`names` are a shipped game's, by symbol. They pass to the pieces that are the same as in `parent`."""
        self.variant, self.start = variant, start_of(variant)
        self.types = [each for each in TYPES if each in variant.letters]
        self.last_royals = variant.types("extinctionPieceTypes") * variant.flag("extinctionPseudoRoyal")
        """The types that are royal while a side has few of them."""
        symbols = list(self._symbols(names))
        same = (s for s, each, _ in symbols if not parent or parent.notation_of(s) == self.notation(each))
        shipped = {symbol: names[symbol] for symbol in same if symbol in names}
        self.kinds: list[VariantKind] = []
        for symbol, piece_type, base in symbols:
            taken = {*shipped.values(), *(kind.name for kind in self.kinds)}
            free = (name for name in self._names(symbol, piece_type, base) if name not in taken)
            self.kinds.append(VariantKind(shipped.get(symbol) or next(free), symbol, piece_type, base))

    def _symbols(self, names: Mapping[str, str]) -> Iterator[tuple[str, str, str | None]]:
        """A type that is only ever another's promoted face needs no kind of its own."""
        variant = self.variant
        faces = {base: face for base in self.types if (face := variant.promoted_type(base))}
        present = {symbol.upper().rstrip("~") for symbol in (*self.start.cells.values(), *self.start.hand)}
        only_faces = set(faces.values()) - faces.keys()
        only_faces -= {each for side in (0, 1) for each in variant.types("promotionPieceTypes", side)}
        drops_any = variant.flag("dropLoop") or variant.flag("freeDrops")
        for each in self.types:
            if drops_any or each not in only_faces or variant.letters[each] in {*present, *names}:
                yield variant.letters[each], each, None
        yield from ((f"+{variant.letters[base]}", face, base) for base, face in faces.items())

    def _names(self, symbol: str, piece_type: str, base: str | None) -> Iterator[str]:
        variant, letter = self.variant, symbol[-1]
        is_custom = piece_type.startswith("custom")
        is_pawn = piece_type in variant.types("promotionPawnTypes", 0)
        may_be_king = is_custom or piece_type == Type.COMMONER
        if may_be_king and variant.letters[piece_type] == "K" and Type.KING not in self.types:
            yield TYPES[Type.KING].name
        if not is_custom:
            yield TYPES[piece_type].name
        elif is_pawn and Type.PAWN not in self.types and not base:
            yield TYPES[Type.PAWN].name
        elif self.notation(piece_type) in NAMES_BY_MOVES:
            yield NAMES_BY_MOVES[self.notation(piece_type)]
        if base:
            yield f"Promoted{self.plain(base).name}"
        yield f"{'Promoted' if base else 'Piece'}{letter}"

    def _moves_as(self, piece_type: str) -> Span:
        own = self.variant.word("kingMoves") if piece_type == Type.KING else piece_type
        return self.variant.betza.get(piece_type, Source("betza", TYPES[own].betza).whole)

    def notation(self, piece_type: str) -> str:
        return self._moves_as(piece_type).text.replace(" ", "")

    def notation_of(self, symbol: str) -> str | None:
        return next((self.notation(kind.type) for kind in self.kinds if kind.symbol == symbol), None)

    def moves_of(self, piece_type: str) -> list[StraightMove]:
        return _moves_in(self._moves_as(piece_type))[0]

    def idle_parts(self, piece_type: str) -> list[Span]:
        return _moves_in(self._moves_as(piece_type))[1]

    def quiet_offsets(self, piece_type: str, initial: bool = False) -> set[Pair]:
        moves = (move for move in self.moves_of(piece_type) if move.moves and move.initial == initial)
        return {offset for move in moves for offset in move.offsets(self.variant.longest)}

    def plain(self, piece_type: str) -> VariantKind:
        return next(kind for kind in self.kinds if kind.type == piece_type and not kind.base)

    def face_of(self, piece_type: str) -> VariantKind | None:
        return next((kind for kind in self.kinds if kind.base == piece_type), None)

    def named(self, *types: str) -> list[str]:
        """The kinds that move as any of these types."""
        return [kind.name for kind in self.kinds if kind.type in types]

    def plain_names(self, *types: str) -> list[str]:
        """Those of them that are not turned over."""
        return [kind.name for kind in self.kinds if kind.type in types and not kind.base]

    def list_of(self, *types: str) -> str:
        return listed(self.named(*types))

    def type_at(self, square: Pair, side: int) -> str | None:
        """What one side has on a square at the start."""
        return self._type_of(self.start.cells.get(square, WALL), side)

    def _type_of(self, symbol: str, side: int) -> str | None:
        kinds = (kind for kind in self.kinds if kind.symbol == symbol.upper().rstrip("~"))
        return next((kind.type for kind in kinds if symbol.islower() == side), None)

    def at_start(self, side: int) -> list[str]:
        symbols = (*self.start.cells.values(), *self.start.hand)
        return [each for symbol in symbols if (each := self._type_of(symbol, side))]

    def is_pawn(self, piece_type: str, side: int) -> bool:
        """Whether it promotes as a pawn does."""
        named = piece_type in self.variant.types("promotionPawnTypes", side)
        return piece_type == Type.PAWN or (named and piece_type != Type.KING)

    def pawn_promotions(self, piece_type: str, side: int) -> list[str]:
        """The types that it can become, if it promotes as a pawn does."""
        return self.variant.types("promotionPieceTypes", side) if self.is_pawn(piece_type, side) else []

    def becomes(self, piece_type: str, side: int) -> set[str]:
        """The types that it can become by promotion or demotion."""
        variant, found = self.variant, set(self.pawn_promotions(piece_type, side))
        if variant.flag("pieceDemotion"):
            found |= {kind.base for kind in self.kinds if kind.base and kind.type == piece_type}
        return found | ({face} if (face := variant.promoted_type(piece_type)) else set())

    def _reaches(self, piece_type: str, side: int) -> set[str]:
        found = [piece_type]
        for each in found:
            found += self.becomes(each, side) - set(found)
        return set(found)

    @cached_property
    def stays_royal(self) -> bool:
        """Whether no side can ever have more than a few of them, so that they are plain royal pieces."""
        variant = self.variant
        is_supplied = variant.flag("freeDrops") or variant.flag("twoBoards")
        is_open = variant.is_any("extinctionPieceTypes") or variant.word("flipEnclosedPieces") != "none"
        return not (is_supplied or is_open) and self._stay_few(0) and self._stay_few(1)

    def _stay_few(self, side: int) -> bool:
        variant, named = self.variant, set(self.last_royals)
        most = variant.number("extinctionPieceCount") + 1
        own = self.at_start(side)
        if variant.flag("capturesToHand"):
            own += [each for each in self.at_start(1 - side) if each not in named]
        heirs = [reach for each in own if (reach := self._reaches(each, side)) & named]
        # Where captures explode, mechanics/blast_check knows of one royal piece a side, whose loss is defeat.
        is_single = len(heirs) == most == 1 and variant.word("extinctionValue") == "loss"
        is_any_number = most > len(variant.squares) // 2
        return (
            (is_single or not variant.flag("blastOnCapture"))
            and (is_any_number or all(reach <= named for reach in heirs))
            and all(sum(each in reach for reach in heirs) <= most for each in named)
        )

    @property
    def royals(self) -> list[str]:
        return self.named(Type.KING, *(self.last_royals if self.stays_royal else ()))
