"""A mistake in the config, placed by its keys. The loader turns the keys into a line."""

from collections.abc import Iterable
from typing import Self

from evalproc.support.errors import InputError
from evalproc.support.spelling import unknown_name

KeyPath = tuple[str | int, ...]


class Mistake(InputError):
    def __init__(self, path: KeyPath, problem: str) -> None:
        key = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in path).lstrip(".")
        super().__init__(f"{key}: {problem}" if key else problem)
        self.path = path
        self.problem = problem

    @classmethod
    def unknown(cls, path: KeyPath, kind: str, given: str, valid: Iterable[str]) -> Self:
        return cls(path, unknown_name(kind, given, valid))
