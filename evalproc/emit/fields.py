"""The names of a record's fields. `gen_ai.*` and `error.type` follow OpenTelemetry; `evalproc.*` are ours."""

EVENT_NAME = "gen_ai.evaluation.result"
EVENT_NAME_ATTRIBUTE = "event.name"
SCOPE = "evalproc"

MEANINGS: dict[str, str] = {}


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
    "A hash of trace, span, evaluator, version, source and kind of outcome. A repeat has the same.",
)
VERSION = _field("evalproc.evaluator.version", "A hash of rubric, threshold and the judge's configured model.")
SAMPLE_RATE = _field("evalproc.sample_rate", "The chance that this call had of this evaluation.")
SOURCE = _field("evalproc.source", "`auto`, `manual`, `offline` or `feedback`.")
THRESHOLD = _field("evalproc.threshold", "The score above which the evaluator fails.")
TARGET = _field("evalproc.target", "`tool_calls` when those were judged in place of an answer.")
RULES = _field("evalproc.rules", "The rules that matched, up to 50.")
CONTEXTS = _field(
    "evalproc.contexts", "Each context that the judge was given, up to 50, as `name@hash` of its content."
)
SPAN_TIME = _field("evalproc.span.time", "When the judged span started, in RFC 3339.")
TRUNCATED = _field("evalproc.truncated", "True when text was cut on its way here, or reduced to fit the judge.")
JUDGE_PROVIDER = _field("evalproc.judge.provider", "Who answered.")
JUDGE_MODEL = _field("evalproc.judge.model", "The model that really answered.")
COST = _field("evalproc.judge.cost_usd", "This record's share of the cost, in USD. Absent for an unpriced model.")
