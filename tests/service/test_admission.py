import asyncio
import threading
import time

import pytest

from tests.support.intake import intake
from tests.support.spans import llm_span, request

# It passes only if all ten calls are in it at once.
MEETING = """
import asyncio
everyone = asyncio.Barrier(10)
async def meet(answer):
    await everyone.wait()
    return "@" in answer
"""


async def test_the_python_checks_of_one_batch_do_not_wait_for_each_other(tmp_path):
    (tmp_path / "meeting.py").write_text(MEETING)
    evaluators = {"meet": {"check": {"python": "meeting:meet", "timeout": 1}}}
    async with intake(tmp_path, started=False, evaluators=evaluators, rules=[{"evaluators": ["meet"]}]) as running:
        await running.send(request([llm_span("Write to ann@corp.test.") for _ in range(10)]))
        jobs = await running.jobs()
    assert [outcome.value for job in jobs for outcome in job.checked] == [0] * 10


@pytest.mark.parametrize("spans", [1, 300])
async def test_other_tasks_run_while_a_large_request_is_masked(tmp_path, spans):
    customers = "ann@corp.test, " * (10_000 // spans)
    async with intake(tmp_path, started=False) as running:
        masker, loop, turns = running.planner.masker, asyncio.get_running_loop(), []
        mask = masker.content

        def slow_mask(*arguments):
            loop.call_soon_threadsafe(turns.append, None)
            time.sleep(0.001)
            while spans == 1 and not turns and threading.current_thread() is not threading.main_thread():
                time.sleep(0.001)
            seen.append(len(turns))
            return mask(*arguments)

        masker.content, seen = slow_mask, []
        await running.send(request([llm_span(system=customers) for _ in range(spans)]))
    assert len(seen) == spans
    assert len(set(seen) - {0}) >= max(spans // 10, 1)
