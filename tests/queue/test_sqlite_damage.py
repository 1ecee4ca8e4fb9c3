"""A file that is damaged, deleted or read-only."""

import asyncio
import random
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from evalproc.queue.codec import encode_job
from evalproc.queue.protocol import Envelope, QueueUnavailable, judge_lane
from evalproc.queue.sqlite import queue as sqlite_queue
from evalproc.queue.sqlite import rebuilding
from evalproc.support import counts
from evalproc.support.errors import InputError
from tests.queue import samples
from tests.queue.support import LANE, Member, backlog, envelopes, numbers, until, until_backlog

PAGE, COUNT, PADDING = 32768, 600, b"x" * 3000
JOBS_IN_A_PAGE = PAGE // len(PADDING)


@pytest.fixture
def config(sqlite_config):
    return sqlite_config


@pytest.fixture
def path(config):
    return Path(config["sqlite"]["path"])


@pytest.fixture
async def pages(config, connect, path):
    """Leaves a closed file with a backlog. Gives the page at which each table starts, and the number of pages."""
    queue = await connect(config)
    await queue.put(envelopes(range(COUNT), padding=PADDING))
    await queue.close()
    with closing(sqlite3.connect(path)) as database:
        return dict(database.execute("SELECT name, rootpage FROM sqlite_master"), all=path.stat().st_size // PAGE)


def overwrite(path, page, data, at=0):
    with path.open("r+b") as file:
        file.seek((page - 1) * PAGE + at)
        file.write(data)


async def drain(queue, member, lane=LANE):
    seen = []

    async def empty():
        while taken := await member.consumer.take(1000, 2**30) if await backlog(queue, lane) > len(seen) else ():
            seen.extend(taken)
        member.ack(seen)
        return not await backlog(queue, lane)

    await until(empty)
    return {delivery.body for delivery in seen}


@pytest.mark.parametrize("seed", range(4))
async def test_a_bad_page_costs_only_its_own_messages_and_they_are_counted(pages, config, connect, path, seed):
    chance = random.Random(seed)
    size = chance.choice([4096, PAGE])
    for page in chance.sample(range(10, pages["all"]), 2):
        overwrite(path, page, chance.choice([bytes, chance.randbytes])(size), chance.randrange(0, PAGE, size))
    before = counts.jobs_lost.values[LANE,]
    queue = await connect(config)
    await queue.intake(envelopes([COUNT]))
    bodies = await drain(queue, await Member.join(queue))
    lost = counts.jobs_lost.values[LANE,] - before
    assert len(bodies) + lost == COUNT + 1
    assert lost <= 2 * JOBS_IN_A_PAGE
    assert b"%d " % COUNT in bodies
    assert await queue.accepting()


@pytest.mark.parametrize("size", [PAGE, 4096])
@pytest.mark.parametrize("table", ["messages", "messages_in_order", "sqlite_autoindex_lanes_1"])
async def test_damage_to_a_page_that_holds_no_message_costs_none(pages, config, connect, path, table, size):
    overwrite(path, pages[table], bytes(size), at=PAGE - size)
    queue = await connect(config)
    await queue.intake(envelopes([COUNT]))
    assert len(await drain(queue, await Member.join(queue))) == COUNT + 1
    assert Path(f"{path}.damaged").stat().st_mode & 0o077 == 0


async def test_jobs_find_their_lane_when_the_list_of_lanes_is_lost(pages, config, connect, path):
    job = Envelope(judge_lane(samples.JOB.judge), b"key", encode_job(samples.JOB))
    first = await connect(config)
    await first.put([job])
    await first.close()
    overwrite(path, pages["lanes"], bytes(PAGE))
    queue = await connect(config)
    assert job.body in [delivery.body async for delivery in queue.browse(job.lane)]


async def test_intake_is_closed_everywhere_until_a_rebuild_succeeds(pages, config, connect, path, monkeypatch):
    overwrite(path, 20, bytes(PAGE))
    worker, receiver = await connect(config), await connect(config)
    with monkeypatch.context() as patch:
        patch.setattr(
            rebuilding.shutil, "disk_usage", lambda _, real=shutil.disk_usage: real(path)._replace(free=2**20)
        )
        with pytest.raises(QueueUnavailable, match="no room to rebuild"):
            [delivery async for delivery in worker.browse(LANE)]
        assert not await receiver.accepting()
        with pytest.raises(QueueUnavailable, match="no room to rebuild"):
            await receiver.intake(envelopes([COUNT]))
    await receiver.intake(envelopes([COUNT]))
    assert COUNT in numbers([delivery async for delivery in worker.browse(LANE)])


async def test_the_damaged_file_is_removed_like_a_dead_letter(pages, config, connect, path, monkeypatch):
    monkeypatch.setattr(sqlite_queue, "TIDY_INTERVAL", 0.1)
    overwrite(path, pages["messages_in_order"], bytes(PAGE))
    await (await connect(config | {"dead_retention": 1})).status()
    assert Path(f"{path}.damaged").exists()
    await until(lambda: not list(path.parent.glob("*.damaged*")))


@pytest.mark.parametrize(
    "delete",
    [Path.unlink, lambda path: Path(f"{path}-wal").unlink(), lambda path: shutil.rmtree(path.parent)],
    ids=["file", "log", "folder"],
)
async def test_a_deleted_file_comes_back_with_its_messages(config, connect, path, delete):
    receiver, worker = await connect(config), await connect(config)
    await receiver.intake(envelopes(range(10)))
    member = await Member.join(worker)
    held = await member.take(10)
    delete(path)
    assert await receiver.accepting()
    await receiver.intake(envelopes(range(10, 20)))
    newcomer = await connect(config)
    assert numbers([delivery async for delivery in newcomer.browse(LANE)]) == list(range(20))
    member.ack(held)
    seen = set()
    while not seen >= set(range(10, 20)):
        member.ack(taken := await member.take(1))
        seen.update(numbers(taken))

    async def shared():
        member.ack(await member.consumer.take(20, 2**20))
        return len(member.notes) == len(other.notes) == 6

    other = await Member.join(newcomer)
    await until(shared)
    await other.consumer.close()
    await asyncio.wait_for(drain(newcomer, member), 60)


@pytest.fixture
def read_only(monkeypatch):
    """As SQLite opens a file that it may not write. A file's mode does not stop root."""
    connect = sqlite3.connect

    def read_only():
        monkeypatch.setattr(sqlite3, "connect", lambda name, **more: connect(name.replace("=rw", "=ro"), **more))

    return read_only


async def test_a_read_only_file_is_refused_at_the_start(pages, config, connect, read_only):
    read_only()
    with pytest.raises(InputError, match="readonly"):
        await connect(config)


async def test_a_file_that_turns_read_only_is_not_ready_until_it_is_mended(queue, read_only, monkeypatch):
    read_only()
    await queue._writer.run(lambda store: store.db.execute("PRAGMA query_only = ON").close())
    assert not await queue.accepting()
    with pytest.raises(QueueUnavailable, match="readonly"):
        await queue.intake(envelopes([1]))
    monkeypatch.undo()
    await queue.intake(envelopes([1]))
    assert await queue.accepting()
    await until_backlog(queue, 1)
