"""What one request, or one turn of a waiting lane, comes to."""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field

import structlog

from evalproc.assemble.twins import text_key
from evalproc.model import Call, Job, Run, Skip, target_of
from evalproc.queue.codec import encode_job
from evalproc.queue.protocol import Envelope, judge_lane
from evalproc.support import counts

_QUEUED = "queued"

log = structlog.get_logger()


@dataclass(slots=True)
class Batch:
    """It is counted only once it is stored, since a refused request comes again."""

    skipped: defaultdict[Skip, int] = field(default_factory=lambda: defaultdict(int))  # spans
    waiting: list[Envelope] = field(default_factory=list)  # calls that wait for more of their traces
    pieces: list[Envelope] = field(default_factory=list)  # what calls, runs and conversations are joined from
    _jobs: list[tuple[Call, list[tuple[str, Envelope]]]] = field(default_factory=list)  # for each subject, by judge
    # Runs and conversations, by their target and what came of them.
    _closed: defaultdict[tuple[str, str], int] = field(default_factory=lambda: defaultdict(int))

    def add_jobs(self, subject: Call, jobs: list[Job]) -> None:
        envelopes = [(job.judge, Envelope(judge_lane(job.judge), _key(job), encode_job(job))) for job in jobs]
        self._jobs.append((subject, envelopes))

    def skip(self, subject: Call, reason: Skip) -> None:
        if isinstance(subject, Run):
            self._closed[target_of(subject), reason.value] += 1
        else:
            self.skipped[reason] += 1

    async def store(self, put: Callable[[Sequence[Envelope]], Awaitable[list[Envelope]]]) -> None:
        """Raises QueueUnavailable, and may then be called again."""
        envelopes = [*self.pieces, *self.waiting, *[envelope for _, jobs in self._jobs for _, envelope in jobs]]
        too_large = set(map(id, await put(envelopes))) if envelopes else set()
        if too_large:
            self.skipped[Skip.TOO_LARGE] += sum(id(envelope) in too_large for envelope in self.waiting)
            if lost := sum(id(envelope) in too_large for envelope in self.pieces):
                log.warning("parts of traces pass queue.max_message_size and are left out", count=lost)
        for subject, jobs in self._jobs:
            judges = [judge for judge, envelope in jobs if id(envelope) not in too_large]
            for judge in judges:
                counts.jobs_queued.add(judge)
            if not judges:
                self.skip(subject, Skip.TOO_LARGE)
            elif isinstance(subject, Run):
                self._closed[target_of(subject), _QUEUED] += 1
            else:
                counts.spans_queued.add()
        for reason, count in self.skipped.items():
            counts.spans_skipped.add(reason.value, amount=count)
        for labels, count in self._closed.items():
            counts.groups_closed.add(*labels, amount=count)


def _key(job: Job) -> bytes:
    """Repeats meet under it. A conversation that has gained an earlier turn still ends alike, but is no repeat."""
    key = text_key(job.content, job.target)
    return key + b"%d" % job.turns if job.turns else key
