"""Asks the brokers about topics, in ways that aiokafka does not."""

import random
from typing import Any

from aiokafka.errors import KafkaConnectionError, KafkaError, UnknownTopicOrPartitionError, for_code
from aiokafka.protocol.api import Request, RequestStruct, Response
from aiokafka.protocol.types import Boolean, CompactArray, CompactString, Int16, Int32, Int64, Schema

_TEXT, _NODES = CompactString("utf-8"), CompactArray(Int32)
_TOPIC_ID = ("id_high", Int64), ("id_low", Int64)
_BROKERS = CompactArray(("node", Int32), ("host", _TEXT), ("port", Int32), ("rack", _TEXT), tagged_fields=())
_PARTITIONS = CompactArray(
    *(("error", Int16), ("index", Int32), ("leader", Int32), ("leader_epoch", Int32)),
    *(("replicas", _NODES), ("in_sync", _NODES), ("offline", _NODES)),
    tagged_fields=(),
)
_TOPICS = CompactArray(
    *(("error", Int16), ("name", _TEXT), *_TOPIC_ID),
    *(("internal", Boolean), ("partitions", _PARTITIONS), ("operations", Int32)),
    tagged_fields=(),
)


class _ResponseV10(Response):  # type: ignore[misc]
    API_KEY, API_VERSION = 3, 10
    SCHEMA = Schema(
        *(("throttle_ms", Int32), ("brokers", _BROKERS), ("cluster", _TEXT), ("controller", Int32)),
        *(("topics", _TOPICS), ("operations", Int32)),
        tagged_fields=(),
    )


class _RequestV10(RequestStruct):  # type: ignore[misc]
    """Metadata in the first version that gives a topic's id."""

    API_KEY, API_VERSION, RESPONSE_TYPE = 3, 10, _ResponseV10
    SCHEMA = Schema(
        ("topics", CompactArray(*_TOPIC_ID, ("name", _TEXT), tagged_fields=())),
        *(("create", Boolean), ("cluster_operations", Boolean), ("topic_operations", Boolean)),
        tagged_fields=(),
    )


class _TopicIdRequest(Request[_RequestV10]):  # type: ignore[misc]
    API_KEY = 3

    def __init__(self, topic: str) -> None:
        self._topic = topic

    def build(self, struct: type[_RequestV10]) -> _RequestV10:
        return struct([(0, 0, self._topic)], False, False, False)


async def ask_any(admin: Any, request: Any) -> Any:
    """aiokafka asks one broker at random, which may be the one that is down."""
    client, failure = admin._client, KafkaConnectionError("no broker is known")
    nodes = [broker.nodeId for broker in client.cluster.brokers()]
    for node in random.sample(nodes, len(nodes)):
        try:
            return await client.send(node, request)
        except KafkaError as error:
            failure = error
    raise failure


async def topic_id(admin: Any, topic: str) -> str | None:
    """What tells a topic from an earlier one of its name: None if it is missing, and empty before Kafka 2.8."""
    try:
        [(code, _, high, low, *_)] = (await ask_any(admin, _TopicIdRequest(topic))).topics
    except NotImplementedError:
        return ""
    if code == UnknownTopicOrPartitionError.errno:
        return None
    if code:
        raise for_code(code)(topic)
    return f"{(high ^ low) % 2**48:x}" if high or low else ""
