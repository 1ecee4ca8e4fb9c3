"""An answer as the claims that it makes: without markup, JSON keys, courtesies and admissions of ignorance."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import msgspec

from evalproc.judges.local.figures import Figure, figures
from evalproc.judges.local.units import NUMBER_WORDS, SCALES, UNITS
from evalproc.judges.local.words import plain, sentences, term, terms
from evalproc.placeholders import PLACEHOLDER

_MARKUP = re.compile(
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
_COURTESY = re.compile(
    r"\b(?:let (?:me|us) (?:know|check|look|see)|feel free|hesitate|(?:happy|glad|here|like|love) to (?:help|assist)"
    r"|thanks?\b(?! to)|hope (?:this|that|you|it)|anything else|(?:any|other|more|further) questions"
    r"|have an? \w+ (?:day|evening|weekend|trip)|sorry|apologi|(?:great|good|excellent) (?:question|news|luck)"
    r"|(?:i|we) (?:\w+ )?(?:understand|appreciate|value)|you're welcome|no (?:problem|worries)|reach(?:ing)? out"
    r"|(?:contact|call|ask|check with|consult|get in touch with) (?:us|our|an?|your|the|customer|support)\b"
    r"|(?:kind|best|warm) (?:regards|wishes)|(?:nice|pleasure|good) to (?:meet|hear|see)|how (?:can|may) i"
    r"|i(?:'ve| have)? (?:just )?(?:checked|looked)|rest assured|as an ai|i(?:'m| am) (?:an?|your) [\w ]{0,30}assistant"
    r"|^(?:hi|hello|hey|dear|welcome|good (?:morning|afternoon|evening))\b)"
)
_IGNORANCE = re.compile(
    r"(?:\bnot|n't|cannot|unable to|\bno|\bnone of the \w+|\bwithout) (?:\w+ ){0,2}"
    r"(?:know|sure|certain|idea|find|answer|say|tell|determined?|mention\w*|specif\w+|information|stated?|confirm"
    r"|details|clear|access to|help with)\b"
    r"|\b(?:passages?|context|documents?|text|article|sources?) (?:\w+ )?(?:do|does|did)(?: not|n't)"
    r"|\bi (?:can't|cannot|don't have|do not have|am unable|am not able)|\bi'm (?:unable|not able)"
)
_CLAUSE_END = re.compile(r"[;!]| - |,(?!\d)|:(?= )| (?=(?:but|however|although|whereas|because) )")
_TURN = re.compile(r";|\b(?:but|however|although)\b")
# These are checked as figures.
_FIGURE_TERMS = frozenset(
    term(word) for word in (*NUMBER_WORDS, *SCALES, *UNITS, "pm", "th", "st", "nd", "rd")
)


class Claim(NamedTuple):
    text: str  # for quoting
    stated: str  # the part that asserts something, without placeholders
    terms: list[str]
    figures: list[Figure]
    placeholders: list[str]


def claims(answer: str) -> list[Claim]:
    found = []
    for sentence in dict.fromkeys(sentences(_MARKUP.sub("", plain(prose(answer))))):
        lowered = sentence.lower()
        if sentence.endswith("?") and not re.search(r"did you know", lowered):
            continue
        stated = sentence
        if _IGNORANCE.search(lowered):
            stated = " ".join(part for part in _TURN.split(stated) if not _IGNORANCE.search(part.lower()))
        placeholders = PLACEHOLDER.findall(stated)
        stated = _REFERENCE.sub("", PLACEHOLDER.sub("", stated))
        amounts = figures(stated)
        if _COURTESY.search(lowered):  # its figures are checked all the same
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
    elif (
        node is not None and not isinstance(node, bool) and not re.search(r"confidence|score|index|rank", key)
    ):
        yield str(node)
