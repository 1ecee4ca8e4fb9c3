"""The report as one HTML page."""

from collections import Counter
from typing import Literal

from markupsafe import Markup

from evalproc.report import wording
from evalproc.report.figures import Findings
from evalproc.report.html import plots
from evalproc.report.html.page import render
from evalproc.report.summary import DIMENSIONS, Summary

_MOST_LINES = 8  # as many as there are colours
_MOST_BARS = 8
_MOST_STEPS = 48
_SCORES_A_STEP = 150  # with fewer, a line shows chance more than change


def report_page(summary: Summary, recent: int) -> str:
    groups = {dimension: summary.by(dimension) for dimension in DIMENSIONS}
    evaluators = [name for name in groups["evaluator"] if name in summary.findings][: wording.MOST_ROWS]
    return render(
        "evalproc.report",
        "report.html",
        summary=summary,
        groups=groups,
        evaluators=evaluators,
        recent=recent,
        wording=wording,
        trend=_trend(summary, evaluators[:_MOST_LINES]),
        severities=_severities,
        bars=_bars,
    )


def _trend(summary: Summary, evaluators: list[str]) -> Markup | None:
    first, last = summary.period or (0, 0)
    busiest = max((len(summary.findings[name].moments) for name in evaluators), default=0)
    if last - first < 2 or not busiest:
        return None
    step = plots.time_step(last - first, max(8, min(_MOST_STEPS, busiest // _SCORES_A_STEP)))
    start = first // step * step
    starts = [start + step * count for count in range(int((last - start) // step) + 1)]
    lines = []
    for name in evaluators:
        periods = summary.findings[name].over_time(start, step, len(starts))
        lines.append(plots.Line(name, [(at, it.pass_rate) for at, it in zip(starts, periods, strict=True)]))
    lowest = min(rate for line in lines for _, rate in line.points if rate is not None)
    x, y = plots.time_axis(starts[0], starts[-1]), plots.share_axis(low=lowest)
    return plots.lines("Pass rate over time", lines, x=x, y=y, width=plots.FULL, height=190)


def _severities(found: Findings) -> Markup:
    axis = plots.score_axis()
    return plots.histogram("Scores by severity", found.severities, x=axis, threshold=found.threshold, height=150)


def _bars(title: str, counts: Counter[str], tone: Literal["bad", "warn"]) -> Markup:
    rows = [plots.Bar(name, count, tone=tone) for name, count in counts.most_common(_MOST_BARS)]
    if rest := counts.total() - sum(row.value for row in rows):
        rows.append(plots.Bar("(others)", rest, tone=tone))
    return plots.bars(title, rows)
