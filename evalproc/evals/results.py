"""What the Python API returns and raises."""

import json
from collections.abc import Sequence
from typing import Any

from evalproc.emit import fields
from evalproc.emit.record import Record


class Result(dict[str, Any]):
    """One evaluator's finding. Its keys are also attributes."""

    score: float | None
    """Severity from 0 to 1; higher is worse. None when not applicable."""
    evaluation: str
    classification: str | None
    explanation: str
    verdict: str
    """`yes`: the problem is present. `no`: it is not. `not_applicable`: it could not be looked for."""

    __slots__ = ()

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(name) from None

    # OpenLIT's results are pydantic objects, and its users call these two.

    def model_dump(self) -> dict[str, Any]:
        return {**self}

    def model_dump_json(self, *, indent: int | None = None) -> str:
        return json.dumps(self, indent=indent)


class EvaluationError(RuntimeError):
    """A judge or a check gave no verdict. `error_type` is the `error.type` of the record that was emitted."""

    def __init__(self, message: str, error_type: str = "", results: Sequence[Result] = ()) -> None:
        super().__init__(message)
        self.error_type = error_type
        self.results = list(results)  # of the evaluators that did finish


def results_of(records: Sequence[Record]) -> list[Result]:
    """Raises EvaluationError if any of them is a failure. A shadow's record is emitted, and decides nothing."""
    records = [record for record in records if not record.fields.get(fields.SHADOW)] or records
    results = [_result(record) for record in records if record.label != "error"]
    if len(results) < len(records):
        failure = next(record for record in records if record.label == "error")
        raise EvaluationError(failure.why_not_judged, failure.fields[fields.ERROR_TYPE], results)
    return results


def _result(record: Record) -> Result:
    found = record.fields
    return Result(
        score=found.get(fields.SCORE),
        evaluation=found[fields.NAME],
        classification=found.get(fields.CLASSIFICATION),
        explanation=found.get(fields.EXPLANATION, ""),
        verdict=found.get(fields.VERDICT, record.label),
    )
