"""Holds the records that reach the sink against the calls that were acknowledged."""

import time
from dataclasses import dataclass

from tests.faults.calls import EVALUATORS, NAME, RESULT_ID, SCORE

PATIENCE = 120  # seconds with no new record, after which the missing ones count as lost


@dataclass
class Figures:
    faults: int = 0
    acknowledged: int = 0  # calls
    lost: int = 0  # pairs of call and evaluator that have no record
    repeats: int = 0  # records that came again
    repeats_with_another_id: int = 0
    poison: int = 0  # calls that the judge never gives a verdict on
    failed: int = 0  # calls that ended in error records
    judge_requests: int = 0
    judge_replies: int = 0  # outside the judge's outages, and so paid for
    seconds: int = 0


class Ledger:
    """Keeps hashes, so that millions of records fit."""

    def __init__(self):
        self.figures = Figures()
        self.acknowledged = []  # span ids
        self._first_ids = {}
        self._failed = set()
        self._missing = 0  # as of the last wait that ran out

    def enter(self, records):
        for record in records:
            pair, result_id = hash((record["span_id"], record[NAME])), hash(record[RESULT_ID])
            self.figures.repeats += pair in self._first_ids
            self.figures.repeats_with_another_id += self._first_ids.setdefault(pair, result_id) != result_id
            if SCORE not in record:
                self._failed.add(record["span_id"])

    def wait_for_records_of(self, call_count):
        seen, deadline = -1, 0
        while (missing := call_count * len(EVALUATORS) - len(self._first_ids)) > self._missing:
            if len(self._first_ids) > seen:
                seen, deadline = len(self._first_ids), time.monotonic() + PATIENCE
            elif time.monotonic() > deadline:
                self._missing = missing
            time.sleep(0.05)

    def sum_up(self):
        figures = self.figures
        figures.acknowledged, figures.failed = len(self.acknowledged), len(self._failed)
        figures.lost = sum(
            hash((span_id, name)) not in self._first_ids for span_id in self.acknowledged for name in EVALUATORS
        )
        return figures
