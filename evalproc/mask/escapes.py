"""JSON's escapes, which stand in the way of patterns that were written for plain text."""

import re
from bisect import bisect_left
from itertools import accumulate, count
from operator import add

# As numbers, since `in` finds a number several times faster than a string of one byte.
BACKSLASH, QUOTE, APOSTROPHE, SPACE = b"\\\"' "

_PADDED = (
    (b'\\\\\\"', b'""""'),
    (b'\\"', b'""'),
    (b"\\n", b"\n\n"),
    (b"\\r", b"\n\n"),
    (b"\\t", b"\t\t"),
)
_UNICODE = re.compile(rb"\\u([0-9a-fA-F]{4})")
_BEYOND_LATIN = re.compile(rb"\\u(?=[1-9a-fA-F])")
# JSON holds no raw control characters, so two of them can stand for an escaped backslash and quotation mark.
_MARKED = ((b"\\\\", b"\\\1"), (b'\\"', b"\\\2"), (b"\\n", b"\\\n"), (b"\\r", b"\\\r"), (b"\\t", b"\\\t"))
_UNMARKED = bytes.maketrans(b'\1\2"', b'\\"\n')


def with_escapes_padded(data: bytes) -> bytes:
    """Escapes as what they stand for, padded to the same length, so that `\\n` joins no address."""
    if BACKSLASH not in data:
        return data
    for escape, plain in _PADDED:
        data = data.replace(escape, plain)
    return _UNICODE.sub(_padded_character, data)


def _padded_character(escape: re.Match[bytes]) -> bytes:
    character = chr(int(escape[1], 16))
    return escape[0].replace(b"\\", b"u") if character.isalpha() and character < "\u0250" else b"\t" * 6


class JsonStrings:
    """A JSON document with each string unescaped, on lines of its own. A `\\u` beyond the Latin letters parts words."""

    def __init__(self, document: bytes) -> None:
        for escape, marked in _MARKED:
            document = document.replace(escape, marked)
        pieces = _BEYOND_LATIN.sub(rb"\\ ", document).split(b"\\")
        self.text = b"".join(pieces).translate(_UNMARKED)
        self._escapes_in_text = list(accumulate(map(len, pieces[:-1])))
        self._escapes_in_document = list(map(add, self._escapes_in_text, count()))

    def place_in_text(self, at: int) -> int:
        return at - bisect_left(self._escapes_in_document, at)

    def place_in_document(self, at: int) -> int:
        return at + bisect_left(self._escapes_in_text, at)
