import json

import pytest
from msgspec import structs
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest

from evalproc.config.export import ExportSettings
from evalproc.emit.counting import count_results
from evalproc.emit.encoding import encode_request
from evalproc.emit.record import evaluator_version, records
from evalproc.emit.sinks.lines import readable_line
from evalproc.model import (
    Attribution,
    Content,
    Context,
    Evaluator,
    Example,
    Failure,
    Job,
    NotApplicable,
    Origin,
    Score,
)
from evalproc.support import counts
from tests.support.sink import attributes_of, flat_records

EVALUATOR = Evaluator(id="hallucination", prompt="Find invented claims.", threshold=0.6)
BY = Attribution("openai", "luna", "luna-2027", 0.002)
JOB = Job(
    judge="default",
    evaluators=(EVALUATOR,),
    content=Content(answer="the judged answer"),
    origin=Origin(b"t" * 16, b"s" * 8, start_ns=1_800_000_000_500_000_000, model="gpt", response_id="r1", session="c1"),
    contexts=(Context("policy", "the ground truth"),),
    rules=("support",),
    sample_rates={"hallucination": 0.25},
    resource=(("service.name", "shop"),),
    attributes={"app.tenant": "acme", "error.type": "the span's own"},
)


def record_of(outcome, job=JOB, **export):
    [record] = records(job, [outcome], ExportSettings(**export))
    return record


@pytest.mark.parametrize("mode", ["logs", "events"])
def test_a_score_in_both_modes(mode):
    record = record_of(Score(EVALUATOR, 0.9, "contradiction", "It says 14, not 5.", BY))
    request = ExportLogsServiceRequest.FromString(encode_request([record], mode))
    [flat] = flat_records(request)
    assert len(flat.pop("evalproc.result.id")) == 32
    assert flat.pop("evalproc.evaluator.version")
    assert [context.partition("@")[0] for context in flat.pop("evalproc.contexts")] == ["policy"]
    assert flat == {
        "trace_id": "74" * 16,
        "span_id": "73" * 8,
        "severity": "WARN",
        "service.name": "shop",
        "container.name": "evalproc-records",
        "event.name": "gen_ai.evaluation.result",
        "gen_ai.evaluation.name": "hallucination",
        "gen_ai.evaluation.score.value": 0.9,
        "gen_ai.evaluation.score.label": "fail",
        "gen_ai.evaluation.explanation": "It says 14, not 5.",
        "gen_ai.response.id": "r1",
        "gen_ai.request.model": "gpt",
        "gen_ai.conversation.id": "c1",
        "evalproc.verdict": "yes",
        "evalproc.classification": "contradiction",
        "evalproc.sample_rate": 0.25,
        "evalproc.source": "auto",
        "evalproc.threshold": 0.6,
        "evalproc.rules": ["support"],
        "evalproc.span.time": "2027-01-15T08:00:00.500000Z",
        "evalproc.truncated": False,
        "evalproc.judge.provider": "openai",
        "evalproc.judge.model": "luna-2027",
        "evalproc.judge.cost_usd": 0.002,
        "app.tenant": "acme",
    }
    [log] = request.resource_logs[0].scope_logs[0].log_records
    assert log.time_unix_nano == log.observed_time_unix_nano == record.time_ns
    if mode == "logs":
        assert (log.event_name, set(attributes_of(log))) == ("", {"event.name", "app.tenant"})
    else:
        assert (log.event_name, log.HasField("body")) == ("gen_ai.evaluation.result", False)


def test_a_score_at_the_threshold_passes():
    record = record_of(Score(EVALUATOR, 0.6, "none", ""))
    assert (record.label, record.fields["evalproc.verdict"], record.severity) == ("pass", "no", "INFO")


