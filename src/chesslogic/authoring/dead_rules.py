"""Finding the whole-game rules that can never hold. Where it can't tell, a rule is taken to hold."""

from collections.abc import Iterable, Iterator
from itertools import count, product
from typing import Any

from chesslogic.authoring.dead_clauses import has_many_cases, is_tunable, may_promote
from chesslogic.authoring.pitfalls import Warnings
from chesslogic.language.analysis import conjuncts_of
from chesslogic.language.builtins import AS_ANOTHER_PIECE, RULE_CHOOSERS
from chesslogic.language.core import BOOL, PIECE, Node
from chesslogic.language.ops import Op
from chesslogic.language.ruleset import Borrowing, CheckedRules, Clause, Piece
from chesslogic.model import limits
from chesslogic.model.board import NOWHERE
from chesslogic.model.errors import RuleError
from chesslogic.model.formula import Atom, Formula, all_of, assume, holds_one_of
from chesslogic.model.setup import code_of
from chesslogic.model.source import Span
from chesslogic.model.ways import Action, Effect, Onto
from chesslogic.solver.actions import facts_of
from chesslogic.solver.evaluator import METER, BudgetError, Compiled, environment
from chesslogic.solver.grounder import Grounder
from chesslogic.solver.satisfiability import satisfiable
from chesslogic.solver.symbolic import OpenWorld, Symbolic, Undecidable, register
from chesslogic.syntax import tree

_STEPS = 200_000
_MOST_ORIGINS = 1_500
_CONNECTIVES = frozenset([Op.AND, Op.OR, Op.NOT, Op.LET, Op.CHOICE])
_COMPARISONS = frozenset([Op.EQ, Op.NE, Op.LT, Op.LE, Op.GT, Op.GE])
_TALLIES: dict[str, int] = {Op.CLOCK: 0, Op.MOVE_NUMBER: 1, Op.REPETITIONS: 1}
"""The numbers of a game's history, each with its least value."""
_NUMBERS = frozenset([Op.COUNTER, Op.HELD, Op.ENEMY_HELD, Op.KIND, Op.VALUE, *_TALLIES])
_FLAGS = ("capture", "drop", "promotion", "castling")
_KNOWN_FACTS = frozenset(["from", "to", "mover", *_FLAGS])
_HISTORY = (Op.BEFORE, Op.AGO, Op.LATEST, Op.PLIES, Op.CYCLE)
_STATE = (Op.FLAG, Op.VARIABLE, Op.NEUTRAL)
_UNJUDGED = frozenset([*_HISTORY, *_STATE, Op.FULL_MATE, Op.LINKED, *AS_ANOTHER_PIECE, *RULE_CHOOSERS])
"""The operations that an open position has no formula for."""
Facts = dict[str, Any]


def dead_rules(grounder: Grounder) -> Warnings:
    """Warnings for the named files' own rules. It raises the error of a rule that can't be worked out."""
    ruleset, rules = grounder.ruleset, _Rules(grounder)
    for ending in ruleset.endings:
        if ruleset.program.is_own(ending.span) and not rules.holds_in_a_position(ending.condition):
            yield f'the ending "{ending.label}" can never hold', ending.span
    for rule in ruleset.rules_of("check"):
        if ruleset.program.is_own(rule.span):
            rules.holds_in_a_position(rule.condition)  # `check if false` is meant: only its errors matter.
    for keyword in ("restrain", "forbid", "forbid several", "prefer"):
        for rule in ruleset.rules_of(keyword):
            if ruleset.program.is_own(rule.span) and not rules.holds_of_a_move(rule.condition, keyword):
                yield f"this `{keyword}` can never hold: no move fits it", rule.span
    for stage in ruleset.stages:
        if ruleset.program.is_own(stage.span) and not rules.holds_of_a_move(stage.condition, "on"):
            yield f"this `on {stage.stage}` can never apply: no move fits it", stage.span
    for span, uses in _borrowings(ruleset).items():
        if not any(rules.may_borrow(piece, move) for piece, move in uses):
            yield "this can never give a move", span


