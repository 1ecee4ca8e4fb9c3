"""OTLP messages from plain values."""

import json

from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from evalproc.model import Call
from evalproc.read.reader import Reader

TRACE, SPAN = b"T" * 16, b"s" * 8


def any_value(value):
    if isinstance(value, list):
        return {"array_value": {"values": [any_value(item) for item in value]}}
    if isinstance(value, dict):
        return {"kvlist_value": {"values": pairs(value)}}
    kinds = {str: "string", bool: "bool", int: "int", float: "double", bytes: "bytes"}
    return {} if value is None else {f"{kinds[type(value)]}_value": value}


def pairs(attributes):
    return [{"key": key, "value": any_value(value)} for key, value in attributes.items()]


def span(attributes, **fields):
    times = {"start_time_unix_nano": 10**9, "end_time_unix_nano": 2 * 10**9}
    return {"trace_id": TRACE, "span_id": SPAN, "attributes": pairs(attributes), **times, **fields}


def traces(*spans, scope="app", resource=None):
    resource = {"attributes": pairs(resource or {"service.name": "shop"})}
    scope_spans = [{"scope": {"name": scope}, "spans": spans}]
    return ExportTraceServiceRequest(resource_spans=[{"resource": resource, "scope_spans": scope_spans}])


def record(name, body=None, attributes=None, **fields):
    fields = {"trace_id": TRACE, "span_id": SPAN, "time_unix_nano": 10**9, **fields}
    return {"event_name": name, "body": any_value(body), "attributes": pairs(attributes or {}), **fields}


def logs(*records):
    return ExportLogsServiceRequest(resource_logs=[{"scope_logs": [{"log_records": records}]}])


def said(role, text):
    return {"role": role, "parts": [{"type": "text", "content": text}]}


def chat(prompt="Is it open?", answer="Until five.", more=None):
    """The attributes of a call in the current conventions."""
    return {
        "gen_ai.operation.name": "chat",
        "gen_ai.request.model": "gpt-4o",
        "gen_ai.input.messages": json.dumps([said("user", prompt)]),
        "gen_ai.output.messages": json.dumps([said("assistant", answer)]),
        **(more or {}),
    }


def read_call(attributes, reader=None, **fields):
    [call] = (reader or Reader()).spans(traces(span(attributes, **fields))).parts
    assert isinstance(call, Call)
    return call
