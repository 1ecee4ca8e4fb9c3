"""Where the value after a label ends. It may hold any character, so only what surrounds it can tell."""

import re
import string
from functools import cached_property

import msgspec
from msgspec import Struct

from evalproc.mask.escapes import APOSTROPHE, BACKSLASH, QUOTE, JsonStrings

_LONGEST = 8192
_LOOK_BACK = 200
_MOST_INNER_QUOTES = 128

_OPENING = re.compile(rb"""(?:[bru@]|<!\[CDATA\[)?(\\{0,7})("{3}|["'`])|\xe2\x80[\x98\x9c]""")
_CURLY_CLOSING = re.compile(rb"\xe2\x80[\x99\x9d]")
_AFTER_CLOSING = re.compile(rb"""[,;:.?)}\]>/*]*(?:\s|$|\\[nrt"]|(?<=[^"'`])["'`]|</)|[,;&] ?[A-Za-z][a-z_ ]{2,}[=:]""")
_UNCLOSED = re.compile(
    rb"""["'`] (?: (?<![^\s=(\[{:,].) | (?<=[a-z].)(?<![^\s=(\[{:,]..) )  # where a string may start, as in f"
    (?: (?<=")[^"]*+ | (?<=')[^']*+ | (?<=`)[^`]*+ ) \Z""",
    re.VERBOSE,
)
_END_OF_STRING = {
    quote: re.compile(rb"\\*" + quote + rb"""(?:[,;:.)}\]]*$|[)}\]]*[,:]["'{\d])|\\[nr]""")
    for quote in (b'"', b"'", b"`")
}
_RUN = re.compile(rb"[^\s\xe2-\xef]+")  # up to a space, a dash or a word in an Asian script
_NEXT_SETTING = re.compile(rb"[,;&](?:[A-Za-z][a-z_-]{2,}(?:[A-Z][a-z]+)*|[A-Z_]{3,})=(?!$)|</[\w:-]+>|<br|\]\]>")
_NEXT_PARAMETER = re.compile(rb"&(?:amp;)?[\w.-]+=|%26|#[a-z]+$")
_STARTS_A_SETTING = re.compile(rb"[ \t-]*+(?:export |set |ENV )?([\w.-]*+)")
_IN_A_SENTENCE = re.compile(rb"""[\w.\[\]'"()]+[,;)]+|\w+\.""")
_IN_BRACES = re.compile(rb"\{([^{}]+)\};?")
_NAME_CHARACTERS = f"{string.ascii_letters}{string.digits}_.-".encode()

_BARE_QUOTE = re.compile(rb'"(?<!\\")')
_JSON_VALUE = re.compile(rb'"((?:[^"\\]++|\\.)*+)"|(\d+)(?![.\deE])')


class Value(Struct, gc=False):
    start: int
    end: int
    text: bytes  # without JSON's escapes
    is_quoted: bool


class Values:
    """Reads the values in one text."""

    def __init__(self, data: bytes) -> None:
        self._data = data

    @cached_property
    def is_json(self) -> bool:
        try:
            msgspec.json.decode(self._data, type=msgspec.Raw)
        except (msgspec.DecodeError, RecursionError):
            return False
        return True

    @cached_property
    def _strings(self) -> JsonStrings:
        return JsonStrings(self._data)

    def at(self, label_start: int, link: bytes, start: int) -> Value:
        """`link` is what stands between the label and `start`."""
        if not self.is_json:
            return _in_plain_text(self._data, label_start, link, start)
        strings = self._strings
        if QUOTE in link and _BARE_QUOTE.search(link):  # the label is a key, or a string before the value's own
            found = _JSON_VALUE.match(self._data, start, start + _LONGEST)
            start, end = found.span(found.lastindex or 0) if found else (start, start)
            text = strings.text[strings.place_in_text(start) : strings.place_in_text(end)]
            return Value(start, end, text, bool(found and found.lastindex == 1))
        value = _in_plain_text(strings.text, strings.place_in_text(label_start), link, strings.place_in_text(start))
        value.start, value.end = strings.place_in_document(value.start), strings.place_in_document(value.end)
        return value


