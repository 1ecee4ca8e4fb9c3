"""The keyless judge: a screen that needs no key, broker or download."""

from collections.abc import Sequence

from evalproc.judges.batching import Batcher
from evalproc.judges.protocol import Reply
from evalproc.model import Evaluator, Job, NotApplicable, Outcome

MODEL = "keyless-1"
SERVED = ("hallucination", "faithfulness", "toxicity", "sensitivity")


def serves(evaluator: Evaluator) -> bool:
    return evaluator.id in SERVED and not evaluator.custom


class LocalJudge:
    def __init__(self) -> None:
        self._batcher = Batcher(_judge, size=128)

    async def attempt(self, job: Job) -> Reply:
        return await self._batcher.run(job)

    async def warm_up(self) -> None:
        """Loads the toxicity classifier, which takes a second, before the first job needs it."""
        await self._batcher.prepare(_load)

    async def aclose(self) -> None:
        self._batcher.close()


def _load() -> None:
    from evalproc.judges.local import toxicity

    toxicity.classifier()


def _judge(jobs: Sequence[Job]) -> list[Reply]:
    # Imported here, so that asking what the judge serves compiles no patterns.
    from evalproc.judges.local import grounding, sensitivity, toxicity

    asked = [job for job in jobs if any(evaluator.id == "toxicity" for evaluator in job.evaluators)]
    ratings = dict(zip(map(id, asked), toxicity.rate([job.content.answer for job in asked]), strict=True))
    replies = []
    for job in jobs:
        support = None
        outcomes: list[Outcome] = []
        for evaluator in job.evaluators:
            if not serves(evaluator):
                outcomes.append(NotApplicable(evaluator, "The keyless judge does not offer this evaluator."))
            elif evaluator.id == "toxicity":
                outcomes.append(ratings[id(job)].outcome(evaluator))
            elif evaluator.id == "sensitivity":
                outcomes.append(sensitivity.rate(job).outcome(evaluator))
            else:
                support = support or grounding.rate(job)
                outcomes.append(support.outcome(evaluator))
        replies.append(Reply(outcomes, MODEL))
    return replies
