"""All rules together: which match a subject, and the jobs that follow."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, get_args

import msgspec
from msgspec import Struct, structs

from evalproc.config import Settings
from evalproc.config.mistakes import Mistake
from evalproc.config.rules import RuleSettings
from evalproc.evaluators.catalogue import Catalogue
from evalproc.judges.validation import check_judges
from evalproc.model import WHOLES, Call, Content, Conversation, Evaluator, Job, Run, Skip, Target, target_of
from evalproc.rules.conditions import Comparison
from evalproc.rules.contexts import RETRIEVAL, TRACE_DOCUMENTS, ContextSource, compile_context, resolve
from evalproc.rules.fields import TEXT_FIELDS
from evalproc.rules.index import Index
from evalproc.rules.rule import Rule, compile_rule
from evalproc.rules.sampling import Rates, draw

EVERY_CALL = "default"

_Panel = tuple[str, tuple[Evaluator, ...], dict[str, float]]  # a judge, its evaluators, and their chances by id


class Decision(Struct, frozen=True):
    """Jobs, or the reason that there are none."""

    rules: tuple[str, ...] = ()
    jobs: tuple[Job, ...] = ()
    skipped: Skip | None = None


class _Match(Struct, frozen=True):
    """What follows from some rules that match together."""

    rules: tuple[Rule, ...]
    names: tuple[str, ...]
    excludes: bool
    lowest_rate: float
    panels: list[_Panel]

    @classmethod
    def of(cls, rules: tuple[Rule, ...]) -> "_Match":
        names, lowest_rate = tuple(rule.name for rule in rules), min((rule.sample_rate for rule in rules), default=1)
        return cls(rules, names, any(rule.exclude for rule in rules), lowest_rate, _panels(rules))


class Rulebook:
    def __init__(self, settings: Settings) -> None:
        """Raises Mistake."""
        check_judges(settings)
        self.catalogue = Catalogue(settings.evaluators, settings.mask)
        self.contexts = {name: compile_context(name, context) for name, context in settings.contexts.items()}
        written = list(settings.rules)
        if all(rule.exclude for rule in written):
            written.append(RuleSettings(name=EVERY_CALL))
        self.rules = [
            compile_rule(position, rule, settings, self.catalogue, self.contexts)
            for position, rule in enumerate(written)
        ]
        _check_names_differ(self.rules)

        by_priority = sorted(self.rules, key=lambda rule: -rule.priority)
        self._rules = {it: Index([rule for rule in by_priority if rule.holds_for(it)]) for it in get_args(Target)}
        self.call_exclusions = Index([rule for rule in by_priority if rule.exclude and rule.holds_for("answer")])
        self.own_contexts = [self.contexts[name] for name, it in settings.contexts.items() if it.match is not None]
        self._own_contexts = Index(self.own_contexts)
        conditions = [item.condition for item in self.rules] + [item.condition for item in self.contexts.values()]
        self._comparisons: dict[str, list[Comparison]] = {}  # by field
        for condition in conditions:
            for comparison in condition.comparisons():
                self._comparisons.setdefault(comparison.field, []).append(comparison)
        self.fields = {*self._comparisons, *(context.field for context in self.contexts.values() if context.field)}
        self.reads_text = not self.fields.isdisjoint(TEXT_FIELDS)
        self.uses_retrieval = RETRIEVAL in self.fields or any(rule.uses_documents for rule in self.rules)

        selecting = [rule for rule in self.rules if not rule.exclude]
        self.targets = {rule.target for rule in selecting}
        of_wholes = [rule for rule in selecting if rule.target in WHOLES]
        self.judges_runs = bool(of_wholes)  # a conversation is made of them
        self.judges_calls = len(of_wholes) < len(selecting)
        self.call_checks = _checks(rule for rule in selecting if rule.target in ("answer", "tool_calls"))
        self.run_checks = _checks(of_wholes)
        self.rates = Rates(selecting)
        self._match = lru_cache(maxsize=8192)(_Match.of)

    def matching(self, seen: Call, target: Target) -> tuple[Rule, ...]:
        """With the exclusions, by priority. `seen` is the subject with its text masked."""
        return self._rules[target].matching(seen)

    def decide(self, subject: Call, seen_as: Call, *, sample: bool, sampled_by: bytes = b"") -> Decision:
        """Conditions are tried on `seen_as`. The draw is by the trace id, unless `sampled_by` is given."""
        unfit, target = subject.unfit, target_of(subject)
        if unfit not in (None, Skip.TOOL_CALL_ONLY):
            return Decision(skipped=unfit)
        match = self._match(self.matching(seen_as, target))
        names = match.names
        if isinstance(subject, Run) and subject.excluded_by:
            return Decision(tuple(dict.fromkeys(names + subject.excluded_by)), skipped=Skip.EXCLUDED)
        if not names:
            return Decision(skipped=unfit or Skip.NO_RULE)
        if match.excludes:
            return Decision(names, skipped=Skip.EXCLUDED)
        content = subject.content
        # `unfit` vouches for a call's prompt. A scheduled agent has no user.
        if not content.messages or (unfit and not any(tool.name for tool in content.tool_calls)):  # lost by its library
            return Decision(names, skipped=Skip.NO_CONTENT)
        panels = match.panels
        if sample and match.lowest_rate < 1:
            place = draw(sampled_by or subject.origin.trace_id)
            panels = self._match(tuple([rule for rule in match.rules if place < rule.sample_rate])).panels
        if not panels:
            return Decision(names, skipped=Skip.SAMPLED_OUT if match.panels else Skip.NO_EVALUATOR)

        sources = self.context_sources(match.rules, seen_as) if self.contexts or self.uses_retrieval else ()
        contexts, missing = resolve(sources, subject) if sources else ((), ())
        runs = subject.runs if isinstance(subject, Conversation) else ()
        jobs = [
            Job(
                judge=judge,
                evaluators=evaluators,
                content=as_judged(content),
                origin=subject.origin,
                target=target,
                contexts=contexts,
                missing_contexts=missing,
                rules=names,
                sample_rates=rates,
                incomplete=isinstance(subject, Run) and subject.incomplete,
                turns=subject.turns if isinstance(subject, Conversation) else 0,
                first_trace_id=runs[0].origin.trace_id if runs else b"",
            )
            for judge, evaluators, rates in panels
        ]
        return Decision(names, tuple(jobs))

    def context_sources(self, matched: Sequence[Rule], seen_as: Call) -> list[ContextSource]:
        sources = [source for rule in matched for source in rule.contexts]
        if self.own_contexts:
            sources += self._own_contexts.matching(seen_as)
        if self.uses_retrieval and any(rule.uses_documents for rule in matched):
            return sources if any(it.field == RETRIEVAL for it in sources) else [*sources, TRACE_DOCUMENTS]
        return sources

    def lost_by_masking(self, field: str, value: Any, masked: Any) -> Iterator[tuple[str, bool]]:
        """The keys and results of the conditions, and of the folders' files, for which the two values differ."""
        for comparison in self._comparisons.get(field, ()):
            if (holds := comparison.holds_for(value)) != comparison.holds_for(masked):
                yield comparison.key, holds
        for source in self.contexts.values():
            if source.field == field and (key := source.settling_key(value)):
                yield key, True


