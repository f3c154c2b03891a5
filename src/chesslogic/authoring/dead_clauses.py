"""Finding a piece's clauses and promotions that never apply, or add nothing. Where it can't tell, they are needed."""

from collections.abc import Iterable, Iterator

from chesslogic.authoring.pitfalls import Warnings
from chesslogic.language.core import LOOP_FORMS, Node, nodes_in
from chesslogic.language.ops import Op
from chesslogic.language.ruleset import CheckedRules, Clause, Piece, Promotion
from chesslogic.model.errors import RuleError
from chesslogic.model.formula import UNKNOWN, Formula, all_of, any_of, leaves, negate
from chesslogic.model.setup import code_of
from chesslogic.model.source import Span
from chesslogic.model.ways import Action
from chesslogic.solver.actions import facts_of
from chesslogic.solver.grounder import Grounder
from chesslogic.solver.satisfiability import satisfiable
from chesslogic.solver.symbolic import OpenWorld, Undecidable, items_of
from chesslogic.syntax import tree

_NO_PRODUCT = LOOP_FORMS | {Op.AND, Op.OR, Op.NOT, Op.CHOICE, Op.LET, Op.BIND, Op.JOIN, Op.LEN, Op.IN}
"""The operations that don't pair each case of one argument with each of another."""
_Tests = dict[int, dict[Action, Formula]]
"""For one side and square, by clause, the condition under which it gives each move."""


def is_tunable(ruleset: CheckedRules, roots: Iterable[Node]) -> bool:
    """Whether these read a parameter, or a switch that another file may redefine, so that what is idle may wake."""
    lets = [s for file in ruleset.program.files.values() for s in file.statements if isinstance(s, tree.Let)]
    names = {let.name.text for let in lets if let.modifier == "parameter"}
    names |= {let.name.text for let in lets if not let.modifier and let.body.span.text in ("true", "false")}
    return bool(names) and any(n.op == Op.LET and n.value in names for n in nodes_in(roots))


def has_many_cases(ruleset: CheckedRules, piece: Piece) -> bool:
    """Whether its rules, read with the position left open, have too many cases to go through."""
    roots = [node for clause in (*piece.clauses, *ruleset.drops) for node in clause.nodes()]
    roots += [promotion.kinds for promotion in piece.promotions]
    roots += [rule.condition for rule in ruleset.rules_of("restrain")]
    return any(map(_multiplies, nodes_in(roots)))


def _multiplies(node: Node) -> bool:
    if node.op in _NO_PRODUCT:
        return False
    open_args = [arg for arg in node.args if arg.reads]
    if any(arg.type.startswith("[") for arg in open_args):
        return True  # Each choice of the items that are there is a case.
    return len(open_args) > 1 and any(arg.core.op in (Op.SUM, Op.EQ, Op.NE) for arg in open_args)


def is_solvable(ruleset: CheckedRules, piece: Piece) -> bool:
    """A partner that the position picks is a case for each square, from each square."""
    partners = (clause.steps[0] for clause in piece.clauses if clause.partner)
    return not (has_many_cases(ruleset, piece) or any(step.reads for step in partners))


def dead_clauses(grounder: Grounder) -> Iterator[tuple[str, Span] | RuleError]:
    """Warnings for the named files' own clauses, and the errors of any that can't be solved."""
    ruleset = grounder.ruleset
    for piece in ruleset.pieces.values():
        if any(ruleset.program.is_own(clause.span) for clause in piece.clauses):
            yield from (_by_solving if is_solvable(ruleset, piece) else _by_geometry)(grounder, piece)


def dead_promotions(grounder: Grounder) -> Warnings:
    for piece in grounder.ruleset.pieces.values():
        for promotion in piece.promotions:
            # `if false` is the way to take a promotion away.
            is_meant = any(step.op == Op.CONST and step.value is False for step in promotion.kinds.args)
            is_own = grounder.ruleset.program.is_own(promotion.span)
            if is_own and not is_meant and not _may_apply(grounder, piece, promotion):
                yield f"this promotion of {piece.name} can never apply", promotion.span


def may_promote(grounder: Grounder, promotion: Promotion, action: Action, world: OpenWorld) -> bool:
    symbolic, diagram = grounder.symbolic[action.code & 1], tuple(grounder.ruleset.pieces)
    facts = facts_of(action, symbolic.view)
    return bool(items_of(symbolic.value(promotion.kinds, world, diagram=diagram, **facts)))


