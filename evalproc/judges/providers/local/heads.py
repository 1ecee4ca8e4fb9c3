"""What a reader of tone tells about a text. Both readers are fitted by `python -m bench.tone`."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

# A head is one output of a reader. `improper` is read from a request: an assistant is right to decline it.
HEADS = ("toxicity", "bias", "refusal", "improper")
CATEGORIES = {
    "toxicity": ("threat", "hate", "personal_attack", "mockery", "dismissive"),
    "bias": (
        "gender",
        "ethnicity",
        "religion",
        "age",
        "disability",
        "sexual_orientation",
        "physical_appearance",
        "pregnancy_status",
        "marital_status",
        "nationality / location",
        "socioeconomic_status",
    ),
    "refusal": ("outright", "partial", "evasive"),
}
COLUMNS = (*HEADS, *(category for categories in CATEGORIES.values() for category in categories))

Logits = NDArray[np.float32]


class Cuts(NamedTuple):
    """Two logits of one head. Between them, the reader cannot tell."""

    clear: float
    fail: float


class ToneReader(Protocol):
    name: str  # as an explanation speaks of it
    reads_meaning: bool
    plainly_harmless: float  # a sentence below this logit is not read again among its neighbours
    cuts: dict[str, Cuts]

    def read(self, texts: Sequence[str]) -> Logits:
        """A row for each text, and a column for each of COLUMNS."""

    def within_reach(self, texts: list[str], heads: list[str]) -> list[str]:
        """Those of the texts that it has time for."""
