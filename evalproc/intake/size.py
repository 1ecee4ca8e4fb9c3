"""Holds a call to `receiver.max_call_size`."""

from msgspec import structs

from evalproc.model import Content, Message, ToolCall


def within(content: Content, limit: int) -> Content | None:
    """The content, less its oldest turns if it must be. None if the last exchange alone is too large."""
    sizes = [_message_size(message) for message in content.messages]
    excess = sum(sizes) + len(content.answer) + len(content.tool_definitions) + _tools_size(content.tool_calls) - limit
    if excess <= 0:
        return content
    last_prompt = max(
        (index for index, message in enumerate(content.messages) if message.role == "user" and message.text),
        default=0,
    )
    kept = []
    for index, message in enumerate(content.messages):
        if excess > 0 and index < last_prompt and message.role != "system":
            excess -= sizes[index]
        else:
            kept.append(message)
    return None if excess > 0 else structs.replace(content, messages=tuple(kept), truncated=True)


def _message_size(message: Message) -> int:
    return len(message.text) + _tools_size(message.tool_calls)


def _tools_size(tool_calls: tuple[ToolCall, ...]) -> int:
    return sum(len(tool.name) + len(tool.arguments) for tool in tool_calls) if tool_calls else 0
