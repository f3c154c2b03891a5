"""The engine is held to the direct solver."""

import random

import pytest
from inventions import invented_position, invented_rules
from support import EXHAUSTIVE, GAMES, ROOT, random_game, ucis

import chesslogic


def assert_agrees(position, attacks=False):
    context, setup, state = position.rules._context, position._reading.setup, position._state()
    engine, by_solver = position._notation.engine, context.referee.legal_moves(setup)
    moves = position.legal_moves()
    assert ucis(moves) == sorted(by_solver), position.fen()
    for move in moves:
        assert engine.setup(engine.make(state, move)) == by_solver[move.uci()].after, (position.fen(), move)
    checking = {move for move in moves if engine.in_check(engine.make(state, move), 1 - setup.turn)}
    assert checking <= set(engine.may_check(state, moves))
    assert engine.can_move(state) == context.referee.can_move(setup)
    assert [engine.in_check(state, side) for side in (0, 1)] == [
        context.solver.in_check(setup, side) for side in (0, 1)
    ]
    for origin in setup.squares_of(0) + setup.squares_of(1) if attacks else ():
        for target in range(engine.size):
            expected = context.solver.attack(setup, origin, target) is not None
            assert engine.threats[0].attacks(state, origin, target) == expected, (
                position.fen(),
                origin,
                target,
            )


@pytest.mark.parametrize("seed", range(1500 if EXHAUSTIVE else 60))
def test_on_invented_rules(seed, rules_of):
    chance = random.Random(seed)
    text, size = invented_rules(chance)
    rules = rules_of(text)
    for _ in range(2):
        start = rules.position(invented_position(chance, size), puzzle=False)
        for ply, (position, move) in enumerate(random_game(start, chance, 4)):
            assert_agrees(position, attacks=ply == 1)
            if move:
                assert position.move(position.san(move)) == move
                assert position.move(move.uci()) == move
                assert position.why(move)


EXAMPLES = [ROOT / "examples" / f"{name}.rules" for name in ("circe", "madrasi", "cylinder")]


@pytest.mark.parametrize(
    "name",
    [*GAMES, "atomic+crazyhouse", "capablanca+kingofthehill", *EXAMPLES],
    ids=lambda name: getattr(name, "stem", name),
)
def test_on_random_games(name):
    for ply, (position, move) in enumerate(random_game(chesslogic.load(name).start, random.Random(1), 90)):
        if ply % 15 == 14 or move is None:
            assert_agrees(position)


def test_on_the_largest_board(rules_of):
    rules = rules_of("use chess board 26 x 26")
    position = rules.position("/".join(["k25", "r25", *["26"] * 22, "25Q", "K25"]) + " w - - 0 1")
    assert_agrees(position)
    assert ucis(position.legal_moves()) == ["a1b1", "a1b2", "z2a2"]
