import json
import re
from functools import partial
from html import unescape

import pytest

from evalproc.cli.compare import compare
from evalproc.cli.report import report
from evalproc.report.pages import report_page
from evalproc.support.errors import InputError
from tests.report.records import record, summarise, write
from tests.report.traffic import is_after, traffic, written
from tests.support.browser import chromium
from tests.support.service import run

HOSTILE = '"><img src=x onerror=alert(1)>[red]{{7*7}}\x1b[2J\u202e'
AS_SHOWN = '"><img src=x onerror=alert(1)>[red]{{7*7}}\\x1b[2J\\u202e'
# Opens the page in frames as wide as a phone and a laptop, and writes down what the browser made of it.
INSPECTOR = """<iframe src="report.html" width="390"></iframe><iframe src="report.html" width="1280"></iframe>
<script>onload = () => document.body.textContent = JSON.stringify([...document.querySelectorAll("iframe")].map(
  ({contentDocument: page, contentWindow: view}) => ({
    text: page.body.innerText,
    foreign: page.querySelectorAll("img, script").length,
    requests: view.performance.getEntriesByType("resource").length,
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    plots: [...page.querySelectorAll("svg")].map(plot => plot.getBoundingClientRect().height),
  })))</script>"""


@pytest.fixture
def records(tmp_path):
    everywhere = dict.fromkeys(("service", "model", "judge_model", "classification", "prompt", "answer"), HOSTILE)
    return write(
        tmp_path,
        *(record(minute=minute, cost=0.5) for minute in range(3)),
        record("fail", HOSTILE, explanation=HOSTILE + "long" * 500, minute=30, span=1, **everywhere),
        record("pass", f"shadow {HOSTILE}", span=1, shadow=True),
        record("error", error_type=HOSTILE, error_message=HOSTILE),
        record("fail", "manual_feedback", source="feedback", classification="negative", service=HOSTILE),
    )


def test_the_terminal_shows_both_views_and_obeys_no_text(records):
    shown = run("report", records).stdout
    for expected in (
        r"Pass rate +75.0%",
        r"Judge cost +\$1.50",
        r"toxicity +100% +43.8–100.0% +3 +0 +1",
        r"up to 0.5 +3 █",
    ):
        assert re.search(expected, shown), shown
    assert f"Prompt  {AS_SHOWN}\n    Answer  {AS_SHOWN}" in shown
    assert not re.search("[\x1b\u202e]", shown)


def test_json_is_alone_on_standard_output(records, tmp_path):
    done = run("report", records, "--json", "--evaluator", "toxicity", "--html", tmp_path / "report.html")
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    assert [line["kind"] for line in lines] == ["overview", "evaluator", "service", "model", "judge"]
    assert "<h2" in (tmp_path / "report.html").read_text()


def test_mistakes_exit_with_2_and_spare_the_records(records, tmp_path):
    before = records.read_text()
    for arguments, cause in (
        ([records, "--html", records], "would overwrite"),
        ([records, "--html", tmp_path / "no" / "page.html"], "a folder that exists"),
        (["missing.jsonl"], "missing.jsonl: No such file"),
        ([], "export.file"),
    ):
        done = run("report", *arguments, cwd=tmp_path)
        assert (done.returncode, done.stdout) == (2, "")
        assert cause in done.stderr
    assert records.read_text() == before


@pytest.fixture
def releases(tmp_path):
    def rename(call, _):
        call[HOSTILE] = HOSTILE if call.pop("app.tenant") == "acme" else "other"

    failing = lambda call: 0.6 if is_after(call) and call[HOSTILE] == HOSTILE else 0.05  # noqa: E731
    return written(tmp_path, traffic(1, failing, answers=1500, evaluators=(HOSTILE, "bias"), change=rename))


def in_a_browser(folder):
    """What a phone and a laptop make of report.html."""
    (folder / "inspector.html").write_text(INSPECTOR)
    done = chromium(folder / "inspector.html", "--allow-file-access-from-files", "--dump-dom")
    assert "CONSOLE" not in done.stderr
    return json.loads(unescape(re.search("<body>(.*)</body>", done.stdout, re.S)[1]))


