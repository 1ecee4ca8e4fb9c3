"""Counts what is lost under random faults or, with --stalled, measures memory behind a stalled judge."""

import sys
import tempfile
import time
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

import cyclopts

from bench.driving import peak_megabytes
from bench.workload import batches
from tests.faults.driver import Driver, every_fault, send_until_acknowledged
from tests.support.judge_server import Answer, JudgeServer
from tests.support.kafka import Kafka, KafkaCluster
from tests.support.service import Service, write_config
from tests.support.tools import wait_for

CALLS_PER_PASS = {"sqlite": 250_000, "kafka": 100_000}  # each pass has every fault
MAX_MEGABYTES = 250


def main(
    *,
    calls: int | None = None,
    seed: int = 1,
    queue: Literal["sqlite", "kafka"] = "sqlite",
    keep: Path | None = None,
    stalled: Annotated[bool, cyclopts.Parameter(negative="")] = False,
):
    """Exits with 1 if a record is lost, or a process passes 250 MB.

    Parameters
    ----------
    calls
        By default 100,000, or 200,000 with --stalled.
    seed
        Fixes the order and length of the faults.
    queue
        Under faults, Kafka is three brokers that are killed in turn.
    keep
        A new folder in which to leave the queue and the logs.
    stalled
        Queue the calls behind a judge that never answers, and print each process's peak memory.
    """
    with ExitStack() as stack:
        folder = keep.absolute() if keep else Path(stack.enter_context(tempfile.TemporaryDirectory()))
        brokers = Kafka if stalled else KafkaCluster
        kafka = stack.enter_context(brokers(folder / "kafka")) if queue == "kafka" else None
        if stalled:
            figures = behind_a_stalled_judge(folder, calls or 200_000, kafka)
            passed = all(value < MAX_MEGABYTES for name, value in figures.items() if name.endswith("_MB"))
        else:
            calls = calls or 100_000
            batch = next(size for size in (500, 100, 10, 1) if calls % size == 0 and calls >= 40 * size)
            driver = Driver(folder, seed, kafka, batch=batch, on_fault=show_progress)
            figures = asdict(driver.run(calls, every_fault(queue), max(1, calls // CALLS_PER_PASS[queue])))
            passed = not (figures["lost"] or figures["repeats_with_another_id"])
    for name, value in figures.items():
        print(f"{name.replace('_', ' '):26}{value:9,.0f}")
    sys.exit(0 if passed else 1)


def show_progress(fault, ledger):
    print(f"{time.strftime('%X')} {len(ledger.acknowledged):11,} calls  {fault}", file=sys.stderr)


def behind_a_stalled_judge(folder, calls, kafka):
    """One process takes the spans and holds every partition. Then a worker starts on its backlog."""
    with JudgeServer(lambda _: Answer(fault="hang")) as judge:
        queue = {"kafka": kafka.settings()} if kafka else {"sqlite": {"max_size": "8GiB"}}
        config = write_config(folder, {"queue": queue, "judges": {"default": judge.settings("openai")}})
        with Service(config) as both:
            for request in batches(calls, ordinary=1, batch_spans=200):
                send_until_acknowledged(both.send, request)
            figures = {
                "queued": both.backlog("jobs.default"),
                "role_all_MB": peak_megabytes(both.process.pid),
            }
        with Service(config, "--role", "worker") as worker:
            wait_for(lambda: worker.metric("evalproc_jobs_running"), "the worker to take jobs")
            time.sleep(10)  # for its reading ahead
            return figures | {"role_worker_MB": peak_megabytes(worker.process.pid)}


if __name__ == "__main__":
    cyclopts.run(main)
