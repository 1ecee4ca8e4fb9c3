"""Figures and masked values in a claim, held against those of the evidence."""

import re
from collections.abc import Iterator
from functools import cached_property

from evalproc.judges.providers.local.grounding.arithmetic import Derivations
from evalproc.judges.providers.local.grounding.claims import FIGURE_TERMS, Claim, Mismatch
from evalproc.judges.providers.local.grounding.evidence import Evidence
from evalproc.judges.providers.local.grounding.figures import MOST_FIGURES, Figure, FigureIndex, Stated
from evalproc.judges.providers.local.grounding.layout import is_record
from evalproc.judges.providers.local.grounding.terms import terms
from evalproc.mask.placeholders import kind_of

# Signs, before and after a figure, that the answer works it out or makes it up as an example.
_SUMS = r"total\w*|altogether|together|combined|remain\w*|differen\w+|extra|would|sav\w+|average"
_WORKS_OUT = re.compile(
    rf"\b(?:{_SUMS}|sum|comes? to|works out|adds? up|leav\w+|so|that's|which is|example|on a)\b|'d\b|="
    r"|\bby $|\d (?:out )?of $"
)
_WORKED_OUT = re.compile(
    rf"\b(?:{_SUMS}|left|later|earlier|apart|short|over the"
    r"|(?:more|less|cheaper|longer|older)(?= than| for| and|,|\W*$))\b"
)
_CUE_REACH = 30
_ASKS_WHETHER = re.compile(r"(?i)(?:^|[.!?] )(?:is|are|was|were|do|does|did)\b(?!.*\b(?:i|my|we|our)\b)")
_NOT_ASSERTED = re.compile(r"(?:\b(?:not|not in|your|order|after|at|for|with)|#) ?$")
_PHONE = re.compile(r"\d(?:[ ()./-]{0,2}\d){6,14}")
_LAST_DIGITS = re.compile(r"(?i)(?:end(?:s|ing) (?:in|with)|last \w+(?: digits)?(?: are)?|[x•]{2})\W{0,4}(\d{2,4})\b")
_EASILY_WORKED_OUT = ("date", "clock")


