"""The shell of every HTML page: one file, light and dark, with no script and no request to anywhere.

A page is a Jinja2 template in its own package's `templates/` folder, and extends `page.html`. Every value is escaped.
The functions of `report.formats` are its filters, and `parts.html` has the pieces that pages share.
"""

from pathlib import Path
from typing import Any

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from evalproc.report import formats
from evalproc.support.errors import InputError
from evalproc.support.terminal import printable

_FILTERS = (formats.number, formats.percent, formats.percent_range, formats.severity, formats.usd, formats.when)


def environment(package: str = "evalproc.report.html") -> Environment:
    made = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader("evalproc.report.html")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    made.filters.update({each.__name__: each for each in _FILTERS})
    return made


def render(package: str, template: str, /, **values: Any) -> str:
    # A browser obeys the controls that reverse text, as a terminal does.
    return printable(environment(package).get_template(template).render(values))


def write_page(path: Path, page: str) -> None:
    """Raises InputError."""
    try:
        path.write_text(page, encoding="utf-8", errors="backslashreplace")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
