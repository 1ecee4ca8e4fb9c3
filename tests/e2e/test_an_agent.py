"""Agent, Collector with the shipped snippet, two receivers, Kafka, two workers: all real but the models."""

import json
import os
import subprocess
import sys
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

from tests.deploy.shipped import with_snippet
from tests.deploy.test_collector import QUICK_RETRY, own_config
from tests.e2e.balancer import balancer
from tests.faults.calls import NAME, wait_until_shared
from tests.support.tools import free_port, wait_for

SESSIONS = {f"session-{number}": f"tenant-{number % 3}" for number in range(8)}
RULES = [
    {"target": "run", "match": {"service": "order-agent"}, "evaluators": ["task_completion", "looping"]},
    {"target": "conversation", "evaluators": ["resolution"]},
    {"evaluators": ["toxicity"]},
    {"match": {"attributes.app.tenant": "private"}, "exclude": True},
]


def test_runs_and_conversations_survive_the_death_of_a_receiver(tmp_path, services, judge, sink, kafka):
    doomed = services.start(
        role="receiver",
        queue={"kafka": kafka.settings(partitions=4)},
        rules=RULES,
        join={"settle": 3, "conversation_idle": 2},  # the Collector's retries arrive in any order
        export=sink.settings() | {"attributes": ["app.tenant"]},
    )
    survivor = services.another(role="receiver")
    workers = [services.another(role="worker") for _ in range(2)]
    address = f"127.0.0.1:{free_port()}"
    with ExitStack() as stack:
        both = stack.enter_context(balancer(doomed.grpc, survivor.grpc))
        stack.enter_context(with_snippet(tmp_path / "collector", own_config(address), QUICK_RETRY, endpoint=both))
        environment = {"OTEL_SERVICE_NAME": "order-agent", "OTEL_EXPORTER_OTLP_ENDPOINT": f"http://{address}"}
        command, pipe = [sys.executable, Path(__file__).with_name("agent.py")], subprocess.PIPE
        app = stack.enter_context(subprocess.Popen(command, env=os.environ | environment, stdin=pipe, stdout=pipe))

        def ask(tenant, session, text):
            app.stdin.write(json.dumps([tenant, session, text]).encode() + b"\n")
            app.stdin.flush()
            return tuple(json.loads(app.stdout.readline()))

        def turn(number):
            return {name: ask(tenant, name, f"Where is {name}-{number}") for name, tenant in SESSIONS.items()}

        def records(evaluator):
            return [record for record in sink.records if record[NAME] == evaluator]

        for lane, sharers in (
            ("traces", [doomed, survivor]),
            ("sessions", [doomed, survivor]),
            ("jobs.default", workers),
        ):
            wait_until_shared(sharers, lane)
        ask("private", "session-private", "Where is my secret")
        turns = [turn(0)]
        wait_for(lambda: len(records("looping")) >= len(SESSIONS), "the first runs")
        turns.append(turn(1))
        doomed.kill()
        turns.append(turn(2))

        def whole():
            return [record for record in records("resolution") if record["evalproc.turns"] == 3]

        wait_for(lambda: len(whole()) >= len(SESSIONS), "the whole conversations")
        wait_for(lambda: len(sink.records) - len(records("resolution")) >= 9 * len(SESSIONS), "the other records")

    def identity(record):
        return record["trace_id"], record["span_id"], record["gen_ai.conversation.id"], record["app.tenant"]

    runs = Counter((*ids, name, SESSIONS[name]) for each in turns for name, ids in each.items())
    assert Counter(map(identity, records("task_completion"))) == Counter(map(identity, records("looping"))) == runs
    assert Counter(map(identity, whole())) == Counter((*ids, name, SESSIONS[name]) for name, ids in turns[2].items())
    answers = Counter((record["trace_id"], record["app.tenant"]) for record in records("toxicity"))
    assert answers == Counter((trace_id, tenant) for trace_id, _, _, tenant in runs)
    assert not any(record.get("evalproc.incomplete") for record in sink.records)
    assert not any("secret" in asked.text for asked in judge.requests)
    conversations = [asked.text for asked in judge.requests if asked.evaluators == ["resolution"]]
    for name in SESSIONS:
        assert any(all(f"Order {name}-{number} is in" in text for number in range(3)) for text in conversations)
