"""The words that the terminal and the page share."""

from datetime import UTC, datetime

from evalproc.report.figures import Tally
from evalproc.report.html.formats import DASH, number, percent, usd
from evalproc.report.reading import StoredRecord
from evalproc.report.summary import Summary

HEADINGS = ("Pass rate", "Scores", "Failed", "Errors", "N/A", "Cost")
RATINGS = ("positive", "neutral", "negative")
MOST_ROWS = 25


def cells(tally: Tally) -> list[str]:
    """Under HEADINGS."""
    counts = (tally.scores, *(tally.outcomes[outcome] for outcome in ("fail", "error", "not_applicable")))
    return [percent(tally.pass_rate), *map(number, counts), usd(tally.cost)]


def rows(groups: dict[str, Tally]) -> list[tuple[str, Tally]]:
    """The largest groups, and the rest as one."""
    named = [(name or "(none)", tally) for name, tally in groups.items()]
    if len(named) <= MOST_ROWS + 1:
        return named
    rest = [tally for _, tally in named[MOST_ROWS:]]
    return [*named[:MOST_ROWS], (f"({len(rest):,} others)", Tally.of(rest))]


def feedback(summary: Summary) -> list[tuple[str, list[str]]]:
    """The most rated services, each with its count of each of RATINGS."""
    services = sorted(summary.feedback.items(), key=lambda service: -service[1].total())[:MOST_ROWS]
    return [(name or "(none)", [number(given[rating]) for rating in RATINGS]) for name, given in services]


def when(moment: float) -> str:
    return datetime.fromtimestamp(moment, UTC).strftime("%Y-%m-%d %H:%M") if moment else DASH


def period(summary: Summary) -> str:
    return "Calls from {} to {} UTC".format(*map(when, summary.period)) if summary.period else ""


def change(summary: Summary) -> str:
    return "" if summary.change is None else f"{summary.change * 100:+z.1f} points on the first half"


def why(result: StoredRecord) -> str:
    if result.outcome == "error":
        return ": ".join(filter(None, (result.error, result.error_message)))
    return result.explanation or ""


def subject(result: StoredRecord) -> str:
    return result.trace_id or ("" if result.row is None else f"row {result.row}")


def notes(summary: Summary) -> str:
    said = ["Pass rates are weighted by sample rate, and leave out errors, not applicable (N/A) and feedback."]
    if summary.repeats:
        said.append(f"Repeated records, counted once: {summary.repeats:,}.")
    if summary.replayed:
        said.append(f"Errors that a later evaluation made good: {summary.replayed:,}.")
    return " ".join(said)
