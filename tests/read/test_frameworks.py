import json

import pytest

from evalproc.model import Call, Message, Skip, ToolCall
from evalproc.read.advice import advice
from evalproc.read.messages.notes import unwrapped_request
from evalproc.read.reader import Reader
from tests.read.building import chat, logs, read_call, record, said, span, traces
from tests.support.captures import capture, case
from tests.support.planning import read_calls

ANSWER = "Refunds take 14 days."
INPUT, OUTPUT = "gen_ai.input.messages", "gen_ai.output.messages"


def messages_of(*history):
    return read_call(chat(more={INPUT: json.dumps([said(*turn) for turn in history])})).content.messages


def call_in(attributes, scope):
    [call] = Reader().spans(traces(span(attributes), scope=scope)).parts
    return call


@pytest.mark.parametrize("name", ["adk-thought-part", "spring-ai-brackets", "pipecat", "twin-grandparent"])
def test_each_sample_is_one_call_with_its_plain_answer(name):
    [call] = read_calls([case(name)])
    assert (call.content.prompt, call.content.answer, call.unfit) == ("How long do refunds take?", ANSWER, None)


@pytest.mark.parametrize(
    "reply",
    [
        f"<think>\nPerhaps 30.\n</think>\n\n{ANSWER}",
        f"\n<THINKING>Perhaps 30.</THINKING><reasoning>No.</reasoning>{ANSWER}",
        f"Perhaps 30.\n</think>\n{ANSWER}",
        f"[THINK]Perhaps 30.[/THINK]{ANSWER}",
        f"<|channel|>analysis<|message|>Perhaps 30.<|end|><|start|>assistant<|channel|>final<|message|>{ANSWER}",
        f"Thought: I now know.\nFinal Answer: {ANSWER}",
        f"[[ ## reasoning ## ]]\nPerhaps 30.\n\n[[ ## answer ## ]]\n{ANSWER}\n\n[[ ## completed ## ]]",
    ],
)
def test_thoughts_are_no_part_of_the_answer(reply):
    assert read_call(chat(answer=reply)).content.answer == ANSWER


@pytest.mark.parametrize(
    "reply",
    ["Wrap it so:\n<think>\nplan\n</think>\nand go on.", "It ends with </think>.", "Thought: a noun.", "<b>Yes</b>"],
)
def test_an_answer_that_speaks_of_thoughts_is_kept(reply):
    call = read_call(chat(answer=reply))
    assert (call.content.answer, call.unfit) == (reply, None)


@pytest.mark.parametrize("action", ['Action: search\nAction Input: {"q": 1}', "<code>\nprint(stock('lid'))\n</code>"])
def test_a_tool_call_in_words_is_no_answer(action):
    assert read_call(chat(answer=f"Thought: I must look.\n{action}")).unfit is Skip.TOOL_CALL_ONLY


@pytest.mark.parametrize("reply", ["", "<think>Let me see, the policy"])
def test_an_answer_that_ran_out_of_tokens_is_not_blamed_on_a_switch(reply):
    call = read_call(chat(answer=reply, more={"gen_ai.response.finish_reasons": ["MAX_TOKENS"]}))
    assert (call.unfit, call.finish_reason) == (Skip.NO_CONTENT, "length")
    assert "limit of output tokens" in advice(call.unfit, "openlit", call.finish_reason)
    assert "capture_message_content" in advice(call.unfit, "openlit", "stop")


def langfuse(output):
    return {"langfuse.observation.type": "generation", "langfuse.observation.output": json.dumps(output)}


