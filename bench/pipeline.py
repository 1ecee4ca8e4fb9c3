"""The whole service, from OTLP in to OTLP out."""

import statistics
import tempfile
import time

import grpc
import psutil

from bench.driving import cpu_seconds, encoded, running, wait_for_records
from bench.peers import measure_peer
from bench.workload import BATCH_SPANS, batches
from evalproc.evaluators.catalogue import built_in
from tests.faults.driver import send_until_acknowledged
from tests.support.kafka import Kafka
from tests.support.tools import wait_for

WARM_UP = 500


def judged(
    stand_ins, config, requests, calls, *, roles=(), transport="grpc", senders=1, evaluators=3, meanwhile=(), **judge
):
    """Sends the requests after a warm-up, and waits for every record."""
    bodies = list(encoded(requests, transport))
    with running(config, *roles) as service:
        stand_ins.reset()
        service.send(encoded(batches(WARM_UP, seed=0, attributes=lambda _: {"tenant": "t0"})))
        wait_for_records(stand_ins, WARM_UP * evaluators)
        stand_ins.reset(**judge)
        others = cpu_seconds(*meanwhile)
        with service.measured() as cost:
            service.send(bodies, transport, senders=senders)
            counts = wait_for_records(stand_ins, calls * evaluators)
        assert counts["requests"] == calls, "each answer should take exactly one request"
        return {
            "rate": calls / cost.cpu,
            "cost": cost,
            "megabytes": service.megabytes(),
            "request_bytes": counts["request_bytes"] / calls,
            "other_cpu": cpu_seconds(*meanwhile) - others,
        }


def throughput(stand_ins, calls=20_000, rounds=3):
    """Against the peers. The machine drifts, so each round runs both sides and the medians are compared."""
    runs = {"phoenix": [], "phoenix-three": [], "SQLite": [], "Kafka": []}
    with tempfile.TemporaryDirectory() as folder, Kafka(folder) as kafka:
        for _ in range(rounds):
            for peer in ("phoenix", "phoenix-three"):
                runs[peer].append(measure_peer(peer, stand_ins))
            runs["SQLite"].append(judged(stand_ins, stand_ins.config(), batches(calls), calls))
            on_kafka = stand_ins.config() | {"queue": {"kafka": kafka.settings()}}
            runs["Kafka"].append(judged(stand_ins, on_kafka, batches(calls), calls, meanwhile=[kafka.pid]))
    phoenix, phoenix_bytes = statistics.median_low(runs.pop("phoenix"))
    yield (
        "Phoenix, one evaluator",
        f"{phoenix:,.0f} answers per CPU-second, {phoenix_bytes:,.0f} request bytes",
    )
    three, three_bytes = statistics.median_low(runs.pop("phoenix-three"))
    yield "Phoenix, three evaluators", f"{three:,.0f} answers per CPU-second, {three_bytes:,.0f} request bytes"
    for queue, results in runs.items():
        rates = sorted(result["rate"] for result in results)
        rate, megabytes = statistics.median(rates), max(result["megabytes"] for result in results)
        yield (
            f"evalproc on {queue}, three evaluators",
            f"{rate:,.0f} answers per CPU-second ({rates[0]:,.0f} to {rates[-1]:,.0f}), "
            f"{rate / phoenix:.1f}x Phoenix with one, {rate / three:.1f}x with three, {megabytes:.0f} MB",
        )
    broker = statistics.median(result["other_cpu"] for result in runs["Kafka"])
    yield "The Kafka broker, apart", f"{broker / calls * 1e6:.0f} µs of CPU for each answer"


def other_peers(stand_ins):
    for name in ("openlit", "deepeval"):
        rate, sent = measure_peer(name, stand_ins)
        yield name, f"{rate:,.0f} answers per CPU-second, {sent:,.0f} request bytes"


def request_size(stand_ins):
    eleven = [name for name in built_in() if name != "refusal"][:11]
    for names in (eleven[:3], eleven):
        config = stand_ins.config() | {"rules": [{"evaluators": names}]}
        result = judged(stand_ins, config, batches(2000), 2000, evaluators=len(names))
        yield f"Judge request, {len(names)} evaluators", f"{result['request_bytes']:,.0f} bytes"


def receiver(stand_ins, rounds=3):
    """Spans through a receiver alone."""
    cases = {
        "1% of spans are LLM calls": ({}, {"calls": 500, "ordinary": 99}, 5),
        "20% are, all sampled out": ({"rules": [{"sample_rate": 0}]}, {"calls": 10_000}, 2),
    }
    for name, (config, work, repeats) in cases.items():
        bodies = list(encoded(batches(**work))) * repeats
        rates = {grpc.Compression.Gzip: [], grpc.Compression.NoCompression: []}
        with running(stand_ins.config() | config, "receiver") as service:
            for compression in [*rates] * rounds:
                with service.measured() as cost:
                    service.send(bodies, compression=compression)
                rates[compression].append(len(bodies) * BATCH_SPANS / cost.cpu)
        zipped, plain = map(statistics.median, rates.values())
        yield f"Receiver, {name}", f"{zipped:,.0f} spans per CPU-second with gzip, {plain:,.0f} without"


