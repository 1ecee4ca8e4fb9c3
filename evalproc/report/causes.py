"""Searches the slices of one evaluator's scores for those that explain a change.

A slice is one value of a field, or two. Its margin is its evidence less a bar that rises with the number of slices
tried, so a positive margin is significant, and a slice must earn each condition that it adds.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Literal

import numpy as np

from evalproc.report.changes import FALSE_CHANGE, critical_z
from evalproc.report.columns import Vector
from evalproc.report.mix import new_values, shifted_value, unmixed
from evalproc.report.sides import Sides, Sums, Where

# The chances of a false cause with one condition, and with two. All evaluators share them.
_FALSE_SINGLE, _FALSE_PAIR = 0.015, 0.001
_SOME_EVIDENCE = critical_z(0.05) ** 2
_FEWEST_SCORES = 5  # on each side of a slice
_MOST_CAUSES = 4
_MOST_CHECKED = 8  # slices of a round that are checked against the mix
_MOST_PAIRED_FIELDS, _MOST_PAIRS = 8, 100_000

CauseKind = Literal["slice", "mix", "switch"]


@dataclass(frozen=True, slots=True)
class Lead:
    reason: CauseKind
    where: Where
    among: Sides  # the scores of which the slice is a share
    margin: float
    is_worse: bool


@dataclass(frozen=True, slots=True)
class _Slice:
    where: Where
    bar: float
    margin: float
    worth: float  # its margin, plus that of the other scores if they changed too, but less


class CauseSearch:
    """For the scores of one evaluator."""

    def __init__(self, evaluators: int) -> None:
        """`evaluators` is how many are searched in all, since they share the chance of a false cause."""
        self._evaluators = evaluators
        self._bar_for_all = critical_z(FALSE_CHANGE / evaluators) ** 2
        # Fields whose mix explained a change. A smaller slice has too few scores to show the same by itself.
        self._suspects: set[str] = set()

    def leads(self, sides: Sides) -> list[Lead]:
        """Takes out one slice after another, and keeps as many of them as explain the scores best."""
        found: list[Lead] = []
        rest = sides
        best, kept, best_rest = self._margin_of_all(sides), 0, sides
        while len(found) < _MOST_CAUSES and (lead := self._best_slice(rest)):
            found.append(lead)
            rest = rest[~rest.matching(lead.where)]
            if (worth := sum(each.margin for each in found) + self._margin_of_all(rest)) > best:
                best, kept, best_rest = worth, len(found), rest
        return [*found[:kept], *(list(self._mix(best_rest)) or self._switches(best_rest))]

    def _margin_of_all(self, sides: Sides) -> float:
        """Of a change in all these scores together, or 0 if there is none."""
        return max(0, self._evidence(sides) - self._bar_for_all)

    def _evidence(self, sides: Sides) -> float:
        evidence, culprit = unmixed(sides, self._suspects)
        if culprit:
            self._suspects.add(culprit)
        return evidence

    def _best_slice(self, sides: Sides) -> Lead | None:
        best, most = None, 0.0
        mixed: list[Where] = []
        for each in self._slices(sides)[:_MOST_CHECKED]:
            if each.worth <= most:  # the mix can only lower it
                break
            if any(where.items() <= each.where.items() for where in mixed):
                continue
            inside = sides.matching(each.where)
            if (margin := self._evidence(own := sides[inside]) - each.bar) <= 0:
                mixed.append(each.where)
                continue
            worth = margin + min(each.worth - each.margin, self._margin_of_all(sides[~inside]))
            if worth > most:
                best, most = Lead("slice", each.where, sides, margin, _fell(own)), worth
        return best and _widened(best)

    def _mix(self, sides: Sides) -> Iterator[Lead]:
        """Of all the scores or, if the change is clearer there, of one slice."""
        margin = float(sides.sums().evidence[0]) - self._bar_for_all
        changed = [_Slice({}, self._bar_for_all, margin, margin), *self._slices(sides)]
        for each in sorted(changed, key=lambda each: -each.margin)[:2]:
            own = sides[sides.matching(each.where)]
            if (
                each.margin > 0
                and (name := unmixed(own, self._suspects)[1])
                and (code := shifted_value(own, name)) is not None
            ):
                yield Lead("mix", {**each.where, name: code}, sides, each.margin, _fell(own))
                return

    def _switches(self, sides: Sides) -> Iterator[Lead]:
        """Where everything changed, what is new everywhere is the suspect."""
        if margin := self._margin_of_all(sides):
            for name, code in new_values(sides).items():
                yield Lead("switch", {name: code}, sides, margin, _fell(sides))

    def _slices(self, sides: Sides) -> list[_Slice]:
        """The significant ones, by their worth."""
        whole = sides.sums()
        singles = {name: _sliced(sides, whole, codes) for name, codes in sides.fields.items()}
        singles = {name: each for name, each in singles.items() if len(each[0])}
        found = [
            _Slice({name: code}, *figures)
            for name, (codes, sums) in singles.items()
            for code, figures in self._significant(codes, sums, whole, _FALSE_SINGLE / len(singles))
        ]
        strongest = sorted(singles, key=lambda name: -singles[name][1].evidence.max())[:_MOST_PAIRED_FIELDS]
        sizes = {name: int(sides.fields[name].max()) + 1 for name in strongest}
        for one, other in combinations(sorted(strongest), 2):
            if sizes[one] * sizes[other] <= _MOST_PAIRS:
                codes, sums = _sliced(sides, whole, sides.fields[one] * np.int64(sizes[other]) + sides.fields[other])
                found += [
                    _Slice({one: code // sizes[other], other: code % sizes[other]}, *figures)
                    for code, figures in self._significant(codes, sums, whole, _FALSE_PAIR / math.comb(len(singles), 2))
                ]
        return sorted(found, key=lambda each: -each.worth)

    def _significant(
        self, codes: Vector, sums: Sums, whole: Sums, chance: float
    ) -> Iterator[tuple[int, tuple[float, float, float]]]:
        """Each with its bar, margin and worth. They share `chance`, so that an id's many values raise no other bar."""
        bar = critical_z(chance / self._evaluators / max(len(codes), 1)) ** 2
        rest = whole - sums
        own, others, margins = sums.differences, rest.differences, sums.evidence - bar
        # A slice and its rest mirror each other. The one that moved further, or else the one that fell, is the news.
        is_news = np.where(own * others > 0, np.abs(own) > np.abs(others), own < 0)
        worths = margins + is_news * np.maximum(rest.evidence - self._bar_for_all, 0)
        for at in np.flatnonzero(margins > 0):
            yield int(codes[at]), (bar, float(margins[at]), float(worths[at]))


def _widened(lead: Lead) -> Lead:
    """Drops one of two conditions if the change goes on beyond it, only among scores too thinly sampled to lead."""
    sides = lead.among
    inside = sides.matching(lead.where)
    difference = sides[inside].sums().differences[0]
    best, most = lead, _SOME_EVIDENCE
    for name, code in lead.where.items():
        beyond = sides[sides.matching({name: code}) & ~inside]
        if beyond.sums().differences[0] / difference > 0.5 and (evidence := unmixed(beyond)[0]) > most:
            best, most = replace(lead, where={name: code}, margin=lead.margin + evidence), evidence
    return best


def _sliced(sides: Sides, whole: Sums, groups: Vector) -> tuple[Vector, Sums]:
    """The groups that are worth a test, and their sums."""
    sums = sides.sums(groups)
    is_a_part = (sums.totals < whole.totals * (1 - 1e-9)).any(axis=1)
    codes = np.flatnonzero((sums.counts >= _FEWEST_SCORES - 1e-9).all(axis=1) & is_a_part)
    return codes, sums[codes]


def _fell(sides: Sides) -> bool:
    return bool(sides.sums().differences[0] < 0)
