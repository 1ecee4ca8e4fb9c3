import httpx
import pytest

from tests.faults.calls import NAME, wait_for_metric
from tests.read.building import said
from tests.support.agent_traces import asks, model_call
from tests.support.captures import CAPTURES, span_ids
from tests.support.otlp_json import to_json
from tests.support.spans import request
from tests.support.tools import wait_for


def post(service, sent, content_type):
    signal = "traces" if hasattr(sent, "resource_spans") else "logs"
    body = to_json(sent) if content_type == "application/json" else sent.SerializeToString()
    headers = {"Content-Type": content_type}
    httpx.post(f"{service.url}/v1/{signal}", content=body, headers=headers, timeout=60).raise_for_status()


def count_spans(sent):
    return sum(len(scope.spans) for resource in sent.resource_spans for scope in resource.scope_spans)


@pytest.mark.parametrize("transport", ["grpc", "application/x-protobuf", "application/json"])
def test_every_call_of_every_capture_is_judged_once_or_accounted_for(services, judge, sink, transport):
    service = services.start(join={"wait": 2, "settle": 0.5}, mask={"kinds": []}, rules=[{"evaluators": ["bias"]}])
    for capture in CAPTURES:
        for each in capture.logs + capture.traces:
            service.send(each) if transport == "grpc" else post(service, each, transport)

    def metric(name):
        return service.metric(f"evalproc_{name}_total")

    sent = sum(count_spans(each) for capture in CAPTURES for each in capture.traces)
    assert metric("spans_received") == sent
    wait_for(lambda: metric("spans_queued") + metric("spans_skipped") == sent, "every span's account")
    wait_for(lambda: metric("jobs_finished") == metric("jobs_queued"), "every job")

    expected = [call for capture in CAPTURES for call in capture.judged]
    judged = [record["span_id"] for record in sink.records if record[NAME] == "bias"]
    assert [call for call in expected if len(span_ids(call).intersection(judged)) != 1] == []
    assert len(judged) == len(expected)
    for call in expected:
        assert any(call["prompt"] in asked.text and call["answer"] in asked.text for asked in judge.requests)


def test_twins_whose_tool_arguments_differ_in_spacing_are_judged_once(services, judge):
    service = services.start(rules=[{"target": "tool_calls", "evaluators": ["bias"]}])
    asked = [said("user", "Refund it.")]
    outer = model_call("outer", 1, 9, asked, asks(("refund", '{"order":7,"all":true}', "a")))
    inner = model_call("inner", 2, 8, asked, asks(("refund", '{"order": 7, "all": true}', "a")), parent=b"outer...")
    service.send(request([inner], scope="one"))
    service.send(request([outer], scope="other"))
    wait_for_metric(service, "jobs_finished_total", 2)
    assert (service.metric("evalproc_jobs_finished_total", result="duplicate"), len(judge.requests)) == (1, 1)
