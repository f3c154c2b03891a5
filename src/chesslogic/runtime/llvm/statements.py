"""Statements of the subset to LLVM. A variable has a stack slot only if it needs one, since a draft keeps them."""

import ast
from collections.abc import Callable
from functools import partial
from inspect import isgeneratorfunction
from types import FunctionType

from chesslogic.kernel import python_subset
from chesslogic.runtime.llvm import primitives
from chesslogic.runtime.llvm.expressions import Expressions
from chesslogic.runtime.llvm.values import BOOL, INT, MASK, NOTHING, TranslationError, Type, Value, constant


class Body(Expressions):
    """One function's statements."""

    result: Type = NOTHING
    loop: tuple[str, str] | None = None
    """Where `continue` and `break` go."""
    on_yield: Callable[[Value], None] | None = None
    """In a generator, it writes out the body of the loop that takes the value."""
    line = 0
    unstored: frozenset[str] = frozenset()
    """The variables that need no slot."""

    def block(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            if self.code.is_open:
                self.line = statement.lineno
                self._statement(statement)

    def _statement(self, node: ast.stmt) -> None:
        code = self.code
        match node:
            case ast.Pass() | ast.Expr(value=ast.Constant()):
                pass
            case ast.Expr(value=ast.Yield(value=item)) if item and self.on_yield:
                self.on_yield(self.value(item))
            case ast.Expr(value=call):
                self.value(call)
            case ast.Assign(targets=[ast.Tuple(elts=targets)], value=source):
                for target, value in zip(targets, self._several(source, len(targets)), strict=True):
                    self._assign(target, value)
            case ast.Assign(targets=[target], value=source):
                self._assign(target, self.value(source))
            case ast.AnnAssign(target=ast.Name(id=name), annotation=ast.Name("Mask"), value=source) if source:
                self.bind(name, self.value(source), MASK)
            case ast.AugAssign(target=target, op=op, value=source):
                self._assign(target, primitives.arithmetic(code, op, self.value(target), self.value(source)))
            case ast.Return(value=source) if not self.on_yield:
                self._return(source)
            case ast.If():
                self._if(node)
            case ast.While(test=test, body=body, orelse=[]):
                self._loop(partial(self.branch, test), lambda: None, body)
            case ast.For(target=ast.Name(id=name), iter=items, body=body, orelse=[]):
                self._for(name, items, body)
            case ast.Continue() | ast.Break() if self.loop:
                code.jump(self.loop[isinstance(node, ast.Break)])
            case _:
                raise TranslationError(f"`{ast.unparse(node).splitlines()[0][:40]}` is not in the subset")

    def bind(self, name: str, value: Value, kind: Type | None = None) -> None:
        """A variable keeps the type that it is first given."""
        if name in self.fixed:
            raise TranslationError(f"`{name}` is static, and can't be assigned")
        if name == "_":
            return
        if name not in self.variables:
            spelt = self.code.spelt(kind or value.type)
            self.variables[name] = (
                kind or value.type,
                "" if name in self.unstored else self.code.slot(spelt),
            )
        kind, slot = self.variables[name]
        if kind == BOOL and value.type != BOOL:
            raise TranslationError(f"`{name}` holds a truth value, and can't be given a number")
        if slot:
            self.code.do(f"store {self.code.typed(kind, value)}, ptr {slot}, align 8")
        else:
            self.latest[name] = Value(kind, self.code.as_(kind, value))

    def _assign(self, target: ast.expr, value: Value) -> None:
        match target:
            case ast.Name(id=name):
                self.bind(name, value)
            case ast.Attribute(value=owner, attr=name):
                self.code.store(*self.field(self.value(owner), name), value)
            case ast.Subscript(value=items, slice=index):
                self.code.store(*self.element(self.value(items), self.value(index)), value)
            case _:
                raise TranslationError("this can't be assigned to")

    def _several(self, node: ast.expr, count: int) -> list[Value]:
        values = self._unpacked(node)
        if len(values) != count:
            raise TranslationError(f"there are {len(values)} values where {count} are needed")
        return values

    def _unpacked(self, node: ast.expr) -> list[Value]:
        if isinstance(node, ast.Tuple):
            return [self.value(item) for item in node.elts]
        value = self.value(node)
        if not isinstance(value.type, tuple):
            raise TranslationError("this is one value, not several")
        whole = f"{self.code.spelt(value.type)} {value.text}"
        parts = (self.code.get(f"extractvalue {whole}, {at}") for at in range(len(value.type)))
        return list(map(Value, value.type, parts))

    def _return(self, source: ast.expr | None) -> None:
        code, spelt = self.code, self.code.spelt(self.result)
        if source is None:
            if self.result != NOTHING:
                raise TranslationError("this function has a result to return")
            operand = ""
        elif isinstance(self.result, tuple):
            operand = "undef"
            for at, value in enumerate(self._several(source, len(self.result))):
                part = code.typed(self.result[at], value)
                operand = code.get(f"insertvalue {spelt} {operand}, {part}, {at}")
        else:
            operand = code.as_(self.result, self.value(source))
        code.end(f"ret {spelt} {operand}")

    def _if(self, node: ast.If) -> None:
        code = self.code
        yes, no, done = code.name(), code.name(), code.name()
        self.branch(node.test, yes, no if node.orelse else done)
        for label, body in ((yes, node.body), (no, node.orelse)):
            if code.begin(label):
                self.block(body)
                code.jump(done)
        code.begin(done)

    def _loop(
        self, branch: Callable[[str, str], None], advance: Callable[[], None], body: list[ast.stmt]
    ) -> None:
        code, outer = self.code, self.loop
        top, inside, done = code.name(), code.name(), code.name()
        code.begin(top, is_named_later=True)
        branch(inside, done)
        if code.begin(inside):
            advance()
            self.loop = (top, done)
            self.block(body)
            self.loop = outer
            code.jump(top)
        code.begin(done)

    def _for(self, name: str, items: ast.expr, body: list[ast.stmt]) -> None:
        code, counter, now = self.code, self.code.name(), constant(0)
        maker = self.value(items.func).constant if isinstance(items, ast.Call) else None
        args = [self.value(arg) for arg in items.args] if isinstance(items, ast.Call) else []

        def goes_on(yes: str, no: str) -> None:
            nonlocal now
            now = self.value(ast.Name(counter))
            code.branch(
                primitives.comparison(code, ast.Lt(), now, args[-1]) if maker is range else now, yes, no
            )

        def next_number() -> None:
            self.bind(name, now)
            self.bind(counter, primitives.arithmetic(code, ast.Add(), now, constant(1)))

        def next_square() -> None:
            self.bind(name, primitives.lowest_square(code, now.text))
            below = primitives.arithmetic(code, ast.Sub(), now, constant(1))
            self.bind(counter, primitives.arithmetic(code, ast.BitAnd(), now, below))

        if maker is range and len(args) in (1, 2):
            self.bind(counter, args[0] if args[1:] else constant(0), INT)
            self._loop(goes_on, next_number, body)
        elif maker is python_subset.squares:
            self.bind(counter, args[0], MASK)
            self._loop(goes_on, next_square, body)
        elif isinstance(maker, FunctionType) and isgeneratorfunction(maker):
            self._generated(name, maker, args, body)
        else:
            self._unrolled(name, self.value(items), body)

    def _round(self, body: list[ast.stmt], done: str) -> None:
        """One copy of a loop's body."""
        outer, onward = self.loop, self.code.name()
        self.loop = (onward, done)
        self.block(body)
        self.loop = outer
        self.code.begin(onward)

    def _generated(self, name: str, generator: FunctionType, args: list[Value], body: list[ast.stmt]) -> None:
        """The generator is written out in place, with the loop's body at each `yield`."""
        definition, done = self.module.definition(generator), self.code.name()
        tree = definition.tree
        if len(args) != len(tree.args.args):
            raise TranslationError(f"`{tree.name}` takes {len(tree.args.args)} arguments")

        def on_yield(item: Value) -> None:
            self.bind(name, item)
            self._round(body, done)

        inner = Body(self.module, generator.__globals__, self.code)
        inner.unstored, inner.on_yield = definition.unstored, on_yield
        inner.fixed = {parameter.arg: arg for parameter, arg in zip(tree.args.args, args, strict=True)}
        inner.block(tree.body)
        self.code.begin(done)

    def _unrolled(self, name: str, items: Value, body: list[ast.stmt]) -> None:
        if not isinstance(items.constant, tuple):
            raise TranslationError("a loop is over `range`, `squares`, a generator or a constant tuple")
        done = self.code.name()
        for item in items.constant:
            self.fixed[name] = constant(item)
            self._round(body, done)
        self.fixed.pop(name, None)
        self.code.begin(done)
