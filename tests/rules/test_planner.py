from msgspec import structs

from evalproc.assemble.join import with_fragments
from evalproc.mask.placeholders import PLACEHOLDER
from evalproc.model import Content, Fragment, Message, Skip
from evalproc.queue.codec import decode_piece, encode_job, encode_piece
from tests.support.planning import call_with, planner_for

ADDRESS = "ann.lee@corp.test"


async def job_for(planner, call):
    [job] = await planner.jobs(call, planner.decide(call))
    return job


async def test_a_job_is_masked_throughout_and_consistently():
    planner = planner_for(
        contexts={"staff": {"text": f"Write to {ADDRESS}."}, "facts": {"from": "attributes.owner"}},
        rules=[{"contexts": ["staff", "facts"]}],
        export={"attributes": ["owner", "team"]},
    )
    fields = {"prompt": f"I am {ADDRESS}", "answer": f"Hello {ADDRESS}", "session": ADDRESS}
    job = await job_for(planner, call_with(fields | {"attributes.owner": ADDRESS, "resource.team": ["a", ADDRESS]}))
    stored = encode_job(job)
    assert ADDRESS.encode() not in stored
    placeholders = PLACEHOLDER.findall(stored.decode(errors="replace"))
    assert len(placeholders) == 7
    assert len(set(placeholders)) == 2  # the session's, which is the same in every trace, and all others
    assert job.attributes["owner"] == job.origin.session not in job.content.answer


async def test_code_checks_see_the_text_as_read():
    planner = planner_for(
        evaluators={"gives_address": {"check": {"regex": r"\w@\w"}}},
        rules=[{"match": {"answer": {"contains": "[EMAIL_"}}, "evaluators": ["gives_address", "toxicity"]}],
    )
    job = await job_for(planner, call_with({"answer": f"Write to {ADDRESS}."}))
    assert [evaluator.id for evaluator in job.evaluators] == ["toxicity"]
    assert [(outcome.evaluator.id, outcome.failed) for outcome in job.checked] == [("gives_address", False)]


async def test_a_waiting_call_is_masked_and_still_meets_its_rules():
    planner = planner_for(
        rules=[
            {"name": "vip", "match": {"user": {"ends_with": "@corp.test"}, "attributes.tier": "gold"}},
            {"name": "out", "match": {"attributes.contact": "boss@corp.test"}, "exclude": True},
        ]
    )
    for contact, expected in (("boss@corp.test", Skip.EXCLUDED), (ADDRESS, None)):
        attributes = {"tier": "gold", "contact": contact, "unused": "kept out"}
        stored = encode_piece(
            await planner.portable(call_with({"user": ADDRESS, "prompt": ADDRESS, "attributes": attributes}))
        )
        assert b"corp.test" not in stored
        assert b"kept out" not in stored
        assert planner.decide(decode_piece(stored)).skipped is expected


async def test_the_records_resource_has_no_instance_ids():
    resource = {"service.namespace": "retail", "service.version": "2", "service.instance.id": "pod-1"}
    job = await job_for(planner_for(), call_with({"service": "shop", "environment": "prod", "resource": resource}))
    assert dict(job.resource) == {
        "service.name": "shop",
        "service.namespace": "retail",
        "service.version": "2",
        "deployment.environment.name": "prod",
    }


def test_a_large_call_loses_its_oldest_turns_and_then_is_refused():
    planner = planner_for(receiver={"max_call_size": 250})
    turns = [("system", "s"), ("user", "a" * 100), ("assistant", "b" * 100), ("user", "c" * 100)]
    call = structs.replace(call_with(), content=Content(tuple(Message(*turn) for turn in turns), "answer"))
    [job] = planner.decide(call).jobs
    assert [message.text[0] for message in job.content.messages] == ["s", "b", "c"]
    assert job.content.truncated
    assert planner.decide(call_with({"answer": "x" * 251})).skipped is Skip.TOO_LARGE


async def test_a_password_stays_masked_in_later_calls_of_its_trace_and_its_session():
    planner = planner_for()
    await job_for(planner, call_with({"prompt": "My password is swordfish.", "session": "s"}, b"1" * 16))
    for session, trace, is_masked in (("", b"1", True), ("s", b"2", True), ("t", b"3", False)):
        job = await job_for(planner, call_with({"answer": "Try swordfish.", "session": session}, trace * 16))
        assert ("swordfish" not in job.content.answer) == is_masked


async def test_a_password_is_masked_in_each_log_record_of_its_call():
    planner = planner_for()
    for content in (Content((Message("user", "My password is tulip-4417."),)), Content(answer="tulip-4417 is weak.")):
        stored = encode_piece(await planner.portable(Fragment(trace_id=b"t" * 16, span_id=b"s" * 8, content=content)))
        assert b"tulip" not in stored


async def test_a_password_that_a_later_log_record_labels_is_masked_in_the_earlier_ones():
    contents = Content((Message("user", "Is swordfish any good?"),)), Content(answer="Your password is swordfish.")
    fragments = [Fragment(trace_id=b"t" * 16, span_id=b"s" * 8, content=content) for content in contents]
    assert b"swordfish" not in encode_piece(tuple(await planner_for().portable_together(fragments, ())))


async def test_a_password_is_masked_between_a_row_and_its_context():
    planner = planner_for(contexts={"facts": {"from": "attributes.facts"}}, rules=[{"contexts": ["facts"]}])
    for prompt, facts in (("My password is tulip-4417.", "Uses tulip-4417"), ("Is it tulip-4417?", "pwd=tulip-4417")):
        job = await job_for(planner, call_with({"prompt": prompt, "attributes.facts": facts}, b""))
        assert job.contexts
        assert b"tulip" not in encode_job(job)


async def joined_job(receiver, joiner, *contents):
    """The job of a call whose log records one process took, and another joined."""
    call = await receiver.portable(structs.replace(call_with({}), content=Content()))
    fragments = [
        await receiver.portable(Fragment(trace_id=call.origin.trace_id, span_id=b"s" * 8, time_ns=at, content=content))
        for at, content in enumerate(contents)
    ]
    return await job_for(joiner, with_fragments(decode_piece(encode_piece(call)), fragments))


async def test_an_address_that_is_split_over_two_log_records_is_masked_once_they_meet():
    pieces = Content((Message("user", "Who?"),)), Content(answer="Ask ann.lee@co"), Content(answer="rp.test now.")
    job = await joined_job(planner_for(), planner_for(), *pieces)
    assert PLACEHOLDER.sub("_", job.content.answer) == "Ask _ now."


async def test_log_records_that_waited_under_other_settings_are_masked_again():
    pieces = Content((Message("user", "Is ORD-12345 late?"),)), Content(answer=f"Ask {ADDRESS}.")
    job = await joined_job(planner_for(), planner_for(mask={"patterns": {"order": r"ORD-\d+"}}), *pieces)
    assert PLACEHOLDER.sub("_", f"{job.content.prompt} {job.content.answer}") == "Is _ late? Ask _."


async def test_a_joined_call_is_not_searched_again_under_the_same_settings(monkeypatch):
    joiner = planner_for()
    monkeypatch.setattr(joiner.masker, "content", None)
    job = await joined_job(planner_for(), joiner, Content((Message("user", ADDRESS),)), Content(answer="Noted."))
    assert PLACEHOLDER.fullmatch(job.content.prompt)
