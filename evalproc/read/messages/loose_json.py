"""JSON as attributes hold it: whole, cut by a length limit, or a Python repr in its place."""

import ast
import json
import re
import warnings
from typing import Any

import msgspec
from pydantic_core import from_json

_decode = msgspec.json.Decoder().decode
_encode = msgspec.json.Encoder().encode
_ESCAPE = re.compile(r"\\(?:ud[89ab]..\\ud[c-f]..|(ud[89a-f][0-9a-f]{2})|\\)", re.IGNORECASE)
_LONGEST_REPR = 200_000  # its syntax tree takes some hundred bytes a character


def parse(text: str) -> tuple[Any, bool]:
    """The array or object in `text`, and whether its end was cut off. Any other text comes back as it is."""
    if not text.startswith(("[", "{")):
        return text, False
    try:
        return _decode(text), False
    except RecursionError:
        return text, False
    except ValueError:
        return _parse_damaged(text)


def _parse_damaged(text: str) -> tuple[Any, bool]:
    mended = without_lone_surrogates(text)
    try:
        return from_json(mended), False  # unlike msgspec, it takes NaN
    except ValueError as error:
        if str(error).startswith("EOF"):
            return from_json(mended, allow_partial="trailing-strings"), True
    if text.startswith(("[{'", "{'", "['")) and len(text) < _LONGEST_REPR:
        try:
            with warnings.catch_warnings(action="ignore"):
                literal = ast.literal_eval(text)
            return from_json(without_lone_surrogates(json.dumps(literal, default=lambda _: None))), False
        except (ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
            pass
    return text, False


def without_lone_surrogates(json_text: str) -> str:
    """JavaScript leaves half a character behind when it cuts a string, and UTF-8 cannot hold that."""
    return _ESCAPE.sub(lambda escape: r"\ufffd" if escape[1] else escape[0], json_text)


def as_text(value: Any) -> str:
    """A string as it is, nothing as the empty string, and anything else as JSON."""
    if type(value) is str:
        return value
    return "" if value is None else _encode(value).decode()
