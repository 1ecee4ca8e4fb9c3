import pytest

from evalproc.read.offline import Totals, read_calls
from evalproc.read.reader import Reader
from tests.support.captures import CAPTURES

each_capture = pytest.mark.parametrize("capture", CAPTURES, ids=lambda capture: capture.name)


def as_read(call):
    content = call.content
    return {
        "trace_id": call.origin.trace_id.hex(),
        "span_id": call.origin.span_id.hex(),
        "model": call.origin.model,
        "system": content.system_prompt or None,
        "prompt": content.prompt or None,
        "answer": content.answer or None,
        "tool_calls": [tool_call.name for tool_call in content.tool_calls],
        "retrieved": list(call.retrieved),
        "why_not": call.unfit,
        "truncated": content.truncated,
    }


def as_expected(call):
    keys = ["trace_id", "span_id", "model", "system", "prompt", "answer", "tool_calls", "retrieved", "why_not"]
    return {key: call[key] for key in keys} | {"truncated": call.get("truncated", False)}


@each_capture
@pytest.mark.parametrize("step", [1, -1], ids=["traces first", "logs first"])
def test_every_call_comes_out_as_expected(capture, step):
    totals = Totals()
    calls = list(read_calls(capture.files[::step], Reader(), totals))
    assert [as_read(call) for call in calls] == [as_expected(call) for call in capture.calls]
    assert totals.spans == len(calls) + totals.skipped.total()
