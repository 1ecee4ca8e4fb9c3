"""Settings of the queue."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, ByteSize, Field, SecretStr, field_validator

from evalproc.config.base import ClientTls, ConfigPath, Seconds, Section

_HOUR = 3600
_DAY = 24 * _HOUR


class SqliteSettings(Section):
    path: ConfigPath = Field(Path(".evalproc/queue.db"), validate_default=True)
    """The queue's file, on a local disk."""
    max_size: ByteSize = Field(ByteSize(2 * 2**30), gt=0)
    """Past this size, new spans are refused until there is room."""


def _mechanism(value: Any) -> Any:
    return value.upper().replace("_", "-") if isinstance(value, str) else value


class SaslSettings(Section):
    mechanism: Annotated[Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"], BeforeValidator(_mechanism)]
    """How the brokers check the password. `PLAIN` sends it as it is, so use it with `tls`."""
    username: str
    """The Kafka user."""
    password: SecretStr
    """Usually `${env:NAME}`."""


class KafkaSettings(Section):
    bootstrap_servers: str
    """Brokers, as `host:port`, in a list or separated by commas."""
    topic_prefix: str = "evalproc"
    """Starts the name of every topic and consumer group."""
    partitions: int = Field(12, ge=1)
    """For topics that evalproc creates. It is the most workers that can share a judge's jobs."""
    replication_factor: int | None = Field(None, ge=1)
    """For topics that evalproc creates. By default, the brokers' own default."""
    retention: Seconds = Field(7 * _DAY, ge=1)
    """How long the job topics that evalproc creates keep a message, judged or not."""
    parts_retention: Seconds = Field(_DAY, ge=1)
    """The same for the `parts` topic."""
    tls: ClientTls | None = None
    """Turns TLS on. `true` trusts the system's certificates."""
    sasl: SaslSettings | None = None
    """A user name and password."""

    @field_validator("bootstrap_servers", mode="before", json_schema_input_type=str | list[str])
    @classmethod
    def _addresses(cls, value: Any) -> str:
        listed = ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
        servers = listed.replace(",", " ").split()
        if not servers or not all(re.fullmatch(r"([\w.-]+|\[[\w:.%]+\])(:\d{1,5})?", s) for s in servers):
            raise ValueError("write each broker as HOST:PORT, such as kafka:9092")
        return ",".join(servers)

    @field_validator("topic_prefix")
    @classmethod
    def _fit_for_a_topic(cls, prefix: str) -> str:
        if not is_topic_name(prefix):
            raise ValueError("Kafka allows only letters, digits, `.`, `_` and `-` in a topic's name")
        return prefix

    @field_validator("tls", mode="before", json_schema_input_type=ClientTls | bool | None)
    @classmethod
    def _switch(cls, value: Any) -> Any:
        return {"true": {}, "false": None}.get(str(value).lower(), value)


def is_topic_name(name: str) -> bool:
    return re.fullmatch(r"[A-Za-z0-9._-]{1,249}", name) is not None


class QueueSettings(Section):
    sqlite: SqliteSettings = Field(default_factory=dict, validate_default=True)
    """The embedded queue, used unless `kafka` is set."""
    kafka: KafkaSettings | None = None
    """Apache Kafka."""
    max_age: Seconds | None = None
    """Jobs that have waited longer are expired and counted, not judged."""
    max_message_size: ByteSize = Field(ByteSize(16 * 2**20), gt=0, le=2**29)
    """The largest job, with its contexts. A call that gives a larger one is skipped as `too_large`."""
    dead_retention: Seconds = Field(30 * _DAY, ge=1)
    """How long a dead letter is kept for replay."""
