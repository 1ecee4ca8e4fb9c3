"""The files that a config is compiled from, so that an edit to one is noticed."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from evalproc.config import Settings
from evalproc.rules.contexts import folder_files

Fingerprint = dict[Path, tuple[int, int, int]]


def fingerprint(files: Iterable[Path]) -> Fingerprint:
    states = {}
    for file in files:
        with suppress(OSError):
            status = file.stat()
            states[file] = (status.st_ino, status.st_size, status.st_mtime_ns)
    return states


def named_files(settings: Settings) -> list[Path]:
    files = [context.file for context in settings.contexts.values()]
    files += [evaluator.examples for evaluator in settings.evaluators.values()]
    for check in filter(None, (evaluator.check for evaluator in settings.evaluators.values())):
        files.append(check.json_schema)
        if check.python:
            files.append(check.folder / f"{check.python.partition(':')[0].removesuffix('.py')}.py")
    for context in settings.contexts.values():
        if context.dir:
            with suppress(OSError):
                files += folder_files(context.dir)
    return [file for file in files if isinstance(file, Path)]
