"""Options that the commands share."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from evalproc.support.errors import InputError

Flag = Annotated[bool, Parameter(negative="")]
Repeatable = Annotated[tuple[str, ...], Parameter(negative="", show_default=False)]
ConfigOption = Annotated[
    Path | None,
    Parameter(name=["--config", "-c"], help="The config file. By default evalproc.yaml, if there is one."),
]
JsonOption = Annotated[Flag, Parameter(name="--json", help="Write JSON Lines to standard output, and nothing else.")]


def check_writable(path: Path | None, option: str, *inputs: Path | None) -> None:
    """Before any time or money is spent."""
    if path is None:
        return
    if path.is_dir() or not path.absolute().parent.is_dir():
        raise InputError(f"{path}: {option} takes a file in a folder that exists")
    if path.exists() and any(each.exists() and path.samefile(each) for each in filter(None, inputs)):
        raise InputError(f"{path}: {option} would overwrite this input; name another file")
