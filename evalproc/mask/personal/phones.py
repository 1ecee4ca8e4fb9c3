"""Phone numbers: international ones, and national ones after a label."""

import re
from collections.abc import Iterator
from functools import cache

from evalproc.mask.finder import Finder, Hit, Pattern
from evalproc.mask.personal.digits import DIGITS, GAP, GAP_IN_BYTES, PUNCTUATION

# Digits with the country code, where a plan fixes them: this tells a number from the figure that follows it.
_PHONE_LENGTHS = (
    (re.compile(rb"1[2-9]|7|27|3[1-46]|4[018]|61"), 11, 11),
    (re.compile(rb"44|9[012]|81"), 11, 12),
    (re.compile(rb"4[57]|65"), 10, 10),
    (re.compile(rb"29|3[57]|5[09]|6[78]"), 9, 13),
    (re.compile(rb"[2-9]"), 10, 15),
)
# North America's fixed shape comes first, to tell the number from a figure that follows it.
_NATIONAL = re.compile(rb"(1[ .-])?\(?[2-9]\d\d\)?[ .-]?\d{3}[ .-]\d{4}\b|.*\d")
_WITH_COUNTRY_CODE = re.compile(  # after a digit, the sign is a sum's
    rb"(?:\((?<!\d.)\+|\+(?<!\d.) ?\(?)(?=[^+,\n]{9})[1-9]\d*+(?:[ .-]\d++|\)?+(?:[./]|%b| [-/] )?\(?+\d++)*+"
    % GAP_IN_BYTES
)
_DATE_OR_AMOUNT = re.compile(
    rb"\+(?:\d++(?:(?<=\+\d{4})-\d\d-\d\d\b|\.\d++(?: |$))|(?=.*+(?<=000))\d{1,3}(?:[ .]\d{3})*(?:[ .]?000){2}$)"
)
_NAMES_A_PHONE = re.compile(rb"(?i)phone|_?(?:tel|fax|whatsapp)")
_FIGURE = re.compile(
    rb"\d{4}[-./]\d\d[-./]\d\d.*|\d\d[-./]\d\d[-./]\d{4}|[1-9]\d{0,2}([ .]\d{3})+|\d+\.\d+|\d{4}.\d{4}"
)
_BEFORE_A_NUMBER = bytes(range(256)).translate(None, DIGITS + b"(")
_LONGEST_SPELLING = 80
_SUBSCRIBER_DIGITS = 9  # these are the same with the country code and without


@cache
def _phone_lengths(first_digits: bytes) -> tuple[int, int]:
    return next(((least, most) for code, least, most in _PHONE_LENGTHS if code.match(first_digits)), (1, 0))


def _international(start: int, spelling: bytes) -> Hit | None:
    """Groups of digits are shed from its end until it is no longer than its country's numbers."""
    spelling = spelling[:_LONGEST_SPELLING]
    # `(0)` is dialled only within the country.
    number = spelling.removeprefix(b"00").replace(b"(0)", b"").translate(None, PUNCTUATION)
    least, most = _phone_lengths(number[:2])
    while len(number) > most and (before := spelling.rstrip(PUNCTUATION)):
        spelling = before.rstrip(DIGITS)
        spelling, number = spelling.rstrip(PUNCTUATION), number[: len(spelling) - len(before)]
    return (start, start + len(spelling), number[-_SUBSCRIBER_DIGITS:]) if len(number) >= least else None


def _phones(text: bytes, pattern: Pattern) -> Iterator[Hit]:
    for found in pattern.refined(text, _WITH_COUNTRY_CODE):
        if not _DATE_OR_AMOUNT.match(spelling := found[0]) and (hit := _international(found.start(), spelling)):
            yield hit


def _labelled_phones(text: bytes, pattern: Pattern) -> Iterator[Hit]:
    for label_start, end in pattern.spans(text):
        spelling = text[label_start:end].lstrip(_BEFORE_A_NUMBER)
        start = end - len(spelling)
        if spelling.startswith(b"00"):
            if hit := _international(start, spelling):
                yield hit
        elif (national := _NATIONAL.match(spelling)) and not text[end : end + 1].isalnum():
            digits = national[0].translate(None, PUNCTUATION)
            # "Call 1234567" may name a call, and a figure may follow "mobile", so those need a phone number's shape.
            is_named = len(digits) >= 10 or _NAMES_A_PHONE.match(text, label_start, start)
            if 7 <= len(digits) <= 12 and is_named and not _FIGURE.fullmatch(national[0]):
                yield start, start + national.end(), digits[-_SUBSCRIBER_DIGITS:]


_NEXT_DIGIT = rf"(?:\)?(?:{GAP}|[./]| - | / )?\(?\d)"


PHONE = (
    Finder("PHONE", rf"(?:\(\+|\+ ?\(?)[1-9]{_NEXT_DIGIT}{{7,}}", _phones),
    Finder(
        "PHONE",
        r"(?i)(?:phone|(?:\b|_)(?:tel|telefon|mobile|cell|call|fax|whatsapp))"
        rf"(?:[^\w\n+(]|_|number|no|is|me|us|on|at){{0,10}}\(?0?0?[1-9]{_NEXT_DIGIT}{{6,}}",
        _labelled_phones,
        by_label=True,
    ),
)
