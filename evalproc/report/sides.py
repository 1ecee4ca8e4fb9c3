"""One evaluator's scores before and after, and the sums over their slices from which causes are told."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from evalproc.report.columns import Vector
from evalproc.report.tally import effective_count

BEFORE, AFTER = 0, 1

Where = Mapping[str, int]  # the code that each of some fields must have


@dataclass(frozen=True, slots=True)
class Sums:
    """Weights and their squares, by group, side and outcome (pass, then fail)."""

    weights: Vector
    squares: Vector

    def __getitem__(self, groups: Vector) -> "Sums":
        return Sums(self.weights[groups], self.squares[groups])

    def __sub__(self, part: "Sums") -> "Sums":
        return Sums(np.maximum(self.weights - part.weights, 0), np.maximum(self.squares - part.squares, 0))

    @property
    def totals(self) -> Vector:
        return np.asarray(self.weights.sum(axis=2))

    @property
    def rates(self) -> Vector:
        return _ratio(self.weights[..., 0], self.totals)

    @property
    def counts(self) -> Vector:
        weights, squares = self.weights, self.squares
        return np.asarray(
            effective_count(weights[..., 0], weights[..., 1], squares[..., 0], squares[..., 1], np.maximum)
        )

    @property
    def differences(self) -> Vector:
        return np.asarray(np.diff(self.rates)[:, 0])

    @property
    def precisions(self) -> Vector:
        """How much each group tells about a difference between its sides."""
        counts = self.counts
        return _ratio(counts.prod(axis=1), counts.sum(axis=1))

    @property
    def evidence(self) -> Vector:
        """The G statistic for a difference between the sides. By chance it is chi-squared with one degree."""
        counts, rates = self.counts, self.rates
        pooled = _ratio((counts * rates).sum(axis=1), counts.sum(axis=1))[:, None]
        gaps = counts * (rates - pooled)
        # G overstates what a handful of failures shows, so a quarter of a score is taken off.
        gaps = np.sign(gaps) * np.maximum(np.abs(gaps) - 0.25, 0)
        terms = [
            (expected + gap) * np.log(np.maximum(_ratio(expected + gap, expected), 1e-300))
            for expected, gap in ((counts * pooled, gaps), (counts * (1 - pooled), -gaps))
        ]
        return np.asarray(2 * (terms[0] + terms[1]).sum(axis=1))


@dataclass(frozen=True, slots=True)
class Sides:
    """Each vector has an entry for each score."""

    cells: Vector  # twice the side, plus one for a failure
    weights: Vector
    squares: Vector
    fields: Mapping[str, Vector]  # codes

    def __getitem__(self, chosen: Vector) -> "Sides":
        fields = {name: codes[chosen] for name, codes in self.fields.items()}
        return Sides(self.cells[chosen], self.weights[chosen], self.squares[chosen], fields)

    def matching(self, where: Where) -> Vector:
        found = np.ones(len(self.cells), bool)
        for name, code in where.items():
            found &= self.fields[name] == code
        return found

    def sums(self, groups: Vector | None = None) -> Sums:
        """With no `groups`, the scores are one group."""
        cells = self.cells if groups is None else groups.astype(np.int64) * 4 + self.cells
        size = (int(cells.max(initial=0)) // 4 + 1) * 4
        return Sums(*(np.bincount(cells, each, size).reshape(-1, 2, 2) for each in (self.weights, self.squares)))


def _ratio(above: Vector, below: Vector) -> Vector:
    """0 where there is nothing to divide by."""
    return np.asarray(np.divide(above, below, out=np.zeros(np.broadcast(above, below).shape), where=below > 0))
