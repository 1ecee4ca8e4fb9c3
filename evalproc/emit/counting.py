"""Counts the records that arrived downstream, under a bounded set of labels."""

from collections import Counter
from collections.abc import Iterable

from evalproc.emit import fields
from evalproc.emit.record import Record
from evalproc.support import counts

MAX_SERVICES = 100
FRESH_NS = 15 * 60 * 10**9

_services: set[str] = set()


def count_results(records: Iterable[Record]) -> None:
    """Only the service's own work counts towards pass rates, and no shadow's."""
    kinds = Counter(
        [
            (
                job.origin.service,
                found[fields.NAME],
                record.label,
                record.time_ns - job.origin.end_ns < FRESH_NS,
                found[fields.SAMPLE_RATE],
                fields.COUNT in found and job.target,
            )
            for record in records
            if (job := record.job).source == "auto" and fields.SHADOW not in (found := record.fields)
        ]
    )
    for (name, evaluator, label, is_fresh, sample_rate, subject), count in kinds.items():
        service, fresh = _service_label(name), "true" if is_fresh else "false"
        if subject:
            counts.subjects.add(subject, amount=count)
        counts.records.add(label, amount=count)
        if (service, evaluator, label, fresh) not in counts.results.values:
            _start_series(service, evaluator, fresh)
        counts.results.add(service, evaluator, label, fresh, amount=count)
        counts.results_weighted.add(service, evaluator, label, fresh, amount=count / sample_rate)


def _start_series(service: str, evaluator: str, fresh: str) -> None:
    """Prometheus cannot see a rise in a series that is new, so the first failure would go unnoticed."""
    for label in counts.records.expected:
        counts.results.add(service, evaluator, label, fresh, amount=0)
        counts.results_weighted.add(service, evaluator, label, fresh, amount=0)


def _service_label(name: str) -> str:
    service = name[:100]
    if len(_services) < MAX_SERVICES:
        _services.add(service)
    return service if service in _services else "other"
