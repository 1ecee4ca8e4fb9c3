"""What a judge would be sent, worked out without a key or a connection."""

from contextlib import suppress
from typing import Any

import msgspec
from msgspec.structs import replace

from evalproc.config.judges import JudgeSettings
from evalproc.evaluators.applicability import lacks_of, why_not
from evalproc.evaluators.sections import BYTES_PER_TOKEN, USUAL_BYTES_PER_TOKEN
from evalproc.judges.limits import fitting
from evalproc.judges.protocol import JobFault
from evalproc.judges.providers import table
from evalproc.model import Job


def preview(judge: JudgeSettings, job: Job) -> str:
    """The request, field by field."""
    try:
        sent = _as_sent(judge, job)
    except JobFault as fault:
        return f"Nothing is sent: {fault}."
    if sent is None:
        return "Nothing is sent: no evaluator here needs this judge."
    if table.listing(judge).in_process:
        return f"Nothing is sent: the judge ({table.describe(judge)}) runs in this process."
    wire = table.wire_format(judge)
    body = msgspec.json.decode(msgspec.json.encode(wire.request(sent)))
    return "\n".join([f"POST {wire.url.partition('?')[0]}", *_readable(body)])


class TokenEstimator:
    def __init__(self, judge: JudgeSettings) -> None:
        self._judge = judge
        self._wire = None if table.listing(judge).in_process else table.wire_format(judge)

    def tokens(self, job: Job) -> int:
        """About how many input tokens the job would be billed for."""
        with suppress(JobFault):
            if self._wire and (sent := _as_sent(self._judge, job)):
                return len(msgspec.json.encode(self._wire.request(sent))) // USUAL_BYTES_PER_TOKEN
        return 0


def _as_sent(judge: JudgeSettings, job: Job) -> Job | None:
    """The job as its judge would get it, or None if no request would be made. Raises JobFault."""
    lacks = lacks_of(job)
    asked = table.asked(judge, (each for each in job.evaluators if not why_not(lacks, each)))
    if not asked:
        return None
    job = replace(job, evaluators=asked)
    tokens = table.max_input_tokens(judge)
    return fitting.fit(job, tokens * BYTES_PER_TOKEN) if tokens else job


def _readable(value: Any, path: str = "") -> list[str]:
    if isinstance(value, str) and "\n" in value:
        return [f"{path}:", *(f"    {line}" for line in value.split("\n"))]
    if isinstance(value, dict | list) and not path.endswith((".schema", ".criteria")):
        items = value.items() if isinstance(value, dict) else enumerate(value)
        return [line for key, item in items for line in _readable(item, f"{path}.{key}".lstrip("."))]
    return [f"{path}: {value if isinstance(value, str) else msgspec.json.encode(value).decode()}"]
