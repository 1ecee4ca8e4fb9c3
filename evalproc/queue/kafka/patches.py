"""Two changes to aiokafka, for which it has no setting."""

from functools import partial
from typing import Any

import aiokafka.client
from aiokafka.conn import AIOKafkaConnection, CloseReason
from aiokafka.protocol.metadata import MetadataRequest

_send = AIOKafkaConnection.send


def patch_aiokafka() -> None:
    # Otherwise a client has a deleted topic made again, with the broker's defaults.
    aiokafka.client.MetadataRequest = partial(MetadataRequest, allow_auto_topic_creation=False)
    AIOKafkaConnection.send = _send_unless_closed


def _send_unless_closed(connection: Any, request: Any, expect_response: bool = True) -> Any:
    """On a socket that has just closed, uvloop raises RuntimeError, which ends aiokafka's background tasks."""
    if connection._writer and connection._writer.is_closing():
        connection.close(reason=CloseReason.CONNECTION_BROKEN)
    return _send(connection, request, expect_response)
