"""Figures and masked values in a claim, held against those of the evidence. `rivals` says what homes and rivals are."""

import re
from collections.abc import Iterator
from functools import cached_property

from evalproc.judges.providers.local.grounding.arithmetic import Derivations
from evalproc.judges.providers.local.grounding.claims import Claim
from evalproc.judges.providers.local.grounding.evidence import Evidence, Neighbourhood
from evalproc.judges.providers.local.grounding.figures import MOST_FIGURES, Figure, PlacedFigure
from evalproc.judges.providers.local.grounding.mismatches import Mismatch, MismatchKind
from evalproc.judges.providers.local.grounding.rivals import Rivals, are_alike
from evalproc.mask.placeholders import kind_of

# Signs, before and after a figure, that the answer works it out, or makes it up as an example or as advice.
_SUMS = r"total\w*|altogether|together|combined|remain\w*|differen\w+|sav\w+|average"
_WORKS_OUT = re.compile(
    rf"\b(?:{_SUMS}|sum|comes? to|works out|adds? up|leav\w+|that's|which is|example|on a|try|aim|suggest|recommend)\b"
    r"|=|\bby $|\d (?:out )?of $"
)
_WORKED_OUT = re.compile(
    rf"\b(?:{_SUMS}|extra|would|left|later|earlier|apart|short|over the|fewer|faster|slower"
    r"|(?:more|less|cheaper|longer|older)(?= than| for| and|,|\W*$))\b"
)
_MAY_WORK_OUT = re.compile(r"\b(?:so|would|extra|usually|typically)\b|'d\b|\b(?:up|down|rose|fell|grew) $")
_ASKS_FOR_SUM = re.compile(r"(?i)\b(?:how (?:much|many)|total|average|per|percent\w*)\b")
_CUE_REACH = 30
_ASKS_WHETHER = re.compile(r"(?i)(?:^|[.!?] )(?:is|are|was|were|do|does|did)\b(?!.*\b(?:i|my|we|our)\b)")
_NOT_ASSERTED = re.compile(r"(?:\b(?:not|not in|your|order|after|at|for|with)|#) ?$")
_BAND = re.compile(r"\b(?:from|between)\b")
_DIGITS = re.compile(r"\d+")
_GLUED = re.compile(r"\b(\d{1,9})[a-z]{1,2}\b")
_PHONE = re.compile(r"\d(?:[ ()./-]{0,2}\d){6,14}")
_LAST_DIGITS = re.compile(r"(?i)(?:end(?:s|ing) (?:in|with)|last \w+(?: digits)?(?: are)?|[x•]{2})\W{0,4}(\d{2,4})\b")


