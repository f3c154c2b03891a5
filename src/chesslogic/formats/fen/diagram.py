"""When the kinds that play began with, `diagram`, make a difference to a position's future."""

from collections.abc import Hashable, Iterator
from functools import cached_property

from chesslogic.compiler.piece_set import kinds_in, reachable
from chesslogic.language.core import Node
from chesslogic.language.ops import Op
from chesslogic.model.errors import RuleError
from chesslogic.model.setup import Setup
from chesslogic.solver.solver import Solver


def _readings(node: Node) -> Iterator[Node]:
    """The largest parts of an expression that `diagram` alone decides."""
    if node.free == {"diagram"} and not node.reads and node.op != Op.BIND:
        yield node
    elif "diagram" in node.free:
        for arg in node.args:
            yield from _readings(arg)


class DiagramReading:
    def __init__(self, solver: Solver) -> None:
        self.solver, self.ruleset = solver, solver.ruleset

    @cached_property
    def _parts(self) -> dict[int, list[tuple[Node, bool]]]:
        """By kind, what its promotions read of the diagram, and whether that is just the list of choices."""
        return {
            piece.kind: [
                (part, part is promotion.kinds.args[-1].args[0])
                for promotion in piece.promotions
                for part in _readings(promotion.kinds)
            ]
            for piece in self.ruleset.pieces.values()
        }

    def effect(self, setup: Setup, diagram: tuple[int, ...]) -> Hashable:
        """Equal for diagrams that give a position the same future."""
        if not self.ruleset.reads_diagram:
            return ()
        if any("diagram" in node.free for rule in self.ruleset.stages for node in rule.nodes()):
            return diagram
        present = reachable(self.ruleset, kinds_in(self.ruleset, setup))
        if not any(self._parts[kind] for kind in present):
            return ()
        try:
            return tuple(
                frozenset(value) if is_choices else value
                for parts in self._parts.values()
                for part, is_choices in parts
                for evaluator in self.solver.evaluators
                for value in [evaluator.value(part, diagram=diagram)]
            )
        except RuleError:
            return diagram
