"""Why a call, a run or a conversation is, or is not, judged."""

from functools import lru_cache
from itertools import islice
from typing import Any

from evalproc.judges.preview import TokenEstimator
from evalproc.model import Call, Run, Skip, target_of
from evalproc.read.advice import advice
from evalproc.rules.expectations import outline
from evalproc.rules.fields import getter, is_missing
from evalproc.rules.planner import Planner
from evalproc.rules.rule import Rule
from evalproc.rules.rulebook import Decision

# A config may have a rule for each of a thousand tenants.
MAX_UNMATCHED = 20

_BEFORE_THE_RULES = (Skip.ERROR, Skip.EMBEDDING, Skip.NO_CONTENT)


def explain_decision(planner: Planner, subject: Call, decision: Decision) -> dict[str, Any]:
    jobs = decision.jobs
    return {
        **outline(decision),
        "missing_contexts": list(jobs[0].missing_contexts) if jobs else [],
        "contexts_without_file": _without_file(planner, subject) if jobs else {},
        "estimated_tokens": sum(_estimator(planner, job.judge).tokens(job) for job in jobs),
        "unmatched": {} if decision.skipped in _BEFORE_THE_RULES else _unmatched(planner, subject, decision),
        "skipped": decision.skipped,
        "advice": _advice(planner, subject, decision.skipped) if decision.skipped else None,
    }


@lru_cache(8)
def _estimator(planner: Planner, judge: str) -> TokenEstimator:
    return TokenEstimator(planner.settings.judges[judge])


def _advice(planner: Planner, subject: Call, reason: Skip) -> str:
    rulebook = planner.rulebook
    is_step = reason is Skip.TOOL_CALL_ONLY or (reason is Skip.NO_RULE and not rulebook.judges_calls)
    if is_step and rulebook.judges_runs and not isinstance(subject, Run):
        return "No rule judges this call by itself. It is part of its run."
    return advice(reason, subject.origin.scope, subject.finish_reason if subject.content.prompt else "")


def _without_file(planner: Planner, subject: Call) -> dict[str, str]:
    """For each `dir` context that has no file for the subject, the value that was looked for."""
    seen, rulebook = planner.as_rules_see(subject), planner.rulebook
    found = {}
    for source in rulebook.context_sources(rulebook.matching(seen, target_of(seen)), seen):
        if source.fixed and source.field and not source.find(subject):
            value = getter(source.field, ())(subject)
            found[source.name] = f"{source.field} is {'missing' if is_missing(value) else repr(value)}"
    return found


def _unmatched(planner: Planner, subject: Call, decision: Decision) -> dict[str, str]:
    """For each rule that did not match, the condition that failed, with the value that it met."""

    def applies(rule: Rule) -> bool:
        if isinstance(subject, Run):
            return rule.holds_for(target_of(subject))
        return rule.target in ("answer", "tool_calls")

    unmatched = (it for it in planner.rulebook.rules if it.name not in decision.rules and applies(it))
    rules = list(islice(unmatched, MAX_UNMATCHED))
    if not rules:
        return {}
    seen = planner.as_rules_see(subject)
    has = "asks for tools" if subject.content.tool_calls else "asks for no tool"
    return {
        rule.name: f"target {rule.target}: the call {has}"
        if rule.condition.holds(seen)
        else rule.condition.finding(seen)
        for rule in rules
    }
