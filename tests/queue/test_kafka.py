import asyncio
import os
import random
import signal
import time
from collections import Counter
from contextlib import suppress

import pytest
import uvloop
from aiokafka import TopicPartition
from aiokafka.admin import NewTopic, RecordsToDelete
from aiokafka.conn import create_conn
from aiokafka.errors import KafkaConnectionError
from aiokafka.protocol.fetch import FetchRequest
from aiokafka.protocol.metadata import MetadataRequest
from aiokafka.record import MemoryRecords
from pydantic import ValidationError

from evalproc.config.queue import KafkaSettings
from evalproc.queue.kafka import consumer as kafka_consumer
from evalproc.queue.protocol import DEAD, PARTS, Envelope, QueueUnavailable
from evalproc.support import counts
from evalproc.support.errors import InputError
from tests.queue.support import LANE, Member, admin_of, backlog, envelopes, numbers, topic_settings, until
from tests.support.kafka import Kafka
from tests.support.tools import free_port

DAY_MS = 86_400_000


@pytest.fixture
def config(kafka):
    return {"kafka": kafka.settings(partitions=4)}


def topic(config, lane=LANE):
    return f"{config['kafka']['topic_prefix']}.{lane}"


@pytest.fixture
async def admin(kafka):
    async with admin_of(kafka.bootstrap_servers) as client:
        yield client


async def test_topics_are_created_with_a_stated_retention(queue, config, admin):
    for lane, days in {LANE: 7, PARTS: 1, DEAD: 30}.items():
        assert (await topic_settings(admin, topic(config, lane)))["retention.ms"] == str(days * DAY_MS)


async def test_a_topic_made_beforehand_keeps_its_partitions_and_size_limit(config, admin, connect):
    await admin.create_topics([NewTopic(topic(config), 2, 1, topic_configs={"max.message.bytes": "50000"})])
    queue = await connect(config)
    noise = random.Random(1).randbytes
    too_large = Envelope(LANE, b"same", noise(60_000))
    fitting = [envelopes([number], key=b"same", padding=noise(20_000))[0] for number in range(6)]
    assert await queue.put([*fitting[:3], too_large, *fitting[3:]]) == [too_large]
    member = await Member.join(queue)
    assert numbers(await member.take(6)) == list(range(6))
    assert member.total == 2


async def test_a_topic_that_cannot_be_created_is_named_with_the_reason(config, connect):
    config["kafka"]["replication_factor"] = 3
    with pytest.raises(QueueUnavailable, match=r"\.dead is missing and cannot be created: .*replication factor"):
        await connect(config)


async def test_a_judges_name_must_fit_a_topic(queue):
    with pytest.raises(InputError, match="judge's name"):
        await queue.start(["jobs.my judge"])


async def test_a_deleted_topic_is_made_again_with_our_settings(queue, config, admin, monkeypatch):
    monkeypatch.setattr(kafka_consumer, "TOPIC_CHECK_INTERVAL", 0.2)
    member = await Member.join(queue)
    await admin.delete_topics([topic(config)])

    async def stored():
        with suppress(KeyError):  # the broker deletes it in its own time, and the lane is then gone for a moment
            return await queue.put(envelopes([5], key=b"same")) == [] and await backlog(queue)

    await until(stored)
    assert numbers(await member.take(1)) == [5]
    assert member.total == 4
    assert (await topic_settings(admin, topic(config)))["message.timestamp.type"] == "LogAppendTime"


async def test_a_topic_made_anew_under_a_busy_consumer_is_read_from_its_start(config, admin, connect, monkeypatch):
    monkeypatch.setattr(kafka_consumer, "TOPIC_CHECK_INTERVAL", 0.2)
    queue = await connect(config)
    await queue.put(envelopes(range(-2000, 0)))
    member = await Member.join(queue)
    held = await member.take(1000)
    await until(lambda: member.consumer._backlog == 2000)
    before = counts.jobs_lost.values[LANE,]

    await admin.delete_topics([topic(config)])
    await (await connect(config)).put(envelopes(range(2000)))
    member.ack(held)  # committed under the same name, if the consumer has not noticed yet
    seen = set()
    while not seen >= set(range(2000)):
        seen.update(numbers(await member.take(1)))
    assert counts.jobs_lost.values[LANE,] - before == 2000


@pytest.mark.parametrize(("compression", "code"), [("none", 0), ("gzip", 1), ("snappy", 2), ("LZ4", 3), ("zstd", 4)])
async def test_batches_are_stored_with_the_chosen_compression(config, connect, admin, compression, code):
    config["kafka"] |= {"compression": compression, "partitions": 1}
    queue = await connect(config)
    await queue.put(envelopes(range(20), padding=b"words " * 100))
    reply = await admin._client.send(1, FetchRequest(0, 0, 2**20, 0, [(topic(config), [(0, 0, 2**20)])]))
    assert MemoryRecords(reply.topics[0][1][0][-1]).next_batch().compression_type == code
    assert numbers([delivery async for delivery in queue.browse(LANE)]) == list(range(20))


