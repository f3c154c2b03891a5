"""Where the shapes and labels of a playtest's charts go."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import ceil, floor, log10
from typing import NamedTuple

from chesslogic.authoring.playtest.estimates import Estimate

_WIDTH, _ROW, _HEIGHT = 640, 30, 220
_LEFT, _RIGHT, _TOP, _BOTTOM = 50, 24, 12, 42
_LONGEST_LABEL = 28
_BLUE = "#7aa6d6"

Scale = Callable[[float], float]


@dataclass
class Chart:
    height: int
    width: int = _WIDTH
    labels: list[tuple[float, float, str, str]] = field(default_factory=list)
    """Each with its place and its anchor."""
    shapes: list[tuple[str, dict[str, object]]] = field(default_factory=list)
    """SVG elements, by tag and attributes."""

    def label(self, x: float, y: float, text: str, anchor: str = "middle") -> None:
        self.labels.append((x, y, text, anchor))

    def path(self, style: str, steps: str) -> None:
        self.shapes.append(("path", {"class": style, "d": steps}))

    def box(self, x: float, y: float, width: float, height: float, fill: str = _BLUE) -> None:
        size = {"width": round(width, 1), "height": round(height, 1)}
        self.shapes.append(("rect", {"x": x, "y": y, **size, "fill": fill}))


class Bar(NamedTuple):
    label: str
    estimate: Estimate
    colour: str = _BLUE
    mark: float | None = None
    """A number to compare it with."""


def _ticks(low: float, high: float, least_step: float = 0) -> list[float]:
    """Round numbers that cover a range."""
    rough = max(least_step, (high - low) / 6) or 1
    power = 10.0 ** floor(log10(rough))
    step = next(times * power for times in (1, 2, 5, 10) if times * power >= rough)
    return [n * step for n in range(floor(low / step), max(ceil(high / step), floor(low / step) + 1) + 1)]


def _scale(ticks: list[float], start: float, end: float) -> Scale:
    return lambda number: round(start + (number - ticks[0]) / (ticks[-1] - ticks[0]) * (end - start), 1)


def bars(rows: Sequence[Bar], spec: str) -> Chart:
    """A bar for each estimate, with a whisker for its interval. `spec` formats the axis."""
    labels = [row.label[:_LONGEST_LABEL] + "…" * (len(row.label) > _LONGEST_LABEL) for row in rows]
    numbers = [0.0, *(number for row in rows for number in (*row.estimate, row.mark or 0))]
    ticks, bottom = _ticks(min(numbers), max(numbers)), _ROW * len(rows) + 4
    x = _scale(ticks, 20 + 7.5 * max(map(len, labels)), _WIDTH - _RIGHT)
    chart = Chart(bottom + 24)
    for tick in ticks:
        chart.path("grid", f"M{x(tick)} 0V{bottom}")
        chart.label(x(tick), bottom + 16, format(tick, spec))
    for at, (label, (_, (value, low, high), colour, mark)) in enumerate(zip(labels, rows, strict=True)):
        y, (left, right) = _ROW * at + 17, sorted((x(0), x(value)))
        chart.label(x(ticks[0]) - 8, y + 4, label, "end")
        chart.box(left, y - 9, right - left, 18, colour)
        chart.path("whisker", f"M{x(low)} {y - 5}v10m0 -5H{x(high)}m0 -5v10")
        if mark is not None:
            chart.shapes.append(("circle", {"class": "mark", "cx": x(mark), "cy": y, "r": 4}))
    return chart


def _axes(widest: float, highest: float, across: str) -> tuple[Chart, Scale, Scale]:
    columns, rows, floor_y = _ticks(0, widest, 1), _ticks(0, highest, 1), _HEIGHT - _BOTTOM
    chart, x, y = Chart(_HEIGHT), _scale(columns, _LEFT, _WIDTH - _RIGHT), _scale(rows, floor_y, _TOP)
    for tick in columns:
        chart.label(x(tick), floor_y + 16, f"{tick:g}")
    chart.label(_WIDTH / 2, _HEIGHT - 6, across)
    for tick in rows:
        chart.path("grid", f"M{_LEFT} {y(tick)}H{_WIDTH - _RIGHT}")
        chart.label(_LEFT - 8, y(tick) + 4, f"{tick:g}", "end")
    return chart, x, y


def histogram(numbers: Sequence[int], across: str) -> Chart:
    step = int(_ticks(0, max(numbers) / 5, 1)[1])
    counts = Counter(number // step * step for number in numbers)
    chart, x, y = _axes(max(counts) + step, max(counts.values()), across)
    for start, count in sorted(counts.items()):
        chart.box(x(start), y(count), x(step) - x(0), y(0) - y(count))
    return chart


def curve(points: Sequence[tuple[int, float]], across: str) -> Chart:
    chart, x, y = _axes(points[-1][0], max(height for _, height in points), across)
    chart.path("curve", "M" + " ".join(f"{x(ply)},{y(height)}" for ply, height in points))
    return chart
