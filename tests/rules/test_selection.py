import pytest
from msgspec.structs import replace

from evalproc.model import Context, Failure, NotApplicable, tool_steps
from evalproc.read.rows import row_of
from evalproc.rules.selection import Selection
from evalproc.support.errors import InputError
from tests.support.planning import LANGUAGE_MODEL, planner_for

CONFIG = {
    "receiver": {"max_call_size": 1000},
    "judges": {"default": LANGUAGE_MODEL, "europe": LANGUAGE_MODEL, "screen": {"provider": "local"}},
    "evaluators": {"sensitivity": {"judge": "screen"}, "coherence": {"enabled": False}},
    "contexts": {
        "policy": {"text": "Refunds take 14 days."},
        "hours": {"text": "We open at 9.", "match": {"answer": {"contains": "open"}}},
        "found": {"from": "retrieval"},
    },
    "rules": [
        {
            "name": "shop",
            "match": {"service": "shop"},
            "evaluators": ["faithfulness"],
            "contexts": ["policy", "found"],
            "judge": "europe",
            "sample_rate": 0,
        },
        {"name": "private", "match": {"prompt": {"contains": "private"}}, "exclude": True},
    ],
}
SHOP = {"service": "shop"}


async def jobs_for(*choice, text="Hi.", prompt=None, messages=None, contexts=(), config=CONFIG, **rest):
    row = replace(row_of(text, prompt, messages, contexts, None), **rest)
    return await Selection(planner_for(**config), "offline", *choice).for_row(row)


@pytest.mark.parametrize(
    ("choice", "fields", "expected"),
    [
        ((), {}, {"default": ["hallucination", "bias", "toxicity"]}),
        ((), SHOP, {"europe": ["faithfulness"]}),
        ((["Bias", "sensitivity"],), SHOP, {"europe": ["bias"], "screen": ["sensitivity"]}),
        (([], "screen"), {}, {"screen": ["hallucination", "bias", "toxicity"]}),
        ((["sensitivity"], "default"), SHOP, {"default": ["sensitivity"]}),
    ],
)
async def test_the_callers_choice_beats_the_rules_which_beat_the_defaults(choice, fields, expected):
    jobs = await jobs_for(*choice, fields=fields)
    assert {job.judge: [evaluator.id for evaluator in job.evaluators] for job in jobs} == expected


async def test_an_answers_own_contexts_follow_the_configs_and_stand_in_for_retrieval():
    (job,) = await jobs_for(fields=SHOP, text="We open late.", contexts=("Mine.",))
    assert ([context.name for context in job.contexts], job.missing_contexts) == (
        ["policy", "hours", "context-1"],
        (),
    )
    (job,) = await jobs_for(fields=SHOP)
    assert job.missing_contexts == ("found",)
    (job,) = await jobs_for(text="We open late.")
    assert [context.name for context in job.contexts] == ["hours"]


@pytest.mark.parametrize(
    ("answer", "outcome"),
    [({"prompt": "This is private."}, NotApplicable), ({"contexts": ("x" * 600, "y" * 600)}, Failure)],
)
async def test_an_excluded_or_oversized_answer_reaches_no_judge(answer, outcome):
    (job,) = await jobs_for(["bias"], **answer)
    assert (job.evaluators, job.content.answer, [type(each) for each in job.checked]) == ((), "", [outcome])


async def test_naming_a_disabled_evaluator_is_a_mistake():
    with pytest.raises(InputError, match="enabled: false"):
        await jobs_for(["coherence"])


async def test_a_row_made_of_a_record_gets_its_rules_and_the_evidence_of_then():
    row = replace(row_of("Hi.", None, None, (), None), contexts=(Context("policy", "Then."),), rules=("shop", "gone"))
    (job,) = await Selection(planner_for(**CONFIG), "offline").for_row(row)
    assert ([each.id for each in job.evaluators], job.contexts) == (["faithfulness"], (Context("policy", "Then."),))


def called(*names):
    calls = [{"id": name, "type": "function", "function": {"name": name, "arguments": "{}"}} for name in names]
    return {"role": "assistant", "content": None, "tool_calls": calls}


CHAT = [
    {"role": "user", "content": "Refund order 7."},
    called("get_order", "refund"),
    {"role": "tool", "tool_call_id": "refund", "content": "Error: declined"},
    {"role": "tool", "tool_call_id": "get_order", "content": "Shipped."},
    {"role": "assistant", "content": "Refunded."},
    {"role": "user", "content": "No, it is not!"},
]
AGENT = {
    "judges": {"default": LANGUAGE_MODEL},
    "rules": [
        {"target": "run", "match": {"steps": {"gte": 2}}, "evaluators": ["false_success", "toxicity"]},
        {"target": "conversation", "evaluators": ["user_frustration"]},
    ],
}


def asked(jobs):
    return {job.target: [evaluator.id for evaluator in job.evaluators] for job in jobs}


async def test_a_chat_is_judged_once_as_each_target_that_a_rule_takes():
    run, conversation = jobs = await jobs_for(text=None, messages=CHAT, config=AGENT)
    assert asked(jobs) == {"run": ["false_success", "toxicity"], "conversation": ["user_frustration"]}
    assert (run.content.prompt, run.content.answer) == ("Refund order 7.", "Refunded.")
    steps = [(step.name, step.result, step.failed) for step in tool_steps(run.content.messages)]
    assert steps == [("get_order", "Shipped.", False), ("refund", "declined", True)]
    assert (conversation.content.prompt, conversation.turns) == ("No, it is not!", 2)
    assert asked(await jobs_for(config=AGENT)) == {"answer": ["hallucination", "bias", "toxicity"]}


async def test_named_evaluators_bring_their_own_targets():
    jobs = await jobs_for(["resolution", "bias", "task_completion"], text=None, messages=CHAT)
    assert asked(jobs) == {"answer": ["bias"], "run": ["task_completion"], "conversation": ["resolution"]}


async def test_a_chat_that_ends_in_tool_calls_is_judged_on_those():
    (job,) = await jobs_for(["safety"], text=None, messages=CHAT[:2])
    assert (job.target, '"refund"' in job.content.answer) == ("tool_calls", True)


async def test_an_exclusion_of_one_turn_keeps_out_the_conversation():
    earlier = [{"role": "user", "content": "It is private."}, {"role": "assistant", "content": "Yes."}]
    (job,) = await jobs_for(["resolution"], text=None, messages=[*earlier, *CHAT])
    assert (job.evaluators, job.content.messages) == ((), ())
