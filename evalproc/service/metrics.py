"""Publishes the service's figures through the OpenTelemetry SDK: for Prometheus, and over OTLP."""

from collections.abc import Iterator
from contextlib import suppress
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

from evalproc.emit import fields
from evalproc.emit.destination import Destination
from evalproc.model import Skip
from evalproc.support.counts import METRICS, Labels, Metric, backlog, judge_concurrency, spans_skipped

# Results by service and evaluator can pass the default 2,000 series.
_LIMITS: CardinalityLimits = {ObservableCounter: 20_000}
_SECONDS = (0.05, 0.1, 0.25, 0.5, 1, 2, 4, 8, 15, 30, 60, 120)


def prometheus_name(metric: Metric) -> str:
    """A histogram's series add `_bucket`, `_count` and `_sum` to this."""
    unit = "_seconds" if metric.unit == "s" else ""
    return metric.name.replace(".", "_") + unit + ("_total" if metric.kind == "counter" else "")


class MetricsPublisher:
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
        # A histogram has no callback, so a gauge that publishes nothing brings them up to date before each reading.
        meter.create_observable_gauge("evalproc.sampling", [_take_samples])
        for metric in METRICS:
            if metric.kind == "histogram":
                histogram = meter.create_histogram(
                    metric.name, metric.unit, metric.meaning, explicit_bucket_boundaries_advisory=_SECONDS
                )
                metric.take_samples = partial(_record, histogram, metric)
            else:
                create = meter.create_observable_gauge if metric.kind == "gauge" else meter.create_observable_counter
                create(metric.name, [partial(_observe, metric)], metric.unit, metric.meaning)  # type: ignore[operator]

    def page(self) -> bytes:
        return generate_latest(self._registry)

    def close(self) -> None:
        self._provider.shutdown(timeout_millis=2000)


def _take_samples(_options: CallbackOptions) -> list[Observation]:
    for metric in METRICS:
        if metric.take_samples:
            metric.take_samples()
    return []


def _observe(metric: Metric, _options: CallbackOptions) -> Iterator[Observation]:
    # Copied, since the OTLP reader runs in another thread.
    for labels, value in (_zeros(metric) | metric.values.copy()).items():
        yield Observation(float(value), dict(zip(metric.labels, labels, strict=True)))


def _zeros(metric: Metric) -> dict[Labels, float]:
    """The series that exist before anything has happened."""
    if metric.kind == "gauge" and metric.labels:
        return {}
    # Each judge and each lane sets one of these gauges as it starts.
    known = {gauge.labels[0]: [name for (name,) in gauge.values.copy()] for gauge in (judge_concurrency, backlog)}
    expected = [skip.value for skip in Skip] if metric is spans_skipped else metric.expected
    return dict.fromkeys(product(*(known.get(label, expected) for label in metric.labels)), 0)


def _record(histogram: Histogram, metric: Metric) -> None:
    with suppress(IndexError):  # two threads may be at it
        while True:
            value, labels = metric.samples.popleft()
            histogram.record(value, dict(zip(metric.labels, labels, strict=True)))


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
