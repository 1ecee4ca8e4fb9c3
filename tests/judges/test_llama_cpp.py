"""A real OpenAI-compatible server. Its model is too small to judge well, but it proves the wire format."""

import pytest
from msgspec.structs import replace

from evalproc.model import Score
from evalproc.support import counts
from tests.judges.test_fitting import FILLER, LONG
from tests.support.judge_jobs import errors, evaluation, job
from tests.support.judge_llama import llama_server

pytestmark = pytest.mark.models


@pytest.fixture(scope="module")
def llama():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HF_HUB_DISABLE_TELEMETRY", "1")
        with llama_server(context_size=1024) as url:
            yield {"provider": "openai", "model": "smollm2", "base_url": url, "timeout": 240}


async def test_it_gives_scores(llama):
    async with evaluation(llama) as judging:
        outcomes = await judging.evaluate(job())
    assert [type(outcome) for outcome in outcomes] == [Score] * 3, outcomes
    assert {outcome.by.cost_usd for outcome in outcomes} == {None}
    assert counts.judge_tokens.values["default", "output"] > 30


async def test_its_overflow_error_is_understood(llama):
    async with evaluation(llama) as judging:
        assert errors(await judging.evaluate(job(FILLER))) == {"input_too_long"}
        outcomes = await judging.evaluate(replace(LONG, evaluators=LONG.evaluators[:1]))
    assert outcomes[0].by.truncated
    assert errors(outcomes) == {None}


async def test_a_reply_that_it_cuts_off_is_no_score(llama):
    async with evaluation(llama | {"max_output_tokens": 5}) as judging:
        assert errors(await judging.evaluate(job())) == {"cut_off"}
