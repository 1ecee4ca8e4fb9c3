import asyncio
import json
import subprocess
import sys

import pytest
from msgspec.structs import replace

from evalproc.model import DeadLetter
from evalproc.queue.codec import decode_job, encode_dead_letter, encode_job, encode_piece
from evalproc.queue.protocol import DEAD, PARTS, Envelope
from evalproc.queue.replay import Replay, open_letter
from tests.queue import samples
from tests.queue.support import LANE, Member, backlog, envelopes
from tests.support.tools import free_port

JOB = replace(samples.JOB, replay=False)


def letter(reason, body=encode_job(JOB), lane=LANE, detail=""):  # noqa: B008
    dead = DeadLetter(lane=lane, reason=reason, detail=detail, time_ns=10**18, key=b"key", body=body)
    return Envelope(DEAD, b"key", encode_dead_letter(dead))


@pytest.fixture
def run(tmp_path):
    async def run(config, *arguments, status=0):
        file = tmp_path / "evalproc.yaml"
        judges = {"default": {"provider": "local"}, "second": {"provider": "local"}}
        file.write_text(json.dumps({"queue": config, "judges": judges}))
        command = [sys.executable, "-m", "evalproc", "queue", *arguments, "-c", file]
        done = await asyncio.to_thread(subprocess.run, command, capture_output=True, text=True)
        assert done.returncode == status, done.stderr
        if status:
            return done.stderr
        assert done.stderr == ""
        return [json.loads(line) for line in done.stdout.splitlines()] if "--json" in arguments else done.stdout

    return run


async def test_status_marks_lanes_that_no_judge_reads(run, queue, config):
    await queue.put([*envelopes(range(3)), *envelopes([1], lane="jobs.retired"), letter("timeout")])
    await Member.join(queue)
    lanes = {line["lane"]: (line["backlog"], line["configured"]) for line in await run(config, "status", "--json")}
    assert lanes == {LANE: (3, True), "jobs.retired": (1, False), DEAD: (1, True), PARTS: (0, True)}
    [flagged] = [line for line in (await run(config, "status")).splitlines() if "no configured judge" in line]
    assert flagged.split()[:2] == ["jobs.retired", "1"]


async def test_dead_lists_letters_without_their_text(run, queue, config):
    await queue.put([letter("invalid_reply", detail="bad\x1b[2J\nreply"), Envelope(DEAD, b"key", b"\xff")])
    first, second = await run(config, "dead", "--json")
    assert first == {
        "time": "2001-09-09T01:46:40Z",
        "lane": LANE,
        "reason": "invalid_reply",
        "detail": "bad\x1b[2J\nreply",
        "trace_id": samples.TRACE_ID.hex(),
        "span_id": samples.SPAN_ID.hex(),
        "evaluators": ["tone", "zero", "paid", "clean", "skipped", "broken"],
    }
    assert (second["reason"], second["trace_id"]) == ("undecodable", None)
    line, total = (await run(config, "dead", "--reason", "invalid_reply")).splitlines()
    assert samples.TRACE_ID.hex() in line
    assert "\x1b" not in line
    assert JOB.content.answer not in line
    assert total == "Dead letters: 1"


async def test_dead_names_the_span_of_each_kind_of_piece(run, connect, sqlite_config):
    pieces = samples.CALL, (samples.FRAGMENT, samples.FRAGMENT), samples.RETRIEVAL
    await (await connect(sqlite_config)).put([letter("undecodable", encode_piece(piece), PARTS) for piece in pieces])
    assert [line["span_id"] for line in await run(sqlite_config, "dead", "--json")] == [samples.SPAN_ID.hex()] * 3


async def test_replay_moves_the_selected_and_keeps_the_rest(run, queue, config):
    part = encode_piece(samples.CALL)
    await queue.put(
        [
            letter("timeout"),
            letter("undecodable", b"\xff"),
            letter("refused"),
            letter("undecodable", part, PARTS),
        ]
    )
    result = await run(config, "replay", "--reason", "refused", "--judge", "second", "--json")
    assert result == [{"replayed": 1, "not_selected": 3, "undecodable": 0, "too_large": 0}]
    moved = [(delivery.key, decode_job(delivery.body)) async for delivery in queue.browse("jobs.second")]
    assert moved == [(b"key", replace(JOB, judge="second", replay=True))]

    assert await run(config, "replay") == "Replayed: 2. Still dead letters: 1 undecodable\n"
    assert [decode_job(delivery.body) async for delivery in queue.browse(LANE)] == [replace(JOB, replay=True)]
    assert [delivery.body async for delivery in queue.browse(PARTS)] == [part]
    assert [delivery.body async for delivery in queue.browse(DEAD)] == [letter("undecodable", b"\xff").body]


async def test_replay_ends_although_its_jobs_die_again(queue):
    await queue.put([letter("timeout")] * 600)
    member = await Member.join(queue)

    async def fail_every_job():
        while True:
            taken = await member.take(1)
            await queue.put([letter("timeout", taken[0].body)])
            member.ack(taken)

    failing = asyncio.create_task(fail_every_job())
    replay = Replay()
    await replay.run(queue)
    failing.cancel()
    assert replay.taken == 600


async def test_a_letter_too_large_for_its_lane_stays(sqlite_config, connect):
    queue = await connect(sqlite_config | {"max_message_size": 100})
    await queue.put([letter("timeout")])
    replay = Replay()
    await replay.run(queue)
    assert (replay.taken, replay.kept["too_large"], await backlog(queue, DEAD)) == (0, 1, 1)


@pytest.mark.parametrize(
    ("command", "says"), [("status", "no queue at"), ("dead", "Dead letters: 0"), ("replay", "Replayed: 0")]
)
async def test_no_queue_file_is_created(run, sqlite_config, tmp_path, command, says):
    assert says in await run(sqlite_config, command)
    assert not (tmp_path / "state").exists()


async def test_failures_are_one_plain_line(run, sqlite_config):
    assert "default, second" in await run(sqlite_config, "replay", "--judge", "third", status=2)
    down = await run({"kafka": {"bootstrap_servers": f"127.0.0.1:{free_port()}"}}, "status", status=1)
    assert down.startswith("evalproc: Kafka at 127.0.0.1")
    assert down.count("\n") == 1


async def test_purge_deletes_the_selected_letters(run, queue, config):
    await queue.put([letter("timeout"), letter("invalid_reply"), letter("timeout"), Envelope(DEAD, b"", b"\xff")])
    assert await run(config, "purge", "--reason", "timeout", "--json") == [{"purged": 2, "not_selected": 2}]
    assert {open_letter(each)[0].reason async for each in queue.browse(DEAD)} == {"invalid_reply", "undecodable"}
    await Replay(purge=True).run(queue)
    assert (await backlog(queue, DEAD), await backlog(queue)) == (0, 0)


async def test_a_lane_with_no_judge_can_be_moved_or_purged(run, queue, config):
    await queue.put([Envelope("jobs.retired", b"key", encode_job(JOB)), Envelope("jobs.retired", b"key", b"\xff")])
    moved = await run(config, "replay", "--lane", "jobs.retired", "--judge", "second")
    assert moved == "Replayed: 1. Still in the lane: 1 undecodable\n"
    assert [decode_job(each.body) async for each in queue.browse("jobs.second")] == [replace(JOB, judge="second")]
    await Replay(lane="jobs.retired", purge=True).run(queue)
    assert await backlog(queue, "jobs.retired") == 0


async def test_a_lane_that_a_judge_reads_cannot_be_purged(run, sqlite_config):
    assert "no configured judge" in await run(sqlite_config, "purge", "--lane", LANE, status=2)
