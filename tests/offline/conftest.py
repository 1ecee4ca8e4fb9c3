import json
import warnings
from subprocess import CompletedProcess

import pytest
import structlog

from evalproc.cli import main
from tests.support.judge_server import Answer
from tests.support.service import write_config


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """Runs a command in this process, which spares each test the start-up."""

    def run(*arguments):
        monkeypatch.setattr("sys.argv", ["evalproc", *map(str, arguments)])
        status = 0
        try:
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Cyclopts application invoked without tokens")
                main()
        except SystemExit as stop:
            status = stop.code or 0
        output, errors = capsys.readouterr()
        is_message = isinstance(status, str)
        return CompletedProcess(arguments, 1 if is_message else status, output, errors + (status if is_message else ""))

    monkeypatch.chdir(tmp_path)
    yield run
    structlog.reset_defaults()


@pytest.fixture
def command(tmp_path, judge, cli):
    """Runs a command on rows, with a judge that finds `idiot` toxic and fails on `broken`."""

    def script(asked):
        if "broken" in asked.text:
            return Answer(fault="malformed")
        return Answer(scores={"toxicity": 0.9 if "idiot" in asked.text else 0.1}, delay=0.1 * ("slow" in asked.text))

    def run_on(name, rows, *arguments, **config):
        write_config(tmp_path, {"judges": {"default": judge.settings(price={"input": 1, "output": 10})}} | config)
        file = tmp_path / "rows.jsonl"
        file.write_text("".join(json.dumps({"text": row} if isinstance(row, str) else row) + "\n" for row in rows))
        return cli(name, file, *arguments)

    judge.script = script
    return run_on
