"""Passages in a system or user message, as opposed to persona, instructions and questions."""

import re
from typing import NamedTuple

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
_MARKER_END = re.compile("[:>]")
_AFTER_SOURCE = re.compile("question|query|answer|use only|if you|do not (?:make|invent)")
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


class Prompt(NamedTuple):
    passage: str  # the sentences that state something about the world, if they are meant as evidence
    rest: str
    is_marked: bool = False  # it says that the passage is what to answer from


def read_prompt(turn: Message) -> Prompt:
    if turn.role == "user" and _asks_to_invent(turn.text):
        return Prompt("", turn.text)
    is_marked = bool(_POINTS_AT_SOURCE.search(turn.text))
    stated: list[str] = []
    rest: list[str] = []
    in_source = False
    for sentence in sentences(turn.text):
        marker = is_marked and _POINTS_AT_SOURCE.search(sentence)
        if marker and (end := _MARKER_END.search(sentence, marker.start())):
            rest.append(sentence[: end.end()])
            in_source, sentence = True, sentence[end.end() :]
        elif marker and turn.role == "user" and not in_source:
            in_source = True
            rest.append(sentence)
            continue
        (stated if _states_a_fact(sentence, turn.role, in_source) else rest).append(sentence)
    passage = "\n".join(stated)
    if passage and (turn.role == "system" or is_marked or _is_passage(turn, passage)):
        return Prompt(passage, "\n".join(rest), is_marked)
    return Prompt("", turn.text)


def _states_a_fact(sentence: str, role: str, in_source: bool) -> bool:
    """As opposed to a question, a persona or an instruction. An instruction with a figure may state a policy."""
    lowered = sentence.lower().lstrip("-*•# ")
    if sentence.endswith(("?", ":")) or _PERSONA.match(lowered) or len(terms(lowered)) < (1 if in_source else 2):
        return False
    if in_source and not _AFTER_SOURCE.match(lowered):
        return True
    if _INSTRUCTION.match(lowered):
        return role == "system" and any(map(str.isdigit, lowered[2:])) and not _ON_STYLE.search(lowered)
    return not (role == "user" and _PERSONAL.search(lowered))


def _asks_to_invent(text: str) -> bool:
    """A request stands before or after its text, whose own sentences may start with any verb."""
    found = sentences(text[:200])[:1] + sentences(text[-200:])[-1:]
    return any(map(_ASKS_TO_INVENT.search, found))


def _is_passage(turn: Message, passage: str) -> bool:
    """A user's remark is no evidence, since the answer may rightly correct it."""
    return len(passage) >= 200 or bool(_ASKS_FOR_FACT.search(turn.text.lower()))
