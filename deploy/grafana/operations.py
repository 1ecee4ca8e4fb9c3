"""The service's own health, from its metrics in Prometheus."""

from typing import Any

from grafana_foundation_sdk.builders.dashboard import Dashboard

from deploy.grafana import panels, variables
from deploy.grafana.logql import one_of
from deploy.grafana.panels import COUNT, PROMETHEUS, RATE, USD, colour_steps
from evalproc.service.metrics import prometheus_name
from evalproc.support import counts
from evalproc.support.counts import Metric

_SCORED = 'label=~"pass|fail"'
# Open traces and sessions stay in their lanes on purpose, and so are no backlog.
_BACKLOG, _DEAD = 'lane!~"dead|traces|sessions"', 'lane="dead"'


def dashboard() -> Dashboard:
    pickers = [
        variables.label_values(label, PROMETHEUS.source, f"{prometheus_name(metric)}, {label}")
        for label, metric in (
            ("judge", counts.judge_concurrency),
            ("service", counts.results),
            ("evaluator", counts.results),
        )
    ]
    return panels.dashboard(
        "operations",
        "Whether evalproc keeps up, and what its judges cost.",
        [variables.data_source("prometheus"), *pickers],
        *_funnel(),
        *_runs_and_conversations(),
        *_queue(),
        *_judges(),
        refresh="1m",
    )


def _funnel() -> list[Any]:
    stages = [
        ("Spans received", "In acknowledged requests.", _increase(counts.spans_received)),
        ("Model calls", "The spans that record a model call.", _increase(counts.calls_received)),
        ("Calls queued", "The calls that gave at least one job.", _increase(counts.spans_queued)),
        ("Jobs done", "One for each call and judge.", _increase(counts.jobs_finished, 'result="done"')),
        ("Scores", "Passes and fails, one for each call and evaluator.", _increase(counts.records, _SCORED)),
        ("Errors", "Evaluations that gave no score.", _increase(counts.records, 'label="error"')),
    ]
    return [
        *(PROMETHEUS.tile(title, about, f"{query} or vector(0)") for title, about, query in stages),
        PROMETHEUS.bars(
            "Skipped spans by reason",
            "Received is queued plus skipped. `evalproc explain` gives the reason for one span.",
            f"{_increase(counts.spans_skipped, by='reason')} > 0",
            "reason",
        ),
        PROMETHEUS.over_time(
            "Flow",
            "Each second.",
            {
                "model calls": _rate(counts.calls_received),
                "queued": _rate(counts.spans_queued),
                "jobs {{result}}": _rate(counts.jobs_finished, by="result"),
                "refused requests": _rate(counts.requests_refused),
            },
        ),
    ]


def _runs_and_conversations() -> list[Any]:
    return [
        PROMETHEUS.over_time(
            "Evaluated",
            "Each second. A resumed conversation counts again.",
            {"{{target}}": _rate(counts.subjects, by="target")},
            width=8,
        ),
        PROMETHEUS.over_time(
            "Open traces and sessions",
            "They wait for their end, and are judged then.",
            {"{{lane}}": f"sum by (lane) ({_series(counts.groups_open)})"},
            width=8,
        ).no_value("None"),
        PROMETHEUS.over_time(
            "Runs and conversations closed",
            "Each second, as queued or by the reason that they gave no job.",
            {"{{target}} {{result}}": _rate(counts.groups_closed, by="target, result")},
            width=8,
        ).no_value("None"),
    ]


def _queue() -> list[Any]:
    def alarming(title: str, about: str, query: str, unit: str = COUNT, level: float = 0.5) -> Any:
        tile = PROMETHEUS.tile(title, about, f"{query} or vector(0)", unit)
        return tile.thresholds(colour_steps("green", (level, "red")))

    # Every process reports the whole queue, so these take the maximum, not the sum.
    waiting = f"max by (lane) ({_series(counts.backlog, _BACKLOG)})"
    age = f"max by (lane) ({_series(counts.backlog_age, _BACKLOG)})"
    return [
        PROMETHEUS.tile("Backlog", "Messages not acknowledged yet.", f"sum({waiting}) or vector(0)"),
        alarming("Oldest waiting", "The age of the oldest of them.", f"max({age})", "s", 900),
        alarming("Dead letters", "Kept for `evalproc queue replay`.", f"max({_series(counts.backlog, _DEAD)})"),
        alarming("Jobs lost", "To retention, deletion or damage.", _increase(counts.jobs_lost)),
        alarming("Sinks down", "Processes that cannot export.", f"sum({_series(counts.sink_down)})"),
        alarming("Judges paused", "For an outage or a spent budget.", f"sum({_paused('judge')})"),
        PROMETHEUS.over_time("Backlog by lane", "Messages.", {"{{lane}}": waiting}, width=8),
        PROMETHEUS.over_time("Backlog age", "Of each lane's oldest message.", {"{{lane}}": age}, "s", 8),
        PROMETHEUS.bars(
            "Dead letters by reason",
            "Written by the running processes since they started.",
            f"sum by (reason) ({_series(counts.dead_letters)})",
            "reason",
            width=8,
        ),
    ]


