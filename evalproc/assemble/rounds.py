"""Rounds of tool use in a list of messages: the calls that a model asked for together, and their results."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from evalproc.model import Content, Message, ToolCall, ToolStep
from evalproc.read.messages.tool_values import result_in


def rounds_in(messages: Sequence[Message]) -> Iterator[tuple[list[ToolCall], list[Message]]]:
    """The Responses API writes each call of a round as a turn of its own, so a round lasts until a result comes."""
    calls: list[ToolCall] = []
    results: list[Message] = []
    for message in messages:
        if message.role == "tool":
            if not message.agent:  # another agent's transcript answers no call
                results.append(message)
            continue
        if results or (calls and not message.tool_calls):
            yield calls, results
            calls, results = [], []
        calls += message.tool_calls
    if calls or results:
        yield calls, results


def paired(calls: Sequence[ToolCall], results: Sequence[Message]) -> list[Message | None]:
    """The result of each call: by id where that settles it, and otherwise in order."""
    ids = {call.id for call in calls}
    by_id = {it.call_id: it for it in reversed(results) if it.call_id in ids} if len(ids) == len(calls) else {}
    by_id.pop("", None)
    others = (result for result in results if result.call_id not in by_id)
    return [by_id.get(call.id) or next(others, None) for call in calls]


def step_of(call: ToolCall, result: Message | None, agent: str = "") -> ToolStep:
    if result is None:
        return ToolStep(call.name, call.arguments, "", False, agent)
    text, reads_as_error = result_in(result.text)
    return ToolStep(call.name, call.arguments, text, result.failed or reads_as_error, agent)


def turns_of(step: ToolStep) -> tuple[Message, Message]:
    """A step as the content of a run holds it."""
    return (
        Message("assistant", "", (ToolCall(step.name, step.arguments),), agent=step.agent),
        Message("tool", step.result, failed=step.failed, agent=step.agent),
    )


def with_single_steps(chat: Content) -> Content:
    """A whole chat in the form of a run: each tool call is a turn of its own, which its result follows."""
    messages: list[Message] = []
    pending: list[Message] = []
    last = [Message("assistant", "", chat.tool_calls)] if chat.tool_calls else []
    for message in (*chat.messages, *last):
        if message.role == "tool" or message.tool_calls:
            pending.append(message)
        else:
            messages += [*_as_steps(pending), message]
            pending = []
    # Text beside a tool call is only its lead-in.
    return replace(chat, messages=(*messages, *_as_steps(pending)), tool_calls=(), answer="" if last else chat.answer)


def _as_steps(messages: list[Message]) -> Iterator[Message]:
    for calls, results in rounds_in(messages):
        if not calls:
            yield from (Message("tool", result.text) for result in results)
        for call, result in zip(calls, paired(calls, results), strict=True):
            yield from turns_of(step_of(call, result))
