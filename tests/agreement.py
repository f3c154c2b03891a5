"""Holding the kernel, run either way, to the referee: on move lists and on whole states."""

from support import ucis

from chesslogic.kernel.perft import perft
from chesslogic.runtime.engine import Engine
from chesslogic.runtime.searches import KernelSearch


def engines_of(position, native):
    """Engines of their own on the position's tables: one that stays in Python and, if asked, one in machine code."""
    compiled = position.playable()[0].compiled
    if not hasattr(compiled, "test_engines"):
        compiled.test_engines = [Engine(compiled), Engine(compiled)]
        compiled.test_engines[0].tiers.may_go_native = False
    if native:
        compiled.test_engines[1].tiers.choose((perft,), native=True)
    return compiled.test_engines[: 1 + native]


def assert_agrees(position, native=False, attacks=False):
    context, setup, (_, state) = position.rules.context, position.setup, position.playable()
    solver, by_referee, fen = context.solver, context.referee.legal_moves(setup), str(position)
    checks = [solver.in_check(setup, side) for side in (0, 1)]
    origins, squares = setup.squares_of(0) + setup.squares_of(1), range(context.ruleset.board.size)
    attacked = {(a, b) for a in origins for b in squares if solver.attack(setup, a, b)} if attacks else set()
    can_move = context.referee.can_move(setup)
    for is_native, engine in enumerate(engines_of(position, native)):
        moves = engine.legal(state)
        assert ucis(moves) == sorted(by_referee), fen
        assert KernelSearch(engine, bool(is_native)).perft(state, 1) == len(moves), fen
        for move in moves:
            played = by_referee[move.uci()]
            assert engine.setup(engine.make(state, move)) == played.after, (fen, move)
            assert move.captures == bool(played.victims), (fen, move)
        assert engine.can_move(state) == can_move, fen
        assert [engine.in_check(state, side) for side in (0, 1)] == checks, fen
        if attacks:
            assert {
                (a, b) for a in origins for b in squares if engine.attackers(state, b) >> a & 1
            } == attacked, fen


def reaches_plainly(position, kind, plies, mate=True):
    """A stipulation by bare recursion over the legal moves, as the standard for the kernel's search."""
    engine, state = position.playable()

    def reaches(state, plies):
        victim = plies % 2 == 0
        placed = victim and engine.in_check(state, state[engine.turn_at]) == mate
        if engine.is_stopped(state):
            outcome = position.rules.position_of(engine.setup(state)).outcome()
            winner = ("white", "black")[state[engine.turn_at] ^ victim]  # The loser's own move may end it.
            return mate and (victim or kind != "help") and outcome.winner == winner
        moves = engine.unopposed(state)
        if not moves or not plies:
            return placed and not moves
        seeks = kind == "help" or victim == (kind == "self")
        return (any if seeks else all)(reaches(engine.make(state, move), plies - 1) for move in moves)

    return sorted(
        [move.uci()] for move in engine.legal(state) if reaches(engine.make(state, move), plies - 1)
    )
