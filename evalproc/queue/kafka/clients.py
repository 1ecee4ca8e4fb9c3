"""aiokafka's clients, made to name why they cannot connect, to start afresh after a failure, and to stop."""

import asyncio
import logging
import ssl
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Any

from aiokafka import AIOKafkaConsumer, AIOKafkaProducer
from aiokafka.admin import AIOKafkaAdminClient
from aiokafka.conn import collect_hosts, create_conn
from aiokafka.errors import (
    GroupAuthorizationFailedError,
    IllegalSaslStateError,
    KafkaConnectionError,
    KafkaError,
    SaslAuthenticationFailed,
    TopicAuthorizationFailedError,
    UnsupportedForMessageFormatError,
    UnsupportedSaslMechanismError,
)
from aiokafka.helpers import create_ssl_context
from aiokafka.protocol.metadata import MetadataRequest

from evalproc.config.queue import KafkaSettings
from evalproc.queue.kafka.patches import patch_aiokafka
from evalproc.queue.kafka.tokens import BearerTokens, NoToken
from evalproc.queue.protocol import QueueUnavailable
from evalproc.support.errors import InputError

FAILURES = (KafkaError, OSError)  # TimeoutError is an OSError

_STOP_TIMEOUT = 1.5

# In an outage it logs ten lines a second, and at debug level the messages themselves. We log each cause once.
logging.getLogger("aiokafka").setLevel(logging.CRITICAL)
patch_aiokafka()


def describe(error: BaseException) -> str:
    match error:
        case TopicAuthorizationFailedError() | GroupAuthorizationFailedError():
            return f"this user lacks an ACL ({error})"
        case UnsupportedForMessageFormatError():
            return "it does not take this compression; set queue.kafka.compression to none"
        case TimeoutError():
            return "no answer in time"
    return str(error) or type(error).__name__


def being_cancelled() -> bool:
    """aiokafka lets the CancelledError of its own tasks escape, which is no request for ours to end."""
    task = asyncio.current_task()
    return task is not None and task.cancelling() > 0


class Brokers:
    """How to reach the cluster."""

    def __init__(self, settings: KafkaSettings) -> None:
        self.addresses = settings.bootstrap_servers
        self._settings = settings
        self._security: dict[str, Any] = {"security_protocol": "SSL" if settings.tls else "PLAINTEXT"}
        if tls := settings.tls:
            try:
                self._security["ssl_context"] = create_ssl_context(
                    cafile=tls.ca_file, certfile=tls.cert_file, keyfile=tls.key_file, password=""
                )
            except OSError as error:
                files = ", ".join(str(file) for file in (tls.ca_file, tls.cert_file, tls.key_file) if file)
                raise InputError(f"queue.kafka.tls: cannot load {files}: {error.strerror}") from error
        self._tokens: BearerTokens | None = None
        if sasl := settings.sasl:
            self._security["security_protocol"] = f"SASL_{self._security['security_protocol']}"
            if sasl.password is None:
                self._tokens = BearerTokens(sasl, tls.ca_file if tls else None)
                self._security.update(sasl_mechanism="OAUTHBEARER", sasl_oauth_token_provider=self._tokens)
            else:
                self._security.update(
                    sasl_mechanism=sasl.mechanism,
                    sasl_plain_username=sasl.username,
                    sasl_plain_password=sasl.password.get_secret_value(),
                )

    async def connect(self, kind: Callable[..., Any], **options: Any) -> Any:
        """A started client of this kind, or QueueUnavailable."""
        client = kind(bootstrap_servers=self.addresses, client_id="evalproc", **self._security, **options)
        try:
            await client.start()
            if self._tokens and not _network(client).cluster.brokers():
                raise SaslAuthenticationFailed  # aiokafka takes the refusal of a token for a success
        except BaseException as error:
            await stop(client)
            if isinstance(error, FAILURES):
                raise self.unavailable(await self._diagnose() or describe(error)) from error
            raise
        return client

    def unavailable(self, cause: str) -> QueueUnavailable:
        return QueueUnavailable(f"Kafka at {self.addresses}: {cause}")

    async def _diagnose(self) -> str | None:
        """aiokafka says only that it cannot bootstrap. One bare connection shows why."""
        host, port, _ = collect_hosts(self.addresses, randomize=False)[0]
        try:
            connection = await create_conn(host, port, request_timeout_ms=2000, **self._security)
        except ssl.SSLCertVerificationError as error:
            return f"its TLS certificate is not trusted ({error.verify_message}); check queue.kafka.tls.ca_file"
        except NoToken as error:
            return str(error)
        except SaslAuthenticationFailed:
            return self._why_it_refuses_us()
        except (UnsupportedSaslMechanismError, IllegalSaslStateError):
            return "this listener does not offer that SASL mechanism; check queue.kafka.sasl"
        except (ssl.SSLError, ConnectionResetError, KafkaConnectionError):
            return self._why_it_hangs_up()
        except FAILURES as error:
            return f"cannot connect ({describe(error)})"
        try:
            with suppress(*FAILURES):
                if (await connection.send(MetadataRequest([]))).brokers:
                    return None
        finally:
            await connection.close()
        return self._why_it_refuses_us()

    def _why_it_refuses_us(self) -> str:
        if self._tokens:
            self._tokens.forget()
            return "authentication failed; it refuses the token that queue.kafka.sasl leads to"
        if self._settings.sasl:
            return "authentication failed; check the username, password and mechanism in queue.kafka.sasl"
        return "it hangs up; if it wants a password, set queue.kafka.sasl"

    def _why_it_hangs_up(self) -> str:
        if self._settings.tls:
            return (
                "the TLS handshake failed; check that this listener uses TLS, "
                "and whether it wants a client certificate (queue.kafka.tls.cert_file)"
            )
        return "it hangs up; if this listener uses TLS, set queue.kafka.tls"


