"""What `evaluate` and `calibrate` share."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from evalproc.config import load_settings, located
from evalproc.config.judges import JudgeSettings
from evalproc.config.mistakes import Mistake
from evalproc.rules.planner import Planner
from evalproc.rules.samples import sample_call
from evalproc.rules.selection import Selection
from evalproc.support.errors import InputError
from evalproc.support.logs import configure_logging

KEYLESS = "local"

FieldsOption = Annotated[
    tuple[str, ...],
    Parameter(
        name="--field",
        negative="",
        show_default=False,
        help="NAME=VALUE, such as service=shop: what the rules see on rows that have no such column.",
    ),
]


def planner_with(config: Path | None, judges: Sequence[str]) -> Planner:
    """`local` stands for the keyless judge, unless the config has a judge of that name."""
    settings = load_settings(config)
    configure_logging("warning")
    if KEYLESS in judges and KEYLESS not in settings.judges:
        more = settings.judges | {KEYLESS: JudgeSettings(provider="local")}
        settings = settings.model_copy(update={"judges": more})
    with located(config):
        return Planner(settings)


def select(planner: Planner, evaluators: Sequence[str], judge: str | None) -> Selection:
    with placed(None):
        return Selection(planner, "offline", evaluators, judge)


@contextmanager
def placed(config: Path | None) -> Iterator[None]:
    """Once the config has compiled, a mistake is a judge's missing key, or else lies in the command's options."""
    with located(config):
        try:
            yield
        except Mistake as mistake:
            if mistake.path[:1] == ("judges",):
                raise
            raise InputError(mistake.problem) from None


def listed(values: Sequence[str]) -> list[str]:
    """An option may be repeated, or hold several names with commas between them."""
    return list(dict.fromkeys(name.strip() for value in values for name in value.split(",") if name.strip()))


def parse_fields(pairs: Sequence[str]) -> dict[str, str]:
    if any("=" not in pair for pair in pairs):
        raise InputError("--field takes NAME=VALUE, such as service=shop")
    fields = dict(pair.split("=", 1) for pair in pairs)
    sample_call(fields, ("--field",))
    return fields


@contextmanager
def progress(total: Callable[[], int], *, shown: bool = True) -> Iterator[Callable[[], None]]:
    """Gives the function that counts one answer. The bar is drawn only on a terminal."""
    if not (shown and sys.stderr.isatty()):
        yield lambda: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Judging", total=total() or None)
        yield lambda: bar.update(task, advance=1, total=total())
