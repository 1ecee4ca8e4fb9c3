import os

import pytest
from hypothesis import HealthCheck, settings

from tests.support.judge_server import JudgeServer
from tests.support.sink import Sink

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")

# The developer's own settings and keys must not reach the code under test.
for name in list(os.environ):
    if name.startswith(("EVALPROC_", "OTEL_", "OPENAI_", "ANTHROPIC_", "AZURE_OPENAI_", "TYPESAFE_")):
        del os.environ[name]

pytest_plugins = ["tests.support.kafka"]


@pytest.fixture
def sink():
    with Sink() as running:
        yield running


@pytest.fixture(params=["sqlite", "kafka"])
def queue_settings(request):
    """A `queue` section for each backend."""
    if request.param == "sqlite":
        return {}
    return {"kafka": request.getfixturevalue("kafka").settings(partitions=4)}


@pytest.fixture
def judge():
    with JudgeServer() as running:
        yield running
