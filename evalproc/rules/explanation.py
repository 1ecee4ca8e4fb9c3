"""Why a call is, or is not, judged."""

from typing import Any

from evalproc.judges.evaluation import estimate_tokens
from evalproc.model import Call, Skip
from evalproc.read.advice import advice
from evalproc.rules.expectations import outline
from evalproc.rules.planner import Planner
from evalproc.rules.rulebook import Decision

# A config may have a rule for each of a thousand tenants.
MAX_UNMATCHED = 20

_BEFORE_THE_RULES = (Skip.ERROR, Skip.EMBEDDING, Skip.NO_CONTENT)


def explain_decision(planner: Planner, call: Call, decision: Decision) -> dict[str, Any]:
    jobs = decision.jobs
    judges = planner.settings.judges
    return {
        **outline(decision),
        "missing_contexts": list(jobs[0].missing_contexts) if jobs else [],
        "estimated_tokens": sum(estimate_tokens(judges[job.judge], job) for job in jobs),
        "unmatched": {} if decision.skipped in _BEFORE_THE_RULES else _unmatched(planner, call, decision),
        "skipped": decision.skipped,
        "advice": advice(decision.skipped, call.origin.scope) if decision.skipped else None,
    }


def _unmatched(planner: Planner, call: Call, decision: Decision) -> dict[str, str]:
    """For each rule that did not match, the condition that failed, with the value that it met."""
    rules = [rule for rule in planner.rulebook.rules if rule.name not in decision.rules][:MAX_UNMATCHED]
    if not rules:
        return {}
    seen = planner.as_rules_see(call)
    has = "asks for tools" if call.content.tool_calls else "asks for no tool"
    return {
        rule.name: f"target {rule.target}: the call {has}"
        if rule.condition.holds(seen)
        else rule.condition.finding(seen)
        for rule in rules
    }
