"""Labels: a secret-like name and its link to a value, as in `DB_PASSWORD=` or `my password is `."""

import re
from functools import cache, lru_cache
from typing import Literal

from msgspec import Struct

from evalproc.mask.finder import Pattern, always_matching

SHORTEST_PASSWORD, SHORTEST_TOKEN, SHORTEST_OTHER = 4, 8, 12

_PASSWORD = (
    r"pass(?:word|wd|phrase|code|wort)?|pwd?|identified(?: with \w+)? by"
    r"|kennwort|senha|пароль|密码|mot de passe|contraseña"
)
_OTHER_SECRET = (
    r"secrets?|tokens?|keys?|psk|_pat|credentials?|creds|auth|authorization|salt|sig|signature|sess(?:ion)?_?id|pin|otp"
)
_SUFFIX = r"(?:[_.-][a-z0-9]{1,12}){0,4}\d?|(?-i:(?:[A-Z][a-z]{1,11}){1,2})|value|string|hash|base"
ENDS_IN_A_NAME = rf"(?i)({_PASSWORD}|{_OTHER_SECRET})({_SUFFIX})$".encode()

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
_NO_WORD = r"""[\\"'`]|[^\s=:]{0,24}?(?:\d|(?-i:[a-z][A-Z])|[!#$%&*+@^~])"""
_PASSWORD_WORD = re.compile(_PASSWORD, re.IGNORECASE)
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
_STARTS_A_COMPOUND = re.compile(rb"(\w[_.-]|require|store)$")
# With the separator after it and the character before it. Backwards, since a search for a text's end is slow.
_last_word_backwards = always_matching(rb"(?s)\n?+[ _.-]?+\d?+[A-Za-z]*+.?+")

_Sort = Literal["none", "pin", "session", "password", "token", "other"]


class Label(Struct, frozen=True, gc=False):
    """What a name and its link say of the value after them."""

    name: bytes  # its secret-like word
    last_letters: bytes  # the name's last, in both cases
    link: bytes
    sort: _Sort
    is_compound: bool  # DB_PASSWORD, dbPassword or DBPASS, and not bypass or monkey
    has_suffix: bool
    is_plain: bool  # the word itself, with a link that ordinary words do not have
    may_be_a_verb: bool
    is_beyond_doubt: bool  # it plainly announces a password or a token


def label_of(lead: bytes, name: bytes, suffix: bytes, link: bytes, is_loose: bool) -> Label:
    """`lead` is the text before the name."""
    return _label(_last_word_backwards(lead[::-1])[0], name, suffix, link, is_loose)


@lru_cache(1024)  # an export or a log repeats a few labels thousands of times
def _label(word_before_backwards: bytes, name: bytes, suffix: bytes, link: bytes, is_loose: bool) -> Label:
    word_before = word_before_backwards[::-1]
    word = name.lower().lstrip(b"_")
    word = word if word.endswith(b"ss") else word.removesuffix(b"s")
    is_camel = name[:1].isupper() and word_before[-1:].islower()
    is_run_together = name.isupper() and word_before[-1:].isupper() and link == b"="
    is_compound = bool(is_camel or is_run_together or name[:1] == b"_" or _STARTS_A_COMPOUND.search(word_before))
    is_strong = _STRONG_KEY.search(word_before)
    follows_a_letter = word_before[-1:].isalpha() and not word_before.endswith((b"\\n", b"\\r", b"\\t"))
    ends_a_word = follows_a_letter and len(word) < 5 and not is_compound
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
    is_plain = not (is_loose or suffix)
    is_beyond_doubt = is_plain and sort in ("password", "token") and not may_be_a_verb
    last_letters = name[-1:].lower() + name[-1:].upper()
    return Label(name, last_letters, link, sort, is_compound, bool(suffix), is_plain, may_be_a_verb, is_beyond_doubt)


@lru_cache(2048)
def parts_of(candidate: bytes) -> tuple[bytes, bytes, bytes, bool, int]:
    """Its name, suffix and link, whether the link is a loose one, and the length of its shortest secret."""
    name, suffix, link, loose_link = _with_groups().groups(candidate)
    word = name.lower()
    if _PASSWORD_WORD.fullmatch(name.decode()):
        shortest = SHORTEST_PASSWORD if (link and not suffix) or loose_link in (b" ", b"(") else SHORTEST_TOKEN
    elif word.startswith((b"secret", b"pin", b"otp")):
        shortest = SHORTEST_PASSWORD
    else:
        shortest = SHORTEST_TOKEN if word.startswith((b"token", b"key")) else SHORTEST_OTHER
    return name, suffix, link or loose_link, not link, shortest


@cache
def _with_groups() -> Pattern:
    return Pattern(_label_pattern("("))


def _label_pattern(group: str) -> str:
    """`group` opens each of the parts."""
    name = f"{group}{_PASSWORD}|{_OTHER_SECRET}){group}{_SUFFIX})"
    return rf"(?i){name}(?:{group}{'|'.join(_LINKS)})\S|{group}{_LOOSE_LINK})(?:{_NO_WORD}))"


LABEL_PATTERN = _label_pattern("(?:")
