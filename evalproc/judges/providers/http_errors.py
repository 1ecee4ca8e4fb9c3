"""Whose fault an HTTP error is: the job's, or the judge's.

A provider's message can quote the request or the key, so it is searched here and never passed on.
"""

import re
from collections.abc import Iterator
from typing import Any

import msgspec

from evalproc.judges.protocol import JobFault, JudgeDown, Unanswered
from evalproc.support.http_client import Response

_CODE_FIELDS = ("type", "code", "error_code", "error_type", "param", "status")
_LONGEST_WAIT = 3600

_NO_MONEY = re.compile(
    r"insufficient_quota|credit.balance|spend_limit|usage.limit|billing_(?:error|hard_limit|not_active)"
)
_TOO_LONG = re.compile(
    r"context.(?:length|size|window)|max_tokens_exceeded|(?:prompt|input) is too long|request.too.large"
    r"|string_above_max_length|maximum model length|input token count"
)
_FILTERED = re.compile(r"content.filter|content.policy|responsibleai|invalid_prompt")
# A 400 that every job would get must not send them all to the dead letters.
_OUTAGE_SIGNS = {
    "quota_spent": _NO_MONEY,
    "unauthorized": re.compile(r"api.key"),
    "not_found": re.compile(r"model_not_found|(?:unknown|invalid) model|not a valid model"),
    "misconfigured": re.compile(
        r"unsupported.(?:parameter|value)|unknown.parameter|unrecognized request argument|invalid schema"
        r"|api_usage_error|api.version|anthropic-version|output_config|response_format|reasoning_effort"
        r"|max_(?:completion_)?tokens"
    ),
}


def _fields(node: Any, depth: int = 0) -> Iterator[tuple[str, str]]:
    """The named texts of an error body, whatever its shape: Gemini's is an array, TypeSafe's has `detail`."""
    if depth > 4:
        return
    if isinstance(node, list):
        for item in node[:3]:
            yield from _fields(item, depth + 1)
    elif isinstance(node, dict):
        for name, value in node.items():
            if name == "input":  # an echo of what we sent
                continue
            yield from [(name, value[:400])] if isinstance(value, str) else _fields(value, depth + 1)


class Refusal:
    def __init__(self, response: Response, key: str) -> None:
        try:
            fields = list(_fields(msgspec.json.decode(response.body)))
        except (ValueError, RecursionError):
            fields = []
        self._response = response
        self.complaint = " ".join(text for _, text in fields).lower()
        codes = dict.fromkeys(
            text
            for name, text in fields
            if name in _CODE_FIELDS and re.fullmatch(r"[A-Za-z_.]{1,48}", text) and text not in ("error", key)
        )
        self._detail = " ".join([f"HTTP {response.status}", *list(codes)[:4]])

    @property
    def may_be_a_parameter(self) -> bool:
        return self._response.status in (400, 422) and not _TOO_LONG.search(self.complaint)

    def error(self) -> JudgeDown | JobFault:
        status, complaint, detail = self._response.status, self.complaint, self._detail
        wait = min(self._response.retry_after or 0, _LONGEST_WAIT)
        if status == 402 or (status in (403, 429) and _NO_MONEY.search(complaint)):
            return JudgeDown("quota_spent", detail, wait)
        # OpenAI answers 429 to one request that is larger than a minute's allowance, and always will.
        if status == 413 or (status == 429 and "request too large" in complaint):
            return JobFault("input_too_long", detail, retry=False)
        if status in (401, 403, 407):
            return JudgeDown("unauthorized", detail, wait)
        if status < 400 or status in (404, 405, 410):
            return JudgeDown("not_found", detail, wait)
        if status == 429:
            return JudgeDown("rate_limited", detail, wait)
        if status == 529 or (status >= 500 and "overloaded" in complaint):
            return JudgeDown("overloaded", detail, wait)
        if status >= 500 or status in (408, 409) or self._response.fields.get("x-should-retry") == "true":
            return Unanswered("server_error", detail, wait, busy=status == 503)
        if _TOO_LONG.search(complaint):
            return JobFault("input_too_long", detail, retry=False)
        if _FILTERED.search(complaint):
            return JobFault("content_filtered", detail, retry=False)
        for cause, sign in _OUTAGE_SIGNS.items():
            if found := sign.search(complaint):
                return Unanswered(cause, f"{detail}, about {found[0]}")
        return JobFault("bad_request", detail, retry=False)
