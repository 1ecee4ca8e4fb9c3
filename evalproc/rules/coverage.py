"""What a config judges, and what it seems to ask for but does not."""

from evalproc.judges.providers.table import describe
from evalproc.rules.planner import Planner


def coverage(planner: Planner) -> dict[str, str]:
    by_judge: dict[str, dict[str, None]] = {}
    for rule in planner.rulebook.rules:
        for judge, evaluator in rule.assignments:
            by_judge.setdefault(judge, {})[evaluator.id] = None
    judges = planner.settings.judges
    judged = [f"{', '.join(ids)} by {judge} ({describe(judges[judge])})" for judge, ids in by_judge.items()]
    found = {"judged": "; ".join(judged) or "nothing"}
    left_out = [
        name
        for name, entry in planner.rulebook.catalogue.entries.items()
        if (entry.enabled or (entry.evaluator.custom and entry.enabled is None))
        and not any(name in ids for ids in by_judge.values())
    ]
    if left_out:
        found["not_judged"] = f"{', '.join(left_out)} (no rule gives it to a judge that serves it)"
    return found
