"""All rules together: which match a call, and the jobs that follow."""

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import Any

import msgspec
from msgspec import Struct, structs

from evalproc.config import Settings
from evalproc.config.mistakes import Mistake
from evalproc.config.rules import RuleSettings
from evalproc.evaluators.catalogue import Catalogue
from evalproc.judges.providers.table import check_judges
from evalproc.model import Call, Content, Evaluator, Job, Skip, Target
from evalproc.rules.conditions import Comparison
from evalproc.rules.contexts import RETRIEVAL, ContextSource, compile_context, resolve
from evalproc.rules.fields import TEXT_FIELDS
from evalproc.rules.index import Index
from evalproc.rules.rule import Rule, compile_rule
from evalproc.rules.sampling import draw

EVERY_CALL = "default"


class Decision(Struct, frozen=True):
    """Jobs, or the reason that there are none."""

    rules: tuple[str, ...] = ()
    jobs: tuple[Job, ...] = ()
    skipped: Skip | None = None
    wants_retrieval: bool = False


class Rulebook:
    def __init__(self, settings: Settings) -> None:
        """Raises Mistake."""
        check_judges(settings)
        self.catalogue = Catalogue(settings.evaluators)
        self.contexts = {name: compile_context(name, context) for name, context in settings.contexts.items()}
        written = list(settings.rules)
        if all(rule.exclude for rule in written):
            written.append(RuleSettings(name=EVERY_CALL))
        self.rules = [
            compile_rule(position, rule, settings, self.catalogue, self.contexts)
            for position, rule in enumerate(written)
        ]
        _check_names_differ(self.rules)

        self._rules = Index(sorted(self.rules, key=lambda rule: -rule.priority))
        self._own_contexts = Index(
            [self.contexts[name] for name, context in settings.contexts.items() if context.match is not None]
        )
        conditions = [item.condition for item in self.rules] + [item.condition for item in self.contexts.values()]
        self.comparisons: dict[str, list[Comparison]] = {}  # by field
        for condition in conditions:
            for comparison in condition.comparisons():
                self.comparisons.setdefault(comparison.field, []).append(comparison)
        self.fields = {
            *self.comparisons,
            *(context.field for context in self.contexts.values() if context.field),
        }
        self.reads_text = not self.fields.isdisjoint(TEXT_FIELDS)
        self.uses_retrieval = RETRIEVAL in self.fields
        self._highest_rates = _highest_rates(self.rules)
        self._panels = lru_cache(maxsize=4096)(_panels)

    def decide(self, call: Call, seen_as: Call, *, sample: bool) -> Decision:
        """Conditions are tried on `seen_as`, the call with its text masked."""
        unfit = call.unfit
        if unfit not in (None, Skip.TOOL_CALL_ONLY):
            return Decision(skipped=unfit)
        target: Target = "tool_calls" if unfit else "answer"
        matched = [rule for rule in self._rules.matching(seen_as) if rule.exclude or rule.target == target]
        names = tuple([rule.name for rule in matched])
        if not matched:
            return Decision(skipped=unfit or Skip.NO_RULE)
        if any(rule.exclude for rule in matched):
            return Decision(names, skipped=Skip.EXCLUDED)
        if unfit and not any(tool.name for tool in call.content.tool_calls):  # its library lost them
            return Decision(names, skipped=Skip.NO_CONTENT)
        place = draw(call.origin.trace_id) if sample else -1
        panels = self._panels(tuple([rule for rule in matched if place < rule.sample_rate]))
        if not panels:
            asks = any(rule.assignments for rule in matched)
            return Decision(names, skipped=Skip.SAMPLED_OUT if asks else Skip.NO_EVALUATOR)

        sources = self.context_sources(matched, seen_as)
        contexts, missing = resolve(sources, call)
        content = _tool_calls_as_answer(call.content) if unfit else call.content
        jobs = [
            Job(
                judge=judge,
                evaluators=evaluators,
                content=content,
                origin=call.origin,
                target=target,
                contexts=contexts,
                missing_contexts=missing,
                rules=names,
                sample_rates=rates,
            )
            for judge, evaluators, rates in panels
        ]
        wants_retrieval = self.uses_retrieval and any(source.field == RETRIEVAL for source in sources)
        return Decision(names, tuple(jobs), wants_retrieval=wants_retrieval)

    def context_sources(self, matched: Iterable[Rule], seen_as: Call) -> list[ContextSource]:
        return [
            *(source for rule in matched for source in rule.contexts),
            *self._own_contexts.matching(seen_as),
        ]

    def sampler(self, resource: Mapping[str, Any]) -> Callable[[bytes], bool] | None:
        """Tells from a trace id alone whether any rule for this service could sample it. None: read them all."""
        service = resource.get("service.name")
        rates = [rate for name in (None, str(service)) if (rate := self._highest_rates.get(name)) is not None]
        highest = max(rates, default=1) if service else 1
        return None if highest >= 1 else lambda trace_id: draw(trace_id) < highest


def _check_names_differ(rules: list[Rule]) -> None:
    seen: set[str] = set()
    for position, rule in enumerate(rules):
        if rule.name in seen:
            raise Mistake(("rules", position, "name"), f"another rule is also named {rule.name!r}")
        seen.add(rule.name)


def _highest_rates(rules: list[Rule]) -> dict[object, float]:
    """By service, and under None for the rules that hold for any."""
    highest: dict[object, float] = {}
    for rule in rules:
        if not rule.exclude:
            required = rule.condition.required_equalities()
            services = next((equality.equal_values for equality in required if equality.field == "service"), {None})
            for service in services:
                highest[service] = max(highest.get(service, 0), rule.sample_rate)
    return highest


def _panels(sampled: tuple[Rule, ...]) -> list[tuple[str, tuple[Evaluator, ...], dict[str, float]]]:
    """Each judge's evaluators and their chances. All rules share one draw, so the chance is the highest rate."""
    by_judge: dict[str, dict[Evaluator, float]] = {}
    for rule in sampled:
        for judge, evaluator in rule.assignments:
            rates = by_judge.setdefault(judge, {})
            rates[evaluator] = max(rates.get(evaluator, 0), rule.sample_rate)
    return [
        (judge, tuple(rates), {evaluator.id: rate for evaluator, rate in rates.items() if rate < 1})
        for judge, rates in by_judge.items()
    ]


def _tool_calls_as_answer(content: Content) -> Content:
    calls = [{"name": tool.name, "arguments": _parsed(tool.arguments)} for tool in content.tool_calls]
    return structs.replace(content, answer=msgspec.json.encode(calls).decode(), tool_calls=())


def _parsed(arguments: str) -> Any:
    try:
        return msgspec.json.decode(arguments, type=msgspec.Raw)
    except (msgspec.DecodeError, RecursionError):
        return arguments
