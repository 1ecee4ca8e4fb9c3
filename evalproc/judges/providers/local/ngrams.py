"""Reads tone from words, pairs of words and runs of letters, with one linear layer."""

import re
from collections.abc import Sequence
from functools import lru_cache
from importlib.resources import files
from itertools import chain, pairwise
from typing import Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from evalproc.judges.providers.local.heads import COLUMNS, HEADS, Cuts, Logits

FITTED = files(__package__) / "fitted" / "ngrams.npz"
BUCKETS = 1 << 17
STEP = 0.125  # weights are stored as whole multiples of it

_TOKEN = re.compile(r"""_?[a-z][a-z'*$@0-9]{0,24}|[?!"]|[\U0001f300-\U0001faff]""")
# Words that are quoted, reported or denied mean something else, so they have weights of their own.
_SET_ASIDE = re.compile(
    r"""(?P<lead>[a-z,:] )(?:"[^"]{1,200}"|'.{1,200}?'(?!\w))|^"[^"]{1,200}"(?= \w)|^> .*"""
    r"|\b(?P<cue>not|aren't|isn't|call(?:s|ed|ing)?|feel(?:s|ing)?|words?|terms?)(?: [\w'*]+){1,5}"
)
_SECOND_PERSON = frozenset({"you", "you're", "your", "yourself", "u", "ur"})
_MOST_TEXTS = 20_000


class NgramReader:
    name = "The word check"
    reads_meaning = False

    def __init__(self, weights: NDArray[np.int8], intercepts: Logits, cuts: dict[str, Cuts]) -> None:
        self.weights, self.intercepts, self.cuts = weights, intercepts, cuts

    @classmethod
    def load(cls) -> Self:
        with FITTED.open("rb") as file, np.load(file) as stored:
            cuts = dict(zip(HEADS, map(Cuts._make, stored["cuts"].tolist()), strict=True))
            return cls(np.ascontiguousarray(stored["weights"].T), stored["intercepts"], cuts)

    def read(self, texts: Sequence[str]) -> Logits:
        logits = np.empty((len(texts), len(COLUMNS)), np.float32)
        for at, text in enumerate(texts):
            found = features(text)
            logits[at] = np.full(len(found), STEP * share(found), np.float32) @ self.weights.take(found, axis=0)
        return logits + self.intercepts

    def within_reach(self, texts: list[str], heads: list[str]) -> list[str]:
        half = _MOST_TEXTS // 2
        return texts if len(texts) <= _MOST_TEXTS else texts[:half] + texts[-half:]


def features(text: str) -> list[int]:
    tokens = _TOKEN.findall(_SET_ASIDE.sub(_marked, text.lower()))
    pairs = (crc32(f"{first} {second}".encode()) % BUCKETS for first, second in pairwise(["^", *tokens, "$"]))
    distinct = dict.fromkeys(tokens)
    aimed = () if _SECOND_PERSON.isdisjoint(distinct) else (crc32(token.encode(), 1) % BUCKETS for token in distinct)
    return [*chain.from_iterable(map(_of_token, distinct)), *pairs, *aimed]


def _marked(match: re.Match[str]) -> str:
    kept = match["lead"] or match["cue"] or ""
    return kept + "".join(f" _{token} " for token in _TOKEN.findall(match[0], len(kept)))


def share(found: list[int]) -> float:
    """What each feature counts for: less in a long text, but not so little that an insult drowns."""
    return float((len(found) + 20) ** -0.5)


@lru_cache(1 << 15)
def _of_token(token: str) -> tuple[int, ...]:
    """Its runs of letters make up for endings and misspellings."""
    marked = b"" if token.startswith("_") else f"<{token}>".encode()
    runs = (marked[at : at + 4] for at in range(len(marked) - 3))
    return tuple(crc32(part) % BUCKETS for part in (token.encode(), token.encode(), *runs))
