"""Runs the finders over a text and puts placeholders where they hit."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, islice
from typing import Any

import re2
from msgspec.structs import replace

from evalproc.config.masking import MaskSettings
from evalproc.mask import credentials, personal
from evalproc.mask.finder import Finder, Match
from evalproc.mask.labelled import names_a_secret
from evalproc.mask.placeholders import PLACEHOLDER, kind_of, placeholder, with_other_salt
from evalproc.model import Content, ToolCall

_FINDERS = {
    "credentials": credentials.CREDENTIALS,
    "cards": personal.CARDS,
    "iban": personal.IBAN,
    "ssn": personal.SSN,
    "email": personal.EMAIL,
    "phone": personal.PHONE,
}
_PLACEHOLDER = re.compile(PLACEHOLDER.pattern.encode())
_ENDS_A_NUMBER = re.compile(rb"\s{0,40}[,}\]]")
_MOST_PASSES = 4
_MOST_FOLLOWED = 32
_LONGEST_LABELLED_NUMBER = 30


# Start, minus the end (so that the longest sorts first), the finder's place, and the value.
_Found = tuple[int, int, int, bytes]
_MASKED_ALREADY = -1


class Masker:
    """`text` and `content` return the very object they were given when it holds nothing to mask."""

    def __init__(self, settings: MaskSettings) -> None:
        finders = [finder for kind, own in _FINDERS.items() if kind in settings.kinds for finder in own]
        finders += [Finder(re.sub(r"\W", "_", name).upper(), pattern) for name, pattern in settings.patterns.items()]
        self._finders = [(finder, re2.compile(finder.pattern)) for finder in finders]
        self._kinds = {finder.kind for finder in finders}
        # One pass says which patterns occur at all. In most texts none does.
        options = re2.Options()
        options.max_mem = 32 << 20
        self._screen = re2.Set.SearchSet(options)
        for finder in finders:
            self._screen.Add(finder.pattern)
        self._screen.Compile()

    def text(self, text: str, salt: bytes) -> str:
        labelled: dict[str, str] = {}
        masked = self._mask(text, salt, labelled)
        return _follower(labelled)(masked) if labelled else masked

    def content(self, content: Content, salt: bytes) -> Content:
        labelled: dict[str, str] = {}
        masked = map_texts(content, partial(self._mask, salt=salt, labelled=labelled))
        return map_texts(masked, _follower(labelled)) if labelled else masked

    def resalted(self, text: str, old: bytes, new: bytes) -> str:
        """A text that was masked with the salt `old`, as if it had been masked with `new`."""
        return PLACEHOLDER.sub(
            lambda it: with_other_salt(it[0], old, new) if kind_of(it[0]) in self._kinds else it[0], text
        )

    def value(self, key: str, value: Any, salt: bytes) -> Any:
        """An attribute's value, masked by what it holds and by what its key says of it. Numbers count too."""
        if isinstance(value, dict):
            return {inner: self.value(f"{key}.{inner}", item, salt) for inner, item in value.items()}
        if isinstance(value, list | tuple):
            return type(value)(self.value(key, item, salt) for item in value)
        if value is None or isinstance(value, bool):
            return value
        text = (
            value.decode(errors="replace")
            if isinstance(value, bytes)
            else str(value).removesuffix(".0" if isinstance(value, float) else "")
        )
        data = text.encode(errors="surrogatepass")
        if "CREDENTIAL" in self._kinds and names_a_secret(key, data) and not PLACEHOLDER.fullmatch(text):
            return placeholder("CREDENTIAL", data, salt)
        # As a line of text, so that `ssn` and `phone` label their numbers, and a header its value.
        name = key.rpartition(".")[2]
        is_number = len(text) <= _LONGEST_LABELLED_NUMBER and not re.search("[A-Za-z]", text)
        label = f"{name}: " if is_number or name.lower().endswith(("authorization", "cookie")) else ""
        masked = self.text(label + text, salt)
        return value if masked == label + text else masked.removeprefix(label)

    def _mask(self, text: str, salt: bytes, labelled: dict[str, str]) -> str:
        # Several passes, since a placeholder can bare the edge of a value that was glued to its own.
        for _ in range(_MOST_PASSES):
            data = text.encode(errors="surrogatepass")
            if not data or not (found := self._find(data)):
                break
            text = self._spliced(data, found, salt, labelled).decode(errors="surrogatepass")
        return text

    def _find(self, data: bytes) -> list[_Found]:
        """In order and without overlaps: the leftmost wins, and then the longest."""
        view = _without_escapes(data) if b"\\" in data else data
        hits: list[_Found] = []
        for index in self._screen.Match(view) or ():
            finder, pattern = self._finders[index]
            text = data if finder.reads_escapes else view
            matches = _overlapping(pattern, text) if finder.overlaps else pattern.finditer(text)
            hits += [
                (start, -end, index, value) for start, end, value in chain.from_iterable(map(finder.confirm, matches))
            ]
        if not hits:
            return hits
        hits += [(match.start(), -match.end(), _MASKED_ALREADY, b"") for match in _PLACEHOLDER.finditer(view)]
        found, reached = [], 0
        for hit in sorted(hits):
            if hit[0] >= reached:
                reached = -hit[1]
                if hit[2] != _MASKED_ALREADY:
                    found.append(hit)
        return found

    def _spliced(self, data: bytes, found: list[_Found], salt: bytes, labelled: dict[str, str]) -> bytes:
        is_json = data.lstrip().startswith((b"{", b"["))
        pieces: list[bytes] = []
        at = counted = quotes = 0
        for start, negative_end, index, value in found:
            finder, end = self._finders[index][0], -negative_end
            gap, spelling = data[at:start], data[start:end]
            stand_in = placeholder(finder.kind, value, salt)
            if finder.by_label:
                labelled[spelling.decode(errors="replace")] = stand_in
            quote = b""
            if spelling.isdigit() and _ENDS_A_NUMBER.match(data, end):
                quotes += data.count(b'"', counted, start) - data.count(b'\\"', counted, start)
                counted = start
                quote = _quote_for_number(gap.rstrip(), outside_strings=is_json and quotes % 2 == 0)
            pieces += (gap, quote, stand_in.encode(), quote)
            at = end
        return b"".join([*pieces, data[at:]])


