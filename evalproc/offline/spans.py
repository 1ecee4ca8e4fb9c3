"""The calls, runs and conversations in OTLP files, each once and with its pieces joined."""

import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

from msgspec import msgpack, structs
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest

from evalproc.assemble import join
from evalproc.assemble.ancestry import Family, Inheritance
from evalproc.assemble.empty_twins import drop_empty_twins, without_empty_twins
from evalproc.assemble.run_parts import for_run
from evalproc.assemble.twins import Window, without_twins
from evalproc.model import WHOLES, Call, Fragment, Node, Part, Retrieval, Run, Skip, trace_of
from evalproc.read.otlp.files import read_file
from evalproc.read.pieces import node_in_place_of
from evalproc.read.reader import Reader
from evalproc.rules.planner import Planner
from evalproc.rules.subjects import conversation_in, runs_in, turn_of

_SCHEMA = """
    PRAGMA journal_mode = OFF;
    CREATE TABLE calls (start INTEGER, body BLOB);
    CREATE INDEX calls_by_start ON calls (start);
    CREATE TABLE pieces (trace BLOB, kind TEXT, body BLOB);
    CREATE INDEX pieces_by_trace ON pieces (trace);
    CREATE TABLE run_parts (trace BLOB, start INTEGER, kind TEXT, body BLOB);
    CREATE INDEX run_parts_by_trace ON run_parts (trace, start);
    CREATE TABLE turns (service TEXT, session TEXT, body BLOB);
    CREATE INDEX turns_by_session ON turns (service, session);
"""
_GROUP_BYTES = 8 * 2**20

_encode = msgpack.Encoder(enc_hook=dict).encode
_DECODERS: dict[str, Any] = {it.__name__: msgpack.Decoder(it).decode for it in (Call, Fragment, Retrieval, Node, Run)}


@dataclass(slots=True)
class Totals:
    """What the files held. Once all calls are read, `spans` is their number plus all of `skipped`."""

    spans: int = 0
    skipped: Counter[Skip] = field(default_factory=Counter)


def read_subjects(paths: Iterable[Path], planner: Planner, totals: Totals | None = None) -> Iterator[Call]:
    """The calls, and then the runs and conversations if the rules ask for them."""
    wanted = [target for target in WHOLES if target in planner.rulebook.targets]
    with closing(_Store(planner.inheritance, runs=bool(wanted))) as store:
        yield from store.calls(paths, planner.reader, totals or Totals())
        for parts in store.traces():
            for run in runs_in(planner, parts):
                if "conversation" in wanted and (turn := turn_of(planner, run)):
                    store.keep_turn(turn)
                if "run" in wanted:
                    yield run
        for turns in store.sessions():
            yield conversation_in(planner, turns, masked=False)


class _Pieces:
    """What the calls of one trace may be joined to."""

    def __init__(self, pieces: list[Part]) -> None:
        self.fragments: dict[bytes, list[Fragment]] = {}
        for piece in pieces:
            if isinstance(piece, Fragment):
                self.fragments.setdefault(join.fragment_key(piece), []).append(piece)
        self.retrievals = sorted({it for it in pieces if isinstance(it, Retrieval)}, key=join.by_start)
        self.family = Family(it for it in pieces if isinstance(it, Node))


