"""The shell of every HTML page: one file, light and dark, with no script and no request to anywhere.

A page is a Jinja2 template in its own package's `templates/` folder:

    {% extends "page.html" %}
    {% from "parts.html" import tile %}
    {% block title %}Calibration{% endblock %}
    {% block subtitle %}{{ rows | number }} rows{% endblock %}
    {% block content %}
      <div class="tiles">{{ tile("Recall", recall | percent, "41 of 50") }}</div>
      <div class="pair"><section class="card"><h3>ROC</h3>{{ roc }}</section></div>
    {% endblock %}

    write_page(path, render("evalproc.evals", "calibration.html", rows=200, recall=0.82, roc=lines(...)))

Every value is escaped. The filters `number`, `percent` and `usd` are those of `evalproc.html.formats`.
Classes: `tiles`, `pair` (two columns), `card`, `scroll` (around a wide table), `number` (a cell), `muted`,
`good`, `bad`, `warn` and `badge`.
"""

from pathlib import Path
from typing import Any

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from evalproc.report.html import formats
from evalproc.support.errors import InputError
from evalproc.support.terminal import printable


def environment(package: str = "evalproc.report.html") -> Environment:
    made = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader("evalproc.report.html")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    made.filters.update(number=formats.number, percent=formats.percent, usd=formats.usd)
    return made


def render(package: str, template: str, /, **values: Any) -> str:
    # A browser obeys the controls that reverse text, as a terminal does.
    return printable(environment(package).get_template(template).render(values))


def write_page(path: Path, page: str) -> None:
    try:
        path.write_text(page, encoding="utf-8", errors="backslashreplace")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
