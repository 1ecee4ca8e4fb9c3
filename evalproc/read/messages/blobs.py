"""Files inside text, as base64. A judge cannot read them, and would be paid for them."""

import re

_SHORTEST = 1000
_DIGIT = r"[A-Za-z0-9+/_-]"
_BREAK = r"(?:\r?\n|(?:\\{1,8}r)?\\{1,8}n)[ \t]*+"  # also as JSON writes it
_ESCAPED = r"\\{1,8}(?:/|u002[bB])"  # PHP escapes `/`, and .NET `+`
_BLOB = re.compile(
    rf"""(?<!{_DIGIT}) {_DIGIT}{{40}}
    (?: {_DIGIT}++ | {_ESCAPED} | {_BREAK} (?=(?:{_DIGIT}|{_ESCAPED}){{60}}) )*+
    (?: {_BREAK} {_DIGIT}++ (?=[="'\\\r\n]|$) )? =*""",
    re.VERBOSE,
)
_INSIDE_A_BLOB = re.compile(r"(?:[A-Za-z0-9+/_\\-]{0,20}+\s{1,40}+)?[A-Za-z0-9+/_\\-]{20}")
_LINE_BREAK, _ESCAPE = re.compile(_BREAK), re.compile(_ESCAPED)
_HASH = re.compile(r"(?=.*\d)(?:[0-9a-f]++|[0-9A-F]++)")
_DATA_URL = re.compile(r"data:[\w.+/-]{1,80};base64,(?:\[file\]|[A-Za-z0-9+/=_-]*)")


def without_data_urls(text: str) -> str:
    return _DATA_URL.sub("[file]", without_blobs(text))


def without_blobs(text: str) -> str:
    """Takes out long base64, whether it is standard or URL-safe, on one line or wrapped."""
    if len(text) < _SHORTEST:
        return text
    # Searching all of a text costs more than reading its call, and no blob fits between these places.
    if not any(_INSIDE_A_BLOB.match(text, at) for at in range(0, len(text), _SHORTEST // 2)):
        return text
    return _BLOB.sub(_replacement, text)


def _replacement(found: re.Match[str]) -> str:
    text = found[0]
    if len(text) < _SHORTEST or 8 * (text.count("-") + text.count("_")) > len(text):
        return text
    first, *lines = _LINE_BREAK.split(text)
    if len(first) >= _SHORTEST:  # not wrapped, so a word on the next line is no part of it
        return "[file]" + text[len(first) :] if len(text) - len(first) < _SHORTEST else "[file]"
    # A list of names has lines of many lengths, and a list of hashes has few letters.
    whole = [_ESCAPE.sub("/", line) for line in lines[:-1]]
    is_list = len(set(map(len, whole))) > 1 or (whole and all(map(_HASH.fullmatch, whole)))
    return text if is_list else "[file]"
