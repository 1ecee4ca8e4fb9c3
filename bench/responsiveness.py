"""How soon the servers answer while the process is busy."""

import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import httpx

from bench.driving import encoded, running
from bench.streams import RUNS
from bench.workload import batches
from tests.support.spans import llm_span, request, span
from tests.support.tools import wait_for


def _customers(size, start=0):
    rows = range(start, start + size // 75)
    return "".join(
        f"Customer {it}, user{it}@example.com, +44 20 7946 {it % 10**4:04}, 4111 1111 1111 1111\n" for it in rows
    )


def loop_holding(stand_ins, size=30 * 10**6):
    """The longest that /healthz takes to answer, while a request of customer lists is masked."""
    shapes = {
        "in 3,000 spans": lambda: [llm_span(system=_customers(size // 3000, it * 200)) for it in range(3000)],
        "in 16 spans": lambda: [llm_span(system=_customers(size // 16)) for _ in range(16)],
        "in one tool's result": lambda: [
            span("execute_tool", {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.call.result": _customers(size)})
        ],
    }
    config = stand_ins.config() | {"rules": [{}, RUNS]}
    for name, spans in shapes.items():
        bodies = list(encoded([request(spans())]))
        with running(config, "receiver") as service:
            slowest = _slowest_health_check(service, partial(service.send, bodies))
        yield f"Health check during 30 MB of customer lists {name}", f"at most {slowest * 1000:.0f} ms"


def under_the_models(stand_ins, calls=300):
    """How the servers answer while the keyless models work through a backlog."""
    config = stand_ins.config() | {"judges": {"default": {"provider": "local", "model": "neural"}}}
    later, exports = list(encoded(batches(200, seed=2, batch_spans=5))), []
    with running(config) as service:
        stand_ins.reset()
        service.send(encoded(batches(calls)))
        wait_for(lambda: stand_ins.counts()["records"], "the first records", 300)

        def send_more():
            for body in later:
                started = time.monotonic()
                service.send([body])
                exports.append(time.monotonic() - started)
                time.sleep(0.05)

        slowest = _slowest_health_check(service, send_more)
        assert service.services[0].backlog("jobs.default"), "the models ran out of work"
    yield "Health check while the keyless models judge", f"at most {slowest * 1000:.0f} ms"
    yield "An export meanwhile", f"{statistics.median(exports) * 1000:.0f} ms, at most {max(exports) * 1000:.0f} ms"


def _slowest_health_check(service, work):
    waits = []
    with ThreadPoolExecutor(1) as pool, httpx.Client(base_url=service.services[0].url) as client:
        working = pool.submit(work)
        while not working.done():
            waits.append(client.get("/healthz", timeout=60).elapsed.total_seconds())
            time.sleep(0.01)
        working.result()
    return max(waits)
