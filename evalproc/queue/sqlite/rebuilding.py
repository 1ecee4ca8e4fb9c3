"""Puts a new file in place of one that is damaged or deleted, with every message that can still be read.

Messages keep their ids, so consumers carry on. Other processes find the new file by its inode.
"""

import errno
import fcntl
import os
import shutil
import sqlite3
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any

import structlog

from evalproc.queue.codec import Undecodable, decode_job
from evalproc.queue.protocol import DEAD, judge_lane
from evalproc.queue.replay import WAITING_DECODERS
from evalproc.queue.sqlite.store import Store, beside, create_file, create_folder, is_damage, is_sound, next_id
from evalproc.support import counts

UNFINISHED, DAMAGED = "-rebuilding", ".damaged"  # endings of files beside the queue's

_COLUMNS = "partition, id, key, body, appended_at, lane"
_ROWS_AT_ONCE = 8

_Row = tuple[Any, ...]

log = structlog.get_logger()


@contextmanager
def folder_lock(path: Path) -> Iterator[int]:
    """Keeps every process from opening the file while one replaces it."""
    descriptor = os.open(path.parent, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield descriptor
    finally:
        os.close(descriptor)


def rebuild(old: Store, cause: str) -> None:
    """Does nothing if another connection was quicker. While it fails, the unfinished file keeps intake closed."""
    path, draft = old.path, beside(old.path, UNFINISHED)
    create_folder(path)
    with folder_lock(path) as folder:
        if old.replaced():
            return
        _start_afresh(draft)
        if path.exists() and shutil.disk_usage(path).free < path.stat().st_size:
            raise OSError(errno.ENOSPC, "it is damaged, and the disk has no room to rebuild it")
        try:
            with _writers_held_off(old.db):
                with closing(Store(draft)) as new:
                    saved, lost = _copy(old, new)
                _swap(path, draft)
        except BaseException:
            _start_afresh(draft)
            raise
        os.fsync(folder)
    for lane, count in lost.items():
        counts.jobs_lost.add(lane, amount=count)
    log.error("the queue's file was rebuilt", cause=cause, saved=saved.total(), lost=dict(lost))


def remove_damaged(path: Path, before: float) -> None:
    """The file that was set aside holds judged text, so it must not stay for ever."""
    with suppress(OSError):
        if beside(path, DAMAGED).stat().st_ctime < before:
            beside(path, f"{DAMAGED}-wal").unlink(missing_ok=True)
            beside(path, DAMAGED).unlink()


def _start_afresh(draft: Path) -> None:
    create_file(draft)
    os.truncate(draft, 0)
    for ending in ("-wal", "-shm"):
        beside(draft, ending).unlink(missing_ok=True)


@contextmanager
def _writers_held_off(db: sqlite3.Connection) -> Iterator[None]:
    _read(db, "BEGIN IMMEDIATE")  # where damage prevents this, it prevents every write
    db.text_factory = bytes  # damaged text need not be UTF-8
    try:
        yield
    finally:
        db.text_factory = str
        db.rollback()


def _swap(path: Path, draft: Path) -> None:
    if path.exists():
        for ending in ("", "-wal"):
            beside(path, DAMAGED + ending).unlink(missing_ok=True)
            with suppress(OSError):  # a link, so that the path never lacks a file
                os.link(beside(path, ending), beside(path, DAMAGED + ending))
    for ending in ("-wal", "-shm"):
        beside(path, ending).unlink(missing_ok=True)
    draft.replace(path)


def _copy(old: Store, new: Store) -> tuple[Counter[str], Counter[str]]:
    """Returns how many messages of each lane were saved, and how many lost."""
    names, expected = {number: name for name, number in old.lane_ids.items()}, Counter[str]()
    for number, name, backlog in _read(old.db, "SELECT id, name, backlog FROM lanes") or ():
        if isinstance(name, bytes) and isinstance(backlog, int):
            expected[names.setdefault(number, name.decode(errors="replace"))] = backlog
    saved, rows = Counter[str](), _readable_rows(old.db)
    while some := list(islice(rows, _ROWS_AT_ONCE)):
        lanes = [names.get(row[5]) or _lane_by_content(row[3]) for row in some]
        new.restore([(*row[:5], new.lane_id(lane)) for row, lane in zip(some, lanes, strict=True)])
        saved.update(lanes)
    for number, partition, text in _read(old.db, "SELECT lane, partition, text FROM notes") or ():
        if number in names and isinstance(partition, int) and isinstance(text, bytes):
            new.settle(names[number], [], {partition: text.decode(errors="replace")})
    for name in names.values():
        new.lane_id(name)
    new.recount()
    return saved, expected - saved


def _lane_by_content(body: bytes) -> str:
    with suppress(Undecodable):
        return judge_lane(decode_job(body).judge)
    for lane, decode in WAITING_DECODERS.items():
        with suppress(Undecodable):
            decode(body)
            return lane
    return DEAD


def _readable_rows(db: sqlite3.Connection) -> Iterator[_Row]:
    """Walks the table, and then looks on every page for the rows that the index knows and the walk missed."""
    seen: set[int] = set()
    for row in _walk(db, 0):
        seen.add(row[1])
        yield row
    indexed = _read(db, "SELECT id FROM messages INDEXED BY messages_in_order") or ()
    if missing := {number for (number,) in indexed if isinstance(number, int)} - seen:
        # A transaction that has met damage may not write, and others may write before the next begins.
        db.rollback()
        _read(db, "BEGIN IMMEDIATE")
        strays = (row for row in _stray_rows(db, min(missing), max(missing)) if row[1] in missing)
        for row in chain(strays, _walk(db, max(seen, default=0) + 1)):
            if row[1] not in seen:
                seen.add(row[1])
                yield row


def _walk(db: sqlite3.Connection, start: int) -> Iterator[_Row]:
    end = next_id() * 2
    while start < end:
        rows = _rows_from(db, start, _ROWS_AT_ONCE)
        if (rows := _rows_from(db, start, 1) if rows is None else rows) == []:
            return
        before = start
        for row in rows or ():
            if start <= row[1] < end:
                start = row[1] + 1
                yield row
        if start == before:
            start = _past_damage(db, start, end)


def _stray_rows(db: sqlite3.Connection, first: int, last: int) -> Iterator[_Row]:
    """A bad inner page cuts off thousands of good ones. Each page is declared a table, which is never committed."""
    [(pages,)] = _read(db, "PRAGMA page_count") or [(0,)]
    declare = """WITH RECURSIVE pages(n) AS (SELECT 2 UNION ALL SELECT n + 1 FROM pages WHERE n < ?)
        INSERT INTO sqlite_master SELECT 'table', 'page' || n, 'page' || n, n,
        'CREATE TABLE page' || n || ' (id INTEGER PRIMARY KEY, lane, partition, appended_at REAL, key, body)'
        FROM pages"""
    _read(db, "PRAGMA writable_schema = ON")
    declared = _read(db, declare, pages) is not None
    _read(db, "PRAGMA writable_schema = RESET")
    for page in range(2, pages + 1) if declared else ():
        start, query = first, f"SELECT {_COLUMNS} FROM page{page} WHERE id BETWEEN ? AND ? LIMIT 1"
        while (rows := _read(db, query, start, last)) and rows[0][1] >= start and is_sound(*rows[0][:5]):
            start = rows[0][1] + 1
            yield rows[0]


def _rows_from(db: sqlite3.Connection, start: int, limit: int) -> list[_Row] | None:
    rows = _read(db, f"SELECT {_COLUMNS} FROM messages WHERE id >= ? ORDER BY id LIMIT ?", start, limit)
    return None if rows is None or not all(row[1] >= start and is_sound(*row[:5]) for row in rows) else rows


def _past_damage(db: sqlite3.Connection, start: int, end: int) -> int:
    """The nearest later id from which reading works."""

    def readable(number: int) -> bool:
        return number >= end or _rows_from(db, number, 1) is not None

    step = 1
    while not readable(start + step):
        step *= 2
    candidates = range(start + step // 2 + 1, start + step)
    return candidates.start + bisect_left(candidates, True, key=readable)


def _read(db: sqlite3.Connection, query: str, *values: int) -> list[_Row] | None:
    """None if it meets damage. Any other failure may pass, so it ends the attempt and costs no message."""
    try:
        return db.execute(query, values).fetchall()
    except sqlite3.Error as error:
        if is_damage(error):
            return None
        raise
