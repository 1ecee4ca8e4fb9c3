import gzip
import json

import pytest
from google.protobuf import json_format
from opentelemetry.proto.collector.metrics.v1.metrics_service_pb2 import ExportMetricsServiceRequest

from evalproc.model import Skip
from evalproc.offline import spans as offline
from evalproc.offline.spans import Totals
from evalproc.read.otlp.files import is_otlp, read_file
from evalproc.support.errors import InputError
from tests.read.building import chat, logs, record, span, traces
from tests.support.planning import read_calls

TRACES = traces(span(chat()))
LOGS = logs(record("gen_ai.user.message", {"content": "Hi"}))
LOGS.resource_logs[0].scope_logs[0].scope.name = "app"
METRIC = {"name": "http.server.time", "description": "Duration", "sum": {"is_monotonic": True}}
METRICS = ExportMetricsServiceRequest(resource_metrics=[{"scope_metrics": [{"metrics": [METRIC]}]}])


def line(request, indent=None):
    return json_format.MessageToJson(request, indent=indent).encode() + b"\n"


def framed(*requests):
    return b"".join(it.ByteSize().to_bytes(4) + it.SerializeToString() for it in requests)


LINES = line(TRACES) + line(METRICS) + line(LOGS)
FILES = {
    "lines": (LINES, [TRACES, LOGS]),
    "windows": (b"\xef\xbb\xbf\r\n" + LINES.replace(b"\n", b"\r\n\r\n").rstrip(), [TRACES, LOGS]),
    "blank line first": (b"\n{}\n" + LINES, [TRACES, LOGS]),
    "framed": (framed(TRACES, METRICS, LOGS), [TRACES, LOGS]),
    "pretty": (line(TRACES, 2).replace(b"\n", b"\r\n") + line(LOGS, 4), [TRACES, LOGS]),
    "pretty, not indented": (line(TRACES, 0), [TRACES]),
    "a list": (b"[" + line(TRACES).rstrip() + b", {}, " + line(LOGS).rstrip() + b"]", [TRACES, LOGS]),
    "a pretty list": (b"[\r\n" + line(TRACES, 2) + b"," + line(LOGS, 2) + b"]\n", [TRACES, LOGS]),
    "a list on each line": (b"[%s]\n[%s]" % (line(TRACES).rstrip(), line(LOGS).rstrip()), [TRACES, LOGS]),
    "raw traces": (TRACES.SerializeToString(), [TRACES]),
    "raw logs": (LOGS.SerializeToString(), [LOGS]),
    "tempo": (b'{"trace":' + line(TRACES).rstrip() + b',"metrics":{}}', [TRACES]),
    "old tempo": (
        line(TRACES, 2)
        .replace(b"resourceSpans", b"batches")
        .replace(b"scopeSpans", b"instrumentationLibrarySpans")
        .replace(b'"scope"', b'"instrumentationLibrary"'),
        [TRACES],
    ),
}


@pytest.fixture
def saved(tmp_path):
    def save(data, name="file"):
        (tmp_path / name).write_bytes(data)
        return tmp_path / name

    return save


@pytest.mark.parametrize("pack", [bytes, gzip.compress], ids=["plain", "gzip"])
@pytest.mark.parametrize("form", FILES)
def test_every_form_is_read(saved, form, pack):
    data, requests = FILES[form]
    assert list(read_file(saved(pack(data)))) == requests
    assert is_otlp(saved(pack(data)))


@pytest.mark.parametrize(
    "data",
    [
        b"",
        b"prompt,answer\nHi,Hello\n",
        b'\n{"text": "resourceSpans"}\n',
        b'[{"text": "a"}]',
        b'{"trace": "t", "text": "a"}',
    ],
)
def test_a_data_set_is_not_otlp(saved, data):
    assert not is_otlp(saved(data))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (LINES + b"\n" + line(TRACES)[:200] + b"\n" + LINES, "file, line 5: .*(malformed|truncated)"),
        (line(TRACES, 2).replace(b'"key"', b"key", 1), "file, line 7: .*malformed"),
        (LINES + b'{"prompt": "Hi"}', "file, line 4: .*no `resourceSpans`"),
        (b"prompt,answer\n", "file, line 1: not OTLP/JSON"),
        (b"[\n" + LINES, "file, line 3: .*malformed"),
        (b"[1]", "file, line 1: not OTLP/JSON"),
        (framed(TRACES, LOGS)[:-1], "file, message 2: the file ends"),
        (TRACES.SerializeToString()[:-1], "file: not OTLP protobuf"),
        (gzip.compress(LINES)[:-20], "file: Compressed file ended"),
        (b"\0\0\0\x09\x28\xb5\x2f\xfd12345", "file: compressed with zstd"),
        (LINES.decode().encode("utf-16"), "file: .*UTF-16"),
    ],
    ids=range(11),
)
def test_a_broken_file_gets_its_name_place_and_cause(saved, data, message):
    with pytest.raises(InputError, match=message):
        list(read_file(saved(data)))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match="absent: No such file"):
        list(read_file(tmp_path / "absent"))


def test_twins_are_folded_across_files_and_groups(saved, monkeypatch):
    monkeypatch.setattr(offline, "_GROUP_BYTES", 5000)

    def layer(scope, inset):
        def times(n):
            return {"start_time_unix_nano": n * 10**9 + inset, "end_time_unix_nano": (n + 1) * 10**9 - inset}

        spans = [span(chat(), trace_id=n.to_bytes(16), span_id=scope.encode(), **times(n)) for n in range(1, 101)]
        return saved(framed(traces(*spans, scope=scope)), scope)

    totals = Totals()
    files = [layer("outer...", 0), layer("inner...", 5), layer("outer...", 0)]
    calls = list(read_calls(files, totals, export={"attributes": ["gen_ai.input.messages"]}))
    assert [(int.from_bytes(it.origin.trace_id), it.origin.scope) for it in calls] == [
        (n, "inner...") for n in range(1, 101)
    ]
    assert (totals.spans, totals.skipped) == (300, {Skip.DUPLICATE: 200})
    assert json.loads(calls[0].attributes["gen_ai.input.messages"])
