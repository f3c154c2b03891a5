"""What the fields of a FEN mean in one game, whose dialects may put other things in their places."""

import re
from typing import NamedTuple

from chesslogic.formats.fen.pieces import OBSTACLES, code_named
from chesslogic.language.dialects import Dialect
from chesslogic.language.ruleset import FEN_FIELDS, CheckedRules
from chesslogic.model import limits
from chesslogic.model.errors import PositionError
from chesslogic.model.setup import Setup
from chesslogic.syntax.epd import clocks_of, is_standard
from chesslogic.syntax.fen import FenText, is_dash, parse_rank
from chesslogic.syntax.tree import Word


class Fields(NamedTuple):
    ranks: list[Word]
    hand: Word | None
    turn: int | None
    castling: Word | None
    marks: list[Word]
    limit: int | None
    """A number in place of the en passant square."""
    clock: int
    number: int


def _tally_slots(ruleset: CheckedRules) -> list[int | None]:
    """The slots of the tallies that stand in the en passant field and the clock's."""
    return [next((v.slot for v in ruleset.variables if v.field == field), None) for field in FEN_FIELDS]


def counting_fields(ruleset: CheckedRules, setup: Setup) -> tuple[int, int]:
    """The number in place of the en passant square, 0 for none, and the number in the clock's field."""
    limit, count = _tally_slots(ruleset)
    shown = 0 if limit is None else setup.variables[limit]
    return shown, setup.variables[count] if count is not None and (shown or limit is None) else setup.clock


def with_tallies(ruleset: CheckedRules, setup: Setup, shown: int | None) -> Setup:
    """The other way round, from a position whose clock is the number in the clock's field."""
    (limit, count), values = _tally_slots(ruleset), list(setup.variables)
    if limit is not None and shown is not None:
        values[limit] = shown
    if count is not None and (shown or limit is None):
        values[count], setup = setup.clock, setup._replace(clock=0)
    return setup._replace(variables=tuple(values))


def fields_of(ruleset: CheckedRules, fen: FenText) -> Fields:
    ranks, hand, rest = fen.ranks, fen.hand, fen.rest
    if ruleset.has_hands and hand is None:
        if len(ranks) == ruleset.board.ranks + 1:
            *ranks, hand = ranks
        elif rest and fen.numbers[1:] and _is_bare_hand(ruleset, rest):
            hand, rest = rest, None
    if len(ranks) != ruleset.board.ranks:
        span = ranks[0].span._replace(end=ranks[-1].span.end)
        raise PositionError(f"this FEN has {len(ranks)} ranks; the board has {ruleset.board.ranks}", span)
    if fen.red and Dialect.ICCS not in ruleset.dialects:
        raise PositionError(f"{ruleset.name} has no Red; the side to move is 'w' or 'b'", fen.red.span)
    third = None if fen.castling is None or is_dash(fen.castling) else fen.castling
    # A FEN has its hands elsewhere, or more fields: that is all that tells its "b" from SFEN's.
    fits_sfen = hand is None and fen.castling is not None and fen.marks is None and len(fen.numbers) < 2
    if fen.says_sfen and not fits_sfen:
        raise PositionError("an SFEN is a board, 'b' or 'w', the hands or '-', and a number", ranks[0].span)
    if fits_sfen and (fen.says_sfen or Dialect.SFEN in ruleset.dialects):
        turn, ply = int(not fen.turn), int(fen.numbers[0].text) if fen.numbers else 1
        fields = Fields(ranks, third, turn, None, [], None, 0, (ply - turn) // 2 + 1)
    else:
        fields = Fields(ranks, hand, fen.turn, third, fen.marks or [], *_numbers(ruleset, fen))
    stated = clocks_of(rest, fen.marks is not None or bool(fen.numbers)) if rest else {}
    clock, number = stated.get("hmvc", fields.clock), stated.get("fmvn", fields.number)
    return fields._replace(clock=clock, number=max(1, number))


def _is_bare_hand(ruleset: CheckedRules, rest: Word) -> bool:
    letters = re.findall(r"\D", rest.text)
    return rest.text.isalnum() and all(map(ruleset.knows, letters)) and not is_standard(rest.text)


def _numbers(ruleset: CheckedRules, fen: FenText) -> tuple[int | None, int, int]:
    numbers = [int(word.text) for word in fen.numbers]
    if len(numbers) == 3 and fen.marks is None:  # A limit, and then a count in the clock's place.
        is_kept = _tally_slots(ruleset)[0] is not None
        if is_kept or Dialect.COUNTING in ruleset.dialects:
            return numbers[0], numbers[1] * is_kept, numbers[2]
    if len(numbers) > 2:
        raise PositionError("a FEN ends with two numbers at most", fen.numbers[2].span)
    if len(numbers) == 1 and ruleset.has_hands:
        return None, 0, numbers[0]  # Shogi has no clock, and some of its FENs give the move number alone.
    return None, numbers[0] if numbers else 0, numbers[1] if numbers[1:] else 1


def hands_of(ruleset: CheckedRules, hand: Word | None) -> tuple[int, ...]:
    if hand is None or hand.text in ("", "-"):
        return ()
    if not ruleset.has_hands:
        raise PositionError(f"{ruleset.name} has no pieces in hand", hand.span)
    codes, gap = [], 0
    for symbol, _, offset, braces in parse_rank(hand):
        place = hand.span.part(offset, offset + len(symbol))
        if braces or symbol in OBSTACLES:
            raise PositionError("a hand holds only pieces, without attributes", place)
        if symbol:
            codes += [code_named(ruleset, symbol, place)] * max(1, gap)
        gap = 0 if symbol else gap + 1
    if gap or len(codes) > limits.HAND:
        message = f"a hand is a list of pieces, {limits.HAND} at most, such as [QPp] or [Q2p]"
        raise PositionError(message, hand.span)
    return tuple(sorted(codes))


def counters_of(ruleset: CheckedRules, fen: FenText) -> tuple[int, ...]:
    counters = ruleset.counters
    if len(fen.counters) > len(counters):
        raise PositionError(f"{ruleset.name} has no counter for this field", fen.counters[-1][3])
    values: list[int] = []
    for counter, (left, white, black, span) in zip(counters, fen.counters, strict=False):
        if max(white, black) > counter.limit:
            raise PositionError(f"{counter.name} counts to {counter.limit}", span)
        values += [counter.limit - white, counter.limit - black] if left else [white, black]
    return tuple(values) + (0, 0) * (len(counters) - len(fen.counters))
