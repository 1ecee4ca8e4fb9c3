"""OTLP requests from files, one at a time: the Collector's file exporter, requests alone or in a list, Tempo."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

from google.protobuf.empty_pb2 import Empty
from google.protobuf.message import DecodeError
from google.protobuf.unknown_fields import UnknownFieldSet
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from evalproc.read.otlp.json_form import decode_document, listed_documents
from evalproc.read.otlp.wire import decode_logs, decode_traces
from evalproc.support.errors import InputError

ExportRequest = ExportTraceServiceRequest | ExportLogsServiceRequest

_LARGEST_REQUEST = 128 * 2**20
_TOO_LARGE = (
    "one request or list is larger than 128 MiB; write one request a line, as the Collector's file exporter does"
)
_HEAD = 4096
_GZIP, _ZSTD = b"\x1f\x8b", b"\x28\xb5\x2f\xfd"
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_OTLP_JSON = re.compile(
    rb'\s*(\[\s*)?(\{\}[\s,]*)*\{\s*("trace"\s*:\s*\{\s*)?"(resource_?(spans|logs|metrics)|batches)"\s*:\s*\[', re.I
)
_AT_BYTE = re.compile(r" \(byte (\d+)\)")


class CutShort(InputError):
    """The last message is incomplete, as it is while the Collector writes it."""


def read_file(path: Path) -> Iterator[ExportRequest]:
    with opened(path) as stream:
        head = stream.peek(_HEAD)[:_HEAD]
        if _ZSTD in (head[:4], head[4:8]):
            raise InputError(f"{path}: compressed with zstd; turn off the file exporter's `compression`")
        if not _is_protobuf(head):
            yield from _json_requests(stream, path)
        elif head.startswith(b"\n"):
            yield from _placed(f"{path}", stream.read(_LARGEST_REQUEST + 1))
        else:
            yield from _framed_requests(stream, path)


def is_otlp(path: Path) -> bool:
    """Whether the file holds OTLP, as opposed to the rows of a data set."""
    with opened(path) as stream:
        head = stream.peek(_HEAD)[:_HEAD]
    return head.startswith(_ZSTD) or _is_protobuf(head) or bool(_OTLP_JSON.match(head))


@contextmanager
def opened(path: Path) -> Iterator[io.BufferedReader]:
    """The file's bytes, unzipped and without a BOM. Raises InputError."""
    try:
        with io.BufferedReader(io.FileIO(path), 2**20) as file:
            stream: io.BufferedReader[Any] = file
            if stream.peek(2).startswith(_GZIP):
                stream = io.BufferedReader(gzip.GzipFile(fileobj=file), 2**20)
            if stream.peek(3).startswith(codecs.BOM_UTF8):
                stream.read(3)
            yield stream
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}") from error


def _is_protobuf(head: bytes) -> bool:
    """A request starts with its field 1, alone or after four bytes of length. So may text, with a blank line."""
    framed = len(head) >= 4 and head[0] < 8 and head[4:5] in (b"\n", b"{", b"\0", b"\x28", b"")
    return framed or (head.startswith(b"\n") and bool(_CONTROL.search(head)))


def _json_requests(stream: io.BufferedReader, path: Path) -> Iterator[ExportRequest]:
    if stream.peek(2).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise InputError(f"{path}: the text is UTF-16; save it as UTF-8")
    for number, text in _json_documents(stream, path):
        try:
            yield from _from_json(text)
        except InputError as error:
            if at := _AT_BYTE.search(str(error)):
                number += text.count(b"\n", 0, min(int(at[1]), len(text.rstrip())))
            raise InputError(f"{path}, line {number}: {error}") from error


