"""The pieces that a table is for, and their name, such as `KQvKR`."""

import re
from collections import Counter
from typing import NamedTuple

from chesslogic.formats.context import Context
from chesslogic.language.ruleset import CheckedRules
from chesslogic.model.errors import PositionError
from chesslogic.model.setup import CODE_FIELD, PROMOTED_BIT, Setup, code_of
from chesslogic.search.endgames.records import MOST_MEN

_PIECE = re.compile(r"\([^()]+\)|\+?[^\s()+]")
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
        return Counter(self.pieces + self.hands)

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
    """A name in brackets, such as `(Camel)`, stands for a piece that has no letter."""
    if not isinstance(text, str):
        raise PositionError(f"{_FORM}, not {type(text).__name__}")
    words = _PIECE.findall(text)
    between = "v" if "v" in words else "V"
    if (
        words.count(between) != 1
        or len(words) == 1
        or "".join("".join(words).split()) != "".join(text.split())
    ):
        raise PositionError(f"{_FORM}, not '{text[:40]}'")
    if len(words) - 1 > MOST_MEN:
        raise PositionError(f"a table has at most {MOST_MEN} pieces, not {len(words) - 1}")
    ruleset, middle = context.ruleset, words.index(between)
    kinds = {at: ruleset.find(word, PositionError).kind for at, word in enumerate(words) if at != middle}
    return material_of(context, [code_of(kind, at > middle) for at, kind in kinds.items()])


def material_of(context: Context, codes: list[int]) -> Material:
    ruleset = context.ruleset
    promoted = context.reader.faces(tuple(codes)) if ruleset.tracks_promoted else 0
    pieces = sorted(code | PROMOTED_BIT * (promoted >> at & 1) for at, code in enumerate(codes))
    return Material(tuple(pieces), (), (0, 0) * len(ruleset.counters))
