"""Holds a call to `receiver.max_call_size`."""

from msgspec import structs

from evalproc.model import Content, Message, ToolCall, without_old_turns


def within(content: Content, limit: int) -> Content | None:
    """The content, less its oldest turns if it must be. None if the last exchange alone is too large."""
    room = limit - len(content.answer) - len(content.tool_definitions) - _tools_size(content.tool_calls)
    excess = sum(map(_message_size, content.messages)) - room
    if excess <= 0:
        return content
    kept = without_old_turns(content.messages, excess, _message_size)
    return None if sum(map(_message_size, kept)) > room else structs.replace(content, messages=kept, truncated=True)


def _message_size(message: Message) -> int:
    return len(message.text) + _tools_size(message.tool_calls)


def _tools_size(tool_calls: tuple[ToolCall, ...]) -> int:
    return sum(len(tool.name) + len(tool.arguments) for tool in tool_calls) if tool_calls else 0