def test_compare_names_the_cause_in_words_and_on_a_page_and_exits_with_1(releases, tmp_path):
    done = run(
        "compare", releases, "--before", "version=1.0", "--after", "version=2.0", "--html", tmp_path / "report.html"
    )
    sentence = f"{AS_SHOWN} got worse where {AS_SHOWN} is {AS_SHOWN}: from "
    assert (done.returncode, f"1. {sentence}" in done.stdout) == (1, True), done.stdout + done.stderr
    assert not re.search("[\x1b\u202e]", done.stdout)
    for seen in in_a_browser(tmp_path):
        assert sentence in seen["text"]
        assert (seen["foreign"], seen["requests"], seen["overflow"], len(seen["plots"])) == (0, 0, 0, 3)


def test_compare_says_when_it_has_not_searched_every_attribute(tmp_path):
    def add_keys(call, chance):
        call[f"sparse.{chance.randrange(300)}"] = "x"

    file = written(tmp_path, traffic(1, lambda _: 0.05, answers=1000, change=add_keys))
    done = run("compare", file, "--before", "version=1.0", "--after", "version=2.0", "--html", tmp_path / "page.html")
    for text in (done.stderr, (tmp_path / "page.html").read_text()):
        assert "Only the first 200 attributes were searched" in text


def test_compare_as_json_exits_with_0_when_things_got_better(releases):
    done = run("compare", releases, "--before", "service.version=2.0", "--after", "service.version=1.0", "--json")
    unchanged, better, cause = map(json.loads, done.stdout.splitlines())
    assert (done.returncode, unchanged["significant"], better["significant"]) == (0, False, True)
    assert 0 < better["interval"][0] < better["after"] - better["before"] < better["interval"][1]
    assert (cause["kind"], cause["evaluator"], cause["where"], cause["worse"]) == (
        "cause",
        HOSTILE,
        {HOSTILE: HOSTILE},
        False,
    )


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({}, "give either"),
        ({"before": ("version=1.0",), "at": "1h"}, "give either"),
        ({"before": ("1.0",), "after": ("2.0",)}, "--before takes KEY=VALUE"),
        ({"before": ("version=1",), "after": ("version=2.0",)}, "no record has version=1; they have 1.0, 2.0"),
        ({"before": ("verson=1.0",), "after": ("verson=2.0",)}, "did you mean 'version'"),
        ({"before": ("version=1.0",), "after": ("service=shop",)}, "on both sides"),
        ({"at": "2030-01-01"}, "no scores on the side 'after'"),
    ],
)
def test_compare_says_what_is_wrong_with_its_options(releases, options, cause):
    with pytest.raises(InputError, match=cause):
        compare(releases, **options)


def test_the_page_in_a_real_browser(records, tmp_path):
    run("report", records, "--html", tmp_path / "report.html").check_returncode()
    for seen in in_a_browser(tmp_path):
        assert f"Answer\n{AS_SHOWN}" in seen["text"]
        assert re.search(r"Pass rate\s+75.0%", seen["text"])
        assert seen["text"].count(AS_SHOWN) >= 8
        assert (seen["foreign"], seen["requests"], seen["overflow"]) == (0, 0, 0)
        assert len(seen["plots"]) == 5
        assert min(seen["plots"]) > 10


@pytest.mark.parametrize(
    "only",
    [
        record(),
        record("error"),
        record("not_applicable"),
        record(source="feedback"),
        record("fail", shadow=True),
        record("fail", target="conversation"),
        {"gen_ai.evaluation.name": "bare", "gen_ai.evaluation.score.label": "fail"},
        record(span_time="0001-01-01T00:00:00Z"),
    ],
)
def test_a_page_needs_only_one_record(tmp_path, only):
    page = report_page(summarise([write(tmp_path, only)], worst_shown=5), recent=5)
    assert " evaluated" in page
    assert not re.search(r"\b(None|nan)\b", page)


@pytest.mark.parametrize("command", [report, partial(compare, at="2026-03-01T10:02")])
def test_no_page_overwrites_the_config(records, tmp_path, command):
    (config := tmp_path / "shop.yaml").write_text(f"export: {{file: {records.name}}}")
    with pytest.raises(InputError, match="would overwrite"):
        command(config=config, html=config)
