"""The turns of a request. An agent sends its whole history with each call, so an old turn is read only once."""

from typing import Any

import msgspec

from evalproc.model import Message
from evalproc.read.messages.shapes import messages_in

_SHORTEST_HISTORY = 4  # turns
_LONGEST_TURN = 2000  # bytes
_MOST_TURNS = 2000

_known: dict[bytes, list[Message]] = {}
_encode = msgspec.msgpack.Encoder(enc_hook=repr).encode


def turns_in(items: list[Any]) -> list[Message]:
    read = messages_in if len(items) < _SHORTEST_HISTORY else _remembered
    turns: list[Message] = []
    for item in items:
        turns += read(item)
    return turns


def _remembered(item: Any) -> list[Message]:
    try:
        key = _encode(item)
    except (OverflowError, RecursionError, UnicodeError):
        return messages_in(item)
    if (messages := _known.get(key)) is None:
        messages = messages_in(item)
        if len(key) <= _LONGEST_TURN:
            if len(_known) >= _MOST_TURNS:
                _known.clear()
            _known[key] = messages
    return messages
