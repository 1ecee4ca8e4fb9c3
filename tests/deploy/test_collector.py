"""The snippet, in a real Collector."""

import json

from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest

from evalproc.read.dialects import LOG_EVENT_NAMES, SPAN_MARKS
from evalproc.read.otlp.wire import decode_logs, decode_traces
from tests.deploy.shipped import with_snippet
from tests.support.captures import CAPTURES
from tests.support.collector import exported_requests
from tests.support.planning import read_calls
from tests.support.service import Service, send, write_config
from tests.support.spans import key_values, llm_span, request, span
from tests.support.tools import free_port, wait_for

QUICK_RETRY = {"exporters": {"otlp_grpc/evalproc": {"retry_on_failure": {"initial_interval": "100ms"}}}}


def own_config(address):
    """A user's Collector, whose trace store is a file."""
    return {
        "receivers": {"otlp": {"protocols": {"grpc": {"endpoint": address, "max_recv_msg_size_mib": 64}}}},
        "exporters": {"file/store": {"path": "store.jsonl", "flush_interval": "100ms"}},
        "service": {
            "pipelines": {
                "traces": {"receivers": ["otlp"], "exporters": ["file/store", "forward/evalproc"]},
                "logs": {"receivers": ["otlp"], "exporters": ["forward/evalproc"]},
            }
        },
    }


def filtered(folder, requests, *overrides):
    """The files of spans and of log records that the snippet's pipelines let through."""
    files = {signal: folder / f"{signal}.jsonl" for signal in ("traces", "logs")}
    to_files = {
        "exporters": {f"file/{signal}": {"path": str(file)} for signal, file in files.items()},
        "service": {"pipelines": {f"{signal}/evalproc": {"exporters": [f"file/{signal}"]} for signal in files}},
    }
    address = f"127.0.0.1:{free_port()}"
    with with_snippet(folder, own_config(address), to_files, *overrides, endpoint=f"127.0.0.1:{free_port()}"):
        for each in requests:
            send(address, each)
    return files["traces"], files["logs"]


def spans_in(file):
    requests = [decode_traces(json.dumps(line).encode(), json=True) for line in exported_requests(file)]
    return [s for each in requests for r in each.resource_spans for scope in r.scope_spans for s in scope.spans]


def test_every_capture_gives_the_same_calls_after_the_filter(tmp_path):
    def calls_in(files):
        calls = read_calls(files)
        return {call.origin.span_id: (call.origin, call.content, call.retrieved, call.unfit) for call in calls}

    before = calls_in([file for capture in CAPTURES for file in capture.files])
    after = calls_in(filtered(tmp_path, [each for it in CAPTURES for each in (*it.traces, *it.logs)]))
    assert len(before) == sum(len(capture.calls) for capture in CAPTURES)
    assert after == before


def test_the_filter_keeps_what_the_reader_looks_for_and_drops_the_rest(tmp_path):
    spans = [span(mark, {mark: "value"}) for mark in SPAN_MARKS]
    spans += [span("SELECT", {"db.system.name": "postgresql"}), span("first request")]
    for each in spans:
        each.kind, each.parent_span_id = each.SPAN_KIND_CLIENT, b"" if each.name == "first request" else b"p" * 8
    spans += [span("POST /chat"), span("plan")]
    spans[-2].kind, spans[-1].kind = spans[0].SPAN_KIND_SERVER, spans[0].SPAN_KIND_INTERNAL
    logs = ExportLogsServiceRequest()
    records = logs.resource_logs.add().scope_logs.add().log_records
    for name in (*LOG_EVENT_NAMES, "gen_ai.evaluation.result", "page.view", ""):
        records.add(event_name=name, body={"string_value": name})
        records.add(attributes=key_values({"event.name": name}), body={"string_value": name})

    spans_file, logs_file = filtered(tmp_path, [request(spans), logs])

    assert {kept.name for kept in spans_in(spans_file)} == SPAN_MARKS | {"first request", "POST /chat", "plan"}
    [kept] = [decode_logs(json.dumps(line).encode(), json=True) for line in exported_requests(logs_file)]
    names = [record.body.string_value for record in kept.resource_logs[0].scope_logs[0].log_records]
    assert sorted(names) == sorted([*LOG_EVENT_NAMES] * 2)
    assert len(spans_in(tmp_path / "store.jsonl")) == len(spans)


def test_evalproc_sees_only_what_the_users_own_processors_let_through(tmp_path):
    cleaning = {
        "processors": {"filter/private": {"trace_conditions": ['span.attributes["private"] == true']}},
        "service": {"pipelines": {"traces": {"processors": ["filter/private"]}}},
    }
    public, private = llm_span(), llm_span(attributes={"private": True})
    spans_file, _ = filtered(tmp_path, [request([public, private])], cleaning)
    assert [kept.span_id for kept in spans_in(spans_file)] == [public.span_id]


def test_spans_outlast_an_outage_of_evalproc_and_a_restart_of_the_collector(tmp_path):
    address, endpoint = f"127.0.0.1:{free_port()}", f"127.0.0.1:{free_port()}"
    calls = [llm_span(f"Answer {number}.") for number in range(20)]
    collector = with_snippet(tmp_path, own_config(address), QUICK_RETRY, endpoint=endpoint, token="sesame")
    with collector:
        for call in calls:
            send(address, request([call, span()]))
        wait_for(lambda: len(spans_in(tmp_path / "store.jsonl")) == 40, "the trace store")
        wait_for(lambda: "Will retry" in collector.log_file.read_text(), "a failed export")

    config = write_config(tmp_path, {"receiver": {"grpc": endpoint, "auth": {"token": "sesame"}}})
    with collector, Service(config) as service:
        records = service.wait_for_records(2 * len(calls))
    assert {record["span_id"] for record in records} == {call.span_id.hex() for call in calls}


def test_a_full_buffer_troubles_neither_the_app_nor_the_trace_store(tmp_path):
    address = f"127.0.0.1:{free_port()}"
    small = {"exporters": {"otlp_grpc/evalproc": {"sending_queue": {"queue_size": 2**20}}}}
    collector = with_snippet(tmp_path, own_config(address), small, endpoint=f"127.0.0.1:{free_port()}")
    with collector:
        for _ in range(30):
            send(address, request([llm_span("word " * 20_000)]))
    assert "queue is full" in collector.log_file.read_text()
    assert len(spans_in(tmp_path / "store.jsonl")) == 30


def test_a_large_request_is_split_by_bytes(tmp_path):
    address = f"127.0.0.1:{free_port()}"
    calls = [llm_span(attributes={"image": "x" * 2**20}) for _ in range(24)]
    config = write_config(tmp_path, {"receiver": {"max_request_size": "17MiB"}})
    with Service(config) as service, with_snippet(tmp_path, own_config(address), endpoint=service.grpc):
        send(address, request(calls))
        wait_for(lambda: service.metric("evalproc_spans_received_total") == len(calls), "every span")
