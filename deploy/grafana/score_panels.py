"""The panels that the overview and the evaluator dashboard share."""

from typing import Any

from deploy.grafana import logql
from deploy.grafana.logql import count, labelled_series, pass_rate
from deploy.grafana.panels import COLOURS, LOKI, RATE, USD, Column, in_outcome_colours

REFRESH = "5m"
WEIGHTED = "Passes among passes and fails, each weighted by one over its sample rate. Conversations are counted apart."
PASS_RATE = Column("pass_rate", "Pass rate", RATE)


def tiles(width: int) -> list[Any]:
    """Together they are six times `width` wide."""
    results = logql.or_zeros(count(logql.RESULTS, outcome=logql.OUTCOME), "outcome", *COLOURS)
    before = "The pass rate of the equally long time before. `evalproc compare` says whether a change is chance."
    return [
        LOKI.tile("Pass rate", WEIGHTED, pass_rate(), RATE, width).no_value("No scores"),
        LOKI.tile("Previous period", before, pass_rate(logql.PREVIOUS), RATE, width).no_value("No scores"),
        in_outcome_colours(LOKI.tiles("Results", "Counts, unweighted.", results, 3 * width)),
        LOKI.tile("Judge cost", "Without models that have no price.", f"{logql.cost()} or vector(0)", USD, width),
    ]


def trends() -> list[Any]:
    rates = {"{{evaluator}}": pass_rate(logql.STEP, evaluator=f".{logql.EVALUATOR}")}
    outcomes = {"{{outcome}}": count(logql.RESULTS, logql.STEP, outcome=logql.OUTCOME)}
    return [
        LOKI.over_time("Pass rate over time", WEIGHTED, rates, RATE).no_value("No scores"),
        LOKI.outcomes_over_time("Results over time", "The counts behind the rate, unweighted.", outcomes),
    ]


def conversations() -> Any:
    row, judged = f".{logql.EVALUATOR}", Column("conversations", "Judged")
    query = " or ".join(
        [as_column(logql.conversation_pass_rate(row=row), PASS_RATE), as_column(logql.conversations(row=row), judged)]
    )
    about = "Each conversation counts by its latest verdict."
    return LOKI.breakdown("Conversations", about, "Evaluator", query, [PASS_RATE, judged]).no_value("None")


def errors_by_type() -> Any:
    query = count(logql.ERRORS, type=f".{logql.ERROR}")
    return LOKI.bars("Errors by type", "`evalproc queue dead` lists their jobs.", query, "type")


def as_column(query: str, column: Column) -> str:
    return labelled_series(query, "column", column.label)
