"""US social security numbers."""

import re
from collections.abc import Iterator

from evalproc.mask.escapes import SPACE
from evalproc.mask.finder import Finder, Hit, Pattern
from evalproc.mask.personal.digits import GAP, GAP_IN_BYTES, PUNCTUATION, labelled_digits

# No part of a longer id, and none that was never issued.
_ISSUED_SSN = re.compile(
    rb"[0-8](?<!\w.)(?<!\w-.)\d\d(?<!000|666)%b(?!00)\d\d%b(?!0000)\d{4}\b(?!-\w)" % (GAP_IN_BYTES, GAP_IN_BYTES)
)
_IN_A_ROW = re.compile(rb"(?<=\d )|\d{3}\D+\d\d\D+\d{4} \d")


def _ssns(text: bytes, pattern: Pattern) -> Iterator[Hit]:
    for found in pattern.refined(text, _ISSUED_SSN):
        spelling, (start, end) = found[0], found.span()
        if not (SPACE in spelling and _IN_A_ROW.match(text, start)):
            yield start, end, spelling.translate(None, PUNCTUATION)


SSN = (
    Finder("SSN", rf"\b\d{{3}}{GAP}\d\d{GAP}\d{{4}}\b", _ssns),
    Finder(
        "SSN",
        r"(?i)(?:ssn|ss#|social[ _-]?security)(?:[ _-]?(?:number|num|no))?(?:[^\w\n]|is|was|on file){0,12}"
        r"\d{3}[ .-]?\d\d[ .-]?\d{4}\b",
        labelled_digits,
        by_label=True,
    ),
)
