"""Settings of the running service: its ports, limits and workers."""

from ipaddress import ip_address
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, ByteSize, Field, SecretStr, model_validator

from evalproc.config.base import ConfigPath, Seconds, Section
from evalproc.config.mistakes import KeyPath, Mistake


def host_and_port(address: str) -> tuple[str, int]:
    host, colon, port = address.rpartition(":")
    if not colon or "/" in host or not port.isdigit() or int(port) > 65535:
        raise ValueError("write it as HOST:PORT, such as 127.0.0.1:14317")
    return host.strip("[]") or "0.0.0.0", int(port)


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def _checked_address(address: str) -> str:
    host, port = host_and_port(address)
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


Address = Annotated[str, AfterValidator(_checked_address)]


class ServerTls(Section):
    cert_file: ConfigPath
    """The server's certificate chain."""
    key_file: ConfigPath
    """Its private key."""
    client_ca_file: ConfigPath | None = None
    """Requires clients to show a certificate signed by this authority (mutual TLS)."""


class BearerAuth(Section):
    token: SecretStr = Field(min_length=1)
    """Clients send it as `Authorization: Bearer TOKEN`."""


class ReceiverSettings(Section):
    grpc: Address = "127.0.0.1:14317"
    """Where OTLP/gRPC is served. Port 0 takes a free port."""
    http: Address = "127.0.0.1:14318"
    """Where OTLP/HTTP, `/healthz`, `/readyz`, `/metrics` and the API are served."""
    tls: ServerTls | None = None
    """TLS on every port."""
    auth: BearerAuth | Literal["none"] | None = None
    """A bearer token, or `none` to listen beyond loopback without authentication."""
    max_request_size: ByteSize = Field(ByteSize(64 * 2**20), gt=0, lt=2**31)
    """The largest request, after decompression."""
    max_call_size: ByteSize = Field(ByteSize(2 * 2**20), gt=0)
    """The most text in one call, in characters. Old turns are dropped first; then it is skipped as `too_large`."""
    max_concurrent_requests: int = Field(32, ge=1)
    """Requests in progress on each port. More are refused, to be retried."""
    max_connection_age: Seconds = Field(120, ge=1, le=86_400)
    """A gRPC sender is then asked to connect again, so that added receivers get traffic. No request is cut."""

    def check_exposure(self, path: KeyPath, address: str) -> None:
        authenticated = self.auth or (self.tls and self.tls.client_ca_file)
        if not authenticated and not is_loopback(host_and_port(address)[0]):
            raise Mistake(
                path,
                f"{address} is reachable from other machines and has no authentication: set receiver.auth.token "
                "or receiver.tls.client_ca_file, or say `auth: none` under receiver",
            )

    @model_validator(mode="after")
    def _closed_unless_opened(self) -> Self:
        self.check_exposure(("grpc",), self.grpc)
        self.check_exposure(("http",), self.http)
        return self


class WorkerSettings(Section):
    http: Address | None = None
    """Where `--role worker` serves health, metrics and the API. By default 127.0.0.1:14319, or else a free port."""
    drain_timeout: Seconds = 20
    """How long running jobs get to finish after SIGTERM. The rest stay queued."""
    duplicate_window: int = Field(50_000, ge=0)
    """How many recent jobs each lane remembers, to suppress twins and resends."""


class LogSettings(Section):
    level: Literal["debug", "info", "warning", "error"] = "info"
    """The least severe line that is written to standard error."""
    summary_interval: Seconds = Field(30, gt=0)
    """How often the service sums up what it received, skipped and scored."""
