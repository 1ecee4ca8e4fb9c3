"""Finds the secrets that only the words before them give away: labels, command options and cookies."""

import re
from collections.abc import Iterator

from evalproc.mask.appearance import is_stand_in, looks_generated, reads_as_words
from evalproc.mask.escapes import BACKSLASH
from evalproc.mask.finder import Finder, Hit, Pattern
from evalproc.mask.labels import (
    ENDS_IN_A_NAME,
    LABEL_PATTERN,
    SHORTEST_OTHER,
    SHORTEST_PASSWORD,
    SHORTEST_TOKEN,
    label_of,
    parts_of,
)
from evalproc.mask.placeholders import PLACEHOLDER
from evalproc.mask.secrecy import UUID, is_random, is_secret
from evalproc.mask.values import AFTER_CLOSING, NEXT_SETTING, NO_VALUE, Value, Values, lies_within

_ABOUT_AN_OPTION = re.compile(rb"(?i)pass(word)?|(option|flag|argument|parameter)s?|with|instead|that|when")
_NEXT_PAIR = re.compile(rb"""[\\"']{0,4}[A-Za-z_]+[\\"']{0,4}: """)
_MASKED_VALUE = rb"""(\\*["']|)%b\1(?:\s|$|(?<=["'])[,}]["\\\s,\]])""" % PLACEHOLDER.pattern.encode()
_SHORT_VALUE = rb"""[^\s"'`\xe2]{0,%d}+(?:\s|$)|"[\w .-]{0,%d}+"[,}\]]*+(?:\s|(?<!")")"""
# By the length of the shortest secret: what is not worth reading, and does not count towards a crowd of labels.
_NO_SECRET = {
    shortest: re.compile(_MASKED_VALUE + b"|" + _SHORT_VALUE % (shortest - 1, shortest - 1))
    for shortest in (SHORTEST_PASSWORD, SHORTEST_TOKEN, SHORTEST_OTHER)
}
_CLOSING_TAG_BEFORE_A_TAG = re.compile(rb"(</[\w:.-]++>)(?=<(?!value>|string>|td>))")
_NO_LETTERS = re.sub(rb"[A-Za-z]", b"_", bytes(range(256)))
# A placeholder that is a whole value: in quotation marks, or before something that ends a value.
_WHOLE_VALUE = re.compile(
    rb"""\[CREDENTIAL_[0-9a-f]{6}\](?=
        (?<=(["']).{19}) \\*\1 (?:%b)
        | (?<=[\s:=>].{19}) (?: [.,;]?(?:\s|$|\\[nr]|\\*["'][\s,)}\]]) | %b )
    )"""
    % (AFTER_CLOSING, NEXT_SETTING.pattern),
    re.VERBOSE | re.DOTALL,
)
_UNMATCHABLE = b"\xff"  # no UTF-8, so no RE2 pattern matches it
# A placeholder that could label only a short word, such as the next key in JSON.
_BEFORE_A_SHORT_WORD = re.compile(
    rb"""CREDENTIAL(?=_0{6}\](?:[\\"]*+[, ]++[\\"]*+(?!value)[\w/.-]{1,11}+\\*+"[:,\s]|', '(?!value)\w{1,11}+': ))"""
)
_NEXT_ITEM = re.compile(
    rb"""[\\"']{0,4}+(?:,\s{0,40}+| )[\\"']{0,4}+([\w+/-]{12,}+=*+)(?=[\\"']*+(?:[,\s\]]|\.?$|\.\s))"""
)
_COOKIE = re.compile(rb"""=(?<=[\w.-]=)([^\s;"'\\]{12,})""")
_ENDS_THE_COOKIES = re.compile(rb'\n|",')
_LOOK_BACK = 40
_LONGEST_NAME_BY_CHANCE = 3
_LONGEST_LABEL = 200
_LONGEST_COOKIES = 4096


