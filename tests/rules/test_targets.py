import pytest
from msgspec import structs

from evalproc.config.mistakes import Mistake
from evalproc.model import Skip
from evalproc.rules.samples import sample_subject
from tests.support.planning import LANGUAGE_MODEL, asked, planner_for

JUDGES = {"default": LANGUAGE_MODEL}
EVERY_TARGET = [{"name": target, "target": target} for target in ("answer", "run", "conversation")]


def decide(rules, target, sample=False, trace_id=b"t" * 16, **fields):
    subject = sample_subject(fields, target)
    subject = structs.replace(subject, origin=structs.replace(subject.origin, trace_id=trace_id))
    return planner_for(judges=JUDGES, rules=rules).decide(subject, sample=sample)


@pytest.mark.parametrize("target", [None, "run", "conversation"])
def test_a_rule_holds_for_its_own_target_and_has_its_defaults(target):
    [job] = decide(EVERY_TARGET, target).jobs
    assert job.rules == (job.target,) == (target or "answer",)
    assert {evaluator.about for evaluator in job.evaluators} == {job.target}


@pytest.mark.parametrize(
    ("target", "match", "fields"),
    [
        (None, {"finish_reason": "length"}, {"finish_reason": "length"}),
        ("run", {"steps": {"gt": 3}}, {"steps": 4}),
        ("run", {"tool_errors": 2, "tool": "refund"}, {"tool_errors": 2, "tool": ["find", "refund"]}),
        ("conversation", {"turns": {"gte": 3}, "duration_ms": 20}, {"turns": 3, "duration_ms": 20}),
    ],
)
def test_the_fields_of_each_target(target, match, fields):
    rules = [{"target": target or "answer", "match": match}]
    assert decide(rules, target, **fields).jobs
    assert decide(rules, target).skipped is Skip.NO_RULE


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ({"evaluators": ["task_completion"]}, "`target: run`"),
        ({"target": "run", "evaluators": ["resolution"]}, "`target: conversation`"),
        ({"match": {"steps": {"gt": 3}}}, "`target: run`"),
        ({"target": "run", "match": {"any": [{"turns": 2}]}}, "`target: conversation`"),
    ],
)
def test_what_needs_another_target_is_refused(rule, message):
    with pytest.raises(Mistake, match=message):
        planner_for(judges=JUDGES, rules=[rule])


def test_an_evaluator_of_answers_or_prompts_works_on_any_target():
    names = ["toxicity", "prompt_injection"]
    assert asked(decide([{"target": "conversation", "evaluators": names}], "conversation")) == {"default": names}


@pytest.mark.parametrize(
    ("its_target", "excluded"),
    [("answer", [True, True, True]), ("run", [False, True, True]), ("conversation", [False, False, True])],
)
def test_an_exclusion_holds_for_its_target_and_all_that_is_made_of_it(its_target, excluded):
    rules = [*EVERY_TARGET, {"target": its_target, "exclude": True}]
    assert [decide(rules, target).skipped is Skip.EXCLUDED for target in (None, "run", "conversation")] == excluded


def test_a_run_is_sampled_by_its_trace_and_a_conversation_by_its_session():
    def outcomes(target, sessions, traces):
        rules = [{"target": target, "sample_rate": 0.5}]
        return {decide(rules, target, True, it, session=session).skipped for session in sessions for it in traces}

    many_sessions, many_traces = "abcdefghijkl", [bytes([number]) * 16 for number in range(12)]
    assert [len(outcomes(it, many_sessions, many_traces[:1])) for it in ("run", "conversation")] == [1, 2]
    assert [len(outcomes(it, "a", many_traces)) for it in ("run", "conversation")] == [2, 1]


async def test_one_job_of_a_subject_names_the_record_that_counts_it():
    planner = planner_for(
        judges={"trial": LANGUAGE_MODEL, "default": LANGUAGE_MODEL, "third": LANGUAGE_MODEL},
        evaluators={"safety": {"shadow": True, "judge": "trial"}, "toxicity": {"judge": "third"}},
        rules=[{"evaluators": ["safety", "bias", "toxicity"]}],
    )
    call = sample_subject({}, None)
    assert [job.counted_by for job in await planner.jobs(call, planner.decide(call))] == ["", "bias", ""]


async def test_shadows_never_share_a_job_with_live_evaluators():
    shadows = {name: {"shadow": True} for name in ("safety", "toxicity")}
    planner = planner_for(judges=JUDGES, evaluators=shadows, rules=[{"evaluators": ["safety", "bias", "toxicity"]}])
    call = sample_subject({}, None)
    jobs = await planner.jobs(call, planner.decide(call))
    assert [([it.id for it in job.evaluators], job.counted_by) for job in jobs] == [
        (["safety", "toxicity"], ""),
        (["bias"], "bias"),
    ]
