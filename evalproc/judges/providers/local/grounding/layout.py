"""Markdown and JSON as plain lines, each of which can be read alone."""

import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from evalproc.judges.providers.local.grounding.units import UNITS
from evalproc.judges.providers.local.text import plain

_MOST_FIELDS = 8
_LONGEST_HEADING = 80
_ITEM = re.compile(r"(?:[-*+•✓✅❌]|\(?\d{1,2}[.)]) +")
_HEADING = re.compile(r"#{1,6} .*|\*\*[^*]+\*\*:?|[^\d]*:\**")
_RULE = re.compile(r"[-: ]*\|[-:| ]*")
_COMMA_TABLE = re.compile(r"\n(\w+(?:,\w+)+)\n((?:[^\n,]*,.*(?:\n|$))+)")
_CITATION = re.compile(r" ?\[\^?\d\d?(?:, ?\d\d?){0,9}\]")
_EMPHASIS = re.compile(r"_(?:(?<!\w_)|(?!\w))")
_BRACKETED_NUMBER = re.compile(r"\(\d\)")
_INLINE_NUMBER = re.compile(r" \d[.)] (?<=[:;.] ...)")  # of a list that runs on within a line
_KEY = re.compile(r"""["'][\w .-]{1,40}["'] ?:""")
# Read as tokens, so that data that is cut off, amid text or in Python's spelling is read too.
_TOKEN_IN_CUT_STRING = re.compile(
    r"""["'](?P<key>[\w .-]{1,40})["'] ?:\s*|(?<=[ \[])'(?P<single>[^'\n]{0,600})'"""
    r"""|(?P<brace>[{}\n])|(?P<bare>\[[A-Z]\w{1,40}\]|[^\s"{}\[\],](?:[^"'{}\[\],\n]|,\d)*)"""
)
_TOKEN = re.compile(_TOKEN_IN_CUT_STRING.pattern + r"""|"(?P<quoted>(?:[^"\\]|\\.)*+)(?:"|(?P<cut>\\?))""")
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|(.))")
_SURROGATES = range(0xD800, 0xE000)
_LITERALS = {"true": "yes", "false": "no", "null": "none"}
_UNITS_IN_KEYS = {"c": "°C", "celsius": "°C", "f": "°F", "fahrenheit": "°F", "s": "seconds", "kmh": "km/h"}


class PlainLine(NamedTuple):
    text: str
    heading: str = ""  # that of the list which the line is an item of
    is_heading: bool = False


def lines(text: str) -> Iterator[PlainLine]:
    if "{" in text and _KEY.search(text):
        text = "\n".join(_records(text))
    text = _COMMA_TABLE.sub(_with_bars, f"\n{text}")
    heading, previous = "", ""
    columns: list[str] = []
    rows = [row for row in map(str.strip, plain(text).split("\n")) if row]
    for row, following in zip_longest(rows, rows[1:], fillvalue=""):
        item = _ITEM.match(row)
        bare = _without_markup(row[item.end() :] if item else row)
        if "|" in row and _RULE.fullmatch(following):
            columns = _cells(bare)
        elif "|" in row and columns:
            if not _RULE.fullmatch(row):
                yield PlainLine(_table_row(columns, _cells(bare)))
        elif item:
            heading = heading or previous
            yield PlainLine(bare, heading)
        elif bare:
            is_heading = (
                len(row) <= _LONGEST_HEADING and (row[0] == "#" or row[-1] in ":*") and bool(_HEADING.fullmatch(row))
            )
            heading, previous, columns = "", bare.rstrip(":") if is_heading else "", []
            yield PlainLine(bare, is_heading=is_heading)


def is_record(line: str) -> bool:
    """Whether it is fields of data, as opposed to prose."""
    return line.count(": ") > 1


def _without_markup(row: str) -> str:
    bare = row.replace("*", "").replace("`", "").lstrip("#> ")
    if "[" in bare:
        bare = _CITATION.sub("", bare)
    if "_" in bare:
        bare = _EMPHASIS.sub("", bare)
    return _INLINE_NUMBER.sub(" ", _BRACKETED_NUMBER.sub("", bare)).strip()


def _with_bars(table: re.Match[str]) -> str:
    return f"\n{table[1]}\n-|-\n{table[2]}".replace(",", "|")


def _cells(row: str) -> list[str]:
    return [cell.strip() for cell in row.removeprefix("|").removesuffix("|").split("|")]


def _table_row(columns: list[str], cells: list[str]) -> str:
    if len(cells) == 2:
        return ": ".join(cells)
    named = (f"{column[:_LONGEST_HEADING]}: {cell}" for column, cell in zip(columns[1:], cells[1:], strict=False))
    return f"{cells[0]} - {', '.join(named)}"


def _records(text: str) -> Iterator[str]:
    """An object's fields, such as `price: 12, in stock: no`, a few to a line."""
    fields: list[str] = []
    key, depth = "", 0
    for kind, token in _tokens(text):
        if kind == "key":
            key = re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", token).lower()
        elif kind != "brace":
            key, value = _bare_field(key, token.strip()) if kind == "bare" else (key, _ESCAPE.sub(_unescaped, token))
            fields.append(f"{key}: {value}" if key else value)
            key = ""
        elif token != "\n" or depth <= 0:
            depth += {"{": 1, "}": -1}.get(token, 0)
            yield _joined(fields)
            fields, key = [f"{key}:"] if key and token == "{" else [], ""
        if len(fields) >= _MOST_FIELDS:
            yield _joined(fields)
            fields = []
    yield _joined(fields)


def _tokens(text: str) -> Iterator[tuple[str, str]]:
    """The kind and the text of each."""
    for match in _TOKEN.finditer(text):
        # A string that is never closed holds no whole one, and to look for one at each `\"` takes quadratic time.
        for token in _TOKEN_IN_CUT_STRING.finditer(text, *match.span()) if match.lastgroup == "cut" else (match,):
            assert token.lastgroup
            yield token.lastgroup, token[token.lastgroup]


def _bare_field(key: str, bare: str) -> tuple[str, str]:
    """A unit at the end of a key, as in `weight_kg`, moves to its number."""
    name, _, suffix = key.rpartition(" ")
    if name and bare[-1].isdigit() and (suffix in UNITS or suffix in _UNITS_IN_KEYS):
        return name, f"{bare} {_UNITS_IN_KEYS.get(suffix, suffix)}"
    return key, _LITERALS.get(bare.lower(), bare)


def _unescaped(escape: re.Match[str]) -> str:
    if not escape[1]:
        return "\n" if escape[2] in "nrt" else escape[2]
    code = int(escape[1], 16)
    return "" if code in _SURROGATES else chr(code)


def _joined(fields: list[str]) -> str:
    return ", ".join(fields).replace(":, ", ": ")
