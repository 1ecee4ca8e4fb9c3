"""Payment cards and their security codes."""

import re
from collections.abc import Iterator

from evalproc.mask.finder import Finder, Hit, Pattern
from evalproc.mask.personal.digits import DIGITS, GAP, GAP_IN_BYTES, PUNCTUATION, labelled_digits

_ISSUED = re.compile(
    rb"""4\d{15}(?:\d{3})?                                              # Visa
    | (?:5[0-8]\d\d|222[1-9]|22[3-9]\d|2[3-6]\d\d|27[01]\d|2720)\d{12}  # Mastercard, Maestro
    | 220[0-4]\d{12}                                                    # Mir
    | 3[47]\d{13}                                                       # American Express
    | 3(?:0[0-5]|[689]\d)\d{11}(?:\d\d)?                                # Diners Club
    | 35(?:2[89]|[3-8]\d)\d{12}                                         # JCB
    | 6[02-57]\d{14}(?:\d{3})?                                          # Discover, UnionPay, RuPay, Maestro
    """,
    re.VERBOSE,
)
_CARD_GAP = rf"(?:{GAP}|\.| - |  )"
_CARD_GAP_IN_BYTES = rb"(?:%b|\.| - |  )" % GAP_IN_BYTES
# The second group is the end of a long card, or a number that follows a card of the usual length.
_CARD_IN_GROUPS = re.compile(
    rb"([2-6](?<!\d.)\d{3}\D++(?:\d{4}\D++\d{4}\D++\d{2,4}+|\d{6}\D++\d{4,5}+))(?!\d)(?:(\D++\d{3})(?!\d)|)"
)
_FURTHEST_INTO_A_ROW, _WIDEST_GAP = 14, 3  # bytes: room for two groups before a card
_CARD_WORD = re.compile(rb"(?i)card|visa")
_NUMBER_OR_ROW = re.compile(
    rb"\d(?<!\w.)\d{3}(?:\d{9,15}+|%b\d{4,6}+(?:%b\d{2,6}+)+)\b" % (_CARD_GAP_IN_BYTES, _CARD_GAP_IN_BYTES)
)
_AFTER_A_POINT = re.compile(rb"(?<=\d\.)")
_DOUBLED = bytes.maketrans(DIGITS, b"0246813579")


def _passes_luhn(digits: bytes) -> bool:
    """In base 11, a number and the sum of its digits leave the same remainder by 10."""
    return int(digits[::-2] + digits[-2::-2].translate(_DOUBLED), 11) % 10 == 0


def _cards(text: bytes, pattern: Pattern) -> Iterator[Hit]:
    for found in pattern.refined(text, _NUMBER_OR_ROW):
        at, end = found.span()
        if (digits := found[0]).isdigit():
            is_issued = _ISSUED.fullmatch(digits) or _is_old_visa(text, at, digits)
            if is_issued and _passes_luhn(digits) and not _AFTER_A_POINT.match(text, at):
                yield at, end, digits
            continue
        # A year may stand before a card and its expiry after it, but a long row of numbers is a table.
        furthest = at + _FURTHEST_INTO_A_ROW
        while at < end and (card := _CARD_IN_GROUPS.search(text, at, end)) and (start := card.start()) <= furthest:
            at = start + 1
            for spelling in (card[1], card[0]) if card[2] else (card[1],):
                if _ISSUED.fullmatch(digits := spelling.translate(None, PUNCTUATION)) and _passes_luhn(digits):
                    at = start + len(spelling)
                    furthest = at + _WIDEST_GAP + _FURTHEST_INTO_A_ROW
                    yield start, at, digits
                    break


def _is_old_visa(text: bytes, start: int, digits: bytes) -> bool:
    """Thirteen digits are far more often a barcode, so a word before them has to say that they are a card."""
    return len(digits) == 13 and digits[:1] == b"4" and bool(_CARD_WORD.search(text, max(start - 30, 0), start))


CARDS = (
    Finder(
        "CARD",
        r"\b[2-6]\d{13,18}\b|(?:^|[^+\w])4\d{12}\b"  # after a plus sign, thirteen digits are a phone number
        rf"|\b\d{{4}}{_CARD_GAP}\d{{4,6}}(?:{_CARD_GAP}\d{{2,6}})+\b",
        _cards,
    ),
    Finder(
        "CARD",
        r"(?i)(?:cv[cv]2?|security[ _-]?code|card[ _-]?code)(?:[^\w\n]|code|number|is){0,10}\d{3,4}\b",
        labelled_digits,
    ),
)
