"""What one evaluator found, and the records that are shown whole."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from evalproc.emit import fields
from evalproc.report.bounds import Bounds
from evalproc.report.columns import TextColumn, Vector
from evalproc.report.ledger import ERROR, FAIL, Ledger
from evalproc.report.shelf import Shelf
from evalproc.report.stored import StoredRecord

BINS = 20
RECENT = 20


class Exhibits:
    """Holds on to the records that a report may show: every failure and error, and the latest of the others."""

    def __init__(self, shelf: Shelf, bounds: Bounds) -> None:
        self._shelf = shelf
        self._until = bounds.until
        self._others: defaultdict[str, list[tuple[float, int, StoredRecord]]] = defaultdict(list)

    def keep(self, place: int, record: StoredRecord) -> None:
        if record.label == "fail" or record.error:
            self._shelf.put(place, record)
            return
        moment, latest = record.moment, self._others[record.evaluator]
        if not self._until or moment < self._until:
            # More than are shown, as some may turn out not to count.
            (heapq.heappush if len(latest) < 2 * RECENT else heapq.heappushpop)(latest, (moment, place, record))

    def at(self, places: Iterable[int]) -> list[StoredRecord]:
        """Once all records have been shown to `keep`."""
        return [record for place in places if (record := self._by_place.get(place) or self._shelf.get(place))]

    @cached_property
    def _by_place(self) -> dict[int, StoredRecord]:
        return {place: record for latest in self._others.values() for _, place, record in latest}


@dataclass(frozen=True, slots=True)
class Findings:
    severities: list[int]  # a bin includes its upper end, as a pass includes the threshold
    threshold: float | None  # None if the records differ in it
    classifications: Counter[str]  # of the failed scores
    errors: Counter[str]
    recent: list[StoredRecord]  # the latest failed scores, then errors, then the rest

    @classmethod
    def of(cls, ledger: Ledger, places: Vector, exhibits: Exhibits) -> "Findings":
        outcomes, columns = ledger.outcome[places], ledger.columns
        scores = ledger.score[places[outcomes <= FAIL]]
        bins = np.maximum(np.ceil(scores[~np.isnan(scores)] * BINS - 1e-9), 1).astype(np.uint8) - 1
        thresholds = _counts(columns[fields.THRESHOLD], places[outcomes <= FAIL], "").keys() - {""}
        urgency = (outcomes == ERROR) + 2 * (outcomes == FAIL)
        return cls(
            severities=np.bincount(bins, minlength=BINS).tolist(),
            threshold=float(thresholds.pop()) if len(thresholds) == 1 else None,
            classifications=_counts(columns[fields.CLASSIFICATION], places[outcomes == FAIL], "none"),
            errors=_counts(columns[fields.ERROR_TYPE], places[outcomes == ERROR], ""),
            recent=exhibits.at(places[np.lexsort((ledger.moment[places], urgency))[::-1][:RECENT]].tolist()),
        )


def worst(ledger: Ledger, scores: Vector, count: int, exhibits: Exhibits) -> list[StoredRecord]:
    """The severest failure of each answer, for the answers where that is highest. The latest first among equals."""
    failed = scores[ledger.outcome[scores] == FAIL]
    chosen: dict[int, int] = {}
    for place in failed[np.lexsort((ledger.moment[failed], np.nan_to_num(ledger.score[failed])))[::-1]]:
        if len(chosen) == count:
            break
        chosen.setdefault(int(ledger.subject[place] or place), int(place))
    return exhibits.at(chosen.values())


def _counts(column: TextColumn, places: Vector, missing: str) -> Counter[str]:
    counts, texts = np.bincount(column.codes[places]), column.texts
    found: Counter[str] = Counter()
    for code in np.flatnonzero(counts):
        found[texts[code] or missing] += int(counts[code])
    return found
