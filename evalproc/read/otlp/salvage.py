"""Rescues a protobuf request that the parser refuses whole because of one span or log record.

The Collector passes on strings that are not UTF-8, as a cut by bytes leaves them, and values of any depth.
"""

from functools import cache
from typing import Any, TypeVar

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.message import DecodeError, Message
from opentelemetry.proto.logs.v1.logs_pb2 import LogRecord
from opentelemetry.proto.trace.v1.trace_pb2 import Span

M = TypeVar("M", bound=Message)
_DEEPEST = 60
_Field = descriptor_pb2.FieldDescriptorProto


def mark_unreadable(span: Span) -> None:
    """Leaves a model call with no ids, which the reader counts as unreadable."""
    span.Clear()
    span.attributes.add(key="gen_ai.operation.name").value.string_value = "chat"


def salvage(into: M, data: bytes, depth: int = 0) -> M:
    """Parses one level at a time, mending text and leaving out what is nested too deeply."""
    for field, value in _shallow(into.DESCRIPTOR).FromString(data).ListFields():
        real = into.DESCRIPTOR.fields_by_number[field.number]
        for item in value if field.is_repeated else [value]:
            if real.type != FieldDescriptor.TYPE_MESSAGE:
                mended = item.decode(errors="replace") if real.type == FieldDescriptor.TYPE_STRING else item
                into.MergeFrom(type(into)(**{field.name: [mended] if field.is_repeated else mended}))
            elif depth < _DEEPEST:
                child = getattr(into, field.name)
                _salvage_child(child.add() if field.is_repeated else child, item, depth + 1)
    return into


def _salvage_child(child: Message, data: bytes, depth: int) -> None:
    try:
        child.ParseFromString(data)
    except DecodeError:
        child.Clear()
        try:
            salvage(child, data, depth)
        except DecodeError:
            if isinstance(child, Span):
                mark_unreadable(child)
            elif isinstance(child, LogRecord):
                child.Clear()
            else:
                raise


@cache
def _shallow(descriptor: Descriptor) -> Any:
    """The same message with bytes in place of its strings and messages, which the parser then leaves alone."""
    file = descriptor_pb2.FileDescriptorProto(name="shallow.proto", syntax="proto2")
    fields = file.message_type.add(name="Shallow").field
    in_place = {
        FieldDescriptor.TYPE_STRING: _Field.TYPE_BYTES,
        FieldDescriptor.TYPE_MESSAGE: _Field.TYPE_BYTES,
        FieldDescriptor.TYPE_ENUM: _Field.TYPE_INT32,
    }
    for field in descriptor.fields:
        label = _Field.LABEL_REPEATED if field.is_repeated else _Field.LABEL_OPTIONAL
        fields.add(name=field.name, number=field.number, type=in_place.get(field.type, field.type), label=label)
    pool = descriptor_pool.DescriptorPool()
    pool.Add(file)
    return message_factory.GetMessageClass(pool.FindMessageTypeByName("Shallow"))
