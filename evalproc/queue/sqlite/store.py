"""The queue's file, and its SQL. Every call blocks, so it belongs on a thread.

A statement handles many rows where it can: each step gives up the GIL, and a busy event loop is slow
to give it back.
"""

import json
import os
import sqlite3
import time
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from evalproc.queue.protocol import DEAD, Delivery, Envelope, LaneStatus
from evalproc.queue.writing import partition_of
from evalproc.support.errors import InputError

FORMAT = 1
PARTITIONS = 12  # part of the format

_APPLICATION_ID = 0x45565051  # "EVPQ"
_PAGE_SIZE = 32768  # several jobs to a page, which halves the CPU of the default size
_ROWS_PER_INSERT = 64
_PAGES_PER_TIDY = 256
_BUSY_TIMEOUT = 3
_EVERY_PARTITION = range(PARTITIONS)

_SCHEMA = (
    # `backlog` spares a count of the messages, and `newest` tells a consumer whether there is news.
    """CREATE TABLE lanes (
        id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE,
        backlog INTEGER NOT NULL DEFAULT 0, newest INTEGER NOT NULL DEFAULT 0, size INTEGER NOT NULL DEFAULT 0)""",
    # Without AUTOINCREMENT an id could come again, behind a consumer that has read past it.
    """CREATE TABLE messages (
        id INTEGER PRIMARY KEY AUTOINCREMENT, lane INTEGER NOT NULL, partition INTEGER NOT NULL,
        appended_at REAL NOT NULL, key BLOB NOT NULL, body BLOB NOT NULL)""",
    "CREATE INDEX messages_in_order ON messages (lane, id, partition)",
    """CREATE TABLE notes (
        lane INTEGER, partition INTEGER, text TEXT NOT NULL, PRIMARY KEY (lane, partition)) WITHOUT ROWID""",
    f"PRAGMA application_id = {_APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT}",
)
_RECOUNT = """UPDATE lanes SET (backlog, size, newest) = (
    SELECT count(*), total(length(body)), max(coalesce(max(id), 0), lanes.newest)
    FROM messages WHERE lane = lanes.id)"""


class Damaged(sqlite3.DatabaseError):
    """The file must be rebuilt, for a reason that SQLite does not report."""


def is_damage(error: sqlite3.Error) -> bool:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    garbled_text = not code and isinstance(error, sqlite3.OperationalError)
    return isinstance(error, Damaged) or garbled_text or code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def is_sound(partition: object, _offset: object, key: object, body: object, appended_at: object) -> bool:
    """SQLite has no checksums, so damage within a page shows only as values of the wrong kind."""
    return type(key) is type(body) is bytes and type(appended_at) is float and partition in _EVERY_PARTITION


def next_id() -> int:
    """Where a new file's ids begin: past those of any earlier file, which consumers may still hold."""
    return time.time_ns() // 1000


def beside(path: Path, ending: str) -> Path:
    return Path(f"{path}{ending}")


def create_folder(path: Path) -> None:
    if not path.parent.is_dir():
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        (path.parent / ".gitignore").touch(0o600)
        (path.parent / ".gitignore").write_text("*\n")  # by default it lies in the user's project


def create_file(path: Path) -> None:
    """An empty file for its owner only. SQLite gives its -wal and -shm files the same mode."""
    create_folder(path)
    # Closing a descriptor of a file that is in use would drop this process's SQLite locks on it.
    with suppress(FileExistsError):
        os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))


def _inode(path: Path) -> int | None:
    try:
        return path.stat().st_ino
    except FileNotFoundError:
        return None


