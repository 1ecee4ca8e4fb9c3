"""Where the value after a label ends. It may hold any character, so only what surrounds it can tell."""

import re
import string
from collections.abc import Callable
from functools import cache

import msgspec
from msgspec import Struct

from evalproc.mask.escapes import APOSTROPHE, BACKSLASH, QUOTE, JsonStrings
from evalproc.mask.finder import always_matching

_LONGEST_VALUE = 8192
_GLANCE = 256  # a run with no space in it may hold many labels, so it is judged by its start before it is read whole
_LONGEST_OPENING = 32
_LONGEST_LEAD = 200
_MOST_INNER_MARKS = 256  # quotation marks and escapes in a value
# Work is bounded by a debt. Each label adds to it, as does each byte that is read again, and each byte of progress
# through the text pays some back. Labels that run up too much of it are a crowd.
_COST_OF_A_LABEL, _COST_OF_A_LONG_RUN, _PAID_BY_A_BYTE, _MOST_DEBT = 384, 128, 32, 30_000
_SHORTEST_CROWD = 2048

# What follows a quotation mark that closes a value. Before anything else, the mark is a part of the value.
AFTER_CLOSING = rb"""[,;:.?)}\]>/*]*+(?:\s|$|\\[nrt"]|(?<=[^"'`])["'`]|</)|[,;&][ ]?[A-Za-z][a-z_ ]{2,}+[=:]"""
_OPENING = re.compile(rb"""(?:[bru@\[]|<!\[CDATA\[|)(\\{0,7}+)("{3}|["'`])|\xe2\x80[\x98\x9c]""")
_CLOSING_MARKS = {quote: re.compile(rb"%b(?=%b)" % (quote, AFTER_CLOSING)) for quote in (b'"""', b'"', b"'", b"`")}
_CURLY_CLOSING = re.compile(rb"\xe2\x80[\x99\x9d]")
_STARTS_A_STRING = re.compile(rb"(?<![^\s=(\[{:,])|(?<=[a-z])(?<![^\s=(\[{:,].)")  # also after a prefix, as in f"
_END_OF_STRING = {
    quote: re.compile(rb"(?<!\\)\\*+" + quote + rb"""(?:[,;:.)}\]]*+$|[)}\]]*+[,:]["'{\d])|\\[nr]""")
    for quote in (b'"', b"'", b"`")
}
# Up to a space, a dash or a word in an Asian script, and never to the middle of a character.
_RUNS = {most: always_matching(rb"[^\t-\r \xe2-\xef]{0,%d}+[\x80-\xbf]*+" % most) for most in (_GLANCE, _LONGEST_VALUE)}
_UNDIVIDED = re.compile(rb"""(?:[^,;&<\]%#\\"'`]++|\#(?![a-z]+$))*+""")  # it holds nothing that a value can end at
_ENDS_A_SENTENCE = b".,;:?)]}*|"
_CLOSING_TAG = re.compile(rb"</[\w:-]+>")
NEXT_SETTING = re.compile(
    rb"[,;&](?:[A-Za-z][a-z_-]{2,}+(?:[A-Z][a-z]++)*+|[A-Z_]{3,}+)=(?!$)|%b|<br|\]\]>" % _CLOSING_TAG.pattern
)
_NEXT_PARAMETER = re.compile(rb"&(?:amp;)?[\w.-]+=|%26|#[a-z]+$")
_MAY_END_THE_LINE = re.compile(rb"[\r\n]|\Z|[^\s\xe2-\xef]")  # the last is a run that was cut
_STARTS_A_SETTING = re.compile(rb"[ \t-]*+(?:export |set |ENV )?([\w.-]*+)")
_IN_A_SENTENCE = re.compile(rb"""[\w.\[\]'"()]++(?:[,;][,;)]*+|(?<=.\)))|\w++\.""")
_IN_BRACES = re.compile(rb"\{([^{}]+)\};?")
_NAME_CHARACTERS = f"{string.ascii_letters}{string.digits}_.-".encode()

_ESCAPED_BREAK = re.compile(rb"(?:\\[nr] *)+")
_BARE_QUOTE = re.compile(rb'"(?<!\\")')
_rest_of_string = always_matching(rb'(?:[^"\\]++|\\.)*+')
_JSON_VALUE = re.compile(rb'\[?"((?:[^"\\]++|\\.)*+)"|(\d+)(?![.\deE])')


class Value(Struct, gc=False):
    start: int
    end: int
    text: bytes  # without JSON's escapes
    is_quoted: bool = False
    is_cut: bool = False  # `text` is only the start of a long run


