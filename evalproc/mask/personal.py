"""Payment cards, IBANs, US social security numbers, e-mail addresses and phone numbers."""

import re
import string
import unicodedata
from collections.abc import Iterator
from functools import cache

from evalproc.mask.escapes import PADDED_GAP, SPACE, TYPOGRAPHIC_GAPS
from evalproc.mask.finder import Finder, Hit, Pattern

_GAP = f"(?:[ {TYPOGRAPHIC_GAPS}-]|{PADDED_GAP})"
_GAP_IN_BYTES = rb"(?:[ -]|\xc2\xa0|\xe2\x80[\x89\xaf\x90-\x93]|%b)" % PADDED_GAP.encode()
_PUNCTUATION = f" -.()/+{TYPOGRAPHIC_GAPS}{PADDED_GAP}".encode()
_DIGITS = string.digits.encode()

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
# The second group is the end of a long card, or a number that follows a card of the usual length.
_CARD_IN_GROUPS = re.compile(
    rb"([2-6](?<!\d.)\d{3}\D++(?:\d{4}\D++\d{4}\D++\d{2,4}+|\d{6}\D++\d{4,5}+))(?!\d)(?:(\D++\d{3})(?!\d)|)"
)
_FURTHEST_INTO_A_ROW = 14  # bytes, or two groups
_CARD_WORD = re.compile(rb"(?i)card|visa")
_NUMBER_OR_ROW = re.compile(
    rb"\d(?<!\w.)\d{3}(?:\d{9,15}+|(%b)\d{4,6}+(?:%b\d{2,6}+)+)\b" % ((rb"(?:%b|\.| - |  )" % _GAP_IN_BYTES,) * 2)
)
_AFTER_A_POINT = re.compile(rb"(?<=\d\.)")
_DOUBLED = bytes.maketrans(_DIGITS, b"0246813579")


def _passes_luhn(digits: bytes) -> bool:
    """In base 11, a number and the sum of its digits leave the same remainder by 10."""
    return int(digits[::-2] + digits[-2::-2].translate(_DOUBLED), 11) % 10 == 0


def _cards(text: bytes, pattern: Pattern) -> Iterator[Hit]:
    for found in pattern.refined(text, _NUMBER_OR_ROW):
        at, end = found.span()
        if not found.lastindex:
            digits = found[0]
            is_issued = _ISSUED.fullmatch(digits) or _is_old_visa(text, at, digits)
            if is_issued and _passes_luhn(digits) and not _AFTER_A_POINT.match(text, at):
                yield at, end, digits
            continue
        # A year may stand before a card and its expiry after it, but a long row of numbers is a table.
        furthest = at + _FURTHEST_INTO_A_ROW
        while at < end and (card := _CARD_IN_GROUPS.search(text, at, end)) and (start := card.start()) <= furthest:
            at = start + 1
            for spelling in (card[1], card[0]) if card[2] else (card[1],):
                if _ISSUED.fullmatch(digits := spelling.translate(None, _PUNCTUATION)) and _passes_luhn(digits):
                    at = start + len(spelling)
                    furthest = at + 1 + _FURTHEST_INTO_A_ROW
                    yield start, at, digits
                    break


def _is_old_visa(text: bytes, start: int, digits: bytes) -> bool:
    """Thirteen digits are far more often a barcode, so a word before them has to say that they are a card."""
    return len(digits) == 13 and digits[:1] == b"4" and bool(_CARD_WORD.search(text, max(start - 30, 0), start))


_DIGITS_AFTER_A_LABEL = re.compile(rb"\d{3}.*")


def _labelled_digits(text: bytes, pattern: Pattern) -> Iterator[Hit]:
    for start, end in pattern.spans(text):
        if digits := _DIGITS_AFTER_A_LABEL.search(text, start, end):
            yield digits.start(), end, digits[0].translate(None, _PUNCTUATION)


