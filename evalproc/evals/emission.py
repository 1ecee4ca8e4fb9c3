"""Records to the application's own OpenTelemetry pipeline, in the shape that the service gives them."""

from collections.abc import Iterable

import msgspec
from opentelemetry.logs import Logger, LogRecord, SeverityNumber, get_logger

import evalproc
from evalproc.emit import fields
from evalproc.emit.record import Record, exported_attributes

# A proxy, which also finds a provider that is set later.
_logger = get_logger(fields.SCOPE)
_EVENT_ATTRIBUTE = {fields.EVENT_NAME_ATTRIBUTE: fields.EVENT_NAME}


def emit(records: Iterable[Record], mode: str, logger: Logger | None = None) -> None:
    """Runs in the caller's context, from which each record takes the current span."""
    as_events = (evalproc._export_mode or mode) == "events"
    for record in records:
        (logger or _logger).emit(
            LogRecord(
                timestamp=record.time_ns,
                severity_text=record.severity,
                severity_number=SeverityNumber[record.severity],
                event_name=fields.EVENT_NAME if as_events else None,
                body=None if as_events else msgspec.json.encode(record.fields).decode(),
                attributes=_EVENT_ATTRIBUTE | (record.fields if as_events else exported_attributes(record.job)),
            )
        )
