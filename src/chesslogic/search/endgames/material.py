"""The pieces that a table is for, and their name, such as `KQvKR`."""

import re
from collections import Counter
from typing import NamedTuple

from chesslogic.formats.context import Context
from chesslogic.language.ruleset import CheckedRules
from chesslogic.model.errors import PositionError
from chesslogic.model.setup import CODE_FIELD, PROMOTED_BIT, Setup, code_of
from chesslogic.search.endgames.records import MOST_MEN

_PIECE = r"\([^()]+\)|\+?[^()+\[\]]"
_SIDE = rf"((?:(?!{{}})(?:{_PIECE}))*)(?:\[((?:{_PIECE})*)\])?"
_FORM = "material is White's pieces, a small v and Black's, as in KQvKR"


class Material(NamedTuple):
    """A piece has its flags and attributes. Hands and counters are here too, since each value has its own table."""

    pieces: tuple[int, ...]
    hands: tuple[int, ...] = ()
    counters: tuple[int, ...] = ()

    @classmethod
    def of(cls, setup: Setup) -> "Material":
        pieces = (setup.piece_on(square) for square, code in enumerate(setup.cells) if code)
        return cls(tuple(sorted(pieces)), setup.hands, setup.counters)

    @property
    def men(self) -> Counter[int]:
        return Counter(self.codes)

    @property
    def codes(self) -> list[int]:
        return [piece & CODE_FIELD for piece in self.pieces + self.hands]

    def reversed(self) -> "Material":
        """With the colours reversed."""
        pieces, hands = (tuple(sorted(piece ^ 1 for piece in each)) for each in (self.pieces, self.hands))
        return Material(pieces, hands, tuple(self.counters[at ^ 1] for at in range(len(self.counters))))

    def name(self, ruleset: CheckedRules) -> str:
        def letters(pieces: tuple[int, ...], side: int) -> str:
            codes = sorted(piece & CODE_FIELD for piece in pieces if piece & 1 == side)
            return "".join(ruleset.symbols[code].upper() for code in codes)

        hands = (f"[{held}]" if (held := letters(self.hands, side)) else "" for side in (0, 1))
        return "v".join(letters(self.pieces, side) + hand for side, hand in enumerate(hands))


def read_material(context: Context, text: str) -> Material:
    """A name in round brackets stands for a piece that has no letter. Pieces in square brackets are in hand."""
    if not isinstance(text, str):
        raise PositionError(f"{_FORM}, not {type(text).__name__}")
    between = "V" if text.isupper() else "v" if text.islower() else r"vs?\.?"
    side = _SIDE.format(between)
    found = re.fullmatch(f"{side}(?:{between}){side}", "".join(text.split()))
    parts = [re.findall(_PIECE, part or "") for part in (found.groups() if found else ())]
    if not any(parts):
        raise PositionError(f"{_FORM}, not '{text[:40]}'")
    if (men := sum(map(len, parts))) > MOST_MEN:
        raise PositionError(f"a table has at most {MOST_MEN} pieces, not {men}")
    ruleset = context.ruleset
    white, white_held, black, black_held = (
        [code_of(ruleset.find(word, PositionError).kind, at // 2) for word in part]
        for at, part in enumerate(parts)
    )
    if (hands := white_held + black_held) and not ruleset.has_hands:
        raise PositionError(f"{ruleset.name} has no pieces in hand")
    return material_of(context, white + black)._replace(hands=tuple(sorted(hands)))


def material_of(context: Context, codes: list[int]) -> Material:
    """Of pieces on the board, as a position that says no more would have them."""
    ruleset = context.ruleset
    promoted = context.reader.faces(tuple(codes)) if ruleset.tracks_promoted else 0
    pieces = sorted(code | PROMOTED_BIT * (promoted >> at & 1) for at, code in enumerate(codes))
    return Material(tuple(pieces), (), (0, 0) * len(ruleset.counters))
