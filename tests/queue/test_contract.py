"""What every backend must do."""

import asyncio
import random
import time

import pytest

from evalproc.queue import consuming
from evalproc.queue.protocol import DEAD, PARTS, SESSIONS, Delivery, Envelope
from tests.queue.support import LANE, Member, backlog, envelopes, numbers, other_process, until, until_backlog


async def test_messages_arrive_whole_and_only_in_their_lane(queue):
    before = time.time()
    sent = [Envelope(LANE, b"\x00key", bytes(range(256))), Envelope(LANE, b"", b"")]
    assert await queue.intake([*sent, Envelope(PARTS, b"trace", b"part")]) == []
    assert await queue.put([]) == []
    member = await Member.join(queue)
    taken = await member.take(2)
    assert {Envelope(LANE, delivery.key, delivery.body) for delivery in taken} == set(sent)
    assert all(before - 0.01 <= delivery.appended_at <= time.time() for delivery in taken)
    await member.take_nothing()
    assert await queue.accepting()


async def test_one_key_keeps_its_partition_and_order(queue):
    member = await Member.join(queue)
    for start in range(0, 1500, 300):
        await queue.put(envelopes(range(start, start + 300), key=b"same"))
    taken = await member.take(1500)
    assert [int(delivery.body) for delivery in taken] == list(range(1500))
    assert len({delivery.partition for delivery in taken}) == 1


async def test_concurrent_puts_all_land_once(queue):
    await asyncio.gather(*(queue.put(envelopes([number])) for number in range(200)))
    assert numbers([delivery async for delivery in queue.browse(LANE)]) == list(range(200))


async def test_take_keeps_to_its_limits(queue):
    await queue.put(envelopes(range(10), key=b"same", padding=b"x" * 1000))
    member = await Member.join(queue)
    assert await member.consumer.take(0, 2**20) == []
    assert len(await until(lambda: member.consumer.take(10, 1))) == 1
    assert len(await member.consumer.take(10, 2500)) == 2
    assert len(await member.consumer.take(3, 2**20)) == 3


async def test_only_unfinished_messages_come_again(queue):
    await queue.put(envelopes(range(300)))
    first = await Member.join(queue)
    taken = await first.take(250)
    random.Random(1).shuffle(taken)
    first.ack(taken[:200] + taken[:5])
    await first.consumer.close()
    unfinished = sorted(set(range(300)) - set(numbers(taken[:200])))
    assert await backlog(queue) == 100
    assert numbers([delivery async for delivery in queue.browse(LANE)]) == unfinished
    second = await Member.join(queue)
    assert numbers(await second.take(100)) == unfinished
    await second.take_nothing()


async def test_a_message_put_after_the_lane_was_emptied_is_seen(queue):
    member = await Member.join(queue)
    for number in range(3):
        await queue.put(envelopes([number]))
        taken = await member.take(1)
        assert numbers(taken) == [number]
        member.ack(taken)
        await until_backlog(queue, 0)


async def test_a_slow_message_holds_up_no_other(queue, monkeypatch):
    monkeypatch.setattr(consuming, "MAX_UNSTORED_ACKS", 500)
    await queue.put(envelopes(range(3000), key=b"same"))
    member = await Member.join(queue)
    for _ in range(30):
        member.ack((await member.take(100))[1:])
    await until_backlog(queue, 30)


async def test_many_messages_can_stay_unacknowledged(queue):
    await queue.put(envelopes(range(30_000), key=b"same"))
    member = await Member.join(queue)
    taken = await member.take(30_000)
    member.ack(taken[::2])
    await member.consumer.close()
    assert set(numbers([delivery async for delivery in queue.browse(LANE)])) >= set(range(1, 30_000, 2))


async def test_notes_reach_the_next_owner(queue):
    first = await Member.join(queue)
    assert first.notes == dict.fromkeys(range(first.total), "")
    first.consumer.note(3, "old")
    first.consumer.note(3, 'spent "1.5" €')
    await first.consumer.close()
    second = await Member.join(queue)
    await until(lambda: len(second.notes) == second.total)
    assert {partition: note for partition, note in second.notes.items() if note} == {3: 'spent "1.5" €'}


