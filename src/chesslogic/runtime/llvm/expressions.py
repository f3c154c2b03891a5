"""Expressions of the subset to LLVM. What is constant is worked out here, so code that a game lacks costs nothing."""

import ast
import builtins
from collections.abc import Iterable, Mapping
from functools import cache
from inspect import signature
from itertools import pairwise
from types import FunctionType
from typing import Any, Protocol, get_args, get_origin

from chesslogic.kernel.game_data import GameData
from chesslogic.kernel.memory_layout import Array, Layout, Memory, Scalar, Shape
from chesslogic.kernel.python_subset import Mask, Record, fields_of
from chesslogic.kernel.scratch import OUT_OF_BOUNDS, Work
from chesslogic.runtime.llvm import primitives
from chesslogic.runtime.llvm.definitions import Definition
from chesslogic.runtime.llvm.values import (
    BOOL,
    INT,
    MASK,
    STATIC,
    Instructions,
    TranslationError,
    Type,
    Value,
    common,
    constant,
)

_GAME_FIELDS = fields_of(GameData)


@cache
def _holds_masks(field: str) -> bool:
    annotation: object = _GAME_FIELDS[field]
    return (get_args(annotation)[0] if get_origin(annotation) is tuple else annotation) == Mask


@cache
def _takes(primitive: Any, count: int) -> bool:
    try:
        signature(primitive).bind(*range(1 + count))
    except TypeError:
        return False
    return True


class Module(Protocol):
    memory: Memory
    checks_bounds: bool

    def call(self, code: Instructions, function: FunctionType, args: list[Value]) -> Value: ...

    def table(self, items: Value, code: Instructions) -> str: ...

    def definition(self, function: FunctionType) -> Definition: ...


