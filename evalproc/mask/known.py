"""Values that a label gave away, where they turn up again without it."""

import re
from collections import OrderedDict
from collections.abc import Iterator
from itertools import islice
from threading import Lock

from evalproc.mask.escapes import BACKSLASH, QUOTE, SPACE, with_escapes_padded

Known = dict[bytes, tuple[str, bytes]]
"""By each spelling of a labelled value: its kind, and its canonical spelling."""

_SHORTEST, _LONGEST = 4, 200
_MOST_WORDLESS = 32  # each costs a search of its own
_MOST_SHAPES = 16  # of values with one first word; each is tried wherever that word stands
_MOST_SCOPES, _MOST_IN_A_SCOPE = 4096, 32
# Sample passwords, which also name users, programs and hosts.
_EVERYDAY = frozenset(
    b"admin default demo example guest mongo mysql oracle pass password postgres redis root secret test user".split()
)
_WORD = re.compile(rb"\w+")
_ONLY_WORDS = bytes(byte if _WORD.match(bytes([byte])) else SPACE for byte in range(256))
_IN_A_FIGURE = re.compile(rb"(?<=\d\.)|(?<=[\s:,\[]-)|\d+\.\d")


def add_spellings(known: Known, kind: str, value: bytes, spelling: bytes) -> None:
    if _SHORTEST <= len(value) <= _LONGEST and value not in _EVERYDAY:
        known[spelling] = known[value] = (kind, value)
        if QUOTE in value or BACKSLASH in value:
            known[value.replace(b"\\", b"\\\\").replace(b'"', b'\\"')] = (kind, value)


class Repeats:
    """Finds any number of values in one pass over a text, each by the first word in it."""

    def __init__(self, known: Known) -> None:
        self._known = known
        self._wordless: list[bytes] = []
        self._spellings: dict[bytes, list[bytes]] = {}  # by that word
        for spelling in known:
            if words := with_escapes_padded(spelling).translate(_ONLY_WORDS).split(None, 1):
                self._spellings.setdefault(words[0], []).append(spelling)
            elif len(self._wordless) < _MOST_WORDLESS:
                self._wordless.append(spelling)
        self._shapes: dict[bytes, list[tuple[int, int]]] = {}

    def _shapes_around(self, word: bytes) -> list[tuple[int, int]]:
        """How far before the word's start its values begin, and how far after it they end."""
        shapes = {
            (before := with_escapes_padded(spelling).find(word), len(spelling) - before): None
            for spelling in self._spellings[word]
        }
        return self._shapes.setdefault(word, list(shapes)[:_MOST_SHAPES])

    def places(self, data: bytes) -> Iterator[tuple[int, int]]:
        if len(self._known) <= _MOST_IN_A_SCOPE and not any(map(data.__contains__, self._known)):
            return  # splitting a text into words costs as much as dozens of searches
        for spelling in self._wordless:
            at = 0
            while (start := data.find(spelling, at)) >= 0:
                yield start, (at := start + len(spelling))
        words, at = b" %b " % with_escapes_padded(data).translate(_ONLY_WORDS), 0
        known = self._known
        for word in filter(self._spellings.__contains__, words.split()):
            at = words.find(b" %b " % word, at)  # thanks to the space before the first word, its place in `data`
            for before, after in self._shapes.get(word) or self._shapes_around(word):
                if (spelling := data[at - before : at + after]) in known:
                    start, end = at - before, at + after
                    if SPACE in words[end : end + 2] and not (spelling.isdigit() and _IN_A_FIGURE.match(data, start)):
                        yield start, end
            at += 1


class Memory:
    """The labelled values of recent traces and conversations, whose texts are masked at different times."""

    def __init__(self) -> None:
        self._by_scope: OrderedDict[bytes | str, Known] = OrderedDict()
        self._lock = Lock()  # long texts are masked in threads

    def recall(self, trace_id: bytes, session: str = "") -> Known:
        """A copy, for the masker to add to."""
        by_scope = self._by_scope
        return by_scope.get(session, {}) | by_scope.get(trace_id, {}) if by_scope else {}

    def has(self, trace_id: bytes) -> bool:
        return trace_id in self._by_scope

    def link(self, trace_id: bytes, session: str) -> None:
        """Makes what is known of either known of both."""
        self.keep(self.recall(trace_id, session), trace_id, session)

    def keep(self, known: Known, trace_id: bytes, session: str = "") -> None:
        if not known:
            return
        with self._lock:
            scopes: tuple[bytes | str, ...] = (trace_id, session)
            for scope in filter(None, scopes):
                merged = self._by_scope.pop(scope, {}) | known
                self._by_scope[scope] = dict(islice(merged.items(), max(len(merged) - _MOST_IN_A_SCOPE, 0), None))
            while len(self._by_scope) > _MOST_SCOPES:
                self._by_scope.popitem(last=False)
