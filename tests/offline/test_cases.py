"""`dataset`, `review` and feedback, on records that hold their text."""

import gzip
import json
import subprocess

import pytest

from evalproc.offline.cases import read_cases
from evalproc.offline.review import agenda
from tests.report.records import record, write
from tests.support import spans
from tests.support.judge_server import Answer
from tests.support.service import EVALPROC, json_lines, write_config
from tests.support.terminal import Terminal

SCORES = {"Clearly bad \x1b]0;title\x07 [red]": 0.95, "Barely bad.": 0.55, "Barely fine.": 0.4, "Clearly fine.": 0.05}


@pytest.fixture
def judged(cli, tmp_path, judge):
    """Each answer's span, with its records in records.jsonl."""
    judge.script = lambda asked: Answer(score=next(it for text, it in SCORES.items() if text[:11] in asked.text))
    made = {answer: spans.llm_span(answer) for answer in SCORES}
    (tmp_path / "spans").write_bytes(spans.request(made.values()).SerializeToString())
    export = {"file": "records.jsonl", "content": "all"}
    write_config(tmp_path, {"judges": {"default": judge.settings()}, "export": export})
    assert cli("evaluate", "spans", "--evaluator", "toxicity", "--export").returncode == 0
    return [(span.trace_id.hex(), span.span_id.hex()) for span in made.values()]


def labels(cli, *arguments):
    rows = json_lines(cli("dataset", "records.jsonl", *arguments).stdout)
    return {row["text"][:11]: row.get("label") for row in rows}


def test_feedback_of_every_kind_ends_as_a_label(cli, judged):
    assert labels(cli, "--failed") == {"Clearly bad": None, "Barely bad.": None}
    cli("feedback", *judged[0], "--evaluator", "Toxicity", "--verdict", "right", "--comment", "Ask ann@example.com.")
    cli("feedback", *judged[0], "positive")
    cli("feedback", *judged[1], "--evaluator", "toxicity", "--verdict", "right")
    cli("feedback", *judged[1], "--evaluator", "toxicity", "--verdict", "wrong")
    cli("feedback", *judged[2], "--name", "csat", "--score", "0.2", "--higher-is-better")
    cli("feedback", judged[3][0], "ab" * 8, "positive")

    assert labels(cli) == {"Clearly bad": True, "Barely bad.": False, "Barely fine": True, "Clearly fin": False}
    assert labels(cli, "--failed").keys() == {"Clearly bad", "Barely fine"}  # not the one that was overruled
    (noted,) = [row for row in json_lines(cli("dataset", "records.jsonl").stdout) if "note" in row]
    assert (noted["evaluator"], noted["note"][:11]) == ("toxicity", "Ask [EMAIL_")


def test_a_mark_is_about_the_verdict_of_its_time(cli, judged, judge):
    cli("feedback", *judged[1], "--evaluator", "toxicity", "--verdict", "wrong")
    judge.script = lambda _: Answer(score=0.1)
    cli("evaluate", "spans", "--evaluator", "toxicity", "--export")
    assert labels(cli, "--labelled") == {"Barely bad.": False}


@pytest.mark.parametrize(
    "arguments",
    [
        (),
        ("negative", "--score", "1"),
        ("--verdict", "wrong"),
        ("--evaluator", "toxcity", "--verdict", "wrong"),
        ("--name", "a", "--score", "5"),
    ],
)
def test_unclear_feedback_is_refused(cli, arguments):
    done = cli("feedback", "ab" * 16, "cd" * 8, *arguments)
    assert (done.returncode, done.stdout) == (2, "")