class AmountCheck:
    def __init__(self, claims: list[Claim], evidence: Evidence) -> None:
        self._claims = claims
        self._truth, self._aside, self._question = evidence.truth, evidence.aside, evidence.question
        self._given = self._truth.placeholders | self._aside.placeholders
        self._given_kinds = set(map(kind_of, self._given))
        self._derivations = Derivations(claims, evidence)

    def mismatches(self, claim: Claim, closest: list[int]) -> Iterator[Mismatch]:
        for value in claim.placeholders:
            if value not in self._given and not self._may_be_unmasked(kind_of(value)):
                yield Mismatch("new_value", value)
        hidden = self._parts_of_masked_values(claim) if self._given_kinds - {"EMAIL"} else ""
        for figure in claim.figures[:MOST_FIGURES]:
            if figure.spelling not in hidden and (mismatch := self._mismatch(figure, claim, closest)):
                yield mismatch

    def _may_be_unmasked(self, kind: str) -> bool:
        """Some values are masked only after a label, so the evidence may hold the same one in the clear."""
        if kind == "PHONE":
            return self._has_bare_phone
        return kind != "EMAIL" and kind not in self._given_kinds

    @cached_property
    def _has_bare_phone(self) -> bool:
        return any(_PHONE.search(source.text) for source in (self._truth, self._aside))

    def _parts_of_masked_values(self, claim: Claim) -> str:
        """Digits such as "ending in 4242", whose source a placeholder hides."""
        phones = _PHONE.findall(claim.stated) if "PHONE" in self._given_kinds else []
        return " ".join([*_LAST_DIGITS.findall(claim.stated), *phones])

    def _mismatch(self, figure: Figure, claim: Claim, closest: list[int]) -> Mismatch | None:
        homes = self._truth.figure_index.equal(figure)
        alike = [
            Stated(other, place)
            for place in (closest[:3] if closest or claim.terms else range(min(2, len(self._truth.sentences))))
            for other in self._truth.figures[place][:MOST_FIGURES]
            if _are_alike(figure, other) and (other, place) not in homes
        ]
        if homes:
            return self._misplaced(figure, claim, homes, alike)
        if any(_is_rounding(figure, other) for other, _ in alike):
            return None
        rival = self._rival(figure, claim, alike)
        if not self._aside.figure_index.equal(figure):
            return self._missing(figure, claim, closest, rival)
        if rival and not self._is_users_own(figure, claim):
            return self._against("other_figure", figure, rival)
        return Mismatch("users_figure", figure.spelling)

    def _missing(self, figure: Figure, claim: Claim, closest: list[int], rival: Stated | None) -> Mismatch | None:
        theirs = self._truth.sentences[rival.place].lower() if rival else ""
        before, _, after = claim.stated.lower().partition(figure.spelling)
        cues = _WORKS_OUT.findall(before) + _WORKED_OUT.findall(after[:_CUE_REACH])
        is_gloss = before.rfind("(") > before.rfind(")") and any(map(str.isdigit, before))
        is_own = is_gloss or any(cue not in theirs for cue in cues)
        is_contested = rival is not None and not is_own
        if self._derivations.follows(figure, claim, closest, is_contested):
            may_be_chance = is_contested and not figure.is_precise and not self._derivations.asked
            return Mismatch("doubtful_figure" if may_be_chance else "worked_out", figure.spelling)
        # Answers count things themselves ("three ways"), so a small number is wrong only beside another count.
        is_count = not figure.dimension and figure.values[0] in range(11)
        if rival and is_contested and not figure.is_vague and self._replaces(figure, claim, rival):
            is_counted = (
                not is_count
                or not claim.terms
                or (rival.figure.values[0] % 1 == 0 and self._fit(figure, claim, rival)[0])
            )
            return self._against("other_figure", figure, rival) if is_counted else None
        if is_count:
            return None
        is_exact = (
            figure.dimension and not figure.bound and figure.bare != (1,) and any(map(str.isdigit, figure.spelling))
        )
        is_bare_statement = not (rival or is_own or self._derivations.asked) and self._stands_alone(claim)
        is_sure = is_exact and is_bare_statement and figure.dimension not in _EASILY_WORKED_OUT
        is_sure = is_sure and self._with_short_units.isdisjoint(re.findall(r"\d+", figure.spelling))
        kind = "new_figure" if is_sure else "doubtful_figure" if is_own or figure.is_vague else "unmatched_figure"
        return Mismatch(kind, figure.spelling)

    @cached_property
    def _with_short_units(self) -> frozenset[str]:
        """The evidence's numbers such as the 30 of "30s", which may be seconds or a decade."""
        return frozenset(re.findall(r"\b(\d{1,9})[a-z]{1,2}\b", self._truth.text))

    def _stands_alone(self, claim: Claim) -> bool:
        """Whether the claim's unknown figures are all of one kind. With several kinds, it is probably a calculation."""
        stated = (one for one in claim.figures[:MOST_FIGURES] if not one.is_vague and one.dimension != "year")
        return len({one.dimension for one in stated if not self._truth.figure_index.equal(one)}) <= 1

    def _replaces(self, figure: Figure, claim: Claim, rival: Stated) -> bool:
        """As opposed to a case that the evidence's figure covers, or a sum that is too long to follow."""
        ours, theirs = figure.values[0], rival.figure.values[0]
        if not figure.bound and figure.dimension.startswith("money"):
            is_band = len(self._truth.figures[rival.place]) > 1 and re.search(
                r"\b(?:from|between)\b", rival.figure.clause
            )
            is_covered = bool(is_band) or rival.figure.bound == ("most" if ours < theirs else "least")
        else:
            is_covered = rival.figure.bound in ("", "about") and figure.bound == "most" and theirs < ours < 1.5 * theirs
        topic = claim.topic - FIGURE_TERMS
        is_restated = 3 * len(topic & self._truth.term_sets[rival.place]) >= 2 * len(topic)
        return not is_covered and self._stands_alone(claim) and (is_restated or not self._derivations.asked)

    def _is_users_own(self, figure: Figure, claim: Claim) -> bool:
        """Such as an order of $80 where shipping is free over $50, which contradicts nothing."""
        if _NOT_ASSERTED.search(claim.stated.lower().partition(figure.spelling)[0]):
            return True
        return bool(FigureIndex([self._derivations.asked]).equal(figure)) and not _ASKS_WHETHER.search(self._question)

    def _against(self, kind: str, figure: Figure, rival: Stated) -> Mismatch:
        return Mismatch(kind, figure.spelling, self._truth.sentences[rival.place], rival.figure.spelling)

    def _fit(self, figure: Figure, claim: Claim, other: Stated) -> tuple[frozenset[str], frozenset[str]]:
        """The terms that two figures' clauses share, and those that their sentences share."""
        return _around(figure) & _around(other.figure), claim.topic & self._truth.term_sets[other.place]

    def _rival(self, figure: Figure, claim: Claim, alike: list[Stated]) -> Stated | None:
        """A figure for the same thing, which the answer never gives."""
        fits = {}
        for other in alike:
            near, shared = self._fit(figure, claim, other)
            is_same_thing = (4 if near else 2) * len(shared - FIGURE_TERMS) >= len(set(claim.terms))
            if (
                is_same_thing
                and _may_be_mistaken(figure, other.figure)
                and not self._answer_figures.equal(other.figure)
            ):
                fits[other] = 2 * len(near) + len(shared)
        return max(fits, key=fits.__getitem__, default=None)

    def _misplaced(self, figure: Figure, claim: Claim, homes: list[Stated], alike: list[Stated]) -> Mismatch | None:
        """The evidence has the figure, but another one has all the words that it has, and more of the claim's."""
        alike = [other for other in alike if any(other.figure.dimension == home.figure.dimension for home in homes)]
        own = [self._fit(figure, claim, home) for home in homes] if alike else []
        for rival in alike:
            near, shared = self._fit(figure, claim, rival)
            is_closer = all(near >= a and shared >= b and (near, shared) != (a, b) for a, b in own)
            is_amount = figure.dimension or ": " in figure.clause + rival.figure.clause
            if not (near and is_closer and is_amount and 3 * len(shared) >= len(claim.topic)):
                continue
            if given := self._answer_figures.equal(rival.figure):  # then the two must have changed places
                around = frozenset().union(*(_around(one) for one, _ in given))
                is_sure = any(around & _around(home.figure) - shared.intersection(near) for home in homes)
                if not is_sure or near <= around or any(near == a for a, _ in own):
                    continue
            else:
                topic = claim.topic - FIGURE_TERMS
                is_one_statement = len(claim.figures) == 1 or is_record(claim.stated) or all(near > a for a, _ in own)
                is_sure = (
                    is_one_statement and all(shared > b for _, b in own) and 3 * len(topic & shared) >= 2 * len(topic)
                )
            if self._aside.figure_index.equal(figure):
                return None
            is_copied = any(home.figure.bare[:1] == figure.bare[:1] for home in homes) and not figure.is_vague
            return self._against("misplaced_figure" if is_sure and is_copied else "doubtful_figure", figure, rival)
        return None

    @cached_property
    def _answer_figures(self) -> FigureIndex:
        return FigureIndex(claim.figures for claim in self._claims)


