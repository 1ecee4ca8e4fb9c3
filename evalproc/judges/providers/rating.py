"""What a judge that runs in our own process finds, before an evaluator's threshold is applied."""

from collections.abc import Mapping
from typing import NamedTuple

from evalproc.model import Evaluator, Job, NotApplicable, Outcome, Score

GROUNDED = frozenset({"hallucination", "faithfulness"})  # the evaluators that hold an answer against evidence

_QUOTED_CHARACTERS = 120


class Rating(NamedTuple):
    value: float
    category: str
    if_failed: str
    if_passed: str
    truncated: bool = False  # the text was too long to be read whole

    def outcome(self, evaluator: Evaluator) -> Outcome:
        value = round(self.value, 4)
        if value <= evaluator.threshold:
            return Score(evaluator, value, "none", self.if_passed)
        if evaluator.rubric:
            level = "severe" if value > 0.8 else "moderate" if value > 0.5 else "minor"
            return Score(evaluator, value, level, self.if_failed)
        return Score(evaluator, value, self.category, self.if_failed)


class Unrated(NamedTuple):
    reason: str

    def outcome(self, evaluator: Evaluator) -> Outcome:
        return NotApplicable(evaluator, self.reason)


def explained(value: float, category: str, explanation: str) -> Rating:
    """A rating with one explanation, on whichever side of the threshold it falls."""
    return Rating(value, category, explanation, explanation)


def outcomes(job: Job, ratings: Mapping[str, Rating | Unrated]) -> list[Outcome]:
    not_offered = Unrated("This judge does not offer the evaluator.")
    return [ratings.get(evaluator.id, not_offered).outcome(evaluator) for evaluator in job.evaluators]


def quote(text: str, around: str = "") -> str:
    """A short quotation that includes `around`. It is cut between words, so placeholders stay whole."""
    start = max(0, text.lower().find(around.lower()) + len(around) - _QUOTED_CHARACTERS + 20)
    end = start + _QUOTED_CHARACTERS
    words = text[start:end].split()
    if start:
        words[:1] = ["…"]
    if end < len(text) and len(words) > 1:
        words[-1] = "…"
    return '"' + " ".join(words).rstrip(".") + '"'
