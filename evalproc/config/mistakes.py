"""A mistake in the config, placed by its keys. The loader turns the keys into a line."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Self

from evalproc.support.errors import InputError

KeyPath = tuple[str | int, ...]


class Mistake(InputError):
    def __init__(self, path: KeyPath, problem: str) -> None:
        key = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in path).lstrip(".")
        super().__init__(f"{key}: {problem}" if key else problem)
        self.path = path
        self.problem = problem

    @classmethod
    def unknown(cls, path: KeyPath, kind: str, given: str, valid: Iterable[str]) -> Self:
        names = {name.lower(): name for name in valid}
        if nearest := get_close_matches(given.lower(), names, n=1):
            advice = f"did you mean '{names[nearest[0]]}'?"
        else:
            advice = f"choose from: {', '.join(names.values())}" if names else "none is defined"
        return cls(path, f"unknown {kind} {given!r}; {advice}")
