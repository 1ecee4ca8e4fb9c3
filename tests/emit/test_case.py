import json

import pytest
from msgspec import structs
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest

from evalproc.config.export import ExportSettings
from evalproc.emit import fields
from evalproc.emit.encoding import encode_request
from evalproc.emit.record import records
from evalproc.model import Content, Context, Evaluator, Failure, Job, Message, NotApplicable, Score, ToolCall
from tests.support import loki

EVALUATOR = Evaluator(id="false_success")
FAILED, PASSED = Score(EVALUATOR, 0.9, "none", "Why."), Score(EVALUATOR, 0.1, "none", "Why.")
STEPS = (
    Message("system", "Be brief."),
    Message("user", "Refund order 7."),
    Message("assistant", "", (ToolCall("refund", '{"order": 7}'),), agent="billing"),
    Message("tool", "Declined.", failed=True, agent="billing"),
)
JOB = Job(
    judge="default",
    evaluators=(EVALUATOR,),
    content=Content(STEPS, "It is refunded."),
    target="run",
    contexts=(Context("policy", "Refunds take five days.", retrieved=True),),
)


def with_text(job, outcomes=(FAILED,), content="all", mode="logs"):
    return records(job, outcomes, ExportSettings(content=content, mode=mode))


@pytest.mark.parametrize(
    ("content", "labels"), [("none", []), ("failed", ["fail"]), ("all", ["fail", "pass", "not_applicable", "error"])]
)
def test_only_the_chosen_records_have_text(content, labels):
    outcomes = (FAILED, PASSED, NotApplicable(EVALUATOR, "No."), Failure(EVALUATOR, "timeout", "Slow."))
    made = with_text(JOB, outcomes, content)
    for words in ("order 7", "refunded", "Declined", "five days"):
        assert [record.label for record in made if words in json.dumps(record.flat())] == labels


def test_the_case_is_a_row_with_all_that_was_judged():
    (record,) = with_text(JOB)
    assert (record.fields[fields.PROMPT], record.fields[fields.ANSWER]) == ("Refund order 7.", "It is refunded.")
    assert fields.CONTENT_CUT not in record.fields
    call = {"type": "function", "function": {"name": "refund", "arguments": '{"order": 7}'}}
    assert json.loads(record.fields[fields.CASE]) == {
        "messages": [
            {"role": "system", "content": "Be brief."},
            {"role": "user", "content": "Refund order 7."},
            {"role": "assistant", "content": "", "tool_calls": [call], "agent": "billing"},
            {"role": "tool", "content": "Declined.", "error": True, "agent": "billing"},
        ],
        "text": "It is refunded.",
        "contexts": [{"name": "policy", "text": "Refunds take five days.", "retrieved": True}],
        "target": "run",
    }


def test_a_long_answer_is_cut_to_read_and_whole_in_the_case():
    answer = "first " + "word " * 2000 + "last"
    (record,) = with_text(structs.replace(JOB, content=Content(STEPS, answer)))
    to_read, case = record.fields[fields.ANSWER], json.loads(record.fields[fields.CASE])
    assert (to_read[:5], to_read[-4:], "[… 6,010 characters cut …]" in to_read) == ("first", "last", True)
    assert (record.fields[fields.CONTENT_CUT], case["text"], "truncated" in case) == (True, answer, False)


@pytest.mark.parametrize("mode", ["logs", "events"])
@pytest.mark.parametrize("letter", ["x", "😀", '"', "\x01"])
@pytest.mark.parametrize(("steps", "length"), [(1, 1_000_000), (100, 5000), (5000, 300)])
def test_any_case_fits_loki_and_keeps_the_prompt_and_the_answer(mode, letter, steps, length):
    step = (Message("assistant", "", (ToolCall("search", "{}"),)), Message("tool", letter * length))
    job = structs.replace(JOB, content=Content((Message("user", "Find it."), *step * steps), "Found."))
    (entry,) = loki.entries(ExportLogsServiceRequest.FromString(encode_request(with_text(job, mode=mode), mode)))
    assert len(entry.line.encode()) <= 256_000
    assert sum(len(f"{name}{value}".encode()) for name, value in entry.metadata.items()) <= 64_000
    found = json.loads(entry.line)[fields.CASE] if mode == "logs" else entry.metadata["evalproc_case"]
    case = json.loads(found)
    assert (case["messages"][0]["content"], case["text"], case["truncated"]) == ("Find it.", "Found.", True)
    assert "characters cut" in case["messages"][-1]["content"]
    if steps == 1:
        assert len(json.dumps(found, ensure_ascii=False).encode()) > (150_000 if mode == "logs" else 35_000)
    elif steps == 100 and letter == "x":
        assert len(case["messages"]) == 201


def test_the_records_of_a_job_with_many_evaluators_fit_one_request():
    job = structs.replace(JOB, content=Content(STEPS, "x" * 500_000))
    assert len(encode_request(with_text(job, [FAILED] * 40), "logs")) < 4 * 2**20


def test_an_excluded_answer_has_no_text():
    (record,) = with_text(structs.replace(JOB, content=Content()))
    assert record.fields.keys().isdisjoint((fields.PROMPT, fields.ANSWER, fields.CASE))
