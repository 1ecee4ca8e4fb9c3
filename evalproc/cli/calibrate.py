"""`evalproc calibrate`"""

import sys
from collections import Counter
from pathlib import Path
from typing import Annotated

import uvloop
from cyclopts import Parameter

from evalproc.cli import batch_options as options
from evalproc.cli.batch_options import ColumnsOption, FieldsOption
from evalproc.cli.batch_setup import blaming_the_options, planner_with, select
from evalproc.cli.options import ConfigOption, JsonOption, Repeatable, check_writable
from evalproc.cli.output import print_json, print_table, progress
from evalproc.config import config_file, located
from evalproc.evaluators.examples import key_of
from evalproc.offline import side_by_side
from evalproc.offline.calibration import Trial, cascades, run_trials
from evalproc.offline.inputs import Dataset
from evalproc.read.rows import Row
from evalproc.rules.planner import Planner
from evalproc.support.errors import InputError
from evalproc.support.terminal import one_line

_Judges = Annotated[Repeatable, Parameter(consume_multiple=True)]
_LEFT_OUT = {
    "unlabelled": "with no label",
    "labelled_for_others": "labelled for another evaluator",
    "examples": "shown to the judge as examples",
}


def calibrate(
    file: Path,
    /,
    *,
    evaluator: Repeatable,
    config: ConfigOption = None,
    judge: _Judges = (),
    keep: str = "90%",
    column: ColumnsOption = (),
    field: FieldsOption = (),
    html: Path | None = None,
    json: JsonOption = False,
) -> None:
    """Hold judges and rubrics against labelled rows.

    Parameters
    ----------
    file
        A data set as for `evaluate`, whose `label` is true where the problem is present.
    evaluator
        The problem that the labels are about. Repeat it to compare rubrics for that problem.
    judge
        Judges of the config, or `local` for the word checks, to compare. By default the evaluator's own.
    keep
        With a cheap and a strong judge: the share of the strong one's flags that the proposed cascade keeps.
    html
        Also write a report with plots to this file.
    """
    kept_share = options.parse_share(keep, "--keep")
    check_writable(html, "--html", file, config_file(config))
    options.refuse_pipes([file])
    judges = options.listed(judge)
    planner = planner_with(config, judges)
    trials = _trials(planner, options.listed(evaluator), judges)
    dataset = Dataset(file, planner, options.parse_columns(column), options.parse_fields(field))
    sorter = _Sorter(trials, planner)
    kinds = Counter(sorter.kind(row) for row in dataset.checked())
    left_out = "; ".join(f"{kinds[kind]:,} {words} left out" for kind, words in _LEFT_OUT.items() if kinds[kind])
    if not (total := kinds["bad"] + kinds["clean"]):
        advice = (
            f" ({left_out})" if kinds.keys() - {"unlabelled"} else ": true where the problem is present, else false"
        )
        raise InputError(f"{file}: no row has a `label` for {trials[0].evaluator.id}{advice}")

    with located(config), blaming_the_options(), progress(lambda: total) as count:
        uvloop.run(run_trials(trials, (row for row in dataset if sorter.kind(row) not in _LEFT_OUT), count))

    proposed = cascades(trials, kept_share)
    counted = f"{file.name}: {total:,} labelled rows, {kinds['bad']:,} with the problem"
    subtitle = f"{counted}; {left_out}" if left_out else counted
    if json:
        for trial in trials:
            print_json(side_by_side.as_json(trial, trials[0], proposed) | {kind: kinds[kind] for kind in _LEFT_OUT})
    else:
        _print(trials, subtitle)
    named = [f"Judged by {trial.judge}: {trial.description}." for trial in trials]
    for remark in (*dict.fromkeys(named), *side_by_side.remarks(trials), *side_by_side.conclusions(trials, proposed)):
        print(one_line(remark, 1000), file=sys.stderr if json else sys.stdout)
    if html:
        from evalproc.report.html.page import write_page

        write_page(html, side_by_side.page(trials, proposed, subtitle))
    if idle := [trial.name for trial in trials if not trial.tally.scores]:
        sys.stdout.flush()
        sys.exit(f"evalproc: no row was scored by {', '.join(idle)}")


class _Sorter:
    """Says what kind each row is. Every trial gets the same rows, so one evaluator's example is left out for all."""

    def __init__(self, trials: list[Trial], planner: Planner) -> None:
        self._catalogue = planner.rulebook.catalogue
        self._examples = {example.key for trial in trials for example in trial.evaluator.examples}
        ids = {name for trial in trials for name in (trial.evaluator.id, trial.evaluator.replaces) if name}
        copies = {name for name, entry in self._catalogue.entries.items() if entry.evaluator.replaces in ids}
        self._same_problem = {"", *ids, *copies}

    def kind(self, row: Row) -> str:
        if row.has_problem is None:
            return "unlabelled"
        if row.evaluator and self._catalogue.canonical(row.evaluator) not in self._same_problem:
            return "labelled_for_others"
        if self._examples and key_of(row.content) in self._examples:
            return "examples"
        return "bad" if row.has_problem else "clean"


def _trials(planner: Planner, evaluators: list[str], judges: list[str]) -> list[Trial]:
    if not evaluators:
        raise InputError("--evaluator takes an evaluator's id, such as hallucination")
    select(planner, evaluators, None)  # an unknown evaluator is told before its judge is looked up
    catalogue = planner.rulebook.catalogue
    ids = list(dict.fromkeys(map(catalogue.canonical, evaluators)))
    trials = []
    for evaluator in ids:
        for judge in judges or [catalogue.entries[evaluator].judge or planner.settings.default_judge]:
            name = judge if len(ids) == 1 else f"{evaluator} by {judge}" if len(judges) > 1 else evaluator
            trials.append(Trial(select(planner, [evaluator], judge), evaluator, name))
    return trials


def _print(trials: list[Trial], subtitle: str) -> None:
    print(one_line(subtitle, 1000))
    print_table(
        [f"{trials[0].evaluator.id} (95% intervals)", *(trial.name for trial in trials)],
        [
            [name, *(f"{figure} ({note})" if note else figure for figure, note in cells)]
            for name, cells in side_by_side.table(trials).items()
        ],
    )
    for trial in trials:
        rows = [
            [
                one_line(str(row.id), 70),
                "missed" if row.label else "false alarm",
                f"{row.score:.2f}",
                one_line(row.text, 100),
            ]
            for row in trial.disagreements
        ]
        if rows:
            print_table(["Id", "Kind", "Score", "Answer"], rows, f"Worst disagreements of {trial.name}")
