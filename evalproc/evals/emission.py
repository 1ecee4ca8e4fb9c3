"""Records to the application's own OpenTelemetry pipeline, in the shape that the service gives them."""

from collections.abc import Iterable
from typing import Any

import msgspec
from opentelemetry.logs import Logger, LogRecord, SeverityNumber, get_logger

import evalproc
from evalproc.emit import fields
from evalproc.emit.record import Record, exported_attributes

_EVENT_ATTRIBUTE = {fields.EVENT_NAME_ATTRIBUTE: fields.EVENT_NAME}


def emit(records: Iterable[Record], mode: str, logger: Logger | None = None) -> None:
    """Runs in the caller's context, from which each record takes the current span."""
    logger = logger or get_logger(fields.SCOPE)
    as_events = (evalproc._export_mode or mode) == "events"
    logs = [_log_record(record, as_events=as_events) for record in records]
    for log in _in_our_stream(logs, logger) if hasattr(logger, "resource") else logs:
        logger.emit(log)


def _log_record(record: Record, *, as_events: bool) -> LogRecord:
    return LogRecord(
        timestamp=record.time_ns,
        severity_text=record.severity,
        severity_number=SeverityNumber[record.severity],
        event_name=fields.EVENT_NAME if as_events else None,
        body=None if as_events else msgspec.json.encode(record.fields).decode(),
        attributes=_EVENT_ATTRIBUTE | (record.fields if as_events else exported_attributes(record.job)),
    )


def _in_our_stream(logs: list[LogRecord], logger: Any) -> list[Any]:
    """The dashboards find records by a resource attribute, which only the SDK's own kind of record can carry."""
    from opentelemetry.sdk.logs import LogRecordLimits, ReadWriteLogRecord
    from opentelemetry.sdk.resources import Resource

    resource, limits = logger.resource.merge(Resource({fields.STREAM_ATTRIBUTE: fields.STREAM})), LogRecordLimits()
    return [ReadWriteLogRecord(log, resource, logger.instrumentation_scope, limits) for log in logs]
