"""Where OTLP goes: the config first, then the standard `OTEL_EXPORTER_OTLP_*` variables."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal
from urllib.parse import urlsplit

from opentelemetry.util.re import parse_env_headers

from evalproc.config.base import ClientTls
from evalproc.config.export import ExportSettings
from evalproc.support.errors import InputError

if TYPE_CHECKING:
    import grpc

Signal = Literal["logs", "metrics"]


@dataclass(frozen=True, slots=True)
class Destination:
    url: str = field(repr=False)
    protocol: str
    headers: dict[str, str] = field(repr=False)
    tls: ClientTls
    timeout: float
    gzip: bool

    @property
    def address(self) -> str:
        """Host and port alone, and so fit for a log."""
        return urlsplit(self.url).netloc.rpartition("@")[2]

    def grpc_credentials(self) -> "grpc.ChannelCredentials | None":
        import grpc

        if not self.url.startswith("https:"):
            return None
        files = (self.tls.ca_file, self.tls.key_file, self.tls.cert_file)
        return grpc.ssl_channel_credentials(*(file.read_bytes() if file else None for file in files))


def destination(settings: ExportSettings, signal: Signal = "logs") -> Destination | None:
    def variable(name: str) -> str | None:
        return os.environ.get(f"OTEL_EXPORTER_OTLP_{signal.upper()}_{name}") or os.environ.get(
            f"OTEL_EXPORTER_OTLP_{name}"
        )

    def file(name: str) -> Path | None:
        return Path(path) if (path := variable(name)) else None

    configured = settings.endpoint if signal == "logs" else settings.metrics_endpoint
    # A logs endpoint such as Loki takes no metrics, so the general variable alone does not switch them on.
    asked = signal == "logs" or os.environ.get("OTEL_METRICS_EXPORTER") == "otlp"
    exact = None if configured else os.environ.get(f"OTEL_EXPORTER_OTLP_{signal.upper()}_ENDPOINT")
    url = configured or exact or (variable("ENDPOINT") if asked else None)
    if not url:
        return None
    tls = settings.tls or ClientTls(
        ca_file=file("CERTIFICATE"), cert_file=file("CLIENT_CERTIFICATE"), key_file=file("CLIENT_KEY")
    )
    if "://" not in url and not configured:
        url = f"{'http' if (variable('INSECURE') or '').lower() == 'true' else 'https'}://{url}"
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise InputError("the export endpoint must look like http://HOST:PORT or https://HOST:PORT")
    if settings.tls and parts.scheme == "http":
        raise InputError("export.tls is set, so the export endpoint must start with https://")
    for path in (tls.ca_file, tls.cert_file, tls.key_file):
        if path and not path.is_file():
            raise InputError(f"{path}: no such file, for TLS to the export endpoint")
    speaks_http = parts.netloc.endswith(":4318") or parts.path.strip("/")
    protocol = settings.protocol or variable("PROTOCOL") or ("http/protobuf" if speaks_http else "grpc")
    if protocol not in ("grpc", "http/protobuf"):
        raise InputError(f"OTEL_EXPORTER_OTLP_PROTOCOL is {protocol!r}; use grpc or http/protobuf")
    if protocol != "grpc" and not exact and not url.endswith(f"/v1/{signal}"):
        url = f"{url.rstrip('/')}/v1/{signal}"
    timeout_ms = variable("TIMEOUT") or "10000"
    if not timeout_ms.isdigit():
        raise InputError("OTEL_EXPORTER_OTLP_TIMEOUT must be a number of milliseconds")
    headers = dict(parse_env_headers(variable("HEADERS") or "", liberal=True))
    headers |= {name.lower(): value.get_secret_value().strip() for name, value in settings.headers.items()}
    if not all(f"{name}{value}".isascii() and f"{name}{value}".isprintable() for name, value in headers.items()):
        raise InputError("an export header holds a line break or a character outside ASCII")
    return Destination(url, protocol, headers, tls, int(timeout_ms) / 1000 or 10, variable("COMPRESSION") == "gzip")
