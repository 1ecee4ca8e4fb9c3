"""Secrets that only their name gives away: a secret-like name, a separator, and a value that is no code or prose."""

import re
from collections.abc import Iterator

from evalproc.mask.finder import Finder, Hit, Match, after, before
from evalproc.mask.values import Value, is_json, value_at

_PASSWORD = r"pass(?:word|wd|phrase|code|wort)?|pwd?|kennwort|senha|mot de passe|contraseña|identified(?: with \w+)? by"
_OTHER_SECRET = r"secret|token|key|credentials?|creds|auth|authorization|salt|sig|signature|sess(?:ion)?_?id|pin|otp"
_NAME = rf"({_PASSWORD}|{_OTHER_SECRET})((?:[_.-][a-z0-9]{{1,12}}){{0,2}}\d?|value|string|hash|base)"

_SPACE = r"(?:[ \t]|\\t)"
_BREAK = r"(?:\s|\\[nrt])"
_CLOSED = r"""[\\"'`*\])]{0,8}"""
_TYPE = r"(?:(?: ?:)? ?(?:optional\[)?&?(?:secret)?(?:str|string|bytes|text|any)(?:[\]?]| \| \w+)?|\[\])"
_LINKS = (
    rf"""{_CLOSED},?{_BREAK}{{1,40}}[\\"']{{0,4}}value[\\"']{{0,4}} ?[:=] ?""",  # a name and its value, as a pair
    r"""[\\"']{1,4},[\\"']{1,4}value[\\"']{1,4}:""",
    rf"""(?:[\\"']{{1,4}}| \w+="[^"]*")?>(?:{_BREAK}{{0,40}}<(?:value|string)>)?""",
    rf"</(?:key|name|td|th)>{_BREAK}{{0,40}}<(?:value|string|td)>",
    rf"{_CLOSED}{_TYPE}?{_SPACE}{{0,40}}(?::=|=>|\?=|[:=]|：|->|<-|→|%3D)(?:\*\* |</\w+>)?{_SPACE}{{0,40}}",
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
_NEXT_PAIR = re.compile(rb"""[\\"']{0,4}[A-Za-z_]+[\\"']{0,4}: """)
_STRONG_KEY = re.compile(
    rb"(?i)(api|access|secret|private|account|auth|license|subscription|master|signing|encryption)[ _.-]?$"
)
_NO_SECRET_BEFORE = re.compile(
    rb"(?i)(page|next|sync|continuation|cursor|max|primary|foreign|sort|partition|cache|idempotency|public|pub|object"
    rb"|s3|file|row|issue|project|translation|dedupe?|lookup|routing|unique|boarding|method|function|type)[ _.-]?$"
)
_NO_SECRET_AFTER = re.compile(
    rb"(?i)(?<![a-z])(file|path|dir|ur[il]|endpoint|len(gth)?|size|policy|rules?|name|ids?|type|hint|expir\w*|count|limit"
    rb"|min|max|at|date|time|ttl|label|field|header|prefix|format|version|mode|method|usage|error|rate|arn|regex"
    rb"|pattern|user(name)?|host|port|provider|alg(orithm)?|py|js|ts|txt|html?|json|ya?ml|pem|com|org|net|io)\d*$"
)
# What stands where a secret would: a variable, a blank to fill in, a value that was hidden already.
_STAND_IN = re.compile(
    rb"(?i)\$?[{(<\[%]+[\w .:/|!'\"$-]*[})>\]%]*s?"
    rb"|\$(env:)?[a-z_][a-z_.]+|%s|([*x.#_-]|\xe2\x80[\xa2\xa6])+|[\w-]*\.\.\."
    rb"|(your|enter|insert)[a-z _-]*|none|null|nil|true|false|undefined|redacted|hidden|required"
)
_EXPRESSION = re.compile(
    rb"""[*&@]?[A-Za-z_][\w.:>?!-]*[(\[<][\w.,:=*'"\\/(){}\[\]<> -]*|[A-Za-z_]\w*((\??\.|->|::)[A-Za-z_]\w*)+[!,;)]*"""
    rb"|[~.]{0,2}/[\w./-]+|\w+://.*"
)
_CALL = re.compile(rb"""(?:[a-z_][a-z\d_]+\.)*[a-z_][a-z\d_]{3,}(?:[A-Z][a-z]+)*[(\[](?:[a-z_]{2}|[r'"]|[)\]]|$)""")
_IDENTIFIER = re.compile(rb"[_$]*[A-Za-z]+([._][A-Za-z]+)+\W*|[a-z]+([A-Z][a-z]+)+\W*")
_CAPTION = re.compile(rb"(?i)[a-z ]{0,30}\bpassword\b[a-z .:]{0,60}|string")
_NAMES_A_SECRET = re.compile(rb"(?i)[a-z _-]{0,30}(pass|pwd|secret|token|key)[a-z _-]{0,30}$")
_WORDS = re.compile(rb"[A-Z]?[a-z\x80-\xff]+([-'/][a-z]+)*$|[A-Z]+$|\d{1,3}[-+][\w-]*$")
# What is said about a password rather than given as one.
_DESCRIPTION = re.compile(
    rb"(?i)([a-z-]+(ed|ing|ly|ble|ive|ous|ful|less|ent|ant|al)|(in)?(correct|valid|secure)|wrong|right|weak|strong"
    rb"|safe|unsafe|short|long|lost|gone|stolen|forgotten|broken|empty|blank|fine|good|okay|same|reset|private"
    rb"|unique|simple|easy|hard|known|unknown|string|text|bytes|secret|stuck|ready|there|here|what|below|above"
    rb"|yours|mine|mandatory|necessary|important|enough|over|now|again|\d+%|(sha|aes|utf|base)-?\w+)$"
)
_PIECE = re.compile(rb"[A-Z]?[a-z\x80-\xff]+|[A-Z]+(?![a-z])|\d+")
_PRONOUNCEABLE = re.compile(
    rb"(?i)(?![^aeiouys\x80-\xff][^aeiouyhlrw\x80-\xff])(?=.*[aeiouy\x80-\xff])(?!.*[^aeiouy\x80-\xff]{5})[a-z\x80-\xff]{3,}|os|db|id|pw|pwd|cfg|ctx|str|src|ssl|env|to|js|https?|jwt"
)
_DATE_OR_MEASURE = re.compile(rb"[\d\W]*|\d{4}-\d\d-\d\d.*|v?\d+(\.\d+)+.*|\W*\d[\d.,]*-?(?:[a-z]{1,12}|[A-Z]{1,3})\W*")
_UUID = re.compile(rb"(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")


def reads_as_words(value: bytes) -> bool:
    """Whether it is made of words, as names in code are and generated secrets are not."""
    pieces = _PIECE.findall(value[:200])
    spoken = [piece for piece in pieces if _PRONOUNCEABLE.fullmatch(piece)]
    in_words = sum(map(len, spoken))
    is_choppy = len(pieces) > 2 and len(value) < 4 * len(pieces) and value.isalnum()
    return in_words >= 0.75 * sum(map(len, pieces)) and not is_choppy


def is_stand_in(value: bytes) -> bool:
    return bool(_STAND_IN.fullmatch(value)) and (len(value) < 6 or reads_as_words(value) or len(set(value)) < 4)


def is_code(value: bytes) -> bool:
    return _is_expression(value) or (bool(_IDENTIFIER.fullmatch(value)) and reads_as_words(value))


def _is_expression(value: bytes) -> bool:
    if (call := _CALL.match(value)) and any(len(it) > 3 and reads_as_words(it) for it in _PIECE.findall(call[0])):
        return True
    if re.fullmatch(rb"[a-z_]+(\.[a-z_]+)+[,;)]*", value):
        return True
    return bool(_EXPRESSION.fullmatch(value)) and reads_as_words(value)


def looks_generated(value: bytes, shortest: int = 8) -> bool:
    if len(value) < shortest or b" " in value or is_code(value):
        return False
    has_both = re.search(rb"\d", value) and re.search(rb"[A-Za-z]", value)
    return bool(has_both) or len(value) >= 20 or (len(value) >= 12 and not reads_as_words(value))


def _is_password(value: Value, link: bytes, rest: bytes) -> bool:
    """`rest` is the text that follows the value."""
    text = value.text
    if value.is_quoted:
        return not _CAPTION.fullmatch(text)
    if link == b"=" and not rest.startswith((b",", b")")):  # a setting or a URL, not a keyword argument
        return not _is_expression(text)
    if is_code(text) or _NAMES_A_SECRET.match(text) or (_DESCRIPTION.match(text) and not looks_generated(text, 12)):
        return False
    if not _WORDS.match(text) or looks_generated(text):
        return True
    return (
        b"=" not in link
        and link != b" to "
        and bool(re.match(rb"""[.,;!]|\s*$|[\r\n]|\\[rn]|"[,}\]]| and |</""", rest))
    )


def _is_secret(lead: bytes, name: bytes, suffix: bytes, link: bytes, value: Value, rest: bytes, loose: bool) -> bool:
    text = value.text
    if len(text) < 4 or is_stand_in(text) or _NO_SECRET_AFTER.search(suffix) or _NO_SECRET_BEFORE.search(lead):
        return False
    if not value.is_quoted and (lead + name).lower().endswith(text.lower()[-len(name) - 8 :]):
        return False  # password=password
    word, in_compound = (
        name.lower(),
        bool(re.search(rb"\w[_.-]$", lead) or (name[:1].isupper() and lead[-1:].islower())),
    )
    if (
        lead[-1:].isalpha()
        and not in_compound
        and len(word) < 5
        and not _STRONG_KEY.search(lead)
        and not lead.endswith((b"require", b"store", b"\\n"))
    ):
        return False  # bypass, monkey
    if word in (b"pin", b"otp"):
        return text.isdigit() and len(text) <= 8 and not (loose or suffix)
    if word.startswith(b"sess"):
        return link == b"=" and not value.is_quoted and looks_generated(text, 16)
    if re.fullmatch(_PASSWORD.encode(), word):
        is_plain_word = word in (b"pass", b"pw") and not (
            in_compound or (value.is_quoted and b" to" not in link) or link == b"="
        )
        in_statement = value.is_quoted and not suffix and link in (b" ", b"(") and (name.isupper() or in_compound)
        if in_statement or not (loose or suffix or is_plain_word):
            return _is_password(value, link, rest)
        return looks_generated(text) and not _DATE_OR_MEASURE.fullmatch(text) and not _DESCRIPTION.match(text)
    if word in (b"secret", b"token") or (word == b"key" and _STRONG_KEY.search(lead)):
        if not (loose or suffix):
            return looks_generated(text) or (word == b"secret" and in_compound and _is_password(value, link, rest))
    elif not in_compound and (_UUID.fullmatch(text) or re.fullmatch(rb".*/.*\.\w{2,4}", text)):
        return False  # the key of a record or a file
    return looks_generated(text, 12) and not reads_as_words(text) and not _DATE_OR_MEASURE.fullmatch(text)


def _labelled(match: Match) -> Iterator[Hit]:
    data, loose = match.string, match[3] is None
    link, start = match[4 if loose else 3], match.end(4 if loose else 3)
    if (line_break := _ESCAPED_BREAK.match(data, start)) and is_json(data):
        loose, link, start = True, link + line_break[0], line_break.end()
    if loose and link.startswith(b":") and _NEXT_PAIR.match(data, start):
        return
    value = value_at(data, match.start(), link, start)
    end = value.end
    if _is_secret(before(match, 16), match[1], match[2], link, value, data[end : end + 5], loose):
        yield value.start, end, value.text


def names_a_secret(key: str, value: bytes) -> bool:
    """Whether an attribute of this name holds a secret in `value`."""
    found = re.search(f"(?i){_NAME}$".encode(), key.encode(errors="replace")[-100:])
    return bool(
        found
        and _is_secret(found.string[: found.start()], found[1], found[2], b":", Value(0, 0, value, True), b"", False)
    )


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
