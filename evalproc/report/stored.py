"""A record as it comes back from a file."""

from datetime import UTC, datetime
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct, field

from evalproc.emit import fields as names
from evalproc.report.logcli import LABELS_MISSING
from evalproc.support.errors import InputError

Share = Annotated[float, Meta(ge=0, le=1)]

# A record's other keys are exported attributes, and those of the resource.
OWN_KEYS = {*names.MEANINGS, "time", "severity", "trace_id", "span_id", "id", "baseline", LABELS_MISSING}

_YEAR_2200 = 7_258_118_400


class StoredRecord(Struct, gc=False, omit_defaults=True):
    """The fields that commands use, checked. `fields` has the whole record."""

    evaluator: str = field(default="", name=names.NAME)
    label: Literal["pass", "fail", "not_applicable"] | None = field(default=None, name=names.LABEL)
    error: str | None = field(default=None, name=names.ERROR_TYPE)
    score: Share | None = field(default=None, name=names.SCORE)
    threshold: Share | None = field(default=None, name=names.THRESHOLD)
    sample_rate: Annotated[float, Meta(ge=1e-15, le=1)] | None = field(default=None, name=names.SAMPLE_RATE)
    cost: Annotated[float, Meta(ge=0, le=1e9)] | None = field(default=None, name=names.COST)
    classification: str | None = field(default=None, name=names.CLASSIFICATION)
    explanation: str | None = field(default=None, name=names.EXPLANATION)
    error_message: str | None = field(default=None, name=names.ERROR_MESSAGE)
    result_id: str | None = field(default=None, name=names.RESULT_ID)
    subject_id: str | None = field(default=None, name=names.SUBJECT_ID)
    source: str | None = field(default=None, name=names.SOURCE)
    service: str | None = field(default=None, name=names.SERVICE)
    model: str | None = field(default=None, name=names.MODEL)
    judge_name: str | None = field(default=None, name=names.JUDGE_NAME)
    target: str = field(default="answer", name=names.TARGET)
    session: str | None = field(default=None, name=names.CONVERSATION_ID)
    turns: int = field(default=0, name=names.TURNS)
    shadow: bool = field(default=False, name=names.SHADOW)
    prompt: str | None = field(default=None, name=names.PROMPT)
    answer: str | None = field(default=None, name=names.ANSWER)
    case: str | None = field(default=None, name=names.CASE)
    span_time: datetime | None = field(default=None, name=names.SPAN_TIME)
    time: datetime | None = None
    trace_id: str | None = None
    span_id: str | None = None
    row: Any = field(default=None, name="id")  # of a data set
    fields: Any = None

    @classmethod
    def of(cls, flat: dict[str, Any]) -> "StoredRecord":
        """Raises ValueError."""
        record = msgspec.convert(flat, cls, strict=False)
        if not record.evaluator or not (record.label or record.error):
            raise InputError(f"a record needs `{names.NAME}`, and `{names.LABEL}` or `{names.ERROR_TYPE}`")
        if isinstance(record.row, list | dict):
            record.row = str(record.row)
        record.fields = flat
        return record

    @property
    def outcome(self) -> str:
        return "error" if self.error or not self.label else self.label

    @property
    def round(self) -> tuple[object, ...]:
        """The same for judges that were asked together. A backfill, a new threshold or a new turn changes it."""
        return self.source, self.threshold, self.span_id, self.turns, not self.judge_name

    @property
    def moment(self) -> float:
        """When the call was made, or else judged."""
        return seconds(self.span_time or self.time)


def seconds(time: datetime | None) -> float:
    """Since the epoch, taking a time with no zone as UTC. 0 if it is not known."""
    if time is None:
        return 0
    value = (time if time.tzinfo else time.replace(tzinfo=UTC)).timestamp()
    return value if 0 < value < _YEAR_2200 else 0
