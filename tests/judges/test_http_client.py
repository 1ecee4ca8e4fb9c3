"""What the client of the judges and the sink does on the wire."""

import asyncio
import gc
import gzip
import logging
import subprocess
import sys
import weakref
from contextlib import aclosing, asynccontextmanager

import pytest

from evalproc.config.base import ClientTls
from evalproc.support.http_client import MAX_REPLY_BYTES, NoReply, Poster

EMPTY = b"HTTP/1.1 200 OK\r\nconnection: close\r\nset-cookie: a=b\r\nContent-Type: Text/HTML; charset=x\r\n\r\n"


@pytest.fixture(autouse=True)
def no_proxies(monkeypatch):
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)


@asynccontextmanager
async def serving(reply=EMPTY):
    """Its host and port, and the heads of the requests that it got."""
    heads = []

    async def answer(reader, writer):
        heads.append((await reader.readuntil(b"{}")).decode().lower())
        writer.write(reply)
        writer.close()

    async with await asyncio.start_server(answer, "127.0.0.1", 0) as server:
        yield f"127.0.0.1:{server.sockets[0].getsockname()[1]}", heads


async def post(url, times=1):
    async with aclosing(Poster(url, {}, 30, None)) as poster:
        return [await poster.post(b"{}") for _ in range(times)][-1]


async def test_the_address_is_sent_whole_and_its_secrets_are_not_logged(caplog):
    caplog.set_level(logging.INFO)
    async with serving() as (place, heads):
        response = await post(f"http://me:hush@{place}/a%2Fb?key=hush", times=2)
    assert (response.ok, response.content_type, response.body) == (True, "text/html", b"")
    assert heads[1].startswith("post /a%2fb?key=hush ")
    assert "authorization: basic bwu6ahvzaa==" in heads[1]
    assert "cookie" not in heads[1]
    assert place in caplog.text
    assert "hush" not in caplog.text


async def test_a_reply_that_inflates_is_read_only_to_the_cap():
    packed = gzip.compress(bytes(50 * MAX_REPLY_BYTES), 1)
    head = b"HTTP/1.1 200 OK\r\ncontent-encoding: gzip\r\ncontent-length: %d\r\n\r\n" % len(packed)
    async with serving(head + packed) as (place, _):
        assert MAX_REPLY_BYTES < len((await post(f"http://{place}")).body) < 10 * MAX_REPLY_BYTES


@pytest.mark.parametrize("reply", [b"", b"SSH-2.0\r\n\r\n", b"HTTP/1.1 200 OK\r\ncontent-length: 9\r\n\r\nhalf"])
async def test_a_broken_reply_is_told_from_no_connection(reply):
    async with serving(reply) as (place, _):
        with pytest.raises(NoReply, match="dropped") as broken:
            await post(f"http://{place}?key=hush")
    with pytest.raises(NoReply, match=r"^Connection refused$") as refused:
        await post(f"http://{place}?key=hush")
    assert (broken.value.connected, refused.value.connected) == (True, False)
    assert "hush" not in str(broken.value)


@pytest.mark.parametrize(("exempt", "proxied"), [("", 1), ("10.0.0.0/8", 1), ("a, 127.0.0.1", 0), ("127.0.0.0/8", 0)])
async def test_proxies(monkeypatch, exempt, proxied):
    async with serving() as (place, direct), serving() as (proxy, relayed):
        monkeypatch.setenv("ALL_PROXY", f"me:hush@{proxy}")
        monkeypatch.setenv("NO_PROXY", exempt)
        await post(f"http://{place}/v1")
    assert (len(relayed), len(direct)) == (proxied, 1 - proxied)
    assert all("proxy-authorization: basic bwu6ahvzaa==" in head for head in relayed)


def test_unusable_settings_are_named_without_their_values(tmp_path):
    (tmp_path / "words.pem").write_text("hush")
    for headers, tls, problem in [
        ({"key": "hush\nx: y"}, None, "line break"),
        ({}, ClientTls(ca_file=tmp_path / "gone.pem"), "cannot read .*gone.pem"),
        ({}, ClientTls(cert_file=tmp_path / "words.pem"), "not PEM"),
    ]:
        with pytest.raises(ValueError, match=problem) as error:
            Poster("https://127.0.0.1", headers, 1, tls)
        assert "hush" not in str(error.value)


def test_a_program_that_closes_nothing_ends_quietly(server):
    code = f"""
import asyncio, gc, threading
from evalproc.support.http_client import Poster
loop = asyncio.new_event_loop()
threading.Thread(target=loop.run_forever, daemon=True).start()
for _ in range(2):
    poster = Poster("{server.url}", {{}}, 30, None)
    gc.collect()
    print(asyncio.run_coroutine_threadsafe(poster.post(b""), loop).result().status)
"""
    ended = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (ended.returncode, ended.stdout, ended.stderr) == (0, "404\n404\n", "")


async def test_one_connection_takes_replies_of_every_framing():
    replies = {
        b"HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\n1\r\na\r\n1\r\nb\r\n0\r\n\r\n": b"ab",
        b"HTTP/1.1 204 No Content\r\n\r\n": b"",
        b"HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 200 OK\r\ncontent-length: 1\r\n\r\nc": b"c",
        b"HTTP/1.1 200 OK\r\ncontent-encoding: gzip\r\ncontent-length: 21\r\n\r\n" + gzip.compress(b"d"): b"d",
        b"HTTP/1.1 200 OK\r\n\r\nuntil the end": b"until the end",
    }

    async def answer(reader, writer):
        for reply in replies:
            await reader.readuntil(b"{}")
            writer.write(reply)
        writer.close()

    async with await asyncio.start_server(answer, "127.0.0.1", 0) as server:
        url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        async with aclosing(Poster(url, {}, 30, None)) as poster:
            assert [(await poster.post(b"{}")).body for _ in replies] == [*replies.values()]


async def test_a_request_is_freed_without_the_garbage_collector():
    gc.disable()
    try:
        async with serving() as (place, _):
            request = weakref.ref((await post(f"http://{place}")).request)
        assert request() is None
    finally:
        gc.enable()


@pytest.mark.parametrize("start", [b"HTTP/1.1 200 OK\r\nx-slow: ", b"HTTP/1.1 200 OK\r\ncontent-length: 99999\r\n\r\n"])
async def test_a_reply_that_only_drips_times_out(start):
    ended = asyncio.Event()

    async def drip(reader, writer):
        await reader.readuntil(b"{}")
        writer.write(start)
        while not (reader.at_eof() or writer.is_closing()):
            writer.write(b"x")
            await asyncio.sleep(0.02)
        writer.close()
        ended.set()

    async with await asyncio.start_server(drip, "127.0.0.1", 0) as server:
        url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        async with aclosing(Poster(url, {}, 0.5, None)) as poster:
            with pytest.raises(NoReply, match="timed out"):
                await poster.post(b"{}")
            await ended.wait()
