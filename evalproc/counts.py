"""Every figure that evalproc keeps about itself.

These are plain dictionaries, cheap enough for the hot path; `emit.metrics` publishes them.
"""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

Labels = tuple[str, ...]


@dataclass(slots=True)
class Figure:
    kind: Literal["counter", "gauge", "histogram"]
    name: str
    labels: Labels
    meaning: str
    unit: str = ""
    # Values of the last label that are published as 0 from the start: Prometheus sees no rise in a new series.
    expected: Labels = ()
    values: defaultdict[Labels, float] = field(default_factory=lambda: defaultdict(float))
    # A histogram cannot be observed later, so its publisher takes each sample as it comes.
    on_sample: Callable[[float, Labels], None] | None = None

    def __post_init__(self) -> None:
        FIGURES.append(self)

    def add(self, *labels: str, amount: float = 1) -> None:
        self.values[labels] += amount

    def set(self, *labels: str, value: float) -> None:
        self.values[labels] = value

    def sample(self, *labels: str, value: float) -> None:
        if self.on_sample:
            self.on_sample(value, labels)


FIGURES: list[Figure] = []

spans_received = Figure("counter", "evalproc.spans.received", (), "Spans in acknowledged requests.")
calls_received = Figure("counter", "evalproc.calls.received", (), "Spans among them that record a model call.")
spans_queued = Figure("counter", "evalproc.spans.queued", (), "Spans that gave at least one job.")
spans_skipped = Figure("counter", "evalproc.spans.skipped", ("reason",), "Spans that gave no job.")
logs_received = Figure("counter", "evalproc.logs.received", (), "Log records in acknowledged requests.")
requests_refused = Figure(
    "counter",
    "evalproc.requests.refused",
    ("reason",),
    "Requests that were refused.",
    expected=("busy", "queue_unavailable", "too_large", "unauthenticated", "undecodable"),
)
parts_waiting = Figure("gauge", "evalproc.parts.waiting", (), "Pieces of calls that wait for their other pieces.")
jobs_queued = Figure("counter", "evalproc.jobs.queued", ("judge",), "Jobs put in a judge's lane.")
jobs_finished = Figure(
    "counter",
    "evalproc.jobs.finished",
    ("judge", "result"),
    "Jobs acknowledged, as `done`, `duplicate`, `expired` or `dead`.",
    expected=("done", "duplicate", "expired", "dead"),
)
jobs_running = Figure("gauge", "evalproc.jobs.running", ("judge",), "Jobs that hold a worker's slot.")
jobs_lost = Figure("counter", "evalproc.jobs.lost", ("lane",), "Messages that Kafka's retention removed unread.")
partitions_held = Figure("gauge", "evalproc.queue.partitions", ("lane",), "Partitions that this process holds.")
backlog = Figure(
    "gauge",
    "evalproc.queue.backlog",
    ("lane",),
    "Messages that are not acknowledged yet. Every process reports the whole queue, so take the maximum.",
)
backlog_age = Figure("gauge", "evalproc.queue.backlog_age", ("lane",), "Age of the oldest of them.", "s")
dead_letters = Figure("counter", "evalproc.dead_letters", ("reason",), "Dead letters written.")
records = Figure(
    "counter",
    "evalproc.records",
    ("label",),
    "Records of the service's own work accepted downstream, as `pass`, `fail`, `not_applicable` or `error`.",
    expected=("pass", "fail", "not_applicable", "error"),
)
results = Figure(
    "counter",
    "evalproc.results",
    ("service", "evaluator", "label", "fresh"),
    "Those records by service and evaluator. Services after the first 100 are `other`. "
    "`fresh` is `false` when the span ended over 15 minutes earlier.",
)
results_weighted = Figure(
    "counter",
    "evalproc.results.weighted",
    ("service", "evaluator", "label", "fresh"),
    "The same, each counted as one over its sample rate.",
)
sink_down = Figure("gauge", "evalproc.sink.down", (), "1 while records wait for the export endpoint.")
judge_requests = Figure(
    "counter",
    "evalproc.judge.requests",
    ("judge", "result"),
    "Requests to a judge, as `ok` or the cause of failure.",
    expected=(
        *("ok", "rate_limited", "overloaded", "server_error", "timeout", "unreachable", "unauthorized"),
        *("not_found", "quota_spent", "bad_request", "invalid_reply", "input_too_long", "content_filtered"),
    ),
)
judge_duration = Figure(
    "histogram", "evalproc.judge.duration", ("judge",), "Time of one request. Past 100 a second, a random sample.", "s"
)
judge_paused = Figure("gauge", "evalproc.judge.paused", ("judge", "cause"), "1 while work on a judge is paused.")
judge_concurrency = Figure("gauge", "evalproc.judge.concurrency", ("judge",), "Requests allowed in flight now.")
judge_tokens = Figure(
    "counter",
    "evalproc.judge.tokens",
    ("judge", "type"),
    "Tokens, as `input`, `cached` or `output`.",
    expected=("input", "cached", "output"),
)
judge_cost = Figure("counter", "evalproc.judge.cost_usd", ("judge",), "Money spent on a judge.")
cache_lookups = Figure(
    "counter",
    "evalproc.cache.lookups",
    ("judge", "result"),
    "Verdicts looked up, as `hit` or `miss`.",
    expected=("hit", "miss"),
)
budget_limit = Figure("gauge", "evalproc.budget.limit_usd", ("judge",), "This process's share of a budget.")
budget_spent = Figure("gauge", "evalproc.budget.spent_usd", ("judge",), "What it has spent in this period.")
config_reloads = Figure(
    "counter",
    "evalproc.config.reloads",
    ("result",),
    "Reloads, as `ok` or `rejected`.",
    expected=("ok", "rejected"),
)
