"""Hallucination and faithfulness by an NLI model, whose verdicts a small head weighs with the word checks'."""

from typing import TYPE_CHECKING

from evalproc.judges.providers.neural.files import Model, ModelFiles

if TYPE_CHECKING:
    from evalproc.judges.providers.neural.grounding.scoring import ClaimScorer

MODEL = Model(
    repo="MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
    revision="6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
    files=("model.safetensors", "tokenizer.json"),
    megabytes=378,
)


def load(store: ModelFiles) -> "ClaimScorer":
    from evalproc.judges.providers.neural.grounding.deberta import Deberta
    from evalproc.judges.providers.neural.grounding.scoring import ClaimScorer

    return ClaimScorer(Deberta(*(store.path(MODEL, name) for name in MODEL.files)).infer)
