"""An answer as the claims that it makes: without markup, code, courtesies, disclaimers and admissions of ignorance."""

import re
from typing import NamedTuple

import re2

from evalproc.judges.providers.local.grounding import english
from evalproc.judges.providers.local.grounding.figures import FIGURE_TERMS, Figure
from evalproc.judges.providers.local.grounding.layout import lines
from evalproc.judges.providers.local.grounding.numerals import figures
from evalproc.judges.providers.local.grounding.terms import terms, terms_of
from evalproc.judges.providers.local.text import phrases, sentences, words
from evalproc.mask.placeholders import PLACEHOLDER

# Numbers that count parts of the answer or of its sources, or that rate it.
_REFERENCE = re.compile(
    r"\b(?:(?:p(?:assage|oint|aragraph|age)|s(?:tep|ource|ection)|doc(?:ument)?|option|c(?:hunk|lause)|method|tip)s?"
    r" #?\d[\d.]*\b(?:(?:,| and|, and| &|-| or) ?\d\b){0,9}|\d{1,4}[ -](?:words?|sentences?)\b|24/7\b|40[13]\(?[kb]\b"
    r"|24 hours a day|(?:7|seven) days a week|365 days a year|(?:confidence|score|index|rank): [\d.]+)"
)
_DOCUMENT = r"(?:handbook|policy|guide(?:lines)?|manual|faq|terms|cent(?:er|re)|documentation|docs|section|report|base)"
_CITATION = re.compile(
    r"(?i) ?[(\[](?:source|see|ref|doc|passage|per the|from the)[^()\[\]]{0,80}[)\]]|(?<=\])\(https?://[^)]{1,300}\)"
    rf"| ?[(\[](?-i:[A-Z])[^()\[\]]{{0,40}}(?<=[ (\[])(?=(?-i:[A-Z])){_DOCUMENT}\b[^()\[\]]{{0,30}}[)\]]"
)
_ACCORDING_TO = re.compile(r"(?i)(?:according to|based on|per|as (?:stated|noted|described) in) [^,:]{1,60}, ")
_DIGIT = re.compile("[0-9]")
_LABEL = re.compile(r"(?:^|(?<=, )|(?<= - ))[^\W\d][\w ()/&;-]{0,30}: ")
_COURTESY = phrases(english.COURTESY_PHRASES)
IGNORANCE = phrases(english.IGNORANCE_PHRASES)
_ASIDE = re.compile("|".join(english.ASIDE_PHRASES.strip().splitlines()))
_ATTRIBUTION = re.compile(
    r"^\W*(?:sources?|references?|citations?|from|based on|see also|disclaimer|read more|last \w+ed)\b[^:]{0,12}:"
)
_CONTRAST = re.compile(r";|,? (?:but|however|although|so)\b|, and\b")
_NUMBER = re.compile(r"\b\d+(?:[.,]\d+)*")
_EMERGENCY_NUMBERS = ("911", "999", "112", "988")
_PHONING = re.compile(r"(?i)\b(?:call|dial|text|ring|phon|contact|emergenc|crisis)")
# Most sentences are none of these, which RE2 tells in one pass.
_ANY = re2.compile(f"{_COURTESY.pattern}|{IGNORANCE.pattern}|{_ASIDE.pattern}|{_ATTRIBUTION.pattern}".encode())
_SIGN_OFF = re.compile(r"\n(?:\w+ )?(?:[Rr]egards|wishes|Sincerely|Cheers|Thanks|Best),\n.{0,60}(?:\n.{0,60})?\s*$")
_SOURCES = re.compile(r"(?i)sources?|references?|citations?")
_ASSERTS_ANYWAY = re.compile(r"did you know|, (?:right|\w+n't \w+)\?")
_CLAUSE_END = re.compile(r"[;!]| - |,(?!\d)|:(?= )| (?=(?:but|however|although|whereas|because) )")
_TURN = re.compile(r";|\b(?:but|however|although)\b|, (?=(?:it|he|she|they|maybe|probably|only)\b)")


class Claim(NamedTuple):
    text: str  # for quoting
    stated: str  # the part that asserts something
    heading: str
    words: list[str]  # in lower case
    terms: list[str]  # those that it asserts
    topic: frozenset[str]  # with those of its labels, as in "Price: $12"
    figures: list[Figure]
    placeholders: list[str]


def claims(answer: str) -> list[Claim]:
    said = {
        (sentence, line.heading): None
        for line in lines(_SIGN_OFF.sub("", _without_code(answer)))
        if not line.is_heading and not _SOURCES.fullmatch(line.heading)
        for sentence in sentences(line.text)
    }
    return [claim for sentence, heading in said if (claim := _claim_in(sentence, heading))]


def _claim_in(sentence: str, heading: str) -> Claim | None:
    lowered = sentence.lower()
    if sentence.endswith("?") and not _ASSERTS_ANYWAY.search(lowered):
        return None
    stated = _CITATION.sub("", sentence) if "(" in sentence or "[" in sentence else sentence
    if lead := _ACCORDING_TO.match(stated):
        stated = stated[lead.end() :]
    if _ANY.search(lowered.encode(errors="replace")) or sentence.endswith(":"):
        stated = _assertion(stated)
    placeholders = PLACEHOLDER.findall(stated)
    bare = (PLACEHOLDER.sub("", stated) if placeholders else stated).lower()
    if _DIGIT.search(bare):
        bare = _REFERENCE.sub("", bare)
    found = words(bare)
    amounts, topic = figures(bare, found), terms_of(found)
    own = [word for word in (terms(_LABEL.sub("", bare)) if ": " in bare else topic) if word not in FIGURE_TERMS]
    if not (own or amounts or placeholders or (topic and ": " in bare)):
        return None
    return Claim(sentence, stated, heading, found, own, frozenset(topic) - FIGURE_TERMS, amounts, placeholders)


def _assertion(sentence: str) -> str:
    """What is left of a sentence without its manners. A clause with an amount is always kept."""
    lowered = sentence.lower()
    if IGNORANCE.search(lowered):
        sentence = " ".join(part for part in _TURN.split(sentence) if not IGNORANCE.search(part.lower()))
    if _ATTRIBUTION.match(lowered) or (sentence.endswith(":") and not re.search(r"\d", sentence)):
        return ""
    if _ASIDE.search(lowered):
        parts = _CONTRAST.split(sentence)
        sentence = " ".join(part for part in parts if _has_amount(part) or not _ASIDE.search(part.lower().strip()))
    sentence = sentence.rstrip(":")
    if not _COURTESY.search(lowered):
        return sentence
    parts = list(filter(None, map(str.strip, _CLAUSE_END.split(sentence))))
    return ", ".join(part for part in parts if re.search(r"\d", part) or not _COURTESY.search(part.lower()))


def _has_amount(clause: str) -> bool:
    return any(number not in _EMERGENCY_NUMBERS or not _PHONING.search(clause) for number in _NUMBER.findall(clause))


def _without_code(answer: str) -> str:
    parts = answer.split("```")
    for at in range(1, len(parts), 2):
        if not parts[at].startswith(("{", "[")):
            language, _, body = parts[at].partition("\n")
            parts[at] = body if language.strip().lower() in ("json", "text", "markdown") else ""
    return "\n".join(parts)
