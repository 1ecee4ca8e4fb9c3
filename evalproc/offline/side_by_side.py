"""Trials side by side: as JSON, as the rows of a table, and as a page."""

from collections.abc import Callable, Sequence
from typing import Any

from msgspec.structs import asdict

from evalproc.offline.agreement import Confusion, Estimate
from evalproc.offline.band import FEWEST_FLAGS
from evalproc.offline.calibration import Cascade, Trial
from evalproc.report.formats import DASH, number, percent, usd

Cell = tuple[str, str]  # a figure, and what qualifies it


def as_json(trial: Trial, first: Trial, cascades: Sequence[Cascade]) -> dict[str, Any]:
    labels, best = trial.tally.outcomes, trial.at_best
    gain = None if trial is first else trial.against(first)
    bands = [{"to": it.strong.judge} | asdict(it.band) for it in cascades if it.cheap is trial and it.band]
    return {
        "evaluator": trial.evaluator.id,
        "judge": trial.judge,
        "rows": labels.total(),
        "scored": trial.tally.scores,
        "not_applicable": labels["not_applicable"],
        "errors": labels["error"],
        **_with_interval("auroc", trial.auroc),
        **_flat(trial.as_configured),
        "best_threshold": best and best.threshold,
        "at_best_threshold": best and _flat(best),
        "cost_usd": trial.cost,
        "cost_usd_per_1000": trial.cost_per_1000,
        "answered_by": dict(trial.answered_by),
        "disagreements": trial.disagreements,
        "difference": gain
        and {"against": first.name, "rows": gain.rows}
        | _with_interval("auroc", gain.auroc)
        | _with_interval("balanced_accuracy", gain.balanced_accuracy),
        "cascade": bands[0] if bands else None,
    }


def _flat(confusion: Confusion) -> dict[str, Any]:
    flat = {name: getattr(confusion, name) for name in ("threshold", "caught", "missed", "false_alarms", "cleared")}
    for name in ("balanced_accuracy", "false_alarm_rate", "recall", "kappa"):
        flat |= _with_interval(name, getattr(confusion, name))
    return flat


def _with_interval(name: str, estimate: Estimate | None) -> dict[str, Any]:
    return {name: estimate and estimate.value, f"{name}_interval": estimate and (estimate.low, estimate.high)}


def table(trials: Sequence[Trial]) -> dict[str, list[Cell]]:
    """By the figure's name, a cell for each trial."""
    columns = [_column(trial) for trial in trials]
    return {name: [column[name] for column in columns] for name in columns[0]}


def _column(trial: Trial) -> dict[str, Cell]:
    now, best, labels = trial.as_configured, trial.at_best, trial.tally.outcomes
    shares = [f"{percent(rows / trial.tally.scores)} {model}" for model, rows in trial.answered_by.most_common()]
    return {
        "AUROC": _cell(trial.auroc, "{:.3f}".format),
        "Balanced accuracy": _cell(now.balanced_accuracy, percent),
        "Problems caught": _cell(now.recall, percent),
        "False alarms": _cell(now.false_alarm_rate, percent),
        "Kappa": _cell(now.kappa, "{:.2f}".format),
        "Best threshold": (f"{best.threshold:g}" if best else DASH, f"now {now.threshold:g}"),
        "Balanced accuracy at the best": _cell(best.balanced_accuracy if best else None, percent),
        "False alarms at the best": _cell(best.false_alarm_rate if best else None, percent),
        "Cost for 1,000 answers": (usd(trial.cost_per_1000), "no price" if trial.cost is None else ""),
        "Scored": (number(trial.tally.scores), ", ".join(shares) if len(shares) > 1 else ""),
        "Not applicable": (number(labels["not_applicable"]), ""),
        "Errors": (number(labels["error"]), ""),
    }


def _cell(estimate: Estimate | None, text: Callable[[float], str]) -> Cell:
    return (text(estimate.value), f"{text(estimate.low)} to {text(estimate.high)}") if estimate else (DASH, "")


