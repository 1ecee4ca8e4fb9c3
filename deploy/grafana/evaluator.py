"""One evaluator's scores, explanations and worst answers, from the records in Loki."""

import json
import re
from urllib.parse import quote

from grafana_foundation_sdk.builders import loki, table
from grafana_foundation_sdk.builders.dashboard import CustomVariable, Dashboard
from grafana_foundation_sdk.models.dashboard import VariableOption

from deploy.grafana import logql, panels, score_panels, variables
from deploy.grafana.panels import LOKI, properties, transformation

_IDS = {"trace_id": "trace_id", "span_id": "span_id"}
_MOST_FAILURES, _MOST_RECENT = 500, 200


def dashboard() -> Dashboard:
    shown = (
        CustomVariable("result")
        .label("Recent results")
        .values("fail,error,not_applicable,pass")
        .multi(True)
        .include_all(True)
        .current(VariableOption(True, "All", "$__all"))
    )
    every_verdict = "Every verdict on a resumed conversation is here."
    return panels.dashboard(
        "evaluator",
        "What one evaluator finds.",
        [*variables.for_scores(one_evaluator=True), shown, variables.data_source("tempo")],
        *score_panels.tiles(width=4),
        *score_panels.trends(),
        _worst_answers(),
        LOKI.bars(
            "Severity distribution",
            f"Scores in tenths, each named by its upper end. Higher is worse. {every_verdict}",
            logql.severity_bands(),
            "band",
        ),
        LOKI.bars(
            "Classifications",
            f"Of the failed scores. {every_verdict}",
            logql.count(logql.FAILED, kind=logql.or_none(f".{logql.CLASSIFICATION}")),
            "kind",
        ),
        score_panels.conversations(),
        score_panels.errors_by_type(),
        _recent_results(),
        refresh=score_panels.REFRESH,
    )


def _worst_answers() -> table.Panel:
    columns = {
        logql.SCORE: "Severity",
        logql.PROMPT: "Prompt",
        logql.ANSWER: "Answer",
        logql.EXPLANATION: "Explanation",
        logql.SERVICE: "Service",
    }
    about = f"Of the latest {_MOST_FAILURES} failures. Prompts and answers need export.content."
    as_number = [{"targetField": "Severity", "destinationType": "number"}]
    return (
        _records("Worst answers", about, logql.FAILED, columns, _MOST_FAILURES)
        .with_transformation(transformation("convertFieldType", conversions=as_number))
        .with_transformation(transformation("sortBy", sort=[{"field": "Severity", "desc": True}]))
        .override_by_regexp("(Prompt|Answer)", properties(unit="string", custom_inspect=True))
    )


def _recent_results() -> table.Panel:
    columns = {
        "outcome": "Result",
        logql.SCORE: "Severity",
        logql.CLASSIFICATION: "Classification",
        "why": "Explanation",
        logql.SERVICE: "Service",
        logql.MODEL: "Model",
    }
    results = logql.with_labels(logql.EVALUATIONS, outcome=logql.OUTCOME, why=f"or .{logql.EXPLANATION} .{logql.ERROR}")
    chosen = f"{results} | {logql.one_of('outcome', 'result')}"
    colours = [{"type": "value", "options": {name: {"color": colour} for name, colour in panels.COLOURS.items()}}]
    return _records(
        "Recent results", f"The latest {_MOST_RECENT}, a shadow's too.", chosen, columns, _MOST_RECENT
    ).override_by_name("Result", properties(mappings=colours, custom_cellOptions={"type": "color-text"}))


def _records(title: str, about: str, records: str, columns: dict[str, str], most: int) -> table.Panel:
    """A row for each record. `columns` has the heading of each label."""
    # The line is not shown, and with its case it can be large.
    query = f"{records} | line_format `{{{{ .span_id }}}}` | keep {', '.join(columns | _IDS)}"
    link = [{"title": "Open the span in Tempo", "url": _span_url(), "targetBlank": True}]
    return (
        table.Panel()
        .title(title)
        .description(f"{about} An explanation or an id opens its span in Tempo.")
        .datasource(LOKI.source)
        .span(24)
        .height(12)
        .show_header(True)
        .with_target(loki.Dataquery().query_type("range").expr(query).max_lines(most).ref_id("A"))
        .transformations(
            [
                transformation("extractFields", source="labels", format="json"),
                *panels.arranged({"Time": "Time"} | columns | _IDS),
            ]
        )
        .override_by_regexp("(Result|Severity)", properties(custom_width=110))
        .override_by_regexp("(Time|Classification|Service|Model|.*_id)", properties(custom_width=160))
        # As strings, or Grafana would write an id that happens to be all digits as a number.
        .override_by_regexp("(Explanation|.*_id)", properties(unit="string", links=link, custom_inspect=True))
    )


def _span_url() -> str:
    pane = {
        "datasource": "${tempo}",
        "queries": [{"refId": "A", "queryType": "traceql", "query": "${__data.fields.trace_id}"}],
        "panelsState": {"trace": {"spanId": "${__data.fields.span_id}"}},
        "range": {"from": "${__from}", "to": "${__to}"},
    }
    pieces = re.split(r"\$\{(.+?)\}", json.dumps({"span": pane}, separators=(",", ":")))
    encoded = [f"${{{it}:percentencode}}" if place % 2 else quote(it) for place, it in enumerate(pieces)]
    return f"/explore?schemaVersion=1&panes={''.join(encoded)}"
