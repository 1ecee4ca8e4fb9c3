"""What a run needs of its parts. Each call repeats the history, so whole calls would cost the square of the steps."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from evalproc.model import Call, Content, Fragment, Message, Part, prompt_at

EARLIER_TURNS = 6
"""How many turns before its request a run keeps, so that "yes, do that" can be understood."""

_LOOSE_RESULTS = 8  # where a library leaves the model's turns out, nothing says where the newest round starts


def for_run(parts: Iterable[Part]) -> list[Part]:
    """The parts of one request, of any traces, without the text that other parts of their runs hold too."""
    slim: list[Part] = []
    logged_turns: dict[tuple[bytes, bytes], list[Fragment]] = {}
    asks_for_tools: set[tuple[bytes, bytes]] = set()
    for part in parts:
        if isinstance(part, Fragment) and part.span_id and not _has_reply(part.content):
            logged_turns.setdefault((part.trace_id, part.span_id), []).append(part)
        elif isinstance(part, Call | Fragment):
            content = _needed(part.content)
            slim.append(part if content is part.content else replace(part, content=content))
            if isinstance(part, Fragment) and content.tool_calls:
                asks_for_tools.add((part.trace_id, part.span_id))
        else:
            slim.append(part)
    for call, fragments in logged_turns.items():
        slim += _without_old_rounds(fragments) if call in asks_for_tools else fragments
    return slim


def _has_reply(content: Content) -> bool:
    return bool(content.answer or content.tool_calls)


def _needed(content: Content) -> Content:
    """An agent's first call holds its setting, and a call that answers holds all its rounds, in case spans are lost."""
    messages = content.messages
    prompt = prompt_at(messages)
    if prompt < 0:
        return content
    before, since = messages[:prompt], messages[prompt + 1 :]
    if not any(message.tool_calls for message in since):
        since = since[_newest_round(since) :]
    elif content.tool_calls:
        return replace(content, messages=(messages[prompt], *since[_newest_round(since) :]), tool_definitions="")
    system = [message for message in before if message.role == "system"]
    return replace(content, messages=(*system, *earlier_turns(before), messages[prompt], *since))


def earlier_turns(messages: Sequence[Message]) -> list[Message]:
    """What the user and the agent last said to each other. Their tools belong to earlier runs."""
    return [it for it in messages if it.role in ("user", "assistant") and not it.tool_calls][-EARLIER_TURNS:]


def _newest_round(messages: Sequence[Message]) -> int:
    at = len(messages)
    while at and messages[at - 1].role == "tool":
        at -= 1
    results = at
    while at and messages[at - 1].tool_calls:
        at -= 1
    return at if at < results else max(at, len(messages) - _LOOSE_RESULTS)


def _without_old_rounds(fragments: list[Fragment]) -> list[Fragment]:
    """For a call that is logged turn by turn. The other turns stay, since they are not repeated for each step."""
    if any(len(fragment.content.messages) != 1 for fragment in fragments):
        return fragments
    fragments = sorted(dict.fromkeys(fragments), key=lambda fragment: (fragment.time_ns, fragment.position))
    turns = [fragment.content.messages[0] for fragment in fragments]
    newest = _newest_round(turns)
    old = [
        it for it, turn in zip(fragments[:newest], turns, strict=False) if turn.role != "tool" and not turn.tool_calls
    ]
    return old + fragments[newest:]