def _checks(rules: Iterable[Rule]) -> list[Evaluator]:
    return list(dict.fromkeys(evaluator for rule in rules for evaluator in rule.checks))


def _check_names_differ(rules: list[Rule]) -> None:
    seen: set[str] = set()
    for position, rule in enumerate(rules):
        if rule.name in seen:
            raise Mistake(("rules", position, "name"), f"another rule is also named {rule.name!r}")
        seen.add(rule.name)


def _panels(sampled: tuple[Rule, ...]) -> list[_Panel]:
    """All rules share one draw, so an evaluator's chance is the highest rate.

    Shadows are asked apart, since their examples and faults would sway the live verdicts.
    """
    by_judge: dict[tuple[str, bool], dict[Evaluator, float]] = {}
    for rule in sampled:
        for judge, evaluator in rule.assignments:
            rates = by_judge.setdefault((judge, evaluator.shadow), {})
            rates[evaluator] = max(rates.get(evaluator, 0), rule.sample_rate)
    return [
        (judge, tuple(rates), {evaluator.id: rate for evaluator, rate in rates.items() if rate < 1})
        for (judge, _), rates in by_judge.items()
    ]


def as_judged(content: Content) -> Content:
    """A call's tool calls are judged as its answer."""
    if not content.tool_calls:
        return content
    calls = [{"name": tool.name, "arguments": _parsed(tool.arguments)} for tool in content.tool_calls]
    return structs.replace(content, answer=msgspec.json.encode(calls).decode(), tool_calls=())


def _parsed(arguments: str) -> Any:
    try:
        return msgspec.json.decode(arguments, type=msgspec.Raw)
    except (msgspec.DecodeError, RecursionError):
        return arguments
