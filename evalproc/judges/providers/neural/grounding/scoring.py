"""An answer's rating from what an NLI model and the word checks make of each of its claims."""

from collections.abc import Callable, Sequence
from functools import cache
from math import exp
from pathlib import Path
from typing import NamedTuple

import msgspec

from evalproc.judges.providers.local.grounding.by_words import FAULTS, check_english, fault_rating, rate_by_words
from evalproc.judges.providers.local.grounding.checking import CheckedAnswer, CheckedClaim
from evalproc.judges.providers.local.grounding.terms import terms
from evalproc.judges.providers.local.text import sentences
from evalproc.judges.providers.neural.grounding.pairs import ClaimPair, Inference, pair
from evalproc.judges.providers.neural.grounding.signs import answer_signs, claim_signs
from evalproc.judges.providers.rating import Rating, Unrated, quote
from evalproc.model import Job

HEAD_FILE = Path(__file__).with_name("head.json")
_MOST_CLAIMS = 12  # bounds the model's time for one answer
_CERTAIN = ("failed_tool", "new_value")  # the model has nothing to add to these

Infer = Callable[[Sequence[ClaimPair]], list[Inference]]


class Weighed(NamedTuple):
    checked: CheckedClaim
    premise: str
    inference: Inference
    signs: dict[str, float]


class ClaimScorer:
    def __init__(self, infer: Infer) -> None:
        self._infer = infer

    def rate(self, job: Job) -> Rating | Unrated:
        answer = check_english(job)
        return self.rate_checked(answer) if isinstance(answer, CheckedAnswer) else answer

    def rate_checked(self, answer: CheckedAnswer) -> Rating:
        if is_settled_by_words(answer) or not (weighed := self.weigh(answer)):
            return rate_by_words(answer)
        odds = [exp(sum(weight * one.signs[name] for name, weight in _head().items())) for one in weighed]
        worst = weighed[odds.index(max(odds))]
        is_cut = len(weighed) < len(_unsettled(answer))
        passed = (
            f"No claim is likely to conflict with the evidence. The least certain is {quote(worst.checked.claim.text)}."
        )
        return Rating(sum(odds) / (1 + sum(odds)), *_fault(worst), passed, is_cut)

    def weigh(self, answer: CheckedAnswer) -> list[Weighed]:
        """The claims that the word checks doubt most go to the model."""
        asked = sorted(_unsettled(answer), key=_doubt, reverse=True)[:_MOST_CLAIMS]
        pairs = [pair(one, answer) for one in asked]
        shared = answer_signs(answer)
        return [
            Weighed(one, own.premise, inference, shared | claim_signs(one, inference, answer))
            for one, own, inference in zip(asked, pairs, self._infer(pairs), strict=True)
        ]


def is_settled_by_words(answer: CheckedAnswer) -> bool:
    return answer.found_nothing or any(
        mismatch.kind in _CERTAIN for one in answer.claims for mismatch in one.mismatches
    )


def _unsettled(answer: CheckedAnswer) -> list[CheckedClaim]:
    """All but the claims that are copied from the evidence."""
    given = answer.evidence.truth.sentences
    return [
        one for one in answer.claims if one.claim.heading or all(given[at] != one.claim.stated for at in one.closest)
    ]


def _doubt(checked: CheckedClaim) -> tuple[float, bool, int]:
    faults = (FAULTS[mismatch.kind][0] for mismatch in checked.mismatches if mismatch.kind in FAULTS)
    return max(faults, default=0), bool(checked.mismatches), len(checked.new_terms)


def _fault(worst: Weighed) -> tuple[str, str]:
    """The category and the explanation of a failure."""
    claim = worst.checked.claim
    by_words = max((fault_rating(claim, one) for one in worst.checked.mismatches if one.kind in FAULTS), default=None)
    is_contradicted = worst.inference.contradicted > 0.5
    if by_words and (by_words.category == "contradiction" or not is_contradicted):
        return by_words.category, by_words.if_failed
    against = _nearest(worst)
    if is_contradicted:
        return "contradiction", f"{quote(claim.text)} conflicts with the evidence: {against}."
    return "factual_inaccuracy", f"{quote(claim.text)} does not follow from the evidence. The nearest is {against}."


def _nearest(worst: Weighed) -> str:
    """The sentence of the premise that shares most with the claim, or two that share as much."""
    topic = worst.checked.claim.topic
    fits = {sentence: len(topic.intersection(terms(sentence))) for sentence in sentences(worst.premise)}
    best = [sentence for sentence, fit in fits.items() if fit == max(fits.values())]
    return " and ".join(map(quote, best[:2])) or "empty"


@cache
def _head() -> dict[str, float]:
    """Fitted by `python -m bench.grounding.fit`."""
    return msgspec.json.decode(HEAD_FILE.read_bytes(), type=dict[str, float])
