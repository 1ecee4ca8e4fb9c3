"""An OTLP logs endpoint, over gRPC and HTTP, that can be told to fail."""

import gzip
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import grpc
from google.rpc.error_details_pb2 import RetryInfo
from google.rpc.status_pb2 import Status
from opentelemetry.proto.collector.logs.v1 import logs_service_pb2, logs_service_pb2_grpc


@dataclass(frozen=True)
class Refuse:
    grpc_code: grpc.StatusCode
    http_status: int
    retry_after: int | None = None


@dataclass(frozen=True)
class TakePartly:
    rejected: int


DOWN = Refuse(grpc.StatusCode.UNAVAILABLE, 503)
THROTTLED = Refuse(grpc.StatusCode.RESOURCE_EXHAUSTED, 429, retry_after=1)
BAD_DATA = Refuse(grpc.StatusCode.INVALID_ARGUMENT, 400)


def plain(value):
    kind = value.WhichOneof("value")
    return (
        [plain(item) for item in value.array_value.values] if kind == "array_value" else kind and getattr(value, kind)
    )


def attributes_of(message):
    return {attribute.key: plain(attribute.value) for attribute in message.attributes}


def flat_records(request):
    """Each record's resource, attributes, body and ids in one dict, whichever the export mode."""
    return [
        attributes_of(resource_logs.resource)
        | attributes_of(log)
        | json.loads(log.body.string_value or "{}")
        | {"trace_id": log.trace_id.hex(), "span_id": log.span_id.hex(), "severity": log.severity_text}
        for resource_logs in request.resource_logs
        for scope_logs in resource_logs.scope_logs
        for log in scope_logs.log_records
    ]


class Sink(logs_service_pb2_grpc.LogsServiceServicer):
    """A context manager. `fault` takes a request's records, and returns None, a Refuse or a TakePartly."""

    def __init__(self):
        self.fault = lambda records: None
        self.attempts = []  # every request, with its headers
        self.records = []  # those accepted

    def __enter__(self):
        self._pool = ThreadPoolExecutor(4)
        self._grpc = grpc.server(self._pool)
        logs_service_pb2_grpc.add_LogsServiceServicer_to_server(self, self._grpc)
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _HttpHandler)
        self._http.sink = self
        self.endpoints = {
            "grpc": f"http://127.0.0.1:{self._grpc.add_insecure_port('127.0.0.1:0')}",
            "http/protobuf": f"http://127.0.0.1:{self._http.server_port}",
        }
        self._grpc.start()
        threading.Thread(target=self._http.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._grpc.stop(0).wait()
        self._pool.shutdown()
        self._http.shutdown()
        self._http.server_close()

    def settings(self, protocol="grpc"):
        """An `export` section."""
        return {"endpoint": self.endpoints[protocol], "protocol": protocol}

    def take(self, request, headers):
        self.attempts.append((request, headers))
        records = flat_records(request)
        fault = self.fault(records)
        if isinstance(fault, Refuse):
            return fault
        if fault:
            return logs_service_pb2.ExportLogsServiceResponse(partial_success={"rejected_log_records": fault.rejected})
        self.records += records
        return logs_service_pb2.ExportLogsServiceResponse()

    def Export(self, request, context):
        reply = self.take(request, dict(context.invocation_metadata()))
        if not isinstance(reply, Refuse):
            return reply
        if reply.retry_after:
            status = Status(code=reply.grpc_code.value[0], message="refused")
            status.details.add().Pack(RetryInfo(retry_delay={"seconds": reply.retry_after}))
            context.set_trailing_metadata([("grpc-status-details-bin", status.SerializeToString())])
        return context.abort(reply.grpc_code, "refused")


class _HttpHandler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        body = gzip.decompress(body) if self.headers["Content-Encoding"] == "gzip" else body
        headers = {name.lower(): value for name, value in self.headers.items()} | {"path": self.path}
        reply = self.server.sink.take(logs_service_pb2.ExportLogsServiceRequest.FromString(body), headers)
        refused = isinstance(reply, Refuse)
        body = b"" if refused else reply.SerializeToString()
        self.send_response(reply.http_status if refused else 200 if body else 204)  # Loki says 204
        if refused and reply.retry_after:
            self.send_header("Retry-After", str(reply.retry_after))
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
