"""Tokens for SASL/OAUTHBEARER: from a file, from an OAuth server, or signed for Amazon MSK."""

import asyncio
import re
import ssl
import time
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path

import httpx
import msgspec
from aiokafka.abc import AbstractTokenProvider

from evalproc.config.queue import SaslSettings
from evalproc.support.errors import InputError

_Fetch = Callable[[], Awaitable[tuple[str, float]]]  # gives a token, and the seconds for which it holds

_TIMEOUT = 5
_SHARE_OF_LIFE = 0.8  # after which a new token is fetched
_BEARER_TOKEN = re.compile(r"[\w.~+/-]+=*", re.ASCII)


class NoToken(OSError):
    """An OSError, which aiokafka takes for a failed connection. Any other error would end its background tasks."""


class BearerTokens(AbstractTokenProvider):  # type: ignore[misc]
    """aiokafka asks for each new connection, and a broker closes a connection whose token has expired."""

    def __init__(self, sasl: SaslSettings, ca_file: Path | None) -> None:
        self._extensions = sasl.extensions
        self._fetch: _Fetch
        if sasl.mechanism == "AWS_MSK_IAM":
            self._fetch = _msk_signer(sasl.region)
        elif sasl.token_file:
            self._fetch = partial(_from_file, sasl.token_file)
        else:
            self._fetch = partial(_from_server, sasl, ca_file)
        self._token, self._renew_at = "", 0.0
        self._fetching: asyncio.Task[None] | None = None

    async def token(self) -> str:
        if time.monotonic() >= self._renew_at:
            if self._fetching is None or self._fetching.done():
                self._fetching = asyncio.create_task(self._renew())
            await asyncio.shield(self._fetching)  # a slow server still gets to answer, for the next connection
        return self._token

    def extensions(self) -> dict[str, str]:
        return self._extensions

    def forget(self) -> None:
        self._renew_at = 0

    async def _renew(self) -> None:
        started = time.monotonic()
        token, life = await self._fetch()
        if not _BEARER_TOKEN.fullmatch(token):
            raise NoToken("what queue.kafka.sasl leads to is not a bearer token")
        self._token, self._renew_at = token, started + life * _SHARE_OF_LIFE


async def _from_file(path: Path) -> tuple[str, float]:
    try:
        return (await asyncio.to_thread(path.read_text, "utf-8-sig", "replace")).strip(), 0
    except OSError as error:
        raise NoToken(f"cannot read queue.kafka.sasl.token_file, {path}: {error.strerror}") from error


class _Grant(msgspec.Struct):
    access_token: str
    expires_in: float = 60


async def _from_server(sasl: SaslSettings, ca_file: Path | None) -> tuple[str, float]:
    """OAuth's client credentials grant."""
    assert sasl.token_url and sasl.client_id and sasl.client_secret
    form = {"grant_type": "client_credentials"} | ({"scope": sasl.scope} if sasl.scope else {})
    login = sasl.client_id, sasl.client_secret.get_secret_value()
    try:
        async with httpx.AsyncClient(verify=await asyncio.to_thread(_trust, ca_file), timeout=_TIMEOUT) as client:
            reply = await client.post(sasl.token_url, data=form, auth=login)
        if not reply.is_success:
            raise NoToken(
                f"queue.kafka.sasl.token_url answers HTTP {reply.status_code}; check client_id, client_secret and scope"
            )
        grant = msgspec.json.decode(reply.content, type=_Grant, strict=False)  # some write the number as text
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise NoToken(f"cannot reach queue.kafka.sasl.token_url ({str(error) or type(error).__name__})") from error
    except msgspec.DecodeError as error:
        raise NoToken("the answer of queue.kafka.sasl.token_url holds no access_token") from error
    return grant.access_token, grant.expires_in


def _trust(ca_file: Path | None) -> ssl.SSLContext:
    context = ssl.create_default_context()
    if ca_file:
        context.load_verify_locations(ca_file)
    return context


def _msk_signer(region: str | None) -> _Fetch:
    try:
        from aws_msk_iam_sasl_signer.MSKAuthTokenProvider import generate_auth_token
    except ImportError:
        raise InputError("queue.kafka.sasl: AWS_MSK_IAM needs `pip install 'evalproc[msk]'`") from None

    async def sign() -> tuple[str, float]:
        try:
            token, _ = await asyncio.to_thread(generate_auth_token, region)
        except AttributeError:  # how the signer fails when it finds none
            raise NoToken("found no AWS credentials to sign in to MSK with") from None
        except Exception as error:
            raise NoToken(f"cannot get AWS credentials for MSK ({type(error).__name__})") from error
        return token, 60  # the signature holds for 15 minutes, but a role's credentials may end sooner

    return sign
