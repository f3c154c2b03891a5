"""Building endgame tables on one core, against Syzygy's generator, which RTBGEN names. With `--five`, five men too.

The generator finds only wins and draws with the distance to a capture, and is given its smaller tables. Ours finds the
distance to mate, builds its smaller tables each time, and compresses and saves all.
"""

import os
import shutil
import statistics
import sys
import tempfile
import time
from contextlib import chdir
from functools import partial
from pathlib import Path

from measure import (
    CHESSLOGIC,
    children_cpu,
    compile_bytecode,
    memory,
    peak_megabytes,
    process,
    program,
    timings,
    within,
)

import chesslogic

RTBGEN = os.environ.get("RTBGEN") or program("rtbgen")
THREE = ["KQvK", "KRvK", "KBvK", "KNvK"]
FOUR = ["KQvKR", "KBNvK", "KRvKN", "KRvKB", "KQvKQ"]
FIVE, BELOW_FIVE = "KRBvKN", ["KRBvK", "KRvKN", "KBvKN"]
FAIRY = [
    ("fairy", "KQvK(Nightrider)", "KQvKN"),
    ("fairy", "K(Grasshopper)RvK", "KRNvK"),
    ("fairy", "K(Pao)RvK", "KRRvK"),
    ("fairy", "KRvK(Rose)", "KRvKN"),
    ("fairy", "KRvK(Mao)", "KRvKN"),
    ("fairy", "KRvK(Locust)", "KRvKB"),
    ("madrasi", "KQvKR", "KQvKR"),
    ("atomic", "KQvKR", "KQvKR"),
    ("koeko", "KQvKR", "KQvKR"),
]
CACHE = Path("cache")


def all_cpu():
    return time.process_time() + children_cpu()


def peer(material):
    return process(RTBGEN, "-t", 1, "-g", material)


def build(rules, material):
    shutil.rmtree(CACHE / "large", ignore_errors=True)
    return rules.endgame(material)


def from_nothing(material):
    shutil.rmtree(CACHE, ignore_errors=True)
    process(CHESSLOGIC, "endgame", material)()


def four_men():
    for material in FOUR:
        times = timings(partial(from_nothing, material), peer(material), rounds=3, clock=children_cpu)
        within(f"{material}, a whole process with an empty cache", *times, 4)
    chess = chesslogic.load("chess")
    for material in FOUR:
        build(chess, material)
        within(
            f"{material}, once compiled",
            *timings(partial(build, chess, material), peer(material), clock=all_cpu),
            1.5,
        )


def fairy():
    chess, ratios = chesslogic.load("chess"), []
    for name, material, orthodox in FAIRY:
        jobs = partial(build, chesslogic.load(name), material), partial(build, chess, orthodox)
        assert len({job().symmetries for job in jobs}) == 1
        ours, plain = timings(*jobs, rounds=3, clock=time.process_time)
        within(f"{material} in {name}, and {orthodox}", ours, plain, 2.5)
        ratios.append(statistics.median(ours) / statistics.median(plain))
    print(f"fairy endings: a median of {statistics.median(ratios):.2f} x, at worst {max(ratios):.2f}")


def five_men():
    for material in BELOW_FIVE:
        process(RTBGEN, "-t", 1, material)()
    shutil.rmtree(CACHE, ignore_errors=True)
    peaks = []
    jobs = lambda: peaks.append(peak_megabytes(CHESSLOGIC, "endgame", FIVE)), peer(FIVE)
    within(f"{FIVE}, a whole process with an empty cache", *timings(*jobs, rounds=1, clock=children_cpu), 3)
    memory(FIVE, peaks[0], 1500)


if __name__ == "__main__":
    if not RTBGEN:
        sys.exit("set RTBGEN to the program rtbgen, of github.com/syzygy1/tb")
    RTBGEN = os.path.abspath(RTBGEN)
    compile_bytecode()
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        os.environ |= {"RTBPATH": folder, "CHESSLOGIC_CACHE": str(CACHE.absolute())}
        for small in THREE:
            process(RTBGEN, "-t", 1, small)()
        four_men()
        fairy()
        if "--five" in sys.argv:
            five_men()
