import gzip

import pytest

from evalproc.cli.explain import explain
from tests.support.captures import CAPTURES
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
