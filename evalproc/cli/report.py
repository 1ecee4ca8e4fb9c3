"""`evalproc report`"""

import math
import sys
from collections import Counter
from pathlib import Path

from evalproc.cli.options import ConfigOption, JsonOption, Repeatable, check_writable
from evalproc.cli.output import print_json, print_table
from evalproc.cli.record_options import HtmlOption, SinceOption, UntilOption, exported_file
from evalproc.report import sentences, wording
from evalproc.report.bounds import Bounds
from evalproc.report.findings import BINS, RECENT, Findings
from evalproc.report.formats import number, percent, percent_range, severity, usd
from evalproc.report.json_lines import report_lines
from evalproc.report.reading import with_marks
from evalproc.report.stored import StoredRecord
from evalproc.report.summary import Summary
from evalproc.support.errors import InputError
from evalproc.support.terminal import one_line

_RECENT_AMONG_MANY = 5
_BAR_WIDTH = 30
_LONGEST_TEXT = 1000


def report(
    *files: Path,
    evaluator: str | None = None,
    by: Repeatable = (),
    since: SinceOption = None,
    until: UntilOption = None,
    worst: int = 5,
    html: HtmlOption = None,
    config: ConfigOption = None,
    json: JsonOption = False,
) -> None:
    """Sum up records as pass rates and cost.

    Parameters
    ----------
    files
        Written by `export.file`, `evalproc evaluate --json`, the Collector's file exporter or `logcli query -o jsonl`.
        By default, the config's `export.file`.
    evaluator
        Only this evaluator, with more of its recent results.
    by
        Also break the figures down by this field or exported attribute. May be repeated.
    worst
        How many of the worst answers to show.
    """
    if worst < 0:
        raise InputError("--worst takes a number from 0 up")
    sources = with_marks(files or [exported_file(config)])
    check_writable(html, "--html", *sources, config)
    summary = Summary(sources, Bounds.of(evaluator, since, until), by=by, worst_shown=worst)
    recent = RECENT if evaluator else _RECENT_AMONG_MANY
    if html:
        from evalproc.report.html.page import write_page
        from evalproc.report.pages import report_page

        write_page(html, report_page(summary, recent))
        print(f"Wrote {html}", file=sys.stderr)
    if json:
        for line in report_lines(summary, recent):
            print_json(line)
        if summary.lacks_labels:
            print(wording.LABELS_NOTE, file=sys.stderr)
        return
    _print_overview(summary)
    for name, found in list(summary.findings.items())[: wording.MOST_ROWS]:
        _print_findings(one_line(name, 60), found, recent)
    for trial in summary.shadows:
        print(f"Shadow: {sentences.of_shadow(trial)}\n")
        for dispute in trial.disputes[:recent]:
            _print_exhibit(dispute.failed, sentences.of_dispute(trial, dispute))
    if summary.worst:
        print(
            "The worst answers" + (f". {wording.CONTENT_NOTE}" if summary.worst[0].answer is None else ""), end="\n\n"
        )
    for record in summary.worst:
        _print_exhibit(record)
    print(wording.notes(summary))


def _print_overview(summary: Summary) -> None:
    total = summary.total
    if period := wording.period(summary):
        print(period, end="\n\n")
    for name, value in (
        *wording.subjects(summary),
        ("Pass rate", percent(total.pass_rate) + (f" ({percent_range(total.interval)})" if total.scores else "")),
        ("Failed scores", f"{total.outcomes['fail']:,} of {total.scores:,}"),
        ("Errors", number(total.outcomes["error"])),
        ("Judge cost", usd(total.cost)),
    ):
        print(f"  {name:25}{value}")
    if changes := sentences.of_halves(summary):
        print("\nFrom the first half of the period to the second", *changes, sep="\n  ")
    for heading, rows in wording.breakdowns(summary).items():
        cells = [(one_line(name, 60), *wording.cells(tally)) for name, tally in rows]
        print_table((one_line(heading, 60), *wording.HEADINGS), cells)
    for table in wording.feedback(summary):
        print_table(table.headings, [(one_line(name, 60), *cells) for name, *cells in table.rows], table.title)


def _print_findings(name: str, found: Findings, recent: int) -> None:
    size = BINS // 10
    tenths = [sum(found.severities[start : start + size]) for start in range(0, BINS, size)]
    print(f"{name}: scores by severity (higher is worse)" if any(tenths) else f"{name}: no scores")
    for place, count in enumerate(tenths if any(tenths) else (), start=1):
        bar = "█" * math.ceil(count * _BAR_WIDTH / max(tenths))
        print(f"  up to {place / 10} {count:>10,} {bar}".rstrip())
    _print_counts("Classifications", found.classifications)
    _print_counts("Errors", found.errors)
    rows = [
        (
            record.outcome,
            severity(record.score),
            one_line(wording.why(record), 300),
            one_line(wording.subject(record), 40),
        )
        for record in found.recent[:recent]
    ]
    print_table(("Recent", "Severity", "Explanation", "Trace or row"), rows)


def _print_counts(title: str, counts: Counter[str]) -> None:
    if listed := [f"{one_line(name, 60)} {count:,}" for name, count in counts.most_common(wording.MOST_ROWS)]:
        print(f"  {title}: {', '.join(listed)}")


def _print_exhibit(record: StoredRecord, note: str = "") -> None:
    about = [f"{record.evaluator} {severity(record.score)}", note, *wording.whereabouts(record)]
    print("  " + " · ".join(one_line(part, 80) for part in about if part))
    for heading, text in wording.texts(record):
        print(f"    {heading:8}{one_line(text, _LONGEST_TEXT)}")
    print()
