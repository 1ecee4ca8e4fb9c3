import pytest
from opentelemetry.sdk.logs import LoggerProvider
from opentelemetry.sdk.logs.export import InMemoryLogRecordExporter, SimpleLogRecordProcessor

import evalproc
from evalproc.evals import emission


@pytest.fixture
def emitted(monkeypatch):
    """Gives the log records so far. The global provider can be set only once, so a subprocess tests that."""
    exporter, provider = InMemoryLogRecordExporter(), LoggerProvider(shutdown_on_exit=False)
    provider.add_log_record_processor(SimpleLogRecordProcessor(exporter))
    monkeypatch.setattr(emission, "get_logger", provider.get_logger)
    monkeypatch.setattr(evalproc, "_export_mode", None)
    return lambda: [finished.log_record for finished in exporter.get_finished_logs()]


@pytest.fixture
def openai(judge):
    return {"api_key": judge.key, "base_url": f"{judge.url}/v1"}
