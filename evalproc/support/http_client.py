"""POSTs to one URL, for the judges and the sink: httpx in front, aiohttp's connections behind.

httpx's own pool takes milliseconds a request when hundreds are in flight.
"""

import asyncio
import ipaddress
import os
import re
import ssl
import threading
import time
import urllib.request
import weakref
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import aiohttp
import certifi
import httpx
from aiohttp import EofStream
from aiohttp.client_proto import ResponseHandler
from aiohttp.connector import Connection
from aiohttp.http import HttpProcessingError
from yarl import URL

MAX_REPLY_BYTES = 2**20
_TO_CONNECT = 5  # seconds
_HEADER = re.compile(r"[\w!#$%&'*+.^`|~-]+:[\t -~]*", re.ASCII)


class TlsFiles(Protocol):
    @property
    def ca_file(self) -> Path | None: ...
    @property
    def cert_file(self) -> Path | None: ...
    @property
    def key_file(self) -> Path | None: ...


class NoReply(Exception):
    """Its message never holds the URL, which may hold a key."""

    def __init__(self, error: Exception) -> None:
        self.timed_out = isinstance(error, TimeoutError)
        self.connected = not isinstance(
            error, aiohttp.ClientConnectorError | aiohttp.ConnectionTimeoutError | aiohttp.ClientHttpProxyError
        )
        cause = error.__cause__ if isinstance(error.__cause__, OSError) else error
        if isinstance(error, aiohttp.ClientHttpProxyError):
            message = f"the proxy answered HTTP {error.status}"
        elif self.timed_out:
            message = "timed out"
        elif isinstance(cause, ConnectionError) and cause.errno:
            message = os.strerror(cause.errno)
        elif isinstance(cause, OSError) and cause is not error:
            message = cause.strerror or "the connection was dropped"
        else:
            message = "the connection was dropped, or the reply is not HTTP"
        super().__init__(message)


class Response(httpx.Response):
    """Read whole by the transport. httpx's copies of the headers and the body would add a third to a request."""

    def __init__(self, status: int, fields: Mapping[str, str], body: bytes) -> None:
        super().__init__(status, stream=httpx.ByteStream(body))
        self.status = status
        self.fields = fields  # the headers, by name in any case
        self.body = body  # read no further once it passes MAX_REPLY_BYTES

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300

    @property
    def content_type(self) -> str:
        return self.fields.get("content-type", "").partition(";")[0].strip().lower()

    @property
    def retry_after(self) -> float | None:
        seconds = 0.0
        with suppress(ValueError):
            if "retry-after-ms" in self.fields:
                seconds = float(self.fields["retry-after-ms"]) / 1000
            elif hint := self.fields.get("retry-after"):
                seconds = float(hint) if hint[0].isdigit() else parsedate_to_datetime(hint).timestamp() - time.time()
        return seconds if seconds > 0 else None


class Poster:
    def __init__(
        self, url: str, headers: Mapping[str, str], timeout: float, tls: TlsFiles | None, auth: httpx.Auth | None = None
    ) -> None:
        """Raises ValueError, with a message that names the cause."""
        if not all(_HEADER.fullmatch(f"{name}:{value}") for name, value in headers.items()):
            raise ValueError("one of its `headers` holds a line break or a character that HTTP does not allow")
        try:
            address = httpx.URL(url)
            target = URL(str(address), encoded=True).with_user(None)
        except (httpx.InvalidURL, ValueError):  # the message may quote a key
            raise ValueError("its address cannot be used") from None
        self._url = address.copy_with(userinfo=b"", query=None)  # httpx logs it
        self._headers = httpx.Headers({"user-agent": "evalproc", "accept-encoding": "identity"}, encoding="ascii")
        self._headers.update(headers)
        host = self._headers.pop("host", None)
        self._auth = auth or (httpx.BasicAuth(address.username, address.password) if address.userinfo else httpx.Auth())
        self._client = _Client(transport=_Transport(target, host, timeout, tls), trust_env=False)

    async def post(self, body: bytes) -> Response:
        """Raises NoReply, and whatever `auth` raises."""
        request = Request(self._url, self._headers, body)
        response = await self._client.send(request, stream=True, auth=self._auth)
        assert isinstance(response, Response)
        del response.stream  # it refers back to the response, and would keep both bodies until garbage is collected
        return response

    async def aclose(self) -> None:
        await self._client.aclose()


