"""Shares a lane's partitions among its consumers, through file locks that die with their process."""

import fcntl
import os
from pathlib import Path

from evalproc.queue.sqlite.store import PARTITIONS


def _try_lock(path: Path, mode: int = fcntl.LOCK_EX) -> int | None:
    """A descriptor that holds the lock until it is closed, or None if the lock is taken."""
    descriptor = os.open(path, os.O_CREAT | os.O_RDWR, 0o600)
    try:
        fcntl.flock(descriptor, mode | fcntl.LOCK_NB)
    except OSError as error:
        os.close(descriptor)
        if isinstance(error, BlockingIOError):
            return None
        raise
    return descriptor


class ConsumerGroup:
    """One consumer's place in a group. Each locks a numbered seat, and their order gives the shares."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._partitions: dict[int, int] = {}
        self._seat, self._seat_lock = self._take_seat()

    def share(self) -> set[int]:
        """The partitions that this member should hold now."""
        if not os.fstat(self._seat_lock).st_nlink:  # the folder was deleted, and our locks keep nobody out
            lost, (self._seat, self._seat_lock) = self._seat_lock, self._take_seat()
            os.close(lost)
            return set()
        seats = [int(name[5:]) for name in os.listdir(self._folder) if name.startswith("seat-")]  # noqa: PTH208
        members = sorted({self._seat, *filter(self._is_taken, seats)})
        return set(range(members.index(self._seat), PARTITIONS, len(members)))

    def acquire(self, partition: int) -> bool:
        """False while its last owner is still finishing."""
        if partition not in self._partitions:
            descriptor = _try_lock(self._folder / f"partition-{partition}")
            if descriptor is None:
                return False
            self._partitions[partition] = descriptor
        return True

    def keep_only(self, partitions: set[int]) -> None:
        for partition in self._partitions.keys() - partitions:
            os.close(self._partitions.pop(partition))

    def leave(self) -> None:
        self.keep_only(set())
        os.close(self._seat_lock)

    def _take_seat(self) -> tuple[int, int]:
        for path in (self._folder.parent, self._folder):
            path.mkdir(mode=0o700, exist_ok=True)
        seat = 0
        while (descriptor := _try_lock(self._folder / f"seat-{seat}")) is None:
            seat += 1
        return seat, descriptor

    def _is_taken(self, seat: int) -> bool:
        if seat == self._seat:
            return True
        # A shared lock, so that two members who look at once do not take each other for a third.
        descriptor = _try_lock(self._folder / f"seat-{seat}", fcntl.LOCK_SH)
        if descriptor is not None:
            os.close(descriptor)
        return descriptor is None
