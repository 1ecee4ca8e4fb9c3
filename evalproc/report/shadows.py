"""Holds each shadow evaluator against the live one that it would replace, on the answers that both scored."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from evalproc.emit import fields
from evalproc.report.columns import Vector
from evalproc.report.findings import RECENT, Exhibits
from evalproc.report.ledger import FAIL, Ledger
from evalproc.report.stored import StoredRecord
from evalproc.report.tally import Tally


@dataclass(frozen=True, slots=True)
class Dispute:
    failed: StoredRecord  # by one of the two
    shadow_score: float
    live_score: float


@dataclass(frozen=True, slots=True)
class ShadowTrial:
    name: str
    tally: Tally
    against: str | None  # None if no live evaluator scored the same answers
    both_passed: int
    both_failed: int
    only_shadow_failed: int
    only_live_failed: int
    disputes: list[Dispute]  # the widest first

    @property
    def shared(self) -> int:
        return self.both_passed + self.both_failed + self.only_shadow_failed + self.only_live_failed

    @property
    def agreement(self) -> float | None:
        return (self.both_passed + self.both_failed) / self.shared if self.shared else None


def shadow_trials(ledger: Ledger, counted: Vector, paid: Vector, exhibits: Exhibits) -> Iterator[ShadowTrial]:
    shadows, live = counted[ledger.is_shadow[counted]], ledger.scores(counted)
    of_each, replaces = ledger.evaluators.split(shadows), ledger.columns[fields.REPLACES]
    for name, tally in ledger.by(ledger.evaluators, shadows, paid[ledger.is_shadow[paid]]):
        own = of_each[name]
        named = replaces.texts[replaces.codes[own[-1]]]
        pairs = _pairs(ledger, own[(ledger.outcome[own] <= FAIL) & (ledger.subject[own] != 0)], live)
        against = named or max(pairs, key=lambda other: _likeness(ledger, *pairs[other]), default=None)
        mine, theirs = pairs.get(against or "", (own[:0], own[:0]))
        i_fail, they_fail = ledger.outcome[mine], ledger.outcome[theirs]
        both_passed, only_live, only_shadow, both_failed = np.bincount(i_fail * 2 + they_fail, minlength=4).tolist()
        apart = np.flatnonzero(i_fail != they_fail)
        widest = apart[np.argsort(-np.abs(ledger.score[mine] - ledger.score[theirs])[apart], kind="stable")][:RECENT]
        failures = exhibits.at(np.where(i_fail, mine, theirs)[widest].tolist())
        disputes = [
            Dispute(record, float(ledger.score[mine[at]]), float(ledger.score[theirs[at]]))
            for record, at in zip(failures, widest, strict=True)
        ]
        yield ShadowTrial(name, tally, against, both_passed, both_failed, only_shadow, only_live, disputes)


def _pairs(ledger: Ledger, own: Vector, live: Vector) -> dict[str, tuple[Vector, Vector]]:
    """For each live evaluator, the shadow's scores and its own on the same subjects, side by side."""
    live = live[np.isin(ledger.subject[live], ledger.subject[own])]
    of_each, found = ledger.evaluators.split(live), {}
    for name, _ in ledger.by(ledger.evaluators, live):
        theirs = of_each[name]
        _, here, there = np.intersect1d(ledger.subject[own], ledger.subject[theirs], return_indices=True)
        found[name] = own[here], theirs[there]
    return found


def _likeness(ledger: Ledger, mine: Vector, theirs: Vector) -> tuple[float, float]:
    """Agreement beyond chance comes first: an evaluator that passes everything agrees often, and says nothing."""
    one, other = ledger.outcome[mine], ledger.outcome[theirs]
    return round(float((one & other).sum() - one.mean() * other.sum()), 6), float((one == other).mean())
