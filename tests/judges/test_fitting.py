"""Input that is too long is reduced in the open, or fails."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evalproc.evaluators import prompt
from evalproc.judges.limits import fitting
from evalproc.judges.protocol import JobFault
from evalproc.model import Context, Message, ToolCall, tool_steps
from tests.support.judge_jobs import errors, evaluation, job
from tests.support.judge_server import Answer

FILLER = "".join(f"Clause {n} covers the shipping of the parcels. " for n in range(1000))
FACT = "Kayaks are refunded within 45 days."
LONG = job(
    "You get 30 days to have kayaks refunded.",
    messages=[Message("system", "Be brief."), Message("user", "Can I return it?")],
    contexts=(Context("policy", f"{FILLER}{FACT} {FILLER}"),),
)


def test_old_turns_go_first():
    turns = [Message(role, f"{role} {n} " + "x" * 500) for n in range(10) for role in ("user", "assistant")]
    ends = Message("system", "Be brief."), Message("user", "And now?"), Message("tool", "Open.")
    whole = job(messages=[ends[0], *turns, *ends[1:]], contexts=(Context("policy", FACT),))
    assert fitting.fit(whole, fitting.size(whole)) is whole
    fitted = fitting.fit(whole, fitting.size(whole) - 2000)
    assert fitted.content.messages == (ends[0], *turns[4:], *ends[1:])
    assert fitted.contexts == whole.contexts


async def test_the_relevant_passage_survives_and_the_record_says_so(server, provider):
    async with evaluation(server.settings(provider, max_input_tokens=1500)) as judging:
        outcomes = await judging.evaluate(LONG)
    for kept in (FACT, LONG.content.answer, "Be brief.", "Can I return it?", "text was cut"):
        assert kept in server.requests[0].text
    assert len(server.requests[0].text) < 4500
    assert {(type(each).__name__, each.by.truncated) for each in outcomes} == {("Score", True)}


async def test_an_answer_is_never_cut(server):
    async with evaluation(server.settings(max_input_tokens=4000)) as judging:
        assert errors(await judging.evaluate(job(FILLER))) == {"input_too_long"}
    assert not server.requests


@pytest.mark.parametrize(
    "sign",
    [Answer(fault="too_long"), Answer(input_tokens=4096), Answer(fault="cut_off", input_tokens=3996)],
    ids=["400", "prompt cut silently", "no room for the reply"],
)
async def test_the_servers_own_overflow_is_answered_by_reducing(server, sign):
    server.script = lambda asked: sign if asked.size > 16_000 else None
    async with evaluation(server.settings(model="qwen3:8b")) as judging:
        outcomes = await judging.evaluate(LONG)
    assert errors(outcomes) == {None}
    assert outcomes[0].by.truncated
    assert server.requests[-1].size <= 16_000
    assert FACT in server.requests[-1].text


texts = st.builds(str.__mul__, st.text(st.sampled_from("ab .\né字😀"), max_size=30), st.integers(0, 150))
calls = st.lists(st.builds(ToolCall, st.just("look_up"), texts), max_size=1).map(tuple)
messages = st.builds(Message, st.sampled_from(["system", "user", "assistant", "tool"]), texts, calls)


@given(st.lists(messages, max_size=6), st.lists(texts, max_size=3), st.integers(1000, 9000))
def test_what_is_sent_is_within_the_limit(turns, contexts, limit):
    whole = job(
        "[EMAIL_3f9a1c]",
        messages=turns,
        contexts=tuple(Context("c", text) for text in contexts),
        target="tool_calls",
    )
    try:
        fitted = fitting.fit(whole, limit)
    except JobFault:
        assert limit < fitting.least_size(whole) + 600
        return
    assert len((prompt.instructions(fitted.evaluators) + prompt.fenced(fitted)).encode()) <= limit
    assert fitted.content.answer == whole.content.answer
    assert fitted == whole or fitted.content.truncated


def run(steps, result_size, turns=1):
    said = []
    for turn in range(turns):
        said.append(Message("user", f"Refund my kayak, request {turn}."))
        for step in range(steps):
            result = f"{FILLER[: result_size // 2]}{FACT if step == 1 else ''} {FILLER[: result_size // 2]} end {step}"
            said.append(
                Message("assistant", "", (ToolCall(f"tool_{turn}_{step}", f'{{"page": {step}}}'),), agent="clerk")
            )
            said.append(Message("tool", "Timed out." if step == 2 else result, failed=step == 2))
    return job(LONG.content.answer, ["task_completion"], messages=said, target="run" if turns == 1 else "conversation")


@pytest.mark.parametrize(
    ("steps", "turns", "limit"), [(5, 1, 20_000), (100, 1, 60_000), (100, 1, 30_000), (5, 8, 30_000)]
)
def test_a_long_run_loses_bulk_and_no_step(steps, turns, limit):
    whole = run(steps, 20_000, turns)
    fitted = fitting.fit(whole, limit)
    assert len((prompt.instructions(fitted.evaluators) + prompt.fenced(fitted)).encode()) <= limit
    for before, after in zip(tool_steps(whole.content.messages), tool_steps(fitted.content.messages), strict=True):
        assert (after.name, after.arguments, after.failed, after.agent) == (
            before.name,
            before.arguments,
            before.failed,
            "clerk",
        )
        assert after.result[:10] == before.result[:10]
    assert (fitted.content.prompt, fitted.content.truncated) == (whole.content.prompt, True)
    assert steps * turns > 5 or FACT in prompt.fenced(fitted)


def test_steps_that_cannot_fit_are_an_error_and_only_a_conversation_loses_its_oldest_turns():
    with pytest.raises(JobFault, match="too long"):
        fitting.fit(run(100, 500), 5000)
    names = [step.name for step in tool_steps(fitting.fit(run(5, 500, turns=8), 5000).content.messages)]
    assert 0 < len(names) < 40
    assert names == [f"tool_{turn}_{step}" for turn in range(8) for step in range(5)][-5 * (len(names) // 5) :]
