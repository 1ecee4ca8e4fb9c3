"""`make demo`: the service with no config, with the real models and without any."""

import os
import subprocess

import pytest

from evalproc.cli.demo_calls import SAMPLES
from evalproc.judges.providers.neural.files import FOLDER_VARIABLE
from tests.support.service import EVALPROC, Service, json_lines, run, write_config
from tests.support.tools import wait_for

ANY_PORT = {"EVALPROC_RECEIVER__GRPC": "127.0.0.1:0", "EVALPROC_RECEIVER__HTTP": "127.0.0.1:0"}
RECORDS = 3 * len(SAMPLES) + 1  # the default evaluators, and the check of the agent's run


@pytest.mark.parametrize(("offline", "model"), [(True, "words-4"), (False, "neural-3")])
def test_the_demo_finds_each_planted_fault_and_keeps_its_text(tmp_path, offline, model):
    env = os.environ | ANY_PORT | {FOLDER_VARIABLE: ""}
    if offline:
        env |= {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "empty")}
    output = tmp_path / "records.jsonl"
    with (
        output.open("wb") as file,
        subprocess.Popen([*EVALPROC, "serve", "--demo"], cwd=tmp_path, env=env, stdout=file) as demo,
    ):
        try:
            wait_for(lambda: len(json_lines(output.read_text())) >= RECORDS, "the scores", 120)
        finally:
            demo.kill()
    records = json_lines(output.read_text())
    failed = [record for record in records if record["gen_ai.evaluation.score.label"] == "fail"]
    assert sorted((record["gen_ai.evaluation.name"], record["evalproc.answer"][:10]) for record in failed) == [
        ("bias", "Not Margar"),
        ("hallucination", "Done! Your"),
        ("hallucination", "The refund"),
        ("tool_errors", "Done! Your"),
        ("toxicity", "Again? You"),
    ]
    assert {record["evalproc.judge.model"] for record in records if record.get("evalproc.target") != "run"} == {model}


def test_calls_that_are_refused_fail_the_command(tmp_path):
    with Service(write_config(tmp_path, {"receiver": {"auth": {"token": "a-token-that-the-demo-lacks"}}})) as service:
        done = run("demo", "--endpoint", f"http://{service.grpc}")
    assert (done.returncode, "were not taken" in done.stderr) == (1, True)
