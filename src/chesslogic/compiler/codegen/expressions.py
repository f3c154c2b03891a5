"""The code generator: expressions of the core to the kernel's subset. What reads the position is never expanded: it runs."""

from types import ModuleType
from typing import Any, assert_never

from chesslogic.compiler.codegen import loops, moves, what_ifs
from chesslogic.compiler.codegen.mask_filters import MaskFilter
from chesslogic.compiler.codegen.program import TOO_LARGE, TOO_LONG, GeneratedFunction, GeneratedProgram
from chesslogic.compiler.codegen.scopes import FALSE, TRUE, Scope, Term, denied, equality, joined
from chesslogic.compiler.piece_set import PieceSet
from chesslogic.language.analysis import may_lack_a_move
from chesslogic.language.core import BOOL, INT, KIND, MOVE, PAIR, Node
from chesslogic.language.ops import Op
from chesslogic.model import limits
from chesslogic.model.errors import RuleError
from chesslogic.model.tags import TagTest
from chesslogic.solver.variables import slot_of

_WORTH_SHARING = 100
_MOST_NESTING = 16
"""Python's parser takes only so many brackets, so what lies deeper becomes a function."""
_HALF_RANGE = (1 << 31) - 1
_LAST = Term("value_of(game, move)")
_BY_ZERO = "this divides by zero"
_NO_ITEM = "there is no such item; indexes start at 0"


def _largest(value: Any) -> int:
    return max(map(_largest, value), default=0) if isinstance(value, tuple) else abs(value)


