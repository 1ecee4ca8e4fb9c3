import json

import pytest
from google.protobuf import json_format
from hypothesis import given
from hypothesis import strategies as st

from evalproc.model import Skip
from evalproc.read.otlp.wire import decode_logs, decode_traces
from evalproc.read.reader import Reader
from evalproc.support.errors import InputError
from tests.read.building import SPAN, TRACE, chat, logs, record, span, traces

VALUES = {"s": "", "i": -(2**63), "d": 1.5, "b": False, "y": b"\xfb\xff", "a": [1, [], None], "k": {"x": {}}}


def as_json(*changes):
    """A request with one span for each change to a sound span's JSON."""
    document = json_format.MessageToDict(traces(span(chat())))
    spans = document["resourceSpans"][0]["scopeSpans"][0]["spans"]
    spans[:] = [spans[0] | change for change in changes]
    return json.dumps(document).encode()


@pytest.mark.parametrize("enum_numbers", [True, False])
def test_json_gives_what_protobuf_does(enum_numbers):
    events = [{"name": "e", "attributes": span(VALUES)["attributes"]}]
    request = traces(span(VALUES, name="n", kind=3, status={"code": 2}, parent_span_id=b"p" * 8, events=events))
    text = json_format.MessageToJson(request, use_integers_for_enums=enum_numbers)
    assert decode_traces(text.encode(), json=True) == request
    request = logs(record("e", VALUES, VALUES, observed_time_unix_nano=5))
    request.resource_logs[0].scope_logs[0].scope.name = "app"
    assert decode_logs(json_format.MessageToJson(request).encode(), json=True) == request


def test_ids_and_numbers_in_every_spelling():
    changes = [
        {"traceId": TRACE.hex(), "spanId": SPAN.hex(), "startTimeUnixNano": 10**9, "newField": {"x": [1]}},
        {"traceId": TRACE.hex().upper(), "startTimeUnixNano": 1e9, "parentSpanId": "", "status": None},
    ]
    origins = [call.origin for call in Reader().spans(decode_traces(as_json(*changes), json=True)).parts]
    assert [(it.trace_id, it.span_id, it.start_ns) for it in origins] == [(TRACE, SPAN, 10**9)] * 2


@pytest.mark.parametrize(
    "bad",
    [{"traceId": "xyz"}, {"spanId": 7}, {"attributes": "none"}, {"endTimeUnixNano": "-1"}, {"kind": 2**40}],
)
def test_a_bad_json_span_costs_only_itself(bad):
    reading = Reader().spans(decode_traces(as_json({}, bad, {}), json=True))
    assert (len(reading.parts), reading.skipped) == (2, {Skip.UNREADABLE: 1})


@pytest.mark.parametrize("half", [rb"\ud83d", b"\xf0\x9f"])
def test_half_a_character_in_json_is_mended(half):
    [call] = Reader().spans(decode_traces(as_json({}).replace(b"five.", half), json=True)).parts
    assert call.content.answer == "Until \ufffd"


def test_invalid_utf8_in_protobuf_is_mended():
    body = traces(span(chat(answer="one")), span(chat(answer="twoXX"), kind=3)).SerializeToString()
    calls = Reader().spans(decode_traces(body.replace(b"XX", b"\xf0\x9f"), json=False)).parts
    assert [(it.content.answer, it.span_kind) for it in calls] == [
        ("one", "internal"),
        ("two\ufffd", "client"),
    ]
    body = logs(record("gen_ai.user.message", {"content": "HiX"})).SerializeToString().replace(b"HiX", b"Hi\xff")
    assert Reader().logs(decode_logs(body, json=False)).parts[0].content.prompt == "Hi\ufffd"


def field(number, data):
    size, length = len(data), b""
    while size > 127:
        size, length = size >> 7, length + bytes([size & 127 | 128])
    return bytes([number << 3 | 2]) + length + bytes([size]) + data


def test_a_span_that_is_too_deep_or_corrupt_costs_only_itself():
    value = b""
    for _ in range(2000):
        value = field(5, field(1, value))
    sound = traces(span(chat())).resource_spans[0].scope_spans[0].spans[0].SerializeToString()
    spans = [sound, sound + field(9, field(1, b"deep") + field(2, value)), sound[:-3]]
    request = decode_traces(field(1, field(2, b"".join(field(2, it) for it in spans))), json=False)
    reading = Reader().spans(request)
    assert [call.content.answer for call in reading.parts] == ["Until five."] * 2
    assert reading.skipped == {Skip.UNREADABLE: 1}


@pytest.mark.parametrize(
    ("body", "is_json", "cause"),
    [
        (b"not protobuf", False, "corrupt"),
        (traces(span(chat())).SerializeToString()[:-5], False, "cut short"),
        (b'{"resourceSpans": [', True, "truncated"),
        (b'{"resourceSpans": 3}', True, "resourceSpans"),
        (b'{"resource_spans": []}', True, "lowerCamelCase"),
        (b'{"x":' + b"[" * 10_000 + b"]" * 10_000 + b"}", True, "nested too deeply"),
    ],
    ids=range(6),
)
def test_undecodable_data_is_refused_with_its_cause(body, is_json, cause):
    with pytest.raises(InputError, match=cause):
        decode_traces(body, json=is_json)


@given(st.booleans(), st.integers(0, 10**6), st.binary(min_size=1, max_size=3))
def test_damage_anywhere_is_read_or_refused(is_json, at, noise):
    body = as_json({}, {}) if is_json else traces(span(chat()), span(chat())).SerializeToString()
    at %= len(body)
    try:
        request = decode_traces(body[:at] + noise + body[at + len(noise) :], json=is_json)
    except InputError:
        return
    reading = Reader().spans(request)
    assert reading.spans == len(reading.parts) + sum(reading.skipped.values())
