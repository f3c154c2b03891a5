"""XBetza's moves that change direction: several legs (`a`), and crooked (`z`) and circular (`q`) riders."""

from collections.abc import Iterator, Sequence
from itertools import product
from math import atan2

from chesslogic.formats.betza.lines import mode_of, modes_in
from chesslogic.formats.betza.steps import LEAPS, LONGEST, direction_pairs, handed, shape, steps_of, symmetric
from chesslogic.model.board import Pair
from chesslogic.syntax.betza import Part

Path = tuple[Pair, ...]
_MOST_PATHS = 500
_MOST_LEGS = 5
# In eighths of a full turn, to the left.
_TURNS = {
    "ff": [0], "bb": [4], "ll": [2], "rr": [-2], "vv": [0, 4], "ss": [2, -2],
    "fl": [1], "fr": [-1], "bl": [3], "br": [-3], "fs": [1, -1], "bs": [3, -3], "lv": [1, 3], "rv": [-1, -3],
    "fh": [0, 1, -1], "bh": [4, 3, -3], "hl": [1, 2, 3], "hr": [-1, -2, -3],
}  # fmt: skip


def _turned(step: Pair, eighths: int) -> Pair:
    """An eighth of a turn makes a straight step diagonal, and an oblique one its neighbour."""
    long, short = shape(step)
    steps = symmetric(long, short) if 0 < short < long else symmetric(long, 0) | symmetric(long, long)
    ring = sorted(steps, key=lambda each: atan2(each[1], each[0]))
    return ring[(ring.index(step) + eighths) % 8]


def _least_turn(part: Part) -> int:
    return 1 if sum(len(symmetric(*leap)) for leap in LEAPS[part.atom]) == 8 else 2


def _paths_text(paths: Sequence[Path], turned: bool) -> str:
    return handed(lambda seen: str(sorted([seen(step) for step in path] for path in set(paths))), turned)


def winding(part: Part, turned: bool) -> str:
    """A rider that turns as little as it can at each step: back and forth, or round in a circle."""
    least, starts = _least_turn(part), steps_of(part, part.modifiers)
    head = f'{mode_of(*modes_in(part.modifiers))} "{part.span.text}" for p in'
    if "z" in part.modifiers:
        paths: list[Path] = [(step, _turned(step, way * least)) for step in starts for way in (1, -1)]
        most, place = part.limit or f"2 * ({LONGEST})", "from + ({0} + 1) // 2 * p[0] + {0} // 2 * p[1]"
    else:
        most = min(part.limit or 8, 8 // least - 1)
        turns = [[way * least * n for n in range(most)] for way in (1, -1)]
        circles = ([_turned(step, turn) for turn in each] for step in starts for each in turns)
        paths = [tuple(_sum(circle[: n + 1]) for n in range(most)) for circle in circles]
        place = "from + p[{0} - 1]"
    passed = f"all(empty({place.format('k')}) for k in 1..n - 1)"
    return f"{head} {_paths_text(paths, turned)}, n in 1..{most}\n  if to == {place.format('n')} and {passed}"


def _sum(steps: Sequence[Pair]) -> Pair:
    return sum(x for x, _ in steps), sum(y for _, y in steps)


def _turns(part: Part, leg: str, bend: int) -> list[int]:
    """A leg's directions count from the one before. `q` bends as the last bend did, and `z` the other way."""
    for letter, way in (("q", bend), ("z", -bend)):
        leg = leg.replace(letter, "s" if way == 0 else "l" if way > 0 else "r")
    pairs = direction_pairs(leg)
    if not pairs:
        return [turn for turn in range(-3, 4) if turn % _least_turn(part) == 0]
    known = [_TURNS.get(pair) or _TURNS.get(pair[::-1]) for pair in pairs]
    if None in known:
        raise part.refusal(f"the direction '{pairs[known.index(None)]}' on a later leg")
    return [turn for turns in known for turn in turns or ()]


def _paths(part: Part, legs: list[str]) -> list[Path]:
    found: list[tuple[Path, int]] = [((step,), 0) for step in steps_of(part, legs[0])]
    for leg in legs[1:]:
        found = [
            ((*path, _turned(path[-1], turn)), turn if turn % 4 else bend)
            for path, bend in found
            for turn in _turns(part, leg, bend)
        ]
        if len(found) > _MOST_PATHS:
            raise part.refusal(f"a move with more than {_MOST_PATHS} paths")
    return [path for path, _ in found]


def _stops(leg: str) -> list[tuple[str, bool]]:
    """What a leg that is not the last may end on, and whether the next then swaps leaping and riding."""
    swaps = "y" in leg
    tests = {"m": "empty", "p": "occupied", "c": "enemy"}
    found = [(test, swaps) for letter, test in tests.items() if letter in leg]
    if found[:2] == [("empty", swaps), ("occupied", swaps)]:
        found[:2] = [("", swaps)]
    return [*found, *[("occupied", True)] * ("g" in leg)] or [("empty", swaps)]


def legs_of(part: Part, turned: bool) -> Iterator[str]:
    """A clause for each thing that the legs may end on, and one more if the piece may come back."""
    legs = part.modifiers.split("a")
    if len(legs) > _MOST_LEGS:
        raise part.refusal(f"a move of more than {_MOST_LEGS} legs")
    if odd := [letter for letter in "pgy" if letter in legs[-1]] + [c for c in "zq" if c in legs[0]]:
        raise part.refusal(f"'{odd[0]}' on the {'first' if odd[0] in 'zq' else 'last'} leg of several")
    paths = _paths(part, legs)
    for stops in product(*map(_stops, legs[:-1])):
        reach, square = part.reach, "from"
        unknowns, tests, effects = [], [], []
        for index, (test, swaps) in enumerate([*stops, ("", False)]):
            step = f"p[{index}]"
            if reach != 1:
                unknowns.append(f", n{index + 1} in 1..{reach or LONGEST}")
                tests.append(f"all(empty({square} + k * {step}) for k in 1..n{index + 1} - 1)")
                step = f"n{index + 1} * {step}"
            square = f"{square} + {step}"
            if index < len(stops):
                tests.append(f"{test}({square})" if test else f"{square} in squares")
                effects += [f"\n  then remove {square}"] * (test == "enemy")
            reach = int(reach != 1) if swaps else reach
        mode = mode_of(*modes_in(legs[-1]))
        returns = [path for path in paths if unknowns or _sum(path) == (0, 0)]
        for verb, ways in ((mode, paths), ("stays", returns if effects and mode != "captures" else [])):
            if ways := [path for path in ways if unknowns or (_sum(path) == (0, 0)) == (verb == "stays")]:
                head = f'{verb} "{part.span.text}" for p in {_paths_text(ways, turned)}{"".join(unknowns)}'
                yield f"{head}\n  if to == {square} and {' and '.join(tests)}{''.join(effects)}"
