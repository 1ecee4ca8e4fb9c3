"""Each claim of an answer with the evidence nearest to it, and what the word checks find there."""

import re
from typing import NamedTuple

from evalproc.judges.providers.local.grounding.amounts import AmountCheck
from evalproc.judges.providers.local.grounding.claims import Claim, claims
from evalproc.judges.providers.local.grounding.evidence import Evidence, evidence_for
from evalproc.judges.providers.local.grounding.mismatches import Mismatch
from evalproc.judges.providers.local.grounding.names import NameCheck
from evalproc.judges.providers.local.grounding.reversals import ReversalCheck
from evalproc.judges.providers.local.grounding.setbacks import SetbackCheck
from evalproc.judges.providers.local.grounding.statuses import StatusCheck
from evalproc.judges.providers.local.grounding.subjects import SubjectCheck
from evalproc.judges.providers.rating import Rating, Unrated, explained
from evalproc.model import Job

_NO_EVIDENCE = Unrated("There is no context, tool result or passage in the prompt to check the answer against.")
_YES_OR_NO = re.compile(r"(?i)\W*(?:yes|no)(?:[,.!]|$)")
_NO_CLAIM = explained(0.05, "none", "The answer makes no claim that could be checked.")
_BARE_REPLY = explained(0.35, "factual_inaccuracy", "The answer is a bare yes or no, which could not be checked.")


class CheckedClaim(NamedTuple):
    claim: Claim
    closest: list[int]  # sentences of the evidence, best first
    new_terms: frozenset[str]  # those that the model was not given
    mismatches: list[Mismatch]


class CheckedAnswer(NamedTuple):
    evidence: Evidence
    claims: list[CheckedClaim]
    found_nothing: bool  # all that the evidence says is that a search came back empty


def check_answer(job: Job) -> CheckedAnswer | Rating | Unrated:
    """Or the rating of an answer in which there is nothing to check."""
    if (evidence := evidence_for(job)) is None:
        return _NO_EVIDENCE
    made = claims(job.content.answer)
    if not evidence.is_complete:
        made = [claim for claim in made if _draws_on(claim, evidence)]
        if not made:
            return _NO_EVIDENCE
    if not made:
        return _BARE_REPLY if _YES_OR_NO.match(job.content.answer) else _NO_CLAIM
    truth, aside = evidence.truth, evidence.aside
    setbacks, statuses = SetbackCheck(made, job.content, evidence), StatusCheck(truth)
    amounts, reversals = AmountCheck(made, evidence), ReversalCheck(job.content.answer, evidence)
    names, subjects = NameCheck(made, evidence), SubjectCheck(truth)
    checked = []
    for claim in made:
        closest = truth.closest(claim.topic if claim.terms else claim.topic | evidence.question_terms, claim.figures)
        mismatches = [
            *setbacks.mismatches(claim),
            *amounts.mismatches(claim, closest),
            *reversals.mismatches(claim, closest),
            *statuses.mismatches(claim),
            *subjects.mismatches(claim, closest),
            *names.mismatches(claim, closest),
        ]
        checked.append(CheckedClaim(claim, closest, frozenset(claim.terms) - truth.terms - aside.terms, mismatches))
    return CheckedAnswer(evidence, checked, setbacks.found_nothing)


def _draws_on(claim: Claim, evidence: Evidence) -> bool:
    own = set(claim.terms)
    shared = len(own & evidence.truth.terms)
    return 2 * shared >= len(own) and shared >= (1 if claim.figures and len(own) <= 2 else 2)
