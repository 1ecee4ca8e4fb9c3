import asyncio
import resource
import shutil
import sqlite3
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from evalproc.queue.codec import decode_dead_letter, decode_job, decode_piece
from evalproc.queue.protocol import DEAD, PARTS, QueueUnavailable
from evalproc.queue.sqlite import queue as sqlite_queue
from evalproc.support import counts
from evalproc.support.errors import InputError
from tests.queue import samples
from tests.queue.support import Member, backlog, envelopes, numbers, other_process, until, until_backlog

SECRET = b"a customer's words " * 300


@pytest.fixture
def config(sqlite_config, monkeypatch):
    monkeypatch.setattr(sqlite_queue, "TIDY_INTERVAL", 0.1)
    return sqlite_config


@pytest.fixture
def path(config):
    path = Path(config["sqlite"]["path"])
    path.parent.mkdir(mode=0o700)
    return path


def size_on_disk(path):
    return sum(file.stat().st_size for file in (path, Path(f"{path}-wal")))


@contextmanager
def no_room_on_disk():
    """No file may be written past its first bytes."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


async def test_every_file_is_for_its_owner_only(queue, tmp_path):
    await queue.put(envelopes([1]))
    await Member.join(queue)
    files = list(tmp_path.rglob("*"))
    assert {"queue.db", "queue.db-wal", "queue.db-shm", "seat-0", "partition-0"} <= {file.name for file in files}
    assert [file for file in files if file.stat().st_mode & 0o077] == []


async def test_another_process_is_heard_from_and_replaced_when_killed(config, connect):
    with other_process(config, 10) as process:
        queue = await connect(config)
        member = await Member.join(queue)
        await until(lambda: len(member.notes) == member.total // 2)
        process.kill()
        assert numbers(await member.take(10)) == list(range(10))
    await (await connect(config)).put(envelopes([10]))
    assert numbers(await member.take(1)) == [10]


async def test_many_can_create_the_file_at_once(config, connect):
    queues = await asyncio.gather(*(connect(config) for _ in range(8)))
    await asyncio.gather(*(queue.put(envelopes([number])) for number, queue in enumerate(queues)))
    assert await backlog(queues[0]) == 8


async def test_the_size_limit_refuses_only_intake_and_space_comes_back(config, connect, path):
    config["sqlite"]["max_size"] = "1MiB"
    queue = await connect(config)
    await queue.intake(envelopes(range(200), padding=SECRET))
    with pytest.raises(QueueUnavailable, match=r"queue\.sqlite\.max_size"):
        await queue.intake(envelopes([200]))
    assert not await queue.accepting()
    await queue.put(envelopes(range(200, 3000), padding=SECRET))
    member = await Member.join(queue)
    member.ack(await member.take(3000))
    await until(lambda: size_on_disk(path) < 2**19)
    await until(queue.accepting)
    await queue.intake(envelopes([0]))


async def test_finished_text_leaves_the_files(queue, config):
    await queue.put(envelopes(range(100), padding=SECRET) + envelopes([100], padding=SECRET * 20))
    await queue.put(envelopes(range(5), lane=PARTS))
    member = await Member.join(queue)
    member.ack(await member.take(101))
    await until_backlog(queue, 0)

    async def gone():  # read by another process, since closing the file here would drop SQLite's locks
        search = await asyncio.create_subprocess_exec("grep", "-rq", "customer", Path(config["sqlite"]["path"]).parent)
        return await search.wait() == 1

    await until(gone)


async def test_a_full_disk_refuses_puts_and_work_resumes_once_there_is_room(queue, capsys):
    await queue.put(envelopes(range(20)))
    member = await Member.join(queue)
    taken = await member.take(20)
    with no_room_on_disk():
        with pytest.raises(QueueUnavailable):
            await queue.intake(envelopes([20]))
        assert not await queue.accepting()
        member.ack(taken)
        await asyncio.sleep(0.3)
        assert await backlog(queue) == 20
    await until_backlog(queue, 0)
    await queue.intake(envelopes([21]))
    assert numbers(await member.take(1)) == [21]
    assert await queue.accepting()


async def test_a_locked_file_refuses_puts_and_does_not_stop_a_close(path, queue):
    await queue.put(envelopes([1]))
    member = await Member.join(queue)
    with closing(sqlite3.connect(path, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        member.ack(await member.take(1))
        with pytest.raises(QueueUnavailable):
            await queue.put(envelopes([2]))
        await queue.close()


async def test_dead_letters_expire_and_jobs_do_not(config, connect):
    queue = await connect(config | {"dead_retention": "1s"})
    await queue.put(envelopes([1]) + envelopes([2], lane=DEAD))
    await until_backlog(queue, 0, DEAD)
    assert await backlog(queue) == 1


async def test_dead_letters_do_not_fill_the_queue_and_have_a_limit_of_their_own(config, connect):
    config["sqlite"] |= {"max_size": "100KB", "max_dead_size": "1MB"}
    queue, before = await connect(config), counts.jobs_lost.values[DEAD,]
    await queue.put(envelopes(range(1000, 1300), lane=DEAD, padding=b"x" * 9995))
    await queue.intake(envelopes([1]))
    await until_backlog(queue, 100, DEAD)
    assert numbers([letter async for letter in queue.browse(DEAD)]) == list(range(1200, 1300))
    await until(lambda: counts.jobs_lost.values[DEAD,] - before == 200)
    assert await queue.accepting()


def write_database(path, script):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)


@pytest.mark.parametrize(
    ("prepare", "why"),
    [
        (lambda path: path.write_text("not a database, " * 100), "not a database"),
        (lambda path: path.mkdir(), "unable to open"),
        (lambda path: (path.parent.rmdir(), path.parent.touch()), "cannot use"),
        (lambda path: write_database(path, "CREATE TABLE orders (id)"), "another program's database"),
    ],
    ids=["text", "folder", "under a file", "foreign"],
)
async def test_a_path_that_can_never_work_is_the_users_mistake(config, connect, path, prepare, why):
    prepare(path)
    with pytest.raises(InputError, match=why) as raised:
        await connect(config)
    assert str(path) in str(raised.value)


async def test_a_newer_file_is_refused(config, connect, path):
    await (await connect(config)).close()
    write_database(path, "PRAGMA user_version = 2")
    with pytest.raises(InputError, match="has format 2"):
        await connect(config)


async def test_a_file_of_format_1_still_opens(config, connect, path):
    shutil.copy(Path(__file__).with_name("format_1") / "queue.db", path)
    queue = await connect(config | {"dead_retention": "99999d"})
    member = await Member.join(queue)
    [delivery] = await member.take(1)
    assert decode_job(delivery.body) == samples.JOB
    assert member.notes[delivery.partition] == "a note"
    parts = [decode_piece(part.body) async for part in queue.browse(PARTS)]
    assert parts == [samples.CALL, (samples.FRAGMENT,), samples.RETRIEVAL]
    assert [decode_dead_letter(letter.body) async for letter in queue.browse(DEAD)] == [samples.DEAD_LETTER]
    await queue.put(envelopes([1], key=delivery.key))
    assert (await member.take(1))[0].partition == delivery.partition