def _around(figure: Figure) -> frozenset[str]:
    return frozenset(terms(figure.clause)) - FIGURE_TERMS


def _are_alike(figure: Figure, other: Figure) -> bool:
    """Data gives amounts as bare numbers."""
    is_data = not other.dimension and ": " in other.clause and figure.dimension not in ("clock", "date", "year")
    return (other.dimension == figure.dimension or is_data) and not other.is_vague


def _may_be_mistaken(figure: Figure, other: Figure) -> bool:
    """One that is far larger or smaller is about something else, unless it has billions for millions."""
    ours, theirs = (abs((one.bare or one.values)[0]) for one in (figure, other))
    if figure.dimension == other.dimension != "":
        ours, theirs = abs(figure.values[0]), abs(other.values[0])
    is_slip_of_scale = bool(ours and theirs) and any(0.95 < ours / theirs / scale < 1.05 for scale in (1e-3, 1e3, 1e6))
    return is_slip_of_scale or max(ours, theirs) <= 12 * min(ours, theirs) or not (ours and theirs)


def _is_rounding(figure: Figure, exact: Figure) -> bool:
    """As "over 1,000" is of 1,162, and 4 ft of 125 cm."""
    if not (figure.values[0] and figure.bare and exact.bare and exact.values[0]):
        return False
    ratio = exact.values[0] / figure.values[0]
    is_converted = figure.dimension == exact.dimension and abs(exact.bare[0] / (figure.bare[0] or 1) - ratio) > 0.1
    if is_converted and figure.dimension != "temperature":
        return 0.89 < ratio < 1.12
    return not exact.bound and (
        1 < ratio < 1.2 if figure.bound == "least" else figure.bound == "most" and 0.9 < ratio < 1
    )
