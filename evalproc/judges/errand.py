"""One job on its way through one judge, and the ways in which it can leave without a verdict."""

import asyncio
import math
from dataclasses import dataclass, field

from evalproc.judges.limits.gate import Precedence
from evalproc.model import Job


@dataclass(slots=True, eq=False)
class Errand:
    job: Job
    waits: bool  # outages and spent budgets are waited out
    precedence: Precedence = Precedence.NEW
    may_fall_back: bool = False
    time_left: float | None = None  # before it does
    timer: asyncio.Timeout | None = None  # runs out then
    chance: float | None = None  # at which the budget took it
    size: int = 0  # in bytes, as the judge reads it
    reduced: bool = False  # to fit the judge
    cost: float | None = None
    in_doubt: bool = False  # the last request got no reply, and may be billed all the same
    first_sent: float | None = None
    last_failed: float = math.inf
    faults: dict[str, float] = field(default_factory=dict)  # when it last had each type of JobFault
    # As things stood when its last request went out. By the time of the reply, an outage may have ended.
    last_success: float = -math.inf
    sent_in_outage: bool = False
    bad_replies: int = 0
    outages: int = 0
    strikes: int = 0  # for failures while the judge worked for others


class OverBudget(Exception):
    pass


class SampledOut(Exception):
    """The job is left unjudged, so that the budget lasts."""


class GaveWay(Exception):
    """The job belongs to the fallback judge."""

    def __init__(self, cause: str, detail: str) -> None:
        self.cause = cause
        self.detail = detail
