"""The texts in a retrieval's result, which applications shape as they like."""

from typing import Any

from evalproc.read.messages.blobs import without_blobs
from evalproc.read.messages.loose_json import as_text, parse
from evalproc.read.messages.shapes import clean, first

_TEXT = ("page_content", "pageContent", "content", "text", "document", "chunk", "passage", "snippet", "body")
_HOLDERS = (
    *("documents", "docs", "results", "matches", "hits", "nodes", "chunks", "passages", "context", "points"),
    *("output", "outputs", "data", "node", "kwargs", "payload", "_source", "metadata"),
)


def documents_in(value: Any) -> tuple[str, ...]:
    if value in ("null", "None"):
        return ()
    found = _texts(parse(value)[0] if type(value) is str else value)
    return tuple(without_blobs(text) for text in map(clean, found) if text)


def found_nothing(value: Any) -> bool:
    """Whether the value is an empty list of documents, as opposed to one whose texts were not recorded."""
    value, cut = parse(value) if type(value) is str else (value, False)
    if type(value) is list:
        return not cut and all(type(item) is list and found_nothing(item) for item in value)
    if type(value) is dict and not cut:
        held = (value[key] for key in _HOLDERS if type(value.get(key)) in (list, dict))
        return found_nothing(next(held, None))
    return False


def passages_in(value: Any) -> tuple[str, ...]:
    """Like `documents_in`, for a value that is known to be evidence, whatever its shape."""
    if documents := documents_in(value):
        return documents
    parsed = parse(value)[0] if type(value) is str else value
    text = clean(as_text(value)) if parsed else ""
    return (text,) if text else ()


def _texts(value: Any) -> list[str]:
    if type(value) is str:
        return [value]
    if type(value) is list:
        return [text for item in value for text in _texts(item)]
    if type(value) is dict:
        if (text := first(value, *_TEXT)) is not None:
            return _texts(text)
        for key in _HOLDERS:
            if found := _texts(value.get(key)):
                return found
    return []
