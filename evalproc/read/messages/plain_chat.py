"""The commonest attribute, a list of messages that hold only text, decoded in one step.

It gives what `shapes` would, in a third of the time.
"""

from typing import Literal

import msgspec
from msgspec import Struct

from evalproc.model import Message
from evalproc.read.messages.shapes import clean


class _Part(Struct, gc=False):
    type: Literal["text"]
    content: str = ""
    text: str = ""


class _Message(Struct, gc=False, forbid_unknown_fields=True):
    role: Literal["system", "user", "assistant"]
    parts: tuple[_Part] | None = None
    content: str | tuple[_Part] = ""
    name: str | None = None
    finish_reason: str | None = None


_decode = msgspec.json.Decoder(list[_Message]).decode


def plain_chat(value: object) -> list[Message] | None:
    """The messages, or None if `value` is anything else."""
    if type(value) is not str or not value.startswith("[{"):
        return None
    try:
        decoded = _decode(value)
    except (ValueError, RecursionError):
        return None
    messages = []
    for message in decoded:
        body = message.parts or message.content
        if text := clean(body if isinstance(body, str) else body[0].content or body[0].text):
            messages.append(Message(message.role, text))
    return messages
