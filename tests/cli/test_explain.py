import gzip

import pytest

from evalproc.cli.explain import explain
from tests.support.captures import CAPTURES, RUN_CAPTURES, case
from tests.support.otlp_json import to_json
from tests.support.planning import LANGUAGE_MODEL
from tests.support.service import json_lines, run, write_config
from tests.support.spans import llm_span, request, span


@pytest.mark.parametrize("capture", CAPTURES, ids=lambda capture: capture.name)
def test_every_capture_comes_out_as_expected(capture, capfd):
    explain(*capture.files, json=True)
    lines = json_lines(capfd.readouterr().out)
    keys = ("trace_id", "span_id", "model", "prompt", "answer", "retrieved", "tool_calls")
    assert {line["span_id"]: [*map(line.get, (*keys, "system_prompt", "skipped"))] for line in lines} == {
        call["span_id"]: [*map(call.get, (*keys, "system", "why_not"))] for call in capture.calls
    }
    assert len(lines) == len(capture.calls)


WHOLES = {
    "judges": {"default": LANGUAGE_MODEL},
    "rules": [{"target": "run", "evaluators": ["looping"]}, {"target": "conversation"}],
    "export": {"attributes": ["app.tenant", "enduser.id"]},
}


def explained(capfd, folder, files, config):
    explain(*files, config=write_config(folder, config), json=True)
    return json_lines(capfd.readouterr().out)


@pytest.mark.parametrize("capture", RUN_CAPTURES, ids=lambda capture: capture.name)
def test_every_run_and_conversation_comes_out_as_expected(capture, capfd, tmp_path):
    lines = explained(capfd, tmp_path, capture.files, WHOLES)
    runs = [line for line in lines if line["target"] == "run"]
    for line, expected in zip(runs, capture.runs, strict=True):
        if "agent_trace_id" not in expected:
            assert [line[key] for key in ("trace_id", "span_id", "attributes")] == [
                expected[key] for key in ("trace_id", "root_span_id", "root_attributes")
            ]
        assert (line["prompt"], line["answer"], line["evaluators"]) == (
            expected["request"],
            expected["answer"],
            ["looping"],
        )
        assert expected["session"] in (None, line["session"])
        assert sorted((it["name"], it["error"]) for it in line["tools"]) == sorted(
            (it["name"], it["error"]) for it in expected["tools"]
        )
    if len(runs) > 1 and (session := capture.runs[0]["session"]):
        [conversation] = [line for line in lines if line["target"] == "conversation"]
        assert conversation["session"] == session
        assert conversation["turns"] == [{key: it[key] for key in ("trace_id", "prompt", "answer")} for it in runs]


def test_an_opt_out_on_the_root_holds_for_the_call_and_its_run(capfd, tmp_path):
    rules = [{}, *WHOLES["rules"], {"name": "out", "match": {"attributes.app.no_review": True}, "exclude": True}]
    lines = explained(capfd, tmp_path, [case("opt-out-on-root")], WHOLES | {"rules": rules})
    assert {(line["skipped"], "out" in line["rules"]) for line in lines} == {("excluded", True)}
    assert {"answer", "run"} <= {line["target"] for line in lines}


def test_it_shows_a_folder_that_has_no_file_for_the_call(tmp_path, traces, capfd):
    (tmp_path / "tiers").mkdir()
    (tmp_path / "tiers" / "gold.md").write_text("Free returns.")
    contexts = {"hours": {"text": "From nine."}, "tier": {"dir": "tiers", "key": "attributes.tier"}}
    config = write_config(tmp_path, {"contexts": contexts, "rules": [{"contexts": ["hours", "tier"]}]})
    explain(traces, config=config)
    assert "hours, tier (not found: no file, and attributes.tier is 'free')" in capfd.readouterr().out


@pytest.fixture
def traces(tmp_path):
    file = tmp_path / "traces.json.gz"
    spans = [span(), llm_span("Hi\x1b[2J ann@corp.test", attributes={"tier": "free"}), llm_span("")]
    file.write_bytes(gzip.compress(to_json(request(spans))))
    return file


def test_it_says_why_a_rule_did_or_did_not_match(tmp_path, traces):
    config = {
        "judges": {"default": LANGUAGE_MODEL},
        "contexts": {"hours": {"text": "Open from nine."}},
        "rules": [
            {"name": "all", "contexts": ["hours"]},
            {"name": "gold", "match": {"attributes.tier": "gold"}},
        ],
    }
    file = write_config(tmp_path, config)
    judged, empty = json_lines(run("explain", traces, "-c", file, "--json").stdout)
    assert judged["answer"].endswith("ann@corp.test")
    assert (judged["rules"], judged["contexts"]) == (["all"], ["hours"])
    assert judged["evaluators"] == ["hallucination", "bias", "toxicity"]
    assert judged["unmatched"] == {"gold": "attributes.tier equals 'gold': it is 'free'"}
    assert 300 < judged["estimated_tokens"] < 1500
    assert (empty["skipped"], empty["evaluators"]) == ("no_content", [])

    text = run("explain", traces, "-c", file).stdout
    assert "gold: attributes.tier equals 'gold': it is 'free'" in text
    assert empty["advice"] in text
    assert "Spans: 3. To be judged: 1. Skipped: 1 not_a_call, 1 no_content." in text
    assert "\x1b" not in text
    assert not (tmp_path / ".evalproc").exists()


def test_a_broken_file_gets_its_name_and_line(tmp_path):
    file = tmp_path / "broken.json"
    file.write_bytes(to_json(request([llm_span()])) + b'\n{"resourceSpans": [}\n')
    done = run("explain", file, "--json")
    assert (done.returncode, done.stdout) == (2, "")
    assert "broken.json" in done.stderr
    assert ":2" in done.stderr or "line 2" in done.stderr
