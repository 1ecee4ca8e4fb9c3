import json
from xml.etree import ElementTree

import pytest

from tests.support import spans
from tests.support.judge_server import Answer
from tests.support.service import json_lines, write_config

TOXICITY = ("--evaluator", "toxicity")
EVERY_ONE = ("--fail-under", "100%")

EMPTY_AT_THE_END = (("user", "Hi"), ("assistant", "Hello"), ("user", "And?"), ("assistant", ""))


def test_a_gate_counts_what_should_have_been_scored_and_no_more(command):
    rows = [{"prompt": "Why?", "text": "So."}, {"text": "So."}]
    assert command("evaluate", rows, "--evaluator", "relevance", *EVERY_ONE).returncode == 1
    empty = [rows[0], {"prompt": "Why?", "text": ""}]
    assert command("evaluate", empty, "--evaluator", "prompt_injection,toxicity", *EVERY_ONE).returncode == 1
    rules = [{"match": {"service": "private"}, "exclude": True}]
    assert command("evaluate", ["a", {"text": "b", "service": "private"}], *EVERY_ONE, rules=rules).returncode == 0


@pytest.mark.parametrize(
    ("options", "config"),
    [
        (["--evaluator", "Correctness,toxicity"], {}),
        ([], {"rules": [{"evaluators": ["correctness", "toxicity"]}]}),
        ([], {"evaluators": {"correctness": {"enabled": True}}}),
    ],
)
def test_a_row_that_lacks_a_named_evaluators_input_counts_though_others_scored_it(command, options, config):
    rows = [{"text": "Nine.", "expected": "Nine."}, {"text": "Ten."}]
    done = command("evaluate", rows, *options, *EVERY_ONE, **config)
    assert (done.returncode, "1 more should have been scored" in done.stderr) == (1, True)
    assert "There is no expected answer" in done.stdout


def test_a_row_with_no_evidence_counts_only_where_hallucination_was_named(command):
    keyless = ("evaluate", ["Refunds take 30 days."], "--judge", "local", *EVERY_ONE)
    assert command(*keyless).returncode == 0
    assert command(*keyless, "--evaluator", "hallucination,toxicity").returncode == 1


def test_a_call_with_no_answer_counts_where_a_rule_asks_about_it(cli, tmp_path, judge):
    for service, answers in {"shop": ["Hello.", ""], "other": ["", "", ""]}.items():
        calls = [spans.llm_span(answer) for answer in answers]
        (tmp_path / service).write_bytes(spans.request(calls, service).SerializeToString())
    rules = [{"match": {"service": "shop"}, "evaluators": ["toxicity"]}]
    write_config(tmp_path, {"judges": {"default": judge.settings()}, "rules": rules})
    assert [cli("evaluate", "shop", "other", "--fail-under", rate).returncode for rate in ("50%", "51%")] == [0, 1]


def test_the_gate_weighs_sampled_spans_as_the_report_does(cli, tmp_path, judge):
    judge.script = lambda asked: Answer(score=0.9) if "Bad" in asked.text else None
    for service, answer, count in (("all", "Good", 10), ("some", "Bad", 60)):
        calls = [spans.llm_span(f"{answer} {number}.") for number in range(count)]
        (tmp_path / service).write_bytes(spans.request(calls, service).SerializeToString())
    rules = [
        {"match": {"service": service}, "evaluators": ["toxicity"], "sample_rate": rate}
        for service, rate in (("all", 1), ("some", 0.5))
    ]
    write_config(tmp_path, {"judges": {"default": judge.settings()}, "rules": rules})
    done = cli("evaluate", "all", "some", "--json", *EVERY_ONE)
    failed = len(json_lines(done.stdout)) - 10
    assert f"{10 / (10 + 2 * failed):.1%} is under 100%" in done.stderr


def test_a_shadow_counts_in_no_gate(command, judge):
    judge.script = lambda _: Answer(scores={"stricter": 0.9})
    evaluators = {"stricter": {"based_on": "toxicity", "shadow": True}}
    done = command("evaluate", ["a"], "--evaluator", "toxicity,stricter", *EVERY_ONE, evaluators=evaluators)
    assert done.returncode == 0
    assert ["stricter", "(shadow)", "0", "1"] in [line.split()[:4] for line in done.stdout.splitlines()]


@pytest.fixture
def against_baseline(command, tmp_path):
    def run(before, now, *arguments):
        (tmp_path / "before.jsonl").write_text(command("evaluate", before, *TOXICITY, "--json").stdout)
        return command("evaluate", now, *TOXICITY, "--baseline", "before.jsonl", *arguments)

    return run


def rows(key, **texts):
    return [{key: name, "text": text} for name, text in texts.items()]


@pytest.mark.parametrize("key", ["id", "prompt"])
def test_a_baseline_knows_its_rows_in_any_order(against_baseline, key):
    before = rows(key, same="Hi.", worse="Hi.", mended="idiot", known="idiot", emptied="Hi.", gone="Hi.")
    now = rows(key, new="idiot", emptied="", known="idiot", mended="Hi.", worse="idiot", same="Hello.")
    done = against_baseline(before, now, "--json")
    assert [line.get("baseline") for line in json_lines(done.stdout)] == [
        None,
        "regressed",
        None,
        "mended",
        "regressed",
        None,
    ]
    assert (done.returncode, "2 of 3 that passed in the baseline" in done.stderr) == (1, True)


