"""The generated code of one game, with the constants that it reads and the places where it can fail.

The code is put together from numbers and generated names alone. `GeneratedProgram.finished` holds it to that: no text of a
rule file can reach it.
"""

import marshal
import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from importlib import import_module
from itertools import count
from typing import Any, NamedTuple

from chesslogic.compiler.piece_set import PieceSet
from chesslogic.kernel import (
    attacks,
    board,
    borrowing,
    choices,
    effects,
    game_data,
    move_encoding,
    move_list,
    moves_as_values,
    nested_moves,
    python_subset,
    rule_operations,
    scratch,
    state,
    trial_attacks,
)
from chesslogic.kernel.movegen import legal_moves
from chesslogic.language.core import BOOL, KIND, PAIR, PIECE, Node
from chesslogic.model import limits
from chesslogic.model.errors import RuleError
from chesslogic.model.source import Span

FILE_NAME = "<compiled rules>"
AMBIENT = "game, work, before, state, depth, move, args"
"""What every generated function is given, as `kernel.game_data.Rule` describes."""
TOO_LARGE = f"this number goes past the limit of {limits.INTEGER:,}"
TOO_LONG = (
    f"this list goes past the limit of {limits.LIST_ITEMS:,} items, or of a million in all lists at once"
)
_HEADING = "game: GameData, work: Work, before: State, state: State, depth: int, move: int, args: int"
_ONLY_NAMES_AND_NUMBERS = re.compile(r"[\w\s()\[\].,:=<>!+\-*/%&|^~]*", re.ASCII)
_DATA = (python_subset, state, scratch, game_data, move_encoding, move_list, board, rule_operations)
_PLAY = (choices, effects, borrowing, trial_attacks, attacks, legal_moves, moves_as_values, nested_moves)
NO_CODE = 1
"""The rule of the special ways that masks decide and that have no effects."""


class WayCode(NamedTuple):
    """How the ways of one division and one side reach their code."""

    rule: int
    arguments: list[Node]


class Code(NamedTuple):
    """A finished program, as plain data."""

    text: str
    bytecode: bytes
    modules: list[str]
    metered: list[str]
    """The functions that count their steps."""
    sites: list[tuple[str, Span]]
    words: list[int]
    regions: list[int]

    def functions(self) -> dict[str, Any]:
        scopes = (vars(import_module(name)) for name in self.modules)
        names = {key: value for scope in scopes for key, value in scope.items() if key[0] != "_"}
        exec(marshal.loads(self.bytecode), names)
        for name in self.metered:  # Inlining so long a loop saves nothing, and takes LLVM seconds.
            python_subset.rare(names[name])
        return names


class GeneratedFunction:
    def __init__(self, name: str, types: dict[str, str]) -> None:
        self.name, self.is_metered = name, False
        self.keeps_lists = False
        """Whether a list that it makes in a loop may be needed after the loop."""
        self._records = [name for name, kind in types.items() if kind != "int"]
        self.call = self.call_with(list(types)[len(self._records) :])
        self.lines = [f"def {name}({', '.join([_HEADING, *map(': '.join, types.items())])}) -> int:"]
        self._indent = 1

    def call_with(self, arguments: list[str]) -> str:
        return f"{self.name}({', '.join([AMBIENT, *self._records, *arguments])})"

    def value(self, kind: str) -> str:
        """Its call, as a value of some type."""
        return f"bool({self.call})" if kind == BOOL else self.call

    def add(self, line: str) -> None:
        self.lines.append("    " * self._indent + line)

    @contextmanager
    def block(self, heading: str) -> Iterator[None]:
        self.add(f"{heading}:")
        self._indent, start = self._indent + 1, len(self.lines)
        yield
        if len(self.lines) == start:
            self.add("pass")
        self._indent -= 1

    def when(self, test: str) -> AbstractContextManager[None]:
        return nullcontext() if test == "True" else self.block(f"if {test}")


class ConstantPool:
    """Values as the kernel's numbers. `words` holds the lists, and the arguments of ways."""

    def __init__(self, piece_set: PieceSet, start: int = 0) -> None:
        self.piece_set = piece_set
        self.words: list[int] = [] if start else [0]
        self.start = start
        """Where `words` begins. Those before it have been moved to the game's tables."""
        self._places: dict[tuple[int, ...], int] = {(0,): 0}

    def place(self, words: tuple[int, ...]) -> int:
        if words not in self._places:
            self._places[words] = self.start + len(self.words)
            self.words += words
        return self._places[words]

    def taken(self) -> list[int]:
        """The words, for moving to the tables."""
        words, self.words = self.words, []
        self.start += len(words)
        return words

    def number(self, value: Any, kind: str, span: Span) -> int:
        if kind.startswith("["):
            return self.place((len(value), *[self.number(item, kind[1:-1], span) for item in value]))
        if kind == PIECE:
            return self.piece_set.own_piece(value)
        if max(map(abs, value if kind == PAIR else [value])) > 2 * limits.INTEGER:
            raise RuleError(TOO_LARGE, span)
        if kind == PAIR:
            return int(value[0] + (value[1] << 32))
        return self.piece_set.own_kinds[value] if kind == KIND else int(value)


class GeneratedProgram:
    def __init__(self, piece_set: PieceSet) -> None:
        self.pool = ConstantPool(piece_set)
        self.regions: list[int] = []
        self.sites: list[tuple[str, Span]] = []
        self.modules = [*_DATA, *_PLAY]
        """Those whose public names the code may use."""
        self.records: dict[str, str] = {}
        """Further parameters, with their types, for each function that is made from now on."""
        self._functions: list[GeneratedFunction] = []
        self._numbers = count(1)

    def variable(self) -> str:
        return f"v{next(self._numbers)}"

    def function(self, parameters: list[str], name: str = "") -> GeneratedFunction:
        types = self.records | dict.fromkeys(parameters, "int")
        self._functions.append(GeneratedFunction(name or f"f{len(self._functions)}", types))
        return self._functions[-1]

    def site(self, message: str, span: Span) -> int:
        """The fault that stands for an error at some place."""
        self.sites.append((message, span))
        return scratch.FIRST_SITE + len(self.sites) - 1

    def finished(self) -> Code:
        text = "\n".join(line for function in self._functions for line in function.lines) + "\n"
        assert _ONLY_NAMES_AND_NUMBERS.fullmatch(text)
        try:
            code = compile(text, FILE_NAME, "exec", dont_inherit=True)
        except SyntaxError as error:
            if "too many" not in error.msg:
                raise
            raise RuleError(
                "a rule has too many `for` and `if` parts in one loop; nest two loops instead"
            ) from None
        modules = [module.__name__ for module in self.modules]
        metered = [function.name for function in self._functions if function.is_metered]
        return Code(text, marshal.dumps(code), modules, metered, self.sites, self.pool.words, self.regions)
