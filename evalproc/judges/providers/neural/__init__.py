"""The default judge: open models that read meaning, on the CPU. What it cannot load is an outage."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from evalproc.config.judges import JudgeSettings
from evalproc.judges.protocol import Reply
from evalproc.judges.providers.batching import Batcher
from evalproc.judges.providers.neural.download import Download
from evalproc.judges.providers.neural.files import Model, ModelFiles
from evalproc.model import Job

if TYPE_CHECKING:
    from evalproc.judges.providers.local.replies import Raters

_VERSION = "neural-3"  # records give it as the model
ENCODER = Model(
    repo="Xenova/all-MiniLM-L6-v2",
    revision="751bff37182d3f1213fa05d7196b954e230abad9",
    files=("onnx/model_quantized.onnx", "tokenizer.json"),
    megabytes=24,
)
NLI_MODEL = Model(
    repo="MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
    revision="6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
    files=("model.safetensors", "tokenizer.json"),
    megabytes=378,
)


def models() -> tuple[Model, ...]:
    return ENCODER, NLI_MODEL


class NeuralJudge:
    def __init__(self, settings: JudgeSettings) -> None:
        self._store = ModelFiles(settings.models_dir)
        self._download = Download(self._fetch)
        self._raters: Raters | None = None
        # The models are no faster on a batch, and a job that waits alone can be cancelled until its turn.
        self._batcher = Batcher(self._judge, size=1)

    async def attempt(self, job: Job) -> Reply:
        await self._download.finished()
        return await self._batcher.run(job)

    async def warm_up(self) -> None:
        """The first time, this takes as long as the download."""
        await self._download.finished()
        await self._batcher.prepare(self._loaded)

    async def aclose(self) -> None:
        self._batcher.close()

    def _fetch(self) -> None:
        for model in models():
            for name in model.files:
                self._store.path(model, name)

    def _judge(self, jobs: Sequence[Job]) -> list[Reply]:
        return self._loaded().replies(jobs)

    def _loaded(self) -> "Raters":
        if self._raters is None:
            try:
                self._raters = _load(self._store)
            except Exception as error:  # each library has its own for a damaged file
                raise self._download.set_aside(
                    f"The models cannot be loaded ({type(error).__name__}: {str(error)[:200]})."
                    " If their files are damaged, `evalproc models pull --force` replaces them."
                ) from error
        return self._raters


def _load(store: ModelFiles) -> "Raters":
    from evalproc.judges.providers.local.replies import Raters
    from evalproc.judges.providers.local.tone import Tone
    from evalproc.judges.providers.neural.encoder import EncoderReader
    from evalproc.judges.providers.neural.grounding.deberta import Deberta
    from evalproc.judges.providers.neural.grounding.scoring import ClaimScorer

    return Raters(_VERSION, ClaimScorer(Deberta(store).infer).rate, Tone(EncoderReader.load(store)).rate)
