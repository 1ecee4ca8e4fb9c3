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
        return default if pair is None else plain(pair.value)

    def text(self, key: str) -> str:
        """The value if it is a string, else the empty string."""
        pair = self.pairs.get(key)
        return "" if pair is None else pair.value.string_value

    def indexed(self, prefix: str) -> list[Any]:
        """The list that was flattened into `PREFIX.0.role`, `PREFIX.1.tool_calls.0.name` and so on."""
        items: dict[Any, Any] = {}
        nested = False
        prefix += "."
        for key, pair in self.pairs.items():
            if key.startswith(prefix) and len(key) < _LONGEST_INDEXED_KEY:
                steps, last = _path(key, len(prefix))
                node: Any = items
                for step in steps:
                    node = node.setdefault(step, {})
                    if type(node) is not dict:
                        break
                else:
                    node[last] = plain(pair.value)
                    nested = nested or len(steps) > 1
        found = [items[index] for index in sorted(index for index in items if type(index) is int)]
        return [_with_lists(item) for item in found] if nested else found


@lru_cache(maxsize=4096)
def _path(key: str, start: int) -> tuple[tuple[str | int, ...], str | int]:
    *inner, last = (int(step) if step.isdecimal() else step for step in key[start:].split("."))
    return tuple(step for step in inner if step not in _ITEM_NAMES), last


def _with_lists(node: Any) -> Any:
    if type(node) is not dict:
        return node
    if indices := sorted(step for step in node if type(step) is int):
        return [_with_lists(node[index]) for index in indices]
    return {step: _with_lists(child) for step, child in node.items()}
