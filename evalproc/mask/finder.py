"""A finder: an RE2 pattern that finds candidates, and a function that confirms them.

Finders work on UTF-8 bytes, which spares RE2 the conversion of every offset.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, cast

import re2

Span = tuple[int, int]
Hit = tuple[int, int, bytes]  # start, end, and the value in its canonical spelling

_ANYWHERE = re2._Anchor.UNANCHORED
_NONE_OR_MANY = re.compile(r"\{0,[2-9]\d\}")  # up to 20 or more
_ONE_OR_MANY = re.compile(r"\{1,[2-9]\d\}|(?<=\])\{(?:[7-9]|\d\d),\}")  # the same, or at least 7 characters of a class


class Pattern:
    """RE2 without the match objects of its Python wrapper, which cost as much as the search."""

    def __init__(self, source: str) -> None:
        self._search: Callable[[object, bytes, int, int], list[Span]] = re2.compile(source)._regexp.Match

    def first(self, text: bytes, start: int = 0) -> Span | None:
        span = self._search(_ANYWHERE, text, start, len(text))[0]
        return span if span[0] >= 0 else None

    def groups(self, text: bytes) -> list[bytes]:
        """Those of the first match. One that took no part in it is empty."""
        return [text[start:end] for start, end in self._search(_ANYWHERE, text, 0, len(text))[1:]]

    def refined(self, text: bytes, exact: re.Pattern[bytes]) -> Iterator[re.Match[bytes]]:
        """The matches of `exact` from the first candidate on. Python's engine costs less a match, and more a byte."""
        span = self.first(text)
        return exact.finditer(text, span[0] if span else len(text))

    def spans(self, text: bytes) -> Iterator[Span]:
        """Those of the matches that are not empty."""
        search, at, length = self._search, 0, len(text)
        while at < length:
            start, at = span = search(_ANYWHERE, text, at, length)[0]
            if start < at:
                yield span
            elif start < 0:
                return
            else:
                at += 1


def always_matching(source: bytes) -> Callable[..., re.Match[bytes]]:
    """The `match` method of a pattern that matches empty text too."""
    return cast(Callable[..., re.Match[bytes]], re.compile(source).match)


def loosened(pattern: str) -> str:
    """Matches all that the pattern does, without counting long repeats.

    RE2 needs a state for each count that is under way. In a set of patterns these multiply, and on random keys it
    would never be done building them.
    """
    return _ONE_OR_MANY.sub("+", _NONE_OR_MANY.sub("*", pattern))


def every_match(text: bytes, pattern: Pattern) -> Iterator[Hit]:
    for start, end in pattern.spans(text):
        yield start, end, text[start:end]


class Finder(NamedTuple):
    kind: str
    pattern: str  # a group that captures slows RE2 down, so the built-in ones have none
    find: Callable[[bytes, Pattern], Iterable[Hit]] = every_match
    by_label: bool = False  # only the words before the value give it away
    hides_hits: bool = False  # from later finders, which would waste time on the digits in them
    reads_escapes: bool = False  # it is given the text as it is, with JSON's escapes in it
