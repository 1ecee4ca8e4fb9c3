"""A job's text for its records: the prompt and the answer to read, and the case from which it can be judged again."""

from collections.abc import Callable
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from evalproc.emit import fields
from evalproc.model import Context, Job, Message, Role, Target, prompt_at

MAX_TO_READ = 4000  # characters of a prompt or an answer
_SHORTEST = 100  # below this, turns are dropped instead


class CaseToolCall(Struct, tag="function", gc=False):
    function: dict[str, str]  # name and arguments


class CaseMessage(Struct, omit_defaults=True, gc=False):
    role: Role
    content: str
    tool_calls: list[CaseToolCall] = []
    error: bool = False
    agent: str = ""


class Case(Struct, omit_defaults=True, gc=False):
    """A row of a data set, with all that the judge was given."""

    messages: list[CaseMessage]
    text: str
    contexts: list[Context] = []
    target: Target = "answer"
    tool_definitions: str = ""
    error: str = ""
    expected: str = ""
    missing_contexts: list[str] = []
    truncated: bool = False
    incomplete: bool = False
    turns: int = 0


def text_fields(job: Job, room: int) -> tuple[dict[str, Any], int]:
    """The fields, and their size as JSON, which is at most `room` bytes.

    The longest texts are cut first. Turns and contexts go only when there are too many for even their beginnings.
    """
    longest, kept = room, max(len(job.content.messages), len(job.contexts))
    while True:
        made = _fields(job, longest, kept)
        size = len(msgspec.json.encode(made))
        if size <= room:
            return made, size
        if longest > _SHORTEST:
            longest = max(_SHORTEST, int(longest * min(0.9, room / size)))
        elif kept:
            kept = int(kept * min(0.9, room / size))
        else:
            return {fields.CONTENT_CUT: True}, 0


def _fields(job: Job, longest: int, kept: int) -> dict[str, Any]:
    """With no text over `longest` characters, and besides the prompt the last `kept` turns and first contexts."""
    content = job.content
    was_cut = kept < max(len(content.messages), len(job.contexts))

    def cut(text: str, limit: int = longest) -> str:
        nonlocal was_cut
        if len(text) <= limit:
            return text
        was_cut = True
        half = limit // 2
        return f"{text[:half]} [… {len(text) - 2 * half:,} characters cut …] {text[-half:]}"

    prompt, first = prompt_at(content.messages), len(content.messages) - kept
    case = Case(
        messages=[_message(each, cut) for at, each in enumerate(content.messages) if at >= first or at == prompt],
        text=cut(content.answer),
        contexts=[replace(context, text=cut(context.text)) for context in job.contexts[:kept]],
        target=job.target,
        tool_definitions=cut(content.tool_definitions),
        error=cut(content.error),
        expected=cut(job.expected),
        missing_contexts=[*job.missing_contexts[: fields.MAX_NAMES]],
        incomplete=job.incomplete,
        turns=job.turns,
    )
    case.truncated = content.truncated or was_cut
    to_read = min(longest, MAX_TO_READ)
    made: dict[str, Any] = {
        fields.PROMPT: cut(content.prompt, to_read),
        fields.ANSWER: cut(content.answer, to_read),
        fields.CASE: msgspec.json.encode(case).decode(),
    }
    if was_cut:
        made[fields.CONTENT_CUT] = True
    return made


def _message(message: Message, cut: Callable[[str], str]) -> CaseMessage:
    calls = [CaseToolCall({"name": cut(call.name), "arguments": cut(call.arguments)}) for call in message.tool_calls]
    return CaseMessage(message.role, cut(message.text), calls, message.failed, cut(message.agent))