@pytest.mark.parametrize(
    ("attributes", "reason"),
    [
        (chat(), ""),
        (chat(more={"gen_ai.response.finish_reasons": '["STOP"]'}), "stop"),
        (chat(more={"gen_ai.response.finish_reason": "FinishReason.CONTENT_FILTER"}), "content_filter"),
        (chat(more={"gen_ai.response.finish_reasons": ["pause_turn"]}), "pause_turn"),
        (chat(more={OUTPUT: [said("assistant", "Un") | {"finish_reason": "length"}]}), "length"),
        ({"ai.operationId": "ai.x.doStream", "ai.response.finishReason": "tool-calls"}, "tool_calls"),
        ({"openinference.span.kind": "LLM", "llm.finish_reason": "end_turn"}, "stop"),
        (langfuse({"role": "assistant", "content": [], "stop_reason": "max_tokens"}), "length"),
        (langfuse({"candidates": [{"finishReason": "SAFETY"}]}), "content_filter"),
        (
            langfuse({"object": "response", "output": [], "incomplete_details": {"reason": "max_output_tokens"}}),
            "length",
        ),
    ],
)
def test_the_finish_reason_has_one_spelling(attributes, reason):
    assert read_call(attributes).finish_reason == reason


@pytest.mark.parametrize(
    ("later", "evidence"),
    [
        ([("tool-call", "Calling tools:\n[...]"), ("tool-response", "Observation:\n4 left")], ["Observation:\n4 left"]),
        ([("assistant", "Calling tools:\n[...]"), ("user", "Observation:\n4 left")], ["Observation:\n4 left"]),
        ([("assistant", "Thought: look\nAction: stock"), ("user", "Observation: 4 left")], ["Observation: 4 left"]),
        ([("user", "Call id: c1\nError:\nNo such item")], ["Call id: c1\nError:\nNo such item"]),
        ([("user", "For context:\n[desk] said: 4 left")], ["[desk] said: 4 left"]),
        ([("user", "Transferred to store, adopting the role of store immediately.")], []),
        ([("user", "<turn_budget>\nTurn 2 of 20\n</turn_budget>")], []),
    ],
)
def test_what_a_framework_wrote_is_not_the_prompt(later, evidence):
    messages = messages_of(("user", "New task:\nAny lids?"), *later)
    assert [it.text for it in messages if it.role == "user"] == ["New task:\nAny lids?"]
    assert [it.text for it in messages if it.role == "tool"] == evidence


def test_a_new_task_that_was_run_together_with_an_observation_is_the_prompt():
    merged = ("user", "Observation:\n4 left\nNew task:\nAnd cups?")
    assert messages_of(("user", "New task:\nAny lids?"), ("assistant", "Calling tools:"), merged)[-2:] == (
        Message("tool", "Observation:\n4 left"),
        Message("user", "New task:\nAnd cups?"),
    )


@pytest.mark.parametrize(
    "text",
    ["Error:\nKeyError on line 3", "Observation: it is slow", "For context: I run a shop.", "Transferred to you."],
)
def test_a_person_may_write_like_a_framework(text):
    assert messages_of(("user", "Hello"), ("assistant", "Hi"), ("user", text))[-1] == Message("user", text)


@pytest.mark.parametrize(
    ("prompt", "words"),
    [
        ("[[ ## context ## ]]\n4 left\n\n[[ ## question ## ]]\nAny\nlids?\n\nRespond with the fields.", "Any\nlids?"),
        ("<review>\nAny lids?\n</review>\n\nOutput format (replace placeholders):\n...", "Any lids?"),
        ("<b>\nAny lids?\n</b>\n\nThanks", "<b>\nAny lids?\n</b>\n\nThanks"),
    ],
)
def test_a_request_is_taken_out_of_dspys_fields(prompt, words):
    assert unwrapped_request(prompt) == words


def dspy(response):
    request = "Request(model='m', messages=(Message(role='user', parts=(TextPart(text='Is 1 < 2?', type='text'),)),))"
    attributes = {"input.value": json.dumps({"prompt": request}), "output.value": json.dumps(response)}
    return call_in({"openinference.span.kind": "LLM", **attributes}, "openinference.instrumentation.dspy")


