"""A report or a contrast as one HTML page."""

from collections import Counter

from markupsafe import Markup

from evalproc.report import sentences, wording
from evalproc.report.changes import Change
from evalproc.report.contrast import Cause, Contrast
from evalproc.report.findings import Findings
from evalproc.report.formats import percent
from evalproc.report.html import plots
from evalproc.report.html.page import render
from evalproc.report.summary import Summary

_MOST_LINES = 8  # as many as there are colours
_MOST_BARS = 8
_FEWEST_STEPS, _MOST_STEPS = 8, 48
_SCORES_A_STEP = 150  # with fewer, a line shows chance more than change


def report_page(summary: Summary, recent: int) -> str:
    evaluators = dict(list(summary.by("evaluator"))[: wording.MOST_ROWS])
    scoring = [name for name, tally in evaluators.items() if tally.scores]
    busiest = max((tally.scores for tally in evaluators.values()), default=0)
    return render(
        "evalproc.report",
        "report.html",
        summary=summary,
        evaluators=evaluators,
        recent=recent,
        wording=wording,
        sentences=sentences,
        trend=_trend(summary, scoring[:_MOST_LINES], busiest // _SCORES_A_STEP),
        severities=_severities,
        bars=_bars,
    )


def contrast_page(contrast: Contrast) -> str:
    return render(
        "evalproc.report",
        "contrast.html",
        contrast=contrast,
        wording=wording,
        sentences=sentences,
        differences=_differences(contrast.changes),
        rates=_rates,
        shares=_shares,
    )


def _trend(summary: Summary, evaluators: list[str], steps: int) -> Markup | None:
    first, last = summary.period or (0, 0)
    if last - first < 2:
        return None
    step = plots.time_step(last - first, max(_FEWEST_STEPS, min(_MOST_STEPS, steps)))
    start = first // step * step
    starts = [start + step * count for count in range(int((last - start) // step) + 1)]
    lines = []
    for name in evaluators:
        rates = {at: tally.pass_rate for at, tally in summary.over_time(name, start, step).items()}
        lines.append(plots.Line(name, [(moment, rates.get(at)) for at, moment in enumerate(starts)]))
    lowest = min((rate for line in lines for _, rate in line.points if rate is not None), default=0)
    x, y = plots.time_axis(starts[0], starts[-1]), plots.share_axis(low=lowest)
    return plots.lines("Pass rate over time", lines, x=x, y=y, width=plots.FULL, height=190)


def _severities(found: Findings) -> Markup:
    axis = plots.score_axis()
    return plots.histogram("Scores by severity", found.severities, x=axis, threshold=found.threshold, height=150)


def _bars(title: str, counts: Counter[str], tone: plots.ColourClass) -> Markup:
    rows = [plots.Bar(name, count, tone=tone) for name, count in counts.most_common(_MOST_BARS)]
    if rest := counts.total() - sum(row.value for row in rows):
        rows.append(plots.Bar("(others)", rest, tone=tone))
    return plots.bars(title, rows)


def _differences(changes: list[Change]) -> Markup:
    rows = [
        plots.Range(each.evaluator, each.difference, *each.interval, _tone(each.is_worse) if each.significant else "")
        for each in changes
        if each.difference is not None and each.interval is not None
    ]
    axis = plots.change_axis(max(max(-row.low, row.high) for row in rows))
    return plots.ranges("Change in pass rate", rows, x=axis)


def _rates(cause: Cause) -> Markup:
    bars: list[tuple[str, float | None, plots.ColourClass]] = [
        ("Here, before", cause.rates[0], ""),
        ("Here, after", cause.rates[1], "" if cause.reason == "mix" else _tone(cause.is_worse)),
        ("Elsewhere, before", cause.other_rates[0], ""),
        ("Elsewhere, after", cause.other_rates[1], ""),
    ]
    rows = [plots.Bar(name, rate, percent(rate), tone) for name, rate, tone in bars if rate is not None]
    return plots.bars("Pass rates", rows, most=1)


def _shares(cause: Cause) -> Markup:
    before, after = (share or 0 for share in cause.shares)
    tone: plots.ColourClass = "" if cause.reason == "slice" else _tone(cause.is_worse)
    rows = [plots.Bar("Before", before, percent(before)), plots.Bar("After", after, percent(after), tone)]
    return plots.bars("Share of the traffic", rows, most=1)


def _tone(is_worse: bool) -> plots.ColourClass:
    return "bad" if is_worse else "good"
