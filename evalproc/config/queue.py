"""Settings of the queue."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    ByteSize,
    Field,
    SecretStr,
    TypeAdapter,
    ValidationError,
    field_validator,
    model_validator,
)

from evalproc.config.base import ClientTls, ConfigPath, Seconds, Section

_HOUR = 3600
_DAY = 24 * _HOUR


class SqliteSettings(Section):
    path: ConfigPath = Field(Path(".evalproc/queue.db"), validate_default=True)
    """The queue's file, on a local disk."""
    max_size: ByteSize = Field(ByteSize(2 * 2**30), gt=0)
    """While more than this waits, dead letters aside, new spans are refused."""
    max_dead_size: ByteSize = Field(ByteSize(2 * 2**30), gt=0)
    """Past this size, the oldest dead letters are deleted and counted."""


def _mechanism(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    return value.upper().replace("_", "-").replace("AWS-MSK-IAM", "AWS_MSK_IAM")


def _in_lower_case(value: Any) -> Any:
    return value.lower() if isinstance(value, str) else value


class SaslSettings(Section):
    mechanism: Annotated[
        Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512", "OAUTHBEARER", "AWS_MSK_IAM"], BeforeValidator(_mechanism)
    ]
    """How to sign in. `PLAIN` and `OAUTHBEARER` send their secret as it is, so use them with `tls`."""
    username: str | None = None
    """For `PLAIN` and SCRAM: the Kafka user."""
    password: SecretStr | None = None
    """Its password, usually `${env:NAME}`."""
    token_url: str | None = Field(None, pattern="^https?://")
    """For `OAUTHBEARER`: the OAuth server's token endpoint."""
    client_id: str | None = None
    """Our name at that server."""
    client_secret: SecretStr | None = None
    """Our secret there."""
    scope: str | None = None
    """The scope to ask it for."""
    token_file: ConfigPath | None = None
    """In place of `token_url`: a file that another program keeps a token in."""
    extensions: dict[str, str] = {}
    """Sent with the token, such as Confluent's `logicalCluster`."""
    region: str | None = None
    """For `AWS_MSK_IAM`. By default, the one in the brokers' names."""

    @model_validator(mode="after")
    def _fits_the_mechanism(self) -> Self:
        needed, optional = {"username", "password"}, set()
        if self.mechanism == "AWS_MSK_IAM":
            needed = {"region"}
        elif self.mechanism == "OAUTHBEARER":
            needed = {"token_file"} if self.token_file else {"token_url", "client_id", "client_secret"}
            optional = {"extensions"} if self.token_file else {"extensions", "scope"}
        given = {name for name, value in self if value not in (None, {})} - {"mechanism"}
        if missing := needed - given:
            alternative = ", or token_file" if "token_url" in missing else ""
            raise ValueError(f"{self.mechanism} needs {', '.join(sorted(missing))}{alternative}")
        if unused := given - needed - optional:
            raise ValueError(f"{', '.join(sorted(unused))} cannot be used with {', '.join(sorted(needed))}")
        return self


class KafkaSettings(Section):
    bootstrap_servers: str
    """Brokers, as `host:port`, in a list or separated by commas."""
    topic_prefix: str = "evalproc"
    """Starts the name of every topic and consumer group."""
    partitions: int = Field(12, ge=1)
    """For topics that evalproc creates. It is the most workers that can share a judge's jobs."""
    replication_factor: int | None = Field(None, ge=1)
    """For topics that evalproc creates. By default 3, or as many as there are brokers."""
    retention: Seconds = Field(7 * _DAY, ge=1)
    """How long the job topics that evalproc creates keep a message, judged or not."""
    parts_retention: Seconds = Field(_DAY, ge=1)
    """The same for the `parts` and `traces` topics."""
    compression: Annotated[Literal["snappy", "gzip", "lz4", "zstd", "none"], BeforeValidator(_in_lower_case)] = "snappy"
    """Of what evalproc writes. Azure Event Hubs needs `none`, or `gzip` on its higher tiers."""
    tls: ClientTls | None = None
    """Turns TLS on. `true` trusts the system's certificates."""
    sasl: SaslSettings | None = None
    """Signs in with a password, an OAuth token or AWS IAM."""

    @model_validator(mode="before")
    @classmethod
    def _what_msk_implies(cls, data: Any) -> Any:
        sasl = data.get("sasl") if isinstance(data, dict) else None
        if not isinstance(sasl, dict) or _mechanism(sasl.get("mechanism")) != "AWS_MSK_IAM":
            return data
        named = re.search(r"\.kafka(?:-serverless)?\.([a-z0-9-]+)\.amazonaws\.com", str(data.get("bootstrap_servers")))
        region = sasl.get("region") or (named and named[1])
        return data | {"tls": data.get("tls") or True, "sasl": sasl | {"region": region}}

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
        try:
            return {} if TypeAdapter(bool).validate_python(value) else None
        except ValidationError:
            return value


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
