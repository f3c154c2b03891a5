"""A condition as the solver wants it: alternatives, each a list of unknowns and of conjuncts."""

from collections.abc import Sequence
from typing import NamedTuple

from chesslogic.language.core import Node, Reads
from chesslogic.language.ops import Op
from chesslogic.model.source import Span
from chesslogic.system.stack import stack_for

_MOST_BRANCHES = 32


class Conjunct(NamedTuple):
    node: Node
    call: Span | None
    """The use of a `let` that it came out of, if any."""

    @property
    def text(self) -> str:
        return self.node.span.text + (f", in {self.call.text}" if self.call else "")


Conjuncts = Sequence[Conjunct]


class Branch:
    def __init__(self, unknowns: Sequence[Node] = (), conjuncts: Conjuncts = ()) -> None:
        self.unknowns = tuple(dict.fromkeys(unknowns))
        self.conjuncts = tuple(conjuncts)
        self.geometry = tuple(conjunct for conjunct in conjuncts if not conjunct.node.reads)
        self.positional = tuple(conjunct for conjunct in conjuncts if conjunct.node.reads)
        self.shallow = tuple(each for each in self.positional if not each.node.reads & Reads.ATTACKS)
        """What is left of `positional` where attacks are not asked about."""
        self.open_domains = tuple(unknown for unknown in self.unknowns if unknown.reads)

    def __add__(self, other: "Branch") -> "Branch":
        return Branch(self.unknowns + other.unknowns, self.conjuncts + other.conjuncts)


def branches(steps: Sequence[Node], call: Span | None = None) -> list[Branch]:
    """An `any` that helps to fix `to` gives up its variables as unknowns, and an `or` of such splits.

    So `ride(steps)`, a `let`, is solved as well as the same clause written out.
    """
    found = [Branch()]
    for step in steps:
        with stack_for(step.is_deep):
            alternatives = _alternatives(step, call)
        if len(found) * len(alternatives) > _MOST_BRANCHES:
            alternatives = [Branch([], [Conjunct(step, call)])]
        found = [branch + alternative for branch in found for alternative in alternatives]
    return found


def _alternatives(node: Node, call: Span | None) -> list[Branch]:
    if node.op == Op.BIND:
        return [Branch([node])]
    core, inner = node.core, call or (node.span if node.op == Op.LET else None)
    if core.op == Op.AND:
        return branches(core.args, inner)
    if core.op == Op.ANY and _fixes_target(core):
        return branches([*core.args[1:], core.args[0]], inner)
    if core.op == Op.OR and _fixes_target(core):
        return [branch for arg in core.args for branch in _alternatives(arg, inner)]
    return [Branch([], [Conjunct(node, call)])]


def _fixes_target(node: Node, inside_any: bool = False) -> bool:
    core = node.core
    if core.op in (Op.AND, Op.OR, Op.ANY):
        return any(_fixes_target(arg, inside_any or core.op == Op.ANY) for arg in core.args)
    return inside_any and core.op in (Op.EQ, Op.IN) and "to" in core.free and not core.reads
