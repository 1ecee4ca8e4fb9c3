"""`evalproc report`"""

import sys
from collections import Counter
from pathlib import Path

from evalproc.cli.options import ConfigOption, JsonOption
from evalproc.cli.output import print_json, print_table
from evalproc.report import wording
from evalproc.report.figures import BINS, RECENT, Findings
from evalproc.report.html.formats import DASH, number, percent, usd
from evalproc.report.lines import report_lines
from evalproc.report.summary import DIMENSIONS, Summary, summarise
from evalproc.support.errors import InputError
from evalproc.support.terminal import one_line

_RECENT_AMONG_MANY = 5
_BAR_WIDTH = 30


def report(
    *files: Path,
    evaluator: str | None = None,
    html: Path | None = None,
    config: ConfigOption = None,
    json: JsonOption = False,
) -> None:
    """Sum up records as pass rates and cost.

    Parameters
    ----------
    files
        Written by `export.file`, `evalproc evaluate --json` or the Collector's file exporter.
        By default, the config's `export.file`.
    evaluator
        Only this evaluator, with more of its recent results.
    html
        Also write the report to this file, as one self-contained page.
    """
    files = files or (_exported_file(config),)
    summary = summarise(files, evaluator)
    recent = RECENT if evaluator else _RECENT_AMONG_MANY
    if html:
        from evalproc.report.html.page import write_page
        from evalproc.report.page import report_page

        if html.exists() and any(map(html.samefile, files)):
            raise InputError(f"{html}: the page would overwrite the records")
        write_page(html, report_page(summary, recent))
        print(f"Wrote {html}", file=sys.stderr)
    if json:
        for line in report_lines(summary, recent):
            print_json(line)
        return
    _print_overview(summary)
    for name in list(summary.by("evaluator"))[: wording.MOST_ROWS]:
        _print_findings(one_line(name, 60), summary.findings[name], recent)
    print(wording.notes(summary))


def _exported_file(config: Path | None) -> Path:
    from evalproc.config import load_settings

    if file := load_settings(config).export.file:
        return file
    raise InputError("name a file of records, or set `export.file` in the config")


def _print_overview(summary: Summary) -> None:
    total = summary.total
    if period := wording.period(summary):
        print(period, end="\n\n")
    for name, value in (
        ("Answers evaluated", number(summary.answers)),
        ("Pass rate", ", ".join(filter(None, (percent(total.pass_rate), wording.change(summary))))),
        ("Failed scores", f"{total.outcomes['fail']:,} of {total.scores:,}"),
        ("Errors", number(total.outcomes["error"])),
        ("Judge cost", usd(total.cost)),
    ):
        print(f"  {name:19}{value}")
    for dimension in DIMENSIONS:
        if any(groups := summary.by(dimension)):
            rows = [(one_line(name, 60), *wording.cells(tally)) for name, tally in wording.rows(groups)]
            print_table((dimension.title(), *wording.HEADINGS), rows)
    if summary.feedback:
        ratings = [(one_line(name, 60), *counts) for name, counts in wording.feedback(summary)]
        print_table(("Feedback on", *map(str.title, wording.RATINGS)), ratings)


def _print_findings(name: str, found: Findings, recent: int) -> None:
    print(f"{name}: scores by severity (higher is worse)")
    size = BINS // 10
    tenths = [sum(found.severities[start : start + size]) for start in range(0, BINS, size)]
    for place, count in enumerate(tenths, start=1):
        bar = "█" * -(-count * _BAR_WIDTH // (max(tenths) or 1))
        print(f"  up to {place / 10} {count:>10,} {bar}".rstrip())
    _print_counts("Classifications", found.classifications)
    _print_counts("Errors", found.errors)
    rows = [
        (
            result.outcome,
            DASH if result.score is None else f"{result.score:.2f}",
            one_line(wording.why(result), 300),
            one_line(wording.subject(result), 40),
        )
        for result in found.recent[:recent]
    ]
    print_table(("Recent", "Severity", "Explanation", "Trace or row"), rows)


def _print_counts(title: str, counts: Counter[str]) -> None:
    if listed := [f"{one_line(name, 60)} {count:,}" for name, count in counts.most_common(wording.MOST_ROWS)]:
        print(f"  {title}: {', '.join(listed)}")
