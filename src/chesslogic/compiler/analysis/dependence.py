"""What a rule's value can depend on, given some facts about the move."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from chesslogic.language.analysis import SQUARE_TESTS, conjuncts_of, folded, form_of, is_total, sought
from chesslogic.language.builtins import asks_the_position
from chesslogic.language.core import BOOL, LOOP_FORMS, Node
from chesslogic.language.ops import Op
from chesslogic.model.formula import OCCUPIED, VACANT
from chesslogic.model.setup import BUILT_IN_ATTRIBUTES
from chesslogic.solver.evaluator import Evaluator

Facts = Mapping[str, Any]
_Known = Mapping[Hashable, int]


class Dependence(NamedTuple):
    codes: int = 0
    """The pieces whose squares matter, as a code set. It is ANYTHING if more than this says may matter."""
    threats_on: int = 0
    """A bit for each side on whose royal pieces the attacks matter."""

    def __or__(self, other: "Dependence") -> "Dependence":
        return Dependence(self.codes | other.codes, self.threats_on | other.threats_on)


ANYTHING = Dependence(-1, 0)


def settled(node: Node, evaluator: Evaluator, facts: Facts) -> bool | None:
    """A condition's value, if the facts alone decide it."""
    value = folded(node, partial(_known, evaluator, facts))
    return None if value is None else bool(value)


def may_hold(conditions: Iterable[Node], evaluators: Sequence[Evaluator], facts: Facts) -> bool:
    """Whether the facts leave some condition possible for some side."""
    return any(settled(node, each, facts) is not False for node in conditions for each in evaluators)


def _known(evaluator: Evaluator, facts: Facts, node: Node) -> object:
    if not node.reads and node.free <= facts.keys():
        return evaluator.known(node, **facts)
    square = node.args[0] if node.op in SQUARE_TESTS and node.type == BOOL else None
    if square and not square.reads and square.free <= facts.keys():
        is_off_board = is_total(node) and evaluator.value(square, **facts) not in evaluator.view.index
        return False if is_off_board else None
    if node.op == Op.BEFORE and _is_movers_royalty(node.args[0].core, evaluator, facts):
        return evaluator.ruleset.is_royal(2 * facts["mover"])
    return None


def _is_movers_royalty(test: Node, evaluator: Evaluator, facts: Facts) -> bool:
    """Whether it is `royal(from)` of a piece on the board whose kind alone decides that."""
    if test.op != Op.ROYAL or test.args[0].core.value != "from" or "royal" in evaluator.ruleset.attributes:
        return False
    return "mover" in facts and facts.get("drop") is False


def is_empty(items: Node, evaluator: Evaluator, facts: Facts) -> bool:
    """Whether the facts alone leave a `list` form no items."""
    return any(step.op != Op.BIND and settled(step, evaluator, facts) is False for step in items.args[1:])


class DependenceFinder:
    """Reads conditions as one side sees them, in a position with `turn` to move."""

    def __init__(self, evaluators: Sequence[Evaluator], side: int, turn: int, facts: Facts) -> None:
        self.evaluators, self.side, self.turn, self.facts = evaluators, side, turn, facts
        self.evaluator, self.ruleset = evaluators[side], evaluators[side].ruleset

    def dependence(self, node: Node, known: _Known | None = None) -> Dependence:
        """`known` has, for some squares, a code set that is already counted and that the piece there is of."""
        core, known = node.core, known or {}
        op, args = core.op, core.args
        if core.type == BOOL and settled(core, self.evaluator, self.facts) is not None:
            return Dependence()
        if op == Op.VAR:
            return Dependence() if "#" in core.value or core.value in self.facts else ANYTHING
        if op in LOOP_FORMS:
            is_search = op in (Op.ANY, Op.ALL, Op.COUNT)
            steps = sought(core) if is_search else [part for step in args[1:] for part in conjuncts_of(step)]
            return self._conjunction(steps, [] if is_search else [args[0]], known)
        if op == Op.AND or self.evaluator.code_set(core, **self.facts):
            return self._conjunction(conjuncts_of(core), [], known)
        found = Dependence()
        for arg in args:
            found |= self.dependence(arg, known)
        if not asks_the_position(op) or op in (Op.WHITE_TO_MOVE, Op.BLACK_TO_MOVE):
            return found
        is_plain_mate = op in (Op.MATE, Op.FULL_MATE) and not self.ruleset.rules_of("check")
        if is_plain_mate or op in (Op.CHECK, Op.EXPOSED):
            return self.of_check(self.turn ^ (op == Op.EXPOSED))  # With no threat there is no mate.
        there = known.get(form_of(args[0])) if args and "neutral" not in self.ruleset.attributes else None
        if there is not None and op in (Op.KIND, Op.VALUE, Op.IS):
            return found
        victims = self.side ^ (op == Op.GUARDED)
        if there is not None and op in (Op.ATTACKED, Op.GUARDED) and not there & ~self._royal_codes(victims):
            return found | Dependence(0, 1 << victims)
        return ANYTHING

    def of_check(self, side: int) -> Dependence:
        if self.ruleset.attributes.keys() & BUILT_IN_ATTRIBUTES:
            return ANYTHING
        for rule in self.ruleset.rules_of("check"):
            return DependenceFinder(self.evaluators, side, self.turn, {}).dependence(rule.condition)
        return Dependence(self._royal_codes(side), 1 << side)

    def _royal_codes(self, side: int) -> int:
        return self.ruleset.royal_code_set & self.ruleset.side_codes[side]

    def _conjunction(self, steps: list[Node], bodies: list[Node], outer: _Known) -> Dependence:
        """Tests of one square matter only together: `friend(s) and royal(s)` is about one piece."""
        tested: dict[Hashable, int] = {}
        others = list(bodies)
        for step in steps:
            if step.op == Op.BIND and step.args[0].core.op == Op.PIECES:
                square = ("var", step.value, ())
                tested[square] = tested.get(square, -1) & OCCUPIED
            elif step.op != Op.BIND and (test := self.evaluator.code_set(step, **self.facts)):
                tested[form_of(test[0])] = tested.get(form_of(test[0]), -1) & test[1]
                others.append(test[0])
            else:
                others.append(step.args[0] if step.op == Op.BIND else step)
        found, known = Dependence(), dict(outer)
        for form, codes in tested.items():
            if form not in outer:
                found |= Dependence(~codes if codes & VACANT else codes)
            if form in outer or not codes & VACANT:
                known[form] = outer.get(form, -1) & codes
        for other in others:
            found |= self.dependence(other, known)
        return found
