"""Two sets of records held against each other: what changed for each evaluator, and why."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from evalproc.emit import fields
from evalproc.report.bounds import Bounds
from evalproc.report.causes import CauseKind, CauseSearch, Lead
from evalproc.report.changes import Change
from evalproc.report.columns import TextColumn, Vector
from evalproc.report.ledger import Ledger
from evalproc.report.mix import new_values
from evalproc.report.sides import Sides, Where
from evalproc.report.tally import Tally
from evalproc.support.errors import InputError
from evalproc.support.terminal import one_line

_SEARCHED = (fields.MODEL, fields.JUDGE_MODEL, fields.VERSION, fields.TARGET)  # beside the attributes
_VALUES_OFFERED = 10

Conditions = Mapping[str, str]
Split = tuple[Conditions, Conditions] | float  # what each side's records have, or the moment between them
BothSides = tuple[float | None, float | None]  # before and after


@dataclass(frozen=True, slots=True)
class Cause:
    evaluator: str
    reason: CauseKind
    where: dict[str, str | None]
    is_worse: bool
    rates: BothSides  # of the slice
    scores: tuple[int, int]
    shares: BothSides  # of the traffic in which it was found
    other_rates: BothSides  # of the rest of that traffic
    along_with: dict[str, str | None]  # values that are new in the slice


@dataclass(frozen=True, slots=True)
class Contrast:
    split: Split
    changes: list[Change]  # the worst first
    causes: list[Cause]  # the likeliest first
    lacks_labels: bool
    unsearched: int  # attributes

    @property
    def is_worse(self) -> bool:
        return any(each.is_worse for each in self.changes) or any(each.is_worse for each in self.causes)


def contrast(files: Sequence[Path], split: Split, bounds: Bounds) -> Contrast:
    keys = [] if isinstance(split, float) else [key for side in split for key in side]
    ledger = Ledger(files, (*_SEARCHED, *keys), every_attribute=True)
    before, after = _scores_of_each_side(ledger, split, bounds)
    splitting = {ledger.columns.named(key).name for key in keys}
    searched = [*ledger.columns.attributes, *(ledger.columns[name] for name in _SEARCHED)]
    columns = {column.name: column for column in searched if column.name not in splitting and len(column) > 1}

    earlier, later = (dict(ledger.by(ledger.evaluators, side)) for side in (before, after))
    if not (shared := sorted(earlier.keys() & later.keys())):
        raise InputError("no evaluator has scores on both sides")
    changes = [
        Change(name, earlier.get(name, Tally()), later.get(name, Tally()), len(shared))
        for name in sorted(earlier.keys() ^ later.keys())
    ]
    ranked = []
    each_before, each_after = ledger.evaluators.split(before), ledger.evaluators.split(after)
    for name in shared:
        sides = _sides(ledger, each_before[name], each_after[name], columns)
        sums = sides.sums()
        # The intervals, too, must not take several judges' verdicts on one answer for independent.
        for side, tally in enumerate((earlier[name], later[name])):
            tally.weights.passed_squares, tally.weights.failed_squares = sums.squares[0, side].tolist()
        changes.append(Change(name, earlier[name], later[name], len(shared)))
        ranked += [
            ((not lead.is_worse, lead.reason == "mix", -lead.margin), _cause(name, lead, columns))
            for lead in CauseSearch(len(shared)).leads(sides)
        ]
    changes.sort(key=lambda change: (not change.is_worse, change.difference is None, change.difference))
    causes = [cause for _, cause in sorted(ranked, key=lambda each: each[0])]
    return Contrast(split, changes, causes, ledger.lacks_labels, ledger.columns.left_out)


def _scores_of_each_side(ledger: Ledger, split: Split, bounds: Bounds) -> tuple[Vector, Vector]:
    shown = ledger.within(bounds)
    if isinstance(split, float):
        scores = ledger.scores(ledger.standing(shown=shown & (ledger.moment > 0)).counted)
        is_after = ledger.moment[scores] >= split
        sides = [scores[~is_after], scores[is_after]]
    else:
        masks = [_matching(ledger, conditions) for conditions in split]
        if (masks[0] & masks[1]).any():
            raise InputError("some records are on both sides; give --before and --after values that differ")
        # Each side has its own latest verdicts, so that two rubrics can be held against each other on the same answers.
        sides = [ledger.scores(ledger.standing(mask, shown).counted) for mask in masks]
    for name, side in zip(("before", "after"), sides, strict=True):
        if not len(side):
            raise InputError(f"there are no scores on the side '{name}'")
    return sides[0], sides[1]


def _matching(ledger: Ledger, conditions: Conditions) -> Vector:
    found = np.ones(len(ledger), bool)
    for key, value in conditions.items():
        column = ledger.columns.named(key)
        if not (has_it := column.equals(value or None)).any():
            commonest = np.argsort(-np.bincount(column.codes, minlength=len(column))[1:])[:_VALUES_OFFERED] + 1
            offered = ", ".join(one_line(column.texts[code] or "", 40) for code in commonest)
            raise InputError(f"no record has {one_line(key)}={one_line(value)}; they have {offered}")
        found &= has_it
    return found


def _sides(ledger: Ledger, before: Vector, after: Vector, columns: Mapping[str, TextColumn]) -> Sides:
    places = np.concatenate([before, after])
    cells = ledger.outcome[places] + np.repeat(np.array([0, 2], np.uint8), [len(before), len(after)])
    weights = ledger.weight[places]
    # Verdicts of several judges on one answer are not that many pieces of evidence.
    verdicts = np.concatenate([_verdicts_on_each(ledger.subject[side]) for side in (before, after)])
    codes = {name: column.codes[places] for name, column in columns.items()}
    return Sides(cells, weights, weights**2 * verdicts, {name: own for name, own in codes.items() if np.ptp(own)})


def _verdicts_on_each(subjects: Vector) -> Vector:
    _, which, counts = np.unique(subjects, return_inverse=True, return_counts=True)
    return np.where(subjects, counts[which], 1)


def _cause(evaluator: str, lead: Lead, columns: Mapping[str, TextColumn]) -> Cause:
    def texts(where: Where) -> dict[str, str | None]:
        return {name: columns[name].texts[code] for name, code in where.items()}

    def rates(sides: Sides) -> BothSides:
        sums = sides.sums()
        before, after = (
            float(rate) if total else None for rate, total in zip(sums.rates[0], sums.totals[0], strict=True)
        )
        return before, after

    inside = lead.among.matching(lead.where)
    own = lead.among[inside]
    before, after = (own.sums().totals / lead.among.sums().totals)[0].tolist()
    later = int(np.count_nonzero(own.cells >= 2))
    return Cause(
        evaluator,
        lead.reason,
        texts(lead.where),
        lead.is_worse,
        rates=rates(own),
        scores=(len(own.cells) - later, later),
        shares=(before, after),
        other_rates=rates(lead.among[~inside]),
        along_with=texts(new_values(own)) if lead.reason == "slice" else {},
    )
