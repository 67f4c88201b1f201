"""Coordinates for a chart of ratings over time. `players/chart.html` draws it."""

import math
from collections.abc import Mapping, Sequence
from datetime import datetime
from itertools import pairwise
from typing import NamedTuple

MARGIN = 6

History = Sequence[tuple[datetime, float]]
"""Ratings with their times, the oldest first."""


class Point(NamedTuple):
    """A point. Its position is in percent of the chart's size, so that its text is never scaled."""

    x: float
    y: float
    value: float


class Trend(NamedTuple):
    name: str
    points: list[Point]
    segments: list[tuple[Point, Point]]


class Chart(NamedTuple):
    trends: list[Trend]
    gridlines: list[Point]
    start: datetime
    end: datetime


def chart_of(histories: Mapping[str, History], until: datetime | None = None) -> Chart:
    """Lay out the chart. With `until`, ratings are drawn as steps that continue to that time."""
    times, values = zip(*(mark for history in histories.values() for mark in history), strict=True)
    start, end = min(times), max(*times, until or times[0])
    low, step = _scale(min(values), max(values))

    def point(at: datetime, value: float) -> Point:
        across = (at - start) / (end - start) if end > start else 0.5
        return Point(_percent(across), _percent(1 - (value - low) / (2 * step)), value)

    trends = []
    for name, history in histories.items():
        corners = history
        if until:
            spans = zip(history, [*(at for at, _ in history[1:]), end], strict=True)
            corners = [(at, value) for (since, value), to in spans for at in (since, to)]
        path = [point(*corner) for corner in corners]
        trends.append(Trend(name, [point(*mark) for mark in history], list(pairwise(path))))
    return Chart(trends, [point(start, low + n * step) for n in range(3)], start, end)


def _scale(least: float, most: float) -> tuple[int, int]:
    """The lowest of three gridlines at round numbers, and the distance between them."""
    unit = 10 ** max(0, math.floor(math.log10(max(most - least, 1) / 2)))
    low = math.floor(least / unit) * unit
    return low, (math.floor((most - low) / 2 / unit) + 1) * unit


def _percent(share: float) -> float:
    return round(MARGIN + share * (100 - 2 * MARGIN), 2)
