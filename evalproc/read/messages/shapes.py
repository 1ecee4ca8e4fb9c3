"""The shapes of a message and its parts, whoever wrote them.

These are the GenAI conventions, OpenAI's chat and Responses APIs, Anthropic, Gemini, Bedrock, LangChain,
LlamaIndex, Genkit, Haystack and the Vercel AI SDK. Libraries pass them through and mix them, so one reader takes
them all.
"""

import re
from typing import Any

from evalproc.model import Message, Role, ToolCall
from evalproc.read.messages.blobs import without_blobs, without_data_urls
from evalproc.read.messages.loose_json import as_text, parse

ROLES: dict[str, Role] = {
    **dict.fromkeys(("system", "developer", "systemmessage"), "system"),
    **dict.fromkeys(("user", "human", "humanmessage"), "user"),
    **dict.fromkeys(("assistant", "ai", "model", "chatbot", "aimessage", "aimessagechunk"), "assistant"),
    **dict.fromkeys(("tool-call", "tool_call"), "assistant"),
    **dict.fromkeys(("tool", "function", "ipython", "toolmessage", "tool-response", "tool_response"), "tool"),
}
# A length limit may fall inside the word `text`.
_TEXT = {"text", "input_text", "output_text", "refusal", "tex", "te", "t", ""}
_CALL = {"tool_call", "tool-call", "tool_use", "function_call", "custom_tool_call", "function"}
_RESULT = {
    *("tool_call_response", "tool-result", "tool_result", "function_call_output", "function_response"),
    *("custom_tool_call_output", "server_tool_call_response", "mcp_tool_result", "mcp_call", "search_result"),
}
_SILENT = {
    *("reasoning", "thinking", "redacted_thinking", "image", "image_url", "input_image", "input_audio"),
    *("audio", "file", "input_file", "blob", "uri", "server_tool_use", "web_search_call", "item_reference"),
}
_PART_TYPES = _TEXT | _CALL | _RESULT | _SILENT | {"document"}
# Gemini, Bedrock, Genkit and Haystack give a part no type; its one key says what it is.
_CALL_KEYS = ("toolUse", "functionCall", "function_call", "toolRequest", "tool_call")
_RESULT_KEYS = ("toolResult", "functionResponse", "function_response", "toolResponse", "tool_call_result")
_CALL_IDS = ("tool_call_id", "call_id", "toolCallId", "tool_use_id", "toolUseId", "ref", "id")
_PART_KEYS = {
    *(*_CALL_KEYS, *_RESULT_KEYS, "text", "json", "image", "document", "video", "reasoningContent"),
    *("guardContent", "citationsContent", "cachePoint", "inline_data", "inlineData", "thought", "media"),
}
_BODY_KEYS = {"content", "parts", "tool_calls", "blocks", "kwargs"}
_BODILESS_KEYS = {"role", "refusal", "function_call", "audio", "finish_reason", "text", "message"}
_STAND_IN = re.compile(
    r"""__REDACTED__ | \[REDACTED\] | <elided> | redacted-by-litellm
    | \[Scrubbed\ due\ to\ '[^']*'\]                  # Logfire
    | <[\w.<> ]{1,200}\ at\ 0x[0-9a-f]+>              # a stream that was printed, not read
    | \{"(reasoningContent":\ \{|image":\ \{"format).*  # Bedrock's blocks, which OpenLLMetry writes as text
    """,
    re.VERBOSE | re.DOTALL,
)


def clean(text: str) -> str:
    """The text without inline files; empty when it only stands in for text that was not recorded."""
    if not text or text.isspace() or (text[0] in "_[<{r" and _STAND_IN.fullmatch(text)):
        return ""
    # One character is found many times faster than several.
    return without_data_urls(text) if ";" in text and ";base64," in text else text


def is_message(value: Any) -> bool:
    if type(value) is not dict:
        return False
    if "role" in value or "parts" in value or "lc" in value:
        return not _BODY_KEYS.isdisjoint(value) or _BODILESS_KEYS.issuperset(value)
    kind = value.get("type")
    return type(kind) is str and kind.lower() in ROLES and ("content" in value or "data" in value)


