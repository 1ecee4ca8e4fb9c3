"""All the records of some files as columns, and which of them count."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np

from evalproc.emit import fields
from evalproc.report.bounds import Bounds
from evalproc.report.columns import FieldColumns, TextColumn, Vector
from evalproc.report.logcli import LABELS_MISSING
from evalproc.report.reading import read_records
from evalproc.report.stored import StoredRecord, seconds
from evalproc.report.tally import Tally
from evalproc.support.errors import InputError
from evalproc.support.spelling import unknown_name
from evalproc.support.terminal import printable

OUTCOMES = ("pass", "fail", "not_applicable", "error")  # the two with a score first, so `<= FAIL` finds those
FAIL, ERROR = OUTCOMES.index("fail"), OUTCOMES.index("error")

_BATCH = 256
_OUTCOME_CODES = {outcome: code for code, outcome in enumerate(OUTCOMES)}
_ALWAYS_KEPT = (fields.NAME, fields.SOURCE, fields.TARGET, fields.JUDGE_NAME, fields.JUDGE_MODEL)
_ODD = 0x2545F4914F6CDD1D  # spreads a hash before a small code is added to it
_NUMBERS = np.dtype(
    [
        *((name, np.int64) for name in ("subject", "result_id")),
        *((name, np.float64) for name in ("moment", "judged_at", "score", "weight", "cost")),
        ("round", np.uint32),
        ("turns", np.uint16),
        ("outcome", np.uint8),
        ("is_shadow", np.bool_),
    ],
    align=True,
)

Keeper = Callable[[int, StoredRecord], None]


@dataclass(frozen=True, slots=True)
class Standing:
    """Places in a ledger, rising."""

    counted: Vector  # the latest verdicts and the errors that remain, shadows' too
    feedback: Vector
    paid: Vector  # every evaluation, once: money stays spent when its verdict is replaced
    repeats: int
    replaced: int  # verdicts that a later one took the place of
    replayed: int  # errors that a verdict made good


class Ledger:
    """A record is known by its place. A set of records is a vector of places."""

    def __init__(
        self,
        files: Sequence[Path],
        keys: Iterable[str] = (),
        *,
        every_attribute: bool = False,
        keep: Keeper | None = None,
    ) -> None:
        """Holds the fields in `keys` beside its own. `keep` is shown each whole record with its place."""
        self.columns = FieldColumns((*_ALWAYS_KEPT, *keys), every_attribute=every_attribute)
        self.lacks_labels = False
        packed = bytearray()
        for file in files:
            records = read_records(file)
            while batch := list(islice(records, _BATCH)):
                if keep:
                    for place, record in enumerate(batch, len(packed) // _NUMBERS.itemsize):
                        keep(place, record)
                self.columns.extend([record.fields for record in batch])
                self.lacks_labels |= any(LABELS_MISSING in record.fields for record in batch)
                packed += np.fromiter(_numbers_of(batch, str(file)), _NUMBERS, len(batch)).tobytes()
        self._numbers = numbers = np.frombuffer(packed, _NUMBERS)
        self.outcome, self.is_shadow = numbers["outcome"].copy(), numbers["is_shadow"].copy()
        self.subject, self.moment = numbers["subject"], numbers["moment"]
        self.score, self.weight = numbers["score"], numbers["weight"]
        self.evaluators = self.columns[fields.NAME]
        self._files = files

    def __len__(self) -> int:
        return len(self.outcome)

    def within(self, bounds: Bounds) -> Vector:
        """Whether each record is within the bounds. Raises InputError for files that have nothing to choose from."""
        if not len(self):
            raise InputError(
                f"{', '.join(map(str, self._files))}: no evaluation records. They are written by `export.file`, "
                "`evalproc evaluate --json`, the Collector's file exporter or `logcli query -o jsonl`"
            )
        within = (self.moment >= (bounds.since or 0)) & (self.moment < (bounds.until or math.inf))
        if (evaluator := bounds.evaluator) is None:
            return within
        if evaluator not in self.evaluators.texts:
            names = sorted(filter(None, self.evaluators.texts))
            raise InputError(printable(unknown_name("evaluator", evaluator, names)))
        return within & self.evaluators.equals(evaluator)

    def standing(self, among: Vector | None = None, shown: Vector | None = None) -> Standing:
        """Which records count, of those for which `among` is true. `shown` narrows the result afterwards."""
        is_conversation = self.columns[fields.TARGET].equals("conversation")
        # A conversation's later turns outrank its earlier ones, whenever each was judged.
        lateness = self._numbers["judged_at"], self._numbers["turns"], self.moment * is_conversation
        order = np.lexsort(lateness).astype(np.int32)[::-1]
        latest_first = order if among is None else order[among[order]]
        once = latest_first[_is_first(self._numbers["result_id"][latest_first])]
        is_feedback = self.columns[fields.SOURCE].equals("feedback")[once]
        paid = once[~is_feedback]
        is_error = self.outcome[paid] == ERROR
        verdicts, errors = paid[~is_error], paid[is_error]
        latest, open_errors = self._latest(verdicts), self._latest(errors)
        open_errors = open_errors[~self._made_good(open_errors, latest, is_conversation)]

        def narrowed(places: Vector) -> Vector:
            return np.sort(places if shown is None else places[shown[places]])

        def lost(before: Vector, after: Vector) -> int:
            return len(before) - len(after) if shown is None else int(shown[before].sum() - shown[after].sum())

        return Standing(
            counted=narrowed(np.concatenate([latest, open_errors])),
            feedback=narrowed(once[is_feedback]),
            paid=narrowed(paid),
            repeats=lost(latest_first, once),
            replaced=lost(verdicts, latest),
            replayed=lost(errors, open_errors),
        )

    def scores(self, places: Vector) -> Vector:
        """Those that count in a pass rate."""
        return np.asarray(places[(self.outcome[places] <= FAIL) & ~self.is_shadow[places]])

    def tally(self, places: Vector, paid: Vector) -> Tally:
        """It has the cost of `paid` even with no `places`, as when only a shadow is looked at."""
        whole = next(self.tallies(np.zeros(len(self), np.uint8), places), (0, Tally()))[1]
        costs = self._numbers["cost"][paid]
        whole.cost = None if np.isnan(costs).all() else float(np.nansum(costs))
        return whole

    def tallies(
        self, groups: Vector, places: Vector, paid: Vector | None = None, name: Callable[[int], str] = str
    ) -> Iterator[tuple[int, Tally]]:
        """Each group that has any of `places`, by size and then name. `groups` has a number for every record."""
        paid = places if paid is None else paid
        size = int(max(groups[places].max(initial=0), groups[paid].max(initial=0))) + 1
        cells, weights = groups[places].astype(np.int64) * 4 + self.outcome[places], self.weight[places]
        counts, sums, squares = (
            np.bincount(cells, each, size * 4).reshape(size, 4) for each in (None, weights, weights**2)
        )
        priced = paid[~np.isnan(self._numbers["cost"][paid])]
        prices, costs = (np.bincount(groups[priced], each, size) for each in (None, self._numbers["cost"][priced]))
        totals = counts.sum(axis=1)
        for group in sorted(np.flatnonzero(totals).tolist(), key=lambda group: (-totals[group], name(group))):
            tally = Tally(cost=float(costs[group]) if prices[group] else None)
            for code in np.flatnonzero(counts[group]):
                at = group, code
                tally.count(OUTCOMES[code], int(counts[at]), float(sums[at]), float(squares[at]))
            yield group, tally

    def by(self, column: TextColumn, places: Vector, paid: Vector | None = None) -> Iterator[tuple[str, Tally]]:
        """The largest group first. Records that lack the field are under the empty name."""
        texts = [text or "" for text in column.texts]
        return ((texts[code], tally) for code, tally in self.tallies(column.codes, places, paid, texts.__getitem__))

    def _questions(self, places: Vector) -> Vector:
        """A number for each pair of subject and evaluator. It is 0 where the subject is not known."""
        subjects = self.subject[places]
        evaluators = self.evaluators.codes[places].astype(np.int64) * 2 + self.is_shadow[places]
        return np.where(subjects, subjects * _ODD + evaluators, 0)

    def _latest(self, latest_first: Vector) -> Vector:
        """For each question, each judge's last word in the last round. Several judges may share a round."""
        questions = self._questions(latest_first)
        rounds = self._numbers["round"][latest_first]
        in_last_round = (rounds == rounds[_first_of_its_kind(questions)]) | (questions == 0)
        places, questions = latest_first[in_last_round], questions[in_last_round]
        # Records from before judges had names are told apart by their model.
        names, models = (self.columns[name].codes[places] for name in (fields.JUDGE_NAME, fields.JUDGE_MODEL))
        judges = np.where(names, names, -models.astype(np.int64))
        return np.asarray(places[_is_first(np.where(questions, questions * _ODD + judges, 0))])

    def _made_good(self, errors: Vector, verdicts: Vector, is_conversation: Vector) -> Vector:
        """Whether each error's question has a verdict; for a conversation, one on as many turns."""
        asked, answered = self._questions(errors), self._questions(verdicts)
        is_relevant = np.isin(answered, asked) & (answered != 0)
        reached = dict(zip(answered[is_relevant].tolist(), self.moment[verdicts[is_relevant]].tolist(), strict=True))
        needed = (self.moment[errors] * is_conversation[errors]).tolist()
        return np.array([reached.get(key, -1) >= at for key, at in zip(asked.tolist(), needed, strict=True)], bool)


