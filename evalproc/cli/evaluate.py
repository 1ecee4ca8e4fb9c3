"""`evalproc evaluate`"""

import sys
from contextlib import AsyncExitStack, aclosing, suppress
from pathlib import Path

import msgspec
import uvloop

from evalproc.cli import batch_options as options
from evalproc.cli.batch_options import ColumnsOption, FieldsOption
from evalproc.cli.batch_setup import blaming_the_options, planner_with, select
from evalproc.cli.evaluate_printout import Printout
from evalproc.cli.options import ConfigOption, Flag, JsonOption, Repeatable, check_writable
from evalproc.cli.output import progress
from evalproc.config import config_file, located
from evalproc.emit import fields
from evalproc.emit.immediate import emitting, evaluation_by, judge_now, reachable_judges, tell_apart
from evalproc.emit.record import Record
from evalproc.emit.sinks import open_sinks
from evalproc.emit.sinks.protocol import SinkDown, SinkRejected
from evalproc.model import Job
from evalproc.offline.baseline import Baseline, Tolerance
from evalproc.offline.cases import span_key
from evalproc.offline.gate import PassGate
from evalproc.offline.in_order import in_order
from evalproc.offline.inputs import Inputs, KeyedRow
from evalproc.offline.junit import JUnit
from evalproc.read.otlp.files import is_otlp
from evalproc.rules.selection import Selection
from evalproc.support.errors import InputError

EXPORT_WAIT = 20.0


def evaluate(
    file: Path,
    /,
    *more_files: Path,
    config: ConfigOption = None,
    evaluator: Repeatable = (),
    judge: str | None = None,
    column: ColumnsOption = (),
    field: FieldsOption = (),
    sample: bool = True,
    fail_under: str | None = None,
    baseline: Path | None = None,
    tolerance: str | None = None,
    junit: Path | None = None,
    export: Flag = False,
    json: JsonOption = False,
) -> None:
    """Judge OTLP files or a data set.

    Parameters
    ----------
    file
        OTLP, or a data set as JSON Lines, JSON or CSV: rows with `text` or `messages`, or another tool's export.
    more_files
        Give traces and their logs together.
    evaluator
        In place of those that the config chooses. May be repeated.
    judge
        A judge of the config, or `local` for the word checks, for every evaluator.
    sample
        Whether spans are sampled at their rules' rates, as in the service. Rows never are.
    fail_under
        Exit with 1 if a smaller share passes (0.9 or 90%). What should have been scored and was not does not pass.
    baseline
        Records of an earlier run. Exit with 1 if rows that passed then do not pass now.
    tolerance
        How many may regress: a number, or a share of the baseline's passes such as 2%. By default none.
    junit
        Also write the verdicts to this file, as JUnit XML.
    export
        Also send the records where the config's `export` says.
    """
    least = None if fail_under is None else options.parse_share(fail_under, "--fail-under")
    if tolerance is not None and baseline is None:
        raise InputError("--tolerance needs --baseline")
    allowed = _tolerance(tolerance or "0")
    files, names = [file, *more_files], options.listed(evaluator)
    options.refuse_pipes(files)
    check_writable(junit, "--junit", *files, baseline, config_file(config))
    planner = planner_with(config, [judge] if judge else [], names if any(map(is_otlp, files)) else ())
    selection = select(planner, names, judge)
    inputs = Inputs(files, selection, options.parse_columns(column), options.parse_fields(field))
    gate, earlier = PassGate(selection, names), Baseline(baseline) if baseline else None
    command = _Command(inputs, selection, gate, earlier, JUnit() if junit else None, json=json)
    is_gated = least is not None or baseline is not None
    try:
        with located(config), blaming_the_options():
            uvloop.run(command.judge_all(sample=sample, export=export))
    except (SinkDown, SinkRejected) as error:
        judged = command.printout.judged.total()
        sys.exit(f"evalproc: stopped after {judged:,} answers, as records could not be exported: {error}")
    except BrokenPipeError:
        if not is_gated:
            raise
        sys.exit("evalproc: the output was closed before all was judged, so the gate cannot pass")
    if command.junit and junit:
        command.junit.write(junit)
    with suppress(BrokenPipeError):
        command.printout.sum_up(inputs, gate, earlier)
        sys.stdout.flush()
    problems = (
        gate.why_not_passed(least, is_gated=is_gated),
        earlier.why_not_passed(allowed) if earlier else None,
    )
    if any(problems):
        sys.exit(f"evalproc: {'; '.join(filter(None, problems))}")