def _json_documents(stream: io.BufferedReader, path: Path) -> Iterator[tuple[int, bytes]]:
    """Each document with the number of its first line. One that is pretty-printed spans many."""
    lines = enumerate(iter(lambda: stream.readline(_LARGEST_REQUEST + 1), b""), start=1)
    for number, line in lines:
        if line.isspace():
            continue
        if line.lstrip().startswith(b"["):
            is_whole = line.rstrip().endswith(b"]")
            yield number, line if is_whole else line + stream.read(_LARGEST_REQUEST)
            continue
        if line.count(b"{", 0, _HEAD) > 2 or line.rstrip().endswith(b"}") or not line.lstrip().startswith(b"{"):
            yield number, line
            continue
        text = bytearray(line)
        for _, line in lines:
            text += line
            # Only the document's own closing brace is at the margin, unless nothing is indented.
            if len(text) > _LARGEST_REQUEST or (line.rstrip() == b"}" and _is_indented(text)):
                break
        yield number, bytes(text)


def _is_indented(text: bytearray) -> bool:
    second_line = text.find(b"\n") + 1
    return text[second_line] in b" \t"


def _from_json(text: bytes) -> Iterator[ExportRequest]:
    if len(text) > _LARGEST_REQUEST:
        raise InputError(_TOO_LARGE)
    for each in listed_documents(text) if text.lstrip().startswith(b"[") else [text]:
        yield from _from_document(each)


def _from_document(text: bytes) -> Iterator[ExportRequest]:
    document = decode_document(text)
    if document.span_resources is not None:
        yield document.traces()
    if document.resource_logs is not None:
        yield document.logs()
    # A file exporter that several pipelines share writes metrics too, and `{}` for an empty batch.
    elif document.span_resources is None and not _OTLP_JSON.match(text) and text.strip() != b"{}":
        raise InputError("not OTLP/JSON: it has no `resourceSpans`, `resourceLogs` or `batches`")


def _framed_requests(stream: io.BufferedReader, path: Path) -> Iterator[ExportRequest]:
    for number in count(1):
        if not (prefix := stream.read(4)):
            return
        place, size = f"{path}, message {number}", int.from_bytes(prefix)
        if size > _LARGEST_REQUEST:
            raise InputError(f"{place}: {_TOO_LARGE}")
        body = stream.read(size)
        if len(prefix) < 4 or len(body) < size:
            raise CutShort(f"{place}: the file ends in the middle of it")
        yield from _placed(place, body)


def _placed(place: str, body: bytes) -> Iterator[ExportRequest]:
    try:
        if len(body) > _LARGEST_REQUEST:
            raise InputError(_TOO_LARGE)
        if body.startswith(b"{"):
            yield from _from_json(body)
        elif signal := _signal(body):
            yield decode_traces(body, json=False) if signal == "traces" else decode_logs(body, json=False)
    except InputError as error:
        raise InputError(f"{place}: {error}") from error


def _signal(body: bytes) -> str | None:
    """`traces` or `logs`, or None for metrics. Requests differ only in their items, three levels down."""
    try:
        for resource in _children(body, 1):
            for scope in _children(resource, 2):
                for item in _children(scope, 2):
                    fields = {field.field_number: field.data for field in _fields(item)}
                    types = {number: type(data) for number, data in fields.items()}
                    if int in (types.get(1), types.get(11)) or not types.keys() & {1, 7}:  # a record's times
                        return "logs"
                    if types.get(7) is int or (types.get(1) is bytes and _is_trace_id(fields[1])):
                        return "traces"  # a span's start, or its trace id
    except DecodeError as error:
        raise InputError("not OTLP protobuf: the data is corrupt or cut short") from error
    return None


def _is_trace_id(field: bytes) -> bool:
    """A metric has its name in the same field."""
    return len(field) == 16 and not re.fullmatch(rb"[\w./-]+", field)


def _fields(message: bytes) -> Any:
    return UnknownFieldSet(Empty.FromString(message))


def _children(message: bytes, number: int) -> Iterator[bytes]:
    return (it.data for it in _fields(message) if it.field_number == number and type(it.data) is bytes)