_IBAN_COUNTRIES = {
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
_UPPER_CASE = bytes(range(256)).upper()
# The checksum counts A as 10, B as 11 and so on. In hex, these bytes spell those numbers, and a digit after an `f`.
_CHECKSUM_VALUES = bytes.maketrans(
    _DIGITS + string.ascii_uppercase.encode(), bytes.fromhex("".join(f"{value:f>2}" for value in range(36)))
)


def _iban_pattern() -> str:
    """The country tells the length, so that the words after an IBAN are not taken for a part of it."""
    one_more, shortest, starts = rf"(?:{_GAP}?[[:alnum:]])", min(_IBAN_COUNTRIES), ""
    # Each round gives the longer kinds one more character, so that all kinds can share the pattern's end.
    for length in range(max(_IBAN_COUNTRIES), shortest - 1, -1):
        countries = (f"[{a}{a.lower()}][{b}{b.lower()}]" for a, b in _IBAN_COUNTRIES.get(length, "").split())
        own = [rf"(?:{codes})\d\d{_GAP}?[[:alnum:]]{{4}}"] if (codes := "|".join(countries)) else []
        starts = f"(?:{'|'.join([starts + one_more, *own] if starts else own)})"
    return rf"\b{starts}{one_more}{{{shortest - 8}}}(?:\b|_)"


def _ibans(text: bytes, pattern: Pattern) -> Iterator[Hit]:
    at = 0
    while span := pattern.first(text, at):
        start, at = span
        spelling = text[start:at].rstrip(b"_")
        iban = spelling.translate(_UPPER_CASE, _PUNCTUATION)
        if int((iban[4:] + iban[:4]).translate(_CHECKSUM_VALUES).hex().replace("f", "")) % 97 == 1:
            yield start, start + len(spelling), iban
        else:
            at = start + 1  # one that was cut short may have run into the next


# No part of a longer id, and none that was never issued.
_ISSUED_SSN = re.compile(
    rb"[0-8](?<!\w.)(?<!\w-.)\d\d(?<!000|666)%b(?!00)\d\d%b(?!0000)\d{4}\b(?!-\w)" % (_GAP_IN_BYTES, _GAP_IN_BYTES)
)
_IN_A_ROW = re.compile(rb"(?<=\d )|\d{3}\D+\d\d\D+\d{4} \d")


def _ssns(text: bytes, pattern: Pattern) -> Iterator[Hit]:
    for found in pattern.refined(text, _ISSUED_SSN):
        spelling, (start, end) = found[0], found.span()
        if not (SPACE in spelling and _IN_A_ROW.match(text, start)):
            yield start, end, spelling.translate(None, _PUNCTUATION)


_LATIN = r"a-zA-Z0-9\x{c0}-\x{d6}\x{d8}-\x{f6}\x{f8}-\x{24f}\x{300}-\x{36f}"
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
    % _GAP_IN_BYTES
)
_DATE_OR_AMOUNT = re.compile(
    rb"\+(?:\d++(?:(?<=\+\d{4})-\d\d-\d\d\b|\.\d++(?: |$))|(?=.*+(?<=000))\d{1,3}(?:[ .]\d{3})*(?:[ .]?000){2}$)"
)
_NAMES_A_PHONE = re.compile(rb"(?i)phone|_?(?:tel|fax|whatsapp)")
_FIGURE = re.compile(
    rb"\d{4}[-./]\d\d[-./]\d\d.*|\d\d[-./]\d\d[-./]\d{4}|[1-9]\d{0,2}([ .]\d{3})+|\d+\.\d+|\d{4}.\d{4}"
)
_BEFORE_A_NUMBER = bytes(range(256)).translate(None, _DIGITS + b"(")
_LONGEST_SPELLING = 80
_SUBSCRIBER_DIGITS = 9  # these are the same with the country code and without


@cache
def _phone_lengths(first_digits: bytes) -> tuple[int, int]:
    return next(((least, most) for code, least, most in _PHONE_LENGTHS if code.match(first_digits)), (1, 0))


def _international(start: int, spelling: bytes) -> Hit | None:
    """Groups of digits are shed from its end until it is no longer than its country's numbers."""
    spelling = spelling[:_LONGEST_SPELLING]
    # `(0)` is dialled only within the country.
    number = spelling.removeprefix(b"00").replace(b"(0)", b"").translate(None, _PUNCTUATION)
    least, most = _phone_lengths(number[:2])
    while len(number) > most and (before := spelling.rstrip(_PUNCTUATION)):
        spelling = before.rstrip(_DIGITS)
        spelling, number = spelling.rstrip(_PUNCTUATION), number[: len(spelling) - len(before)]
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
            digits = national[0].translate(None, _PUNCTUATION)
            # "Call 1234567" may name a call, and a figure may follow "mobile", so those need a phone number's shape.
            is_named = len(digits) >= 10 or _NAMES_A_PHONE.match(text, label_start, start)
            if 7 <= len(digits) <= 12 and is_named and not _FIGURE.fullmatch(national[0]):
                yield start, start + national.end(), digits[-_SUBSCRIBER_DIGITS:]


_NEXT_DIGIT = rf"(?:\)?(?:{_GAP}|[./]| - | / )?\(?\d)"
_CARD_GAP = rf"(?:{_GAP}|\.| - |  )"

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
        _labelled_digits,
    ),
)
IBAN = (Finder("IBAN", _iban_pattern(), _ibans, hides_hits=True),)
SSN = (
    Finder("SSN", rf"\b\d{{3}}{_GAP}\d\d{_GAP}\d{{4}}\b", _ssns),
    Finder(
        "SSN",
        r"(?i)(?:ssn|ss#|social[ _-]?security)(?:[ _-]?(?:number|num|no))?(?:[^\w\n]|is|was|on file){0,12}"
        r"\d{3}[ .-]?\d\d[ .-]?\d{4}\b",
        _labelled_digits,
        by_label=True,
    ),
)
_MAILBOX = rf"(?:\b(?:[a-zA-Z]+[._])?[oOdD]')?[{_LATIN}][{_LATIN}._%+-]*"  # an apostrophe only as in O'Brien
EMAIL = (Finder("EMAIL", rf"{_MAILBOX}(?:@|%40)(?:[{_LATIN}-]+\.)+[a-zA-Z]{{2,}}", _emails),)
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
