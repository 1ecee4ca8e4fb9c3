"""What counts as a delivery, and who is blamed for a refusal."""

import asyncio
import time

import pytest
from msgspec import structs

from evalproc.emit import outlet
from evalproc.emit.sinks.protocol import SinkDown, SinkRejected
from tests.emit.test_emitter import both_protocols, emitting, one_record
from tests.queue.support import until
from tests.support.service import run, write_config
from tests.support.sink import BAD_DATA, BROKEN, DOWN, LOGIN_PAGE, Page, TakePartly

HTTP = "http/protobuf"
TEXT = "gen_ai.evaluation.explanation"
HOUR_NS = 3600 * 10**9


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    for name in ("RETRY_INTERVAL", "MAX_BACKOFF", "WITNESS_AFTER", "_FIRST_BACKOFF"):
        monkeypatch.setattr(outlet, name, 0.01)


def refusing_bad(refusal):
    return lambda records: refusal if any(record[TEXT] == "bad" for record in records) else None


def emit_all(emitter, texts):
    return asyncio.gather(*(emitter.emit(one_record(text)) for text in texts), return_exceptions=True)


@pytest.mark.parametrize(
    "page",
    [
        LOGIN_PAGE,
        Page(b"", "text/html"),
        Page(b"\n<html>" + b"x" * 55),
        Page(b"hi", "text/plain"),  # valid protobuf
        Page(b"OK"),
        Page(b'{"error": "not signed in"}', "application/json"),
        Page(b"<html>", "application/x-protobuf"),
    ],
    ids=lambda page: f"{page.content_type} {page.body[:8]}",
)
async def test_a_reply_that_is_not_otlp_is_no_delivery(sink, page):
    sink.fault = lambda _: page
    async with emitting(sink.settings(HTTP), max_wait=0) as emitter:
        with pytest.raises(SinkDown, match="not with OTLP"):
            await emitter.emit(one_record())


@pytest.mark.parametrize(
    "page",
    [
        Page(b"", "application/x-protobuf"),
        Page(b"\n\0", "application/x-protobuf"),
        Page(b"", http_status=204),
        Page(b"{}", "application/json", 202),
        Page(b'{"partialSuccess": {"errorMessage": "a warning"}}', "application/json"),
    ],
    ids=str,
)
async def test_each_form_of_success_is_a_delivery(sink, page):
    sink.fault = lambda _: page
    async with emitting(sink.settings(HTTP), max_wait=0) as emitter:
        await emitter.emit(one_record())
    assert len(sink.attempts) == 1


def test_validate_tells_a_web_page_from_loki(sink, tmp_path):
    config = write_config(tmp_path, {"export": sink.settings(HTTP)})
    sink.fault = lambda _: LOGIN_PAGE
    done = run("validate", "--connect", "-c", config)
    assert done.returncode != 0
    assert "a web page" in done.stdout + done.stderr
    sink.fault = lambda _: Page(b"\x12\x3derror at least one valid stream is required for ingestion", http_status=422)
    assert run("validate", "--connect", "-c", config).returncode == 0


@both_protocols
@pytest.mark.parametrize("fault", [BROKEN, BAD_DATA, LOGIN_PAGE, TakePartly(1000)], ids=["500", "400", "page", "all"])
async def test_a_sink_that_refuses_everything_is_down(sink, protocol, fault):
    sink.fault = lambda _: fault
    async with emitting(sink.settings(protocol)) as emitter:
        results = emit_all(emitter, map(str, range(40)))
        await until(lambda: len(sink.attempts) > (5 if fault is LOGIN_PAGE else 100))
        assert emitter.is_held_up()
        sink.fault = lambda _: None
        assert await results == [None] * 40
        assert not emitter.is_held_up()
    assert sorted(int(record[TEXT]) for record in sink.records) == list(range(40))


async def test_one_job_is_not_blamed_for_a_server_that_broke(sink):
    async with emitting(sink.settings()) as emitter:
        await emitter.emit(one_record())
        sink.fault = lambda _: BROKEN
        result = emitter.emit(one_record())
        await until(lambda: len(sink.attempts) > 30)
        sink.fault = lambda _: None
        await result


@pytest.mark.parametrize("fault", [BROKEN, BAD_DATA], ids=["500", "400"])
async def test_a_few_bad_jobs_alone_are_rejected_but_a_trickle_is_an_outage(sink, fault):
    sink.fault = lambda _: fault
    async with emitting(sink.settings()) as emitter:
        assert all(isinstance(result, SinkRejected) for result in await emit_all(emitter, "a" * outlet.FEW))
        result = emitter.emit(one_record())
        await until(emitter.is_held_up)
        sink.fault = lambda _: None
        await result


@pytest.mark.parametrize("fault", [BROKEN, BAD_DATA], ids=["500", "400"])
async def test_any_number_of_bad_jobs_is_rejected_while_the_sink_takes_others(sink, fault):
    sink.fault = refusing_bad(fault)
    async with emitting(sink.settings()) as emitter:
        results = await emit_all(emitter, ["bad"] * 15 + ["good"] + ["bad"] * 15)
        assert [at for at, result in enumerate(results) if not isinstance(result, SinkRejected)] == [15]
        # No other record comes, as when bad jobs hold every slot.
        assert all(isinstance(result, SinkRejected) for result in await emit_all(emitter, ["bad"] * 20))
    assert len({(record[TEXT], record["evalproc.result.id"]) for record in sink.records}) == 1


async def test_records_that_waited_for_hours_are_recent_enough_for_loki(sink):
    made = time.time_ns() - 5 * HOUR_NS - 60 * 10**9
    records = [structs.replace(one_record()[0], time_ns=made + number) for number in range(3)]
    faults = [DOWN]
    sink.fault = lambda _: faults.pop() if faults else None
    async with emitting(sink.settings()) as emitter:
        await emitter.emit(records)
    first, resent = (request for request, _ in sink.attempts)
    times = {log.time_unix_nano for log in resent.resource_logs[0].scope_logs[0].log_records}
    assert first == resent
    assert len(times) == 3
    assert all(0 <= time.time_ns() - each < HOUR_NS // 2 for each in times)
