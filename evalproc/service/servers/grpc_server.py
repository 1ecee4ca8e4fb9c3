"""OTLP over gRPC, with the standard health service."""

import asyncio
import time
from collections.abc import AsyncIterator
from functools import partial

import grpc
import structlog
from grpc_health.v1 import health, health_pb2, health_pb2_grpc

from evalproc.config.serving import ReceiverSettings, ServerTls
from evalproc.service.servers.decompression import decompressed, too_large
from evalproc.service.servers.export import Export
from evalproc.service.servers.guard import Guard, Refusal
from evalproc.support import counts
from evalproc.support.errors import InputError

# How gzip and deflate start, and no OTLP request does. gRPC does not pass its own flag on.
_COMPRESSED = (b"\x1f\x8b", b"\x78")
_SERVICES = {
    "traces": "opentelemetry.proto.collector.trace.v1.TraceService",
    "logs": "opentelemetry.proto.collector.logs.v1.LogsService",
}
_WARNING_INTERVAL = 30.0

log = structlog.get_logger()


class GrpcServer:
    def __init__(self, settings: ReceiverSettings, export: Export) -> None:
        self._settings = settings
        self._limit = int(settings.max_request_size)
        self._export = export
        self._warned_at = -_WARNING_INTERVAL
        self._guard = Guard(settings)
        self._health = health.aio.HealthServicer()
        self._server = grpc.aio.server(
            options=[
                ("grpc.max_receive_message_length", self._limit),
                ("grpc.per_message_decompression", 0),  # gRPC's own takes several times the CPU of ours
                ("grpc.so_reuseport", 0),  # a second service on the port would silently take half of the spans
                # Senders then look the address up again, and find receivers that were added since.
                ("grpc.max_connection_age_ms", int(settings.max_connection_age * 1000)),
            ]
        )
        # On the wire a stream of one message is a unary call, and this way it is read only after the guard.
        self._server.add_generic_rpc_handlers(
            [
                grpc.method_handlers_generic_handler(
                    service, {"Export": grpc.stream_unary_rpc_method_handler(partial(self._handle, signal))}
                )
                for signal, service in _SERVICES.items()
            ]
        )
        health_pb2_grpc.add_HealthServicer_to_server(self._health, self._server)

    async def start(self) -> str:
        """Returns the address, with the port that was taken."""
        address, tls = self._settings.grpc, self._settings.tls
        try:
            port = (
                self._server.add_secure_port(address, _credentials(tls))
                if tls
                else self._server.add_insecure_port(address)
            )
        except RuntimeError:
            raise InputError(f"receiver.grpc: cannot listen on {address}; is it in use?") from None
        await self.set_ready(False)
        await self._server.start()
        return f"{address.rpartition(':')[0]}:{port}"

    async def set_ready(self, ready: bool) -> None:
        status = health_pb2.HealthCheckResponse.SERVING if ready else health_pb2.HealthCheckResponse.NOT_SERVING
        for service in ("", *_SERVICES.values()):
            await self._health.set(service, status)

    async def stop(self, grace: float) -> None:
        await self._health.enter_graceful_shutdown()
        await self._server.stop(grace)

    async def _handle(
        self, signal: str, _: AsyncIterator[bytes], context: grpc.aio.ServicerContext[bytes, bytes]
    ) -> bytes:
        body: object = None
        try:
            if self._guard.wants_token:
                self._guard.authenticate(str(dict(context.invocation_metadata() or ()).get("authorization", "")))
            with self._guard.slot():
                body = await context.read()  # the iterator would hold the body in a reference cycle
                if not isinstance(body, bytes):
                    # gRPC has refused the message itself, or the sender has gone.
                    raise too_large(self._limit)
                if body.startswith(_COMPRESSED):
                    body = await decompressed("gzip", body, self._limit)
                return (await self._export(signal, body)).SerializeToString()
        except Refusal as refusal:
            details = (("grpc-status-details-bin", refusal.status().SerializeToString()),)
            await context.abort(refusal.reason.grpc_code, str(refusal), details)
        except asyncio.CancelledError:
            if body is None:
                self._report_unread()
            raise

    def _report_unread(self) -> None:
        """gRPC itself ends a call whose compression it does not know, and tells us no more than that it ended."""
        counts.requests_refused.add("unread")
        if time.monotonic() - self._warned_at >= _WARNING_INTERVAL:
            self._warned_at = time.monotonic()
            log.warning(
                "a gRPC request ended before it could be read",
                advice="if the sender compresses with zstd or Snappy, its spans are lost: use gzip, or OTLP/HTTP",
            )


def _credentials(tls: ServerTls) -> grpc.ServerCredentials:
    return grpc.ssl_server_credentials(
        [(tls.key_file.read_bytes(), tls.cert_file.read_bytes())],
        tls.client_ca_file.read_bytes() if tls.client_ca_file else None,
        require_client_auth=tls.client_ca_file is not None,
    )
