"""`evalproc calibrate`"""

import sys
from collections import Counter
from pathlib import Path
from typing import Annotated

import uvloop
from cyclopts import Parameter

from evalproc.cli.batch_options import FieldsOption, listed, parse_fields, placed, planner_with, progress, select
from evalproc.cli.options import ConfigOption, JsonOption
from evalproc.cli.output import print_json, print_table
from evalproc.offline import comparison
from evalproc.offline.calibration import Trial, run_trials
from evalproc.offline.datasets import read_dataset
from evalproc.rules.planner import Planner
from evalproc.support.errors import InputError
from evalproc.support.terminal import one_line


def calibrate(
    file: Path,
    /,
    *,
    evaluator: str,
    config: ConfigOption = None,
    judge: Annotated[tuple[str, ...], Parameter(negative="", show_default=False, consume_multiple=True)] = (),
    field: FieldsOption = (),
    html: Path | None = None,
    json: JsonOption = False,
) -> None:
    """Hold judges against labelled rows.

    Parameters
    ----------
    file
        A data set as for `evaluate`, whose `label` is true where the problem is present.
    evaluator
        The problem that the labels are about.
    judge
        Judges of the config, or `local` for the keyless one, to compare. By default the evaluator's own.
    html
        Also write a report with plots to this file.
    """
    planner = planner_with(config, listed(judge))
    trials = _trials(planner, evaluator, listed(judge))
    if html and (html.is_dir() or not html.absolute().parent.is_dir()):  # before any money is spent
        raise InputError(f"{html}: --html takes a file in a folder that exists")
    source = file, planner.rulebook.fields, parse_fields(field)
    labels = Counter(row.has_problem for row in read_dataset(*source))
    total = labels[True] + labels[False]
    if not total:
        raise InputError(f"{file}: no row has a `label`: true where the problem is present, and else false")

    with placed(config), progress(lambda: total) as count:
        uvloop.run(run_trials(trials, (row for row in read_dataset(*source) if row.label is not None), count))

    subtitle = f"{file.name}: {total:,} labelled rows, {labels[True]:,} with the problem"
    subtitle += f"; {labels[None]:,} with no label left out" if labels[None] else ""
    if json:
        for trial in trials:
            print_json(comparison.as_json(trial) | {"unlabelled": labels[None]})
    else:
        _print(trials, subtitle)
    for remark in comparison.remarks(trials):
        print(one_line(remark, 1000), file=sys.stderr if json else sys.stdout)
    if html:
        from evalproc.report.html.page import write_page

        write_page(html, comparison.page(trials, subtitle))
    if idle := [trial.judge for trial in trials if not trial.tally.scored]:
        sys.stdout.flush()
        sys.exit(f"evalproc: no row was scored by {', '.join(idle)}")


def _trials(planner: Planner, evaluator: str, judges: list[str]) -> list[Trial]:
    select(planner, [evaluator], None)  # an unknown evaluator is told before its judge is looked up
    catalogue = planner.rulebook.catalogue
    name = catalogue.canonical(evaluator)
    judges = judges or [catalogue.entries[name].judge or planner.settings.default_judge]
    return [Trial(select(planner, [name], judge), name) for judge in judges]


def _print(trials: list[Trial], subtitle: str) -> None:
    print(one_line(subtitle, 1000))
    print_table(
        [f"{trials[0].evaluator.id} (95% intervals)", *(trial.judge for trial in trials)],
        [
            [name, *(f"{figure} ({note})" if note else figure for figure, note in cells)]
            for name, cells in comparison.table(trials).items()
        ],
    )
    for trial in trials:
        rows = [
            [
                one_line(str(row.id), 40),
                "missed" if row.label else "false alarm",
                f"{row.score:.2f}",
                one_line(row.text, 100),
            ]
            for row in trial.disagreements
        ]
        if rows:
            print_table(["Id", "Kind", "Score", "Answer"], rows, f"Worst disagreements of {trial.judge}")
