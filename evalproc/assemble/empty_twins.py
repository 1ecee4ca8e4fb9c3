"""Spans without text that repeat a call, such as the one that Anthropic's client adds by itself."""

from evalproc.assemble.join import is_whole, needs_logs
from evalproc.assemble.twins import Sighting
from evalproc.model import Call
from evalproc.read.reader import Reading

_CLIENTS_OWN = "com.anthropic.sdk"
_NEIGHBOURS = 4
_SAME_START_NS = 100_000_000


def drop_empty_twins(reading: Reading) -> Reading:
    """Takes them out of one request's reading, and counts them."""
    calls = [part for part in reading.parts if isinstance(part, Call)]
    kept = without_empty_twins(calls, logs_may_follow=True)
    if len(kept) < len(calls):
        reading.keep_only(kept)
    return reading


def without_empty_twins(calls: list[Call], *, logs_may_follow: bool) -> list[Call]:
    """Of two records of one call that lack text, one stays, so that the lack is reported once."""
    empty = [index for index, call in enumerate(calls) if not is_whole(call.content)]
    if not empty or not _may_hold_twins(calls):
        return calls
    seen = [Sighting.of(0, call.origin) for call in calls]
    by_start = sorted(range(len(calls)), key=lambda index: seen[index].start)
    place = {index: at for at, index in enumerate(by_start)}
    by_span = {sighting.span: index for index, sighting in enumerate(seen)}
    by_parent = {sighting.parent: index for index, sighting in enumerate(seen)}
    dropped: set[int] = set()
    paired: set[tuple[int, int]] = set()  # a call, and a scope whose record of it was dropped
    for index in sorted(empty, key=lambda index: _worth(calls[index])):
        call, sighting, at = calls[index], seen[index], place[index]
        near = by_start[max(at - _NEIGHBOURS, 0) : at + _NEIGHBOURS + 1]
        waits = logs_may_follow and needs_logs(call)
        for other in (by_span.get(sighting.parent), by_parent.get(sighting.span), *near):
            if other is None or other == index or other in dropped:
                continue
            if (other, sighting.scope) in paired or (waits and not is_whole(calls[other].content)):
                continue
            if sighting.may_be_twin(seen[other]) and _agree(call, calls[other], sighting.is_kin(seen[other])):
                dropped.add(index)
                paired.add((other, sighting.scope))
                break
    return [call for index, call in enumerate(calls) if index not in dropped]


def _may_hold_twins(calls: list[Call]) -> bool:
    origins = [call.origin for call in calls]
    nested = not {it.span_id for it in origins}.isdisjoint(it.parent_span_id for it in origins)
    return nested or len({it.scope for it in origins}) > 1


def _worth(call: Call) -> tuple[bool, bool, int]:
    """Which of two records to keep: the one with some text, from an instrumentation, and innermost."""
    content, origin = call.content, call.origin
    some_text = bool(content.messages or content.answer or content.tool_calls)
    return some_text, not origin.scope.startswith(_CLIENTS_OWN), origin.start_ns - origin.end_ns


def _agree(one: Call, other: Call, kin: bool) -> bool:
    """With no text to compare, it takes more than nested times."""
    if (one.status == "error") != (other.status == "error"):
        return False
    if (one.operation == "embeddings") != (other.operation == "embeddings"):
        return False
    if kin:
        return True
    if one.origin.response_id and other.origin.response_id:
        return one.origin.response_id == other.origin.response_id
    together = abs(one.origin.start_ns - other.origin.start_ns) < _SAME_START_NS
    counted = one.output_tokens is not None or one.status == "error" or one.operation == "embeddings"
    return together and counted and one.output_tokens == other.output_tokens
