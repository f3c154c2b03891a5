"""Functions of the subset to one module of LLVM's text, for one game."""

import ast
from collections.abc import Container, Iterable, Iterator, Mapping
from functools import cache
from types import FunctionType
from typing import Any, NamedTuple, get_args, get_origin

from chesslogic.kernel.memory_layout import Layout, Memory, Scalar
from chesslogic.kernel.python_subset import Static
from chesslogic.runtime.llvm import primitives
from chesslogic.runtime.llvm.definitions import Definition, definitions_in, definitions_of
from chesslogic.runtime.llvm.expressions import Expressions
from chesslogic.runtime.llvm.statements import Body
from chesslogic.runtime.llvm.values import (
    BOOL,
    INT,
    MASK,
    NOTHING,
    Instructions,
    TranslationError,
    Type,
    Value,
    constant,
)
from chesslogic.system import cancellation

Instance = tuple[Any, tuple[Any, ...]]
"""A function, and for each parameter its constant value, or None if that is passed."""
_SHORT = 40
"""A function of no more lines, with those that it takes in, is itself taken in by its callers."""


class _Function(NamedTuple):
    heading: str
    placement: str
    lines: list[str]
    calls: list[str]


class Translation(NamedTuple):
    parts: list[str]
    functions: dict[str, _Function]

    def text(self, hot: Container[int] | None = None) -> str:
        """Given `hot`, only the functions with those numbers are to be optimised.

        Each of the others adds its length to its item of `weights` whenever it is called. The first item is how many
        there are, and a hot one's is -1.
        """
        return "\n".join([*self.parts, *_placed(self.functions, hot)])


def translate(
    memory: Memory,
    entries: Iterable[Any],
    sources: Mapping[str, str],
    has_pext: bool = False,
    checks_bounds: bool = False,
) -> Translation:
    """A module that exports each entry under its name, and `link_NAME` for each function outside.

    `sources` has, by file name, the text of any function that no file holds.
    """
    module = _Module(memory, sources, checks_bounds)
    if has_pext:
        module.parts.append(primitives.HARDWARE_GATHER)
    else:
        module.symbol((primitives.software_gather, (None, None)), "@gather")
    for function in entries:
        module.export(function)
    while module.waiting:
        cancellation.check()
        module.define(module.waiting.pop())
    return Translation(module.parts, module.functions)


def _placed(functions: dict[str, _Function], hot: Container[int] | None) -> Iterator[str]:
    """Their text. Unless LLVM is to decide all, this says which are inlined and which are left as they are."""
    lengths: dict[str, int] = {}

    def length(symbol: str) -> int:
        if symbol not in lengths:
            _, _, lines, calls = functions[symbol]
            lengths[symbol] = max(len(lines), _SHORT + 1)  # One that calls itself is not short.
            if len(lines) <= _SHORT:
                inlined = (
                    c for c in calls if length(c) <= _SHORT or functions[c].placement == "alwaysinline"
                )
                lengths[symbol] = len(lines) + sum(map(length, inlined))
        return lengths[symbol]

    weights: list[str] = []
    for symbol, (heading, placement, lines, _) in functions.items():
        if hot is not None and length(symbol) <= _SHORT:
            placement = placement or "alwaysinline"
        elif hot is not None:
            weights.append("i64 -1" if len(weights) + 1 in hot else "i64 0")
            if len(weights) not in hot:
                item = f"ptr getelementptr (i64, ptr @weights, i64 {len(weights)})"
                adding = [f"%weight = load i64, {item}", f"%more = add i64 %weight, {len(lines)}"]
                placement, lines = "noinline optnone", [*adding, f"store i64 %more, {item}", *lines]
        yield "\n".join([f"define {heading} nounwind {placement} {{", *lines, "}"])
    yield f"@weights = global [{len(weights) + 1} x i64] [{', '.join([f'i64 {len(weights)}', *weights])}]"


