from contextlib import ExitStack

import httpx
import pytest

from tests.support.judge_server import KEY
from tests.support.kafka import Kafka
from tests.support.service import Service, write_config

# The judge's key, and words from every prompt and answer that these tests send.
PRIVATE = (KEY, " parcel", "opens at nine")


class Services:
    """Starts processes whose judge and sink are the test's own."""

    def __init__(self, folder, judge, sink, stack):
        self.started = []
        self._folder, self._stack = folder, stack
        self._defaults = {
            "judges": {"default": judge.settings("openai")},
            "export": sink.settings(),
            "log": {"level": "debug"},
        }

    def write(self, **config):
        self.config_file = write_config(self._folder, self._defaults | config)
        return self.config_file

    def start(self, *, role="all", launcher=(), **config):
        self.write(**config)
        return self.another(role=role, launcher=launcher)

    def another(self, *, role="all", launcher=()):
        """On the config file as it is."""
        service = Service(self.config_file, "--role", role, launcher=launcher)
        self.started.append(self._stack.enter_context(service))
        return service


@pytest.fixture
def services(tmp_path, judge, sink):
    """Whatever a test puts them through, no key or judged text may show in their logs or metrics."""
    with ExitStack() as stack:
        yield (services := Services(tmp_path, judge, sink, stack))
        for service in services.started:
            shown = service.log_file.read_text()
            if service.process.poll() is None:
                shown += httpx.get(f"{service.url}/metrics", timeout=30).text
            assert [secret for secret in PRIVATE if secret in shown] == []


@pytest.fixture(scope="session")
def restartable_kafka(tmp_path_factory):
    with Kafka(tmp_path_factory.mktemp("kafka")) as broker:
        yield broker