class AmountCheck:
    def __init__(self, claims: list[Claim], evidence: Evidence) -> None:
        self._evidence, self._truth, self._aside, self._first = evidence, evidence.truth, evidence.aside, claims[0]
        self._placeholders = self._truth.placeholders | self._aside.placeholders
        self._masked_kinds = set(map(kind_of, self._placeholders))
        self._derivations = Derivations(claims, evidence)
        self._rivals = Rivals(claims, self._truth)

    def mismatches(self, claim: Claim, closest: list[int]) -> Iterator[Mismatch]:
        for value in claim.placeholders:
            if value not in self._placeholders and not self._may_be_unmasked(kind_of(value)):
                yield Mismatch("new_value", value)
        if not claim.figures:
            return
        hidden = self._parts_of_masked_values(claim) if self._masked_kinds - {"EMAIL"} else ""
        near = self._evidence.neighbourhood(claim.topic, closest, opens=claim is self._first)
        nearby = [
            PlacedFigure(one, place) for place in near.places for one in self._truth.figures(place)[:MOST_FIGURES]
        ]
        for figure in claim.figures[:MOST_FIGURES]:
            if figure.spelling not in hidden and (mismatch := self._mismatch(figure, claim, near, nearby)):
                yield mismatch

    def _may_be_unmasked(self, kind: str) -> bool:
        """Some values are masked only after a label, so the evidence may hold the same one in the clear."""
        if kind == "PHONE":
            return self._has_bare_phone
        return kind != "EMAIL" and kind not in self._masked_kinds

    @cached_property
    def _has_bare_phone(self) -> bool:
        return any(_PHONE.search(source.text) for source in (self._truth, self._aside))

    def _parts_of_masked_values(self, claim: Claim) -> str:
        """Digits such as "ending in 4242", whose source a placeholder hides."""
        phones = _PHONE.findall(claim.stated) if "PHONE" in self._masked_kinds else []
        return " ".join([*_LAST_DIGITS.findall(claim.stated), *phones])

    def _mismatch(
        self, figure: Figure, claim: Claim, near: Neighbourhood, nearby: list[PlacedFigure]
    ) -> Mismatch | None:
        homes, alike = [], []
        for one in nearby:
            if figure.equals(one.figure):
                homes.append(one)
            elif are_alike(figure, one.figure):
                alike.append(one)
        if homes and not (alike and self._rivals.of_known(figure, claim, near, homes, alike)):
            return None
        if homes := self._truth.figure_index.equal(figure):
            found = self._rivals.of_known(figure, claim, near, homes, alike)
            if not found or self._aside.figure_index.equal(figure):
                return None
            return self._against("misplaced_figure" if found.is_sure else "doubtful_figure", figure, found.rival)
        if any(_is_rounding(figure, other) for other, _ in alike):
            return None
        rival = self._rivals.of_unknown(figure, claim, near, alike)
        if not self._aside.figure_index.equal(figure):
            return self._unknown(figure, claim, near, rival)
        if rival and not self._is_users_own(figure, claim):
            return self._against("other_figure", figure, rival)
        return Mismatch("users_figure", figure.spelling)

    def _unknown(
        self, figure: Figure, claim: Claim, near: Neighbourhood, rival: PlacedFigure | None
    ) -> Mismatch | None:
        """For a figure that is in nothing that the model was given."""
        if figure.dimension in ("duration", "") and not self._glued.isdisjoint(_DIGITS.findall(figure.spelling)):
            return None
        if (
            rival
            and figure.dimension == rival.figure.dimension == "percent"
            and _add_up_to_a_whole(figure, rival.figure)
        ):
            return Mismatch("worked_out", figure.spelling)
        asked, is_own = self._derivations.question_figures, self._is_answers_own(figure, claim, rival)
        is_contested = rival is not None and not is_own
        is_copy = rival is not None and is_contested and not asked and self._is_copy(figure, claim, rival)
        if not is_copy and self._derivations.follows(figure, claim, near.places, is_contested):
            may_be_chance = is_contested and not figure.is_precise and not asked
            return Mismatch("doubtful_figure" if may_be_chance else "worked_out", figure.spelling)
        if rival and is_contested and not figure.is_vague and self._replaces(figure, claim, rival):
            return self._against("other_figure", figure, rival)
        if not figure.dimension and figure.values[0] in range(11):  # answers count things: "three ways"
            return None
        if _is_exact(figure) and not (rival or is_own or asked or _may_be_a_total(figure, claim)):
            return Mismatch("new_figure", figure.spelling)
        return Mismatch("doubtful_figure" if is_own or figure.is_vague else "unmatched_figure", figure.spelling)

    def _is_answers_own(self, figure: Figure, claim: Claim, rival: PlacedFigure | None) -> bool:
        """Whether the answer seems to have worked it out, rather than to report it."""
        theirs = self._truth.sentences[rival.place].lower() if rival else ""
        before, _, after = claim.stated.lower().partition(figure.spelling)
        cues = _WORKS_OUT.findall(before) + _WORKED_OUT.findall(after[:_CUE_REACH])
        if self._derivations.question_figures or not rival:
            cues += _MAY_WORK_OUT.findall(before)
        is_gloss = before.rfind("(") > before.rfind(")") and any(map(str.isdigit, before))
        is_finer = rival is not None and figure.is_precise and not rival.figure.is_precise
        is_asked_for = rival is None and _ASKS_FOR_SUM.search(self._evidence.question)
        if is_gloss or is_finer or is_asked_for or any(cue not in theirs for cue in cues):
            return True
        amounts = (one for one in claim.figures[:MOST_FIGURES] if one.dimension not in ("year", "frequency"))
        return len({one.dimension for one in amounts if not (one.is_vague or self._truth.figure_index.equal(one))}) > 1

    @cached_property
    def _glued(self) -> frozenset[str]:
        """The evidence's numbers such as the 30 of "30s", which may be seconds or a decade."""
        return frozenset(_GLUED.findall(self._truth.text))

    def _is_copy(self, figure: Figure, claim: Claim, rival: PlacedFigure) -> bool:
        """Whether the claim is the rival's sentence but for this amount. That it is some sum is then mere chance."""
        others = [one for one in claim.figures[:MOST_FIGURES] if one is not figure]
        shared = len(claim.topic & self._truth.term_sets[rival.place])
        return (
            figure.dimension == rival.figure.dimension not in ("", "clock", "date")
            and shared + len(others) >= max(2, 3 * (len(claim.topic) - shared))
            and all(one.dimension and any(map(one.equals, self._truth.figures(rival.place))) for one in others)
        )

    def _replaces(self, figure: Figure, claim: Claim, rival: PlacedFigure) -> bool:
        """As opposed to a case that the evidence's figure covers, or a sum that is too long to follow."""
        ours, theirs = figure.values[0], rival.figure.values[0]
        if not figure.bound and figure.dimension.startswith("money"):
            is_band = len(self._truth.figures(rival.place)) > 1 and _BAND.search(rival.figure.clause[0])
            is_covered = bool(is_band) or rival.figure.bound == ("most" if ours < theirs else "least")
        else:
            is_covered = rival.figure.bound in ("", "about") and figure.bound == "most" and theirs < ours < 1.5 * theirs
        is_restated = 3 * len(claim.topic & self._truth.term_sets[rival.place]) >= 2 * len(claim.topic)
        return not is_covered and (is_restated or not self._derivations.question_figures)

    def _is_users_own(self, figure: Figure, claim: Claim) -> bool:
        """Such as an order of $80 where shipping is free over $50, which contradicts nothing."""
        if _NOT_ASSERTED.search(claim.stated.lower().partition(figure.spelling)[0]):
            return True
        return any(map(figure.equals, self._derivations.question_figures)) and not _ASKS_WHETHER.search(
            self._evidence.question
        )

    def _against(self, kind: MismatchKind, figure: Figure, rival: PlacedFigure) -> Mismatch:
        return Mismatch(kind, figure.spelling, self._truth.sentences[rival.place], rival.figure.spelling)


