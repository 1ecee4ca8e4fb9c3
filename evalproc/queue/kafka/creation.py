"""Creates a lane's topic as near to our wishes as the cluster allows."""

from typing import Any

import structlog
from aiokafka.admin import NewTopic
from aiokafka.errors import (
    InvalidConfigurationError,
    InvalidReplicationFactorError,
    InvalidRequestError,
    PolicyViolationError,
    TopicAlreadyExistsError,
    for_code,
)

from evalproc.config.queue import KafkaSettings, QueueSettings
from evalproc.queue.protocol import DEAD, PARTS, TRACES
from evalproc.queue.writing import DEAD_LETTER_MARGIN, size_limit

_SIZE = "max.message.bytes"
_DISPENSABLE = ("segment.ms", "min.insync.replicas")  # some hosted services keep these to themselves
_REFUSED_SETTINGS = (InvalidConfigurationError, InvalidRequestError, PolicyViolationError)

log = structlog.get_logger()


async def create_topic(admin: Any, topic: str, lane: str, settings: QueueSettings, kafka: KafkaSettings) -> str | None:
    """Returns why it cannot be done, or None."""
    # Asking for three, and not counting the brokers, gets three even while one of them is down.
    replicas, *fewer_replicas = [kafka.replication_factor] if kafka.replication_factor else [3, 2, 1]
    wanted, *smaller_sizes = _sizes(lane, settings)
    configs = _configs(lane, settings, kafka) | {_SIZE: wanted, "min.insync.replicas": 2 if replicas >= 3 else 1}
    while True:
        texts = {name: str(value) for name, value in configs.items() if value is not None}
        new = NewTopic(topic, 1 if lane == DEAD else kafka.partitions, replicas, topic_configs=texts)
        [(_, code, message)] = (await admin.create_topics([new])).topic_errors
        error, message = for_code(code), message or ""
        if not code:
            log.info("created a topic", topic=topic, replicas=replicas, max_message_bytes=configs[_SIZE])
        if not code or error is TopicAlreadyExistsError:
            return None
        if error is InvalidReplicationFactorError and fewer_replicas:
            replicas, configs["min.insync.replicas"] = fewer_replicas.pop(0), 1
        elif error in _REFUSED_SETTINGS and (named := [n for n in _DISPENSABLE if n in message and n in texts]):
            configs.update(dict.fromkeys(named))
        elif error in _REFUSED_SETTINGS and smaller_sizes:
            configs[_SIZE] = smaller_sizes.pop(0)
        else:
            return message or str(error.__name__)


def _sizes(lane: str, settings: QueueSettings) -> list[int | None]:
    """Our limit, then the caps that providers set, and last the broker's default."""
    wanted = size_limit(settings, lane) * 101 // 100 + 1024  # with a batch's framing
    caps = [2**power for power in range(29, 19, -1) if 2**power < wanted]
    # Under a cap too, a job must leave room for the dead letter that may wrap it.
    return [wanted, *(cap - (0 if lane == DEAD else min(DEAD_LETTER_MARGIN, cap // 16)) for cap in caps), None]


def _configs(lane: str, settings: QueueSettings, kafka: KafkaSettings) -> dict[str, object]:
    retentions = {PARTS: kafka.parts_retention, TRACES: kafka.parts_retention, DEAD: settings.dead_retention}
    retention = retentions.get(lane, kafka.retention)
    return {
        "cleanup.policy": "delete",  # compaction would drop jobs that share a key
        "retention.ms": round(retention * 1000),
        "retention.bytes": -1,
        # Kafka deletes whole segments, so this bounds how long text outstays its retention.
        "segment.ms": round(max(retention / 8, 600) * 1000),
        "message.timestamp.type": "LogAppendTime",
    }
