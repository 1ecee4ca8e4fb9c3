"""Options that the commands share."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

ConfigOption = Annotated[
    Path | None,
    Parameter(name=["--config", "-c"], help="The config file. By default evalproc.yaml, if there is one."),
]
JsonOption = Annotated[
    bool, Parameter(name="--json", negative="", help="Write JSON Lines to standard output, and nothing else.")
]
