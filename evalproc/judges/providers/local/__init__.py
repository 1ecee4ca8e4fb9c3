"""The word checks: a fast screen that needs no key, broker or download."""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from evalproc.config.judges import JudgeSettings
from evalproc.judges.protocol import Reply
from evalproc.judges.providers.batching import Batcher
from evalproc.model import Job

if TYPE_CHECKING:
    from evalproc.judges.providers.local.replies import Raters

_VERSION = "words-4"  # records give it as the model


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
    """The imports are slow, so they wait for the judge's thread."""
    from evalproc.judges.providers.local.grounding import by_words
    from evalproc.judges.providers.local.ngrams import NgramReader
    from evalproc.judges.providers.local.replies import Raters
    from evalproc.judges.providers.local.tone import Tone

    return Raters(_VERSION, by_words.rate, Tone(NgramReader.load()).rate)


def _judge(jobs: Sequence[Job]) -> list[Reply]:
    return _raters().replies(jobs)
