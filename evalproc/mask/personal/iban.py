"""International bank account numbers."""

import string
from collections.abc import Iterator

from evalproc.mask.finder import Finder, Hit, Pattern
from evalproc.mask.personal.digits import DIGITS, GAP, PUNCTUATION

_COUNTRIES_BY_LENGTH = {
    15: "NO",
    16: "BE",
    18: "DK FI FK FO GL NL SD",
    19: "MK SI",
    20: "AT BA EE KZ LT LU MN XK",
    21: "CH HR LI LV",
    22: "BG BH CR DE GB GE IE ME RS VA",
    23: "AE GI IL IQ OM SO TL",
    24: "AD CZ ES MD PK RO SA SE SK TN VG",
    25: "LY PT ST",
    26: "IS TR",
    27: "BI DJ FR GR IT MC MR SM",
    28: "AL AZ BY CY DO GT HN HU LB NI PL SV",
    29: "BR EG PS QA UA",
    30: "JO KW MU YE",
    31: "MT SC",
    32: "LC",
    33: "RU",
}
_LENGTH_OF_A_START = 8  # the country, the check digits and the first group
_UPPER_CASE = bytes(range(256)).upper()
# The checksum counts A as 10, B as 11 and so on. In hex, these bytes spell those numbers, and a digit after an `f`.
_CHECKSUM_VALUES = bytes.maketrans(
    DIGITS + string.ascii_uppercase.encode(), bytes.fromhex("".join(f"{value:f>2}" for value in range(36)))
)


def _in_either_case(letters: str) -> str:
    """RE2's own flag would let the Kelvin sign pass for a K."""
    return "".join(f"[{letter}{letter.lower()}]" for letter in letters)


def _iban_pattern() -> str:
    """The country tells the length, so that the words after an IBAN are not taken for a part of it."""
    one_more, shortest, starts = rf"(?:{GAP}?[[:alnum:]])", min(_COUNTRIES_BY_LENGTH), ""
    # Each round gives the longer kinds one more character, so that all kinds can share the pattern's end.
    for length in range(max(_COUNTRIES_BY_LENGTH), shortest - 1, -1):
        countries = map(_in_either_case, _COUNTRIES_BY_LENGTH.get(length, "").split())
        longer = [starts + one_more] if starts else []
        own = [rf"(?:{codes})\d\d{GAP}?[[:alnum:]]{{4}}"] if (codes := "|".join(countries)) else []
        starts = f"(?:{'|'.join(longer + own)})"
    return rf"\b{starts}{one_more}{{{shortest - _LENGTH_OF_A_START}}}(?:\b|_)"


def _ibans(text: bytes, pattern: Pattern) -> Iterator[Hit]:
    at = 0
    while span := pattern.first(text, at):
        start, at = span
        spelling = text[start:at].rstrip(b"_")
        iban = spelling.translate(_UPPER_CASE, PUNCTUATION)
        if int((iban[4:] + iban[:4]).translate(_CHECKSUM_VALUES).hex().replace("f", "")) % 97 == 1:
            yield start, start + len(spelling), iban
        else:
            at = start + 1  # one that was cut short may have run into the next


IBAN = (Finder("IBAN", _iban_pattern(), _ibans, hides_hits=True),)
