"""Writes the reference pages, the config's schema and the OpenAPI file from the code: `python -m docs.generate`."""

import json
from collections.abc import Iterator
from enum import Enum
from pathlib import Path
from typing import Literal, get_args, get_origin

from pydantic import BaseModel, ByteSize

from evalproc.cli.init import json_schema
from evalproc.config import Settings
from evalproc.emit.fields import MEANINGS
from evalproc.model import Skip
from evalproc.read.advice import advice
from evalproc.service.api.openapi import openapi
from evalproc.service.metrics import prometheus_name
from evalproc.support.counts import METRICS

ROOT = Path(__file__).parents[1]
NOTICE = "<!-- Written by `make generate`. Edit the code, not this page. -->"


def table(headings, rows):
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join(
        "| " + " | ".join(" ".join(cell.split()).replace("|", "\\|") for cell in line) + " |" for line in lines
    )


def page(title, *paragraphs):
    return "\n\n".join([NOTICE, f"# {title}", *paragraphs]) + "\n"


def _section(annotation, key):
    """The section that a setting holds, if any, and the key under which its own settings stand."""
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation, key
    key += {dict: ".NAME", tuple: "[]"}.get(get_origin(annotation), "")
    return next((found for inner in get_args(annotation) if (found := _section(inner, key))), None)


def _choices(annotation):
    if get_origin(annotation) is Literal:
        return list(get_args(annotation))
    if isinstance(annotation, type) and issubclass(annotation, Enum):
        return list(annotation)
    return [choice for inner in get_args(annotation) for choice in _choices(inner)]


def _default(field):
    if field.is_required():
        return "required"
    value = field.default
    if field.default_factory or value in (None, "", (), {}):
        return ""
    if ByteSize in (field.annotation, type(value)):
        return f"`{ByteSize(value).human_readable().replace('.0', '')}`"
    return f"`{value}`" if isinstance(value, str | Path) else f"`{json.dumps(value)}`"


def _rows(section, prefix) -> Iterator[list[str]]:
    for name, field in section.model_fields.items():
        key = f"{prefix}.{field.alias or name}"
        assert field.description, f"{key} has no docstring"
        choices = ", ".join(f"`{choice}`" for choice in _choices(field.annotation))
        yield [f"`{key}`", _default(field), field.description + (f" Choices: {choices}." if choices else "")]
        if inner := _section(field.annotation, key):
            yield from _rows(*inner)


def settings_page():
    parts = []
    for name, field in Settings.model_fields.items():
        rows = _rows(*_section(field.annotation, name))
        parts += [f"## {name}", field.description, table(["Key", "Default", "Meaning"], rows)]
    intro = (
        "Every key of the config file. [Configuration](../configuration.md) shows how they work together. Durations "
        "are seconds, or written like `500ms`, `5m` and `7d`; sizes are bytes, or written like `64MiB`."
    )
    return page("Settings", intro, *parts)


def record_page():
    return page(
        "Record fields",
        "evalproc emits one OTLP log record for each call and evaluator. Its `trace_id` and `span_id` are the judged "
        "span's. Its resource has the judged service's name, namespace, version and environment, and no pod or "
        "instance ids, which Loki would index. Its time is that of the evaluation. A failing verdict has the severity "
        "WARN, and a failure ERROR.",
        "With `export.mode: logs` the fields are one flat JSON object in the body. With `events` they are attributes, "
        "and `event_name` is set. In both modes the attribute `event.name` is `gen_ai.evaluation.result`, and the keys "
        "in `export.attributes` are copied from the span. The console and `export.file` write the fields as JSON "
        "Lines, with `time`, `severity`, the ids and the resource beside them.",
        table(["Field", "Value"], ([f"`{name}`", meaning] for name, meaning in MEANINGS.items())),
        "Neither a failure nor `not_applicable` counts in a pass rate. [Judges](../judges.md) lists the error types.",
    )


def metrics_page():
    rows = (
        [
            f"`{prometheus_name(metric)}`",
            metric.kind,
            ", ".join(f"`{label}`" for label in metric.labels),
            metric.meaning,
        ]
        for metric in METRICS
    )
    return page(
        "Metrics",
        "Each process serves these at `/metrics`, and sends them over OTLP if `export.metrics_endpoint` is set. "
        "Spans received equal spans queued plus spans skipped, once no call is waiting for its other pieces.",
        table(["Name in Prometheus", "Kind", "Labels", "Meaning"], rows),
        "## Reasons for a skip",
        table(
            ["`reason`", "What it means, and what to do"],
            ([f"`{reason}`", advice(reason)] for reason in Skip),
        ),
    )


def outputs():
    return {
        ROOT / "docs/reference/settings.md": settings_page(),
        ROOT / "docs/reference/record.md": record_page(),
        ROOT / "docs/reference/metrics.md": metrics_page(),
        ROOT / "docs/openapi.json": json.dumps(openapi(), indent=2) + "\n",
        ROOT / "config/evalproc.schema.json": json.dumps(json_schema(), indent=1) + "\n",
    }


if __name__ == "__main__":
    for file, text in outputs().items():
        file.write_text(text)
