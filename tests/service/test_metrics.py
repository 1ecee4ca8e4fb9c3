import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families

from evalproc.emit.counting import MAX_SERVICES
from evalproc.service.metrics import MetricsPublisher, prometheus_name
from evalproc.support import counts
from evalproc.support.counts import METRICS
from tests.support.collector import Collector, exported_requests
from tests.support.service import Service, write_config
from tests.support.spans import llm_span, request, span
from tests.support.tools import free_port, wait_for


def samples(page):
    return [sample for family in text_string_to_metric_families(page) for sample in family.samples]


def test_each_figure_is_published_under_its_prometheus_name(monkeypatch):
    for metric in METRICS:
        monkeypatch.setattr(metric, "values", {metric.labels: 7})
        monkeypatch.setattr(metric, "take_samples", None)
    metrics = MetricsPublisher(None)
    for metric in METRICS:
        metric.sample(*metric.labels, value=7)
    published = {(it.name, tuple(sorted(it.labels))) for it in samples(metrics.page().decode()) if it.value == 7}
    metrics.close()
    assert published == {
        (prometheus_name(metric) + "_sum" * (metric.kind == "histogram"), tuple(sorted(metric.labels)))
        for metric in METRICS
    }


@pytest.mark.parametrize("protocol", ["grpc", "http/protobuf"])
def test_metrics_reach_a_real_collector(tmp_path, protocol):
    address = f"127.0.0.1:{free_port()}"
    collector = {
        "receivers": {"otlp": {"protocols": {protocol.split("/")[0]: {"endpoint": address}}}},
        "exporters": {"file": {"path": "metrics.jsonl", "flush_interval": "100ms"}},
        "service": {"pipelines": {"metrics": {"receivers": ["otlp"], "exporters": ["file"]}}},
    }
    export = {"metrics_endpoint": f"http://{address}", "protocol": protocol}
    file = write_config(tmp_path, {"export": export, "worker": {"http": "127.0.0.1:0"}})

    def received():
        """The spans that each process has last reported."""
        return {
            it["value"]["stringValue"]: metric["sum"]["dataPoints"][0].get("asDouble", 0)
            for sent in exported_requests(tmp_path / "metrics.jsonl")
            for resource in sent["resourceMetrics"]
            for it in resource["resource"]["attributes"]
            if it["key"] == "service.instance.id"
            for metric in resource["scopeMetrics"][0]["metrics"]
            if metric["name"] == "evalproc.spans.received"
        }

    often = {"OTEL_METRIC_EXPORT_INTERVAL": "200"}
    with (
        Collector(tmp_path, collector),
        Service(file, "--role", "receiver", env=often) as receiver,
        Service(file, "--role", "worker", env=often),
    ):
        receiver.send(request([span(), span(), span()]))
        wait_for(lambda: sorted(received().values()) == [0, 3], "each process's own metrics")


def test_traffic_cannot_add_series_without_bound(tmp_path):
    def series_after(numbers):
        sent = request([])
        for number in numbers:
            attributes = {"gen_ai.request.model": f"model-{number}", "user.id": f"user-{number}"}
            sent.MergeFrom(request([llm_span(f"Answer {number}.", attributes=attributes)], f"{number}-" * 500))
        service.send(sent)
        wait_for(lambda: service.metric("evalproc_results_total") == numbers.stop, "the scores")
        return samples(httpx.get(f"{service.url}/metrics").text)

    config = {
        "evaluators": {"short": {"check": {"max_length": 50}}},
        "rules": [{"name": "all", "evaluators": ["short"]}],
    }
    with Service(write_config(tmp_path, config)) as service:
        full = series_after(range(MAX_SERVICES + 1))
        later = series_after(range(MAX_SERVICES + 1, MAX_SERVICES + 40))
        assert service.metric("evalproc_results_total", service="other") == 40
    assert len(later) == len(full)
    assert max(len(value) for sample in later for value in sample.labels.values()) <= 100


def test_a_histogram_counts_every_value_however_many_come(monkeypatch):
    monkeypatch.setattr(counts.judge_duration, "take_samples", None)
    metrics = MetricsPublisher(None)
    for _ in range(2000):
        counts.judge_duration.sample("busy", value=0.1)
    page = metrics.page().decode()
    metrics.close()
    assert [it.value for it in samples(page) if it.name.endswith("duration_seconds_count")] == [2000]
