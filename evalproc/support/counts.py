"""Every metric that evalproc keeps about itself.

These are plain dictionaries, cheap enough for the hot path; `service.metrics` publishes them.
"""

from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

Labels = tuple[str, ...]

_SAMPLES_AT_A_TIME = 256


@dataclass(slots=True)
class Metric:
    kind: Literal["counter", "gauge", "histogram"]
    name: str
    labels: Labels
    meaning: str
    unit: str = ""
    # Values of the last label that are published as 0 from the start: Prometheus sees no rise in a new series.
    expected: Labels = ()
    values: defaultdict[Labels, float] = field(default_factory=lambda: defaultdict(float))
    # A histogram cannot be observed later. Its publisher takes the samples, many at a time, which halves their cost.
    samples: deque[tuple[float, Labels]] = field(default_factory=deque)
    take_samples: Callable[[], None] | None = None

    def __post_init__(self) -> None:
        METRICS.append(self)

    def add(self, *labels: str, amount: float = 1) -> None:
        self.values[labels] += amount

    def set(self, *labels: str, value: float) -> None:
        self.values[labels] = value

    def sample(self, *labels: str, value: float) -> None:
        if self.take_samples:
            self.samples.append((value, labels))
            if len(self.samples) >= _SAMPLES_AT_A_TIME:
                self.take_samples()


METRICS: list[Metric] = []

spans_received = Metric("counter", "evalproc.spans.received", (), "Spans in acknowledged requests.")
calls_received = Metric("counter", "evalproc.calls.received", (), "Spans among them that record a model call.")
spans_queued = Metric("counter", "evalproc.spans.queued", (), "Spans that gave at least one job.")
spans_skipped = Metric("counter", "evalproc.spans.skipped", ("reason",), "Spans that gave no job.")
logs_received = Metric("counter", "evalproc.logs.received", (), "Log records in acknowledged requests.")
requests_refused = Metric(
    "counter",
    "evalproc.requests.refused",
    ("reason",),
    "Requests that were refused.",
    expected=("busy", "queue_unavailable", "too_large", "unauthenticated", "undecodable", "unread"),
)
parts_waiting = Metric("gauge", "evalproc.parts.waiting", (), "Pieces of calls that wait for their other pieces.")
groups_closed = Metric(
    "counter",
    "evalproc.closed",
    ("target", "result"),
    "Runs and conversations that ended, as `queued` or the reason that they gave no job.",
)
groups_open = Metric("gauge", "evalproc.open", ("lane",), "Traces and sessions that wait to be judged.")
jobs_queued = Metric("counter", "evalproc.jobs.queued", ("judge",), "Jobs put in a judge's lane.")
jobs_finished = Metric(
    "counter",
    "evalproc.jobs.finished",
    ("judge", "result"),
    "Jobs acknowledged, as `done`, `duplicate`, `sampled_out` (to keep a budget), `expired` or `dead`.",
    expected=("done", "duplicate", "sampled_out", "expired", "dead"),
)
jobs_fallen_back = Metric(
    "counter", "evalproc.jobs.fallen_back", ("judge",), "Jobs that this judge left to its `fallback`."
)
jobs_running = Metric("gauge", "evalproc.jobs.running", ("judge",), "Jobs that hold a worker's slot.")
jobs_lost = Metric(
    "counter",
    "evalproc.jobs.lost",
    ("lane",),
    "Messages lost to Kafka's retention, a deleted topic, a damaged file or `queue.sqlite.max_dead_size`.",
)
partitions_held = Metric("gauge", "evalproc.queue.partitions", ("lane",), "Partitions that this process holds.")
backlog = Metric(
    "gauge",
    "evalproc.queue.backlog",
    ("lane",),
    "Messages that are not acknowledged yet. Every process reports the whole queue, so take the maximum.",
)
backlog_age = Metric("gauge", "evalproc.queue.backlog_age", ("lane",), "Age of the oldest of them.", "s")
dead_letters = Metric("counter", "evalproc.dead_letters", ("reason",), "Dead letters written.")
subjects = Metric(
    "counter",
    "evalproc.subjects",
    ("target",),
    "Answers, tool calls, runs and conversations evaluated. A resumed conversation counts again.",
    expected=("answer", "tool_calls", "run", "conversation"),
)
records = Metric(
    "counter",
    "evalproc.records",
    ("label",),
    "The service's own records accepted downstream, shadows aside, as `pass`, `fail`, `not_applicable` or `error`.",
    expected=("pass", "fail", "not_applicable", "error"),
)
results = Metric(
    "counter",
    "evalproc.results",
    ("service", "evaluator", "label", "fresh"),
    "Those records by service and evaluator. Services after the first 100 are `other`. "
    "`fresh` is `false` when the span ended over 15 minutes earlier.",
)
results_weighted = Metric(
    "counter",
    "evalproc.results.weighted",
    ("service", "evaluator", "label", "fresh"),
    "The same, each counted as one over its sample rate.",
)
sink_down = Metric("gauge", "evalproc.sink.down", (), "1 while records wait for the export endpoint.")
judge_requests = Metric(
    "counter",
    "evalproc.judge.requests",
    ("judge", "result"),
    "Requests to a judge, as `ok` or the cause of failure.",
    expected=(
        *("ok", "rate_limited", "overloaded", "server_error", "timeout", "unreachable", "unauthorized"),
        *("not_found", "quota_spent", "bad_request", "invalid_reply", "input_too_long", "content_filtered"),
    ),
)
judge_duration = Metric("histogram", "evalproc.judge.duration", ("judge",), "Time of one request.", "s")
judge_paused = Metric("gauge", "evalproc.judge.paused", ("judge", "cause"), "1 while work on a judge is paused.")
judge_concurrency = Metric("gauge", "evalproc.judge.concurrency", ("judge",), "Requests allowed in flight now.")
judge_tokens = Metric(
    "counter",
    "evalproc.judge.tokens",
    ("judge", "type"),
    "Tokens, as `input`, `cached` or `output`.",
    expected=("input", "cached", "output"),
)
judge_cost = Metric("counter", "evalproc.judge.cost_usd", ("judge",), "Money spent on a judge.")
cache_lookups = Metric(
    "counter",
    "evalproc.cache.lookups",
    ("judge", "result"),
    "Verdicts looked up, as `hit` or `miss`.",
    expected=("hit", "miss"),
)
budget_limit = Metric("gauge", "evalproc.budget.limit_usd", ("judge",), "This process's share of a budget.")
budget_spent = Metric("gauge", "evalproc.budget.spent_usd", ("judge",), "What it has spent in this period.")
budget_sample_rate = Metric("gauge", "evalproc.budget.sample_rate", ("judge",), "The share of jobs paid for now.")
config_reloads = Metric(
    "counter",
    "evalproc.config.reloads",
    ("result",),
    "Reloads, as `ok` or `rejected`.",
    expected=("ok", "rejected"),
)