def _in_plain_text(data: bytes, label_start: int, link: bytes, start: int) -> Value:
    lead = data[label_start - _LOOK_BACK if label_start > _LOOK_BACK else 0 : label_start].rpartition(b"\n")[2]
    line_end = data.find(b"\n", start, start + _LONGEST)
    rest = data[start : line_end if line_end >= 0 else start + _LONGEST]
    begin, end, is_quoted = _bounds(lead, link, rest)
    return Value(start + begin, start + end, rest[begin:end], is_quoted)


def _bounds(lead: bytes, link: bytes, rest: bytes) -> tuple[int, int, bool]:
    """Of the value at the start of `rest`, and whether it is in quotes. `lead` is the line before the label."""
    around = _quote_around(lead, link)
    if opening := _OPENING.match(rest):
        if opening[2] == around and not opening[1]:  # "Password: " is a whole string
            return 0, 0, False
        if (end := _closing(rest, opening)) is not None:
            return opening.end(), end, True
    if not (run := _RUN.match(rest)):
        return 0, 0, False
    text = run[0]
    if around:
        if around[0] in text or BACKSLASH in text:
            text = _before(_END_OF_STRING[around].search(text), text)
    elif rest[len(text) : len(text) + 1] in (b"", b"\r") and _has_its_own_line(lead, link, text):
        return 0, len(text), False
    if text.isalnum():
        return 0, len(text), False
    in_address = lead.rstrip(_NAME_CHARACTERS).endswith((b"?", b"&"))
    text = _before(_NEXT_SETTING.search(text) or (_NEXT_PARAMETER.search(text) if in_address else None), text)
    if (braced := _IN_BRACES.fullmatch(text)) and re.search(rb";[\w ]*\Z", lead):  # ODBC
        return *braced.span(1), False
    shed = text.rstrip(b".,;:?)]}*|")
    if len(text) - len(shed) > 2 and shed.strip(_NAME_CHARACTERS):
        shed = text  # too much to be the sentence's own punctuation
    return 0, len(shed) - (shed.endswith(b"!") and shed[:-1].isalpha()), False


def _before(found: re.Match[bytes] | None, text: bytes) -> bytes:
    return text[: found.start()] if found else text


def _has_its_own_line(lead: bytes, link: bytes, text: bytes) -> bool:
    """Whether a value that ends its line is a setting, whose punctuation is then a part of it."""
    if link.find(b" is") >= 0 or link.endswith(b">") or not (setting := _STARTS_A_SETTING.fullmatch(lead)):
        return False
    return bool(setting[1] or not _NEXT_SETTING.search(text)) and not _IN_A_SENTENCE.fullmatch(text)


def _quote_around(lead: bytes, link: bytes) -> bytes:
    """The quotation mark of a string that the label and its value both stand in."""
    if QUOTE in link or APOSTROPHE in link:
        return b""
    if BACKSLASH in lead and b"\\n" in lead:
        return b'"'
    unclosed = _UNCLOSED.search(lead)
    return unclosed[0][:1] if unclosed else b""


def _closing(line: bytes, opening: re.Match[bytes]) -> int | None:
    if not (quote := opening[2]):
        curly = _CURLY_CLOSING.search(line)
        return curly.start() if curly else None
    depth, escaped, after = len(opening[1]), None, opening.end()
    for _ in range(_MOST_INNER_QUOTES):
        if (at := line.find(quote, after)) < 0:
            break
        backslashes = at - after - len(line[after:at].rstrip(b"\\"))
        after = at + len(quote)
        if _AFTER_CLOSING.match(line, after):
            if backslashes % (2 * depth + 2) == depth:
                return at - depth
            escaped = escaped or at  # a password may end in a backslash
    return escaped
