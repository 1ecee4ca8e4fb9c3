"""Keeps SQLite off the event loop, and turns its errors into ours."""

import asyncio
import errno
import sqlite3
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from evalproc.queue.protocol import QueueUnavailable
from evalproc.queue.sqlite.rebuilding import folder_lock, rebuild
from evalproc.queue.sqlite.store import Store, create_file, is_damage
from evalproc.support.errors import InputError

T = TypeVar("T")

_POLL_INTERVAL = 0.025
_SET_UP_ERRNOS = {errno.EACCES, errno.EPERM, errno.EROFS, errno.ENOTDIR, errno.EEXIST, errno.ENOENT}
_SET_UP_CODES = {
    sqlite3.SQLITE_NOTADB,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_READONLY,
    sqlite3.SQLITE_CORRUPT,
}


@contextmanager
def translated_errors(path: Path, *, opening: bool = False) -> Iterator[None]:
    """A file that can never be opened is the user's to mend. Any other failure may pass."""
    try:
        yield
    except (sqlite3.Error, OSError) as error:
        if isinstance(error, OSError):
            cause, permanent = error.strerror, error.errno in _SET_UP_ERRNOS
        else:
            cause, permanent = str(error), getattr(error, "sqlite_errorcode", 0) & 0xFF in _SET_UP_CODES
        if opening and permanent:
            raise InputError(f"cannot use {path} as the queue: {cause}; check queue.sqlite.path") from error
        raise QueueUnavailable(f"{path}: {cause}") from error


def _open(path: Path) -> Store:
    with folder_lock(path):
        return Store(path)


class StoreThread:
    """A connection, opened at first use, and the one thread that uses it. It mends a file that has gone bad."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._thread = ThreadPoolExecutor(1, "queue")
        self._store: Store | None = None
        self._has_worked = False
        self._closed = False

    async def run(self, work: Callable[[Store], T]) -> T:
        if self._closed:
            raise QueueUnavailable("the queue is closed")
        return await asyncio.get_running_loop().run_in_executor(self._thread, self._run, work)

    async def close(self) -> None:
        if self._closed:
            return
        self._closed = True
        closed = asyncio.wrap_future(self._thread.submit(self._disconnect))
        self._thread.shutdown(wait=False)
        await asyncio.wait([closed], timeout=1)

    def _disconnect(self) -> None:
        if self._store:
            self._store.close()
            self._store = None

    def _run(self, work: Callable[[Store], T]) -> T:
        with translated_errors(self._path, opening=not self._has_worked):
            try:
                return self._attempt(work)
            except sqlite3.Error as error:
                if getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_READONLY:
                    self._disconnect()  # the connection would stay read-only after the file is mended
                if self._store is None or not is_damage(error):
                    raise
                self._has_worked = True
                with translated_errors(self._path):
                    rebuild(self._store, str(error))
                    self._disconnect()
                    return self._attempt(work)

    def _attempt(self, work: Callable[[Store], T]) -> T:
        if self._store is None:
            if self._has_worked:
                create_file(self._path)
            self._store = _open(self._path)
            self._store.add_sizes()
            if self._has_worked:
                self._store.skip_used_ids()
        try:
            result = work(self._store)
        finally:
            self._store.check_in_place()  # afterwards, so that no write to a lost file is confirmed
        self._has_worked = True
        return result


class News:
    """The newest id in each lane: told at once by this process's puts, and polled for other processes'."""

    def __init__(self, path: Path) -> None:
        self.newest: defaultdict[str, int] = defaultdict(int)
        self.arrivals: defaultdict[str, set[asyncio.Event]] = defaultdict(set)
        self._path = path
        self._polled: tuple[float, dict[str, int]] = (0, {})
        self._stop = threading.Event()
        self._thread: threading.Thread | None = None

    def tell(self, newest: Mapping[str, int]) -> None:
        for lane, offset in newest.items():
            if offset > self.newest[lane]:
                self.newest[lane] = offset
                for arrival in self.arrivals[lane]:
                    arrival.set()

    def nothing_after(self, lane: str, offset: int) -> float:
        """When the lane was last seen to end at or before an offset, or 0 if it goes on."""
        polled_at, newest = self._polled
        return polled_at if newest.get(lane, 0) <= offset else 0

    def start(self) -> None:
        if self._thread is None:
            loop = asyncio.get_running_loop()
            self._thread = threading.Thread(target=self._poll, args=[loop], name="queue-news", daemon=True)
            self._thread.start()

    async def close(self) -> None:
        self._stop.set()
        if self._thread:
            await asyncio.to_thread(self._thread.join, 1)

    def _poll(self, loop: asyncio.AbstractEventLoop) -> None:
        while not self._stop.wait(_POLL_INTERVAL):
            # The other connections report a failing file; this one only tries again.
            with suppress(sqlite3.Error, OSError, InputError), closing(_open(self._path)) as store:
                while not self._stop.wait(_POLL_INTERVAL) and not store.replaced():
                    known = self._polled[1]
                    self._polled = time.time(), store.newest()
                    if self._polled[1] != known:
                        loop.call_soon_threadsafe(self.tell, self._polled[1])