def _borrowings(ruleset: CheckedRules) -> dict[Span, list[tuple[Piece, Clause | Borrowing]]]:
    """What each of the named files' borrowings, and their clauses for every piece, came to in each piece."""
    program, found = ruleset.program, dict[Span, list[tuple[Piece, Clause | Borrowing]]]()
    shared = [text for text in program.every_piece if not isinstance(text, tree.Word)]
    for piece in ruleset.pieces.values():
        own = [text for text in program.piece(piece.name).moves if isinstance(text, tree.BorrowingText)]
        moves: list[Clause | Borrowing] = [*piece.borrowings, *piece.clauses]
        for text in [text for text in (*own, *shared) if program.is_own(text.span)]:
            # A copied clause keeps its lender's place, and ends with the borrower's conditions.
            copies = [c for c in piece.clauses if c.steps and tree.encloses(text.span, c.steps[-1].span)]
            for move in [move for move in moves if move.span == text.span] or copies:
                # One that picks among every piece may be meant for those that a mix brings.
                if text in own or isinstance(move, Clause) or "mover" not in move.guard.free:
                    found.setdefault(text.span, []).append((piece, move))
    return found


class _World(OpenWorld):
    def fact(self, name: str, *args: Any) -> Any:
        return register(name, 0, limits.INTEGER, _TALLIES[name]) if name in _TALLIES else Atom(name)


class _Approximation(Symbolic):
    """Leaves a comparison open, as an atom of its own, where its formula would have too many cases."""

    _atoms = count()
    """Shared, since one formula may have parts from both sides' views."""

    def build(self, node: Node) -> Compiled:
        if node.reads and node.type == BOOL and not _is_plain(node):
            return lambda env: Atom("open", next(self._atoms))
        return super().build(node)


def _is_plain(node: Node) -> bool:
    """Whether a condition's own operation makes a small formula, given those of its parts."""
    if node.op in (Op.ANY, Op.ALL, Op.COUNT, Op.LIST):
        return all(_is_plain_list(step.args[0]) for step in node.args if step.op == Op.BIND)
    open_args = [arg.core for arg in node.args if arg.reads]
    if node.op in _CONNECTIVES or not open_args:
        return True
    if len(open_args) > 1 or node.op not in _COMPARISONS:
        return False
    (number,) = open_args
    if number.op == Op.LEN:
        return _is_plain_list(number.args[0])
    if number.op == Op.COUNT:
        return _is_plain(number)
    return number.op in _NUMBERS and not any(arg.reads for arg in number.args)


def _is_plain_list(node: Node) -> bool:
    core = node.core
    if core.op == Op.LIST and core.reads:
        return not core.args[0].reads and _is_plain(core)
    return not core.reads or core.op == Op.PIECES


