"""One rule, with its names resolved."""

from collections.abc import Mapping
from dataclasses import dataclass

from evalproc.config import Settings
from evalproc.config.mistakes import KeyPath, Mistake
from evalproc.config.rules import RuleSettings
from evalproc.evaluators.catalogue import Catalogue
from evalproc.judges.providers.table import cascade_serves
from evalproc.model import WHOLES, Evaluator, Target
from evalproc.rules.conditions import ConditionGroup, compile_match
from evalproc.rules.contexts import RETRIEVAL, ContextSource
from evalproc.rules.fields import TARGETS_WITH

Assignment = tuple[str, Evaluator]  # a judge's name, and what it is asked


@dataclass(frozen=True, slots=True, eq=False)
class Rule:
    name: str
    condition: ConditionGroup
    exclude: bool
    sample_rate: float
    priority: int
    target: Target
    contexts: tuple[ContextSource, ...]
    assignments: tuple[Assignment, ...]
    needs_documents: bool  # it cannot do without the trace's retrieved documents
    uses_documents: bool

    @property
    def checks(self) -> list[Evaluator]:
        return [evaluator for _, evaluator in self.assignments if evaluator.checks]

    def holds_for(self, target: Target) -> bool:
        """An exclusion of calls or of runs also keeps out what they are part of."""
        if not self.exclude or self.target == "conversation":
            return target == self.target
        return self.target != "run" or target in WHOLES


def compile_rule(
    position: int,
    rule: RuleSettings,
    settings: Settings,
    catalogue: Catalogue,
    contexts: Mapping[str, ContextSource],
) -> Rule:
    path = ("rules", position)
    if rule.exclude and "sample_rate" in rule.model_fields_set:
        raise Mistake((*path, "sample_rate"), "an exclusion holds for every call that it matches, and is not sampled")
    for index, name in enumerate(rule.contexts):
        if name not in contexts:
            raise Mistake.unknown((*path, "contexts", index), "context", name, contexts)
    condition = compile_match(rule.match, (*path, "match"))
    for comparison in () if rule.exclude else condition.comparisons():
        if rule.target not in (targets := TARGETS_WITH.get(comparison.field, (rule.target,))):
            raise Mistake((*path, "match"), f"`{comparison.field}` needs a rule with `target: {targets[0]}`")
    sources = tuple(contexts[name] for name in rule.contexts)
    assignments = () if rule.exclude else assign(settings, catalogue, rule.evaluators, rule.judge, path, rule.target)
    needs_documents = any(source.field == RETRIEVAL for source in sources) or any(
        evaluator.about == "retrieval" for _, evaluator in assignments
    )
    return Rule(
        name=rule.name or f"rule-{position + 1}",
        condition=condition,
        exclude=rule.exclude,
        sample_rate=rule.sample_rate,
        priority=rule.priority,
        target=rule.target,
        contexts=sources,
        assignments=assignments,
        needs_documents=needs_documents,
        uses_documents=needs_documents or any(evaluator.id == "prompt_injection" for _, evaluator in assignments),
    )


def assign(
    settings: Settings,
    catalogue: Catalogue,
    names: tuple[str, ...] | None,
    judge: str | None,
    path: KeyPath = (),
    target: Target | None = None,
) -> tuple[Assignment, ...]:
    """Gives each named evaluator its judge. With no names: the enabled ones, narrowed to what is served."""
    if judge is not None and judge not in settings.judges:
        raise Mistake.unknown((*path, "judge"), "judge", judge, settings.judges)
    defaults = catalogue.defaults(target or "answer") if names is None else []
    assignments: list[Assignment] = []
    for index, name in enumerate(defaults if names is None else names):
        here = (*path, "evaluators", index)
        entry = catalogue.entries.get(catalogue.canonical(name))
        if entry is None:
            raise Mistake.unknown(here, "evaluator", name, catalogue.entries)
        if entry.enabled is False:
            continue
        about = entry.evaluator.about
        if target and about in WHOLES and about != target:
            raise Mistake(here, f"{name} is about a whole {about}; give it to a rule with `target: {about}`")
        its_judge = entry.judge or judge or settings.default_judge
        if cascade_serves(settings, its_judge, entry.evaluator):
            assignments.append((its_judge, entry.evaluator))
        elif names is not None or entry.judge:
            raise Mistake(
                here if names is not None else ("evaluators", name, "judge"),
                f"the judge {its_judge!r} ({settings.judges[its_judge].provider}) cannot judge {name}; "
                "give it to a language model under `judges`",
            )
    return tuple(dict.fromkeys(assignments))
