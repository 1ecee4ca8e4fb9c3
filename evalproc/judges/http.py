"""A judge behind an HTTP API.

Requests go straight to an httpx transport, pyreqwest's. httpx's own pool slows down with hundreds of
requests in flight, and its client layer (cookies, redirects, URL merging) does nothing that we need.
"""

from datetime import timedelta

import httpx
import msgspec
from pyreqwest.client import Client, ClientBuilder
from pyreqwest.compatibility.httpx import HttpxTransport
from pyreqwest.exceptions import PyreqwestError

from evalproc.config.judges import JudgeSettings
from evalproc.config.mistakes import Mistake
from evalproc.judges.protocol import JobFault, JudgeDown, Reply, Unanswered
from evalproc.judges.refusals import Refusal
from evalproc.judges.remote import Dialect
from evalproc.model import Job

MAX_REPLY_BYTES = 2**20
_CONNECT_TIMEOUT = 5


def _client(judge: JudgeSettings, headers: dict[str, str]) -> Client:
    extra = {name.lower(): value.get_secret_value() for name, value in judge.headers.items()}
    builder = (
        ClientBuilder()
        .user_agent("evalproc")
        .default_headers({"content-type": "application/json"} | headers | extra)
        .follow_redirects(False)  # the key and the text go only where the config says
        .error_for_status(False)
        .timeout(timedelta(seconds=judge.timeout))
        .connect_timeout(timedelta(seconds=_CONNECT_TIMEOUT))
    )
    if tls := judge.tls:
        if tls.ca_file:
            builder = builder.add_root_certificate_pem(tls.ca_file.read_bytes())
        if tls.cert_file:
            pems = [file.read_bytes() for file in (tls.cert_file, tls.key_file) if file]
            builder = builder.identity_pem(b"\n".join(pems))
    return builder.build()


def _outage(error: BaseException) -> JudgeDown:
    # pyreqwest calls all that goes wrong before the reply's headers a connect error. Its causes tell whether
    # the request was sent, and so whether the job could be to blame. The outermost holds the URL.
    details = getattr(error.__cause__ or error, "details", {})
    causes = [cause["message"] for cause in details.get("causes") or ()][1:]
    why = causes[-1] if causes else type(error).__name__
    if any("(Connect)" in cause for cause in causes):
        return JudgeDown("unreachable", why)
    is_timeout = isinstance(error, httpx.TimeoutException | TimeoutError)
    return Unanswered("timeout" if is_timeout else "server_error", why)


class HttpJudge:
    def __init__(self, name: str, judge: JudgeSettings, dialect: Dialect, key: str) -> None:
        self._dialect = dialect
        self._key = key
        try:
            self._url = httpx.URL(dialect.url)
            self._transport = HttpxTransport(_client(judge, dialect.headers(key)))
        except OSError as error:
            raise Mistake(("judges", name, "tls"), f"cannot read {error.filename}: {error.strerror}") from None
        except (ValueError, httpx.InvalidURL):
            raise Mistake(("judges", name), "its `base_url`, `headers` or `tls` cannot be used") from None

    async def attempt(self, job: Job) -> Reply:
        while True:
            request = self._dialect.request(job)
            response, body = await self._post(msgspec.json.encode(request))
            if 200 <= response.status_code < 300:
                return self._dialect.reply(job, body)
            refusal = Refusal(response.status_code, response.headers, body, self._key)
            if not (refusal.may_be_a_parameter and self._dialect.adapt(request, refusal.complaint)):
                raise refusal.error()

    async def _post(self, content: bytes) -> tuple[httpx.Response, bytes]:
        body = b""
        try:
            response = await self._transport.handle_async_request(httpx.Request("POST", self._url, content=content))
            stream = response.stream
            assert isinstance(stream, httpx.AsyncByteStream)
            try:
                async for chunk in stream:
                    body += chunk
                    if len(body) > MAX_REPLY_BYTES:
                        break
            finally:
                await stream.aclose()
        except (httpx.RequestError, PyreqwestError) as error:
            raise _outage(error) from None
        if len(body) > MAX_REPLY_BYTES and response.is_success:
            raise JobFault("invalid_reply", "the reply is over 1 MiB", retry=True)
        return response, body

    async def aclose(self) -> None:
        await self._transport.aclose()
