"""The files of one run, as jobs: the rows of data sets, and the calls in OTLP files that the rules select."""

from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from evalproc.model import Job
from evalproc.offline.datasets import Row, read_dataset
from evalproc.offline.spans import Totals, read_calls
from evalproc.read.otlp.files import is_otlp
from evalproc.rules.planner import Planner
from evalproc.rules.selection import Selection
from evalproc.support.errors import InputError


class Inputs:
    def __init__(self, paths: Sequence[Path], planner: Planner, fields: Mapping[str, Any]) -> None:
        """Reads the data sets through once, so that a bad row is found before any money is spent."""
        for path in paths:
            if path.exists() and not path.is_file():
                raise InputError(f"{path}: not a file; name each file, and save a pipe's output first")
        self.otlp_files = [path for path in paths if is_otlp(path)]
        self.datasets = [path for path in paths if path not in self.otlp_files]
        self.spans = Totals()
        self.rows_without_rule = 0
        self._planner = planner
        self._fields = fields
        self._row_count = sum(1 for _ in self.rows())

    @property
    def total(self) -> int:
        """The answers to judge, as far as is known yet."""
        return self._row_count + self.spans.spans - self.spans.skipped.total()

    def rows(self) -> Iterator[Row]:
        for path in self.datasets:
            yield from read_dataset(path, self._planner.rulebook.fields, self._fields)

    async def jobs(self, selection: Selection, *, sample: bool) -> AsyncIterator[tuple[Row | None, list[Job]]]:
        """Spans come first, in order of their start, since the pieces of a call may lie in several files."""
        for call in read_calls(self.otlp_files, self._planner.reader, self.spans):
            decision = self._planner.decide(call, sample=sample)
            if decision.skipped:
                self.spans.skipped[decision.skipped] += 1
            else:
                yield None, await selection.for_call(call, decision)
        for row in self.rows():
            jobs = await selection.for_answer(row.answer)
            self.rows_without_rule += not jobs[0].rules
            yield row, jobs
