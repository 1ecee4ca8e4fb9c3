from contextlib import AsyncExitStack

import pytest

from evalproc.config.queue import QueueSettings
from evalproc.queue import open_queue
from tests.queue.support import LANE


@pytest.fixture
def sqlite_config(tmp_path):
    return {"sqlite": {"path": str(tmp_path / "state" / "queue.db")}}


@pytest.fixture(params=["sqlite", "kafka"])
def config(request, sqlite_config):
    """A `queue` section for each backend in turn."""
    if request.param == "sqlite":
        return sqlite_config
    return {"kafka": request.getfixturevalue("kafka").settings()}


@pytest.fixture
async def connect():
    """Opens and starts queues, and closes them after the test."""
    async with AsyncExitStack() as stack:

        async def connect(config, *, start=True):
            queue = open_queue(QueueSettings.model_validate(config))
            stack.push_async_callback(queue.close)
            if start:
                await queue.start([LANE])
            return queue

        yield connect


@pytest.fixture
async def queue(config, connect):
    return await connect(config)
