"""Checking a piece's ways of moving: its clauses, and what it takes from other pieces."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import filterfalse
from typing import TypeGuard

from chesslogic.language import contexts
from chesslogic.language.analysis import form_of
from chesslogic.language.contexts import Place
from chesslogic.language.core import ANY, KIND, PAIR, Node, rewritten
from chesslogic.language.effects import steps_and_effects
from chesslogic.language.expressions import Checker
from chesslogic.language.ops import Op
from chesslogic.language.ruleset import Borrowing, Clause, EffectRule
from chesslogic.model import limits
from chesslogic.model.errors import RuleError, suggestion
from chesslogic.model.ways import Effect
from chesslogic.syntax import tree
from chesslogic.syntax.tree import Word

Moves = tuple[Clause | Borrowing, ...]
_HINTS = {
    "castles": "; 'castles as' takes a piece's name alone, in a named piece",
    "joins": "; 'joins as' takes 'mover' alone, in 'extend every piece'",
}


def _within_limit(moves: Moves, piece: tree.PieceText) -> Moves:
    if len(moves) > limits.CLAUSES_PER_PIECE:
        raise RuleError(limits.TOO_MANY_CLAUSES, piece.name.span)
    return moves


def _takes_friends(text: tree.MoveText) -> TypeGuard[tree.BorrowingText]:
    """Whether it is `joins as mover`, with nothing more."""
    return (
        isinstance(text, tree.BorrowingText)
        and (text.mode, text.kind.form, text.kind.words) == ("joins", "name", ("mover",))
        and not (text.start or text.goal or text.instead or text.guard or text.loops or text.effects)
    )


def _on_friends(clause: Clause, text: tree.BorrowingText) -> Clause:
    """A clause that captures, with friends for its victims in place of enemies."""
    clause = clause._replace(label=text.label or clause.label)
    if clause.mode in ("captures", "goes"):
        to = Node(Op.TUPLE, (Node(Op.VAR, (), PAIR, text.span, "to"),), ANY, text.span)
        capture = EffectRule(Effect.REMOVE, False, Node(Op.LIST, (to,), ANY, text.span), 1)
        return clause._replace(mode="joins", effects=(capture, *clause.effects))
    victims = {form_of(rule.arguments[0]) for rule in clause.effects if rule.effect is Effect.REMOVE}

    def befriended(node: Node) -> Node:
        is_victim = node.op == Op.ENEMY and form_of(node.args[0]) in victims
        return Node(Op.FRIEND, node.args, node.type, node.span, None, node.reads) if is_victim else node

    effects = (rule._replace(operand=1) if rule.effect is Effect.REMOVE else rule for rule in clause.effects)
    steps = (rewritten(step, befriended) for step in clause.steps)
    return clause._replace(steps=tuple(steps), effects=tuple(effects))


class MoveChecker:
    def __init__(self, checker: Checker) -> None:
        self.checker, self.fail, self.program = checker, checker.fail, checker.program
        self._moves: dict[int, Moves] = {}

    @cached_property
    def _of_every_piece(self) -> Moves:
        return self._listed(filterfalse(_takes_friends, self.program.every_piece), [])

    def of_piece(self, text: tree.PieceText) -> Moves:
        shared, own = self._of_every_piece, self._own(text, [])
        for each in filter(_takes_friends, self.program.every_piece):
            captures = (move.borrowed("captures") for move in own if isinstance(move, Clause))
            shared += tuple(_on_friends(clause, each) for clause in captures if clause)
        return _within_limit(own + shared, text)

    def _own(self, text: tree.PieceText, likers: list[str]) -> Moves:
        if id(text) not in self._moves:
            self._moves[id(text)] = _within_limit(self._listed(text.moves, [*likers, text.name.text]), text)
        return self._moves[id(text)]

    def _listed(self, texts: Iterable[tree.MoveText], likers: list[str]) -> Moves:
        found: list[Clause | Borrowing] = []
        for text in texts:
            if isinstance(text, Word):
                found += (move for move in self._liked(text, likers) if move.mode != "castles")
            elif isinstance(text, tree.ClauseText):
                found.append(self.clause(text, contexts.CLAUSE))
            elif likers and (name := self._fixed_lender(text)):
                found += self._copied(text, name, likers)
            else:
                found.append(self._borrowing(text))
        return tuple({id(move): move for move in found}.values())

    def _liked(self, word: Word, likers: list[str]) -> Moves:
        other = self.checker.find(word.text, 0, word.span)
        if word.text in likers:
            cycle = " -> ".join([*likers[likers.index(word.text) :], word.text])
            self.fail(f"a piece can't be like itself, but this is a cycle: {cycle}", word.span)
        elif len(likers) > limits.NESTING:
            raise RuleError(f"'like' is nested more than {limits.NESTING} levels deep", word.span)
        elif isinstance(other, tree.PieceText):
            return self._own(other, likers)
        elif word.text not in self.program.lost:
            pieces = [d.name.text for d in self.program.names.definitions() if isinstance(d, tree.PieceText)]
            self.fail(f"there is no piece '{word.text}'{suggestion(word.text, pieces)}", word.span)
        return ()

    def _fixed_lender(self, text: tree.BorrowingText) -> Word | None:
        """A named piece's clauses can simply be copied, if they start from the mover's own square."""
        form, _, words, span = text.kind
        is_piece = form == "name" and isinstance(self.checker.find(words[0], 0, span), tree.PieceText)
        return Word(words[0], span) if is_piece and not (text.start or text.goal or text.instead) else None

    def _copied(self, text: tree.BorrowingText, lender: Word, likers: list[str]) -> Iterator[Clause]:
        self._check_mode(text, ("moves", "captures", "goes", "castles"))
        own = tree.ClauseText("goes", text.label, text.guard + text.loops, False, text.effects, text.span)
        added = self.clause(own, contexts.CLAUSE)
        for move in self._liked(lender, likers):
            if isinstance(move, Clause) and (lent := move.borrowed(text.mode)):
                steps, effects = lent.steps + added.steps, lent.effects + added.effects
                yield lent._replace(label=text.label or lent.label, steps=steps, effects=effects)

    def _check_mode(self, text: tree.BorrowingText, modes: tuple[str, ...]) -> None:
        if text.mode not in modes:
            hint = _HINTS.get(text.mode, "")
            self.fail(f"before this 'as' comes 'moves', 'captures' or 'goes'{hint}", text.span)

    def _borrowing(self, text: tree.BorrowingText) -> Borrowing:
        checker, context = self.checker, contexts.BORROWING
        self._check_mode(text, ("moves", "captures", "goes"))
        if text.effects:
            message = "a move that is borrowed as play goes keeps its own effects; add others in a stage"
            self.fail(message, text.effects[0].span)
        guard, span = checker.guard(text.guard, context, text.span), text.span
        steps, scope = checker.steps(text.loops, {})
        kind = checker.typed(text.kind, scope, KIND, "what follows 'as'")
        own = Node(Op.VAR, (), PAIR, span, "from")
        start = checker.typed(text.start, scope, PAIR, "what follows 'from'") if text.start else own
        goal = [checker.typed(text.goal, scope, PAIR, "what follows 'to'")] if text.goal else []
        item = checker.node(Op.TUPLE, [kind, start, *goal], ANY, span)
        items = checker.node(Op.LIST, [item, *steps], ANY, span)
        return Borrowing(text.mode, text.label, text.instead, guard, checker.confine(items, context), span)

    def clause(self, text: tree.ClauseText, context: Place) -> Clause:
        steps, effects = steps_and_effects(self.checker, text.loops, text, context)
        if text.partnered != (text.mode == "castles"):
            self.fail("'castles', and nothing else, names its partner: castles with rook in ...", text.span)
        elif text.partnered:
            self.checker.expect(steps[0], PAIR, "the partner")
        return Clause(text.mode, text.label, steps, effects, text.span)