def is_part(value: Any) -> bool:
    if type(value) is not dict:
        return False
    kind = value.get("type")
    if kind is None:
        keys = value.keys()
        return bool(keys) and (keys <= _PART_KEYS or all(value[key] is None for key in keys - _PART_KEYS))
    return type(kind) is str and kind in _PART_TYPES


def _is_result(part: Any) -> bool:
    """Whether a part of a tool's message is a result with an id of its own, and not a piece of the text."""
    if type(part) is not dict:
        return False
    kind = part.get("type")
    return kind in _RESULT if type(kind) is str else not part.keys().isdisjoint(_RESULT_KEYS)


def embedded(body: Any) -> tuple[Any, bool]:
    """A body that may be text or a list of parts written as JSON, and whether that list was cut."""
    if type(body) is str and body.startswith("[{"):
        parts, cut = parse(body)
        if type(parts) is list and is_part(parts[0]) and all(map(is_part, filter(None, parts[1:]))):
            return parts, cut
    return body, False


class Turn:
    """The text, tool calls and tool results of one message. Reasoning and media are left out."""

    __slots__ = ("calls", "results", "role", "texts")

    def __init__(self, item: Any, role: Role) -> None:
        """`item` is a message, a part, or text; `role` is its speaker unless it names one."""
        self.role = role
        self.texts: list[str] = []
        self.calls: list[ToolCall] = []
        self.results: list[Message] = []
        if type(item) is dict:
            self._add_message(item)
        else:
            self._add_body(item)

    def messages(self) -> list[Message]:
        if self.calls:
            return [*self.results, Message("assistant", "\n".join(self.texts), tuple(self.calls))]
        return [*self.results, Message(self.role, "\n".join(self.texts))] if self.texts else self.results

    def _add_message(self, message: dict[str, Any]) -> None:
        speaker = message.get("role")
        if speaker is None:
            speaker, message = _langchain(message)
            if speaker is None and message.keys().isdisjoint(("parts", "contents", "tool_calls")):
                self._add_part(message)
                return
        if type(speaker) is str:
            self.role = ROLES.get(speaker) or ROLES.get(speaker.lower().rpartition(".")[2], self.role)
            if speaker in _SILENT:  # OpenLLMetry makes a message of Anthropic's thinking
                return
        body = message.get("parts") or message.get("contents") or message.get("content")
        body = body or message.get("blocks") or message.get("text")
        if self.role == "tool" and not (type(body) is list and body and _is_result(body[0])):
            self._add_result(body, message)
        else:
            self._add_body(body)
        if len(message) > 2 or not body:
            self._add_extras(message)

    def _add_extras(self, message: dict[str, Any]) -> None:
        if not self.calls:  # LangChain and OpenInference list the same calls among the parts too
            calls = message.get("tool_calls") or message.get("toolCalls") or message.get("function_call")
            if calls:
                self.calls = tool_calls(calls)
        if not (self.texts or self.calls):
            self._add_body(message.get("refusal") or dig(message, "audio", "transcript"))
            if type(more := message.get("additional_kwargs")) is dict:
                self._add_extras(more)

    def _add_body(self, body: Any) -> None:
        if type(body) is str:
            if text := clean(body):
                self.texts.append(text)
            elif self.texts and body.isspace():  # a piece of a stream
                self.texts.append(body)
        elif type(body) is list:
            for part in body:
                if type(part) is dict:
                    self._add_part(part)
                else:
                    self._add_body(part)
        elif type(body) is dict and ("parts" in body or "role" in body):
            self._add_message(body)
        elif is_part(body):
            self._add_part(body)
        elif body:
            self._add_body(as_text(body))

    def _add_part(self, part: dict[str, Any]) -> None:
        kind = part.get("type") or part.get("block_type")
        if type(kind) is not str:
            self._add_untyped(part)
        elif kind in _TEXT:
            self._add_body(part.get("content") or part.get("text") or part.get("refusal") or part.get("value"))
        elif kind in _CALL:
            self.calls += tool_calls(part)
        elif kind in _RESULT:
            self._add_result(first(part, "response", "result", "output", "content"), part)
        elif kind == "document" and dig(part, "source", "type") in ("text", "content"):
            self._add_result(first(part["source"], "data", "content"), {})

    def _add_untyped(self, part: dict[str, Any]) -> None:
        if len(part) == 1 and "text" in part:
            self._add_body(part["text"])
        elif call := first(part, *_CALL_KEYS):
            self.calls += tool_calls(call)
        elif type(result := first(part, *_RESULT_KEYS)) is dict:
            self._add_result(first(result, "content", "response", "output", "result"), result)
        elif not part.get("thought"):
            self._add_body(
                first(part, "text", "content")
                or as_text(part.get("json"))
                or dig(part, "guardContent", "text", "text")
                or dig(part, "citationsContent", "content")
            )

    def _add_result(self, result: Any, holder: dict[str, Any]) -> None:
        """`holder` is the message or part around the result, which names the call and may mark a failure."""
        get = holder.get
        failed = get("is_error") is True or get("error") is True or get("status") == "error"
        result, _ = embedded(result)
        if type(result) is dict and result.keys() == {"type", "value"}:  # Vercel
            failed, result = result["type"] in ("error-text", "error-json"), result["value"]
        if type(result) is list and result and all(map(is_part, result)):
            inner = Turn(result, "tool")
            result = "\n".join([message.text for message in inner.results] + inner.texts)
        if text := clean(as_text(result)):
            self.results.append(Message("tool", without_blobs(text), (), failed, "", _call_id(holder)))


