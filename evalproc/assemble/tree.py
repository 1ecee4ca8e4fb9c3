"""The spans of one trace as a tree, which has gaps where a span was lost or filtered out."""

from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from evalproc.model import Call, Node

T = TypeVar("T")
Spanned = Call | Node

CLOCK_SLACK_NS = 2_000_000  # JavaScript starts its spans on whole milliseconds


def outside_in(span: Spanned) -> tuple[int, int, bytes]:
    """A sort key: by start, and a span before those within it."""
    origin = span.origin
    return origin.start_ns, -origin.end_ns, origin.span_id


def lasts_through(outer: Spanned, inner: Spanned) -> bool:
    first, second = outer.origin, inner.origin
    return first.start_ns - CLOCK_SLACK_NS <= second.start_ns and second.end_ns <= first.end_ns + CLOCK_SLACK_NS


class Inherited(Generic[T]):
    """A value that each span works out from its parent's. Each is worked out once, however deep the tree."""

    def __init__(self, spans: Iterable[Spanned], rule: Callable[[Spanned, T | None], T | None]) -> None:
        self._spans = {span.origin.span_id: span for span in spans}
        self._rule = rule
        self._values: dict[bytes, T | None] = {}

    def at(self, span_id: bytes) -> T | None:
        path = []
        while span_id not in self._values and (span := self._spans.get(span_id)):
            self._values[span_id] = None  # so that a cycle of parents ends
            path.append(span)
            span_id = span.origin.parent_span_id
        value = self._values.get(span_id)
        for span in reversed(path):
            value = self._values[span.origin.span_id] = self._rule(span, value)
        return value
