"""Code checks on the text of an answer. Each returns the problem, and never quotes the answer."""

import json
import unicodedata
from functools import lru_cache
from typing import Any

import msgspec

from evalproc.model import Content
from evalproc.support.patterns import pattern


def composed(text: str) -> str:
    """An accent is one character, however it was typed."""
    return unicodedata.normalize("NFC", text)


def regex(source: str, content: Content) -> str | None:
    found = pattern(composed(source)).search(composed(content.answer))
    return None if found else "The answer does not match the required pattern."


def not_regex(source: str, content: Content) -> str | None:
    found = pattern(composed(source)).search(composed(content.answer))
    return f"The answer matches the forbidden pattern at character {found.start() + 1}." if found else None


def max_length(limit: str, content: Content) -> str | None:
    length = len(composed(content.answer))
    return f"The answer has {length} characters; the limit is {limit}." if length > int(limit) else None


def _fetch_nothing(uri: str) -> Any:
    """By default the library would fetch a `$ref` from the network or the disk."""
    raise ValueError("a `$ref` may point only within its own file")


@lru_cache(256)
def validator(schema_text: str) -> Any:
    """Its patterns take linear time, and those with lookaround give up after a bounded search. Raises ValueError."""
    import jsonschema_rs

    schema = json.loads(schema_text)
    if not isinstance(schema, dict):
        raise ValueError("a JSON Schema is an object")
    try:
        return jsonschema_rs.validator_for(
            json.loads(composed(json.dumps(schema, ensure_ascii=False))),
            validate_formats=True,
            retriever=_fetch_nothing,
        )
    except jsonschema_rs.ValidationError as error:
        raise ValueError(
            f"not a JSON Schema at {'.'.join(['$', *map(str, error.instance_path)])}: {error.message}"
        ) from None


def json_schema(schema_text: str, content: Content) -> str | None:
    from jsonschema_rs import ValidationError

    try:
        validator(schema_text).validate(msgspec.json.decode(composed(content.answer)))
    except (msgspec.DecodeError, RecursionError):
        return "The answer is not JSON."
    except ValidationError as error:
        # Most of the library's messages quote the answer. This one names only a property of the schema.
        detail = f": {error.message}" if error.schema_path[-1:] == ["required"] else ""
        return f"The answer breaks the schema at {'/'.join(map(str, error.schema_path))}{detail}."
    return None
