"""The rows of JSON Lines, JSON, CSV and TSV files, as dicts with their places."""

import csv
import gzip
import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import Any, TextIO

from pydantic_core import from_json

from evalproc.read.messages.loose_json import without_lone_surrogates
from evalproc.read.rows.layouts import REPEAT, wrapped_rows
from evalproc.support.errors import InputError

MAX_ROW = 16 * 2**20  # characters
MAX_JSON_DOCUMENT = 128 * 2**20  # it is read whole, unlike the other formats
_LINES_ABOVE_HEADER = 50
_SEPARATORS = ",;\t|"

Cells = Iterator[tuple[str, dict[str, Any]]]
# How many of these column names a data set knows, or 0 if they cannot be its header.
HeaderTest = Callable[[Sequence[str]], int]


def read_table(path: Path, header_test: HeaderTest) -> Cells:
    """Empty rows are left out, and keys are spelled as `column_name` gives them."""
    open_text = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with open_text(path, "rt", encoding="utf-8-sig", newline="") as file:
            start = file.read(4096).lstrip()
            file.seek(0)
            is_json = re.match(r'\{\s*"|\[\s*[{\]]', start) or path.suffix.lower() in (".json", ".jsonl")
            yield from _json_rows(file, header_test) if is_json else _csv_rows(file, header_test)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path}: not UTF-8 text; save it as UTF-8 (in Excel, as CSV UTF-8)") from None
    except InputError as error:
        raise InputError(f"{path}, {error}") from None


def column_name(written: str) -> str:
    """`System Prompt` as `system_prompt`. An attribute's key keeps its spelling."""
    prefix, dot, key = written.strip().partition(".")
    return re.sub(r"[\s-]+", "_", prefix.lower()) + dot + key


@lru_cache(256)
def _column_names(keys: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(map(column_name, keys))


def _lines(file: TextIO) -> Iterator[str]:
    for number, line in enumerate(iter(lambda: file.readline(MAX_ROW + 1), ""), 1):
        if len(line) > MAX_ROW:
            raise InputError(f"line {number}: longer than {MAX_ROW:,} characters")
        yield line


def _json_rows(file: TextIO, header_test: HeaderTest) -> Cells:
    first = next((line for line in iter(lambda: file.readline(MAX_ROW), "") if line.strip()), "").strip()
    file.seek(0)
    if first.startswith("{") and first.endswith("}"):
        for number, line in enumerate(_lines(file), 1):
            if line.strip():
                yield from _objects(_json_value(line, number), f"line {number}", header_test)
    elif first:
        text = file.read(MAX_JSON_DOCUMENT + 1)
        if len(text) > MAX_JSON_DOCUMENT:
            raise InputError("line 1: the JSON document is over 128 MiB; write one row a line (JSON Lines)")
        yield from _objects(_json_value(text, 1), "line 1", header_test)


def _json_value(text: str, first_line: int) -> Any:
    try:
        return from_json(without_lone_surrogates(text.rstrip()))  # it takes the NaN that pandas writes
    except ValueError as error:
        problem, _, place = str(error).partition(" at line ")
        line = first_line + int(place.partition(" ")[0] or 1) - 1
        raise InputError(f"line {line}: not valid JSON: {problem}") from None


def _objects(value: Any, place: str, header_test: HeaderTest) -> Cells:
    if isinstance(value, dict) and not header_test(_column_names(tuple(value))):
        rows, names = wrapped_rows(value), value.get("columns")
        if rows and isinstance(names, list) and all(isinstance(row, list) for row in rows):  # pandas' orient='split'
            rows = [dict(zip(map(str, names), row, strict=False)) for row in rows]
        value = rows or value
    if isinstance(value, dict) and value and all(map(_is_column, value.values())):
        raise InputError(f"{place}: these are columns; write a list of rows (in pandas, orient='records')")
    items = ((f"item {at}", item) for at, item in enumerate(value, 1)) if isinstance(value, list) else None
    for where, item in items or [(place, value)]:
        if not isinstance(item, dict):
            raise InputError(f'{where}: expected an object, such as {{"text": "..."}}')
        if item:
            yield where, dict(zip(_column_names(tuple(item)), item.values(), strict=True))


def _is_column(cell: Any) -> bool:
    if isinstance(cell, list):
        return not any(isinstance(item, dict) for item in cell[:1])  # those are a chat's messages
    return isinstance(cell, dict) and all(map(str.isdigit, cell))


def _csv_rows(file: TextIO, header_test: HeaderTest) -> Cells:
    csv.field_size_limit(MAX_ROW)
    lines = _lines(file)
    top = list(islice(lines, _LINES_ABOVE_HEADER))
    if not any(map(str.strip, top)):
        return
    # The header is the line with the most known names, at whichever separator shows them.
    candidates = [
        (names, at, separator)
        for at, line in enumerate(top)
        for separator in _SEPARATORS
        if (names := _names(next(csv.reader([line], delimiter=separator), [])))
    ]
    header, above, separator = max(
        candidates, key=lambda found: (header_test(found[0]), -found[1], len(found[0])), default=([], 0, "")
    )
    if not header_test(header):
        raise InputError(
            "near the top: no header row names a `text` or `answer` column; name it with --column text=NAME"
        )
    names = _numbered(header)

    reader = csv.reader(
        chain(top[above + 1 :], lines), delimiter=separator, strict=True, skipinitialspace=separator != "\t"
    )
    while True:
        place = f"line {above + reader.line_num + 2}"
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            raise InputError(f"{place}: a quotation mark is unpaired or misplaced ({error})") from None
        if any(cell.strip() for cell in cells[len(header) :]):
            raise InputError(f"{place}: more cells than columns; put text that holds {separator!r} in quotes")
        is_note = len(cells) == 1 and not header_test(header[:1])  # such as a line under the table
        repeats_header = len(header) > 1 and _names(cells[:1]) == header[:1] and _names(cells) == header
        is_empty_answer = len(header) == 1 and cells == [""]  # written in quotes, as a blank line is not
        if (is_empty_answer or any(cell.strip() for cell in cells)) and not (is_note or repeats_header):
            yield place, dict(zip(names, chain(cells, [""] * len(header)), strict=False))


def _names(cells: list[str]) -> list[str]:
    return [column_name(cell[:200]).strip('"') for cell in cells]


def _numbered(header: list[str]) -> list[str]:
    """A second `score` is `score#2`. It is a mistake only in a column that is read."""
    seen: Counter[str] = Counter()
    names = []
    for name in header:
        seen[name] += 1
        names.append(f"{name}{REPEAT}{seen[name]}" if name and seen[name] > 1 else name)
    return names
