"""Making the core's nodes, within the limits, and recording what is wrong with them."""

from collections.abc import Sequence
from typing import Any

from chesslogic.language import contexts
from chesslogic.language.analysis import asking_order_of_replies
from chesslogic.language.contexts import Place
from chesslogic.language.core import ANY, BOOL, PAIR, Node, Reads, in_words, item_type, unify
from chesslogic.language.names import Namespace
from chesslogic.language.ops import Op
from chesslogic.language.ruleset import CheckedRules
from chesslogic.model import limits
from chesslogic.model.errors import RuleError
from chesslogic.model.setup import FIRST_KIND
from chesslogic.model.source import Span
from chesslogic.syntax import tree
from chesslogic.syntax.tree import Expr

Scope = dict[str, Node]
HERE_HINT = "; the square in question is `here`"


class Builder:
    """An error is recorded and the work goes on, unless a limit was passed. A query brings its own names."""

    def __init__(self, ruleset: CheckedRules, query_names: Namespace | None = None) -> None:
        self.ruleset, self.program = ruleset, ruleset.program
        self.space = query_names or self.program.names
        self.is_closed = query_names is not None
        """Set once the rules are checked: a query can't add to the pieces, or to what a position remembers."""
        pieces = [piece.name for piece in ruleset.pieces.values()] or self.program.in_play
        self.kinds = {name: kind for kind, name in enumerate(pieces, FIRST_KIND)}
        self.declaring: set[Span] = set()
        """The attributes and variables whose first value is being checked."""
        self.errors: list[RuleError] = []
        self.mistyped_at: set[Span] = set()
        self.royalty = ruleset.rules_of("also royal")
        """The `also royal` rules that `royal` now stands for."""
        self.place = contexts.CONSTANT
        """That of the condition being checked, for hints."""
        self._made = self._variables = 0

    def check(self, expr: Expr, scope: Scope) -> Node:
        raise NotImplementedError

    def typed(self, expr: Expr, scope: Scope, kind: str, role: str) -> Node:
        return self.expect(self.check(expr, scope), kind, role)

    def find(self, name: str, arity: int, span: Span) -> tree.Definition | None:
        return self.space.find((name, arity), span.source.name, span)

    def kind_of(self, name: str) -> int:
        """A piece that a rule names as a value joins the game, even if `use` did not pick it."""
        if not self.is_closed:
            self.kinds.setdefault(name, FIRST_KIND + len(self.kinds))
        return self.kinds.get(name, 0)

    def fail(self, message: str, span: Span) -> Node:
        if not any(error.span == span for error in self.errors):
            self.errors.append(RuleError(message, span))
            if len(self.errors) >= limits.ERRORS:
                raise RuleError(f"checking stops here, after {limits.ERRORS} errors", span)
        return Node(Op.ERROR, (), ANY, span)

    def node(
        self, op: Op, args: Sequence[Node], kind: str, span: Span, value: Any = None, reads: int = 0
    ) -> Node:
        node = Node(op, tuple(args), kind, span, value, reads)
        self._made += 1
        if node.size > limits.EXPANDED_TERMS or self._made > limits.RULE_SET_TERMS:
            limit = limits.EXPANDED_TERMS if node.size > limits.EXPANDED_TERMS else limits.RULE_SET_TERMS
            raise RuleError(limits.too_many_terms(limit), span)
        if node.depth > limits.EXPANDED_NESTING:
            raise RuleError(limits.TOO_DEEP, span)
        self._count_unknowns(node.unknowns, span)
        return node

    def _count_unknowns(self, count: int, span: Span) -> None:
        if count > limits.UNKNOWNS:
            raise RuleError(f"this goes past the limit of {limits.UNKNOWNS} unknowns at once", span)

    def mistyped(self, message: str, span: Span) -> Node:
        self.mistyped_at.add(span)
        return self.fail(message, span)

    def expect(self, node: Node, kind: str, role: str = "") -> Node:
        if unify(node.type, kind) is None:
            said = f"'{node.span.text[:60]}' is {in_words(node.type)}"
            return self.mistyped(f"{role or 'this'} must be {in_words(kind)}, but {said}", node.span)
        return node

    def common_type(self, nodes: list[Node], role: str) -> str:
        kind = ANY
        for node in nodes:
            kind = unify(kind, self.expect(node, kind, role).type) or kind
        return kind

    def confine(self, node: Node, context: Place, bound: frozenset[str] = frozenset()) -> Node:
        """Report what `node` asks for that `context` can't answer."""
        stray, excess = node.free - context.variables - bound, node.reads & ~context.reads
        if stray or excess:
            culprit, outer = node, None
            while inner := next((a for a in culprit.args if a.free & stray or a.reads & excess), None):
                outer, culprit = outer or (culprit if culprit.op == Op.LET else None), inner
            through = f" (by way of '{outer.value}')" if outer else ""
            message = f"'{culprit.span.text[:60]}'{through} has no meaning in {context.name}"
            if context is contexts.PLACES["promotes"] and culprit.value == "capture":
                message += "; it is read before the move, so write `enemy(to)`"
            elif "here" in context.variables and culprit.op == Op.VAR and culprit.type == PAIR:
                message += HERE_HINT
            return self.fail(message, (outer or culprit).span)
        if node.reads & Reads.MOVES and (part := asking_order_of_replies(node)):
            advice = "ask with `any`, `all`, `count` or `in`"
            return self.fail(f"in a rule, `moves` are in no order; {advice}", part.span)
        return node

    def condition(self, expr: Expr, context: Place) -> Node:
        self.place = context
        node = self.check(expr, {})
        self.place = contexts.CONSTANT
        return self.confine(self.expect(node, BOOL, "a condition"), context)

    def guard(self, parts: tree.Loops, context: Place, span: Span) -> Node:
        """An `if` that may be left out."""
        return self.condition(parts[0].args[0], context) if parts else Node(Op.CONST, (), BOOL, span, True)

    def steps(self, loops: tree.Loops, scope: Scope) -> tuple[list[Node], Scope]:
        """The `bind` and filter nodes of a `for ... if ...`, and the scope inside it."""
        steps: list[Node] = []
        scope, own = dict(scope), set()
        for part in loops:
            node = self.check(part.args[0], scope)
            if part.form == "filter":
                steps.append(self.expect(node, BOOL, "a condition"))
                continue
            name = part.words[0]
            if name in own or name in ("from", "to"):
                self.fail(f"'{name}' is taken here; give the unknown another name", part.span)
            own.add(name)
            self._count_unknowns(len(own), part.span)
            node = self.expect(node, f"[{ANY}]", "what follows 'in'")
            step, scope[name] = self.bind(name, node, part.span)
            steps.append(step)
        return steps, scope

    def bind(self, name: str, domain: Node, span: Span) -> tuple[Node, Node]:
        variable, kind = self.fresh(name), item_type(domain.type)
        return self.node(Op.BIND, [domain], kind, span, variable), Node(Op.VAR, (), kind, span, variable)

    def fresh(self, name: str) -> str:
        """A variable's name, made unique. A query's are apart from those of the rules that it may take in."""
        self._variables += 1
        return f"{name}#{self._variables}{'q' * self.is_closed}"
