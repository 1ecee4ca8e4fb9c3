import tracemalloc
from itertools import permutations
from random import Random

import pytest
from msgspec.structs import replace

from evalproc.assemble.twins import Window, text_key
from evalproc.model import Content, Message, Origin, ToolCall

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


def test_the_key_ignores_what_differs_between_records_of_a_call():
    def key(prompt, answer="", arguments="{}", target="answer"):
        return text_key(Content((Message("user", prompt),), answer, (ToolCall("f", arguments),)), target)

    assert key("Mail [EMAIL_3f9a1c]", "Done") == key("Mail [EMAIL_00b7e2]", "Done\n")
    assert key("a", arguments='{"x": 1}', target="tool_calls") == key("a", arguments='{"x":1}', target="tool_calls")
    different = [
        key("a", "bc"),
        key("ab", "c"),
        key("a", "bc", target="tool_calls"),
        key("[PHONE_3f9a1c]"),
        key("[EMAIL_3f9a1c]"),
    ]
    assert len(set(different)) == 5
    assert {len(it) for it in different} == {16}
