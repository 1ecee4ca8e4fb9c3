"""Follows docs/tutorial.md, with free ports and a provider on loopback. test_install.py covers installing."""

import os
import re
import sys
from pathlib import Path

from tests.deploy.shipped import output_of
from tests.support.collector import Collector, exported_requests
from tests.support.judge_server import Answer
from tests.support.service import Service
from tests.support.tools import ROOT, free_port, wait_for

ANSWER = "You have 30 days to return your shoes."


def test_from_init_to_a_failing_score_without_and_with_a_collector(tmp_path, judge):
    receiver, collector = f"127.0.0.1:{free_port()}", f"127.0.0.1:{free_port()}"
    text = (ROOT / "docs" / "tutorial.md").read_text()
    text = text.replace("127.0.0.1:14317", receiver).replace("127.0.0.1:4317", collector)
    blocks = re.findall(r"(?ms)^```\w+\n(.*?)^```", text)
    judge.script = lambda _: Answer(text=ANSWER)  # here it plays the app's model
    env = {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "OPENAI_BASE_URL": judge.settings("openai")["base_url"],
        "OPENAI_API_KEY": judge.key,
        "EVALPROC_RECEIVER__GRPC": receiver,
        "EVALPROC_RECEIVER__HTTP": "127.0.0.1:0",
    }

    def block(words):
        return next(block for block in blocks if words in block)

    def shell(script):
        return output_of("sh", "-e", "-c", script, cwd=tmp_path, env=os.environ | env)

    def hallucination(service, run):
        records = service.wait_for_records(2 * run)
        return [it for it in records if it["gen_ai.evaluation.name"] == "hallucination"][run - 1]

    config, policy = tmp_path / "evalproc.yaml", tmp_path / "policies" / "refunds.md"
    shell(block("evalproc init"))
    config.write_text(block("name: returns"))
    (tmp_path / "app.py").write_text(block("# app.py"))
    shell(block("evalproc validate").replace("evalproc serve", ""))
    with Service(config, env=env) as service:
        shell(block("OTEL_SERVICE_NAME"))
        failing = hallucination(service, 1)
        assert failing["gen_ai.evaluation.score.label"] == "fail"
        assert "30 days" in failing["gen_ai.evaluation.explanation"]

        written = policy.read_text()
        policy.write_text(written.replace("14", "30"))
        service.wait_for_log("config reloaded")
        shell(block("OTEL_SERVICE_NAME"))
        assert hallucination(service, 2)["gen_ai.evaluation.score.label"] == "pass"

    policy.write_text(written)
    config.write_text(block("name: returns") + block("export:\n"))
    (tmp_path / "collector.yaml").write_text(block("file/traces"))
    files = re.findall(r"--config (\S+)", block("otelcol-contrib"))
    variables = {"EVALPROC_ENDPOINT": receiver, "EVALPROC_BUFFER": "./buffer"}
    with Collector(tmp_path, *files, env=variables), Service(config, env=env):
        shell(block("OTEL_SERVICE_NAME").replace("python app.py", block(f"http://{collector}\npython")))
        wait_for(lambda: "hallucination" in str(exported_requests(tmp_path / "logs.jsonl")), "the scores")
    assert all(words in shell(block("evalproc report")) for words in ("hallucination", ANSWER))