class _Store:
    """Files may be larger than memory, and a trace may be spread over all of them."""

    def __init__(self, inheritance: Inheritance | None, *, runs: bool) -> None:
        self._inheritance = inheritance
        self._runs = runs
        # A nameless database stays in memory while it is small, and its file is never visible.
        self._db = sqlite3.connect("", check_same_thread=False)
        self._db.executescript(_SCHEMA)
        self._pieces = lru_cache(maxsize=256)(self._load_pieces)

    def close(self) -> None:
        self._db.close()

    def calls(self, paths: Iterable[Path], reader: Reader, totals: Totals) -> Iterator[Call]:
        for path in paths:
            for request in read_file(path):
                if isinstance(request, ExportLogsServiceRequest):
                    reading = reader.logs(request)
                else:
                    reading = drop_empty_twins(reader.spans(request))
                totals.spans += reading.spans
                totals.skipped += reading.skipped
                self._keep([self._narrowed(part) for part in reading.parts])
        window = Window(50_000)
        for group in self._groups():
            distinct = without_twins(without_empty_twins(group, logs_may_follow=False), window)
            totals.skipped += Counter({Skip.DUPLICATE: len(group) - len(distinct)})
            yield from distinct

    def traces(self) -> Iterator[list[Part]]:
        """The parts for the runs of each trace, in order of their first calls."""
        order = "SELECT trace FROM run_parts GROUP BY trace HAVING count(start) ORDER BY min(start), trace"
        for (trace,) in self._db.execute(order):
            yield self._decoded("SELECT kind, body FROM run_parts WHERE trace = ? ORDER BY rowid", trace)

    def keep_turn(self, turn: Run) -> None:
        row = (turn.origin.service, turn.origin.session, _encode(turn))
        self._db.execute("INSERT INTO turns VALUES (?, ?, ?)", row)

    def sessions(self) -> Iterator[list[Run]]:
        for key in self._db.execute("SELECT service, session FROM turns GROUP BY service, session ORDER BY min(rowid)"):
            yield self._decoded("SELECT 'Run', body FROM turns WHERE service = ? AND session = ?", *key)

    def _narrowed(self, part: Part) -> Part:
        """Looked up now, since a stored map cannot look inside a library's metadata."""
        if self._inheritance is None or not isinstance(part, Call | Node):
            return part
        return structs.replace(part, attributes={key: part.attributes.get(key) for key in self._inheritance.attributes})

    def _keep(self, parts: list[Part]) -> None:
        for part in parts:
            if isinstance(part, Call):
                self._db.execute("INSERT INTO calls VALUES (?, ?)", (part.origin.start_ns, _encode(part)))
            if isinstance(part, Fragment | Retrieval):
                self._keep_piece(part)
            elif self._inheritance:
                self._keep_piece(
                    node_in_place_of(part) if isinstance(part, Call) else structs.replace(part, input="", output="")
                )
        for part in for_run(parts) if self._runs else ():
            start = part.origin.start_ns if isinstance(part, Call) else None
            row = (trace_of(part), start, type(part).__name__, _encode(part))
            self._db.execute("INSERT INTO run_parts VALUES (?, ?, ?, ?)", row)

    def _keep_piece(self, piece: Part) -> None:
        self._db.execute("INSERT INTO pieces VALUES (?, ?, ?)", (trace_of(piece), type(piece).__name__, _encode(piece)))

    def _decoded(self, query: str, *values: object) -> list[Any]:
        return [_DECODERS[kind](body) for kind, body in self._db.execute(query, values)]

    def _load_pieces(self, trace: bytes) -> _Pieces | None:
        pieces = self._decoded("SELECT kind, body FROM pieces WHERE trace = ? ORDER BY rowid", trace)
        return _Pieces(pieces) if pieces else None

    def _joined(self, call: Call) -> Call:
        if (pieces := self._pieces(call.origin.trace_id)) is None:
            return call
        if join.needs_logs(call):
            fragments = [it for key in join.call_keys(call) for it in pieces.fragments.get(key, ())]
            call = join.with_fragments(call, fragments)
        call = join.with_documents(call, pieces.retrievals)
        return self._inheritance.completed(call, pieces.family, final=True) if self._inheritance else call

    def _groups(self) -> Iterator[list[Call]]:
        """The joined calls, a few megabytes at a time. Twins start together, so groups part at the longest lull."""
        group: list[Call] = []
        size = 0
        for (body,) in self._db.execute("SELECT body FROM calls ORDER BY start, rowid"):
            call = self._joined(_DECODERS["Call"](body))
            group.append(call)
            size += len(body) + sum(map(len, call.retrieved)) + sum(len(it.text) for it in call.content.messages)
            if size > _GROUP_BYTES and len(group) > 2:
                starts = [call.origin.start_ns for call in group]
                cut = max(range(len(group) // 2, len(group)), key=lambda at: (starts[at] - starts[at - 1], at))
                yield group[:cut]
                group, size = group[cut:], 0
        yield group
