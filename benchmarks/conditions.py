"""Every shipped condition against plain chess: perft in machine code, and a first answer. Arguments pick some.

Each is counted from the start and from a middlegame, to two depths in a row so that both sides have the last ply.
"""

import statistics
import sys
import tempfile
import time

from measure import CHESSLOGIC, ROOT, children_cpu, process, timings

import chesslogic

MIDDLEGAME = "r1bq1rk1/pp2bppp/2n1pn2/3p4/2PP4/2N2N2/PP2BPPP/R1BQ1RK1 w - - 0 9"
ENDGAME = "7k/p5r1/2n5/8/8/5N2/1R5P/K7 w - - 0 1"
"""For a condition under which neither of the others has any play."""
FEWEST_SECONDS, DEEPEST = 0.03, 14
FEWEST_LEAVES = 1000
"""With fewer in all, the time is that of the calls from Python."""


def leaves_a_second(position):
    """The tables are filled and the code compiled before the clock starts."""
    leaves, seconds = [], []
    for depth in range(2, DEEPEST):
        try:
            position.perft(depth, native=True)
        except chesslogic.RuleError:  # Some line has more choices than the limit allows.
            break
        began = time.process_time()
        leaves.append(position.perft(depth, native=True))
        seconds.append(time.process_time() - began)
        if seconds[1:] and seconds[-1] > FEWEST_SECONDS:
            break
    if sum(leaves) < FEWEST_LEAVES:
        return None
    last = max(at for at, count in enumerate(leaves) if count)  # A condition may bring play to an end.
    return sum(leaves[: last + 1][-2:]) / sum(seconds[: last + 1][-2:])


def speed(name):
    rules = chesslogic.load(name)
    for positions in ([rules.start, rules.position(MIDDLEGAME)], [rules.position(ENDGAME)]):
        if speeds := [*filter(None, (leaves_a_second(each) for each in positions if each.legal_moves()))]:
            return statistics.harmonic_mean(speeds)
    return None


def first_answer(rules):
    """The processor time of a whole process with an empty cache."""
    with tempfile.TemporaryDirectory() as cache:
        job = process("env", f"CHESSLOGIC_CACHE={cache}", CHESSLOGIC, "moves", "start", "--rules", rules)
        return timings(job, rounds=1, clock=children_cpu)[0][0]


def main(names):
    chess, slower, longer = [], {}, {}
    for at, name in enumerate(names):
        if at % 10 == 0:
            chess.append(speed("chess"))
            fairy = first_answer("fairy")
        if (own := speed(name)) is None:
            print(f"{name:28} has no play in these positions")
            continue
        slower[name], longer[name] = chess[-1] / own, first_answer(name) / fairy
        print(
            f"{name:28} {own / 1e6:7.2f} M leaves/s  1/{slower[name]:<7.1f} first answer {longer[name]:4.1f} x",
            flush=True,
        )
    slowest, longest = max(slower, key=slower.get), max(longer, key=longer.get)
    print(f"chess: {statistics.median(chess) / 1e6:.0f} M leaves/s")
    print(f"perft: median 1/{statistics.median(slower.values()):.1f} of chess, at least 1/5")
    print(
        f"slowest 1/{slower[slowest]:.0f}, {slowest}, at least 1/20; {sum(x > 20 for x in slower.values())} miss that"
    )
    print(f"first answer: median {statistics.median(longer.values()):.1f} x fairy's")
    print(f"longest {longer[longest]:.1f} x, {longest}, at most 2 x")


if __name__ == "__main__":
    main(sys.argv[1:] or sorted(path.stem for path in (ROOT / "rules" / "conditions").rglob("*.rules")))