async def test_partitions_take_turns(queue):
    await queue.put(envelopes(range(8000)))
    member = await Member.join(queue)
    await member.take(1000)
    turns = Counter(delivery.partition for delivery in await member.take(400))
    assert len(turns) == 4
    assert min(turns.values()) >= 80


async def test_messages_that_retention_removed_unread_are_counted(queue, config, admin):
    await queue.put(envelopes(range(30), key=b"same"))
    first = await Member.join(queue)
    taken = await first.take(10)
    first.ack(taken[2:])
    await first.consumer.close()
    await admin.delete_records({TopicPartition(topic(config), taken[0].partition): RecordsToDelete(25)})
    assert await backlog(queue) == 5
    before = counts.jobs_lost.values[LANE,]
    second = await Member.join(queue)
    assert numbers(await second.take(5)) == list(range(25, 30))
    assert counts.jobs_lost.values[LANE,] - before == 2 + 15
    await second.consumer.close()
    await (await Member.join(queue)).take(5)
    assert counts.jobs_lost.values[LANE,] - before == 2 + 15


async def test_replayed_dead_letters_are_deleted(queue, config, admin):
    await queue.put(envelopes(range(3), lane=DEAD))
    member = await Member.join(queue, DEAD)
    member.ack(await member.take(2))
    await member.consumer.close()
    where = TopicPartition(topic(config, DEAD), 0)
    assert await admin.delete_records({where: RecordsToDelete(0)}) == {where: 2}


async def test_a_client_that_stops_fetching_is_replaced(queue, monkeypatch):
    monkeypatch.setattr(kafka_consumer, "STALL_TIMEOUT", 2)
    member = await Member.join(queue)
    member.consumer._client._fetcher._fetch_task.cancel()
    await asyncio.sleep(0.5)
    await queue.put(envelopes([1]))
    assert numbers(await member.take(1)) == [1]


def test_a_socket_that_has_just_closed_is_a_failed_connection_on_uvloop(kafka):
    async def send_on_a_closed_socket():
        host, port = kafka.bootstrap_servers.split(":")
        connection = await create_conn(host, int(port))
        connection._writer.transport.abort()
        await asyncio.sleep(0)
        with pytest.raises(KafkaConnectionError):
            await connection.send(MetadataRequest([]))

    uvloop.run(send_on_a_closed_socket())


async def test_a_broker_that_is_not_there_is_named(connect):
    address = f"127.0.0.1:{free_port()}"
    queue = await connect({"kafka": {"bootstrap_servers": address}}, start=False)
    for attempt in (lambda: queue.start([LANE]), queue.status, lambda: queue.put(envelopes([1]))):
        with pytest.raises(QueueUnavailable, match=f"Kafka at {address}: cannot connect"):
            await attempt()
    assert not await queue.accepting()


async def test_work_survives_a_restart_and_a_frozen_broker_stops_no_close(tmp_path, connect):
    with Kafka(tmp_path) as broker:
        queue = await connect({"kafka": broker.settings(partitions=4)})
        member = await Member.join(queue)
        await queue.put(envelopes(range(20)))
        taken = await member.take(20)

        await asyncio.to_thread(broker.stop, kill=True)
        stopped_at = time.time()
        member.ack(taken)
        with pytest.raises(QueueUnavailable):
            await queue.put(envelopes([-1]))
        assert not await queue.accepting()
        await member.take_nothing()
        assert member.consumer.clock(0) <= stopped_at

        await asyncio.to_thread(broker.start)

        async def stored():
            return await queue.put(envelopes(range(20, 40))) == []

        await until(stored)
        seen = set()
        while not seen >= set(range(20, 40)):
            taken = await member.take(1)
            seen.update(numbers(taken))
            member.ack(taken)

        async def drained():  # a write that was refused may have arrived as well
            member.ack(await member.consumer.take(100, 2**20))
            return await backlog(queue) == 0

        await until(drained)
        assert await queue.accepting()

        await queue.put(envelopes([40]))
        taken = await member.take(1)
        os.kill(broker.pid, signal.SIGSTOP)
        os.waitid(os.P_PID, broker.pid, os.WSTOPPED | os.WNOWAIT)
        member.ack(taken)
        with pytest.raises(QueueUnavailable):
            await queue.put(envelopes([41]))
        await asyncio.wait_for(queue.close(), 30)
    await until(lambda: len(asyncio.all_tasks()) == 1)


@pytest.mark.parametrize("given", ["a:1,b:2", " a:1, b:2 ", ["a:1", "b:2"]])
def test_brokers_can_be_listed_in_any_usual_way(given):
    assert KafkaSettings(bootstrap_servers=given).bootstrap_servers == "a:1,b:2"


@pytest.mark.parametrize("given", ["", "kafka://a:1", "a:port"])
def test_a_malformed_broker_is_refused(given):
    with pytest.raises(ValidationError, match="HOST:PORT"):
        KafkaSettings(bootstrap_servers=given)
