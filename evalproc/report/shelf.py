"""Keeps whole records on disk until it is known which of them are wanted."""

import os
import tempfile
from array import array
from bisect import bisect_left

import msgspec

from evalproc.report.stored import StoredRecord


class Shelf:
    """The files cannot simply be read again, since one may be a pipe."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._places, self._ends = array("q"), array("q", [0])

    def put(self, place: int, record: StoredRecord) -> None:
        """Places must rise."""
        self._places.append(place)
        self._ends.append(self._ends[-1] + self._file.write(msgspec.json.encode(record.fields)))

    def get(self, place: int) -> StoredRecord | None:
        at = bisect_left(self._places, place)
        if at == len(self._places) or self._places[at] != place:
            return None
        self._file.flush()
        start, end = self._ends[at : at + 2]
        return StoredRecord.of(msgspec.json.decode(os.pread(self._file.fileno(), end - start, start)))

    def close(self) -> None:
        self._file.close()
