"""What a provider does: one attempt at one job. Limits, retries, cache and budget wrap it."""

from typing import Protocol

from msgspec import Struct

from evalproc.model import Job, Outcome


class Usage(Struct, frozen=True, gc=False):
    input_tokens: int = 0  # all of them, cached or not
    output_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0


class Reply(Struct, frozen=True):
    outcomes: list[Outcome]  # one for each of the job's evaluators, in order; the wrapper fills in `by`
    model: str
    usage: Usage = Usage()
    truncated: bool = False


class JudgeDown(Exception):
    """An outage: not the job's fault, so the lane pauses and the job keeps its attempts."""

    def __init__(self, cause: str, detail: str, retry_after: float | None = None) -> None:
        super().__init__(f"{cause}: {detail}")
        self.cause = cause
        self.retry_after = retry_after


class JobFault(Exception):
    """This job got no usable reply. `detail` never holds judged text or a key."""

    def __init__(self, error_type: str, detail: str, *, retry: bool, usage: Usage | None = None) -> None:
        super().__init__(detail)
        self.error_type = error_type
        self.retry = retry
        self.usage = usage


class Provider(Protocol):
    async def attempt(self, job: Job) -> Reply:
        """Raises JudgeDown or JobFault."""

    async def aclose(self) -> None: ...
