"""The LogQL behind the score panels. Each query serves both export modes."""

import re

from evalproc.emit import fields


def label(field: str) -> str:
    """A field's name in Loki, which is the same for metadata and for a key of a JSON body."""
    return re.sub(r"\W", "_", field)


SERVICE, ENVIRONMENT = label("service.name"), label("deployment.environment.name")
EVALUATOR, OUTCOME, SCORE = label(fields.NAME), label(fields.LABEL), label(fields.SCORE)
MODEL, JUDGE, ERROR = label(fields.MODEL), label(fields.JUDGE_MODEL), label(fields.ERROR_TYPE)
CLASSIFICATION, EXPLANATION = label(fields.CLASSIFICATION), label(fields.EXPLANATION)
SOURCE = label(fields.SOURCE)


def one_of(name: str, variable: str) -> str:
    """Also valid PromQL. Grafana escapes what a regex would read, and backticks keep quotes as they are."""
    return f"{name}=~`${{{variable}:regex}}`"


def _typed(variable: str) -> str:
    """The text of a box, in a template. Percent-encoding is Grafana's only format that no text breaks out of."""
    return f'(urldecode "${{{variable}:percentencode}}")'


def _equals(variable: str, value: str) -> str:
    """True for an empty box too: `eq a b c` holds when a is b or c."""
    return f'(eq {_typed(variable)} "" {value})'


def _where(*conditions: str) -> str:
    return f'| label_format chosen=`{{{{ and {" ".join(conditions)} }}}}` | chosen="true"'


# In `events` mode the fields are metadata already, and parsing the empty line only leaves an error to drop.
_RECORDS = (
    f"{{{one_of(SERVICE, 'service')}, {one_of(ENVIRONMENT, 'environment')}}}"
    f' | {label(fields.EVENT_NAME_ATTRIBUTE)}="{fields.EVENT_NAME}" | json | drop __error__, __error_details__'
)
# Exported attributes are metadata in both modes, so the body's `_extracted` copies are never needed.
_ATTRIBUTE = _equals("value", f'(index . ({_typed("attribute")} | replace "." "_" | replace "-" "_"))')

RESULTS = f"{_RECORDS} | {one_of(SOURCE, 'source')} | {one_of(EVALUATOR, 'evaluator')} " + _where(
    _equals("model", f".{MODEL}"), _equals("judge", f".{JUDGE}"), _ATTRIBUTE
)
SCORES = f'{RESULTS} | {OUTCOME}=~"pass|fail"'
FAILED = f'{RESULTS} | {OUTCOME}="fail"'
NOT_APPLICABLE = f'{RESULTS} | {OUTCOME}="not_applicable"'
ERRORS = f'{RESULTS} | {ERROR}!=""'
# A rating names a span and no more, so only the service and the environment narrow these.
FEEDBACK = f'{_RECORDS} | {SOURCE}="feedback"'

RANGE, STEP = "[$__range]", "[$__interval]"
PREVIOUS = f"{RANGE} offset $__range"


def count(records: str, by: str = "", over: str = RANGE) -> str:
    return _sum(f"count_over_time({records} {over})", by)


def total(records: str, value: str, by: str = "", over: str = RANGE) -> str:
    return _sum(f'sum_over_time({records} | unwrap {value} | __error__="" {over})', by)


def _sum(series: str, by: str) -> str:
    """Always grouped: by itself each record is a series, and Loki allows 500."""
    return f"sum by ({by}) ({series})" if by else f"sum({series})"


def or_zero(query: str) -> str:
    return f"{query} or vector(0)"


def pass_rate(by: str = "", over: str = RANGE) -> str:
    """A failing score adds 0 above the line, so that a group with no pass shows 0% and does not vanish."""
    weight = f"{{{{ divf 1 .{label(fields.SAMPLE_RATE)} }}}}"
    if_passed = f'{{{{ if eq .{OUTCOME} "pass" }}}}{weight}{{{{ else }}}}0{{{{ end }}}}'
    passed, scored = (
        total(f"{SCORES} | label_format weight=`{template}`", "weight", by, over) for template in (if_passed, weight)
    )
    return f"({passed} / {scored})"


def cost(by: str = "") -> str:
    field = label(fields.COST)
    return total(f'{RESULTS} | {field}!=""', field, by)


def answers() -> str:
    """Counting span ids would take a series for each, so this adds up each service's busiest evaluator."""
    return f"sum(max by ({SERVICE}) ({count(SCORES, f'{SERVICE}, {EVALUATOR}')}))"


def severity_bands() -> str:
    """Tenths, named by their upper end, which they include: a score equal to the threshold passes."""
    band = f'{{{{ divf (maxf 1 (ceil (mulf .{SCORE} 10))) 10 | printf "%.1f" }}}}'
    empty = [f'label_replace(vector(0), "band", "{tenth / 10}", "", "")' for tenth in range(1, 11)]
    return " or ".join([count(f"{SCORES} | label_format band=`{band}`", "band"), *empty])
