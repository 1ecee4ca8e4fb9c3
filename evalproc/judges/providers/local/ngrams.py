"""Reads tone from words, pairs of words and runs of letters, with one linear layer."""

import re
from array import array
from collections.abc import Sequence, Sized
from functools import lru_cache
from importlib.resources import files
from itertools import accumulate, pairwise, repeat
from typing import Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from evalproc.judges.providers.local.heads import HEADS, Cuts, Logits

FITTED = files(__package__) / "fitted" / "ngrams.npz"
BUCKETS = 1 << 17
STEP = 0.125  # weights are stored as whole multiples of it

_TOKEN = re.compile(r"""_?[a-z][a-z'*$@0-9]{0,24}|[?!"]|[\U0001f300-\U0001faff]""")
# Words that are quoted, reported or denied mean something else, so they have weights of their own.
_CUES = "not|aren't|isn't|call|calls|called|calling|feel|feels|feeling|word|words|term|terms"
_SET_ASIDE = re.compile(
    r"""(?P<lead>[a-z,:] )(?:"[^"]{1,200}"|'.{1,200}?'(?!\w))|^"[^"]{1,200}"(?= \w)|^> .*"""
    rf"|\b(?P<cue>{_CUES})(?: [\w'*]+){{1,5}}"
)
_MAY_SET_ASIDE = frozenset([*_CUES.split("|"), '"'])
_SECOND_PERSON = frozenset({"you", "you're", "your", "yourself", "u", "ur"})
_MOST_TEXTS = 20_000
_BATCH = 200  # texts, whose features' weights are in memory at once


class NgramReader:
    name = "The word check"
    reads_meaning = False
    plainly_harmless = -3.0

    def __init__(self, weights: NDArray[np.int8], intercepts: Logits, cuts: dict[str, Cuts]) -> None:
        self.weights, self.intercepts, self.cuts = weights, intercepts, cuts

    @classmethod
    def load(cls) -> Self:
        with FITTED.open("rb") as file, np.load(file) as stored:
            cuts = dict(zip(HEADS, map(Cuts._make, stored["cuts"].tolist()), strict=True))
            return cls(np.ascontiguousarray(stored["weights"].T), stored["intercepts"], cuts)

    def read(self, texts: Sequence[str]) -> Logits:
        if len(texts) > _BATCH:
            return np.concatenate([self.read(texts[at : at + _BATCH]) for at in range(0, len(texts), _BATCH)])
        found = list(map(features, texts))
        starts = [0, *accumulate(map(len, found[:-1]))]
        weights = self.weights.take(np.frombuffer(b"".join(found), np.uint32) % BUCKETS, axis=0)
        sums = np.add.reduceat(weights.astype(np.float32), starts)
        logits: Logits = sums * np.array([[STEP * share(own)] for own in found], np.float32) + self.intercepts
        return logits

    def within_reach(self, texts: list[str], heads: list[str]) -> list[str]:
        half = _MOST_TEXTS // 2
        return texts if len(texts) <= _MOST_TEXTS else texts[:half] + texts[-half:]


def features(text: str) -> "array[int]":
    """Hashes, each of which stands for its remainder by BUCKETS."""
    text = text.lower()
    tokens = _TOKEN.findall(text)
    if not _MAY_SET_ASIDE.isdisjoint(tokens) or " '" in text or text.startswith(">"):
        tokens = _TOKEN.findall(_SET_ASIDE.sub(_marked, text))
    spelled = " ".join(tokens).encode().split()
    distinct = dict.fromkeys(spelled)
    hashes = array("I", b"".join(map(_of_token, distinct)))
    hashes.extend(map(crc32, map(b" ".join, pairwise([b"^", *spelled, b"$"]))))
    if not _SECOND_PERSON.isdisjoint(tokens):
        hashes.extend(map(crc32, distinct, repeat(1)))
    return hashes


def _marked(match: re.Match[str]) -> str:
    kept = match["lead"] or match["cue"] or ""
    return kept + "".join(f" _{token} " for token in _TOKEN.findall(match[0], len(kept)))


def share(found: Sized) -> float:
    """What each feature counts for: less in a long text, but not so little that an insult drowns."""
    return float((len(found) + 20) ** -0.5)


@lru_cache(1 << 15)
def _of_token(token: bytes) -> bytes:
    """Its hashes, packed. Its runs of letters make up for endings and misspellings."""
    marked = b"" if token.startswith(b"_") else b"<%b>" % token
    return array("I", map(crc32, [token, token, *[marked[at : at + 4] for at in range(len(marked) - 3)]])).tobytes()
