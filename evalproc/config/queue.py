"""Settings of the queue."""

from pathlib import Path

from pydantic import ByteSize, Field

from evalproc.config.base import ConfigPath, Seconds, Section


class SqliteSettings(Section):
    path: ConfigPath = Field(Path(".evalproc/queue.db"), validate_default=True)
    """The queue's file."""
    max_size: ByteSize = ByteSize(2 * 2**30)
    """Past this size, new spans are refused until there is room."""


class KafkaSettings(Section):
    bootstrap_servers: str
    """Brokers, as `host:port`, separated by commas."""
    topic_prefix: str = "evalproc"
    """Starts the name of every topic and consumer group."""
    partitions: int = Field(12, ge=1)
    """For topics that evalproc creates."""


class QueueSettings(Section):
    sqlite: SqliteSettings = Field(default_factory=dict, validate_default=True)
    """The embedded queue, used unless `kafka` is set."""
    kafka: KafkaSettings | None = None
    """Apache Kafka."""
    max_age: Seconds | None = None
    """Jobs that have waited longer are expired and counted, not judged."""
