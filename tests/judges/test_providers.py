"""Settings, addresses, keys, and the quirks of compatible servers."""

import asyncio
import ssl

import pytest
import trustme

from evalproc.config import Settings
from evalproc.config.judges import JudgeSettings
from evalproc.config.mistakes import Mistake
from evalproc.judges.evaluation import Evaluation
from evalproc.judges.providers import table
from evalproc.judges.providers.credentials import fixed_key
from evalproc.judges.validation import check_judges
from tests.judges.test_contract import VERDICT
from tests.judges.test_outages import errors_in, start
from tests.support.judge_jobs import errors, evaluation, job
from tests.support.judge_server import Answer, JudgeServer

OPENAI = {"provider": "openai"}


@pytest.mark.parametrize(
    ("judges", "problem"),
    [
        ({"a/b": OPENAI}, "judges.a/b: a judge's name"),
        ({"a": OPENAI | {"escalate": {"to": "deer"}}, "dear": OPENAI}, "escalate.to: .*did you mean 'dear'"),
        ({"a": OPENAI | {"budget": {"usd": 1, "then": "b"}}}, "budget.then: unknown judge"),
        (
            {"a": OPENAI | {"escalate": {"to": "b"}}, "b": OPENAI | {"budget": {"usd": 1, "then": "a"}}},
            "a → b → a",
        ),
        ({"a": OPENAI | {"model": "home-made", "budget": {"usd": 1}}}, "no price is known for 'home-made'"),
        ({"a": {"provider": "local", "budget": {"usd": 1}}}, "costs nothing"),
        ({"a": {"provider": "azure", "model": "m"}}, "judges.a.base_url"),
        ({"a": {"provider": "huggingface"}}, "judges.a.model"),
    ],
)
def test_mistakes(judges, problem):
    with pytest.raises(Mistake, match=problem):
        check_judges(Settings.model_validate({"judges": judges}))


@pytest.mark.parametrize(
    ("name", "base", "url"),
    [
        ("openai", None, "https://api.openai.com/v1/chat/completions"),
        ("openai", "https://api.openai.com/", "https://api.openai.com/v1/chat/completions"),
        ("openai", "http://h/v1beta/openai/", "http://h/v1beta/openai/chat/completions"),
        ("openai", "http://h/v1/chat/completions?a=b", "http://h/v1/chat/completions?a=b"),
        ("Anthropic", None, "https://api.anthropic.com/v1/messages"),
        ("anthropic", "http://h/proxy/v1", "http://h/proxy/v1/messages"),
        ("typesafe", None, "https://api.typesafe.ai/v1/systemone"),
        ("azure", "http://h/openai", "http://h/openai/deployments/m/chat/completions?api-version=V"),
        (
            "azure",
            "http://h/openai/deployments/d",
            "http://h/openai/deployments/d/chat/completions?api-version=V",
        ),
        ("azure", "http://h/openai/v1/", "http://h/openai/v1/chat/completions"),
    ],
)
def test_addresses(name, base, url):
    assert table.wire_format(JudgeSettings(provider=name, model="m", base_url=base, api_version="V")).url == url


def test_a_missing_key_is_found_when_the_judge_is_built():
    settings = Settings.model_validate({"judges": {"default": OPENAI}})
    check_judges(settings)
    with pytest.raises(Mistake, match="OPENAI_API_KEY"):
        Evaluation(settings, waits=False)


async def test_the_environments_key_goes_only_to_the_provider_itself(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-from-the-environment")
    assert fixed_key(JudgeSettings(**OPENAI)) == "sk-from-the-environment"
    for elsewhere in ("http://api.openai.com/v1", "https://api.openai.com.example/v1"):
        assert fixed_key(JudgeSettings(**OPENAI, base_url=elsewhere)) == ""
    with JudgeServer(key=None) as server:
        async with evaluation(server.settings(headers={"X-Team": "qa"})) as judging:
            await judging.evaluate(job())
    assert "authorization" not in server.requests[0].headers
    assert server.requests[0].headers["x-team"] == "qa"


async def test_a_redirect_is_not_followed(server):
    with JudgeServer() as elsewhere:
        server.script = lambda _: Answer(raw=(307, b"", {"location": f"{elsewhere.url}/v1/chat/completions"}))
        async with evaluation(server.settings()) as judging:
            assert errors(await judging.evaluate(job())) == {"not_found"}
    assert not elsewhere.requests


@pytest.mark.parametrize(
    ("model", "sent"),
    [
        ("gpt-6-luna", {"max_completion_tokens", "reasoning_effort", "temperature"}),
        ("o3", {"max_completion_tokens"}),
        ("qwen3:8b", {"max_tokens", "temperature"}),
    ],
)
async def test_parameters_settle_on_what_the_model_takes(server, model, sent):
    async with evaluation(server.settings(model=model)) as judging:
        assert errors_in(await start(judging, *range(10))) == {None}
        server.requests.clear()
        await start(judging, "again")
    (request,) = server.requests
    assert request.body.keys() - {"model", "messages", "response_format"} == sent


async def test_a_server_without_schemas_gets_json_mode(server):
    refusal = Answer(raw=(400, {"error": {"message": "This response_format type is unavailable now"}}))
    server.script = lambda asked: refusal if asked.schema else Answer(text=VERDICT % ("hate", 1))
    async with evaluation(server.settings()) as judging:
        (outcome,) = await judging.evaluate(job(evaluators=["toxicity"]))
    assert outcome.classification == "hate"


async def test_a_server_that_refuses_length_bounds_gets_none(server):
    refusal = Answer(raw=(400, {"message": "The provided JSON schema contains features not supported."}))
    server.script = lambda asked: refusal if "maxLength" in str(asked.schema) else None
    async with evaluation(server.settings(model="qwen3:8b")) as judging:
        assert errors(await judging.evaluate(job())) == {None}
    assert [request.status for request in server.requests] == [400, 200]


def test_ollama_gets_a_small_window():
    assert table.max_input_tokens(JudgeSettings(**OPENAI, base_url="http://gpu:11434/v1")) == 3000


async def test_a_private_authority_and_a_client_certificate(tmp_path, monkeypatch):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.configure_trust(context)
    context.verify_mode = ssl.CERT_REQUIRED
    ca, ours = tmp_path / "ca.pem", tmp_path / "client.pem"
    authority.cert_pem.write_to_path(ca)
    authority.issue_cert("evalproc").private_key_and_cert_chain_pem.write_to_path(ours)

    async def probe(**tls):
        async with evaluation(server.settings(tls=tls)) as judging:
            return await judging.probe("default")

    with JudgeServer(ssl_context=context) as server:
        assert "certificate" in await probe(cert_file=ours)
        assert await probe(ca_file=ca) is not None
        assert await probe(ca_file=ca, cert_file=ours) is None
        monkeypatch.setenv("SSL_CERT_FILE", str(ca))
        assert await probe(cert_file=ours) is None


async def test_https_proxy_is_used(server, monkeypatch):
    seen = []

    async def proxy(reader, writer):
        seen.append(await reader.readline())
        writer.close()

    async with await asyncio.start_server(proxy, "127.0.0.1", 0) as listening:
        for name in ("NO_PROXY", "no_proxy", "https_proxy", "ALL_PROXY", "all_proxy"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("HTTPS_PROXY", f"http://127.0.0.1:{listening.sockets[0].getsockname()[1]}")
        async with evaluation(server.settings(base_url=f"https://127.0.0.1:{server.port}/v1")) as judging:
            await judging.probe("default")
    assert seen[0].startswith(f"CONNECT 127.0.0.1:{server.port}".encode())
