"""Trials side by side: as JSON, as the rows of a table, and as a page."""

from collections.abc import Callable, Sequence
from typing import Any

from evalproc.offline.agreement import Estimate, Verdicts
from evalproc.offline.calibration import Trial
from evalproc.report.html.formats import DASH, number, percent, usd

Cell = tuple[str, str]  # a figure, and what qualifies it


def as_json(trial: Trial) -> dict[str, Any]:
    labels, best = trial.tally.labels, trial.at_best
    return {
        "evaluator": trial.evaluator.id,
        "judge": trial.judge,
        "rows": labels.total(),
        "scored": trial.tally.scored,
        "not_applicable": labels["not_applicable"],
        "errors": labels["error"],
        **_with_interval("auroc", trial.auroc),
        **_verdicts(trial.as_configured),
        "best_threshold": best and best.threshold,
        "at_best_threshold": best and _verdicts(best),
        "cost_usd": trial.tally.cost,
        "cost_usd_per_1000": trial.cost_per_1000,
        "answered_by": dict(trial.answered_by),
        "disagreements": trial.disagreements,
    }


def _verdicts(verdicts: Verdicts) -> dict[str, Any]:
    flat = {name: getattr(verdicts, name) for name in ("threshold", "caught", "missed", "false_alarms", "cleared")}
    for name in ("balanced_accuracy", "false_alarm_rate", "recall", "kappa"):
        flat |= _with_interval(name, getattr(verdicts, name))
    return flat


def _with_interval(name: str, estimate: Estimate | None) -> dict[str, Any]:
    return {name: estimate and estimate.value, f"{name}_interval": estimate and (estimate.low, estimate.high)}


def table(trials: Sequence[Trial]) -> dict[str, list[Cell]]:
    """By the figure's name, a cell for each trial."""
    columns = [_column(trial) for trial in trials]
    return {name: [column[name] for column in columns] for name in columns[0]}


def _column(trial: Trial) -> dict[str, Cell]:
    now, best, labels = trial.as_configured, trial.at_best, trial.tally.labels
    shares = [f"{percent(rows / trial.tally.scored)} {model}" for model, rows in trial.answered_by.most_common()]
    return {
        "AUROC": _cell(trial.auroc, "{:.3f}".format),
        "Balanced accuracy": _cell(now.balanced_accuracy, percent),
        "Problems caught": _cell(now.recall, percent),
        "False alarms": _cell(now.false_alarm_rate, percent),
        "Kappa": _cell(now.kappa, "{:.2f}".format),
        "Best threshold": (f"{best.threshold:g}" if best else DASH, f"now {now.threshold:g}"),
        "Balanced accuracy at the best": _cell(best.balanced_accuracy if best else None, percent),
        "False alarms at the best": _cell(best.false_alarm_rate if best else None, percent),
        "Cost for 1,000 answers": (usd(trial.cost_per_1000), "no price" if trial.tally.cost is None else ""),
        "Scored": (number(trial.tally.scored), ", ".join(shares) if len(shares) > 1 else ""),
        "Not applicable": (number(labels["not_applicable"]), ""),
        "Errors": (number(labels["error"]), ""),
    }


def _cell(estimate: Estimate | None, text: Callable[[float], str]) -> Cell:
    return (text(estimate.value), f"{text(estimate.low)} to {text(estimate.high)}") if estimate else (DASH, "")


def remarks(trials: Sequence[Trial]) -> list[str]:
    """Why rows have no score, or figures are missing."""
    found = []
    for trial in trials:
        found += [f"{trial.judge}: {kind}: {message}" for kind, message in trial.tally.errors.items()]
        found += [
            f"{trial.judge}: {rows:,} not applicable. {reason}" for reason, rows in trial.not_applicable.most_common(3)
        ]
        if trial.tally.scored and trial.auroc is None:
            found.append(f"{trial.judge}: every scored row has the same label, and most figures need both.")
    if len({trial.tally.scored for trial in trials}) > 1:
        found.append("The judges scored different rows, so their figures do not compare exactly.")
    return found


def page(trials: Sequence[Trial], subtitle: str) -> str:
    from evalproc.report.html import plots
    from evalproc.report.html.page import render

    chance = plots.Line("chance", [(0, 0), (1, 1)], guide=True)
    threshold = trials[0].evaluator.threshold
    curves = [plots.Line(trial.judge, trial.ranking.balanced_accuracies()) for trial in trials]
    lowest = min((accuracy or 0 for curve in curves for _, accuracy in curve.points), default=0)
    accuracy_axis = plots.share_axis("Balanced accuracy", low=min(lowest, 0.5))
    configured = plots.Line(
        f"threshold now, {threshold:g}", [(threshold, accuracy_axis.low), (threshold, 1)], guide=True
    )
    return render(
        "evalproc.offline",
        "calibration.html",
        subtitle=subtitle,
        trials=trials,
        table=table(trials),
        remarks=remarks(trials),
        roc=plots.lines(
            "ROC curves",
            [*(plots.Line(trial.judge, trial.ranking.roc()) for trial in trials), chance],
            x=plots.share_axis("False alarms"),
            y=plots.share_axis("Problems caught"),
            height=360,
        ),
        by_threshold=plots.lines(
            "Balanced accuracy by threshold",
            [*curves, configured],
            x=plots.score_axis("Threshold"),
            y=accuracy_axis,
            height=360,
        ),
        histogram=lambda trial, has_problem: plots.histogram(
            "Scores",
            trial.ranking.histogram(has_problem),
            x=plots.score_axis("Severity"),
            threshold=threshold,
        ),
    )
