"""Figures and masked values in a claim, held against those of the evidence."""

import re
from collections.abc import Iterator
from functools import cached_property

from evalproc.judges.providers.local.grounding.arithmetic import follows
from evalproc.judges.providers.local.grounding.claims import FIGURE_TERMS, Claim, Mismatch
from evalproc.judges.providers.local.grounding.evidence import Evidence
from evalproc.judges.providers.local.grounding.figures import Figure, FigureIndex, Stated, figures
from evalproc.judges.providers.local.grounding.terms import terms
from evalproc.mask.placeholders import kind_of

# Signs that the answer works a figure out, or makes one up as an example.
_SUMS = r"total\w*|altogether|together|combined|remain\w*|differen\w+|extra|would|sav\w+"
_WORKS_OUT = re.compile(rf"\b(?:{_SUMS}|sum|comes? to|works out|leav\w+|so|that's|which is|example|(?:on|for) a)\b|'d\b|=")
_WORKED_OUT = re.compile(
    rf"\b(?:{_SUMS}|left|later|earlier|apart|short|over the|(?:more|less|cheaper|longer|older)(?= than| for|,|\W*$))\b"
)
_CUE_REACH = 30
_HALF_OR_DOUBLE = re.compile(r"(?i)\b(?:hal[fv]|twice|double)")
_NATIONAL_PHONE = re.compile(r"(?:\(\d{3}\) ?|\b\d{3}[ .-])\d{3}[ .-]\d{4}\b|\b0\d{1,4}\)?(?:[ ./-]?\d){7,9}\b")
_LAST_DIGITS = re.compile(r"(?i)(?:end(?:s|ing) (?:in|with)|last \w+(?: digits)?(?: are)?|[x•]{2})\W{0,4}(\d{2,4})\b")
_FIRST_PERSON = re.compile(r"(?i)\b(?:i|my|we|our)\b")
_NOT_ASSERTED = re.compile(r"(?:\b(?:not|not in|your|order|after|at|for|with)|#) ?$")
_MOST_FIGURES = 24  # of one claim or sentence, which bounds the work on a row of numbers