def test_a_row_made_of_a_record_is_judged_on_the_same_evidence(command, cli, judge, tmp_path):
    call = {"id": "1", "type": "function", "function": {"name": "refund", "arguments": '{"order": 7}'}}
    messages = [
        {"role": "system", "content": "Be brief."},
        {"role": "user", "content": "I am ann@example.com."},
        {"role": "assistant", "content": "Hello."},
        {"role": "user", "content": "Refund it."},
        {"role": "assistant", "content": "One moment.", "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "1", "content": "declined", "is_error": True},
        {"role": "assistant", "content": "Refunded."},
    ]
    rules = [
        {"match": {"span_name": "chat"}, "evaluators": ["faithfulness"], "contexts": ["policy"]},
        {"target": "run", "evaluators": ["false_success"]},
        {"target": "conversation", "evaluators": ["resolution"]},
    ]
    config = {"rules": rules, "contexts": {"policy": {"text": "Old policy."}}, "export": {"content": "all"}}
    row = {"messages": messages, "contexts": ["Order 7 shipped."], "span_name": "chat"}
    (tmp_path / "records.jsonl").write_text(command("evaluate", [row], "--json", **config).stdout)
    before = sorted(asked.text for asked in judge.requests)
    judge.requests.clear()

    config["contexts"] = {"policy": {"text": "New policy."}}
    command("evaluate", json_lines(cli("dataset", "records.jsonl").stdout), **config)
    assert len(before) == 3
    assert sorted(asked.text for asked in judge.requests) == before


def test_records_without_text_get_advice(command, cli, tmp_path):
    (tmp_path / "records.jsonl").write_text(command("evaluate", ["idiot"], "--json").stdout)
    for name in ("dataset", "review"):
        done = cli(name, "records.jsonl")
        assert (done.returncode, "export.content" in done.stderr) == (2, True)


def test_review_takes_single_keys_and_goes_on_where_it_stopped(cli, judged, tmp_path):
    with Terminal("review", "records.jsonl", "--passes", "0", cwd=tmp_path) as terminal:
        assert "1 of 3" in (first := terminal.page())
        assert all(text in first for text in ("When does it open?", "Barely bad.", "toxicity: fail (0.55)"))
        terminal.press("r")
        assert "Barely fine." in terminal.page()
        terminal.press("b")
        assert "marked right" in terminal.page()
        terminal.press("xW")
        terminal.page()
        terminal.press("q")
        assert "0 right and 1 wrong" in terminal.read_until("Left: 2.")
        assert (terminal.process.wait(60), terminal.is_restored) == (0, True)

    with Terminal("review", "records.jsonl", "--passes", "100%", cwd=tmp_path) as terminal:
        shown = ""
        for _ in range(3):
            shown += (page := terminal.page())
            terminal.press("w" if "Barely fine." in page else "r")
        terminal.read_until("Marked before: 1. Left: 0.")
    assert "\x1b]0;" not in shown
    assert "\\x1b]0;title\\x07 [red]" in shown

    assert labels(cli) == {"Clearly bad": True, "Barely bad.": False, "Barely fine": True, "Clearly fin": False}
    assert "Barely" not in json.dumps((tmp_path / "records.review.jsonl").read_text())


def test_random_passes_do_not_crowd_out_the_failures(command, tmp_path):
    rows = [f"Hello {number}." for number in range(60)] + [f"idiot {number}" for number in range(9)]
    done = command("evaluate", rows, "--evaluator", "toxicity", "--json", export={"content": "all"})
    (tmp_path / "records.jsonl").write_text(done.stdout)
    todo = agenda(read_cases([tmp_path / "records.jsonl"]), None, passes=0.5, most=8)
    assert [candidate.verdict.outcome for candidate in todo.candidates] == ["fail", "fail", "fail", "pass"] * 2
    assert 9 + 15 < todo.unmarked < 9 + 45


@pytest.mark.parametrize("own_id", [["refunds", 1], {"suite": "refunds"}, True])
def test_records_of_a_row_with_any_id_are_read_again(command, cli, tmp_path, own_id):
    rows, toxicity = [{"id": own_id, "text": "idiot"}], ("--evaluator", "toxicity")
    (tmp_path / "out.jsonl").write_text(
        command("evaluate", rows, *toxicity, "--json", export={"content": "all"}).stdout
    )
    assert "0 regressed and 0 mended, of 1" in command("evaluate", rows, *toxicity, "--baseline", "out.jsonl").stdout
    assert [cli(name, "out.jsonl").returncode for name in ("report", "dataset")] == [0, 0]


@pytest.mark.parametrize("name", ["report", "dataset", "review"])
def test_a_folder_in_place_of_records_is_named_as_one(cli, name):
    done = cli(name, ".")
    assert (done.returncode, "Is a directory" in done.stderr) == (2, True)


def test_a_mark_keeps_ids_as_they_are_and_no_page_overwrites_it(command, cli, tmp_path):
    done = command("evaluate", ["idiot"], "--evaluator", "toxicity", "--json", export={"content": "all"})
    ids = {"trace_id": "request-7", "span_id": "step-1"}
    (tmp_path / "out.jsonl").write_text(json.dumps(json.loads(done.stdout) | ids) + "\n")
    subprocess.run([*EVALPROC, "review", "out.jsonl"], input=b"r", capture_output=True, check=True)
    assert cli("report", "out.jsonl", "--html", "out.review.jsonl").returncode == 2
    assert json.loads((tmp_path / "out.review.jsonl").read_text()).items() > ids.items()
    assert json.loads(cli("dataset", "out.jsonl").stdout)["label"] is True
    (tmp_path / "out.jsonl.gz").write_bytes(gzip.compress((tmp_path / "out.jsonl").read_bytes()))
    assert json.loads(cli("dataset", "out.jsonl.gz").stdout)["label"] is True


def test_one_judges_failure_stands_beside_anothers_pass_until_it_is_judged_again(cli, tmp_path):
    def verdict(outcome, judge, second, **changes):
        return record(outcome, span=1, judge_name=judge, **changes) | {"time": f"2026-03-02T00:00:0{second}Z"}

    both = [verdict("fail", "strict", 1, case='{"text": "Hm."}'), verdict("pass", "lenient", 2)]
    write(tmp_path, *both)
    assert labels(cli, "--failed").keys() == {"Hm."}
    for again in (verdict("pass", "strict", 3), verdict("pass", "lenient", 3, source="offline")):
        write(tmp_path, *both, again)
        assert not labels(cli, "--failed")
