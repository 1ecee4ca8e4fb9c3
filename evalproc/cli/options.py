"""Options that the commands share."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from evalproc.support.errors import InputError
from evalproc.support.terminal import one_line

Flag = Annotated[bool, Parameter(negative="")]
Repeatable = Annotated[tuple[str, ...], Parameter(negative="", show_default=False)]
ConfigOption = Annotated[
    Path | None,
    Parameter(name=["--config", "-c"], help="The config file. By default evalproc.yaml, if there is one."),
]
JsonOption = Annotated[Flag, Parameter(name="--json", help="Write JSON Lines to standard output, and nothing else.")]


def parse_pairs(written: Iterable[str], option: str, form: str) -> Iterator[tuple[str, str]]:
    """Each `KEY=VALUE`, without the spaces around its parts. `form` is how a message describes one."""
    for pair in written:
        key, equals, value = (part.strip() for part in pair.partition("="))
        if not key or not equals:
            raise InputError(f"{option} takes {form}, not '{one_line(pair, 60)}'")
        yield key, value


def check_writable(path: Path | None, option: str, *inputs: Path | None) -> None:
    """Before any time or money is spent."""
    if path is None:
        return
    if path.is_dir() or not path.absolute().parent.is_dir():
        raise InputError(f"{path}: {option} takes a file in a folder that exists")
    if path.exists() and any(each.exists() and path.samefile(each) for each in filter(None, inputs)):
        raise InputError(f"{path}: {option} would overwrite this input; name another file")
