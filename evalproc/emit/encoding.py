"""Records as OTLP log requests.

They are built from the protocol's own messages, because the SDK's batch processor drops records when it is
full and never says that they arrived.
"""

from collections.abc import Iterable
from typing import Any, Literal

import msgspec
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest
from opentelemetry.proto.common.v1.common_pb2 import AnyValue, KeyValue
from opentelemetry.proto.logs.v1 import logs_pb2

from evalproc.emit import fields
from evalproc.emit.record import Record, exported_attributes

Mode = Literal["logs", "events"]

_STREAM = (fields.STREAM_ATTRIBUTE, fields.STREAM)
_EVENT_ATTRIBUTE = KeyValue(key=fields.EVENT_NAME_ATTRIBUTE, value=AnyValue(string_value=fields.EVENT_NAME))
_TEMPLATES = {
    (mode, severity): logs_pb2.LogRecord(
        severity_text=severity,
        severity_number=logs_pb2.SeverityNumber.Value(f"SEVERITY_NUMBER_{severity}"),
        event_name=fields.EVENT_NAME if mode == "events" else "",
        attributes=[_EVENT_ATTRIBUTE],
    ).SerializeToString()
    for mode in ("logs", "events")
    for severity in ("INFO", "WARN", "ERROR")
}


def encode_request(records: Iterable[Record], mode: Mode) -> bytes:
    request = ExportLogsServiceRequest()
    by_resource: dict[tuple[tuple[str, str], ...], Any] = {}
    for record in records:
        job = record.job
        if (logs := by_resource.get(job.resource)) is None:
            resource_logs = request.resource_logs.add()
            _set_attributes(resource_logs.resource.attributes, (*job.resource, _STREAM))
            scope_logs = resource_logs.scope_logs.add()
            scope_logs.scope.name = fields.SCOPE
            logs = by_resource[job.resource] = scope_logs.log_records
        log = logs.add()
        log.MergeFromString(_TEMPLATES[mode, record.severity])
        log.time_unix_nano = log.observed_time_unix_nano = record.time_ns
        log.trace_id = job.origin.trace_id
        log.span_id = job.origin.span_id
        if mode == "events":
            _set_attributes(log.attributes, record.fields.items())
        else:
            log.body.string_value = msgspec.json.encode(record.fields)
            if job.attributes:
                _set_attributes(log.attributes, exported_attributes(job).items())
    return request.SerializeToString()


def _set_attributes(attributes: Any, items: Iterable[tuple[str, Any]]) -> None:
    for key, value in items:
        _set_value(attributes.add(key=key).value, value)


def _set_value(target: AnyValue, value: Any) -> None:
    if isinstance(value, str):
        target.string_value = value
    elif isinstance(value, float):
        target.double_value = value
    elif isinstance(value, bool):
        target.bool_value = value
    elif isinstance(value, int):
        target.int_value = value
    else:
        target.array_value.SetInParent()
        for item in value:
            _set_value(target.array_value.values.add(), item)
