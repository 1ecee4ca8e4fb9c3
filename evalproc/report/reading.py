"""Records from files: evalproc's own JSON Lines, OTLP from the Collector's file exporter, or logcli's output."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest
from opentelemetry.proto.common.v1.common_pb2 import KeyValue

from evalproc.emit import fields
from evalproc.read.otlp.attributes import plain
from evalproc.read.otlp.files import CutShort, is_otlp, opened, read_file
from evalproc.read.otlp.json_form import decode_document
from evalproc.report import logcli
from evalproc.report.stored import StoredRecord
from evalproc.support.errors import InputError
from evalproc.support.terminal import one_line
from evalproc.support.times import rfc3339

_LONGEST_LINE = 128 * 2**20
_decode = msgspec.json.Decoder(dict[str, Any]).decode
_NAME_KEY = f'"{fields.NAME}"'


def marks_file(records: Path) -> Path:
    """Where `review` keeps its marks, and the other commands look for them, also once the file is gzipped."""
    return records.parent / f"{Path(records.name.removesuffix('.gz')).stem}.review.jsonl"


def with_marks(paths: Sequence[Path]) -> list[Path]:
    marks = [file for path in paths if (file := marks_file(path)).is_file()]
    return list({path.absolute(): path for path in (*paths, *marks)}.values())


def read_records(path: Path) -> Iterator[StoredRecord]:
    """Other logs are passed over, and so is a last line that is still being written."""
    with opened(path) as stream:
        head = stream.peek()[:100]
        # JSON Lines are known without opening the file again, so they may come through a pipe.
        if not head.lstrip().startswith(b'{"') and (b"\0" in head or is_otlp(path)):
            yield from _from_whole_requests(path)
            return
        for number, line in enumerate(iter(partial(stream.readline, _LONGEST_LINE), b""), start=1):
            try:
                yield from () if line.isspace() else _from_line(line)
            except (ValueError, RecursionError) as error:
                if not _is_unfinished(line, error):
                    raise InputError(f"{path}, line {number}: {_cause(error, line)}") from error


def _from_whole_requests(path: Path) -> Iterator[StoredRecord]:
    """Protobuf, or JSON that is spread over lines."""
    try:
        for request in read_file(path):
            if isinstance(request, ExportLogsServiceRequest):
                yield from _from_request(request)
    except CutShort:
        return
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: {one_line(str(error))}") from error


def _from_line(line: bytes) -> Iterable[StoredRecord]:
    document = _decode(line)
    if fields.NAME in document or fields.RESULT_ID in document:
        return (StoredRecord.of(document),)
    if logcli.is_entry(document):
        flat = logcli.flat_record(document, _fields_in(document["line"]))
        return (StoredRecord.of(flat),) if flat else ()
    return _from_request(decode_document(line).logs()) if "resourceLogs" in document else ()


def _from_request(request: ExportLogsServiceRequest) -> Iterator[StoredRecord]:
    for resource_logs in request.resource_logs:
        resource = _values(resource_logs.resource.attributes)
        resource.pop(fields.STREAM_ATTRIBUTE, None)
        for scope_logs in resource_logs.scope_logs:
            for log in scope_logs.log_records:
                own = _values(log.attributes)
                if fields.EVENT_NAME not in (own.pop(fields.EVENT_NAME_ATTRIBUTE, None), log.event_name):
                    continue
                own |= _fields_in(plain(log.body))
                # Other evaluation tools use the same event name, with scores that mean something else.
                if fields.RESULT_ID in own:
                    head = {"time": rfc3339(log.time_unix_nano), "severity": log.severity_text}
                    ids = {"trace_id": log.trace_id.hex(), "span_id": log.span_id.hex()} if log.trace_id else {}
                    yield StoredRecord.of(resource | own | head | ids)


def _fields_in(body: Any) -> dict[str, Any]:
    """In `logs` mode, a log's body holds the record's fields."""
    if isinstance(body, str) and body.startswith("{") and _NAME_KEY in body:
        return _decode(body)
    return body if isinstance(body, dict) else {}


def _values(attributes: Iterable[KeyValue]) -> dict[str, Any]:
    return {pair.key: plain(pair.value) for pair in attributes}


def _is_unfinished(line: bytes, error: Exception) -> bool:
    is_last = not line.endswith(b"\n") and len(line) < _LONGEST_LINE
    return is_last and line.startswith(b"{") and (not line.rstrip().endswith(b"}") or "truncated" in str(error))


def _cause(error: Exception, text: bytes) -> str:
    if len(text) >= _LONGEST_LINE:
        return "it is longer than 128 MiB"
    if not (text.lstrip().startswith(b"{") and text.rstrip().endswith(b"}")):
        return "not a whole JSON object; records are read one to a line, as `export.file` writes them"
    if isinstance(error, RecursionError):
        return "it is nested too deeply"
    return one_line(str(error))
