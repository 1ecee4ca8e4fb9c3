"""The LogQL behind the score panels. Each query serves both export modes.

Loki reads the records once for each `_over_time` in a query, so the panels are built to need few.
"""

from evalproc.emit import fields
from evalproc.emit.fields import loki_name

STREAM, SERVICE, ENVIRONMENT = map(loki_name, (fields.STREAM_ATTRIBUTE, fields.SERVICE, fields.ENVIRONMENT))
VERSION, MODEL, JUDGE = map(loki_name, (fields.SERVICE_VERSION, fields.MODEL, fields.JUDGE_MODEL))
EVALUATOR, LABEL, SCORE, ERROR = map(loki_name, (fields.NAME, fields.LABEL, fields.SCORE, fields.ERROR_TYPE))
CLASSIFICATION, EXPLANATION = map(loki_name, (fields.CLASSIFICATION, fields.EXPLANATION))
SOURCE, TARGET, PROMPT, ANSWER = map(loki_name, (fields.SOURCE, fields.TARGET, fields.PROMPT, fields.ANSWER))

RANGE, STEP = "[$__range]", "[$__interval]"
PREVIOUS = f"{RANGE} offset $__range"


def one_of(label: str, variable: str) -> str:
    """Also valid PromQL. Grafana escapes what a regex would read, and backticks keep quotes as they are."""
    return f"{label}=~`${{{variable}:regex}}`"


def with_labels(records: str, **expressions: str) -> str:
    """Sets labels to the values of Go template expressions."""
    return f"{records} | label_format " + ", ".join(f"{name}=`{{{{ {it} }}}}`" for name, it in expressions.items())


def or_none(value: str) -> str:
    """A series that lacked its label would have no row of its own in a table."""
    return f'(or {value} "(none)")'


def _choice(condition: str, then: str, otherwise: str) -> str:
    """Loki's templates have no expression for this, so it spans several pairs of braces."""
    return " }}{{ ".join([f"if {condition}", then, "else", otherwise, "end"])


def _typed(variable: str) -> str:
    """The text of a box, in a template. Percent-encoding is Grafana's only format that no text breaks out of."""
    return f'(urldecode "${{{variable}:percentencode}}")'


def _where(records: str, **values: str) -> str:
    """Those whose values are what the boxes of these names say. `eq a b c` also holds for an empty box."""
    conditions = [f'(eq {_typed(box)} "" {or_none(value)})' for box, value in values.items()]
    return with_labels(records, chosen=f"and {' '.join(conditions)}") + ' | chosen="true"'


# Exported attributes are metadata in both modes, so the body's `_extracted` copies are never needed.
ATTRIBUTE = f'(index . ({_typed("attribute")} | replace "." "_" | replace "-" "_"))'
OUTCOME = f'or .{LABEL} "error"'

# In `events` mode the fields are metadata already, and parsing the empty line only leaves an error to drop.
_RECORDS = (
    f"{{{one_of(STREAM, 'streams')}, {one_of(SERVICE, 'service')}, {one_of(ENVIRONMENT, 'environment')}}}"
    f' | {loki_name(fields.EVENT_NAME_ATTRIBUTE)}="{fields.EVENT_NAME}" | json | drop __error__, __error_details__'
)
_BY_ANY_EVALUATOR = _where(f"{_RECORDS} | {one_of(SOURCE, 'source')}", model=f".{MODEL}", value=ATTRIBUTE)

