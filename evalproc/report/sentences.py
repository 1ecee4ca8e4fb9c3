"""Changes and their causes, in the plain sentences that the terminal, the pages and the JSON share."""

from collections.abc import Mapping

from evalproc.report.changes import Change
from evalproc.report.columns import MOST_ATTRIBUTES
from evalproc.report.contrast import BothSides, Cause, Contrast
from evalproc.report.formats import percent, points, severity, when
from evalproc.report.shadows import Dispute, ShadowTrial
from evalproc.report.summary import Summary
from evalproc.support.terminal import one_line

_MOST_CHANGES = 5


def of_change(change: Change) -> str:
    before, after = change.before, change.after
    name = one_line(change.evaluator, 60) + (f" for {one_line(change.service, 60)}" if change.service else "")
    if change.difference is None or change.interval is None:
        side, tally = ("before", before) if before.scores else ("after", after)
        return f"{name} has scores only {side}: {percent(tally.pass_rate)} of {tally.scores:,} passed."
    moved = "got worse" if change.is_worse else "got better" if change.significant else "shows no clear change"
    low, high = map(points, change.interval)
    return (
        f"{name} {moved}: its pass rate went {_from_to((before.pass_rate, after.pass_rate))}, "
        f"{points(change.difference)} points ({low} to {high}), on {before.scores:,} and {after.scores:,} scores."
    )


def of_cause(cause: Cause) -> str:
    name, where = one_line(cause.evaluator, 60), conditions(cause.where)
    moved = "worse" if cause.is_worse else "better"
    if cause.reason == "mix":
        own, others = (before if after is None else after for before, after in (cause.rates, cause.other_rates))
        return (
            f"{name} got {moved} because the mix of traffic shifted: the share where {where} went "
            f"{_from_to(cause.shares)}, and {percent(own)} of it passes, against {percent(others)} of the rest."
        )
    if cause.reason == "switch":
        return f"{name} got {moved} across the traffic, and what is new in it is that {where}."
    elsewhere = "" if None in cause.other_rates else f" Elsewhere it went {_from_to(cause.other_rates)}."
    along_with = f" What is new there: {conditions(cause.along_with)}." if cause.along_with else ""
    return (
        f"{name} got {moved} where {where}: {_from_to(cause.rates)}, "
        f"on {cause.scores[0]:,} and {cause.scores[1]:,} scores.{elsewhere}{along_with}"
    )


def of_unexplained(contrast: Contrast) -> list[str]:
    explained = {cause.evaluator for cause in contrast.causes}
    return [
        f"No one service, model, version or exported attribute explains the change in {one_line(change.evaluator, 60)}."
        for change in contrast.changes
        if change.significant and change.evaluator not in explained
    ]


def of_split(contrast: Contrast) -> str:
    if isinstance(contrast.split, float):
        return f"Calls before {when(contrast.split)} UTC, against those since."
    before, after = map(conditions, contrast.split)
    return f"Before: {before}. After: {after}."


def of_method(contrast: Contrast) -> str:
    return (
        f"Pass rates are weighted by sample rate. Intervals are at {percent(contrast.changes[0].confidence)}, so that "
        "over all evaluators and slices fewer than 5 in 100 comparisons raise a false alarm."
    )


def of_halves(summary: Summary) -> list[str]:
    """The clear changes from the period's first half to its second, the worst first."""
    clear = [change for change in summary.changes if change.significant]
    more = len(clear) - _MOST_CHANGES
    return [*map(of_change, clear[:_MOST_CHANGES]), *([f"{more:,} more are in --json."] if more > 0 else [])]


def of_shadow(trial: ShadowTrial) -> str:
    name, against = one_line(trial.name, 60), one_line(trial.against or "a live evaluator", 60)
    passes = f"{name} passes {percent(trial.tally.pass_rate)} of {trial.tally.scores:,}."
    if not trial.shared:
        return f"{passes} It has scored no answer that {against} has."
    return (
        f"{passes} It agrees with {against} on {percent(trial.agreement)} of the {trial.shared:,} that both scored. "
        f"It alone fails {trial.only_shadow_failed:,}, and {against} alone fails {trial.only_live_failed:,}."
    )


def of_dispute(trial: ShadowTrial, dispute: Dispute) -> str:
    other, score = (trial.against, dispute.live_score) if dispute.failed.shadow else (trial.name, dispute.shadow_score)
    return f"{one_line(other or '', 60)} passed it at {severity(score)}"


def conditions(where: Mapping[str, str | None]) -> str:
    return " and ".join(f"{one_line(key, 60)} is {one_line(value or 'not set', 60)}" for key, value in where.items())


def of_unsearched(contrast: Contrast) -> str:
    return (
        f"Only the first {MOST_ATTRIBUTES} attributes were searched for a cause, and {contrast.unsearched:,} were not."
    )


def _from_to(shares: BothSides) -> str:
    return "from {} to {}".format(*map(percent, shares))
