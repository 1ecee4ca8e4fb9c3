"""Any Hugging Face classifier or NLI model as a judge, run in this process."""

import re
from collections.abc import Sequence
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from evalproc.config.judges import JudgeSettings
from evalproc.judges.protocol import ModelUnavailable, Reply
from evalproc.judges.providers.batching import Batcher
from evalproc.judges.providers.rating import GROUNDED
from evalproc.model import Evaluator, Job
from evalproc.support.errors import InputError

if TYPE_CHECKING:
    from evalproc.judges.providers.huggingface.scoring import LabelScorer

_NLI = re.compile(r"nli|entail|fever", re.IGNORECASE)
TOXIC_LABEL = re.compile(r"toxic|hate|offens|abus|obscen|threat|insult", re.IGNORECASE)


def serves(judge_settings: JudgeSettings, evaluator: Evaluator) -> bool:
    """Without `labels`, it goes by the labels in a folder's config.json, or else by the model's name."""
    if evaluator.id in judge_settings.labels:
        return True
    hints = _labels_in_folder(judge_settings.model) or judge_settings.model.rpartition("/")[2]
    if evaluator.id in GROUNDED:
        return bool(_NLI.search(hints))
    return evaluator.id == "toxicity" and bool(TOXIC_LABEL.search(hints))


def _labels_in_folder(model: str) -> str:
    try:
        return " ".join(msgspec.json.decode((Path(model) / "config.json").read_bytes())["id2label"].values())
    except (OSError, ValueError, KeyError):
        return ""


class HuggingFaceJudge:
    def __init__(self, judge_settings: JudgeSettings) -> None:
        if not (find_spec("torch") and find_spec("transformers")):
            raise InputError("provider huggingface needs an extra: in a clone, pip install '.[huggingface]'")
        self._settings = judge_settings
        self._batcher = Batcher(self._judge, size=8)

    async def attempt(self, job: Job) -> Reply:
        return await self._batcher.run(job)

    async def warm_up(self) -> None:
        await self._batcher.prepare(lambda: self._scorer)

    async def aclose(self) -> None:
        self._batcher.close()

    def _judge(self, jobs: Sequence[Job]) -> list[Reply]:
        return self._scorer.replies(jobs)

    @cached_property
    def _scorer(self) -> "LabelScorer":
        """The imports are slow, so they wait for the judge's thread."""
        try:
            from evalproc.judges.providers.huggingface.classifier import Classifier
            from evalproc.judges.providers.huggingface.scoring import LabelScorer

            return LabelScorer(self._settings, Classifier(self._settings.model))
        except (OSError, ValueError) as error:
            cause = str(error).partition("\n")[0]
            raise ModelUnavailable(f"cannot load {self._settings.model}: {cause}") from error
