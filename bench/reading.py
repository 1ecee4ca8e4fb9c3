"""Spans read per CPU-second, for each dialect, and the cost of an agent's run: `python -m bench.reading`.

Each trace is one model call with 4 KB of text under four ordinary spans, in requests of 500 spans. The model
call is a captured span with its text lengthened. Decoding the protobuf is part of the time.
"""

import os
import time
from itertools import cycle, islice
from timeit import repeat

from google.protobuf import json_format
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from evalproc.assemble.run_parts import for_run
from evalproc.assemble.runs import runs_of
from evalproc.model import Call, tool_steps
from evalproc.read.otlp.wire import decode_traces
from evalproc.read.reader import Reader
from tests.read.building import traces
from tests.support.agent_traces import long_run
from tests.support.captures import capture

DIALECTS = {
    "conventions": "otel-openai-v2-2.4b0-span-chat",
    "OpenLIT 1.45": "openlit-1.45.0-chat",
    "OpenLIT 1.33": "openlit-1.33.20-chat",
    "OpenLLMetry 0.62": "openllmetry-anthropic-0.62.4-thinking",
    "OpenLLMetry 0.40": "openllmetry-openai-0.40.14-rag-in-prompt",
    "OpenInference": "openinference-openai-0.1.81-multiturn-non-english",
    "pydantic-ai": "pydantic-ai-2.85.0-agent-tools",
    "Logfire": "logfire-6.3.0-openai-chat",
    "Vercel AI 5": "vercel-ai-5.0.299-stream-non-english",
    "Vercel AI 7": "vercel-ai-7.0.185-tools",
    "Langfuse": "langfuse-5.4.0-openai-rag",
    "LiteLLM": "litellm-1.115.1-chat",
    "LangSmith": "langsmith-0.18.5-langchain-rag",
    "MLflow": "mlflow-3.19.0-openai-rag",
    "Strands": "strands-1.72.0-agent-tools",
}
FILLER = " The ferry leaves the north quay at nine, and tickets are sold on board." * 28
ORDINARY = {
    "http.request.method": "GET",
    "http.route": "/orders/{id}",
    "url.path": "/orders/4711",
    "url.scheme": "https",
    "server.address": "shop.internal",
    "user_agent.original": "Mozilla/5.0 (X11; Linux x86_64)",
}
BATCH = 500


def model_span(name):
    """The scope and span of a capture's judged call, with 2 KB more in its prompt and in its answer."""
    expected = capture(name).judged[0]
    for request in capture(name).traces:
        for scope in (scope for resource in request.resource_spans for scope in resource.scope_spans):
            for span in scope.spans:
                if span.span_id.hex() == expected["span_id"]:
                    for pair in (*span.attributes, *(it for event in span.events for it in event.attributes)):
                        for text in (expected["prompt"], expected["answer"]):
                            if text in pair.value.string_value:
                                pair.value.string_value = pair.value.string_value.replace(text, text + FILLER)
                    return scope.scope.name, span
    raise LookupError(name)


def request_of(names, spans_a_trace=5):
    request = ExportTraceServiceRequest()
    resource = request.resource_spans.add()
    resource.resource.attributes.add(key="service.name").value.string_value = "shop"
    scopes = {}

    def add(scope, trace_id, like=None):
        if scope not in scopes:
            scopes[scope] = resource.scope_spans.add(scope={"name": scope})
        span = scopes[scope].spans.add(name="GET /orders/{id}")
        if like:
            span.CopyFrom(like)
        span.trace_id, span.span_id = trace_id, os.urandom(8)
        return span

    for scope, call in islice(cycle(map(model_span, names)), BATCH // spans_a_trace):
        trace_id = os.urandom(16)
        add(scope, trace_id, call)
        for _ in range(spans_a_trace - 1):
            attributes = add("http", trace_id).attributes
            for key, value in ORDINARY.items():
                attributes.add(key=key).value.string_value = value
    return request


def as_json(request):
    """With base64 ids, which cost the same to read as hex ones."""
    return json_format.MessageToJson(request, indent=None, use_integers_for_enums=True).encode()


def rate(body, calls, *, json=False, wanted=None):
    reader, best = Reader(), float("inf")
    for _ in range(7):
        start = time.process_time()
        for _ in range(8):
            reading = reader.spans(decode_traces(body, json=json), wanted)
        best = min(best, (time.process_time() - start) / 8)
    read = [part for part in reading.parts if isinstance(part, Call) and not part.unfit]
    assert len(read) == calls, f"read {len(read)} calls of {calls}"
    assert all(len(call.content.prompt + call.content.answer) > 4000 for call in read)
    return BATCH / best


def run_costs(steps):
    """Microseconds of CPU for one run: to decode and read it, and then to slim and assemble it."""
    body, reader = traces(*long_run(steps)).SerializeToString(), Reader(steps=True)
    parts = reader.spans(decode_traces(body, json=False)).parts
    [run] = runs_of(for_run(parts))
    assert len(tool_steps(run.content.messages)) == steps
    stages = (lambda: reader.spans(decode_traces(body, json=False)), lambda: runs_of(for_run(parts)))
    return [1e5 * min(repeat(stage, timer=time.process_time, number=10, repeat=7)) for stage in stages]


def main():
    def show(label, spans_per_second):
        print(f"{label:<42}{spans_per_second:>12,.0f}")

    print(f"{'Workload':<42}{'spans/CPU-s':>12}")
    for label, name in DIALECTS.items():
        show(label, rate(request_of([name]).SerializeToString(), 100))
    usual = [DIALECTS["conventions"]]
    body = request_of(usual).SerializeToString()
    show("all dialects in turn", rate(request_of(DIALECTS.values()).SerializeToString(), 100))
    show("conventions, 1% model calls", rate(request_of(usual, 100).SerializeToString(), 5))
    show("conventions, all sampled out", rate(body, 0, wanted=lambda _: lambda _: False))
    show("conventions, as OTLP/JSON", rate(as_json(request_of(usual)), 100, json=True))
    print(f"\n{'µs for a run of':<30}{'reading':>12}{'assembling':>12}")
    for steps in (10, 100):
        reading, assembling = run_costs(steps)
        print(f"{f'{steps} steps':<30}{reading:>12,.0f}{assembling:>12,.0f}")


if __name__ == "__main__":
    main()
