"""Code for the forms that read their last argument in another position.

Each becomes a function that first changes its own `state`, `before` or `move`. Where the code has a
history, `move` is the index of an entry in it.
"""

from chesslogic.compiler.codegen.loops import Loops
from chesslogic.compiler.codegen.program import GeneratedFunction
from chesslogic.compiler.codegen.scopes import FALSE, Scope, Term, Terms
from chesslogic.language.core import BOOL, Node
from chesslogic.language.ops import Op

_LONG_GAME = 300
_NEXT, _PREVIOUS = "next_entry(replay, move)", "ago(history, move, 1)"
_AT_ENTRY = "before, state = history.states[max(0, move)], history.states[max(0, move)]"


def what_if(codegen: Terms, node: Node, scope: Scope) -> Term:
    program, op = codegen.program, node.op
    out, scope, undo = program.function(scope.locals_in(node)), scope._replace(nesting=0), "pass"

    def give_up_unless(test: str, otherwise: str = "unless_missing(work, 0, 0)") -> None:
        out.add(f"if not {test}: return {FALSE.text if node.type == BOOL else otherwise}")

    def go_to(entry: str, *otherwise: str) -> None:
        out.add(f"move = {entry}")
        give_up_unless("move >= 0", *otherwise)
        out.add(_AT_ENTRY)

    if op == Op.BEFORE:
        go_to(_PREVIOUS) if "history" in program.records else out.add("state = before")
    elif op in (Op.AGO, Op.NEXT):
        go_to(_NEXT if op == Op.NEXT else f"ago(history, move, {codegen.text(node.args[0], scope)})")
    elif op == Op.WITHOUT:
        out.add(f"lift_if_any(game, {(there := _copy(codegen, out))}, {codegen.square(node.args[0], scope)})")
        out.add(f"state = {there}")
    elif op == Op.SUPPOSING:
        square, piece = codegen.square(node.args[0], scope), codegen.text(node.args[1], scope)
        out.add(f"suppose(game, work, {(there := _copy(codegen, out))}, {square}, {piece})")
        out.add(f"state = {there}")
    else:
        site = program.site("this move is not legal here, so nothing comes after it", node.args[0].span)
        out.add(f"{(played := program.variable())} = {codegen.text(node.args[0], scope)}")
        if op == Op.AFTER and "history" in program.records:
            go_to(f"push_if_legal(game, work, history, state, move, {played})", f"fail(work, {site})")
            undo = "truncate(game, history, move)"
        else:
            test = f"play_if_legal(game, work, state, {(there := _copy(codegen, out))}, {played}, {op != Op.AFTER})"
            give_up_unless(test, f"fail(work, {site})")
            out.add(f"before, state, move = state, {there}, {played if op == Op.AFTER else 'move'}")
    if op in (Op.WITHOUT, Op.SUPPOSING, Op.AFTER_REPLY):
        scope = scope._replace(stuck=(scope.stuck[1], scope.stuck[1]))
    term, value = codegen.term(node.args[-1], scope), program.variable()
    out.add(f"{value} = 0 + {term.text}")
    out.add(undo)
    out.add(f"return {value}")
    return Term(out.value(node.type), term.most)


def _copy(codegen: Terms, out: GeneratedFunction) -> str:
    out.add(f"{(name := codegen.program.variable())} = state.clone()")
    return name


def at_some_time(codegen: Terms, loops: Loops, node: Node, scope: Scope) -> Term:
    """`within`, `earlier` and `later`."""
    out, scope = codegen.program.function(scope.locals_in(node)), scope._replace(nesting=0)
    left, most = codegen.program.variable(), _LONG_GAME

    def step() -> None:
        out.add(f"move = {_PREVIOUS if node.op == Op.EARLIER else _NEXT}")
        out.add(_AT_ENTRY)

    if node.op == Op.WITHIN:
        plies = codegen.term(node.args[0], scope)
        out.add(f"{left} = {plies.text}")
        most = min(most, plies.most + 1)
    else:
        out.add(f"{left} = history.length")
        step()
    with loops.repeat(f"while move >= 0 and {left} >= 0", most, node, scope, out) as inner:
        out.add(f"if {codegen.text(node.args[-1], inner)}: return True")
        out.add(f"{left} -= 1")
        step()
    out.add("return False")
    return Term(f"bool({out.call})", 1)
