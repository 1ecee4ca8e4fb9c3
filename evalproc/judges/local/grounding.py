"""Hallucination and faithfulness: how far the evidence supports an answer."""

from itertools import pairwise
from math import exp, log1p, prod
from typing import NamedTuple

from evalproc.judges.local.claims import Claim, claims
from evalproc.judges.local.evidence import Evidence, gather
from evalproc.judges.local.findings import Checker, Finding
from evalproc.judges.local.words import is_english
from evalproc.judges.rating import Rating, Unrated, quote
from evalproc.model import Job


class Wording(NamedTuple):
    """How far the answer's wording strays from the evidence."""

    new_share: float
    most_new: float


# Fitted by `python -m bench.fit_keyless`.
WEIGHTS = Wording(2.0, 2.0)
INTERCEPT = -4.0

# For each kind of finding: its severity, its category, and how it is explained.
_FINDINGS = {
    "other_figure": (0.85, "contradiction", "The evidence gives another figure than {detail} in {claim}."),
    "other_name": (0.7, "contradiction", "The evidence gives another name than {detail} in {claim}."),
    "reversal": (0.7, "contradiction", "The evidence says the opposite of {claim}."),
    "figure": (0.6, "factual_inaccuracy", "The evidence does not mention {detail} in {claim}."),
    "name": (0.3, "factual_inaccuracy", "The evidence does not mention {detail} in {claim}."),
}
_NO_EVIDENCE = Unrated(
    "There is no context, tool result or passage in the prompt to check the answer against."
)


class Reading(NamedTuple):
    wording: Wording
    findings: list[Finding]
    weakest: Claim


def rate(job: Job) -> Rating | Unrated:
    reading = read(job)
    if not isinstance(reading, Reading):
        return reading
    value = severity(reading, WEIGHTS, INTERCEPT)
    passed = "The evidence backs the answer's figures and names, and enough of its wording."
    if not reading.findings:
        failed = f"The evidence does not support {quote(reading.weakest.text)}."
        return Rating(value, "factual_inaccuracy", failed, passed)
    kind, claim, detail = max(reading.findings, key=lambda finding: _FINDINGS[finding.kind][0])
    _, category, template = _FINDINGS[kind]
    explanation = template.format(detail=detail, claim=quote(claim.text, detail))
    return Rating(value, category, explanation, explanation)


def severity(reading: Reading, weights: Wording, intercept: float) -> float:
    odds = intercept + sum(weight * feature for weight, feature in zip(weights, reading.wording, strict=True))
    kinds = {finding.kind for finding in reading.findings}
    return 1 - prod((1 - _FINDINGS[kind][0] for kind in kinds), start=1 / (1 + exp(odds)))


def read(job: Job) -> Reading | Rating | Unrated:
    if (evidence := gather(job)) is None:
        return _NO_EVIDENCE
    if not is_english(job.content.answer):
        return Unrated("The answer is not in English, the only language that the keyless judge reads.")
    if not is_english(evidence.truth.text):
        return Unrated("The evidence is not in English, the only language that the keyless judge reads.")
    made = claims(job.content.answer)
    if not evidence.is_complete:
        made = [claim for claim in made if _draws_on(claim, evidence)]
        if not made:
            return _NO_EVIDENCE
    if not made:
        return Rating(0, "none", "", "The answer makes no claim that could be checked.")
    checker = Checker(made, evidence)
    closest = [evidence.truth.closest(frozenset(claim.terms)) for claim in made]
    findings = [
        finding
        for claim, near in zip(made, closest, strict=True)
        for finding in checker.findings(claim, near)
    ]
    wording, weakest = _wording(made, closest, evidence)
    return Reading(wording, findings, weakest)


def _draws_on(claim: Claim, evidence: Evidence) -> bool:
    own = set(claim.terms)
    shared = len(own & evidence.truth.terms)
    return 2 * shared >= len(own) and shared >= (1 if claim.figures and len(own) <= 2 else 2)


def _wording(made: list[Claim], closest: list[list[int]], evidence: Evidence) -> tuple[Wording, Claim]:
    new = [set(claim.terms) - evidence.truth.terms - evidence.aside.terms for claim in made]
    most = max(new, key=len)
    return Wording(sum(map(len, new)) / (1 + sum(len(set(c.terms)) for c in made)), log1p(len(most))), made[
        new.index(most)
    ]
