"""Where ground truth comes from: text, a file, a folder by key, or the call's own trace."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from evalproc.config.mistakes import KeyPath, Mistake
from evalproc.config.rules import ContextSettings
from evalproc.model import Call, Context
from evalproc.rules import operators
from evalproc.rules.conditions import ConditionGroup, compile_match, fingerprint, settled_key
from evalproc.rules.fields import getter, is_missing

MAX_FILE_SIZE = 2**20
RETRIEVAL = "retrieval"
NOTHING_FOUND = "The application searched its sources, and the search found nothing."

_CLUTTER = ("thumbs.db", "desktop.ini")


@dataclass(frozen=True, slots=True, eq=False)
class ContextSource:
    name: str
    condition: ConditionGroup
    find: Callable[[Call], Context | None]
    field: str | None = None  # the field that it reads, or RETRIEVAL
    fixed: tuple[Context, ...] = ()  # all that it can give, when that is known in advance
    settling_key: Callable[[Any], str | None] = lambda _: None  # a folder's: names the file for a value of `field`


def _documents(name: str, call: Call) -> Context | None:
    text = "\n\n".join(call.retrieved)
    if not text.strip():
        return Context(name, NOTHING_FOUND, retrieved=True) if call.searched else None
    return Context(name, text, retrieved=True)


# For evaluators that look at the documents themselves, in a rule that names no such context.
TRACE_DOCUMENTS = ContextSource(RETRIEVAL, ConditionGroup("all", ()), partial(_documents, RETRIEVAL), RETRIEVAL)


def compile_context(name: str, settings: ContextSettings) -> ContextSource:
    path = ("contexts", name)
    condition = compile_match(settings.match or {}, (*path, "match"))
    if settings.from_ == RETRIEVAL:
        return ContextSource(name, condition, partial(_documents, name), RETRIEVAL)
    if settings.from_ is not None:
        value_of = _origin(settings.from_, (*path, "from"))
        return ContextSource(name, condition, lambda call: _from_value(name, value_of(call)), settings.from_)
    if settings.dir is not None and settings.key is not None:
        return _folder_source(name, condition, settings.key, _read_folder(settings.dir, (*path, "dir")))
    context = Context(name, _read(settings.file, (*path, "file")) if settings.file else settings.text or "")
    return ContextSource(name, condition, lambda _: context, fixed=(context,))


def _folder_source(name: str, condition: ConditionGroup, field: str, texts: Mapping[str, str]) -> ContextSource:
    """Read up front and looked up by name, so that an attribute's value never becomes a path."""
    value_of = getter(field, ("contexts", name, "key"))
    by_value = {value: Context(name, text) for value, text in texts.items()}
    keys = {value: fingerprint(f"context {name} {value}") for value in texts}
    by_key = {keys[value]: context for value, context in by_value.items()}

    def find(call: Call) -> Context | None:
        value = value_of(call)
        for entry in call.settled:  # the value was masked while the call waited
            if (key := entry.partition(" ")[0]) in by_key and entry == settled_key(key, value):
                return by_key[key]
        return None if is_missing(value) else by_value.get(operators.text(value))

    return ContextSource(
        name, condition, find, field, (*by_value.values(),), lambda value: keys.get(operators.text(value))
    )


def resolve(sources: Iterable[ContextSource], call: Call) -> tuple[tuple[Context, ...], tuple[str, ...]]:
    """The contexts, and the names of those without which an answer cannot fairly be checked."""
    found = {source: source.find(call) for source in sources}
    contexts = tuple([context for context in found.values() if context])
    # A folder need not have a file for every key, as long as some other ground truth is there.
    missing = [
        source.name
        for source, context in found.items()
        if not context and not (source.fixed and contexts) and source is not TRACE_DOCUMENTS
    ]
    return contexts, tuple(missing)


def _origin(field: str, path: KeyPath) -> Callable[[Call], Any]:
    if "." not in field:
        raise Mistake.unknown(path, "source", field, [RETRIEVAL, "attributes.KEY"])
    return getter(field, path)


def _from_value(name: str, value: Any) -> Context | None:
    if value in ([], "[]"):  # a list of passages
        return Context(name, NOTHING_FOUND)
    if is_missing(value):
        return None
    passages = value if isinstance(value, list | tuple) else [value]
    text = "\n\n".join(item if isinstance(item, str) else msgspec.json.encode(item).decode() for item in passages)
    return None if text.strip() in ("", "{}") else Context(name, text)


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
