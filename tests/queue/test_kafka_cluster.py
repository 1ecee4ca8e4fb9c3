import asyncio

from aiokafka.admin import NewTopic
from structlog.testing import capture_logs

from tests.queue.support import LANE, Member, admin_of, envelopes, numbers, topic_settings, until
from tests.support.kafka import KafkaCluster


async def test_topics_get_three_replicas_even_while_a_broker_is_down_and_work_goes_on(tmp_path, connect):
    with KafkaCluster(tmp_path) as cluster:
        await asyncio.to_thread(cluster.brokers[0].stop)
        settings = cluster.settings(partitions=3)
        queue, topic = await connect({"kafka": settings}, start=False), f"{settings['topic_prefix']}.{LANE}"

        async def stored():
            return await queue.put(envelopes(range(30))) == []

        await until(stored)
        await until(queue.accepting)
        async with admin_of(cluster.bootstrap_servers) as admin:
            [described] = await admin.describe_topics([topic])
            assert [len(partition["replicas"]) for partition in described["partitions"]] == [3] * 3
            assert (await topic_settings(admin, topic))["min.insync.replicas"] == "2"
            await admin.create_topics([NewTopic(fragile := f"{topic}-old", 1, 1)])
        with capture_logs() as logs:

            async def warned():
                await queue.status()
                return [line["topic"] for line in logs if "one replica" in line["event"]]

            assert await until(warned) == [fragile]
        assert set(numbers([delivery async for delivery in queue.browse(LANE)])) == set(range(30))
        assert await (await Member.join(queue)).take(1)
