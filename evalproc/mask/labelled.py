"""Finds the secrets that only the words before them give away: labels, command options and cookies."""

import re
from collections.abc import Iterator

from evalproc.mask.appearance import is_stand_in, looks_generated, reads_as_words
from evalproc.mask.escapes import BACKSLASH
from evalproc.mask.finder import Finder, Hit, Pattern
from evalproc.mask.labels import ENDS_IN_A_NAME, LABEL_PATTERN, label_of, parts_of
from evalproc.mask.placeholders import PLACEHOLDER
from evalproc.mask.secrecy import UUID, is_random, is_secret
from evalproc.mask.values import Value, Values

_ESCAPED_BREAK = re.compile(rb"(\\[nr] *)+")
_ABOUT_AN_OPTION = re.compile(rb"(?i)pass(word)?|(option|flag|argument|parameter)s?|with|instead|that|when")
_NEXT_PAIR = re.compile(rb"""[\\"']{0,4}[A-Za-z_]+[\\"']{0,4}: """)
_MASKED_VALUE = re.compile(rb"""(\\*["']|)%b\1(?:\s|$|(?<=["'])[,}]["\\\s,\]])""" % PLACEHOLDER.pattern.encode())
# Such as the next key in JSON, which is too short for a secret.
_BEFORE_A_SHORT_WORD = re.compile(rb'CREDENTIAL_[0-9a-f]{6}\][\\"]*+[, ]++[\\"]*+(?!value)[\w/.-]{1,11}+\\*+"[:,\s]')
_STARTS_A_LIST = (b'["', b"['", b'[\\"')
_NEXT_ITEM = re.compile(
    rb"""[\\"']{0,4}+(?:,\s{0,40}+| )[\\"']{0,4}+([\w+/-]{12,}+=*+)(?=[\\"']*+(?:[,\s\]]|\.?$|\.\s))"""
)
_COOKIE = re.compile(rb"""[\w.-]=([^\s;"'\\]+)""")
_ENDS_THE_COOKIES = re.compile(rb'\n|",')
_LOOK_BACK = 40
_LONGEST_COOKIES = 4096


def _labelled(text: bytes, pattern: Pattern) -> Iterator[Hit]:
    """The placeholder of a credential is a label too, since a key's secret often follows its id."""
    values, at = Values(text), 0
    while match := pattern.first(text, at):
        [(label_start, at)] = match
        if _BEFORE_A_SHORT_WORD.match(text, label_start):
            at = label_start + 1
            continue
        name, suffix, link, is_loose = parts_of(text[label_start:at])
        at = label_start + len(name)  # the next label may begin inside this one
        start = at + len(suffix) + len(link)
        if _MASKED_VALUE.match(text, start):
            continue
        if text[start] == BACKSLASH and (line_break := _ESCAPED_BREAK.match(text, start)) and values.is_json:
            is_loose, link, start = True, link + line_break[0], line_break.end()
        if is_loose and link.startswith(b":") and _NEXT_PAIR.match(text, start):
            continue
        lead = text[label_start - _LOOK_BACK if label_start > _LOOK_BACK else 0 : label_start]
        label = label_of(lead, name, suffix, link, is_loose)
        if label.sort == "none":
            continue
        value = values.at(label_start, link, start + text.startswith(_STARTS_A_LIST, start))
        end = value.end
        if is_secret(label, lead, value, text[end : end + 5]):
            yield value.start, end, value.text
            if name == b"CREDENTIAL":
                for hit in _rest_of_list(text, end):
                    at = hit[1]
                    yield hit


def _rest_of_list(text: bytes, at: int) -> Iterator[Hit]:
    while (item := _NEXT_ITEM.match(text, at)) and is_random(item[1]) and not UUID.fullmatch(item[1]):
        at = item.end()
        yield item.start(1), at, item[1]


def names_a_secret(key: str, value: bytes) -> bool:
    """Whether an attribute of this name holds a secret in `value`."""
    found = re.search(ENDS_IN_A_NAME, key.encode(errors="replace")[-100:])
    if not found:
        return False
    lead = found.string[: found.start()]
    label = label_of(lead, found[1], found[2], b":", False)
    return label.sort != "none" and is_secret(label, lead, Value(0, 0, value, True), b"")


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
    Finder("CREDENTIAL", LABEL_PATTERN, _labelled, by_label=True, reads_escapes=True),
    Finder("CREDENTIAL", rf"({'|'.join(_PASSWORD_OPTIONS)})[^\s-]", _options, by_label=True, reads_escapes=True),
    Finder("CREDENTIAL", r"""(?i)\bcookie["']{0,4} ?[:=] ?""", _cookies, by_label=True),
)
