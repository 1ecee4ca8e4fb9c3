"""What an answer may rest on, indexed by sentence."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import NamedTuple

from evalproc.judges.providers.local.grounding.figures import Figure, FigureIndex, figures
from evalproc.judges.providers.local.grounding.layout import lines
from evalproc.judges.providers.local.grounding.prompts import passage_in, points_at_source
from evalproc.judges.providers.local.grounding.terms import terms
from evalproc.judges.providers.local.text import sentences
from evalproc.mask.placeholders import PLACEHOLDER
from evalproc.model import Job

_MOST_PLACES = 40  # bounds the work for one claim, which keeps the whole linear in the length of the texts
_MOST_CLOSE = 8
_LONGEST_QUESTION = 300
_LONGEST_CACHED = 20_000


class Passages:
    def __init__(self, text: str) -> None:
        self.text = text
        self.placeholders = frozenset(PLACEHOLDER.findall(text))
        self.sentences = [
            f"{line.heading}: {sentence}" if line.heading else sentence
            for line in lines(text)
            for sentence in sentences(line.text)
        ]
        self._bare = [PLACEHOLDER.sub("", own) for own in self.sentences] if self.placeholders else self.sentences
        self.term_sets = [frozenset(terms(sentence)) for sentence in self._bare]
        self.terms: frozenset[str] = frozenset().union(*self.term_sets)

    @cached_property
    def figures(self) -> list[list[Figure]]:
        return list(map(figures, self._bare))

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

    def rarity(self, wanted: frozenset[str]) -> float:
        """What the terms count for in finding a sentence: less, the more sentences have them."""
        return sum(len(self._places[word]) ** -0.5 for word in sorted(wanted & self.terms))

    def closest(self, wanted: frozenset[str], stated: Iterable[Figure] = ()) -> list[int]:
        """The few sentences that share the most terms and identifiers, best first."""
        fits: dict[int, float] = defaultdict(float)
        for word in sorted(wanted & self.terms):
            places = self._places[word]
            for place in places[:_MOST_PLACES]:
                fits[place] += len(places) ** -0.5
        for figure in stated:
            if (
                not figure.dimension
                and figure.values[0] > 10
                and len(homes := set(self.figure_index.equal(figure))) == 1
            ):
                fits[homes.pop().place] += 1
        return sorted(fits, key=fits.__getitem__, reverse=True)[:_MOST_CLOSE]


_cached = lru_cache(maxsize=32)(Passages)  # a rule's context and a system prompt come with every job


def _passages(texts: list[str]) -> Passages:
    text = "\n".join(texts)
    return _cached(text) if len(text) <= _LONGEST_CACHED else Passages(text)


class Evidence(NamedTuple):
    truth: Passages  # the source that ranks highest
    aside: Passages  # all else that the model was given: it supports a claim unless `truth` contradicts it
    question: str
    is_complete: bool  # the answer is meant to rest on it, and not on general knowledge as well
    sources: list[str]  # what `truth` was made of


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
        sources,
    )
