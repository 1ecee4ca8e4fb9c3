"""Why a model stopped, in one spelling."""

import re
from functools import lru_cache
from typing import Any

_SPELLINGS = {
    "stop": ("end_turn", "stop_sequence", "complete", "completed", "eos"),
    "length": ("max_tokens", "max_output_tokens", "model_context_window_exceeded"),
    "tool_calls": ("tool_call", "tool_use", "function_call"),
    "content_filter": (
        *("content_filtered", "guardrail_intervened", "refusal", "safety", "blocked"),
        *("blocklist", "prohibited_content", "recitation", "spii"),
    ),
}
_REASONS = {spelling: reason for reason, spellings in _SPELLINGS.items() for spelling in spellings}
_FIRST_NAME = re.compile(r"(?:\w+\.)?([\w-]+)")  # also in `["STOP"]` and `FinishReason.STOP`


def finish_reason(value: Any) -> str:
    """That of the first choice. One that is not known here keeps its own name."""
    if type(value) is list and value:
        value = value[0]
    return _normalised(value[:80]) if type(value) is str else ""


@lru_cache(maxsize=256)
def _normalised(text: str) -> str:
    found = _FIRST_NAME.search(text)
    name = found[1].lower().replace("-", "_") if found else ""
    return _REASONS.get(name, name)
