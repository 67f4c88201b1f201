"""Where the marks of a small line chart go. The template draws them."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

MARGIN = 9


class Point(NamedTuple):
    """A mark. Its place is in percent of the chart's size, so that its text is never scaled."""

    x: float
    y: float
    value: float


class LineChart(NamedTuple):
    points: list[Point]
    segments: list[tuple[Point, Point]]
    gridlines: list[Point]


def line_chart(values: Sequence[float]) -> LineChart:
    """Lay the values out evenly from left to right, between gridlines at whole numbers."""
    low = math.floor(min(values))
    step = math.floor((max(values) - low) / 2) + 1

    def point(across: float, value: float) -> Point:
        return Point(_percent(across), _percent(1 - (value - low) / (2 * step)), value)

    last = len(values) - 1
    points = [point(n / last if last else 0.5, value) for n, value in enumerate(values)]
    return LineChart(points, list(pairwise(points)), [point(0, low + n * step) for n in range(3)])


def _percent(share: float) -> float:
    return round(MARGIN + share * (100 - 2 * MARGIN), 2)
