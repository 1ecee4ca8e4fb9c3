import os

import pytest
from hypothesis import HealthCheck, settings

from tests.support.judge_server import JudgeServer
from tests.support.sink import Sink
from tests.support.tools import CACHE

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")

# The developer's own settings and keys must not reach the code under test.
for name in list(os.environ):
    if name.startswith(("EVALPROC_", "OTEL_", "OPENAI_", "ANTHROPIC_", "TYPESAFE_", "AWS_", "AZURE_", "GOOGLE_")):
        del os.environ[name]
os.environ |= {
    "EVALPROC_MODELS_DIR": str(CACHE / "no-models"),  # so the default judge downloads nothing, and falls back
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "AWS_EC2_METADATA_DISABLED": "true",
}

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