def remarks(trials: Sequence[Trial]) -> list[str]:
    """Why rows have no score, or figures are missing."""
    found = []
    for trial in trials:
        found += [f"{trial.name}: {kind}: {message}" for kind, message in trial.tally.errors.items()]
        found += [
            f"{trial.name}: {rows:,} not applicable. {reason}" for reason, rows in trial.not_applicable.most_common(3)
        ]
        if trial.tally.scores and trial.auroc is None:
            found.append(f"{trial.name}: every scored row has the same label, and most figures need both.")
    if len({trial.tally.scores for trial in trials}) > 1:
        found.append("The columns scored different rows. Each difference below rests on the rows that both scored.")
    return found


def conclusions(trials: Sequence[Trial], cascades: Sequence[Cascade]) -> list[str]:
    """Each trial against the first, and the bands that are proposed."""
    found = []
    for trial in trials[1:]:
        if gain := trial.against(trials[0]):
            area = _gain(gain.auroc, "{:+.3f}".format)
            accuracy = _gain(gain.balanced_accuracy, lambda share: f"{share * 100:+.1f}", " points")
            heading = f"{trial.name} against {trials[0].name}, on the same {gain.rows:,} rows"
            found.append(f"{heading}: AUROC {area}; balanced accuracy {accuracy}.")
    return found + [_proposal(cascade) for cascade in cascades]


def _gain(estimate: Estimate, text: Callable[[float], str], unit: str = "") -> str:
    word = "better" if estimate.low > 0 else "worse" if estimate.high < 0 else "no clear difference"
    return f"{text(estimate.value)}{unit} ({text(estimate.low)} to {text(estimate.high)}), {word}"


def _proposal(cascade: Cascade) -> str:
    cheap, strong, band = cascade.cheap.judge, cascade.strong.judge, cascade.band
    heading = f"A cascade for {cascade.cheap.evaluator.id}"
    if band is None:
        return f"{heading} from {cheap} to {strong} needs more rows: {strong} flagged fewer than {FEWEST_FLAGS}."
    money = f" ({usd(band.usd_saved_per_1000)} for 1,000 answers)" if (band.usd_saved_per_1000 or 0) > 0 else ""
    return (
        f"{heading}: give {cheap} `escalate: {{to: {strong}, between: [{band.between[0]:g}, {band.between[1]:g}]}}`. "
        f"On rows that the band was not chosen on, it keeps {percent(band.flags_kept)} of {strong}'s {band.flags:,} "
        f"flags, adds {band.flags_added:,}, and saves {percent(band.calls_saved)} of its calls{money}."
    )


def page(trials: Sequence[Trial], cascades: Sequence[Cascade], subtitle: str) -> str:
    from evalproc.report.html import plots
    from evalproc.report.html.page import render

    chance = plots.Line("chance", [(0, 0), (1, 1)], guide=True)
    curves = [plots.Line(trial.name, trial.ranking.balanced_accuracies()) for trial in trials]
    lowest = min((accuracy or 0 for curve in curves for _, accuracy in curve.points), default=0)
    accuracy_axis = plots.share_axis("Balanced accuracy", low=min(lowest, 0.5))
    configured = [
        plots.Line(f"threshold now, {threshold:g}", [(threshold, accuracy_axis.low), (threshold, 1)], guide=True)
        for threshold in dict.fromkeys(trial.evaluator.threshold for trial in trials)
    ]
    return render(
        "evalproc.offline",
        "calibration.html",
        subtitle=subtitle,
        trials=trials,
        table=table(trials),
        remarks=remarks(trials),
        conclusions=conclusions(trials, cascades),
        roc=plots.lines(
            "ROC curves",
            [*(plots.Line(trial.name, trial.ranking.roc()) for trial in trials), chance],
            x=plots.share_axis("False alarms"),
            y=plots.share_axis("Problems caught"),
            height=360,
        ),
        by_threshold=plots.lines(
            "Balanced accuracy by threshold",
            [*curves, *configured],
            x=plots.score_axis("Threshold"),
            y=accuracy_axis,
            height=360,
        ),
        histogram=lambda trial, has_problem: plots.histogram(
            "Scores",
            trial.ranking.histogram(has_problem),
            x=plots.score_axis("Severity"),
            threshold=trial.evaluator.threshold,
        ),
    )