class Store:
    """One connection."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._log = beside(path, "-wal")
        self._write_failed = False
        self.lane_ids: dict[str, int] = {}
        self.db = sqlite3.connect(
            f"{path.absolute().as_uri()}?mode=rw",
            uri=True,
            timeout=_BUSY_TIMEOUT,
            isolation_level=None,
            cached_statements=256,
        )
        try:
            self._prepare()
            self._inodes = _inode(path), _inode(self._log)
        except BaseException:
            self.db.close()
            raise

    def close(self) -> None:
        self.db.close()

    def replaced(self) -> bool:
        return _inode(self.path) not in (self._inodes[0], None)

    def check_in_place(self) -> None:
        """Writes to a deleted file succeed, and no other process would ever see them."""
        if (_inode(self.path), _inode(self._log)) != self._inodes:
            raise Damaged("it was deleted or moved")

    def check_usable(self) -> None:
        """Damage to the list of lanes can hide a lane without any error. After a failure, only a write proves much."""
        if self._value("PRAGMA integrity_check(lanes)") != "ok":
            raise Damaged("the list of lanes is garbled")
        with self._transaction(durable=True):
            self.db.execute("UPDATE lanes SET backlog = 0 WHERE 0")
            if self._write_failed:
                self.db.execute(f"PRAGMA user_version = {FORMAT}")

    def add_sizes(self) -> None:
        """A lane's size came later than format 1. Earlier releases ignore it, so the format stays."""
        missing = "SELECT count(*) = 0 FROM pragma_table_info('lanes') WHERE name = 'size'"
        if self._value(missing):
            with self._transaction(durable=True):
                if self._value(missing):  # another process may have been quicker
                    self.db.execute("ALTER TABLE lanes ADD COLUMN size INTEGER NOT NULL DEFAULT 0")
                    self.db.execute(_RECOUNT)

    def skip_used_ids(self) -> None:
        """For a file that has taken another's place."""
        with self._transaction(durable=True):
            self.db.execute("UPDATE sqlite_sequence SET seq = max(seq, ?)", (next_id(),))

    def restore(self, rows: Sequence[tuple[Any, ...]]) -> None:
        """Messages from another file, under their own ids. Follow it with `recount`."""
        insert = "INSERT INTO messages (partition, id, key, body, appended_at, lane) VALUES (?,?,?,?,?,?)"
        with self._transaction(durable=False):
            self.db.executemany(insert, rows)

    def recount(self) -> None:
        with self._transaction(durable=True):
            self.db.execute(_RECOUNT)

    def lane_id(self, lane: str) -> int:
        """Creates the lane if it is new."""
        if lane not in self.lane_ids:
            find = "SELECT max(id) FROM lanes WHERE name = ?"
            if self._value(find, lane) is None:
                with self._transaction(durable=True):
                    self.db.execute("INSERT OR IGNORE INTO lanes (name) VALUES (?)", (lane,))
            self.lane_ids[lane] = self._value(find, lane)
        return self.lane_ids[lane]

    def append(self, envelopes: Sequence[Envelope]) -> dict[str, int]:
        """Returns once the messages would survive a power cut, with the newest id in each lane."""
        counts = Counter(envelope.lane for envelope in envelopes)
        ids, sizes = {lane: self.lane_id(lane) for lane in counts}, dict.fromkeys(counts, 0)
        with self._transaction(durable=True):
            now = time.time()  # read under the write lock, so that times rise with ids
            for start in range(0, len(envelopes), _ROWS_PER_INSERT):
                rows = envelopes[start : start + _ROWS_PER_INSERT]
                values: list[object] = []
                for row in rows:
                    values += ids[row.lane], partition_of(row.key, PARTITIONS), now, row.key, row.body
                    sizes[row.lane] += len(row.body)
                # OR FAIL spares a statement journal; the transaction is rolled back whole anyway.
                newest = self.db.execute(
                    "INSERT OR FAIL INTO messages (lane, partition, appended_at, key, body) VALUES "
                    + ",".join(["(?,?,?,?,?)"] * len(rows)),
                    values,
                ).lastrowid
            self.db.executemany(
                "UPDATE lanes SET backlog = backlog + ?, size = size + ?, newest = ? WHERE id = ?",
                [(count, sizes[lane], newest, ids[lane]) for lane, count in counts.items()],
            )
        return dict.fromkeys(counts, newest or 0)

    def read(
        self, lane: str, after: int, epochs: Mapping[int, int], limit: int, max_bytes: int
    ) -> tuple[list[Delivery], bool]:
        """The next messages in the partitions that `epochs` names, and whether those were the last."""
        query = """SELECT partition, id, key, body, appended_at FROM messages
            WHERE lane = (SELECT id FROM lanes WHERE name = ?) AND id > ? AND (1 << partition) & ?
            ORDER BY id"""
        deliveries = []
        with closing(self.db.execute(query, (lane, after, sum(1 << p for p in epochs)))) as rows:
            for partition, offset, key, body, appended_at in rows:
                if not is_sound(partition, offset, key, body, appended_at) or partition not in epochs:
                    raise Damaged("a message is garbled")
                deliveries.append(Delivery(partition, offset, key, body, appended_at, epochs[partition]))
                max_bytes -= len(body)
                if len(deliveries) >= limit or max_bytes <= 0:
                    return deliveries, False
        return deliveries, True

    def read_back(self, receipts: Sequence[Delivery]) -> list[Delivery]:
        query = "SELECT id, key, body, appended_at FROM messages WHERE id IN (SELECT value FROM json_each(?))"
        rows = {row[0]: row for row in self.db.execute(query, (json.dumps([each.offset for each in receipts]),))}
        if not all(is_sound(0, *row) for row in rows.values()):
            raise Damaged("a message is garbled")
        return [
            Delivery(each.partition, *rows[each.offset], each.epoch)  # type: ignore[call-arg]
            for each in receipts
            if each.offset in rows
        ]

    def settle(self, lane: str, finished: Collection[int], notes: Mapping[int, str]) -> None:
        """Deletes messages and keeps notes. A power cut may undo it, which only causes repeats."""
        lane_id = self.lane_id(lane)
        with self._transaction(durable=False):
            self._delete(lane_id, "SELECT value FROM json_each(?)", json.dumps(finished))
            self.db.executemany(
                "INSERT OR REPLACE INTO notes VALUES (?, ?, ?)", [(lane_id, *note) for note in notes.items()]
            )

    def notes(self, lane: str) -> dict[int, str]:
        query = "SELECT partition, text FROM notes JOIN lanes ON lane = id WHERE name = ?"
        return dict(self.db.execute(query, (lane,)))

    def newest(self) -> dict[str, int]:
        return dict(self.db.execute("SELECT name, newest FROM lanes"))

    def status(self) -> list[LaneStatus]:
        rows = self.db.execute(
            """SELECT name, backlog,
                (SELECT appended_at FROM messages WHERE lane = lanes.id ORDER BY id LIMIT 1)
            FROM lanes ORDER BY name"""
        ).fetchall()
        if any(backlog and type(oldest) is not float for _, backlog, oldest in rows):
            raise Damaged("a lane's messages cannot be found")
        now = time.time()
        return [LaneStatus(name, backlog, max(0, now - (oldest or now))) for name, backlog, oldest in rows]

    def waiting_bytes(self) -> float:
        """Of all but the dead letters, which no worker would ever clear away."""
        return float(self._value("SELECT total(size) FROM lanes WHERE name != ?", DEAD))

    def trim_dead_letters(self, max_size: int) -> int:
        """Deletes some of the oldest while they take more than this, and says how many."""
        lane_id = self.lane_id(DEAD)
        if (excess := self._value("SELECT size FROM lanes WHERE id = ?", lane_id) - max_size) <= 0:
            return 0
        oldest = """SELECT id FROM (SELECT id, total(size) OVER (ORDER BY id) - size AS before
            FROM (SELECT id, length(body) AS size FROM messages WHERE lane = ? ORDER BY id LIMIT 1000))
            WHERE before < ?"""
        with self._transaction(durable=False):
            return self._delete(lane_id, oldest, lane_id, excess)

    def expire_dead_letters(self, before: float) -> int:
        """Deletes some of those written before a time, and says how many."""
        lane_id = self.lane_id(DEAD)
        expired = """SELECT id FROM (SELECT id, appended_at FROM messages WHERE lane = ? ORDER BY id LIMIT ?)
            WHERE appended_at < ?"""
        if not self._value(f"SELECT count(*) FROM ({expired})", lane_id, 1, before):
            return 0
        with self._transaction(durable=False):
            return self._delete(lane_id, expired, lane_id, 1000, before)

    def tidy(self) -> bool:
        """Gives free pages back, and with them the deleted text. Says whether there is more to do."""
        free: int = self._value("PRAGMA freelist_count")
        if free:
            self.db.executescript(f"PRAGMA incremental_vacuum({_PAGES_PER_TIDY})")
        if free > _PAGES_PER_TIDY:
            return True
        if self._log.stat().st_size:
            # Waiting for a long reader, such as a backup, would hold up the writers.
            self.db.execute("PRAGMA busy_timeout = 20")
            try:
                self._value("PRAGMA wal_checkpoint(TRUNCATE)")
            finally:
                self.db.execute(f"PRAGMA busy_timeout = {_BUSY_TIMEOUT * 1000}")
        return False

    def _delete(self, lane_id: int, selection: str, *values: object) -> int:
        size = self._value(f"SELECT total(length(body)) FROM messages WHERE id IN ({selection})", *values)
        deleted = self.db.execute(f"DELETE FROM messages WHERE id IN ({selection})", values).rowcount
        self.db.execute(
            "UPDATE lanes SET backlog = backlog - ?1, size = max(0, size - ?2) * (backlog > ?1) WHERE id = ?3",
            (deleted, size, lane_id),
        )
        return deleted

    def _value(self, query: str, *values: object) -> Any:
        return self.db.execute(query, values).fetchall()[0][0]

    @contextmanager
    def _transaction(self, *, durable: bool) -> Iterator[None]:
        self.db.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
        try:
            self.db.execute("BEGIN IMMEDIATE")
            with self.db:
                yield
            self._write_failed = False
        except sqlite3.OperationalError:
            self._write_failed = True
            # On a full disk the log cannot grow, but after a checkpoint it is written from its start.
            with suppress(sqlite3.Error):
                self._value("PRAGMA wal_checkpoint(PASSIVE)")
            raise

    def _prepare(self) -> None:
        if self._is_blank():
            self.path.chmod(0o600)
            self.db.executescript(
                f"""PRAGMA page_size = {_PAGE_SIZE};
                PRAGMA auto_vacuum = INCREMENTAL;
                PRAGMA journal_mode = WAL;"""
            )
            with self._transaction(durable=True):
                if self._is_blank():  # another process may have been quicker
                    for statement in _SCHEMA:
                        self.db.execute(statement)
                    self.db.execute("INSERT INTO sqlite_sequence VALUES ('messages', ?)", (next_id(),))
        if self._value("PRAGMA application_id") != _APPLICATION_ID:
            raise InputError(f"{self.path} is another program's database; set queue.sqlite.path to a new file")
        if (found := self._value("PRAGMA user_version")) > FORMAT:
            raise InputError(f"{self.path} has format {found}, and this release reads up to {FORMAT}; upgrade evalproc")
        self.db.executescript(
            """PRAGMA journal_mode = WAL;
            PRAGMA secure_delete = FAST;
            PRAGMA fullfsync = ON; -- on macOS, a plain fsync stops at the drive's cache
            PRAGMA cell_size_check = ON;
            PRAGMA temp_store = MEMORY;
            PRAGMA cache_size = -8192;"""
        )

    def _is_blank(self) -> bool:
        return not self._value("SELECT count(*) FROM sqlite_master")
