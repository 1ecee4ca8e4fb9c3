"""What an answer may rest on, indexed by sentence."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from evalproc.judges.providers.local.grounding.figures import FIGURE_TERMS, MOST_FIGURES, Figure, FigureIndex
from evalproc.judges.providers.local.grounding.layout import lines
from evalproc.judges.providers.local.grounding.numerals import figures
from evalproc.judges.providers.local.grounding.prompts import read_prompt
from evalproc.judges.providers.local.grounding.statements import Statement, statements
from evalproc.judges.providers.local.grounding.terms import terms, terms_of
from evalproc.judges.providers.local.text import sentences, words
from evalproc.mask.placeholders import PLACEHOLDER
from evalproc.model import Job

_MOST_PLACES = 40  # bounds the work for one claim, which keeps the whole linear in the length of the texts
_MOST_CLOSE = 8
_FEW_SENTENCES = 3
_SHORT_CLAIM = 6  # terms
_LONGEST_QUESTION = 300
_LONGEST_CACHED = 20_000


class IndexedText:
    """Sentences, each known by its `place`, to be found by their terms or their figures."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.placeholders = frozenset(PLACEHOLDER.findall(text))
        self.sentences = [
            f"{line.heading}: {sentence}" if line.heading else sentence
            for line in lines(text)
            for sentence in sentences(line.text)
        ]
        self._readable = [PLACEHOLDER.sub("", own) for own in self.sentences] if self.placeholders else self.sentences
        self.words = [words(sentence.lower()) for sentence in self._readable]
        self.term_sets = [frozenset(terms_of(own)) for own in self.words]
        self.terms: frozenset[str] = frozenset().union(*self.term_sets)
        self.is_brief = len(self.sentences) <= _FEW_SENTENCES
        self._figures: dict[int, list[Figure]] = {}
        self._statements: dict[int, list[Statement]] = {}

    def figures(self, place: int) -> list[Figure]:
        """Those of one sentence. Most sentences are near no claim, and are never read so closely."""
        if place not in self._figures:
            self._figures[place] = figures(self._readable[place], self.words[place])
        return self._figures[place]

    def statements(self, place: int) -> list[Statement]:
        if place not in self._statements:
            self._statements[place] = statements(self._readable[place])
        return self._statements[place]

    @cached_property
    def figure_index(self) -> FigureIndex:
        return FigureIndex(map(self.figures, range(len(self.sentences))))

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        places = defaultdict(list)
        for place, own in enumerate(self.term_sets):
            for word in own:
                places[word].append(place)
        return places

    def rarity(self, wanted: frozenset[str]) -> float:
        """What the terms count for in finding a sentence: less, the more sentences have them."""
        return sum(len(self._places[word]) ** -0.5 for word in sorted(wanted & self.terms))

    def closest(self, wanted: frozenset[str], stated: Sequence[Figure] = ()) -> list[int]:
        """The few sentences that share the most terms, best first. An identifier among the figures breaks a tie."""
        fits: dict[int, float] = defaultdict(float)
        for word in sorted(wanted & self.terms):
            places = self._places[word]
            for place in places[:_MOST_PLACES]:
                fits[place] += len(places) ** -0.5
        ranked = sorted(fits, key=fits.__getitem__, reverse=True)
        if stated and (len(ranked) < 2 or fits[ranked[0]] == fits[ranked[1]]):
            identifiers = (one for one in stated[:MOST_FIGURES] if not one.dimension and one.values[0] > 10)
            named = [homes[0].place for one in identifiers if len(homes := self.figure_index.equal(one)) == 1]
            ranked = list(dict.fromkeys([*named, *ranked]))
        return ranked[:_MOST_CLOSE]


_cached = lru_cache(maxsize=32)(IndexedText)  # a rule's context and a system prompt come with every job


def _indexed(texts: list[str]) -> IndexedText:
    text = "\n".join(texts)
    return _cached(text) if len(text) <= _LONGEST_CACHED else IndexedText(text)


class Neighbourhood(NamedTuple):
    """Where the evidence speaks of a claim's subject."""

    topic: frozenset[str]
    places: list[int]


class Evidence(NamedTuple):
    truth: IndexedText  # the source that ranks highest
    aside: IndexedText  # all else that the model was given: it supports a claim unless `truth` contradicts it
    question: str
    question_terms: frozenset[str]
    is_complete: bool  # the answer is meant to rest on it, and not on general knowledge as well
    sources: list[str]  # what `truth` was made of

    def neighbourhood(self, topic: frozenset[str], closest: list[int], opens: bool) -> Neighbourhood:
        """A short claim that `opens` the answer takes its subject from the question."""
        places = closest[:3]
        if opens and len(topic) <= _SHORT_CLAIM:
            topic |= self.question_terms
            places += self.truth.closest(topic)[:2]
        if self.truth.is_brief:
            places += range(len(self.truth.sentences))
        return Neighbourhood(topic, list(dict.fromkeys(places)))


def evidence_for(job: Job) -> Evidence | None:
    """Earlier assistant turns are never evidence."""
    turns = [turn for turn in job.content.messages if turn.role in ("system", "user")]
    results = [turn.text for turn in job.content.messages if turn.role == "tool" and turn.text.strip()]
    if sources := [context.text for context in job.contexts if context.text.strip()]:
        aside, is_complete = [*results, *(turn.text for turn in turns)], True
    else:
        prompts = list(map(read_prompt, dict.fromkeys(turns)))
        sources = [*results, *(prompt.passage for prompt in prompts if prompt.passage)]
        aside = [prompt.rest for prompt in prompts]
        is_complete = bool(results) or any(prompt.is_marked for prompt in prompts)
    if not sources:
        return None
    question = job.content.prompt[-_LONGEST_QUESTION:]
    return Evidence(
        _indexed(sources),
        _indexed(aside),
        question,
        frozenset(terms(question)) - FIGURE_TERMS,
        is_complete,
        sources,
    )
