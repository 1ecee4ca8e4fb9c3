from hypothesis import given, settings
from hypothesis import strategies as st

from evalproc.assemble.groups import Watermark
from evalproc.assemble.sessions import Sessions
from evalproc.assemble.traces import Traces, is_new
from evalproc.config.reading import JoinSettings
from evalproc.model import Bundle, Call, Content, Fragment, Message, Node, Origin, Run

WHOLE = Content((Message("user", "Open?"),), "Until five.")
ROOT = Bundle(nodes=(Node(origin=Origin(b"t", b"root", end_ns=100, entry=True)),))
ORPHAN_NODE = Bundle(nodes=(Node(origin=Origin(b"t", b"agent", b"root", start_ns=5, end_ns=90)),))


def call(span_id=b"call", parent=b"root", content=WHOLE, start_ns=10, **origin):
    return Call(origin=Origin(b"t", span_id, parent, start_ns=start_ns, end_ns=start_ns + 5, **origin), content=content)


def step(*arguments, **fields):
    return Bundle(calls=(call(*arguments, **fields),))


def traces(*timed, **limits):
    holder = Traces(JoinSettings(**limits), Watermark())
    for receipt, (now, bundle) in enumerate(timed):
        holder.add(b"t", bundle, receipt, 10, now)
    return holder


def closings(holder, now):
    return [(closing.receipts, closing.cut) for closing in holder.due(now).closings]


def test_a_trace_is_complete_a_moment_after_its_root_and_its_latest_span():
    holder = traces((0, step()), (100, ROOT), (100.5, step(b"late")))
    assert closings(holder, 101.4) == []
    assert closings(holder, 101.5) == [([0, 1, 2], False)]


def test_without_its_root_it_is_judged_after_a_silence():
    holder = traces((0, step()), (100, ORPHAN_NODE))
    assert closings(holder, 219) == []
    assert closings(holder, 220) == [([0, 1], False)]


def test_the_root_of_a_service_that_a_tool_called_does_not_end_the_trace():
    other = Bundle(nodes=(Node(origin=Origin(b"t", b"in", b"tool", service="stock", end_ns=100, entry=True)),))
    assert closings(traces((0, step()), (0, other)), 100) == []


def test_a_root_that_comes_first_waits_for_its_calls_across_a_gap():
    holder = traces((0, ROOT), (200, step(parent=b"filtered")))
    assert closings(holder, 201) == [([0, 1], False)]


def test_a_run_waits_for_text_that_is_still_on_its_way_in_logs():
    holder = traces((0, step(content=Content())), (0, ROOT))
    assert closings(holder, 5) == []
    holder.add(b"t", Bundle(fragments=(Fragment(trace_id=b"t", span_id=b"call", content=WHOLE),)), 2, 10, 5)
    assert closings(holder, 6) == [([0, 1, 2], False)]


def test_a_judged_call_is_let_go_at_once_and_the_spans_above_it_later():
    holder = traces((0, Bundle(waiting=(call(),))), (0, ROOT))
    assert holder.due(1).finished == [0]
    assert holder.due(300).finished == []
    assert (holder.due(301).finished, holder.weight, holder.resting_size) == ([1], 0, 0)


def test_past_a_limit_a_trace_is_judged_as_it_is():
    steps = [(number, step(b"%d" % number)) for number in range(4)]
    assert closings(traces(*steps, max_spans=3), 3) == [([0, 1, 2, 3], True)]
    assert closings(traces(*steps, max_run_age=10), 10) == [([0, 1, 2, 3], True)]
    crowded = traces(*steps)
    crowded.shed(0, 3)
    assert (closings(crowded, 3), crowded.weight) == ([([0, 1, 2, 3], True)], 0)


def test_finished_traces_are_forgotten_before_an_open_one_is_cut():
    holder = traces((0, step()), (0, ROOT))
    holder.due(1)
    holder.add(b"open", step(), 2, 10, 1)
    holder.forget(0, 0)
    release = holder.due(1)
    assert (release.closings, release.finished, len(holder)) == ([], [0, 1], 1)


