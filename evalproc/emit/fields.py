"""The names of a record's fields. `gen_ai.*` and `error.type` follow OpenTelemetry; `evalproc.*` are ours."""

import re
from functools import lru_cache

EVENT_NAME = "gen_ai.evaluation.result"
EVENT_NAME_ATTRIBUTE = "event.name"
SCOPE = "evalproc"
# Loki indexes this resource attribute by default, so it gives records streams of their own.
STREAM_ATTRIBUTE, STREAM = "container.name", "evalproc-records"
OF_AN_ANSWER, OF_A_VERDICT = "manual_feedback", "verdict_feedback"  # the names of feedback records
MAX_NAMES = 50  # of rules, and of contexts

SERVICE, NAMESPACE, SERVICE_VERSION = "service.name", "service.namespace", "service.version"
ENVIRONMENT = "deployment.environment.name"

MEANINGS: dict[str, str] = {}


@lru_cache(maxsize=4096)
def loki_name(name: str) -> str:
    """The same for metadata and for a key of a JSON body."""
    return re.sub(r"\W", "_", name, flags=re.ASCII)


def _field(name: str, meaning: str) -> str:
    MEANINGS[name] = meaning
    return name


NAME = _field("gen_ai.evaluation.name", "The evaluator's id.")
SCORE = _field("gen_ai.evaluation.score.value", "Severity from 0 to 1. Higher is worse for every evaluator.")
LABEL = _field(
    "gen_ai.evaluation.score.label",
    "`fail` when the score exceeds the threshold, else `pass`. `not_applicable` has no score.",
)
VERDICT = _field("evalproc.verdict", "`yes` for `fail`, `no` for `pass`.")
EXPLANATION = _field("gen_ai.evaluation.explanation", "One sentence, or the reason for `not_applicable`.")
CLASSIFICATION = _field("evalproc.classification", "A category, or `none`.")
ERROR_TYPE = _field("error.type", "Only on a failure, which has no score, label or verdict.")
ERROR_MESSAGE = _field("evalproc.error.message", "What went wrong, on a failure.")
RESPONSE_ID = _field("gen_ai.response.id", "Of the judged call, when known.")
MODEL = _field("gen_ai.request.model", "Of the judged call, when known.")
CONVERSATION_ID = _field("gen_ai.conversation.id", "Of the judged call, when known.")
RESULT_ID = _field(
    "evalproc.result.id",
    "A hash of what was judged, the evaluator, its version, the judge, the source and the kind of outcome. "
    "A repeat has the same.",
)
SUBJECT_ID = _field(
    "evalproc.subject.id", "Tells apart rows that have no span, and conversations whose ids are masked."
)
ROW = _field("evalproc.row", "A data set row's `id`, or else a hash of its prompt. `--baseline` matches rows by it.")
VERSION = _field(
    "evalproc.evaluator.version", "A hash of rubric, `about`, examples, threshold and the judge's configured model."
)
SAMPLE_RATE = _field("evalproc.sample_rate", "The chance that this call had of this evaluation.")
SOURCE = _field("evalproc.source", "`auto`, `manual`, `offline` or `feedback`.")
THRESHOLD = _field("evalproc.threshold", "The score above which the evaluator fails.")
TARGET = _field("evalproc.target", "`tool_calls`, `run` or `conversation`. Absent when one answer was judged.")
INCOMPLETE = _field(
    "evalproc.incomplete", "On a run or a conversation: true if its root never came or it passed a limit."
)
TURNS = _field("evalproc.turns", "How many turns a conversation had when it was judged.")
COUNT = _field(
    "evalproc.count", "1 on one record of each answer, run or conversation, so its sum counts them. Never on an error."
)
SHADOW = _field("evalproc.shadow", "True for a shadow evaluator, which counts in no pass rate, alert or gate.")
REPLACES = _field("evalproc.replaces", "The evaluator that a shadow is held against.")
RULES = _field("evalproc.rules", "The rules that matched, up to 50.")
CONTEXTS = _field(
    "evalproc.contexts", "Each context that the judge was given, up to 50, as `name@hash` of its content."
)
SPAN_TIME = _field("evalproc.span.time", "When the judged span started, in RFC 3339.")
TRUNCATED = _field("evalproc.truncated", "True when text was cut on its way here, or reduced to fit the judge.")
JUDGE_NAME = _field("evalproc.judge.name", "The judge that answered, by its name in the config.")
JUDGE_PROVIDER = _field("evalproc.judge.provider", "That judge's provider.")
JUDGE_MODEL = _field("evalproc.judge.model", "The model that really answered.")
COST = _field("evalproc.judge.cost_usd", "This record's share of the cost, in USD. Absent for an unpriced model.")
PROMPT = _field("evalproc.prompt", "With `export.content`: the user's last message, masked, up to 4,000 characters.")
ANSWER = _field("evalproc.answer", "With `export.content`: the answer, masked, up to 4,000 characters.")
CASE = _field("evalproc.case", "With `export.content`: all that was judged, masked, as a data set's row in JSON.")
CONTENT_CUT = _field("evalproc.content.cut", "True when one of those three was cut to fit the record.")
FEEDBACK_ON = _field("evalproc.feedback.evaluator", "On feedback about a verdict: the evaluator that it is about.")
FEEDBACK_VERDICT = _field("evalproc.feedback.verdict", "On feedback about a verdict: `right` or `wrong`.")
FEEDBACK_LABEL = _field(
    "evalproc.feedback.label", "On feedback about a verdict: true where the person says that the problem is present."
)