class _Rules:
    """Asks whether a condition can hold in some position, or of some move."""

    def __init__(self, grounder: Grounder) -> None:
        self.grounder, self.ruleset = grounder, grounder.ruleset
        self.approximations = (_Approximation(self.ruleset, 0), _Approximation(self.ruleset, 1))

    def _formula(self, node: Node, side: int, world: OpenWorld, facts: Facts) -> Formula:
        env = environment(world, **facts) | {METER: [_STEPS]}
        formula: Formula = self.approximations[side].compile(node)(env)
        return formula

    def _judged(self, *conditions: Node, unknown: Iterable[str] = ()) -> Node:
        """The conditions without the parts that can't be judged here, which makes them no harder to meet."""
        ruleset, facts = self.ruleset, _KNOWN_FACTS.difference(unknown)
        board = not (ruleset.attributes or ruleset.has_walls or ruleset.has_holes)
        parts = [Node(Op.CONST, (), BOOL, span := conditions[0].span, True)]
        for part in (part for condition in conditions for part in conjuncts_of(condition)):
            is_known = part.free <= facts and (board or not part.reads) and not is_tunable(ruleset, [part])
            if is_known and not any(node.op in _UNJUDGED or node.type == PIECE for node in part.walk()):
                parts.append(part)
        return Node(Op.AND, tuple(parts), BOOL, span)

    def may_borrow(self, piece: Piece, move: Clause | Borrowing) -> bool:
        ruleset = self.ruleset
        places = list(product((0, 1), ruleset.board.cells))
        try:
            if isinstance(move, Clause):
                if is_tunable(ruleset, move.steps) or has_many_cases(ruleset, piece):
                    return True
                ways = (self.grounder.clause_ways(code_of(piece.kind, s), at, move, 0) for s, at in places)
                return any(satisfiable(ruleset, way.test) for each in ways for way in each)
            filters = [step for step in move.items.args[1:] if step.op != Op.BIND]
            guard = self._judged(move.guard, *filters)
            for side, origin in places:
                facts = {"from": ruleset.board.views[side].pair(origin), "mover": piece.kind}
                if satisfiable(ruleset, self._formula(guard, side, _World(ruleset, side, origin), facts)):
                    return True
        except (RuleError, Undecidable):
            return True
        return False

    def holds_in_a_position(self, condition: Node) -> bool:
        condition = self._judged(condition)
        try:
            formulas = [self._formula(condition, side, _World(self.ruleset, side), {}) for side in (0, 1)]
        except (BudgetError, Undecidable):
            return True
        return any(satisfiable(self.ruleset, formula) for formula in formulas)

    def holds_of_a_move(self, condition: Node, keyword: str) -> bool:
        ruleset = self.ruleset
        if not ruleset.pieces or (ruleset.passes and keyword != "restrain"):
            return True  # No clause tells of a pass, or of the pieces that other files will bring.
        # Geometry is judged by the clauses, which don't say where borrowed moves and later stages lead.
        moves_on = ruleset.borrows or ruleset.carries
        condition = self._judged(condition, unknown=("from", "to") * moves_on)
        try:
            return self._search(condition, after=keyword != "restrain")
        except (RuleError, Undecidable):
            return True  # It is too much work, or an error that some position may never reach.

    def _search(self, condition: Node, after: bool) -> bool:
        ruleset, origins = self.ruleset, 0
        anywhere = [part for part in conjuncts_of(condition) if part.free.isdisjoint(("from", "to"))]
        tried: set[tuple[Any, ...]] = set()
        for side, piece in product((0, 1), ruleset.pieces.values()):
            if not self._might_fit(anywhere, piece, side, side ^ after):
                continue
            if ruleset.borrows or ruleset.continues or has_many_cases(ruleset, piece):
                return True
            for origin in [*[NOWHERE] * bool(ruleset.drops), *ruleset.board.cells]:
                if (origins := origins + 1) > _MOST_ORIGINS:
                    return True
                for action, facts in self._moves(piece, side, origin):
                    key = (side, *[facts[name] for name in condition.free])
                    if condition.reads and not condition.free.isdisjoint(("from", "to")):
                        key = (action, facts["capture"], facts["promotion"])
                    if key not in tried and satisfiable(ruleset, self._of(condition, action, facts, after)):
                        return True
                    tried.add(key)
        return False

    def _might_fit(self, parts: list[Node], piece: Piece, side: int, turn: int) -> bool:
        """A first look, which spares solving the clauses of a piece that the rule is not about."""
        possible = (True, self.ruleset.drops, piece.promotions, piece.castles)
        read = {name for part in parts for name in part.free}
        choices = [{False, bool(can) and flag in read} for flag, can in zip(_FLAGS, possible, strict=True)]
        world = _World(self.ruleset, turn)
        for flags in product(*choices):
            facts = dict(zip(_FLAGS, flags, strict=True), mover=piece.kind)
            if satisfiable(self.ruleset, all_of(self._formula(part, side, world, facts) for part in parts)):
                return True
        return False

    def _moves(self, piece: Piece, side: int, origin: int) -> Iterator[tuple[Action, Facts]]:
        """At least the moves that some position allows, with the facts by which rules know each."""
        view, code = self.ruleset.board.views[side], code_of(piece.kind, side)
        world = OpenWorld(self.ruleset, side, origin)
        for clause in self.ruleset.drops if origin == NOWHERE else piece.clauses:
            captures = [False] * (clause.onto != Onto.ENEMY or clause.has_effect(Effect.MOVE))
            captures += [True] * bool(clause.onto & Onto.ENEMY or clause.has_effect(Effect.REMOVE))
            for way in self.grounder.clause_ways(code, origin, clause, 0):
                facts = facts_of(way.action, view)
                offers = (may_promote(self.grounder, each, way.action, world) for each in piece.promotions)
                promotes = origin != NOWHERE and not clause.partner and any(offers)
                for capture, promotion in product(captures, {False, promotes}):
                    yield way.action, facts | {"capture": capture, "promotion": promotion}

    def _of(self, condition: Node, action: Action, facts: Facts, after: bool) -> Formula:
        """The condition for one move, with what is sure of its two squares if it asks about them."""
        side = action.code & 1
        ends = {action.origin, action.target}
        touched = {change.square for change in action.changes if change.effect is not Effect.MARK}
        touched |= {change.value for change in action.changes if change.effect is Effect.MOVE}
        disturbed = self.ruleset.after or self.ruleset.stages or len(ends) == 1 or ends & touched
        if (after and disturbed) or condition.free.isdisjoint(("from", "to")):
            return self._formula(condition, side, _World(self.ruleset, side ^ after), facts)
        formula = self._formula(condition, side, _World(self.ruleset, side ^ after, action.origin), facts)
        if after and facts["promotion"]:
            return all_of([formula, holds_one_of(action.target, self.ruleset.side_codes[side])])
        return assume(formula, action.target, action.code) if after else formula
