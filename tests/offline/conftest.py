import json

import pytest

from tests.support.judge_server import Answer
from tests.support.service import run, write_config


@pytest.fixture
def command(tmp_path, judge):
    """Runs a command on rows, with a judge that finds `idiot` toxic and fails on `broken`."""

    def script(asked):
        if "broken" in asked.text:
            return Answer(fault="malformed")
        return Answer(scores={"toxicity": 0.9 if "idiot" in asked.text else 0.1}, delay=0.1 * ("slow" in asked.text))

    def run_on(name, rows, *arguments, **config):
        write_config(tmp_path, {"judges": {"default": judge.settings(price={"input": 1, "output": 10})}} | config)
        file = tmp_path / "rows.jsonl"
        file.write_text("".join(json.dumps({"text": row} if isinstance(row, str) else row) + "\n" for row in rows))
        return run(name, file, *arguments, cwd=tmp_path)

    judge.script = script
    return run_on
