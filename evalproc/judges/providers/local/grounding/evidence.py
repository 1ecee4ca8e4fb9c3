"""What an answer may rest on, indexed by sentence."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import chain
from typing import NamedTuple

from evalproc.judges.providers.local.grounding.figures import Figure, FigureIndex, figures
from evalproc.judges.providers.local.grounding.prompts import passage_in, points_at_source
from evalproc.judges.providers.local.grounding.words import FUNCTION_WORDS, plain, sentences, terms, words
from evalproc.mask.placeholders import PLACEHOLDER
from evalproc.model import Job

_MOST_PLACES = 40  # bounds the work for one claim, which keeps the whole linear in the length of the texts
_LONGEST_QUESTION = 300
_LONGEST_CACHED = 20_000
_FUNCTION_WORDS_IN_PROSE = 8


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
        likely: Sequence[int] = range(len(self.sentences))
        if len(likely) > 2 * _MOST_PLACES:
            shared = sorted(wanted & self.terms)
            counts = Counter(chain.from_iterable(self._places[word][:_MOST_PLACES] for word in shared))
            likely = sorted(counts, key=counts.__getitem__, reverse=True)[:_MOST_PLACES]
        fits = [(-fit, place) for place in likely if (fit := len(wanted & self.term_sets[place]))]
        return [place for _, place in sorted(fits)[:4]]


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
    is_terse: bool  # bare data from a tool, which an answer has to put into its own words


def gather(job: Job) -> Evidence | None:
    """Earlier assistant turns are never evidence."""
    prompts = [turn for turn in job.content.messages if turn.role in ("system", "user")]
    results = [turn.text for turn in job.content.messages if turn.role == "tool" and turn.text.strip()]
    contexts = [context.text for context in job.contexts if context.text.strip()]
    if contexts:
        sources, aside, is_complete = contexts, results, True
    else:
        passages = {turn: passage for turn in prompts if (passage := passage_in(turn))}
        sources, aside = [*results, *passages.values()], []
        is_complete = bool(results) or any(map(points_at_source, passages))
    if not sources:
        return None
    return Evidence(
        _passages(sources),
        _passages([*aside, *(turn.text for turn in prompts)]),
        job.content.prompt[-_LONGEST_QUESTION:],
        is_complete,
        is_terse=bool(results)
        and len(FUNCTION_WORDS.intersection(words(" ".join(results)))) < _FUNCTION_WORDS_IN_PROSE,
    )
