"""Whether a figure that the evidence lacks follows from some that it has."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate, chain, permutations, product

from evalproc.judges.providers.local.grounding.claims import Claim
from evalproc.judges.providers.local.grounding.evidence import Evidence
from evalproc.judges.providers.local.grounding.figures import MOST_FIGURES, Figure
from evalproc.judges.providers.local.grounding.numerals import figures
from evalproc.judges.providers.local.grounding.units import DAY, YEAR

_MOST_OPERANDS = 12
_BARE_RESULT = 1  # terms
_SHORT_TEXT = 30  # sentences
_HINTS_AT_SUM = re.compile(r"(?i)\b(?:so|would|total|altogether)\b|'d\b")
_SECONDS_IN_A_STEP = {"clock": 60, "date": DAY, "year": YEAR}
_MONTH_STARTS = (0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334)
_IMPLIED = [
    (cues.split(","), figures(number)[0])
    for cues, number in {
        "half,halv,twice,double,each side,each way,round trip": "2",
        "a year,per year,first year,annual,yearly": "12",
        "quarter": "4",
        "a week,per week": "7",
        "day before,day after,next day,tomorrow,yesterday": "1 day",
    }.items()
]


class Derivations:
    """It is asked about an answer's figures in order, since one that is worked out may be used for the next."""

    def __init__(self, claims: list[Claim], evidence: Evidence) -> None:
        self._claims, self._evidence = claims, evidence
        self._derived: list[Figure] = []

    def follows(self, figure: Figure, claim: Claim, places: list[int], is_contested: bool) -> bool:
        """It `is_contested` if the evidence has another figure for the same thing. It must then follow exactly."""
        wanted = figure.values[0]
        slack = 0.1 if figure.bound in ("least", "most") and not is_contested else figure.slack
        margin = abs(wanted) * slack + 1e-6
        if is_found := any(abs(one - wanted) <= margin for one in self._results(figure, claim, places, is_contested)):
            self._derived.append(figure)
        return is_found

    def _results(self, figure: Figure, claim: Claim, places: list[int], is_contested: bool) -> Iterator[float]:
        truth, dimension = self._evidence.truth, figure.dimension
        stated = [truth.figures(place)[:MOST_FIGURES] for place in places]
        beside = [other for other in claim.figures[:MOST_FIGURES] if not figure.equals(other)]
        if claim is self._claims[0] and len(claim.terms) <= _BARE_RESULT:  # the working follows the result
            beside += [other for after in self._claims[1:2] for other in after.figures[:MOST_FIGURES][::-1]]
        implied = _implied(claim.stated, " ".join(truth.sentences[place] for place in places[:3]), is_contested)
        shown = _distinct([*self.question_figures, *self._derived[-2:], *beside, *implied, *self._backed])
        operands = _distinct([*shown, *chain.from_iterable(stated), *self._elsewhere(dimension)])
        for own in (shown, *stated):
            yield from _totals(figure, own)
        is_reported = is_contested and not (
            self.question_figures or _HINTS_AT_SUM.search(f"{self._evidence.question} {claim.stated}")
        )
        for a, b in permutations(operands, 2):
            # Two amounts from different sentences often add up to a wrong one by chance.
            are_unrelated = a.match.string is not b.match.string and a not in shown and b not in shown
            if not (is_reported and are_unrelated and a.dimension == b.dimension == dimension):
                yield from _one_step(dimension, a, b)
        alike = [one.values[0] for one in operands if one.dimension == dimension != ""]
        if dimension == "percent":
            yield from (100 - share for share in alike)
        # A price for so many, and a fee on top.
        counts = [one.bare[0] for one in (*self.question_figures, *implied, *beside[:4]) if one.bare]
        yield from (price * count + fee for price, count, fee in product(alike, counts, alike))

    def _elsewhere(self, dimension: str) -> Iterator[Figure]:
        """A short text's other figures that could go into such a one, like a fee that is named further on."""
        truth = self._evidence.truth
        kinds = (dimension, "percent", "year" if dimension == "duration" else dimension)
        places = range(len(truth.sentences) if len(truth.sentences) <= _SHORT_TEXT else 0)
        return (one for place in places for one in truth.figures(place) if one.dimension in kinds)

    @cached_property
    def question_figures(self) -> list[Figure]:
        """But for those that only name something in the evidence, like an order."""
        known = self._evidence.truth.figure_index.equal
        found = figures(self._evidence.question)[:8]
        return [one for one in found if one.dimension or one.values[0] in range(100) or not known(one)][:4]

    @cached_property
    def _backed(self) -> list[Figure]:
        """The first figures of the answer that the evidence has."""
        shown = [figure for claim in self._claims[:MOST_FIGURES] for figure in claim.figures]
        return list(filter(self._evidence.truth.figure_index.equal, shown[:MOST_FIGURES]))


def _implied(ours: str, theirs: str, is_contested: bool) -> list[Figure]:
    """What both texts say, such as "a year", explains no difference between their figures."""
    ours, theirs = ours.lower(), theirs.lower()
    said = ((any(map(ours.__contains__, cues)), any(map(theirs.__contains__, cues)), one) for cues, one in _IMPLIED)
    return [number for by_us, by_them, number in said if (by_us != by_them if is_contested else by_us or by_them)]


def _distinct(operands: list[Figure]) -> list[Figure]:
    first: dict[tuple[str, tuple[float, ...]], Figure] = {}
    for one in operands:
        first.setdefault((one.dimension, one.values), one)
    return list(first.values())[:_MOST_OPERANDS]


def _totals(figure: Figure, operands: list[Figure]) -> list[float]:
    """Running sums of three or more, and the mean."""
    alike = [one.values[0] for one in operands if one.dimension == figure.dimension] or [
        one.values[0] for one in operands if not one.dimension
    ]
    return [*accumulate(alike), sum(alike) / len(alike)][2:] if len(alike) > 2 else []


def _one_step(dimension: str, a: Figure, b: Figure) -> Iterator[float]:
    """Of one step of arithmetic. The units must fit, or most numbers would follow by chance."""
    x, y = a.values[0], b.values[0]
    fits = (a.dimension == dimension or not a.dimension or not dimension) and dimension not in _SECONDS_IN_A_STEP
    if fits and b.dimension in (a.dimension, dimension):
        yield from (x + y, x - y)
    if fits and b.dimension == "percent":
        yield from (x * y / 100, x * (1 + y / 100), x * (1 - y / 100))
    elif fits and b.dimension != "date" and b.bare and b.bare[0] and (b.dimension != dimension or not dimension):
        yield from (x * b.bare[0], x / b.bare[0])
    if a.dimension == b.dimension:
        if dimension == "percent" and y:
            yield from (100 * x / y, 100 * abs(x - y) / y)
        elif dimension == "duration" and a.dimension in _SECONDS_IN_A_STEP:
            yield _SECONDS_IN_A_STEP[a.dimension] * (_day(x) - _day(y) if a.dimension == "date" else x - y)
    elif a.dimension == dimension and b.dimension == "duration" and dimension in _SECONDS_IN_A_STEP:
        step = y / _SECONDS_IN_A_STEP[dimension]
        for moved in (step, -step):
            yield _date(_day(x) + moved) if dimension == "date" else x + moved


def _day(date: float) -> float:
    """A date, which is 100 times its month plus its day, as a day of the year."""
    return _MONTH_STARTS[(int(date) // 100 - 1) % 12] + date % 100


def _date(day: float) -> float:
    day = (round(day) - 1) % 365 + 1
    month = sum(start < day for start in _MONTH_STARTS)
    return 100 * month + day - _MONTH_STARTS[month - 1]