async def stop(client: Any) -> None:
    """With the broker gone, aiokafka's own stop can wait for ever, and cancelling it leaves tasks behind."""
    try:
        async with asyncio.timeout(_STOP_TIMEOUT):
            await (client.close() if isinstance(client, AIOKafkaAdminClient) else client.stop())
    except FAILURES:
        await _abort(client)
    except asyncio.CancelledError:
        await _abort(client)
        if being_cancelled():
            raise


async def _abort(client: Any) -> None:
    """aiokafka has no public way to do this."""
    if isinstance(client, AIOKafkaProducer):
        client._message_accumulator.fail_all(KafkaConnectionError("the producer was stopped"))
        tasks = [client._sender.sender_task]
    elif isinstance(client, AIOKafkaConsumer) and client._fetcher:
        names = ("_coordination_task", "_heartbeat_task", "_commit_refresh_task")
        tasks = [getattr(client._coordinator, name, None) for name in names]
        tasks += [client._fetcher._fetch_task, *client._fetcher._pending_tasks]
    else:
        tasks = []
    for task in filter(None, tasks):
        task.cancel()
    with suppress(*FAILURES):
        await asyncio.wait_for(_network(client).close(), 0.3)


def _network(client: Any) -> Any:
    return client.client if isinstance(client, AIOKafkaProducer) else client._client


class Reconnecting:
    """One client, connected at first use. A failure discards it, so no bad state outlives an outage."""

    def __init__(self, brokers: Brokers, kind: Callable[..., Any], **options: Any) -> None:
        self._brokers = brokers
        self._connect = partial(brokers.connect, kind, **options)
        self._client: Any = None
        self._connecting = asyncio.Lock()
        self._stopping: set[asyncio.Task[None]] = set()
        self._closed = False

    @asynccontextmanager
    async def use(self, timeout: float) -> AsyncIterator[Any]:
        """The client, for work that ends in time or raises QueueUnavailable."""
        client = None
        try:
            async with asyncio.timeout(timeout):
                async with self._connecting:
                    if self._closed:
                        raise QueueUnavailable("the queue is closed")
                    client = self._client = self._client or await self._connect()
                yield client
        except FAILURES as error:
            if client is self._client:
                self._discard()
            raise self._brokers.unavailable(describe(error)) from error

    async def close(self) -> None:
        self._closed = True
        self._discard()
        await asyncio.gather(*self._stopping)

    def _discard(self) -> None:
        if self._client:
            task = asyncio.create_task(stop(self._client))
            self._stopping.add(task)
            task.add_done_callback(self._stopping.discard)
            self._client = None
