"""The Loki panels, on the records of a real run in each export mode."""

import json
import re
from collections import Counter
from dataclasses import replace

import httpx
import pytest
import yaml
from opentelemetry.exporter.otlp.proto.common.log_encoder import encode_logs
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest
from opentelemetry.sdk.logs import LoggerProvider
from opentelemetry.sdk.logs.export import InMemoryLogRecordExporter, SimpleLogRecordProcessor
from opentelemetry.sdk.resources import Resource

import evalproc
from evalproc.emit import fields
from evalproc.emit.encoding import encode_request
from evalproc.emit.record import records
from evalproc.model import Attribution, Content, Evaluator, Job, Origin, Score
from tests.deploy.grafana import grafana
from tests.support import loki
from tests.support.judge_server import Answer, JudgeServer
from tests.support.service import Service, write_config
from tests.support.sink import Sink
from tests.support.spans import llm_span
from tests.support.spans import request as traces
from tests.support.tools import wait_for

ODD_SERVICE = 'a.b "c" \\d {e}|(f'
ODD_TEXT = 'x`y "z" \\ }} {{ %41 + é'
# A range aggregation: its operator and grouping, its log pipeline, the label that it reads, and its own grouping.
AGGREGATION = re.compile(
    r'(sum|count)(?: by \(([^)]*)\) )?\(\w+_over_time\((\{.*?)(?: \| unwrap (\w+) \| __error__="")? \[1h\]'
    r"(?:\) by \(([^)]*)\))?"
)


def answer(asked):
    if "broken" in asked.text:
        return Answer(fault="bad_request")
    return Answer(score=0.5, scores={"toxicity": 0.95} if "rude" in asked.text else {})


@pytest.fixture(scope="module", params=["logs", "events"])
def stored(request, tmp_path_factory):
    """Toxicity: 3 passes, 1 fail and 1 error for `shop`, and sampled fails for the odd service."""
    folder = tmp_path_factory.mktemp("records")
    with JudgeServer() as judge, Sink() as sink:
        judge.script = answer
        config = {
            "judges": {"default": judge.settings("openai") | {"price": {"input": 1, "output": 0}}},
            "contexts": {"absent": {"from": "attributes.app.documents"}},
            "rules": [
                {
                    "name": "shop",
                    "match": {"service": "shop"},
                    "evaluators": ["toxicity", "faithfulness"],
                    "contexts": ["absent"],
                },
                {
                    "name": "odd",
                    "match": {"model": ODD_TEXT},
                    "evaluators": ["toxicity"],
                    "sample_rate": 0.25,
                },
            ],
            "export": sink.settings() | {"mode": request.param, "attributes": ["app.tenant"], "content": "failed"},
        }
        with Service(write_config(folder, config)) as service:
            send_traffic(service)
            queued = service.metric("evalproc_jobs_queued_total")
            wait_for(lambda: service.metric("evalproc_jobs_finished_total") == queued, "the records")
            rating = {"trace_id": "ab" * 16, "span_id": "cd" * 8, "rating": "negative", "service": "shop"}
            httpx.post(f"{service.url}/v1/feedback", json=rating, timeout=30).raise_for_status()
            wait_for(lambda: any(it[fields.SOURCE] == "feedback" for it in sink.records), "the rating")
    ours = [entry for sent, _ in sink.attempts for entry in loki.entries(sent)]
    body = json.dumps({fields.NAME: "toxicity", fields.LABEL: "pass", fields.SOURCE: "auto"})
    return ours + [loki.Entry({"service_name": "shop"}, {}, line, 0) for line in ("GET / 200", body)]


def send_traffic(service):
    answers = {
        "Fine one.": "acme",
        "Fine two.": "acme",
        "Fine three.": "b",
        "A rude one.": ODD_TEXT,
        "broken": "b",
    }
    spans = [llm_span(text, attributes={"app.tenant": tenant}) for text, tenant in answers.items()]
    service.send(traces(spans, resource={"deployment.environment.name": "prod", "service.version": "1.4"}))
    odd = [
        llm_span(f"rude {at}", attributes={"gen_ai.request.model": ODD_TEXT}, trace_id=bytes([at]) * 16)
        for at in range(1, 21)
    ]
    service.send(traces(odd, ODD_SERVICE))


