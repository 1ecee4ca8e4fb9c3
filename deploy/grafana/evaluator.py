"""One evaluator's scores and explanations, from the records in Loki."""

import json
import re
from urllib.parse import quote

from grafana_foundation_sdk.builders import loki, table
from grafana_foundation_sdk.builders.dashboard import CustomVariable, Dashboard
from grafana_foundation_sdk.models.dashboard import VariableOption

from deploy.grafana import logql, overview, panels, variables
from deploy.grafana.overview import LOKI
from deploy.grafana.panels import properties, transformation

_COLUMNS = {
    "outcome": "Result",
    logql.SCORE: "Severity",
    logql.CLASSIFICATION: "Classification",
    "why": "Explanation",
    logql.SERVICE: "Service",
    logql.MODEL: "Model",
    "trace_id": "trace_id",
    "span_id": "span_id",
}


def dashboard() -> Dashboard:
    shown = (
        CustomVariable("result")
        .label("Recent results")
        .values("fail,error,not_applicable,pass")
        .multi(True)
        .include_all(True)
        .current(VariableOption(True, "All", "$__all"))
    )
    return panels.dashboard(
        "evaluator",
        "What one evaluator finds.",
        [*variables.for_scores(one_evaluator=True), shown, variables.data_source("tempo")],
        *overview.tiles(),
        *overview.trends(),
        LOKI.bars(
            "Severity distribution",
            "Scores in tenths, each named by its upper end. Higher is worse.",
            logql.severity_bands(),
            "band",
            width=8,
        ),
        LOKI.bars(
            "Classifications",
            "Of the failed scores.",
            logql.count(logql.FAILED, logql.CLASSIFICATION),
            logql.CLASSIFICATION,
            width=8,
        ),
        overview.errors_by_type(width=8),
        _recent_results(),
    )


def _recent_results() -> table.Panel:
    query = (
        f'{logql.RESULTS} | label_format outcome=`{{{{ or .{logql.OUTCOME} "error" }}}}`, '
        f"why=`{{{{ or .{logql.EXPLANATION} .{logql.ERROR} }}}}`"
        f" | {logql.one_of('outcome', 'result')} | keep {', '.join(_COLUMNS)}"
    )
    link = [{"title": "Open the span in Tempo", "url": _span_url(), "targetBlank": True}]
    colours = {name: {"color": colour} for name, colour in panels.COLOURS.items()}
    return (
        table.Panel()
        .title("Recent results")
        .description("The latest 200. An explanation or an id opens its span in Tempo.")
        .datasource(panels.LOKI)
        .span(24)
        .height(14)
        .show_header(True)
        .with_target(loki.Dataquery().query_type("range").expr(query).max_lines(200).ref_id("A"))
        .transformations(
            [
                transformation("extractFields", source="labels", format="json"),
                *panels.arranged({"Time": "Time"} | _COLUMNS),
            ]
        )
        .override_by_regexp("(Result|Severity)", properties(custom_width=110))
        .override_by_regexp("(Time|Classification|Service|Model|.*_id)", properties(custom_width=160))
        # As strings, or Grafana would write an id that happens to be all digits as a number.
        .override_by_regexp("(Explanation|.*_id)", properties(unit="string", links=link, custom_inspect=True))
        .override_by_name(
            "Result",
            properties(mappings=[{"type": "value", "options": colours}], custom_cellOptions={"type": "color-text"}),
        )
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
