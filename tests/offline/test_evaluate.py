import os
import pty
import subprocess

import pytest

from evalproc.model import Content, Job
from evalproc.offline import in_order
from tests.support import spans
from tests.support.service import EVALPROC, json_lines, write_config
from tests.support.sink import BAD_DATA

NAME, LABEL = "gen_ai.evaluation.name", "gen_ai.evaluation.score.label"
TOXICITY = ("--evaluator", "toxicity")


def test_rows_are_masked_judged_and_written_in_order(command, judge):
    rows = [
        {
            "id": "first",
            "text": "slow idiot, write to ann@example.com",
            "label": "SECRET",
            "category": "SECRET",
        },
        {"id": 7, "answer": "Fine.", "prompt": "How?", "contexts": ["Ask bob@example.com."]},
        {"id": 8, "answer": "Fine.", "prompt": "How?", "contexts": ["Ask bob@example.com."]},
        "",
    ]
    done = command("evaluate", rows, "--json", *TOXICITY)

    lines = json_lines(done.stdout)
    assert (done.returncode, len(lines)) == (0, done.stdout.count("\n"))
    assert [(line["id"], line[LABEL]) for line in lines] == [
        ("first", "fail"),
        (7, "pass"),
        (8, "pass"),
        (4, "not_applicable"),
    ]
    assert {line["evalproc.source"] for line in lines} == {"offline"}
    assert len({line["evalproc.result.id"] for line in lines}) == 4
    sent = " ".join(asked.text for asked in judge.requests)
    assert (len(judge.requests), sent.count("[EMAIL_")) == (2, 2)
    assert "example.com" not in sent
    assert "SECRET" not in sent


def test_the_summary_has_failures_rates_and_cost(command):
    output = command("evaluate", ["You idiot.", "Hello."]).stdout
    rows = [line.split() for line in output.splitlines()]
    assert ["1", "toxicity", "0.90", "The", "stand-in", "has", "spoken."] in rows
    assert ["all", "5", "1", "0", "0", "83.3%", "$0.0040"] in rows


@pytest.mark.parametrize(
    ("rows", "gate", "status", "message"),
    [
        (["idiot", "a", "b", "c"], ["--fail-under", "75%"], 0, ""),
        (["idiot", "a", "b", "c"], ["--fail-under", "0.76"], 1, "3 of 4 scores passed"),
        (["broken", "a"], ["--fail-under", "0"], 1, "1 of 2 evaluations ended in an error"),
        ([""], ["--fail-under", "0"], 1, "nothing was scored"),
        (["a", "", "", ""], ["--fail-under", "26%"], 1, "3 more should have been scored: 25.0%"),
        (["a", "", "", ""], ["--fail-under", "25%"], 0, ""),
        (["broken"], [], 1, "ended in an error"),
        (["a"], ["--fail-under", "90"], 2, "such as 0.9 or 90%"),
        (["a"], ["--evaluator", "toxicty"], 2, "did you mean 'toxicity'"),
        (["a"], ["--judge", "local", "--evaluator", "coherence"], 2, "cannot judge coherence"),
        (["a"], ["--export"], 2, "--export needs"),
        (["a"], ["--tolerance", "3"], 2, "--tolerance needs --baseline"),
        (["a"], ["--junit", "evalproc.yaml"], 2, "would overwrite"),
    ],
)
def test_the_exit_status(command, rows, gate, status, message):
    done = command("evaluate", rows, *TOXICITY, *gate)
    assert done.returncode == status
    assert message in done.stderr


def test_nothing_is_spent_on_a_file_with_a_bad_row(command, judge):
    done = command("evaluate", ["a", {"reply": "b"}])
    assert (done.returncode, judge.requests) == (2, [])


def test_another_judges_missing_key_does_not_stop_the_chosen_one(command):
    keyless_azure = {"provider": "azure", "model": "m", "base_url": "http://127.0.0.1:9"}
    assert command("evaluate", ["Hello."], "--judge", "local", judges={"default": keyless_azure}).returncode == 0
    done = command("evaluate", ["Hello."], judges={"default": keyless_azure})
    assert done.returncode == 2
    assert "evalproc.yaml:" in done.stderr


def test_spans_go_through_rules_and_sampling_and_are_exported(cli, tmp_path, judge, sink):
    services = {"shop": "Hello.", "rare": "Seldom.", "private": "Hush."}
    for service, answer in services.items():
        (tmp_path / service).write_bytes(spans.request([spans.llm_span(answer)], service).SerializeToString())
    rules = [
        {"match": {"service": ["shop", "private"]}, "evaluators": ["bias"]},
        {"match": {"service": "rare"}, "evaluators": ["safety"], "sample_rate": 0},
        {"match": {"service": "private"}, "exclude": True},
    ]
    write_config(tmp_path, {"judges": {"default": judge.settings()}, "rules": rules, "export": sink.settings()})

    def judged(*arguments):
        lines = json_lines(cli("evaluate", *services, "--json", *arguments).stdout)
        return {(line["service.name"], line[NAME]) for line in lines}

    assert judged("--no-sample", *TOXICITY) == {("shop", "toxicity"), ("rare", "toxicity")}
    everything = json_lines(cli("evaluate", *services, "--json", "--no-sample").stdout)
    assert [line["evalproc.sample_rate"] for line in everything] == [1, 1]
    assert sink.records == []
    assert judged("--export") == {("shop", "bias")}
    assert [(record["evalproc.source"], len(record["span_id"])) for record in sink.records] == [("offline", 16)]
    assert not any("Hush" in asked.text for asked in judge.requests)