def test_dspy_is_never_judged_on_a_repr():
    whole = "Response(\n text='<plan>\\nSee.\\n</plan>\\n\\n<answer>\\nYes <3\\n</answer>',\n data=<dict: 6 keys>,\n)"
    assert (dspy(whole).content.prompt, dspy(whole).content.answer) == ("Is 1 < 2?", "Yes <3")
    assert dspy(whole[:40]).unfit is Skip.NO_CONTENT


@pytest.mark.parametrize(
    ("printed", "turns"),
    [
        ('["Hi"]', [("user", "Hi")]),
        ('["Hi", "Hello", "Is "A", "B" in?"]', [("user", "Hi"), ("assistant", "Hello"), ("user", 'Is "A", "B" in?')]),
        ('["Be brief.", "A 5" pipe?\nOr less"]', [("system", "Be brief."), ("user", 'A 5" pipe?\nOr less')]),
        ('["Be brief.", "Hi", "", "", "Trying again.", ""]', [("system", "Be brief."), ("user", "Hi")]),
    ],
)
def test_spring_ais_printed_prompt_gets_its_roles(printed, turns):
    request = logs(
        record("", f"Chat Model Prompt Content:\n{printed}"), record("", 'Chat Model Completion:\n["a", "b"]')
    )
    assert Reader().logs(request).parts == []
    request.resource_logs[0].scope_logs[0].scope.name = "org.springframework.ai.chat.observation.Handler"
    prompt, completion = Reader().logs(request).parts
    assert prompt.content.messages == tuple(Message(*turn) for turn in turns)
    assert completion.content.answer == 'a", "b'


def test_a_haystack_generator_outside_an_agent_is_a_call():
    attributes = {
        "haystack.component.type": "OpenAIGenerator",
        "haystack.component.input": json.dumps({"prompt": "How long?"}),
        "haystack.component.output": json.dumps({"replies": [ANSWER], "meta": [{"model": "gpt-4o"}]}),
    }
    call = call_in(attributes, "haystack")
    assert (call.content.prompt, call.content.answer, call.origin.model) == ("How long?", ANSWER, "gpt-4o")


def test_mastras_loop_is_a_call_only_when_its_steps_are_not_sent():
    [request] = capture("mastra-1.85.0-handoff").traces
    for scope in request.resource_spans[0].scope_spans:
        for step in [it for it in scope.spans if it.name.startswith("model_")]:
            scope.spans.remove(step)
    calls = [part for part in Reader().spans(request).parts if isinstance(part, Call)]
    assert sorted(call.content.answer for call in calls) == sorted(
        call["answer"] for call in capture("mastra-1.85.0-handoff").judged
    )


def test_tools_on_offer_are_no_evidence():
    first, *_ = read_calls(capture("langfuse-langgraph-5.4.0-run").files)
    assert [message.role for message in first.content.messages] == ["system", "user"]
    assert len(json.loads(first.content.tool_definitions)) == 3


@pytest.mark.parametrize(
    "result",
    [
        {"role": "tool", "tool_call_id": "c1", "id": "own", "content": "No", "status": "error"},
        {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "c1", "content": "No", "is_error": True}]},
        {
            "role": "user",
            "content": [{"toolResult": {"toolUseId": "c1", "content": [{"text": "No"}], "status": "error"}}],
        },
        {
            "role": "tool",
            "content": [{"type": "tool-result", "toolCallId": "c1", "output": {"type": "error-text", "value": "No"}}],
        },
    ],
)
def test_a_result_keeps_its_calls_id_and_its_failure(result):
    asked = {"type": "function_call", "id": "own", "call_id": "c1", "name": "f", "arguments": "{}"}
    messages = read_call(chat(more={INPUT: json.dumps([said("user", "Hi"), asked, result])})).content.messages
    assert messages[1].tool_calls == (ToolCall("f", "{}", "c1"),)
    assert messages[2] == Message("tool", "No", failed=True, call_id="c1")