def _labelled(text: bytes, pattern: Pattern) -> Iterator[Hit]:
    """The placeholder of a credential is a label too, since a key's secret often follows its id."""
    values, searched, at, secret = Values(text), _without_dead_ends(text), 0, NO_VALUE
    hides_values = _UNMATCHABLE in searched

    def judge(value: Value) -> bool:
        return is_secret(label, lead, value, text)

    while span := pattern.first(searched, at):
        label_start, at = span
        name, suffix, link, is_loose, shortest = parts_of(searched[label_start:at])
        at = label_start + len(name)  # the next label may begin inside this one
        start = at + len(suffix) + len(link)
        if lies_within(start, secret):
            continue
        if text[start] == BACKSLASH and (line_break := values.escaped_break(start)):
            is_loose, link, start = True, link + line_break, start + len(line_break)
        if _NO_SECRET[shortest].match(text, start) or (is_loose and link[:1] == b":" and _NEXT_PAIR.match(text, start)):
            continue
        lead = text[label_start - _LOOK_BACK if label_start > _LOOK_BACK else 0 : label_start]
        label = label_of(lead, name, suffix, link, is_loose)
        if label.sort == "none":
            continue
        if hides_values and pattern.first(text, label_start) != span:
            continue  # with its value hidden, a part of the link was taken for one
        if is_loose and len(name) <= _LONGEST_NAME_BY_CHANCE and lead[-16:].isalnum() and is_random(lead[-16:]):
            continue  # a generated key that happens to end in `Pw`
        if value := values.secret(label_start, link, start, judge):
            secret = value if value.end > secret.end else secret
            yield value.start, value.end, value.text
            if value.end - at > _LONGEST_LABEL:
                at = value.end - _LONGEST_LABEL  # only a label at its end can have a value beyond it
            if name == b"CREDENTIAL":
                for hit in _rest_of_list(text, value.end):
                    at = hit[1]
                    yield hit


def _without_dead_ends(text: bytes) -> bytes:
    """The text at its own length, with those labels hidden that cannot lead to a secret."""
    pieces = _CLOSING_TAG_BEFORE_A_TAG.split(text)
    pieces[1::2] = [tag.translate(_NO_LETTERS) for tag in pieces[1::2]]
    # Placeholders get the same digits, which makes them one label to `parts_of` and its cache.
    text, masked = _WHOLE_VALUE.subn(_UNMATCHABLE + b"CREDENTIAL_000000]", b"".join(pieces))
    if not masked:
        return text
    for opening in (b'\\"', b'"', b"'"):
        text = text.replace(opening + _UNMATCHABLE, _UNMATCHABLE * (len(opening) + 1))
    return _BEFORE_A_SHORT_WORD.sub(_UNMATCHABLE * len(b"CREDENTIAL"), text)


def _rest_of_list(text: bytes, at: int) -> Iterator[Hit]:
    """The keys that follow the one that ends at `at`."""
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
    for start, end in _cookie_lines(text, pattern):
        for cookie in _COOKIE.finditer(text, start + 1, end):
            if looks_generated(cookie[1], 12) and not is_stand_in(cookie[1]) and not reads_as_words(cookie[1]):
                yield *cookie.span(1), cookie[1]


def _cookie_lines(text: bytes, pattern: Pattern) -> Iterator[tuple[int, int]]:
    """Those that overlap are joined, so that no text is read twice."""
    start = end = 0
    for _, after_label in pattern.spans(text):
        if after_label > end:
            yield start, end
            start = end = after_label
        limit = after_label + _LONGEST_COOKIES
        ending = _ENDS_THE_COOKIES.search(text, max(end - 1, start), limit)
        end = ending.start() if ending else limit
    yield start, end


def _options(text: bytes, pattern: Pattern) -> Iterator[Hit]:
    values, secret = Values(text), NO_VALUE
    for option, start in pattern.spans(text):
        start -= 1  # to the first byte of the value's first character
        while text[start] >> 6 == 0b10:
            start -= 1
        if lies_within(start, secret) or _NO_SECRET[SHORTEST_PASSWORD].match(text, start):
            continue
        if value := values.secret(option, b" ", start, _is_an_argument):
            secret = value
            yield value.start, value.end, value.text


def _is_an_argument(value: Value) -> bool:
    text = value.text
    return len(text) >= SHORTEST_PASSWORD and not is_stand_in(text) and not _ABOUT_AN_OPTION.fullmatch(text)


_ARGUMENTS = r"(?: [^\s|;&]+){0,10}?"
_PASSWORD_OPTIONS = (
    rf"(?:mysql\w*|mariadb){_ARGUMENTS} -p",
    rf"(?:sshpass|docker login|mongo(?:sh|dump|restore)?|sqlcmd){_ARGUMENTS} -[pP] ?",
    rf"redis-cli{_ARGUMENTS} -a ",
    r"""--password | (?:-u|--user) ["']?[a-zA-Z][\w.@-]*:""",
)

LABELLED = (
    Finder("CREDENTIAL", LABEL_PATTERN, _labelled, by_label=True, reads_escapes=True),
    Finder("CREDENTIAL", rf"(?:{'|'.join(_PASSWORD_OPTIONS)})[^\s-]", _options, by_label=True, reads_escapes=True),
    Finder("CREDENTIAL", r"""(?i)\bcookie["']{0,4} ?[:=] ?""", _cookies, by_label=True),
)
