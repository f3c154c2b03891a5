"""A batch, held to `Game` move by move, and the PettingZoo environment."""

import copy
import os
import random
import subprocess
import sys
import warnings
from contextlib import contextmanager, nullcontext

import numpy as np
import pytest
from inventions import invented_position, invented_rules
from support import EXHAUSTIVE, ROOT, needs_llvm
from typed_rules import typed_rules, typed_seeds

import chesslogic
from chesslogic import ChessLogicError, IllegalMoveError, PositionError, RuleError

GAMES = ["chess", "seirawan", "duck", "super_circe"]
if EXHAUSTIVE:
    files = (path for part in ("variants", "conditions") for path in (ROOT / "rules" / part).rglob("*.rules"))
    GAMES += sorted({path.stem for path in files} - {*GAMES})
SMALL = 'use chess  board 4 x 4  start "k3/4/P3/1R1K w"\n'


def assert_plays_alike(start, plies, count=2, claim=False):
    """It gives the moves that each action has stood for."""
    batch, chance = start.rules.batch(count, start, claim=claim), random.Random(1)
    games, meanings, seen = [start.rules.game(start) for _ in range(count)], {}, {}
    for _ in range(plies):
        actions, turns = [], [game.position.turn for game in games]
        for at, game in enumerate(games):
            position = game.position
            moves = {action: batch.move(at, action) for action in np.flatnonzero(batch.legal[at])}
            assert batch.position(at).setup == position.setup
            assert sorted(map(str, moves.values())) == sorted(map(str, position.legal_moves()))
            state = position.setup._replace(number=0, promoted=0)
            assert seen.setdefault(batch.planes[at].tobytes(), state) == state
            for action, move in moves.items():
                meanings.setdefault(action, set()).add(move.uci())
            captures = [action for action, move in moves.items() if move.captures]
            actions.append(chance.choice(captures if captures and chance.random() < 0.5 else list(moves)))
            game.play(moves[actions[-1]])
        assert batch.turn.tolist() == [turn == "black" for turn in turns]
        rewards, ended = batch.step(actions)
        for at, game in enumerate(games):
            outcome = game.outcome(claim=claim)
            assert batch.reached(at).setup == game.position.setup
            assert ended[at] == bool(outcome or not game.position.legal_moves())
            assert not outcome or batch.outcome(at) == outcome
            assert rewards[at] == (
                0 if not (outcome and outcome.winner) else 1 if outcome.winner == turns[at] else -1
            )
            games[at] = start.rules.game(start) if ended[at] else game
    return meanings


@contextmanager
def skipped_if_refused():
    try:
        yield
    except (RuleError, PositionError) as error:
        assert "than the rules' forms show" not in error.message
        pytest.skip(error.message)


@needs_llvm
@pytest.mark.parametrize("name", GAMES)
def test_random_games(name):
    plies = 2 if name in ("duck", "amazons") else 40 if EXHAUSTIVE else 16
    with nullcontext() if name in GAMES[:4] else skipped_if_refused():
        meanings = assert_plays_alike(chesslogic.load(name).start, plies)
    if name in GAMES[:3]:
        assert all(len(texts) == 1 for texts in meanings.values())