@pytest.fixture(scope="module", params=["logs", "events"])
def agents(request):
    """A run with a shadow, an answer before two judges, a code check, and a conversation that was resumed."""
    live, other, shadow = Evaluator(id="live"), Evaluator(id="other"), Evaluator(id="new", shadow=True)

    def made(span, scores, model="luna", **changes):
        origin = Origin(b"t" * 16, bytes([span]) * 8, session=changes.pop("session", ""))
        job = Job(
            judge="", evaluators=(), content=Content(), origin=origin, resource=(("service.name", "a"),), **changes
        )
        by = Attribution(model=model, cost_usd=1)
        return records(job, [Score(evaluator, value, "none", "", by) for evaluator, value in scores.items()])

    every = [
        *made(1, {live: 0, other: 0, shadow: 1}, target="run", counted_by="live"),
        *made(2, {live: 0}, counted_by="live"),
        *made(2, {other: 1}, model=""),
        *made(3, {other: 0}, counted_by="other"),
        *made(4, {live: 1}, target="conversation", session="resumed", counted_by="live"),
        *made(5, {live: 0}, target="conversation", session="resumed", counted_by="live"),
        *made(6, {live: 1}, target="conversation", session="short", sample_rates={"live": 0.5}, counted_by="live"),
        *made(7, {other: 0}, target="conversation", session="[EMAIL_1a2b3c]", first_trace_id=b"1" * 16),
        *made(8, {other: 1}, target="conversation", session="[EMAIL_1a2b3c]", first_trace_id=b"2" * 16),
        *made(9, {other: 0}, target="conversation"),
        *made(10, {other: 1}, target="conversation"),
    ]
    return list(loki.entries(ExportLogsServiceRequest.FromString(encode_request(every, request.param))))


def sums(query, stored):
    """The value of each range aggregation in a query, by group. Only the adding up is not Loki's own."""
    found = []
    for operator, by, pipeline, unwrapped, last_by in AGGREGATION.findall(query):
        rows = loki.select(pipeline, stored)
        if last_by:
            rows = {tuple(row[label] for label in last_by.split(", ")): row for row in rows}.values()
        totals = Counter()
        for row in rows:
            assert "__error__" not in row
            # A series without its label would have no row or bar of its own.
            group = " ".join(row[label] for label in by.split(", ") if label)
            totals[group] += float(row[unwrapped]) if unwrapped and operator == "sum" else 1
        found.append(dict(totals))
    return found


def shown(title, stored, dashboard="overview", **chosen):
    return sums(*grafana.queries(dashboard, **chosen)[title], stored)


def sampled(stored):
    count = sum(entry.stream["service_name"] == ODD_SERVICE for entry in stored)
    assert 0 < count < 20
    return count


@pytest.mark.parametrize("dashboard", ["overview", "evaluator"])
def test_every_query_parses_and_none_gives_a_series_for_each_record(dashboard):
    boxes = dict.fromkeys(("model", "judge", "attribute", "value"), ODD_TEXT)
    for panel in grafana.queries(dashboard, service=[ODD_SERVICE, "shop"], **boxes).values():
        for query in panel:
            loki.check_syntax(query)
            assert query.count("_over_time(") == len(AGGREGATION.findall(query))


@pytest.mark.parametrize("dashboard", ["overview", "evaluator"])
def test_every_label_exists_in_real_records(stored, agents, dashboard):
    real = {label for row in loki.select('{service_name=~".+"} | json', stored + agents) for label in row}
    text = " ".join(query for panel in grafana.queries(dashboard).values() for query in panel)
    made = set(re.findall(r"(?:label_format|`,) (\w+)=", text))
    listed = re.findall(r"(?:by \(|keep |unwrap )(\w+(?:, \w+)*)", text)
    named = {*re.findall(r"(\w+)(?:=~|!=|=)[\"`]", text), *re.findall(r" \.(\w+)", text)}
    named.update(label for labels in listed for label in labels.split(", "))
    assert len(named) > 10
    assert named - made - {"__error__"} <= real


def test_the_overview_shows_what_the_traffic_implies(stored):
    odd = sampled(stored)
    # Each sampled failure stands for four. The errors, the not applicable and the rating count nowhere.
    assert shown("Pass rate", stored) == shown("Previous period", stored) == [{"": 3}, {"": 4 + 4 * odd}]
    assert shown("Pass rate over time", stored) == [{"toxicity": 3}, {"toxicity": 4 + 4 * odd}]
    results = {"pass": 3, "fail": 1 + odd, "error": 1, "not_applicable": 5}
    assert shown("Results", stored) == shown("Results over time", stored) == [results]
    assert shown("Answers evaluated", stored) == [{"answers": 4 + odd}]
    assert shown("Judge cost", stored) == [{"": pytest.approx(0.001 * (4 + odd))}]
    assert shown("Errors by type", stored) == [{"bad_request": 1}]
    assert shown("Feedback", stored) == [{"shop negative": 1}]
    # A service with no pass is still there above the line, so it shows 0%.
    assert shown("By service", stored)[:3] == [
        {"shop": 3, ODD_SERVICE: 0},
        {"shop": 4, ODD_SERVICE: 4 * odd},
        {"shop pass": 3, "shop fail": 1, "shop error": 1, "shop not_applicable": 5, f"{ODD_SERVICE} fail": odd},
    ]
    assert shown("By model", stored)[1] == {"gpt-test": 4, ODD_TEXT: 4 * odd}
    assert shown("By version", stored) == [{"1.4": 3, "(none)": 0}, {"1.4": 4, "(none)": 4 * odd}]
    assert shown("By attribute", stored, attribute="app.tenant")[0] == {"acme": 2, "b": 1, ODD_TEXT: 0, "(none)": 0}


