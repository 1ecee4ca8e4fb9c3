"""Which records a command is asked about."""

import re
import time
from dataclasses import dataclass
from datetime import datetime

from evalproc.report.stored import seconds
from evalproc.support.errors import InputError
from evalproc.support.terminal import one_line


@dataclass(frozen=True, slots=True)
class Bounds:
    evaluator: str | None = None
    since: float | None = None  # seconds since the epoch, included
    until: float | None = None  # not included

    @classmethod
    def of(cls, evaluator: str | None, since: str | None, until: str | None) -> "Bounds":
        """From the options of those names."""
        first = None if since is None else moment_of(since, "--since")
        end = None if until is None else moment_of(until, "--until")
        if first and end and first >= end:
            raise InputError("--since must be earlier than --until")
        return cls(evaluator, first, end)


def moment_of(text: str, option: str) -> float:
    """A date or a time as in ISO 8601, in UTC unless it has a zone; or a duration, which is that long ago."""
    spelled = text.strip().upper().removesuffix("UTC").removesuffix("AGO").strip()
    try:
        if re.fullmatch(r"[\d. A-Z]+[SMHD]", spelled):
            return time.time() - _duration(spelled)
        if moment := seconds(datetime.fromisoformat(spelled)):
            return moment
    except ValueError:
        pass
    raise InputError(
        f"{option} takes a time such as 2027-01-31 or 2027-01-31T14:30+01:00, or a time ago such as 90m or 7d, "
        f"not '{one_line(text, 40)}'"
    )


def _duration(text: str) -> float:
    """As the config spells one. Loading the config's types would be a third of a small report's time."""
    from pydantic import TypeAdapter

    from evalproc.config.base import Seconds

    return float(TypeAdapter(Seconds).validate_python(text))
