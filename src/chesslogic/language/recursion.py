"""Definitions that call themselves. Any other `let` is written out where it is used."""

from collections.abc import Callable

from chesslogic.language import builtins
from chesslogic.language.builder import Builder, Scope
from chesslogic.language.core import ANY, Function, Node, Reads, unify
from chesslogic.language.ops import Op
from chesslogic.model.source import Span
from chesslogic.syntax import tree

_Check = Callable[[Scope], Node]
_MOST_PASSES = 8
_OF_TEXT = ("written", *builtins.OF_TEXT)


def define(
    checker: Builder, function: Function, let: tree.Let, args: list[Node], span: Span, check_body: _Check
) -> Node:
    """The first call. The body is checked again until the types, and what it reads, have stopped changing."""
    written = {word.text: checker.fresh(word.text) for word in let.parameters}
    function.parameters = {name: arg.type for name, arg in zip(written.values(), args, strict=False)}
    errors = len(checker.errors)
    for _ in range(_MOST_PASSES):
        del checker.errors[errors:]
        types = function.parameters
        assumed = (dict(types), function.result, function.reads)
        scope = {word: Node(Op.VAR, (), types[name], span, name) for word, name in written.items()}
        function.body = Node(Op.ERROR, (), ANY, span)
        body = function.body = check_body(scope)
        function.result, function.reads = body.type, body.reads
        types |= {name: builtins.VARIABLES[name] for name in sorted(body.free - types.keys())}
        if assumed == (types, function.result, function.reads):
            break
    else:
        return checker.fail(f"'{function.name}' gives a value of another type at each call", let.name.span)
    if text := next((node for node in body.walk() if node.op in _OF_TEXT), None):
        return checker.fail("a definition that calls itself can't have text in quotes", text.span)
    if body.type == ANY and len(checker.errors) == errors and all(arg.type != ANY for arg in args):
        return checker.fail(f"'{function.name}' does nothing but call itself", let.name.span)
    return call(checker, function, args, span)


def call(checker: Builder, function: Function, args: list[Node], span: Span) -> Node:
    names = list(function.parameters)
    for name, arg in zip(names, args, strict=False):
        if arg.reads & Reads.NO_VALUE:
            return checker.fail("a definition that calls itself takes no table or function", arg.span)
        kind = checker.expect(arg, function.parameters[name], f"this argument of '{function.name}'").type
        function.parameters[name] = unify(function.parameters[name], kind) or ANY
    facts = [Node(Op.VAR, (), function.parameters[name], span, name) for name in names[len(args) :]]
    return checker.node(Op.CALL, [*args, *facts], function.result, span, function, function.reads)
