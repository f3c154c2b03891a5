"""The squares on which a composer may put a piece."""

from chesslogic.compiler.piece_set import kinds_named
from chesslogic.formats.context import Context
from chesslogic.language.analysis import conjuncts_of
from chesslogic.language.ops import Op
from chesslogic.language.ruleset import CheckedRules, Clause
from chesslogic.model.board import bits, mask_of
from chesslogic.model.ways import Effect, Onto


def squares_for(context: Context, code: int) -> int:
    """Where it may stand and, if it only ever comes from the start by its own moves, can get to."""
    ruleset, solver, start = context.ruleset, context.solver, context.reader.start_setup
    allowed = mask_of(square for square in ruleset.board.cells if not solver.misplacement(code, square))
    reached = waiting = mask_of(s for s in bits(allowed) if start and start.cells[s] == code)
    if not reached or _may_appear(context, code):
        return allowed
    clauses = [clause for clause in ruleset.piece_of(code).clauses if not _only_checks(ruleset, clause)]
    while waiting and reached != allowed:
        square = waiting.bit_length() - 1
        waiting ^= 1 << square
        for clause in clauses:
            targets = solver.reach(clause, code, square)[0] & allowed
            waiting, reached = waiting | targets & ~reached, reached | targets
    return reached


def _only_checks(ruleset: CheckedRules, clause: Clause) -> bool:
    """Whether it captures nothing but a royal piece, and so is never played."""
    tests = (part.core for step in clause.steps for part in conjuncts_of(step) if part.core.op == Op.IS)
    victims = kinds_named(test for test in tests if test.args[0].core.value == "to")
    return (
        bool(victims)
        and all(ruleset.pieces[kind].royal for kind in victims)
        and bool(clause.onto & Onto.ENEMY)
    )


def _may_appear(context: Context, code: int) -> bool:
    ruleset = context.ruleset
    promotions = (each.kinds for piece in ruleset.pieces.values() for each in piece.promotions)
    if ruleset.drops or ruleset.borrows or ruleset.reads_diagram or code >> 1 in kinds_named(promotions):
        return True
    castlings = {
        id(rule)
        for piece in ruleset.pieces.values()
        for c in piece.clauses
        if c.partner
        for rule in c.effects
    }
    effects = (rule.effect for rule in ruleset.effects() if id(rule) not in castlings)
    return any(effect.alters_the_board and effect is not Effect.REMOVE for effect in effects)
