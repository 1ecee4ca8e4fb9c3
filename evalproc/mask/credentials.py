"""Keys and tokens by their format."""

import re
from collections.abc import Iterator

from evalproc.mask.appearance import is_stand_in, looks_generated
from evalproc.mask.finder import Finder, Hit, Pattern
from evalproc.mask.labelled import LABELLED

_KEY_FORMATS = (
    r"sk-[\w-]{20,}",  # OpenAI, Anthropic and their imitators
    r"[sr]k_(?:live|test)_\w{10,}|whsec_\w{20,}",  # Stripe
    r"A[KS]IA[A-Z0-9]{16}\b",  # AWS
    r"gh[pousr]_\w{20,}|github_pat_\w{20,}|glpat-[\w-]{20,}",
    r"xox[abeprs]-[\w-]{10,}|xapp-\d-[\w-]{10,}|hooks\.slack\.com/services/[\w/]{20,}",
    r"AIza[\w-]{30,}|ya29\.[\w-]{20,}|GOCSPX-[\w-]{20,}",  # Google
    r"(?:hf|npm|gsk|r8|shpat|dop_v1|lin_api|ntn)_[A-Za-z0-9]{30,}",
    r"(?:xai|pplx)-[A-Za-z0-9]{30,}|(?:pypi-AgE|glsa_|glc_|hvs\.|lsv2_)[\w-]{24,}",
    r"SG\.[\w-]{16,}\.[\w-]{16,}|(?:SK|dapi)[0-9a-f]{32}\b",  # SendGrid, Twilio, Databricks
    r"eyJ[\w-]{8,}\.[\w-]{2,}\.[\w-]*",  # JWT
)
# Up to the closing line or, in a block that was cut short, to the end of its Base64.
_PRIVATE_KEY = (
    r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----"
    r"(?:(?:[\w\s+/=:,.\\]|-\w)*-----END [A-Z ]*-----|(?:[\s\\]*[\w+/=]{16,})+)"
)
_CSS_CLASS_OR_BLANK = re.compile(rb"sk-[a-z_-][a-z_]*+-[a-z_-]++|sk-(\w+-)?[xX]+")


def _keys(text: bytes, pattern: Pattern) -> Iterator[Hit]:
    for start, end in pattern.spans(text):
        if not _CSS_CLASS_OR_BLANK.fullmatch(key := text[start:end]):
            yield start, end, key


def _private_keys(text: bytes, pattern: Pattern) -> Iterator[Hit]:
    for start, end in pattern.spans(text):
        yield start, end, text[start:end].translate(None, b" \t\r\n\\")


def _tokens(text: bytes, pattern: Pattern) -> Iterator[Hit]:
    for label_start, end in pattern.spans(text):
        start = text.rindex(b" ", label_start, end) + 1
        if looks_generated(token := text[start:end]) and not is_stand_in(token):
            yield start, end, token


def _passwords_in_urls(text: bytes, pattern: Pattern) -> Iterator[Hit]:
    for scheme_end, host_start in pattern.spans(text):
        start, end = text.index(b":", scheme_end + 2) + 1, host_start - 2
        if not is_stand_in(password := text[start:end]) and password.lower() not in (b"password", b"pass"):
            yield start, end, password


CREDENTIALS = (
    Finder("CREDENTIAL", rf"\b(?:{'|'.join(_KEY_FORMATS)})", _keys),
    Finder("CREDENTIAL", _PRIVATE_KEY, _private_keys),
    Finder(
        "CREDENTIAL",
        r"(?i)\b(?:bearer|authorization\W{1,8}(?:basic|token)) +[\w~+/.-]{7,}[\w+/-]=*",
        _tokens,
        by_label=True,
    ),
    Finder("CREDENTIAL", r"""\w:/{2,4}[^\s:/@"']*:[^\s/"']+@[\w\[]""", _passwords_in_urls, by_label=True),
    *LABELLED,
)
