"""Holds a run's verdicts against those of an earlier one, row by row."""

import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from evalproc.emit import fields
from evalproc.emit.record import Record
from evalproc.offline.cases import row_key
from evalproc.report.reading import read_records
from evalproc.support.errors import InputError

Movement = Literal["regressed", "mended"]


class Tolerance(NamedTuple):
    verdicts: int = 0
    share: float = 0  # of the passes in the baseline


def _kind_of_subject(target: str) -> str:
    """A row whose answer has become a tool call is still that row."""
    return "answer" if target == "tool_calls" else target


class Baseline:
    def __init__(self, path: Path) -> None:
        """Raises InputError."""
        self._passed: dict[tuple[str, str, str, str], bool] = {}  # by row, evaluator, target and judge; the last counts
        self._judges: dict[str, None] = {}  # an ordered set, with the judge of the last record at its end
        for record in read_records(path):
            if record.outcome in ("pass", "fail") and record.source != "feedback" and not record.shadow:
                evaluator, target, judge = map(sys.intern, (record.evaluator, record.target, record.judge_name or ""))
                self._passed[row_key(record), evaluator, _kind_of_subject(target), judge] = record.outcome == "pass"
                self._judges[judge] = self._judges.pop(judge, None)
        if not self._passed:
            raise InputError(f"{path}: it holds no verdicts; write a baseline with `evalproc evaluate --json`")
        self.matched = 0
        self._passed_before = 0  # of those matched
        self.moved: Counter[Movement] = Counter()

    @property
    def unmatched(self) -> int:
        """Its verdicts that this run had none for."""
        return len(self._passed)

    def compare(self, keys: Sequence[str], record: Record) -> Movement | None:
        """`keys` are the row's names, the surest first. A pass that can no longer be scored has regressed too."""
        asked = record.fields[fields.NAME], _kind_of_subject(record.job.target)
        # Judges of one row may disagree, so each is held against its own verdict where there is one.
        judges = record.fields.get(fields.JUDGE_NAME, ""), *reversed(self._judges)
        earlier = next(filter(self._passed.__contains__, ((key, *asked, it) for key in keys for it in judges)), None)
        if earlier is None or record.fields.get(fields.SHADOW):
            return None
        passed = self._passed.pop(earlier)
        self.matched += 1
        self._passed_before += passed
        if passed == (record.label == "pass"):
            return None
        movement: Movement = "regressed" if passed else "mended"
        self.moved[movement] += 1
        return movement

    def why_not_passed(self, tolerance: Tolerance) -> str | None:
        if not self.matched:
            return "no row and evaluator of this run is in the baseline; rows are matched by `id`, or else by prompt"
        if (regressed := self.moved["regressed"]) > tolerance.verdicts + tolerance.share * self._passed_before + 1e-9:
            return f"{regressed:,} of {self._passed_before:,} that passed in the baseline do not pass now"
        return None
