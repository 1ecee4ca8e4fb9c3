import re
import subprocess

from evalproc.service.metrics import prometheus_name
from evalproc.support.counts import METRICS
from tests.support.tools import ROOT, require

FOLDER = ROOT / "deploy" / "prometheus"
ALERTS = (FOLDER / "alerts.yaml").read_text()


def test_promtool_passes_the_alerts():
    command = [require("promtool", "to test the alerts"), "test", "rules", "alerts_test.yaml"]
    done = subprocess.run(command, cwd=FOLDER, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_every_alert_is_tested_and_documented():
    names = set(re.findall(r"alert: (\w+)", ALERTS))
    assert names == set(re.findall(r"alertname: (\w+)", (FOLDER / "alerts_test.yaml").read_text()))
    assert names == set(re.findall(r"`(Evalproc\w+)`", (ROOT / "docs" / "dashboards.md").read_text()))


def test_the_alerts_read_metrics_that_exist():
    assert set(re.findall(r"evalproc_\w+", ALERTS)) <= set(map(prometheus_name, METRICS))
