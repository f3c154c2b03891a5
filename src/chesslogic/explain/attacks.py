"""Why a piece attacks a square, or doesn't."""

from enum import IntEnum

from chesslogic.explain.borrowed_moves import MoveSources
from chesslogic.explain.reasons import broken, citing, misplaced, no_such_move, restrained
from chesslogic.explain.stages import Story
from chesslogic.model.board import SIDE_NAMES
from chesslogic.model.explanation import Reason
from chesslogic.model.setup import Setup
from chesslogic.model.ways import Effect, Onto
from chesslogic.solver.actions import victims_of
from chesslogic.solver.blame import described, fault_in, with_article
from chesslogic.solver.clauses import BoardWorld, Route
from chesslogic.solver.evaluator import environment
from chesslogic.solver.grounder import Grounder, victims
from chesslogic.solver.solver import Solver

_THREAT = 1
"""The depth at which an attack that no rule asked about is played."""


class Nearness(IntEnum):
    ATTACKS = 0
    HINDERED = 1
    WRONG_SHAPE = 2


def attack_reason(
    solver: Solver, setup: Setup, origin: int, target: int, by: int | None = None
) -> tuple[Nearness, Reason]:
    """A neutral piece acts for the side `by`, or for whichever comes nearer if that is None."""
    is_neutral = setup.neutral >> origin & 1
    if is_neutral and by is None:
        found = (attack_reason(solver, setup, origin, target, side) for side in (0, 1))
        return min(found, key=lambda each: each[0])
    code, name = setup.code_for(origin, by or 0), solver.ruleset.board.names[target]
    subject = described(solver.ruleset, setup, origin, colour=True)
    subject += f", played by {SIDE_NAMES[code & 1]}," * is_neutral
    sources = MoveSources(solver, setup.with_victim(target, code & 1), code, origin)
    if route := solver.attack(setup, origin, target, by=by):
        return Nearness.ATTACKS, attack_held(sources, route, f"{subject} attacks {name}")
    if barrier := sources.barrier(target):
        nearness, reason = Nearness.HINDERED, barrier
    else:
        nearness, reason = _no_attack(sources, target)
    return nearness, reason._replace(text=f"{subject} does not attack {name}: {reason.text}")


def attack_held(sources: MoveSources, route: Route, text: str) -> Reason:
    """An attack in one reason, which cites the rule that lends the way of moving if there is one."""
    reason, *lent = sources.held(route, text)
    return reason._replace(text=f"{reason.text}; {lent[0].text}", rule=lent[0].rule) if lent else reason


def _no_attack(sources: MoveSources, target: int) -> tuple[Nearness, Reason]:
    solver, setup, code, origin = sources.solver, sources.setup, sources.code, sources.origin
    for route in solver.piece_routes(setup, code, origin, 0, target):
        if target in victims_of(route.action, route.action.changes, setup):
            return Nearness.HINDERED, _cancelled(solver, setup, route)
    miss, piece = sources.nearest_miss(target, Onto.ENEMY), solver.ruleset.piece_of(code)
    if miss and miss.progress[0]:
        return Nearness.HINDERED, miss.reason
    # A clause may take the victim by `remove`, and land elsewhere.
    for clause in (each for each in piece.clauses if each.has_effect(Effect.REMOVE) and sources.own.taking):
        for way in Grounder(solver).clause_ways(code, origin, clause, 0):
            if target in victims(way) and not sources.reaches(sources.own, clause, way.action.target):
                aside = sources.miss(sources.own, clause, way.action.target)
                return Nearness.HINDERED, aside.reason if aside else no_such_move(piece)
    if miss:
        return Nearness.WRONG_SHAPE, miss.reason
    return Nearness.HINDERED, Reason("none of its moves would capture there", piece.heading)


def _cancelled(solver: Solver, setup: Setup, route: Route) -> Reason:
    """Why a capture that its clause allows is no attack."""
    action, piece = route.action, solver.ruleset.piece_of(route.action.code)
    if restraint := restrained(solver, setup, action, threat=True):
        return restraint
    if not solver.may_end(piece, action) and (reason := misplaced(solver, action.code, action.target)):
        return reason
    for played, ban in solver.threat_outcomes(setup, route):
        if ban is None:
            return Story(solver, played, _THREAT).refusal()
        env = environment(BoardWorld(solver, played.after, _THREAT | ban.bit, setup), **played.facts)
        fault = fault_in(solver.evaluators[action.code & 1], ban.condition, env, played.after)
        return broken(ban, fault, citing(ban, "the capture would be forbidden").text)
    return Reason(f"{with_article(piece.noun)} can't end its move there", piece.heading)
