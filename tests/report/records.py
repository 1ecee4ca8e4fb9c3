"""Flat records for the report's tests."""

import itertools
import json

from evalproc.emit import fields
from evalproc.report.bounds import Bounds
from evalproc.report.summary import Summary

_numbers = itertools.count(1)


def record(outcome="pass", evaluator="toxicity", *, span=None, minute=0, **changes):
    """`changes` are by the names in `fields`, in lower case."""
    span = span or 1000 + next(_numbers)
    own = {
        "pass": {fields.LABEL: "pass", fields.SCORE: 0.5, fields.CLASSIFICATION: "none"},
        "fail": {fields.LABEL: "fail", fields.SCORE: 0.9, fields.CLASSIFICATION: "insult"},
        "not_applicable": {fields.LABEL: "not_applicable"},
        "error": {fields.ERROR_TYPE: "timeout"},
    }[outcome]
    return {
        "time": "2026-03-02T00:00:00.000000Z",
        "trace_id": f"{span:032x}",
        "span_id": f"{span:016x}",
        "service.name": changes.pop("service", "shop"),
        fields.NAME: evaluator,
        fields.RESULT_ID: f"{span}-{evaluator}-{outcome}",
        fields.SPAN_TIME: f"2026-03-01T10:{minute:02}:00.000000Z",
        fields.THRESHOLD: 0.5,
        fields.SAMPLE_RATE: 1.0,
        fields.SOURCE: "auto",
        **own,
    } | {getattr(fields, name.upper()): value for name, value in changes.items()}


def write(folder, *records, name="records.jsonl"):
    file = folder / name
    file.write_text("".join(json.dumps(it, ensure_ascii=False) + "\n" for it in records))
    return file


def summarise(files, evaluator=None, **options):
    return Summary(files, Bounds(evaluator), **options)
