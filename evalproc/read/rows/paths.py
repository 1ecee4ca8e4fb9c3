"""Places inside a row, such as `response.choices.0.text`."""

import re
from functools import lru_cache
from typing import Any

from msgspec import DecodeError, json

from evalproc.read.messages.loose_json import parse

Steps = tuple[str, ...]

_OPENS_A_STRUCTURE = re.compile(r"\s*+[\[{]")
_INDEX = re.compile(r"-?\d{1,9}")


@lru_cache(4096)
def loosely(name: str) -> str:
    """The same for `actual_output`, `Actual Output` and `actualOutput`."""
    return re.sub(r"[\s_-]+", "", name).lower()


def steps_of(path: str) -> Steps:
    return tuple(re.sub(r"\[(-?\d+)\]", r".\1", path.strip()).removeprefix("$.").split("."))


def follow(value: Any, steps: Steps) -> Any:
    """What lies there, or None. A key may hold dots, and text on the way may hold JSON."""
    if not steps:
        return value
    value = decoded(scalar_in(value))
    if isinstance(value, list) and _INDEX.fullmatch(steps[0]) and -len(value) <= int(steps[0]) < len(value):
        return follow(value[int(steps[0])], steps[1:])
    if isinstance(value, dict):
        for taken in range(len(steps), 0, -1):
            wanted = ".".join(steps[:taken])
            key = wanted if wanted in value else next((it for it in value if loosely(it) == loosely(wanted)), None)
            if key is not None:
                return follow(value[key], steps[taken:])
    return None


def decoded(cell: Any) -> Any:
    """The list or object that a cell holds as JSON or as Python prints it, or else the cell."""
    structure = _structure_in(cell) if isinstance(cell, str) and _OPENS_A_STRUCTURE.match(cell) else None
    return cell if structure is None else structure


@lru_cache(8)  # a layout tries many paths into one cell
def _structure_in(text: str) -> Any:
    value, was_cut = parse(text.strip())
    return None if was_cut or isinstance(value, str) else value


def scalar_in(cell: Any) -> Any:
    """The string or null that a cell holds as JSON, or else the cell."""
    if isinstance(cell, str) and cell.startswith('"'):
        try:
            return json.decode(cell, type=str)
        except DecodeError:
            pass
    return None if cell == "null" else cell


def is_blank(cell: Any) -> bool:
    return not cell.strip() if isinstance(cell, str) else cell is None or cell != cell  # NaN
