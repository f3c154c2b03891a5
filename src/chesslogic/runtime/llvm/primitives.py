"""Operators and the subset's primitives as LLVM instructions, each with the meaning that Python gives it."""

import ast
import operator
from collections.abc import Callable
from itertools import zip_longest
from typing import Any

from chesslogic.kernel import python_subset
from chesslogic.kernel.memory_layout import Layout
from chesslogic.runtime.llvm import addresses
from chesslogic.runtime.llvm.values import (
    BOOL,
    INT,
    MASK,
    NOTHING,
    Instructions,
    TranslationError,
    Value,
    common,
    constant,
)

_ARITHMETIC: dict[type[ast.AST], tuple[str, Callable[[int, int], int]]] = {
    ast.Add: ("add", operator.add),
    ast.Sub: ("sub", operator.sub),
    ast.BitAnd: ("and", operator.and_),
    ast.BitOr: ("or", operator.or_),
    ast.BitXor: ("xor", operator.xor),
    ast.Mult: ("mul", operator.mul),
    ast.LShift: ("shl", operator.lshift),
    ast.RShift: ("ashr", operator.rshift),
    ast.FloorDiv: ("sdiv", operator.floordiv),
    ast.Mod: ("srem", operator.mod),
}
_COMPARISONS: dict[type[ast.AST], tuple[str, Callable[[int, int], bool]]] = {
    ast.Eq: ("eq", operator.eq),
    ast.NotEq: ("ne", operator.ne),
    ast.Lt: ("slt", operator.lt),
    ast.LtE: ("sle", operator.le),
    ast.Gt: ("sgt", operator.gt),
    ast.GtE: ("sge", operator.ge),
}
_CACHE_LINE = 64
"""A record on the stack begins one, or the speed of copying it would depend on how deep the caller was."""
_MIXERS = (0x2D358DCCAA6C78A5, 0x4B33A62ED433D4A3, 0x0BB84B93962EACC9, 0x4D5A2DA51DE1AA47)

HARDWARE_GATHER = """
define internal i64 @gather(i64 %mask, i64 %chosen) alwaysinline {
  %found = call i64 @llvm.x86.bmi.pext.64(i64 %mask, i64 %chosen)
  ret i64 %found
}
"""


@python_subset.inline
def software_gather(mask: int, chosen: int) -> int:
    """Translated to stand for `@gather`, where the processor has no quick instruction for it."""
    found = 0
    while chosen:
        rest = chosen & chosen - 1
        found, chosen = found << 1 | (mask & (chosen ^ rest) != 0), rest
    return found


def arithmetic(code: Instructions, op: ast.AST, a: Value, b: Value) -> Value:
    if type(op) not in _ARITHMETIC:
        raise TranslationError(f"the operator {type(op).__name__} is not in the subset")
    instruction, function = _ARITHMETIC[type(op)]
    kind = MASK if MASK in (a.type, b.type) else INT
    if kind == MASK and instruction not in ("add", "sub", "and", "or", "xor"):
        raise TranslationError("a mask is not multiplied, divided or shifted")
    if isinstance(a.constant, int) and isinstance(b.constant, int):
        return constant(int(function(a.constant, b.constant)), kind)
    x, y = code.as_(kind, a), code.as_(kind, b)
    if instruction in ("shl", "ashr") and (b.text or not 0 <= b.constant < 64):
        raise TranslationError("a shift is by a constant from 0 to 63")
    result = code.get(f"{instruction} {code.spelt(kind)} {x}, {y}")
    if instruction in ("sdiv", "srem"):  # LLVM rounds toward zero, and Python downward.
        rest = result if instruction == "srem" else code.get(f"srem i64 {x}, {y}")
        opposed = code.get(f"icmp slt i64 {code.get(f'xor i64 {rest}, {y}')}, 0")
        is_off = code.get(f"and i1 {opposed}, {code.get(f'icmp ne i64 {rest}, 0')}")
        mended = code.get(f"add i64 {result}, {y if instruction == 'srem' else -1}")
        result = code.get(f"select i1 {is_off}, i64 {mended}, i64 {result}")
    return Value(kind, result)


def comparison(code: Instructions, op: ast.AST, a: Value, b: Value) -> Value:
    if type(op) not in _COMPARISONS:
        raise TranslationError(f"the comparison {type(op).__name__} is not in the subset")
    predicate, function = _COMPARISONS[type(op)]
    kind = MASK if common(a, b) == MASK else INT
    if kind == MASK and predicate not in ("eq", "ne"):
        raise TranslationError("masks have no order")
    x, y = code.as_(kind, a), code.as_(kind, b)
    if not a.text and not b.text:
        return constant(function(a.constant, b.constant))
    return Value(BOOL, code.get(f"icmp {predicate} {code.spelt(kind)} {x}, {y}"))


def _narrowed(code: Instructions, mask: str) -> str:
    return mask if code.mask_bits == 64 else code.get(f"trunc i{code.mask_bits} {mask} to i64")


def lowest_square(code: Instructions, mask: str) -> Value:
    wide = code.spelt(MASK)
    return Value(INT, _narrowed(code, code.get(f"call {wide} @llvm.cttz.{wide}({wide} {mask}, i1 true)")))


def _popcount(code: Instructions, mask: Value) -> Value:
    wide = code.spelt(MASK)
    return Value(INT, _narrowed(code, code.get(f"call {wide} @llvm.ctpop.{wide}({code.typed(MASK, mask)})")))


