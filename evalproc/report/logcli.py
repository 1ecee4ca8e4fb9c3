"""Records from what `logcli query -o jsonl` writes: a line, its time, and labels under Loki's names."""

from typing import Any

import msgspec

from evalproc.emit import fields
from evalproc.support.errors import InputError

FLAG = "--include-common-labels"
# Set on a record that came without the labels that all entries of its batch share.
LABELS_MISSING = "evalproc.labels_missing"

_OURS = (*fields.MEANINGS, fields.SERVICE, fields.NAMESPACE, fields.SERVICE_VERSION, fields.ENVIRONMENT)
_NAMES = {fields.loki_name(name): name for name in _OURS} | {"severity_text": "severity"}
_EVENT, _RESULT_ID = fields.loki_name(fields.EVENT_NAME_ATTRIBUTE), fields.loki_name(fields.RESULT_ID)
_LOKIS_OWN = {
    *(_EVENT, fields.loki_name(fields.STREAM_ATTRIBUTE)),
    *("scope_name", "scope_version", "severity_number", "observed_timestamp", "flags", "detected_level"),
}
# Loki keeps every value as text.
_NOT_TEXT = {
    *(fields.SCORE, fields.THRESHOLD, fields.SAMPLE_RATE, fields.COST, fields.TURNS, fields.COUNT),
    *(fields.TRUNCATED, fields.INCOMPLETE, fields.SHADOW, fields.CONTENT_CUT, fields.FEEDBACK_LABEL),
    *(fields.RULES, fields.CONTEXTS),
}


def is_entry(document: dict[str, Any]) -> bool:
    return "timestamp" in document and isinstance(document.get("line"), str)


def flat_record(entry: dict[str, Any], body: dict[str, Any]) -> dict[str, Any] | None:
    """`body` is what the entry's line holds. None for another program's log. Raises ValueError."""
    labels = msgspec.convert(entry.get("labels") or {}, dict[str, str])
    if fields.RESULT_ID not in body and _RESULT_ID not in labels:
        return None
    in_body = set(map(fields.loki_name, body))
    flat: dict[str, Any] = {"time": entry["timestamp"]}
    for label, text in labels.items():
        if text and not (label in in_body or label in _LOKIS_OWN or label[:2] == "__" or label.endswith("_extracted")):
            name = _NAMES.get(label, label)
            flat[name] = msgspec.json.decode(text) if name in _NOT_TEXT else text
    flat |= body
    if _EVENT not in labels and fields.SERVICE not in flat:
        flat[LABELS_MISSING] = True
    if fields.NAME not in flat or flat.keys().isdisjoint((fields.LABEL, fields.ERROR_TYPE)):
        raise InputError(f"logcli left out the labels that all its entries share; run it with {FLAG}")
    return flat