def _judges() -> list[Any]:
    def plot(title: str, about: str, queries: dict[str, str], unit: str = "short") -> Any:
        return PROMETHEUS.over_time(title, about, queries, unit, width=8)

    def summed(metric: Metric) -> str:
        return f"sum by (judge) ({_series(metric)})"

    buckets = f"sum by (judge, le) (rate({_series(counts.judge_duration, suffix='_bucket')}[$__rate_interval]))"
    latency = {f"{{{{judge}}}} p{at}": f"histogram_quantile({at / 100}, {buckets})" for at in (50, 95)}
    ever_seen = f"sum by (judge, result) ({_series(counts.judge_requests)}) > 0"  # keeps the legend short
    requests = f"{_rate(counts.judge_requests, by='judge, result')} and {ever_seen}"
    throttled = _rate(counts.judge_requests, 'result=~"rate_limited|overloaded"', by="judge")
    hits = _rate(counts.cache_lookups, 'result="hit"', by="judge")
    return [
        plot("Judge latency", "Of one request.", latency, "s").no_value("No requests"),
        plot("Judge requests", "Each second, by result.", {"{{judge}} {{result}}": requests}, "reqps"),
        plot(
            "Throttling",
            "The share of requests refused as too many.",
            {"{{judge}}": f"{throttled} / {_rate(counts.judge_requests, by='judge')}"},
            RATE,
        ).no_value("No requests"),
        plot(
            "Concurrency",
            "The limit falls when a judge throttles, and then climbs back.",
            {
                "{{judge}} jobs": summed(counts.jobs_running),
                "{{judge}} limit": summed(counts.judge_concurrency),
            },
        ),
        plot("Pauses", "1 while a judge's jobs wait.", {"{{judge}} {{cause}}": _paused("judge, cause")}).no_value(
            "No pauses"
        ),
        plot(
            "Cache hits",
            "The share of verdicts that needed no request.",
            {"{{judge}}": f"{hits} / {_rate(counts.cache_lookups, by='judge')}"},
            RATE,
        ).no_value("No lookups"),
        plot(
            "Budget spent",
            "Of this period's budget.",
            {"{{judge}}": f"{summed(counts.budget_spent)} / {summed(counts.budget_limit)}"},
            RATE,
        ).no_value("No budget is set"),
        plot(
            "Share paid for",
            "Under 100% while traffic is thinned to keep a budget.",
            {"{{judge}}": f"avg by (judge) ({_series(counts.budget_sample_rate)})"},
            RATE,
        ).no_value("No budget is set"),
        plot(
            "Fallbacks",
            "Jobs each second that a judge left to its fallback.",
            {"{{judge}}": _rate(counts.jobs_fallen_back, by="judge")},
        ).no_value("None"),
        plot(
            "Judge tokens",
            "Each second.",
            {"{{judge}} {{type}}": _rate(counts.judge_tokens, by="judge, type")},
        ).no_value("None"),
        plot(
            "Judge cost",
            "For an hour at this pace.",
            {"{{judge}}": f"3600 * {_rate(counts.judge_cost, by='judge')}"},
            USD,
        ),
        plot(
            "Scores by evaluator",
            "Each second, for the chosen services and evaluators.",
            {"{{evaluator}}": _rate(counts.results, _SCORED, by="evaluator")},
        ).no_value("No scores"),
    ]


def _paused(by: str) -> str:
    return f"max by ({by}) ({_series(counts.judge_paused)})"


def _series(metric: Metric, *matchers: str, suffix: str = "") -> str:
    """Narrowed by each of the dashboard's variables that the metric has a label for."""
    picked = [one_of(label, label) for label in metric.labels if label in ("judge", "service", "evaluator")]
    inside = ", ".join([*picked, *matchers])
    return prometheus_name(metric) + suffix + (f"{{{inside}}}" if inside else "")


def _increase(metric: Metric, *matchers: str, by: str = "") -> str:
    return f"{_sum(by)}(increase({_series(metric, *matchers)}[$__range]))"


def _rate(metric: Metric, *matchers: str, by: str = "") -> str:
    return f"{_sum(by)}(rate({_series(metric, *matchers)}[$__rate_interval]))"


def _sum(by: str) -> str:
    return f"sum by ({by}) " if by else "sum"
