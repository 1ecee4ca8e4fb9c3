"""Keys and tokens by their format, and passwords by the words before them."""

import re
from collections.abc import Iterator

from evalproc.mask.detector import Finder, Hit, Match, after, before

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


def _key(match: Match) -> Iterator[Hit]:
    if not re.fullmatch(rb"sk-[a-z_-]+-[a-z_-]+|sk-(\w+-)?[xX]+", match[0]):  # a CSS class or a blank to fill
        yield *match.span(), match[0]


def _private_key(match: Match) -> Iterator[Hit]:
    yield *match.span(), match[0].translate(None, b" \t\r\n\\")


# What stands where a secret would: a variable, a blank to fill in, a value that was hidden already.
_STAND_IN = re.compile(
    rb"(?i)\$[{(]|\$[a-z_]+$|[<{\[]|%[s(]|[*x.#_-]+$|\xe2\x80\xa2|\.\.\."
    rb"|(your|enter|insert)[a-z _-]*$|(none|null|nil|true|false|undefined|redacted|hidden|required)$"
)
_EXPRESSION = re.compile(rb"[A-Za-z_][\w.]*[(\[<]|[a-z_]+(\??\.[A-Za-z_]+)+$|~?/|\w+://")
_CODE = re.compile(_EXPRESSION.pattern + rb"|[A-Za-z]+([._][A-Za-z]+)+$")
_CAPTION = re.compile(rb"(?i)[a-z ]{0,30}\bpassword\b[a-z .]{0,60}|string")
_NAMES_A_SECRET = re.compile(rb"(?i)[a-z _-]{0,30}(pass|pwd|secret|token|key)[a-z _-]{0,30}$")
_WORDS = re.compile(rb"[A-Z]?[a-z\x80-\xff]+([-'/][a-z]+)*$|[A-Z]+$|\d{1,3}[-+][\w-]*$")
# What is said about a password rather than given as one.
_DESCRIPTION = re.compile(
    rb"(?i)([a-z-]+(ed|ing|ly|ble|ive|ous|ful|less|ent|ant|al)|(in)?(correct|valid|secure)|wrong|right|weak|strong"
    rb"|safe|unsafe|short|long|lost|gone|stolen|forgotten|broken|empty|blank|fine|good|okay|same|reset|private"
    rb"|unique|simple|easy|hard|known|unknown|string|text|bytes|secret|stuck|ready|there|here|what|below|above"
    rb"|yours|mine|mandatory|necessary|important|enough|over|now|again|\d+%|(sha|aes|utf|base)-?\w+)$"
)


def _looks_random(value: bytes) -> bool:
    has_both = re.search(rb"\d", value) and re.search(rb"[A-Za-z]", value)
    return len(value) >= 8 and b" " not in value and bool(has_both or len(value) >= 20)


def _is_password(value: bytes, link: bytes, rest: bytes) -> bool:
    """For a value without quotes. `rest` is the text that follows it."""
    if link == b"=" and not rest.startswith((b",", b")")):  # a setting or a URL, not a keyword argument
        return not _EXPRESSION.match(value) and value.lower() != b"password"
    if _CODE.match(value) or _NAMES_A_SECRET.match(value) or _DESCRIPTION.match(value):
        return False
    if not _WORDS.match(value):
        return True
    return b"=" not in link and bool(re.match(rb"[.,;!]|\s*$|[\r\n]| and ", rest))


def _unquoted(match: Match) -> bytes:
    """The value takes in an `&` or a comma, unless the next parameter starts there, and sheds punctuation."""
    value: bytes = match[6]
    if tail := re.match(rb"""[&,](?![\w-]+[=:])[^\s"'`]+""", after(match, 100)):
        value += tail[0].partition(b";")[0]
    value = value.partition(b"</")[0].rstrip(b".,:?)]}*\\")
    return value[:-1] if value.endswith(b"!") and _WORDS.match(value[:-1]) else value


def _labelled(match: Match) -> Iterator[Hit]:
    group = next(group for group in (3, 4, 5, 6) if match[group])
    is_quoted = group != 6
    start, value = match.start(group), match[group] if is_quoted else _unquoted(match)
    end = start + len(value)
    if len(value) < 4 or _STAND_IN.match(value):
        return
    if not re.search(rb"(?i)pass|pwd|contrase", match[1]):
        is_cursor = re.search(rb"(?i)(page|next|sync).?$", before(match, 5))
        is_secret = _looks_random(value) and not is_cursor and (is_quoted or not _CODE.match(value))
    elif is_quoted:
        is_secret = not _CAPTION.fullmatch(value)
    else:
        is_secret = _is_password(value, match[2], match.string[end : end + 5])
    if is_secret:
        yield start, end, value


def _token(match: Match) -> Iterator[Hit]:
    if _looks_random(match[1]) and not _STAND_IN.match(match[1]) and not _CODE.match(match[1]):
        yield *match.span(1), match[1]


def _password(match: Match) -> Iterator[Hit]:
    if not _STAND_IN.match(match[1]) and match[1].lower() not in (b"password", b"pass"):
        yield *match.span(1), match[1]


_LABEL = (
    r"pass(?:word|wd|phrase|code|wort)|pwd|_pass|mot de passe|contraseña"
    r"|(?:api|access|secret|private|account|auth|license|subscription)[ _-]?key|secret|token"
)
_LINK = (
    r"""["'*]{0,4} ?(?::=|=>|[:=])(?:\*\*)?[ \t]{0,4}"""
    r"|(?: (?:for|to|on) (?:[\w@.-]+ ){0,2}[\w@.-]+)? (?:is|was|ist|est|es|(?:has been |was )?(?:re)?set to)"
    r"(?: now)?:? (?:\*\*)?"
)
_VALUE = (
    r"""(?:"{1,4}([^"\s,}](?:[^"\n]*[^"\n\\])?)\\?"|'([^'\s,][^'\n]*)'|`([^`\s][^`\n]*)`"""
    r"""|([^\s"'`,;=&][^\s"'`,;&]*))"""
)

CREDENTIALS = (
    Finder("CREDENTIAL", rf"\b(?:{'|'.join(_KEY_FORMATS)})", _key),
    Finder("CREDENTIAL", _PRIVATE_KEY, _private_key),
    Finder(
        "CREDENTIAL",
        r"(?i)\b(?:bearer|authorization\W{1,8}(?:basic|token)) +([\w~+/.-]{7,}[\w+/-]=*)",
        _token,
    ),
    Finder("CREDENTIAL", r"""\w:/{2,4}[^\s:/@"']*:([^\s/"']+)@[\w\[]""", _password),
    Finder(
        "CREDENTIAL",
        r"""(?:--password | (?:-u|--user) [a-zA-Z][\w.@-]*:)([^\s"'`-][^\s"'`]{5,})""",
        _password,
    ),
    Finder("CREDENTIAL", rf"(?i:({_LABEL})({_LINK})){_VALUE}", _labelled, by_label=True),
)
