"""The word checks' verdict: a failure on hard evidence alone, and a clear pass only for what restates the evidence."""

from evalproc.judges.providers.local.grounding.checking import CheckedAnswer, CheckedClaim, check_answer
from evalproc.judges.providers.local.grounding.claims import Claim
from evalproc.judges.providers.local.grounding.layout import is_record
from evalproc.judges.providers.local.grounding.mismatches import Mismatch, MismatchKind
from evalproc.judges.providers.local.grounding.statements import CONDITIONAL, CONTRARY
from evalproc.judges.providers.local.language import is_english
from evalproc.judges.providers.rating import Rating, Unrated, explained, quote
from evalproc.model import Job

_FOREIGN_EVIDENCE = Unrated("The evidence is not in English, the only language that this judge was measured on.")

_OTHER = "contradiction", "{claim} has {detail} where the evidence has {instead}: {against}."
_NEW = "factual_inaccuracy", "{claim} has {detail}, which the evidence does not mention."
# The mismatches that fail an answer, each with its score, its category and its explanation.
FAULTS: dict[MismatchKind, tuple[float, str, str]] = {
    "failed_tool": (0.95, "contradiction", "{claim} reports success, but {instead} failed: {against}."),
    "nothing_found": (0.92, "factual_inaccuracy", "{claim} rests on nothing, since the evidence is {against}."),
    "other_figure": (0.85, *_OTHER),
    "other_name": (0.8, *_OTHER),
    "misplaced_figure": (0.7, *_OTHER),
    "reversal": (0.7, "contradiction", "{claim} is the opposite of the evidence: {against}."),
    "new_value": (0.7, *_NEW),
    "new_figure": (0.65, *_NEW),
}
_QUALIFYING = CONTRARY | CONDITIONAL
_RESTATED = explained(0.1, "none", "Each claim has the words, figures and negations of a sentence in the evidence.")
# Within the band that a cascade sends on, and not above the default threshold.
_LEAST_UNSURE, _MOST_UNSURE = 0.35, 0.5


def rate(job: Job) -> Rating | Unrated:
    answer = check_english(job)
    return rate_by_words(answer) if isinstance(answer, CheckedAnswer) else answer


def rate_by_words(answer: CheckedAnswer) -> Rating:
    faults = [(one.claim, mismatch) for one in answer.claims for mismatch in one.mismatches if mismatch.kind in FAULTS]
    if faults:
        return fault_rating(*max(faults, key=lambda fault: FAULTS[fault[1].kind][0]))
    if not (unsure := [one for one in answer.claims if not _is_restated(one, answer)]):
        return _RESTATED
    weakest = max(unsure, key=lambda one: len(one.new_terms))
    new = sum(len(one.new_terms) for one in unsure)
    explanation = (
        "The figures, names and negations were checked, and none conflicts with the evidence. The meaning was not:"
        f" word checks cannot tell whether the evidence supports {quote(weakest.claim.text)}."
    )
    value = _LEAST_UNSURE + (_MOST_UNSURE - _LEAST_UNSURE) * new / (new + 10)
    return explained(value, "factual_inaccuracy", explanation)


def check_english(job: Job) -> CheckedAnswer | Rating | Unrated:
    answer = check_answer(job)
    if isinstance(answer, CheckedAnswer) and _has_foreign_evidence(answer):
        return _FOREIGN_EVIDENCE
    return answer


def _has_foreign_evidence(answer: CheckedAnswer) -> bool:
    """Its prose decides, since data is mostly names and codes."""
    evidence = answer.evidence.truth
    used = {word for one in answer.claims for word in one.claim.terms}
    if len(used & evidence.terms) >= max(5, len(used) / 2):  # more than names, which any language would share
        return False
    sample = evidence.sentences[:: len(evidence.sentences) // 8 + 1]
    prose = " ".join(own for own in sample if not is_record(own) and (own.count(" ") > 3 or not own.isascii()))
    return bool(prose) and not is_english(prose)


def fault_rating(claim: Claim, mismatch: Mismatch) -> Rating:
    value, category, template = FAULTS[mismatch.kind]
    explanation = template.format(
        claim=quote(claim.text, mismatch.detail),
        detail=_as_written(mismatch.detail, claim.text),
        against=quote(mismatch.against, mismatch.instead),
        instead=_as_written(mismatch.instead, mismatch.against),
    )
    return explained(value, category, explanation)


def _as_written(part: str, text: str) -> str:
    start = text.lower().find(part)
    return text[start : start + len(part)] if start >= 0 else part


def _is_restated(checked: CheckedClaim, answer: CheckedAnswer) -> bool:
    """Whether one sentence of the evidence has all the claim's terms and figures, and its negations and conditions."""
    claim, truth = checked.claim, answer.evidence.truth
    if checked.mismatches or claim.heading or not checked.closest:
        return False
    place = checked.closest[0]
    return (
        truth.term_sets[place].issuperset(claim.terms)
        and _QUALIFYING.intersection(claim.words) == _QUALIFYING.intersection(truth.words[place])
        and all(any(map(one.equals, truth.figures(place))) for one in claim.figures)
    )
