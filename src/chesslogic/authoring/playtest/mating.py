"""Whether each piece can force mate with its king, from the endgame table of the two against a lone king."""

from typing import NamedTuple

from chesslogic.formats.context import Context
from chesslogic.language.core import nodes_in
from chesslogic.language.ops import Op
from chesslogic.model.errors import ChessLogicError
from chesslogic.model.setup import Setup, code_of
from chesslogic.search.endgames.material import Material, material_of
from chesslogic.search.endgames.survey import Estimate
from chesslogic.search.endgames.tablebase import Tablebase
from chesslogic.search.endgames.values import Values, value_of
from chesslogic.system import cache

_MOST_ENTRIES, _MOST_BYTES = 30_000_000, 250_000_000
"""For one piece's tables, so that a playtest of a large game is not kept waiting."""


class Mating(NamedTuple):
    """With the piece's side to move."""

    material: str
    share: float | None = None
    """Of the positions, those that it wins; None if there is no table."""
    plies: int | None = None
    """The longest win."""
    is_mate: bool = False
    """Whether that ends in mate, and not by another of the game's endings."""
    reason: str | None = None
    """Why there is no table."""


def _require_small(estimate: Estimate) -> None:
    if estimate.positions > _MOST_ENTRIES or estimate.size > _MOST_BYTES:
        raise ChessLogicError("the table is large; try `chesslogic endgame`")


def _mating(base: Tablebase, material: Material, side: int) -> Mating:
    engine, name = base.engine, material.name(base.engine.ruleset)
    try:
        base.solve(material)
        counts = base.census(material, side)
        wins = {entry: count for entry, count in counts.items() if value_of(entry).result == "win"}
        if not wins:
            return Mating(name, 0)
        state = base.find(material, side, max(wins))
        for move in list(Values(engine, base.entry).line(state)):
            state = engine.make(state, move)
    except ChessLogicError as error:
        return Mating(name, reason=error.message)
    is_mate = engine.in_check(state, 1 - side) and not engine.can_move(state)
    return Mating(name, sum(wins.values()) / sum(counts.values()), value_of(max(wins)).plies, is_mate)


def matings(context: Context, first: Setup) -> dict[int, Mating]:
    """By kind, for a game from this position. There are none unless both sides have a king, and mate ends the game.

    The tables are not kept, since the opponent would then play differently after a playtest.
    """
    ruleset, engine = context.ruleset, context.engine(first)
    royals = [code for code in sorted(set(first.cells)) if ruleset.is_royal(code)]
    kings = [code for side in (0, 1) for code in [each for each in royals if each & 1 == side][:1]]
    endings = nodes_in(ending.condition for ending in ruleset.endings if ending.result != "draw")
    if len(kings) < 2 or not any(node.op in (Op.MATE, Op.FULL_MATE) for node in endings):
        return {}
    codes = {*first.cells, *first.hands}
    pieces = [piece for piece in engine.compiled.piece_set.pieces.values() if not piece.royal]
    sides = {p.kind: int(code_of(p.kind, 1) in codes and code_of(p.kind, 0) not in codes) for p in pieces}

    def find() -> dict[int, Mating]:
        base = Tablebase(context, engine, keeps=False)
        base.on_build = _require_small
        return {k: _mating(base, material_of(context, [*kings, code_of(k, s)]), s) for k, s in sides.items()}

    return cache.kept(engine.compiled.cache_name("matings", repr((kings, sides))), find)