def test_only_another_request_is_a_new_run_of_a_judged_trace():
    def judged(*first):
        return traces(*first, (200, step(b"late"))).due(320).closings[-1].judged

    root = ROOT.nodes[0].origin
    second = Run(origin=Origin(b"t", b"second", start_ns=500, end_ns=600, entry=True))
    called = Run(origin=Origin(b"t", b"in", b"tool", service="stock", start_ns=11, end_ns=12, entry=True))
    for earlier in (judged((0, step()), (0, ROOT)), judged((0, step()))):
        runs = (Run(origin=root), Run(origin=call().origin, incomplete=True), called, second)
        assert [is_new(run, earlier) for run in runs] == [False, False, False, True]


def test_a_session_is_judged_whole_each_time_that_it_falls_idle():
    holder = Sessions(JoinSettings(), Watermark())
    holder.add(b"s", 0, 10, 0)
    holder.add(b"s", 1, 10, 500)
    assert closings(holder, 1099) == []
    assert closings(holder, 1100) == [([0, 1], False)]
    holder.add(b"s", 2, 10, 5000)
    assert closings(holder, 5600) == [([0, 1, 2], False)]
    assert holder.due(5600 + 6 * 3600).finished == [0, 1, 2]


def test_past_a_limit_a_session_is_judged_in_parts():
    for limit in ({"max_turns": 2}, {"max_conversation_age": 2}):
        holder = Sessions(JoinSettings(**limit), Watermark())
        for turn in range(3):
            holder.add(b"s", turn, 10, turn)
        assert closings(holder, 2) == [([0, 1, 2], True)]
        holder.add(b"s", 3, 10, 3)
        assert closings(holder, 603) == [([3], True)]


bundles = st.sampled_from([ROOT, ORPHAN_NODE, step(), step(b"deep", b"agent"), Bundle(waiting=(call(b"waits"),))])
arrivals = st.lists(
    st.tuples(st.sampled_from([0, 0.4, 2, 130, 700]), st.sampled_from([b"a", b"b"]), bundles), max_size=25
)


def timeline(gaps):
    now = 0
    for receipt, (gap, key, bundle) in enumerate(gaps):
        yield receipt, (now := now + gap), key, bundle


def play(kind, messages, done=Watermark(), *, looks=True, until=10**6, **limits):  # noqa: B008
    holder, releases = kind(JoinSettings(**limits), done), []
    for receipt, now, key, bundle in messages:
        if looks:
            releases.append(holder.due(now))
        holder.add(key, *[bundle] * (kind is Traces), receipt, 10, now)
    releases.append(holder.due(until))
    newest = sorted(closing.receipts[-1] for release in releases for closing in release.closings)
    return newest, [receipt for release in releases for receipt in release.finished], holder


@settings(derandomize=True)
@given(st.sampled_from([Traces, Sessions]), arrivals, st.sampled_from([2, 1000]))
def test_every_receipt_comes_out_once(kind, gaps, limit):
    _, finished, holder = play(kind, timeline(gaps), max_spans=limit, max_turns=limit)
    assert sorted(finished) == list(range(len(gaps)))
    assert (len(holder), holder.weight, holder.resting_size) == (0, 0, 0)


@settings(derandomize=True)
@given(arrivals)
def test_a_backlog_closes_traces_as_if_it_had_been_read_in_time(gaps):
    assert play(Traces, timeline(gaps), looks=False)[0] == play(Traces, timeline(gaps))[0]


@settings(derandomize=True, max_examples=300)
@given(st.sampled_from([Traces, Sessions]), arrivals, st.integers(0, 24), st.booleans())
def test_after_a_crash_nothing_is_lost_or_judged_twice(kind, gaps, crash, acks_were_stored):
    messages = list(timeline(gaps))
    if crash >= len(messages):
        return
    now = messages[crash][1]
    before, finished, _ = play(kind, messages[:crash], until=now, max_run_age=10**5)
    again = [message for message in messages if not (acks_were_stored and message[0] in finished)]
    after, _, _ = play(kind, again, Watermark(crash - 1, now), max_run_age=10**5)
    assert sorted(before + after) == play(kind, messages, max_run_age=10**5)[0]
