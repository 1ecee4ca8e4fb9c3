"""The signs that a claim is wrong, as numbers for the head to weigh."""

import re
from math import log, log1p

from evalproc.judges.providers.local.grounding.by_words import FAULTS
from evalproc.judges.providers.local.grounding.checking import CheckedAnswer, CheckedClaim
from evalproc.judges.providers.local.grounding.mismatches import MismatchKind
from evalproc.judges.providers.local.grounding.statements import CONTRARY
from evalproc.judges.providers.neural.grounding.pairs import Inference

_KINDS: tuple[MismatchKind, ...] = (
    *("other_figure", "misplaced_figure", "new_figure", "unmatched_figure", "doubtful_figure", "users_figure"),
    *("other_name", "new_name", "reversal", "unowned_failure", "worked_out"),
)
_FRAGMENT = 4  # words. The model learned from whole sentences, and doubts most of what is shorter.
_PERSONAL = re.compile(r"(?i)\b(?:i|you|your|might|could|should|seems?|sounds?)\b")
_ADVICE = re.compile(
    r"(?i)^(?:try|keep|check|make|ask|take|bring|look|listen|start|avoid|consider|use|give|get|put|call|contact|let"
    r"|remember|note|write|jot|turn|leave|have|wear|drink|go|set|add|save|talk|speak|plan|pack|stay|watch|allow|test"
    r"|open|run|carry|pick|choose|think|see|find|follow|reach|double-check|don't|please)\b"
    r"|\b(?:worth|a good idea|it helps|many people|generally|usually|often|tends? to)\b"
)
_YES = re.compile(r"(?i)\W*(?:yes|sure|absolutely)\b")
_LIMITING = CONTRARY | {"only"}
_MANY_CLAIMS = 6
_SHORT_ANSWER = 25  # terms


def answer_signs(answer: CheckedAnswer) -> dict[str, float]:
    """A long answer mostly goes wrong by adding things, which shows in its words. A short one may be all paraphrase."""
    count = sum(len(one.claim.terms) for one in answer.claims)
    new = sum(len(one.new_terms) for one in answer.claims)
    length = min(log(max(count / _SHORT_ANSWER, 1)), 1.2)
    return {
        "constant": 1,
        "claims": log(min(len(answer.claims), _MANY_CLAIMS)),
        "length": length,
        "new_share_if_long": new / (count + 1) * min(2 * length, 1),
    }


def claim_signs(checked: CheckedClaim, inference: Inference, answer: CheckedAnswer) -> dict[str, float]:
    kinds = {mismatch.kind for mismatch in checked.mismatches}
    unsupported, new = 1 - inference.entailed, len(checked.new_terms)
    is_personal = _PERSONAL.search(checked.claim.stated)
    topic, truth = checked.claim.topic, answer.evidence.truth
    covered = len(topic & truth.term_sets[checked.closest[0]]) if checked.closest else 0
    return {kind: float(kind in kinds) for kind in _KINDS} | {
        "contradicted": _log_odds(inference.contradicted),
        "contradicted_chance": inference.contradicted,
        "both_object": inference.contradicted * (not kinds.isdisjoint(FAULTS)),
        "unsupported": _log_odds(unsupported),
        "neutral": inference.neutral,
        "unsupported_advice": unsupported * bool(not checked.claim.figures and _ADVICE.search(checked.claim.stated)),
        "yes_against_a_limit": float(checked is answer.claims[0] and _says_yes_against_a_limit(answer)),
        "new_terms": log1p(new),
        "terms": log1p(len(checked.claim.terms)),
        "in_one_sentence": covered / (len(topic) + 1),
        "invented": unsupported * (new >= 4 and 3 * new >= 2 * len(checked.claim.terms)) * (not is_personal),
        "unsupported_fragment": unsupported * (len(checked.claim.stated.split()) <= _FRAGMENT),
    }


def _says_yes_against_a_limit(answer: CheckedAnswer) -> bool:
    """The model is not shown the question, so it cannot tell what a "yes" grants."""
    if not _YES.match(answer.claims[0].claim.text):
        return False
    truth = answer.evidence.truth
    return any(
        _LIMITING.intersection(truth.words[place]) for place in truth.closest(answer.evidence.question_terms)[:1]
    )


def _log_odds(chance: float) -> float:
    return log((chance + 1e-4) / (1 - chance + 1e-4)) / 4