class AmountCheck:
    def __init__(self, claims: list[Claim], evidence: Evidence) -> None:
        self._claims = claims
        self._truth, self._aside, self._question = evidence.truth, evidence.aside, evidence.question
        self._given = self._truth.placeholders | self._aside.placeholders
        self._given_kinds = set(map(kind_of, self._given))

    def mismatches(self, claim: Claim, closest: list[int]) -> Iterator[Mismatch]:
        for value in claim.placeholders:
            if value not in self._given and not (kind_of(value) == "PHONE" and self._has_national_phone):
                yield Mismatch("new_value", value)
        hidden = self._parts_of_masked_values(claim) if self._given_kinds - {"EMAIL"} else ""
        for figure in claim.figures[:_MOST_FIGURES]:
            if figure.spelling not in hidden and (mismatch := self._mismatch(figure, claim, closest)):
                yield mismatch

    @cached_property
    def _has_national_phone(self) -> bool:
        """It is not masked, so it cannot be compared with the same number in international form."""
        return any(_NATIONAL_PHONE.search(source.text) for source in (self._truth, self._aside))

    def _parts_of_masked_values(self, claim: Claim) -> str:
        """Digits such as "ending in 4242", whose source a placeholder hides."""
        phones = _NATIONAL_PHONE.findall(claim.stated) if "PHONE" in self._given_kinds else []
        return " ".join([*_LAST_DIGITS.findall(claim.stated), *phones])

    def _mismatch(self, figure: Figure, claim: Claim, closest: list[int]) -> Mismatch | None:
        homes = self._truth.figure_index.equal(figure)
        rivals = [
            Stated(other, place)
            for place in closest[:3]
            for other in self._truth.figures[place][:_MOST_FIGURES]
            if _are_alike(figure, other) and (other, place) not in homes
        ]
        if homes:
            return self._misplaced(figure, claim, homes, rivals)
        rival = self._rival(figure, claim, rivals)
        if self._aside.figure_index.equal(figure):
            if rival and not self._is_users_own(figure, claim):
                return self._against("other_figure", figure, rival)
            return Mismatch("users_figure", figure.spelling)
        if any(_is_rounding(figure, other) for other, _ in rivals):
            return None
        stated = claim.stated.lower()
        theirs = self._truth.sentences[rival.place].lower() if rival else ""
        is_gloss = bool(re.search(rf"\d[^(]{{0,20}}\([a-z~ ]{{0,16}}{re.escape(figure.spelling)}", stated))
        before, _, after = stated.partition(figure.spelling)
        cues = _WORKS_OUT.findall(before) + _WORKED_OUT.findall(after[:_CUE_REACH])
        is_own = is_gloss or any(cue not in theirs for cue in cues)
        may_follow = not rival or is_own or not _restates(claim, self._truth.term_sets[rival.place])
        if may_follow and follows(figure, self._operands(figure, claim, closest)):
            return self._against("doubtful_figure", figure, rival) if rival and not is_own else None
        if not figure.dimension and figure.values[0] in range(11):
            # Answers count things themselves ("three ways"), so a small number is wrong only beside another count.
            is_counted = rival and (not claim.terms or self._fit(figure, claim, rival)[0])
            return self._against("other_figure", figure, rival) if rival and is_counted and not is_gloss else None
        if is_own or _is_vague(figure) or not (rival or figure.spelling.lstrip("$€£¥₹")[0].isdigit()):
            return Mismatch("doubtful_figure", figure.spelling)
        return self._against("other_figure", figure, rival) if rival else Mismatch("new_figure", figure.spelling)

    def _is_users_own(self, figure: Figure, claim: Claim) -> bool:
        """Such as an order of $80 where shipping is free over $50, which contradicts nothing."""
        before = claim.stated.lower().partition(figure.spelling)[0]
        return bool(_FIRST_PERSON.search(self._question) or _NOT_ASSERTED.search(before))

    def _against(self, kind: str, figure: Figure, rival: Stated) -> Mismatch:
        return Mismatch(kind, figure.spelling, self._truth.sentences[rival.place], rival.figure.spelling)

    def _fit(self, figure: Figure, claim: Claim, other: Stated) -> tuple[frozenset[str], frozenset[str]]:
        """The terms that two figures' clauses share, and those that their sentences share."""
        near = frozenset(terms(figure.clause)).intersection(terms(other.figure.clause)) - FIGURE_TERMS
        return near, claim.topic & self._truth.term_sets[other.place]

    def _rival(self, figure: Figure, claim: Claim, rivals: list[Stated]) -> Stated | None:
        """A figure for the same thing, which the answer never gives."""
        fits = {}
        for rival in rivals:
            near, shared = self._fit(figure, claim, rival)
            is_same_thing = (4 if near else 2) * len(shared - FIGURE_TERMS) >= len(set(claim.terms))
            if is_same_thing and not self._answer_figures.equal(rival.figure):
                fits[rival] = 2 * len(near) + len(shared)
        return max(fits, key=fits.__getitem__, default=None)

    def _misplaced(self, figure: Figure, claim: Claim, homes: list[Stated], rivals: list[Stated]) -> Mismatch | None:
        """The evidence has the figure, but another one has all the words that it has, and more of the claim's."""
        rivals = [rival for rival in rivals if any(rival.figure.dimension == home.figure.dimension for home in homes)]
        if not rivals or self._aside.figure_index.equal(figure):
            return None
        own = [self._fit(figure, claim, home) for home in homes]
        for rival in rivals:
            near, shared = self._fit(figure, claim, rival)
            is_closer = all(near >= a and shared >= b and (near, shared) != (a, b) for a, b in own)
            is_amount = figure.dimension or ": " in figure.clause + rival.figure.clause
            if not (near and is_closer and is_amount and 3 * len(shared) >= len(claim.topic)):
                continue
            if given := self._answer_figures.equal(rival.figure):  # then the two must have changed places
                around = frozenset().union(*(terms(one.clause) for one, _ in given)) - FIGURE_TERMS
                is_sure = any(around.intersection(terms(home.figure.clause)) - shared.intersection(near) for home in homes)
                if not is_sure or near <= around or any(near == a for a, _ in own):
                    continue
            else:
                is_sure = all(shared > b for _, b in own) and _restates(claim, shared)
            is_copied = any(home.figure.bare[:1] == figure.bare[:1] for home in homes) and not _is_vague(figure)
            return self._against("misplaced_figure" if is_sure and is_copied else "doubtful_figure", figure, rival)
        return None

    @cached_property
    def _answer_figures(self) -> FigureIndex:
        return FigureIndex(claim.figures for claim in self._claims)

    @cached_property
    def _backed(self) -> list[Figure]:
        """The first figures of the answer that the evidence has, and those of the question."""
        shown = [figure for claim in self._claims[:_MOST_FIGURES] for figure in claim.figures]
        return [*filter(self._truth.figure_index.equal, shown[:_MOST_FIGURES]), *figures(self._question)]

    def _operands(self, figure: Figure, claim: Claim, closest: list[int]) -> list[Figure]:
        beside = (other for other in claim.figures[:_MOST_FIGURES] if not FigureIndex([[other]]).equal(figure))
        places = closest[:2] or range(min(2, len(self._truth.sentences)))
        texts = claim.stated, *(self._truth.sentences[place] for place in closest[:4])
        two = figures("2") if any(map(_HALF_OR_DOUBLE.search, texts)) else []
        return [*two, *beside, *self._backed, *(other for place in places for other in self._truth.figures[place])]


def _are_alike(figure: Figure, other: Figure) -> bool:
    """Data gives amounts as bare numbers."""
    is_data = not other.dimension and ": " in other.clause and figure.dimension not in ("clock", "date", "year")
    return (other.dimension == figure.dimension or is_data) and not _is_vague(other)


def _is_vague(figure: Figure) -> bool:
    """As in "twice a day"."""
    return figure.spelling.startswith(("a ", "an ", "half"))


def _is_rounding(figure: Figure, exact: Figure) -> bool:
    """As "over 1,000" is of 1,162."""
    ratio = exact.values[0] / figure.values[0] if figure.values[0] and not exact.bound else 0
    return (figure.bound == "least" and 1 < ratio < 1.2) or (figure.bound == "most" and 0.9 < ratio < 1)


def _restates(claim: Claim, sentence: frozenset[str]) -> bool:
    own = claim.topic - FIGURE_TERMS
    return 3 * len(own & sentence) >= 2 * len(own)
