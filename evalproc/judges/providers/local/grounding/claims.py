"""An answer as the claims that it makes: without markup, JSON keys, courtesies and admissions of ignorance."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import msgspec
import re2

from evalproc.judges.providers.local.grounding import english
from evalproc.judges.providers.local.grounding.figures import Figure, figures
from evalproc.judges.providers.local.grounding.units import NUMBER_WORDS, SCALES, UNITS
from evalproc.judges.providers.local.grounding.words import phrases, plain, sentences, term, terms
from evalproc.mask.placeholders import PLACEHOLDER

_MARKUP = re.compile(
    r"^\|[^\n]{1,300}\n(?=\|[-:| ]{3})|"  # a table's header
    r"^[ \t>]{0,12}(?:#{1,6} .{0,80}$|\*\*[^*\n]{1,60}\*\*:?[ \t]*$|[-*+•] |\(?\d{1,2}[.)] |\|[-:| ]+$)"
    r"|\*+|`+|\[\^?\d{1,2}(?:, ?\d{1,2}){0,9}\]|\(\d\)|(?<=[:;.] )\d[.)] ",
    re.MULTILINE,
)
# Numbers that count parts of the answer or of its sources.
_REFERENCE = re.compile(
    r"\b(?:passage|step|source|document|doc|option|point|paragraph|chunk|method|tip)s? #?\d\d?\b"
    r"(?:(?:,| and|, and| &|-| or) ?\d\b){0,9}|\b\d{1,4}[ -](?:words?|sentences?)\b|\b24/7\b",
    re.IGNORECASE,
)
_COURTESY = phrases(english.COURTESY_PHRASES)
_IGNORANCE = phrases(english.IGNORANCE_PHRASES)
# Most sentences are neither, which RE2 tells in one pass.
_EITHER = re2.compile(f"{_COURTESY.pattern}|{_IGNORANCE.pattern}")
_ASSERTS_ANYWAY = re.compile(r"did you know|, (?:right|\w+n't \w+)\?")
_CLAUSE_END = re.compile(r"[;!]| - |,(?!\d)|:(?= )| (?=(?:but|however|although|whereas|because) )")
_TURN = re.compile(r";|\b(?:but|however|although)\b|, (?=(?:it|he|she|they|maybe|probably)\b)")
# These are checked as figures.
_FIGURE_TERMS = frozenset(term(word) for word in (*NUMBER_WORDS, *SCALES, *UNITS, "pm", "th", "st", "nd", "rd"))


class Claim(NamedTuple):
    text: str  # for quoting
    stated: str  # the part that asserts something, without placeholders
    terms: list[str]
    figures: list[Figure]
    placeholders: list[str]


class Finding(NamedTuple):
    """A fault that can be pointed at."""

    kind: str
    claim: Claim
    detail: str


def claims(answer: str) -> list[Claim]:
    found = []
    for sentence in dict.fromkeys(sentences(_MARKUP.sub("", plain(prose(answer))))):
        lowered = sentence.lower()
        if sentence.endswith("?") and not _ASSERTS_ANYWAY.search(lowered):
            continue
        stated = sentence
        is_either = _EITHER.search(lowered.encode(errors="replace"))
        if is_either and _IGNORANCE.search(lowered):
            stated = " ".join(part for part in _TURN.split(stated) if not _IGNORANCE.search(part.lower()))
        placeholders = PLACEHOLDER.findall(stated)
        stated = PLACEHOLDER.sub("", stated)
        if re.search("[0-9]", stated):
            stated = _REFERENCE.sub("", stated)
        amounts = figures(stated)
        if is_either and _COURTESY.search(lowered):  # its figures are checked all the same
            stated = ", ".join(part for part in clauses(stated) if not _COURTESY.search(part.strip().lower()))
        own = [word for word in terms(stated) if word not in _FIGURE_TERMS]
        if own or amounts or placeholders:
            found.append(Claim(sentence, stated, own, amounts, placeholders))
    return found


def clauses(sentence: str) -> list[str]:
    return _CLAUSE_END.split(sentence)


def prose(answer: str) -> str:
    """A JSON answer's values, one to a line, or else the answer without its blocks of code."""
    parts = answer.split("```")
    for at, part in enumerate(parts):
        is_block = at % 2 == 1
        language, _, body = part.partition("\n") if is_block and part[:1] not in "{[" else ("", "", part)
        try:
            is_json = body.lstrip().startswith(("{", "["))
            parts[at] = "\n".join(_values(msgspec.json.decode(body))) if is_json else body
        except (ValueError, RecursionError):
            parts[at] = body
        if language.strip().lower() not in ("", "json", "text", "markdown"):
            parts[at] = ""
    return re.sub(r'"[\w -]{1,40}" ?:', " ", "\n".join(parts))  # keys in JSON that is cut off or amid text


def _values(node: Any, key: str = "") -> Iterator[str]:
    if isinstance(node, dict):
        for name, value in node.items():
            yield from _values(value, name)
    elif isinstance(node, list):
        for value in node:
            yield from _values(value, key)
    elif node is not None and not isinstance(node, bool) and not re.search(r"confidence|score|index|rank", key):
        yield str(node)
