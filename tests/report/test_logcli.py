"""What the real logcli writes, for records as Loki stores them."""

import pytest
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest

from evalproc.config.export import ExportSettings
from evalproc.emit import fields
from evalproc.emit.encoding import encode_request
from evalproc.emit.record import records
from evalproc.model import Attribution, Content, Evaluator, Failure, Job, Message, Origin, Score
from evalproc.report.reading import read_records
from evalproc.support.errors import InputError
from tests.report.records import summarise
from tests.support import loki

TOXICITY, SHADOW = Evaluator(id="toxicity"), Evaluator(id="candidate", shadow=True)
BY = Attribution("openai", "luna", "luna", 0.00002, judge="default")
QUERY = '{service_name=~".+"}'


def made(mode):
    outcomes = [
        [Score(TOXICITY, 0.9, "insult", 'It says "idiot".', BY), Score(SHADOW, 0.0, "none", "Fine.", BY)],
        [Score(TOXICITY, 0.1, "none", "Fine.", BY)],
        [Failure(TOXICITY, "timeout", "Slow.", BY)],
    ]
    for number, own in enumerate(outcomes, start=1):
        job = Job(
            judge="default",
            evaluators=(),
            content=Content((Message("user", "Hello?\n"),), f"Très bien 😀 {number}"),
            origin=Origin(bytes([number]) * 16, bytes([number]) * 8, start_ns=1_800_000_000 * 10**9),
            rules=("all",),
            sample_rates={"toxicity": 1 / number},
            resource=(("service.name", "shop"), ("service.version", "1.10")),
            attributes={"app.tenant": f"tenant-{number}"},
        )
        yield from records(job, own, ExportSettings(content="all", mode=mode))


def exported(folder, mode, query, *options, first=0):
    request = ExportLogsServiceRequest.FromString(encode_request(list(made(mode))[first:], mode))
    others = [loki.Entry({"service_name": "shop"}, {}, line, 0) for line in ("GET / 200", '{"level": 1}')]
    file = folder / "loki.jsonl"
    file.write_text(loki.exported(query, [*loki.entries(request), *(others if options else [])], *options))
    return file


@pytest.mark.parametrize("mode", ["logs", "events"])
@pytest.mark.parametrize("query", [QUERY, f"{QUERY} | json"])
def test_every_field_comes_back(tmp_path, mode, query):
    file = exported(tmp_path, mode, query, "--include-common-labels")
    for found, sent in zip(read_records(file), made(mode), strict=True):
        expected = sent.flat() | {fields.RULES: ["all"], "time": found.fields["time"]}
        if mode == "events":  # Loki has renamed it for good
            expected["app_tenant"] = expected.pop("app.tenant")
        assert found.fields.items() >= expected.items()
        assert found.fields.keys() - expected.keys() <= {"source"}  # logcli's own label for standard input
    summary = summarise([file], by=["app.tenant"])
    assert (summary.total.pass_rate, summary.lacks_labels) == (2 / 3, False)
    assert [name for name, _ in summary.by("app.tenant")] == ["tenant-1", "tenant-2", "tenant-3"]


@pytest.mark.parametrize("mode", ["logs", "events"])
def test_without_the_shared_labels_the_figures_hold_and_the_report_says_so(tmp_path, mode):
    summary = summarise([exported(tmp_path, mode, QUERY)])
    assert (summary.total.pass_rate, summary.answers, summary.lacks_labels) == (2 / 3, 2, True)


def test_events_that_lost_their_evaluator_name_the_option(tmp_path):
    with pytest.raises(InputError, match=r"line 1: .*--include-common-labels"):
        summarise([exported(tmp_path, "events", QUERY, first=2)])
