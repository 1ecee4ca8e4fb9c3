import pytest

from evalproc.cli.evaluators import evaluators
from evalproc.evaluators.catalogue import built_in
from tests.support.judge_server import Answer
from tests.support.planning import LANGUAGE_MODEL
from tests.support.service import json_lines, run, write_config
from tests.support.sink import DOWN

RULES = [{"name": "shop", "match": {"service": "shop"}, "sample_rate": 0.001}]


def problems(done):
    return {line["check"].split()[0]: line["problem"] for line in json_lines(done.stdout)}


def test_it_runs_the_configs_tests_with_no_key_or_broker(tmp_path):
    tests = [
        {
            "call": {"service": "shop"},
            "expect": {"rules": ["shop"], "evaluators": ["bias", "toxicity", "hallucination"]},
        },
        {"name": "wrong", "call": {"service": "other"}, "expect": {"rules": ["shop"], "skipped": "excluded"}},
    ]
    config = {
        "judges": {"default": {"provider": "openai"}},
        "queue": {"kafka": {"bootstrap_servers": "127.0.0.1:1"}},
    }
    done = run("validate", "-c", write_config(tmp_path, config | {"rules": RULES, "tests": tests}))
    assert done.returncode == 1
    assert done.stdout.splitlines()[1:3] == [
        "ok    test 1",
        "FAIL  test 2 (wrong): rules: expected [shop], got []; skipped: expected excluded, got no_rule",
    ]


def test_it_finds_the_config_here_and_says_what_is_not_judged(tmp_path):
    write_config(tmp_path, {"evaluators": {"short": {"check": {"max_length": 9}}}})
    done = run("validate", cwd=tmp_path)
    assert done.returncode == 0
    assert "not judged: short" in done.stdout


def test_connect_tries_the_queue_the_judges_and_the_sink(tmp_path, judge, sink):
    config = write_config(tmp_path, {"judges": {"default": judge.settings("openai")}, "export": sink.settings()})
    done = run("validate", "--connect", "--json", "-c", config)
    assert (done.returncode, problems(done)) == (0, dict.fromkeys(["config", "queue", "judge", "sink"]))
    assert (len(judge.requests), sink.records) == (1, [])

    judge.script = lambda _: Answer(fault="bad_key")
    sink.fault = lambda _: DOWN
    kafka = {"EVALPROC_QUEUE__KAFKA__BOOTSTRAP_SERVERS": "127.0.0.1:1"}
    done = run("validate", "--connect", "--json", "-c", config, env=kafka)
    found = problems(done)
    assert (done.returncode, found["config"], found["sink"]) == (1, None, "UNAVAILABLE")
    assert "unauthorized" in found["judge"]
    assert "127.0.0.1:1" in found["queue"]


@pytest.mark.parametrize(
    "arguments",
    [["validate", "-c", "missing.yaml"], ["serve", "--role", "boss"], ["explain"], ["evaluators", "nope"]],
)
def test_bad_usage_exits_with_2_and_writes_nothing_to_standard_output(tmp_path, arguments):
    done = run(*arguments, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert "Traceback" not in done.stderr


def test_evaluators_lists_judges_and_rules_and_shows_what_is_sent(tmp_path):
    evaluators = {"tone": {"prompt": "Flag pushy answers."}, "bias": {"enabled": False}}
    rules = [{"name": "sales", "evaluators": ["tone"]}]
    config = write_config(tmp_path, {"judges": {"mine": LANGUAGE_MODEL}, "evaluators": evaluators, "rules": rules})
    rows = {row["id"]: row for row in json_lines(run("evaluators", "--json", "-c", config).stdout)}
    assert rows.keys() == {*built_in(), "tone"}
    assert [rows["tone"][key] for key in ("custom", "enabled", "judges", "rules")] == [
        True,
        None,
        ["mine"],
        ["sales"],
    ]
    assert (rows["bias"]["enabled"], rows["toxicity"]["enabled"], rows["toxicity"]["rules"]) == (
        False,
        True,
        [],
    )
    assert "sales" in run("evaluators", "-c", config).stdout
    assert "Flag pushy answers." in run("evaluators", "tone", "-c", config).stdout


def test_an_evaluator_that_the_judge_cannot_take_is_shown_as_such(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    evaluators("task_completion")
    assert "Nothing is sent: it needs a language model." in capsys.readouterr().out
