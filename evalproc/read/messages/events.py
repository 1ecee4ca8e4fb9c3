"""The GenAI events, which travel as log records, as span events, or in an attribute."""

from collections.abc import Mapping
from typing import Any

from evalproc.read.messages.draft import Draft
from evalproc.read.messages.loose_json import parse
from evalproc.read.messages.shapes import embedded, is_message

_DETAILS = "gen_ai.client.inference.operation.details"
_CHOICE = "gen_ai.choice"
_SPEAKERS = {f"gen_ai.{role}.message": role for role in ("system", "developer", "user", "assistant", "tool")}
EVENT_NAMES = frozenset({_DETAILS, _CHOICE, *_SPEAKERS})


def read_messages(draft: Draft, fields: Mapping[str, Any]) -> None:
    """The current conventions, which are the same on a span and on an event."""
    draft.read_input(fields.get("gen_ai.input.messages"))
    draft.read_output(fields.get("gen_ai.output.messages"))
    if "gen_ai.system_instructions" in fields:
        draft.read_system(fields["gen_ai.system_instructions"])
    if "gen_ai.tool.definitions" in fields:
        draft.read_tools(fields["gen_ai.tool.definitions"])


def read_event(draft: Draft, name: str, attributes: Mapping[str, Any], body: Any = None) -> None:
    body = body or attributes.get("gen_ai.event.content")
    if type(body) is str:
        parsed, cut = parse(body)
        draft.truncated |= cut
        body = parsed if type(parsed) is dict else {"content": body}
    if name == _DETAILS:
        read_messages(draft, attributes)
        if type(body) is dict:
            read_messages(draft, body)
        return
    fields: dict[str, Any] = body if type(body) is dict else {key: attributes.get(key) for key in attributes}
    if name == _CHOICE:
        if fields.get("index") in (None, 0, "0"):
            draft.add_reply([_chosen(draft, fields)], choices=False)
            draft.note_finish(fields)
    elif name in _SPEAKERS:
        message = fields["message"] if "message" in fields and is_message(fields["message"]) else fields
        if type(content := message.get("content")) is dict and content.keys() == {"tools"}:
            return  # OpenLLMetry passes Anthropic's tool definitions off as a user's turn
        role = _SPEAKERS[name] if name != "gen_ai.user.message" else message.get("role") or "user"
        draft.add_message({**message, "role": role, "content": _body(draft, content)})


def _chosen(draft: Draft, choice: dict[str, Any]) -> Any:
    message = _body(draft, choice.get("message") or choice.get("content"))
    if type(message) is str and is_message(parsed := parse(message)[0]):
        message = parsed
    if type(message) is not dict:
        message = {"content": message}
    if "tool_calls" in choice:
        message = {"tool_calls": choice["tool_calls"], **message}
    return {**message, "role": "assistant"}


def _body(draft: Draft, value: Any) -> Any:
    body, cut = embedded(value)
    draft.truncated |= cut
    return body
