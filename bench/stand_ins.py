"""A judge and a sink on loopback, in a process of their own so that their CPU is not counted.

The judge speaks OpenAI's chat API and fills in whatever schema it is sent, so every peer can use it.
"""

import asyncio
import random
import subprocess
import sys
import time
from contextlib import contextmanager
from functools import lru_cache

import grpc
import httpx
import msgspec
import uvloop
from aiohttp import web
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest

EXPLANATION = "Each claim in the answer is supported by the context that was given."


class _Format(msgspec.Struct):
    json_schema: msgspec.Raw


class _Request(msgspec.Struct):
    response_format: _Format


def _filled(schema, root):
    if "$ref" in schema:
        return _filled(root["$defs"][schema["$ref"].rpartition("/")[2]], root)
    if "anyOf" in schema:
        return _filled(schema["anyOf"][0], root)
    if "enum" in schema:
        return schema["enum"][0]
    if schema["type"] == "object":
        return {name: _filled(inner, root) for name, inner in schema["properties"].items()}
    if schema["type"] == "array":
        return [_filled(schema["items"], root)]
    return {"string": EXPLANATION, "boolean": False}.get(schema["type"], 0.1)


@lru_cache
def _reply(json_schema):
    schema = msgspec.json.decode(json_schema)["schema"]
    message = {
        "role": "assistant",
        "content": msgspec.json.encode(_filled(schema, schema)).decode(),
        "refusal": None,
    }
    return msgspec.json.encode(
        {
            "id": "chatcmpl-1",
            "object": "chat.completion",
            "created": 1,
            "model": "gpt-6-luna",
            "choices": [{"index": 0, "finish_reason": "stop", "message": message}],
            "usage": {"prompt_tokens": 1500, "completion_tokens": 100, "total_tokens": 1600},
        }
    )


class _Server:
    def __init__(self):
        self._chance = random.Random(1)
        self._reset({})

    def _reset(self, behaviour):
        self.behaviour = {"delay": 0.05, "slow_share": 0, "slow_delay": 0, "keep_times": False} | behaviour
        self.counts = {"requests": 0, "request_bytes": 0, "records": 0, "errors": 0}
        self.arrivals = {}

    async def judge(self, request):
        body = await request.read()
        self.counts["requests"] += 1
        self.counts["request_bytes"] += len(body)
        reply = _reply(bytes(msgspec.json.decode(body, type=_Request).response_format.json_schema))
        slow = self._chance.random() < self.behaviour["slow_share"]
        await asyncio.sleep(self.behaviour["slow_delay" if slow else "delay"])
        return web.Response(body=reply, content_type="application/json")

    async def export(self, body, _context):
        now = time.time()
        for resource_logs in ExportLogsServiceRequest.FromString(body).resource_logs:
            logs = resource_logs.scope_logs[0].log_records
            self.counts["records"] += len(logs)
            if self.behaviour["keep_times"]:
                self.arrivals |= {log.span_id.hex(): now for log in logs}
        self.counts["errors"] += body.count(b"error.type")
        return b""

    async def state(self, request):
        if request.method == "POST":
            self._reset(await request.json())
        return web.json_response(self.arrivals if "arrivals" in request.query else self.counts)

    async def run(self):
        app = web.Application(client_max_size=2**26)
        app.add_routes([web.post("/v1/chat/completions", self.judge), web.route("*", "/state", self.state)])
        runner = web.AppRunner(app, access_log=None)
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0, backlog=4096).start()
        sink = grpc.aio.server()
        handlers = {"Export": grpc.unary_unary_rpc_method_handler(self.export)}
        service = "opentelemetry.proto.collector.logs.v1.LogsService"
        sink.add_generic_rpc_handlers([grpc.method_handlers_generic_handler(service, handlers)])
        print(runner.addresses[0][1], sink.add_insecure_port("127.0.0.1:0"), flush=True)
        await sink.start()
        await asyncio.to_thread(sys.stdin.read)  # ends with the benchmark, however that ends
        await sink.stop(0)


class StandIns:
    def __init__(self, judge_port, sink_port):
        self._client = httpx.Client(base_url=f"http://127.0.0.1:{judge_port}", timeout=60)
        self.judge_url = f"http://127.0.0.1:{judge_port}/v1"
        self.sink_url = f"http://127.0.0.1:{sink_port}"

    def config(self, **judge):
        """For evalproc. Everything else keeps its default: masking, metrics, cache and the durable queue."""
        hosted = {"provider": "openai", "model": "gpt-6-luna", "base_url": self.judge_url, "api_key": "none"}
        return {
            "judges": {"default": hosted | judge},
            "export": {"endpoint": self.sink_url},
        }

    def reset(self, **behaviour):
        self._client.post("/state", json=behaviour)

    def counts(self):
        return self._client.get("/state").json()

    def arrivals(self):
        """When each span's records came, by span id."""
        return self._client.get("/state?arrivals").json()


@contextmanager
def stand_ins():
    command = [sys.executable, "-m", "bench.stand_ins"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        yield StandIns(*map(int, process.stdout.readline().split()))


if __name__ == "__main__":
    uvloop.run(_Server().run())