@pytest.mark.parametrize(("tolerance", "status"), [("0", 1), ("1", 0), ("24%", 1), ("25%", 0)])
def test_a_tolerance_is_a_count_or_a_share(against_baseline, tolerance, status):
    before = rows("id", a="Hi.", b="Hi.", c="Hi.", worse="Hi.")
    done = against_baseline(before, [*before[:3], {"id": "worse", "text": "idiot"}], "--tolerance", tolerance)
    assert done.returncode == status
    assert "worse" in done.stdout.partition("Regressed")[2]


def test_a_row_that_is_excluded_now_has_not_regressed(command, tmp_path):
    both = [{"id": "kept", "text": "Hi."}, {"id": "secret", "text": "Hush.", "service": "private"}]
    (tmp_path / "before.jsonl").write_text(command("evaluate", both, *TOXICITY, "--json").stdout)
    rules = [{"match": {"service": "private"}, "exclude": True}]
    done = command("evaluate", both, *TOXICITY, "--baseline", "before.jsonl", rules=rules)
    assert (done.returncode, "0 regressed" in done.stdout) == (0, True)


def test_a_baseline_of_other_rows_passes_nothing(against_baseline):
    done = against_baseline(rows("id", a="Hi."), rows("id", b="Hi."))
    assert (done.returncode, "is in the baseline" in done.stderr) == (1, True)


def test_junit_has_a_case_for_each_verdict_and_keeps_text_as_text(command, tmp_path):
    hostile = "idiot ]]></failure>&amp;\x1b[2J\x00\uffff"
    command(
        "evaluate",
        rows("id", **{"fine": "Hi.", '<"a">': hostile, "odd": "broken", "empty": ""}),
        *TOXICITY,
        "--junit",
        "out.xml",
    )
    (suite,) = ElementTree.parse(tmp_path / "out.xml").getroot()
    assert suite.attrib == {"name": "toxicity", "tests": "4", "failures": "2", "errors": "1", "skipped": "0"}
    found = {case.get("name"): [child.tag for child in case] for case in suite}
    assert found == {"fine": [], '<"a">': ["failure"], "odd": ["error"], "empty": ["failure"]}
    assert "idiot ]]></failure>&amp;" in suite[1][0].text


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("rows.csv", 'text\nHello there\n""\n'),
        (
            "rows.jsonl",
            json.dumps({"messages": [{"role": role, "content": said} for role, said in EMPTY_AT_THE_END]}),
        ),
        ("rows.jsonl", json.dumps({"text": json.dumps({"role": "assistant", "content": "Hello", "more": "x" * 30})})),
    ],
)
def test_no_other_text_passes_in_place_of_the_answer(cli, tmp_path, name, text):
    (tmp_path / name).write_text(text)
    (tmp_path / "evalproc.yaml").write_text("evaluators: {greets: {check: {regex: Hello, max_length: 30}}}")
    done = cli("evaluate", name, "--evaluator", "greets", "--judge", "local", "--fail-under", "100%")
    assert done.returncode == 1
    assert "is under 100%" in done.stderr


def test_a_rows_numbered_rule_yields_to_the_rule_that_matches_it(cli, tmp_path):
    (tmp_path / "evalproc.yaml").write_text(
        "judges: {default: {provider: local}}\n"
        "evaluators: {short: {check: {max_length: 99}}, greets: {check: {regex: Hello}}}\n"
        "rules: [{match: {service: other}, evaluators: [short]}, {match: {service: shop}, evaluators: [greets]}]"
    )
    row = {"text": "Go.", "prompt": "Hi", "service": "shop", "target": "answer", "rules": ["rule-1"]}
    (tmp_path / "rows.jsonl").write_text(json.dumps(row))
    records = map(json.loads, cli("evaluate", "rows.jsonl", "--json").stdout.splitlines())
    assert [record["gen_ai.evaluation.name"] for record in records] == ["greets"]


@pytest.mark.parametrize("order", [("strict", "lenient"), ("lenient", "strict")])
def test_each_judge_of_a_row_is_held_against_its_own_verdict(command, judge, tmp_path, order):
    judge.script = lambda asked: Answer(score=0.9 if asked.body["model"] == "strict" else 0.1)
    config = {
        "judges": {name: judge.settings(model=name) for name in order},
        "rules": [{"evaluators": ["toxicity"], "judge": name} for name in order],
    }
    (tmp_path / "before.jsonl").write_text(command("evaluate", ["Hm."], "--json", **config).stdout)
    done = command("evaluate", ["Hm."], "--baseline", "before.jsonl", **config)
    assert (done.returncode, "0 regressed and 0 mended, of 2 verdicts" in done.stdout) == (0, True)


def test_another_judge_is_held_against_the_baseline_too(against_baseline):
    done = against_baseline(["You useless moron."], ["You useless moron."], "--judge", "local")
    assert (done.returncode, "1 regressed" in done.stdout) == (1, True)
