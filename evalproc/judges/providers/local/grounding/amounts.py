"""Figures and masked values in a claim that the evidence does not have."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import combinations

from evalproc.judges.providers.local.grounding.claims import Claim, Finding
from evalproc.judges.providers.local.grounding.evidence import Evidence
from evalproc.judges.providers.local.grounding.figures import Figure, FigureIndex
from evalproc.judges.providers.local.grounding.words import terms
from evalproc.mask.placeholders import kind_of

_ARITHMETIC = re.compile(
    r"(?i)\b(?:total\w*|altogether|together|combined|sum|left|remain\w*|differen\w+|comes? to|both|later|earlier"
    r"|sav\w+|discount|aged?|would (?:be|cost)|(?:more|less|cheaper|longer|older)(?= than|\W*$))\b|="
)
_MOST_OPERANDS = 8
_NATIONAL_PHONE = re.compile(r"(?:\(\d{3}\) ?|\b\d{3}[ .-])\d{3}[ .-]\d{4}\b|\b0\d{1,4}\)?(?:[ ./-]?\d){7,9}\b")
_LAST_DIGITS = re.compile(r"(?i)(?:end(?:s|ing) (?:in|with)|last \w+(?: digits)?(?: are)?|[x•]{2})\W{0,4}(\d{2,4})\b")


class AmountCheck:
    def __init__(self, claims: list[Claim], evidence: Evidence) -> None:
        self._claims = claims
        self._truth, self._aside = evidence.truth, evidence.aside
        self._given = self._truth.placeholders | self._aside.placeholders
        self._given_kinds = set(map(kind_of, self._given))

    def findings(self, claim: Claim, closest: list[int]) -> Iterator[Finding]:
        for value in claim.placeholders:
            if value not in self._given and not (kind_of(value) == "PHONE" and self._has_national_phone):
                yield Finding("figure", claim, value)
        hidden = self._parts_of_masked_values(claim)
        for figure in claim.figures:
            if figure.spelling not in hidden and (kind := self._fault(figure, claim, closest)):
                yield Finding(kind, claim, figure.spelling)

    @cached_property
    def _has_national_phone(self) -> bool:
        """It is not masked, so it cannot be compared with the same number in international form."""
        return any(_NATIONAL_PHONE.search(source.text) for source in (self._truth, self._aside))

    def _parts_of_masked_values(self, claim: Claim) -> str:
        """Digits such as "ending in 4242", whose source a placeholder hides."""
        if not self._given_kinds - {"EMAIL"}:
            return ""
        phones = _NATIONAL_PHONE.findall(claim.stated) if "PHONE" in self._given_kinds else []
        return " ".join([*_LAST_DIGITS.findall(claim.stated), *phones])

    def _fault(self, figure: Figure, claim: Claim, closest: list[int]) -> str | None:
        homes = self._truth.figure_index.places(figure)
        if closest and closest[0] in homes:
            return None
        own = frozenset(claim.terms)
        rival = self._rival(figure, own, closest)
        is_echo = bool(self._aside.figure_index.places(figure))
        if homes:
            if not rival or not figure.dimension or is_echo:
                return None
            # It is stated, but of something else: its own sentences fit the claim worse than the rival's.
            fit = own & self._truth.term_sets[closest[0]]
            return "other_figure" if all(own & self._truth.term_sets[home] < fit for home in homes) else None
        if figure.bare and round(figure.bare[0], 2) in self._results and _ARITHMETIC.search(claim.stated):
            return None
        if is_echo:
            return "other_figure" if rival and not _is_compatible(figure, rival, claim) else None
        is_small_count = not figure.dimension and figure.values[0] in range(11)
        if is_small_count and not self._is_counted(figure, claim, closest):
            return None
        if rival:
            return "other_figure"
        return None if figure.spelling.startswith(("a ", "an ", "half")) else "figure"  # "twice a day"

    @cached_property
    def _answer_figures(self) -> FigureIndex:
        return FigureIndex(claim.figures for claim in self._claims)

    def _rival(self, figure: Figure, own: frozenset[str], closest: list[int]) -> Figure | None:
        """A figure of the same sort, in the sentence that the claim restates, which the answer never gives."""
        if not closest or 2 * len(own & self._truth.term_sets[closest[0]]) < len(own):
            return None
        alike = (other for other in self._truth.figures[closest[0]] if other.dimension == figure.dimension)
        return next((other for other in alike if not self._answer_figures.places(other)), None)

    def _is_counted(self, figure: Figure, claim: Claim, closest: list[int]) -> bool:
        """Answers count things themselves ("three ways"), so a small number is wrong only beside another count."""
        if figure.spelling.isdigit() and not claim.terms:
            return True
        counted = _word_after(figure, claim.stated)
        return any(
            not other.dimension and counted in ([], _word_after(other, self._truth.sentences[place]))
            for place in closest
            for other in self._truth.figures[place]
        )

    @cached_property
    def _results(self) -> set[float]:
        """One step of arithmetic on the given figures, if they are few enough for a match to mean something."""
        given = [figure for source in (self._truth, self._aside) for own in source.figures for figure in own]
        if len(given) > _MOST_OPERANDS:
            shown = (figure for claim in self._claims for figure in claim.figures)
            given = [
                figure
                for figure in shown
                if self._truth.figure_index.places(figure) or self._aside.figure_index.places(figure)
            ]
        numbers = [figure.bare[0] for figure in given[:_MOST_OPERANDS] if figure.bare]
        results = {sum(numbers)}
        for a, b in combinations(numbers, 2):
            share = a * b / 100
            results |= {a + b, abs(a - b), a * b, share, a - share, b - share, a + share, b + share}
        return {round(result, 2) for result in results}


def _word_after(figure: Figure, sentence: str) -> list[str]:
    return terms(sentence.lower().partition(figure.spelling)[2][:30])[:1]


def _is_compatible(echoed: Figure, rival: Figure, claim: Claim) -> bool:
    """The user's own figure, such as an order of $80 where shipping is free over $50, contradicts nothing."""
    before, _, after = claim.stated.lower().partition(echoed.spelling)
    if re.match(r"[ -](?:ago|old)\b", after) or re.search(r"(?:\b(?:not|not in|your|order|after)|#) ?$", before):
        return True
    is_within = rival.bound == ("most" if echoed.values[0] < rival.values[0] else "least")
    return is_within and echoed.bound != rival.bound
