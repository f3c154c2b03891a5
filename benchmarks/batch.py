"""A batch's step, with its masks and planes, against OpenSpiel's games, in processor time.

    python benchmarks/batch.py [GAME ...]

Both sides play at random, and choosing the moves is left out of the time.
"""

import subprocess
import sys
import tempfile
import time
from os import environ

import numpy as np
from measure import children_cpu, faster

GAMES = ["chess", "antichess", "crazyhouse", "shogi", "xiangqi"]
COUNT, STEPS, ROUNDS = 256, 400, 5


def random_actions(legal, chance):
    games, actions = np.divmod(np.flatnonzero(legal), legal.shape[1])
    counts = np.bincount(games)
    return actions[counts.cumsum() - counts + chance.integers(counts)]


class Ours:
    def __init__(self, name):
        import chesslogic

        self.batch = chesslogic.load(name).batch(COUNT)
        self.legal = self.batch.legal

    def step(self, actions):
        self.batch.step(actions)
        self.legal, self.planes = self.batch.legal, self.batch.planes


class Peer:
    """It uses OpenSpiel's quickest calls, which make no lists of floats."""

    def __init__(self, name):
        import pyspiel
        from open_spiel.python.observation import make_observation

        self.game = pyspiel.load_game(name)
        self.observer = make_observation(self.game)
        self.states = [self.game.new_initial_state() for _ in range(COUNT)]
        self.legal = np.array([state.legal_actions_mask() for state in self.states], bool)
        self.planes = np.zeros((COUNT, self.observer.tensor.size), np.float32)

    def step(self, actions):
        for at, (state, action) in enumerate(zip(self.states, actions.tolist(), strict=True)):
            state.apply_action(action)
            if state.is_terminal():
                state.returns()
                state = self.states[at] = self.game.new_initial_state()
            self.observe(at, state)

    def observe(self, at, state):
        self.legal[at] = False
        self.legal[at].put(state.legal_actions(), True)
        self.observer.set_from(state, 0)
        self.planes[at] = self.observer.tensor


class UsualPeer(Peer):
    """With the calls that most programs make. Their lists are not even turned into arrays."""

    def observe(self, at, state):
        self.mask, self.tensor = state.legal_actions_mask(), state.observation_tensor(0)
        self.legal[at] = False
        self.legal[at].put(state.legal_actions(), True)


def seconds_a_million(games, steps):
    chance, taken = np.random.default_rng(1), 0
    for _ in range(steps):
        actions, began = random_actions(games.legal, chance), time.process_time()
        games.step(actions)
        taken += time.process_time() - began
    return taken / steps / COUNT * 1e6


def whole_run(name, cache):
    """Those of a new process, with its imports, tables and compiling."""
    command = [sys.executable, __file__, "--alone", name]
    return float(subprocess.check_output(command, env=environ | {"CHESSLOGIC_CACHE": cache}))


def alone(name):
    began = time.process_time()
    games = Ours(name)
    ready = time.process_time() - began
    print(ready + seconds_a_million(games, round(1e6 / COUNT)) + children_cpu())


def main(names):
    for name in names or GAMES:
        with tempfile.TemporaryDirectory() as cache:
            first, later = whole_run(name, cache), whole_run(name, cache)
        ours, peer, usual = Ours(name), Peer(name), UsualPeer(name)
        jobs = [(ours, STEPS), (peer, STEPS // 8), (usual, STEPS // 16)]
        seconds_a_million(ours, 5 * STEPS)
        own, *theirs = zip(*([seconds_a_million(*job) for job in jobs] for _ in range(ROUNDS)), strict=True)
        for calls, times in zip(("quickest", "usual"), theirs, strict=True):
            faster(f"a million moves, {name}, {calls} calls, first run", [first], [np.median(times)])
            faster(f"a million moves, {name}, {calls} calls, later run", [later], [np.median(times)])
            faster(f"a million moves, {name}, {calls} calls, under way", own, times)


if __name__ == "__main__":
    alone(sys.argv[2]) if "--alone" in sys.argv else main(sys.argv[1:])
