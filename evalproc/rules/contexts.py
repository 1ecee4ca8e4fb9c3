"""Where ground truth comes from: text, a file, a folder by key, or the call's own trace."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from evalproc.config.mistakes import KeyPath, Mistake
from evalproc.config.rules import ContextSettings
from evalproc.model import Call, Context
from evalproc.rules import operators
from evalproc.rules.conditions import Group, compile_match
from evalproc.rules.fields import getter, is_missing

MAX_FILE_SIZE = 2**20
RETRIEVAL = "retrieval"

_CLUTTER = ("thumbs.db", "desktop.ini")


@dataclass(frozen=True, slots=True, eq=False)
class ContextSource:
    name: str
    condition: Group
    find: Callable[[Call], Context | None]
    field: str | None = None  # the field that it reads, or RETRIEVAL
    fixed: tuple[Context, ...] = ()  # all that it can give, when that is known in advance


def compile_context(name: str, settings: ContextSettings) -> ContextSource:
    path = ("contexts", name)
    condition = compile_match(settings.match or {}, (*path, "match"))
    if settings.from_ is not None:
        value_of = _origin(settings.from_, (*path, "from"))
        return ContextSource(name, condition, lambda call: _from_value(name, value_of(call)), settings.from_)
    if settings.dir is not None and settings.key is not None:
        key_of = getter(settings.key, (*path, "key"))
        # Read up front and looked up by name, so that an attribute's value never becomes a path.
        by_key = {key: Context(name, text) for key, text in _read_folder(settings.dir, (*path, "dir")).items()}
        return ContextSource(
            name,
            condition,
            lambda call: by_key.get(operators.text(key_of(call))),
            settings.key,
            (*by_key.values(),),
        )
    context = Context(name, _read(settings.file, (*path, "file")) if settings.file else settings.text or "")
    return ContextSource(name, condition, lambda _: context, fixed=(context,))


def resolve(sources: Iterable[ContextSource], call: Call) -> tuple[tuple[Context, ...], tuple[str, ...]]:
    """The contexts, and the names of those without which an answer cannot fairly be checked."""
    found = {source: source.find(call) for source in sources}
    contexts = tuple([context for context in found.values() if context])
    # A folder need not have a file for every key, as long as some other ground truth is there.
    missing = [source.name for source, context in found.items() if not context and not (source.fixed and contexts)]
    return contexts, tuple(missing)


def _origin(field: str, path: KeyPath) -> Callable[[Call], Any]:
    if field == RETRIEVAL:
        return lambda call: list(call.retrieved)
    if "." not in field:
        raise Mistake.unknown(path, "source", field, [RETRIEVAL, "attributes.KEY"])
    return getter(field, path)


def _from_value(name: str, value: Any) -> Context | None:
    if is_missing(value):
        return None
    passages = value if isinstance(value, list | tuple) else [value]
    text = "\n\n".join(item if isinstance(item, str) else msgspec.json.encode(item).decode() for item in passages)
    return None if text.strip() in ("", "[]", "{}") else Context(name, text)


def _read(file: Path, path: KeyPath) -> str:
    try:
        if file.stat().st_size > MAX_FILE_SIZE:
            raise Mistake(path, f"{file} is larger than {MAX_FILE_SIZE // 2**20} MiB")
        text = file.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise Mistake(path, f"{file}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise Mistake(path, f"{file} is not UTF-8 text; save it as UTF-8") from None
    if not text.strip():
        raise Mistake(path, f"{file} is empty")
    return text


def folder_files(folder: Path) -> list[Path]:
    """Without hidden files, editors' backups, and the links through which Kubernetes swaps a ConfigMap."""
    return sorted(
        file
        for file in folder.iterdir()
        if file.is_file() and file.name[0] != "." and file.name[-1] != "~" and file.name.lower() not in _CLUTTER
    )


def _read_folder(folder: Path, path: KeyPath) -> dict[str, str]:
    try:
        files = folder_files(folder)
    except OSError as error:
        raise Mistake(path, f"{folder}: {error.strerror}") from None
    texts: dict[str, str] = {}
    for file in files:
        if file.stem in texts:
            raise Mistake(path, f"{folder} has two files for {file.stem!r}")
        texts[file.stem] = _read(file, path)
    return texts
