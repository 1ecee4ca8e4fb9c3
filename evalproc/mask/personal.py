"""Payment cards, IBANs, US social security numbers, e-mail addresses and phone numbers."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache

from evalproc.mask.finder import Finder, Hit, Match, after, before

# A space or a dash, with the kinds that word processors and language models put in their place.
_GAP = r"[ \-\x{a0}\x{2009}\x{202f}\x{2010}-\x{2013}]"
_DIGITS = re.compile(rb"\d+")
_LAST_GROUP = re.compile(rb"\D*(\d+)\D*$")
_NO_DIGITS = bytes(byte for byte in range(256) if not bytes([byte]).isdigit())


def _digits(text: bytes) -> bytes:
    return text.translate(None, _NO_DIGITS)


_ISSUED = re.compile(
    rb"""4(\d{15}|\d{18})                                             # Visa
    | (5[0-8]\d\d|222[1-9]|22[3-9]\d|2[3-6]\d\d|27[01]\d|2720)\d{12}  # Mastercard, Maestro
    | 220[0-4]\d{12}                                                  # Mir
    | 3[47]\d{13}                                                     # American Express
    | 3(0[0-5]|[689]\d)\d{11}(\d\d)?                                  # Diners Club
    | 35(2[89]|[3-8]\d)\d{12}                                         # JCB
    | 6[02-57]\d{14}(\d{3})?                                          # Discover, UnionPay, RuPay, Maestro
    """,
    re.VERBOSE,
)
_CARD_LAYOUTS = ([4, 4, 4, 4], [4, 4, 4, 4, 3], [4, 6, 5], [4, 6, 4], [4, 4, 4, 3], [4, 4, 4, 2])
_DOUBLED = bytes.maketrans(b"0123456789", b"0246813579")


def _passes_luhn(digits: bytes) -> bool:
    return (sum(digits[::-2] + digits[-2::-2].translate(_DOUBLED)) - ord("0") * len(digits)) % 10 == 0


def _is_card(digits: bytes) -> bool:
    return bool(_ISSUED.fullmatch(digits)) and _passes_luhn(digits)


def _unbroken_card(match: Match) -> Iterator[Hit]:
    (start, end), text = match.span(), match.string
    digits = text[start:end]
    # Thirteen digits are far more often a barcode than one of Visa's old numbers.
    old_visa = len(digits) == 13 and digits[:1] == b"4" and re.search(rb"(?i)card|visa", before(match, 30))
    is_fraction = text[start - 1 : start] == b"." and text[start - 2 : start - 1].isdigit()
    if not is_fraction and (_passes_luhn(digits) if old_visa else _is_card(digits)):
        yield start, end, digits


def _grouped_cards(match: Match) -> Iterator[Hit]:
    """A year may stand before a card and its expiry after it, but a long row of numbers is a table."""
    groups = list(_DIGITS.finditer(match.string, *match.span()))
    at = misses = 0
    while at < len(groups) and misses < 3:
        for layout in _CARD_LAYOUTS:
            card = groups[at : at + len(layout)]
            parts = [group[0] for group in card]
            if list(map(len, parts)) == layout and _is_card(digits := b"".join(parts)):
                yield card[0].start(), card[-1].end(), digits
                at, misses = at + len(layout), 0
                break
        else:
            at, misses = at + 1, misses + 1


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
_IBAN_LENGTH = {code.encode(): length for length, codes in _IBAN_COUNTRIES.items() for code in codes.split()}
_IBAN_CHARACTER = re.compile(rb"(?:[ -]|\xc2\xa0|\xe2\x80[\x89\xaf\x90-\x93])?([0-9A-Za-z])")


def _iban(match: Match) -> Iterator[Hit]:
    """The country tells the length, so that the words after an IBAN are not taken for a part of it."""
    if not (length := _IBAN_LENGTH.get(match[0][:2].upper())):
        return
    iban, end = b"", match.start()
    while len(iban) < length and (character := _IBAN_CHARACTER.match(match.string, end)):
        iban, end = iban + character[1].upper(), character.end()
    if len(iban) == length and not match.string[end : end + 1].isalnum():
        number = "".join(str(int(character, 36)) for character in (iban[4:] + iban[:4]).decode())
        if int(number) % 97 == 1:
            yield match.start(), end, iban


_NEVER_ISSUED = re.compile(rb"000|666|9|...00|.....0000")
_JOINED = {
    gap: (re.compile(rb"(?<=%b)" % lead), re.compile(tail))
    for gap, lead, tail in ((False, rb"\w-", rb"-\w"), (True, rb"\w-|\d ", rb"-\w| \d"))
}


def _ssn(match: Match) -> Iterator[Hit]:
    """Not one that is a part of a longer id or, if it has spaces, of a row of numbers."""
    (start, end), text = match.span(), match.string
    digits = _digits(text[start:end])
    lead, tail = _JOINED[b" " in text[start:end]]
    if not (_NEVER_ISSUED.match(digits) or lead.match(text, start) or tail.match(text, end)):
        yield start, end, digits


def _labelled_ssn(match: Match) -> Iterator[Hit]:
    start, end = match.span(1)
    yield start, end, _digits(match.string[start:end])


_LATIN = r"a-zA-Z0-9\x{c0}-\x{d6}\x{d8}-\x{f6}\x{f8}-\x{24f}\x{300}-\x{36f}"
_FILE_TYPES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".js", ".css", ".json", ".service")
_VERSION = re.compile(r"@v?\d+\.\d+\.")


def _email(match: Match) -> Iterator[Hit]:
    (start, end), text = match.span(), match.string
    address = unicodedata.normalize("NFC", text[start:end].decode()).lower().replace("%40", "@")
    is_no_address = address.startswith("git@") or address.endswith(_FILE_TYPES) or _VERSION.search(address)
    if not (is_no_address or text.endswith(b"://", 0, start)):
        yield start, end, address.encode()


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
_DATE_OR_AMOUNT = re.compile(rb"\+(\d{4}-\d\d-\d\d\b|\d+\.\d+$|\d+\.\d+ |\d{1,3}([ .]\d{3})*([ .]?000){2}$)")
_LONGEST_SPELLING = 80
_SUBSCRIBER_DIGITS = 9  # these are the same with the country code and without


@cache
def _phone_lengths(first_digits: bytes) -> tuple[int, int]:
    return next(((least, most) for code, least, most in _PHONE_LENGTHS if code.match(first_digits)), (1, 0))


def _international(start: int, spelling: bytes, dial_out: int = 0) -> Iterator[Hit]:
    """Groups of digits are shed from its end until it is no longer than its country's numbers."""
    spelling = spelling[:_LONGEST_SPELLING]
    number = _digits(spelling[dial_out:].replace(b"(0)", b""))  # dialled only within the country
    least, most = _phone_lengths(number[:2])
    while len(number) > most and (last := _LAST_GROUP.search(spelling)):
        spelling, number = spelling[: last.start()], number[: -len(last[1])]
    if len(number) >= least:
        yield start, start + len(spelling), number[-_SUBSCRIBER_DIGITS:]


