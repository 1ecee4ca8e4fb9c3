"""Hallucination and faithfulness: how far the evidence supports an answer."""

from collections.abc import Iterator
from itertools import groupby
from math import exp, log1p, prod
from operator import mul
from typing import NamedTuple

from evalproc.judges.providers.local.grounding import english
from evalproc.judges.providers.local.grounding.amounts import AmountCheck
from evalproc.judges.providers.local.grounding.claims import Claim, Finding, claims
from evalproc.judges.providers.local.grounding.evidence import Evidence, gather
from evalproc.judges.providers.local.grounding.names import NameCheck
from evalproc.judges.providers.local.grounding.reversals import reversals
from evalproc.judges.providers.local.grounding.words import NOT_ENGLISH, is_english, phrases, terms, words
from evalproc.judges.providers.rating import Rating, Unrated, quote
from evalproc.model import Job


class Wording(NamedTuple):
    """How far the answer's wording strays from the evidence."""

    new_words: float  # their share of the answer, as they are spelled
    worst_claim: float  # the share of new terms in the claim that has most
    longest_run: float  # of new terms in a row, as a logarithm


# A logistic regression, fitted by `python -m bench.fit_keyless`.
WEIGHTS = Wording(new_words=5.3, worst_claim=2.43, longest_run=0.78)
INTERCEPT = -3.65

_MOST_SYNONYMS = 2
_PERSONAL = phrases(english.PERSONAL_PHRASES)
_NOTHING_CHECKED = Rating(0.1, "none", *2 * ["The answer makes no claim that could be checked."])

# For each kind of finding: its severity, its category, and how it is explained.
_FINDINGS = {
    "other_figure": (0.85, "contradiction", "The evidence gives another figure than {detail} in {claim}."),
    "other_name": (0.7, "contradiction", "The evidence gives another name than {detail} in {claim}."),
    "reversal": (0.7, "contradiction", "The evidence says the opposite of {claim}."),
    "figure": (0.6, "factual_inaccuracy", "The evidence does not mention {detail} in {claim}."),
    "name": (0.55, "factual_inaccuracy", "The evidence does not mention {detail} in {claim}."),
}
NO_EVIDENCE = Unrated("There is no context, tool result or passage in the prompt to check the answer against.")


class Reading(NamedTuple):
    wording: Wording
    findings: list[Finding]
    weakest: Claim
    may_be_paraphrase: bool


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
    value = 1 / (1 + exp(-intercept - sum(map(mul, weights, reading.wording))))
    if reading.may_be_paraphrase:
        value = min(value, 0.3 + value / 6)  # its wording alone does not fail it
    kinds = sorted({finding.kind for finding in reading.findings})
    return 1 - prod((1 - _FINDINGS[kind][0] for kind in kinds), start=1 - value)


def read(job: Job) -> Reading | Rating | Unrated:
    if (evidence := gather(job)) is None:
        return NO_EVIDENCE
    if not is_english(job.content.answer):
        return NOT_ENGLISH
    if not is_english(evidence.truth.text):
        return Unrated("The evidence is not in English, the only language that the keyless judge reads.")
    made = checkable(job.content.answer, evidence)
    return _reading(made, evidence) if isinstance(made, list) else made


def checkable(answer: str, evidence: Evidence) -> list[Claim] | Rating | Unrated:
    """The claims to hold against the evidence, or the rating of an answer that has none."""
    if evidence.is_complete:
        return claims(answer) or _NOTHING_CHECKED
    return [claim for claim in claims(answer) if _draws_on(claim, evidence)] or NO_EVIDENCE


def _draws_on(claim: Claim, evidence: Evidence) -> bool:
    own = set(claim.terms)
    shared = len(own & evidence.truth.terms)
    return 2 * shared >= len(own) and shared >= (1 if claim.figures and len(own) <= 2 else 2)


def _findings(made: list[Claim], evidence: Evidence) -> Iterator[Finding]:
    amounts, names = AmountCheck(made, evidence), NameCheck(made, evidence)
    asked = terms(evidence.question)
    for claim in made:
        closest = evidence.truth.closest(frozenset(claim.terms or asked))  # "In 1969." is about the question
        yield from amounts.findings(claim, closest)
        yield from names.findings(claim, closest)
        yield from reversals(claim, closest, evidence.truth)


def _reading(made: list[Claim], evidence: Evidence) -> Reading:
    known = evidence.truth.terms | evidence.aside.terms
    new = [set(claim.terms) - known for claim in made]
    shares = [len(own) / (len(set(claim.terms)) + 2) for claim, own in zip(made, new, strict=True)]
    runs = (len(list(run)) for claim in made for old, run in groupby(claim.terms, known.__contains__) if not old)
    spelled = words(" ".join(claim.stated for claim in made).lower())
    given = evidence.truth.words
    if len(evidence.aside.text) > len(evidence.question):  # repeating the question is not drawing on a source
        given |= evidence.aside.words
    new_words = len(spelled) - sum(map(given.__contains__, spelled))
    wording = Wording(new_words / (len(spelled) + 1), max(shares), log1p(max(runs, default=0)))
    weakest = made[shares.index(max(shares))]
    return Reading(
        wording, list(_findings(made, evidence)), weakest, evidence.is_terse or _may_be_paraphrase(made, new)
    )


def _may_be_paraphrase(made: list[Claim], new: list[set[str]]) -> bool:
    """Whether the new terms are so few that they could be other words for what the evidence says."""
    surplus = kept = 0
    for claim, own in zip(made, new, strict=True):
        is_anchored = bool(claim.figures or claim.placeholders)  # these are checked exactly
        is_adrift = not is_anchored and len(own) > 1 and own.issuperset(claim.terms)
        if is_adrift or (own and _PERSONAL.search(claim.stated.lower())):
            return False
        kept += len(set(claim.terms) - own)
        surplus += max(0, len(own) - _MOST_SYNONYMS * is_anchored)
    return surplus <= (_MOST_SYNONYMS if kept >= 2 * surplus else 1)
