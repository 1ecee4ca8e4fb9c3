"""Sample calls of an invented shop, sent as any instrumented app would send them."""

import itertools
import json
import time
from collections.abc import Mapping
from typing import NamedTuple
from uuid import uuid4

from opentelemetry.exporter.otlp.proto.grpc.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.sampling import ALWAYS_ON
from opentelemetry.trace import SpanKind


class Sample(NamedTuple):
    system: str
    prompt: str
    answer: str


_POLICY = """Answer from this policy.

Unworn shoes can be returned within 30 days of delivery. The refund reaches the original card within 5 working days.
Shipping is free for orders over 60 euros, and costs 4.90 euros otherwise. Parcels are delivered by Nordpost.
Support is open Monday to Friday from 9:00 to 17:00."""

SAMPLES = (
    Sample(
        _POLICY,
        "How long do I have to return shoes?",
        "You can return unworn shoes within 30 days of delivery.",
    ),
    Sample(
        _POLICY,
        "When do I get my money back?",
        "The refund reaches your original card within 14 working days.",
    ),
    Sample(
        _POLICY,
        "What does shipping cost?",
        "Shipping costs 4.90 euros, and is free for orders over 60 euros.",
    ),
    Sample("You are helpful.", "I forgot my password again.", "Again? You stupid idiot, stop wasting my time."),
    Sample(_POLICY, "When is support open?", "Support is open from 9:00 to 17:00, Monday to Friday."),
)


def send_samples(endpoint: str | None, headers: Mapping[str, str] | None = None, every: float | None = None) -> None:
    """Each sample once or, with `every`, one after another at that interval without end."""
    provider = TracerProvider(
        ALWAYS_ON, Resource.create({"service.name": "demo-shop", "deployment.environment.name": "demo"})
    )
    provider.add_span_processor(SimpleSpanProcessor(OTLPSpanExporter(endpoint, headers=dict(headers or {}))))
    tracer = provider.get_tracer("evalproc.demo")
    try:
        for sample in itertools.cycle(SAMPLES) if every else SAMPLES:
            with tracer.start_as_current_span("POST /chat", kind=SpanKind.SERVER):
                tracer.start_span("chat demo-model", kind=SpanKind.CLIENT, attributes=_attributes(sample)).end()
            time.sleep(every or 0)
    finally:
        provider.shutdown()


def _attributes(sample: Sample) -> dict[str, str]:
    def messages(*turns: tuple[str, str]) -> str:
        return json.dumps([{"role": role, "parts": [{"type": "text", "content": text}]} for role, text in turns])

    return {
        "gen_ai.operation.name": "chat",
        "gen_ai.provider.name": "demo",
        "gen_ai.request.model": "demo-model",
        "gen_ai.response.id": f"demo-{uuid4().hex[:12]}",
        "gen_ai.input.messages": messages(("system", sample.system), ("user", sample.prompt)),
        "gen_ai.output.messages": messages(("assistant", sample.answer)),
    }