def _tolerance(text: str) -> Tolerance:
    if text.strip().isdecimal():
        return Tolerance(verdicts=int(text))
    return Tolerance(share=options.parse_share(text, "--tolerance"))


class _Command:
    """Judges the inputs, and hands each record to the gates and the outputs."""

    def __init__(
        self,
        inputs: Inputs,
        selection: Selection,
        gate: PassGate,
        baseline: Baseline | None,
        junit: JUnit | None,
        *,
        json: bool,
    ) -> None:
        self.printout = Printout(selection.planner.settings.judges, json=json)
        self._gate = gate
        self._baseline = baseline
        self.junit = junit
        self._inputs = inputs
        self._selection = selection
        self._json = json

    async def judge_all(self, *, sample: bool, export: bool) -> None:
        inputs, chosen = self._inputs, self._selection.judge
        planner = self._selection.planner
        settings = planner.settings
        async with AsyncExitStack() as stack:
            judges = reachable_judges(settings, [chosen]) if chosen else settings.judges
            evaluation = evaluation_by(settings, judges, lambda: planner.rulebook.catalogue.checks)
            stack.push_async_callback(evaluation.aclose)
            emitter = None
            if export:
                if not (sinks := open_sinks(settings.export, console=False)):
                    raise InputError("--export needs export.endpoint, export.file or OTEL_EXPORTER_OTLP_ENDPOINT")
                emitter = await stack.enter_async_context(emitting(sinks, EXPORT_WAIT))

            async def judge(keyed: KeyedRow | None, jobs: list[Job]) -> list[Record]:
                records = await judge_now(evaluation, jobs, settings)
                if keyed:  # rows with the same answer are no repeats of each other
                    tell_apart(records, msgspec.msgpack.encode((keyed.key, jobs[0].contexts)))
                    for record in records:
                        record.fields[fields.ROW] = keyed.key
                if emitter:
                    await emitter.emit(records)
                return records

            # Lines that go to the same terminal would tear the bar.
            is_shown = not (self._json and sys.stdout.isatty())
            count = stack.enter_context(progress(lambda: inputs.total, shown=is_shown))
            judged = await stack.enter_async_context(aclosing(in_order(inputs.jobs(sample=sample), judge)))
            async for keyed, records in judged:
                self._add(keyed, records)
                count()
        if unfit := sum(count for evaluator, count in inputs.unfit.items() if not evaluator.shadow):
            self._gate.add_unscored("The span has no text, or too much.", unfit, unfit)

    def _add(self, keyed: KeyedRow | None, records: list[Record]) -> None:
        job = records[0].job
        name = str(keyed.row.id) if keyed else span_key(job.origin.trace_id.hex(), job.origin.span_id.hex(), job.target)
        keys = (keyed.key, name) if keyed else (name,)
        self.printout.judged.update({record.job.target for record in records})
        for record, was_due in zip(records, self._gate.add(records), strict=True):
            is_excluded = self._selection.excludes(record.job)
            movement = self._baseline.compare(keys, record) if self._baseline and not is_excluded else None
            if self.junit:
                self.junit.add(name, record, was_due=was_due, regressed=movement == "regressed")
            self.printout.add(name, record, keyed.row if keyed else None, movement)
