"""Every other way in: HTTP, joined calls, the commands and the Python API, on small and large inputs."""

import gzip
import itertools
import json
import os
import statistics
import tempfile
import time
from pathlib import Path

from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest

from bench.commands import on_files, through_apis, timed, with_no_input
from bench.driving import TRANSPORTS, encoded, running
from bench.pipeline import judged
from bench.workload import batches, texts
from tests.support.service import Service, write_config
from tests.support.spans import key_values
from tests.support.tools import wait_for


def against_plain(stand_ins, cases, calls=8000, rounds=5):
    """Each case gives `judged` its config, requests and options, and is held against the plain case of its round."""
    cases = {"Plain": lambda: ({}, batches(calls), {})} | cases
    results = {name: [] for name in cases}
    for name in [*cases] * rounds:
        config, requests, options = cases[name]()
        results[name].append(judged(stand_ins, stand_ins.config() | config, requests, calls, **options))
    for name, found in results.items():
        rate, megabytes = statistics.median(it["rate"] for it in found), max(it["megabytes"] for it in found)
        shares = [own["rate"] / plain["rate"] for own, plain in zip(found, results["Plain"], strict=True)]
        share = f"{statistics.median(shares):.0%} of plain ({min(shares):.0%} to {max(shares):.0%})"
        yield name, f"{rate:,.0f} answers per CPU-second, {share}, {megabytes:.0f} MB"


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


def start_up(stand_ins, rounds=7):
    with tempfile.TemporaryDirectory() as folder:
        config = write_config(folder, stand_ins.config() | {"rules": [{"match": {"service": "shop"}}]})

        def until_ready():
            started = time.monotonic()
            with Service(config):
                return time.monotonic() - started

        timings = {
            "evalproc --help": lambda: timed("--help").seconds,
            "evalproc validate": lambda: timed("validate", "-c", config).seconds,
            "evalproc serve, until ready": until_ready,
        }
        for name, timing in timings.items():
            yield name, f"{statistics.median(timing() for _ in range(rounds)):.2f} s"


def commands(stand_ins, sizes=(10, 20_000)):
    yield from with_no_input(stand_ins)
    for size in sizes:
        yield from on_files(stand_ins, _generated_rows(size))


def apis(stand_ins, calls=2000):
    return through_apis(stand_ins, _generated_rows(calls))


def real_prose(stand_ins, sizes=(10, 20_000), calls=2000):
    """The same on the folder that BENCH_PROSE names: labelled rows in .jsonl or .jsonl.gz files, at any depth."""
    if "BENCH_PROSE" not in os.environ:
        yield "Commands and APIs on real prose", "set BENCH_PROSE to a folder of labelled rows"
        return
    rows = _rows_in_turn(Path(os.environ["BENCH_PROSE"]))
    for size in sizes:
        yield from on_files(stand_ins, rows[:size])
    yield from through_apis(stand_ins, rows[:calls])


def _generated_rows(count):
    return [
        {"prompt": text.prompt, "contexts": [text.context], "text": text.answer, "label": number % 3 == 0}
        for number, text in enumerate(texts(count))
    ]


def _rows_in_turn(folder):
    """One from each file in turn, so that the largest set does not crowd out the others."""

    def rows_of(file):
        lines = (gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes()).splitlines()
        return [row for row in map(json.loads, lines) if row.get("text", "").strip()]

    turns = itertools.zip_longest(*map(rows_of, sorted(folder.rglob("*.jsonl*"))))
    return [
        {
            "prompt": row.get("prompt") or "Go on.",
            "contexts": row.get("contexts", []),
            "text": row["text"],
            "label": row["label"],
        }
        for turn in turns
        for row in filter(None, turn)
    ]
