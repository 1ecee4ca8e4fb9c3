"""A finder: an RE2 pattern that finds candidates, and a function that confirms them.

Finders work on UTF-8 bytes, which spares RE2 the conversion of every offset.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

Match = Any  # re2 has no type for it
Hit = tuple[int, int, bytes]  # start, end, and the value in its canonical spelling


def whole_match(match: Match) -> Iterator[Hit]:
    if match[0]:
        yield *match.span(), match[0]


class Finder(NamedTuple):
    kind: str
    pattern: str
    confirm: Callable[[Match], Iterable[Hit]] = whole_match
    by_label: bool = False  # only the words before the value give it away
    reads_escapes: bool = False  # it is given the text as it is, with JSON's escapes in it
    overlaps: bool = False  # a match may begin inside another, after that one's first group


def before(match: Match, count: int) -> bytes:
    text: bytes = match.string[max(0, match.start() - count) : match.start()]
    return text


def after(match: Match, count: int) -> bytes:
    text: bytes = match.string[match.end() : match.end() + count]
    return text
