"""A table's name in the cache. The opponent asks about it before each move, so this imports little."""

from chesslogic.compiler.game import CompiledGame, entry_name
from chesslogic.compiler.piece_set import reachable
from chesslogic.search.endgames.material import Material
from chesslogic.system import cache


def may_stand_anywhere(compiled: CompiledGame) -> bool:
    """Whether an effect may leave a piece where it could not have gone, so that tables must have room for it there."""
    game = compiled.game
    return game.lends or game.has_stages or not game.go_by_own_ways


def _diagram(compiled: CompiledGame, material: Material) -> tuple[int, ...]:
    """The kinds that play began with, if that may matter to these pieces."""
    ruleset, diagram = compiled.ruleset, compiled.piece_set.diagram
    if not diagram:
        return ()
    kinds = reachable(ruleset, {code >> 1 for code in material.codes})
    absent = (piece for kind, piece in ruleset.pieces.items() if kind not in kinds)
    idle = {promotion.kinds for piece in absent for promotion in piece.promotions}
    idle -= {promotion.kinds for kind in kinds for promotion in ruleset.pieces[kind].promotions}
    return (
        diagram if any("diagram" in node.free for node in ruleset.expressions() if node not in idle) else ()
    )


def table_name(compiled: CompiledGame, material: Material) -> str:
    facts = _diagram(compiled, material), may_stand_anywhere(compiled), material
    return entry_name("endgame", compiled.ruleset.digest, repr(facts))


def may_have_table(compiled: CompiledGame, material: Material) -> bool:
    return any(
        cache.has(table_name(compiled, each), is_large=True) for each in (material, material.reversed())
    )
