"""The model calls in OTLP files, each once and with its pieces joined, for `explain` and `evaluate`."""

import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from msgspec import msgpack
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest

from evalproc.assemble import join
from evalproc.assemble.empty_twins import drop_empty_twins, without_empty_twins
from evalproc.assemble.twins import Window, text_key
from evalproc.model import Call, Fragment, Part, Retrieval, Skip
from evalproc.read.otlp.files import read_file
from evalproc.read.reader import Reader

_SCHEMA = """
    PRAGMA journal_mode = OFF;
    CREATE TABLE calls (start INTEGER, body BLOB);
    CREATE INDEX calls_by_start ON calls (start);
    CREATE TABLE fragments (trace BLOB, call BLOB, body BLOB);
    CREATE INDEX fragments_by_call ON fragments (trace, call);
    CREATE TABLE retrievals (trace BLOB, start INTEGER, span BLOB, body BLOB);
    CREATE UNIQUE INDEX retrievals_by_start ON retrievals (trace, start, span);
"""
_GROUP_BYTES = 8 * 2**20

_encode = msgpack.Encoder(enc_hook=dict).encode
_decode_call = msgpack.Decoder(Call).decode
_decode_fragment = msgpack.Decoder(Fragment).decode
_decode_retrieval = msgpack.Decoder(Retrieval).decode


@dataclass(slots=True)
class Totals:
    """What the files held. Once all calls are read, `spans` is their number plus all of `skipped`."""

    spans: int = 0
    records: int = 0
    skipped: Counter[Skip] = field(default_factory=Counter)


def read_calls(paths: Iterable[Path], reader: Reader, totals: Totals | None = None) -> Iterator[Call]:
    """One Call for each real model call, fit or not, in order of start. `totals` is filled in on the way."""
    totals = totals or Totals()
    # A nameless database stays in memory while it is small, and its file is never visible.
    with closing(sqlite3.connect("", check_same_thread=False)) as store:
        store.executescript(_SCHEMA)
        for path in paths:
            for request in read_file(path):
                if isinstance(request, ExportLogsServiceRequest):
                    reading = reader.logs(request)
                else:
                    reading = drop_empty_twins(reader.spans(request))
                totals.spans += reading.spans
                totals.records += reading.records
                totals.skipped += reading.skipped
                for part in reading.parts:
                    _keep(store, part)
        window = Window(50_000)
        for group in _groups(store):
            distinct = _without_twins(without_empty_twins(group, logs_may_follow=False), window)
            totals.skipped += Counter({Skip.DUPLICATE: len(group) - len(distinct)})
            yield from distinct


def _keep(store: sqlite3.Connection, part: Part) -> None:
    body = _encode(part)
    if isinstance(part, Call):
        store.execute("INSERT INTO calls VALUES (?, ?)", (part.origin.start_ns, body))
    elif isinstance(part, Fragment):
        store.execute("INSERT INTO fragments VALUES (?, ?, ?)", (part.trace_id, join.fragment_key(part), body))
    else:
        row = (part.trace_id, part.start_ns, part.span_id, body)
        store.execute("INSERT OR IGNORE INTO retrievals VALUES (?, ?, ?, ?)", row)


def _groups(store: sqlite3.Connection) -> Iterator[list[Call]]:
    """The joined calls, a few megabytes at a time. Twins start together, so groups part at the longest lull."""
    group: list[Call] = []
    size = 0
    for (body,) in store.execute("SELECT body FROM calls ORDER BY start, rowid"):
        call = _with_documents(store, _with_text(store, _decode_call(body)))
        group.append(call)
        size += len(body) + sum(map(len, call.retrieved)) + sum(len(it.text) for it in call.content.messages)
        if size > _GROUP_BYTES and len(group) > 2:
            starts = [call.origin.start_ns for call in group]
            cut = max(range(len(group) // 2, len(group)), key=lambda at: (starts[at] - starts[at - 1], at))
            yield group[:cut]
            group, size = group[cut:], 0
    yield group


def _with_text(store: sqlite3.Connection, call: Call) -> Call:
    if not join.needs_logs(call):
        return call
    query = "SELECT body FROM fragments WHERE trace = ? AND call = ? ORDER BY rowid"
    rows = (row for key in join.call_keys(call) for row in store.execute(query, (call.origin.trace_id, key)))
    return join.with_fragments(call, (_decode_fragment(body) for (body,) in rows))


def _with_documents(store: sqlite3.Connection, call: Call) -> Call:
    if call.retrieved:
        return call
    query = "SELECT body FROM retrievals WHERE trace = ? AND start {} ? ORDER BY start {order}, span {order} LIMIT ?"
    values = (call.origin.trace_id, call.origin.end_ns, join.MAX_RETRIEVALS)
    rows = store.execute(query.format("<=", order="DESC"), values).fetchall()[::-1]
    rows = rows or store.execute(query.format(">", order="ASC"), values).fetchall()
    return join.with_documents(call, (_decode_retrieval(body) for (body,) in rows))


def _without_twins(calls: list[Call], window: Window) -> list[Call]:
    """Of twins, the innermost stays: it is nearest to what the provider saw."""
    parents = {call.origin.parent_span_id for call in calls}

    def outwards(call: Call) -> tuple[int, bool]:
        return call.origin.end_ns - call.origin.start_ns, call.origin.span_id in parents

    repeats = {id(call) for call in sorted(calls, key=outwards) if window.repeats(_key(call), call.origin)}
    return [call for call in calls if id(call) not in repeats]


def _key(call: Call) -> bytes:
    content = call.content
    if join.is_whole(content) or (call.status == "error" and content.prompt):
        return text_key(content, "tool_calls" if content.tool_calls else "answer")
    return call.origin.span_id  # with no text to compare, only a resend is a repeat
