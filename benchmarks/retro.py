"""Listing last moves against listing legal moves, both in machine code; and finding games for openings.

The kernel lists all last moves but castling and en passant, which Python proposes. Their share is printed.
"""

import statistics
import time
from itertools import islice

from measure import DATA, ROOT, timings, within

import chesslogic
from chesslogic.kernel.entry_points import legal
from chesslogic.kernel.game_data import GameData
from chesslogic.kernel.scratch import Work
from chesslogic.kernel.state import State
from chesslogic.retraction.retractor import retractor_for
from chesslogic.retraction.unmoves import IS_EXACT, unmoves

GAMES = DATA / "master-games.pgn" if DATA else ROOT / "examples" / "games.pgn"
REPEATS = 200
"""Within one call, since a call from Python costs more than a list."""


def legal_again(game: GameData, work: Work, state: State, times: int) -> int:
    count = 0
    for _ in range(times):
        count += legal(game, work, state)
    return count


def unmoves_again(game: GameData, work: Work, state: State, times: int) -> int:
    count = 0
    for _ in range(times):
        count += unmoves(game, work, state, IS_EXACT)
    return count


def listing(games):
    positions = [position for game in games for position in game.positions[1::3]]
    retractor, entries = retractor_for(positions[0].context, positions[0].setup), (legal_again, unmoves_again)
    engine = retractor.engine
    engine.tiers.choose(entries, True)
    session = engine.tiers.session(entries, True)
    states = [engine.state(retractor.goal(position.setup).setup) for position in positions]
    jobs = [
        lambda call=call: sum(call(s, REPEATS) for s in states)
        for call in (session.unmoves_again, session.legal_again)
    ]
    counts = [job() for job in jobs]
    times = timings(*jobs, clock=time.process_time)
    within(
        "a million last moves, and legal moves",
        *([t / n * 1e6 for t in each] for each, n in zip(times, counts, strict=True)),
        10,
    )
    every = sum(len(list(position.retractions())) for position in positions)
    print(
        f"{len(positions)} positions have {every} last moves, of which Python proposes {every - counts[0] // REPEATS}"
    )


def openings(games):
    seconds = []
    for game in games:
        began = time.process_time()
        found = game.position.rules.position(game.positions[:21][-1].fen()).reachable(time_limit=10)
        seconds.append(time.process_time() - began if found else None)
    solved = [each for each in seconds if each is not None]
    print(
        f"a game to the position after ten moves: {len(solved)} of {len(seconds)}, median {statistics.median(solved):.2f} s"
    )


if __name__ == "__main__":
    sample = list(islice(chesslogic.read_games(GAMES), 0, 400, 20 if DATA else 1))
    listing(sample)
    openings(sample)