async def test_a_rebalance_shares_evenly_and_loses_nothing(queue, config, connect):
    await queue.put(envelopes(range(240)))
    first = await Member.join(queue)
    held = await first.take(240)
    finished = []

    def finish_some(partitions):
        finished.extend(d for d in held if d.partition in partitions and int(d.body) % 2 and d not in finished)
        first.ack(finished)

    first.on_revoke = finish_some
    second = await Member.join(await connect(config))
    await until(lambda: len(first.notes) == len(second.notes) == first.total // 2)
    assert not first.notes.keys() & second.notes.keys()

    moved = [delivery for delivery in held if delivery.partition in second.notes and delivery not in finished]
    first.ack(moved)  # too late to count
    assert numbers(await second.take(len(moved))) == numbers(moved)
    await second.take_nothing()

    first.on_revoke = lambda partitions: None
    await second.consumer.close()
    await until(lambda: len(first.notes) == first.total)
    assert await backlog(queue) == 240 - len(finished)
    again = []
    while not set(numbers(moved)) <= set(numbers(again)):
        again += await first.take(1)
    assert len(again) == len(set(numbers(again)))
    assert not set(numbers(again)) & set(numbers(finished))


async def test_a_killed_process_loses_nothing(config, connect):
    with other_process(config, 50):
        pass
    member = await Member.join(await connect(config))
    assert numbers(await member.take(50)) == list(range(50))


async def test_the_clock_follows_the_backlog_and_then_the_wall(queue):
    await queue.put(envelopes([0], key=b"same"))
    await asyncio.sleep(0.05)
    await queue.put(envelopes(range(1, 2000), key=b"same"))
    member = await Member.join(queue)
    [first] = await member.take(1)
    await asyncio.sleep(0.4)
    assert member.consumer.clock(first.partition) == first.appended_at
    await member.take(1999)
    now = time.time()
    await until(lambda: all(now < member.consumer.clock(p) <= time.time() for p in range(member.total)))


async def test_status_shows_every_lane_with_its_backlog_and_age(queue, config, connect):
    await queue.put(envelopes(range(40)) + envelopes(range(2), lane="jobs.retired"))
    put_at = time.time()
    await asyncio.sleep(0.1)
    onlooker = await connect(config, start=False)
    asked_at = time.time()
    lanes = {status.lane: status for status in await onlooker.status()}
    assert {lane: status.backlog for lane, status in lanes.items()} == {
        LANE: 40,
        "jobs.retired": 2,
        PARTS: 0,
        DEAD: 0,
    }
    assert lanes[LANE].oldest_age >= asked_at - put_at
    member = await Member.join(queue)
    member.ack(await member.take(40))
    await until_backlog(onlooker, 0)
    assert {status.lane for status in await onlooker.status() if status.oldest_age} == {"jobs.retired"}


async def test_looking_creates_nothing(config, connect, tmp_path):
    queue = await connect(config, start=False)
    assert [delivery async for delivery in queue.browse(DEAD)] == []
    assert await queue.status() == []
    await queue.close()
    assert not list(tmp_path.iterdir())


async def test_the_largest_message_fits_and_a_larger_one_is_returned(queue):
    largest = Envelope(LANE, b"k", random.Random(1).randbytes(16 * 2**20))
    too_large = Envelope(LANE, b"k", largest.body + b"!")
    small = Envelope(LANE, b"k", b"small")
    assert await queue.put([small, largest, too_large, small]) == [too_large]
    member = await Member.join(queue)
    assert [delivery.body for delivery in await member.take(3)] == [small.body, largest.body, small.body]


async def test_an_owners_bug_is_raised_by_take(queue, config, connect):
    member = await Member.join(queue)
    member.on_revoke = lambda partitions: 1 / 0
    await (await connect(config)).consume(LANE, Member())
    with pytest.raises(ZeroDivisionError):
        await member.take(1)


async def test_held_messages_can_be_read_back_from_their_receipts(queue):
    chance = random.Random(1)
    for start in range(0, 1500, 500):
        await queue.put(envelopes(range(start, start + 500), lane=SESSIONS, padding=chance.randbytes(2000)))
    await queue.put(envelopes([1500, 1501], lane=SESSIONS, padding=chance.randbytes(2**20)))
    member = await Member.join(queue, SESSIONS)
    taken = await member.take(1502)
    for count in (0, 7, 1502):
        some = chance.sample(taken, count)
        receipts = [Delivery(each.partition, each.offset, b"", b"", 0, each.epoch) for each in some]
        assert await member.consumer.read_back(receipts) == some
    never_stored = Delivery(taken[0].partition, taken[0].offset + 10**6, b"", b"", 0)
    assert await member.consumer.read_back([never_stored, taken[0]]) == [taken[0]]
