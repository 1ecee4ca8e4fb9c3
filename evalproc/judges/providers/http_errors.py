"""Whose fault an HTTP error is: the job's, or the judge's.

A provider's message can quote the request or the key, so it is searched here and never passed on.
"""

import re
from collections.abc import Iterator
from typing import Any, Self

import msgspec

from evalproc.judges.protocol import JobFault, JudgeDown, Unanswered
from evalproc.support.http_client import Response

_CODE_FIELDS = ("type", "code", "error_code", "error_type", "param", "status")
_ECHOES = ("input", "flagged_input")  # of what we sent
_LONGEST_WAIT = 3600

_NO_MONEY = re.compile(
    r"insufficient_quota|credit.balance|spend_limit|usage.limit|billing_(?:error|hard_limit|not_active)"
)
_TOO_LONG = re.compile(
    r"context.(?:length|size|window)|max_tokens_exceeded|(?:prompt|input) is too long|request.too.large"
    r"|string_above_max_length|maximum model length|input token count"
)
_FILTERED = re.compile(r"content.filter|content.policy|responsibleai|invalid_prompt|moderation|input was flagged")
# A 400 that every job would get must not send them all to the dead letters.
_OUTAGE_SIGNS = {
    "quota_spent": _NO_MONEY,
    "unauthorized": re.compile(r"api.key"),
    "not_found": re.compile(r"model_not_found|(?:unknown|invalid) model|not a valid model|model identifier is invalid"),
    "misconfigured": re.compile(
        r"unsupported.(?:parameter|value)|unknown.parameter|unrecognized request argument|invalid schema"
        r"|api_usage_error|api.version|anthropic-version|output_config|response_format|reasoning_effort"
        r"|max_(?:completion_)?tokens"
    ),
}
# For an error inside a 200 that has a name and no number.
_STATUS_BY_NAME = {
    _NO_MONEY.pattern: 402,
    r"rate.?limit|resource.exhausted|too.many.requests|throttl|slow_down": 429,
    r"overloaded": 529,
    r"authenticat|unauthorized|invalid_api_key": 401,
    r"permission|forbidden": 403,
    r"not_found": 404,
    r"server.error|api_error|internal|unavailable|timeout|timed out|upstream": 500,
}


def _json(body: bytes) -> Any:
    try:
        return msgspec.json.decode(body)
    except (ValueError, RecursionError):
        return None


def _fields(node: Any, name: str = "", depth: int = 0) -> Iterator[tuple[str, str]]:
    """The named texts of an error body, whatever its shape: Gemini's is an array, TypeSafe's has `detail`."""
    if depth > 6 or name in _ECHOES:
        return
    if isinstance(node, str | int):
        yield name, str(node)[:400]
    elif isinstance(node, list):
        for item in node[:5]:
            yield from _fields(item, name, depth + 1)
    elif isinstance(node, dict):
        for key, value in node.items():
            yield from _fields(value, key, depth + 1)


def _first(node: Any) -> dict[str, Any]:
    node = node[0] if isinstance(node, list) and node else node
    return node if isinstance(node, dict) else {}


class Complaint:
    """What a server holds against a request."""

    def __init__(self, response: Response, key: str, error: Any = None) -> None:
        fields = list(_fields(error or _json(response.body)))
        self._response = response
        self.text = " ".join(text for _, text in fields).lower()
        codes = dict.fromkeys(text for name, text in fields if name in _CODE_FIELDS and text not in ("error", key))
        self.status = self._status_inside(list(codes)) if response.ok else response.status
        names = [code for code in codes if re.fullmatch(r"[A-Za-z_.]{1,48}", code)]
        status = f"{self.status} inside HTTP {response.status}" if response.ok else f"HTTP {response.status}"
        self._detail = " ".join([status, *names[:4]])

    @classmethod
    def inside(cls, response: Response, key: str) -> Self | None:
        """Gateways send 200 before their model has answered, and then its error."""
        body = _first(_json(response.body))
        error = body.get("error") or _first(body.get("choices")).get("error")
        if not error and body.get("object") == "error":
            error = body
        return cls(response, key, error) if error else None

    def _status_inside(self, codes: list[str]) -> int:
        if number := next((code for code in codes if re.fullmatch(r"[45]\d\d", code)), None):
            return int(number)
        words = " ".join(codes).lower() or self.text
        return next((status for sign, status in _STATUS_BY_NAME.items() if re.search(sign, words)), 400)

    @property
    def is_about_the_text(self) -> bool:
        return bool(_TOO_LONG.search(self.text) or _FILTERED.search(self.text))

    def error(self) -> JudgeDown | JobFault:
        status, text, detail = self.status, self.text, self._detail
        wait = min(self._response.retry_after or 0, _LONGEST_WAIT)
        if status == 402 or (status in (403, 429) and _NO_MONEY.search(text)):
            return JudgeDown("quota_spent", detail, wait)
        # OpenAI answers 429 to one request that is larger than a minute's allowance, and always will.
        if status == 413 or (status == 429 and "request too large" in text):
            return JobFault("input_too_long", detail, retry=False)
        if status in (401, 407):
            return JudgeDown("unauthorized", detail, wait)
        if status == 403 and not _FILTERED.search(text):  # a firewall may dislike this one text
            return Unanswered("unauthorized", detail, wait)
        if status < 400 or status in (404, 405, 410):
            return JudgeDown("not_found", detail, wait)
        if status == 429:
            return JudgeDown("rate_limited", detail, wait)
        if status == 529 or (status >= 500 and "overloaded" in text):
            return JudgeDown("overloaded", detail, wait)
        if status >= 500 or status in (408, 409) or self._response.fields.get("x-should-retry") == "true":
            return Unanswered("server_error", detail, wait, busy=status == 503)
        if _TOO_LONG.search(text):
            return JobFault("input_too_long", detail, retry=False)
        if _FILTERED.search(text):
            return JobFault("content_filtered", detail, retry=False)
        for cause, sign in _OUTAGE_SIGNS.items():
            if found := sign.search(text):
                return Unanswered(cause, f"{detail}, about {found[0]}")
        return JobFault("bad_request", detail, retry=False)
