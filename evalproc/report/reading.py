"""Records from files: evalproc's own JSON Lines, or OTLP as the Collector's file exporter writes it."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct, field
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest
from opentelemetry.proto.common.v1.common_pb2 import KeyValue

from evalproc.emit import fields
from evalproc.read.otlp.attributes import plain
from evalproc.read.otlp.files import CutShort, is_otlp, opened, read_file
from evalproc.read.otlp.json_form import decode_document
from evalproc.support.errors import InputError
from evalproc.support.terminal import one_line

Share = Annotated[float, Meta(ge=0, le=1)]

_LONGEST_LINE = 128 * 2**20
_YEAR_2200 = 7_258_118_400


class Result(Struct, gc=False, omit_defaults=True):
    """The fields of a record that a report uses."""

    evaluator: str | None = field(default=None, name=fields.NAME)
    label: Literal["pass", "fail", "not_applicable"] | None = field(default=None, name=fields.LABEL)
    error: str | None = field(default=None, name=fields.ERROR_TYPE)
    score: Share | None = field(default=None, name=fields.SCORE)
    threshold: Share | None = field(default=None, name=fields.THRESHOLD)
    sample_rate: Annotated[float, Meta(ge=1e-15, le=1)] | None = field(default=None, name=fields.SAMPLE_RATE)
    cost: Annotated[float, Meta(ge=0, le=1e9)] | None = field(default=None, name=fields.COST)
    classification: str | None = field(default=None, name=fields.CLASSIFICATION)
    explanation: str | None = field(default=None, name=fields.EXPLANATION)
    error_message: str | None = field(default=None, name=fields.ERROR_MESSAGE)
    result_id: str | None = field(default=None, name=fields.RESULT_ID)
    source: str | None = field(default=None, name=fields.SOURCE)
    service: str | None = field(default=None, name="service.name")
    model: str | None = field(default=None, name=fields.MODEL)
    judge: str | None = field(default=None, name=fields.JUDGE_MODEL)
    span_time: datetime | None = field(default=None, name=fields.SPAN_TIME)
    time: datetime | None = None
    trace_id: str | None = None
    span_id: str | None = None
    row: str | int | float | None = field(default=None, name="id")  # of a data set

    @property
    def outcome(self) -> str:
        return "error" if self.error or not self.label else self.label

    @property
    def moment(self) -> float:
        """When the call was made, or else judged, in seconds since the epoch. 0 if it is not known."""
        time = self.span_time or self.time
        seconds = (time if time.tzinfo else time.replace(tzinfo=UTC)).timestamp() if time else 0
        return seconds if 0 < seconds < _YEAR_2200 else 0


_decode = msgspec.json.Decoder(Result, strict=False).decode
_NAME_KEY = f'"{fields.NAME}"'


def read_results(path: Path) -> Iterator[Result]:
    """Other logs are passed over, and so is a last line that is still being written."""
    with opened(path) as stream:
        head = stream.peek()[:100]
        # JSON Lines are known without opening the file again, so they may come through a pipe.
        if not head.lstrip().startswith(b'{"') and (b"\0" in head or is_otlp(path)):
            yield from _from_whole_requests(path)
            return
        for number, line in enumerate(iter(partial(stream.readline, _LONGEST_LINE), b""), start=1):
            try:
                yield from () if line.isspace() else _from_json(line)
            except (ValueError, RecursionError) as error:
                if not _is_unfinished(line, error):
                    raise InputError(f"{path}, line {number}: {_cause(error, line)}") from error


def _from_whole_requests(path: Path) -> Iterator[Result]:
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


def _from_json(text: bytes) -> Iterable[Result]:
    try:
        result = _decode(text)
    except msgspec.ValidationError:
        # Another program's log line may have a `time` or an `id` of its own kind.
        if not isinstance(other := msgspec.json.decode(text), dict) or fields.NAME in other:
            raise
        return ()
    if result.evaluator or result.label or result.result_id:
        return (_checked(result),)
    return _from_request(decode_document(text).logs()) if b'"resourceLogs"' in text else ()


def _from_request(request: ExportLogsServiceRequest) -> Iterator[Result]:
    for resource_logs in request.resource_logs:
        service = _values(resource_logs.resource.attributes).get("service.name")
        for scope_logs in resource_logs.scope_logs:
            for log in scope_logs.log_records:
                found = _values(log.attributes)
                if fields.EVENT_NAME not in (found.get(fields.EVENT_NAME_ATTRIBUTE), log.event_name):
                    continue
                body = plain(log.body)
                if isinstance(body, str) and body.startswith("{") and _NAME_KEY in body:
                    body = msgspec.json.decode(body)
                found |= body if isinstance(body, dict) else {}
                # Other evaluation tools use the same event name, with scores that mean something else.
                if fields.RESULT_ID in found:
                    time = datetime.fromtimestamp(log.time_unix_nano / 1e9, UTC)
                    found |= {"trace_id": log.trace_id.hex(), "span_id": log.span_id.hex(), "time": time}
                    found |= {"service.name": service, "id": None}
                    yield _checked(msgspec.convert(found, Result, strict=False))


def _values(attributes: Iterable[KeyValue]) -> dict[str, Any]:
    return {pair.key: plain(pair.value) for pair in attributes}


def _checked(result: Result) -> Result:
    if not result.evaluator or not (result.label or result.error):
        raise InputError(f"a record needs `{fields.NAME}`, and `{fields.LABEL}` or `{fields.ERROR_TYPE}`")
    return result


def _is_unfinished(line: bytes, error: Exception) -> bool:
    is_last = not line.endswith(b"\n") and len(line) < _LONGEST_LINE
    return is_last and line.startswith(b"{") and (not line.rstrip().endswith(b"}") or "truncated" in str(error))


def _cause(error: Exception, text: bytes) -> str:
    if len(text) >= _LONGEST_LINE:
        return "it is longer than 128 MiB"
    if not (text.lstrip().startswith(b"{") and text.rstrip().endswith(b"}")):
        return "not a whole JSON object; a report reads one record a line, as `export.file` writes them"
    if isinstance(error, RecursionError):
        return "it is nested too deeply"
    return one_line(str(error))
