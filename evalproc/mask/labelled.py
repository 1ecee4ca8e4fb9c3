"""Secrets that only their name gives away: a secret-like name, a separator, and a value that is no code or prose."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from evalproc.mask.appearance import IDENTIFIER, is_code, is_expression, is_stand_in, looks_generated, reads_as_words
from evalproc.mask.finder import Finder, Hit, Match, after, before
from evalproc.mask.values import Value, is_json, value_at

_PASSWORD = (
    r"pass(?:word|wd|phrase|code|wort)?|pwd?|identified(?: with \w+)? by"
    r"|kennwort|senha|пароль|密码|mot de passe|contraseña"
)
_OTHER_SECRET = (
    r"secrets?|tokens?|keys?|psk|_pat|credentials?|creds|auth|authorization|salt|sig|signature|sess(?:ion)?_?id|pin|otp"
)
_SUFFIX = r"(?:[_.-][a-z0-9]{1,12}){0,4}\d?|(?-i:(?:[A-Z][a-z]{1,11}){1,2})|value|string|hash|base"
_NAME = rf"({_PASSWORD}|{_OTHER_SECRET})({_SUFFIX})"

_SPACE = r"(?:[ \t]|\\t)"
_BREAK = r"(?:\s|\\[nrt])"
_CLOSED = r"""(?: \(\w{1,20}\))?[\\"'`*\])]{0,8}"""
_TYPE = r"(?:(?: ?:)? ?(?:optional\[)?&?(?:secret)?(?:str|string|bytes|text|any)(?:[\]?]| \| \w+)?|\[\])"
_LINKS = (
    rf"""{_CLOSED},?{_BREAK}{{1,40}}[\\"']{{0,4}}value[\\"']{{0,4}} ?[:=] ?""",  # a name and its value, as a pair
    r"""[\\"']{1,4},[\\"']{1,4}value[\\"']{1,4}:""",
    rf"""(?:[\\"']{{1,4}}| \w+="[^"]*")?>(?:{_BREAK}{{0,40}}<(?:value|string)>)?""",
    rf"</(?:key|name|td|th)>{_BREAK}{{0,40}}<(?:value|string|td)>",
    rf"{_CLOSED}{_TYPE}?{_SPACE}{{0,40}}(?::=|=>|\?=|={{2,3}} |[:=]|：|->|<-|→|%3D)"
    rf"""(?:\*\* |</\w+>| ?\{{[\\"' ]{{0,4}}value[\\"']{{0,4}}:)?{_SPACE}{{0,40}}""",
    r"(?: (?:for|to|on|of) (?:[\w@.-]+ ){0,2}[\w@.-]+)?"
    r"(?: (?:is|was|ist|est|es|(?:has been |was )?(?:(?:re)?set|changed) to)(?: now)?:?|:| to) (?:\*\*)?",
)
# These also stand between ordinary words, so what follows must look like no word.
_LOOSE_LINK = (
    rf"""{_CLOSED}(?:{_SPACE}{{1,40}}(?:[|–—-]{_SPACE}{{1,40}})?|[,|] ?|\(|[:=](?: [|>]-?)?{_BREAK}{{1,40}})"""
)
_NO_WORD = r"""[\\"'`]|[^\s=:]{0,24}(?:\d|(?-i:[a-z][A-Z])|[!#$%&*+@^~])"""

_ESCAPED_BREAK = re.compile(rb"(\\[nr] *)+")
_ABOUT_AN_OPTION = re.compile(rb"(?i)pass(word)?|(option|flag|argument|parameter)s?|with|instead|that|when")
_PASSWORD_WORD = re.compile(_PASSWORD, re.IGNORECASE)
_ENDS_A_CLAUSE = re.compile(rb"""[.,;!]|\s*$|[\r\n]|\\[rn]|"[,}\]]| and |</""")
_NEXT_PAIR = re.compile(rb"""[\\"']{0,4}[A-Za-z_]+[\\"']{0,4}: """)
_STRONG_KEY = re.compile(
    rb"(?i)(api|access|secret|private|account|auth|license|subscription|master|signing|encryption)[ _.-]?$"
)
# What makes a name no secret's, by the word that follows.
_NO_SECRET_BEFORE = {
    word: re.compile(rb"(?:\b|_|(?<=[a-z])(?=[A-Z]))(?i:%b)[ _.-]?$" % before)
    for word, before in {
        b"token": rb"page|next|sync|continuation|cursor|max|idempotency",
        b"key": rb"primary|foreign|sort|partition|cache|idempotency|public|pub|object|s3|file|row|issue|project"
        rb"|translation|dedupe?|lookup|routing|unique",
        b"pass": rb"boarding",
        b"signature": rb"method|function|type",
    }.items()
}
_NO_SECRET_AFTER = re.compile(
    rb"(?i)(?<![a-z])(file|path|dir|ur[il]|endpoint|len(gth)?|size|policy|rules?|name|ids?|type|hint|expir\w*|count|limit"
    rb"|min|max|at|date|time|ttl|label|field|header|prefix|format|version|mode|method|usage|error|rate|arn|regex"
    rb"|pattern|user(name)?|host|port|provider|alg(orithm)?|py|js|ts|txt|html?|json|ya?ml|pem|com|org|net|io)\d*$"
)
_CAPTION = re.compile(rb"(?i)[a-z ]{0,30}\bpassword\b[a-z .:]{0,60}|string")
_NAMES_A_SECRET = re.compile(rb"(?i)[a-z _-]{0,30}(pass|pwd|secret|token|key)[a-z _-]{0,30}$")
_WORDS = re.compile(rb"[A-Z]?[a-z\x80-\xff]+([-'/][a-z]+)*$|[A-Z]+$|\d{1,3}[-+][\w-]*$")
# What is said about a password rather than given as one.
_DESCRIPTION = re.compile(
    rb"(?i)([a-z-]+(ed|ing|ly|ble|ive|ous|ful|less|ent|ant|al)|(in)?(correct|valid|secure)|wrong|right|weak|strong"
    rb"|safe|unsafe|short|long|lost|gone|stolen|forgotten|broken|empty|blank|fine|good|okay|same|reset|private"
    rb"|unique|simple|easy|hard|known|unknown|string|text|bytes|secret|stuck|ready|there|here|what|below|above"
    rb"|yours|mine|mandatory|necessary|important|enough|over|now|again|complex|common|random"
    rb"|out-of-date|temporary|\w*char\(\d+\)?|\d+%|(sha|aes|utf|base)-?\w+)$"
)
_DATE_OR_MEASURE = re.compile(rb"[\d\W]*|\d{4}-\d\d-\d\d.*|v?\d+(\.\d+)+.*|\W*\d[\d.,]*-?(?:[a-z]{1,12}|[A-Z]{1,3})\W*")
_UUID = re.compile(rb"(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")


class _Label(NamedTuple):
    lead: bytes  # what stands before its secret-like word
    name: bytes  # that word
    suffix: bytes
    link: bytes
    is_loose: bool = False

    @property
    def word(self) -> bytes:
        word = self.name.lower().lstrip(b"_")
        return word if word.endswith(b"ss") else word.removesuffix(b"s")

    @property
    def is_compound(self) -> bool:
        """DB_PASSWORD, dbPassword or DBPASS, and not bypass or monkey."""
        lead, name = self.lead, self.name
        is_camel = name[:1].isupper() and lead[-1:].islower()
        is_run_together = name.isupper() and lead[-1:].isupper() and self.link == b"="
        return bool(is_camel or is_run_together or name[:1] == b"_" or re.search(rb"(\w[_.-]|require|store)$", lead))


def _is_password(label: _Label, value: Value, rest: bytes) -> bool:
    """`rest` is the text that follows the value."""
    text, link = value.text, label.link
    if value.is_quoted:
        return not _CAPTION.fullmatch(text)
    if link == b"=" and not rest.startswith((b",", b")")):  # a setting or a URL, not a keyword argument
        return not is_expression(text)
    if _DESCRIPTION.match(text) and not looks_generated(text, 12) and not re.search(rb"-[A-Z][a-z]", text):
        return False
    if _is_setting(label, rest) and not is_expression(text):
        return label.name.isupper() or not (IDENTIFIER.fullmatch(text) or re.fullmatch(rb"(?:[A-Z][a-z]+){2,}", text))
    if is_code(text) or _NAMES_A_SECRET.match(text):
        return False
    if not _WORDS.match(text) or looks_generated(text):
        return True
    return b"=" not in link and link != b" to " and bool(_ENDS_A_CLAUSE.match(rest))


def _is_setting(label: _Label, rest: bytes) -> bool:
    """Whether the label and its value have a line to themselves, as in YAML or an INI file."""
    starts_line = re.search(
        rb"(?:^|\n|\\n)(?:[ \t-]*[\w-]*)\Z" if b":" in label.link else rb"(?:^|\n|\\n)\Z", label.lead
    )
    return bool(starts_line and label.link.strip() in (b":", b"=") and re.match(rb"$|[\r\n]|\\[rn]", rest))


def _names_no_secret(label: _Label) -> bool:
    lead, word = label.lead, label.word
    ends_a_word = lead[-1:].isalpha() and len(word) < 5 and not (label.is_compound or lead.endswith(b"\\n"))
    qualified = word in _NO_SECRET_BEFORE and _NO_SECRET_BEFORE[word].search(lead) and not lead.endswith(b"_PAGE_")
    return bool((ends_a_word and not _STRONG_KEY.search(lead)) or qualified or _NO_SECRET_AFTER.search(label.suffix))


def _is_secret(label: _Label, value: Value, rest: bytes) -> bool:
    text, word, link = value.text, label.word, label.link
    if len(text) < 4 or is_stand_in(text) or _names_no_secret(label):
        return False
    if not value.is_quoted and (label.lead + label.name).lower().endswith(text.lower()[-len(label.name) - 8 :]):
        return False  # password=password
    is_plain = not (label.is_loose or label.suffix)
    if word in (b"pin", b"otp"):
        return is_plain and text.isdigit() and len(text) <= 8
    if word.startswith(b"sess"):
        return link == b"=" and not value.is_quoted and looks_generated(text, 16)
    if _PASSWORD_WORD.fullmatch(label.name.decode()):
        is_quoted_value = value.is_quoted and b" to" not in link
        is_verb = word in (b"pass", b"pw") and not (label.is_compound or is_quoted_value or link == b"=")
        is_argument = value.is_quoted and link in (b" ", b"(") and (label.name.isupper() or label.is_compound)
        if (is_argument and not label.suffix) or (is_plain and not is_verb):
            return _is_password(label, value, rest)
        return looks_generated(text) and not _DATE_OR_MEASURE.fullmatch(text) and not _DESCRIPTION.match(text)
    if word in (b"secret", b"token") or (word == b"key" and _STRONG_KEY.search(label.lead)):
        if is_plain and not text.isdigit():
            is_chosen = label.name.lower() == b"secret" and label.is_compound  # by a person, as a password is
            return looks_generated(text) or (is_chosen and _is_password(label, value, rest))
    elif not label.is_compound and (_UUID.fullmatch(text) or re.fullmatch(rb".*/.*\.\w{2,4}", text)):
        return False  # the key of a record or a file
    return looks_generated(text, 12) and not reads_as_words(text) and not _DATE_OR_MEASURE.fullmatch(text)


def _labelled(match: Match) -> Iterator[Hit]:
    data, loose = match.string, match[3] is None
    link, start = match[4 if loose else 3], match.end(4 if loose else 3)
    if (line_break := _ESCAPED_BREAK.match(data, start)) and is_json(data):
        loose, link, start = True, link + line_break[0], line_break.end()
    if loose and link.startswith(b":") and _NEXT_PAIR.match(data, start):
        return
    if data.startswith((b'["', b"['", b'[\\"'), start):  # the first of a list
        start += 1
    value = value_at(data, match.start(), link, start)
    end = value.end
    if _is_secret(_Label(before(match, 40), match[1], match[2], link, loose), value, data[end : end + 5]):
        yield value.start, end, value.text


def names_a_secret(key: str, value: bytes) -> bool:
    """Whether an attribute of this name holds a secret in `value`."""
    found = re.search(f"(?i){_NAME}$".encode(), key.encode(errors="replace")[-100:])
    if not found:
        return False
    return _is_secret(_Label(found.string[: found.start()], found[1], found[2], b":"), Value(0, 0, value, True), b"")


def _cookies(match: Match) -> Iterator[Hit]:
    for cookie in re.finditer(rb"""[\w.-]=([^\s;"'\\]+)""", after(match, 4096).partition(b"\n")[0].partition(b'",')[0]):
        if looks_generated(cookie[1], 12) and not reads_as_words(cookie[1]) and not is_stand_in(cookie[1]):
            yield match.end() + cookie.start(1), match.end() + cookie.end(1), cookie[1]


def _option(match: Match) -> Iterator[Hit]:
    value = value_at(match.string, match.start(), b" ", match.end(1))
    if len(value.text) >= 4 and not is_stand_in(value.text) and not _ABOUT_AN_OPTION.fullmatch(value.text):
        yield value.start, value.end, value.text


_ARGUMENTS = r"(?: [^\s|;&]+){0,10}?"
_PASSWORD_OPTIONS = (
    rf"(?:mysql\w*|mariadb){_ARGUMENTS} -p",
    rf"(?:sshpass|docker login|mongo(?:sh|dump|restore)?|sqlcmd){_ARGUMENTS} -[pP] ?",
    rf"redis-cli{_ARGUMENTS} -a ",
    r"""--password | (?:-u|--user) ["']?[a-zA-Z][\w.@-]*:""",
)

LABELLED = (
    Finder(
        "CREDENTIAL",
        rf"(?i){_NAME}(?:({'|'.join(_LINKS)})\S|({_LOOSE_LINK})(?:{_NO_WORD}))",
        _labelled,
        by_label=True,
        reads_escapes=True,
        overlaps=True,
    ),
    Finder("CREDENTIAL", rf"({'|'.join(_PASSWORD_OPTIONS)})[^\s-]", _option, by_label=True, reads_escapes=True),
    Finder("CREDENTIAL", r"""(?i)\bcookie["']{0,4} ?[:=] ?""", _cookies),
)
