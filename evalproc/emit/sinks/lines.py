"""Records as lines of text: on the console, or in a file."""

import asyncio
import fcntl
import os
import sys
from collections.abc import Sequence
from pathlib import Path

import msgspec

from evalproc.emit import fields
from evalproc.emit.record import Record
from evalproc.emit.sinks.protocol import SinkDown
from evalproc.support.errors import InputError
from evalproc.support.terminal import one_line

_MARKS = {
    "pass": ("PASS ", 32),
    "fail": ("FAIL ", 31),
    "not_applicable": ("n/a  ", 2),
    "error": ("ERROR", 35),
}


def json_lines(records: Sequence[Record]) -> bytes:
    return msgspec.json.Encoder().encode_lines([record.flat() for record in records])


def readable_line(record: Record) -> str:
    word, colour = _MARKS[record.label]
    mark = word if os.environ.get("NO_COLOR") else f"\x1b[{colour}m{word}\x1b[0m"
    found, origin = record.fields, record.job.origin
    score = f"{found[fields.SCORE]:.2f}" if fields.SCORE in found else "   -"
    why = found.get(fields.EXPLANATION) or found.get(fields.ERROR_TYPE, "")
    subject = f"{one_line(origin.service, 30)} {origin.span_id.hex()}"
    return f"{mark} {score} {found[fields.NAME]:14} {subject}  {one_line(why, 300)}\n"


class ConsoleSink:
    """Readable lines on a terminal, JSON Lines in a pipe."""

    name = "the console"

    async def send(self, records: Sequence[Record]) -> None:
        lines = "".join(map(readable_line, records)).encode() if sys.stdout.isatty() else json_lines(records)
        try:
            await asyncio.to_thread(_write_all, sys.stdout.fileno(), lines)
        except OSError as error:
            raise SinkDown(f"standard output: {error.strerror}") from error

    async def aclose(self) -> None:
        pass


class FileSink:
    """Opens the file for each batch, so that it can be rotated, and shared by several workers."""

    def __init__(self, path: Path) -> None:
        self.name = str(path)
        self._path = path
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._append(b"")
        except OSError as error:
            raise InputError(f"export.file: {path}: {error.strerror}") from None

    async def send(self, records: Sequence[Record]) -> None:
        try:
            await asyncio.to_thread(self._append, json_lines(records))
        except OSError as error:
            raise SinkDown(f"{self._path}: {error.strerror}") from error

    def _append(self, lines: bytes) -> None:
        descriptor = os.open(self._path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
        try:
            if not self._path.is_file():  # a device or a pipe
                _write_all(descriptor, lines)
                return
            fcntl.flock(descriptor, fcntl.LOCK_EX)
            size = os.fstat(descriptor).st_size
            try:
                _write_all(descriptor, lines)
                os.fsync(descriptor)
            except OSError:
                os.ftruncate(descriptor, size)  # a full disk must not leave half a line
                raise
        finally:
            os.close(descriptor)

    async def aclose(self) -> None:
        pass


def _write_all(descriptor: int, data: bytes) -> None:
    rest = memoryview(data)
    while rest:
        rest = rest[os.write(descriptor, rest) :]
