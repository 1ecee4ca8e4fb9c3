import pytest

from evalproc.model import Failure, NotApplicable
from evalproc.rules.selection import Answer, Selection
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


async def jobs_for(*choice, **answer):
    return await Selection(planner_for(**CONFIG), "offline", *choice).for_answer(Answer(**{"text": "Hi."} | answer))


@pytest.mark.parametrize(
    ("choice", "fields", "expected"),
    [
        ((), {}, {"default": ["hallucination", "bias", "toxicity"]}),
        ((), SHOP, {"europe": ["faithfulness"]}),
        ((["Bias", "sensitivity"],), SHOP, {"europe": ["bias"], "screen": ["sensitivity"]}),
        (([], "screen"), {}, {"screen": ["hallucination", "toxicity"]}),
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
    [({"prompt": "This is private."}, NotApplicable), ({"contexts": ("x" * 600,) * 2}, Failure)],
)
async def test_an_excluded_or_oversized_answer_reaches_no_judge(answer, outcome):
    (job,) = await jobs_for(["bias"], **answer)
    assert (job.evaluators, job.content.answer, [type(each) for each in job.checked]) == ((), "", [outcome])


async def test_naming_a_disabled_evaluator_is_a_mistake():
    with pytest.raises(InputError, match="enabled: false"):
        await jobs_for(["coherence"])
