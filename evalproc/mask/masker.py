"""Runs the finders over a text and puts placeholders where they hit."""

import re
from collections.abc import Callable
from typing import Any

import re2
from msgspec.structs import replace

from evalproc.config.masking import MaskSettings
from evalproc.mask import credentials
from evalproc.mask.escapes import with_escapes_padded
from evalproc.mask.finder import Finder, Pattern, loosened
from evalproc.mask.known import Known, Repeats, add_spellings
from evalproc.mask.labelled import names_a_secret
from evalproc.mask.personal import cards, emails, iban, phones, ssn
from evalproc.mask.placeholders import PLACEHOLDER, PLACEHOLDER_IN_BYTES, kind_of, placeholder, with_other_salt, writer
from evalproc.model import Content, ToolCall

# In the order in which they run. Where two find the very same text, the earlier one names it.
_FINDERS = {
    "credentials": credentials.CREDENTIALS,
    "email": emails.EMAIL,
    "iban": iban.IBAN,
    "cards": cards.CARDS,
    "ssn": ssn.SSN,
    "phone": phones.PHONE,
}
_ENDS_A_NUMBER = re.compile(rb"\s{0,40}[,}\]]")
_MOST_PASSES = 4
_MEMORY_OF_THE_SCREEN = 32 * 2**20
_LONGEST_LABELLED_NUMBER = 30

# Start, minus the end (so that the longest sorts first), the finder's rank, and the value in its canonical spelling.
_Found = tuple[int, int, int, bytes]
_MASKED_ALREADY = -1  # the rank of a placeholder


