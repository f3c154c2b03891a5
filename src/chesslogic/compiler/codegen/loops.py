"""Loops and lists to generated code. A list is built only where no loop can run straight over its items.

Writing a loop is itself a loop. What the body of `for inner in loops.each(steps, scope, out)` adds to `out` lands
inside the generated loop, where the steps' variables are as `inner` has them. An unrolled loop has several bodies.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from chesslogic.compiler.codegen.mask_filters import OCCUPIED, MaskFilter
from chesslogic.compiler.codegen.program import TOO_LARGE, TOO_LONG, GeneratedFunction
from chesslogic.compiler.codegen.scopes import Scope, Term, Terms, denied, equality, joined
from chesslogic.compiler.codegen.shifts import squares_where
from chesslogic.language.analysis import conjuncts_of, is_total, sought
from chesslogic.language.core import ANY, KIND, KINDS, PAIR, PAIRS, Node
from chesslogic.language.ops import Op
from chesslogic.model import limits
from chesslogic.model.board import FAR

_MASKS = (Op.PIECES, Op.REACH, Op.ENEMY_REACH)
_MOST_COPIES = 8
_FEW_ROUNDS = 100_000
"""Loops that can't go round more often than this need no meter."""
TOO_SLOW = f"this takes more than the limit of {limits.STEPS:,} steps to work out"

Items = Iterator[tuple[Term, Scope]]


