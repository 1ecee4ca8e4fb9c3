"""Secrets that only their name gives away: a secret-like name, a separator, and a value that is no code or prose."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Literal

from msgspec import Struct

from evalproc.mask.appearance import IDENTIFIER, is_code, is_expression, is_stand_in, looks_generated, reads_as_words
from evalproc.mask.escapes import BACKSLASH
from evalproc.mask.finder import Finder, Hit, Pattern
from evalproc.mask.placeholders import PLACEHOLDER
from evalproc.mask.values import Value, Values

_PASSWORD = (
    r"pass(?:word|wd|phrase|code|wort)?|pwd?|identified(?: with \w+)? by"
    r"|kennwort|senha|пароль|密码|mot de passe|contraseña"
)
_OTHER_SECRET = (
    r"secrets?|tokens?|keys?|psk|_pat|credentials?|creds|auth|authorization|salt|sig|signature|sess(?:ion)?_?id|pin|otp"
)
_SUFFIX = r"(?:[_.-][a-z0-9]{1,12}){0,4}\d?|(?-i:(?:[A-Z][a-z]{1,11}){1,2})|value|string|hash|base"
_ENDS_IN_A_NAME = rf"(?i)({_PASSWORD}|{_OTHER_SECRET})({_SUFFIX})$".encode()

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
_OPTION = re.compile(rb"--[a-z]|[a-z]+(?:[_.][a-z]+)*=[^=]")
_FILE = re.compile(rb".*/.*\.\w{2,4}")
_CLASS_NAME = re.compile(rb"(?:[A-Z][a-z]+){2,}")
_CAPITALISED_PART = re.compile(rb"-[A-Z][a-z]")
_STARTS_A_COMPOUND = re.compile(rb"(\w[_.-]|require|store)$")
_STARTS_A_YAML_LINE = re.compile(rb"(?:.*\\n)?[ \t-]*+[\w-]*+")
_LINE_ENDS = (b"\r", b"\n", b"\\r", b"\\n")
_LAST_WORD_BACKWARDS = re.compile(rb"\n?[ _.-]?[A-Za-z]*+.?", re.DOTALL)
_MASKED_VALUE = re.compile(rb"""(\\*["']|)%b\1(?:\s|$|(?<=["'])[,}]["\\\s,\]])""" % PLACEHOLDER.pattern.encode())
_BEFORE_A_SHORT_WORD = re.compile(rb'CREDENTIAL_[0-9a-f]{6}\][\\"]*+[, ]++[\\"]*+(?!value)[\w/.-]{1,11}+\\*+"[:,\s]')
_STARTS_A_LIST = (b'["', b"['", b'[\\"')
_NEXT_ITEM = re.compile(
    rb"""[\\"']{0,4}+(?:,\s{0,40}+| )[\\"']{0,4}+([\w+/-]{12,}+=*+)(?=[\\"']*+(?:[,\s\]]|\.?$|\.\s))"""
)
_COOKIE = re.compile(rb"""[\w.-]=([^\s;"'\\]+)""")
_ENDS_THE_COOKIES = re.compile(rb'\n|",')
_LOOK_BACK = 40
_LONGEST_COOKIES = 4096

_Sort = Literal["none", "pin", "session", "password", "token", "other"]


class _Label(Struct, frozen=True, gc=False):
    """What a name and its link say of the value after them."""

    name: bytes  # its secret-like word
    link: bytes
    sort: _Sort
    is_compound: bool  # DB_PASSWORD, dbPassword or DBPASS, and not bypass or monkey
    has_suffix: bool
    is_plain: bool  # the word itself, with a link that ordinary words do not have
    may_be_a_verb: bool


@lru_cache(1024)  # an export or a log repeats a few labels thousands of times
def _label(word_before: bytes, name: bytes, suffix: bytes, link: bytes, is_loose: bool) -> _Label:
    word = name.lower().lstrip(b"_")
    word = word if word.endswith(b"ss") else word.removesuffix(b"s")
    is_camel = name[:1].isupper() and word_before[-1:].islower()
    is_run_together = name.isupper() and word_before[-1:].isupper() and link == b"="
    is_compound = bool(is_camel or is_run_together or name[:1] == b"_" or _STARTS_A_COMPOUND.search(word_before))
    is_strong = _STRONG_KEY.search(word_before)
    ends_a_word = word_before[-1:].isalpha() and len(word) < 5 and not (is_compound or word_before.endswith(b"\\n"))
    qualifier = _NO_SECRET_BEFORE.get(word)
    is_qualified = qualifier and qualifier.search(word_before) and not word_before.endswith(b"_PAGE_")
    sort: _Sort
    if (ends_a_word and not is_strong) or is_qualified or _NO_SECRET_AFTER.search(suffix):
        sort = "none"
    elif word in (b"pin", b"otp"):
        sort = "pin"
    elif word.startswith(b"sess"):
        sort = "session"
    elif _PASSWORD_WORD.fullmatch(name.decode()):
        sort = "password"
    else:
        sort = "token" if word in (b"secret", b"token") or (word == b"key" and is_strong) else "other"
    may_be_a_verb = word in (b"pass", b"pw") and not is_compound and link != b"="
    return _Label(name, link, sort, is_compound, bool(suffix), not (is_loose or suffix), may_be_a_verb)


def _last_word(lead: bytes) -> bytes:
    """With the character before it and the separator after it."""
    found = _LAST_WORD_BACKWARDS.match(lead[::-1])
    return found[0][::-1] if found else b""


def _is_secret(label: _Label, lead: bytes, value: Value, rest: bytes) -> bool:
    """`lead` is the text before the label's name, and `rest` the text after the value."""
    text, link = value.text, label.link
    if len(text) < 4 or is_stand_in(text):
        return False
    if not value.is_quoted and (lead + label.name).lower().endswith(text[-len(label.name) - 8 :].lower()):
        return False  # password=password
    if label.sort == "password":
        is_verb = label.may_be_a_verb and not (value.is_quoted and b" to" not in link)
        if label.may_be_a_verb and link == b" " and _OPTION.match(text):
            return False  # Pass `max_retries=3`
        is_argument = value.is_quoted and link in (b" ", b"(") and (label.name.isupper() or label.is_compound)
        if (is_argument and not label.has_suffix) or (label.is_plain and not is_verb):
            return _is_password(label, lead, value, rest)
        return looks_generated(text) and not _DATE_OR_MEASURE.fullmatch(text) and not _DESCRIPTION.match(text)
    if label.sort == "token":
        if label.is_plain and not text.isdigit():
            is_chosen = label.is_compound and label.name.lower() == b"secret"  # by a person, as a password is
            return looks_generated(text) or (is_chosen and _is_password(label, lead, value, rest))
    elif label.sort == "pin":
        return label.is_plain and text.isdigit() and len(text) <= 8
    elif label.sort == "session":
        return link == b"=" and not value.is_quoted and looks_generated(text, 16)
    elif not label.is_compound and (_UUID.fullmatch(text) or _FILE.fullmatch(text)):
        return False  # the key of a record or a file
    return _is_random(text)


def _is_random(text: bytes) -> bool:
    return looks_generated(text, 12) and not reads_as_words(text) and not _DATE_OR_MEASURE.fullmatch(text)


def _is_password(label: _Label, lead: bytes, value: Value, rest: bytes) -> bool:
    text, link = value.text, label.link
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


def _labelled(text: bytes, pattern: Pattern) -> Iterator[Hit]:
    """The placeholder of a credential is a label too, since a key's secret often follows its id."""
    values, at = Values(text), 0
    while match := pattern.first(text, at):
        [(label_start, at)] = match
        if _BEFORE_A_SHORT_WORD.match(text, label_start):
            at = label_start + 1
            continue
        name, suffix, link, is_loose = _parts(text[label_start:at])
        at = label_start + len(name)  # the next label may begin inside this one
        start = at + len(suffix) + len(link)
        if _MASKED_VALUE.match(text, start):
            continue
        if text[start] == BACKSLASH and (line_break := _ESCAPED_BREAK.match(text, start)) and values.is_json:
            is_loose, link, start = True, link + line_break[0], line_break.end()
        if is_loose and link.startswith(b":") and _NEXT_PAIR.match(text, start):
            continue
        lead = text[label_start - _LOOK_BACK if label_start > _LOOK_BACK else 0 : label_start]
        label = _label(_last_word(lead), name, suffix, link, is_loose)
        if label.sort == "none":
            continue
        value = values.at(label_start, link, start + text.startswith(_STARTS_A_LIST, start))
        end = value.end
        if _is_secret(label, lead, value, text[end : end + 5]):
            yield value.start, end, value.text
            if name == b"CREDENTIAL":
                for hit in _rest_of_list(text, end):
                    at = hit[1]
                    yield hit


def _rest_of_list(text: bytes, at: int) -> Iterator[Hit]:
    while (item := _NEXT_ITEM.match(text, at)) and _is_random(item[1]) and not _UUID.fullmatch(item[1]):
        at = item.end()
        yield item.start(1), at, item[1]


@lru_cache(2048)
def _parts(candidate: bytes) -> tuple[bytes, bytes, bytes, bool]:
    """Its name, suffix and link, and whether the link is a loose one."""
    match = _with_groups().first(candidate)
    assert match
    name, suffix, link, loose_link = (candidate[start:end] for start, end in match[1:])
    return name, suffix, link or loose_link, not link


@cache
def _with_groups() -> Pattern:
    return Pattern(_label_pattern("("))


def _label_pattern(group: str) -> str:
    """`group` opens each of the parts."""
    name = f"{group}{_PASSWORD}|{_OTHER_SECRET}){group}{_SUFFIX})"
    return rf"(?i){name}(?:{group}{'|'.join(_LINKS)})\S|{group}{_LOOSE_LINK})(?:{_NO_WORD}))"


def names_a_secret(key: str, value: bytes) -> bool:
    """Whether an attribute of this name holds a secret in `value`."""
    found = re.search(_ENDS_IN_A_NAME, key.encode(errors="replace")[-100:])
    if not found:
        return False
    lead = found.string[: found.start()]
    label = _label(_last_word(lead), found[1], found[2], b":", False)
    return label.sort != "none" and _is_secret(label, lead, Value(0, 0, value, True), b"")


def _cookies(text: bytes, pattern: Pattern) -> Iterator[Hit]:
    for [(_, start)] in pattern.matches(text):
        ending = _ENDS_THE_COOKIES.search(text, start, start + _LONGEST_COOKIES)
        for cookie in _COOKIE.finditer(text, start, ending.start() if ending else start + _LONGEST_COOKIES):
            if looks_generated(cookie[1], 12) and not is_stand_in(cookie[1]) and not reads_as_words(cookie[1]):
                yield *cookie.span(1), cookie[1]


def _options(text: bytes, pattern: Pattern) -> Iterator[Hit]:
    values = Values(text)
    for _, (start, end) in pattern.matches(text):
        value = values.at(start, b" ", end)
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
    Finder("CREDENTIAL", _label_pattern("(?:"), _labelled, by_label=True, reads_escapes=True),
    Finder("CREDENTIAL", rf"({'|'.join(_PASSWORD_OPTIONS)})[^\s-]", _options, by_label=True, reads_escapes=True),
    Finder("CREDENTIAL", r"""(?i)\bcookie["']{0,4} ?[:=] ?""", _cookies, by_label=True),
)
