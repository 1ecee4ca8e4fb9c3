"""Which figure of the evidence stands where a claim has another.

The `homes` of a claim's figure are where the evidence has the same value. Figures are `alike` if they are of one kind,
such as two prices. A `rival` is an alike figure that the evidence gives for the very thing that the claim is about.
"""

from functools import cached_property
from typing import NamedTuple

from evalproc.judges.providers.local.grounding.claims import Claim
from evalproc.judges.providers.local.grounding.evidence import IndexedText, Neighbourhood
from evalproc.judges.providers.local.grounding.figures import MOST_FIGURES, Figure, FigureIndex, PlacedFigure
from evalproc.judges.providers.local.grounding.statements import NEGATIVE
from evalproc.judges.providers.local.grounding.terms import terms


class BetterFit(NamedTuple):
    rival: PlacedFigure
    is_sure: bool


class Rivals:
    def __init__(self, claims: list[Claim], truth: IndexedText) -> None:
        self._claims, self._truth = claims, truth

    def of_unknown(
        self, figure: Figure, claim: Claim, near: Neighbourhood, alike: list[PlacedFigure]
    ) -> PlacedFigure | None:
        """For a figure that the evidence lacks: one for the same thing, which the answer never gives."""
        fits = {}
        for other in alike:
            theirs = other.figure
            if not _may_be_mistaken(figure, theirs) or self._in_answer.equal(theirs):
                continue
            beside, shared = figure.clause_terms & theirs.clause_terms, near.topic & self._truth.term_sets[other.place]
            if figure.dimension and theirs.dimension:
                is_only_one = self._truth.is_brief or (len(alike) == 1 and 5 * len(shared) >= len(claim.topic) + 1)
                is_same_thing = is_only_one or (4 if beside else 3) * len(shared) >= len(set(claim.terms))
            elif figure.dimension or not claim.terms:
                is_same_thing = not (figure.dimension or claim.terms) or not near.topic.isdisjoint(theirs.clause_terms)
            else:  # a bare number is known by the words next to it
                is_restated = 3 * len(shared) >= 2 * len(near.topic) and not (figure.counted or figure.bound)
                is_labelled = bool(figure.labels & theirs.clause_terms or theirs.labels & near.topic)
                is_estimate = bool(figure.bound and not theirs.bound)
                counts_a_fraction = not figure.spelling[0].isdigit() and bool(theirs.values[0] % 1)
                is_same_thing = (is_restated or is_labelled) and not (is_estimate or counts_a_fraction)
            if is_same_thing:
                fits[other] = 2 * len(beside) + len(shared) + len(near.topic & theirs.clause_terms)
        return max(fits, key=fits.__getitem__, default=None)

    def of_known(
        self, figure: Figure, claim: Claim, near: Neighbourhood, homes: list[PlacedFigure], alike: list[PlacedFigure]
    ) -> BetterFit | None:
        """For a figure that the evidence has at `homes`: one with all its words of the claim, and more."""
        if (counted := figure.counted) and all(home.dimension for home, _ in homes):  # "10 tablets", "10 days"
            for other in alike:
                if other.figure.counted == counted and not self._in_answer.equal(other.figure):
                    return BetterFit(other, True)
        ours = _context(figure, claim.figures, near.topic)
        own = [self._fit(ours, home) for home in homes]
        if ours in own:
            return None
        for rival in alike:
            fit = self._fit(ours, rival)
            if all(fit > other for other in own) and self._could_replace(figure, claim, near, homes, rival):
                return self._weighed(figure, claim, near, homes, rival)
        return None

    def _fit(self, ours: frozenset[str], other: PlacedFigure) -> frozenset[str]:
        return ours & _context(other.figure, self._truth.figures(other.place), self._truth.term_sets[other.place])

    def _could_replace(
        self, figure: Figure, claim: Claim, near: Neighbourhood, homes: list[PlacedFigure], rival: PlacedFigure
    ) -> bool:
        theirs, shared = rival.figure, near.topic & self._truth.term_sets[rival.place]
        is_amount = figure.dimension or figure.is_field or theirs.is_field or figure.counted
        return (
            bool(is_amount)
            and any(theirs.dimension == home.dimension for home, _ in homes)
            and theirs.bound in ("", "about", figure.bound, homes[0].figure.bound)  # a threshold is not a price
            and (theirs.dimension != "" or _may_be_mistaken(figure, theirs))
            and 3 * len(shared) >= len(claim.topic)
            and all(shared >= near.topic & self._truth.term_sets[place] for _, place in homes)
            and not any(place == rival.place and theirs.spelling in "".join(home.clause) for home, place in homes)
        )

    def _weighed(
        self, figure: Figure, claim: Claim, near: Neighbourhood, homes: list[PlacedFigure], rival: PlacedFigure
    ) -> BetterFit | None:
        ours = _context(figure, claim.figures, near.topic)
        given = self._in_answer.equal(rival.figure)
        if given and not self._are_swapped(ours, homes, rival, given):
            return None
        sentence = self._truth.term_sets[rival.place]
        is_restated = any(3 * len(topic & sentence) >= 2 * len(topic) > 0 for topic in (claim.topic, near.topic))
        later = claim.topic.difference(terms(figure.match.string[: figure.match.end()]), figure.clause_terms)
        is_sure = bool(given) or (is_restated and all(self._outdoes(rival, home, ours, later) for home in homes))
        is_copied = any(home.bare[:1] == figure.bare[:1] for home, _ in homes) and not figure.is_vague
        return BetterFit(rival, is_sure and is_copied and NEGATIVE.isdisjoint(claim.words))

    def _are_swapped(
        self, ours: frozenset[str], homes: list[PlacedFigure], rival: PlacedFigure, given: list[PlacedFigure]
    ) -> bool:
        """Whether the answer, where it gives the rival, has words that belong to our figure instead."""
        contexts = (_context(one, self._claims[at].figures, self._claims[at].topic) for one, at in given)
        said = frozenset().union(*contexts)
        has_our_words = any(said & home.clause_terms - rival.figure.clause_terms for home, _ in homes)
        return has_our_words and not self._fit(ours, rival) <= said

    def _outdoes(self, rival: PlacedFigure, home: PlacedFigure, ours: frozenset[str], later: frozenset[str]) -> bool:
        """Words of a `later` clause do not tell. Within one sentence only the nearest do: its subject holds for all."""
        if self._fit(ours, rival) - self._fit(ours, home) <= later:
            return False
        return home.place != rival.place or bool(rival.figure.labels & ours and not home.figure.labels & ours)

    @cached_property
    def _in_answer(self) -> FigureIndex:
        return FigureIndex(claim.figures for claim in self._claims)