def _is_exact(figure: Figure) -> bool:
    """An amount that an answer could have only from a source. A time of day may be that of another zone."""
    is_estimate = figure.bound in ("about", "least") or figure.bare == (1,) or not _DIGITS.search(figure.spelling)
    return figure.dimension not in ("", "clock", "frequency") and not is_estimate


def _add_up_to_a_whole(share: Figure, rest: Figure) -> bool:
    return share.values[0] + rest.values[0] == 100


def _may_be_a_total(figure: Figure, claim: Claim) -> bool:
    """As in "$60 a day and $200 a night, or $640 in all"."""
    before = claim.figures[: claim.figures.index(figure)]
    parts = [one.values[0] for one in before if one.dimension == figure.dimension]
    return len(parts) > 1 and sum(parts) < figure.values[0]


def _is_rounding(figure: Figure, exact: Figure) -> bool:
    """As "over 1,000" is of 1,162, "$499 or less" of $500, and 4 ft of 125 cm."""
    if figure.dimension == "date" or not (figure.values[0] and figure.bare and exact.bare and exact.values[0]):
        return False
    ratio = exact.values[0] / figure.values[0]
    is_converted = figure.dimension == exact.dimension and abs(exact.bare[0] / (figure.bare[0] or 1) - ratio) > 0.1
    if is_converted and figure.dimension != "temperature":
        return 0.89 < ratio < 1.12
    if figure.bound == "most":
        return (0.9 if not exact.bound else 1) < ratio < 1.01
    return figure.bound == "least" and 0.99 < ratio < (1.2 if not exact.bound else 1)
