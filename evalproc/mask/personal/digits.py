"""What numbers that are written in groups have in common."""

import re
import string
from collections.abc import Iterator

from evalproc.mask.escapes import PADDED_GAP, TYPOGRAPHIC_GAPS
from evalproc.mask.finder import Hit, Pattern

# What parts two groups: for RE2, which reads UTF-8, and for Python's engine, which is given bytes.
GAP = f"(?:[ {TYPOGRAPHIC_GAPS}-]|{PADDED_GAP})"
GAP_IN_BYTES = rb"(?:[ -]|\xc2\xa0|\xe2\x80[\x89\xaf\x90-\x93]|%b)" % PADDED_GAP.encode()
PUNCTUATION = f" -.()/+{TYPOGRAPHIC_GAPS}{PADDED_GAP}".encode()
DIGITS = string.digits.encode()
_DIGITS_AFTER_A_LABEL = re.compile(rb"\d{3}.*")


def labelled_digits(text: bytes, pattern: Pattern) -> Iterator[Hit]:
    for start, end in pattern.spans(text):
        if digits := _DIGITS_AFTER_A_LABEL.search(text, start, end):
            yield digits.start(), end, digits[0].translate(None, PUNCTUATION)
