import asyncio
import inspect
import json
import subprocess
import sys
from contextlib import asynccontextmanager, contextmanager

from aiokafka.admin import AIOKafkaAdminClient
from aiokafka.admin.config_resource import ConfigResource, ConfigResourceType

from evalproc.queue.protocol import Envelope, QueueUnavailable
from tests.support.tools import ROOT

LANE = "jobs.default"
PATIENCE = 90


def envelopes(numbers, *, lane=LANE, key=None, padding=b""):
    return [Envelope(lane, key or b"key-%d" % number, b"%d " % number + padding) for number in numbers]


def numbers(deliveries):
    return sorted(int(delivery.body.split(b" ", 1)[0]) for delivery in deliveries)


async def until(condition):
    """Polls a plain or async function until it gives something true. An unavailable queue is "not yet"."""
    async with asyncio.timeout(PATIENCE):
        while True:
            try:
                value = condition()
                if value := await value if inspect.isawaitable(value) else value:
                    return value
            except QueueUnavailable:
                pass
            await asyncio.sleep(0.05)


async def backlog(queue, lane=LANE):
    return {status.lane: status.backlog for status in await queue.status()}[lane]


async def until_backlog(queue, expected, lane=LANE):
    async def reached():
        return await backlog(queue, lane) == expected

    await until(reached)


@asynccontextmanager
async def admin_of(bootstrap_servers):
    admin = AIOKafkaAdminClient(bootstrap_servers=bootstrap_servers)
    try:
        await admin.start()
        yield admin
    finally:
        await admin.close()


async def topic_settings(admin, topic):
    [response] = await admin.describe_configs([ConfigResource(ConfigResourceType.TOPIC, topic)])
    return {name: value for name, value, *_ in response.resources[0][-1]}


class Member:
    """A consumer and its owner."""

    def __init__(self):
        self.notes = {}  # of the partitions it holds
        self.total = None
        self.on_revoke = lambda partitions: None

    @classmethod
    async def join(cls, queue, lane=LANE):
        member = cls()
        member.consumer = await queue.consume(lane, member)
        await until(lambda: member.notes)
        return member

    def assigned(self, notes, total):
        assert not self.notes.keys() & notes.keys()
        self.notes.update(notes)
        self.total = total

    async def revoked(self, partitions):
        self.on_revoke(partitions)
        for partition in partitions:
            del self.notes[partition]

    async def take(self, count):
        taken = []
        async with asyncio.timeout(PATIENCE):
            while len(taken) < count:
                taken += await self.consumer.take(count - len(taken), 2**30)
        return taken

    async def take_nothing(self):
        assert await self.consumer.take(10, 2**30) == []

    def ack(self, deliveries):
        for delivery in deliveries:
            self.consumer.ack(delivery)


@contextmanager
def other_process(config, count):
    """A process that has put `count` messages, taken them all and acknowledged none. It ends by SIGKILL."""
    command = [sys.executable, "-m", __name__, json.dumps(config), str(count)]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE) as process:
        try:
            assert process.stdout.readline() == b"holding\n"
            yield process
        finally:
            process.kill()


async def _hold(config, count):
    from evalproc.config.queue import QueueSettings
    from evalproc.queue import open_queue
    from evalproc.support.logs import configure_logging

    configure_logging("error")  # which also keeps it off standard output
    queue = open_queue(QueueSettings.model_validate(config))
    await queue.start([LANE])
    await queue.put(envelopes(range(count)))
    await (await Member.join(queue)).take(count)
    print("holding", flush=True)
    await asyncio.sleep(300)


if __name__ == "__main__":
    asyncio.run(_hold(json.loads(sys.argv[1]), int(sys.argv[2])))
