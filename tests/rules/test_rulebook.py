import json

import pytest
from msgspec import structs

from evalproc.model import Skip, ToolCall
from evalproc.read.messages.draft import LOST_TOOL_CALL
from tests.support.planning import LANGUAGE_MODEL, asked, call_with, planner_for

JUDGES = {"default": LANGUAGE_MODEL, "other": LANGUAGE_MODEL}
TRACES = [number.to_bytes(16) for number in range(1, 2001)]


def test_the_defaults_are_narrowed_to_what_the_judge_serves():
    evaluators, usual = {"tone": {"prompt": "Flag rudeness.", "enabled": True}}, ["hallucination", "bias", "toxicity"]
    for judges, expected in (({"default": {"provider": "local"}}, usual), (JUDGES, [*usual, "tone"])):
        assert asked(planner_for(judges=judges, evaluators=evaluators).decide(call_with())) == {"default": expected}


def test_enabled_has_three_states():
    evaluators = {
        "bias": {"enabled": False},
        "safety": {"enabled": True},
        "tone": {"prompt": "Flag rudeness."},
    }
    rules = [
        {"match": {"service": "a"}},
        {"match": {"service": "b"}, "evaluators": ["tone", "bias_detection"]},
    ]
    planner = planner_for(judges=JUDGES, evaluators=evaluators, rules=rules)
    assert asked(planner.decide(call_with({"service": "a"}))) == {"default": ["hallucination", "toxicity", "safety"]}
    assert asked(planner.decide(call_with({"service": "b"}))) == {"default": ["tone"]}
    assert planner.decide(call_with({"service": "c"})).skipped is Skip.NO_RULE


def test_matching_rules_unite_into_one_job_for_each_judge():
    planner = planner_for(
        judges=JUDGES,
        evaluators={"safety": {"judge": "other"}},
        contexts={name: {"text": name} for name in "abc"} | {"own": {"text": "own", "match": {"service": "shop"}}},
        rules=[
            {"name": "low", "contexts": ["a", "b"], "evaluators": ["bias", "safety"]},
            {"name": "high", "priority": 5, "contexts": ["c", "b"], "evaluators": ["toxicity", "bias"]},
        ],
    )
    decision = planner.decide(call_with({"service": "shop"}))
    assert decision.rules == ("high", "low")
    assert asked(decision) == {"default": ["toxicity", "bias"], "other": ["safety"]}
    for job in decision.jobs:
        assert [context.name for context in job.contexts] == ["c", "b", "a", "own"]


def test_a_context_with_a_match_selects_nothing():
    planner = planner_for(
        contexts={"own": {"text": "x", "match": {"service": "a"}}}, rules=[{"match": {"service": "b"}}]
    )
    assert planner.decide(call_with({"service": "a"})).skipped is Skip.NO_RULE
    assert planner.decide(call_with({"service": "b"})).jobs[0].contexts == ()


@pytest.mark.parametrize("others", [[], [{"priority": 99}]])
def test_an_exclusion_beats_every_other_rule(others):
    planner = planner_for(rules=[*others, {"match": {"attributes.no_review": "true"}, "exclude": True}])
    assert planner.decide(call_with({"attributes.no_review": True})).skipped is Skip.EXCLUDED
    assert planner.decide(call_with()).jobs


def test_sampling_gates_evaluators_and_never_contexts():
    planner = planner_for(
        contexts={"policy": {"text": "x"}},
        rules=[
            {"sample_rate": 0.1, "contexts": ["policy"], "evaluators": ["hallucination", "toxicity"]},
            {"sample_rate": 0.5, "evaluators": ["toxicity"]},
        ],
    )
    decisions = [planner.decide(call_with(trace_id=trace)) for trace in TRACES]
    jobs = [job for decision in decisions for job in decision.jobs]
    both = [job for job in jobs if len(job.evaluators) == 2]
    assert len(jobs) == pytest.approx(1000, abs=70)
    assert len(both) == pytest.approx(200, abs=45)
    assert all(job.contexts and job.sample_rates["toxicity"] == 0.5 for job in jobs)
    assert all(job.sample_rates["hallucination"] == 0.1 for job in both)
    assert {decision.skipped for decision in decisions} == {None, Skip.SAMPLED_OUT}


def test_the_early_sampler_drops_only_what_the_rules_would():
    planner = planner_for(
        rules=[
            {"match": {"service": "a"}, "sample_rate": 0.3},
            {"match": {"service": "b"}},
            {"sample_rate": 0.1},
        ]
    )
    for service in ("a", "c"):
        wanted = planner.rulebook.rates.of_spans({"service.name": service})
        for trace in TRACES[:300]:
            assert wanted(trace) == bool(planner.decide(call_with({"service": service}, trace)).jobs)
    assert planner.rulebook.rates.of_spans({"service.name": "b"}) is None


def test_a_folder_gives_the_file_that_its_key_names(tmp_path):
    (tmp_path / "tenants").mkdir()
    (tmp_path / "tenants/acme.com.md").write_bytes("\ufeffZoë's policy\r\n".encode())
    (tmp_path / "tenants/.DS_Store").write_bytes(b"\xff\xfe\x00")
    (tmp_path / "secret.md").write_text("secret")
    planner = planner_for(
        tmp_path,
        contexts={"policy": {"dir": "tenants", "key": "attributes.tenant"}},
        rules=[{"contexts": ["policy"]}],
    )
    [job] = planner.decide(call_with({"attributes.tenant": "acme.com"})).jobs
    assert [context.text for context in job.contexts] == ["Zoë's policy\n"]
    for tenant in ("../secret", str(tmp_path / "secret"), None):
        [job] = planner.decide(call_with({"attributes.tenant": tenant})).jobs
        assert (job.contexts, job.missing_contexts) == ((), ("policy",))


def test_contexts_from_the_trace():
    contexts = {"documents": {"from": "retrieval"}, "facts": {"from": "attributes.facts"}}
    planner = planner_for(contexts=contexts, rules=[{"contexts": list(contexts)}])
    decision = planner.decide(call_with({"retrieved": ["one", "two"], "attributes.facts": "three"}))
    assert [context.text for context in decision.jobs[0].contexts] == ["one\n\ntwo", "three"]
    assert planner.decide(call_with({"attributes.facts": "three"})).jobs[0].missing_contexts == ("documents",)


def test_tool_calls_are_judged_only_by_a_rule_that_targets_them():
    call = call_with({"tool": "refund"})
    tools = (ToolCall("refund", '{"euros": 40}'), ToolCall("note", "not JSON"))
    call = structs.replace(call, content=structs.replace(call.content, answer="One moment.", tool_calls=tools))
    assert planner_for().decide(call).skipped is Skip.TOOL_CALL_ONLY
    planner = planner_for(rules=[{"target": "tool_calls", "match": {"tool": "refund"}}])
    [job] = planner.decide(call).jobs
    assert job.target == "tool_calls"
    assert json.loads(job.content.answer) == [
        {"name": "refund", "arguments": {"euros": 40}},
        {"name": "note", "arguments": "not JSON"},
    ]
    assert planner.decide(call_with({"tool": "refund", "answer": "Done."})).skipped is Skip.NO_RULE
    lost = structs.replace(call, content=structs.replace(call.content, tool_calls=(LOST_TOOL_CALL,)))
    assert planner_for(rules=[{"target": "tool_calls"}]).decide(lost).skipped is Skip.NO_CONTENT
