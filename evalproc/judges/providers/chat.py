"""What the judges behind an HTTP API share: the shape of a wire format, and its parts."""

import re
from functools import lru_cache
from typing import Annotated, Any, Protocol, TypeVar
from urllib.parse import urlsplit

import msgspec
from msgspec import Meta, Raw

from evalproc.evaluators import prompt
from evalproc.judges.protocol import JobFault, Reply, Usage
from evalproc.model import Evaluator, Job

T = TypeVar("T")
Tokens = Annotated[int, Meta(ge=0)] | None


SCHEMA_WORDS = re.compile(
    r"schema|response.format|output.(?:config|format)|structured.output|grammar|json.(?:mode|object)"
)
_MOST_ROOM = 32_768


class WireFormat(Protocol):
    """A provider's requests and replies. It does no I/O."""

    url: str
    headers: dict[str, str]

    def request(self, job: Job, stretch: int = 1) -> dict[str, Any]:
        """`stretch` multiplies the room for the reply."""

    def reply(self, job: Job, body: bytes) -> Reply:
        """Raises JobFault."""

    def adapt(self, request: dict[str, Any], complaint: str) -> bool:
        """Stops sending a parameter of `request` that the server complains of. False if there is none."""
        return False

    def without_schema(self, request: dict[str, Any]) -> dict[str, Any] | None:
        """The request with no format for the reply, if it has one."""
        return None

    def drop_schema(self) -> None:
        """Stops sending any such format."""
        return


def stretched(room: int, stretch: int) -> int:
    return min(room * stretch, _MOST_ROOM)


def join_url(base: str, path: str) -> str:
    """`base` with `path` at its end. Users write the base with none, some or all of the path."""
    parts = urlsplit(base)
    steps = path.split("/")
    written = max(n for n in range(1, len(steps) + 1) if parts.path.endswith("/".join(steps[:n])))
    return parts._replace(path="/".join([parts.path, *steps[written:]])).geturl()


def decode(decoder: msgspec.json.Decoder[T], text: bytes | str, usage: Usage | None = None) -> T:
    try:
        return decoder.decode(text)
    except msgspec.ValidationError as error:  # names types and our own keys, never a value
        raise JobFault("invalid_reply", f"unusable reply: {error}", retry=True, usage=usage) from None
    except (ValueError, RecursionError):
        raise JobFault("invalid_reply", "the reply is not JSON", retry=True, usage=usage) from None


def object_decoder(fields: dict[str, Any]) -> msgspec.json.Decoder[Any]:
    """Decodes an object that must have these keys and types, to a struct with its values in that order."""
    names = {f"field{at}": key for at, key in enumerate(fields)}
    shape = msgspec.defstruct("Reply", [(name, fields[key]) for name, key in names.items()], rename=names)
    return msgspec.json.Decoder(shape)


@lru_cache(256)
def schema(evaluators: tuple[Evaluator, ...], bounded: bool = False) -> Raw:
    return Raw(msgspec.json.encode(prompt.reply_schema(evaluators, bounded=bounded)))


def cut_off(usage: Usage) -> JobFault:
    return JobFault("cut_off", "the reply hit its limit; raise `max_output_tokens`", retry=True, usage=usage)


def refused(usage: Usage) -> JobFault:
    return JobFault("refused", "the judge declined to answer", retry=False, usage=usage)