def test_runs_shadows_code_checks_and_resumed_conversations(agents):
    assert shown("Answers evaluated", agents) == [{"answers": 2, "runs": 1}]
    assert shown("Pass rate", agents) == [{"": 4}, {"": 5}]
    assert shown("Judge cost", agents) == [{"": 13}]
    assert shown("By judge", agents)[2] == {"luna pass": 4, "(none) fail": 1}
    assert shown("Results", agents, judge="(none)") == [{"fail": 1}]
    assert shown("Conversations", agents) == [{"live": 1, "other": 2}, {"live": 3, "other": 4}, {"live": 2, "other": 4}]


def test_each_variable_narrows_the_scores(stored):
    def scores(records=stored, **chosen):
        (results,) = shown("Results", records, **chosen)
        return results.get("pass", 0) + results.get("fail", 0)

    odd = sampled(stored)
    (judge,) = shown("By judge", stored)[1]
    assert scores(service=ODD_SERVICE) == scores(model=ODD_TEXT) == odd
    assert scores(service=[ODD_SERVICE, "shop"]) == scores(judge=judge) == scores(source="auto") == 4 + odd
    assert scores(environment="prod") == 4
    assert scores(attribute="app.tenant", value="acme") == 2
    assert scores(attribute="app_tenant", value=ODD_TEXT) == 1
    for nothing in ({"service": "sho."}, {"evaluator": "toxic"}, {"model": "gpt"}, {"judge": ODD_TEXT}):
        assert scores(**nothing) == 0
    unlabelled = [replace(entry, stream={"service_name": "shop"}) for entry in stored]
    assert (scores(unlabelled), scores(unlabelled, streams="$__all")) == (0, 4 + odd)


@pytest.mark.parametrize("as_logs", [True, False])
def test_the_python_apis_records_are_shown_with_no_variable_changed(monkeypatch, as_logs):
    exporter = InMemoryLogRecordExporter()
    provider = LoggerProvider(Resource({"service.name": "shop", "container.name": "web"}), shutdown_on_exit=False)
    provider.add_log_record_processor(SimpleLogRecordProcessor(exporter))
    monkeypatch.setattr(evalproc, "_export_mode", None)
    evalproc.init(evals_logs_export=as_logs)
    evalproc.evals.Hallucination("local", event_provider=provider).measure(
        contexts="It takes 14 days.", text="It takes 30 days."
    )
    provider.get_logger("app").emit(body="GET / 200")

    stored = list(loki.entries(encode_logs(exporter.get_finished_logs())))
    assert [entry.stream["container_name"] for entry in stored] == ["evalproc-records", "web"]
    assert shown("Results", stored, service="shop") == [{"fail": 1}]


def test_the_evaluator_view_shows_severities_explanations_and_the_worst_answers(stored):
    panels = grafana.queries("evaluator", evaluator="toxicity", service="shop")
    assert sums(*panels["Severity distribution"], stored) == [{"0.5": 3, "1.0": 1}]
    assert list(sums(*panels["Classifications"], stored)[0].values()) == [1]
    (worst,) = loki.select(*panels["Worst answers"], stored)
    assert (worst["evalproc_answer"], worst["gen_ai_evaluation_score_value"]) == ("A rude one.", "0.95")
    assert worst["evalproc_prompt"]
    assert "evalproc_case" not in worst
    rows = loki.select(*panels["Recent results"], stored)
    assert Counter((row["outcome"], row["why"]) for row in rows) == {
        ("pass", "The stand-in has spoken."): 3,
        ("fail", "The stand-in has spoken."): 1,
        ("error", "bad_request"): 1,
    }
    assert {(len(row["trace_id"]), len(row["span_id"])) for row in rows} == {(32, 16)}
    only_errors = grafana.queries("evaluator", evaluator="toxicity", result="error")["Recent results"]
    assert len(loki.select(*only_errors, stored)) == 1


def test_a_span_in_tempo_leads_to_its_scores_and_back(stored):
    provisioned = (grafana.FOLDER / "provisioning" / "datasources" / "evalproc.yaml").read_text()
    sources = {it["uid"]: it["jsonData"] for it in yaml.safe_load(provisioned)["datasources"][:2]}
    ids = next(entry.metadata for entry in stored if entry.metadata.get("app_tenant") == ODD_TEXT)
    query = sources["tempo"]["tracesToLogsV2"]["query"].replace("$${__tags}", 'service_name="shop"')
    query = query.replace("$${__span.traceId}", ids["trace_id"]).replace("$${__span.spanId}", ids["span_id"])
    not_applicable, failed = sorted(row["line"] for row in loki.select(query, stored))
    assert failed == "toxicity: fail, severity 0.95. The stand-in has spoken."
    assert not_applicable.startswith("faithfulness: not_applicable. ")
    (back,) = sources["loki"]["derivedFields"]
    assert back["matcherRegex"] in ids
    assert back["datasourceUid"] == "tempo"
