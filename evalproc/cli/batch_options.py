"""Options that the commands on data sets share."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter
from pydantic import TypeAdapter, ValidationError

from evalproc.config import load_settings, located
from evalproc.config.base import Fraction
from evalproc.config.judges import JudgeSettings
from evalproc.config.mistakes import Mistake
from evalproc.config.rules import RuleSettings
from evalproc.model import WHOLES
from evalproc.read.rows import PARTS
from evalproc.rules.fields import FIELDS
from evalproc.rules.planner import Planner
from evalproc.rules.samples import sample_call
from evalproc.rules.selection import Selection
from evalproc.support.errors import InputError
from evalproc.support.logs import configure_logging

KEYLESS = "local"
_OTHER_NAMES = {"answer": "text", "context": "contexts"}

FieldsOption = Annotated[
    tuple[str, ...],
    Parameter(
        name="--field",
        negative="",
        show_default=False,
        help="NAME=VALUE, such as service=shop: what the rules see on rows that have no such column.",
    ),
]
ColumnsOption = Annotated[
    tuple[str, ...],
    Parameter(
        name="--column",
        negative="",
        show_default=False,
        help="PART=PATH, such as text=result.reply: where rows keep their text, prompt, messages, contexts, "
        "expected, id or label. json=PATH judges an object as JSON.",
    ),
]


def planner_with(config: Path | None, judges: Sequence[str], for_spans: Sequence[str] = ()) -> Planner:
    """`local` stands for the word checks, unless the config has a judge of that name.

    Runs and conversations are built from spans only for a rule, so evaluators `for_spans` get one if they need it.
    """
    settings = load_settings(config)
    configure_logging("warning")
    if KEYLESS in judges and KEYLESS not in settings.judges:
        more = settings.judges | {KEYLESS: JudgeSettings(provider="local")}
        settings = settings.model_copy(update={"judges": more})
    with located(config):
        planner = Planner(settings)
    if (rules := _with_rules_for(planner, for_spans, next(filter(None, judges), None))) is None:
        return planner
    with placed(None):
        return Planner(settings.model_copy(update={"rules": rules}))


def _with_rules_for(planner: Planner, evaluators: Sequence[str], judge: str | None) -> list[RuleSettings] | None:
    """The rules, and copies for the targets that they lack, so that the same traffic goes to the same judges."""
    rulebook, entries = planner.rulebook, planner.rulebook.catalogue.entries
    written = planner.settings.rules
    rules = [*written, *(RuleSettings(name=rule.name) for rule in rulebook.rules[len(written) :])]
    selecting = {rule.name: source for rule, source in zip(rulebook.rules, rules, strict=True) if rule.assignments}
    originals = {name: rule for name, rule in selecting.items() if rule.target not in WHOLES} or selecting
    known = [entries[name].evaluator for name in map(rulebook.catalogue.canonical, evaluators) if name in entries]
    copies = [
        rule.model_copy(
            update={"name": f"{name}-{target}", "target": target, "evaluators": ids, "judge": judge or rule.judge}
        )
        for target in WHOLES
        if target not in rulebook.targets and (ids := tuple(each.id for each in known if each.about == target))
        for name, rule in originals.items()
    ]
    return rules + copies if copies else None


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


def share(text: str, option: str) -> float:
    try:
        value: float = TypeAdapter(Fraction).validate_python(text)
    except ValidationError:
        raise InputError(f"{option} takes a share from 0 to 1, such as 0.9 or 90%") from None
    return value


def files(*paths: Path) -> list[Path]:
    """Data sets are read twice."""
    for path in paths:
        if path.exists() and not path.is_file():
            raise InputError(f"{path}: not a file; name each file, and save a pipe's output first")
    return list(paths)


def check_writable(path: Path | None, option: str, *inputs: Path | None) -> None:
    """Before any money is spent."""
    if path and (path.is_dir() or not path.absolute().parent.is_dir()):
        raise InputError(f"{path}: {option} takes a file in a folder that exists")
    if path and path.resolve() in [each.resolve() for each in inputs if each]:
        raise InputError(f"{path}: {option} would overwrite this input; name another file")


def parse_columns(pairs: Sequence[str]) -> dict[str, str]:
    columns = {}
    for pair in pairs:
        written, _, path = pair.partition("=")
        if not path.strip():
            raise InputError("--column takes PART=PATH, such as text=result.reply")
        part = _OTHER_NAMES.get(written.strip().lower(), written.strip())
        if part not in PARTS and part not in FIELDS and not part.startswith(("attributes.", "resource.")):
            raise Mistake.unknown(("--column",), "part", part, [*PARTS, *FIELDS])
        columns[part] = path
    return columns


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
