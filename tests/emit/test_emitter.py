import asyncio
import json
from contextlib import aclosing, asynccontextmanager

import pytest
from msgspec import structs

from evalproc.config.export import ExportSettings
from evalproc.emit.destination import destination
from evalproc.emit.emitter import Emitter
from evalproc.emit.record import records
from evalproc.emit.sinks import open_sinks
from evalproc.emit.sinks.protocol import SinkDown, SinkRejected
from evalproc.model import Score
from evalproc.support.errors import InputError
from tests.emit.test_record import EVALUATOR, JOB
from tests.support.sink import BAD_DATA, DOWN, THROTTLED, TakePartly

both_protocols = pytest.mark.parametrize("protocol", ["grpc", "http/protobuf"])


def one_record(explanation="Fine.", job=JOB):
    return records(job, [Score(EVALUATOR, 0.1, "none", explanation)])


@asynccontextmanager
async def emitting(settings, **options):
    async with aclosing(Emitter(open_sinks(ExportSettings(**settings), console=False), **options)) as emitter:
        task = asyncio.create_task(emitter.run())
        yield emitter
        task.cancel()


@both_protocols
async def test_an_outage_is_waited_out_with_identical_resends(sink, protocol):
    faults = [DOWN, THROTTLED, DOWN]
    sink.fault = lambda _: faults.pop() if faults else None
    async with emitting(sink.settings(protocol)) as emitter:
        await emitter.emit(one_record())
    assert len(sink.records) == 1
    assert [request for request, _ in sink.attempts] == [sink.attempts[0][0]] * 4


@both_protocols
async def test_a_rejection_costs_only_the_job_at_fault(sink, protocol):
    sink.fault = lambda found: BAD_DATA if any("bad" in record.values() for record in found) else None
    async with emitting(sink.settings(protocol)) as emitter:
        results = await asyncio.gather(
            *(emitter.emit(one_record(text)) for text in ["a", "b", "bad", "c"]), return_exceptions=True
        )
    assert [type(result) for result in results] == [type(None), type(None), SinkRejected, type(None)]
    assert [record["gen_ai.evaluation.explanation"] for record in sink.records] == ["a", "b", "c"]


@both_protocols
async def test_a_partial_success_is_no_success_and_is_not_sent_again(sink, protocol):
    sink.fault = lambda _: TakePartly(1)
    async with emitting(sink.settings(protocol)) as emitter:
        results = await asyncio.gather(emitter.emit(one_record()), emitter.emit(one_record()), return_exceptions=True)
    assert [type(result) for result in results] == [SinkRejected] * 2
    assert len(sink.attempts) == 1


async def test_batches_stay_under_4_mib(sink):
    job = structs.replace(JOB, attributes={f"key{number}": "x" * 1000 for number in range(20)})
    async with emitting(sink.settings()) as emitter:
        await asyncio.gather(*(emitter.emit(one_record(job=job)) for _ in range(300)))
    assert len(sink.records) == 300
    assert 1 < len(sink.attempts) < 10
    assert max(request.ByteSize() for request, _ in sink.attempts) < 4 * 2**20


async def test_patience_can_run_out(sink):
    sink.fault = lambda _: DOWN
    async with emitting(sink.settings(), max_wait=0.2) as emitter:
        with pytest.raises(SinkDown, match="UNAVAILABLE"):
            await emitter.emit(one_record())


async def test_a_file_gets_its_records_beside_the_endpoint(sink, tmp_path):
    file = tmp_path / "new/scores.jsonl"
    async with emitting(sink.settings() | {"file": file}) as emitter:
        await emitter.emit(one_record())
    assert json.loads(file.read_text())["evalproc.result.id"] == sink.records[0]["evalproc.result.id"]
    assert file.stat().st_mode & 0o077 == 0


@both_protocols
async def test_the_standard_variables_are_honoured(sink, protocol, monkeypatch):
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", sink.endpoints[protocol])
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_PROTOCOL", protocol)
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_COMPRESSION", "gzip")
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_HEADERS", "authorization=other")
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_LOGS_HEADERS", "Authorization=Basic%20abc,x-team=a")
    async with emitting({"headers": {"X-Team": "b"}}) as emitter:
        await emitter.emit(one_record())
    [(_, headers)] = sink.attempts
    assert (headers["authorization"], headers["x-team"]) == ("Basic abc", "b")


@pytest.mark.parametrize(
    ("settings", "variables", "url", "protocol"),
    [
        ({"endpoint": "http://loki:3100/otlp"}, {}, "http://loki:3100/otlp/v1/logs", "http/protobuf"),
        ({"endpoint": "http://loki:3100/otlp/v1/logs"}, {}, "http://loki:3100/otlp/v1/logs", "http/protobuf"),
        ({"endpoint": "http://collector:4318/"}, {}, "http://collector:4318/v1/logs", "http/protobuf"),
        (
            {"endpoint": "http://collector:4317"},
            {"LOGS_ENDPOINT": "http://other"},
            "http://collector:4317",
            "grpc",
        ),
        ({}, {"LOGS_ENDPOINT": "http://a/exact", "ENDPOINT": "http://b"}, "http://a/exact", "http/protobuf"),
        ({}, {"ENDPOINT": "collector:4317", "INSECURE": "true"}, "http://collector:4317", "grpc"),
        ({}, {"ENDPOINT": "collector:4317"}, "https://collector:4317", "grpc"),
    ],
)
def test_where_records_go(settings, variables, url, protocol, monkeypatch):
    for name, value in variables.items():
        monkeypatch.setenv(f"OTEL_EXPORTER_OTLP_{name}", value)
    found = destination(ExportSettings(**settings))
    assert (found.url, found.protocol) == (url, protocol)
    assert destination(ExportSettings(**settings), "metrics") is None


def test_an_endpoint_without_a_scheme_is_ambiguous():
    with pytest.raises(InputError, match="http://HOST:PORT or https://HOST:PORT"):
        destination(ExportSettings(endpoint="collector:4317"))
