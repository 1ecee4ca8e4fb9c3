"""Holds a subject to `receiver.max_call_size`."""

from msgspec import structs

from evalproc.model import Content, Message, without_old_turns

_GAP = " […] "


def size_of(content: Content) -> int:
    """In characters."""
    size, tool_calls = len(content.answer) + len(content.tool_definitions) + len(content.error), [*content.tool_calls]
    for message in content.messages:
        size += len(message.text)
        tool_calls += message.tool_calls
    for tool in tool_calls:
        size += len(tool.name) + len(tool.arguments)
    return size


def within(content: Content, limit: int) -> Content | None:
    """A call's content, less its oldest turns if it must be. None if the last exchange alone is too large."""
    excess = size_of(content) - limit
    if excess <= 0:
        return content
    kept = structs.replace(content, messages=without_old_turns(content.messages, excess, _message_size), truncated=True)
    return None if size_of(kept) > limit else kept


def with_results_cut(content: Content, limit: int) -> Content:
    """A run's content, with every step. The longest results lose their middles, and other texts only if they must."""
    excess = size_of(content) - limit
    if excess <= 0:
        return content
    results = [len(message.text) for message in content.messages if message.role == "tool"]
    only_results = sum(results) - excess >= limit // 4
    others = [len(message.text) for message in content.messages if message.role != "tool"]
    others += [len(call.arguments) for message in content.messages for call in message.tool_calls]
    others += [len(content.answer), len(content.tool_definitions), len(content.error)]
    longest = _longest(results if only_results else results + others, excess)

    def cut(text: str, is_result: bool = False) -> str:
        return shortened(text, longest) if is_result or not only_results else text

    messages = tuple(
        structs.replace(
            message,
            text=cut(message.text, message.role == "tool"),
            tool_calls=tuple(structs.replace(call, arguments=cut(call.arguments)) for call in message.tool_calls),
        )
        for message in content.messages
    )
    return Content(
        messages, cut(content.answer), content.tool_calls, cut(content.tool_definitions), True, cut(content.error)
    )


def shortened(text: str, length: int) -> str:
    """Without its middle, since a result often ends with how it went."""
    if len(text) <= length:
        return text
    half = max(length - len(_GAP), 0) // 2
    return text[:half] + _GAP + text[len(text) - half :]


def _longest(lengths: list[int], excess: int) -> int:
    """The length to which the longest texts must be cut, for all together to lose `excess`."""
    room, left = sum(lengths) - excess, len(lengths)
    for length in sorted(lengths):
        if length * left > room:
            break
        room, left = room - length, left - 1
    return max(room // max(left, 1), 0)


def _message_size(message: Message) -> int:
    return size_of(Content((message,)))