def _overlapping(pattern: Any, text: bytes) -> Iterator[Match]:
    at = 0
    while match := pattern.search(text, at):
        yield match
        at = match.end(1)


def _without_escapes(data: bytes) -> bytes:
    """JSON's escapes as what they stand for, padded to the same length, so that `\\n` joins no address."""
    for escape, plain in (
        (b'\\\\\\"', b'""""'),
        (b'\\"', b'""'),
        (b"\\n", b"\n\n"),
        (b"\\r", b"\n\n"),
        (b"\\t", b"\t\t"),
    ):
        data = data.replace(escape, plain)
    return re.sub(rb"\\u([0-9a-fA-F]{4})", _unicode_escape, data)


def _unicode_escape(match: re.Match[bytes]) -> bytes:
    character = chr(int(match[1], 16))
    return match[0].replace(b"\\", b"u") if character.isalpha() and character < "\u0250" else b"\t" * 6


def _quote_for_number(lead: bytes, outside_strings: bool) -> bytes:
    """A bare number in JSON has to become a string."""
    if lead.endswith(b'\\":'):
        return b'\\"'
    return b'"' if lead.endswith(b'":') or (outside_strings and lead.endswith((b"[", b",", b":"))) else b""


def _follower(labelled: dict[str, str]) -> Callable[[str], str]:
    """Masks a value that a label gave away wherever else it turns up, unless it could be a plain word."""
    distinctive = (value for value in labelled if 6 <= len(value) <= 200 and not value.isalpha())
    values = sorted(islice(distinctive, _MOST_FOLLOWED), key=len, reverse=True)
    choices = "|".join([PLACEHOLDER.pattern, *(rf"{re.escape(value)}(?!\w)" for value in values)])
    pattern = re.compile(rf"(?:(?<![\w\\])|(?<=\\[nrt]))(?:{choices})")

    def follow(text: str) -> str:
        if not any(value in text for value in values):
            return text
        masked = pattern.sub(lambda match: labelled.get(match[0], match[0]), text)
        return text if masked == text else masked

    return follow


def map_texts(content: Content, change: Callable[[str], str]) -> Content:
    def calls(tool_calls: tuple[ToolCall, ...]) -> tuple[ToolCall, ...]:
        return tool_calls and tuple(replace(call, arguments=change(call.arguments)) for call in tool_calls)

    changed = replace(
        content,
        messages=tuple(
            replace(turn, text=change(turn.text), tool_calls=calls(turn.tool_calls)) for turn in content.messages
        ),
        answer=change(content.answer),
        tool_calls=calls(content.tool_calls),
        error=change(content.error),
        tool_definitions=change(content.tool_definitions),
    )
    return content if changed == content else changed
