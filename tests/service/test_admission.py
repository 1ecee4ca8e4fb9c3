import asyncio
import threading
import time

import pytest

from evalproc.queue.protocol import PARTS
from tests.read.building import SPAN, TRACE, logs, record, span, traces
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


@pytest.mark.parametrize(("max_message_size", "is_one_message"), [("1MiB", True), ("4KiB", False)])
async def test_the_log_records_of_a_call_wait_together_as_far_as_they_fit(tmp_path, max_message_size, is_one_message):
    turns = [f"Question {number}? " + "word " * 100 + "end" for number in range(12)]
    records = [record("gen_ai.user.message", {"content": text}) for text in turns]
    reply = record("gen_ai.choice", {"message": {"content": "Yes."}})
    call = span({"gen_ai.operation.name": "chat"})
    async with intake(tmp_path, started=False, queue={"max_message_size": max_message_size}) as running:
        await running.send(logs(*records, reply))
        assert (len(await running.stored(PARTS)) == 1) == is_one_message
        await running.send(traces(call))
    async with intake(tmp_path) as running:
        [job] = await running.wait_for_jobs(1)
    assert (job.origin.trace_id, job.origin.span_id, job.content.answer) == (TRACE, SPAN, "Yes.")
    assert [message.text for message in job.content.messages] == turns
