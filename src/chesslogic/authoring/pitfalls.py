"""What is legal to write but does not mean what it seems to."""

from collections.abc import Iterable, Iterator
from functools import reduce
from operator import or_

from chesslogic.language.core import Node, display_name, nodes_in
from chesslogic.language.linker import Program
from chesslogic.language.ops import Op
from chesslogic.language.ruleset import CheckedRules, Clause, Piece
from chesslogic.model.setup import code_of
from chesslogic.model.source import Span
from chesslogic.model.ways import Onto
from chesslogic.solver.grounder import Grounder

Warnings = Iterator[tuple[str, Span]]
_MOST_NAMED = 6
_OF_A_PIECE = frozenset(
    [Op.ATTACKS, Op.IS, Op.KIND, Op.VALUE, Op.ROYAL, Op.FRIEND, Op.ENEMY, Op.WHITE, Op.BLACK, Op.OCCUPIED]
)
"""The questions about the piece on a square, which is their first argument."""


def idle_parts(ruleset: CheckedRules) -> Warnings:
    """Squares, pieces and unknowns that do nothing."""
    for node in nodes_in(ruleset.expressions()):
        if node.op == Op.SQUARE and node.value not in ruleset.board.views[0].index:
            yield f"{node.span.text} is not on the board", node.span
    for piece in ruleset.pieces.values():
        if not (piece.clauses or piece.borrowings) and "about" not in piece.details:
            yield f"{piece.name} has no clauses; if that is meant, say so with `about`", piece.heading
        for clause in piece.clauses:
            read = {name for node in clause.nodes() for name in node.free} | {clause.partner}
            for step in clause.steps:
                if step.op == Op.BIND and step.value not in read:
                    yield f"the unknown '{display_name(step.value)}' is never used", step.span


def boundless_clauses(ruleset: CheckedRules) -> Warnings:
    by_place = {clause.span: clause for piece in ruleset.pieces.values() for clause in piece.clauses}
    for clause in by_place.values():
        if clause.mode == "stays" or any(step.op != Op.BIND or "to" in step.free for step in clause.steps):
            continue
        following = clause.span.source.text[clause.span.end : clause.span.end + 200].split()
        cure = "if that is meant, write `if true`"
        if following[:1] == ["like"]:
            cure = f"`like` stands alone, so leave out `{clause.mode}`"
        yield f"this clause has no condition, so it leaps to every square; {cure}", clause.span


def askew_pieces(grounder: Grounder, pieces: Iterable[Piece]) -> Warnings:
    """Pieces that were written for squares, and so move askew on a board of hexagons."""
    program, brought = grounder.ruleset.program, list[str]()
    cure = "a hexagon's axes are skewed, so list the steps, as `chesslogic list Rook --rules glinski` does"
    for piece in pieces if grounder.ruleset.board.is_hexagonal else ():
        is_own = program.is_own(piece.heading)
        if is_own and _is_askew(grounder, piece):
            yield f"{piece.name} is written for squares, and moves lopsidedly here; {cure}", piece.heading
        elif not is_own and len(brought) <= _MOST_NAMED and _is_askew(grounder, piece):
            brought.append(piece.name)
    if brought:
        names = ", ".join(brought[:_MOST_NAMED]) + " and more" * (len(brought) > _MOST_NAMED)
        text = f"pieces that are written for squares move lopsidedly here ({names}); {cure}"
        yield text, program.tops[-1].source.span(0)


def _is_askew(grounder: Grounder, piece: Piece) -> bool:
    """Whether, from the centre, its left and right are alike as squares lie but not as hexagons do."""
    board = grounder.ruleset.board
    index, middle = board.views[0].index, board.files // 2 + 1
    steps = {square: (x - middle, y - middle) for (x, y), square in index.items()}
    ways = grounder.routes(code_of(piece.kind, 0), index[middle, middle])
    made = {steps[way.action.target] for way in ways}
    return {(-x, y) for x, y in made} & set(steps.values()) <= made != {(-x, y - x) for x, y in made}


