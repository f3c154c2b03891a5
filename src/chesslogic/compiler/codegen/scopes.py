"""What the compiler knows of a value, and of the variables around an expression."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Protocol

from chesslogic.compiler.codegen.program import GeneratedProgram
from chesslogic.compiler.piece_set import PieceSet
from chesslogic.language.analysis import is_total
from chesslogic.language.core import BOOL, Node
from chesslogic.language.ops import Op
from chesslogic.language.ruleset import CheckedRules
from chesslogic.model import limits
from chesslogic.solver.evaluator import Evaluator


class Term(NamedTuple):
    """Code for a value."""

    text: str
    most: int = limits.INTEGER
    """A bound on the size of a number, or of each half of a pair, or of those in a list."""
    square: str = ""
    """For a pair that is known by its square, code for that."""
    local: str = ""
    """The variable that the code reads, which a function split off from this one must be given."""


TRUE, FALSE = Term("True", 1), Term("False", 1)
IS_STUCK = "is_stuck(game, work, state, {}, {})"


class Arguments:
    """The geometry in a clause's code. It is worked out for each way as that is grounded."""

    def __init__(self, fixed: frozenset[str], side: int) -> None:
        self.fixed, self._side = fixed, side
        self.nodes: list[Node] = []
        self._opposed: dict[Node, Node] = {}

    def term(self, node: Node, side: int) -> Term:
        if side != self._side:
            node = self._opposed.setdefault(node, Node(Op.OPPONENT, (node,), node.type, node.span))
        if node not in self.nodes:
            self.nodes.append(node)
        text = f"game.pool[args + {self.nodes.index(node)}]"
        return Term(f"({text} != 0)", 1) if node.type == BOOL else Term(text)


class Scope(NamedTuple):
    evaluator: Evaluator
    """That of the side whose view this is."""
    terms: Mapping[str, Term]
    constants: Mapping[str, Any]
    arguments: Arguments | None = None
    stuck: tuple[str, str] = (IS_STUCK, IS_STUCK)
    """Code for mate or stalemate, given whether in check and whether `full_mate`: here, and after a what-if."""
    nesting: int = 0
    """How deep this is within one generated expression."""
    rounds: int = 1
    """How often, at most, the loops around this come to it."""
    copies: int = 1
    """How often it is written out, by the loops around it that are unrolled."""
    wanted: tuple[str, str] = ("", "")
    """A variable that a loop over the board binds, and code for the only squares that it need come to."""

    @property
    def side(self) -> int:
        return self.evaluator.side

    def binding(self, variable: str, term: Term) -> "Scope":
        return self._replace(terms={**self.terms, variable: term})

    def knowing(self, variable: str, value: Any) -> "Scope":
        return self._replace(constants={**self.constants, variable: value})

    def is_constant(self, node: Node) -> bool:
        return not node.reads and node.free <= self.constants.keys()

    def is_argument(self, node: Node) -> bool:
        """Whether each way of a clause brings its value along."""
        arguments = self.arguments
        return arguments is not None and not node.reads and node.free <= arguments.fixed and is_total(node)

    def locals_in(self, node: Node) -> list[str]:
        return sorted({self.terms[name].local for name in node.free if name in self.terms} - {""})


class Terms(Protocol):
    """What loops and masks need of `expressions.CodeGenerator`, which in turn needs them."""

    piece_set: PieceSet
    ruleset: CheckedRules
    program: GeneratedProgram

    def term(self, node: Node, scope: Scope) -> Term: ...

    def text(self, node: Node, scope: Scope) -> str: ...

    def constant(self, node: Node, scope: Scope) -> Any: ...

    def square(self, node: Node, scope: Scope) -> str: ...

    def at_square(self, square: str, scope: Scope, local: str = "") -> Term: ...


def joined(parts: list[str], every: bool) -> str:
    """`and` if `every`, else `or`. What follows a part that decides it is left out."""
    decisive, neutral = (FALSE.text, TRUE.text) if every else (TRUE.text, FALSE.text)
    if decisive in parts:
        return decisive
    open_ = [part for part in parts if part != neutral]
    return f"({(' and ' if every else ' or ').join(open_)})" if open_[1:] else open_[0] if open_ else neutral


def equality(a: str, b: str, levels: int) -> str:
    """Of two values that are lists to so many levels."""
    return f"same_lists(game, work, {a}, {b}, {levels})" if levels else f"({a} == {b})"


def denied(part: str) -> str:
    return {TRUE.text: FALSE.text, FALSE.text: TRUE.text}.get(part, f"(not {part})")
