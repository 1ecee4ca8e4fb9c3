"""Whether the value after a label is a secret, and not code or prose."""

import re

from evalproc.mask.appearance import IDENTIFIER, is_code, is_expression, is_stand_in, looks_generated, reads_as_words
from evalproc.mask.labels import SHORTEST_PASSWORD, Label
from evalproc.mask.values import Value

_ENDS_A_CLAUSE = re.compile(rb"""[.,;!]|\s*$|[\r\n]|\\[rn]|"[,}\]]| and |</""")
_CAPTION = re.compile(rb"(?i)[a-z ]{0,30}\bpassword\b[a-z .:]{0,60}|string")
_NAMES_A_SECRET = re.compile(rb"(?i)[a-z _-]{0,30}(pass|pwd|secret|token|key)[a-z _-]{0,30}$")
_WORDS = re.compile(rb"[A-Z]?[a-z\x80-\xff]+([-'/][a-z]+)*$|[A-Z]+$|\d{1,3}[-+][\w-]*$")
# What is said about a password rather than given as one.
_DESCRIPTION = re.compile(
    rb"(?i)(?=[a-z-]++$)(?:[a-z-]+(?:ed|ing|ly|ble|ive|ous|ful|less|ent|ant|al)|(in)?(correct|valid|secure)"
    rb"|wrong|right|weak|strong"
    rb"|safe|unsafe|short|long|lost|gone|stolen|forgotten|broken|empty|blank|fine|good|okay|same|reset|private"
    rb"|unique|simple|easy|hard|known|unknown|string|text|bytes|secret|stuck|ready|there|here|what|below|above"
    rb"|yours|mine|mandatory|necessary|important|enough|over|now|again|complex|common|random"
    rb"|out-of-date|temporary)$|(?:\w*+(?<=char)\(\d+\)?|\d++%|(?:sha|aes|utf|base)-?\w++)$"
)
_DATE_OR_MEASURE = re.compile(rb"[\d\W]*|\d{4}-\d\d-\d\d.*|v?\d+(\.\d+)+.*|\W*\d[\d.,]*-?(?:[a-z]{1,12}|[A-Z]{1,3})\W*")
UUID = re.compile(rb"(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_OPTION = re.compile(rb"--[a-z]|[a-z]+(?:[_.][a-z]+)*=[^=]")
_FILE = re.compile(rb"[^/\n]*+/.*\.\w{2,4}")
_CLASS_NAME = re.compile(rb"(?:[A-Z][a-z]+){2,}")
_CAPITALISED_PART = re.compile(rb"-[A-Z][a-z]")
_STARTS_A_YAML_LINE = re.compile(rb"(?:.*\\n)?[ \t-]*+[\w-]*+")
# Letters and digits, with no space and none of the signs that code and blanks to fill in have.
_NO_CODE_OR_WORD = re.compile(rb"(?=[^0-9]*+[0-9])(?!(?i:sha|aes|utf|base))[0-9]*+[A-Za-z][^\t-\r (\[<./>:]*+(?<=.{8})")
_LINE_ENDS = (b"\r", b"\n", b"\\r", b"\\n")


def is_secret(label: Label, lead: bytes, value: Value, source: bytes) -> bool:
    """`value` was read from `source`, in which `lead` stands before the label's name."""
    text, link = value.text, label.link
    if len(text) < SHORTEST_PASSWORD:
        return False
    if text[-1] in label.last_letters and not value.is_quoted and _repeats_the_name(lead, label.name, text):
        return False
    if label.is_beyond_doubt and _NO_CODE_OR_WORD.fullmatch(text):
        return True
    if is_stand_in(text):
        return False
    if label.sort == "password":
        is_verb = label.may_be_a_verb and not (value.is_quoted and b" to" not in link)
        if label.may_be_a_verb and link == b" " and _OPTION.match(text):
            return False  # Pass `max_retries=3`
        is_argument = value.is_quoted and link in (b" ", b"(") and (label.name.isupper() or label.is_compound)
        if (is_argument and not label.has_suffix) or (label.is_plain and not is_verb):
            return _is_password(label, lead, value, source)
        return looks_generated(text) and not _DATE_OR_MEASURE.fullmatch(text) and not _DESCRIPTION.match(text)
    if label.sort == "token":
        if label.is_plain and not text.isdigit():
            is_chosen = label.is_compound and label.name.lower() == b"secret"  # by a person, as a password is
            return looks_generated(text) or (is_chosen and _is_password(label, lead, value, source))
    elif label.sort == "pin":
        return label.is_plain and text.isdigit() and len(text) <= 8
    elif label.sort == "session":
        return link == b"=" and not value.is_quoted and looks_generated(text, 16)
    elif not label.is_compound and (UUID.fullmatch(text) or _FILE.fullmatch(text)):
        return False  # the key of a record or a file
    return is_random(text)


def _repeats_the_name(lead: bytes, name: bytes, text: bytes) -> bool:
    """As in `password=password`."""
    return (lead + name).lower().endswith(text[-len(name) - 8 :].lower())


def is_random(text: bytes) -> bool:
    """The strictest test, for a value whose label says little."""
    return looks_generated(text, 12) and not reads_as_words(text) and not _DATE_OR_MEASURE.fullmatch(text)


def _is_password(label: Label, lead: bytes, value: Value, source: bytes) -> bool:
    text, link, rest = value.text, label.link, source[value.end : value.end + 5]
    if value.is_quoted:
        return not _CAPTION.fullmatch(text)
    if link == b"=" and not rest.startswith((b",", b")")):  # a setting or a URL, not a keyword argument
        return not is_expression(text)
    if _DESCRIPTION.match(text) and not looks_generated(text, 12) and not _CAPITALISED_PART.search(text):
        return False
    if _is_setting(lead, link, rest) and not is_expression(text):
        return label.name.isupper() or not (IDENTIFIER.fullmatch(text) or _CLASS_NAME.fullmatch(text))
    if is_code(text) or _NAMES_A_SECRET.match(text):
        return False
    if not _WORDS.match(text) or looks_generated(text):
        return True
    return b"=" not in link and link != b" to " and bool(_ENDS_A_CLAUSE.match(rest))


def _is_setting(lead: bytes, link: bytes, rest: bytes) -> bool:
    """Whether the label and its value have a line to themselves, as in YAML or an INI file."""
    if rest and not rest.startswith(_LINE_ENDS):
        return False
    line, separator = lead.rpartition(b"\n")[2], link.strip()
    if separator == b":":
        return bool(_STARTS_A_YAML_LINE.fullmatch(line))
    return separator == b"=" and (not line or line.endswith(b"\\n"))
