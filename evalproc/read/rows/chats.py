"""What a row's cells say: the messages in a prompt, a chat or an answer, and the passages of a context."""

import ast
import re
import warnings
from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from evalproc.model import Content, Message, ToolCall
from evalproc.read.messages.documents import passages_in
from evalproc.read.messages.draft import Draft
from evalproc.read.messages.loose_json import as_text
from evalproc.read.messages.notes import without_notes
from evalproc.read.messages.shapes import ROLES, first, is_message, messages_in
from evalproc.read.messages.thoughts import without_thoughts
from evalproc.read.rows.layouts import inside
from evalproc.read.rows.paths import decoded
from evalproc.support.errors import InputError
from evalproc.support.terminal import one_line

_STRING = r"""'(?:[^'\\\n]++|\\.)*+'|"(?:[^"\\\n]++|\\.)*+\""""
_PRINTED_STRINGS = re.compile(rf"\[(?:\s*+(?:{_STRING})\s*+,?)++\s*\]")  # NumPy prints them with no commas
_OF_A_RESPONSE = frozenset({"choices", "candidates", "generations", "usage", "response_metadata"})
_PRINTED_OBJECT = re.compile(r"""\[?\{['"]\w+['"]: |\[?[A-Z]\w+\(\w+=""")
_SOURCE_MARK = re.compile(r"\Adeepeval_source=.*?,deepeval_context=", re.DOTALL)


class NoText(InputError):
    """An object stands where an answer should, and nothing in it is known to be one."""


def chat_in(value: Any) -> list[Message]:
    """Raises InputError unless it is a list of messages, in any provider's shape."""
    items = decoded(value)
    if not isinstance(items, list):
        raise InputError('expected a list of messages, such as [{"role": "user", "content": "Hello"}]')
    turns = [_turn(_unflattened(item), at) for at, item in enumerate(items, 1)]
    if turns and not turns[-1] and _role(_unflattened(items[-1])) == "assistant":
        turns[-1] = [Message("assistant", "")]  # or the answer before it would be judged in its place
    return without_notes([message for turn in turns for message in turn])


def prompt_in(value: Any, *, encoded: bool) -> list[Message]:
    """Text, a chat, a provider's request, or an application's arguments.

    `encoded` says that the file writes objects as strings. Otherwise JSON in a string is text, unless it is a chat.
    """
    parsed = decoded(value)
    if _is_chat(parsed):
        return chat_in(parsed)
    if isinstance(value, str) and not encoded and not (isinstance(parsed, dict) and "messages" in parsed):
        return [Message("user", value)]
    if isinstance(parsed, dict) and isinstance(parsed.get("messages"), str):  # a cell of its own, in Phoenix
        parsed = parsed | {"messages": decoded(parsed["messages"])}
    if isinstance(parsed, dict | list) and (draft := Draft()).read_input(parsed) and draft.messages:
        return list(draft.content().messages)
    if isinstance(parsed, dict):
        arguments = parsed.get("kwargs") or parsed
        if isinstance(arguments, dict) and (asked := inside(arguments, "prompt")) is not None:
            return prompt_in(asked, encoded=False)
    return [Message("user", as_text(value))]


def reply_in(value: Any, *, encoded: bool) -> list[Message]:
    """Text, a provider's response, or an application's result. `encoded` is as for `prompt_in`."""
    parsed = decoded(value)
    if not isinstance(parsed, dict | list):
        if encoded and isinstance(value, str) and _PRINTED_OBJECT.match(value):
            raise NoText(f"the answer is a printed object that cannot be read, {one_line(value, 60)}")
        return [Message("assistant", as_text(value))]
    if isinstance(value, str) and not encoded and isinstance(parsed, dict) and _OF_A_RESPONSE.isdisjoint(parsed):
        return [Message("assistant", value)]  # the model's own JSON, whatever it looks like
    chat = chat_in(parsed) if _is_chat(parsed) else []
    if any(message.role == "assistant" for message in chat):
        return chat
    if (draft := Draft()).read_output(parsed) and (draft.has_reply or not isinstance(value, str)):
        return [*draft.content().messages, Message("assistant", draft.answer, tuple(draft.calls))]
    if isinstance(value, str) and not encoded:
        return [Message("assistant", value)]
    if not parsed:
        return []
    if isinstance(parsed, list) and len(parsed) == 1:
        return reply_in(parsed[0], encoded=False)
    if isinstance(parsed, dict) and (held := inside(parsed, "text")) is not None:
        return reply_in(held, encoded=False)
    shape = f"an object with {one_line(', '.join(parsed), 100)}" if isinstance(parsed, dict) else "a list"
    raise NoText(f"the answer is {shape}, and not text")


