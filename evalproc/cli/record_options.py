"""Options of the commands that sum up records."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from evalproc.support.errors import InputError

SinceOption = Annotated[
    str | None,
    Parameter(help="Only calls from this time on: 2027-01-31, 2027-01-31T14:30 (UTC), or 2h for 2 hours ago."),
]
UntilOption = Annotated[str | None, Parameter(help="Only calls before this time.")]
HtmlOption = Annotated[Path | None, Parameter(help="Also write the result to this file, as one self-contained page.")]


def exported_file(config: Path | None) -> Path:
    from evalproc.config import load_settings

    if file := load_settings(config).export.file:
        return file
    raise InputError("name a file of records, or set `export.file` in the config")
