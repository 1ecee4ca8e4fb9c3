"""The requests in one trace: the spans by which they entered a service that calls a model."""

from bisect import bisect_right
from collections.abc import Iterator

from evalproc.assemble.tree import CLOCK_SLACK_NS, Inherited, Spanned, outside_in
from evalproc.model import Call, Node


def requests_in(spans: list[Spanned]) -> Iterator[tuple[Spanned | None, list[Spanned]]]:
    """Each root with its spans, which are given in order of start. The root is None if it never came."""
    calls = [span for span in spans if isinstance(span, Call)]
    if not calls:
        return
    roots = _roots(spans, calls)
    if not roots:
        yield None, spans
        return
    by_id = {root.origin.span_id: root for root in roots}
    root_above = Inherited[Spanned](spans, lambda span, above: by_id.get(span.origin.span_id, above))
    upstream = _above(roots, spans)
    members: dict[bytes, list[Spanned]] = {span_id: [] for span_id in by_id}
    for span in spans:
        if span.origin.span_id not in upstream:
            root = root_above.at(span.origin.span_id) or _latest_before(span, roots) or roots[0]
            members[root.origin.span_id].append(span)
    yield from zip(roots, members.values(), strict=True)


def _roots(spans: list[Spanned], calls: list[Call]) -> list[Spanned]:
    """The entries to the services that made the calls, without those that another's request led to."""

    def entry(span: Spanned, above: Spanned | None) -> Spanned | None:
        if span.origin.entry and not (above and above.origin.service == span.origin.service):
            return span
        return above

    entry_above = Inherited(spans, entry)
    entries: dict[str, list[Spanned]] = {}
    for span in spans:
        if span.origin.entry and isinstance(span, Node):
            entries.setdefault(span.origin.service, []).append(span)
    found: dict[bytes, Spanned] = {}
    for call in calls:
        own = entry_above.at(call.origin.span_id)
        if own is None and (earlier := _latest_before(call, entries.get(call.origin.service, []))):
            own = entry_above.at(earlier.origin.span_id)  # across a gap in the tree
        if own:
            found[own.origin.span_id] = own
        elif not found:
            return []
    roots: list[Spanned] = []
    for span in sorted(found.values(), key=outside_in):
        origin, before = span.origin, roots[-1].origin if roots else None
        if not before or origin.start_ns >= before.end_ns or origin.parent_span_id == before.parent_span_id:
            roots.append(span)
    return roots


def _latest_before(span: Spanned, others: list[Spanned]) -> Spanned | None:
    at = bisect_right(others, span.origin.start_ns + CLOCK_SLACK_NS, key=lambda other: other.origin.start_ns)
    return others[at - 1] if at else None


def _above(roots: list[Spanned], spans: list[Spanned]) -> set[bytes]:
    """The ids of the callers' spans."""
    parents = {span.origin.span_id: span.origin.parent_span_id for span in spans}
    found: set[bytes] = set()
    for root in roots:
        span_id = root.origin.parent_span_id
        while span_id in parents and span_id not in found:
            found.add(span_id)
            span_id = parents[span_id]
    return found.difference(root.origin.span_id for root in roots)
