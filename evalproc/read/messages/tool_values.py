"""A tool's arguments and result, without what libraries wrap around them."""

import re
from contextlib import suppress
from typing import Any

from evalproc.read.messages.blobs import without_blobs
from evalproc.read.messages.loose_json import as_text, parse, parse_repr, unquoted
from evalproc.read.messages.shapes import Turn, clean, dig, first, is_part

_CALL_WRAPPER = {"args", "kwargs", "sanitize_inputs_outputs"}
_WRAPPED = re.compile(r"""\{\s*["'](?:result|error|text)["']|\[\s*\{\s*"(?:type|text)\"""")
_STRING = r"""('(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+")"""
_PRINTED_MESSAGE = re.compile(rf"content={_STRING} (?=name=|tool_call_id=|id=)")
_PRINTED_ERROR = re.compile(rf"\w++\({_STRING}\)")
_FAILURE = re.compile(
    r"""Failed\ to\ invoke\ Tool\ `[^`]++`\ with\ parameters\ .*?\.\ Error:\s    # Haystack
    | (?:Error:\n)?Error\ executing\ tool\b [^:{\n]*+ (?:\{.*?\})? :\s          # smolagents, CrewAI, MCP
    | An\ error\ occurred\ while\ running\ the\ tool\.\ Please\ try\ again\.\ Error:\s  # OpenAI Agents
    | (?=An\ error\ occurred\ while\ running\ the\ tool\.|Traceback\ \(most\ recent\ call\ last\))
    | Error:\s (?:\w+(?:Error|Exception)\ -\ )?
    | (?=\w+(?:Error|Exception):\ )
    """,
    re.VERBOSE | re.DOTALL,
)
_TRANSFER = re.compile(r'\{"assistant": ?"[^"]*"\}$|Transferred to \S+, adopting the role of ')


def arguments_in(value: Any) -> str:
    """As JSON, where they are an object."""
    fields, cut = parse(value) if type(value) is str else (value, False)
    if type(fields) is dict and not cut:
        if "input_str" in fields:  # LangChain's callback
            return arguments_in(fields.get("inputs") or fields["input_str"])
        if "kwargs" in fields and fields.keys() <= _CALL_WRAPPER:
            return arguments_in(fields["kwargs"] or fields.get("args") or {})
        if type(value) is str and value.startswith("{'"):
            value = fields
    return without_blobs(clean(as_text(value)))


def result_in(value: Any) -> tuple[str, bool]:
    """What the tool returned or the message of its error, and whether it reads as an error."""
    text, failed = unquoted(as_text(value)), False
    with suppress(RecursionError):
        text, failed = _unwrapped(text)
    if found := _FAILURE.match(text):
        text, failed = text[found.end() :] or text, True
    return "" if _TRANSFER.match(text) else without_blobs(clean(text)), failed


def error_in(text: str) -> str:
    """An exception's message, without the repr and the traceback that LangChain adds."""
    text = text.partition("Traceback (most recent call last):")[0].rstrip() or text
    found = _PRINTED_ERROR.fullmatch(text)
    return as_text(parse_repr(found[1])) or text if found else text


def _unwrapped(text: str) -> tuple[str, bool]:
    if found := _PRINTED_MESSAGE.match(text):
        return as_text(parse_repr(found[1])), "status='error'" in text[found.end() :]
    if not text.startswith(("{", "[")) or not (_WRAPPED.match(text) or "tool_call_id" in text or "rror" in text):
        return text, False
    fields, _ = parse(text)
    if type(fields) is list and fields and all(is_part(part) and "text" in part for part in fields):
        return "\n".join(Turn(fields, "tool").texts), False
    if type(fields) is not dict:
        return text, False
    if message := _tool_message(fields):
        results = Turn({**message, "role": "tool"}, "tool").results
        return "\n".join(result.text for result in results), message.get("status") == "error"
    if len(fields) == 1 and type(error := fields.get("error")) is str and error:
        return error, True
    if fields.keys() == {"result"} and type(fields["result"]) in (str, type(None)):  # ADK
        return as_text(fields["result"]), False
    if "subAgentThreadId" in fields:  # Mastra
        return as_text(fields.get("text")), False
    mark = first(fields, "error", "isError", "is_error")  # a number may be a count
    return text, mark is True or (type(mark) in (str, dict) and bool(mark)) or fields.get("status") == "error"


def _tool_message(fields: dict[str, Any]) -> dict[str, Any] | None:
    """LangChain's ToolMessage, however it was serialised."""
    for path in ((), ("data",), ("kwargs",), ("output",), ("output", "kwargs")):
        if type(message := dig(fields, *path)) is dict and "tool_call_id" in message and "content" in message:
            return message
    return None
