"""Records over OTLP/HTTP, to a Collector or straight to Loki."""

import gzip
import ssl
from collections.abc import Sequence

import httpx

from evalproc.emit.destination import Destination
from evalproc.emit.encoding import Mode
from evalproc.emit.record import Record
from evalproc.emit.sinks.otlp import check_response, request_body
from evalproc.emit.sinks.protocol import SinkDown, SinkRejected
from evalproc.errors import InputError
from evalproc.retry_after import retry_after

# The protocol's four, and those that say nothing about the records and pass once someone mends the set-up.
_RETRIED = {429, 502, 503, 504, 401, 403, 404, 405, 408}


class HttpSink:
    def __init__(self, target: Destination, mode: Mode) -> None:
        self.name = f"{target.address} (http/protobuf)"
        self._target = target
        self._mode: Mode = mode
        try:
            context = ssl.create_default_context(cafile=target.tls.ca_file)
            if target.tls.cert_file:
                context.load_cert_chain(target.tls.cert_file, target.tls.key_file)
        except ssl.SSLError as error:
            raise InputError(f"export.tls: these are not PEM files that belong together ({error.reason})") from None
        headers = {"content-type": "application/x-protobuf"} | ({"content-encoding": "gzip"} if target.gzip else {})
        self._client = httpx.AsyncClient(headers=target.headers | headers, timeout=target.timeout, verify=context)

    async def send(self, records: Sequence[Record]) -> None:
        body = request_body(records, self._mode)
        try:
            reply = await self._client.post(
                self._target.url, content=gzip.compress(body, 1) if self._target.gzip else body
            )
        except httpx.RequestError as error:
            # A server's own words may quote the records, but a failed connection's cannot.
            words = f": {error}" if isinstance(error, httpx.ConnectError) else ""
            raise SinkDown(type(error).__name__ + words) from error
        status = reply.status_code
        if status in _RETRIED or 300 <= status < 400:
            raise SinkDown(f"HTTP {status}", retry_after(reply.headers))
        if not reply.is_success:
            raise SinkRejected(f"HTTP {status}", final=status not in (400, 413, 422))
        check_response(reply.content)

    async def aclose(self) -> None:
        await self._client.aclose()
