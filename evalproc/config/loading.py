"""From a file and the environment to Settings, or to a message that points at the line."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, get_args, get_origin

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails
from pydantic_settings import BaseSettings, EnvSettingsSource, SettingsConfigDict, SettingsError

from evalproc.config.document import Document
from evalproc.config.mistakes import KeyPath, Mistake
from evalproc.config.settings import Settings
from evalproc.support.errors import InputError

DEFAULT_FILE = Path("evalproc.yaml")
_PREFIX = "EVALPROC_"
_PLAINER = {
    "missing": "this key is required",
    "model_type": "expected keys and values here",
    "dict_type": "expected keys and values here",
    "tuple_type": "expected a list here, as [a, b] or one `- item` to a line",
    "string_type": "expected text here; if it starts with { or [, put it in quotes",
}


class _Environment(BaseSettings, Settings):
    model_config = SettingsConfigDict(env_prefix=_PREFIX, env_nested_delimiter="__", defer_build=True)


def config_file(path: Path | None) -> Path | None:
    return path or (DEFAULT_FILE if DEFAULT_FILE.is_file() else None)


def load_settings(path: Path | None) -> Settings:
    """Reads `path`, or else evalproc.yaml if there is one. `EVALPROC_*` variables override it."""
    path = config_file(path)
    document = Document(path) if path else None
    written = (document.data if document else None) or {}
    if not isinstance(written, dict):
        raise InputError(f"{path}:1: expected keys and values, such as `rules:`")
    try:
        overrides = EnvSettingsSource(_Environment)()
    except SettingsError as error:
        raise InputError(f"an {_PREFIX} variable does not hold valid JSON: {error}") from None
    # Top-level keys that start with `x-` only hold anchors.
    data = _merged({key: value for key, value in written.items() if not key.startswith("x-")}, overrides)
    try:
        return Settings.model_validate(data, context={"folder": path.absolute().parent if path else Path()})
    except ValidationError as error:
        raise InputError("\n".join(_place(mistake, document) for mistake in _mistakes(error))) from None


@contextmanager
def located(path: Path | None) -> Iterator[None]:
    """Gives file and line to a Mistake that is found after loading."""
    try:
        yield
    except Mistake as mistake:
        path = config_file(path)
        raise InputError(_place(mistake, Document(path) if path else None)) from None


def _merged(base: Any, overrides: Any) -> Any:
    if not (isinstance(base, dict) and isinstance(overrides, dict)):
        return overrides
    return base | {key: _merged(base.get(key), value) for key, value in overrides.items()}


def _place(mistake: Mistake, document: Document | None) -> str:
    variable = _PREFIX + "__".join(map(str, mistake.path)).upper()
    if variable in os.environ:
        return f"{variable}: {mistake}"
    return document.place(mistake) if document else str(mistake)


def _mistakes(error: ValidationError) -> list[Mistake]:
    found: dict[KeyPath, Mistake] = {}
    for details in error.errors():
        mistake = _mistake(details)
        # Each member of a union complains, and a list complains about its bad items: the deepest is the cause.
        if not any(path[: len(mistake.path)] == mistake.path for path in found):
            found[mistake.path] = mistake
    return list(found.values())


def _mistake(details: ErrorDetails) -> Mistake:
    path, siblings = _keys(details["loc"])
    context = details.get("ctx", {})
    if details["type"] == "extra_forbidden":
        return Mistake.unknown(path, "key", str(path[-1]), siblings)
    if details["type"] == "literal_error" and isinstance(details["input"], str):
        return Mistake.unknown(path, "value", details["input"], context["expected"].split("'")[1::2])
    if isinstance(cause := context.get("error"), Mistake):
        return Mistake((*path, *cause.path), cause.problem)
    message = str(cause) if cause else _PLAINER.get(details["type"], details["msg"])
    return Mistake(path, message.replace("Input should", "should"))


def _keys(location: KeyPath) -> tuple[KeyPath, list[str]]:
    """The location without pydantic's names for union members, and the keys that are valid beside its last."""
    path: list[str | int] = []
    siblings: list[str] = []
    annotation: Any = Settings
    for step in location:
        section = _section_in(annotation)
        if isinstance(step, str) and ("[" in step or step in {section and section.__name__, "str", "bool"}):
            continue
        path.append(step)
        if section:
            fields = {field.alias or name: field for name, field in section.model_fields.items()}
            siblings = list(fields)
            annotation = fields[step].annotation if isinstance(step, str) and step in fields else None
        else:
            annotation = next(filter(_section_in, get_args(annotation)), None)
    return tuple(path), siblings


def _section_in(annotation: Any) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    if get_origin(annotation) in (dict, tuple, list):
        return None
    return next(filter(None, map(_section_in, get_args(annotation))), None)