def early_questions(ruleset: CheckedRules) -> Warnings:
    """Questions about the mover on `from` or `to`, asked while it is lifted and so on neither."""
    clauses = [clause for piece in ruleset.pieces.values() for clause in piece.clauses] + ruleset.drops
    for clause in clauses:
        onto: int = Onto.EMPTY | Onto.FRIEND if clause.partner else clause.onto
        yield from _asked_early(ruleset, clause.steps, onto, of_the_result=False)
        yield from _asked_early(ruleset, _effects(clause), onto, of_the_result=True)
    for piece in ruleset.pieces.values():
        kinds = (promotion.kinds for promotion in piece.promotions)
        yield from _asked_early(ruleset, kinds, _landings(piece.clauses), of_the_result=True)
    for clause in ruleset.after:
        yield from _asked_early(ruleset, _effects(clause), _landings(clauses), of_the_result=True)
    restraints = (rule.condition for rule in ruleset.rules_of("restrain"))
    yield from _asked_early(ruleset, restraints, _landings(clauses), of_the_result=False)


def late_questions(ruleset: CheckedRules) -> Warnings:
    """Questions about what stands on `victim`, asked when the victim has gone."""
    roots = [node for stage in ruleset.stages for node in stage.nodes()]
    roots += [rule.condition for rule in ruleset.rules_of("forbid")]
    asked = (node for root in roots for node, _, _ in _questions(ruleset.program, root, {"victim"}))
    about_kind = (node for node in asked if node.op in (Op.PIECE, Op.KIND, Op.IS, Op.VALUE))
    for place in dict.fromkeys(node.span for node in about_kind if node.args[0].span.text == "victim"):
        cure = "write `before(...)` round it, or `captured` for the victim's kind"
        yield f"'{place.text[:60]}' is read after the move, when the victim has gone; {cure}", place


def _effects(clause: Clause) -> Iterator[Node]:
    return (effect.items for effect in clause.effects)


def _landings(clauses: Iterable[Clause]) -> int:
    return reduce(or_, (clause.onto for clause in clauses), int(Onto.EMPTY))


def _asked_early(ruleset: CheckedRules, roots: Iterable[Node], onto: int, of_the_result: bool) -> Warnings:
    """`onto` is what may stand on `to`. A rule about the result seldom means the victim's attacks."""
    for root in roots:
        questions = [q for q in _questions(ruleset.program, root, {"from", "to"}) if q[0].op in _OF_A_PIECE]
        names_victim = any(node.op in (Op.ENEMY, Op.OCCUPIED) and end == "to" for node, end, _ in questions)
        reported = set()
        for node, end, place in questions:
            if end == "from":
                fault = "with the mover lifted, so `from` is empty; its kind is `mover`"
            elif onto == Onto.EMPTY or (node.op == Op.FRIEND and not onto & Onto.FRIEND):
                fault = "so the mover is not yet on `to`"
            elif node.op == Op.ATTACKS and of_the_result and not (names_victim or onto & Onto.FRIEND):
                fault = "so the mover is not yet on `to`, which is empty or holds its victim"
            else:
                continue
            # A definition that is written for any square may well be given `from` or `to` among others.
            if place not in reported and (node.op == Op.ATTACKS or node.args[0].span.text == end):
                reported.add(place)
                yield f"'{place.text[:60]}' is read before the move, {fault}", place


def _questions(program: Program, root: Node, ends: set[str]) -> Iterator[tuple[Node, str, Span]]:
    """Each question about one of the named squares as it is now, that name, and the user's text that leads to it."""
    waiting = [(root, root.span)]
    while waiting:
        node, place = waiting.pop()
        if node.reads and node.op != Op.BEFORE and not node.free.isdisjoint(ends):
            place = node.span if program.is_own(node.span) else place
            square = node.args[0].core
            if square.op == Op.VAR and square.value in ends:
                yield node, square.value, place
            waiting += [(arg, place) for arg in reversed(node.args)]
