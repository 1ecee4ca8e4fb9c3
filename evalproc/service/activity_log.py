"""Logs a short summary now and again, so that "nothing is being judged" explains itself."""

import asyncio
from collections import Counter
from typing import Any

import structlog

from evalproc.model import WHOLES, Skip
from evalproc.queue.protocol import DEAD, WAITING_LANES
from evalproc.read.advice import advice
from evalproc.support import counts
from evalproc.support.counts import Metric

log = structlog.get_logger()


async def log_summaries(interval: float) -> None:
    """Until cancelled, and once more then. A quiet period is reported once."""
    before, was_quiet = _totals(), False
    try:
        while True:
            await asyncio.sleep(interval)
            now = _totals()
            quiet = now == before and not _backlog()
            if not (quiet and was_quiet):
                log.info("summary", **summary(now - before))
            before, was_quiet = now, quiet
    finally:
        if rest := _totals() - before:
            log.info("summary", **summary(rest))


def summary(change: Counter[tuple[str, str]]) -> dict[str, Any]:
    def by_label(wanted: str) -> dict[str, int]:
        return {label: count for (kind, label), count in change.items() if kind == wanted}

    skipped = by_label("skipped")
    line: dict[str, Any] = {
        "received": change["received", ""],
        "queued": change["queued", ""],
        "skipped": skipped,
        "scored": change["result", "pass"] + change["result", "fail"],
        "flagged": change["result", "fail"],
        "not_applicable": change["result", "not_applicable"],
        "failed": change["result", "error"],
    }
    extras = {
        "runs": by_label("run"),
        "conversations": by_label("conversation"),
        "duplicate": change["job", "duplicate"],
        "expired": change["job", "expired"],
        "refused": by_label("refused"),
        "joining": int(counts.parts_waiting.values[()]),
        "open": {lane: int(count) for (lane,), count in counts.groups_open.values.items() if count},
        "backlog": _backlog(),
        "paused": {judge: cause for (judge, cause), paused in counts.judge_paused.values.items() if paused},
    }
    line |= {name: value for name, value in extras.items() if value}
    if skipped and not (line["queued"] or extras["open"] or any("queued" in by_label(it) for it in WHOLES)):
        line["advice"] = advice(Skip(max(skipped, key=lambda reason: (reason != Skip.NOT_A_CALL, skipped[reason]))))
    return line


def _backlog() -> int:
    return int(sum(size for (lane,), size in counts.backlog.values.items() if lane not in (*WAITING_LANES, DEAD)))


def _totals() -> Counter[tuple[str, str]]:
    totals: Counter[tuple[str, str]] = Counter()

    def add(kind: str, metric: Metric, label: str | None = None) -> None:
        for labels, value in metric.values.items():
            totals[kind, labels[metric.labels.index(label)] if label else ""] += int(value)

    add("received", counts.spans_received)
    add("queued", counts.spans_queued)
    add("skipped", counts.spans_skipped, "reason")
    add("refused", counts.requests_refused, "reason")
    add("job", counts.jobs_finished, "result")
    add("result", counts.results, "label")
    totals.update({(target, result): int(count) for (target, result), count in counts.groups_closed.values.items()})
    return totals
