"""The legal moves as a board offers them, and why a piece can or can't go to a square."""

from typing import Any, cast

from chesslogic.api.board.setups import HAND, code_named, with_turn_changed
from chesslogic.api.position import Position
from chesslogic.model.board import NOWHERE
from chesslogic.model.explanation import Explanation
from chesslogic.model.move import Move
from chesslogic.runtime.moves import EngineMove


def _partner(position: Position, move: Move) -> str | None:
    """The square of the piece that a move castles with."""
    partner = cast("EngineMove", move).action.partner
    return None if partner == NOWHERE else position.context.ruleset.board.names[partner]


def offered(position: Position) -> list[dict[str, Any]]:
    """Moves that differ only in their wall are one entry, whose `walls` has each one's coordinates by its square."""
    groups: dict[tuple[Any, ...], list[Move]] = {}
    for move in position.legal_moves():
        rest = move.uci().split(",")
        groups.setdefault((rest[0], *rest[1 + bool(move.wall) :], bool(move.wall)), []).append(move)
    entries = []
    for moves in groups.values():
        is_choice = len(moves) > 1 and len({move.wall for move in moves}) == len(moves)
        for move in moves[:1] if is_choice else moves:
            san = position.san(move)
            entries.append(
                {
                    "uci": move.uci(),
                    "san": san.partition(",")[0] if is_choice else san,
                    "from": move.origin,
                    "to": move.target,
                    "partner": _partner(position, move),
                    "piece": move.piece,
                    "promotion": move.promotion,
                    "gate": move.gate and move.gate[1],
                    "walls": {each.wall: each.uci() for each in moves} if is_choice else None,
                }
            )
    return entries


def why(position: Position, origin: str, target: str, piece: str, side: str) -> tuple[Explanation, bool]:
    """As if it were the piece's turn, with whether it is out of turn. `piece` and `side` are for one in hand."""
    side = side if origin == HAND else (position.piece_at(origin) or [position.turn])[0]
    asked = with_turn_changed(position) if side not in (position.turn, "neutral") else position
    if origin == HAND:
        text = f"{asked.context.ruleset.symbols[code_named(asked, piece, 'white')]}@{target}"
    else:  # A king also castles onto its partner.
        moves = (move for move in asked.legal_moves() if move.origin == origin)
        text = next((m.uci() for m in moves if target in (m.target, _partner(asked, m))), origin + target)
    return asked.why(text), asked is not position