EVALUATIONS = _where(
    f"{_RECORDS} | {one_of(SOURCE, 'source')} | {one_of(EVALUATOR, 'evaluator')}",
    model=f".{MODEL}",
    judge=f".{JUDGE}",
    value=ATTRIBUTE,
)
_LIVE = f'{EVALUATIONS} | {loki_name(fields.SHADOW)}!="true"'
VERDICTS = f'{_LIVE} | {LABEL}=~"pass|fail"'
FAILED = f'{_LIVE} | {LABEL}="fail"'
ERRORS = f'{_LIVE} | {ERROR}!=""'
# A conversation counts by its latest verdict only, which takes queries of its own.
RESULTS = f'{_LIVE} | {TARGET}!="conversation" or {ERROR}!=""'
_SCORES = f'{VERDICTS} | {TARGET}!="conversation"'
_CONVERSATIONS = f'{VERDICTS} | {TARGET}="conversation"'
# Masked session ids may be alike, and a row or a call of the Python API may have none.
_SUBJECT, _SESSION = map(loki_name, (fields.SUBJECT_ID, fields.CONVERSATION_ID))
_CONVERSATION = f"or (and .span_id .{_SUBJECT}) .{_SESSION} .{_SUBJECT} .span_id"
# Feedback names a span and no more, so only the service and the environment narrow it.
FEEDBACK = f'{_RECORDS} | {SOURCE}="feedback"'

_WEIGHT = f"divf 1 .{loki_name(fields.SAMPLE_RATE)}"
# A failing score adds 0, so that a group with no pass shows 0% and does not vanish.
_PASSED_WEIGHT = _choice(f'eq .{LABEL} "pass"', _WEIGHT, "0")


def count(records: str, over: str = RANGE, **by: str) -> str:
    """`by` has the labels to group by, each with its template expression."""
    return _grouped("sum", f"count_over_time({_labelled(records, by)} {over})", by)


def pass_rate(over: str = RANGE, **by: str) -> str:
    passed, scored = (_total(_SCORES, weight, over, by) for weight in (_PASSED_WEIGHT, _WEIGHT))
    return f"({passed} / {scored})"


def cost(**by: str) -> str:
    """Shadows cost money too."""
    price = loki_name(fields.COST)
    return _total(f'{EVALUATIONS} | {price}!=""', f".{price}", RANGE, by)


def evaluated() -> str:
    """Answers and runs. One record of each is marked, whichever its evaluator, so no evaluator narrows this."""
    marked = f'{_BY_ANY_EVALUATOR} | {loki_name(fields.COUNT)}="1" | {TARGET}!="conversation"'
    return count(marked, kind=_choice(f'eq .{TARGET} "run"', '"runs"', '"answers"'))


def conversation_pass_rate(**by: str) -> str:
    passed, scored = (_grouped("sum", _latest(weight, by), by) for weight in (_PASSED_WEIGHT, _WEIGHT))
    return f"({passed} / {scored})"


def conversations(**by: str) -> str:
    return _grouped("count", _latest(_WEIGHT, by), by)


def severity_bands() -> str:
    """Tenths, named by their upper end, which they include: a score equal to the threshold passes."""
    band = f'divf (maxf 1 (ceil (mulf .{SCORE} 10))) 10 | printf "%.1f"'
    return or_zeros(count(VERDICTS, band=band), "band", *(str(tenth / 10) for tenth in range(1, 11)))


def labelled_series(query: str, label: str, value: str) -> str:
    return f'label_replace({query}, "{label}", "{value}", "", "")'


def or_zeros(query: str, label: str, *values: str) -> str:
    """With a 0 for each of these values of a label that has nothing to count."""
    return " or ".join([query, *(labelled_series("vector(0)", label, value) for value in values)])


def _labelled(records: str, labels: dict[str, str]) -> str:
    return with_labels(records, **labels) if labels else records


def _unwrapped(records: str, amount: str, by: dict[str, str]) -> str:
    return f'{with_labels(records, **by, amount=amount)} | unwrap amount | __error__=""'


def _total(records: str, amount: str, over: str, by: dict[str, str]) -> str:
    return _grouped("sum", f"sum_over_time({_unwrapped(records, amount, by)} {over})", by)


def _latest(amount: str, by: dict[str, str]) -> str:
    """A series for each conversation. Loki's limit on series holds only for what is made of them."""
    each = by | {"conversation": _CONVERSATION}
    return f"last_over_time({_unwrapped(_CONVERSATIONS, amount, each)} {RANGE}) by ({', '.join([*each, SERVICE])})"


def _grouped(operator: str, series: str, by: dict[str, str]) -> str:
    """Always grouped: by itself each record is a series, and Loki allows 500."""
    return f"{operator} by ({', '.join(by)}) ({series})" if by else f"{operator}({series})"
