"""Times each command, the Python API and each route of the HTTP API, on the rows that it is given."""

import asyncio
import itertools
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import httpx

from bench.driving import running
from bench.workload import BATCH_SPANS, Texts, trace
from evalproc.config import load_settings
from evalproc.model import Content, DeadLetter, Evaluator, Job, Message
from evalproc.queue import open_queue
from evalproc.queue.codec import encode_dead_letter, encode_job
from evalproc.queue.protocol import DEAD, Envelope
from tests.support.otlp_json import to_json
from tests.support.service import EVALPROC, write_config
from tests.support.spans import request

_SPAN = {"trace_id": "ab" * 16, "span_id": "cd" * 8}
_USAGE = """
import os, sys
_, status, usage = os.wait4(os.spawnv(os.P_NOWAIT, sys.argv[2], sys.argv[2:]), 0)
open(sys.argv[1], "w").write(f"{usage.ru_utime + usage.ru_stime} {usage.ru_maxrss * 1024 / 1e6}")
sys.exit(os.waitstatus_to_exitcode(status))
"""
_PYTHON_API = """
import asyncio, json, sys, time
from evalproc import evals
detector = evals.All(api_key="none", base_url=sys.argv[1])
rows = [{key: row[key] for key in ("prompt", "contexts", "text")} for row in map(json.loads, open(sys.argv[2]))]
detector.measure(text="A warm-up.")
print(started := time.process_time())

async def in_turn(share):
    for row in share:
        await detector.ameasure(**row)

async def together():
    await asyncio.gather(*(in_turn(rows[at::32]) for at in range(32)))

if sys.argv[3] == "measure":
    for row in rows:
        detector.measure(**row)
else:
    asyncio.run(together())
print(time.process_time() - started)
"""


class Usage(NamedTuple):
    seconds: float
    cpu: float
    megabytes: float

    def __str__(self):
        return f"{self.seconds:.1f} s ({self.cpu:.2f} s of CPU), {self.megabytes:.0f} MB"


def timed(*arguments, output=os.devnull, cwd=None, keys=b"", status=0):
    """Runs `evalproc` with these arguments, and `keys` on its standard input."""
    with tempfile.NamedTemporaryFile("r") as usage, Path(output).open("wb") as file:
        started = time.monotonic()
        # Through a small parent, since a child's peak memory starts at that of the process that forked it.
        command = [sys.executable, "-Sc", _USAGE, usage.name, *EVALPROC, *map(str, arguments)]
        done = subprocess.run(command, input=keys, stdout=file, stderr=subprocess.PIPE, cwd=cwd)
        assert done.returncode == status, done.stderr.decode()
        return Usage(time.monotonic() - started, *map(float, usage.read().split()))


def with_no_input(stand_ins):
    with tempfile.TemporaryDirectory() as folder:
        write_config(folder, stand_ins.config())
        for command in ("evaluators", "evaluators hallucination", "init -c new.yaml", "queue status"):
            yield command, str(timed(*command.split(), cwd=folder))
        yield "feedback", str(timed("feedback", *_SPAN.values(), "negative", cwd=folder))


def on_files(stand_ins, rows):
    """The stand-in scores 0.1, so this threshold gives the commands on records a failure of every answer to show."""
    config = stand_ins.config() | {"evaluators": {"toxicity": {"threshold": 0.05}}, "export": {"content": "failed"}}
    config["judges"]["words"] = {"provider": "local"}
    commands = {
        "explain": "explain traces.json",
        "explain --json": "explain traces.json --json",
        "evaluate, on spans": "evaluate traces.json",
        "evaluate --json": "evaluate rows.jsonl --json",
        "evaluate --baseline --junit": "evaluate rows.jsonl --baseline records.jsonl --junit results.xml",
        "calibrate": "calibrate rows.jsonl --evaluator toxicity",
        "calibrate --html, with a band": "calibrate rows.jsonl --evaluator toxicity --judge words default --html page",
        "report": "report records.jsonl",
        "report --json": "report records.jsonl --json",
        "report --html": "report records.jsonl --html report.html",
        "compare": "compare records.jsonl --before version=0 --after version=1",
        "dataset": "dataset records.jsonl",
        "review, of three cases": "review records.jsonl",
        "queue dead": "queue dead",
        "queue replay": "queue replay --reason timeout",
        "queue purge": "queue purge",
    }
    stand_ins.reset(delay=0.05)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_rows(folder / "rows.jsonl", rows)
        write_traces(folder / "traces.json", rows)
        asyncio.run(_bury(write_config(folder, config), rows))
        for title, command in commands.items():
            output = folder / "records.jsonl" if title == "evaluate --json" else os.devnull
            yield (
                f"{title}: {len(rows):,} answers",
                str(timed(*command.split(), output=output, cwd=folder, keys=b"rwr")),
            )


def through_apis(stand_ins, rows):
    """One call after another is the dearest way, since nothing is batched."""
    stand_ins.reset(delay=0)
    with tempfile.TemporaryDirectory() as folder:
        write_rows(file := Path(folder) / "rows.jsonl", rows)
        for method, manner in (("measure", "in turn"), ("ameasure", "32 at once")):
            command = [sys.executable, "-c", _PYTHON_API, stand_ins.judge_url, file, method]
            start, cpu = map(float, subprocess.check_output(command).split())
            figure = f"{len(rows) / cpu:,.0f} answers per CPU-second, after {start:.2f} s for the first"
            yield f"Python API, All().{method}, {manner}", figure
    bodies = {
        "/v1/evaluate": lambda row: {key: row[key] for key in ("prompt", "contexts", "text")},
        "/v1/rules/match": lambda row: {"fields": {"service": "shop", "prompt": row["prompt"], "answer": row["text"]}},
        "/v1/feedback": lambda row: _SPAN | {"rating": "negative", "comment": row["text"][:1000]},
    }
    with running(stand_ins.config()) as service, httpx.Client(base_url=service.services[0].url) as client:
        for path, body in bodies.items():
            with service.measured() as cost:
                for row in rows:
                    client.post(path, json=body(row)).raise_for_status()
            yield (
                f"POST {path}",
                f"{len(rows) / cost.cpu:,.0f} per CPU-second, {cost.wall / len(rows) * 1000:.1f} ms each",
            )


def write_rows(file, rows):
    with file.open("w") as lines:
        for number, row in enumerate(rows):
            print(json.dumps(row | {"id": number, "resource.service.version": str(number % 2)}), file=lines)


def write_traces(file, rows):
    spans = (span for row in rows for span in trace(Texts("\n".join(row["contexts"]), row["prompt"], row["text"])))
    with file.open("wb") as lines:
        while batch := list(itertools.islice(spans, BATCH_SPANS)):
            lines.write(to_json(request(batch)) + b"\n")


async def _bury(config, rows):
    """A dead letter for each row, under one of two reasons."""
    queue = open_queue(load_settings(config).queue)
    await queue.start([])
    for start in range(0, len(rows), 1000):
        await queue.put([_dead_letter(row, number) for number, row in enumerate(rows[start : start + 1000])])
    await queue.close()


def _dead_letter(row, number):
    messages = Message("system", "\n".join(row["contexts"])), Message("user", row["prompt"])
    job = Job(judge="default", evaluators=(Evaluator(id="toxicity"),), content=Content(messages, row["text"]))
    reason, key = ("timeout", "invalid_reply")[number % 2], os.urandom(8)
    letter = DeadLetter(lane="jobs.default", reason=reason, time_ns=time.time_ns(), key=key, body=encode_job(job))
    return Envelope(DEAD, key, encode_dead_letter(letter))
