"""Pass rates, errors and cost, from the records in Loki."""

from typing import Any

from grafana_foundation_sdk.builders.dashboard import Dashboard

from deploy.grafana import logql, panels, score_panels, variables
from deploy.grafana.logql import count, or_none, pass_rate
from deploy.grafana.panels import LOKI, USD, Column, Fold, properties
from deploy.grafana.score_panels import PASS_RATE, WEIGHTED, as_column

_FILTERS = ("loki", "streams", "service", "environment", "evaluator", "source", "model", "judge", "attribute", "value")
_COUNTS = (
    Column("pass", "Passed"),
    Column("fail", "Failed"),
    Column("error", "Errors"),
    Column("not_applicable", "N/A"),
)
_COST = Column("cost", "Cost", USD)


def dashboard() -> Dashboard:
    return panels.dashboard(
        "overview",
        "How the answers of your LLM calls score.",
        variables.for_scores(),
        LOKI.tiles(
            "Answers evaluated",
            "Each answer or run once, whichever evaluator and judge are chosen.",
            logql.or_zeros(logql.evaluated(), "kind", "answers", "runs"),
            width=6,
        ),
        *score_panels.tiles(width=3),
        *score_panels.trends(),
        _figures_by("evaluator", logql.EVALUATOR, opens="evaluator"),
        _pass_rate_by("By version", "Version", f".{logql.VERSION}", "By the resource's service.version."),
        _linked(
            _pass_rate_by("By attribute", "Value", logql.ATTRIBUTE, "By the values of the Attribute box above."),
            "value",
        ),
        Fold(
            "Services, models and judges",
            [
                _figures_by("service", logql.SERVICE, width=24),
                _figures_by("model", logql.MODEL),
                _figures_by("judge", logql.JUDGE),
            ],
        ),
        Fold(
            "Conversations, errors and feedback",
            [score_panels.conversations(), score_panels.errors_by_type(), _feedback()],
        ),
        refresh=score_panels.REFRESH,
    )


def _figures_by(variable: str, label: str, opens: str = "overview", width: int = 12) -> Any:
    row = or_none(f".{label}")
    parts = [
        as_column(pass_rate(row=row), PASS_RATE),
        count(logql.RESULTS, row=row, column=logql.OUTCOME),
        as_column(logql.cost(row=row), _COST),
    ]
    columns = [PASS_RATE, *_COUNTS, _COST]
    table = LOKI.breakdown(f"By {variable}", WEIGHTED, variable.title(), " or ".join(parts), columns, width)
    return _linked(table, variable, opens)


def _pass_rate_by(title: str, heading: str, value: str, about: str) -> Any:
    query = as_column(pass_rate(row=or_none(value)), PASS_RATE)
    return LOKI.breakdown(title, f"{about} {WEIGHTED}", heading, query, [PASS_RATE], width=6)


def _feedback() -> Any:
    query = count(logql.FEEDBACK, row=f".{logql.SERVICE}", column=or_none(f".{logql.CLASSIFICATION}"))
    columns = [Column(kind, kind.title()) for kind in ("positive", "neutral", "negative", "right", "wrong")]
    about = "What people said of answers and of verdicts, by service and environment. No other panel counts it."
    return LOKI.breakdown("Feedback", about, "Service", query, columns, width=24).no_value("No feedback")


def _linked(table: Any, variable: str, opens: str = "overview") -> Any:
    """A click on a name in the first column sets the variable, and keeps the others."""
    kept = "&".join(f"${{{name}:queryparam}}" for name in _FILTERS if name != variable)
    url = f"/d/evalproc-{opens}?var-{variable}=${{__value.raw:percentencode}}&{kept}&${{__url_time_range}}"
    return table.override_by_name(variable.title(), properties(links=[{"title": f"Only this {variable}", "url": url}]))