class Request(httpx.Request):
    """With `content`, httpx would work out headers that the transport sets anyway."""

    def __init__(self, url: httpx.URL, headers: httpx.Headers, body: bytes) -> None:
        super().__init__("POST", url, headers=headers, stream=httpx.ByteStream(body), extensions={"timeout": {}})
        self.headers.encoding = "ascii"
        self.body = body


class _NoCookies(httpx.Cookies):
    def extract_cookies(self, response: httpx.Response) -> None:
        """Looking for them costs as much as the rest of httpx."""


class _Client(httpx.AsyncClient):
    cookies: Any = _NoCookies()


class _Connector(aiohttp.TCPConnector):
    async def _create_connection(self, *arguments: Any, **options: Any) -> ResponseHandler:
        """One parser serves all of a connection's replies."""
        protocol = await super()._create_connection(*arguments, **options)
        protocol.set_response_params(read_until_eof=True)
        return protocol

    def __del__(self, _warnings: Any = None) -> None:
        """aiohttp would complain at exit, and in a forked process would close the parent's connections."""


class _Transport(httpx.AsyncBaseTransport):
    """To one URL, on aiohttp's pool and parser. It follows no redirect, so keys and text go only where the config says.

    aiohttp's session would repeat what httpx has done, and take a seventh of the whole pipeline's CPU for it.
    """

    def __init__(self, url: URL, host: str | None, timeout: float, tls: TlsFiles | None) -> None:
        self._url = url
        self._host = host or url.host_port_subcomponent
        self._proxy = _proxy_for(url)
        self._timeout = timeout
        self._tls: ssl.SSLContext | bool = _tls_context(tls) if tls or url.scheme == "https" else True
        self._route: _Route | None = None

    async def handle_async_request(self, request: httpx.Request) -> Response:
        assert isinstance(request, Request)
        route = self._route or self._open()
        fields = request.headers.raw
        head = b"".join([b"%b: %b\r\n" % field for field in fields])
        if not head.count(b"\n") == head.count(b"\r") == len(fields):
            raise ValueError("a header holds a line break")
        message = b"%b%bContent-Length: %d\r\n\r\n" % (route.opening, head, len(request.body)), request.body
        try:
            connection = await _connect(route)
            try:
                return await _exchange(connection, message, route)
            except BaseException:
                connection.close()
                raise
            finally:
                connection.release()  # which closes one whose reply was not read to its end
        except (aiohttp.ClientError, HttpProcessingError, EofStream, OSError) as error:
            raise NoReply(error) from None

    async def aclose(self) -> None:
        if self._route:
            await self._route.pool.close()

    def _open(self) -> "_Route":
        """On first use, since it belongs to a loop."""
        url, proxy, loop = self._url, self._proxy, asyncio.get_running_loop()
        is_relayed = proxy and url.scheme == "http"  # HTTPS goes through a tunnel, which the pool opens
        lines = [f"POST {url if is_relayed else url.raw_path_qs} HTTP/1.1", f"Host: {self._host}"]
        if is_relayed and proxy and proxy.user:
            lines.append(f"Proxy-Authorization: {aiohttp.encode_basic_auth(proxy.user, proxy.password or '')}")
        target = aiohttp.ClientRequest("POST", url, proxy=proxy, ssl=self._tls, loop=loop)
        opening = "".join(f"{line}\r\n" for line in lines).encode()
        to_connect = aiohttp.ClientTimeout(connect=min(_TO_CONNECT, self._timeout))
        self._route = _Route(_Connector(limit=0), target, opening, loop, self._timeout, to_connect)
        weakref.finalize(self, _abandon, self._route.pool, loop, os.getpid())
        return self._route


