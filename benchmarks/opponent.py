"""The opponent's strength, its estimates of the pieces, and the time that a playtest takes.

    python benchmarks/opponent.py [--games N] [--milliseconds 50] [peer] [random] [values] [playtest] [GAME ...]

A move gets as many nodes as its player searches in that much processor time, measured for each game as it is
played, so a busy machine weakens neither. `peer` needs Fairy-Stockfish, as $FAIRY_STOCKFISH or on the path.
"""

import argparse
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

from measure import ROOT, children_cpu, program

import chesslogic
from chesslogic.authoring.catalogue import Group, names
from chesslogic.model.errors import ChessLogicError
from chesslogic.search.alphabeta.driver import Budget, Searcher
from chesslogic.search.alphabeta.game import OpponentGame
from chesslogic.search.alphabeta.weights import piece_worths

PEER_GAMES = ["chess", "capablanca", "xiangqi", "crazyhouse"]
USUAL_ORDER = [["Pawn"], ["Knight", "Bishop"], ["Rook"], ["Queen"]]
MOST_PLIES = 600


def opponent_of(rules):
    start = chesslogic.load(rules).start
    return start.opponent(), start.setup


class Player:
    """A move gets as many nodes as have fitted in so much processor time."""

    def __init__(self, seconds):
        self.seconds, self.nodes, self.spent, self.moves = seconds, 200, 0.001, 0

    def allowance(self):
        return max(1, int(self.seconds * self.nodes / self.spent))

    def count(self, nodes, seconds):
        self.nodes, self.spent, self.moves = self.nodes + nodes, self.spent + seconds, self.moves + 1

    def __str__(self):
        return f"{1000 * self.spent / max(1, self.moves):3.0f} ms and {self.nodes // max(1, self.moves):6} nodes a move"


class Ours(Player):
    def __init__(self, opponent, seconds):
        super().__init__(seconds)
        self.searcher = Searcher(opponent, opponent.get_ready(True), 4)

    def __call__(self, contest):
        began = time.thread_time()
        result = self.searcher.search(contest.ply, Budget(nodes=self.allowance()))
        self.count(result.nodes, time.thread_time() - began)
        return result.numbers[0]


class Peer(Player):
    """Its processor time is read from /proc, so this needs Linux."""

    def __init__(self, path, variant, seconds):
        super().__init__(seconds)
        self.process = subprocess.Popen([path], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.send("uci", f"setoption name UCI_Variant value {variant}", "setoption name Use NNUE value false")
        self.send("isready")
        next(line for line in self.process.stdout if line.startswith("readyok"))

    def send(self, *lines):
        print(*lines, sep="\n", file=self.process.stdin, flush=True)

    def clock(self):
        threads = Path(f"/proc/{self.process.pid}/task").glob("*/schedstat")
        return sum(int(each.read_text().split()[0]) for each in threads) / 1e9

    def __call__(self, contest):
        moves, began, nodes = [ply.move.uci() for ply in contest.plies()[1:]], self.clock(), 0
        self.send(f"position startpos moves {' '.join(moves)}", f"go nodes {self.allowance()}")
        while not (line := self.process.stdout.readline()).startswith("bestmove"):
            nodes = int(found[1]) if (found := re.search(r" nodes (\d+)", line)) else nodes
        self.count(nodes, self.clock() - began)
        state, text = contest.ply.state, line.split()[1]
        return next(n for n in contest.legal() if contest.engine.name_of(state, n).uci() == text)

    def close(self):
        self.process.communicate("quit\n")


def match(opponent, first, ours, other, games, random_plies=0):
    """Our wins, draws and losses. Each opening is played with both colours."""
    results = []
    for number in range(games):
        contest, side, chance = OpponentGame(opponent, first), number % 2, random.Random(number // 2)
        ours.searcher.forget(number)
        while not (outcome := contest.outcome()) and contest.ply.index < MOST_PLIES:
            if contest.ply.index < random_plies:
                contest.play(
                    chance.choice(sorted(contest.legal(), key=lambda n: contest.engine.moves[n].uci()))
                )
            else:
                contest.play((ours if contest.turn == side else other)(contest))
        winner = outcome and outcome.winner
        results.append(1 if not winner else 0 if winner == ("white", "black")[side] else 2)
    return [results.count(result) for result in range(3)]


def report(name, results, ours, target=0):
    score = (results[0] + results[1] / 2) / sum(results)
    tally = "+{} ={} -{}".format(*results)
    print(f"{name:24} {score:6.1%}  {tally:14} {ours}{'' if score >= target else '   MISSED'}", flush=True)
    return score >= target


def against_peer(games, options):
    path = os.environ.get("FAIRY_STOCKFISH") or program("fairy-stockfish")
    if not path:
        print("Fairy-Stockfish is not installed")
        return
    print("Against Fairy-Stockfish at equal processor time, after two random plies")
    for name in games or PEER_GAMES:
        (opponent, first), seconds = opponent_of(name), options.milliseconds / 1000
        ours, peer = Ours(opponent, seconds), Peer(path, name, seconds)
        report(
            name, match(opponent, first, ours, peer, options.games, random_plies=2), f"{ours}; peer {peer}"
        )
        peer.close()


def against_random(games, options):
    print("Against random moves; at least 95% in nine tenths of the games")
    passed = []
    for name in games or names(Group.GAME):
        try:
            opponent, first = opponent_of(name)
        except ChessLogicError as error:
            print(f"{name:24} {str(error).splitlines()[0]}")
            continue
        ours, chance = Ours(opponent, options.milliseconds / 1000), random.Random(0)
        results = match(
            opponent, first, ours, lambda contest, c=chance: c.choice(contest.legal()), options.games
        )
        passed.append(report(name, results, ours, 0.95))
    print(f"{sum(passed)} of {len(passed)} games")


def values(games, options):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "plain.rules"
        path.write_text(re.sub(r"\bvalue \d+", "", (ROOT / "rules/chess.rules").read_text("utf-8")), "utf-8")
        mobility = opponent_of(path)[0].mobility
    worths = {
        mobility.compiled.piece_set.pieces[kind].name: worth
        for kind, worth in piece_worths(mobility)[0].items()
    }
    in_order = all(
        max(map(worths.get, lower)) < min(map(worths.get, higher)) for lower, higher in pairwise(USUAL_ORDER)
    )
    listed = ", ".join(f"{name} {worths[name] / 100:.2f}" for group in USUAL_ORDER for name in group)
    print(f"Chess without its values: {listed}{'' if in_order else '   MISSED'}")


def playtest(games, options):
    opponent_of("chess")[0].get_ready(True)
    began, processor = time.perf_counter(), children_cpu()
    subprocess.run(
        [sys.executable, "-m", "chesslogic", "playtest", "--jobs", "2"], capture_output=True, check=True
    )
    print(
        f"A default playtest of chess on two cores: {time.perf_counter() - began:.0f} s, "
        f"{children_cpu() - processor:.0f} s of processor time; about 60 s"
    )


PARTS = {"peer": against_peer, "random": against_random, "values": values, "playtest": playtest}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", metavar="PART|GAME")
    parser.add_argument("--games", type=int, default=20)
    parser.add_argument("--milliseconds", type=float, default=50)
    options = parser.parse_args()
    for part in [word for word in options.words if word in PARTS] or PARTS:
        PARTS[part]([word for word in options.words if word not in PARTS], options)
