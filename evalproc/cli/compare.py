"""`evalproc compare`"""

import sys
from contextlib import suppress
from pathlib import Path

from evalproc.cli.options import ConfigOption, JsonOption, Repeatable, check_writable, parse_pairs
from evalproc.cli.output import print_json
from evalproc.cli.record_options import HtmlOption, SinceOption, UntilOption, exported_file
from evalproc.report import sentences
from evalproc.report.bounds import Bounds, moment_of
from evalproc.report.contrast import Conditions, Contrast, Split, contrast
from evalproc.report.json_lines import contrast_lines
from evalproc.report.reading import with_marks
from evalproc.report.wording import LABELS_NOTE
from evalproc.support.errors import InputError
from evalproc.support.terminal import one_line


def compare(
    *files: Path,
    before: Repeatable = (),
    after: Repeatable = (),
    at: str | None = None,
    evaluator: str | None = None,
    since: SinceOption = None,
    until: UntilOption = None,
    html: HtmlOption = None,
    config: ConfigOption = None,
    json: JsonOption = False,
) -> None:
    """Hold two releases or periods against each other, and find what explains a change.

    Exits with 1 if a pass rate got significantly worse, overall or in a slice of the traffic.

    Parameters
    ----------
    files
        Records, as for `report`. By default, the config's `export.file`.
    before
        KEY=VALUE, such as version=1.4: the records of the earlier side. May be repeated, and all must hold.
    after
        KEY=VALUE: the records of the later side.
    at
        In place of those two: hold the calls before this time against those since.
    evaluator
        Only this evaluator.
    """
    split = _split(before, after, at)
    files = files or (exported_file(config),)
    check_writable(html, "--html", *with_marks(files), config)
    found = contrast(files, split, Bounds.of(evaluator, since, until))
    if html:
        from evalproc.report.html.page import write_page
        from evalproc.report.pages import contrast_page

        write_page(html, contrast_page(found))
        print(f"Wrote {html}", file=sys.stderr)
    if found.lacks_labels:
        print(LABELS_NOTE, file=sys.stderr)
    if found.unsearched:
        print(sentences.of_unsearched(found), file=sys.stderr)
    # A reader that leaves early, as `head` does, must not turn the status into 0.
    with suppress(*([BrokenPipeError] if found.is_worse else [])):
        (_print_lines if json else _print_sentences)(found)
        sys.stdout.flush()
    if found.is_worse:
        sys.exit(1)


def _split(before: tuple[str, ...], after: tuple[str, ...], at: str | None) -> Split:
    if at is not None and not before and not after:
        return moment_of(at, "--at")
    if at is None and before and after:
        return _conditions(before, "--before"), _conditions(after, "--after")
    raise InputError("give either --before KEY=VALUE and --after KEY=VALUE, or --at TIME")


def _conditions(pairs: tuple[str, ...], option: str) -> Conditions:
    found: dict[str, str] = {}
    for key, value in parse_pairs(pairs, option, "KEY=VALUE, such as version=1.4"):
        if found.setdefault(key, value) != value:
            raise InputError(f"{option} gives {one_line(key, 60)} two values, and no record has both")
    return found


def _print_lines(found: Contrast) -> None:
    for line in contrast_lines(found):
        print_json(line)


def _print_sentences(found: Contrast) -> None:
    print(sentences.of_split(found), end="\n\n")
    print(*map(sentences.of_change, found.changes), sep="\n", end="\n\n")
    if found.causes:
        print("Causes, the likeliest first:")
    for place, cause in enumerate(found.causes, start=1):
        print(f"  {place}. {sentences.of_cause(cause)}")
    unexplained = sentences.of_unexplained(found)
    print(*unexplained, *([""] if found.causes or unexplained else []), sentences.of_method(found), sep="\n")
