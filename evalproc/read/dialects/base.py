"""What a dialect is: how one family of libraries lays a model call out on a span."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, Literal, NamedTuple

from opentelemetry.proto.common.v1.common_pb2 import KeyValue
from opentelemetry.proto.trace.v1 import trace_pb2

from evalproc.read.messages.draft import Draft
from evalproc.read.metadata import PREFIX, metadata_value
from evalproc.read.otlp.attributes import Attributes, plain

Fact = Literal[
    "model",
    "response_model",
    "response_id",
    "operation",
    "finish_reason",
    "provider",
    "input_tokens",
    "output_tokens",
    "cost",
    "temperature",
    "agent",
    "session",
    "user",
    "environment",
]
_SHORTEST_LIMIT = 100
_SENTENCE_ENDS = (".", "?", "!", "。", "}", "]", "\n")


class Kind(Enum):
    CALL = auto()
    EMBEDDING = auto()
    RETRIEVAL = auto()
    LOOP = auto()  # several calls as one; it counts only where they are not recorded singly
    ECHO = auto()  # a call that another span records in full
    OTHER = auto()  # an agent, a chain, a tool or a wrapper


class Work(NamedTuple):
    """What a span that is no model call says of itself. Values are as the library wrote them."""

    kind: Literal["tool", "agent", "other"]
    name: str = ""
    input: Any = None  # a tool's arguments, or the request
    output: Any = None  # a tool's result, or the answer
    call_id: str = ""
    failed: bool = False  # by a mark of the library's own, beside the span's status


class Span(Attributes):
    """A span's attributes, with the span itself and its scope's name at hand."""

    __slots__ = ("proto", "scope")

    def __init__(self, proto: trace_pb2.Span, pairs: Iterable[KeyValue], scope: str) -> None:
        self.pairs = {pair.key: pair for pair in pairs}
        self.proto = proto
        self.scope = scope

    def get(self, key: str, default: Any = None) -> Any:
        """`metadata.KEY` also finds KEY among the library's metadata."""
        if (pair := self.pairs.get(key)) is not None:
            return pair.value.string_value or plain(pair.value)
        found = metadata_value(self, key[len(PREFIX) :]) if key.startswith(PREFIX) else None
        return default if found is None else found

    def first(self, *keys: str) -> Any:
        """The value under the first of `keys` that the span has."""
        for key in keys:
            if key in self.pairs:
                return self[key]
        return None

    def events(self, names: Iterable[str]) -> list[tuple[str, Attributes]]:
        events = self.proto.events[:]
        return [(it.name, Attributes(it.attributes[:])) for it in events if it.name in names] if events else []

    def check_for_cuts(self, draft: Draft, *texts: object) -> None:
        """Plain text carries no sign of a length limit, so this looks for the limit itself.

        No attribute is longer than a cut text. Another is as long, or it stops in mid-sentence at a round length.
        `texts` are values that the draft holds only in pieces.
        """
        read = [draft.answer, *[message.text for message in draft.messages]]
        read += [text for text in texts if type(text) is str]
        longest = max(read, key=len)
        length = len(longest)
        is_round, mid_sentence = length % 100 == 0 or length % 128 == 0, not longest.endswith(_SENTENCE_ENDS)
        if length < _SHORTEST_LIMIT or not (is_round or mid_sentence):
            return
        values = [pair.value.string_value for pair in self.pairs.values()]
        as_long = {text for text in (*values, *read) if len(text) >= length}
        if all(len(text) == length for text in as_long):
            draft.truncated |= len(as_long) > 1 or (is_round and mid_sentence)


@dataclass(frozen=True, slots=True, kw_only=True)
class Dialect:
    marks: tuple[str, ...]
    """A span with one of these attribute keys is shown to the dialect."""
    kind: Callable[[Span], Kind | None] = lambda _: None
    """What the span records; None leaves that to the next dialect."""
    read: Callable[[Draft, Span], None] = lambda _, __: None
    """Adds a call's content to the draft. Later dialects are asked for what is still missing."""
    documents: Callable[[Span], Any] = lambda _: None
    """The value that holds a retrieval's documents."""
    work: Callable[[Span], Work | None] = lambda _: None
    """What a span that is no model call did; None leaves that to the next dialect."""
    facts: Mapping[Fact, tuple[str, ...]] = field(default_factory=dict)
    """The attributes that hold each fact, best first. They are read on the spans of every dialect."""


def kind_by(key: str, kinds: Mapping[str, Kind]) -> Callable[[Span], Kind]:
    """For a library that names the kind of every span in one attribute."""
    return lambda span: kinds.get(span.text(key).strip('"').lower(), Kind.OTHER)
