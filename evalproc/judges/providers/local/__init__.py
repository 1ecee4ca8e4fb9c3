"""The word checks: a fast screen that needs no key, broker or download."""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from evalproc.judges.protocol import Reply
from evalproc.judges.providers.batching import Batcher
from evalproc.model import Evaluator, Job

if TYPE_CHECKING:
    from evalproc.judges.providers.local.replies import Raters

MODEL = "words-2"
SERVED = ("hallucination", "faithfulness", "toxicity", "bias", "sensitivity", "refusal")


def serves(evaluator: Evaluator) -> bool:
    return evaluator.id in SERVED and not evaluator.custom


class LocalJudge:
    def __init__(self) -> None:
        self._batcher = Batcher(_judge, size=128)

    async def attempt(self, job: Job) -> Reply:
        return await self._batcher.run(job)

    async def warm_up(self) -> None:
        await self._batcher.prepare(_raters)

    async def aclose(self) -> None:
        self._batcher.close()


@cache
def _raters() -> "Raters":
    """The imports wait for the judge's thread, so that asking what it serves loads nothing."""
    from evalproc.judges.providers.local import toxicity
    from evalproc.judges.providers.local.grounding import support as grounding
    from evalproc.judges.providers.local.replies import Raters

    return Raters(MODEL, grounding.rate, lambda content, _: {"toxicity": toxicity.rate([content.answer])[0]})


def _judge(jobs: Sequence[Job]) -> list[Reply]:
    return list(map(_raters().reply, jobs))
