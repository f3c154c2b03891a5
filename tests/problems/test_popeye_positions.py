"""Every condition, attribute and mix against Popeye: moves, effects, checks and two-ply counts."""

import json
import re
from collections import Counter, defaultdict

import pytest
from popeye_moves import FLAGS, SECOND_BOARD, placement, played
from support import EXHAUSTIVE, OUTSIDE, needs_data

import chesslogic
from chesslogic.runtime.llvm import object_code

SAMPLE, MOST_SAMPLED_LEAVES = 3, 3000
KNOWN_DIFFERENCES: dict[str, set[int]] = {"MarsCirce Madrasi": {2, 5, 8}}
"""By topic, the positions, from 0, in which a rule file says that it differs from Popeye."""

TOPICS = defaultdict(list)
for line in (OUTSIDE / "popeye/positions.jsonl").read_text(encoding="utf-8").splitlines() if OUTSIDE else ():
    TOPICS[(row := json.loads(line))["topic"]].append(row)


def outcome(before, origin, after, checks):
    """A move by what it changes."""
    changed = sorted(square for square in before | after if before.get(square) != after.get(square))
    pieces = (after.get(square, ("", "-", ())) for square in changed)
    parts = [
        f"{square}:{owner}{code}{''.join(sorted(held))}"
        for square, (owner, code, held) in zip(changed, pieces, strict=True)
    ]
    return f"from {origin} {' '.join(parts)}{' check' * checks}"


def differences(row):
    (problem,) = chesslogic.read_problems(row["input"])
    position, words = problem.position, row["input"].split()
    shown = {"Royal", SECOND_BOARD, *(word for word in FLAGS.values() if word in words)}
    before = placement(position, shown)
    following = [(move, position.play(move)) for move in position.legal_moves()]
    ours = Counter(outcome(before, m.origin, placement(p, shown), p.is_check()) for m, p in following)
    theirs = Counter(
        outcome(before, *played(before, text, "AliceChess" in words), text.endswith((" +", " #")))
        for text in row["moves"]
    )
    found = [f"only ours: {move}" for move in ours - theirs] + [f"only Popeye's: {m}" for m in theirs - ours]
    if (two_plies := position.perft(2, native=False)) != row["two_plies"]:
        found.append(f"two plies: {two_plies}, and Popeye has {row['two_plies']}")
    return found


def sample(rows):
    """The positions with the most captures, all with or all without fairy pieces: rules cost most of the time."""
    short = [at for at, row in enumerate(rows) if row["two_plies"] <= MOST_SAMPLED_LEAVES]
    ranked = sorted(short, key=lambda at: -sum("*" in move for move in rows[at]["moves"]))
    fairy = [bool(re.search(r" [GN][a-h][1-8]", row["input"])) for row in rows]
    return [at for at in ranked if fairy[at] == fairy[ranked[0]]][:SAMPLE]


@needs_data
@pytest.mark.parametrize("topic", TOPICS)
@pytest.mark.sampled(6)
def test_topic(topic, monkeypatch):
    monkeypatch.setattr(object_code, "has_llvm", lambda: False)  # Compiling each mix would take far longer.
    rows = TOPICS[topic]
    found = {at: differences(rows[at]) for at in (range(len(rows)) if EXHAUSTIVE else sample(rows))}
    unknown = [at for at in found if found[at] and at not in KNOWN_DIFFERENCES.get(topic, ())]
    assert not unknown, "\n".join(
        f"{at}: {rows[at]['input'].splitlines()[1]}: {'; '.join(found[at][:4])}" for at in unknown
    )
