"""A function's syntax tree, and what the translator must know of it before it begins."""

import ast
import inspect
import sys
from collections.abc import Iterator
from functools import cache, cached_property

_MOST_INLINED_NODES = 24


class Definition:
    def __init__(self, tree: ast.FunctionDef) -> None:
        self.tree = tree
        self.body = tree.body[ast.get_docstring(tree, clean=False) is not None :]

    @cached_property
    def expression(self) -> ast.expr | None:
        """Its result, if that is all there is to it, and is shorter written out than called."""
        match self.body:
            case [ast.Return(value=ast.expr() as value)] if not isinstance(value, ast.Tuple):
                parts = [part for part in ast.walk(value) if isinstance(part, ast.expr)]
                is_straight = not any(isinstance(part, ast.IfExp | ast.BoolOp) for part in parts)
                return value if is_straight and len(parts) <= _MOST_INLINED_NODES else None
        return None

    @cached_property
    def unstored(self) -> frozenset[str]:
        """The variables that need no stack slot, since only one assignment can reach each place that reads them."""
        stored: set[str] = set()
        parameters = {parameter.arg for parameter in self.tree.args.args}
        _note_stored(self.body, set(parameters), stored)
        return frozenset(parameters.union(_assigned(self.body)) - stored)


def definitions_in(text: str) -> dict[str, Definition]:
    return {node.name: Definition(node) for node in ast.parse(text).body if isinstance(node, ast.FunctionDef)}


@cache
def definitions_of(module: str) -> dict[str, Definition]:
    return definitions_in(inspect.getsource(sys.modules[module]))


def _names(node: ast.AST) -> list[str]:
    """Quicker than `ast.walk`, which would take as long as the translation does."""
    found, waiting = [], [node]
    for part in waiting:
        if type(part) is ast.Name:
            found.append(part.id)
        else:
            for value in vars(part).values():
                waiting += value if type(value) is list else [value] if isinstance(value, ast.expr) else ()
    return found


def _targets(statement: ast.stmt) -> list[str]:
    target = statement.targets[0] if isinstance(statement, ast.Assign) else getattr(statement, "target", None)
    return [each.id for each in getattr(target, "elts", [target]) if isinstance(each, ast.Name)]


def _assigned(block: list[ast.stmt]) -> Iterator[str]:
    for statement in block:
        yield from _targets(statement)
        if isinstance(statement, ast.If | ast.While | ast.For):
            yield from _assigned(statement.body + statement.orelse)


def _note_stored(block: list[ast.stmt], settled: set[str], stored: set[str]) -> None:
    """`settled` are the variables whose value is that of one assignment, here."""
    for statement in block:
        if isinstance(statement, ast.If | ast.While | ast.For):
            changed = set(_assigned([statement]))
            if isinstance(statement, ast.While):
                settled -= changed
            stored.update(
                set(_names(statement.iter if isinstance(statement, ast.For) else statement.test)) - settled
            )
            settled -= changed
            _note_stored(statement.body, settled.union(_targets(statement)), stored)
            _note_stored(statement.orelse, set(settled), stored)
        else:
            read, targets = _names(statement), _targets(statement)
            for name in () if isinstance(statement, ast.AugAssign) else targets:
                read.remove(name)
            stored.update(set(read) - settled)
            settled.update(targets)
