"""Which columns hold which part of a row, by the layouts in layouts.toml and the user's own `--column`."""

import re
from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from importlib.resources import files
from typing import Any

from msgspec import Struct, toml

from evalproc.read.rows.paths import Steps, follow, is_blank, loosely, scalar_in, steps_of
from evalproc.support.errors import InputError

REPEAT = "#"  # between a column's name and its number, where a header has the name twice
PARTS = (
    *("text", "json", "prompt", "messages", "system_prompt", "contexts", "expected", "tools", "tools_called"),
    *("id", "label", "note", "evaluator", "target", "error", "missing_contexts", "truncated", "incomplete", "rules"),
)

_NUMBERED_CONTEXT = re.compile(r"(retrieved_|retrieval_)?contexts?[_.]?\d+")


class Layout(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    has: list[list[str]] = []
    paths: dict[str, list[str]] = {}
    encoded: bool = False
    quoted: bool = False
    sparse: bool = False
    prompt_may_be_chat: bool = False
    separator: str = ""
    gather: list[str] = []
    skip: dict[str, list[str]] = {}
    each: str = ""


class _Layouts(Struct, frozen=True, forbid_unknown_fields=True):
    wrappers: list[str]
    common: dict[str, list[str]]
    inside: dict[str, list[str]]
    layout: list[Layout]


@cache
def _layouts() -> _Layouts:
    return toml.decode(files(__package__).joinpath("layouts.toml").read_bytes(), type=_Layouts)


def wrapped_rows(document: dict[str, Any]) -> list[Any]:
    found = (follow(document, steps_of(path)) for path in _layouts().wrappers)
    return next((rows for rows in found if isinstance(rows, list) and rows), [])


def inside(value: dict[str, Any], part: str) -> Any:
    """What an object holds as its `prompt` or its `text`, or None."""
    return next((found for key in _layouts().inside[part] if (found := follow(value, (key,))) is not None), None)


class Columns:
    """The places of the parts, for rows with these column names."""

    def __init__(self, names: Sequence[str], chosen: Mapping[str, str], fields: Sequence[str] = ()) -> None:
        """`chosen` has the user's path for a part or a field. Any other field is looked for under its own name."""
        self._names = names
        self._by_spelling = {loosely(name): name for name in reversed(names)}
        self.layout = layout = next(filter(self._fits, _layouts().layout), _layouts().layout[0])
        self._gathered = {
            whole: {name.removeprefix(f"{whole}_"): name for name in names if name.startswith(f"{whole}_")}
            for whole in layout.gather
            if whole not in names and any(name.startswith(f"{whole}_") for name in names)
        }
        self._by_spelling |= {whole: whole for whole in self._gathered}

        paths = {field: [field] for field in fields} | _layouts().common
        # An empty list in a layout switches the common places off.
        paths |= {part: own and own + paths.get(part, []) for part, own in layout.paths.items()}
        paths["contexts"] = paths["contexts"] + list(filter(_NUMBERED_CONTEXT.fullmatch, names))
        own_answer = not chosen.keys().isdisjoint(("text", "json", "messages"))
        paths |= ({"text": []} if "json" in chosen else {}) | {part: [path] for part, path in chosen.items()}
        places = {part: list(filter(None, map(self._place, each))) for part, each in paths.items()}
        self.places = {part: found for part, found in places.items() if found}
        self.answer_columns = [] if own_answer or not layout.each else self._matching(layout.each)
        self.has_answer = bool(self.answer_columns or layout.sparse or self.places.keys() & {"text", "json"})
        self.fields = [part for part in self.places if part not in PARTS]
        self._skip = {} if own_answer else {key: it for key, it in layout.skip.items() if key in names}

    @cached_property
    def part_count(self) -> int:
        """How many parts there are, or 0 if none of them can hold an answer."""
        may_be_chat = "messages" in self.places or (self.layout.prompt_may_be_chat and "prompt" in self.places)
        return len(self.places) + len(self.answer_columns) if self.has_answer or may_be_chat else 0

    def check_names_differ(self) -> None:
        for places in self.places.values():
            for column, _ in places:
                if f"{column}{REPEAT}2" in self._names:
                    raise InputError(f"two columns are named {column!r}")

    def is_no_call(self, cells: Mapping[str, Any]) -> bool:
        return bool(self._skip) and any(scalar_in(cells[key]) in values for key, values in self._skip.items())

    def values(self, cells: dict[str, Any]) -> dict[str, list[Any]]:
        """For each part, what its places hold, without the blanks."""
        for whole, keys in self._gathered.items():
            cells[whole] = {key: cells[name] for key, name in keys.items() if not is_blank(cells[name])} or None
        if self.layout.quoted:
            cells = {name: scalar_in(cell) for name, cell in cells.items()}
        found: dict[str, list[Any]] = {}
        for part, places in self.places.items():
            for column, steps in places:
                if not is_blank(value := follow(cells[column], steps) if steps else cells[column]):
                    found.setdefault(part, []).append(value)
        return found

    def _fits(self, layout: Layout) -> bool:
        if layout.each:
            return bool(self._matching(layout.each))
        return any(all(loosely(name) in self._by_spelling for name in names) for names in layout.has)

    def _matching(self, pattern: str) -> list[str]:
        return [name for name in self._names if re.fullmatch(pattern, name, re.DOTALL)]

    def _place(self, path: str) -> tuple[str, Steps] | None:
        """The column, whose own name may hold dots, and the steps inside its cell."""
        steps = steps_of(path)
        for taken in range(len(steps), 0, -1):
            start = ".".join(steps[:taken])
            if column := start if start in self._names else self._by_spelling.get(loosely(start)):
                return column, steps[taken:]
        return None
