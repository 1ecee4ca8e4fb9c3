import pytest

from evalproc.judges import blame
from evalproc.judges.limits import gate
from tests.support.judge_server import JudgeServer


@pytest.fixture
def server():
    with JudgeServer() as running:
        yield running


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(gate, "FIRST_WAIT", 0.01)
    monkeypatch.setattr(gate, "LONGEST_WAIT", 0.2)
    monkeypatch.setattr(blame, "TIME_TO_FAIL_ALIKE", 0.01)


@pytest.fixture(params=["openai", "azure", "anthropic", "typesafe"])
def provider(request):
    return request.param
