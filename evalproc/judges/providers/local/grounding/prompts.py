"""Passages in a system or user message, as opposed to persona, instructions and questions."""

import re
from collections.abc import Iterator

import re2

from evalproc.judges.providers.local.grounding.terms import terms
from evalproc.judges.providers.local.text import sentences
from evalproc.model import Message

_SOURCE = (
    r"(?:context|documents?|passages?|articles?|sources?|excerpts?|text|facts|knowledge(?: base)?|policy|results"
    r"|transcript|information|notes)"
)
# RE2, since Python's engine takes far longer to find none of these in a page of text.
_POINTS_AT_SOURCE = re2.compile(
    rf"(?i)\b{_SOURCE}(?: ?\d\d?)?\W{{0,2}}[:>]"
    rf"|\b(?:following|provided|given|retrieved|this|these) (?:\w+ ){{0,2}}{_SOURCE}\b"
    rf"|\b{_SOURCE} (?:is )?(?:below|above)\b|\b(?:from|on|using|only) the {_SOURCE}\b|# ?{_SOURCE}\b|\bsummari[sz]e\b"
)
# The text in such a request is a starting point, and the answer is meant to go beyond it.
_ASKS_TO_INVENT = re.compile(
    r"(?:^|[.?!] |, |you |please )(?:come up|create|brainstorm|imagine|invent|design|compose|continue|suggest|translate"
    r"|(?:write|generate|draft)(?! (?:\w+ ){0,3}(?:summary|answer))|give me (?:\w+ )?(?:feedback|ideas|advice))\b",
    re.IGNORECASE,
)
_PERSONA = re.compile(
    r"(?:you are|you're|act as|your (?:name|role|job|task|goal|tone|purpose|\w*answers?|responses?))\b"
)
_INSTRUCTION = re.compile(
    r"(?:you|please|always|never|do|don't|be|answer|respond|reply|use|keep|if|when|only|avoid|write|give|tell|help"
    r"|provide|explain|summari[sz]e|translate|speak|stay|make|ask|say|cite|return|format|follow|refuse|act|list"
    r"|think|include|ensure|remember|try|offer|greet|focus|assist|describe|given|based|using|let|question|output)\b"
)
_ON_STYLE = re.compile(r"\b(?:words|sentences?|paragraphs?|characters|bullet|tokens|lines)\b")
_PERSONAL = re.compile(r"\b(?:i|my|me)\b")
_ASKS_FOR_FACT = re.compile(
    r"\b(?:when|who|where|which|what|how (?:many|much|long))\b(?:(?!\b(?:i|my)\b)[^.?]){0,200}\?"
)


def passage_in(turn: Message) -> str:
    if turn.role == "user" and _asks_to_invent(turn.text):
        return ""
    statements = "\n".join(_statements(turn))
    is_passage = turn.role == "system" or points_at_source(turn) or _is_passage(turn, statements)
    return statements if is_passage else ""


def points_at_source(turn: Message) -> bool:
    return bool(_POINTS_AT_SOURCE.search(turn.text))


def _statements(turn: Message) -> Iterator[str]:
    """The sentences that state something about the world: no questions, persona or instructions."""
    in_source, has_marker = False, points_at_source(turn)
    for sentence in sentences(turn.text):
        marker = has_marker and _POINTS_AT_SOURCE.search(sentence)
        if marker and (rest := re.search(r"[:>]", sentence[marker.start() :])):
            in_source, sentence = True, sentence[marker.start() + rest.end() :]
        elif marker and turn.role == "user" and not in_source:
            in_source = True
            continue
        lowered = sentence.lower().lstrip("-*•# ")
        if sentence.endswith(("?", ":")) or _PERSONA.match(lowered) or len(terms(sentence)) < 2 - in_source:
            continue
        if in_source and not re.match(r"question|query|answer|use only|if you|do not (?:make|invent)", lowered):
            yield sentence
        elif _INSTRUCTION.match(lowered):
            if turn.role == "system" and re.search(r"\d", lowered[2:]) and not _ON_STYLE.search(lowered):
                yield sentence
        elif not (turn.role == "user" and _PERSONAL.search(lowered)):
            yield sentence


def _asks_to_invent(text: str) -> bool:
    """A request stands before or after its text, whose own sentences may start with any verb."""
    found = sentences(text[:200])[:1] + sentences(text[-200:])[-1:]
    return any(map(_ASKS_TO_INVENT.search, found))


def _is_passage(turn: Message, statements: str) -> bool:
    """A user's remark is no evidence, since the answer may rightly correct it."""
    return len(statements) >= 200 or bool(_ASKS_FOR_FACT.search(turn.text.lower()))