def _numbers_of(records: Iterable[StoredRecord], file: str) -> Iterator[tuple[float, ...]]:
    """For each record, the fields of `_NUMBERS`."""
    for record in records:
        judged_at, row = seconds(record.time), None if record.span_id else record.row
        if record.target == "conversation" and record.session:
            subject = hash((record.service, record.session, record.span_id and record.subject_id))
        elif record.span_id:
            subject = hash((record.trace_id, record.span_id, record.target))
        else:
            subject = hash((record.subject_id or file, row)) if record.subject_id or row is not None else 0
        yield (
            subject,
            # In older files, rows with the same text share a result id.
            hash((record.result_id, row)) if record.result_id else 0,
            seconds(record.span_time) if record.span_time else judged_at,
            judged_at,
            math.nan if record.score is None else record.score,
            1 / (record.sample_rate or 1),
            math.nan if record.cost is None else record.cost,
            hash(record.round) & 0xFFFFFFFF,
            record.turns & 0xFFFF,
            _OUTCOME_CODES[record.outcome],
            record.shadow,
        )


def _first_of_its_kind(keys: Vector) -> Vector:
    """For each key, where it first occurs."""
    order = np.argsort(keys, kind="stable").astype(np.int32)
    in_order = keys[order]
    starts = np.ones(len(keys), bool)
    starts[1:] = in_order[1:] != in_order[:-1]
    first = np.empty_like(order)
    first[order] = order[starts][np.cumsum(starts, dtype=np.int32) - 1]
    return first


def _is_first(keys: Vector) -> Vector:
    """A key of 0 is not known, and so is no repeat."""
    return np.asarray((_first_of_its_kind(keys) == np.arange(len(keys), dtype=np.int32)) | (keys == 0))
