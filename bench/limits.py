"""How quickly a request past a limit is refused, under a memory cap of 1 GB."""

import tempfile
import time
from contextlib import suppress

import grpc
import httpx

from bench.driving import METHODS, cpu_seconds, peak_megabytes
from tests.support import oversized
from tests.support.service import Service, write_config
from tests.support.spans import llm_span, request


def limits(stand_ins):
    protobuf = {"Content-Type": "application/x-protobuf"}
    posts = {
        "A 1 GB gzip bomb over HTTP": (oversized.gzip_bomb(), protobuf | {"Content-Encoding": "gzip"}),
        "JSON nested 10,000 deep": (oversized.deep_json(), {"Content-Type": "application/json"}),
        "A 20 MB answer": (request([oversized.span_with_20_mb_answer()]).SerializeToString(), protobuf),
    }
    with (
        tempfile.TemporaryDirectory() as folder,
        Service(write_config(folder, stand_ins.config()), launcher=["prlimit", oversized.MEMORY_CAP]) as service,
        httpx.Client() as client,
    ):
        for name, (body, headers) in posts.items():
            started = time.monotonic()
            status = client.post(f"{service.url}/v1/traces", content=body, headers=headers).status_code
            yield name, f"{status} after {time.monotonic() - started:.2f} s"
        # Here the clock would mostly time the sender, which has to compress the gigabyte.
        before = cpu_seconds(service.process.pid)
        with grpc.insecure_channel(service.grpc) as channel, suppress(grpc.RpcError):
            channel.unary_unary(METHODS["traces"])(bytes(2**30), compression=grpc.Compression.Gzip)
        yield "A 1 GB gzip bomb over gRPC", f"{cpu_seconds(service.process.pid) - before:.2f} s of CPU"
        service.send(request([llm_span()]))
        yield "Peak memory through all four", f"{peak_megabytes(service.process.pid):.0f} MB"
