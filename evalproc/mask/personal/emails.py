"""E-mail addresses."""

import re
import unicodedata
from collections.abc import Iterator

from evalproc.mask.finder import Finder, Hit, Pattern

_LATIN = r"a-zA-Z0-9\x{c0}-\x{d6}\x{d8}-\x{f6}\x{f8}-\x{24f}\x{300}-\x{36f}"
_MAILBOX = rf"(?:\b(?:[a-zA-Z]+[._])?[oOdD]')?[{_LATIN}][{_LATIN}._%+-]*"  # an apostrophe only as in O'Brien
_FILE_TYPES = frozenset(b"png jpg jpeg gif svg webp js css json service".split())
_VERSION = re.compile(rb"@v?\d+\.\d+\.")


def _emails(text: bytes, pattern: Pattern) -> Iterator[Hit]:
    for start, end in pattern.spans(text):
        address = text[start:end]
        if not address.isascii():
            address = unicodedata.normalize("NFC", address.decode()).lower().encode()
        address = address.lower().replace(b"%40", b"@")
        is_no_address = address[:4] == b"git@" or address.rpartition(b".")[2] in _FILE_TYPES or _VERSION.search(address)
        if not is_no_address and text[start - 3 : start] != b"://":
            yield start, end, address


EMAIL = (Finder("EMAIL", rf"{_MAILBOX}(?:@|%40)(?:[{_LATIN}-]+\.)+[a-zA-Z]{{2,}}", _emails),)
