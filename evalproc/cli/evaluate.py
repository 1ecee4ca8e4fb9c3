"""`evalproc evaluate`"""

import sys
from collections import defaultdict
from contextlib import AsyncExitStack, aclosing, suppress
from pathlib import Path
from typing import Annotated, Any

import msgspec
import uvloop
from cyclopts import Parameter
from pydantic import TypeAdapter, ValidationError

from evalproc.cli.batch_options import FieldsOption, listed, parse_fields, placed, planner_with, progress, select
from evalproc.cli.options import ConfigOption, JsonOption
from evalproc.cli.output import print_json, print_table
from evalproc.config.base import Fraction
from evalproc.emit import fields
from evalproc.emit.immediate import emitting, evaluation_by, judge_now, reachable_judges, tell_apart
from evalproc.emit.record import Record
from evalproc.emit.sinks import open_sinks
from evalproc.emit.sinks.protocol import SinkDown, SinkRejected
from evalproc.model import Job, Skip
from evalproc.offline.batch import in_order
from evalproc.offline.datasets import Row
from evalproc.offline.inputs import Inputs
from evalproc.offline.tally import Tally
from evalproc.report.html.formats import number, percent, usd
from evalproc.rules.selection import Selection
from evalproc.support.errors import InputError
from evalproc.support.terminal import one_line

FAILURES_SHOWN = 20
EXPORT_PATIENCE = 20.0

_LABELS = {"Passed": "pass", "Failed": "fail", "Not applicable": "not_applicable", "Errors": "error"}


def evaluate(
    file: Path,
    /,
    *more_files: Path,
    config: ConfigOption = None,
    evaluator: Annotated[tuple[str, ...], Parameter(negative="", show_default=False)] = (),
    judge: str | None = None,
    field: FieldsOption = (),
    sample: bool = True,
    fail_under: str | None = None,
    export: Annotated[bool, Parameter(negative="")] = False,
    json: JsonOption = False,
) -> None:
    """Judge OTLP files or a data set.

    Parameters
    ----------
    file
        OTLP, or a data set as JSON Lines, JSON or CSV with `text` and optionally `prompt`, `contexts` and `id`.
    more_files
        Give traces and their logs together.
    evaluator
        In place of those that the config chooses. May be repeated.
    judge
        A judge of the config, or `local` for the keyless one, for every evaluator.
    sample
        Whether spans are sampled at their rules' rates, as in the service. Rows never are.
    fail_under
        Exit with 1 if the pass rate is lower (0.9 or 90%), an evaluation ends in an error, or nothing is scored.
    export
        Also send the records where the config's `export` says.
    """
    least = None if fail_under is None else _rate(fail_under)
    planner = planner_with(config, [judge or ""])
    selection = select(planner, listed(evaluator), judge)
    run = _Run(Inputs([file, *more_files], planner, parse_fields(field)), selection, json=json)
    try:
        with placed(config):
            uvloop.run(run.judge_all(sample=sample, export=export))
    except (SinkDown, SinkRejected) as error:
        sys.exit(f"evalproc: stopped after {run.answers:,} answers, as records could not be exported: {error}")
    except BrokenPipeError:
        if least is None:
            raise
        sys.exit("evalproc: the output was closed before all was judged, so the gate cannot pass")
    with suppress(BrokenPipeError):
        run.sum_up()
        sys.stdout.flush()
    if problem := _gate(run.overall, least):
        sys.exit(f"evalproc: {problem}")


