"""The tables and notes of a report, as the terminal and the page share them."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from evalproc.emit import fields
from evalproc.report.formats import number, percent, percent_range, usd, when
from evalproc.report.logcli import FLAG
from evalproc.report.stored import StoredRecord
from evalproc.report.summary import RATINGS, Summary
from evalproc.report.tally import Tally

HEADINGS = ("Pass rate", "95% interval", "Scores", "Failed", "Errors", "N/A", "Cost")
MOST_ROWS = 25
LABELS_NOTE = f"logcli left out labels that its entries share, such as the service; {FLAG} keeps them."
CONTENT_NOTE = "With export.content set to failed, prompts and answers are shown here."


@dataclass(frozen=True, slots=True)
class FeedbackTable:
    title: str
    headings: tuple[str, ...]
    rows: Sequence[tuple[str, ...]]


def cells(tally: Tally) -> list[str]:
    """Under HEADINGS."""
    counts = (tally.scores, *(tally.outcomes[outcome] for outcome in ("fail", "error", "not_applicable")))
    return [percent(tally.pass_rate), percent_range(tally.interval), *map(number, counts), usd(tally.cost)]


def rows(groups: Iterable[tuple[str, Tally]]) -> list[tuple[str, Tally]]:
    """The largest groups, and the rest as one."""
    named = ((name or "(none)", tally) for name, tally in groups)
    shown = list(itertools.islice(named, MOST_ROWS + 1))
    for count, (_, tally) in enumerate(named, start=2):
        others = shown[-1][1]
        others.absorb(tally)
        shown[-1] = f"({count:,} others)", others
    return shown


def breakdowns(summary: Summary) -> dict[str, list[tuple[str, Tally]]]:
    """The rows of each table, by its first heading. Those that were asked for come first."""
    tables = {key: rows(summary.by(key)) for key in summary.asked_for}
    for dimension in summary.dimensions:
        own = rows(summary.by(dimension))
        if dimension not in summary.asked_for and any(name != "(none)" for name, _ in own):
            tables[dimension.title()] = own
    return tables


def feedback(summary: Summary) -> list[FeedbackTable]:
    ratings = [(name or "(none)", *(number(given[it]) for it in RATINGS)) for name, given in summary.ratings.items()]
    reviews = [
        (name or "(none)", number(given["right"]), number(given["wrong"]), percent(given["right"] / given.total()))
        for name, given in summary.reviews.items()
    ]
    scores = [(name, *cells(tally)[:4]) for name, tally in summary.outside_scores.items()]
    tables = (
        FeedbackTable("Feedback on answers", ("Service", *map(str.title, RATINGS)), ratings[:MOST_ROWS]),
        FeedbackTable("Feedback on verdicts", ("Evaluator", "Right", "Wrong", "Share right"), reviews[:MOST_ROWS]),
        FeedbackTable("Scores from elsewhere", ("Name", *HEADINGS[:4]), scores[:MOST_ROWS]),
    )
    return [table for table in tables if table.rows]


def subjects(summary: Summary) -> list[tuple[str, str]]:
    """What was evaluated, and how many of each."""
    counts = {
        "Answers": summary.answers,
        "Runs": summary.subjects["run"],
        "Conversations": summary.subjects["conversation"],
    }
    present = {name: count for name, count in counts.items() if count} or {"Answers": 0}
    return [(f"{name} evaluated", number(count)) for name, count in present.items()]


def period(summary: Summary) -> str:
    return "Calls from {} to {} UTC".format(*map(when, summary.period)) if summary.period else ""


def why(record: StoredRecord) -> str:
    if record.outcome == "error":
        return ": ".join(filter(None, (record.error, record.error_message)))
    return record.explanation or ""


def subject(record: StoredRecord) -> str:
    row = record.fields.get(fields.ROW) if record.row is None else record.row
    return record.trace_id or ("" if row is None else f"row {row}")


def whereabouts(record: StoredRecord) -> list[str]:
    """What a reader needs to find the judged thing again."""
    wholes = {"run": "a run", "conversation": f"conversation {record.session or ''} at turn {record.turns}"}
    whole = wholes.get(record.target)
    span = f"span {record.span_id}" if record.span_id else None
    place = f"trace {record.trace_id}" if record.trace_id else subject(record)
    time = when(record.moment) if record.moment else None
    return [part for part in (whole, record.service, record.model, time, place, span) if part]


def texts(record: StoredRecord) -> list[tuple[str, str]]:
    """Each with its heading."""
    answer = None if record.answer is None else record.answer or "(none)"
    return [
        (name, text) for name, text in (("Prompt", record.prompt), ("Answer", answer), ("Why", why(record))) if text
    ]


def notes(summary: Summary) -> str:
    standing = summary.standing
    counts = {
        "Repeated records, counted once": standing.repeats,
        "Verdicts that a later one replaced": standing.replaced,
        "Errors that a later evaluation made good": standing.replayed,
    }
    return " ".join(
        [
            "Pass rates are weighted by sample rate, and leave out errors, not applicable (N/A), shadows and feedback.",
            *(f"{what}: {count:,}." for what, count in counts.items() if count),
            *([LABELS_NOTE] if summary.lacks_labels else []),
        ]
    )
