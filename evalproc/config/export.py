"""Settings for where records go."""

from typing import Literal

from pydantic import Field, SecretStr

from evalproc.config.base import ClientTls, ConfigPath, Names, Section


class ExportSettings(Section):
    endpoint: str | None = None
    """An OTLP endpoint. With none here or in `OTEL_EXPORTER_OTLP_*`, and no `file`, records go to the console."""
    protocol: Literal["grpc", "http/protobuf"] | None = None
    """`grpc` by default. `http/protobuf` also reaches Loki directly."""
    headers: dict[str, SecretStr] = {}
    """Sent with every request."""
    tls: ClientTls | None = None
    """For an `https://` endpoint."""
    file: ConfigPath | None = None
    """Records are also appended to this file, as JSON Lines."""
    mode: Literal["logs", "events"] = "logs"
    """`logs`: the fields are one JSON object in the body. `events`: they are attributes."""
    attributes: Names = Field((), max_length=32)
    """Copied from the judged span to its records."""
    explanations: bool = True
    """Whether records carry the judge's explanation, which may quote the answer briefly."""
    content: Literal["none", "failed", "all"] = "none"
    """Which records carry the masked prompt and answer, and the case from which they can be judged again."""
    metrics_endpoint: str | None = None
    """An OTLP endpoint for the service's own metrics, reached with the same protocol, headers and TLS."""
