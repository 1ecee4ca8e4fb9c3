"""The report as JSON Lines: one for the overview, and one for each group."""

from collections.abc import Iterator
from typing import Any

import msgspec

from evalproc.emit.record import rfc3339
from evalproc.report.figures import Tally
from evalproc.report.summary import DIMENSIONS, Summary
from evalproc.report.wording import RATINGS


def report_lines(summary: Summary, recent: int) -> Iterator[dict[str, Any]]:
    first, last = [rfc3339(round(at * 1e6) * 1000) for at in summary.period] if summary.period else (None, None)
    yield {
        "kind": "overview",
        "answers": summary.answers,
        **_figures(summary.total),
        "pass_rate_change": summary.change,
        "from": first,
        "to": last,
        "repeats": summary.repeats,
        "replayed": summary.replayed,
    }
    for dimension in DIMENSIONS:
        for name, tally in summary.by(dimension).items():
            line = {"kind": dimension, "name": name or None, **_figures(tally)}
            if dimension == "evaluator":
                found = summary.findings[name]
                line |= {
                    "severities": found.severities,
                    "classifications": dict(found.classifications.most_common()),
                    "error_types": dict(found.errors.most_common()),
                    "recent": msgspec.to_builtins(found.recent[:recent]),
                }
            yield line
    for name, given in summary.feedback.items():
        yield {"kind": "feedback", "name": name or None} | {rating: given[rating] for rating in RATINGS}


def _figures(tally: Tally) -> dict[str, Any]:
    return {
        "pass_rate": tally.pass_rate,
        "scores": tally.scores,
        "passed": tally.outcomes["pass"],
        "failed": tally.outcomes["fail"],
        "errors": tally.outcomes["error"],
        "not_applicable": tally.outcomes["not_applicable"],
        "cost_usd": None if tally.cost is None else round(tally.cost, 10),
    }
