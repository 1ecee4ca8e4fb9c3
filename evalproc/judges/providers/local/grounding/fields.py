"""Claims that a field of a tool's data denies, as `"in_stock": false` or `"status": "pending"` may."""

import re
from collections.abc import Iterator

from evalproc.judges.providers.local.grounding.claims import Claim, Mismatch
from evalproc.judges.providers.local.grounding.evidence import Passages
from evalproc.judges.providers.local.grounding.reversals import NEGATION
from evalproc.judges.providers.local.grounding.terms import terms

_FALSE = re.compile(r"(?:^|[,:] )(?:is |has )?([a-z][a-z ]{3,30}): no(?=,|$)")
_UNFINISHED = re.compile(
    r"(?i)\b(?:status|state): (?:pending|processing|in.(?:transit|progress|review)|under.review|on.hold|held|delayed"
    r"|cancell?ed|denied|declined|rejected|failed|expired|backordered|out.for.delivery)\b"
)
_FINISHED = re.compile(
    r"(?:\b(?:been|is|are|was|were|has)|'s) (?:now |already |successfully )?"
    r"(delivered|arrived|approved|completed?|confirmed|paid|cleared|resolved|on time)\b"
)
_CONDITION = re.compile(r"\b(?:once|when|if|until|after|before|as soon as|but|out of|back|again|will|nothing)\b")
_MOST_FIELDS = 20


class FieldCheck:
    def __init__(self, truth: Passages) -> None:
        self._truth = truth
        records = [sentence for sentence in truth.sentences if ": " in sentence]
        false = [(key, record) for record in records for key in _FALSE.findall(record)][:_MOST_FIELDS]
        # A field that is true of another record settles nothing.
        self._false = [(key, record) for key, record in false if not any(f"{key}: yes" in other for other in records)]
        self._unfinished = next(filter(None, map(_UNFINISHED.search, records)), None)

    def mismatches(self, claim: Claim) -> Iterator[Mismatch]:
        if not (self._false or self._unfinished):
            return
        stated = claim.stated.lower()
        if NEGATION.search(stated) or _CONDITION.search(stated) or ": no" in stated:
            return
        for key, record in self._false:
            if re.search(rf"(?:\b(?:is|are|was|were|been)|'s|'re) (?:\w+ )?{key}\b", stated):
                yield Mismatch("reversal", key, record, key)
        finished = _FINISHED.search(stated)
        if self._unfinished and finished and self._truth.terms.isdisjoint(terms(finished[1])):
            yield Mismatch("reversal", finished[1], self._unfinished.string, self._unfinished[0])
