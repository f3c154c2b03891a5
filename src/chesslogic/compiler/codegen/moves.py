"""Code for moves as values, which `kernel.moves_as_values` describes."""

from chesslogic.compiler.codegen.program import TOO_LONG
from chesslogic.compiler.codegen.scopes import Scope, Term, Terms
from chesslogic.language.core import Node
from chesslogic.language.ops import Op
from chesslogic.model.board import NOWHERE
from chesslogic.model.ways import Action

_IS_THERE = "(mover_of(game, {0}) > 1)"
FACTS = {
    "mover": "(mover_of(game, {0}) >> 1)",
    "capture": "({0} & game.capture_flag != 0)",
    "castling": "({0} & game.castling_flag != 0)",
    "drop": f"({_IS_THERE} and origin_of(game, {{0}}) == game.size)",
    "passing": "(game.passes and target_of(game, {0}) == game.size and mover_of(game, {0}) < 2)",
    "promotion": "(lands_of(game, {0}) != mover_of(game, {0}))",
}


def field(codegen: Terms, node: Node, scope: Scope) -> Term:
    move = codegen.text(node.args[0], scope)
    if node.value in FACTS:
        return Term(FACTS[node.value].format(move))
    end = "origin_of" if node.value == "from" else "target_of"
    square = f"{end}(game, {move}) if {_IS_THERE.format(move)} else game.size"
    return codegen.at_square(f"unless_missing(work, {square}, game.size)", scope)


def listing(codegen: Terms, node: Node) -> Term:
    out, first = codegen.program.function([]), codegen.program.variable()
    out.add(f"{first} = work.pending_top")
    out.add(f"push_moves(game, work, state, {node.op == Op.REPLIES})")
    out.add(f"return close_list(game, work, {first}, {codegen.program.site(TOO_LONG, node.span)})")
    return Term(out.call)


def written(codegen: Terms, node: Node) -> Term:
    actions, is_earlier, sort = node.value
    plain = _listed(codegen, [action for action in actions if action.partner == NOWHERE])
    castlings = _listed(codegen, [action for action in actions if action.partner != NOWHERE])
    text = f"only_move(game, work, {{}}, {plain}, {castlings}, {sort})"
    if is_earlier and "history" in codegen.program.records:
        previous = "history.states[history.entries[move].previous]"
        return Term(f"({text.format(previous)} if move else NO_SUCH_MOVE)")
    return Term(text.format("before" if is_earlier else "state"))


def _listed(codegen: Terms, actions: list[Action]) -> int:
    own, size, numbers = codegen.piece_set.own_codes, codegen.ruleset.board.size, list[int]()
    for code, origin, target, lands, partner, *_ in actions:
        if code in own and lands in own:
            numbers += target, own[code], size if origin == NOWHERE else origin, own[lands], partner
    return codegen.program.pool.place((len(numbers), *numbers))


def may_be_same(codegen: Terms, node: Node, scope: Scope) -> str:
    """A test that spares listing the moves, where the last one is compared with a written one."""
    sides = {arg.core.op: arg.core for arg in node.args}
    if sides.keys() != {Op.LAST, Op.ONE_OF}:
        return "True"
    last, actions = codegen.text(sides[Op.LAST], scope), sides[Op.ONE_OF].value[0]
    tests = [f"target_of(game, {last}) == {t}" for t in {a.target for a in actions if a.partner == NOWHERE}]
    return f"({' or '.join([*tests, FACTS['castling'].format(last)])})"
