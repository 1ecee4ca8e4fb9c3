"""Finds the secrets that only the words before them give away: labels, command options and cookies."""

import re
from collections.abc import Iterator

from evalproc.mask.appearance import is_stand_in, looks_generated, reads_as_words
from evalproc.mask.escapes import BACKSLASH
from evalproc.mask.finder import Finder, Hit, Pattern
from evalproc.mask.labels import ENDS_IN_A_NAME, LABEL_PATTERN, label_of, parts_of
from evalproc.mask.placeholders import PLACEHOLDER
from evalproc.mask.secrecy import UUID, is_random, is_secret
from evalproc.mask.values import NO_VALUE, Value, Values, lies_within

_ESCAPED_BREAK = re.compile(rb"(\\[nr] *)+")
_ABOUT_AN_OPTION = re.compile(rb"(?i)pass(word)?|(option|flag|argument|parameter)s?|with|instead|that|when")
_IN_A_CLOSING_TAG = re.compile(rb"</[\w:.-]*+$")
_NEXT_PAIR = re.compile(rb"""[\\"']{0,4}[A-Za-z_]+[\\"']{0,4}: """)
_MASKED_VALUE = rb"""(\\*["']|)%b\1(?:\s|$|(?<=["'])[,}]["\\\s,\]])""" % PLACEHOLDER.pattern.encode()
_SHORT_VALUE = rb"""[^\s"'`\xe2]{0,%d}+(?:\s|$)|"[\w .-]{0,%d}+"[,}\]]*+(?:\s|(?<!")")"""
_NO_SECRET = {
    shortest: re.compile(_MASKED_VALUE + b"|" + _SHORT_VALUE % (shortest - 1, shortest - 1)) for shortest in (4, 8, 12)
}
# A placeholder that is a whole value, and one that labels only a short word, such as the next key in JSON.
_WHOLE_VALUE = re.compile(
    rb"""\[CREDENTIAL(?=_[0-9a-f]{6}\](?:
        (?<=[\s:=].{19}) (?:\s|$|[,;.][ ]|\\n[ -]*+[\w.]++(?:=|:[ ])|&[a-z_]{2,20}=\w)
        | (?<=>.{19}) </\w+>
        | (?<=(["']).{19}) \\*\1 (?:\s|$|[,}][\\"'\s,\]])
    ))""",
    re.VERBOSE | re.DOTALL,
)
_BEFORE_A_SHORT_WORD = re.compile(
    rb"""CREDENTIAL(?=_[0-9a-f]{6}\](?:[\\"]*+[, ]++[\\"]*+(?!value)[\w/.-]{1,11}+\\*+"[:,\s]"""
    rb"""|', '(?!value)\w{1,11}+': ))"""
)
_STARTS_A_LIST = (b'["', b"['", b'[\\"')
_NEXT_ITEM = re.compile(
    rb"""[\\"']{0,4}+(?:,\s{0,40}+| )[\\"']{0,4}+([\w+/-]{12,}+=*+)(?=[\\"']*+(?:[,\s\]]|\.?$|\.\s))"""
)
_COOKIE = re.compile(rb"""=(?<=[\w.-]=)([^\s;"'\\]{12,})""")
_ENDS_THE_COOKIES = re.compile(rb'\n|",')
_LOOK_BACK = 40
_BY_CHANCE = 3  # letters
_LONGEST_LABEL = 200
_LONGEST_COOKIES = 4096


def _labelled(text: bytes, pattern: Pattern) -> Iterator[Hit]:
    """The placeholder of a credential is a label too, since a key's secret often follows its id."""
    values, unsettled, at, secret = Values(text), _without_settled_values(text), 0, NO_VALUE

    def judge(value: Value) -> bool:
        return is_secret(label, lead, value, text[value.end : value.end + 5])

    while match := pattern.first(unsettled, at):
        label_start, at = match
        name, suffix, link, is_loose, shortest = parts_of(text[label_start:at])
        at = label_start + len(name)  # the next label may begin inside this one
        start = at + len(suffix) + len(link)
        if lies_within(start, secret):
            continue
        if text[start] == BACKSLASH and (line_break := _ESCAPED_BREAK.match(text, start)) and values.is_json:
            is_loose, link, start = True, link + line_break[0], line_break.end()
        if _NO_SECRET[shortest].match(text, start) or (is_loose and link[:1] == b":" and _NEXT_PAIR.match(text, start)):
            continue
        lead = text[label_start - _LOOK_BACK if label_start > _LOOK_BACK else 0 : label_start]
        label = label_of(lead, name, suffix, link, is_loose)
        if label.sort == "none" or (link == b">" and text.startswith(b"<", start) and _IN_A_CLOSING_TAG.search(lead)):
            continue
        if unsettled is not text and pattern.first(text, label_start) != match:
            continue  # with its value hidden, a part of the link was taken for one
        if is_loose and len(name) <= _BY_CHANCE and lead[-16:].isalnum() and is_random(lead[-16:]):
            continue  # a generated key that happens to end in `Pw`
        if value := values.secret(label_start, link, start + text.startswith(_STARTS_A_LIST, start), judge):
            secret = value if value.end > secret.end else secret
            yield value.start, value.end, value.text
            if value.end - at > _LONGEST_LABEL:
                at = value.end - _LONGEST_LABEL
            if name == b"CREDENTIAL":
                for hit in _rest_of_list(text, value.end):
                    at = hit[1]
                    yield hit


def _without_settled_values(text: bytes) -> bytes:
    """The text with a byte that no pattern matches where an earlier pass has left nothing to do."""
    if b"[CREDENTIAL_" not in text:
        return text
    text = _WHOLE_VALUE.sub(b"\xffCREDENTIAL", text)
    for opening in (b'\\"', b'"', b"'"):
        text = text.replace(opening + b"\xff", b"\xff" * (len(opening) + 1))
    return _BEFORE_A_SHORT_WORD.sub(b"\xffREDENTIAL", text)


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
        if lies_within(start, secret) or _NO_SECRET[4].match(text, start):
            continue
        if value := values.secret(option, b" ", start, _is_an_argument):
            secret = value
            yield value.start, value.end, value.text


def _is_an_argument(value: Value) -> bool:
    return len(value.text) >= 4 and not is_stand_in(value.text) and not _ABOUT_AN_OPTION.fullmatch(value.text)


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
