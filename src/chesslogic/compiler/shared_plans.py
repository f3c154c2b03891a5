"""One piece's plans, kept for every game that has a piece which moves alike, in this process and in later ones."""

import marshal
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

from chesslogic.compiler.plans import Limits, Plan, Planner
from chesslogic.language.core import KIND, PIECE, Node
from chesslogic.language.ops import Op
from chesslogic.language.ruleset import CheckedRules, Clause
from chesslogic.solver.division import Divider, Division
from chesslogic.system import cache

_BLIND_TO_KINDS = frozenset(
    [Op.CONST, Op.VAR, Op.LET, Op.BIND, Op.CHOICE, Op.LIST, Op.ITEMS, Op.JOIN, Op.TUPLE, Op.EQ, Op.NE, Op.IN]
)
"""These take a kind as a mere number. Any other may look it up in the rule set."""
_MOST_PIECES = 256


class SharedPlans:
    """For one of the rule set's codes, moving by some clauses."""

    def __init__(self, divider: Divider, code: int, clauses: list[Clause]) -> None:
        self.divisions = [division for clause in clauses for division in divider.divisions(clause)]
        self._planner = Planner(divider, code, self.divisions)
        self._name = f"plans {code & 1} {_form(divider.solver.ruleset, code >> 1, self.divisions)}"
        self._known = _known(self._name)

    def targets(self, origin: int) -> int:
        return int(self._kept(origin, lambda: self._planner.targets(origin)))

    def plan(self, origin: int, limits: Limits | None = None) -> Plan:
        within = limits or Limits(*[self.targets(origin)] * 3)
        return Plan(*self._kept((origin, *within), lambda: tuple(self._planner.plan(origin, within))))

    def _kept(self, key: object, make: Callable[[], Any]) -> Any:
        """As bytes, they are small, quick to save, and no work for the garbage collector."""
        if key in self._known:
            return marshal.loads(self._known[key])
        made = make()
        self._known[key] = marshal.dumps(made)
        cache.save_later(self._name, self._known.copy)
        return made


@lru_cache(_MOST_PIECES)
def _known(name: str) -> dict[object, bytes]:
    return cache.load(name) or {}


def _form(ruleset: CheckedRules, kind: int, divisions: list[Division]) -> str:
    """Stands for all that a plan depends on, but for the side, the square and the limits."""
    roots, outline = list[Node](), []
    for each in divisions:
        clause, parts = (
            each.clause,
            (each.unknowns, [conjunct.node for conjunct in each.geometry], each.tabled),
        )
        roots += [*(node for part in parts for node in part), *(rule.items for rule in clause.effects)]
        effects = [(rule.effect, rule.hostile, rule.operand) for rule in clause.effects]
        outline.append((clause.mode, *map(len, parts), bool(each.rest), each.has_branches, effects))
    obeys = bool(ruleset.obeyed) and any(each.clause.effects or not each.is_plain for each in divisions)
    game = (ruleset.board.shape, ruleset.castles_onto_partner, obeys, ruleset.asks_paths)
    reads_kind = any(root.free & {"mover", "moving_as"} for root in roots)
    nodes = [node for root in roots for node in root.walk()]
    own = ruleset.digest if any(map(_asks_the_rules, nodes)) else ""
    return cache.digest(repr((game, outline, reads_kind and kind, list(_spelt(nodes)))), own)


def _asks_the_rules(node: Node) -> bool:
    if node.reads or node.op in _BLIND_TO_KINDS:
        return node.op is Op.CALL
    return node.op is Op.CALL or any(each.type.strip("[]") in (KIND, PIECE) for each in (node, *node.args))


def _spelt(nodes: list[Node]) -> Iterator[tuple[object, ...]]:
    """An unknown's name depends on what else the rule set has, so each is numbered."""
    numbers: dict[str, int] = {}
    for node in nodes:
        value = None if node.op is Op.CALL else node.value
        if node.op in (Op.VAR, Op.BIND) and "#" in node.value:
            value = numbers.setdefault(node.value, len(numbers))
        yield str(node.op), node.type, value, node.reads, len(node.args)
