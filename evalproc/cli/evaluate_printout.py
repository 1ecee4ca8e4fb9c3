"""What `evalproc evaluate` prints: each record or the first failures, and then the figures."""

import sys
from collections import Counter, defaultdict
from collections.abc import Mapping

from evalproc.cli.output import print_json, print_table
from evalproc.config.judges import JudgeSettings
from evalproc.emit import fields
from evalproc.emit.record import Record
from evalproc.judges.providers.table import describe
from evalproc.model import Skip
from evalproc.offline.baseline import Baseline, Movement
from evalproc.offline.gate import PassGate
from evalproc.offline.inputs import Inputs
from evalproc.read.rows import Row
from evalproc.report.formats import number, percent, severity, usd
from evalproc.report.tally import Tally
from evalproc.support.terminal import one_line

SHOWN = 20  # in each list of rows

_OUTCOMES = {"Passed": "pass", "Failed": "fail", "Not applicable": "not_applicable", "Errors": "error"}
_LISTS = {"fail": "Failing scores", "mended": "Mended", "regressed": "Regressed"}
_COUNTED = {"answer": "Answers", "tool_calls": "Tool calls", "run": "Runs", "conversation": "Conversations"}


class Printout:
    def __init__(self, judges: Mapping[str, JudgeSettings], *, json: bool) -> None:
        self.judged: Counter[str] = Counter()  # by target
        self._judges = judges
        self._json = json
        self._answered: set[str] = set()  # the judges' names
        self._listed: defaultdict[str, list[list[str]]] = defaultdict(list)

    def add(self, name: str, record: Record, row: Row | None, movement: Movement | None) -> None:
        found = record.fields
        if fields.JUDGE_NAME in found:
            self._answered.add(found[fields.JUDGE_NAME])
        if self._json:
            print_json(({"id": row.id} if row else {}) | record.flat() | ({"baseline": movement} if movement else {}))
            return
        kind = movement or ("" if found.get(fields.SHADOW) else record.label)
        if kind in _LISTS and len(self._listed[kind]) < SHOWN:
            reason = one_line(found.get(fields.EXPLANATION) or found.get(fields.ERROR_MESSAGE, ""))
            self._listed[kind].append(
                [one_line(name, 70), found[fields.NAME], severity(found.get(fields.SCORE)), reason]
            )

    def sum_up(self, inputs: Inputs, gate: PassGate, baseline: Baseline | None) -> None:
        if not self._json:
            self._print_tables(gate)
        for remark in self._remarks(inputs, gate) + ([_of_baseline(baseline)] if baseline else []):
            print(one_line(remark, 1000), file=sys.stderr if self._json else sys.stdout)

    def _print_tables(self, gate: PassGate) -> None:
        for kind, title in _LISTS.items():
            if rows := self._listed[kind]:
                cut = f": the first {SHOWN}" if len(rows) == SHOWN else ""
                print_table(["Id", "Evaluator", "Score", "Why"], rows, title + cut)
        named = [(f"{name} (shadow)" if name in gate.shadows else name, it) for name, it in gate.by_evaluator.items()]
        if named:
            rows = [_figures(name, tally) for name, tally in (*named, ("all", gate.overall))]
            print_table(["Evaluator", *_OUTCOMES, "Pass rate", "Cost"], rows)

    def _remarks(self, inputs: Inputs, gate: PassGate) -> list[str]:
        skipped, judges = +inputs.spans.skipped, self._judges
        counts = [f"{word}: {self.judged[target]:,}." for target, word in _COUNTED.items() if self.judged[target]]
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in skipped.most_common())
        remarks = [" ".join(counts or ["Answers: 0."]) + (f" Spans skipped: {reasons}." if reasons else "")]
        remarks += [f"Judged by {name}: {describe(judges[name])}." for name in sorted(self._answered & judges.keys())]
        if skipped[Skip.SAMPLED_OUT]:
            remarks.append("--no-sample also judges the spans that are sampled out.")
        if unmatched := inputs.rows_without_rule:
            remarks.append(
                f"Rows that matched no rule, and so got no rule's evaluators or contexts: {unmatched:,}. "
                "Give them the fields that the rules ask for, as columns or with --field."
            )
        remarks += [f"Not scored: {count:,}. {reason}" for reason, count in gate.unscored.most_common(3)]
        remarks += [f"Error {kind}: {message}" for kind, message in gate.overall.errors.items()]
        return remarks


def _figures(name: str, tally: Tally) -> list[str]:
    counts = [number(tally.outcomes[outcome]) for outcome in _OUTCOMES.values()]
    return [name, *counts, percent(tally.pass_rate), usd(None if tally.unpriced else tally.cost or 0)]


def _of_baseline(baseline: Baseline) -> str:
    moved = f"{baseline.moved['regressed']:,} regressed and {baseline.moved['mended']:,} mended"
    absent = f" Verdicts of the baseline that this run lacks: {baseline.unmatched:,}." if baseline.unmatched else ""
    return f"Against the baseline: {moved}, of {baseline.matched:,} verdicts.{absent}"
