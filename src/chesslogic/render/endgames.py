"""An endgame table in words, with a chart made of text."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from chesslogic.language.ruleset import CheckedRules
from chesslogic.model.board import SIDE_NAMES
from chesslogic.render.columns import aligned
from chesslogic.search.endgames.values import Value

_MOST_BARS, _WIDEST_BAR = 12, 40


def share(part: float) -> str:
    """Only all is 100%, and only none is 0%."""
    if part in (0, 1):
        return f"{part:.0%}"
    return "<0.1%" if part < 0.001 else ">99.9%" if part > 0.999 else f"{part:.1%}"


def _turns(ruleset: CheckedRules, plies: int) -> tuple[int, str]:
    """The winner's moves or, where a side may move again, the plies; and their name."""
    return (plies, "plies") if ruleset.rules_of("again") else ((plies + 1) // 2, "moves")


def length(ruleset: CheckedRules, plies: int) -> str:
    count, unit = _turns(ruleset, plies)
    return f"{count} {unit}" if count != 1 else "1 move"


def totals(counts: Mapping[Value, int]) -> dict[str, int]:
    results = ("win", "draw", "loss")
    return {each: sum(n for value, n in counts.items() if value.result == each) for each in results}


def shares(counts: Sequence[Mapping[Value, int]]) -> Iterator[str]:
    rows = [["", "positions", "won", "drawn", "lost"]]
    for side, own in zip(SIDE_NAMES, counts, strict=True):
        total = sum(own.values())
        parts = (share(count / max(1, total)) for count in totals(own).values())
        rows.append([f"{side} to move", f"{total:,}", *parts])
    return aligned(rows)


def longest_win(ruleset: CheckedRules, side: str, plies: int, fen: str, movetext: str) -> list[str]:
    if not plies:
        return [f"{side} to move wins only where the game is already over, as in {fen}"]
    return [f"{side}'s longest win takes {length(ruleset, plies)}, from {fen}", movetext]


def distances(ruleset: CheckedRules, side: str, wins: Mapping[int, int]) -> Iterator[str]:
    """How many wins have each length."""
    most, unit = _turns(ruleset, max(wins))
    step, bars = max(1, -(-most // _MOST_BARS)), Counter[int]()
    for plies, count in wins.items():
        bars[-(-_turns(ruleset, plies)[0] // step)] += count
    rows, highest = [[unit, f"{side}'s wins"]], max(bars.values())
    lengths = [0]
    for at in range(min(bars), max(bars) + 1):
        low, high = max(0, (at - 1) * step + 1), min(most, at * step)
        rows.append([f"{low}-{high}" if low < high else str(high), f"{bars[at]:,}"])
        lengths.append(-(-_WIDEST_BAR * bars[at] // highest))
    return (f"{row} {'#' * width}".rstrip() for row, width in zip(aligned(rows), lengths, strict=True))


def move_values(moves: Sequence[tuple[str, Value]]) -> list[str]:
    widest = max((len(move) for move, _ in moves), default=0)
    return [f"  {move:{widest}}  {value}" for move, value in moves]
