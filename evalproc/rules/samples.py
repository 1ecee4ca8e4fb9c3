"""Makes a call, a run or a conversation from fields that someone typed, to try the rules on."""

from collections.abc import Mapping
from itertools import cycle, islice
from typing import Any

from msgspec.structs import asdict, replace

from evalproc.config.mistakes import KeyPath, Mistake
from evalproc.model import Call, Content, Conversation, Message, Origin, Run, ToolCall
from evalproc.rules.fields import CHOICES, MAPPINGS, NUMBER_FIELDS, TARGETS_WITH, flattened, getter
from evalproc.rules.operators import number

_ANSWER = "A sample answer."
_MOST_STEPS = 10_000


def sample_call(fields: Mapping[str, Any], path: KeyPath = ()) -> Call:
    """A prompt and an answer are made up where absent. With `tool`, the call asks for tools unless it has an answer."""
    given = {field: value for field, value in flattened(fields).items() if value is not None}
    retrieved = _texts(given.pop("retrieved", []))
    for field, value in given.items():
        getter(field, (*path, field))
        if field in NUMBER_FIELDS and not abs(number(value)) < 2**40:
            raise Mistake((*path, field), "expected a number")
    text = {field: str(value).lower() if field in CHOICES else str(value) for field, value in given.items()}
    numbers = {field: number(given[field]) for field in NUMBER_FIELDS & given.keys()}
    attributes, resource = (
        {field.partition(".")[2]: value for field, value in given.items() if field.startswith(f"{name}.")}
        for name in MAPPINGS
    )
    return Call(
        origin=Origin(
            service=text.get("service", text.get("resource.service.name", "")),
            model=text.get("model", ""),
            session=text.get("session", ""),
            end_ns=int(numbers.get("duration_ms", 0) * 1e6),
        ),
        content=_content(text, tuple(map(ToolCall, _texts(given.get("tool", []))))),
        span_name=text.get("span_name", ""),
        span_kind=text.get("span_kind", ""),
        status=text.get("status", ""),
        environment=text.get("environment", ""),
        operation=text.get("operation", "chat"),
        provider=text.get("provider", ""),
        input_tokens=int(numbers["input_tokens"]) if "input_tokens" in numbers else None,
        output_tokens=int(numbers["output_tokens"]) if "output_tokens" in numbers else None,
        cost=numbers.get("cost"),
        temperature=numbers.get("temperature"),
        finish_reason=text.get("finish_reason", ""),
        agent=text.get("agent", ""),
        user=text.get("user", ""),
        attributes=attributes,
        resource=resource,
        retrieved=retrieved,
        searched=fields.get("retrieved") is not None,
    )


def sample_subject(fields: Mapping[str, Any], target: str | None, path: KeyPath = ()) -> Call:
    """A run or a conversation has `steps` steps, of which `tool_errors` fail. They call each `tool` in turn."""
    call = sample_call(fields, path)
    counts = {field: int(number(fields[field])) for field in TARGETS_WITH if fields.get(field) is not None}
    for field, count in counts.items():
        if target not in TARGETS_WITH[field]:
            raise Mistake((*path, field), f"`{field}` needs a test with `target: {TARGETS_WITH[field][0]}`")
        if not 0 <= count <= _MOST_STEPS:
            raise Mistake((*path, field), f"expected a number from 0 to {_MOST_STEPS}")
    if target is None:
        return call
    names, failures = _texts(fields.get("tool") or []), counts.get("tool_errors", 0)
    steps = islice(cycle(names or ["a_tool"]), max(counts.get("steps", 0), failures, len(names)))
    messages = [message for message in call.content.messages if not message.tool_calls]
    for at, name in enumerate(steps):
        messages += Message("assistant", "", (ToolCall(name),)), Message("tool", "A result.", failed=at < failures)
    values = asdict(replace(call, content=Content(tuple(messages), str(fields.get("answer", _ANSWER)))))
    if target == "run":
        return Run(**values)
    return Conversation(**values, turns=counts.get("turns", 1), duration_ns=call.origin.end_ns)


def _content(text: Mapping[str, str], tools: tuple[ToolCall, ...]) -> Content:
    messages = [Message("system", text["system_prompt"])] if "system_prompt" in text else []
    messages.append(Message("user", text.get("prompt", "A sample question.")))
    if tools and "answer" not in text:
        return Content(tuple(messages), tool_calls=tools)
    if tools:
        messages.append(Message("assistant", "", tools))
    return Content(tuple(messages), text.get("answer", _ANSWER))


def _texts(value: Any) -> tuple[str, ...]:
    return tuple(map(str, value if isinstance(value, list) else [value]))
