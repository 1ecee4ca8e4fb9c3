import pytest

from evalproc.judges.providers.local import LocalJudge


@pytest.fixture
async def judge():
    local = LocalJudge()

    async def outcome_of(job):
        [outcome] = (await local.attempt(job)).outcomes
        return outcome

    yield outcome_of
    await local.aclose()
