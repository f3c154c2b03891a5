"""How near one clause came to taking a piece to a square, and what stopped it."""

from collections.abc import Iterable
from typing import NamedTuple

from chesslogic.explain.reasons import citing
from chesslogic.language.ops import Op
from chesslogic.language.ruleset import CheckedRules, Clause
from chesslogic.model.board import NOWHERE
from chesslogic.model.explanation import Reason
from chesslogic.model.setup import Setup
from chesslogic.model.ways import Effect, Onto
from chesslogic.solver.blame import Cause, bindings_of, fault_in, noun_on, obstacle_on, with_article
from chesslogic.solver.branches import Branch, Conjunct
from chesslogic.solver.constraints import Bindings
from chesslogic.solver.evaluator import Env
from chesslogic.solver.solver import Solver


class Miss(NamedTuple):
    progress: tuple[int, int]
    """0 if the shape is wrong, 1 if the piece can't land there, 2 if the position is against it, 3 if the clause
    holds and something else is in the way; and the number of conjuncts that held."""
    reason: Reason


def nearest(misses: Iterable[Miss | None]) -> Miss | None:
    return max(filter(None, misses), key=lambda miss: miss.progress, default=None)


def miss_of(solver: Solver, setup: Setup, code: int, origin: int, clause: Clause, target: int) -> Miss | None:
    """Solve ever longer runs of the clause's conjuncts, shape first, and keep the branch that got furthest."""
    ruleset, evaluator, world = solver.ruleset, solver.evaluators[code & 1], solver.lifted(setup, origin)
    start = solver.clause_env(world, clause, code, origin, target)
    name, wrong_shape = ruleset.board.names[target], _wrong_shape(ruleset, code, origin, clause, target)
    if evaluator.view.index[start["to"]] != target:
        return Miss((0, -1), wrong_shape)

    def of_branch(branch: Branch) -> Miss | None:
        def solved(count: int) -> list[Bindings]:
            parts = (branch.geometry + branch.positional)[:count]
            return solver.solve(evaluator, clause, branch, parts, start)

        def failing(reason: Reason, part: Conjunct, env: Env) -> Reason:
            return reason._replace(bindings=bindings_of(evaluator, branch.unknowns, env), failed=part.text)

        for held, part in enumerate(branch.geometry):
            if not solved(held + 1):
                return Miss((0, held), failing(wrong_shape, part, start))
        found = solved(held := len(branch.geometry))
        if not clause.partner:
            if not (found and (action := solver.bare_action(clause, code, origin, start | found[0]))):
                return Miss((0, held), wrong_shape)
            if not solver.has_room(world.setup, clause, action):
                text = _no_room(ruleset, setup, code, clause, target)
                return Miss((1, held), Reason(text, clause.span, squares=(name,)))
        for held, part in enumerate(branch.positional, len(branch.geometry)):
            env = start | next(iter(found), {})
            if not (found := solved(held + 1)):
                reason = _against(clause, fault_in(evaluator, part.node, dict(env), setup), setup, ruleset)
                # A capture off the target square, such as en passant, is far-fetched if more than this is amiss.
                others = [each for each in branch.geometry + branch.positional if each is not part]
                is_remote = clause.has_effect(Effect.REMOVE) and clause.onto == Onto.EMPTY
                is_remote = is_remote and not solver.solve(evaluator, clause, branch, tuple(others), start)
                return Miss((1, -1) if is_remote else (2, held), failing(reason, part, env))
        return None

    return nearest(map(of_branch, solver.branches(clause)))


def _wrong_shape(ruleset: CheckedRules, code: int, origin: int, clause: Clause, target: int) -> Reason:
    piece, names = with_article(ruleset.piece_of(code).noun), ruleset.board.names
    if origin == NOWHERE:
        return Reason(f"{piece} can't be dropped on {names[target]}", clause.span, squares=(names[target],))
    return Reason(f"wrong shape: {piece} can't go from {names[origin]} to {names[target]}", clause.span)


def _no_room(ruleset: CheckedRules, setup: Setup, code: int, clause: Clause, target: int) -> str:
    noun, name = ruleset.piece_of(code).noun, ruleset.board.names[target]
    if obstacle := obstacle_on(setup, target):
        return f"{name} is a {obstacle}"
    if not setup.cells[target] and clause.onto == Onto.ENEMY:
        return f"there is nothing to capture on {name}, and the {noun} goes that way only to capture"
    if not setup.cells[target]:
        return f"{name} is empty, and the {noun} goes that way only onto a piece"
    if not setup.belongs(target, 1 - (code & 1)):
        return f"{name} is occupied by a friendly {noun_on(ruleset, setup, target)}"
    return f"{name} is occupied, and the {noun} can't capture that way"


def _against(clause: Clause, fault: Cause | None, setup: Setup, ruleset: CheckedRules) -> Reason:
    text, squares, test = fault or Cause("its condition does not hold")
    if test == Op.EMPTY:
        where = f"{clause.label} on {squares[0]} is blocked" if clause.label else f"blocked on {squares[0]}"
        return Reason(f"{where}: {text}", clause.span, squares=squares)
    if test == Op.OCCUPIED and not clause.partner:
        has_some = any(setup.piece_on(ruleset.board.by_name[name]) for name in squares)
        text = f"{'wrong number of hurdles' if has_some else 'there is no hurdle'}: {text}"
    if clause.partner and test == Op.UNMOVED:
        text += ", or the position gives no such right"
    return citing(clause, text, *squares)
