"""One process over time: threads share a rule set, and a rule set that is reloaded is let go."""

import gc
import random
import sys
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import BACK_ENDS, needs_llvm, random_game

import chesslogic

THREADS = 4


@pytest.fixture
def eager_switching():
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(interval)


def observed(rules, seed):
    return [
        (position.fen(), position.is_check(), position.attackers("c3"), move and position.san(move))
        for position, move in random_game(rules.start, random.Random(seed), 25)
    ]


def test_threads_ground_one_rule_set_together(write, eager_switching):
    shared, alone = (chesslogic.load(write("use crazyhouse", name)) for name in ("a.rules", "b.rules"))
    with ThreadPoolExecutor(THREADS) as pool:
        found = list(pool.map(observed, [shared] * THREADS, range(THREADS)))
    assert found == [observed(alone, seed) for seed in range(THREADS)]


@needs_llvm
def test_threads_play_on_across_the_switch_to_machine_code(small_game, write, eager_switching):
    shared, alone = chesslogic.load(small_game), chesslogic.load(write(small_game.read_text(), "b.rules"))
    alone.start.playable()[0].tiers.may_go_native = False
    expected, leaves = [observed(alone, seed) for seed in range(THREADS)], alone.start.perft(3)
    alone.start.perft(1, native=True)  # So that the threads wait only for the code to load.
    begun, switched = threading.Barrier(THREADS + 1), threading.Event()

    def play(seed):
        begun.wait()
        games = [observed(shared, seed)]
        while not switched.is_set():
            games.append(observed(shared, seed))
        return [*games, observed(shared, seed)]

    with ThreadPoolExecutor(THREADS) as pool:
        played = pool.map(play, range(THREADS))
        begun.wait()
        try:
            assert shared.start.perft(3, native=True) == leaves
        finally:
            switched.set()
        assert all(game == right for games, right in zip(played, expected, strict=True) for game in games)


@needs_llvm
def test_a_count_that_moves_to_machine_code_part_way_is_whole(small_game, monkeypatch):
    from chesslogic.runtime import tiers
    from chesslogic.runtime.llvm import object_code

    monkeypatch.setattr(tiers, "COMPILING_SECONDS", 0.02)
    monkeypatch.setattr(object_code, "best_built", lambda *_: tiers.Tier.PYTHON)
    start = chesslogic.load(small_game).start
    leaves = start.perft(7, jobs=2)
    assert start.playable()[0].tiers.codes
    assert leaves == start.perft(7, native=True)


@needs_llvm
def test_a_best_move_is_the_same_when_its_search_outgrows_a_draft(small_game, monkeypatch):
    from chesslogic.runtime import tiers
    from chesslogic.runtime.llvm import object_code

    monkeypatch.setattr(object_code, "best_built", lambda *_: tiers.Tier.PYTHON)
    start = chesslogic.load(small_game).start
    opponents, drafted = start.opponent().engine.tiers, start.best(nodes=100_000)
    assert opponents.current(opponents.search) is tiers.Tier.DRAFT
    monkeypatch.setattr(tiers, "SLOW_LINES", sum(opponents.codes[opponents.search].weights) + 1000)
    assert start.best(nodes=100_000) == drafted
    assert opponents.current(opponents.search) is tiers.Tier.OPTIMISED


@pytest.mark.parametrize("native", BACK_ENDS)
def test_jobs_give_the_same_count(cli, native):
    command = ("perft", "start", "--depth", 3, "--divide", "--native" if native else "--no-native")
    one, several = (cli(*command, "--jobs", jobs).out for jobs in (1, 3))
    assert (several, one.split()[-1]) == (one, "8902")


@pytest.mark.parametrize("native", BACK_ENDS)
def test_reloading_an_edited_file_keeps_nothing_of_the_old(small_game, native):
    text, kept = small_game.read_text(), []
    for edit in range(4):
        small_game.write_text(f"{text}# {edit}\n")
        game = chesslogic.load(small_game).game()
        game.play("Re2")
        assert game.position.perft(3, native=native) and game.ask("not mate") and game.position.why("Ra4")
        engine = game.position.playable()[0]
        kept.append([weakref.ref(each) for each in (engine, engine.compiled, engine.ruleset)])
    gc.collect()
    assert [[each() is not None for each in held] for held in kept] == [[False] * 3] * 3 + [[True] * 3]


@pytest.mark.parametrize("jobs", [0, -1])
def test_fewer_jobs_than_one_count_as_one(standard, jobs):
    assert standard.start.perft(3, native=False, jobs=jobs) == 8902
