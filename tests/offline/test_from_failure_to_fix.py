"""The story of docs/improving.md, with its own config and command lines, on the real service."""

import json
import re
import shlex

import yaml

from tests.support import spans
from tests.support.service import Service, json_lines, write_config
from tests.support.terminal import Terminal
from tests.support.tools import ROOT, wait_for

PAGE = (ROOT / "docs/improving.md").read_text()
TENANTS, EACH = ("acme", "globex", "initech"), 40


def command_line(start):
    line = re.search(rf"^evalproc ({re.escape(start)}[^>\n]*)", PAGE, re.MULTILINE)[1]
    return shlex.split(line)


def release(version):
    calls = []
    for tenant in TENANTS:
        for order in range(EACH):
            days = 30 if (version, tenant) == ("1.5", "acme") and order % 2 else 14
            prompt = f"I am buyer{order}@example.com. How long does the refund of my order take?"
            attributes = {"app.tenant": tenant}
            calls.append(spans.llm_span(f"Refunds take {days} days.", prompt, attributes=attributes))
    return spans.request(calls, "shop", {"service.version": version})


def test_a_bad_release_is_found_understood_and_kept_from_coming_back(cli, tmp_path):
    config = yaml.safe_load(re.search(r"```yaml\n(.*?)```", PAGE, re.DOTALL)[1])
    records = tmp_path / "records.jsonl"
    with Service(write_config(tmp_path, config | {"judges": {"default": {"provider": "local"}}})) as service:
        for version in ("1.4", "1.5"):
            service.send(release(version))
        total = 2 * len(TENANTS) * EACH
        wait_for(lambda: records.exists() and len(json_lines(records.read_text())) == total, "every record")

    compared = cli(*command_line("compare"), "--json")
    change, cause, *_ = json_lines(compared.stdout)
    assert (compared.returncode, change["significant"], cause["where"]) == (1, True, {"app.tenant": "acme"})

    worst = cli(*command_line("report")).stdout
    assert ("Refunds take 30 days." in worst, "example.com" in worst) == (True, False)

    with Terminal(*command_line("review"), cwd=tmp_path) as terminal:
        for key in "rrrq":
            assert "Refunds take 30 days." in terminal.page()
            terminal.press(key)
        terminal.read_until("Marked 3 right")

    rows = json_lines(cli(*command_line("dataset records.jsonl --failed")).stdout)
    assert (len(rows), [row["label"] for row in rows if "label" in row]) == (EACH // 2, [True] * 3)
    assert {row["attributes"]["app.tenant"] for row in rows} == {"acme"}

    def answer_with(text):
        (tmp_path / "cases.jsonl").write_text("".join(json.dumps(row | {"text": text}) + "\n" for row in rows))

    gate = command_line("evaluate cases.jsonl --fail-under")
    answer_with("Refunds take 30 days.")
    assert cli(*gate).returncode == 1
    assert "0 regressed and 0 mended, of 20" in cli("evaluate", "cases.jsonl", "--baseline", records).stdout
    answer_with("Refunds take 14 days.")
    assert cli(*gate).returncode == 0

    (tmp_path / "baseline.jsonl").write_text(cli(*command_line("evaluate cases.jsonl --json")).stdout)
    against_baseline = command_line("evaluate cases.jsonl --baseline")
    assert cli(*against_baseline).returncode == 0
    answer_with("Refunds take 30 days.")
    assert cli(*against_baseline).returncode == 1
    assert 'failures="20"' in (tmp_path / "results.xml").read_text()

    (tmp_path / "labelled.jsonl").write_text(cli(*command_line("dataset records.jsonl --labelled")).stdout)
    (calibrated,) = json_lines(cli("calibrate", "labelled.jsonl", "--evaluator", "hallucination", "--json").stdout)
    assert (calibrated["caught"], calibrated["missed"]) == (3, 0)
