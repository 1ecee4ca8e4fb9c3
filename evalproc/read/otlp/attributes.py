"""OTLP attributes as plain Python values, converted only when asked for."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any

from opentelemetry.proto.common.v1.common_pb2 import AnyValue, KeyValue

# OpenInference names the type of each list item again in its keys: `0.message.tool_calls.0.tool_call.id`.
_ITEM_NAMES = frozenset({"message", "message_content", "tool_call", "document", "tool"})
_LONGEST_INDEXED_KEY = 200


def plain(value: AnyValue) -> Any:
    if text := value.string_value:
        return text
    kind = value.WhichOneof("value")
    if kind == "array_value":
        return [plain(item) for item in value.array_value.values]
    if kind == "kvlist_value":
        return {pair.key: plain(pair.value) for pair in value.kvlist_value.values}
    return getattr(value, kind) if kind else None


class Attributes(Mapping[str, Any]):
    __slots__ = ("pairs",)

    def __init__(self, pairs: Iterable[KeyValue]) -> None:
        self.pairs = {pair.key: pair for pair in pairs}

    def __getitem__(self, key: str) -> Any:
        return plain(self.pairs[key].value)

    def __contains__(self, key: object) -> bool:
        return key in self.pairs

    def __iter__(self) -> Iterator[str]:
        return iter(self.pairs)

    def __len__(self) -> int:
        return len(self.pairs)

    def __repr__(self) -> str:
        return f"Attributes({list(self.pairs)})"  # the values are users' text

    def get(self, key: str, default: Any = None) -> Any:
        pair = self.pairs.get(key)
        if pair is None:
            return default
        value = pair.value
        return value.string_value or plain(value)

    def text(self, key: str) -> str:
        """The value if it is a string, else the empty string."""
        pair = self.pairs.get(key)
        return "" if pair is None else pair.value.string_value

    def indexed(self, prefix: str) -> list[Any]:
        """The list that was flattened into `PREFIX.0.role`, `PREFIX.1.tool_calls.0.name` and so on."""
        items: dict[Any, Any] = {}
        nested = set()
        for key in [key for key in self.pairs if prefix in key]:
            if len(key) < _LONGEST_INDEXED_KEY and (path := _path(key, prefix)):
                steps, last = path
                node: Any = items
                for step in steps:
                    node = node.setdefault(step, {})
                    if type(node) is not dict:
                        break
                else:
                    node[last] = plain(self.pairs[key].value)
                    if len(steps) > 1:
                        nested.add(steps[0])
        return [_with_lists(items[index]) if index in nested else items[index] for index in sorted(items)]


@lru_cache(maxsize=4096)
def _path(key: str, prefix: str) -> tuple[tuple[str | int, ...], str | int] | None:
    *inner, last = (int(step) if step.isdecimal() else step for step in key[len(prefix) + 1 :].split("."))
    if not (key.startswith(f"{prefix}.") and inner and type(inner[0]) is int):
        return None
    return tuple(step for step in inner if step not in _ITEM_NAMES), last


def _with_lists(node: dict[Any, Any]) -> Any:
    for step, child in node.items():
        if type(child) is dict:
            node[step] = _with_lists(child)
    indices = [step for step in node if type(step) is int]
    return [node[index] for index in sorted(indices)] if indices else node