class Masker:
    """`text` and `content` return the very object they were given when it holds nothing to mask.

    Both mask a labelled value wherever it is repeated. `known` holds such values from related texts, and is added to.
    """

    def __init__(self, settings: MaskSettings) -> None:
        built_in = [finder for kind, own in _FINDERS.items() if kind in settings.kinds for finder in own]
        added = [Finder(re.sub(r"\W", "_", name).upper(), pattern) for name, pattern in settings.patterns.items()]
        self._finders = finders = built_in + added
        self._patterns = [Pattern(finder.pattern) for finder in finders]
        self._labelled_kinds = {rank: finder.kind for rank, finder in enumerate(finders) if finder.by_label}
        self._rank_of_kind = {finder.kind: rank for rank, finder in enumerate(finders)}
        self._screen = _screen([loosened(finder.pattern) for finder in built_in] + [it.pattern for it in added])

    def text(self, text: str, salt: bytes, known: Known | None = None) -> str:
        known = {} if known is None else known
        masked = self._masked(text, salt, known)
        return self._masker_of_repeats(salt, known)(masked) if known else masked

    def content(self, content: Content, salt: bytes, known: Known | None = None) -> Content:
        known = {} if known is None else known
        masked = map_texts(content, lambda text: self._masked(text, salt, known))
        return map_texts(masked, self._masker_of_repeats(salt, known)) if known else masked

    def resalted(self, text: str, old: bytes, new: bytes) -> str:
        """A text that was masked with the salt `old`, as if it had been masked with `new`."""
        return PLACEHOLDER.sub(
            lambda it: with_other_salt(it[0], old, new) if kind_of(it[0]) in self._rank_of_kind else it[0], text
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
        if "CREDENTIAL" in self._rank_of_kind and names_a_secret(key, data) and not PLACEHOLDER.fullmatch(text):
            return placeholder("CREDENTIAL", data, salt)
        # As a line of text, so that `ssn` and `phone` label their numbers, and a header its value.
        name = key.rpartition(".")[2]
        is_number = len(text) <= _LONGEST_LABELLED_NUMBER and not re.search("[A-Za-z]", text)
        label = f"{name}: " if is_number or name.lower().endswith(("authorization", "cookie")) else ""
        masked = self.text(label + text, salt)
        return value if masked == label + text else masked.removeprefix(label)

    def _masked(self, text: str, salt: bytes, known: Known) -> str:
        data = original = text.encode("utf-8", "surrogatepass")
        # Several passes, since a placeholder can bare the edge of a value that was glued to its own.
        for _ in range(_MOST_PASSES):
            view = with_escapes_padded(data)
            if not (ranks := self._screen(view)):
                break
            found: list[_Found] = []
            for rank in sorted(ranks):
                finder = self._finders[rank]
                hits = finder.find(data if finder.reads_escapes else view, self._patterns[rank])
                own = [(start, -end, rank, value) for start, end, value in hits]
                found += own
                if finder.hides_hits and own:
                    view = _blanked(view, own)
            if (spliced := self._spliced(data, found, salt, known)) is data:
                break
            data = spliced
        return text if data is original else data.decode("utf-8", "surrogatepass")

    def _masker_of_repeats(self, salt: bytes, known: Known) -> Callable[[str], str]:
        """Masks the known values in a text, and then whatever that lays bare."""
        repeats = Repeats(known)

        def mask_repeats(text: str) -> str:
            data = text.encode("utf-8", "surrogatepass")
            found: list[_Found] = []
            for start, end in repeats.places(data):
                kind, value = known[data[start:end]]
                if kind in self._rank_of_kind:
                    found.append((start, -end, self._rank_of_kind[kind], value))
            spliced = self._spliced(data, found, salt, {})
            return text if spliced is data else self._masked(spliced.decode("utf-8", "surrogatepass"), salt, {})

        return mask_repeats

    def _spliced(self, data: bytes, found: list[_Found], salt: bytes, known: Known) -> bytes:
        """The text with placeholders. Of values that overlap, the leftmost wins, and then the longest."""
        if not found:
            return data
        found += [(it.start(), -it.end(), _MASKED_ALREADY, b"") for it in PLACEHOLDER_IN_BYTES.finditer(data)]
        found.sort()
        writers = [writer(finder.kind, salt) for finder in self._finders]
        labelled_kinds = self._labelled_kinds
        is_json = data.lstrip().startswith((b"{", b"["))
        may_hold_json = is_json or b'":' in data
        pieces: list[bytes] = []
        copied = reached = quotes = quotes_counted_to = 0
        for start, negative_end, rank, value in found:
            if start < reached:
                if rank == _MASKED_ALREADY and -negative_end > reached:  # the last value ended inside a placeholder
                    copied = reached = -negative_end
                continue
            reached = -negative_end
            if rank == _MASKED_ALREADY:
                continue
            gap, written = data[copied:start], writers[rank](value)
            if rank in labelled_kinds:
                add_spellings(known, labelled_kinds[rank], value, data[start:reached])
            if may_hold_json and data[start:reached].isdigit() and _ENDS_A_NUMBER.match(data, reached):
                quotes += data.count(b'"', quotes_counted_to, start) - data.count(b'\\"', quotes_counted_to, start)
                quotes_counted_to = start
                quote = _quote_for_number(gap.rstrip(), outside_strings=is_json and quotes % 2 == 0)
                written = quote + written + quote
            pieces.append(gap)
            pieces.append(written)
            copied = reached
        return b"".join([*pieces, data[copied:]]) if pieces else data


def _screen(patterns: list[str]) -> Callable[[bytes], list[int] | None]:
    """Says in one pass which of the patterns occur in a text. In most texts none does."""
    options = re2.Options()
    options.max_mem = _MEMORY_OF_THE_SCREEN
    screen = re2.Set.SearchSet(options)
    for pattern in patterns:
        screen.Add(pattern)
    screen.Compile()
    match: Callable[[bytes], list[int] | None] = screen.Match
    return match


def _blanked(text: bytes, found: list[_Found]) -> bytes:
    blanked = bytearray(text)
    for start, negative_end, _, _ in found:
        blanked[start:-negative_end] = b"_" * (-negative_end - start)
    return bytes(blanked)


def _quote_for_number(lead: bytes, outside_strings: bool) -> bytes:
    """A bare number in JSON has to become a string."""
    if lead.endswith(b'\\":'):
        return b'\\"'
    return b'"' if lead.endswith(b'":') or (outside_strings and lead.endswith((b"[", b",", b":"))) else b""


def map_texts(content: Content, change: Callable[[str], str]) -> Content:
    """`change` is given each text that is not empty. If it returns them all as they are, so does this."""
    messages = []
    for turn in content.messages:
        text, calls = turn.text and change(turn.text), turn.tool_calls and _map_arguments(turn.tool_calls, change)
        is_same = text is turn.text and calls == turn.tool_calls
        messages.append(turn if is_same else replace(turn, text=text, tool_calls=calls))
    changed = Content(
        tuple(messages),
        content.answer and change(content.answer),
        content.tool_calls and _map_arguments(content.tool_calls, change),
        content.tool_definitions and change(content.tool_definitions),
        content.truncated,
        content.error and change(content.error),
    )
    return content if changed == content else changed


def _map_arguments(calls: tuple[ToolCall, ...], change: Callable[[str], str]) -> tuple[ToolCall, ...]:
    return tuple([replace(call, arguments=call.arguments and change(call.arguments)) for call in calls])
