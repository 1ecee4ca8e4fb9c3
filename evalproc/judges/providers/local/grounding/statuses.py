"""Claims that something is done, where a tool's data says `"status": "pending"` or the like."""

import re
from collections.abc import Iterator
from functools import cached_property

from evalproc.judges.providers.local.grounding.claims import Claim
from evalproc.judges.providers.local.grounding.evidence import IndexedText
from evalproc.judges.providers.local.grounding.mismatches import Mismatch
from evalproc.judges.providers.local.grounding.statements import CONDITIONAL, CONTRARY
from evalproc.judges.providers.local.grounding.terms import terms

_STATUS = re.compile(r"(?i)\b(?:status|state): ([^,]*)")
_NOT_BEGUN = r"pending|awaiting|processing|queued|on.hold|held|cancell?ed|denied|declined|rejected|backordered|skipped"
_UNFINISHED = re.compile(
    rf"(?i)(?P<not_begun>{_NOT_BEGUN})|in.(?:transit|progress|review)|under.review|delayed|failed|expired|out.for.delivery"
)
_FINISHED = re.compile(
    r"(?:\b(?:been|is|are|was|were|has|have)|'s) (?:now |already |successfully )?"
    r"(?:(?P<begun>shipped|dispatched|deployed)|delivered|arrived|approved|completed?|confirmed|paid|cleared|resolved"
    r"|on time)\b"
)
_REPORTED = re.compile(r"\b([a-z]{4,12})(?: (?:at|on|by)\b|: (?!no\b)|[,.]|$)")
_UNASSERTED = CONTRARY | CONDITIONAL | {"will"}
_MOST_RECORDS = 20


class StatusCheck:
    def __init__(self, truth: IndexedText) -> None:
        self._truth = truth
        found = (_STATUS.search(sentence) for sentence in truth.sentences if ": " in sentence)
        self._statuses = list(filter(None, found))[:_MOST_RECORDS]

    def mismatches(self, claim: Claim) -> Iterator[Mismatch]:
        finished = _FINISHED.search(claim.stated.lower()) if self._statuses else None
        if not finished or not _UNASSERTED.isdisjoint(claim.words):
            return
        fits = {status: len(claim.topic.intersection(terms(status.string))) for status in self._statuses}
        meant = [status for status, fit in fits.items() if fit == max(fits.values())]
        states = [_UNFINISHED.match(status[1]) for status in meant]
        verb = finished[0].rpartition(" ")[2]
        is_contrary = all(state and (state["not_begun"] or not finished["begun"]) for state in states)
        if is_contrary and verb not in self._reported:
            yield Mismatch("reversal", verb, meant[0].string, meant[0][0])

    @cached_property
    def _reported(self) -> frozenset[str]:
        """The words that the data has for things that are done: `"shipped"`, or `"paid_on"`."""
        return frozenset(_REPORTED.findall(", ".join(self._truth.sentences).lower()))
