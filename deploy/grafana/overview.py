"""Pass rates, errors and cost, from the records in Loki."""

from typing import Any

from grafana_foundation_sdk.builders.dashboard import Dashboard

from deploy.grafana import logql, panels, variables
from deploy.grafana.logql import count, or_zero, pass_rate
from deploy.grafana.panels import RATE, USD, Column, properties, steps

LOKI = panels.Panels(panels.LOKI)
WEIGHTED = "Passes among passes and fails, each weighted by one over its sample rate."
_FILTERS = ("loki", "service", "environment", "evaluator", "source", "model", "judge", "attribute", "value")


def dashboard() -> Dashboard:
    return panels.dashboard(
        "overview",
        "How the answers of your LLM calls score.",
        variables.for_scores(),
        *tiles(),
        *trends(),
        _by("evaluator", logql.EVALUATOR, opens="evaluator"),
        _by("service", logql.SERVICE),
        _by("model", logql.MODEL),
        _by("judge", logql.JUDGE),
        LOKI.breakdown(
            "Feedback",
            "Ratings by people, for the chosen services and environments. No other panel counts them.",
            (logql.SERVICE, "Service"),
            [
                Column(
                    rating.title(),
                    count(f'{logql.FEEDBACK} | {logql.CLASSIFICATION}="{rating}"', logql.SERVICE),
                )
                for rating in ("positive", "neutral", "negative")
            ],
        ).no_value("No feedback"),
        errors_by_type(),
    )


def tiles() -> list[Any]:
    return [
        LOKI.tile(
            "Answers evaluated",
            "The scores of each service's busiest evaluator, added up. "
            "It is too low where no one evaluator sees all of a service's judged answers.",
            or_zero(logql.answers()),
            width=3,
        ),
        LOKI.tile("Pass rate", WEIGHTED, pass_rate(), RATE).no_value("No scores"),
        LOKI.tile(
            "Against previous period",
            "The pass rate minus that of the equally long time before, in percentage points.",
            f"{pass_rate()} - {pass_rate(over=logql.PREVIOUS)}",
            RATE,
        )
        .no_value("Nothing to compare")
        .thresholds(steps("red", (-0.0005, "text"), (0.0005, "green"))),
        LOKI.tile("Scores", "Passes and fails.", or_zero(count(logql.SCORES)), width=3),
        LOKI.tile("Failed scores", "Severity over the threshold.", or_zero(count(logql.FAILED)), width=3).thresholds(
            steps("text", (1, "red"))
        ),
        LOKI.tile("Errors", "Evaluations that gave no score.", or_zero(count(logql.ERRORS)), width=3).thresholds(
            steps("text", (1, "orange"))
        ),
        LOKI.tile("Judge cost", "Without models that have no price.", or_zero(logql.cost()), USD),
    ]


def trends() -> list[Any]:
    rates = {f"{{{{{logql.EVALUATOR}}}}}": pass_rate(logql.EVALUATOR, logql.STEP)}
    outcomes = {
        f"{{{{{logql.OUTCOME}}}}}": count(f'{logql.RESULTS} | {logql.OUTCOME}!=""', logql.OUTCOME, logql.STEP),
        "error": or_zero(count(logql.ERRORS, over=logql.STEP)),
    }
    return [
        LOKI.over_time("Pass rate over time", WEIGHTED, rates, RATE).no_value("No scores"),
        LOKI.outcomes_over_time("Results over time", "The counts behind the rate, unweighted.", outcomes),
    ]


def errors_by_type(width: int = 12) -> Any:
    about = "`evalproc queue dead` lists their jobs."
    return LOKI.bars("Errors by type", about, count(logql.ERRORS, logql.ERROR), logql.ERROR, width)


def _by(variable: str, label: str, opens: str = "overview") -> Any:
    columns = [
        Column("Pass rate", pass_rate(label), RATE),
        Column("Scores", count(logql.SCORES, label)),
        Column("Failed", count(logql.FAILED, label)),
        Column("Errors", count(logql.ERRORS, label)),
        Column("N/A", count(logql.NOT_APPLICABLE, label)),
        Column("Cost", logql.cost(label), USD),
    ]
    kept = "&".join(f"${{{name}:queryparam}}" for name in _FILTERS if name != variable)
    url = f"/d/evalproc-{opens}?var-{variable}=${{__value.raw:percentencode}}&{kept}&${{__url_time_range}}"
    heading = variable.title()
    return (
        LOKI.breakdown(f"By {variable}", WEIGHTED, (label, heading), columns)
        .override_by_name(heading, properties(links=[{"title": f"Only this {variable}", "url": url}]))
        .override_by_regexp("(Pass rate|Scores|Failed|Errors|N/A|Cost)", properties(custom_width=85))
    )
