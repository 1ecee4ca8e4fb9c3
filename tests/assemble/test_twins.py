import json
import tracemalloc
from itertools import permutations
from random import Random

import pytest
from msgspec.structs import replace

from evalproc.assemble.twins import Window, text_key
from evalproc.model import Content, Message, Origin, ToolCall
from tests.read.building import chat, read_call, said
from tests.support.agent_traces import asks
from tests.support.planning import planner_for

MS = 1_000_000
OUTER = Origin(b"trace", b"outer", b"", "framework", "shop", 1000 * MS, 2000 * MS, "gpt-4o")
INNER = Origin(b"trace", b"inner", b"outer", "client", "shop", 1001 * MS, 1999 * MS, "gpt-4o")
APART = replace(INNER, trace_id=b"other", parent_span_id=b"")


def judged(*origins, window=None):
    window = window or Window(1000)
    return [origin for origin in origins if not window.repeats("key", origin)]


@pytest.mark.parametrize(
    "twin",
    [
        OUTER,
        INNER,
        APART,
        replace(INNER, scope="framework"),
        replace(INNER, service="gateway", parent_span_id=b"http"),
        replace(APART, model="openai/GPT-4o-2024-08-06"),
        replace(APART, model="", response_id="r1"),
        replace(APART, start_ns=999 * MS),
        replace(APART, start_ns=2010 * MS, end_ns=2010 * MS),
    ],
)
def test_one_call_is_judged_once(twin):
    assert judged(OUTER, twin, twin, OUTER) == [OUTER]
    assert judged(twin, OUTER) == [twin]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (OUTER, replace(OUTER, span_id=b"concurrent")),
        (replace(OUTER, response_id="r1"), replace(INNER, response_id="r2")),
        (replace(OUTER, response_id="r1"), replace(OUTER, span_id=b"again", response_id="r1")),
        (
            replace(OUTER, response_id="r1"),
            replace(APART, response_id="r1", start_ns=2001 * MS, end_ns=2002 * MS),
        ),
        (OUTER, replace(APART, service="other")),
        (OUTER, replace(APART, model="gpt-4o-mini")),
        (OUTER, replace(APART, start_ns=1500 * MS, end_ns=2500 * MS)),
    ],
)
def test_two_calls_are_never_merged(one, other):
    assert judged(one, other) == [one, other]
    assert judged(other, one) == [other, one]


def test_bedrock_spellings_of_a_model_agree():
    bedrock = replace(OUTER, model="us.anthropic.claude-3-5-sonnet-20240620-v1:0")
    assert judged(bedrock, replace(APART, model="claude-3-5-sonnet-latest")) == [bedrock]


def test_two_identical_calls_that_are_each_recorded_twice_give_one_span_of_each():
    spans = [replace(origin, trace_id=trace) for trace in (b"a", b"b") for origin in (OUTER, INNER)]
    for order in permutations(spans):
        assert sorted(origin.trace_id for origin in judged(*order)) == [b"a", b"b"]


def test_a_wrapper_around_two_calls_hides_neither():
    for order in permutations([OUTER, INNER, replace(INNER, span_id=b"second")]):
        assert len(judged(*order)) == 2


def test_three_records_of_one_call():
    for order in permutations([OUTER, INNER, replace(INNER, span_id=b"sdk", parent_span_id=b"inner", scope="sdk")]):
        assert len(judged(*order)) == 1


def test_a_crowd_of_identical_calls_that_are_each_recorded_twice():
    spans = [
        replace(origin, trace_id=b"%d" % n, start_ns=origin.start_ns + n * MS, end_ns=origin.end_ns + n * MS)
        for n in range(300)
        for origin in (OUTER, INNER)
    ]
    Random(1).shuffle(spans)
    assert sorted(int(origin.trace_id) for origin in judged(*spans)) == list(range(300))


def test_a_forgotten_call_may_come_again():
    window = Window(10)
    judged(OUTER, INNER, window=window)
    window.forget("key", OUTER)
    assert judged(OUTER, INNER, window=window) == [OUTER]


@pytest.mark.parametrize("same_text", [True, False])
def test_the_window_is_bounded_and_compact(same_text):
    tracemalloc.start()
    window = Window(2000)
    for n in range(6000):
        assert not window.repeats(0 if same_text else n, replace(INNER, trace_id=b"%d" % n))
    size, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert size < 2000 * 450
    assert window.repeats(0 if same_text else 5999, replace(INNER, trace_id=b"5999"))
    assert not window.repeats(0, replace(INNER, trace_id=b"0"))


def test_a_call_and_its_grandparent_are_one_even_in_one_scope():
    grandchild = replace(INNER, parent_span_id=b"between", scope="framework", response_id="r1")
    for order in permutations([OUTER, grandchild]):
        assert len(judged(*order)) == 1
    for order in permutations([OUTER, grandchild, replace(grandchild, span_id=b"second", response_id="r2")]):
        assert len(judged(*order)) == 2
    assert len(judged(OUTER, replace(grandchild, trace_id=b"other"))) == 2


PLANNER = planner_for(rules=[{"evaluators": ["toxicity"]}, {"target": "tool_calls", "evaluators": ["toxicity"]}])


async def key_in_the_service(prompt, reply, trace_id=b"t" * 16):
    """The key of the job that the planner makes of a span."""
    message = said("assistant", reply) if isinstance(reply, str) else reply
    call = read_call(chat(prompt, more={"gen_ai.output.messages": json.dumps([message])}), trace_id=trace_id)
    [job] = await PLANNER.jobs(call, PLANNER.decide(call))
    return text_key(job.content, job.target)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (("Mail ann@example.com", "Done"), ("Mail ann@example.com", "Done\n", b"o" * 16)),
        (("Un caf\u00e9?", "Voil\u00e0"), ("Un cafe\u0301?", "Voila\u0300")),
        (("Go", asks(("f", '{"x": 1, "y": [1, 2]}', "a"))), ("Go", asks(("f", '{"y":[1,2],\n"x":1}', "b")))),
        (("Go", asks(("f", '{"to": "Malm\\u00f6"}', "a"))), ("Go", asks(("f", {"to": "Malmo\u0308"}, "a")))),
    ],
)
async def test_the_key_ignores_what_differs_between_records_of_a_call(one, other):
    assert await key_in_the_service(*one) == await key_in_the_service(*other)


async def test_other_calls_have_other_keys():
    calls = [
        *(("a", "bc"), ("ab", "c"), ("Mail ann@example.com", "c"), ("Mail +44 20 7946 0958", "c")),
        *(("a", asks((name, arguments, "id"))) for name in "fg" for arguments in ('{"x": "a b"}', '{"x": "ab"}')),
    ]
    assert len({await key_in_the_service(*call) for call in calls}) == len(calls)


async def test_a_call_in_a_file_has_the_key_of_its_job():
    content = Content((Message("user", "Go"),), "One moment.", (ToolCall("f", '{"x": 1}', "id"),))
    assert text_key(content, "tool_calls") == await key_in_the_service("Go", asks(("f", '{"x":1}', "other")))
