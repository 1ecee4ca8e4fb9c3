"""Fields of many records, held as small numbers so that a million fit in memory."""

from array import array
from collections.abc import Iterable, Sequence
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from evalproc.emit import fields
from evalproc.report.stored import OWN_KEYS
from evalproc.support.errors import InputError
from evalproc.support.spelling import unknown_name
from evalproc.support.terminal import printable

Vector = NDArray[Any]

SHORT_NAMES = {
    "evaluator": fields.NAME,
    "service": fields.SERVICE,
    "version": fields.SERVICE_VERSION,
    "environment": fields.ENVIRONMENT,
    "model": fields.MODEL,
    "judge": fields.JUDGE_MODEL,
    "target": fields.TARGET,
    "session": fields.CONVERSATION_ID,
}
MOST_VALUES = 20_000  # of an attribute that nobody asked for; one with more is an id, and explains nothing
MOST_ATTRIBUTES = 200  # each takes room in every record, also in those that lack it


class _Codes(dict[str | None, int]):
    def __missing__(self, text: str | None) -> int:
        self[text] = code = len(self)
        return code


class TextColumn:
    """One field of every record, as text. Code 0 stands for a record that lacks it."""

    def __init__(self, name: str, length: int = 0) -> None:
        self.name = name
        self._codes = _Codes({None: 0})
        self._cells = array("B", bytes(length))

    def __len__(self) -> int:
        """The number of codes."""
        return len(self._codes)

    def extend(self, values: Iterable[Any]) -> None:
        codes = self._codes
        cells = [codes[value if value is None or type(value) is str else _as_text(value)] for value in values]
        while len(codes) > 256**self._cells.itemsize:
            self._cells = array("H" if self._cells.typecode == "B" else "I", self._cells)
        self._cells.fromlist(cells)

    def pad(self, count: int) -> None:
        self._cells.frombytes(bytes(count * self._cells.itemsize))

    @property
    def codes(self) -> Vector:
        return np.asarray(self._cells)

    @property
    def texts(self) -> list[str | None]:
        """By code."""
        return list(self._codes)

    def split(self, places: Vector) -> dict[str | None, Vector]:
        """These places by their text, each part in the order given."""
        codes, texts = self.codes[places], self.texts
        parts = np.split(places[np.argsort(codes, kind="stable")], np.bincount(codes, minlength=len(self)).cumsum())
        return dict(zip(texts, parts, strict=False))

    def equals(self, text: str | None) -> Vector:
        code = self._codes.get(text)
        return np.zeros(len(self._cells), bool) if code is None else self.codes == code


class FieldColumns:
    """The wanted fields. Each is known by its name in Loki, so `app.tenant` also finds `app_tenant`."""

    def __init__(self, keys: Iterable[str], *, every_attribute: bool) -> None:
        self._wanted = {fields.loki_name(name): TextColumn(name) for key in keys for name in _meanings(key)}
        self._found: dict[str, TextColumn] = {}
        self._every_attribute = every_attribute
        self._seen: dict[str, str] = {}
        self._length = 0
        self.left_out = 0  # attributes that found no room

    def extend(self, records: Sequence[dict[str, Any]]) -> None:
        present = {fields.loki_name(name): name for name in sorted(set[str]().union(*records), reverse=True)}
        for key in sorted(present.keys() - self._seen.keys()):
            self._seen[key] = name = present[key]
            if not self._every_attribute or key in self._wanted or name in OWN_KEYS:
                continue
            if len(self._found) < MOST_ATTRIBUTES:
                self._found[key] = TextColumn(name, self._length)
            else:
                self.left_out += 1
        for key, column in (self._wanted | self._found).items():
            if spelled := present.get(key):
                column.extend([record.get(spelled) for record in records])
            else:
                column.pad(len(records))
        self._found = {key: column for key, column in self._found.items() if len(column) <= MOST_VALUES}
        self._length += len(records)

    def __getitem__(self, name: str) -> TextColumn:
        return self._wanted[fields.loki_name(name)]

    def named(self, key: str) -> TextColumn:
        """The column that a user means. Raises InputError if no record has it."""
        for name in _meanings(key):
            if fields.loki_name(name) in self._seen or name == fields.TARGET:
                return self[name]
        short = [short for short, name in SHORT_NAMES.items() if fields.loki_name(name) in self._seen]
        own = sorted(name for name in self._seen.values() if name not in OWN_KEYS)
        unknown = unknown_name("field", key, [*short, *own])
        raise InputError(printable(f"{unknown} (a span's attribute is in the records once export.attributes names it)"))

    @property
    def attributes(self) -> list[TextColumn]:
        """With `every_attribute`: the exported ones and those of the resource."""
        wanted = [column for column in self._wanted.values() if column.name not in OWN_KEYS]
        return sorted([*wanted, *self._found.values()], key=lambda column: column.name)


def _meanings(key: str) -> list[str]:
    """The fields that a key may stand for, likeliest first. It may be written as in a rule."""
    bare = key.removeprefix("attributes.").removeprefix("resource.")
    return [key, SHORT_NAMES.get(key, bare)]


def _as_text(value: Any) -> str:
    return msgspec.json.encode(value).decode()
