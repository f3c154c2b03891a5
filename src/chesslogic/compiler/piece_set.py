"""The kinds that can come into play from a position, numbered so that a state has room for those alone."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from chesslogic.language.analysis import is_total
from chesslogic.language.core import KIND, PIECE, Node, Reads
from chesslogic.language.ops import Op
from chesslogic.language.ruleset import CheckedRules, Clause, Piece
from chesslogic.model.setup import CODE_FIELD, FIRST_KIND, Setup, as_kind
from chesslogic.model.ways import Effect
from chesslogic.solver.actions import supplies

if TYPE_CHECKING:
    from chesslogic.solver.division import Divider, Division

_FEW_KINDS = 16
"""A rule set with no more kinds than this has one piece set for all its positions."""


def kinds_named(nodes: Iterable[Node]) -> set[int]:
    return {part.value for node in nodes for part in node.walk() if part.op == Op.CONST and part.type == KIND}


def _making(clauses: Iterable[Clause]) -> Iterator[Node]:
    for clause in clauses:
        if any(map(clause.has_effect, (Effect.PUT, Effect.TAKE, Effect.TURN, Effect.SET))):
            yield from clause.nodes()


def promotable(piece: Piece, piece_set: "PieceSet") -> set[int]:
    """Every kind that a piece might promote to."""
    roots = [promotion.kinds for promotion in piece.promotions]
    nodes = (part for root in roots for part in root.walk() if part.type == KIND)
    if any(part.op in (Op.KIND, Op.KIND_OF, Op.UNPROMOTED, Op.VARIABLE) for part in nodes):
        return set(piece_set.kinds)
    return (kinds_named(roots) | set(piece_set.diagram)) & set(piece_set.kinds) if roots else set()


def kinds_from(ruleset: CheckedRules, present: Iterable[int]) -> tuple[int, ...]:
    """The piece set for play from a position that has these kinds."""
    return tuple(ruleset.pieces) if len(ruleset.pieces) <= _FEW_KINDS else reachable(ruleset, present)


def kinds_in(ruleset: CheckedRules, setup: Setup) -> set[int]:
    """The kinds on the board, in hand, and in variables."""
    kinds = {code >> 1 for code in {*setup.cells, *setup.hands}}
    for number, kind in zip(setup.variables, ruleset.slot_types, strict=False):
        if kind in (KIND, PIECE):
            kinds.add(number if kind == KIND else (number & CODE_FIELD) >> 1)
    return kinds & ruleset.pieces.keys()


def reachable(ruleset: CheckedRules, present: Iterable[int]) -> tuple[int, ...]:
    """The kinds that are present, and every kind that some rule might make of them."""
    return _reachable(ruleset, frozenset(present))


@lru_cache(maxsize=32)
def _reachable(ruleset: CheckedRules, present: frozenset[int]) -> tuple[int, ...]:
    found: set[int] = set()
    everywhere = list(_making(ruleset.drops + ruleset.after))
    everywhere += (node for rule in ruleset.stages for node in rule.nodes())
    everywhere += (variable.initial for variable in ruleset.variables)
    everywhere += ruleset.asking_as_another_piece
    paid_with = {(code >> 1, spent >> 1) for code, spent in supplies(ruleset).items() if ruleset.drops}
    waiting = {*present, *kinds_named(everywhere), *(kind for kind, spent in paid_with if not spent)}
    while waiting := (waiting - found) & ruleset.pieces.keys():
        found |= waiting
        pieces = [ruleset.pieces[kind] for kind in waiting]
        waiting = {ruleset.unpromoted(kind) for kind in waiting}
        waiting |= {kind for kind, spent in paid_with if spent in found}
        for piece in pieces:
            waiting |= kinds_named(borrowing.items for borrowing in piece.borrowings)
            waiting |= kinds_named([*_making(piece.clauses), *(each.kinds for each in piece.promotions)])
    return tuple(sorted(found))


def _is_geometry(condition: Node) -> bool:
    return not (condition.reads or condition.free & {"capture", "victim", "threat"}) and is_total(condition)


class PieceSet:
    """The kernel's kinds are the set's, in order, and then the rule set's others, which rules may still name."""

    def __init__(
        self,
        ruleset: CheckedRules,
        kinds: tuple[int, ...],
        diagram: tuple[int, ...],
        questions: tuple[Node, ...] = (),
    ) -> None:
        self.ruleset, self.kinds, self.diagram, self.questions = ruleset, kinds, diagram, questions
        absent = [kind for kind in ruleset.pieces if kind not in kinds]
        self.ruleset_kinds = (*range(FIRST_KIND), *kinds, *absent)
        self.own_kinds = {kind: own for own, kind in enumerate(self.ruleset_kinds)}
        self.code_count = 2 * (FIRST_KIND + len(kinds))
        self.ruleset_codes = tuple(
            2 * kind + side for kind in (*range(FIRST_KIND), *kinds) for side in (0, 1)
        )
        self.own_codes = {code: own for own, code in enumerate(self.ruleset_codes)}
        self.pieces = {self.own_kinds[kind]: ruleset.pieces[kind] for kind in kinds}
        """By the kernel's kind."""
        self.is_deep = not ruleset.deep_kinds.isdisjoint(kinds) if kinds else ruleset.is_deep
        self.all_clauses = [c for piece in self.pieces.values() for c in piece.clauses] + ruleset.drops
        restraints = ruleset.rules_of("restrain")
        is_chosen = any(node.reads & Reads.RULES for node in ruleset.expressions())
        own_ways = not (ruleset.borrows or ruleset.asks_as_another_piece or is_chosen)
        self.tabled_restraints = [rule for rule in restraints if own_ways and _is_geometry(rule.condition)]
        """Those that take ways out of the tables, and need no code."""
        self.restraints = [rule for rule in restraints if rule not in self.tabled_restraints]

    def divisions(self, divider: "Divider") -> "list[Division]":
        return list({division: None for clause in self.all_clauses for division in divider.divisions(clause)})

    def own_piece(self, piece: int) -> int:
        return piece & ~CODE_FIELD | self.own_codes[piece & CODE_FIELD]

    def variables(self, numbers: Sequence[int], to_kernel: bool) -> list[int]:
        """Stored values with their kinds renumbered, for the kernel or back from it."""
        kinds: Sequence[int] | dict[int, int] = self.own_kinds if to_kernel else self.ruleset_kinds
        return [
            kinds[n] if kind == KIND else as_kind(n, kinds[(n & CODE_FIELD) >> 1]) if kind == PIECE else n
            for n, kind in zip(numbers, self.ruleset.slot_types, strict=True)
        ]
