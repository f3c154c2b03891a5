"""Syntax trees to checked nodes: resolving names, writing out `let`s, and finding types."""

import re
from functools import partial

from chesslogic.language import builtins, calls, contexts, core, operators, recursion, sides, state, tables
from chesslogic.language.additions import DEFAULTS
from chesslogic.language.builder import HERE_HINT, Builder, Scope
from chesslogic.language.core import ANY, BOOL, FUNCTION, INT, KIND, MOVE, PAIR, PAIRS, TABLE, Node, Reads
from chesslogic.language.names import Namespace
from chesslogic.language.ops import Op
from chesslogic.language.ruleset import CheckedRules
from chesslogic.model import limits
from chesslogic.model.errors import RuleError, suggestion
from chesslogic.model.source import Span
from chesslogic.syntax import tree
from chesslogic.syntax.hints import comment_before
from chesslogic.syntax.tree import Expr

_SQUARE_NAME = re.compile(r"([a-z])([1-9][0-9]?)")
_FOR_A_SQUARE = re.compile(r"[a-z]{1,2}|square|self|this")
_CHANCE = ("random", "rand", "randint", "chance", "dice", "die", "roll", "shuffle", "coin")


class _CallsItself(Exception):
    """Its argument is a `let` that can't be written out."""


class Checker(Builder):
    def __init__(self, ruleset: CheckedRules, query_names: Namespace | None = None) -> None:
        super().__init__(ruleset, query_names)
        self.used: set[Span] = set()
        self.mentions: dict[str, list[Span]] = {}
        """Where each piece is named as a value."""
        self._constants: dict[tuple[Span, bool], Node] = {}
        """By definition, and by whether `also royal` rules count in it."""
        self._later_locals: list[str] = []
        self._open: list[tree.Let] = []
        self._functions: dict[Span, core.Function] = {}
        self._depth = 0

    def check(self, expr: Expr, scope: Scope) -> Node:
        self._depth += 1
        try:
            if self._depth > 2 * limits.EXPANDED_NESTING:
                raise RuleError(limits.TOO_DEEP, expr.span)
            return self._check(expr, scope)
        finally:
            self._depth -= 1

    def _check(self, expr: Expr, scope: Scope) -> Node:
        form, parts, words, span = expr
        match form:
            case "number":
                if len(words[0]) > 10 or int(words[0]) > limits.INTEGER:
                    return self.fail(f"numbers go up to the limit of {limits.INTEGER:,}", span)
                return Node(Op.CONST, (), INT, span, int(words[0]))
            case "always":
                return Node(Op.CONST, (), BOOL, span, True)
            case "text":  # It is a move, unless what it is given to takes it for something else.
                return Node(Op.WRITTEN, (), MOVE, span, (words[0][1:-1], False), Reads.QUERY | Reads.BOARD)
            case "name":
                return self._name(words[0], span, scope)
            case "attribute" if remembered := state.field(self, parts[0], words[0], span, scope):
                return remembered
            case "call" if words[0] in builtins.RULE_CHOOSERS and not self.find(words[0], len(parts), span):
                return calls.choosing_rules(self, expr, scope)
            case "call":
                scope = sides.sealed(scope) if words[0] == Op.OPPONENT else scope
                return self._call(words[0], self._arguments(parts, scope), span, scope)
            case "scoped":
                outer = self._later_locals
                for at, local in enumerate(parts[1:], 1):
                    self._later_locals = outer + [each.words[0] for each in parts[at:]]
                    scope = scope | {local.words[0]: self._argument(local.args[0], scope)}
                self._later_locals = outer
                return self.check(parts[0], scope)
            case "table":
                return tables.table(self, expr, scope)
            case "group":
                return self.check(parts[0], scope)
            case "list" if parts and parts[0].form == "each":
                return self._arguments(parts, scope)[0]
            case "list":
                items = self._arguments(parts, scope)
                kind = self.common_type(items, "every item of this list")
                return self.node(Op.ITEMS, items, f"[{kind}]", span)
        return operators.operate(self, expr, [self.check(part, scope) for part in parts])

    def _arguments(self, parts: tuple[Expr, ...], scope: Scope) -> list[Node]:
        """What stands between brackets. `x for y in list` is one argument, a list."""
        if not parts:
            return []
        if parts[0].form == "items":
            return [self._argument(item, scope) for item in parts[0].args]
        body, loops = parts[0].args
        steps, inner = self.steps(loops.args, scope)
        item = self.check(body, inner)
        return [self.node(Op.LIST, [item, *steps], f"[{item.type}]", parts[0].span)]

    def _argument(self, expr: Expr, scope: Scope) -> Node:
        """A name that stands for no value, but for a function, is that function."""
        name = expr.words[0] if expr.form == "name" else ""
        is_known = name in scope or name in builtins.NAMES or _SQUARE_NAME.fullmatch(name)
        is_value = not name or is_known or self.find(name, 0, expr.span)
        if not is_value and name in (*builtins.CALLED, *self.space.names_in(expr.span.source.name)):
            return Node(Op.FUNCTION, (), FUNCTION, expr.span, name, Reads.NO_VALUE)
        return self.check(expr, scope)

    def _name(self, name: str, span: Span, scope: Scope) -> Node:
        if node := scope.get(name):
            return Node(Op.VAR, (), node.type, span, node.value, node.reads) if node.op == Op.VAR else node
        match self.find(name, 0, span):
            case tree.Let() as let:
                return self.expand(let, [], span)
            case tree.PieceText() as piece:
                name = self.program.name_in_play(piece)
                self.mentions.setdefault(name, []).append(span)
                return Node(Op.CONST, (), KIND, span, self.kind_of(name))
            case tree.StateText() as variable:
                return state.value(self, variable, span)
            case tree.CounterText():
                return self.fail(f"'{name}' is a counter; write {name}.mine or {name}.theirs", span)
        if name in builtins.NAMES:
            return calls.value(self, name, span)
        if square := _SQUARE_NAME.fullmatch(name):
            return Node(Op.SQUARE, (), PAIR, span, self.ruleset.board.pair_named(square[1], int(square[2])))
        return self._unknown(name, None, span, scope)

    def _call(self, name: str, args: list[Node], span: Span, scope: Scope) -> Node:
        given = scope[name].core if name in scope else None
        if given and given.op == Op.FUNCTION:
            return self._call(given.value, args, given.span, {})
        if given and given.op == Op.ERROR:
            return given
        let = self.find(name, len(args), span)
        if isinstance(let, tree.Let) and args and name not in scope:
            return self.expand(let, args, span)
        if passed := next((arg for arg in args if arg.type == FUNCTION), None):
            return self._unknown(passed.core.value, None, passed.span, {})
        if isinstance(let, tree.StateText) and args and name not in scope:
            return state.value_on(self, let, self.expect(args[0], PAIR, f"the argument of '{name}'"), span)
        return calls.call(self, name, args, span, scope) or self._unknown(name, len(args), span, scope)

    def _unknown(self, name: str, arity: int | None, span: Span, scope: Scope) -> Node:
        if name in self.program.lost:
            return Node(Op.ERROR, (), ANY, span)
        space, file = self.space, span.source.name
        arities = [n for known, n in space.keys_in(file) if known == name]
        arities += [len(s.parameters) for s in builtins.FUNCTIONS.get(name, ())]
        arities += [1] * (name in builtins.REDUCTIONS) + [1] * (name in builtins.OF_TEXT)
        arities += [1 + len(builtins.WHAT_IFS[Op(name)])] if name in builtins.WHAT_IFS else []
        if any(arities) and arity is None and span.source.text.startswith("[", span.end):
            return self.fail(f"'{name}' is no list or table; write {name}(...), with round brackets", span)
        if any(arities):
            wanted = max(arities)
            return self.fail(f"'{name}' takes {wanted} argument{'s' * (wanted > 1)}, not {arity or 0}", span)
        if arities or name in scope or name in builtins.NAMES:
            if self._name(name, span, scope).type == TABLE:
                key = span.text[len(name) :].strip()[1:-1]
                return self.fail(f"'{name}' is a table; write {name}[{key}]", span)
            return self.fail(f"'{name}' is not a function; leave out the brackets", span)
        known = [*space.names_in(file), *scope, *sorted(builtins.NAMES | builtins.CALLED)]
        span = span._replace(end=span.start + len(name))
        if slip := comment_before(span):
            return self.fail(*slip)
        if name.lower() in _CHANCE:
            return self.fail(f"there is no '{name}', since a game has no chance; a player can `choose`", span)
        if name in self._later_locals:
            return self.fail(f"'{name}' is not known yet; a `where` knows only those before it", span)
        is_a_square = "here" in self.place.variables and arity is None and _FOR_A_SQUARE.fullmatch(name)
        hint = HERE_HINT if is_a_square else space.privacy(name) or suggestion(name, known)
        return self.fail(f"unknown name '{name}'{hint}", span)

    def expand(self, let: tree.Let, args: list[Node], span: Span) -> Node:
        """The body of a `let` with its arguments in place."""
        if let.span in self._functions:
            return recursion.call(self, self._functions[let.span], args, span)
        if any(other is let for other in self._open):
            if args:
                raise _CallsItself(let)
            cycle = " -> ".join(each.name.text for each in (*self._open[self._open.index(let) :], let))
            message = f"a definition with no parameters can't use itself, but this is a cycle: {cycle}"
            return self.fail(message, span)
        self.used.add(let.span)
        key = let.span, bool(self.royalty)
        body = self._constants.get(key)
        if body is None:
            scope = {word.text: arg for word, arg in zip(let.parameters, args, strict=True)}
            if len(scope) < len(args):
                self.fail("two parameters have the same name", let.name.span)
            errors = len(self.errors)
            try:
                body = self._body(let, scope)
            except _CallsItself as found:
                if found.args[0] is not let:
                    raise
                del self.errors[errors:]
                body = self._recursive(let, args, span)
            if args and not self._open and span != let.name.span:
                self._blame_caller(errors, let, span)
            if let.is_zone:
                body = self.confine(self.expect(body, PAIRS, "a zone"), contexts.CONSTANT)
            if not args and not self._functions:
                self._constants[key] = body
        return self.node(Op.LET, [body], body.type, span, let.name.text)

    def _body(self, let: tree.Let, scope: Scope) -> Node:
        royalty = self.royalty
        if let.name.text == DEFAULTS["legal"] and let.span.source == self.program.tops[0].source:
            self.royalty = []  # A move may end what `also royal` says, and then no royal piece is lost.
        self._open.append(let)
        try:
            return self.check(self._without_removed(let), scope)
        finally:
            self._open.pop()
            self.royalty = royalty

    def _recursive(self, let: tree.Let, args: list[Node], span: Span) -> Node:
        """The definitions on the way round are written out inside it, and so don't count as open."""
        function = self._functions[let.span] = core.Function(let.name.text)
        outer, self._open = self._open, []
        try:
            return recursion.define(self, function, let, args, span, partial(self._body, let))
        finally:
            del self._functions[let.span]
            self._open = outer

    def _without_removed(self, let: tree.Let) -> Expr:
        """A list that a shipped game gives to a mechanic doesn't keep a piece that `without` took out."""
        body, program = let.body, self.program
        lists = body.args if let.argument_of and body.form == "list" else ()
        if not lists or lists[0].form != "items" or program.is_users(let.span):
            return body
        gone = program.taken_out.keys() - program.in_play.keys()
        kept = tuple(item for item in lists[0].args if item.span.text not in gone)
        return body._replace(args=(lists[0]._replace(args=kept),))

    def _blame_caller(self, first: int, let: tree.Let, call: Span) -> None:
        """An error inside another file's definition comes from the arguments, so it goes to the call."""
        for at, error in enumerate(self.errors[first:], first):
            if error.span and error.span.source.name != call.source.name and error.span in self.mistyped_at:
                cause = f"{error.message} ({error.span.citation})"
                self.errors[at] = RuleError(f"these arguments don't suit '{let.name.text}': {cause}", call)