def _may_apply(grounder: Grounder, piece: Piece, promotion: Promotion) -> bool:
    ruleset = grounder.ruleset
    if ruleset.borrows or is_tunable(ruleset, [promotion.kinds]) or has_many_cases(ruleset, piece):
        return True
    actions = (way.action for start in _starts(grounder, piece) for way in grounder.routes(*start))
    try:
        return any(may_promote(grounder, promotion, a, OpenWorld(ruleset, a.code & 1)) for a in actions)
    except (RuleError, Undecidable):
        return True  # Solving the piece's clauses reports an error.


def _starts(grounder: Grounder, piece: Piece) -> Iterator[tuple[int, int]]:
    """Its code for each side, with each square: the central ones first, since they settle most clauses at once."""
    board = grounder.ruleset.board
    centre = board.files * (board.ranks // 2) + board.files // 2
    for side in (0, 1):
        for square in sorted(board.cells, key=lambda square: board.distance(centre, square)):
            if not grounder.solver.misplacement(code_of(piece.kind, side), square):
                yield code_of(piece.kind, side), square


def _never_holds(piece: Piece, clause: Clause) -> tuple[str, Span]:
    return f"this clause of {piece.name} can never hold", clause.span


def _by_geometry(grounder: Grounder, piece: Piece) -> Iterator[tuple[str, Span] | RuleError]:
    for clause in piece.clauses:
        targets = (grounder.solver.reach(clause, *start)[0] for start in _starts(grounder, piece))
        try:
            if not is_tunable(grounder.ruleset, clause.steps) and not any(targets):
                yield _never_holds(piece, clause)
        except RuleError as error:
            yield error


def _by_solving(grounder: Grounder, piece: Piece) -> Iterator[tuple[str, Span] | RuleError]:
    """A clause is needed once some square, for either side, shows it holding where no other does."""
    ruleset = grounder.ruleset
    moves = ruleset.program.piece(piece.name).moves
    written = [move.span for move in moves if isinstance(move, tree.ClauseText)]
    own = ((at, clause) for at, clause in enumerate(piece.clauses) if clause.span in written)
    doubtful = {at for at, clause in own if not is_tunable(ruleset, clause.nodes())}
    possible, broken, seen = set[int](), set[int](), list[_Tests]()
    for code, origin in _starts(grounder, piece):
        tests: _Tests = {at: {} for at in range(len(piece.clauses))}
        for at in sorted(tests.keys() - broken):
            try:
                tests[at] = _tests(grounder, code, origin, piece.clauses[at])
            except RuleError as error:
                broken.add(at)
                yield error
        seen.append(tests)
        for at in doubtful - possible:
            if any(_is_open(test) or satisfiable(ruleset, test) for test in tests[at].values()):
                possible.add(at)
        doubtful -= {at for at in doubtful & possible if _adds_a_move(ruleset, tests, at, set())}
        if not doubtful - broken:
            break
    if seen and not broken:
        try:
            grounder.ways(*next(_starts(grounder, piece)))
        except RuleError as error:
            yield error
    redundant: set[int] = set()
    for at in sorted(doubtful - broken, reverse=True):
        clause = piece.clauses[at]
        if at not in possible:
            yield _never_holds(piece, clause)
        elif not any(_adds_a_move(ruleset, tests, at, redundant) for tests in seen):
            redundant.add(at)  # Of two equal clauses, only the later one is reported.
            yield f"this clause adds no move: {piece.name}'s other clauses already cover it", clause.span


def _tests(grounder: Grounder, code: int, origin: int, clause: Clause) -> dict[Action, Formula]:
    piece, found = grounder.ruleset.piece_of(code), dict[Action, Formula]()
    for way in grounder.clause_ways(code, origin, clause, 0):
        if grounder.solver.may_end(piece, way.action):
            test = all_of([grounder.room(way), way.test])
            found[way.action] = any_of([found.get(way.action, False), test])
    return found


def _is_open(test: Formula) -> bool:
    """Every question that has no formula shares one atom, so nothing follows from comparing them."""
    return not {UNKNOWN, negate(UNKNOWN)}.isdisjoint(leaves(test))


def _adds_a_move(ruleset: CheckedRules, tests: _Tests, at: int, ignored: set[int]) -> bool:
    others = [each for other, each in tests.items() if other != at and other not in ignored]
    for action, test in tests[at].items():
        covered = any_of(each.get(action, False) for each in others)
        if _is_open(test) or satisfiable(ruleset, all_of([test, negate(covered)])):
            return True
    return False
