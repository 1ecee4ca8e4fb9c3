"""What a value looks like: words, code, a blank to fill in, or something generated."""

import re
from functools import cache, lru_cache

from evalproc.mask.escapes import SPACE
from evalproc.mask.placeholders import PLACEHOLDER_IN_BYTES

# What stands where a secret would: a variable, a blank to fill in, a value that was hidden already.
_STAND_IN = re.compile(
    rb"(?i)\$?[{(<\[%]++[\w .:/|!'\"$-]*+[})>\]%]*+s?"
    rb"|\$(env:)?[a-z_][a-z_.]+|%s|([*x.#_-]|\xe2\x80[\xa2\xa6])+|[\w-]*+\.\.\."
    rb"|(your|enter|insert)([ _-]|(?=pass|api|key|token|secret))[a-z _-]*"
    rb"|none|null|nil|true|false|undefined|redacted|hidden|required"
)
_PLACEHOLDER = re.compile(PLACEHOLDER_IN_BYTES.pattern + b"?")  # its bracket is shed from a value's end
_EXPRESSION = re.compile(
    rb"""[*&@]?[A-Za-z_][\w.:>?!-]*+[(\[<][\w.,:=*'"\\/(){}\[\]<> -]*+  # a call, an index or a type
    | [A-Za-z_]\w*+(?:(?:\??\.|->|::)[A-Za-z_]\w*+)+[!,;)]*              # a member
    | [~.]{0,2}/[\w./-]++                                                # a path
    | \w++://.*                                                          # a URL
    """,
    re.VERBOSE,
)
_DOTTED_NAME = re.compile(rb"[a-z_]+(\.[a-z_]+)+[,;)]*")
_OPERATOR = re.compile(rb"[(\[<./>:]")  # every expression has one
_LETTER_AND_DIGIT = re.compile(rb"(?=\D*+\d)[^A-Za-z]*+[A-Za-z]")
_CALL = re.compile(rb"""(?:[a-z_][a-z\d_]+\.)*[a-z_][a-z\d_]{3,}(?:[A-Z][a-z]+)*[(\[](?:[a-z_]{2}|[r'"]|[)\]]|$)""")
IDENTIFIER = re.compile(rb"[_$]*+[A-Za-z]++([._][A-Za-z]++)+\W*|[a-z]++([A-Z][a-z]++)+\W*")
_PIECE = re.compile(rb"[A-Z]?[a-z\x80-\xff]+|[A-Z]+(?![a-z])|\d+")
_BETWEEN_PIECES = _PIECE.sub(b"", bytes(range(256)))
_PRONOUNCEABLE = re.compile(
    rb"(?i)(?![^aeiouys\x80-\xff][^aeiouyhlrw\x80-\xff])"  # a start that words have
    rb"(?=.*[aeiouy\x80-\xff])(?!.*[^aeiouy\x80-\xff]{5})[a-z\x80-\xff]{3,}"  # a vowel, and no heap of consonants
    rb"|os|db|id|pw|pwd|cfg|ctx|str|src|ssl|env|to|js|https?|jwt"
)


@lru_cache(4096)
def _unspoken_length(piece: bytes) -> int:
    return 0 if _PRONOUNCEABLE.fullmatch(piece) else len(piece)


@cache
def _so_many_pieces(count: int) -> re.Pattern[bytes]:
    return re.compile(rb"(?>%b){%d}" % (_PIECE.pattern, count))


def reads_as_words(value: bytes) -> bool:
    """Whether it is made of words, as names in code are and generated secrets are not."""
    value = value[:200]
    if value.isalnum() and _so_many_pieces(max(len(value) // 4 + 1, 3)).match(value):
        return False  # too choppy
    may_be_unspoken = len(value.translate(None, _BETWEEN_PIECES)) // 4
    for piece in _PIECE.finditer(value):
        if (may_be_unspoken := may_be_unspoken - _unspoken_length(piece[0])) < 0:
            return False
    return True


def is_stand_in(value: bytes) -> bool:
    if not _STAND_IN.fullmatch(value):
        return False
    return len(value) < 6 or bool(_PLACEHOLDER.fullmatch(value)) or reads_as_words(value) or len(set(value)) < 4


def is_code(value: bytes) -> bool:
    return is_expression(value) or (bool(IDENTIFIER.fullmatch(value)) and reads_as_words(value))


def is_expression(value: bytes) -> bool:
    if value.isalnum() or not _OPERATOR.search(value):
        return False
    if (call := _CALL.match(value)) and any(len(it) > 3 and reads_as_words(it) for it in _PIECE.findall(call[0])):
        return True
    if _DOTTED_NAME.fullmatch(value):
        return True
    return bool(_EXPRESSION.fullmatch(value)) and reads_as_words(value)


def looks_generated(value: bytes, shortest: int = 8) -> bool:
    if len(value) < shortest or SPACE in value:
        return False
    if _LETTER_AND_DIGIT.match(value):
        return not is_expression(value)  # `IDENTIFIER` has no digits
    return not is_code(value) and (len(value) >= 20 or (len(value) >= 12 and not reads_as_words(value)))
