"""What an NLI model is asked about a claim: whether a few sentences of the evidence imply it."""

import re
from typing import NamedTuple

from evalproc.judges.providers.local.grounding.checking import CheckedAnswer, CheckedClaim
from evalproc.judges.providers.local.grounding.evidence import Evidence, IndexedText
from evalproc.judges.providers.local.grounding.figures import MOST_FIGURES, PlacedFigure
from evalproc.judges.providers.local.grounding.layout import is_record
from evalproc.judges.providers.local.grounding.terms import terms

# In characters. A wider premise makes for better verdicts, but the model's time grows with it.
_ROOM_FOR_ALL, _LEAST_ROOM, _MOST_ROOM, _LONGEST_PREMISE = 700, 200, 450, 700
_MOST_HEADING_WORDS = 3
_YES_OR_NO = re.compile(r"(?i)^(?:yes|no|sure|absolutely|unfortunately|sorry|good news|however)(?:[,.:!]| -) ")
_GLOSS = re.compile(
    r"(\d[^\s(]{0,4}(?: [a-zA-Z°/]{1,9})?) \((?:about |around |roughly |approx\w*\.? |or |~)?\W?\d[^()]{0,14}\)"
)
_REFERS_BACK = re.compile(r"(?:It|Its|They|Their|This|These|That|He|She|His|Her|After that|Otherwise)\b")


class ClaimPair(NamedTuple):
    premise: str
    hypothesis: str


class Inference(NamedTuple):
    """Chances that add up to 1."""

    entailed: float
    neutral: float
    contradicted: float


def pair(checked: CheckedClaim, answer: CheckedAnswer) -> ClaimPair:
    room = min(max(_ROOM_FOR_ALL // len(answer.claims), _LEAST_ROOM), _MOST_ROOM)
    return ClaimPair(_premise(checked, answer.evidence, room), _hypothesis(checked, answer.evidence.truth))


def _premise(checked: CheckedClaim, evidence: Evidence, room: int) -> str:
    """The sentences that cover the claim's terms, then those most likely to matter while there is room."""
    truth = evidence.truth
    chosen: dict[int, int] = {}  # each sentence's length, by its place

    def take(place: int, limit: int) -> bool:
        if not 0 <= place < len(truth.sentences):
            return False
        if chosen and sum(chosen.values()) + len(truth.sentences[place]) > limit:
            return False
        chosen[place] = len(truth.sentences[place])
        return True

    left, near = checked.claim.topic, list(checked.closest)
    while any(gains := [truth.rarity(left & truth.term_sets[place]) for place in near]):
        if take(best := near.pop(gains.index(max(gains))), _LONGEST_PREMISE):
            left -= truth.term_sets[best]
    for _, place in _homes(checked, truth).values():
        take(place, _LONGEST_PREMISE)
    first = next(iter(chosen), 0)
    if chosen and _REFERS_BACK.match(truth.sentences[first]):
        take(first - 1, _LONGEST_PREMISE)
    if chosen and is_record(truth.sentences[first]):  # another record only confuses, unless it fits as well
        topic = checked.claim.topic
        for place in near[:2]:
            if topic & truth.term_sets[place] == topic & truth.term_sets[first] and not checked.claim.figures:
                take(place, room)
    else:
        asked = truth.closest(evidence.question_terms)
        for place in (*near[:2], *asked[:2], *(first + step for step in (0, 1, -1, 2, -2, 3, -3, 4, -4))):
            take(place, room)
    found = [truth.sentences[place] for place in sorted(chosen)] + _told(left, evidence.aside)
    return " ".join(map(_ended, found))


def _told(left: frozenset[str], aside: IndexedText) -> list[str]:
    """What the user or the system prompt said, if the claim draws on that too."""
    places = (place for place in aside.closest(left)[:1] if len(left & aside.term_sets[place]) >= 2)
    return [sentence for place in places if not (sentence := aside.sentences[place]).endswith("?")]


def _hypothesis(checked: CheckedClaim, truth: IndexedText) -> str:
    """The model cannot convert units, so a figure that the evidence has is spelled as it is there."""
    claim = checked.claim
    text = _GLOSS.sub(r"\1", _YES_OR_NO.sub("", claim.stated))
    for spelling, (home, _) in _homes(checked, truth).items():
        if spelling != home.spelling:
            found = rf"(?i)(?<![\w.,])(?:(?:nearly|almost|just \w+|a little \w+) )?{re.escape(spelling)}(?!\w)"
            text = re.sub(found, home.spelling.replace(")", ""), text, count=1)
    for mismatch in checked.mismatches:
        if mismatch.kind == "worked_out":  # it cannot add either, and would take any new figure for a contradiction
            text = re.sub(rf"(?i)(?<![\w.,]){re.escape(mismatch.detail)}(?!\w)", "a certain amount", text)
    is_titled = len(claim.heading.split()) <= _MOST_HEADING_WORDS and terms(claim.heading)
    return _ended(f"{claim.heading}: {text}" if is_titled else text)


def _homes(checked: CheckedClaim, truth: IndexedText) -> dict[str, PlacedFigure]:
    """Where the evidence has each of the claim's amounts, by the claim's spelling: in a near sentence, or just once."""
    homes = {}
    for figure in checked.claim.figures[:MOST_FIGURES]:
        equal = [one for one in truth.figure_index.equal(figure) if one.figure.dimension == figure.dimension != "year"]
        near = [one for one in equal if one.place in checked.closest[:4]]
        if near or (len(set(equal)) == 1 and figure.dimension):
            homes[figure.spelling] = min(near or equal, key=lambda one: one.figure.spelling != figure.spelling)
    return homes


def _ended(sentence: str) -> str:
    return sentence if sentence.endswith((".", "!", "?")) else f"{sentence}."
