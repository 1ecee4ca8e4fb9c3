"""How a request proves who sent it: a key, a key file or a cloud's own credentials, as httpx auth flows."""

import asyncio
import os
from collections.abc import AsyncGenerator, Awaitable, Callable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from time import monotonic
from typing import Generic, TypeVar

import httpx

from evalproc.config.judges import JudgeSettings
from evalproc.config.mistakes import Mistake
from evalproc.judges.protocol import JudgeDown
from evalproc.judges.providers import clouds, table
from evalproc.judges.providers.http_errors import Complaint
from evalproc.support.http_client import Request, Response

T = TypeVar("T")
Flow = AsyncGenerator[httpx.Request, httpx.Response]

# The clouds' libraries keep a token until it nears its end, so asking them this often costs no request.
ASK_EVERY = 1.0


class _Renewed(Generic[T]):
    """What a blocking function returned a moment ago. It runs off the loop, once for all who wait."""

    def __init__(self, fetch: Callable[[], T], source: str, timeout: float) -> None:
        self._fetch = fetch
        self._source = source
        self._timeout = timeout
        self._latest: asyncio.Future[T | JudgeDown] | None = None
        self._fetched_at = 0.0

    async def get(self, again: bool = False) -> T:
        """Raises JudgeDown."""
        latest = self._latest
        if latest is None or (latest.done() and (again or monotonic() - self._fetched_at > ASK_EVERY)):
            latest = self._latest = asyncio.get_running_loop().run_in_executor(None, self._run)
        if not latest.done():
            await asyncio.wait([latest], timeout=self._timeout)
        if not latest.done():
            raise JudgeDown("unreachable", f"{self._source} did not answer in {self._timeout:g} s")
        if isinstance(value := latest.result(), JudgeDown):
            raise JudgeDown(value.cause, value.detail)
        return value

    def _run(self) -> T | JudgeDown:
        try:
            return self._fetch()
        except Exception as error:  # only its type is told: its message may quote a secret
            return JudgeDown("unauthorized", f"{self._source} gave no credentials ({type(error).__name__})")
        finally:
            self._fetched_at = monotonic()


class _InHeaders(httpx.Auth):
    """When a request is refused, it is sent once more if the credentials have changed meanwhile."""

    def __init__(self, headers: _Renewed[Mapping[str, str]]) -> None:
        self._headers = headers

    async def async_auth_flow(self, request: httpx.Request) -> Flow:
        sent = await self._headers.get()
        request.headers.update(sent)
        if _refuses_key((yield request)) and (newer := await self._headers.get(again=True)) != sent:
            request.headers.update(newer)
            yield request


class _Key(httpx.Auth):
    """Until a request gets through, a refusal has the key tried in the provider's other header."""

    def __init__(self, key: Callable[[bool], Awaitable[str]], headers: tuple[str, ...]) -> None:
        self._key = key
        self._headers = headers

    async def async_auth_flow(self, request: httpx.Request) -> Flow:
        key = await self._key(False)
        for header in self._headers:
            request.headers[header] = _spelled(header, key)
            response = yield request
            if _refuses_key(response) and (newer := await self._key(True)) != key:
                request.headers[header] = _spelled(header, key := newer)
                response = yield request
            if response.status_code < 300:
                self._headers = (header,)
            if not _refuses_key(response):
                return
            del request.headers[header]


class _Signed(httpx.Auth):
    def __init__(self, signer: _Renewed[clouds.Signer]) -> None:
        self._signer = signer

    async def async_auth_flow(self, request: httpx.Request) -> Flow:
        assert isinstance(request, Request)
        sign = await self._signer.get()
        request.headers.update(sign(request.headers, request.body))
        yield request


def _refuses_key(response: httpx.Response) -> bool:
    assert isinstance(response, Response)
    return response.status == 401 or (response.status == 403 and not Complaint(response, "").is_about_the_text)


def _spelled(header: str, key: str) -> str:
    return f"Bearer {key}" if header == "authorization" else key


def _usable(key: str) -> str:
    if not (key.isascii() and key.isprintable()):
        raise ValueError("the key holds a line break or a character beyond ASCII")
    return key


def _read_key(file: Path) -> str:
    if key := _usable(file.read_text("utf-8-sig").strip()):
        return key
    raise ValueError("the file is empty")


class _KeyFile:
    def __init__(self, file: Path) -> None:
        self._file = file
        self._key = _read_key(file)

    def __call__(self) -> str:
        with suppress(OSError, ValueError):  # it is being replaced
            self._key = _read_key(self._file)
        return self._key


def fixed_key(judge: JudgeSettings) -> str:
    """The config's key, or the environment's, which goes only to the provider's own API."""
    key = judge.api_key.get_secret_value().strip() if judge.api_key else ""
    if not (key or judge.credentials) and table.is_at_home(judge):
        return os.environ.get(table.listing(judge).key_variable, "").strip()
    return key


def auth_for(name: str, judge: JudgeSettings, url: str) -> httpx.Auth | None:
    """Raises Mistake. No cloud is asked before the first request."""
    listing, path = table.listing(judge), ("judges", name)
    headers = tuple(header for header in listing.key_headers if header not in map(str.lower, judge.headers))
    if not headers:  # the config's own `headers` carry the key
        return None
    if table.is_at_home(judge):
        headers = headers[:1]
    if file := judge.api_key_file:
        try:
            return _Key(_Renewed(_KeyFile(file), "the key file", judge.timeout).get, headers)
        except (OSError, ValueError) as error:
            cause = "it is not UTF-8" if isinstance(error, UnicodeError) else getattr(error, "strerror", error)
            raise Mistake((*path, "api_key_file"), f"cannot use {file}: {cause}") from None
    if key := fixed_key(judge):
        try:
            return _Key(partial(_same, _usable(key)), headers)
        except ValueError as error:
            raise Mistake((*path, "api_key"), str(error)) from None
    if cloud := table.cloud(judge):
        return _from_cloud(cloud, name, judge, url)
    if not judge.headers and (table.is_at_home(judge) or not listing.home):
        other = f"the variable {listing.key_variable}" if listing.home else "`credentials: azure` for Entra ID"
        raise Mistake((*path, "api_key"), f"{judge.provider} needs a key: set `api_key`, or {other}")
    return None


async def _same(key: str, again: bool) -> str:
    return key


def _from_cloud(cloud: str, name: str, judge: JudgeSettings, url: str) -> httpx.Auth:
    try:
        if cloud == "aws":
            return _Signed(_Renewed(clouds.aws(url, table.region(judge)), "AWS", judge.timeout))
        if cloud == "azure":
            return _InHeaders(_Renewed(clouds.azure(url), "Entra ID", judge.timeout))
        return _InHeaders(_Renewed(clouds.google(url), "Google Cloud", judge.timeout))
    except ImportError:
        problem = f"{cloud} credentials need an extra: pip install '.[{cloud}]' in evalproc's folder"
        raise Mistake(("judges", name), problem) from None
