"""`evalproc dataset`"""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from evalproc.cli.options import Flag
from evalproc.cli.output import print_json
from evalproc.emit import fields
from evalproc.offline.cases import NO_TEXT, JudgedCase, read_cases, row_key
from evalproc.report.stored import OWN_KEYS
from evalproc.support.errors import InputError

# A record's fields under the names that rules give them.
_FOR_RULES = {
    fields.SERVICE: "service",
    fields.NAMESPACE: "resource.service.namespace",
    fields.SERVICE_VERSION: "resource.service.version",
    fields.ENVIRONMENT: "environment",
    fields.MODEL: "model",
    fields.CONVERSATION_ID: "session",
    fields.RULES: "rules",
}
_NOT_ATTRIBUTES = {*OWN_KEYS, *_FOR_RULES}


def dataset(
    file: Path,
    /,
    *more_files: Path,
    failed: Flag = False,
    labelled: Flag = False,
    evaluator: str | None = None,
) -> None:
    """Turn records into rows for evaluate and calibrate, as JSON Lines on standard output.

    Parameters
    ----------
    file
        Records that hold text (see `export.content`), and feedback on them. The marks of `review` are read too.
    more_files
        Further records or feedback.
    failed
        Only what a person found fault with, or an evaluator failed and no person overruled.
    labelled
        Only rows that feedback gives a label.
    evaluator
        Look at this evaluator's verdicts and labels alone.
    """
    cases = rows = labels = cut = 0
    for case in read_cases([file, *more_files], evaluator):
        cases += 1
        if evaluator:
            case.verdicts = {name: each for name, each in case.verdicts.items() if name == evaluator}
            case.labels = {name: each for name, each in case.labels.items() if name in (evaluator, "")}
            if not (case.verdicts or evaluator in case.labels):
                continue
        if (case.labels or not labelled) and (not failed or _has_failed(case)):
            for row in _rows(case):
                print_json(row)
                rows, labels, cut = rows + 1, labels + ("label" in row), cut + bool(row.get("truncated"))
    if not cases:
        raise InputError(NO_TEXT)
    sys.stdout.flush()
    remark = f" Cut, so that a judge now sees less than it did: {cut:,}." if cut else ""
    print(f"Rows: {rows:,}. With a label: {labels:,}.{remark}", file=sys.stderr)


def _has_failed(case: JudgedCase) -> bool:
    """A person's word outranks the judge's."""
    failed = {name for name, verdict in case.verdicts.items() if verdict.outcome == "fail" and not verdict.shadow}
    return bool(failed - case.labels.keys()) or any(label.has_problem for label in case.labels.values())


def _rows(case: JudgedCase) -> Iterator[dict[str, Any]]:
    """One, unless people labelled the case for several evaluators."""
    found, judged = case.record.fields, case.row()
    asked = [message.get("content") for message in judged.get("messages", ()) if message.get("role") == "user"]
    row = {"id": row_key(case.record), "prompt": next(filter(None, reversed(asked)), ""), "target": "answer"} | judged
    row |= {name: found[field] for field, name in _FOR_RULES.items() if found.get(field)}
    if attributes := {key: value for key, value in found.items() if key not in _NOT_ATTRIBUTES}:
        row["attributes"] = attributes
    row["verdicts"] = {name: verdict.outcome for name, verdict in case.verdicts.items()}
    labels = {name: label for name, label in case.labels.items() if name} or case.labels
    for name, label in labels.items():
        about = {"evaluator": name, "note": label.note}
        yield row | {"label": label.has_problem} | {key: value for key, value in about.items() if value}
    if not labels:
        yield row
