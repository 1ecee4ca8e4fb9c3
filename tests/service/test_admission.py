from evalproc.queue import open_queue
from evalproc.queue.codec import decode_job
from evalproc.queue.protocol import judge_lane
from evalproc.service.intake.admission import Admission
from tests.support.planning import planner_for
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
    planner = planner_for(tmp_path, evaluators=evaluators, rules=[{"evaluators": ["meet"]}])
    queue, lane = open_queue(planner.settings.queue), judge_lane("default")
    await queue.start([lane])
    try:
        await Admission(planner, queue).traces(request([llm_span("Write to ann@corp.test.") for _ in range(10)]))
        jobs = [decode_job(delivery.body) async for delivery in queue.browse(lane)]
    finally:
        await queue.close()
    assert [outcome.value for job in jobs for outcome in job.checked] == [0] * 10
