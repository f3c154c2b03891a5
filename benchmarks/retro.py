"""Listing last moves against listing legal moves, both in machine code; and asking whether positions can have happened.

The kernel lists all last moves but castling and en passant, which Python proposes. Their share is printed.
"""

import signal
import statistics
import time
from contextlib import suppress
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
    jobs = [
        lambda listed=listed: sum(len(list(getattr(position, listed)())) for position in positions)
        for listed in ("retractions", "legal_moves")
    ]
    every, legal_count = (job() for job in jobs)
    last, ahead = (statistics.median(each) * 1e6 for each in timings(*jobs, clock=time.process_time))
    print(f"from Python, a last move takes {last / every:.2f} µs, and a legal move {ahead / legal_count:.2f}")
    print(f"of {every} last moves, Python proposes {every - counts[0] // REPEATS}")


def give_up(*_):
    raise TimeoutError


def settled(label, fens, seconds):
    """How many get an answer within so much processor time."""
    rules, times = chesslogic.load("chess"), []
    signal.signal(signal.SIGPROF, give_up)
    for fen in fens:
        position, began = rules.position(fen), time.process_time()
        signal.setitimer(signal.ITIMER_PROF, seconds)
        with suppress(TimeoutError):
            if position.reachable(time_limit=20 * seconds).answer != "unknown":
                times.append(time.process_time() - began)
        signal.setitimer(signal.ITIMER_PROF, 0)
    spread = f"median {statistics.median(times):.2f} s, at worst {max(times):.2f} s"
    print(f"{label}: {len(times)} of {len(fens)} within {seconds} s; {spread}")


if __name__ == "__main__":
    sample = list(islice(chesslogic.read_games(GAMES), 0, 400, 10 if DATA else 1))
    listing(sample[::2])
    settled("a game to the position after ten moves", [game.positions[:21][-1].fen() for game in sample], 10)
    if DATA:
        rows = [line.split("\t") for line in (DATA / "reachable.tsv").read_text("utf-8").splitlines()]
        for cause in ("last move", "captures", "other"):
            settled(f"no, because of {cause}", [row[0] for row in rows if row[-1] == cause], 1)
