"""Records over OTLP/HTTP, to a Collector or straight to Loki."""

import gzip
from collections.abc import Sequence

from evalproc.emit.destination import Destination
from evalproc.emit.encoding import Mode
from evalproc.emit.record import Record
from evalproc.emit.sinks.otlp import PROTOBUF, check_response, request_body
from evalproc.emit.sinks.protocol import SinkDown, SinkFailed, SinkRejected
from evalproc.support.errors import InputError
from evalproc.support.http_client import NoReply, Poster

# The protocol's four, and those that say nothing about the records and pass once someone mends the set-up.
_RETRIED = {429, 502, 503, 504, 401, 403, 404, 405, 407, 408}


class HttpSink:
    def __init__(self, target: Destination, mode: Mode) -> None:
        self.name = f"{target.address} (http/protobuf)"
        self._gzip = target.gzip
        self._mode: Mode = mode
        headers = {"content-type": PROTOBUF} | ({"content-encoding": "gzip"} if target.gzip else {})
        try:
            self._poster = Poster(target.url, target.headers | headers, target.timeout, target.tls)
        except ValueError as error:
            raise InputError(f"export: {error}") from None

    async def send(self, records: Sequence[Record]) -> None:
        body = request_body(records, self._mode)
        try:
            response = await self._poster.post(gzip.compress(body, 1) if self._gzip else body)
        except NoReply as error:
            raise SinkDown(str(error)) from error
        status = response.status
        if status in _RETRIED or 300 <= status < 400:
            raise SinkDown(f"HTTP {status}", response.retry_after)
        if status == 422 and not records and b"at least one valid stream" in response.body:
            return  # Loki's answer to the empty request that tries the connection
        if not response.ok:
            raise (SinkRejected if status in (400, 413, 422) else SinkFailed)(f"HTTP {status}")
        check_response(response.body, response.content_type, len(records))

    async def aclose(self) -> None:
        await self._poster.aclose()
