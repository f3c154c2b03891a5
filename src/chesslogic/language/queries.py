"""Checking a query against a rule set, with the libraries of tactics and themes in scope."""

from copy import copy
from functools import cache
from typing import NamedTuple

from chesslogic.language import contexts, library
from chesslogic.language.core import BOOL, Node
from chesslogic.language.expressions import Checker
from chesslogic.language.loader import Loader
from chesslogic.language.ops import Op
from chesslogic.language.ruleset import CheckedRules
from chesslogic.language.shorthands import written_out
from chesslogic.model import limits
from chesslogic.model.errors import RuleError
from chesslogic.model.source import Source
from chesslogic.syntax.rules import parse_query
from chesslogic.system.stack import deep_stack


class CheckedQuery(NamedTuple):
    node: Node
    """The query's value. With unknowns, that is whether any binding satisfies it."""
    steps: tuple[Node, ...]
    """Its unknowns and conditions; empty if it has no unknowns."""

    def as_condition(self) -> Node:
        if self.node.type != BOOL:
            message = "this query must be true or false of a position; compare it with something"
            raise RuleError(message, self.node.span)
        return self.node


@cache
def _library(name: str) -> library.File:
    return Loader({}, False).load(library.require_shipped(name))


@deep_stack()
def check_query(ruleset: CheckedRules, source: Source, within: tuple[int, int] | None = None) -> CheckedQuery:
    if len(source.text) > limits.FILE_BYTES:
        raise RuleError("the query is larger than the limit of 1 MB")
    home = source.name if within else None
    if within:  # Blank out the rest of the file, so that places still count from its start.
        lead = "".join(c if c == "\n" else " " for c in source.text[: within[0]])
        source = Source(f"{source.name} ", lead + source.text[within[0] : within[1]])
    program, names = ruleset.program, copy(ruleset.program.names)
    names.add_query(source.name, home, [_library(name) for name in library.QUERY_LIBRARIES], program.tops[0])
    checker, expr = Checker(ruleset, names), parse_query(source)
    steps: list[Node] = []
    if expr.form == "loops":
        steps = checker.steps(expr.args, {})[0]
        node = checker.node(Op.ANY, [Node(Op.CONST, (), BOOL, expr.span, True), *steps], BOOL, expr.span)
    else:
        node = checker.check(expr, {})
    checker.confine(node, contexts.PLACES["query"])
    if checker.errors:
        raise checker.errors[0]
    _require_comparable(node)
    node = written_out(ruleset, node)
    return CheckedQuery(node, node.args[1:] if steps else ())


def _require_comparable(query: Node) -> None:
    """A written move is read as one to be played, so it would never equal a retraction."""
    if any(node.op == Op.RETRACTIONS for node in query.walk()):
        for node in (node for node in query.walk() if node.op in (Op.EQ, Op.NE, Op.IN)):
            for text in (each for each in node.walk() if each.op == Op.WRITTEN and not each.value[1]):
                cause = "beside 'retractions', compare a move's facts and not its text, as in m.from == g6"
                raise RuleError(cause, text.span)