class Loops:
    def __init__(self, codegen: Terms, mask_filter: MaskFilter) -> None:
        self.mask_filter = mask_filter
        self.codegen, self.program, self.size = codegen, codegen.program, codegen.ruleset.board.size
        self.lists_made = self.meters = 0

    def term(self, node: Node, scope: Scope) -> Term:
        op = node.op
        if op in (Op.ANY, Op.ALL, Op.COUNT) and (mask := self._as_mask(node, scope)):
            if op == Op.COUNT:
                return Term(f"popcount({mask})", self.size)
            return Term(f"({mask} {'!=' if op == Op.ANY else '=='} 0)", 1)
        if op == Op.LEN:
            return Term(f"word(game, work, {self.codegen.text(node.args[0], scope)})", limits.LIST_ITEMS)
        if op == Op.IN and (mask := self._zone(node, scope)):
            return Term(f"holds(game, {mask}, {self.codegen.square(node.args[0], scope)})", 1)
        out = self.program.function(scope.locals_in(node))
        builders = {Op.ANY: self._search, Op.ALL: self._search, Op.COUNT: self._total, Op.SUM: self._total}
        builders |= {Op.MIN: self._extreme, Op.MAX: self._extreme, Op.IN: self._membership}
        return builders.get(op, self._list)(node, scope._replace(nesting=0), out)

    def _as_mask(self, loop: Node, scope: Scope) -> str | None:
        steps = sought(loop)
        if self._is_over_board(steps[0], scope, in_order=False):
            return self.exact_mask(steps, scope)
        return self.mask_filter.region(steps, scope, loop.op == Op.COUNT)

    def exact_mask(self, steps: Sequence[Node], scope: Scope) -> str | None:
        """The squares that a loop comes to, if masks can do all its filtering."""
        bind, made = steps[0], self.lists_made
        if not (self._is_over_board(bind, scope, in_order=False) or self._zone_of(bind.args[0], scope)):
            return None
        mask, rest = self._board_mask([part for step in steps for part in conjuncts_of(step)], scope)
        self.lists_made = made if rest else self.lists_made
        return None if rest else mask

    def _zone(self, node: Node, scope: Scope) -> str | None:
        """The list after `in` as a mask, if it is a constant one of squares."""
        is_own_pair = not self.codegen.ruleset.board.is_wrapped or node.args[0].core.op == Op.WRAPPED
        return self._zone_of(node.args[1], scope) if is_own_pair and node.args[0].type == PAIR else None

    def _zone_of(self, items: Node, scope: Scope) -> str | None:
        pairs, view = self.codegen.constant(items, scope), scope.evaluator.view
        if items.type not in (PAIRS, f"[{ANY}]") or pairs is None or not set(pairs) <= set(view.squares):
            return None
        return str(view.mask(pairs))

    def _search(self, node: Node, scope: Scope, out: GeneratedFunction) -> Term:
        for _ in self.each(sought(node), scope, out, in_order=False):
            out.add("return True")
        out.add("return False")
        return Term(f"bool({out.call})" if node.op == Op.ANY else denied(out.call), 1)

    def _total(self, node: Node, scope: Scope, out: GeneratedFunction) -> Term:
        total, most = self.program.variable(), 0
        out.add(f"{total} = 0")
        steps = sought(node) if node.op == Op.COUNT else node.args[1:]
        for inner in self.each(steps, scope, out, in_order=False):
            term = Term("1", 1) if node.op == Op.COUNT else self.codegen.term(node.args[0], inner)
            most = max(most, term.most * inner.rounds // scope.rounds)
            out.add(f"{total} += {term.text}")
        if most > limits.INTEGER:
            total = f"bounded(work, {total}, {self.program.site(TOO_LARGE, node.span)})"
        out.add(f"return {total}")
        return Term(out.call, min(most, limits.INTEGER))

    def _extreme(self, node: Node, scope: Scope, out: GeneratedFunction) -> Term:
        best, none, most = self.program.variable(), (1 if node.op == Op.MIN else -1) << 62, 0
        out.add(f"{best} = {none}")
        for item, _ in self._items(node.args[0], scope, out, in_order=False):
            most = max(most, item.most)
            out.add(f"{best} = {node.op}({best}, {item.text})")
        site = self.program.site("an empty list has no least or greatest item", node.span)
        out.add(f"return fail(work, {site}) if {best} == {none} else {best}")
        return Term(out.call, most)

    def _membership(self, node: Node, scope: Scope, out: GeneratedFunction) -> Term:
        wanted, levels = self.kept(self.codegen.term(node.args[0], scope), out), node.args[0].type.count("[")
        kinds = self.codegen.constant(node.args[1], scope) if node.args[0].type == KIND else None
        if kinds is not None and len(kinds) <= _MOST_COPIES:
            items: Iterable[str] = (str(self.program.pool.number(kind, KIND, node.span)) for kind in kinds)
        else:
            items = (item.text for item, _ in self._items(node.args[1], scope, out, in_order=False))
        for item in items:
            out.add(f"if {equality(wanted.text, item, levels)}: return True")
        out.add("return False")
        return Term(f"bool({out.call})", 1)

    def _list(self, node: Node, scope: Scope, out: GeneratedFunction) -> Term:
        first, most = self.program.variable(), 0
        out.keeps_lists = node.type.startswith("[[")
        out.add(f"{first} = work.pending_top")
        if node.op == Op.SYMMETRIC:
            x, y = (self.codegen.term(arg, scope) for arg in node.args)
            site, most = self.program.site(TOO_LARGE, node.span), min(limits.INTEGER, max(x.most, y.most))
            steps = f"bounded(work, {x.text}, {site}), bounded(work, {y.text}, {site})"
            out.add(f"push_symmetric(game, work, {steps})")
        else:
            for item in self._members(node, scope, out):
                most = max(most, item.most)
                out.add(f"push(game, work, {item.text})")
        out.add(f"return close_list(game, work, {first}, {self.program.site(TOO_LONG, node.span)})")
        self.lists_made += 1
        return Term(out.call, most)

    def _members(self, node: Node, scope: Scope, out: GeneratedFunction) -> Iterator[Term]:
        """The items of a list that is being built."""
        if node.op == Op.ITEMS:
            yield from (self.codegen.term(item, scope) for item in node.args)
        else:
            for part in node.args if node.op == Op.JOIN else [node]:
                yield from (item for item, _ in self._items(part, scope, out, True, is_open=part is node))

    def each(
        self, steps: Sequence[Node], scope: Scope, out: GeneratedFunction, in_order: bool = True
    ) -> Iterator[Scope]:
        """Write the loops and tests that come to each binding that passes the filters."""
        steps = [part for step in steps for part in conjuncts_of(step)]
        if not steps:
            yield scope
            return
        bind, *rest = steps
        if filters := next((at for at, step in enumerate(steps) if step.op == Op.BIND), len(steps)):
            with out.when(joined([self.codegen.text(step, scope) for step in steps[:filters]], every=True)):
                yield from self.each(steps[filters:], scope, out, in_order)
        elif (few := self._few_items(bind, scope)) is not None:
            unrolled = scope._replace(rounds=scope.rounds * len(few), copies=scope.copies * len(few))
            for value in few:
                inner = unrolled.knowing(bind.value, value)
                item = self.codegen.term(Node(Op.VAR, (), bind.type, bind.span, bind.value), inner)
                yield from self.each(rest, inner.binding(bind.value, item), out, in_order)
        else:
            if self._is_over_board(bind, scope, in_order):
                mask, rest = self._board_mask(steps, scope)
                items = self._squares(mask, bind, scope, out)
            else:
                items = self._items(bind.args[0], scope, out, in_order)
            for item, inner in items:
                bound = scope._replace(rounds=inner.rounds).binding(bind.value, self.kept(item, out))
                yield from self.each(rest, bound, out, in_order)

    def _few_items(self, bind: Node, scope: Scope) -> tuple[object, ...] | None:
        """The items of a loop that is better written out: as constants, kinds become masks."""
        items: tuple[object, ...] | None = self.codegen.constant(bind.args[0], scope)
        if items is None or len(items) <= 1:
            return items
        return items if bind.type in (KIND, KINDS) and scope.copies * len(items) <= _MOST_COPIES else None

    def _is_over_board(self, step: Node, scope: Scope, in_order: bool) -> bool:
        """Black lists `squares` from the other end, so a mask would walk them out of order."""
        op = step.args[0].core.op if step.op == Op.BIND else ""
        return op in _MASKS or (op == Op.SQUARES and not (in_order and scope.side))

    def _whole_mask(self, items: Node, scope: Scope) -> str:
        if items.op in (Op.REACH, Op.ENEMY_REACH):
            code = f"2 * {self.codegen.text(items.args[0], scope)} + {scope.side ^ (items.op != Op.REACH)}"
            return f"quiet_reach(game, work, state, {code}, {self.codegen.square(items.args[1], scope)})"
        return OCCUPIED if items.op == Op.PIECES else f"game.everywhere & {self._zone_of(items, scope)}"

    def _board_mask(self, steps: Sequence[Node], scope: Scope) -> tuple[str, list[Node]]:
        """The squares that the first step binds and the later filters let through; the steps left over."""
        variable, later = steps[0].value, {step.value for step in steps[1:] if step.op == Op.BIND}
        masks, rest = [self._whole_mask(steps[0].args[0].core, scope)], []
        masks += [scope.wanted[1]] * (scope.wanted[0] == variable)
        for step in steps[1:]:
            movable = step.op != Op.BIND and not step.free & later and is_total(step)
            found = self.mask_filter.on_board(step, variable, scope) if movable else None
            if movable and not found and variable in step.free:
                shifted = squares_where(self.mask_filter, step, variable, scope)
                found = (shifted, True) if shifted else None
            masks += [found[0]] if found else []
            if not (found and found[1]) and not (step.core.op == Op.CONST and step.core.value):
                rest.append(step)
        return " & ".join(masks), rest

    def kept(self, term: Term, out: GeneratedFunction) -> Term:
        """A value in a variable, so that it is worked out once."""
        if term.local and term.local in (term.text, term.square):
            return term
        name = self.program.variable()
        out.add(f"{name} = 0 + {term.text}")
        return Term(name, term.most, local=name)

    @contextmanager
    def repeat(
        self, heading: str, most: int, node: Node, scope: Scope, out: GeneratedFunction
    ) -> Iterator[Scope]:
        """A loop of at most so many rounds, with a meter if it might run long."""
        inner = scope._replace(rounds=scope.rounds * max(1, min(most, limits.LIST_ITEMS)))
        with out.block(heading):
            if inner.rounds > _FEW_ROUNDS:
                self.meters += 1
                out.is_metered = True
                out.add(f"if is_spent(work, {self.program.site(TOO_SLOW, node.span)}): break")
            yield inner

    def _squares(self, mask: str, node: Node, scope: Scope, out: GeneratedFunction) -> Items:
        name = self.program.variable()
        with self.repeat(f"for {name} in squares({mask})", self.size, node, scope, out) as inner:
            yield self.codegen.at_square(name, scope, name), inner

    def _numbers(
        self, first: str, count: str, most: int, node: Node, scope: Scope, out: GeneratedFunction
    ) -> Iterator[tuple[str, Scope]]:
        name = self.program.variable()
        if most > limits.LIST_ITEMS:
            count = f"length_allowed(work, {count}, {self.program.site(TOO_LONG, node.span)})"
        with self.repeat(f"for {name} in range({first}, {first} + {count})", most, node, scope, out) as inner:
            yield name, inner

    def _items(
        self, items: Node, scope: Scope, out: GeneratedFunction, in_order: bool, is_open: bool = False
    ) -> Items:
        """`is_open` says that the list is known to be neither a constant nor a way's argument."""
        node, codegen = items.core, self.codegen
        known = codegen.constant(node, scope)
        op = Op.CONST if not is_open and (known is not None or scope.is_argument(node)) else node.op
        if op in _MASKS:
            yield from self._squares(self._whole_mask(node, scope), node, scope, out)
        elif op == Op.LINKED:
            starts, among = (self._mask_of_list(arg, scope) for arg in node.args[:2])
            chain = f"{scope.side}, {starts}, {among}, {codegen.text(node.args[2], scope)}"
            yield from self._squares(f"linked(game, work, {chain})", node, scope, out)
        elif op == Op.LIST:
            for inner in self.each(node.args[1:], scope, out, in_order):
                yield codegen.term(node.args[0], inner), inner
        elif op == Op.ITEMS and len(node.args) == 1:
            yield codegen.term(node.args[0], scope), scope
        elif op in (Op.RANGE, Op.RECTANGLE, Op.BETWEEN):
            a, b = (self.kept(codegen.term(arg, scope), out) for arg in node.args)
            spanned = {Op.RANGE: self._range, Op.RECTANGLE: self._rectangle, Op.BETWEEN: self._between}[op]
            yield from spanned(a, b, node, scope, out)
        else:
            yield from self._stored(node, limits.LIST_ITEMS if known is None else len(known), scope, out)

    def _stored(self, node: Node, most: int, scope: Scope, out: GeneratedFunction) -> Items:
        """The items of a list in the pool or on the heap."""
        top, made = self.program.variable(), self.lists_made
        term = self.codegen.term(node, scope)
        frees = self.lists_made > made and scope.rounds > 1 and not out.keeps_lists
        if frees:
            out.add(f"{top} = work.heap_top")
        handle = self.kept(term, out).text
        length = f"word(game, work, {handle})"
        for at, inner in self._numbers(f"{handle} + 1", length, most, node, scope, out):
            yield Term(f"word(game, work, {at})", term.most), inner
        if frees:
            out.add(f"work.heap_top = {top}")

    def _mask_of_list(self, pairs: Node, scope: Scope) -> str:
        item, *steps = pairs.core.args if pairs.core.op == Op.LIST else (pairs,)
        only_filters = steps and item.core.op == Op.VAR and item.core.value == steps[0].value
        if only_filters and (mask := self.exact_mask(steps, scope)):
            return f"({mask})"
        return f"mask_of_list(game, work, {scope.side}, {self.codegen.text(pairs, scope)})"

    def _range(self, a: Term, b: Term, node: Node, scope: Scope, out: GeneratedFunction) -> Items:
        count = f"({b.text} - {a.text} + 1)"
        for name, inner in self._numbers(a.text, count, a.most + b.most + 1, node, scope, out):
            yield Term(name, max(a.most, b.most), local=name), inner

    def _rectangle(self, a: Term, b: Term, node: Node, scope: Scope, out: GeneratedFunction) -> Items:
        most = max(a.most, b.most)
        width = self.kept(Term(f"abs(x_of({a.text}) - x_of({b.text})) + 1"), out).text
        corner = f"min(x_of({a.text}), x_of({b.text})) + (min(y_of({a.text}), y_of({b.text})) << 32)"
        count = f"min({width}, {limits.LIST_ITEMS + 1}) * (abs(y_of({a.text}) - y_of({b.text})) + 1)"
        for at, inner in self._numbers("0", count, (2 * most + 1) ** 2, node, scope, out):
            yield Term(f"({corner} + {at} % {width} + ({at} // {width} << 32))", most), inner

    def _between(self, a: Term, b: Term, node: Node, scope: Scope, out: GeneratedFunction) -> Items:
        dx, dy = (f"({half}({b.text}) - {half}({a.text}))" for half in ("x_of", "y_of"))
        far = -FAR - (FAR << 32)
        unless_far = f" if {a.text} != {far} and {b.text} != {far} else 1" * (max(a.most, b.most) >= FAR)
        steps = self.kept(Term(f"(max(1, gcd({dx}, {dy})){unless_far})"), out).text
        step = self.kept(Term(f"{dx} // {steps} + ({dy} // {steps} << 32)"), out).text
        for at, inner in self._numbers("1", f"({steps} - 1)", a.most + b.most, node, scope, out):
            yield Term(f"({a.text} + {at} * {step})", max(a.most, b.most)), inner