class _Route(NamedTuple):
    pool: aiohttp.TCPConnector
    target: aiohttp.ClientRequest  # tells the pool where to connect
    opening: bytes  # the lines that each request starts with
    loop: asyncio.AbstractEventLoop
    timeout: float  # from the sending of a request to the end of its reply
    to_connect: aiohttp.ClientTimeout


async def _connect(route: _Route) -> Connection:
    try:
        return await route.pool.connect(route.target, [], route.to_connect)
    except TimeoutError as error:
        raise aiohttp.ConnectionTimeoutError from error


async def _exchange(connection: Connection, message: tuple[bytes, bytes], route: _Route) -> Response:
    protocol, transport = connection.protocol, connection.transport
    if protocol is None or transport is None or transport.is_closing():
        raise ConnectionResetError
    route.loop.call_soon(_write, transport, *message)  # with the others of this turn, since writes in a row are cheaper
    timer = route.loop.call_later(route.timeout, protocol._on_read_timeout)  # a third of `asyncio.timeout`'s cost
    try:
        reply, content = await protocol.read()
        while 100 <= reply.code < 200:  # an interim reply
            reply, content = await protocol.read()
        body = bytearray()
        while len(body) <= MAX_REPLY_BYTES and not content.at_eof():
            body += await content.readany()
    finally:
        timer.cancel()
    if transport.get_write_buffer_size():  # refused before it was all sent
        protocol.force_close()
    return Response(reply.code, reply.headers, bytes(body))


def _write(transport: asyncio.WriteTransport, head: bytes, body: bytes) -> None:
    if not transport.is_closing():
        transport.write(head + body)


def _abandon(pool: aiohttp.TCPConnector, loop: asyncio.AbstractEventLoop, owner: int) -> None:
    """Users of the Python API close nothing."""

    async def close() -> None:
        await pool.close()

    if not pool.closed and loop.is_running() and owner == os.getpid() and threading.main_thread().is_alive():
        asyncio.run_coroutine_threadsafe(close(), loop)


def _tls_context(tls: TlsFiles | None) -> ssl.SSLContext:
    system = ssl.get_default_verify_paths()
    context = ssl.create_default_context(cafile=None if system.cafile or system.capath else certifi.where())
    if tls is None:
        return context
    try:
        for file in filter(None, (tls.ca_file, tls.cert_file, tls.key_file)):
            file.open().close()  # OpenSSL would not say which one is missing
        if tls.ca_file:
            context.load_verify_locations(tls.ca_file)
        if tls.cert_file:
            context.load_cert_chain(tls.cert_file, tls.key_file, password="")
    except ssl.SSLError:
        raise ValueError("its `tls` files are not PEM certificates and their unencrypted key") from None
    except OSError as error:
        raise ValueError(f"cannot read {error.filename}: {error.strerror}") from None
    return context


def _proxy_for(url: URL) -> URL | None:
    """From the usual variables, once: aiohttp would look them up on a thread for every request."""
    proxies = urllib.request.getproxies()
    proxy = proxies.get(url.scheme) or proxies.get("all")
    if not proxy or urllib.request.proxy_bypass(f"{url.host}:{url.port}"):
        return None
    for exempt in proxies.get("no", "").split(","):
        with suppress(ValueError):  # urllib knows no networks, which clusters list
            if ipaddress.ip_address(url.host or "") in ipaddress.ip_network(exempt.strip(), strict=False):
                return None
    found = URL(proxy if "://" in proxy else f"http://{proxy}")
    if found.scheme not in ("http", "https"):
        raise ValueError(f"the environment names a {found.scheme} proxy; set HTTPS_PROXY to an HTTP one, or NO_PROXY")
    return found
