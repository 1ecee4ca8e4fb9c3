import httpx
import pytest

from tests.faults.calls import NAME
from tests.support.captures import CAPTURES, span_ids
from tests.support.otlp_json import to_json
from tests.support.tools import wait_for


def post(service, request, content_type):
    signal = "traces" if hasattr(request, "resource_spans") else "logs"
    body = to_json(request) if content_type == "application/json" else request.SerializeToString()
    headers = {"Content-Type": content_type}
    httpx.post(f"{service.url}/v1/{signal}", content=body, headers=headers, timeout=60).raise_for_status()


def count_spans(request):
    return sum(len(scope.spans) for resource in request.resource_spans for scope in resource.scope_spans)


@pytest.mark.parametrize("transport", ["grpc", "application/x-protobuf", "application/json"])
def test_every_call_of_every_capture_is_judged_once_or_accounted_for(services, judge, sink, transport):
    service = services.start(join={"wait": 2, "settle": 0.5}, mask={"kinds": []}, rules=[{"evaluators": ["bias"]}])
    for capture in CAPTURES:
        for request in capture.logs + capture.traces:
            service.send(request) if transport == "grpc" else post(service, request, transport)

    def metric(name):
        return service.metric(f"evalproc_{name}_total")

    sent = sum(count_spans(request) for capture in CAPTURES for request in capture.traces)
    assert metric("spans_received") == sent
    wait_for(lambda: metric("spans_queued") + metric("spans_skipped") == sent, "every span's account")
    wait_for(lambda: metric("jobs_finished") == metric("jobs_queued"), "every job")

    expected = [call for capture in CAPTURES for call in capture.judged]
    judged = [record["span_id"] for record in sink.records if record[NAME] == "bias"]
    assert [call for call in expected if len(span_ids(call).intersection(judged)) != 1] == []
    assert len(judged) == len(expected)
    for call in expected:
        assert any(call["prompt"] in asked.text and call["answer"] in asked.text for asked in judge.requests)
