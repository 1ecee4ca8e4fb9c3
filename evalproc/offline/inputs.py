"""The files of one command, as jobs: the rows of data sets, and what the rules select in OTLP files."""

from collections import Counter
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from evalproc.model import Evaluator, Job, Run, Skip
from evalproc.offline.spans import Totals, read_subjects
from evalproc.read.otlp.files import is_otlp
from evalproc.read.rows import PARTS, Row, read_rows
from evalproc.rules.fields import FIELDS, TARGETS_WITH, TEXT_FIELDS
from evalproc.rules.planner import Planner
from evalproc.rules.samples import sample_call
from evalproc.rules.selection import Selection
from evalproc.support.errors import InputError
from evalproc.support.hashing import digest

# Other columns are read only where a rule names them, so that a `status` of the author's own does no harm.
_ALWAYS_READ = ("service", "environment", "model", "resource.service.version")
_FROM_THE_CONTENT = {*TEXT_FIELDS, *TARGETS_WITH, *PARTS}  # so they need no column of their own
_UNFIT = (Skip.NO_CONTENT, Skip.TOO_LARGE)


class KeyedRow(NamedTuple):
    row: Row
    key: str  # by which a baseline knows it again


class Dataset:
    def __init__(self, path: Path, planner: Planner, columns: Mapping[str, str], defaults: Mapping[str, Any]) -> None:
        """`defaults` are the fields of rows that have no such column."""
        self._path, self._columns, self._defaults = path, columns, defaults
        exported = (f"attributes.{key}" for key in planner.settings.export.attributes)
        named = (*planner.rulebook.fields, *_ALWAYS_READ, *exported)
        self._fields = {field for field in named if field in FIELDS or "." in field} - _FROM_THE_CONTENT

    def __iter__(self) -> Iterator[Row]:
        """Raises InputError."""
        for row in read_rows(self._path, self._columns, self._fields):
            yield replace(row, fields={**self._defaults, **row.fields}) if self._defaults else row

    def checked(self) -> Iterator[Row]:
        """For a first reading, so that a bad row is found before any money is spent."""
        for row in self:
            try:
                if row.fields:
                    sample_call(row.fields)
            except InputError as error:
                raise InputError(f"{row.place}: {error}") from None
            yield row


class Inputs:
    def __init__(
        self, paths: Sequence[Path], selection: Selection, columns: Mapping[str, str], defaults: Mapping[str, Any]
    ) -> None:
        """Raises InputError."""
        self._selection = selection
        self._otlp_files = [path for path in paths if is_otlp(path)]
        self._datasets = [
            Dataset(it, selection.planner, columns, defaults) for it in paths if it not in self._otlp_files
        ]
        self._row_count = sum(1 for dataset in self._datasets for _ in dataset.checked())
        self.spans = Totals()
        self.rows_without_rule = 0
        self.unfit: Counter[Evaluator] = Counter()  # calls that a rule asks about, but that cannot be judged

    @property
    def total(self) -> int:
        """How many there are to judge, as far as is known yet."""
        return self._row_count + self.spans.spans - self.spans.skipped.total()

    async def jobs(self, *, sample: bool) -> AsyncIterator[tuple[KeyedRow | None, list[Job]]]:
        """Spans come first, since the pieces of a call may lie in several files."""
        selection, planner = self._selection, self._selection.planner
        for subject in read_subjects(self._otlp_files, planner, self.spans) if self._otlp_files else ():
            decision = planner.decide(subject, sample=sample)
            if decision.skipped in _UNFIT and subject.finish_reason != "tool_calls":
                self.unfit.update(selection.due(subject))
            if jobs := [] if decision.skipped else await selection.for_spans(subject, decision, sampled=sample):
                yield None, jobs
            elif not isinstance(subject, Run):
                self.spans.skipped[decision.skipped or Skip.NO_EVALUATOR] += 1
        keys: Counter[str] = Counter()
        for dataset in self._datasets:
            for row in dataset:
                jobs = await selection.for_row(row)
                self.rows_without_rule += not any(job.rules for job in jobs)
                # A row with no id is known again by its prompt, wherever it has moved and whatever it now answers.
                key = digest(row.content.prompt.encode())[:8].hex() if row.own_id is None else str(row.own_id)[:200]
                keys[key] += 1
                yield KeyedRow(row, key if keys[key] == 1 else f"{key}#{keys[key]}"), jobs
