"""`evalproc evaluate`"""

import sys
from collections import Counter, defaultdict
from contextlib import AsyncExitStack, aclosing, suppress
from pathlib import Path
from typing import Annotated

import msgspec
import uvloop
from cyclopts import Parameter

from evalproc.cli import batch_options as options
from evalproc.cli.batch_options import ColumnsOption, FieldsOption
from evalproc.cli.options import ConfigOption, JsonOption
from evalproc.cli.output import print_json, print_table
from evalproc.emit import fields
from evalproc.emit.immediate import emitting, evaluation_by, judge_now, reachable_judges, tell_apart
from evalproc.emit.record import Record
from evalproc.emit.sinks import open_sinks
from evalproc.emit.sinks.protocol import SinkDown, SinkRejected
from evalproc.judges.providers.table import describe
from evalproc.model import Job, Skip
from evalproc.offline.baseline import Baseline, Tolerance
from evalproc.offline.batch import in_order
from evalproc.offline.cases import span_key
from evalproc.offline.gate import PassGate
from evalproc.offline.inputs import Inputs
from evalproc.offline.junit import JUnit
from evalproc.read.otlp.files import is_otlp
from evalproc.read.rows import Row
from evalproc.report.formats import DASH, number, percent, usd
from evalproc.report.tally import Tally
from evalproc.rules.selection import Selection
from evalproc.support.errors import InputError
from evalproc.support.terminal import one_line

SHOWN = 20  # in each list of rows
EXPORT_WAIT = 20.0

_OUTCOMES = {"Passed": "pass", "Failed": "fail", "Not applicable": "not_applicable", "Errors": "error"}
_LISTS = {"fail": "Failing scores", "mended": "Mended", "regressed": "Regressed"}
_COUNTED = {"answer": "Answers", "tool_calls": "Tool calls", "run": "Runs", "conversation": "Conversations"}


