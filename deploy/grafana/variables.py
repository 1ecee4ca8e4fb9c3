"""The pickers and boxes at the top of the dashboards."""

from typing import Any, get_args

from grafana_foundation_sdk.builders import dashboard as build
from grafana_foundation_sdk.models import dashboard as model

from deploy.grafana import logql
from deploy.grafana.panels import LOKI
from evalproc.emit import fields
from evalproc.evaluators.catalogue import built_in
from evalproc.model import Source

_ALL = model.VariableOption(True, "All", "$__all")
_STREAMS = f"""{{{logql.one_of(logql.STREAM, "streams")}, {logql.SERVICE}=~".+"}}"""


def data_source(kind: str) -> build.DatasourceVariable:
    return build.DatasourceVariable(kind).label(kind.title()).type(kind)


def label_values(name: str, source: model.DataSourceRef, of: str, everything: str = ".*") -> Any:
    return (
        _several(build.QueryVariable(name), name, everything)
        .datasource(source)
        .query(f"label_values({of})")
        .regex("/^[^`]*$/")  # a backtick would end the string that the value goes into
        .refresh(model.VariableRefresh.ON_TIME_RANGE_CHANGED)
        .sort(model.VariableSort.ALPHABETICAL_ASC)
    )


def for_scores(*, one_evaluator: bool = False) -> list[Any]:
    """Loki lists the values of index labels only, so the rest are typed, or set by a click in a table."""
    evaluator = build.CustomVariable("evaluator").values(",".join(built_in()))
    evaluator.description("Type the id of an evaluator of your own, or click it in the overview.")
    if one_evaluator:
        evaluator.label("Evaluator").current(model.VariableOption(True, "hallucination", "hallucination"))
    else:
        _several(evaluator, "evaluator", ".+")
    sources = [source for source in get_args(Source) if source != "feedback"]
    return [
        data_source("loki"),
        _streams(),
        # Loki refuses a selector in which every label may be empty.
        label_values("service", LOKI.source, f"{_STREAMS}, {logql.SERVICE}", ".+"),
        label_values("environment", LOKI.source, f"{_STREAMS}, {logql.ENVIRONMENT}"),
        evaluator,
        _several(build.CustomVariable("source").values(",".join(sources)), "source", "|".join(sources)),
        _box("model", "The judged model. Empty for all."),
        _box("judge", "The judge's model. Empty for all."),
        _box("attribute", "One of export.attributes, such as app.tenant."),
        _box("value", "The value that the attribute must have. Empty for all."),
    ]


def _streams() -> Any:
    own = model.VariableOption(True, fields.STREAM, fields.STREAM)
    about = "All also finds records whose container.name a pipeline has changed. It reads every log."
    variable = build.CustomVariable("streams").label("Streams").description(about).values(fields.STREAM)
    return variable.include_all(True).all_value(".*").current(own)


def _several(variable: Any, name: str, everything: str) -> Any:
    return variable.label(name.title()).multi(True).include_all(True).all_value(everything).current(_ALL)


def _box(name: str, about: str) -> build.TextBoxVariable:
    empty = model.VariableOption(False, "", "")
    return build.TextBoxVariable(name).label(name.title()).description(about).default_value("").current(empty)
