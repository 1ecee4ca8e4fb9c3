"""Jobs for answers that are handed over directly: rows of a data set, and calls to the HTTP and Python APIs."""

from collections.abc import Mapping, Sequence
from copy import copy
from functools import lru_cache
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from evalproc.config.mistakes import Mistake
from evalproc.model import (
    Call,
    Content,
    Context,
    Evaluator,
    Failure,
    Job,
    Message,
    NotApplicable,
    Outcome,
    Skip,
    Source,
)
from evalproc.rules.contexts import resolve
from evalproc.rules.planner import Planner
from evalproc.rules.rule import assign
from evalproc.rules.rulebook import Decision
from evalproc.rules.samples import sample_call
from evalproc.rules.size import within
from evalproc.support.errors import InputError

_PLAIN_CALL = sample_call({})

_Panels = tuple[tuple[str, tuple[Evaluator, ...]], ...]  # each judge with what it is asked


class Answer(Struct, frozen=True, kw_only=True):
    text: str
    prompt: str = ""
    contexts: tuple[str, ...] = ()
    fields: Mapping[str, Any] = {}  # for the rules, named as in `match`
    trace_id: bytes = b""
    span_id: bytes = b""
    response_id: str = ""


class Selection:
    """Who is asked what: the caller's choice, else that of the rules that match, else the config's defaults."""

    def __init__(
        self, planner: Planner, source: Source, evaluators: Sequence[str] = (), judge: str | None = None
    ) -> None:
        """Raises Mistake, placed at `evaluators` or `judge`."""
        self.planner = planner
        self.judge = judge
        self._source = source
        self._evaluators = tuple(evaluators) or None
        settings, rulebook = planner.settings, planner.rulebook
        self._rules = {rule.name: rule for rule in rulebook.rules}
        self._written = dict(zip(self._rules, settings.rules, strict=False))
        self._catalogue = catalogue = copy(rulebook.catalogue)
        if judge is not None:
            if judge not in settings.judges:
                raise Mistake.unknown(("judge",), "judge", judge, settings.judges)
            # The caller's judge also takes the evaluators that have one of their own.
            catalogue.entries = {name: replace(entry, judge=None) for name, entry in catalogue.entries.items()}
        for index, name in enumerate(evaluators):
            entry = catalogue.entries.get(catalogue.canonical(name))
            if entry is None:
                raise Mistake.unknown(("evaluators", index), "evaluator", name, catalogue.entries)
            if entry.enabled is False:
                raise Mistake(("evaluators", index), f"{name} has `enabled: false` in the config")
        self._panels = lru_cache(1024)(self._make_panels)

    async def for_answer(self, answer: Answer) -> list[Job]:
        """Masked jobs, never sampled. Those of an excluded or oversized answer need no judge. Raises InputError."""
        call = sample_call(answer.fields, ("fields",)) if answer.fields else _PLAIN_CALL
        system = [message for message in call.content.messages if message.role == "system"]
        prompt = [Message("user", answer.prompt)] if answer.prompt else []
        content = Content((*system, *prompt), answer.text)
        origin = replace(call.origin, trace_id=answer.trace_id, span_id=answer.span_id, response_id=answer.response_id)
        call = replace(call, origin=origin, content=content)
        given = [Context(f"context-{at}", text) for at, text in enumerate(answer.contexts, 1) if text.strip()]

        limit = int(self.planner.settings.receiver.max_call_size)
        if within(content, limit - sum(map(len, answer.contexts))) is None:
            problem = f"the texts have more than {limit:,} characters (receiver.max_call_size)"
            failures = [Failure(each, "input_too_long", problem) for each in self._asked()]
            return await self._unjudged(call, (), failures)

        # Only a span needs a prompt and an answer to be fit, so a plain call stands in for that test.
        seen = self.planner.as_rules_see(call)
        decision = self.planner.rulebook.decide(_PLAIN_CALL, seen, sample=False)
        if decision.skipped is Skip.EXCLUDED:
            rule = next(name for name in decision.rules if self._rules[name].exclude)
            reason = f"The rule {rule} excludes this answer."
            return await self._unjudged(call, (rule,), [NotApplicable(each, reason) for each in self._asked()])

        sources = self.planner.rulebook.context_sources([self._rules[name] for name in decision.rules], seen)
        # A row's contexts are its retrieved documents, whether or not a rule asks for those.
        contexts, missing = resolve(sources, call)
        shared = Job(
            judge="",
            evaluators=(),
            content=content,
            origin=origin,
            contexts=(*contexts, *given),
            missing_contexts=() if given else missing,
            rules=decision.rules,
        )
        return await self._for_each_judge(call, shared, chance=1)

    async def for_call(self, call: Call, decision: Decision) -> list[Job]:
        """The masked jobs of a span that the rules selected."""
        if self._evaluators is None and self.judge is None:
            return await self._masked(call, decision.jobs)
        chance = max(self._rules[name].sample_rate for name in decision.rules if self._rules[name].assignments)
        was_sampled = any(job.sample_rates for job in decision.jobs)
        return await self._for_each_judge(call, decision.jobs[0], chance if was_sampled else 1)

    async def _for_each_judge(self, call: Call, shared: Job, chance: float) -> list[Job]:
        jobs = [
            replace(shared, judge=judge, evaluators=asked, sample_rates={each.id: chance for each in asked})
            for judge, asked in self._panels(shared.rules)
        ]
        return await self._masked(call, jobs)

    async def _unjudged(self, call: Call, rules: tuple[str, ...], outcomes: Sequence[Outcome]) -> list[Job]:
        job = Job(
            judge=self.judge or self.planner.settings.default_judge,
            evaluators=(),
            content=Content(),
            origin=call.origin,
            rules=rules,
            checked=tuple(outcomes),
        )
        return await self._masked(call, [job])

    async def _masked(self, call: Call, jobs: Sequence[Job]) -> list[Job]:
        sourced = tuple([replace(job, source=self._source) for job in jobs])
        return await self.planner.jobs(call, Decision(jobs=sourced))

    def _asked(self) -> list[Evaluator]:
        """What an answer that reaches no rule would have been asked."""
        entries, canonical = self._catalogue.entries, self._catalogue.canonical
        if self._evaluators:
            return [entries[name].evaluator for name in dict.fromkeys(map(canonical, self._evaluators))]
        of_rules = [evaluator for rule in self._rules.values() for _, evaluator in rule.assignments]
        return list(dict.fromkeys(of_rules or [each for _, asked in self._panels(()) for each in asked]))

    def _make_panels(self, rules: tuple[str, ...]) -> _Panels:
        asking = [self._written[name] for name in rules if name in self._written and self._rules[name].assignments]
        wishes = [(rule.evaluators, rule.judge) for rule in asking] or [(None, None)]
        by_judge: dict[str, dict[Evaluator, None]] = {}
        for names, judge in wishes:
            for its_judge, evaluator in assign(
                self.planner.settings, self._catalogue, self._evaluators or names, self.judge or judge
            ):
                by_judge.setdefault(its_judge, {})[evaluator] = None
        if not by_judge:
            raise InputError("no evaluator is enabled that the judge serves; name one")
        return tuple((judge, tuple(asked)) for judge, asked in by_judge.items())
