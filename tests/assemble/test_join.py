from itertools import permutations

from hypothesis import given
from hypothesis import strategies as st

from evalproc.assemble.join import MAX_RETRIEVALS, needs_logs
from evalproc.assemble.joiner import Joiner
from evalproc.config.reading import JoinSettings
from evalproc.model import Call, Content, Fragment, Message, Origin, Retrieval
from evalproc.read.reader import Reader
from tests.read.building import SPAN, TRACE, logs, record

WHOLE = Content((Message("user", "Open?"),), "Until five.")


def call(content=None, span_id=SPAN, end_ns=100, **origin):
    return Call(origin=Origin(TRACE, span_id, end_ns=end_ns, **origin), content=content or Content())


def turn(role, text, time_ns, span_id=SPAN):
    content = Content(answer=text) if role == "answer" else Content((Message(role, text),))
    return Fragment(trace_id=TRACE, span_id=span_id, time_ns=time_ns, content=content)


def found(text, start_ns=50):
    return Retrieval(trace_id=TRACE, span_id=text.encode()[:8], start_ns=start_ns, documents=(text,))


def joiner(*parts, documents=False, now=0):
    joiner = Joiner(JoinSettings(wait=15, settle=1, keep=300), lambda call: documents and not call.unfit)
    for token, part in enumerate(parts):
        joiner.add((part,) if isinstance(part, Fragment) else part, token, 10, now)
    return joiner


def test_only_a_call_that_lacks_text_needs_logs():
    assert needs_logs(call())
    assert not needs_logs(call(WHOLE))
    assert not needs_logs(Call(status="error"))
    assert not needs_logs(call(scope="openinference.instrumentation.openai"))


def test_pieces_meet_in_any_order_and_leave_together():
    parts = [
        call(),
        turn("user", "Yes", 1),
        turn("user", "Yes", 1),
        turn("user", "Yes", 2),
        turn("answer", "Ok", 3),
    ]
    for order in permutations(parts):
        join = joiner(*order)
        assert join.due(0.9).calls == []
        released = join.due(1)
        assert [it.content for it in released.calls] == [Content((Message("user", "Yes"),) * 2, "Ok")]
        assert (sorted(released.tokens), len(join), join.size) == ([0, 1, 2, 3, 4], 0, 0)


def test_records_of_one_instant_keep_their_order_across_batches():
    turns = [("user", "a"), ("assistant", "b"), ("user", "c"), ("assistant", "d"), ("user", "e")]
    records = [record(f"gen_ai.{role}.message", {"content": text}) for role, text in turns]
    parts = [part for batch in (records[:2], records[2:], records[2:]) for part in Reader().logs(logs(*batch)).parts]
    [joined] = joiner(call(), *parts).shed(2**62).calls
    assert [(message.role, message.text) for message in joined.content.messages] == turns


def test_a_call_settles_after_its_last_piece():
    join = joiner(call(), turn("user", "Open?", 1))
    assert join.due(5).calls == []
    join.add((turn("answer", "Yes.", 9),), 2, 10, 5)
    join.add((turn("user", "On Sunday?", 3),), 3, 10, 5.5)
    assert join.due(6.4).calls == []
    assert [it.content.prompt for it in join.due(6.5).calls] == ["On Sunday?"]


def test_a_history_that_ends_with_the_models_turn_waits_for_the_prompt():
    join = joiner(call(), turn("user", "Open?", 1), turn("assistant", "Yes.", 2), turn("answer", "No.", 4))
    assert join.due(10).calls == []
    join.add((turn("user", "On Sunday?", 3),), 4, 10, 10)
    assert [it.content.prompt for it in join.due(11).calls] == ["On Sunday?"]


def test_a_call_leaves_as_it_is_when_its_wait_is_over():
    join = joiner(call(), call(WHOLE, b"other"), documents=True)
    assert join.due(14.9).calls == []
    assert join.due(15).calls == [call(), call(WHOLE, b"other")]