def messages_in(item: Any) -> list[Message]:
    """The turns in one item of a request. Most items are only a role and its text."""
    if type(item) is dict and len(item) == 2 and "content" in item:
        role, text = item.get("role"), item["content"]
        if type(text) is str and role in ("system", "user", "assistant"):
            return [Message(role, text)] if (text := clean(text)) else []
    return Turn(item, "user").messages()


def _langchain(message: dict[str, Any]) -> tuple[str | None, dict[str, Any]]:
    """LangChain names the speaker as a type or a class, and may keep the fields one level down."""
    fields = first(message, "kwargs", "data")
    fields = fields if type(fields) is dict else message
    for name in (fields.get("role"), fields.get("type"), message.get("type"), dig(message, "id", -1)):
        if type(name) is str and name.lower() in ROLES and name != "function":
            return name, fields
    return None, message


def tool_calls(value: Any) -> list[ToolCall]:
    if type(value) is str:
        value, _ = parse(value)
    calls = []
    for call in value if type(value) is list else [value]:
        if type(call) is dict and call:
            inner = call.get("function") or call.get("custom")
            fields = inner if type(inner) is dict else call
            name = fields.get("name") or first(fields, "toolName", "tool_name")
            arguments = fields.get("arguments") or first(fields, "arguments", "input", "args", "tool_kwargs")
            calls.append(ToolCall(as_text(name), clean(as_text(arguments)), _call_id(call)))
    return calls


def _call_id(holder: dict[str, Any]) -> str:
    """An item's own `id` comes last, since some have that of the call beside it."""
    for key in _CALL_IDS:
        if key in holder and type(found := holder[key]) is str:
            return found
    return as_text(dig(holder, "origin", "id"))  # Haystack


def first(mapping: dict[str, Any], *keys: str) -> Any:
    """The first value under `keys` that is not None."""
    for key in keys:
        if (value := mapping.get(key)) is not None:
            return value
    return None


def dig(value: Any, *steps: str | int) -> Any:
    """The value at a path of keys and list indices, or None."""
    for step in steps:
        if type(value) is dict:
            value = value.get(step)
        elif type(value) is list and type(step) is int and value:
            value = value[step]
        else:
            return None
    return value