def tool_turns(value: Any) -> list[Message]:
    """Calls that carry their own results, as DeepEval lists them."""
    calls = decoded(value)
    turns = []
    for call in calls if isinstance(calls, list) else ():
        if isinstance(call, dict):
            arguments = as_text(first(call, "input_parameters", "inputParameters", "arguments", "args"))
            turns.append(Message("assistant", "", (ToolCall(as_text(call.get("name")), arguments),)))
            turns.append(Message("tool", as_text(first(call, "output", "result"))))
    return turns


def at_last_answer(chat: Sequence[Message]) -> tuple[Content, tuple[Message, ...]]:
    """The last answer, less its thoughts, with all that led to it, and the messages that came after it."""
    if chat and chat[-1].tool_calls:
        return Content(tuple(chat[:-1]), without_thoughts(chat[-1].text), chat[-1].tool_calls), ()
    for at in reversed(range(len(chat))):
        if chat[at].role == "assistant" and not chat[at].tool_calls:
            return Content(tuple(chat[:at]), without_thoughts(chat[at].text)), tuple(chat[at + 1 :])
    return Content(tuple(chat)), ()


def passages(cell: Any, separator: str = "") -> list[str]:
    """A cell holds one passage, or a list of them as JSON or as Python or NumPy prints it."""
    if isinstance(cell, str):
        listed = _printed_strings(cell.strip()) or decoded(cell)
        cell = listed if isinstance(listed, list) else cell.split(separator) if separator else [cell]
    texts: list[str] = []
    for item in cell if isinstance(cell, list) else [cell]:
        texts += passages_in(item) if isinstance(item, dict) else [_SOURCE_MARK.sub("", as_text(item))]
    return [text for text in texts if text.strip()]


def _printed_strings(text: str) -> list[str] | None:
    if "'" not in text or not _PRINTED_STRINGS.fullmatch(text):
        return None
    strings = re.findall(_STRING, text)
    if all(string[0] == '"' for string in strings) and decoded(text) is not text:
        return None  # JSON, whose escapes differ
    try:
        with warnings.catch_warnings(action="ignore"):
            return [ast.literal_eval(string).encode(errors="replace").decode() for string in strings]
    except (SyntaxError, ValueError):
        return None


def _is_chat(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(_role(_unflattened(item)) for item in value)


def _role(item: Any) -> str | None:
    """Only a known one, since a model's own JSON may have a `role` too."""
    return ROLES.get(as_text(item.get("role") or item.get("type")).lower()) if isinstance(item, dict) else None


def _turn(item: Any, number: int) -> list[Message]:
    if not (_role(item) or is_message(item) or (isinstance(item, dict) and "type" in item)):
        raise InputError(f"message {number} has no `role`")
    turn = messages_in(item)
    if not turn and item.get("role") == "tool":  # an empty result still answers its call
        turn = [Message("tool", "", call_id=as_text(item.get("tool_call_id")))]
    if len(item) <= 2:  # a role and its content, and nothing more to read
        return turn
    if True in (item.get("error"), item.get("is_error")) or item.get("status") == "error":
        turn = [replace(message, failed=message.role == "tool") for message in turn]
    if agent := as_text(item.get("agent")):
        turn = [replace(message, agent=agent) for message in turn]
    retrieved = [Message("tool", text) for text in passages(item.get("retrieval_context"))]
    return [*tool_turns(item.get("tools_called")), *retrieved, *turn]


def _unflattened(item: Any) -> Any:
    """Phoenix writes a message as `{"message.role": ...}` or `{"message": {"role": ...}}`."""
    if not isinstance(item, dict) or "role" in item:
        return item
    if "message.role" in item:
        item = {"message": {key.removeprefix("message."): value for key, value in item.items()}}
    if item.keys() != {"message"} or not isinstance(message := item["message"], dict):
        return item
    lists = {key: value for key in ("contents", "tool_calls") if isinstance(value := message.get(key), list)}
    return message | {key: [_innermost(part) for part in parts] for key, parts in lists.items()}


def _innermost(part: Any) -> Any:
    """`{"tool_call.function.name": ...}` as `{"name": ...}`."""
    if not isinstance(part, dict):
        return part
    nested = first(part, "tool_call", "message_content")
    return nested or {key.rpartition(".")[2]: value for key, value in part.items()}
