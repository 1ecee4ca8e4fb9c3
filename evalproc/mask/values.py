"""Where the value after a label ends. It may hold any character, so only what surrounds it can tell."""

import re
from functools import lru_cache
from typing import NamedTuple

import msgspec

_LONGEST = 8192
_LOOK_BACK = 200

_OPENING = re.compile(rb"""(?:[bru@]|<!\[CDATA\[)?(\\{0,7})("{3}|["'`])|\xe2\x80[\x98\x9c]""")
_CURLY_CLOSING = re.compile(rb"\xe2\x80[\x99\x9d]")
_AFTER_CLOSING = re.compile(rb"""[,;:.?)}\]>/*]*(?:\s|$|\\[nrt"]|(?<=[^"'`])["'`]|</)|[,;&] ?[A-Za-z][a-z_ ]{2,}[=:]""")
_UNCLOSED = re.compile(rb"""(?:^|[\s=(\[{:,])[a-z]?(["'`])(?:(?!\1)[^\n])*\Z""")
_RUN = re.compile(rb"[^\s\xe2-\xef]{1,%d}" % _LONGEST)  # up to a space, a dash or a word in an Asian script
_NEXT_SETTING = re.compile(rb"[,;&](?:[A-Za-z][a-z_-]{2,}(?:[A-Z][a-z]+)*|[A-Z_]{3,})=(?!$)|</[\w:-]+>|<br|\]\]>")
_NEXT_PARAMETER = re.compile(rb"&(?:amp;)?[\w.-]+=|%26|#[a-z]+$")
_OWN_LINE = re.compile(rb"(?:^|\n)[ \t-]*(?:export |set |ENV )?([\w.-]*)\Z")
_IN_A_SENTENCE = re.compile(rb"""[\w.\[\]'"()]+[,;)]+|\w+\.""")

_BARE_QUOTE = re.compile(rb'(?<!\\)"')
_JSON_VALUE = re.compile(rb'"((?:[^"\\]|\\.)*+)"|(\d+)(?![.\deE])')
_REST_OF_LINE = re.compile(rb'^(?:[^"\\]++|\\[^n])*+')
_ESCAPE = re.compile(rb"\\(?:u(?=[1-9a-fA-F])|(.))")
_ESCAPED = {b"n": b"\n", b"r": b"\r", b"t": b"\t"}


class Value(NamedTuple):
    start: int
    end: int
    text: bytes  # without JSON's escapes
    is_quoted: bool


def value_at(data: bytes, label_start: int, link: bytes, start: int) -> Value:
    """`link` is what stands between the label and `start`."""
    lead, rest = data[max(0, label_start - _LOOK_BACK) : label_start], data[start : start + _LONGEST]
    if not is_json(data):
        begin, end, is_quoted = _bounds(lead, link, rest)
        return Value(start + begin, start + end, rest[begin:end], is_quoted)
    if _BARE_QUOTE.search(link):  # the label is a key, or a string before the value's own
        found = _JSON_VALUE.match(rest)
        begin, end = found.span(found.lastindex or 0) if found else (0, 0)
        return Value(start + begin, start + end, _unescaped(rest[begin:end]), rest[:1] == b'"')
    rest = _REST_OF_LINE.findall(rest)[0]
    plain = _unescaped(rest)
    begin, end, is_quoted = _bounds(_unescaped(_BARE_QUOTE.split(lead)[-1]), _unescaped(link), plain)
    return Value(start + _place_in(rest, begin), start + _place_in(rest, end), plain[begin:end], is_quoted)


@lru_cache(1)
def is_json(data: bytes) -> bool:
    try:
        msgspec.json.decode(data, type=msgspec.Raw)
    except (msgspec.DecodeError, RecursionError):
        return False
    return True


def _unescaped(text: bytes) -> bytes:
    """One byte for each escape. A `\\u` beyond the Latin letters parts words."""
    return _ESCAPE.sub(lambda escape: _ESCAPED.get(escape[1], escape[1] or b" "), text)


def _place_in(escaped: bytes, place: int) -> int:
    for escape in _ESCAPE.finditer(escaped):
        if escape.start() >= place:
            break
        place += 1
    return place


def _bounds(lead: bytes, link: bytes, rest: bytes) -> tuple[int, int, bool]:
    """Of the value at the start of `rest`, and whether it is in quotes."""
    around = _quote_around(lead, link)
    if opening := _OPENING.match(rest):
        if opening[2] == around and not opening[1]:  # "Password: " is a whole string
            return 0, 0, False
        if (end := _closing(rest.partition(b"\n")[0], opening)) is not None:
            return opening.end(), end, True
    run = _RUN.match(rest)
    text = run[0] if run else b""
    own_line = not around and b" is" not in link and not link.endswith(b">") and _OWN_LINE.search(lead)
    ends_line = rest[len(text) : len(text) + 1] in b"\r\n"
    if (
        own_line
        and ends_line
        and (own_line[1] or not _NEXT_SETTING.search(text))
        and not _IN_A_SENTENCE.fullmatch(text)
    ):
        return 0, len(text), False
    text = _within_quotes(text, around) if around else text
    in_address = re.search(rb"[?&][\w.-]*\Z", lead)
    if following := _NEXT_SETTING.search(text) or (in_address and _NEXT_PARAMETER.search(text)):
        text = text[: following.start()]
    if re.search(rb";[\w ]*\Z", lead) and (braced := re.fullmatch(rb"\{([^{}]+)\};?", text)):  # ODBC
        return *braced.span(1), False
    shed = text.rstrip(b".,;:?)]}*|")
    if len(text) - len(shed) > 2 and not re.fullmatch(rb"[\w.-]*", shed):
        shed = text  # too much to be the sentence's own punctuation
    return 0, len(shed) - bool(re.fullmatch(rb"[A-Za-z]+!", shed)), False


def _quote_around(lead: bytes, link: bytes) -> bytes:
    """The quotation mark of a string that the label and its value both stand in."""
    if re.search(rb"""["']""", link):
        return b""
    if re.search(rb"\\n[^\n]*\Z", lead):
        return b'"'
    unclosed = _UNCLOSED.search(lead)
    return unclosed[1] if unclosed else b""


def _closing(line: bytes, opening: re.Match[bytes]) -> int | None:
    if not opening[2]:
        curly = _CURLY_CLOSING.search(line)
        return curly.start() if curly else None
    depth, escaped = len(opening[1]), None
    for quote in re.compile(rb"(?<!\\)(\\*)" + opening[2]).finditer(line, opening.end()):
        if _AFTER_CLOSING.match(line, quote.end()):
            if len(quote[1]) % (2 * depth + 2) == depth:
                return quote.end(1) - depth
            escaped = escaped or quote.end(1)  # a password may end in a backslash
    return escaped


def _within_quotes(text: bytes, quote: bytes) -> bytes:
    closing = re.search(rb"\\*" + quote + rb"""(?:[,;:.)}\]]*$|[)}\]]*[,:]["'{\d])|\\[nr]""", text)
    return text[: closing.start()] if closing else text
