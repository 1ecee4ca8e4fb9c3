"""Counts the records that arrived downstream, under a bounded set of labels."""

from collections.abc import Sequence

from evalproc.emit import fields
from evalproc.emit.record import Record
from evalproc.support import counts

MAX_SERVICES = 100
FRESH_NS = 15 * 60 * 10**9

_services: set[str] = set()


def count_results(records: Sequence[Record]) -> None:
    """The records are those of one job. Only the service's own work counts towards pass rates, and no shadow's."""
    if not records or records[0].job.source != "auto":
        return
    origin = records[0].job.origin
    service = origin.service[:100]
    if len(_services) < MAX_SERVICES:
        _services.add(service)
    elif service not in _services:
        service = "other"
    fresh = "true" if records[0].time_ns - origin.end_ns < FRESH_NS else "false"
    plain, weighted = counts.results.values, counts.results_weighted.values
    for record in records:
        if fields.SHADOW in record.fields:
            continue
        if fields.COUNT in record.fields:
            counts.subjects.add(record.job.target)
        evaluator = record.fields[fields.NAME]
        outcome = record.label
        counts.records.add(outcome)
        labels = (service, evaluator, outcome, fresh)
        if labels not in plain:
            # Prometheus cannot see a rise in a series that is new, so the first failure would go unnoticed.
            for label in counts.records.expected:
                plain[service, evaluator, label, fresh] = weighted[service, evaluator, label, fresh] = 0
        plain[labels] += 1
        weighted[labels] += 1 / record.fields[fields.SAMPLE_RATE]