def latency(stand_ins, rate=200, seconds=20, delay=0.05):
    """From the sending of a span to the arrival of its records, less the judge's delay."""
    with tempfile.TemporaryDirectory() as folder, Kafka(folder) as kafka:
        for name, queue in (("SQLite", {}), ("Kafka", {"kafka": kafka.settings()})):
            requests = list(batches(rate * (seconds + 2), batch_spans=10))
            stand_ins.reset(delay=delay, keep_times=True)
            sent = {}
            with running(stand_ins.config() | {"queue": queue}) as service:
                started = time.time()
                for number, request in enumerate(requests):
                    due = started + number * 2 / rate
                    time.sleep(max(0, due - time.time()))
                    if due > started + 2:  # past the warm-up; timed from when it was due, so a stall counts
                        sent |= {span.span_id.hex(): due for span in request.resource_spans[0].scope_spans[0].spans}
                    service.send(encoded([request]))
                wait_for_records(stand_ins, len(requests) * 6)
            waits = [(at - sent[span] - delay) * 1000 for span, at in stand_ins.arrivals().items() if span in sent]
            cuts = statistics.quantiles(waits, n=100)
            yield (
                f"Span to score at {rate} a second, {name}",
                f"median {cuts[49]:.0f} ms, p99 {cuts[98]:.0f} ms",
            )


def _answers_a_second(stand_ins, config, roles, calls, settle, window, **judge):
    """The steady rate while a backlog lasts."""
    bodies = list(encoded(batches(calls)))
    with running(config, *roles) as service:
        stand_ins.reset(**judge)
        service.send(bodies)
        time.sleep(settle)
        before, started = stand_ins.counts()["records"], time.monotonic()
        time.sleep(window)
        after = stand_ins.counts()["records"]
        assert after < 0.9 * calls * 3, "the backlog ran out"
        return (after - before) / 3 / (time.monotonic() - started)


def concurrency(stand_ins):
    with tempfile.TemporaryDirectory() as folder, Kafka(folder) as kafka:
        config = stand_ins.config(max_concurrency=1000) | {"queue": {"kafka": kafka.settings(partitions=1)}}
        rate = _answers_a_second(stand_ins, config, ["all"], 40_000, 30, 30, delay=2, slow_share=0.01, slow_delay=30)
        yield "One partition, 2 s judge with 1% at 30 s, 1,000 in flight", f"{rate:,.0f} answers a second"
        for name, queue in (("SQLite", dict), ("Kafka", lambda: {"kafka": kafka.settings()})):
            one, two = (
                _answers_a_second(
                    stand_ins,
                    stand_ins.config(max_concurrency=32) | {"queue": queue()},
                    ["receiver", *["worker"] * workers],
                    10_000,
                    3,
                    10,
                    delay=0.2,
                )
                for workers in (1, 2)
            )
            yield (
                f"Two workers against one, {name}",
                f"{two / one:.2f}x ({one:.0f} and {two:.0f} answers a second)",
            )


def growth(stand_ins, calls=5000):
    def cpu(**work):
        return judged(stand_ins, stand_ins.config(), batches(calls, **work), calls)["cost"].cpu

    usual = cpu()
    yield "Ten times the text", f"{cpu(size=40_000) / usual:.1f}x the CPU"
    yield "Ten times the batch size", f"{10 * cpu(batch_spans=5000) / usual:.1f}x the CPU for each batch"
    (small_cpu, small_memory), (large_cpu, large_memory) = (_drain(stand_ins, size) for size in (10_000, 100_000))
    yield (
        "Ten times the backlog (100,000 jobs)",
        f"{large_cpu / small_cpu:.1f}x the CPU; {small_memory:.0f} MB, then {large_memory:.0f} MB",
    )


def _drain(stand_ins, calls):
    """The CPU and memory of a worker that finds this backlog."""
    with tempfile.TemporaryDirectory() as folder:
        config = stand_ins.config() | {"queue": {"sqlite": {"path": f"{folder}/queue.db"}}}
        with running(config, "receiver") as service:
            service.send(encoded(batches(calls)))
        stand_ins.reset()
        with running(config, "worker") as service:
            done = wait_for(lambda: stand_ins.counts()["records"], "the first records") / 3
            with service.measured() as cost:
                wait_for_records(stand_ins, calls * 3)
            return cost.cpu * calls / (calls - done), service.megabytes()


def soak(stand_ins, minutes=20, rate=500):
    stand_ins.reset()
    samples = []
    with running(stand_ins.config()) as service:
        process, started = psutil.Process(service.process_ids[0]), time.monotonic()
        for number, body in enumerate(encoded(batches(minutes * 60 * rate))):
            time.sleep(max(0, started + number * 100 / rate - time.monotonic()))
            # Every two minutes the connection is renewed, and a request may be told to come again.
            send_until_acknowledged(lambda again, timeout: service.send([again]), body)
            samples.append(process.memory_info().rss / 1e6)
        wait_for_records(stand_ins, minutes * 60 * rate * 3)
    size = len(samples) // 4
    quarters = ", ".join(f"{statistics.median(samples[at * size : (at + 1) * size]):.0f}" for at in range(4))
    yield (
        f"Memory over {minutes} minutes at {rate} answers a second",
        f"{quarters} MB by quarter; peak {max(samples):.0f} MB",
    )
