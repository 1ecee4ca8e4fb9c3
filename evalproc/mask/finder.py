"""A finder: an RE2 pattern that finds candidates, and a function that confirms them.

Finders work on UTF-8 bytes, which spares RE2 the conversion of every offset.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import re2

Match = list[tuple[int, int]]  # the start and end of a candidate, and then of each group in it
Hit = tuple[int, int, bytes]  # start, end, and the value in its canonical spelling

_ANYWHERE = re2._Anchor.UNANCHORED


class Pattern:
    """RE2 without the match objects of its Python wrapper, which cost as much as the search."""

    def __init__(self, source: str) -> None:
        self.source = source
        self._search = re2.compile(source)._regexp.Match

    def first(self, text: bytes, start: int = 0) -> Match | None:
        match: Match = self._search(_ANYWHERE, text, start, len(text))
        return match if match[0][0] >= 0 else None

    def refined(self, text: bytes, exact: re.Pattern[bytes]) -> Iterator[re.Match[bytes]]:
        """The matches of `exact` from the first candidate on. Python's engine costs less a match, and more a byte."""
        match = self.first(text)
        return exact.finditer(text, match[0][0] if match else len(text))

    def matches(self, text: bytes) -> Iterator[Match]:
        """Those that are not empty."""
        search, at, length = self._search, 0, len(text)
        while at < length:
            match = search(_ANYWHERE, text, at, length)
            start, at = match[0]
            if start < at:
                yield match
            elif start < 0:
                return
            else:
                at += 1


def every_match(text: bytes, pattern: Pattern) -> Iterator[Hit]:
    for (start, end), *_ in pattern.matches(text):
        yield start, end, text[start:end]


class Finder(NamedTuple):
    kind: str
    pattern: str  # a group that captures slows RE2 down, so it has only those that `find` reads
    find: Callable[[bytes, Pattern], Iterable[Hit]] = every_match
    by_label: bool = False  # only the words before the value give it away
    reads_escapes: bool = False  # it is given the text as it is, with JSON's escapes in it
