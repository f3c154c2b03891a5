"""Whose ways a piece on a square might borrow to capture with, whatever the position."""

from collections.abc import Hashable, Sequence
from itertools import product
from typing import Any

from chesslogic.compiler.analysis.dependence import Facts, may_hold, settled
from chesslogic.compiler.piece_set import PieceSet
from chesslogic.language.analysis import form_of
from chesslogic.language.builtins import asks_the_position
from chesslogic.language.core import KIND, LOOP_FORMS, Node
from chesslogic.language.ops import Op
from chesslogic.language.ruleset import Borrowing, Piece
from chesslogic.model.board import NOWHERE
from chesslogic.model.errors import RuleError
from chesslogic.solver.evaluator import Evaluator

_MOST_OPEN_KINDS = 2
_OF_A_PIECE = (Op.FLAG, Op.IS, Op.KIND, Op.ROYAL, Op.FRIEND, Op.ENEMY)


def may_borrow(piece: Piece, evaluators: Sequence[Evaluator]) -> bool:
    guards = (each.guard for each in piece.borrowings)
    return may_hold(guards, evaluators, {"mover": piece.kind, "drop": False})


def has_own_sources(piece_set: PieceSet, evaluators: Sequence[Evaluator]) -> bool:
    """Whether the tables can't tell what a piece borrows and overlooks, but no other piece's move can change that."""
    ruleset, pieces = piece_set.ruleset, piece_set.pieces
    overlooking = [rule.condition for rule in ruleset.rules_of("overlook")]
    borrowing = [node for p in pieces.values() for each in p.borrowings for node in (each.guard, each.items)]
    if not all(map(_reads_only_its_pieces, overlooking + borrowing)):
        return False
    lenders = (
        possible_lenders(piece_set, evaluators[0], 2 * kind, ruleset.board.cells[0]) for kind in pieces
    )
    return bool(overlooking) or None in lenders


def _reads_only_its_pieces(condition: Node) -> bool:
    """Whether it asks only what stands on `from` and on `here`."""
    asked = (node for node in condition.walk() if asks_the_position(node.op) and node.op != Op.BEFORE)
    return all(
        node.op in _OF_A_PIECE
        and node.args[0].core.op == Op.VAR
        and node.args[0].core.value in ("from", "here")
        for node in asked
    )


def possible_lenders(
    piece_set: PieceSet, evaluator: Evaluator, code: int, origin: int
) -> set[tuple[int, int, int]] | None:
    """Each lender's code, its start, and its one target or else NOWHERE. None if only the position can tell."""
    piece, index = piece_set.pieces[code >> 1], evaluator.view.index
    facts = {"from": evaluator.view.pairs[origin], "mover": piece.kind, "drop": False}
    lenders = set()
    for borrowing in piece.borrowings:
        if borrowing.mode != "moves" and settled(borrowing.guard, evaluator, facts) is not False:
            found = _Loosened(borrowing, evaluator, facts).sources(piece_set.kinds)
            if found is None:
                return None
            for kind, start, *goal in found:
                if kind in piece_set.kinds and start in index:
                    target = index.get(goal[0], NOWHERE) if goal else NOWHERE
                    lenders.add((2 * piece_set.own_kinds[kind] + (code & 1), index[start], target))
    return {lender for lender in lenders if lender[:2] != (code, origin)}


class _Loosened:
    """A borrowing without the steps that read the position. A kind that the position decides may be any."""

    def __init__(self, borrowing: Borrowing, evaluator: Evaluator, facts: Facts) -> None:
        self.items, self.evaluator, self.facts = borrowing.items, evaluator, facts
        self.known, self.steps = set(facts), []
        self.open_kinds: dict[Hashable, Node] = {}
        for step in self.items.args[1:]:
            if not step.reads and step.free <= self.known:
                self.steps.append(step)
                self.known |= {step.value} if step.op == Op.BIND else set()

    def sources(self, kinds: tuple[int, ...]) -> set[tuple[Any, ...]] | None:
        source = self.items.args[0]
        kind, start = self._closed(source.args[0]), self._closed(source.args[1])
        if kind is None or start is None or len(self.open_kinds) > _MOST_OPEN_KINDS:
            return None
        goal = [each for each in source.args[2:] if not each.reads and each.free <= self.known]
        found = self._listed(kinds, kind, start, *goal) if goal else None
        return self._listed(kinds, kind, start) if found is None else found

    def _listed(self, kinds: tuple[int, ...], *parts: Node) -> set[tuple[Any, ...]] | None:
        source = self.items.args[0]
        item = Node(source.op, parts, source.type, source.span)
        listed = Node(Op.LIST, (item, *self.steps), self.items.type, self.items.span)
        names = [variable.value for variable in self.open_kinds.values()]
        cases = (dict(zip(names, chosen, strict=True)) for chosen in product((0, *kinds), repeat=len(names)))
        try:
            return set().union(*(self.evaluator.value(listed, None, **self.facts, **case) for case in cases))
        except RuleError:
            return None  # A filter that was left out guards it.

    def _closed(self, node: Node) -> Node | None:
        """The same expression in terms of what is known, and of open kinds."""
        core = node.core
        if not core.reads and core.free <= self.known:
            return core
        if core.op == Op.CHOICE and (test := settled(core.args[0], self.evaluator, self.facts)) is not None:
            return self._closed(core.args[1 if test else 2])
        if core.type == KIND:
            variable = Node(Op.VAR, (), KIND, core.span, f"@kind{len(self.open_kinds)}")
            return self.open_kinds.setdefault(form_of(core), variable)
        if core.op == Op.VAR or core.op in LOOP_FORMS or asks_the_position(core.op) or core.is_deep:
            return None
        args = tuple(closed for arg in core.args if (closed := self._closed(arg)))
        return Node(core.op, args, core.type, core.span, core.value) if len(args) == len(core.args) else None
