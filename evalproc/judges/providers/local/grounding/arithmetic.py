"""Whether a figure that the evidence lacks follows from some that it has."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate, permutations

from evalproc.judges.providers.local.grounding.claims import Claim
from evalproc.judges.providers.local.grounding.evidence import Evidence
from evalproc.judges.providers.local.grounding.figures import MOST_FIGURES, Figure, FigureIndex, figures

_MOST_OPERANDS = 12
_DAY = 86400
_SECONDS_IN_A_STEP = {"clock": 60, "date": _DAY, "year": 364.8 * _DAY}
_MONTH_STARTS = (0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334)
# Numbers that words imply.
_FACTORS = [
    (re.compile(rf"(?i)\b(?:{words})"), figures(numbers))
    for words, numbers in {
        "hal[fv]|twice|double|each side|each way|round trip": "2",
        "(?:a|per|first) year|annual|yearly": "12",
        "a week|per week": "7",
    }.items()
]


class Derivations:
    """It is asked about an answer's figures in order, since one that is worked out may be used for the next."""

    def __init__(self, claims: list[Claim], evidence: Evidence) -> None:
        self._claims, self._evidence = claims, evidence
        self._derived: list[Figure] = []

    def follows(self, figure: Figure, claim: Claim, closest: list[int], is_contested: bool) -> bool:
        """Where the evidence has another figure for the same thing, only what the answer shows may be an operand."""
        truth = self._evidence.truth
        places = closest[:3] or range(min(2, len(truth.sentences)))
        stated = [truth.figures[place][:MOST_FIGURES] for place in places]
        beside = [other for other in claim.figures[:MOST_FIGURES] if not FigureIndex([[other]]).equal(figure)]
        texts = " ".join([claim.stated, *(truth.sentences[place] for place in closest[:2])])
        implied = [number for words, numbers in _FACTORS if words.search(texts) for number in numbers]
        shown = _distinct([*self.asked, *self._derived[-2:], *beside, *implied, *self._backed])
        operands = _distinct([*shown, *(other for own in stated for other in own)])
        results = [total for own in (shown, *stated) for total in _totals(figure, own)]
        is_free = not is_contested or figure.is_precise
        results += (100 - one.values[0] for one in operands if one.dimension == figure.dimension == "percent")
        for a, b in permutations(operands, 2):
            is_share = b.dimension == "percent" != figure.dimension
            if is_free or is_share or {a, b} <= {*shown} or {a, b} & {*self.asked, *self._derived[-2:], *implied}:
                results += _results(figure.dimension, a, b)
        # A price for so many, and a fee on top.
        extras = [one.values[0] for one in operands if one.dimension == figure.dimension]
        for a in (one for one in operands if one.dimension == figure.dimension != ""):
            counts = (one.bare[0] for one in (*self.asked, *implied) if one.bare)
            results += (a.values[0] * count + extra for count in counts for extra in extras)
        wanted = figure.values[0]
        slack = 0.1 if figure.bound in ("least", "most") and not is_contested else figure.slack
        if is_found := any(abs(result - wanted) <= abs(wanted) * slack + 1e-6 for result in results):
            self._derived.append(figure)
        return is_found

    @cached_property
    def asked(self) -> list[Figure]:
        """The figures in the question."""
        return figures(self._evidence.question)[:4]

    @cached_property
    def _backed(self) -> list[Figure]:
        """The first figures of the answer that the evidence has."""
        shown = [figure for claim in self._claims[:MOST_FIGURES] for figure in claim.figures]
        return list(filter(self._evidence.truth.figure_index.equal, shown[:MOST_FIGURES]))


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


def _results(dimension: str, a: Figure, b: Figure) -> Iterator[float]:
    """Of one step of arithmetic. The units must fit, or most numbers would follow by chance."""
    x, y = a.values[0], b.values[0]
    fits = a.dimension == dimension or not a.dimension or not dimension
    if fits and b.dimension in (a.dimension, dimension):
        yield from (x + y, x - y)
    if fits and b.dimension == "percent":
        yield from (x * y / 100, x * (1 + y / 100), x * (1 - y / 100))
    elif fits and b.bare and b.bare[0] and (b.dimension != dimension or not dimension):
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
