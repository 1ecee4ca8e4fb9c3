"""DeBERTa-v3-base as an NLI model on onnxruntime.

Its publisher offers no ONNX file. So the package holds the graph of one layer, which `bench.grounding.graph` builds,
and each layer's published weights are cut to 8 bits and put into it as the model loads.
"""

from collections.abc import Callable, Sequence
from math import erf
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from tokenizers import Tokenizer

from evalproc.judges.providers.neural import NLI_MODEL, runtime
from evalproc.judges.providers.neural.files import ModelFiles
from evalproc.judges.providers.neural.grounding.pairs import ClaimPair, Inference

LAYER = Path(__file__).with_name("layer.onnx")
WIDTH, ATTENTION_HEADS, HEAD_WIDTH, BLOCK = 768, 12, 64, 128
_LAYERS = 12
_MOST_TOKENS = 256
_EXACT_DISTANCES, _FARTHEST = 128, 511  # between the two, distances share embeddings on a logarithmic scale

Array = NDArray[Any]
Weights = Callable[[str], Array]


class Deberta:
    def __init__(self, store: ModelFiles) -> None:
        weights, tokenizer = (store.path(NLI_MODEL, name) for name in NLI_MODEL.files)
        self._tokenizer = Tokenizer.from_file(str(tokenizer))
        self._tokenizer.enable_truncation(_MOST_TOKENS)
        self._tokenizer.no_padding()
        self._tokenizer.encode_special_tokens = True  # "[SEP]" in an answer is text

        def weight(name: str) -> Array:
            with safe_open(weights, "np") as file:  # closed each time, so that what was read leaves memory
                return np.asarray(file.get_tensor(name), np.float32)

        distances = _normalized(
            weight("deberta.encoder.rel_embeddings.weight"), *_weight_and_bias(weight, "deberta.encoder.LayerNorm")
        )
        self._layers = [_Layer(weight, f"deberta.encoder.layer.{at}", distances[_buckets()]) for at in range(_LAYERS)]
        self._norm = _weight_and_bias(weight, "deberta.embeddings.LayerNorm")
        self._pooler, self._classifier = (
            _weight_and_bias(weight, "pooler.dense"),
            _weight_and_bias(weight, "classifier"),
        )
        # Half of the file. It stays on disk, but for the rows that are used.
        mapped: Any = safe_open(weights, "np")
        self._words = mapped.get_slice("deberta.embeddings.word_embeddings.weight")

    def infer(self, pairs: Sequence[ClaimPair]) -> list[Inference]:
        """One pair at a time: batches are no faster on one thread, and padding would cost time."""
        return [self._infer(self._tokenizer.encode(pair.premise, pair.hypothesis).ids) for pair in pairs]

    def _infer(self, ids: list[int]) -> Inference:
        count = len(ids)
        tokens = _normalized(np.concatenate([self._words[at : at + 1] for at in ids], dtype=np.float32), *self._norm)
        distance = np.subtract.outer(range(count), range(count)) + count - 1
        given = {
            "distance": np.tile(distance, (ATTENTION_HEADS, 1, 1)),
            "distance_back": np.tile(distance.T, (ATTENTION_HEADS, 1, 1)),
        }
        for layer in self._layers:
            kept = 1 if layer is self._layers[-1] else count  # the verdict is read from the first token
            tokens = layer.run(given | {"tokens": tokens, "kept": np.array([kept], np.int64)})
        pooled = _times(self._pooler[0], tokens[0]) + self._pooler[1]
        active = np.array([value * (1 + erf(value / 2**0.5)) / 2 for value in pooled.tolist()])
        odds = np.exp(_times(self._classifier[0], active) + self._classifier[1])
        return Inference(*(odds / odds.sum()).tolist())


class _Layer:
    def __init__(self, weight: Weights, prefix: str, distances: Array) -> None:
        parts = [_weight_and_bias(weight, f"{prefix}.attention.self.{part}_proj") for part in ("query", "key", "value")]
        self._queries, self._keys = (
            (matrix @ distances.T + bias[:, None]).reshape(ATTENTION_HEADS, HEAD_WIDTH, -1)
            for matrix, bias in parts[:2]
        )
        dense = {
            "attend": tuple(map(np.concatenate, zip(*parts, strict=True))),
            "merge": _weight_and_bias(weight, f"{prefix}.attention.output.dense"),
            "widen": _weight_and_bias(weight, f"{prefix}.intermediate.dense"),
        }
        own = {}
        for name, (matrix, bias) in dense.items():
            steps, own[f"{name}_scale"] = _in_8_bits(matrix)
            own[f"{name}_weight"], own[f"{name}_bias"] = steps.astype(np.int8).T.copy(), bias
        matrix, own["narrow_bias"] = _weight_and_bias(weight, f"{prefix}.output.dense")
        steps, own["narrow_scale"] = _in_8_bits(matrix.reshape(WIDTH, -1, BLOCK))
        own["narrow_weight"] = (steps + 128).astype(np.uint8)
        own["middle_weight"], own["middle_bias"] = _weight_and_bias(weight, f"{prefix}.attention.output.LayerNorm")
        own["result_weight"], own["result_bias"] = _weight_and_bias(weight, f"{prefix}.output.LayerNorm")
        options = runtime.sharing_memory()
        values = list(map(runtime.OrtValue.ortvalue_from_numpy, own.values()))
        options.add_external_initializers(list(own), values)
        self._session = runtime.session(LAYER.read_bytes(), options)

    def run(self, given: dict[str, Array]) -> Array:
        count = len(given["tokens"])
        near = slice(_MOST_TOKENS - count, _MOST_TOKENS + count - 1)
        tables = {"distance_keys": self._keys[..., near].copy(), "distance_queries": self._queries[..., near].copy()}
        result: Array = self._session.run(None, given | tables)[0]
        return result


def _weight_and_bias(weight: Weights, name: str) -> tuple[Array, Array]:
    return weight(f"{name}.weight"), weight(f"{name}.bias")


def _times(matrix: Array, vector: Array) -> Array:
    """`@` would wake a pool of threads, which then spin on the cores that intake needs."""
    product: Array = np.einsum("ij,j", matrix, vector)
    return product


def _normalized(rows: Array, scale: Array, shift: Array) -> Array:
    result: Array = (rows - rows.mean(1, keepdims=True)) / np.sqrt(rows.var(1, keepdims=True) + 1e-7) * scale + shift
    return result


def _in_8_bits(matrix: Array) -> tuple[Array, Array]:
    """Whole steps from -127 to 127, and the size of a step along each row."""
    sizes = np.abs(matrix).max(-1, keepdims=True) / 127
    return np.rint(matrix / sizes), sizes.ravel()


def _buckets() -> Array:
    """The row of the model's table for each distance that two tokens can have."""
    distances = np.arange(1 - _MOST_TOKENS, _MOST_TOKENS)
    sizes = np.abs(distances)
    beyond = np.log(np.maximum(sizes / _EXACT_DISTANCES, 1)) / np.log(_FARTHEST / _EXACT_DISTANCES)
    shortened = np.minimum(sizes, _EXACT_DISTANCES) + np.ceil(beyond * (_EXACT_DISTANCES - 1))
    rows: Array = (2 * _EXACT_DISTANCES + np.sign(distances) * shortened).astype(int)
    return rows
