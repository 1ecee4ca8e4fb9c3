import pytest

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
    assert (done.returncode, done.stderr.strip()) == (1, "evalproc: no row was scored by default")
    assert "invalid_reply" in (tmp_path / "page.html").read_text()


def test_a_bad_label_is_found_before_any_request(command, judge):
    done = command("calibrate", [ROWS[0], {"text": "a", "label": "0.7"}], *TOXICITY)
    assert (done.returncode, judge.requests) == (2, [])
    assert "line 2" in done.stderr