def evaluate(
    file: Path,
    /,
    *more_files: Path,
    config: ConfigOption = None,
    evaluator: Annotated[tuple[str, ...], Parameter(negative="", show_default=False)] = (),
    judge: str | None = None,
    column: ColumnsOption = (),
    field: FieldsOption = (),
    sample: bool = True,
    fail_under: str | None = None,
    baseline: Path | None = None,
    tolerance: str = "0",
    junit: Path | None = None,
    export: Annotated[bool, Parameter(negative="")] = False,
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
        How many may regress: a number, or a share of the baseline's passes such as 2%.
    junit
        Also write the verdicts to this file, as JUnit XML.
    export
        Also send the records where the config's `export` says.
    """
    least = None if fail_under is None else options.share(fail_under, "--fail-under")
    allowed = _tolerance(tolerance)
    files, names = options.files(file, *more_files), options.listed(evaluator)
    options.check_writable(junit, "--junit", *files, baseline)
    planner = options.planner_with(config, [judge or ""], names if any(map(is_otlp, files)) else ())
    selection = options.select(planner, names, judge)
    inputs = Inputs(files, selection, options.parse_columns(column), options.parse_fields(field))
    gate, earlier = PassGate(selection, names), Baseline(baseline) if baseline else None
    batch = _Batch(inputs, selection, gate, earlier, JUnit() if junit else None, json=json)
    is_gated = least is not None or baseline is not None
    try:
        with options.placed(config):
            uvloop.run(batch.judge_all(sample=sample, export=export))
    except (SinkDown, SinkRejected) as error:
        sys.exit(f"evalproc: stopped after {batch.judged.total():,} answers, as records could not be exported: {error}")
    except BrokenPipeError:
        if not is_gated:
            raise
        sys.exit("evalproc: the output was closed before all was judged, so the gate cannot pass")
    if batch.junit and junit:
        batch.junit.write(junit)
    with suppress(BrokenPipeError):
        batch.sum_up()
        sys.stdout.flush()
    problems = (
        batch.gate.why_not_passed(least, is_gated=is_gated),
        batch.baseline.why_not_passed(allowed) if batch.baseline else None,
    )
    if any(problems):
        sys.exit(f"evalproc: {'; '.join(filter(None, problems))}")


def _tolerance(text: str) -> Tolerance:
    return (
        Tolerance(verdicts=int(text))
        if text.strip().isdecimal()
        else Tolerance(share=options.share(text, "--tolerance"))
    )


class _Batch:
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
        self.judged: Counter[str] = Counter()  # by target
        self.gate = gate
        self.baseline = baseline
        self.junit = junit
        self._inputs = inputs
        self._selection = selection
        self._json = json
        self._judges: set[str] = set()
        self._listed: defaultdict[str, list[list[str]]] = defaultdict(list)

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

            async def judge(keyed: tuple[Row, str] | None, jobs: list[Job]) -> list[Record]:
                records = await judge_now(evaluation, jobs, settings)
                if keyed:  # rows with the same answer are no repeats of each other
                    tell_apart(records, msgspec.msgpack.encode((keyed[1], jobs[0].contexts)))
                    for record in records:
                        record.fields[fields.ROW] = keyed[1]
                if emitter:
                    await emitter.emit(records)
                return records

            # Lines that go to the same terminal would tear the bar.
            is_shown = not (self._json and sys.stdout.isatty())
            count = stack.enter_context(options.progress(lambda: inputs.total, shown=is_shown))
            async for keyed, records in await stack.enter_async_context(
                aclosing(in_order(inputs.jobs(sample=sample), judge))
            ):
                self._add(keyed, records)
                count()
        if unfit := sum(count for evaluator, count in inputs.unfit.items() if not evaluator.shadow):
            self.gate.add_unscored("The span has no text, or too much.", unfit, unfit)

    def _add(self, keyed: tuple[Row, str] | None, records: list[Record]) -> None:
        job = records[0].job
        self.judged.update({record.job.target for record in records})
        unscored = self.gate.add(records)
        name = str(keyed[0].id) if keyed else span_key(job.origin.trace_id.hex(), job.origin.span_id.hex(), job.target)
        for record, was_due in zip(records, unscored, strict=True):
            found = record.fields
            if fields.JUDGE_NAME in found:
                self._judges.add(found[fields.JUDGE_NAME])
            movement = self.baseline.compare((keyed[1], name) if keyed else (name,), record) if self.baseline else None
            if self.junit:
                self.junit.add(name, record, was_due=was_due, regressed=movement == "regressed")
            if self._json:
                print_json(
                    ({"id": keyed[0].id} if keyed else {})
                    | record.flat()
                    | ({"baseline": movement} if movement else {})
                )
            kind = movement or ("" if found.get(fields.SHADOW) else record.label)
            if kind in _LISTS and len(self._listed[kind]) < SHOWN:
                score = f"{found[fields.SCORE]:.2f}" if fields.SCORE in found else DASH
                reason = one_line(found.get(fields.EXPLANATION) or found.get(fields.ERROR_MESSAGE, ""))
                self._listed[kind].append([one_line(name, 70), found[fields.NAME], score, reason])

    def sum_up(self) -> None:
        if not self._json:
            self._print_tables()
        for remark in self._remarks():
            print(one_line(remark, 1000), file=sys.stderr if self._json else sys.stdout)

    def _print_tables(self) -> None:
        for kind, title in _LISTS.items():
            if rows := self._listed[kind]:
                cut = f": the first {SHOWN}" if len(rows) == SHOWN else ""
                print_table(["Id", "Evaluator", "Score", "Why"], rows, title + cut)
        named = [(name + " (shadow)" * (name in self.gate.shadows), it) for name, it in self.gate.by_evaluator.items()]
        if named:
            rows = [_figures(name, tally) for name, tally in (*named, ("all", self.gate.overall))]
            print_table(["Evaluator", *_OUTCOMES, "Pass rate", "Cost"], rows)

    def _remarks(self) -> list[str]:
        skipped, judges = +self._inputs.spans.skipped, self._selection.planner.settings.judges
        counts = [f"{word}: {self.judged[target]:,}." for target, word in _COUNTED.items() if self.judged[target]]
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in skipped.most_common())
        remarks = [" ".join(counts or ["Answers: 0."]) + (f" Spans skipped: {reasons}." if reasons else "")]
        remarks += [f"Judged by {name}: {describe(judges[name])}." for name in sorted(self._judges & judges.keys())]
        if skipped[Skip.SAMPLED_OUT]:
            remarks.append("--no-sample also judges the spans that are sampled out.")
        if unmatched := self._inputs.rows_without_rule:
            remarks.append(
                f"Rows that matched no rule, and so got no rule's evaluators or contexts: {unmatched:,}. "
                "Give them the fields that the rules ask for, as columns or with --field."
            )
        remarks += [f"Not scored: {count:,}. {reason}" for reason, count in self.gate.unscored.most_common(3)]
        remarks += [f"Error {kind}: {message}" for kind, message in self.gate.overall.errors.items()]
        if baseline := self.baseline:
            absent = f" Verdicts of the baseline that this run lacks: {baseline.unmatched:,}." * bool(
                baseline.unmatched
            )
            moved = f"{baseline.moved['regressed']:,} regressed and {baseline.moved['mended']:,} mended"
            remarks.append(f"Against the baseline: {moved}, of {baseline.matched:,} verdicts.{absent}")
        return remarks


def _figures(name: str, tally: Tally) -> list[str]:
    counts = [number(tally.outcomes[outcome]) for outcome in _OUTCOMES.values()]
    return [name, *counts, percent(tally.pass_rate), usd(None if tally.unpriced else tally.cost or 0)]
