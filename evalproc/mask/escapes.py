"""JSON's escapes, which stand in the way of patterns that were written for plain text."""

import re

# As numbers, since `in` finds a number several times faster than a string of one byte.
BACKSLASH, QUOTE, APOSTROPHE, SPACE = b"\\\"' "

# The spaces and dashes that word processors and language models put between groups of digits.
TYPOGRAPHIC_GAPS = "\u00a0\u2009\u202f\u2010\u2011\u2012\u2013"
PADDED_GAP = "\t \t \t\t"  # stands for the escape of one: blank, like that of any other sign, but unlike ordinary text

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
        if BACKSLASH not in (data := data.replace(escape, plain)):
            return data
    return _UNICODE.sub(_padded_character, data)


def _padded_character(escape: re.Match[bytes]) -> bytes:
    character = chr(int(escape[1], 16))
    if character in TYPOGRAPHIC_GAPS:
        return PADDED_GAP.encode()
    return escape[0].replace(b"\\", b"u") if character.isalpha() and character < "\u0250" else b"\t" * 6


class JsonStrings:
    """A JSON document with each string unescaped, on lines of its own. A `\\u` beyond the Latin letters parts words."""

    def __init__(self, document: bytes) -> None:
        for escape, marked in _MARKED:
            document = document.replace(escape, marked)
        self._document = _BEYOND_LATIN.sub(rb"\\ ", document)  # each backslash in it begins an escape
        self.text = self._document.translate(_UNMARKED, b"\\")
        self._last_place = self._escapes_before_it = 0

    def place_in_text(self, at: int) -> int:
        """Quick when `at` is near the last place that was asked for."""
        if at >= self._last_place:
            self._escapes_before_it += self._document.count(BACKSLASH, self._last_place, at)
        else:
            self._escapes_before_it -= self._document.count(BACKSLASH, at, self._last_place)
        self._last_place = at
        return at - self._escapes_before_it

    def place_in_document(self, at: int) -> int:
        place = at + self._escapes_before_it
        while off_by := at - self.place_in_text(place):
            place += off_by
        return place - (self._document[place - 1] == BACKSLASH)