class CodeGenerator:
    def __init__(self, piece_set: PieceSet) -> None:
        self.piece_set, self.ruleset, self.program = piece_set, piece_set.ruleset, GeneratedProgram(piece_set)
        self.mask_filter = MaskFilter(self)
        self._written: dict[tuple[object, ...], tuple[Term, int]] = {}
        self._functions: dict[tuple[object, ...], GeneratedFunction] = {}
        self.loops = loops.Loops(self, self.mask_filter)
        self.given = {Op.LAST: _LAST, Op.LATEST: _LAST, Op.PLAYED: Term("(move != 0)", 1)}
        """What the hooks being written know of the game so far."""
        self.tags: list[TagTest] = []
        """What the code asks of a game's tags, in the order of `replay.facts`."""
        self.stipulations: list[object] = []
        """Those whose solutions it counts, in the order of `replay.searches`."""

    def take_records(self, given: dict[Op, Term], **records: ModuleType) -> None:
        """From now on each function has these parameters too, and may call what is in their modules."""
        self.given |= given
        self._written.clear()
        self._functions.clear()
        self.program.records |= {name: name.capitalize() for name in records}
        self.program.modules += records.values()

    def text(self, node: Node, scope: Scope) -> str:
        return self.term(node, scope).text

    def constant(self, node: Node, scope: Scope) -> Any:
        return scope.evaluator.known(node, **scope.constants)

    def at_square(self, square: str, scope: Scope, local: str = "") -> Term:
        first = scope.side * (self.ruleset.board.size + 1)
        most = max(limits.BOARD_SIDE, -self.ruleset.board.nowhere[0])
        return Term(f"game.pairs[{first} + {square}]", most, square, local)

    def square(self, node: Node, scope: Scope) -> str:
        """Code for a pair's square, which is the board's size if it has none."""
        term = self.term(node, scope)
        return term.square or f"square_at(game, {scope.side}, {term.text})"

    def term(self, node: Node, scope: Scope) -> Term:
        node = node.core
        if (value := self.constant(node, scope)) is not None:
            if node.type == BOOL:
                return TRUE if value else FALSE
            square = scope.evaluator.view.index.get(value) if node.type == PAIR else None
            number = self.program.pool.number(value, node.type, node.span)
            return Term(f"({number})", _largest(value), "" if square is None else str(square))
        if node.op == Op.VAR and node.value in scope.terms:
            return scope.terms[node.value]
        if scope.arguments and scope.is_argument(node):
            return scope.arguments.term(node, scope.side)
        if scope.nesting > _MOST_NESTING:
            return self.elsewhere("pass", node, scope)
        if node.size > _WORTH_SHARING and not node.type.startswith("["):
            return self._shared(node, scope)
        return self._released(node, scope)

    def _shared(self, node: Node, scope: Scope) -> Term:
        """A `let` is copied wherever it is named, so a large expression is written once, as a function."""
        terms = tuple((scope.terms.get(name), scope.constants.get(name)) for name in sorted(node.free))
        key = (node, terms, scope.side, scope.evaluator.flipped, scope.arguments, scope.stuck, scope.rounds)
        if key in self._written:
            term, meters = self._written[key]
            self.loops.meters += meters  # Each user must see that it needs a meter.
            return term
        meters, term = self.loops.meters, self._released(node, scope._replace(nesting=0))
        if len(term.text) > _WORTH_SHARING and not term.square:
            function = self.program.function(scope.locals_in(node))
            function.add(f"return {term.text}")
            term = Term(function.value(node.type), term.most)
        self._written[key] = term, self.loops.meters - meters
        return term

    def _released(self, node: Node, scope: Scope) -> Term:
        """An operation that frees any lists that it builds. A condition on what is missing is false, or denied."""
        made = self.loops.lists_made
        term = self._operation(node, scope._replace(nesting=scope.nesting + 1))
        if node.type == BOOL and may_lack_a_move(node):
            otherwise = node.op in (Op.NE, Op.ALL)
            term = Term(f"if_present(work, swap_missing(work, 0), {term.text}, {otherwise})", 1)
        if self.loops.lists_made > made and not node.type.startswith("["):
            self.loops.lists_made, text = made, f"release(work, work.heap_top, {term.text})"
            return Term(f"bool({text})" if node.type == BOOL else text, term.most)
        return term

    def elsewhere(self, change: str, node: Node, scope: Scope) -> Term:
        """An expression in a function of its own, which begins with one statement."""
        function = self.program.function(scope.locals_in(node))
        function.add(change)
        term = self.term(node, scope._replace(nesting=0))
        function.add(f"return {term.text}")
        return Term(function.value(node.type), term.most)

    def _operation(self, node: Node, scope: Scope) -> Term:
        op, args = node.op, node.args
        match op:
            case Op.AND | Op.OR:
                parts: list[str] = []
                for arg in args:
                    if parts[-1:] != [FALSE.text if op == Op.AND else TRUE.text]:
                        parts.append(self.text(arg, scope))
                return Term(joined(parts, op == Op.AND), 1)
            case Op.NOT:
                return Term(denied(self.text(args[0], scope)), 1)
            case Op.EQ | Op.NE:
                return self._equality(node, scope)
            case Op.CHOICE:
                return self._choice(node, scope)
            case Op.FIELD if args[0].type == MOVE:
                return moves.field(self, node, scope)
            case Op.ADD | Op.SUB | Op.MUL | Op.DIV | Op.MOD | Op.LT | Op.LE | Op.GT | Op.GE | Op.DX | Op.DY:
                return self._arithmetic(node, scope)
            case Op.PAIR | Op.PAIR_ADD | Op.PAIR_SUB | Op.PAIR_DIV | Op.SCALE | Op.SCALED | Op.INDEX:
                return self._arithmetic(node, scope)
            case Op.ABS | Op.SIGN | Op.GCD | Op.MIN_OF | Op.MAX_OF | Op.UNPROMOTED | Op.KIND_OF | Op.FIELD:
                return self._arithmetic(node, scope)
            case Op.ANY | Op.ALL | Op.COUNT | Op.SUM | Op.MIN | Op.MAX | Op.LEN | Op.IN | Op.LIST | Op.ITEMS:
                return self.loops.term(node, scope)
            case Op.JOIN | Op.RANGE | Op.RECTANGLE | Op.BETWEEN | Op.SYMMETRIC | Op.LINKED | Op.PIECES:
                return self.loops.term(node, scope)
            case Op.REACH | Op.ENEMY_REACH:
                return self.loops.term(node, scope)
            case Op.EMPTY | Op.OCCUPIED | Op.FRIEND | Op.ENEMY | Op.WHITE | Op.BLACK | Op.ROYAL | Op.NEUTRAL:
                return self._of_square(node, scope)
            case Op.UNMOVED | Op.PROMOTED | Op.MARKED | Op.FLAG | Op.IS | Op.KIND | Op.VALUE | Op.PIECE:
                return self._of_square(node, scope)
            case Op.ATTACKED | Op.GUARDED | Op.ATTACKS | Op.MAY_ATTACK | Op.STRIKES | Op.ENEMY_STRIKES:
                return self._of_attacks(node, scope)
            case Op.WRAPPED:
                pair = self.term(args[0], scope)
                return Term(f"wrapped(game, {scope.side}, {pair.text})", max(pair.most, limits.BOARD_SIDE))
            case Op.MIRROR:
                pair = self.term(args[0], scope)
                if pair.square and not self.ruleset.board.is_wrapped:
                    return self.at_square(pair.square, scope, pair.local)
                return Term(f"mirrored(game, {pair.text})", pair.most + limits.BOARD_SIDE + 1)
            case Op.VARIABLE:
                return self._variable(node, scope)
            case Op.HELD | Op.ENEMY_HELD:
                code = f"2 * {self.text(args[0], scope)} + {scope.side ^ (op == Op.ENEMY_HELD)}"
                return Term(f"held(game, state, {code})", limits.HAND)
            case Op.COUNTER:
                at = 2 * node.value[0] + (scope.side ^ node.value[1])
                return Term(f"state.counters[{at}]", limits.COUNTER)
            case Op.PATHS:
                self.loops.lists_made += 1
                code, ends = (
                    f"2 * {self.text(args[0], scope)} + {scope.side}",
                    [self.square(each, scope) for each in args[1:]],
                )
                return Term(
                    f"list_paths(game, work, state, {code}, {', '.join(ends)}, {self.program.site(TOO_LONG, node.span)})"
                )
            case Op.COULD_MOVE:
                code = f"2 * {self.text(args[0], scope)} + {scope.side}"
                return Term(f"could_move(game, work, state, {code}, {self.square(args[1], scope)})", 1)
            case Op.CHECK | Op.EXPOSED:
                return Term(f"in_check(game, work, state, state.turn ^ {int(op == Op.EXPOSED)})", 1)
            case Op.MATE | Op.FULL_MATE | Op.STALEMATE:
                return Term(scope.stuck[0].format(op != Op.STALEMATE, op == Op.FULL_MATE), 1)
            case Op.WHITE_TO_MOVE | Op.BLACK_TO_MOVE:
                return Term(f"(state.turn == {int((op == Op.BLACK_TO_MOVE) != scope.evaluator.flipped)})", 1)
            case Op.OBEYING | Op.IGNORING:
                return self.elsewhere(f"depth = depth & ~3 | {self.ruleset.ignored(node)}", args[-1], scope)
            case Op.BEFORE | Op.WITHOUT | Op.SUPPOSING | Op.AFTER | Op.AFTER_REPLY | Op.AGO | Op.NEXT:
                return what_ifs.what_if(self, node, scope)
            case Op.WITHIN | Op.EARLIER | Op.LATER:
                return what_ifs.at_some_time(self, self.loops, node, scope)
            case Op.OPPONENT:
                return self.term(args[0], scope._replace(evaluator=scope.evaluator.opponent))
            case Op.CALL:
                return self._call(node, scope)
            case Op.MOVES | Op.REPLIES:
                self.loops.lists_made += 1
                return moves.listing(self, node)
            case Op.LEGAL:
                move = self.text(args[0], scope)
                return Term(f"play_if_legal(game, work, state, state.clone(), {move}, False)", 1)
            case Op.ONE_OF:
                return moves.written(self, node)
            case Op.TAG:
                test = node.value.mirrored() if scope.evaluator.flipped else node.value
                self.tags += [test] * (test not in self.tags)
                fact = f"replay.facts[{self.tags.index(test)}]"
                number = f"unless_missing(work, {fact}, NO_NUMBER)"
                return Term(f"({fact} != 0)" if node.type == BOOL else number)
            case Op.SOLUTIONS | Op.SOUND:
                search = f"game, work, state, replay, {self.stipulations.index(node.value)}"
                return Term(f"is_sound({search})", 1) if op == Op.SOUND else Term(f"solutions_of({search})")
            case Op.LAST | Op.LATEST | Op.PLAYED | Op.CLOCK | Op.MOVE_NUMBER | Op.PLIES | Op.REPETITIONS:
                return self.given[op]
            case Op.CYCLE | Op.CHECKED_THROUGHOUT | Op.CHECKING_THROUGHOUT:
                return self.given[op]
            case Op.CONST | Op.VAR | Op.LET | Op.BIND | Op.TUPLE | Op.SQUARE | Op.SQUARES | Op.PLAYING_WHITE:
                raise AssertionError(op)  # These are constants, or parts of another form.
            case Op.WRITTEN | Op.ERROR | Op.TABLE | Op.FUNCTION | Op.MATERIAL | Op.PATTERN | Op.RETRACTIONS:
                raise RuleError(f"'{node.span.text[:60]}' has no meaning in a rule", node.span)
            case _:
                assert_never(op)

    def _equality(self, node: Node, scope: Scope) -> Term:
        a, b = (self.text(arg, scope) for arg in node.args)
        levels = max(arg.type.count("[") for arg in node.args)
        same = joined([moves.may_be_same(self, node, scope), equality(a, b, levels)], every=True)
        return Term(same if node.op == Op.EQ else denied(same), 1)

    def _choice(self, node: Node, scope: Scope) -> Term:
        test = self.text(node.args[0], scope)
        if test in (TRUE.text, FALSE.text):
            return self.term(node.args[1 if test == TRUE.text else 2], scope)
        then, otherwise = (self.term(arg, scope) for arg in node.args[1:])
        return Term(f"({then.text} if {test} else {otherwise.text})", max(then.most, otherwise.most))

    def _call(self, node: Node, scope: Scope) -> Term:
        """A function of the rules is one of the generated code, for each side that reads it."""
        function, key = node.value, (node.value, scope.side, scope.evaluator.flipped, scope.stuck)
        self.loops.meters += 1
        self.loops.lists_made += node.type.startswith("[")
        if key not in self._functions:
            names = {name: self.program.variable() for name in function.parameters}
            out = self._functions[key] = self.program.function(list(names.values()))
            terms = {name: Term(local, local=local) for name, local in names.items()}
            inner = Scope(scope.evaluator, terms, {}, stuck=scope.stuck, rounds=limits.STEPS)
            sites = (self.program.site(text, node.span) for text in (limits.TOO_MANY_CALLS, loops.TOO_SLOW))
            out.add(f"if not enter_call(work, {', '.join(map(str, sites))}): return 0")
            out.add(f"return leave_call(work, {self._bounded(function.body, inner)})")
        call = self._functions[key].call_with([self._bounded(arg, scope) for arg in node.args])
        return Term(f"bool({call})", 1) if node.type == BOOL else Term(call)

    def _bounded(self, node: Node, scope: Scope) -> str:
        term = self.term(node, scope)
        if term.most <= limits.INTEGER or node.type not in (INT, PAIR):
            return f"0 + {term.text}"
        check = "bounded" if node.type == INT else "bounded_pair"
        return f"{check}(work, {term.text}, {self.program.site(TOO_LARGE, node.span)})"

    def _of_square(self, node: Node, scope: Scope) -> Term:
        if node.op == Op.IS and not scope.is_constant(node.args[1]) and node.args[1].type.startswith("["):
            kind = Node(Op.KIND, node.args[:1], KIND, node.span, reads=node.reads)
            among = Node(Op.IN, (kind, node.args[1]), BOOL, node.span)
            return Term(f"({self.text(kind, scope)} != 0 and {self.text(among, scope)})", 1)
        square = self.square(node.args[0], scope)
        match node.op:
            case Op.KIND:
                return Term(f"kind_at(game, state, {square})")
            case Op.VALUE:
                return Term(f"game.worths[kind_at(game, state, {square})]", 1_000_000)
            case Op.PIECE:
                return Term(f"piece_at(game, state, {square})")
            case Op.FLAG if node.type == PAIR:
                held = f"square_held(game, state, {square}, {node.value.plane}, {node.value.planes})"
                return self.at_square(f"restored_square(game, {held})", scope)._replace(square="")
        return Term(f"holds(game, {self.mask_filter.passing(node, scope)}, {square})", 1)

    def _of_attacks(self, node: Node, scope: Scope) -> Term:
        op, side = node.op, scope.side
        squares = [self.square(arg, scope) for arg in node.args if arg.type == PAIR]
        match op:
            case Op.ATTACKED | Op.GUARDED:
                by = side ^ (op == Op.ATTACKED)
                return Term(f"attacked(game, work, state, {squares[0]}, {by}, depth)", 1)
            case Op.ATTACKS:
                return Term(f"attacks(game, work, state, {squares[0]}, {squares[1]}, {side}, depth)", 1)
            case Op.MAY_ATTACK:
                return Term(f"holds(game, may_be_attacked(game, state, {squares[0]}), {squares[1]})", 1)
        code = f"2 * {self.text(node.args[0], scope)} + {side ^ (op != Op.STRIKES)}"
        return Term(f"strikes(game, work, state, {code}, {squares[0]}, {squares[1]})", 1)

    def _variable(self, node: Node, scope: Scope) -> Term:
        variable = self.ruleset.variables[node.value[0]]
        slot = slot_of(self.ruleset, node.value[0], scope.side ^ node.value[1])
        if variable.per_square:
            value = f"value_on(game, state, {slot}, {self.square(node.args[0], scope)})"
        else:
            place = " + ".join([str(slot), *(self.text(arg, scope) for arg in node.args)])
            value = f"{'before' if variable.is_of_last_move else 'state'}.variables[{place}]"
        if variable.is_list and not node.args:
            return Term(value, variable.width)
        if node.type == PAIR:
            return self.at_square(f"restored_square(game, {value})", scope)._replace(square="")
        return Term(f"({value} != 0)", 1) if node.type == BOOL else Term(value)

    def _arithmetic(self, node: Node, scope: Scope) -> Term:
        terms = [self.term(arg, scope) for arg in node.args]
        op, texts, most = node.op, [term.text for term in terms], max(term.most for term in terms)
        a, b = texts[0], texts[-1]

        def checked(function: str, message: str, *operands: str) -> str:
            return f"{function}(work, {', '.join(operands)}, {self.program.site(message, node.span)})"

        def narrow(term: Term) -> str:
            return term.text if term.most <= _HALF_RANGE else checked("bounded", TOO_LARGE, term.text)

        match op:
            case Op.LT | Op.LE | Op.GT | Op.GE:
                return Term(f"({a} {op} {b})", 1)
            case Op.ADD | Op.SUB | Op.PAIR_ADD | Op.PAIR_SUB:
                term = Term(f"({a} {op[-1]} {b})", terms[0].most + terms[1].most)
                overflows = node.type == PAIR and term.most > _HALF_RANGE
                return Term(checked("bounded_pair", TOO_LARGE, term.text)) if overflows else term
            case Op.MUL | Op.SCALE | Op.SCALED if terms[0].most * terms[1].most <= limits.INTEGER:
                return Term(f"({a} * {b})", terms[0].most * terms[1].most)
            case Op.MUL:
                return Term(checked("bounded", TOO_LARGE, f"{narrow(terms[0])} * {narrow(terms[1])}"))
            case Op.SCALE | Op.SCALED:
                times, pair = terms if op == Op.SCALE else terms[::-1]
                return Term(checked("scaled", TOO_LARGE, narrow(times), pair.text))
            case Op.DIV | Op.MOD | Op.PAIR_DIV:
                function = {Op.DIV: "quotient", Op.MOD: "remainder", Op.PAIR_DIV: "pair_quotient"}[op]
                return Term(checked(function, _BY_ZERO, a, b), most)
            case Op.PAIR:
                return Term(f"({narrow(terms[0])} + ({narrow(terms[1])} << 32))", min(most, _HALF_RANGE))
            case Op.FIELD:
                return Term(f"{'x_of' if node.value in ('file', 'x') else 'y_of'}({a})", most)
            case Op.DX | Op.DY:
                return Term(f"{op[1]}_of({a} - {b})", 2 * most)
            case Op.INDEX if node.args[0].type == PAIR:
                return Term(checked("half_of", _NO_ITEM, a, b), terms[0].most)
            case Op.INDEX:
                site = self.program.site(_NO_ITEM, node.span)
                return Term(f"item(game, work, {a}, {b}, {site})", terms[0].most)
            case Op.UNPROMOTED:
                return Term(f"game.unpromoted[{a}]")
            case Op.KIND_OF:
                return Term(f"(({a} & CODE_FIELD) >> 1)")
        return Term(f"{op.split()[0]}({', '.join(texts)})", 1 if op == Op.SIGN else most)
