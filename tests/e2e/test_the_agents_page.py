"""Follows docs/agents.md, with a free port."""

import os
import re
import sys
from pathlib import Path

from tests.deploy.shipped import output_of
from tests.faults.calls import NAME
from tests.support.service import Service
from tests.support.tools import ROOT

FREE_PORTS = {"EVALPROC_RECEIVER__GRPC": "127.0.0.1:0", "EVALPROC_RECEIVER__HTTP": "127.0.0.1:0"}


def test_from_an_agents_spans_to_a_failing_run(tmp_path):
    blocks = re.findall(r"(?ms)^```\w+\n(.*?)^```", (ROOT / "docs" / "agents.md").read_text())
    for name in ("agent.py", "evalproc.yaml"):
        (tmp_path / name).write_text(next(block for block in blocks if block.startswith(f"# {name}")))
    with Service(tmp_path / "evalproc.yaml", env=FREE_PORTS) as service:
        command = next(block for block in blocks if "python agent.py" in block).replace("127.0.0.1:14317", service.grpc)
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        output_of("sh", "-c", command, cwd=tmp_path, env=os.environ | {"PATH": path})
        records = {record[NAME]: record for record in service.wait_for_records(3)}
    labels = {name: record["gen_ai.evaluation.score.label"] for name, record in records.items()}
    assert labels == {"no_refund_unchecked": "fail", "looping": "pass", "tool_errors": "pass"}
    failing = records["no_refund_unchecked"]
    assert "refund" in failing["gen_ai.evaluation.explanation"]
    assert (failing["evalproc.target"], failing["app.tenant"], failing["evalproc.incomplete"]) == ("run", "acme", False)
