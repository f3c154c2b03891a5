"""What the solver and the engine must agree on about an action: its effects, its facts, its name."""

from collections.abc import Iterable, Sequence
from typing import Any

from chesslogic.language.book import EffectRule, RuleBook
from chesslogic.model import limits
from chesslogic.model.board import NOWHERE, View, bits, mask_of
from chesslogic.model.errors import RuleError
from chesslogic.model.formula import Formula
from chesslogic.model.setup import Setup, code_of
from chesslogic.model.ways import Action, Change, Effect


def changes_of(rule: EffectRule, view: View, items: Iterable[tuple[Formula, Any]]) -> list[Change]:
    """Ground an effect from its guarded arguments. One that names no square or no piece does nothing."""
    changes = []
    for guard, args in items:
        square: int | None
        value: int | None
        match rule.effect:
            case Effect.TAKE:
                square, value = 0, code_of(args[0], view.side) if args[0] > 1 else None
            case Effect.PUT:
                square = view.index.get(args[1])
                value = code_of(args[0], view.side ^ rule.hostile) if args[0] > 1 else None
            case Effect.MOVE:
                square, value = view.index.get(args[0]), view.index.get(args[1])
            case _:
                square, value = view.index.get(args[0]), 0
        if square is not None and value is not None:
            changes.append(Change(rule.effect, square, value, guard))
    return changes


def victims_of(action: Action, changes: Sequence[Change], cells: Sequence[int], base: int = 0) -> list[int]:
    """The enemies that a clause captures, by landing or by `remove`. Cells start at `base`."""
    squares = [action.target, *(c.square for c in changes if c.effect is Effect.REMOVE)]
    carried = [c.square for c in changes if c.effect is Effect.MOVE]
    enemy = 1 - (action.code & 1)
    return [
        square
        for square in dict.fromkeys(squares)
        if cells[base + square] and cells[base + square] & 1 == enemy and square not in carried
    ]


def facts_of(action: Action, view: View, capture: bool) -> dict[str, Any]:
    """The variables by which whole-game rules know a move."""
    return {
        "from": view.pair(action.origin),
        "to": view.pairs[action.target],
        "mover": action.code >> 1,
        "capture": capture,
        "drop": action.origin == NOWHERE,
        "promotion": action.lands != action.code,
        "castling": action.partner != NOWHERE,
    }


def naming_square(book: RuleBook, action: Action) -> int:
    """The square that a move's coordinates end with."""
    if action.partner == NOWHERE:
        return action.target
    # By its target, castling could be mistaken for a step, or for no move at all.
    by_partner = book.castles_onto_partner or book.board.distance(action.origin, action.target) < 4
    return action.partner if by_partner else action.target


def coordinates(book: RuleBook, action: Action) -> str:
    """A move in Fairy-Stockfish's coordinates."""
    names, symbol = book.board.names, book.symbols[action.code].upper()
    if action.origin == NOWHERE:
        return f"{symbol}@{names[action.target]}"
    origin, target = action.origin, naming_square(book, action)
    suffix = book.symbols[action.lands].lower() if action.lands != action.code else ""
    if suffix.upper() == f"+{symbol}":
        suffix = "+"
    elif len(suffix) > 1:
        suffix = f"={book.piece_of(action.lands).name.lower()}"
    return names[origin] + names[target] + suffix


def distinguishing(book: RuleBook, before: Setup, twins: Sequence[tuple[Action, Setup]]) -> list[str]:
    """Suffixes for moves with the same coordinates, each given with its own result."""
    if len(twins) == 1:
        return [""]
    elsewhere = [
        mask_of(
            square
            for square, (old, new) in enumerate(zip(before.cells, after.cells, strict=True))
            if old != new and square not in (action.origin, action.target)
        )
        for action, after in twins
    ]
    ranks = [(after.cells, after.hands, after) for _, after in twins]
    suffixes = []
    for changed, rank in zip(elsewhere, ranks, strict=True):
        peers = sorted(other for mask, other in zip(elsewhere, ranks, strict=True) if mask == changed)
        number = f":{peers.index(rank) + 1}" if len(peers) > 1 else ""
        suffixes.append("".join(f",{book.board.names[square]}" for square in bits(changed)) + number)
    return suffixes


def hand_overflow(book: RuleBook) -> RuleError:
    """The error for a `take` when the hands are full."""
    clauses = [*book.after, *(clause for piece in book.pieces.values() for clause in piece.clauses)]
    span = next(clause.span for clause in clauses if clause.has_effect(Effect.TAKE))
    return RuleError(f"this would put more than the limit of {limits.HAND} pieces in hand", span)
