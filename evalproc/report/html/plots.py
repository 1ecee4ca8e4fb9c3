"""Small plots as inline SVG, to put in a page as they are. They take their colours from the page.

A plot's title is for screen readers. `HALF` is the width of a card in a `pair`, and `FULL` that of the page.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from itertools import groupby
from typing import Any, Literal

from jinja2 import Template
from markupsafe import Markup

from evalproc.report import formats
from evalproc.report.html.page import environment

HALF, FULL = 520, 1100

ColourClass = Literal["", "good", "bad", "warn"]

_MINUTE, _HOUR, _DAY = 60, 3600, 86400
_TIME_STEPS = (
    *(1, 2, 5, 10, 15, 30),
    *(count * _MINUTE for count in (1, 2, 5, 10, 15, 30)),
    *(count * _HOUR for count in (1, 2, 3, 6, 12)),
    *(count * _DAY for count in (1, 2, 7, 14, 30, 90)),
)


@dataclass(frozen=True, slots=True)
class Axis:
    low: float
    high: float
    ticks: Sequence[float]
    text: Callable[[float], str]
    title: str = ""

    def share(self, value: float) -> float:
        return (value - self.low) / (self.high - self.low)


@dataclass(frozen=True, slots=True)
class Line:
    name: str
    points: Sequence[tuple[float, float | None]]  # None leaves a gap
    guide: bool = False  # dashed and grey, such as the diagonal of chance


@dataclass(frozen=True, slots=True)
class Bar:
    name: str
    value: float
    text: str = ""  # written in place of the value
    tone: ColourClass = ""


@dataclass(frozen=True, slots=True)
class Range:
    name: str
    value: float
    low: float
    high: float
    tone: ColourClass = ""


def share_axis(title: str = "", low: float = 0) -> Axis:
    """Percentages up to 100%, from a round one at or under `low`."""
    step = _round_step(max(1 - low, 0.05) / 5)
    steps = max(1, math.ceil((1 - low) / step - 1e-9))
    ticks = [round(1 - step * count, 6) for count in range(steps, -1, -1)]
    return Axis(ticks[0], 1, ticks, lambda share: formats.percent(share).replace(".0%", "%"), title)


def score_axis(title: str = "") -> Axis:
    """From 0 to 1."""
    return Axis(0, 1, [count / 5 for count in range(6)], lambda score: f"{round(score, 3):g}", title)


def count_axis(most: float) -> Axis:
    """Whole numbers from 0 to a round one at or over `most`."""
    step = _round_step(max(most / 4, 1))
    ticks = [step * count for count in range(max(1, math.ceil(most / step)) + 1)]
    return Axis(0, ticks[-1], ticks, formats.number)


def change_axis(reach: float) -> Axis:
    """Differences between shares, in points, as far as `reach` to either side of 0."""
    step = _round_step(max(reach, 0.01) / 4)
    steps = max(1, math.ceil(reach / step))
    ticks = [step * count for count in range(-steps, steps + 1)]
    return Axis(ticks[0], ticks[-1], ticks, formats.points, "Change in pass rate, in points")


def time_axis(first: float, last: float) -> Axis:
    """Seconds since the epoch, written in UTC."""
    if first == last:
        first, last = first - 1, last + 1
    step = time_step(last - first, 7)
    clock = "%H:%M:%S" if step < _MINUTE else "%H:%M"
    form = "%Y-%m-%d" if step >= 30 * _DAY else "%b %d" if step >= _DAY else clock
    if step < _DAY < last - first:
        form = f"%b %d {clock}"
    ticks = range(math.ceil(first / step) * step, int(last) + 1, step)
    return Axis(first, last, ticks, lambda time: datetime.fromtimestamp(time, UTC).strftime(form))


def time_step(seconds: float, most: int) -> int:
    """The shortest round stretch of time that cuts `seconds` into at most `most` pieces."""
    years = math.ceil(seconds / most / (365 * _DAY)) * 365 * _DAY
    return next((step for step in _TIME_STEPS if seconds / step <= most), years)


def lines(title: str, series: Sequence[Line], *, x: Axis, y: Axis, width: int = HALF, height: int = 260) -> Markup:
    """With a legend. A point of a short line shows its value under the pointer."""
    frame = _Frame(x, y, width, height)
    drawn = [
        (line, [list(run) for present, run in groupby(line.points, lambda it: it[1] is not None) if present])
        for line in series
    ]
    return _draw("lines", title=title, frame=frame, drawn=drawn)


def bars(title: str, rows: Sequence[Bar], *, most: float | None = None) -> Markup:
    """One bar a row. A full bar stands for `most`, by default the largest value."""
    most = most or max((row.value for row in rows), default=0) or 1
    return _draw("bars", title=title, rows=rows, most=most, width=HALF)


def ranges(title: str, rows: Sequence[Range], *, x: Axis) -> Markup:
    """One value a row, with its interval."""
    return _draw("ranges", title=title, rows=rows, x=x, width=FULL)


def histogram(
    title: str,
    counts: Sequence[float],
    *,
    x: Axis,
    threshold: float | None = None,
    height: int = 220,
) -> Markup:
    """Bins of equal width that fill `x`. Those that start at or over `threshold` are drawn as bad."""
    frame = _Frame(x, count_axis(max(counts, default=0)), HALF, height)
    edges = [round(x.low + (x.high - x.low) * at / max(len(counts), 1), 9) for at in range(len(counts) + 1)]
    bins = list(zip(edges, edges[1:], counts, strict=False))
    return _draw("histogram", title=title, frame=frame, bins=bins, threshold=threshold)


class _Frame:
    """Turns values into places in a picture."""

    def __init__(self, x: Axis, y: Axis, width: int, height: int) -> None:
        self.x, self.y, self.width, self.height = x, y, width, height
        self.left = 14 + 7 * max(len(y.text(tick)) for tick in y.ticks) + (20 if y.title else 0)
        self.right, self.top = width - 22, 16
        self.bottom = height - (42 if x.title else 24)

    def across(self, value: float) -> float:
        return round(self.left + self.x.share(value) * (self.right - self.left), 1)

    def up(self, value: float) -> float:
        return round(self.bottom - self.y.share(value) * (self.bottom - self.top), 1)


def _round_step(least: float) -> float:
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least - 1e-12)


@cache
def _macros() -> Template:
    return environment().get_template("plots.html")


def _draw(macro: str, **values: Any) -> Markup:
    return Markup(getattr(_macros().module, macro)(**values))