def are_alike(figure: Figure, other: Figure) -> bool:
    """Data gives amounts as bare numbers."""
    if other.dimension == figure.dimension:
        return not other.is_vague
    return not other.dimension and figure.dimension not in ("clock", "date", "year") and other.is_field


def _context(figure: Figure, beside: list[Figure], whole: frozenset[str]) -> frozenset[str]:
    """The terms that say what it is a figure of: its sentence's, unless that has another figure of its kind."""
    for other in beside[:MOST_FIGURES]:
        if other.dimension == figure.dimension and other is not figure:
            return figure.clause_terms
    return whole


def _may_be_mistaken(figure: Figure, other: Figure) -> bool:
    """One that is far larger or smaller is about something else, unless it has billions for millions."""
    if figure.dimension in ("clock", "date"):
        return True
    ours, theirs = (abs((one.bare or one.values)[0]) for one in (figure, other))
    if figure.dimension == other.dimension != "":
        ours, theirs = abs(figure.values[0]), abs(other.values[0])
    is_slip_of_scale = bool(ours and theirs) and any(0.95 < ours / theirs / scale < 1.05 for scale in (1e-3, 1e3, 1e6))
    return is_slip_of_scale or max(ours, theirs) <= 12 * min(ours, theirs) or not (ours and theirs)
