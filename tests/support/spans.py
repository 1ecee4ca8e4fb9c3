"""Builds OTLP requests that follow the GenAI conventions."""

import json
import os
import time

from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from opentelemetry.proto.common.v1.common_pb2 import AnyValue, ArrayValue, KeyValue
from opentelemetry.proto.trace.v1.trace_pb2 import Span

_KINDS = {str: "string_value", bool: "bool_value", int: "int_value", float: "double_value"}


def any_value(value):
    if isinstance(value, list):
        return AnyValue(array_value=ArrayValue(values=map(any_value, value)))
    return AnyValue(**{_KINDS[type(value)]: value})


def key_values(attributes):
    return [KeyValue(key=key, value=any_value(value)) for key, value in attributes.items()]


def messages(*turns):
    return json.dumps([{"role": role, "parts": [{"type": "text", "content": text}]} for role, text in turns if text])


def span(name="GET /", attributes=None, *, trace_id=None, **fields):
    now = time.time_ns()
    defaults = {"span_id": os.urandom(8), "start_time_unix_nano": now - 10**6, "end_time_unix_nano": now}
    return Span(
        name=name,
        trace_id=trace_id or os.urandom(16),
        attributes=key_values(attributes or {}),
        **defaults | fields,
    )


def llm_span(answer="It opens at nine.", prompt="When does it open?", *, system="", attributes=None, **fields):
    content = {
        "gen_ai.operation.name": "chat",
        "gen_ai.provider.name": "openai",
        "gen_ai.request.model": "gpt-test",
        "gen_ai.input.messages": messages(("system", system), ("user", prompt)),
        "gen_ai.output.messages": messages(("assistant", answer)),
    }
    return span("chat gpt-test", content | (attributes or {}), kind=Span.SPAN_KIND_CLIENT, **fields)


def request(spans, service="shop", resource=None, scope="tests"):
    built = ExportTraceServiceRequest()
    resource_spans = built.resource_spans.add()
    resource_spans.resource.attributes.extend(key_values({"service.name": service} | (resource or {})))
    resource_spans.scope_spans.add(scope={"name": scope}, spans=spans)
    return built
