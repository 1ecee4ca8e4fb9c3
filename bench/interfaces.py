"""Every other way in: HTTP, joined calls, the commands and the Python API, on small and large inputs."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import httpx
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest

from bench.driving import TRANSPORTS, encoded, running
from bench.pipeline import judged
from bench.workload import batches, texts
from tests.support.otlp_json import to_json
from tests.support.service import EVALPROC, Service, write_config
from tests.support.spans import key_values
from tests.support.tools import wait_for

_PYTHON_API = """
import json, sys, time
from evalproc import evals
detector = evals.All(api_key="none", base_url=sys.argv[1])
rows = [json.loads(line) for line in open(sys.argv[2])]
detector.measure(text="A warm-up.")
started = time.process_time()
for row in rows:
    detector.measure(prompt=row["prompt"], contexts=row["contexts"], text=row["text"])
print(len(rows) / (time.process_time() - started))
"""


def against_plain(stand_ins, cases, calls=8000, rounds=3):
    """Each case gives `judged` its config, requests and options. The plain case runs in turn with them."""
    cases = {"Plain": lambda: ({}, batches(calls), {})} | cases
    rates = {name: [] for name in cases}
    for name in [*cases] * rounds:
        config, requests, options = cases[name]()
        rates[name].append(judged(stand_ins, stand_ins.config() | config, requests, calls, **options)["rate"])
    plain = statistics.median(rates["Plain"])
    for name, found in rates.items():
        rate = statistics.median(found)
        yield name, f"{rate:,.0f} answers per CPU-second, {rate / plain:.0%} of plain"


def transports(stand_ins, calls=8000):
    cases = {
        f"Over {transport}": lambda transport=transport: ({}, batches(calls), {"transport": transport})
        for transport in TRANSPORTS[1:]
    }
    cases["One trace to a request, 32 senders"] = lambda: ({}, batches(calls, batch_spans=5), {"senders": 32})
    cases["Text in log records"] = lambda: ({}, _with_text_in_logs(batches(calls)), {})
    return against_plain(stand_ins, cases, calls)


def _with_text_in_logs(requests):
    """As the official OpenAI instrumentation sends them by default."""
    for request in requests:
        logs = ExportLogsServiceRequest()
        records = logs.resource_logs.add(resource=request.resource_spans[0].resource).scope_logs.add().log_records
        for span in request.resource_spans[0].scope_spans[0].spans:
            for attribute in [attribute for attribute in span.attributes if attribute.key.endswith(".messages")]:
                for message in json.loads(attribute.value.string_value):
                    record = records.add(
                        trace_id=span.trace_id, span_id=span.span_id, observed_time_unix_nano=time.time_ns()
                    )
                    body, record.event_name = record.body.kvlist_value, f"gen_ai.{message['role']}.message"
                    if message["role"] == "assistant":
                        body, record.event_name = (
                            body.values.add(key="message").value.kvlist_value,
                            "gen_ai.choice",
                        )
                    body.values.extend(key_values({"content": message["parts"][0]["content"]}))
                span.attributes.remove(attribute)
        yield from (logs, request)


def keyless(stand_ins, calls=5000):
    with running(stand_ins.config() | {"judges": {"default": {"provider": "local"}}}) as service:
        for count, seed in ((200, 0), (calls, 1)):
            bodies = list(encoded(batches(count, seed=seed)))
            stand_ins.reset()
            with service.measured() as cost:
                service.send(bodies)
                wait_for(lambda count=count: stand_ins.counts()["records"] >= count * 2, "the records", 300)
        yield (
            "Pipeline with the word checks",
            f"{calls / cost.cpu:,.0f} answers per CPU-second, {service.megabytes():.0f} MB",
        )


def _command(*arguments, output=os.devnull):
    """Its seconds on the clock, its CPU seconds, and its peak megabytes."""
    with tempfile.NamedTemporaryFile("r") as usage, Path(output).open("wb") as file:
        started = time.monotonic()
        # Through a small parent, since a child's peak memory starts at that of the process that forked it.
        subprocess.run([sys.executable, "-Sc", _USAGE, usage.name, *EVALPROC, *arguments], stdout=file, check=True)
        return time.monotonic() - started, *map(float, usage.read().split())


_USAGE = """
import os, sys
_, status, usage = os.wait4(os.spawnv(os.P_NOWAIT, sys.argv[2], sys.argv[2:]), 0)
open(sys.argv[1], "w").write(f"{usage.ru_utime + usage.ru_stime} {usage.ru_maxrss * 1024 / 1e6}")
sys.exit(status != 0)
"""


def start_up(stand_ins, rounds=7):
    with tempfile.TemporaryDirectory() as folder:
        config = write_config(folder, stand_ins.config() | {"rules": [{"match": {"service": "shop"}}]})

        def until_ready():
            started = time.monotonic()
            with Service(config):
                return time.monotonic() - started

        timings = {
            "evalproc --help": lambda: _command("--help")[0],
            "evalproc validate": lambda: _command("validate", "-c", config)[0],
            "evalproc serve, until ready": until_ready,
        }
        for name, timing in timings.items():
            yield name, f"{statistics.median(timing() for _ in range(rounds)):.2f} s"


def _write_rows(file, count):
    with file.open("w") as rows:
        for number, text in enumerate(texts(count)):
            row = {"id": number, "prompt": text.prompt, "contexts": [text.context], "text": text.answer}
            print(json.dumps(row | {"label": number % 2 == 0}), file=rows)


def commands(stand_ins):
    def line(name, count, unit, *arguments, **options):
        seconds, cpu, megabytes = _command(*arguments, **options)
        return (
            f"{name}, {count:,} {unit}",
            f"{seconds:.1f} s, {count / cpu:,.0f} per CPU-second, {megabytes:.0f} MB",
        )

    stand_ins.reset(delay=0.05)
    with tempfile.TemporaryDirectory() as folder:
        config = ("-c", write_config(folder, stand_ins.config()))
        traces, rows, records = (Path(folder) / name for name in ("traces.json", "rows.jsonl", "records.jsonl"))
        for count in (10, 135_000):  # about 1 GB
            with traces.open("wb") as file:
                file.writelines(to_json(request) + b"\n" for request in batches(count))
            yield line(
                f"explain ({traces.stat().st_size / 1e6:,.1f} MB)",
                count,
                "calls",
                "explain",
                traces,
                "--json",
                *config,
            )
        for count in (10, 50_000):
            _write_rows(rows, count)
            yield line("evaluate", count, "rows", "evaluate", rows, "--json", *config, output=records)
            yield line("calibrate", count, "rows", "calibrate", rows, "--evaluator", "hallucination", *config)
            yield line("report", count * 3, "records", "report", records, "--html", f"{folder}/report.html")


def apis(stand_ins, calls=2000):
    """One call after another, which is the dearest way: nothing is batched."""
    stand_ins.reset(delay=0)
    with tempfile.TemporaryDirectory() as folder:
        _write_rows(rows := Path(folder) / "rows.jsonl", calls)
        rate = float(subprocess.check_output([sys.executable, "-c", _PYTHON_API, stand_ins.judge_url, rows]))
    yield "Python API, All().measure", f"{rate:,.0f} answers per CPU-second"
    with running(stand_ins.config()) as service, httpx.Client() as client, service.measured() as cost:
        for text in texts(calls):
            body = {"prompt": text.prompt, "contexts": [text.context], "text": text.answer}
            client.post(f"{service.services[0].url}/v1/evaluate", json=body).raise_for_status()
    yield "POST /v1/evaluate", f"{calls / cost.cpu:,.0f} answers per CPU-second"
