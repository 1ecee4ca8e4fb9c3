"""The values that an application hands to its library as metadata, wherever that library keeps them."""

from typing import Any

from evalproc.read.messages.loose_json import parse, unquoted
from evalproc.read.otlp.attributes import Attributes

PREFIX = "metadata."
_OBJECTS = ("metadata", "langfuse.observation.metadata", "langfuse.trace.metadata", "haystack.pipeline.metadata")
_PREFIXES = (
    *("langsmith.metadata.", "langfuse.observation.metadata.", "langfuse.trace.metadata."),
    *("traceloop.association.properties.", "ai.telemetry.metadata.", "ai.settings.context."),
    *("mastra.metadata.", "genkit:metadata:"),
)
_JSON_WORDS = {"true": True, "false": False}


def metadata_value(attributes: Attributes, key: str) -> Any:
    """`key` may go on into an object, as in `customer.tier`."""
    head, _, rest = key.partition(".")
    for prefix in _PREFIXES:
        if prefix + key in attributes:
            value = attributes[prefix + key]
            # Langfuse writes each value as JSON.
            as_json = type(value) is str and prefix.startswith("langfuse")
            return _JSON_WORDS.get(value, unquoted(value)) if as_json else value
        if rest and (value := _inside(attributes.get(prefix + head), rest)) is not None:
            return value
    found = (_inside(attributes[name], key) for name in _OBJECTS if name in attributes)
    return next((value for value in found if value is not None), None)


def _inside(holder: Any, key: str) -> Any:
    fields = parse(holder)[0] if type(holder) is str else holder
    if type(fields) is not dict:
        return None
    head, _, rest = key.partition(".")
    return fields[key] if key in fields else _inside(fields.get(head), rest) if rest else None