@pytest.mark.parametrize("seed", typed_seeds(200 if EXHAUSTIVE else 1))
def test_invented_rules(rules_of, seed):
    chance = random.Random(seed)
    text, size = typed_rules(chance) if seed % 2 else invented_rules(chance, conditions=seed % 4 // 2)
    with skipped_if_refused():
        assert_plays_alike(rules_of(text).position(invented_position(chance, size)), 10)


def test_drops_passes_and_state_with_no_machine_code(rules_of, monkeypatch):
    monkeypatch.setitem(sys.modules, "llvmlite", None)
    rules = rules_of(
        'use crazyhouse  board 4 x 4  start "k2n/3p/P3/1R1K[N] w"  pass "rest" if true\n'
        "attribute tired  variable burnt per square = false  variable trail up to 2 squares = []\n"
        "after move then set burnt(to) to true then set trail to [from, to]\n"
        "on finish if capture then give tired to to"
    )
    texts = set().union(*assert_plays_alike(rules.start, 30, claim=True).values())
    assert {"N@b2", "d1d1"} <= texts


@needs_llvm
@pytest.mark.sampled(3)
@pytest.mark.parametrize(
    ("name", "fen"),
    [
        ("seirawan", "r3k2r/1P6/8/8/8/8/6p1/R3K2R[HEh] w KQkq - 0 1"),
        ("circe", "4k3/1P6/8/8/3r4/3P4/6p1/R3K2R w KQ - 0 1"),
        ("annan", "4k3/1P6/1N6/3pP3/4R3/8/4P3/R3K2R w KQ d6 0 1"),
        ("take_and_make", "r3k3/1P6/5r2/3pP3/8/8/8/R3K2R w KQ d6 0 1"),
        ("anticirce", "r3k3/1P6/8/3pP3/8/8/8/R3K2R w KQ d6 0 1"),
        ("fairy", "4k3/1P6/8/(rose)7/8/3(GRASSHOPPER)4/6p1/R3K2R w KQ - 0 1"),
    ],
)
def test_castlings_and_promotions_with_choices(name, fen):
    assert_plays_alike(chesslogic.load(name).position(fen), 6)


def test_chess_has_its_1968_moves_and_planes_by_rank_and_file(standard):
    batch = standard.batch(2)
    before, names = batch.planes, batch.plane_names
    batch.step([batch.action(0, "e4"), batch.action(1, "Nf3")])
    assert batch.legal.shape == (2, 1968) and batch.legal.dtype == bool
    assert batch.planes.shape == (2, len(names), 8, 8)
    assert np.argwhere(batch.planes[1, names.index("white Knight")]).tolist() == [[0, 1], [2, 5]]
    assert batch.planes[:, names.index("clock"), 0, 0].tolist() == [0, 1]
    assert not before[:, names.index("black to move")].any()


@pytest.mark.parametrize(("claim", "plies"), [(False, 16), (True, 8)])
def test_repetition_is_counted_afresh_in_each_game(standard, claim, plies):
    batch, cycle = standard.batch(1, claim=claim), ["Nf3", "Nf6", "Ng1", "Ng8"]
    ended = [batch.step([batch.action(0, cycle[at % 4])])[1][0] for at in range(2 * plies)]
    assert np.flatnonzero(ended).tolist() == [plies - 1, 2 * plies - 1]


def test_a_refused_step_changes_no_game(standard):
    batch = standard.batch(2)
    for move in ["f3", "e5", "g4"]:
        batch.step([batch.action(0, move)] * 2)
    mate = batch.action(0, "Qh4")
    for wrong in (0, -1, 1968, 1 << 40):
        with pytest.raises(IllegalMoveError, match=f"action {wrong} is not legal in game 1"):
            batch.step([mate, wrong])
    for wrong in ([mate], [mate, [1, 2]], [0.5, 1], "e4", None):
        with pytest.raises(ChessLogicError, match="2 whole numbers"):
            batch.step(wrong)
    rewards, ended = batch.step([mate, batch.action(1, "a6")])
    assert (rewards.tolist(), ended.tolist()) == ([1, 0], [True, False])
    assert batch.position(0) == standard.start and batch.legal[0].sum() == 20


def test_what_is_refused(standard):
    with pytest.raises(RuleError, match=r"(?s)checkers.rules:\d+.*can't be numbered: this rule repeats"):
        chesslogic.load("checkers").batch(1)
    with pytest.raises(PositionError, match="over before its first move"):
        standard.batch(1, "k7/8/8/8/8/8/8/K7 w")
    for count in (0, 1.5, True, 10**9):
        with pytest.raises(ChessLogicError, match="number of games"):
            standard.batch(count)


def test_the_fingerprint_follows_the_numbering_alone(write, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "llvmlite", None)
    texts = [SMALL, SMALL + 'without "stalemate"', SMALL + "redefine let PROMOTIONS = [Rook]"]
    same, alike, other = (chesslogic.loads(text).batch(1).fingerprint for text in texts)
    script = f"import sys, chesslogic; sys.modules['llvmlite'] = None; print(chesslogic.loads({SMALL!r}).batch(1).fingerprint)"
    fresh = os.environ | {"CHESSLOGIC_CACHE": str(tmp_path), "PYTHONHASHSEED": "7"}
    elsewhere = subprocess.check_output([sys.executable, "-c", script], env=fresh, text=True).strip()
    assert same == alike == elsewhere != other


@needs_llvm
@pytest.mark.parametrize("name", GAMES[:2])
def test_pettingzoo_passes_its_own_tests(name):
    checks = pytest.importorskip("pettingzoo.test")
    with warnings.catch_warnings(action="ignore"):  # It advises against observations that hold a mask.
        checks.api_test(chesslogic.pettingzoo.env(name), num_cycles=100)
        checks.seed_test(lambda: chesslogic.pettingzoo.env(name), num_cycles=10)


def test_the_environment_ends_and_is_copied(standard):
    pytest.importorskip("pettingzoo")
    env, short = chesslogic.pettingzoo.env(standard), chesslogic.pettingzoo.env(standard, max_plies=1)
    env.reset(), short.reset()
    for move in ["f3", "e5", "g4"]:
        env.step(env.action(move))
    copied = copy.deepcopy(env)
    copied.step(copied.action("Qh4"))
    observation, *rest, info = copied.last()
    assert (copied.agent_selection, rest, info["outcome"].reason) == (
        "player_0",
        [-1, True, False],
        "checkmate",
    )
    assert observation["observation"][env.plane_names.index("black Queen"), 3, 7] == 1
    assert not observation["action_mask"].any() and env.last()[0]["action_mask"].sum() == 30
    short.step(short.action("e4"))
    assert short.last()[1:4] == (0, False, True)
