"""Numbers, amounts, dates and times, compared so that their spelling does not matter."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from msgspec import Struct

from evalproc.judges.providers.local.grounding.terms import term, terms
from evalproc.judges.providers.local.grounding.units import NUMBER_WORDS, SCALES, UNITS, Bound

MOST_FIGURES = 24  # that are looked at in one sentence, which bounds the work on a row of numbers

FIGURE_WORDS = frozenset([*NUMBER_WORDS, *SCALES, *UNITS, "twice", "pm", "th", "st", "nd", "rd"])
FIGURE_TERMS = frozenset(map(term, FIGURE_WORDS))
_NEXT_WORD = re.compile(r"[ -]([a-z]+)")
_REACH = 60
_CLAUSE_BREAK = re.compile(r"[;,] | (?:and|or|but|while|whereas|versus|vs|against) ")
_MOST_EQUAL = 30
_UNITLESS = ("", "year")


class Figure(Struct, eq=False):
    spelling: str
    dimension: str  # empty for a bare number
    values: tuple[float, ...]  # in the dimension's base unit; several where the spelling is ambiguous
    bare: tuple[float, ...]  # how it could be written without its unit
    match: re.Match[str]
    slack: float = 0  # how far off it may be through rounding, as a share of itself
    bound: Bound = ""
    _clause_terms: frozenset[str] | None = None

    @property
    def clause(self) -> tuple[str, str]:
        """The words before and after it, which say what it is a figure of."""
        text, (start, end) = self.match.string, self.match.span()
        before, after = text[max(0, start - _REACH) : start], text[end : end + _REACH]
        return _CLAUSE_BREAK.split(before)[-1], _CLAUSE_BREAK.split(after, maxsplit=1)[0]

    @property
    def clause_terms(self) -> frozenset[str]:
        if self._clause_terms is None:
            self._clause_terms = frozenset(terms(" ".join(self.clause))) - FIGURE_TERMS
        return self._clause_terms

    @property
    def labels(self) -> set[str]:
        """The terms next to it, such as "platform" before a number or "screens" after one."""
        before, after = ([one for one in terms(side) if one not in FIGURE_TERMS] for side in self.clause)
        return {*before[-1:], *after[:1]}

    @property
    def counted(self) -> str:
        """The term for what a bare number counts."""
        word = None if self.dimension else _NEXT_WORD.match(self.match.string, self.match.end())
        return term(word[1]) if word else ""

    @property
    def is_field(self) -> bool:
        return self.match.string.endswith(": ", 0, self.match.start())

    @property
    def is_precise(self) -> bool:
        """Whether it has so many digits that it is unlikely to match by chance."""
        return len(re.sub(r"\D", "", self.spelling).strip("0")) >= 3

    @property
    def is_vague(self) -> bool:
        """As in "wait an hour"."""
        return self.spelling.startswith(("a ", "an ", "half"))

    def equals(self, other: "Figure") -> bool:
        """Whether it is a way to write the other. A number that looks like a year may be a count, and the reverse."""
        if self.dimension == other.dimension:
            ours, theirs = self.values, other.values
        elif self.dimension == "date":
            return False
        elif self.dimension in _UNITLESS or other.dimension in _UNITLESS or "pound" in self.spelling + other.spelling:
            ours, theirs = self.bare, other.bare
        else:
            return False
        for value in ours:
            margin = self.margin(value)
            for their_value in theirs:
                if -margin < value - their_value < margin:
                    return True
        return False

    def margin(self, value: float) -> float:
        return abs(value) * self.slack + 1e-6


class PlacedFigure(NamedTuple):
    figure: Figure
    place: int  # of its sentence


class FigureIndex:
    """The figures of some sentences, to be looked up by value."""

    def __init__(self, by_sentence: Iterable[Iterable[Figure]]) -> None:
        alike: dict[tuple[str, tuple[float, ...], tuple[float, ...]], list[PlacedFigure]] = defaultdict(list)
        for place, found in enumerate(by_sentence):
            for figure in found:
                alike[figure.dimension, figure.values, figure.bare].append(PlacedFigure(figure, place))
        self._groups = list(alike.values())
        self._values = sorted({(value, at) for at, (_, values, bare) in enumerate(alike) for value in values + bare})

    def equal(self, figure: Figure) -> list[PlacedFigure]:
        """Some of those that have the figure's value."""
        near = set()
        for value in {*figure.values, *figure.bare}:
            margin = figure.margin(value)
            start, end = bisect_left(self._values, (value - margin,)), bisect_left(self._values, (value + margin,))
            near |= {at for _, at in self._values[start : min(end, start + _MOST_EQUAL)]}
        groups = (self._groups[at] for at in sorted(near))
        return [one for group in groups if figure.equals(group[0].figure) for one in group[:_MOST_EQUAL]]
