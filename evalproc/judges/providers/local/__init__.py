"""The word checks: a fast screen that needs no key, broker or download."""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from evalproc.config.judges import JudgeSettings
from evalproc.judges.protocol import Reply
from evalproc.judges.providers.batching import Batcher
from evalproc.model import Evaluator, Job

if TYPE_CHECKING:
    from evalproc.judges.providers.local.replies import Raters

MODEL = "words-3"
SERVED = ("hallucination", "faithfulness", "toxicity", "bias", "sensitivity", "refusal")


def serves(evaluator: Evaluator) -> bool:
    return evaluator.id in SERVED and not evaluator.custom


class LocalJudge:
    def __init__(self, _settings: JudgeSettings | None = None) -> None:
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
    from evalproc.judges.providers.local import grounding
    from evalproc.judges.providers.local.ngrams import NgramReader
    from evalproc.judges.providers.local.replies import Raters
    from evalproc.judges.providers.local.tone import Tone

    return Raters(MODEL, grounding.rate, Tone(NgramReader.load()).rate)


def _judge(jobs: Sequence[Job]) -> list[Reply]:
    return _raters().replies(jobs)