NO_VALUE = Value(0, 0, b"")


class Values:
    """Reads the values in one text."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._is_json = _is_json(data)
        self._strings: JsonStrings | None = None
        self._crowd_start = self._last_start = self._read_to = self._debt = 0

    def secret(self, label_start: int, link: bytes, start: int, is_secret: Callable[[Value], bool]) -> Value | None:
        """The value at `start`, if it is a secret. `link` is what stands between the label and `start`.

        Where labels crowd, judging each would take too long, so they count as one secret.
        """
        read = self._in_json if self._is_json else self._in_text
        value = read(self._data, label_start, link, start, _GLANCE)
        if self._debt > _MOST_DEBT:
            return self._crowd(start)
        if value.is_cut and is_secret(value):
            value = read(self._data, label_start, link, start, _LONGEST_VALUE)
        return value if is_secret(value) else None

    def escaped_break(self, at: int) -> bytes:
        """The escaped line breaks at `at`. Outside JSON, a `\\n` with no other near it may begin a password."""
        if not (found := _ESCAPED_BREAK.match(self._data, at)):
            return b""
        nearby = self._data.count(b"\\n", max(at - _LONGEST_LEAD, 0), found.end() + _LONGEST_LEAD)
        return found[0] if self._is_json or nearby > 1 else b""

    def _unescaped(self) -> JsonStrings:
        self._strings = self._strings or JsonStrings(self._data)
        return self._strings

    def _in_json(self, data: bytes, label_start: int, link: bytes, start: int, longest: int) -> Value:
        if QUOTE in link and _BARE_QUOTE.search(link):  # the label is a key, or a string before the value's own
            if not (found := _JSON_VALUE.match(data, start, start + _LONGEST_VALUE)):
                return Value(start, start, b"")
            start, end = found.span(group := found.lastindex or 0)
            if BACKSLASH in (text := found[group]):
                strings = self._unescaped()
                text = strings.text[strings.place_in_text(start) : strings.place_in_text(end)]
            return Value(start, end, text, group == 1)
        strings = self._unescaped()
        label_start, start = strings.place_in_text(label_start), strings.place_in_text(start)
        value = self._in_text(strings.text, label_start, link, start, longest)
        value.start, value.end = strings.place_in_document(value.start), strings.place_in_document(value.end)
        return value

    def _in_text(self, data: bytes, label_start: int, link: bytes, start: int, longest: int) -> Value:
        if start > self._last_start:  # not when a value is read a second time
            debt = self._debt - _PAID_BY_A_BYTE * (start - self._last_start)
            if debt <= 0:
                debt, self._crowd_start = 0, start
            self._debt = debt + _COST_OF_A_LABEL
            if start < self._read_to:
                self._debt += self._read_to - start
            self._last_start = self._read_to = start
        if opening := _OPENING.match(data, start):
            (backslashes, quote), begin = opening.groups(), opening.end()
            if not backslashes and quote == _quote_around(_lead(data, label_start), link):
                return Value(start, start, b"")  # "Password: " is a whole string
            if quote and (quoted := _up_to_closing(backslashes, quote).match(data, begin, start + _LONGEST_VALUE)):
                self._read_to = quoted.end()
                return Value(begin, self._read_to, quoted[0], True)
            # A password may end in a backslash, so now any closing mark will do.
            self._read_to = _line_end(data, begin, start + _LONGEST_VALUE)
            if closing := _CLOSING_MARKS.get(quote, _CURLY_CLOSING).search(data, begin, self._read_to):
                return Value(begin, closing.start(), data[begin : closing.start()], True)
            start += data.startswith(b"[", start)
        text = _RUNS[longest](data, start)[0]
        begin, end = _unquoted(data, label_start, link, start, text)
        if start + end > self._read_to:
            self._read_to = start + end
        if fills_the_glance := len(text) >= longest:
            self._debt += _COST_OF_A_LONG_RUN
        return Value(start + begin, start + end, text[begin:end], False, fills_the_glance and end > longest // 2)

    def _crowd(self, at: int) -> Value | None:
        """It ends with a line, so that no secret is cut in two, and stays inside one JSON string."""
        data, start, self._debt = self._data, self._crowd_start, _MOST_DEBT
        if self._is_json:
            strings = self._unescaped()
            start = strings.place_in_document(start)
            if _rest_of_string(data, start, at).end() < at:
                start = at
            line_end = _line_end(strings.text, strings.place_in_text(at) + _SHORTEST_CROWD, len(strings.text))
            end = _rest_of_string(data, at, strings.place_in_document(line_end)).end()
            self._crowd_start = self._last_start = strings.place_in_text(end)
        else:
            end = self._crowd_start = self._last_start = _line_end(data, at + _SHORTEST_CROWD, len(data))
        return Value(start, end, data[start:end]) if end > start else None


@cache
def _up_to_closing(backslashes: bytes, quote: bytes) -> re.Pattern[bytes]:
    """Matches a quoted value, up to a mark that is escaped as its opening one is."""
    escape, ordinary = re.escape(backslashes), rb"[^\\%b\n]*+" % quote[:1]
    own_backslashes = rb"(?:%b%b\\\\)*?" % (escape, escape)
    return re.compile(
        rb"%b(?:\\*+[^\n]%b){0,%d}?%b(?=%b%b(?:%b))"
        % (ordinary, ordinary, _MOST_INNER_MARKS, own_backslashes, escape, quote, AFTER_CLOSING)
    )


def lies_within(start: int, secret: Value) -> bool:
    """Whether a value at `start` begins in an earlier secret. After the quotation mark that ends one, it may not."""
    return start < secret.end and (start < secret.end - _LONGEST_OPENING or secret.text[-1] not in b"\"'`")


def _is_json(data: bytes) -> bool:
    try:
        msgspec.json.decode(data, type=msgspec.Raw)
    except (msgspec.DecodeError, RecursionError):
        return False
    return True


def _line_end(data: bytes, start: int, limit: int) -> int:
    end = data.find(b"\n", start, limit)
    return end if end >= 0 else limit


def _lead(data: bytes, label_start: int) -> bytes:
    """The line before the label."""
    return data[label_start - _LONGEST_LEAD if label_start > _LONGEST_LEAD else 0 : label_start].rpartition(b"\n")[2]


def _unquoted(data: bytes, label_start: int, link: bytes, start: int, text: bytes) -> tuple[int, int]:
    """The bounds of the value in `text`, which is the run of characters at `start`."""
    if link[-1:] == b">":
        text = _before(_CLOSING_TAG.search(text), text)
    if text.isalnum() or (text[-1:].isalnum() and _UNDIVIDED.fullmatch(text)):
        return 0, len(text)
    lead = _lead(data, label_start)
    if around := _quote_around(lead, link):
        if around[0] in text or BACKSLASH in text:
            text = _before(_END_OF_STRING[around].search(text), text)
    elif _has_its_own_line(lead, link, text) and _MAY_END_THE_LINE.match(data, start + len(text)):
        return 0, len(text)
    if not text or text.isalnum():
        return 0, len(text)
    if following := NEXT_SETTING.search(text):
        text = text[: following.start()]
    elif (parameter := _NEXT_PARAMETER.search(text)) and lead.rstrip(_NAME_CHARACTERS).endswith((b"?", b"&")):
        text = text[: parameter.start()]
    if text[-1:].isalnum():
        return 0, len(text)
    if text[:1] == b"{" and (braced := _IN_BRACES.fullmatch(text)) and re.search(rb";[\w ]*\Z", lead):  # ODBC
        return braced.span(1)
    trimmed = text.rstrip(_ENDS_A_SENTENCE)
    if len(text) - len(trimmed) > 2 and trimmed.strip(_NAME_CHARACTERS):
        trimmed = text  # too much to be the sentence's own punctuation
    is_an_exclamation = trimmed.endswith(b"!") and trimmed[:-1].isalpha()
    return 0, len(trimmed) - is_an_exclamation


def _before(found: re.Match[bytes] | None, text: bytes) -> bytes:
    return text[: found.start()] if found else text


def _has_its_own_line(lead: bytes, link: bytes, text: bytes) -> bool:
    """Whether a value that ends its line is a setting, whose punctuation is then a part of it."""
    if not (setting := _STARTS_A_SETTING.fullmatch(lead)) or link.find(b" is") >= 0 or link.endswith(b">"):
        return False
    return bool(setting[1] or not NEXT_SETTING.search(text)) and not _IN_A_SENTENCE.fullmatch(text)


def _quote_around(lead: bytes, link: bytes) -> bytes:
    """The quotation mark of a string that the label and its value both stand in."""
    if QUOTE in link or APOSTROPHE in link:
        return b""
    if BACKSLASH in lead and lead.find(b"\\n") >= 0:
        return b'"'
    around, first = b"", len(lead)
    for quote in b"\"'`":
        if quote in lead and (last := lead.rfind(quote)) < first and _STARTS_A_STRING.match(lead, last):
            around, first = lead[last : last + 1], last
    return around
