"""The work that is measured: traces of one LLM span with 4 KB of text, under four ordinary spans."""

import random
from collections.abc import Iterator
from typing import NamedTuple

from tests.support.spans import llm_span, request, span

BATCH_SPANS = 500

_WORDS = """
the order refund parcel delivery customer support policy within days after before account payment card
invoice is are was will can must may not and or of to for with from by on in at a our your this that each
when if unless shipping return exchange warranty product item size colour store online price discount
request team reply working business month year standard express address confirm cancel change receive send
keep available
"""


class Texts(NamedTuple):
    context: str
    prompt: str
    answer: str


def texts(count, size=4000, seed=1) -> Iterator[Texts]:
    """All different, so that no cache helps. They have the numbers and line breaks that real text has."""
    chance, vocabulary = random.Random(seed), _WORDS.split()

    def sentence():
        words = chance.choices(vocabulary, k=chance.randint(8, 18))
        if chance.random() < 0.3:
            words[3] = chance.choice(["30", "14", "4.90", "2026", "9:00", "1,200"])
        return " ".join(words).capitalize() + chance.choice([". ", ". ", ". ", ".\n"])

    sentences = [sentence() for _ in range(2000)]

    def prose(length):
        return "".join(chance.choices(sentences, k=length // 50 + 2))[:length]

    for number in range(count):
        yield Texts(prose(size * 3 // 4), f"Case {seed}-{number}: {prose(size // 20)}?", prose(size // 5))


def trace(text, ordinary=4, **llm_fields):
    attributes = {"http.request.method": "POST", "url.path": "/api/ask", "http.response.status_code": 200}
    attributes |= {
        "server.address": "shop.internal",
        "server.port": 8080,
        "user_agent.original": "client/1.4",
    }
    spans = [span("POST /api/ask", attributes)]
    for _ in range(ordinary - 1):
        spans.append(span("SELECT orders", attributes, trace_id=spans[0].trace_id, parent_span_id=spans[-1].span_id))
    usage = {
        "gen_ai.usage.input_tokens": 800,
        "gen_ai.usage.output_tokens": 200,
        "gen_ai.request.temperature": 0.2,
    }
    usage |= {
        "gen_ai.response.id": f"chatcmpl-{spans[0].span_id.hex()}",
        "gen_ai.response.model": "gpt-test-1",
    }
    call = llm_span(
        text.answer,
        text.prompt,
        system=text.context,
        attributes=usage | llm_fields.pop("attributes", {}),
        trace_id=spans[0].trace_id,
        parent_span_id=spans[-1].span_id,
    )
    return [call, *spans]


def batches(calls, *, size=4000, seed=1, ordinary=4, batch_spans=BATCH_SPANS, attributes=lambda number: {}):
    """Export requests that hold this many LLM calls in all."""
    spans = []
    for number, text in enumerate(texts(calls, size, seed)):
        spans += trace(text, ordinary, attributes=attributes(number))
        if len(spans) >= batch_spans or number == calls - 1:
            yield request(spans)
            spans = []