class Expressions:
    def __init__(self, module: Module, names: Mapping[str, Any], code: Instructions) -> None:
        self.module, self.globals, self.code = module, names, code
        self.fixed: dict[str, Value] = {}
        """Names that stand for one value: static parameters, and the variables of unrolled loops."""
        self.variables: dict[str, tuple[Type, str]] = {}
        """Each with its type and its stack slot, if it has one."""
        self.latest: dict[str, Value] = {}
        """The values of those that have none."""

    def value(self, node: ast.expr) -> Value:
        if type(node) is ast.Name:  # Half of all nodes are, and `match` is slow.
            return self.latest.get(node.id) or self._name(node.id)
        code = self.code
        match node:
            case ast.Attribute():
                return self._attribute(self.value(node.value), node.attr)
            case ast.Call() if not node.keywords:
                return self._call(node)
            case ast.Constant(value=int() as number):
                return constant(number)
            case ast.Subscript(value=items, slice=index):
                return self._item(self.value(items), self.value(index))
            case ast.BinOp(left=left, op=op, right=right):
                return primitives.arithmetic(code, op, self.value(left), self.value(right))
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                truth = self.truth(operand)
                if not truth.text:
                    return constant(not truth.constant)
                return Value(BOOL, code.get(f"xor i1 {truth.text}, true"))
            case ast.UnaryOp(op=ast.Invert(), operand=operand):
                return primitives.arithmetic(code, ast.BitXor(), self.value(operand), constant(-1))
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                return primitives.arithmetic(code, ast.Sub(), constant(0), self.value(operand))
            case ast.BoolOp(op=op, values=parts):
                return self._junction(isinstance(op, ast.And), map(self._operand, parts))
            case ast.Compare():
                return self._comparisons(node)
            case ast.IfExp():
                return self._choice(node)
        raise TranslationError(f"`{ast.unparse(node)[:40]}` is not in the subset")

    def truth(self, node: ast.expr) -> Value:
        if isinstance(node, ast.BoolOp):
            return self._junction(isinstance(node.op, ast.And), map(self.truth, node.values))
        value = self.value(node)
        return Value(BOOL, self.code.as_(BOOL, value)) if value.text else constant(bool(value.constant))

    def branch(self, node: ast.expr, yes: str, no: str) -> None:
        """End the block by a condition. What a constant rules out is not translated."""
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            self.branch(node.operand, no, yes)
        elif isinstance(node, ast.BoolOp):
            for part in node.values[:-1]:
                onward = self.code.name()
                self.branch(part, *((onward, no) if isinstance(node.op, ast.And) else (yes, onward)))
                if not self.code.begin(onward):
                    return
            self.branch(node.values[-1], yes, no)
        else:
            self.code.branch(self.value(node), yes, no)

    def _operand(self, node: ast.expr) -> Value:
        """Where its value is kept, Python's `and` gives an operand, so each must be a truth value."""
        value = self.value(node)
        if value.type != BOOL:
            raise TranslationError(f"`{ast.unparse(node)[:40]}` is no truth value; use `bool`")
        return value

    def _name(self, name: str) -> Value:
        if name in self.fixed:
            return self.fixed[name]
        if name in self.variables:
            kind, slot = self.variables[name]
            return Value(kind, self.code.get(f"load {self.code.spelt(kind)}, ptr {slot}, align 8"))
        if name not in self.globals and not hasattr(builtins, name):
            raise TranslationError(f"`{name}` has no value here")
        return constant(self.globals[name] if name in self.globals else getattr(builtins, name))

    def _attribute(self, owner: Value, name: str) -> Value:
        if isinstance(owner.type, Layout) and owner.type.record is GameData and name not in owner.type.fields:
            if name not in _GAME_FIELDS:
                raise TranslationError(f"there is no field `{name}` here")
            return constant(getattr(self.module.memory.game, name), MASK if _holds_masks(name) else None)
        return self.code.load(*self.field(owner, name))

    def field(self, owner: Value, name: str) -> tuple[str, Shape]:
        if not isinstance(owner.type, Layout) or name not in owner.type.fields:
            raise TranslationError(f"there is no field `{name}` here")
        offset, shape = owner.type.fields[name]
        return self.code.offset(owner.text, offset), shape

    def _item(self, items: Value, index: Value) -> Value:
        if items.type != STATIC or not isinstance(items.constant, tuple):
            return self.code.load(*self.element(items, index))
        if not index.text:
            return constant(items.constant[index.constant], items.items if items.items == MASK else None)
        if len(set(items.constant)) <= 1:
            return constant(next(iter(items.constant), 0), items.items if items.items == MASK else None)
        is_truth = all(isinstance(each, bool) for each in items.constant)  # As it is for a constant index.
        if is_truth and len(items.constant) < 64:
            at = self._checked(self.code.as_(INT, index), len(items.constant))
            bits = self.code.get(f"lshr i64 {sum(each << n for n, each in enumerate(items.constant))}, {at}")
            return Value(BOOL, self.code.get(f"icmp ne i64 {self.code.get(f'and i64 {bits}, 1')}, 0"))
        shape = self.module.memory.mask if items.items == MASK else Scalar(8)
        table = Value(Array(shape, len(items.constant)), self.module.table(items, self.code))
        item = self.code.load(*self.element(table, index))
        return Value(BOOL, self.code.as_(BOOL, item)) if is_truth else item

    def element(self, items: Value, index: Value) -> tuple[str, Shape]:
        if not isinstance(items.type, Array):
            raise TranslationError("only an array or a constant tuple is indexed")
        code, at = self.code, self._checked(self.code.as_(INT, index), items.type.length)
        item = items.type.item
        return code.get(f"getelementptr inbounds [{item.size} x i8], ptr {items.text}, i64 {at}"), item

    def _checked(self, index: str, length: int) -> str:
        """An index out of range reads item 0 instead. That is a fault, or a trap where there is no `work`."""
        if not self.module.checks_bounds:
            return index
        code, outside, inside = self.code, self.code.name(), self.code.name()
        fits = code.get(f"icmp ult i64 {index}, {length}")
        code.branch(Value(BOOL, fits), inside, outside)
        code.begin(outside)
        if self.variables.get("work", (None,))[0] == self.module.memory.layout(Work):
            code.store(*self.field(self.value(ast.Name("work")), "fault"), constant(OUT_OF_BOUNDS))
        else:
            code.do("call void @llvm.trap()")
        code.begin(inside)
        return code.get(f"select i1 {fits}, i64 {index}, i64 0")

    def _junction(self, every: bool, parts: Iterable[Value]) -> Value:
        """`parts` must be lazy: each is translated as it is taken, so it runs only if those before allow."""
        code, done, slot = self.code, self.code.name(), ""
        for truth in parts:
            if not truth.text and bool(truth.constant) == every:
                continue
            if not truth.text and not slot:
                return truth
            slot = slot or code.slot("i1")
            code.do(f"store i1 {code.as_(BOOL, truth)}, ptr {slot}")
            if not truth.text:
                break
            onward = code.name()
            code.branch(truth, *((onward, done) if every else (done, onward)))
            code.begin(onward)
        if not slot:
            return constant(every)
        code.begin(done)
        is_settled = not truth.text and bool(truth.constant) != every
        return truth if is_settled else Value(BOOL, code.get(f"load i1, ptr {slot}"))

    def _comparisons(self, node: ast.Compare) -> Value:
        pairs = zip(node.ops, pairwise(map(self.value, [node.left, *node.comparators])), strict=True)
        links = (primitives.comparison(self.code, op, *operands) for op, operands in pairs)
        return next(links) if len(node.ops) == 1 else self._junction(True, links)

    def _choice(self, node: ast.IfExp) -> Value:
        code, test = self.code, self.truth(node.test)
        if not test.text:
            return self.value(node.body if test.constant else node.orelse)
        labels, exits, done = (code.name(), code.name()), (code.name(), code.name()), code.name()
        code.branch(test, *labels)
        values = []
        for label, exit_, part in zip(labels, exits, (node.body, node.orelse), strict=True):
            code.begin(label)
            values.append(self.value(part))
            code.jump(exit_)
        # Each arm is converted in a block of its own, once both types are known.
        kind, arms = common(*values), []
        for exit_, value in zip(exits, values, strict=True):
            code.begin(exit_, is_named_later=True)
            arms.append(f"[{code.as_(kind, value)}, %{exit_}]")
            code.jump(done)
        code.begin(done)
        return Value(kind, code.get(f"phi {code.spelt(kind)} {', '.join(arms)}"))

    def _call(self, node: ast.Call) -> Value:
        if isinstance(node.func, ast.Attribute) and node.func.attr in primitives.METHODS:
            this = self.value(node.func.value)
            if not isinstance(this.type, Layout):
                raise TranslationError(f"only a record has `{node.func.attr}`")
            return primitives.METHODS[node.func.attr](
                self.code, this.type, this.text, *map(self.value, node.args)
            )
        function = self.value(node.func).constant
        args = [self.truth(arg) if function is bool else self.value(arg) for arg in node.args]
        if function in primitives.FUNCTIONS:
            if not _takes(primitives.FUNCTIONS[function], len(args)):
                raise TranslationError(f"`{ast.unparse(node.func)}` takes other arguments")
            return primitives.FUNCTIONS[function](self.code, *args)
        if isinstance(function, type) and issubclass(function, Record) and not args:
            return primitives.new_record(self.code, self.module.memory.layout(function))
        if not isinstance(function, FunctionType):
            raise TranslationError(f"`{ast.unparse(node.func)}` is not in the subset")
        return self.module.call(self.code, function, args)