def _bit(code: Instructions, square: Value) -> Value:
    wide, by = code.spelt(MASK), code.as_(INT, square)
    if code.mask_bits > 64:
        by = code.get(f"zext i64 {by} to {wide}")
    return Value(MASK, code.get(f"shl {wide} 1, {by}"))


def _shifted(code: Instructions, mask: Value, by: Value) -> Value:
    if by.text or abs(by.constant) >= code.mask_bits:
        raise TranslationError("a mask is shifted by a constant that is less than its width")
    instruction = "shl" if by.constant >= 0 else "lshr"
    return Value(MASK, code.get(f"{instruction} {code.typed(MASK, mask)}, {abs(by.constant)}"))


def _gather(code: Instructions, mask: Value, chosen: Value) -> Value:
    found, operands = "0", (code.typed(MASK, mask), code.typed(MASK, chosen))
    for start in range(0, code.mask_bits, 64):
        word, picks = (_narrowed(code, code.get(f"lshr {each}, {start}")) for each in operands)
        if start:
            found = code.get(f"shl i64 {found}, {code.get(f'call i64 @llvm.ctpop.i64(i64 {picks})')}")
        found = code.get(f"or i64 {found}, {code.get(f'call i64 @gather(i64 {word}, i64 {picks})')}")
    return Value(INT, found)


def _extreme(name: str) -> Callable[..., Value]:
    def extreme(code: Instructions, first: Value, second: Value, *others: Value) -> Value:
        found = code.as_(INT, first)
        for value in (second, *others):
            found = code.get(f"call i64 @llvm.{name}.i64(i64 {found}, i64 {code.as_(INT, value)})")
        return Value(INT, found)

    return extreme


def _prefetch(code: Instructions, items: Value, at: Value) -> Value:
    item = code.get(f"getelementptr i64, ptr {items.text}, {code.typed(INT, at)}")
    code.do(f"call void @llvm.prefetch.p0(ptr {item}, i32 0, i32 3, i32 1)")
    return Value(NOTHING)


def _record_at(code: Instructions, record: Value, address: Value) -> Value:
    return Value(code.memory.layout(record.constant), code.get(f"inttoptr {code.typed(INT, address)} to ptr"))


def _call_at(code: Instructions, address: Value, *numbers: Value) -> Value:
    callee = code.get(f"inttoptr {code.typed(INT, address)} to ptr")
    return Value(INT, code.get(f"call i64 {callee}({', '.join(code.typed(INT, n) for n in numbers)})"))


FUNCTIONS: dict[Any, Callable[..., Value]] = {
    addresses.record_at: _record_at,
    addresses.call_at: _call_at,
    python_subset.bit: _bit,
    python_subset.popcount: _popcount,
    python_subset.shifted: _shifted,
    python_subset.gather: _gather,
    python_subset.prefetch: _prefetch,
    min: _extreme("smin"),
    max: _extreme("smax"),
    abs: lambda code, n: Value(INT, code.get(f"call i64 @llvm.abs.i64(i64 {code.as_(INT, n)}, i1 false)")),
    bool: lambda code, n: Value(BOOL, code.as_(BOOL, n)) if n.text else constant(bool(n.constant)),
}


def new_record(code: Instructions, layout: Layout) -> Value:
    address = code.slot(f"[{layout.size} x i8]", _CACHE_LINE)
    code.do(f"call void @llvm.memset.p0.i64(ptr {address}, i8 0, i64 {layout.size}, i1 false)")
    return Value(layout, address)


def _assign(code: Instructions, layout: Layout, this: str, other: Value) -> Value:
    ends = f"ptr align 8 {this}, ptr align 8 {code.as_(layout, other)}"
    code.do(f"call void @llvm.memcpy.p0.p0.i64({ends}, i64 {layout.size}, i1 false)")
    return Value(NOTHING)


def _clone(code: Instructions, layout: Layout, this: str) -> Value:
    copy = code.slot(f"[{layout.size} x i8]", _CACHE_LINE)
    _assign(code, layout, copy, Value(layout, this))
    return Value(layout, copy)


def _fingerprint(code: Instructions, layout: Layout, this: str) -> Value:
    """Each two words are folded into one of four lanes by a full product, so that the lanes run side by side."""

    def folded(lane: str, first: str, second: str, mixer: int) -> str:
        factors = (code.get(f"xor i64 {word}, {by}") for word, by in ((first, lane), (second, mixer)))
        left, right = (code.get(f"zext i64 {factor} to i128") for factor in factors)
        product = code.get(f"mul i128 {left}, {right}")
        high = code.get(f"trunc i128 {code.get(f'lshr i128 {product}, 64')} to i64")
        return code.get(f"xor i64 {high}, {code.get(f'trunc i128 {product} to i64')}")

    lanes = [str(mixer) for mixer in reversed(_MIXERS)]
    words = [code.get(f"load i64, ptr {code.offset(this, at)}, align 8") for at in range(0, layout.size, 8)]
    for at, pair in enumerate(zip_longest(words[::2], words[1::2], fillvalue="0")):
        lanes[at % 4] = folded(lanes[at % 4], *pair, _MIXERS[at % 4])
    key = "0"
    for lane, mixer in zip(lanes, _MIXERS, strict=True):
        key = folded(key, lane, "0", mixer)
    return Value(INT, key)


METHODS: dict[str, Callable[..., Value]] = {"assign": _assign, "clone": _clone, "fingerprint": _fingerprint}
