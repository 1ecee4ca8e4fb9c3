from tests.faults.calls import calls, move_text_to_logs, retrieval_for, wait_for_scores
from tests.support.judge_server import Answer
from tests.support.spans import llm_span, request
from tests.support.tools import wait_for

SECRETS = [
    "ada.lovelace@example.org",
    "4111 1111 1111 1111",
    "DE89370400440532013000",
    "536-22-8726",
    "+44 20 7946 0958",
    "ghp_" + "a1B2c3D4e5F6" * 3,
]


def told_in(place):
    return f"Seen in {place}: {', '.join(SECRETS)}."


def test_nothing_unmasked_reaches_the_queue_the_judge_or_the_sink(services, judge, sink, tmp_path):
    judge.script = lambda _: Answer(fault="quota")
    service = services.start(
        queue={"sqlite": {"path": "queue/queue.db"}},
        join={"wait": 120, "settle": 0.1},
        contexts={"policy": {"text": told_in("a policy")}, "found": {"from": "retrieval"}},
        rules=[{"contexts": ["policy"]}, {"match": {"attributes.rag": True}, "contexts": ["found"]}],
        export=sink.settings() | {"attributes": ["note"]},
    )
    noted = {"note": told_in("an attribute"), "gen_ai.conversation.id": SECRETS[0], "user.id": SECRETS[0]}
    whole = llm_span(told_in("an answer"), told_in("a prompt"), system=told_in("a system"), attributes=noted)
    [log_borne] = calls(1, answer=told_in("a log record"))
    [waiting] = calls(1, answer=told_in("a waiting call"), attributes=noted | {"rag": True})
    [other] = calls(1, attributes={"rag": True})
    service.send(move_text_to_logs([log_borne]))
    service.send(request([whole, waiting, retrieval_for(other, told_in("a document"))]))

    places = ["a policy", "an attribute", "an answer", "a prompt", "a system"]
    places += ["a log record", "a waiting call", "a document"]

    def stored():
        text = b"".join(file.read_bytes() for file in tmp_path.glob("queue/queue.db*") if file.is_file())
        return all(f"Seen in {place}".encode() in text for place in places) and text.decode("latin-1")

    in_queue = wait_for(stored, "every text in the queue's files")
    assert {path.stat().st_mode & 0o077 for path in tmp_path.glob("queue/**/*")} == {0}

    judge.script = None
    service.send(request([log_borne, other, retrieval_for(waiting, "Nothing new.")]))
    wait_for_scores(sink, [whole, log_borne, waiting, other])
    at_judge = str([asked.body for asked in judge.requests])
    assert [place for place in places if place not in at_judge] == ["an attribute"]
    for seen in (in_queue, at_judge, str(sink.records), service.log_file.read_text()):
        assert [secret for secret in SECRETS if secret in seen] == []
