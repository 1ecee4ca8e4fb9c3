"""Jobs for what is handed over directly: rows of a data set, and calls to the HTTP and Python APIs."""

from collections.abc import Sequence
from copy import copy
from functools import lru_cache

from msgspec.structs import replace

from evalproc.config.mistakes import Mistake
from evalproc.model import (
    WHOLES,
    Call,
    Content,
    Evaluator,
    Failure,
    Job,
    NotApplicable,
    Origin,
    Outcome,
    Run,
    Source,
    Target,
    target_of,
)
from evalproc.read.rows import Row
from evalproc.rules.contexts import resolve
from evalproc.rules.planner import Planner
from evalproc.rules.row_subjects import exchanges, own_target, subject_of
from evalproc.rules.rule import Rule, assign
from evalproc.rules.rulebook import Decision
from evalproc.support.errors import InputError

_Panels = tuple[tuple[str, tuple[Evaluator, ...]], ...]  # each judge with what it is asked


class Selection:
    """Who is asked what: the caller's choice, else that of the rules that match, else the config's defaults."""

    def __init__(
        self, planner: Planner, source: Source, evaluators: Sequence[str] = (), judge: str | None = None
    ) -> None:
        """Raises Mistake, placed at `evaluators` or `judge`."""
        self.planner = planner
        self.judge = judge
        self._source = source
        settings, rulebook = planner.settings, planner.rulebook
        self._rules = {rule.name: rule for rule in rulebook.rules}
        self._written = dict(zip(self._rules, settings.rules, strict=False))
        self._catalogue = catalogue = copy(rulebook.catalogue)
        if judge is not None:
            if judge not in settings.judges:
                raise Mistake.unknown(("judge",), "judge", judge, settings.judges)
            # The caller's judge also takes the evaluators that have one of their own.
            catalogue.entries = {name: replace(entry, judge=None) for name, entry in catalogue.entries.items()}
        self._named: dict[str, Evaluator] = {}
        for index, name in enumerate(evaluators):
            entry = catalogue.entries.get(catalogue.canonical(name))
            if entry is None:
                raise Mistake.unknown(("evaluators", index), "evaluator", name, catalogue.entries)
            if entry.enabled is False:
                raise Mistake(("evaluators", index), f"{name} has `enabled: false` in the config")
            self._named[entry.evaluator.id] = entry.evaluator
        self._ruled = [target for target in WHOLES if target in rulebook.targets]
        self._named_wholes = [it for it in WHOLES if any(each.about == it for each in self._named.values())]
        self._panels = lru_cache(1024)(self._make_panels)

    async def for_row(self, row: Row, span: Origin | None = None) -> list[Job]:
        """Masked jobs, never sampled. Those of an excluded or oversized row need no judge. Raises InputError."""
        own, limit = own_target(row), int(self.planner.settings.receiver.max_call_size)
        wholes = self._named_wholes if self._named else self._ruled if row.is_chat and not row.target else ()
        subjects = {target: subject_of(row, target, span, limit) for target in dict.fromkeys((own, *wholes))}
        seen = {target: self.planner.as_rules_see(subject) for target, (subject, _) in subjects.items()}
        matched = {target: self._matching(row, target, seen[target]) for target in subjects}
        exclusions = {target: self._exclusion(matched[target], seen[target]) for target in subjects}
        if exclusion := exclusions[own]:
            return await self._excluded(subjects[own][0], exclusion, self._asked(own))

        # Only a row that no rule takes in any form gets the defaults.
        taken = [target for target in subjects if any(rule.assignments for rule in matched[target])]
        jobs: list[Job] = []
        for target in subjects if self._named else taken or [own]:
            (subject, content), rules = subjects[target], matched[target]
            if not (panels := self._panels(tuple([rule.name for rule in rules]), target, own)):
                continue
            evaluators = [evaluator for _, asked in panels for evaluator in asked]
            if exclusion := exclusions[target]:
                jobs += await self._excluded(subject, exclusion, evaluators)
            elif content is None:
                problem = f"the texts have more than {limit:,} characters (receiver.max_call_size)"
                failures = [Failure(each, "input_too_long", problem) for each in evaluators]
                jobs += await self._unjudged(subject, (), failures)
            else:
                shared = self._row_job(row, subject, content, rules or matched[own], seen[target])
                jobs += await self._for_each_judge(subject, replace(shared, target=target), panels, chance=1)
        return jobs

    async def for_spans(self, subject: Call, decision: Decision, *, sampled: bool) -> list[Job]:
        """The masked jobs of a call, run or conversation that the rules selected. There may be none."""
        if not self._named and self.judge is None:
            jobs = decision.jobs if sampled else [replace(job, sample_rates={}) for job in decision.jobs]
            return await self._masked(subject, jobs)
        chance = max(self._rules[name].sample_rate for name in decision.rules if self._rules[name].assignments)
        panels = self._panels(decision.rules, target_of(subject), self._spans_target(subject))
        return await self._for_each_judge(subject, decision.jobs[0], panels, chance if sampled else 1)

    def due(self, subject: Call) -> list[Evaluator]:
        """What the rules would have had asked about a subject that was unfit to be judged."""
        target = target_of(subject)
        rules = self.planner.rulebook.matching(self.planner.as_rules_see(subject), target)
        if any(rule.exclude for rule in rules) or not any(rule.assignments for rule in rules):
            return []
        panels = self._panels(tuple([rule.name for rule in rules]), target, self._spans_target(subject))
        return [evaluator for _, asked in panels for evaluator in asked]

    def excludes(self, job: Job) -> bool:
        return not job.evaluators and any(self._rules[name].exclude for name in job.rules)

    def _spans_target(self, subject: Call) -> Target:
        """Where an evaluator of answers goes that the caller named: to calls, unless no rule takes any."""
        takes_calls = self.planner.rulebook.judges_calls
        return "answer" if takes_calls and target_of(subject) in WHOLES else target_of(subject)

    def _matching(self, row: Row, target: Target, seen: Call) -> list[Rule]:
        """A row that was made of a record also has the rules that the record names, whatever fields it lacks."""
        found = self.planner.rulebook.matching(seen, target)
        named = [rule for name in row.rules if (rule := self._rules.get(name)) and rule.target == target]
        if any(rule.assignments for rule in found):  # `rule-2` may be another rule by now
            named = [rule for rule in named if rule.name in self._written and self._written[rule.name].name]
        return list(dict.fromkeys([*found, *named]))

    def _row_job(self, row: Row, subject: Call, content: Content, rules: list[Rule], seen: Call) -> Job:
        sources = self.planner.rulebook.context_sources(rules, seen)
        # A row's contexts are its retrieved documents, whether or not a rule asks for those.
        contexts, missing = resolve(sources, subject)
        if contexts and row.contexts:
            given = {context.name for context in row.contexts}
            contexts = tuple([context for context in contexts if context.name not in given])
        return Job(
            judge="",
            evaluators=(),
            content=content,
            origin=subject.origin,
            contexts=(*contexts, *row.contexts),
            missing_contexts=row.missing_contexts or (() if row.contexts else missing),
            rules=tuple([rule.name for rule in rules]),
            expected=row.expected,
            incomplete=row.incomplete,
            turns=getattr(subject, "turns", 0),
        )

    async def _for_each_judge(self, subject: Call, shared: Job, panels: _Panels, chance: float) -> list[Job]:
        jobs = [
            replace(shared, judge=judge, evaluators=asked, sample_rates={each.id: chance for each in asked})
            for judge, asked in panels
        ]
        return await self._masked(subject, jobs)

    def _exclusion(self, matched: list[Rule], seen: Call) -> str | None:
        """As in the service, one excluded call keeps out the whole that it is part of."""
        rulebook = self.planner.rulebook
        if rulebook.reads_text and isinstance(seen, Run):
            matched = [*matched, *(it for call in exchanges(seen) for it in rulebook.call_exclusions.matching(call))]
        return next((rule.name for rule in matched if rule.exclude), None)

    async def _excluded(self, subject: Call, rule: str, evaluators: Sequence[Evaluator]) -> list[Job]:
        reason = f"The rule {rule} excludes this answer."
        return await self._unjudged(subject, (rule,), [NotApplicable(each, reason) for each in evaluators])

    async def _unjudged(self, subject: Call, rules: tuple[str, ...], outcomes: Sequence[Outcome]) -> list[Job]:
        job = Job(
            judge=self.judge or self.planner.settings.default_judge,
            evaluators=(),
            content=Content(),
            origin=subject.origin,
            target=target_of(subject),
            rules=rules,
            checked=tuple(outcomes),
        )
        return await self._masked(subject, [job])

    async def _masked(self, subject: Call, jobs: Sequence[Job]) -> list[Job]:
        sourced = tuple([replace(job, source=self._source) for job in jobs])
        return await self.planner.jobs(subject, Decision(jobs=sourced))

    def _asked(self, target: Target) -> list[Evaluator]:
        """What a row that reaches no rule would have been asked."""
        of_rules = [evaluator for rule in self._rules.values() for _, evaluator in rule.assignments]
        return list(self._named.values()) or list(
            dict.fromkeys(of_rules or [each for _, asked in self._panels((), target, target) for each in asked])
        )

    def _make_panels(self, rules: tuple[str, ...], target: Target, own: Target) -> _Panels:
        """Of the named evaluators, those about a run or a conversation go to that target, and the others to `own`."""
        named = tuple(
            name for name, each in self._named.items() if target == (each.about if each.about in WHOLES else own)
        )
        if self._named and not named:
            return ()
        asking = [self._written[name] for name in rules if name in self._written and self._rules[name].assignments]
        wishes = [(rule.evaluators, rule.judge) for rule in asking] or [(None, None)]
        by_judge: dict[tuple[str, bool], dict[Evaluator, None]] = {}  # a shadow must not sway a live verdict
        settings = self.planner.settings
        for names, judge in wishes:
            for its_judge, evaluator in assign(
                settings, self._catalogue, named or names, self.judge or judge, (), target
            ):
                by_judge.setdefault((its_judge, evaluator.shadow), {})[evaluator] = None
        if not by_judge:
            raise InputError("no evaluator is enabled that the judge serves; name one")
        return tuple((judge, tuple(asked)) for (judge, _), asked in by_judge.items())
