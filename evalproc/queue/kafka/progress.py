"""Which offsets of a partition are finished, when they finish in any order."""

from itertools import accumulate, chain, islice, pairwise
from typing import Self

import msgspec

MAX_METADATA = 4096  # the brokers' default for offset.metadata.max.bytes


class _Metadata(msgspec.Struct, omit_defaults=True):
    """Kept with a committed offset. This is a stored format."""

    note: str = ""
    topic: str = ""  # its id: a commit names only the topic, and may land on a later one of that name
    # Distances from the committed offset to each further unfinished one in turn, and last to the frontier.
    steps: list[int] = []


class Progress:
    """Every offset below the frontier is finished, except those listed. Offsets may have gaps.

    The commit is the lowest unfinished offset. The list goes with it, so that the next owner repeats only
    unfinished work, however much was finished behind one slow job.
    """

    def __init__(self) -> None:
        self.note = ""
        self.topic_id = ""
        self.frontier = 0
        self._unfinished: dict[int, None] = {}  # an ordered set

    @classmethod
    def restore(cls, offset: int, metadata: str, topic_id: str = "") -> Self:
        try:
            stored = msgspec.json.decode(metadata or "{}", type=_Metadata)
        except msgspec.DecodeError:  # another tool moved the offset
            stored = _Metadata()
        if topic_id and stored.topic not in ("", topic_id):
            offset, stored.steps = 0, []
        progress = cls()
        progress.topic_id = topic_id
        *unfinished, progress.frontier = accumulate(stored.steps, initial=max(offset, 0))
        progress._unfinished = dict.fromkeys(unfinished)
        progress.note = stored.note
        return progress

    @property
    def commit_point(self) -> int:
        return next(iter(self._unfinished), self.frontier)

    def admit(self, offset: int) -> bool:
        """Takes offsets in the order they are read, and says whether this one is still to be done."""
        if offset < self.frontier:
            return offset in self._unfinished
        self._unfinished[offset] = None
        self.frontier = offset + 1
        return True

    def finish(self, offset: int) -> None:
        self._unfinished.pop(offset, None)

    def write_off(self, start: int, end: int) -> int:
        """Gives up on offsets that the broker no longer has, and says how many were unfinished."""
        gone = [offset for offset in self._unfinished if start <= offset < end]
        for offset in gone:
            self.finish(offset)
        unread = max(0, end - self.frontier)
        self.frontier += unread
        return len(gone) + unread

    def backlog(self, end: int) -> int:
        return len(self._unfinished) + max(0, end - self.frontier)

    def metadata(self) -> str:
        """A list that is too long is cut, which moves the stored frontier back: repeats, never a loss."""
        offsets = list(islice(chain(self._unfinished, [self.frontier]), MAX_METADATA // 2))
        steps = [later - earlier for earlier, later in pairwise(offsets)]
        while len(text := msgspec.json.encode(_Metadata(self.note, self.topic_id, steps))) > MAX_METADATA and steps:
            steps = steps[: len(steps) * 3 // 4]
        return text.decode() if len(text) <= MAX_METADATA else ""
