"""Runs the `tests:` of a config."""

from evalproc.config.rules import Expectation
from evalproc.rules.rulebook import Decision


def outline(decision: Decision) -> dict[str, list[str]]:
    """The names in a decision, under the keys of an Expectation."""
    jobs = decision.jobs
    return {
        "rules": list(decision.rules),
        "evaluators": list(dict.fromkeys(evaluator.id for job in jobs for evaluator in job.evaluators)),
        "contexts": [context.name for context in jobs[0].contexts] if jobs else [],
        "judges": list(dict.fromkeys(job.judge for job in jobs)),
    }


def differences(expectation: Expectation, decision: Decision) -> list[str]:
    found = [
        f"{key}: expected [{', '.join(expected)}], got [{', '.join(actual)}]"
        for key, actual in outline(decision).items()
        if (expected := getattr(expectation, key)) is not None and set(expected) != set(actual)
    ]
    if expectation.skipped and expectation.skipped != decision.skipped:
        found.append(f"skipped: expected {expectation.skipped}, got {decision.skipped or 'a job'}")
    return found
