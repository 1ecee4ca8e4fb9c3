"""The Loki panels, on the records of a real run in each export mode."""

import json
import re
from collections import Counter

import httpx
import pytest
import yaml

from evalproc.emit import fields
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
# A range aggregation: its grouping, its log pipeline, and the label that it adds up.
AGGREGATION = re.compile(
    r'sum(?: by \(([^)]*)\) )?\(\w+_over_time\((\{.*?)(?: \| unwrap (\w+) \| __error__="")? \[1h\]'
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
            "export": sink.settings() | {"mode": request.param, "attributes": ["app.tenant"]},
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
    service.send(traces(spans, resource={"deployment.environment.name": "prod"}))
    odd = [
        llm_span(f"rude {at}", attributes={"gen_ai.request.model": ODD_TEXT}, trace_id=bytes([at]) * 16)
        for at in range(1, 21)
    ]
    service.send(traces(odd, ODD_SERVICE))


def sums(query, stored):
    """The value of each range aggregation in a query, by group. Only the adding up is not Loki's own."""
    found = []
    for by, pipeline, unwrapped in AGGREGATION.findall(query):
        totals = Counter()
        for row in loki.select(pipeline, stored):
            assert "__error__" not in row
            group = " ".join(row.get(label, "") for label in by.split(", "))
            totals[group] += float(row[unwrapped]) if unwrapped else 1
        found.append(dict(totals))
    return found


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
def test_every_label_exists_in_real_records(stored, dashboard):
    real = {label for row in loki.select('{service_name=~".+"} | json', stored) for label in row}
    text = " ".join(query for panel in grafana.queries(dashboard).values() for query in panel)
    made = set(re.findall(r"(?:label_format|`,) (\w+)=", text))
    listed = re.findall(r"(?:by \(|keep |unwrap )(\w+(?:, \w+)*)", text)
    named = {*re.findall(r"(\w+)(?:=~|!=|=)[\"`]", text), *re.findall(r" \.(\w+)", text)}
    named.update(label for labels in listed for label in labels.split(", "))
    assert len(named) > 10
    assert named - made - {"__error__"} <= real


def test_the_overview_shows_what_the_traffic_implies(stored):
    odd = sampled(stored)
    panels = grafana.queries("overview")

    def shown(title):
        return [value for query in panels[title] for value in sums(query, stored)]

    # Each sampled failure stands for four. The errors, the not applicable and the rating count nowhere.
    assert shown("Pass rate") == [{"": 3}, {"": 4 + 4 * odd}]
    assert shown("Against previous period") == shown("Pass rate") * 2
    assert shown("Pass rate over time") == [{"toxicity": 3}, {"toxicity": 4 + 4 * odd}]
    assert shown("Answers evaluated") == [{"shop toxicity": 4, f"{ODD_SERVICE} toxicity": odd}]
    assert shown("Scores") + shown("Failed scores") + shown("Errors") == [
        {"": 4 + odd},
        {"": 1 + odd},
        {"": 1},
    ]
    assert shown("Judge cost") == [{"": pytest.approx(0.001 * (4 + odd))}]
    assert shown("Results over time") == [{"pass": 3, "fail": 1 + odd, "not_applicable": 5}, {"": 1}]
    assert shown("Errors by type") == [{"bad_request": 1}]
    assert shown("Feedback") == [{}, {}, {"shop": 1}]
    # A service with no pass is still there above the line, so it shows 0%.
    assert shown("By service")[:6] == [
        {"shop": 3, ODD_SERVICE: 0},
        {"shop": 4, ODD_SERVICE: 4 * odd},
        {"shop": 4, ODD_SERVICE: odd},
        {"shop": 1, ODD_SERVICE: odd},
        {"shop": 1},
        {"shop": 5},
    ]
    for title, expected in (
        ("By evaluator", {"toxicity": 4 + odd}),
        ("By model", {"gpt-test": 4, ODD_TEXT: odd}),
    ):
        assert sums(panels[title][1], stored) == [expected]
    assert list(sums(panels["By judge"][1], stored)[0].values()) == [4 + odd]


def test_each_variable_narrows_the_scores(stored):
    def scores(**chosen):
        (query,) = grafana.queries("overview", **chosen)["Scores"]
        return sums(query, stored)[0].get("", 0)

    odd = sampled(stored)
    (judge,) = sums(grafana.queries("overview")["By judge"][1], stored)[0]
    assert scores(service=ODD_SERVICE) == scores(model=ODD_TEXT) == odd
    assert scores(service=[ODD_SERVICE, "shop"]) == scores(judge=judge) == scores(source="auto") == 4 + odd
    assert scores(environment="prod") == 4
    assert scores(attribute="app.tenant", value="acme") == 2
    assert scores(attribute="app_tenant", value=ODD_TEXT) == 1
    for nothing in ({"service": "sho."}, {"evaluator": "toxic"}, {"model": "gpt"}, {"judge": ODD_TEXT}):
        assert scores(**nothing) == 0


def test_the_evaluator_view_shows_severities_and_explanations(stored):
    panels = grafana.queries("evaluator", evaluator="toxicity", service="shop")
    assert sums(*panels["Severity distribution"], stored) == [{"0.5": 3, "1.0": 1}]
    assert list(sums(*panels["Classifications"], stored)[0].values()) == [1]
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
