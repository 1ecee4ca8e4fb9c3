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
from opentelemetry.proto.collector.logs.v1 import logs_service_pb2


@dataclass(frozen=True)
class Refuse:
    grpc_code: grpc.StatusCode
    http_status: int
    retry_after: int | None = None


@dataclass(frozen=True)
class TakePartly:
    rejected: int


@dataclass(frozen=True)
class Page:
    """An answer that need not be OTLP. Over gRPC only the body counts."""

    body: bytes
    content_type: str | None = None
    http_status: int = 200


LOGIN_PAGE = Page(b"<!DOCTYPE html><html><body>Please sign in</body></html>", "text/html; charset=utf-8")
BROKEN = Refuse(grpc.StatusCode.INTERNAL, 500)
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


class Sink:
    """A context manager. `fault` takes a request's records, and returns None, Refuse, TakePartly or Page."""

    def __init__(self):
        self.fault = lambda records: None
        self.attempts = []  # every request, with its headers
        self.records = []  # those accepted

    def __enter__(self):
        self._pool = ThreadPoolExecutor(4)
        self._grpc = grpc.server(self._pool)
        export = grpc.unary_unary_rpc_method_handler(self._export, logs_service_pb2.ExportLogsServiceRequest.FromString)
        service = "opentelemetry.proto.collector.logs.v1.LogsService"
        self._grpc.add_generic_rpc_handlers([grpc.method_handlers_generic_handler(service, {"Export": export})])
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
        if isinstance(fault, TakePartly):
            reply = logs_service_pb2.ExportLogsServiceResponse(partial_success={"rejected_log_records": fault.rejected})
            return Page(reply.SerializeToString(), "application/x-protobuf")
        if not fault:
            self.records += records
        return fault or Page(b"", http_status=204)  # as Loki answers

    def _export(self, request, context):
        reply = self.take(request, dict(context.invocation_metadata()))
        if not isinstance(reply, Refuse):
            return reply.body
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
        body = b"" if refused else reply.body
        self.send_response(reply.http_status)
        if not refused and reply.content_type:
            self.send_header("Content-Type", reply.content_type)
        if refused and reply.retry_after:
            self.send_header("Retry-After", str(reply.retry_after))
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
