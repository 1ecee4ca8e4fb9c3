"""Code checks on text that is about to be masked. A placeholder would change what a regex or a schema finds."""

from collections.abc import Iterable
from typing import Any

import msgspec
from msgspec import structs

from evalproc.evaluators.checks import BY_CODE, Checks
from evalproc.mask import Masker
from evalproc.mask.placeholders import PLACEHOLDER, kind_of
from evalproc.model import Evaluator, Failure, Finding, Job, Outcome, Score
from evalproc.support.hashing import digest


class EarlyChecks:
    """In each method, `job` is the text as read and `masked` the same job masked."""

    def __init__(self, checks: Checks, masker: Masker) -> None:
        self._checks = checks
        self._masker = masker

    async def findings(self, evaluators: Iterable[Evaluator], job: Job, masked: Job) -> tuple[Finding, ...]:
        """To be kept with a part that waits, for those checks that can be run on that part alone."""
        found = []
        for evaluator in evaluators:
            inputs = self._inputs(evaluator, job)
            has_all = "messages" not in inputs and all(inputs.get(name, True) for name in ("answer", "prompt"))
            if has_all and inputs != self._inputs(evaluator, masked):
                key, outcome = self._key(evaluator, masked), await self._run(evaluator, job)
                if isinstance(outcome, Score):
                    found.append(Finding(key, outcome.value, outcome.classification, outcome.explanation))
                elif isinstance(outcome, Failure):
                    found.append(Finding(key, explanation=outcome.message, error_type=outcome.error_type))
        return tuple(found)

    async def applied(self, job: Job, masked: Job, findings: Iterable[Finding]) -> Job:
        """The masked job, with the outcomes of the checks that a worker could no longer run faithfully."""
        by_key = {finding.key: finding for finding in findings}
        outcomes: dict[Evaluator, Outcome] = {}
        for evaluator in job.evaluators:
            if not evaluator.checks:
                continue
            if by_key and (finding := by_key.get(self._key(evaluator, masked))):
                outcomes[evaluator] = _outcome(evaluator, finding)
            elif self._inputs(evaluator, job) != self._inputs(evaluator, masked):
                outcomes[evaluator] = await self._run(evaluator, job)
        rest = tuple(evaluator for evaluator in job.evaluators if evaluator not in outcomes)
        return structs.replace(masked, evaluators=rest, checked=(*job.checked, *outcomes.values()))

    async def _run(self, evaluator: Evaluator, job: Job) -> Outcome:
        outcome = await self._checks.run(evaluator, job)
        if isinstance(outcome, Score):
            return structs.replace(outcome, explanation=self._masker.text(outcome.explanation, job.origin.trace_id))
        return outcome

    def _inputs(self, evaluator: Evaluator, job: Job) -> dict[str, Any]:
        content = job.content
        values = {
            "answer": content.answer,
            "prompt": content.prompt,
            "contexts": [context.text for context in job.contexts],
            "messages": content.messages,
        }
        inputs = {name: values[name] for name in sorted(self._checks.reads(evaluator))}
        return inputs | {"expected": job.expected} if job.expected else inputs

    def _key(self, evaluator: Evaluator, masked: Job) -> str:
        text = msgspec.json.encode((evaluator.id, evaluator.checks, self._inputs(evaluator, masked))).decode()
        # Without the digits, which change when a run joins its conversation.
        return digest(PLACEHOLDER.sub(lambda found: kind_of(found[0]), text).encode())[:12].hex()


def _outcome(evaluator: Evaluator, finding: Finding) -> Outcome:
    if finding.error_type:
        return Failure(evaluator, finding.error_type, finding.explanation, BY_CODE)
    return Score(evaluator, finding.value, finding.classification, finding.explanation, BY_CODE)
