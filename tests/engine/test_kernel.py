"""The kernel is held to the Python engine. CI runs this file again with NUMBA_BOUNDSCHECK=1."""

import random
import threading

import pytest
from inventions import invented_position, invented_rules
from support import EXHAUSTIVE, ROOT, needs_numba, random_game

import chesslogic
from chesslogic.engine.native.loading import runner_for

pytestmark = needs_numba


def assert_agrees(position, depth):
    state = position._state()
    runner = runner_for(position._notation.engine, state, True, 0)
    for plies in range(1, depth + 1):
        assert runner.perft(state, plies) == position.perft(plies, native=False), (position.fen(), plies)


@pytest.mark.parametrize("seed", range(1000 if EXHAUSTIVE else 40))
def test_on_invented_rules(seed, rules_of):
    chance = random.Random(1000 + seed)
    text, size = invented_rules(
        chance, [(5, 5), (6, 4), (4, 6)] if seed % 8 else [(9, 8), (12, 11)][seed % 16 // 8 :][:1]
    )
    rules = rules_of(text)
    for _ in range(3):
        position = rules.position(invented_position(chance, size), puzzle=False)
        assert_agrees(position, 3 if len(position.legal_moves()) < 20 else 2)
        if not position.warnings():
            for aim in ("#2", "=1", "s#1"):
                solutions = [
                    position.solve(aim, native=native, variations=False).lines for native in (False, True)
                ]
                assert solutions[0] == solutions[1], (position.fen(), aim)


@pytest.mark.parametrize(
    "name",
    [
        "chess",
        "atomic+crazyhouse",
        "minishogi",
        "antichess",
        "3check",
        "xiangqi",
        "grand",
        "circe",
        "madrasi",
    ],
)
def test_on_random_games(name):
    example = ROOT / "examples" / f"{name}.rules"
    rules = chesslogic.load(example if example.exists() else name)
    for ply, (position, _) in enumerate(random_game(rules.start, random.Random(2), 80)):
        if ply % 10 == 9:
            assert_agrees(position, 2)


@pytest.mark.parametrize("name", chesslogic.load("fairy").pieces[6 :: 1 if EXHAUSTIVE else 16])
def test_on_fairy_pieces(name):
    white, black = f"({name.upper()})", f"({name.lower()})"
    assert_agrees(
        chesslogic.load("fairy").position(
            f"3k4/2p1P3/1{black}3p2/3{white}4/2p2P2/1P2{black}3/4K1P1/7{white} w"
        ),
        3,
    )


@pytest.mark.parametrize(
    ("name", "fen"),
    [
        ("chess", "QQQQQQQQ/Q6Q/Q6Q/Q6Q/Q6q/q6q/q6q/qqqqqqqq w - - 0 1"),
        ("chess", "QqQqQqQq/qQqQqQqQ/" * 3 + "QqQqQqQq/qQqQqQqQ w - - 0 1"),
        ("crazyhouse", "k7/8/8/8/8/8/8/7K[" + "QRBNPqrbnp" * 30 + "] w - - 0 1"),
        ("minishogi", "k4/5/1G3/5/4K[" + "RBGSPrbgsp" * 20 + "] w - - 0 1"),
    ],
)
def test_no_position_overruns_the_arrays(name, fen):
    assert_agrees(chesslogic.load(name).position(fen), 2)


def test_a_long_run_can_be_halted(standard):
    state = standard.start._state()
    runner = runner_for(standard.start._notation.engine, state, True, 0)
    threading.Timer(0.1, runner.halt).start()
    assert runner.perft(state, 9) < 2_439_530_234_167


def test_jobs_give_the_same_count(standard):
    assert standard.start.perft(4, native=True, jobs=2) == 197_281