class _Module:
    def __init__(self, memory: Memory, sources: Mapping[str, str], checks_bounds: bool) -> None:
        self.memory, self.checks_bounds = memory, checks_bounds
        self.parts: list[str] = []
        self.functions: dict[str, _Function] = {}
        self.waiting: list[Instance] = []
        self._sources = {file: definitions_in(text) for file, text in sources.items()}
        self._signature, self._type = cache(self._signature_of), cache(self._type_of)
        self._written_out: list[FunctionType] = []
        self._symbols: dict[Any, str] = {}

    def _type_of(self, annotation: Any) -> Type:
        if annotation is None or annotation is bool:
            return BOOL if annotation else NOTHING
        if get_origin(annotation) is tuple:
            return tuple(map(self._type, get_args(annotation)))
        shape = self.memory.shape(annotation)
        if shape is None:
            raise TranslationError(f"the type {annotation} is not in the subset")
        return (MASK if shape.is_mask else INT) if isinstance(shape, Scalar) else shape

    def _signature_of(self, function: FunctionType) -> tuple[dict[str, Type], Type]:
        annotations, code = function.__annotations__, function.__code__
        names = code.co_varnames[: code.co_argcount]
        if set(annotations) != {*names, "return"}:
            raise TranslationError(f"`{code.co_name}` needs a type for each parameter and for its result")
        result = self._type(annotations["return"])
        if isinstance(result, Layout):
            raise TranslationError(f"`{function.__name__}` returns a record, which would not outlast it")
        return {name: self._type(annotations[name]) for name in names}, result

    def table(self, items: Value, code: Instructions) -> str:
        """A constant tuple as an array of words, since LLVM would pad an array of wide masks."""
        key, bits = (items.items, items.constant), code.mask_bits if items.items == MASK else 64
        if key not in self._symbols:
            symbol = self._symbols[key] = f"@table{len(self._symbols)}"
            parts = (item >> at & (1 << 64) - 1 for item in items.constant for at in range(0, bits, 64))
            words = [f"i64 u0x{part:016X}" for part in parts]
            array = f"[{len(words)} x i64] [{', '.join(words)}]"
            self.parts.append(f"{symbol} = private constant {array}, align 8")
        return self._symbols[key]

    def call(self, code: Instructions, function: FunctionType, args: list[Value]) -> Value:
        parameters, result = self._signature(function)
        if len(args) != len(parameters):
            raise TranslationError(f"`{function.__name__}` takes {len(parameters)} arguments")
        placement, expression = function.__dict__.get("placement"), None
        if placement in (None, "alwaysinline") and function not in self._written_out:
            expression = self.definition(function).expression
        if isinstance(expression, ast.Constant) and isinstance(expression.value, int):
            # A rule that a game doesn't have is a function that returns a constant, and its callers fold.
            return constant(expression.value)
        annotations, passed, statics = function.__annotations__, {}, []
        for (name, kind), arg in zip(parameters.items(), args, strict=True):
            if not arg.text and annotations[name] == Static:
                statics.append(arg.constant)
            else:
                statics.append(None)
                passed[name] = Value(kind, code.as_(kind, arg))
        if expression and result != NOTHING and len(passed) == len(args):
            return self._write_out(code, function, expression, passed)
        operands = ", ".join([f"{code.spelt(arg.type)} {arg.text}" for arg in passed.values()])
        if placement == "linked":
            return Value(INT, code.get(f"load i64, ptr {self._link(function.__name__)}"))
        if placement == "outside":
            callee = code.get(f"load ptr, ptr {self._link(function.__name__)}")
            if result != NOTHING:
                return Value(result, code.get(f"call {code.spelt(result)} {callee}({operands})"))
            code.do(f"call void {callee}({operands}) cold")
            return Value(NOTHING)
        code.calls.append(self.symbol((function, tuple(statics))))
        instruction = f"call {code.spelt(result)} {code.calls[-1]}({operands})"
        if result == NOTHING:
            code.do(instruction)
            return Value(NOTHING)
        return Value(result, code.get(instruction))

    def _write_out(
        self, code: Instructions, function: FunctionType, node: ast.expr, args: dict[str, Value]
    ) -> Value:
        """A draft has no inliner, so the shortest functions are written out here."""
        inner, result = Expressions(self, function.__globals__, code), self._signature(function)[1]
        inner.latest, inner.variables = args, {name: (arg.type, "") for name, arg in args.items()}
        self._written_out.append(function)
        value = Value(result, code.as_(result, inner.value(node)))
        self._written_out.pop()
        return value

    def symbol(self, instance: Instance, name: str = "") -> str:
        """The function will be defined under it."""
        if instance not in self._symbols:
            self._symbols[instance] = name or f"@{instance[0].__name__}.{len(self._symbols)}"
            self.waiting.append(instance)
        return self._symbols[instance]

    def _link(self, name: str) -> str:
        if name not in self._symbols:
            symbol = self._symbols[name] = f"@outside.{name}"
            self.parts.append(f"{symbol} = internal global ptr null")
            self.parts.append(
                f"define void @link_{name}(ptr %to) {{\n  store ptr %to, ptr {symbol}\n  ret void\n}}"
            )
        return self._symbols[name]

    def definition(self, function: FunctionType) -> Definition:
        known = self._sources.get(function.__code__.co_filename) or definitions_of(function.__module__)
        if function.__qualname__ not in known:
            raise TranslationError(f"`{function.__qualname__}` is not at the top of its module")
        return known[function.__qualname__]

    def export(self, function: FunctionType) -> None:
        """An entry takes addresses and numbers, and gives a number."""
        code, kinds = Instructions(self.memory), self._signature(function)[0].values()
        args = [Value(kind if isinstance(kind, Layout) else INT, f"%p{at}") for at, kind in enumerate(kinds)]
        code.end(f"ret i64 {code.as_(INT, self.call(code, function, args))}")
        taken = ", ".join(f"{code.spelt(arg.type)} {arg.text}" for arg in args)
        self.parts += [f"define i64 @{function.__name__}({taken}) nounwind {{", *code.slots, *code.lines, "}"]

    def define(self, instance: Instance) -> None:
        function, statics = instance
        body, taken = Body(self, function.__globals__, Instructions(self.memory)), []
        (parameters, body.result), definition = self._signature(function), self.definition(function)
        body.unstored = definition.unstored
        for (name, kind), static in zip(parameters.items(), statics, strict=True):
            if static is None:
                taken.append(f"{body.code.spelt(kind)} %p.{name}")
                body.bind(name, Value(kind, f"%p.{name}"))
            else:
                body.fixed[name] = constant(static)
        try:
            body.block(definition.body)
        except TranslationError as error:
            raise TranslationError(f"{function.__code__.co_filename}:{body.line}: {error}") from None
        body.code.end("ret void" if body.result == NOTHING else "unreachable")
        placement = function.__dict__.get("placement", "")
        widened = "zeroext " * (body.result == BOOL)  # Else a draft's quick choice of instructions gives up.
        heading = (
            f"internal {widened}{body.code.spelt(body.result)} {self._symbols[instance]}({', '.join(taken)})"
        )
        lines = body.code.slots + body.code.lines
        self.functions[self._symbols[instance]] = _Function(heading, placement, lines, body.code.calls)