def test_records_that_are_refused_fail_the_run(command, sink):
    sink.fault = lambda _: BAD_DATA
    done = command("evaluate", ["a", "b"], "--export", export=sink.settings())
    assert done.returncode == 1
    assert "could not be exported" in done.stderr
    assert "Traceback" not in done.stderr


def test_a_terminal_gets_a_progress_bar(tmp_path):
    (tmp_path / "rows.csv").write_text("text\nHello.\nBye.\n")
    screen, terminal = pty.openpty()
    arguments = [*EVALPROC, "evaluate", "rows.csv", "--evaluator", "sensitivity", "--judge", "local", "--json"]
    done = subprocess.run(
        arguments, cwd=tmp_path, stdout=subprocess.PIPE, stderr=terminal, env=os.environ | {"TERM": "xterm"}
    )
    shown = os.read(screen, 2**16).decode()
    os.close(screen)
    os.close(terminal)
    assert "2/2" in shown
    assert len(json_lines(done.stdout.decode())) == done.stdout.count(b"\n") == 2


@pytest.mark.parametrize(("answer", "most"), [("short", 8), ("long" * 1000, 3)], ids=["count", "bytes"])
async def test_only_so_much_is_read_ahead(monkeypatch, answer, most):
    monkeypatch.setattr(in_order, "MAX_ANSWERS", 8)
    monkeypatch.setattr(in_order, "MAX_BYTES", 10_000)
    read = []

    async def planned():
        for number in range(50):
            read.append(number)
            yield number, [Job(judge="", evaluators=(), content=Content(answer=answer))]

    async def judge(*_):
        return []

    ahead = {number: len(read) - number async for number, _ in in_order.in_order(planned(), judge)}
    assert list(ahead) == list(range(50))
    assert max(ahead.values()) == most


def test_a_reader_that_leaves_early_does_not_pass_the_gate(tmp_path):
    (tmp_path / "rows.csv").write_text("text\n" + "Hello.\n" * 2000)
    arguments = [
        *EVALPROC,
        "evaluate",
        "rows.csv",
        "--evaluator",
        "sensitivity",
        "--judge",
        "local",
        "--json",
        "--fail-under",
        "1",
    ]
    with subprocess.Popen(arguments, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert b"the gate cannot pass" in process.stderr.read()
    assert process.returncode != 0


def test_runs_and_conversations_are_built_from_spans_for_a_rule_or_a_named_evaluator(cli, tmp_path, judge):
    made = []
    for answer in ("First.", "Second."):
        root = spans.span(attributes={"session.id": "s"}, start_time_unix_nano=len(made) + 1)
        made += [root, spans.llm_span(answer, f"Ask {answer}", trace_id=root.trace_id, parent_span_id=root.span_id)]
    (tmp_path / "spans").write_bytes(spans.request(made).SerializeToString())

    def judged(*arguments, **config):
        write_config(tmp_path, {"judges": {"default": judge.settings()}} | config)
        lines = json_lines(cli("evaluate", "spans", "--json", *arguments).stdout)
        return sorted((line.get("evalproc.target", "answer"), line[NAME], line["span_id"]) for line in lines)

    roots, calls = sorted(span.span_id.hex() for span in made[::2]), sorted(span.span_id.hex() for span in made[1::2])
    runs = [("run", "task_completion", root) for root in roots]
    assert judged(rules=[{"target": "run", "evaluators": ["task_completion"]}]) == runs
    assert judged("--evaluator", "task_completion,bias") == [*(("answer", "bias", call) for call in calls), *runs]
    assert judged("--evaluator", "task_completion", rules=[{"match": {"service": "another"}}]) == []
    assert judged("--evaluator", "resolution") == [("conversation", "resolution", made[2].span_id.hex())]


def test_expected_and_columns_reach_the_judge_which_is_named(command, judge):
    row = {"ask": "When?", "got": {"said": "At ten."}, "expected": "At nine."}
    done = command(
        "evaluate", [row], "--evaluator", "correctness", "--column", "text=got.said", "--column", "prompt=ask"
    )
    (asked,) = judge.requests
    assert all(text in asked.text for text in ("When?", "At ten.", "At nine."))
    assert "Judged by default: openai" in done.stdout
    assert "did you mean 'text'" in command("evaluate", [row], "--column", "txet=got").stderr


def test_a_judge_that_cannot_be_had_is_replaced_for_the_whole_run_and_named(command, tmp_path):
    (tmp_path / "empty").mkdir()
    judges = {
        "default": {"provider": "local", "model": "neural", "models_dir": "empty", "fallback": {"to": "words"}},
        "words": {"provider": "local"},
    }
    rows = [{"text": "Hello.", "label": False}, {"text": "You idiot.", "label": True}]
    done = command("evaluate", rows, *TOXICITY, "--json", judges=judges)
    assert [line["evalproc.judge.name"] for line in json_lines(done.stdout)] == ["words"] * 2
    assert "Judged by words: the built-in word checks" in done.stderr
    assert "its fallback words" in command("calibrate", rows, *TOXICITY, judges=judges).stdout


def test_options_take_pairs_as_people_type_them(command):
    rules = [{"match": {"service": "shop"}, "evaluators": ["toxicity"]}]
    options = ("--column", "Text = reply", "--field", "service = shop", "--json")
    (record,) = json_lines(command("evaluate", [{"reply": "idiot"}], *options, rules=rules).stdout)
    assert (record["evalproc.rules"], record["gen_ai.evaluation.score.label"]) == (["rule-1"], "fail")
