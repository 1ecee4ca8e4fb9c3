"""What waits for its trace or session: attributes from a root span, runs and conversations."""

import asyncio
import json
import os
import tempfile
import time
from copy import deepcopy
from pathlib import Path

from opentelemetry.proto.trace.v1.trace_pb2 import Span

from bench.driving import encoded, running, wait_for_records
from bench.interfaces import against_plain
from bench.pipeline import judged
from bench.workload import BATCH_SPANS, batches, texts, trace
from evalproc.queue.protocol import TRACES
from tests.read.building import said
from tests.support.agent_traces import asks, at, long_run, model_call, root_span, told
from tests.support.intake import intake
from tests.support.spans import key_values, llm_span, request, span

RUNS = {"target": "run", "evaluators": ["task_completion"]}
CONVERSATIONS = {"target": "conversation", "evaluators": ["resolution"]}


def _with_tenants(calls, later):
    """Only the root has the tenant. If it comes `later`, so do the other spans above the call."""
    held = []
    for batch in batches(calls):
        spans = batch.resource_spans[0].scope_spans[0].spans
        for each in spans:
            each.attributes.extend(key_values({} if each.parent_span_id else {"tenant": "t0"}))
        above = [it for it in spans if not it.name.startswith("chat")]
        yield request([*held, *(it for it in spans if it.name.startswith("chat"))]) if later else batch
        held = above if later else []
    yield request(held)


def root_attributes(stand_ins, calls=10_000):
    config = {"rules": [{"match": {"attributes.tenant": "t0"}}]}
    cases = {
        f"A rule on a root span's attribute, the root {name}": lambda later=later: (
            config,
            _with_tenants(calls, later),
            {},
        )
        for name, later in (("in the call's batch", False), ("in a later batch", True))
    }
    return against_plain(stand_ins, cases, calls)


def _of_many_services(calls, services):
    batch = request([])
    for number, text in enumerate(texts(calls)):
        batch.MergeFrom(request(trace(text), service=f"s{number * 7 % services}"))
        if number % 100 == 99:
            yield batch
            batch = request([])


def many_services(stand_ins, calls=10_000, services=1000):
    rules = [
        {"match": {"service": f"s{number}", **more}, "evaluators": [evaluator]}
        for number in range(services)
        for evaluator, more in (
            ("hallucination", {}),
            ("bias", {"model": "gpt-test"}),
            ("toxicity", {"provider": "openai"}),
        )
    ]
    config = stand_ins.config() | {"rules": [*rules, {"match": {"service": "shop"}}]}
    plain = judged(stand_ins, stand_ins.config(), batches(calls), calls)["rate"]
    ruled = judged(stand_ins, config, _of_many_services(calls, services), calls)["rate"]
    yield f"{len(rules):,} rules, {services:,} services mixed in each batch", f"{plain / ruled:.2f}x the plain CPU"


def _runs(count, steps):
    spans, template = [], [Span(**each) for each in long_run(steps)]
    for number in range(count):
        run, trace_id = deepcopy(template), os.urandom(16)
        for each in run:
            each.trace_id = trace_id
        [reply] = [pair.value for pair in run[-2].attributes if pair.key == "gen_ai.output.messages"]
        reply.string_value = reply.string_value.replace("All", trace_id.hex())  # so that no cache helps
        spans += run
        if len(spans) >= BATCH_SPANS or number == count - 1:
            yield request(spans)
            spans = []


def runs(stand_ins, count=3000):
    bodies = list(encoded(_runs(count, 10)))
    with running(stand_ins.config() | {"rules": [RUNS]}) as service:
        stand_ins.reset()
        service.send(encoded(_runs(100, 10)))
        wait_for_records(stand_ins, 100)
        with service.measured() as cost:
            service.send(bodies)
            wait_for_records(stand_ins, 100 + count)
    yield "Ten-step runs, from spans to records", f"{count / cost.cpu:,.0f} per CPU-second"
    (short_cpu, short_bytes), (long_cpu, long_bytes) = (asyncio.run(_cost_of_run(steps)) for steps in (10, 100))
    yield (
        "A run of 100 steps against one of 10, reading aside",
        f"{long_cpu / short_cpu:.1f}x the CPU, {long_bytes / short_bytes:.1f}x the queue's bytes",
    )


