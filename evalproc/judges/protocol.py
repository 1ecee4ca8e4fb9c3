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


# Every `error.type` of a Failure. An outage ends in one only where the caller cannot wait for it to pass.
ERROR_TYPES = {
    "invalid_reply": "The reply held no clear verdict.",
    "refused": "The judge declined to answer.",
    "cut_off": "The reply hit the limit on output tokens.",
    "content_filtered": "The provider's content filter blocked the request or the reply.",
    "input_too_long": "The input does not fit, even when reduced.",
    "bad_request": "The provider refused this job for another reason.",
    "server_error": "The provider kept answering 5xx, or dropping the connection.",
    "timeout": "The request kept outlasting `timeout`.",
    "judge_error": "A judge in the process raised an exception.",
    "unreachable": "Outage: no connection could be made.",
    "unauthorized": "Outage: credentials are missing or were rejected.",
    "not_found": "Outage: the address or the model is wrong.",
    "misconfigured": "Outage: the provider refuses a setting that every request carries.",
    "quota_spent": "Outage: the account is out of credit.",
    "rate_limited": "Outage: the provider asks for fewer requests.",
    "overloaded": "Outage: the provider is too busy.",
    "model_unavailable": "Outage: a model cannot be downloaded or loaded.",
    "unknown_labels": "Outage: the Hugging Face model lacks the evaluator's labels.",
    "budget_spent": "The judge's `budget` is spent.",
    "deadline_exceeded": "The caller's time ran out.",
    "unknown_judge": "The job names a judge that this process's config lacks.",
    "check_error": "A code check raised an exception or returned no score.",
    "check_timeout": "A code check outlasted its `timeout`.",
    "internal_error": "A fault in evalproc itself.",
}


class JudgeDown(Exception):
    """An outage: not the job's fault, so the lane pauses and the job keeps its attempts."""

    def __init__(self, cause: str, detail: str, retry_after: float | None = None) -> None:
        super().__init__(f"{cause}: {detail}")
        self.cause = cause
        self.detail = detail
        self.retry_after = retry_after


class ModelUnavailable(JudgeDown):
    """`detail` is a sentence for users, with the remedy."""

    def __init__(self, detail: str) -> None:
        super().__init__("model_unavailable", detail)


class Unanswered(JudgeDown):
    """A 5xx, a timeout or a 400 that sounds general: an outage, unless other requests succeed meanwhile."""

    def __init__(self, cause: str, detail: str, retry_after: float | None = None, *, busy: bool = False) -> None:
        super().__init__(cause, detail, retry_after)
        self.busy = busy  # the provider may be overloaded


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
