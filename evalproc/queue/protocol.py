"""What the service asks of a queue. Kafka and SQLite both answer to it.

A lane is split into partitions by key, and each partition has one consumer at a time, so messages
with one key meet at one process.
"""

from collections.abc import AsyncIterator, Collection, Mapping, Sequence
from typing import Protocol

from msgspec import Struct

PARTS = "parts"
TRACES = "traces"
SESSIONS = "sessions"
DEAD = "dead"
# Their consumers hold messages on purpose, so a backlog there is no sign of trouble.
WAITING_LANES = (PARTS, TRACES, SESSIONS)


def judge_lane(judge: str) -> str:
    return f"jobs.{judge}"


def is_orphan(lane: str, judges: Collection[str]) -> bool:
    """Whether this is the lane of a judge that is not among these."""
    return lane.startswith(judge_lane("")) and lane not in map(judge_lane, judges)


class QueueUnavailable(Exception):
    """Down, full or too slow: try again later. Some of the messages may have been stored."""


class Envelope(Struct, frozen=True, gc=False):
    lane: str
    key: bytes
    body: bytes


class Delivery(Struct, frozen=True, gc=False):
    partition: int
    offset: int
    key: bytes
    body: bytes
    appended_at: float  # Unix time
    epoch: int = 0  # of the assignment, so that an ack after a rebalance changes nothing


class LaneStatus(Struct, frozen=True):
    lane: str
    backlog: int
    oldest_age: float  # seconds; 0 when empty


class Owner(Protocol):
    """Told which partitions a consumer holds."""

    def assigned(self, notes: Mapping[int, str], total: int) -> None:
        """These partitions, each with its stored note, are now ours as well, out of `total`."""

    async def revoked(self, partitions: Collection[int]) -> None:
        """Finish or abandon their deliveries within 5 s. Acks and notes made by then are stored."""


class Consumer(Protocol):
    async def take(self, limit: int, max_bytes: int) -> list[Delivery]:
        """The next deliveries, or none after about half a second. Waits out an outage without raising.

        Keep calling it, with a limit of 0 when full, to stay in the group. One message may pass `max_bytes`.
        """

    async def read_back(self, receipts: Sequence[Delivery]) -> list[Delivery]:
        """Unacknowledged deliveries again, in this order, from their partition, offset and epoch alone.

        Those that the queue has lost are left out. Raises QueueUnavailable.
        """

    def ack(self, delivery: Delivery) -> None:
        """Mark a delivery finished, in any order. Stored in the background, and by `close`."""

    def note(self, partition: int, text: str) -> None:
        """Keep a short text for a partition's next owner. Stored with the acks."""

    def clock(self, partition: int) -> float:
        """The time up to which a partition has been delivered: the wall clock only when caught up."""

    async def close(self) -> None:
        """Store acks and notes, then leave the group. Never hangs, and does not call `revoked`."""


class Queue(Protocol):
    async def start(self, lanes: Sequence[str]) -> None:
        """Connect, and create these lanes, `parts` and `dead` where allowed. Raises QueueUnavailable."""

    async def put(self, envelopes: Sequence[Envelope]) -> list[Envelope]:
        """Store durably, or raise QueueUnavailable within 4 s. Returns those too large ever to be stored.

        A size limit refuses only `intake`, so that workers can always finish their jobs.
        """

    async def intake(self, envelopes: Sequence[Envelope]) -> list[Envelope]:
        """`put` for new work."""

    async def consume(self, lane: str, owner: Owner) -> Consumer: ...

    def browse(self, lane: str) -> AsyncIterator[Delivery]:
        """The unacknowledged messages of a lane, without taking them."""

    async def status(self) -> list[LaneStatus]:
        """Every lane that exists, configured or not. Raises QueueUnavailable."""

    async def accepting(self) -> bool:
        """Whether `intake` would work now. Answers within 2 s."""

    async def close(self) -> None:
        """Never hangs."""