def test_nothing_but_a_score_looks_like_one():
    failure = record_of(Failure(EVALUATOR, "invalid_reply", "not JSON"))
    skipped = record_of(NotApplicable(EVALUATOR, "No evidence."))
    assert (failure.severity, failure.fields["error.type"]) == ("ERROR", "invalid_reply")
    assert "gen_ai.evaluation.score.label" not in failure.fields
    assert (skipped.label, skipped.fields["gen_ai.evaluation.explanation"]) == (
        "not_applicable",
        "No evidence.",
    )
    for record in (failure, skipped):
        assert record.fields.keys().isdisjoint(
            {"gen_ai.evaluation.score.value", "evalproc.verdict", "evalproc.judge.cost_usd"}
        )


def test_a_repeat_has_the_same_id_and_nothing_else_does():
    def result_id(outcome, **changes):
        return record_of(outcome, structs.replace(JOB, **changes)).fields["evalproc.result.id"]

    score = Score(EVALUATOR, 0.1, "none", "Fine.", BY)
    assert result_id(score) == result_id(
        Score(EVALUATOR, 0.9, "other", "Not fine.", structs.replace(BY, model="moved"))
    )
    others = [
        result_id(score),
        result_id(Failure(EVALUATOR, "timeout", "", BY)),
        result_id(structs.replace(score, evaluator=structs.replace(EVALUATOR, threshold=0.5))),
        result_id(structs.replace(score, evaluator=structs.replace(EVALUATOR, prompt="Other."))),
        result_id(structs.replace(score, by=structs.replace(BY, requested_model="sol"))),
        result_id(structs.replace(score, by=structs.replace(BY, judge="second"))),
        result_id(score, target="run"),
        result_id(score, target="conversation", turns=1),
        result_id(score, target="conversation", turns=2),
        result_id(score, source="manual"),
        result_id(score, origin=Origin(b"t" * 16, b"x" * 8)),
    ]
    assert len(set(others)) == len(others)


def test_records_carry_no_judged_text_and_explanations_can_be_left_out():
    text = json.dumps(record_of(Score(EVALUATOR, 0.9, "x", "a quotation"), explanations=False).flat())
    assert not any(secret in text for secret in ("judged answer", "ground truth", "quotation"))


def test_an_explanation_cannot_command_the_terminal():
    line = readable_line(record_of(Score(EVALUATOR, 0.9, "x", "one\x1b[2J\ntwo")))
    assert line.endswith("one\\x1b[2J two\n")


def test_the_version_covers_about_and_examples_and_is_otherwise_as_released():
    example = Example((("answer", "Five days."),), has_problem=True)
    changes = [{}, {"about": "prompt"}, {"examples": (example,)}, {"examples": (structs.replace(example, note="No."),)}]
    versions = [evaluator_version(structs.replace(EVALUATOR, **each), "luna") for each in changes]
    assert (versions[0], len(set(versions))) == ("e7ea080624cb", 4)


def test_a_run_and_a_conversation_say_what_they_are():
    def said(**changes):
        found = record_of(Score(EVALUATOR, 0, "none", ""), structs.replace(JOB, **changes)).fields
        return [found.get(f"evalproc.{name}") for name in ("target", "incomplete", "turns")]

    assert said(target="run") == ["run", False, None]
    assert said(target="conversation", incomplete=True, turns=3) == ["conversation", True, 3]


def test_one_record_counts_the_answer_and_a_shadow_counts_in_no_metric():
    shadow = Evaluator(id="candidate", shadow=True, replaces="hallucination")
    job = structs.replace(JOB, counted_by="hallucination", target="run", origin=Origin(service="counted"))
    made = records(job, [Score(shadow, 1, "none", ""), Score(EVALUATOR, 0, "none", "")], ExportSettings())
    said = [[each.fields.get(f"evalproc.{name}") for name in ("shadow", "replaces", "count")] for each in made]
    assert said == [[True, "hallucination", None], [None, None, 1]]
    assert "evalproc.count" not in record_of(Failure(EVALUATOR, "timeout", ""), job).fields
    runs, failures = counts.subjects.values["run",], counts.records.values["fail",]
    count_results(made)
    assert (counts.subjects.values["run",], counts.records.values["fail",]) == (runs + 1, failures)
    assert "candidate" not in {labels[1] for labels in counts.results_weighted.values}
