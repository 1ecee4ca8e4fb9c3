"""Where jobs wait: one protocol, with Kafka or a SQLite file behind it."""

from evalproc.config.queue import QueueSettings
from evalproc.queue.protocol import Queue


def open_queue(settings: QueueSettings) -> Queue:
    """The configured queue. Nothing is connected or created until it is used."""
    if settings.kafka:
        from evalproc.queue.kafka.queue import KafkaQueue

        return KafkaQueue(settings, settings.kafka)
    from evalproc.queue.sqlite.queue import SqliteQueue

    return SqliteQueue(settings)
