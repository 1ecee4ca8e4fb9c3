"""Counts of outcomes, and what they cost."""

from collections import Counter
from dataclasses import dataclass, field

from evalproc.emit import fields
from evalproc.emit.record import Record


@dataclass(slots=True)
class Tally:
    labels: Counter[str] = field(default_factory=Counter)  # pass, fail, not_applicable and error
    errors: dict[str, str] = field(default_factory=dict)  # the first message of each `error.type`
    cost: float | None = 0.0  # None once a model with no price has answered

    def add(self, record: Record) -> None:
        found = record.fields
        self.labels[record.label] += 1
        if fields.ERROR_TYPE in found:
            self.errors.setdefault(found[fields.ERROR_TYPE], found[fields.ERROR_MESSAGE])
        if fields.COST not in found and fields.JUDGE_MODEL in found and fields.SCORE in found:
            self.cost = None
        elif self.cost is not None:
            self.cost += found.get(fields.COST, 0)

    @property
    def scored(self) -> int:
        return self.labels["pass"] + self.labels["fail"]

    @property
    def pass_rate(self) -> float | None:
        return self.labels["pass"] / self.scored if self.scored else None
