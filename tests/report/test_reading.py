import gzip
import json
from pathlib import Path

import pytest
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest

from evalproc.emit import fields
from evalproc.report.json_lines import report_lines
from evalproc.report.reading import read_records
from evalproc.support.errors import InputError
from tests.report.records import record, summarise, write
from tests.support.collector import Collector
from tests.support.judge_server import Answer
from tests.support.service import Service, json_lines, run, send, write_config
from tests.support.spans import key_values, llm_span, request
from tests.support.tools import free_port, wait_for

LINE = json.dumps(record("fail", explanation='Très "rude" 😀\n', truncated=False), ensure_ascii=False).encode()


def other_logs():
    logs = ExportLogsServiceRequest()
    records = logs.resource_logs.add().scope_logs.add().log_records
    records.add(body={"string_value": "{ GET /"}, time_unix_nano=1)
    another_tool = key_values({fields.NAME: "toxicity", fields.LABEL: "harmless", fields.SCORE: 7})
    records.add(event_name=fields.EVENT_NAME, attributes=another_tool)
    return logs


@pytest.mark.parametrize("mode", ["logs", "events"])
def test_the_collectors_files_give_the_same_report_as_export_file(tmp_path, judge, mode):
    address = f"127.0.0.1:{free_port()}"
    exporters = {f"file/{form}": {"path": f"logs.{form}", "format": form} for form in ("json", "proto")}
    pipeline = {"receivers": ["otlp"], "exporters": list(exporters)}
    collector = {
        "receivers": {"otlp": {"protocols": {"grpc": {"endpoint": address}}}},
        "exporters": exporters,
        "service": {"pipelines": {"logs": pipeline, "traces": pipeline}},
    }
    replies = {"rude": Answer(scores={"toxicity": 0.9}), "broken": Answer(fault="bad_request")}
    judge.script = lambda asked: next((it for word, it in replies.items() if word in asked.text), None)
    export = {"endpoint": f"http://{address}", "mode": mode, "file": "records.jsonl"}
    config = write_config(tmp_path, {"judges": {"default": judge.settings("openai")}, "export": export})
    with Collector(tmp_path, collector), Service(config) as service:
        traces = request([llm_span(answer) for answer in ("Fine.", "So rude.", "broken")])
        for sent in (traces, other_logs()):
            send(address, sent)
        service.send(traces)
        wait_for(lambda: service.metric("evalproc_jobs_finished_total") == 3, "the records")

    def report(file):
        lines = list(report_lines(summarise([file]), recent=0))
        return json.loads(json.dumps(lines))

    expected = report(tmp_path / "records.jsonl")
    assert expected[0].items() >= {"answers": 2, "passed": 5, "failed": 1, "errors": 3}.items()
    for form in ("json", "proto"):
        whole = (tmp_path / f"logs.{form}").read_bytes()
        for name, content in {
            "whole": whole,
            "gz": gzip.compress(whole),
            "growing": whole + whole[:90],
        }.items():
            (tmp_path / name).write_bytes(content)
            assert report(tmp_path / name) == expected, (form, name)
    assert json_lines(run("report", "--json", cwd=tmp_path).stdout)[0] == expected[0]


def test_the_output_of_evaluate_is_read(tmp_path):
    (tmp_path / "evalproc.yaml").write_text("evaluators: {short: {check: {max_length: 9}}}")
    rows = write(tmp_path, {"text": "Yes."}, {"text": "Yes."}, {"text": "Far too long an answer."})
    results = tmp_path / "results.jsonl"
    results.write_text(run("evaluate", rows, "--evaluator", "short", "--json", cwd=tmp_path).stdout)
    summary = summarise([results])
    assert (summary.answers, summary.total.outcomes) == (3, {"pass": 2, "fail": 1})


@pytest.mark.parametrize(
    "content",
    [
        b"\xef\xbb\xbf" + LINE + b"\r\n\r\n" + LINE,
        b"\n" + LINE + b'\n{"event": "ready", "time": 17, "id": []}\n{}\n' + LINE + b"\n",
        gzip.compress(LINE + b"\n") * 2,
    ],
)
def test_files_as_they_are_saved(tmp_path, content):
    (tmp_path / "file").write_bytes(content)
    assert [result.score for result in read_records(tmp_path / "file")] == [0.9, 0.9]


def test_a_last_line_may_be_cut_anywhere(tmp_path):
    for size in range(len(LINE)):
        (tmp_path / "file").write_bytes(LINE + b"\n" + LINE[:size])
        assert len(list(read_records(tmp_path / "file"))) == 1, size


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (LINE[:60], "not a whole JSON object"),
        (b"evaluator,score", "not a whole JSON object"),
        (b"[1, 2]", "not a whole JSON object"),
        (LINE.replace(b"0.9", b"7"), "<= 1.0.*score.value"),
        (LINE.replace(b"0.9", b'"NaN"'), "score.value"),
        (LINE.replace(b'rate": 1.0', b'rate": 0'), "sample_rate"),
        (LINE.replace(b'"fail"', b'"\\u001b[2J"'), "score.label"),
        (LINE.replace(b'"fail"', b"null"), "a record needs"),
        (LINE.replace(b'"toxicity"', b'""'), "a record needs"),
        (LINE.replace("è".encode(), b"\xe8"), "UTF-8"),
        (b'{"a":' * 5000 + b"1" + b"}" * 5000, "nested too deeply"),
    ],
    ids=range(11),
)
def test_a_broken_line_is_named_with_its_cause(tmp_path, line, cause):
    (tmp_path / "file").write_bytes(b"\n".join([LINE, line, LINE, b""]))
    with pytest.raises(InputError, match=f"file, line 2: .*({cause})") as refusal:
        list(read_records(tmp_path / "file"))
    assert "\x1b" not in str(refusal.value)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no evaluation records"),
        (b'{"prompt": "Hello?", "text": "Hello."}\n', "no evaluation records"),
        (LINE.decode().encode("utf-16"), "UTF-16"),
        (gzip.compress(LINE * 9)[:-30], "ended before"),
    ],
    ids=range(4),
)
def test_a_file_that_cannot_be_used_says_why(tmp_path, content, cause):
    (tmp_path / "file").write_bytes(content)
    with pytest.raises(InputError, match=f"file: .*{cause}"):
        summarise([tmp_path / "file"])


@pytest.mark.parametrize("name", ["records.jsonl", "logs.pb", "events.pb"])
def test_records_that_the_first_release_wrote(name):
    summary = summarise([Path(__file__).with_name("released") / name], by=["app.tenant"], worst_shown=1)
    ((tenant, tally),) = summary.by("app.tenant")
    assert (summary.answers, tenant, tally.pass_rate, tally.outcomes.total()) == (2, "acme", 0.2, 4)
    assert summary.worst[0].explanation == "It says 14, not 5."
