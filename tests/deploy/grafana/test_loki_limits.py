"""Loki's default limits: 15 labels, 256 KB a line, and 128 entries or 64 KB of metadata."""

import pytest

from tests.support import loki
from tests.support.judge_server import Answer
from tests.support.service import Service, write_config
from tests.support.spans import llm_span, request
from tests.support.tools import wait_for


@pytest.mark.parametrize("mode", ["logs", "events"])
@pytest.mark.parametrize("letter", ["x", "😀"])
def test_the_largest_record_stays_inside_them(tmp_path, sink, judge, mode, letter):
    long = f"{letter} " * 10 + letter * 20_000
    exported = [f"app.attribute_{number}" for number in range(32)]
    judge.script = lambda asked: Answer(score=0.9, explanation=long)
    config = {
        "judges": {"default": judge.settings("openai")},
        "contexts": {f"policy-of-a-team-{number}": {"text": f"Fact {number}."} for number in range(1000)},
        "rules": [
            {
                "name": f"answers-for-the-enterprise-customers-of-the-region-and-product-numbered-{number}",
                "contexts": [f"policy-of-a-team-{number}"],
            }
            for number in range(1000)
        ],
        "export": sink.settings() | {"mode": mode, "attributes": exported, "content": "all"},
    }
    on_span = [*exported, "gen_ai.request.model", "gen_ai.response.id", "gen_ai.conversation.id"]
    on_resource = ["service.namespace", "service.version", "deployment.environment.name", "k8s.pod.name"]
    with Service(write_config(tmp_path, config)) as service:
        span = llm_span(attributes=dict.fromkeys(on_span, long))
        service.send(request([span], long, dict.fromkeys(on_resource, long)))
        wait_for(lambda: len(sink.records) == 3, "the records")
    stored = [entry for sent, _ in sink.attempts for entry in loki.entries(sent)]
    for entry in stored:
        assert "app_attribute_31" in entry.metadata
        assert "evalproc_case" in entry.metadata or "evalproc.case" in entry.line
        assert set(entry.stream) == set(loki.INDEXED)
        assert max(len(value.encode()) for value in entry.stream.values()) <= 2048
        assert len(entry.line.encode()) <= 256_000
        assert len(entry.metadata) <= 128
        assert sum(len(f"{name}{value}".encode()) for name, value in entry.metadata.items()) <= 64_000
    # Loki takes entries of one stream with the same time and line for copies, and `events` have no line.
    assert len({(entry.time_ns, entry.line) for entry in stored}) == 3