class _Run:
    def __init__(self, inputs: Inputs, selection: Selection, *, json: bool) -> None:
        self.answers = 0
        self.overall = Tally()
        self._inputs = inputs
        self._selection = selection
        self._json = json
        self._by_evaluator: defaultdict[str, Tally] = defaultdict(Tally)
        self._failures: list[list[str]] = []

    async def judge_all(self, *, sample: bool, export: bool) -> None:
        inputs, chosen = self._inputs, self._selection.judge
        settings = self._selection.planner.settings
        async with AsyncExitStack() as stack:
            judges = reachable_judges(settings, [chosen]) if chosen else settings.judges
            evaluation = await stack.enter_async_context(aclosing(evaluation_by(settings, judges)))
            emitter = None
            if export:
                if not (sinks := open_sinks(settings.export, console=False)):
                    raise InputError("--export needs export.endpoint, export.file or OTEL_EXPORTER_OTLP_ENDPOINT")
                emitter = await stack.enter_async_context(emitting(sinks, EXPORT_PATIENCE))

            async def judge(row: Row | None, jobs: list[Job]) -> list[Record]:
                records = await judge_now(evaluation, jobs, settings)
                if row:  # rows with the same answer are no repeats of each other
                    tell_apart(records, msgspec.msgpack.encode((str(row.id), jobs[0].contexts)))
                if emitter:
                    await emitter.emit(records)
                return records

            # Lines that go to the same terminal would tear the bar.
            count = stack.enter_context(progress(lambda: inputs.total, shown=not (self._json and sys.stdout.isatty())))
            judged = in_order(inputs.jobs(self._selection, sample=sample), judge)
            async for row, records in await stack.enter_async_context(aclosing(judged)):
                self.answers += 1
                for record in records:
                    self._add(record, {"id": row.id} if row else {})
                count()

    def _add(self, record: Record, row_id: dict[str, Any]) -> None:
        found = record.fields
        self.overall.add(record)
        self._by_evaluator[found[fields.NAME]].add(record)
        if self._json:
            print_json(row_id | record.flat())
        elif record.label == "fail" and len(self._failures) < FAILURES_SHOWN:
            subject = one_line(str(row_id.get("id", record.job.origin.span_id.hex())), 40)
            reason = one_line(found.get(fields.EXPLANATION, ""))
            self._failures.append([subject, found[fields.NAME], f"{found[fields.SCORE]:.2f}", reason])

    def sum_up(self) -> None:
        if self._failures:
            title = f"The first {len(self._failures)} of {self.overall.labels['fail']:,} failing scores"
            is_all = len(self._failures) == self.overall.labels["fail"]
            print_table(["Id", "Evaluator", "Score", "Why"], self._failures, "Failing scores" if is_all else title)
        if self._by_evaluator and not self._json:
            tallies = [*self._by_evaluator.items(), ("all", self.overall)]
            print_table(
                ["Evaluator", *_LABELS, "Pass rate", "Cost"],
                [
                    [
                        name,
                        *(number(tally.labels[label]) for label in _LABELS.values()),
                        percent(tally.pass_rate),
                        usd(tally.cost),
                    ]
                    for name, tally in tallies
                ],
            )
        for remark in self._remarks():
            print(one_line(remark, 1000), file=sys.stderr if self._json else sys.stdout)

    def _remarks(self) -> list[str]:
        skipped = +self._inputs.spans.skipped
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in skipped.most_common())
        remarks = [f"Answers: {self.answers:,}." + (f" Spans skipped: {reasons}." if reasons else "")]
        if skipped[Skip.SAMPLED_OUT]:
            remarks.append("--no-sample also judges the spans that are sampled out.")
        if unmatched := self._inputs.rows_without_rule:
            remarks.append(
                f"Rows that matched no rule, and so got no rule's evaluators or contexts: {unmatched:,}. "
                "Give them the fields that the rules ask for, as columns or with --field."
            )
        return remarks + [f"Error {kind}: {message}" for kind, message in self.overall.errors.items()]


def _rate(text: str) -> float:
    try:
        rate: float = TypeAdapter(Fraction).validate_python(text)
    except ValidationError:
        raise InputError("--fail-under takes a pass rate from 0 to 1, such as 0.9 or 90%") from None
    return rate


def _gate(tally: Tally, least: float | None) -> str | None:
    """Why the run fails. With no gate, it does only when errors left nothing scored."""
    errors, rate = tally.labels["error"], tally.pass_rate
    if errors and (least is not None or rate is None):
        return f"{errors:,} of {tally.labels.total():,} evaluations ended in an error"
    if least is None:
        return None
    if rate is None:
        return "nothing was scored, so the gate cannot pass"
    if rate < least - 1e-12:
        return f"{tally.labels['pass']:,} of {tally.scored:,} scores passed ({percent(rate)}), under {least * 100:g}%"
    return None
