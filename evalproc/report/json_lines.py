"""A report or a contrast as JSON Lines."""

from collections.abc import Iterator
from typing import Any

from evalproc.emit import fields
from evalproc.report import sentences
from evalproc.report.changes import Change
from evalproc.report.contrast import Contrast
from evalproc.report.shadows import ShadowTrial
from evalproc.report.stored import StoredRecord
from evalproc.report.summary import RATINGS, Summary
from evalproc.report.tally import Tally
from evalproc.support.times import rfc3339

JsonLine = dict[str, Any]


def report_lines(summary: Summary, recent: int) -> Iterator[JsonLine]:
    first, last = [rfc3339(round(at * 1e6) * 1000) for at in summary.period] if summary.period else (None, None)
    yield {
        "kind": "overview",
        "answers": summary.answers,
        "runs": summary.subjects["run"],
        "conversations": summary.subjects["conversation"],
        **_figures(summary.total),
        "pass_rate_change": summary.change,
        "from": first,
        "to": last,
        "repeats": summary.standing.repeats,
        "replaced": summary.standing.replaced,
        "replayed": summary.standing.replayed,
    }
    for dimension in summary.dimensions:
        for name, tally in summary.by(dimension):
            line = {"kind": dimension, "name": name or None, **_figures(tally)}
            if dimension == "evaluator":
                found = summary.findings[name]
                line |= {
                    "severities": found.severities,
                    "classifications": dict(found.classifications.most_common()),
                    "error_types": dict(found.errors.most_common()),
                    "recent": [_shown(record) for record in found.recent[:recent]],
                }
            yield line
    for key in summary.asked_for:
        for name, tally in summary.by(key):
            yield {"kind": "by", "key": key, "name": name or None, **_figures(tally)}
    for change in summary.changes:
        if change.significant:
            yield _change(change) | {"service": change.service or None}
    for record in summary.worst:
        yield _shown(record) | {"kind": "worst"}
    for trial in summary.shadows:
        yield _shadow(trial, recent)
    for name, given in summary.ratings.items():
        yield {"kind": "feedback", "name": name or None} | {rating: given[rating] for rating in RATINGS}
    for name, given in summary.reviews.items():
        yield {"kind": "review", "name": name or None, "right": given["right"], "wrong": given["wrong"]}
    for name, tally in summary.outside_scores.items():
        yield {"kind": "outside_score", "name": name, **_figures(tally)}


def contrast_lines(contrast: Contrast) -> Iterator[JsonLine]:
    yield from map(_change, contrast.changes)
    for cause in contrast.causes:
        yield {
            "kind": "cause",
            "evaluator": cause.evaluator,
            "where": cause.where,
            "reason": cause.reason,
            "worse": cause.is_worse,
            "before": cause.rates[0],
            "after": cause.rates[1],
            "scores": cause.scores,
            "shares": cause.shares,
            "along_with": cause.along_with,
            "text": sentences.of_cause(cause),
        }


def _change(change: Change) -> JsonLine:
    return {
        "kind": "change",
        "evaluator": change.evaluator,
        "before": change.before.pass_rate,
        "after": change.after.pass_rate,
        "change": change.difference,
        "interval": change.interval,
        "confidence": change.confidence,
        "significant": change.significant,
        "scores": (change.before.scores, change.after.scores),
        "text": sentences.of_change(change),
    }


def _shadow(trial: ShadowTrial, recent: int) -> JsonLine:
    return {
        "kind": "shadow",
        "name": trial.name,
        **_figures(trial.tally),
        "against": trial.against,
        "agreement": trial.agreement,
        "both_passed": trial.both_passed,
        "both_failed": trial.both_failed,
        "only_shadow_failed": trial.only_shadow_failed,
        "only_live_failed": trial.only_live_failed,
        "disagreements": [
            _shown(dispute.failed) | {"shadow_score": dispute.shadow_score, "live_score": dispute.live_score}
            for dispute in trial.disputes[:recent]
        ],
    }


def _figures(tally: Tally) -> JsonLine:
    return {
        "pass_rate": tally.pass_rate,
        "interval": tally.interval,
        "scores": tally.scores,
        "passed": tally.outcomes["pass"],
        "failed": tally.outcomes["fail"],
        "errors": tally.outcomes["error"],
        "not_applicable": tally.outcomes["not_applicable"],
        "cost_usd": None if tally.cost is None else round(tally.cost, 10),
    }


def _shown(record: StoredRecord) -> JsonLine:
    """Without its case, which is for `dataset`."""
    return {name: value for name, value in record.fields.items() if name != fields.CASE}
