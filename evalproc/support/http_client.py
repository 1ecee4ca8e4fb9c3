"""POSTs to one URL, for the judges and the sink."""

import time
from collections.abc import Mapping
from contextlib import suppress
from datetime import timedelta
from email.utils import parsedate_to_datetime
from pathlib import Path
from typing import NamedTuple, Protocol

from pyreqwest.client import ClientBuilder
from pyreqwest.exceptions import DetailedPyreqwestError
from pyreqwest.http import Url

MAX_REPLY_BYTES = 2**20
_CONNECT_TIMEOUT = 5


class TlsFiles(Protocol):
    @property
    def ca_file(self) -> Path | None: ...
    @property
    def cert_file(self) -> Path | None: ...
    @property
    def key_file(self) -> Path | None: ...


class NoReply(Exception):
    def __init__(self, error: DetailedPyreqwestError) -> None:
        # pyreqwest calls all that goes wrong before the reply's headers a connect error. Its causes tell whether
        # the request was sent. The outermost holds the URL, which may hold a key.
        causes = [cause["message"] for cause in error.details.get("causes") or ()][1:]
        super().__init__(causes[-1] if causes else type(error).__name__)
        self.connected = not any("(Connect)" in cause for cause in causes)
        self.timed_out = isinstance(error, TimeoutError)


class Response(NamedTuple):
    status: int
    headers: Mapping[str, str]  # of a refusal only
    body: bytes  # read no further once it passes MAX_REPLY_BYTES

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300

    @property
    def retry_after(self) -> float | None:
        seconds = 0.0
        with suppress(ValueError):
            if "retry-after-ms" in self.headers:
                seconds = float(self.headers["retry-after-ms"]) / 1000
            elif hint := self.headers.get("retry-after"):
                seconds = float(hint) if hint[0].isdigit() else parsedate_to_datetime(hint).timestamp() - time.time()
        return seconds if seconds > 0 else None


class Poster:
    def __init__(self, url: str, headers: Mapping[str, str], timeout: float, tls: TlsFiles | None) -> None:
        """Raises ValueError, with a message that names the cause."""
        try:
            builder = (
                ClientBuilder()
                .user_agent("evalproc")
                .default_headers(headers)
                .follow_redirects(False)  # keys and text go only where the config says
                .error_for_status(False)
                .timeout(timedelta(seconds=timeout))
                .connect_timeout(timedelta(seconds=_CONNECT_TIMEOUT))
            )
            if tls and tls.ca_file:
                builder = builder.add_root_certificate_pem(tls.ca_file.read_bytes())
            if tls and tls.cert_file:
                pems = [file.read_bytes() for file in (tls.cert_file, tls.key_file) if file]
                builder = builder.identity_pem(b"\n".join(pems))
            self._url, self._client = Url(url), builder.build()
        except OSError as error:
            raise ValueError(f"cannot read {error.filename}: {error.strerror}") from None
        except ValueError:  # its message may quote a key
            raise ValueError("its address, `headers` or `tls` cannot be used") from None

    async def post(self, body: bytes) -> Response:
        """Raises NoReply."""
        try:
            async with self._client.post(self._url).body_bytes(body).build_streamed() as response:
                reply = await response.body_reader.read(MAX_REPLY_BYTES + 1)
        except DetailedPyreqwestError as error:
            raise NoReply(error) from None
        status = response.status
        return Response(status, {} if status < 300 else response.headers, bytes(reply or b""))

    async def aclose(self) -> None:
        await self._client.close()
