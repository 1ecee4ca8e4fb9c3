"""A sequence classifier on PyTorch: texts in, the chance of each label out."""

from collections.abc import Iterable

import torch
import transformers

_MOST_TOKENS = 512
_SPARE_TOKENS = 16  # for the special tokens, and for a window that is tokenized differently on its own
_TOKENS_AT_ONCE = 2048

Chances = dict[str, float]  # by label, in lower case
Input = tuple[str, ...]  # a text, or a premise and a claim


class Classifier:
    def __init__(self, name: str) -> None:
        transformers.logging.disable_progress_bar()
        self._tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        self._model = transformers.AutoModelForSequenceClassification.from_pretrained(
            name, trust_remote_code=False, dtype=torch.float32
        ).eval()
        config = self._model.config
        self.labels = [config.id2label[at].lower() for at in range(config.num_labels)]
        self.is_multi_label = config.problem_type == "multi_label_classification" or config.num_labels == 1
        positions = getattr(config, "max_position_embeddings", _MOST_TOKENS)
        self.room: int = min(self._tokenizer.model_max_length, positions, _MOST_TOKENS) - _SPARE_TOKENS

    def windows(self, text: str, size: int) -> list[str]:
        """Overlapping pieces of at most `size` tokens that cover all of the text."""
        encoded = self._tokenizer(text, add_special_tokens=False, return_offsets_mapping=True, verbose=False)
        spans = encoded["offset_mapping"]
        if len(spans) <= size:
            return [text]
        overlap = size // 8
        starts = range(0, len(spans) - overlap, size - overlap)
        return [text[spans[start][0] : spans[min(start + size, len(spans)) - 1][1]] for start in starts]

    def chances(self, inputs: Iterable[Input]) -> dict[Input, Chances]:
        encoded = {
            given: self._tokenizer(*given, truncation=True, max_length=self.room + _SPARE_TOKENS) for given in inputs
        }
        waiting = sorted(encoded, key=lambda given: len(encoded[given]["input_ids"]))  # spares padding
        found = {}
        while waiting:
            count = max(1, _TOKENS_AT_ONCE // len(encoded[waiting[-1]]["input_ids"]))
            batch = waiting[-count:]
            del waiting[-count:]
            padded = self._tokenizer.pad([encoded[given] for given in batch], return_tensors="pt")
            with torch.inference_mode():
                logits = self._model(**padded).logits
            rows = logits.sigmoid() if self.is_multi_label else logits.softmax(-1)
            for given, row in zip(batch, rows.tolist(), strict=True):
                found[given] = dict(zip(self.labels, row, strict=True))
        return found
