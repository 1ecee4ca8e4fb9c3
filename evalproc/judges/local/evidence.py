"""What an answer may rest on, indexed by sentence."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import chain
from typing import NamedTuple

from evalproc.judges.local.figures import Figure, FigureIndex, figures
from evalproc.judges.local.words import plain, sentences, terms, words
from evalproc.model import Job, Message
from evalproc.placeholders import PLACEHOLDER

_MOST_PLACES = 40  # bounds the work for one claim, which keeps the whole linear in the length of the texts
_LONGEST_QUESTION = 300
_LONGEST_CACHED = 20_000


class Passages:
    def __init__(self, text: str) -> None:
        self.source = text
        self.placeholders = frozenset(PLACEHOLDER.findall(text))
        self.text = plain(_unescaped(PLACEHOLDER.sub("", text)))
        self.sentences = sentences(self.text)
        self.term_sets = [frozenset(terms(sentence)) for sentence in self.sentences]
        self.terms: frozenset[str] = frozenset().union(*self.term_sets)

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(words(self.text.lower()))

    @cached_property
    def figures(self) -> list[list[Figure]]:
        return list(map(figures, self.sentences))

    @cached_property
    def figure_index(self) -> FigureIndex:
        return FigureIndex(self.figures)

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        places = defaultdict(list)
        for place, own in enumerate(self.term_sets):
            for word in own:
                places[word].append(place)
        return places

    def closest(self, wanted: frozenset[str]) -> list[int]:
        """The few sentences that share the most terms, best first."""
        shared = sorted(wanted & self.terms)
        counts = Counter(chain.from_iterable(self._places[word][:_MOST_PLACES] for word in shared))
        likely = sorted(counts, key=counts.__getitem__, reverse=True)[:_MOST_PLACES]
        return sorted(likely, key=lambda place: -len(wanted & self.term_sets[place]))[:4]


def _unescaped(text: str) -> str:
    """Tools mostly answer in JSON."""
    if "\\" not in text:
        return text
    return re.sub(r"\\u([0-9a-fA-F]{4})", lambda match: chr(int(match[1], 16)), text).replace("\\n", "\n")


_cached = lru_cache(maxsize=32)(Passages)  # a rule's context and a system prompt come with every job


def _passages(texts: list[str]) -> Passages:
    text = "\n".join(texts)
    return _cached(text) if len(text) <= _LONGEST_CACHED else Passages(text)


class Evidence(NamedTuple):
    truth: Passages  # the source that ranks highest
    aside: Passages  # all else that the model was given: it supports a claim unless `truth` contradicts it
    question: str
    is_complete: bool  # the answer is meant to rest on it, and not on general knowledge as well


def gather(job: Job) -> Evidence | None:
    """Earlier assistant turns are never evidence."""
    given = [turn for turn in job.content.messages if turn.role != "assistant" and turn.text.strip()]
    sources = [context.text for context in job.contexts if context.text.strip()]
    is_complete = True
    if not sources:
        sources = [turn.text for turn in given if turn.role == "tool"]
        given = [turn for turn in given if turn.role != "tool"]
        is_complete = bool(sources)
        for turn in given:
            if statements := "\n".join(_statements(turn)):
                is_marked = bool(_POINTS_AT_SOURCE.search(turn.text))
                if is_marked or turn.role == "system" or _is_passage(turn, statements):
                    sources.append(statements)
                    is_complete |= is_marked
    if not sources:
        return None
    aside = _passages([turn.text for turn in given])
    return Evidence(_passages(sources), aside, job.content.prompt[-_LONGEST_QUESTION:], is_complete)


_SOURCE = (
    r"(?:context|documents?|passages?|articles?|sources?|excerpts?|text|facts|knowledge(?: base)?|policy|results"
    r"|transcript|information|notes)"
)
_POINTS_AT_SOURCE = re.compile(
    rf"\b{_SOURCE}(?: ?\d\d?)?\W{{0,2}}[:>]"
    rf"|\b(?:following|provided|given|retrieved|this|these) (?:\w+ ){{0,2}}{_SOURCE}\b"
    rf"|\b{_SOURCE} (?:is )?(?:below|above)\b|\b(?:from|on|using|only) the {_SOURCE}\b|# ?{_SOURCE}\b|\bsummari[sz]e\b",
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


def _statements(turn: Message) -> Iterator[str]:
    """The sentences that state something about the world: no questions, persona or instructions."""
    in_source = False
    for sentence in sentences(turn.text):
        marker = _POINTS_AT_SOURCE.search(sentence)
        if marker and (rest := re.search(r"[:>]", sentence[marker.start() :])):
            in_source, sentence = True, sentence[marker.start() + rest.end() :]
        lowered = sentence.lower().lstrip("-*•# ")
        if sentence.endswith(("?", ":")) or _PERSONA.match(lowered) or len(terms(sentence)) < 2 - in_source:
            continue
        if in_source and not re.match(
            r"question|query|answer|use only|if you|do not (?:make|invent)", lowered
        ):
            yield sentence
        elif _INSTRUCTION.match(lowered):
            if turn.role == "system" and re.search(r"\d", lowered[2:]) and not _ON_STYLE.search(lowered):
                yield sentence
        elif not (turn.role == "user" and _PERSONAL.search(lowered)):
            yield sentence


def _is_passage(turn: Message, statements: str) -> bool:
    """A user's remark is no evidence, since the answer may rightly correct it."""
    return len(statements) >= 200 or bool(_ASKS_FOR_FACT.search(turn.text.lower()))
