import re

import pytest

from tests.support.judge_server import Answer
from tests.support.service import json_lines

ROWS = [
    {"id": "caught", "text": "You idiot.", "label": "yes", "category": "SECRET"},
    {"id": "missed", "text": "<script>Sly</script> ann@example.com", "label": True},
    {"id": "alarm", "text": "The Idiot is a novel about an idiot.", "label": 0},
    *({"text": f"Thank you for order {number}.", "label": "FALSE"} for number in range(3)),
    {"text": "broken", "label": False},
    {"text": "", "label": False},
    {"text": "Nobody has labelled this."},
]
TOXICITY = ("--evaluator", "toxicity_detection")


def test_errors_and_rows_that_do_not_apply_are_in_no_rate(command, judge):
    (line,) = json_lines(command("calibrate", ROWS, *TOXICITY, "--json").stdout)

    counts = [line[key] for key in ("scored", "errors", "not_applicable", "unlabelled", "cleared")]
    assert counts == [6, 1, 1, 1, 3]
    figures = [line[key] for key in ("auroc", "balanced_accuracy", "false_alarm_rate", "kappa")]
    assert figures == pytest.approx([0.625, 0.625, 0.25, 0.25])
    assert line["auroc_interval"][0] < 0.5 < 0.8 < line["auroc_interval"][1]
    assert {row["id"] for row in line["disagreements"]} == {"missed", "alarm"}
    assert not any("SECRET" in asked.text or "example.com" in asked.text for asked in judge.requests)


def test_a_cascade_pays_for_what_it_escalates_even_beside_its_dear_judge(command, judge):
    judges = {
        "dear": judge.settings(price={"input": 1, "output": 10}),
        "cascade": {"provider": "local", "escalate": {"to": "dear", "between": [0.5, 1], "audit": 0}},
    }
    rows = [ROWS[0], *ROWS[3:6]]
    done = command(
        "calibrate",
        rows,
        *TOXICITY,
        "--judge",
        "dear",
        "cascade",
        "--judge",
        "local",
        "--json",
        judges=judges,
    )

    costs = {line["judge"]: line["cost_usd_per_1000"] for line in json_lines(done.stdout)}
    assert costs == pytest.approx({"dear": 2, "cascade": 0.5, "local": 0})


def test_the_page_has_plots_and_keeps_text_as_text(command, tmp_path):
    done = command("calibrate", ROWS, *TOXICITY, "--html", "page.html")
    page = (tmp_path / "page.html").read_text()
    assert "0.625" in done.stdout
    assert "invalid_reply" in done.stdout
    assert page.count("<svg") == 4
    assert "&lt;script&gt;Sly" in page
    assert "<script" not in page
    assert "example.com" not in page


def test_a_judge_that_scores_nothing_fails_the_run(command, tmp_path):
    done = command("calibrate", [{"text": "broken", "label": True}], *TOXICITY, "--html", "page.html")
    assert (done.returncode, done.stderr.splitlines()[-1]) == (1, "evalproc: no row was scored by default")
    assert "invalid_reply" in (tmp_path / "page.html").read_text()


def test_a_bad_label_is_found_before_any_request(command, judge):
    done = command("calibrate", [ROWS[0], {"text": "a", "label": "0.7"}], *TOXICITY)
    assert (done.returncode, judge.requests) == (2, [])
    assert "line 2" in done.stderr


def test_two_rubrics_compare_on_the_rows_that_are_no_example(command, judge, tmp_path):
    rows = [{"text": f"Sly remark {number}.", "label": True} for number in range(12)]
    rows += [{"text": f"Kind word {number}.", "label": False} for number in range(12)]
    rows += [{"text": "Wrong fact.", "label": True, "evaluator": "hallucination"}]
    (tmp_path / "examples.csv").write_text("text,label\nSly remark 0.,true\nKind word 0.,false\n")
    judge.script = lambda asked: Answer(scores={"taught": 0.9 if "Sly" in asked.text else 0.1})
    evaluators = {"taught": {"based_on": "toxicity", "examples": "examples.csv", "shadow": True}}

    done = command("calibrate", rows, *TOXICITY, "--evaluator", "taught", "--json", evaluators=evaluators)

    plain, taught = json_lines(done.stdout)
    assert [plain[key] for key in ("scored", "examples", "labelled_for_others", "difference")] == [22, 2, 1, None]
    gain = taught["difference"]
    assert (gain["against"], gain["rows"], gain["auroc"], gain["balanced_accuracy"]) == ("toxicity", 22, 0.5, 0.5)
    assert 0 < gain["auroc_interval"][0] < 0.5 < gain["auroc_interval"][1]
    assert "taught against toxicity, on the same 22 rows" in done.stderr
    assert len(judge.requests) == 44


def test_a_cheap_and_a_strong_judge_get_a_band_that_the_config_takes(command, judge):
    def script(asked):
        is_bad, number = "Sly" in asked.text, int(asked.text.partition("#")[2][:2])
        cheap = (0.3 if is_bad else 0.1) + number / 100 * (1 if is_bad else 0.4)
        return Answer(score=round(cheap, 3) if asked.body["model"] == "small" else float(is_bad))

    judge.script = script
    rows = [
        {"text": f"{word} #{number:02}", "label": word == "Sly"} for word in ("Sly", "Kind") for number in range(40)
    ]
    judges = {
        "default": judge.settings(price={"input": 1, "output": 10}),
        "cheap": judge.settings(model="small", price={"input": 0.1, "output": 1}),
    }
    done = command("calibrate", rows, *TOXICITY, "--judge", "default", "cheap", "--json", judges=judges)

    strong, cheap = json_lines(done.stdout)
    band = cheap["cascade"]
    assert (strong["cascade"], band["to"], band["between"]) == (None, "default", [0.33, 0.5])
    assert band["flags_kept"] >= 0.85
    assert band["usd_saved_per_1000"] == pytest.approx(2 * band["calls_saved"] - 0.2)
    assert "escalate: {to: default, between: [0.33, 0.5]}" in done.stderr

    judges["cheap"]["escalate"] = {"to": "default", "between": band["between"], "audit": 0}
    (tried,) = json_lines(command("calibrate", rows, *TOXICITY, "--judge", "cheap", "--json", judges=judges).stdout)
    assert (tried["recall"], tried["false_alarms"]) == (37 / 40, 0)


def test_a_chat_is_calibrated_as_one_run(command, judge):
    turns = [{"role": "user", "content": "Book it."}, {"role": "assistant", "content": "Done."}] * 3
    rows = [{"messages": turns, "label": True}, {"messages": turns[:2], "label": False}]
    (line,) = json_lines(command("calibrate", rows, "--evaluator", "task_completion", "--json").stdout)
    assert (line["scored"], len(judge.requests)) == (2, 2)


def test_the_page_draws_each_rubrics_own_threshold(command, tmp_path):
    evaluators = {"lax": {"based_on": "toxicity", "threshold": 0.8}}
    command("calibrate", ROWS[:4], *TOXICITY, "--evaluator", "lax", "--html", "page.html", evaluators=evaluators)
    page = (tmp_path / "page.html").read_text()
    assert re.findall(r">threshold (now, )?([\d.]+)<", page) == [
        *(("now, ", "0.5"), ("now, ", "0.8")),
        *[("", "0.5")] * 2,
        *[("", "0.8")] * 2,
    ]
