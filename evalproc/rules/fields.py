"""The fields of a call, a run or a conversation that a rule can name."""

from collections.abc import Callable, Mapping
from difflib import get_close_matches
from operator import attrgetter
from typing import Any

from evalproc.config.mistakes import KeyPath, Mistake
from evalproc.model import WHOLES, Call, Conversation, Run, tool_steps

Getter = Callable[[Call], Any]

TEXT_FIELDS = frozenset({"system_prompt", "prompt", "answer", "tool"})
# Fields that a single call never has, with the targets that do.
TARGETS_WITH = {"steps": WHOLES, "tool_errors": WHOLES, "turns": ("conversation",)}
NUMBER_FIELDS = frozenset({"duration_ms", "input_tokens", "output_tokens", "cost", "temperature", *TARGETS_WITH})
CHOICES = {
    "span_kind": ("internal", "server", "client", "producer", "consumer"),
    "status": ("unset", "ok", "error"),
}
MAPPINGS = ("attributes", "resource")

_ALIASES = {
    "service.name": "service",
    "deployment.environment": "environment",
    "gen_ai.request.model": "model",
}


def _duration_ms(call: Call) -> float | None:
    if isinstance(call, Conversation):
        return call.duration_ns / 1e6
    origin = call.origin
    return (origin.end_ns - origin.start_ns) / 1e6 if origin.end_ns else None


def _tools(call: Call) -> list[str]:
    """The tools that the call asks for or, for an answer, those called since the user last spoke."""
    if isinstance(call, Conversation):
        return [tool.name for message in call.content.messages for tool in message.tool_calls]
    asked = list(call.content.tool_calls)
    if not asked:
        for message in reversed(call.content.messages):
            if message.role == "user":
                break
            asked += message.tool_calls
    return [tool.name for tool in asked]


def _steps(call: Call) -> int | None:
    return len(tool_steps(call.content.messages)) if isinstance(call, Run) else None


def _tool_errors(call: Call) -> int | None:
    return sum(step.failed for step in tool_steps(call.content.messages)) if isinstance(call, Run) else None


FIELDS: dict[str, Getter] = {
    "service": attrgetter("origin.service"),
    "environment": attrgetter("environment"),
    "span_name": attrgetter("span_name"),
    "span_kind": attrgetter("span_kind"),
    "status": attrgetter("status"),
    "duration_ms": _duration_ms,
    "operation": attrgetter("operation"),
    "provider": attrgetter("provider"),
    "model": attrgetter("origin.model"),
    "input_tokens": attrgetter("input_tokens"),
    "output_tokens": attrgetter("output_tokens"),
    "cost": attrgetter("cost"),
    "temperature": attrgetter("temperature"),
    "finish_reason": attrgetter("finish_reason"),
    "steps": _steps,
    "tool_errors": _tool_errors,
    "turns": lambda call: call.turns if isinstance(call, Conversation) else None,
    "agent": attrgetter("agent"),
    "session": attrgetter("origin.session"),
    "user": attrgetter("user"),
    "tool": _tools,
    "system_prompt": attrgetter("content.system_prompt"),
    "prompt": attrgetter("content.prompt"),
    "answer": attrgetter("content.answer"),
}


def getter(field: str, path: KeyPath) -> Getter:
    if field in FIELDS:
        return FIELDS[field]
    mapping, _, key = field.partition(".")
    if key and mapping == "attributes":
        return lambda call: call.attributes.get(key)
    if key and mapping == "resource":
        return lambda call: call.resource.get(key)
    names = [*FIELDS, "all", "any", "not", "attributes.KEY", "resource.KEY"]
    if key:  # a misspelt prefix, or none
        prefix = get_close_matches(mapping.lower(), MAPPINGS, n=1, cutoff=0.75)
        meant = f"{prefix[0]}.{key}" if prefix else f"attributes.{field}"
        raise Mistake(path, f"unknown field {field!r}; did you mean {_ALIASES.get(field, meant)!r}?")
    raise Mistake.unknown(path, "field", field, names)


def is_missing(value: Any) -> bool:
    return value is None or value == "" or value == []


def flattened(fields: Mapping[str, Any]) -> dict[str, Any]:
    """Reads `attributes: {a: 1}` as `attributes.a: 1`."""
    flat: dict[str, Any] = {}
    for field, value in fields.items():
        if field in MAPPINGS and isinstance(value, dict):
            flat |= {f"{field}.{key}": inner for key, inner in value.items()}
        else:
            flat[field] = value
    return flat
