"""Flat text under `gen_ai.prompt` and `gen_ai.completion`, on the span or its events, as older OpenLIT has it."""

from typing import Any

from evalproc.model import Message
from evalproc.read.dialects import conventions
from evalproc.read.dialects.base import Dialect, Span
from evalproc.read.messages.draft import Draft
from evalproc.read.messages.loose_json import parse
from evalproc.read.messages.shapes import clean, dig, tool_calls

SCOPE = "openlit"
_EVENTS = ("gen_ai.content.prompt", "gen_ai.content.completion")  # each also names its attribute
_KEYS = frozenset({*_EVENTS, "gen_ai.prompt", "gen_ai.completion", "gen_ai.response.tool_calls", "gen_ai.tool.name"})


def _read(draft: Draft, span: Span) -> None:
    events = span.events(_EVENTS)
    if not (events or draft.messages or draft.answer) and _KEYS.isdisjoint(span.pairs):
        return
    prompt = completion = None
    for fields in (span, *(attributes for _, attributes in events)):
        prompt = prompt or fields.get("gen_ai.prompt") or fields.get("gen_ai.content.prompt")
        completion = completion or fields.get("gen_ai.completion") or fields.get("gen_ai.content.completion")
    by_openlit = span.scope.startswith(SCOPE)
    if not by_openlit:  # others put whole requests and responses there
        draft.read_input(prompt)
        draft.read_output(completion)
    elif type(prompt) is str:
        _read_prompt(draft, prompt)
    if not draft.calls:
        _read_calls(draft, span)
    if by_openlit and not draft.answer and type(completion) is str:
        draft.answer = clean(completion)
    # Python's None, printed. OpenLIT gives a real answer the output type `text`.
    untyped = by_openlit and span.text("gen_ai.output.type") != "text"
    if draft.answer == "None" and (draft.calls or draft.awaits_tools or untyped):
        draft.answer = ""
    span.check_for_cuts(draft, prompt, completion)


def _read_prompt(draft: Draft, prompt: str) -> None:
    # For a turn without text, 1.34 prints the whole list of messages.
    if (at := prompt.find("\nuser: [{'role': ")) >= 0:
        messages, _ = parse(prompt[at + len("\nuser: ") :].partition("\n")[0])
        if type(messages) is list:
            draft.read_input(messages)
    # 1.33 prints Anthropic's tool blocks after the user's words.
    words, start, blocks = prompt.partition(" {'type': 'tool_result', ")
    if start and not draft.messages:
        draft.messages = [Message("user", words), Message("tool", start.lstrip() + blocks)]
    # And it prints a message's parts, with commas between them.
    if prompt.startswith("{'type': ") and type(parts := parse(f"[{prompt}]")[0]) is list:
        draft.read_input(parts)
    draft.read_text(prompt)


def _read_calls(draft: Draft, span: Span) -> None:
    calls: Any = parse(span.text("gen_ai.response.tool_calls"))[0]
    if dig(calls, 0, "parameters"):  # for the Responses API, these are the tools on offer
        draft.read_tools(calls)
    elif calls:
        draft.calls = tool_calls(calls)
    elif span.scope.startswith(SCOPE) and (names := span.text("gen_ai.tool.name")):
        arguments = parse(f"[{span.text('gen_ai.tool.args')}]")[0]
        listed = [{"name": name} for name in names.split(", ")]
        for call, given in zip(listed, arguments if type(arguments) is list else (), strict=False):
            call["arguments"] = given
        draft.calls = tool_calls(listed)


DIALECT = Dialect(
    marks=conventions.MARKS,
    read=_read,
    facts={"cost": ("gen_ai.usage.cost",), "user": ("gen_ai.request.user",)},
)