def test_pieces_wait_for_a_slow_call_and_then_expire():
    join = joiner(turn("user", "Open?", 1), found("Open 9-17."), turn("user", "Lost", 1, b"lost"), documents=True)
    assert join.due(299).tokens == []
    join.add(call(), 3, 10, 299.5)
    join.add((turn("answer", "Yes.", 2),), 4, 10, 299.5)
    assert join.due(300).tokens == [2]
    [joined] = join.due(300.5).calls
    assert (joined.content.prompt, joined.retrieved) == ("Open?", ("Open 9-17.",))
    assert (join.due(315).tokens, len(join)) == ([1], 0)


def test_calls_share_the_documents_found_before_they_ended():
    calls = [call(WHOLE, b"early", 10), call(WHOLE, b"middle", 60), call(WHOLE, b"late", 90)]
    join = joiner(*calls, documents=True)
    assert join.due(2).calls == []
    join.add(found("second", 70), 3, 10, 2)
    join.add(found("first", 50), 4, 10, 2)
    assert {it.origin.span_id: it.retrieved for it in join.due(3).calls} == {
        b"middle": ("first",),
        b"late": ("first", "second"),
    }
    assert [it.retrieved for it in join.due(15).calls] == [("first", "second")]


def test_a_huge_trace_gives_each_call_only_the_latest_documents():
    parts = [part for n in range(3000) for part in (found(str(n), n), call(WHOLE, b"%d" % n, n))]
    released = joiner(*parts, documents=True).due(1).calls
    assert len(released) == 3000
    assert released[-1].retrieved == tuple(map(str, range(3000 - MAX_RETRIEVALS, 3000)))


def test_a_record_without_a_span_id_finds_its_call_by_response_id():
    def details(answer, time_ns):
        content = Content(WHOLE.messages, answer)
        return Fragment(trace_id=TRACE, span_id=b"", response_id="same", time_ns=time_ns, content=content)

    calls = [
        call(span_id=b"one", end_ns=100, response_id="same"),
        call(span_id=b"two", end_ns=900, response_id="same"),
    ]
    released = joiner(details("B", 901), details("A", 101), *calls).due(1)
    assert [it.content.answer for it in released.calls] == ["A", "B"]


def test_shedding_lets_the_oldest_go_with_what_they_have():
    join = joiner(turn("user", "Open?", 1), call(WHOLE, b"other"), call(), turn("answer", "Yes.", 2), documents=True)
    released = join.shed(1)
    assert [it.content.answer for it in released.calls] == ["Yes."]
    assert (sorted(released.tokens), join.size) == ([0, 2, 3], 10)


span_ids = st.sampled_from([b"a", b"b", b"c"])
steps = st.one_of(
    st.builds(call, st.sampled_from([None, WHOLE]), span_ids, response_id=st.sampled_from(["", "a", "r"])),
    st.builds(turn, st.sampled_from(["user", "assistant", "answer"]), st.just("x"), st.integers(0, 3), span_ids),
    st.builds(found, st.sampled_from(["d", "e"]), st.integers(0, 200)),
    st.sampled_from([0.5, 10.0, 200.0]),  # time passes
    st.integers(1, 40),  # bytes are shed
)


@given(st.lists(steps, max_size=40), st.booleans(), st.booleans())
def test_every_call_and_token_comes_out_once(steps, documents, flush):
    join, now, added, out = joiner(documents=documents), 0, {}, []
    for token, step in enumerate(steps):
        if isinstance(step, float):
            now += step
            out.append(join.due(now))
        elif isinstance(step, int):
            out.append(join.shed(step))
        else:
            added[token] = step
            join.add((step,) if isinstance(step, Fragment) else step, token, 10, now)
        assert join.size == 10 * len(join)
    out.append(join.shed(2**62) if flush else join.due(now + 315))
    assert sorted(token for released in out for token in released.tokens) == list(added)
    for released in out:
        assert len(released.calls) == sum(isinstance(added[token], Call) for token in released.tokens)
    assert not join._traces
