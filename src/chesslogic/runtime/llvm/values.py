"""The translator's types and values, and the instructions of one function as LLVM's text."""

from typing import Any, NamedTuple

from chesslogic.kernel.memory_layout import Array, Layout, Memory, Scalar

INT, BOOL, MASK, NOTHING, STATIC = "int", "bool", "mask", "nothing", "static"
Type = str | Layout | Array | tuple["Type", ...]
"""A Layout or an Array is the address of one. A STATIC value exists only while translating."""


class TranslationError(Exception):
    """Some code is outside the kernel's subset."""


class Value(NamedTuple):
    type: Type
    text: str = ""
    """Empty for a constant."""
    constant: Any = None
    items: Type = INT
    """For a constant tuple, the type of its items."""


def constant(value: Any, kind: Type | None = None) -> Value:
    if isinstance(value, int):
        return Value(kind or (BOOL if isinstance(value, bool) else INT), "", value)
    return Value(STATIC, "", value, kind or INT)


class Instructions:
    def __init__(self, memory: Memory) -> None:
        self.memory, self.mask_bits = memory, 8 * memory.mask.size
        self.slots: list[str] = []
        self.lines: list[str] = []
        self.calls: list[str] = []
        self.is_open = True
        """False once the present block has ended, so that what follows can't be reached."""
        self._names = 0
        self._jumps: dict[str, int] = {}
        """By label, how many lead to it."""
        self._spellings: dict[Type, str] = {
            INT: "i64",
            BOOL: "i1",
            MASK: f"i{self.mask_bits}",
            NOTHING: "void",
        }

    def spelt(self, kind: Type) -> str:
        if kind == STATIC:
            raise TranslationError("a tuple or a function can't be kept or passed")
        if isinstance(kind, tuple):
            return "{" + ", ".join(map(self.spelt, kind)) + "}"
        return self._spellings[kind] if isinstance(kind, str) else "ptr"

    def name(self) -> str:
        self._names += 1
        return f"t.{self._names}"

    def do(self, instruction: str) -> None:
        self.lines.append(instruction)

    def get(self, instruction: str) -> str:
        self._names += 1
        name = f"%t.{self._names}"
        self.lines.append(f"{name} = {instruction}")
        return name

    def slot(self, spelt: str, alignment: int = 8) -> str:
        name = f"%{self.name()}"
        self.slots.append(f"{name} = alloca {spelt}, align {alignment}")
        return name

    def end(self, instruction: str) -> None:
        if self.is_open:
            self.do(instruction)
        self.is_open = False

    def jump(self, label: str) -> None:
        if self.is_open:
            self._jumps[label] = self._jumps.get(label, 0) + 1
            self.end(f"br label %{label}")

    def branch(self, test: Value, yes: str, no: str) -> None:
        if not test.text:
            self.jump(yes if test.constant else no)
        elif self.is_open:
            for label in (yes, no):
                self._jumps[label] = self._jumps.get(label, 0) + 1
            self.end(f"br i1 {self.as_(BOOL, test)}, label %{yes}, label %{no}")

    def begin(self, label: str, is_named_later: bool = False) -> bool:
        """Go on at a label, if anything leads there. A block that only the last one leads to is joined to it."""
        self.jump(label)
        jumps = self._jumps.get(label, 0)
        if jumps == 1 and not is_named_later and self.lines[-1] == f"br label %{label}":
            self.lines.pop()
        elif jumps:
            self.lines.append(f"{label}:")
        self.is_open = jumps > 0
        return self.is_open

    def as_(self, kind: Type, value: Value) -> str:
        """A value as an operand of some type. A number becomes a mask only if it is a constant."""
        if value.text and value.type == kind:
            return value.text
        if not value.text and value.type != STATIC and kind in (INT, BOOL, MASK):
            if kind == BOOL:
                return "true" if value.constant else "false"
            bits = self.mask_bits if kind == MASK else 64
            if kind == INT and (value.type == MASK or not -(1 << 63) <= value.constant < 1 << 63):
                raise TranslationError("this constant is no number of 64 bits")
            return str((value.constant + (1 << bits - 1)) % (1 << bits) - (1 << bits - 1))
        if kind == BOOL and value.type in (INT, MASK):
            return self.get(f"icmp ne {self.spelt(value.type)} {value.text}, 0")
        if kind == INT and value.type == BOOL:
            return self.get(f"zext i1 {value.text} to i64")
        raise TranslationError(f"{_in_words(value.type)} stands where {_in_words(kind)} is needed")

    def typed(self, kind: Type, value: Value) -> str:
        """The same, after its type."""
        return f"{self.spelt(kind)} {self.as_(kind, value)}"

    def offset(self, address: str, by: int | str) -> str:
        return self.get(f"getelementptr inbounds i8, ptr {address}, i64 {by}") if by else address

    def load(self, address: str, shape: Scalar | Array | Layout) -> Value:
        if not isinstance(shape, Scalar):
            return Value(shape, address)
        loaded = self.get(f"load i{8 * shape.size}, ptr {address}, align {min(8, shape.size)}")
        if shape.size < 8:
            loaded = self.get(f"zext i{8 * shape.size} {loaded} to i64")
        return Value(MASK if shape.is_mask else INT, loaded)

    def store(self, address: str, shape: Scalar | Array | Layout, value: Value) -> None:
        if not isinstance(shape, Scalar):
            raise TranslationError("a record or an array can't be assigned; use `assign`")
        operand = self.as_(MASK if shape.is_mask else INT, value)
        if shape.size < 8:
            operand = self.get(f"trunc i64 {operand} to i{8 * shape.size}")
        self.do(f"store i{8 * shape.size} {operand}, ptr {address}, align {min(8, shape.size)}")


def common(a: Value, b: Value) -> Type:
    """The type in which two values meet."""
    return a.type if a.type == b.type else MASK if MASK in (a.type, b.type) else INT


def _in_words(kind: Type) -> str:
    if isinstance(kind, Layout):
        return f"a {kind.record.__name__}"
    if isinstance(kind, Array):
        return "an array"
    return "a tuple" if isinstance(kind, tuple) else f"a value of type {kind}"