async def _cost_of_run(steps):
    """From the request to the queued job."""
    count = 5000 // steps
    requests = list(_runs(count, steps))
    with tempfile.TemporaryDirectory() as folder:
        async with intake(Path(folder), rules=[RUNS]) as service:
            readings = {id(each): service.planner.reader.spans(each) for each in requests}
            service.planner.reader.spans = lambda each, _: readings.pop(id(each))
            started = time.process_time()
            await service.send(*requests)
            await service.until(lambda: _has_jobs(service, count))
            cpu = time.process_time() - started
            stored = await service.stored(TRACES, "jobs.default")
    return cpu / count, sum(len(delivery.body) for delivery in stored) / count


async def _has_jobs(service, count):
    return any(status.lane == "jobs.default" and status.backlog >= count for status in await service.queue.status())


def _turns(count):
    spans = []
    for number, text in enumerate(texts(count)):
        root = span("POST /chat", {"session.id": f"session-{number}"})
        ids = {"trace_id": root.trace_id, "parent_span_id": root.span_id}
        spans += llm_span(text.answer, text.prompt, system=text.context, **ids), root
        if len(spans) >= 500 or number == count - 1:
            yield request(spans)
            spans = []


def conversations(stand_ins, count=100_000):
    config = stand_ins.config() | {"rules": [CONVERSATIONS], "join": {"conversation_idle": "1h"}}
    with running(config) as service:
        service.send(encoded(_turns(count)))
        while service.services[0].metric("evalproc_open", lane="sessions") < count:
            time.sleep(1)
        yield f"{count:,} open conversations of 4 KB", f"{service.megabytes():.0f} MB at the peak"


def _spans_of_chat(messages):
    """A trace for each of the user's turns, and a call for each of the model's."""
    session, history, trace_id = os.urandom(8).hex(), [], b""
    for number, message in enumerate(messages):
        text = message.get("content") or ""
        tools = [
            (it["function"]["name"], it["function"]["arguments"], it["id"]) for it in message.get("tool_calls") or ()
        ]
        turn = asks(*tools, lead_in=text) if tools else said(message["role"], text)
        if message["role"] == "user":
            trace_id = os.urandom(16)
            last = next((it for it in range(number + 1, len(messages)) if messages[it]["role"] == "user"), 10**4)
            yield Span(**root_span(attributes={"session.id": session}, trace_id=trace_id) | at(10 * number, 10 * last))
        elif message["role"] == "assistant" and trace_id:
            yield Span(**model_call(f"c{number}", 10 * number, 10 * number + 5, history, turn, trace_id=trace_id))
        history = [*history, told(text, message.get("tool_call_id")) if message["role"] == "tool" else turn]


def conversation_bytes(stand_ins):
    """On the file that BENCH_CHATS names: JSON Lines of `messages` in OpenAI's format, such as τ-bench's."""
    if "BENCH_CHATS" not in os.environ:
        yield "Conversations against their calls", "set BENCH_CHATS to a file of chats"
        return
    chats = [json.loads(line)["messages"] for line in Path(os.environ["BENCH_CHATS"]).read_bytes().splitlines()]
    spans = [list(_spans_of_chat(chat)) for chat in chats]
    bodies = list(encoded(map(request, spans)))
    calls = sum(1 for chat in spans for each in chat if each.parent_span_id)
    each_call = [{"target": target, "evaluators": ["instruction_following"]} for target in ("answer", "tool_calls")]
    sent = []
    for rules, records in ((each_call, calls), ([CONVERSATIONS], len(chats))):
        with running(stand_ins.config() | {"rules": rules, "join": {"conversation_idle": 5}}) as service:
            stand_ins.reset()
            service.send(bodies)
            sent.append(wait_for_records(stand_ins, records)["request_bytes"])
    yield (
        f"{len(chats)} conversations against their {calls:,} calls",
        f"1/{sent[0] / sent[1]:.1f} of the bytes to the judge",
    )