def _phone(match: Match) -> Iterator[Hit]:
    start, end = match.span()
    text = match.string
    is_sum = text[start - 1 : start].isdigit()
    return iter(()) if is_sum or _DATE_OR_AMOUNT.match(text[start:end]) else _international(start, text[start:end])


def _labelled_phone(match: Match) -> Iterator[Hit]:
    number = match[2]
    if number.startswith(b"00"):
        yield from _international(match.start(2), number, len("00"))
    elif national := _NATIONAL.match(number):
        digits = _digits(national[0])
        # "Call 1234567" may name a call, and a figure may follow "mobile", so those need a phone number's shape.
        is_named = re.match(rb"(?i).*phone|tel|fax|whatsapp", match[1]) or len(digits) >= 10
        is_figure = re.fullmatch(
            rb"\d{4}[-./]\d\d[-./]\d\d.*|\d\d[-./]\d\d[-./]\d{4}|[1-9]\d{0,2}([ .]\d{3})+|\d+\.\d+|\d{4}.\d{4}",
            national[0],
        )
        if 7 <= len(digits) <= 12 and is_named and not is_figure and not after(match, 1).isalnum():
            yield match.start(2), match.start(2) + national.end(), digits[-_SUBSCRIBER_DIGITS:]


def _security_code(match: Match) -> Iterator[Hit]:
    yield *match.span(1), match[1]


_PHONE = rf"[1-9](?:\)?(?:{_GAP}|[./]| - | / )?\(?\d){{7,}}"
_CARD_GAP = rf"(?:{_GAP}|\.| - |  )"

CARDS = (
    Finder("CARD", r"\b[2-6]\d{12,18}\b", _unbroken_card),
    Finder("CARD", rf"\b\d{{4}}{_CARD_GAP}\d{{4,6}}(?:{_CARD_GAP}\d{{2,6}})+\b", _grouped_cards),
    Finder(
        "CARD",
        r"(?i)(?:cv[cv]2?|security[ _-]?code|card[ _-]?code)(?:[^\w\n]|code|number|is){0,10}(\d{3,4})\b",
        _security_code,
    ),
)
IBAN = (Finder("IBAN", rf"\b[A-Za-z]{{2}}\d\d{_GAP}?\w{{4}}{_GAP}?\w", _iban),)
SSN = (
    Finder("SSN", rf"\b\d{{3}}{_GAP}\d\d{_GAP}\d{{4}}\b", _ssn),
    Finder(
        "SSN",
        r"(?i)(?:ssn|ss#|social[ _-]?security)(?:[ _-]?(?:number|num|no))?(?:[^\w\n]|is|was|on file){0,12}"
        r"(\d{3}[ .-]?\d\d[ .-]?\d{4})\b",
        _labelled_ssn,
        by_label=True,
    ),
)
_MAILBOX = rf"(?:\b(?:[a-zA-Z]+[._])?[oOdD]')?[{_LATIN}][{_LATIN}._%+-]*"  # an apostrophe only as in O'Brien
EMAIL = (Finder("EMAIL", rf"{_MAILBOX}(?:@|%40)(?:[{_LATIN}-]+\.)+[a-zA-Z]{{2,}}", _email),)
PHONE = (
    Finder("PHONE", rf"(?:\(\+|\+ ?\(?){_PHONE}", _phone),
    Finder(
        "PHONE",
        r"(?i)(phone|(?:\b|_)(?:tel|telefon|mobile|cell|call|fax|whatsapp))"
        rf"(?:[^\w\n+(]|_|number|no|is|me|us|on|at){{0,10}}(\(?0?0?{_PHONE.replace('{7,}', '{6,}')})",
        _labelled_phone,
    ),
)
