"""The keyless judge: a screen that needs no key, broker or download."""

from collections.abc import Sequence

from evalproc.judges.protocol import Reply
from evalproc.judges.providers.batching import Batcher
from evalproc.judges.providers.rating import outcomes
from evalproc.model import Evaluator, Job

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


# The imports below wait for the judge's thread, so that asking what it serves compiles no patterns.


def _load() -> None:
    from evalproc.judges.providers.local import replies, toxicity  # noqa: F401

    toxicity.classifier()


def _judge(jobs: Sequence[Job]) -> list[Reply]:
    from evalproc.judges.providers.local.replies import rate

    return [Reply(outcomes(job, ratings), MODEL) for job, ratings in zip(jobs, rate(jobs), strict=True)]
