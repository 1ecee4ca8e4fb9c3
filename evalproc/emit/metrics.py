"""Publishes the service's figures through the OpenTelemetry SDK: for Prometheus, and over OTLP."""

import random
import time
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import product

from opentelemetry.exporter.prometheus import PrometheusMetricReader
from opentelemetry.metrics import CallbackOptions, Histogram, Observation
from opentelemetry.sdk.metrics import AlwaysOffExemplarFilter, MeterProvider, ObservableCounter
from opentelemetry.sdk.metrics.export import (
    CardinalityLimits,
    MetricExporter,
    MetricReader,
    PeriodicExportingMetricReader,
)
from opentelemetry.sdk.resources import Resource
from prometheus_client import CollectorRegistry, generate_latest

from evalproc.counts import FIGURES, Figure, Labels, backlog, judge_concurrency, spans_skipped
from evalproc.emit import fields
from evalproc.emit.destination import Destination
from evalproc.model import Skip

# Results by service and evaluator can pass the default 2,000 series.
_LIMITS: CardinalityLimits = {ObservableCounter: 20_000}
_ALL_UP_TO = 100  # values a second
_SECONDS = (0.05, 0.1, 0.25, 0.5, 1, 2, 4, 8, 15, 30, 60, 120)


def prometheus_name(figure: Figure) -> str:
    """A histogram's series add `_bucket`, `_count` and `_sum` to this."""
    unit = "_seconds" if figure.unit == "s" else ""
    return figure.name.replace(".", "_") + unit + ("_total" if figure.kind == "counter" else "")


class Metrics:
    def __init__(self, target: Destination | None) -> None:
        self._registry = CollectorRegistry()
        readers: list[MetricReader] = [
            PrometheusMetricReader(registry=self._registry, scope_info_enabled=False, cardinality_limits=_LIMITS)
        ]
        if target:
            readers.append(PeriodicExportingMetricReader(_exporter(target), cardinality_limits=_LIMITS))
        self._provider = MeterProvider(
            readers,
            Resource.create({"service.name": "evalproc"}),
            exemplar_filter=AlwaysOffExemplarFilter(),
            shutdown_on_exit=False,
        )
        meter = self._provider.get_meter(fields.SCOPE)
        for figure in FIGURES:
            if figure.kind == "histogram":
                histogram = meter.create_histogram(
                    figure.name, figure.unit, figure.meaning, explicit_bucket_boundaries_advisory=_SECONDS
                )
                figure.on_sample = _Sampler(histogram, figure).record
            else:
                create = meter.create_observable_gauge if figure.kind == "gauge" else meter.create_observable_counter
                create(figure.name, [partial(_observe, figure)], figure.unit, figure.meaning)  # type: ignore[operator]

    def page(self) -> bytes:
        return generate_latest(self._registry)

    def close(self) -> None:
        self._provider.shutdown(timeout_millis=2000)


def _observe(figure: Figure, _options: CallbackOptions) -> Iterator[Observation]:
    # Copied, since the OTLP reader runs in another thread.
    for labels, value in (_zeros(figure) | figure.values.copy()).items():
        yield Observation(float(value), dict(zip(figure.labels, labels, strict=True)))


def _zeros(figure: Figure) -> dict[Labels, float]:
    """The series that exist before anything has happened."""
    if figure.kind == "gauge" and figure.labels:
        return {}
    # Each judge and each lane sets one of these gauges as it starts.
    known = {gauge.labels[0]: [name for (name,) in gauge.values.copy()] for gauge in (judge_concurrency, backlog)}
    expected = [skip.value for skip in Skip] if figure is spans_skipped else figure.expected
    return dict.fromkeys(product(*(known.get(label, expected) for label in figure.labels)), 0)


class _Sampler:
    """Thins out the values of a busy series at random, since the SDK takes longer over one than we do over a record."""

    def __init__(self, histogram: Histogram, figure: Figure) -> None:
        self._histogram = histogram
        self._names = figure.labels
        self._second = 0
        self._seen: Counter[Labels] = Counter()

    def record(self, value: float, labels: Labels) -> None:
        if (second := int(time.monotonic())) != self._second:
            self._second = second
            self._seen.clear()
        self._seen[labels] = seen = self._seen[labels] + 1
        if seen * random.random() < _ALL_UP_TO:
            self._histogram.record(value, dict(zip(self._names, labels, strict=True)))


def _exporter(target: Destination) -> MetricExporter:
    timeout = min(target.timeout, 2)  # the last export must not hold up a shutdown
    if target.protocol == "grpc":
        from opentelemetry.exporter.otlp.proto.grpc import metric_exporter as over_grpc

        credentials = target.grpc_credentials()
        return over_grpc.OTLPMetricExporter(
            target.address, credentials is None, credentials, headers=target.headers, timeout=timeout
        )
    from opentelemetry.exporter.otlp.proto.http import metric_exporter as over_http

    ca_file, key_file, cert_file = (
        str(file) if file else None for file in (target.tls.ca_file, target.tls.key_file, target.tls.cert_file)
    )
    return over_http.OTLPMetricExporter(target.url, ca_file, key_file, cert_file, target.headers, timeout)
