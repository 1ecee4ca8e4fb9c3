"""Starts evalproc, feeds it, and counts the CPU and memory of all its processes."""

import gzip
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

import grpc
import httpx
import psutil

from tests.support.otlp_json import to_json
from tests.support.service import Service, write_config
from tests.support.tools import wait_for

TRANSPORTS = ("grpc", "http/protobuf", "http/json")
METHODS = {
    "traces": "/opentelemetry.proto.collector.trace.v1.TraceService/Export",
    "logs": "/opentelemetry.proto.collector.logs.v1.LogsService/Export",
}


def cpu_seconds(*process_ids):
    return sum(sum(psutil.Process(process_id).cpu_times()[:2]) for process_id in process_ids)


def peak_megabytes(process_id):
    with open(f"/proc/{process_id}/status") as status:  # noqa: PTH123
        return next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) * 1024 / 1e6


def encoded(requests, transport="grpc"):
    """Made ahead, so that the sender takes little of the machine while evalproc is measured."""
    for request in requests:
        signal = "traces" if hasattr(request, "resource_spans") else "logs"
        body = to_json(request) if transport == "http/json" else request.SerializeToString()
        yield signal, body if transport == "grpc" else gzip.compress(body, 6)


@dataclass
class Cost:
    cpu: float = 0
    wall: float = 0


class Running:
    def __init__(self, services, channel, client):
        self.services = services
        self.process_ids = [service.process.pid for service in services]
        self._channel = channel
        self._client = client

    def send(self, bodies, transport="grpc", compression=grpc.Compression.Gzip, senders=1):
        if senders > 1:
            with ThreadPoolExecutor(senders) as pool:
                list(pool.map(lambda at: self._send_alone(bodies[at::senders]), range(senders)))
            return
        content_type = "application/json" if transport == "http/json" else "application/x-protobuf"
        headers = {"Content-Type": content_type, "Content-Encoding": "gzip"}
        for signal, body in bodies:
            if transport == "grpc":
                export = self._channel.unary_unary(METHODS[signal])
                assert not export(body, timeout=60, compression=compression), "some spans were rejected"
            else:
                self._client.post(f"/v1/{signal}", content=body, headers=headers).raise_for_status()

    def _send_alone(self, bodies):
        """On a connection of its own and uncompressed, as an SDK sends by default."""
        with grpc.insecure_channel(self.services[0].grpc, [("grpc.use_local_subchannel_pool", 1)]) as channel:
            for signal, body in bodies:
                channel.unary_unary(METHODS[signal])(body, timeout=60)

    @contextmanager
    def measured(self):
        cost, cpu, started = Cost(), cpu_seconds(*self.process_ids), time.monotonic()
        yield cost
        cost.cpu, cost.wall = cpu_seconds(*self.process_ids) - cpu, time.monotonic() - started

    def megabytes(self):
        return max(map(peak_megabytes, self.process_ids))


@contextmanager
def running(config, *roles):
    """One process for each role; the first takes the spans, unless it is a worker."""
    with ExitStack() as stack:
        file = write_config(stack.enter_context(tempfile.TemporaryDirectory()), config)
        services = [stack.enter_context(Service(file, "--role", role)) for role in roles or ["all"]]
        for service in services:
            wait_for(lambda service=service: service.metric("evalproc_queue_partitions"), "partitions")
        channel = services[0].grpc and stack.enter_context(grpc.insecure_channel(services[0].grpc))
        yield Running(services, channel, stack.enter_context(httpx.Client(base_url=services[0].url, timeout=60)))


def wait_for_records(stand_ins, count):
    while (counts := stand_ins.counts())["records"] < count:
        time.sleep(0.05)
        assert not counts["errors"], "the judge's replies were not usable"
    assert not counts["errors"], "the judge's replies were not usable"
    return counts
