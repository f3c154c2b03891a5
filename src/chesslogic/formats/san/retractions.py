"""A move that is taken back, as retro analysts write it: with its origin and its victim, as in `Kg6xRh5`."""

import re
from collections.abc import Callable, Container
from functools import partial
from typing import NamedTuple

from chesslogic.formats.fen.pieces import piece_text
from chesslogic.formats.san.patterns import CastlingNames, MovePattern, pattern_of
from chesslogic.language.ruleset import CheckedRules
from chesslogic.model.board import NOWHERE, bits
from chesslogic.model.errors import MalformedMoveError
from chesslogic.model.setup import CODE_FIELD, HOLE, WALL, Setup, as_kind
from chesslogic.model.ways import Action

_VICTIM = re.compile(r"(?<=x)(\+?[A-Z]|\([^()]+\))~?(\{[^{}]*\})?(?=[a-z][0-9])")
_ELSEWHERE = re.compile(r"\[x|[0-9]\s*e\.?p")
_REMARKS = re.compile(r"\[[^\[\]]*\]|\s*e\.?p\.?(?=$|\[)|~|\{[^{}]*\}")


def _letters(ruleset: CheckedRules, piece: int) -> str:
    """With its attributes, but in capitals whichever its side."""
    symbol = ruleset.symbols[piece & CODE_FIELD]
    return symbol.upper() + piece_text(ruleset, piece).removeprefix(symbol)


def retraction_text(
    ruleset: CheckedRules,
    action: Action,
    victims: int,
    before: Setup,
    after: Setup,
    open_: Container[int] = (),
    letters: Callable[[int], str] | None = None,
) -> str:
    """What else the move did follows in brackets. The squares that are `open_` may have held one of several pieces."""
    names, (code, origin, target, lands, partner, *_) = ruleset.board.names, action
    written = letters or partial(_letters, ruleset)

    def victim(square: int) -> str:
        return "?" if square in open_ else written(before.piece_on(square))

    def coloured(piece: int) -> str:
        return piece_text(ruleset, piece) if piece in (WALL, HOLE) else "wb"[piece & 1] + written(piece)

    expected = {origin: 0, partner: 0} | dict.fromkeys(bits(victims), 0)
    mover = code if origin == NOWHERE else before.piece_on(origin)
    expected[target] = as_kind(mover, lands >> 1)
    if action.is_pass:
        text = "--"
    elif action.is_drop:
        text = f"{written(code)}@{names[target]}"
    elif partner != NOWHERE:
        text = CastlingNames.of(ruleset).name(action)
        landed = (s for s, cell in enumerate(after.cells) if cell == before.cells[partner] and s != target)
        was_free = (s for s in landed if s in (origin, partner) or not before.cells[s])
        expected |= dict.fromkeys(was_free, before.piece_on(partner))
    else:
        is_bare = _letters(ruleset, mover) == ruleset.bare
        is_passing = bool(before.marked) and victims.bit_count() == 1
        taken = target if victims >> target & 1 else victims.bit_length() - 1 if is_passing else NOWHERE
        joint = "-" if taken == NOWHERE else f"x{victim(taken)}"
        text = f"{written(mover) * (not is_bare)}{names[origin]}{joint}{names[target]}"
        text += f"={written(lands)}" * (lands != code) + "ep" * (taken not in (NOWHERE, target))
        text += "".join(f"[x{victim(square)}{names[square]}]" for square in bits(victims) if square != taken)
    for square in ruleset.board.cells:
        old, new = expected.get(square, before.piece_on(square)), after.piece_on(square)
        if (old ^ new) & CODE_FIELD and (square not in open_ or square in expected):
            if old and new:
                text += f"[{coloured(old)}{names[square]}={coloured(new)}]"
            else:
                text += f"[{'+' if new else '-'}{coloured(old or new)}{names[square]}]"
    return text


class RetractionPattern(NamedTuple):
    move: MovePattern
    victim: int
    """The kind that is named as captured, or 0."""
    is_elsewhere: bool
    """Whether it is said to have been captured off the target, as en passant."""


def read_retraction(ruleset: CheckedRules, text: str) -> RetractionPattern:
    """A move may be written in any other way too."""
    text, victim, is_elsewhere = text.strip(), _VICTIM.search(text), bool(_ELSEWHERE.search(text))
    move = pattern_of(ruleset, _REMARKS.sub("", _VICTIM.sub("", text, 1)))
    move = move._replace(text=text, written=move.written._replace(takes=move.written.takes or is_elsewhere))
    kind = ruleset.find(victim[1], MalformedMoveError).kind if victim else 0
    return RetractionPattern(move, kind, is_elsewhere)
