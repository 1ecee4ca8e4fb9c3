"""Keys that change, and the clouds' credentials, held to the official clients. Nothing leaves the loopback."""

import asyncio
import json
import socket
import sys
import threading
import time
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import anthropic
import openai
import pytest
import trustme
from azure.identity import DefaultAzureCredential, get_bearer_token_provider
from botocore.auth import SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials as AwsCredentials
from openai.providers import bedrock

from evalproc.config.judges import JudgeSettings
from evalproc.config.mistakes import Mistake
from evalproc.judges.limits.prices import Prices
from evalproc.judges.providers import credentials, table
from tests.judges.test_outages import errors_in, start
from tests.support.judge_jobs import evaluation, job
from tests.support.judge_server import KEY, Answer

REGION = "eu-west-1"


@pytest.fixture(autouse=True)
def loopback_only(monkeypatch, tmp_path):
    look_up = socket.getaddrinfo

    def only_loopback(host, *rest, **named):
        if host != "127.0.0.1":
            pytest.fail(f"a library looked for {host}")
        return look_up(host, *rest, **named)

    monkeypatch.setattr(socket, "getaddrinfo", only_loopback)
    monkeypatch.setenv("NO_PROXY", "*")
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    for name in ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE", "BOTO_CONFIG"):
        monkeypatch.setenv(name, str(tmp_path / "none"))


@pytest.fixture
def issuer(server):
    """A token endpoint that speaks for all three clouds."""
    server.key = None

    class Issuing(BaseHTTPRequestHandler):
        def do_GET(self):
            self.rfile.read(int(self.headers.get("content-length", 0)))
            tokens.asked.append(self.path)
            tokens.open.wait()
            token, ends = f"token-{len(tokens.asked)}", datetime.now(UTC) + timedelta(seconds=tokens.lifetime)
            issued = {"access_token": token, "expires_in": tokens.lifetime, "expires_on": int(ends.timestamp())}
            issued |= {"AccessKeyId": "ID", "SecretAccessKey": "secret", "Token": token, "Expiration": ends.isoformat()}
            self.send_response(tokens.status)
            self.end_headers()
            self.wfile.write(json.dumps(issued if tokens.status == 200 else {"error": "hush"}).encode())

        do_POST = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Issuing) as tokens:
        tokens.asked, tokens.lifetime, tokens.status, tokens.open = [], 3600, 200, threading.Event()
        tokens.url = f"http://127.0.0.1:{tokens.server_port}/token"
        tokens.open.set()
        threading.Thread(target=tokens.serve_forever, args=[0.01]).start()
        yield tokens
        tokens.open.set()
        tokens.shutdown()


@pytest.fixture(scope="module")
def rsa_key():
    return trustme.CA(key_type=trustme.KeyType.RSA).private_key_pem.bytes().decode()


@pytest.fixture
def clouds(server, issuer, rsa_key, monkeypatch, tmp_path):
    """A judge's settings for each cloud, whose library finds the issuer and nothing else."""
    monkeypatch.setenv("AZURE_TOKEN_CREDENTIALS", "ManagedIdentityCredential")
    monkeypatch.setenv("IDENTITY_ENDPOINT", issuer.url)
    monkeypatch.setenv("IDENTITY_HEADER", "made-up")
    monkeypatch.setenv("AWS_CONTAINER_CREDENTIALS_FULL_URI", issuer.url)
    account = {"type": "service_account", "project_id": "shop", "client_email": "judge@shop.example"}
    (tmp_path / "google.json").write_text(json.dumps(account | {"private_key": rsa_key, "token_uri": issuer.url}))
    monkeypatch.setenv("GOOGLE_APPLICATION_CREDENTIALS", str(tmp_path / "google.json"))
    return {
        "azure": server.settings("azure", credentials="azure"),
        "aws": server.settings("bedrock", region=REGION),
        "google": server.settings("vertex", project="shop", region="europe-west4"),
    }


async def sent_by_us(server, settings):
    async with evaluation(settings) as judging:
        assert errors_in(await start(judging, "one")) == {None}
    return server.requests[-1]


def sent_by(client, server, ours, model=None):
    """The same request, from an official client."""
    body = {name: value for name, value in ours.body.items() if name != "anthropic_version"}
    with client:
        create = client.messages.create if hasattr(client, "messages") else client.chat.completions.create
        create(**{"model": model} | body)
    theirs = server.requests[-1]
    assert (ours.path, ours.body) == (theirs.path, theirs.body)
    for header in ("anthropic-version", "content-type"):
        assert ours.headers.get(header) == theirs.headers.get(header)
    assert not {"x-api-key", "api-key"} & (ours.headers.keys() | theirs.headers.keys())
    return theirs


def token_of(request):
    return request.headers.get("x-amz-security-token") or request.headers["authorization"].removeprefix("Bearer ")


async def test_entra_id_on_azure_openai(server, issuer, clouds):
    ours = await sent_by_us(server, clouds["azure"])
    tokens = get_bearer_token_provider(DefaultAzureCredential(), "https://cognitiveservices.azure.com/.default")
    client = openai.AzureOpenAI(
        azure_endpoint=server.url, api_version="2025-04-01-preview", azure_ad_token_provider=tokens
    )
    assert (token_of(ours), token_of(sent_by(client, server, ours))) == ("token-1", "token-2")
    assert issuer.asked[0] == issuer.asked[1]


async def test_entra_id_for_claude_on_foundry(server, issuer, clouds):
    base_url = f"{server.url}/anthropic"
    ours = await sent_by_us(server, server.settings("anthropic", base_url=base_url, credentials="azure"))
    tokens = get_bearer_token_provider(DefaultAzureCredential(), "https://ai.azure.com/.default")
    sent_by(anthropic.AnthropicFoundry(base_url=base_url, azure_ad_token_provider=tokens), server, ours)
    assert (token_of(ours), issuer.asked[0]) == ("token-1", issuer.asked[1])


def scope_if_well_signed(server, request):
    """Works the signature out from what arrived, as AWS does."""
    fields = dict(field.strip().split("=") for field in request.headers["authorization"].split(" ", 1)[1].split(","))
    _, _, region, service, _ = fields["Credential"].split("/")
    signed = {name: request.headers[name] for name in fields["SignedHeaders"].split(";")}
    arrived = AWSRequest("POST", server.url + request.path, signed, request.raw)
    arrived.context["timestamp"] = request.headers["x-amz-date"]
    auth = SigV4Auth(AwsCredentials("ID", "secret"), service, region)
    assert auth.signature(auth.string_to_sign(arrived, auth.canonical_request(arrived)), arrived) == fields["Signature"]
    assert {"host", "x-amz-date", "x-amz-security-token"} <= signed.keys()
    return region, service


def bedrock_client(model, url, **key):
    if model.startswith("openai."):
        return openai.OpenAI(provider=bedrock(region=REGION, base_url=f"{url}/openai/v1", **key))
    if model.startswith("anthropic."):
        return anthropic.AnthropicBedrockMantle(aws_region=REGION, base_url=f"{url}/anthropic", **key)
    return anthropic.AnthropicBedrock(base_url=url, aws_region=REGION, **key)


BEDROCK_MODELS = [
    "anthropic.claude-haiku-5-5",
    "eu.anthropic.claude-haiku-4-5-20251001-v1:0",
    "arn:aws:bedrock:eu-west-1:1:application-inference-profile/judge",
    "openai.gpt-6-luna",
]


@pytest.mark.parametrize("model", BEDROCK_MODELS)
async def test_bedrock_with_a_signature_or_a_key(server, clouds, model):
    ours = await sent_by_us(server, clouds["aws"] | {"model": model})
    theirs = sent_by(bedrock_client(model, server.url), server, ours, model)
    assert scope_if_well_signed(server, ours) == scope_if_well_signed(server, theirs)

    ours = await sent_by_us(server, clouds["aws"] | {"model": model, "api_key": KEY})
    assert (
        token_of(ours) == token_of(sent_by(bedrock_client(model, server.url, api_key=KEY), server, ours, model)) == KEY
    )


async def test_vertex(server, clouds):
    ours = await sent_by_us(server, clouds["google"] | {"model": "claude-haiku-4-5@20251001"})
    client = anthropic.AnthropicVertex(project_id="shop", region="europe-west4", base_url=f"{server.url}/v1")
    theirs = sent_by(client, server, ours, "claude-haiku-4-5@20251001")
    assert (token_of(ours), token_of(theirs)) == ("token-1", "token-2")

    ours = await sent_by_us(server, clouds["google"])
    base_url = f"{server.url}/v1/projects/shop/locations/europe-west4/endpoints/openapi"
    theirs = sent_by(openai.OpenAI(base_url=base_url, api_key="token-3"), server, ours)
    assert (token_of(ours), ours.body["model"]) == (token_of(theirs), "google/gemini-3.5-flash-lite")


def test_the_clouds_addresses_are_those_of_the_official_clients():
    clients = [
        ("vertex", "claude", place, anthropic.AnthropicVertex(region=place)) for place in ("global", "eu", "a-1")
    ]
    clients += [
        ("bedrock", BEDROCK_MODELS[0], REGION, anthropic.AnthropicBedrockMantle(aws_region=REGION, api_key=KEY)),
        ("bedrock", BEDROCK_MODELS[1], REGION, anthropic.AnthropicBedrock(aws_region=REGION)),
        ("bedrock", BEDROCK_MODELS[3], REGION, openai.OpenAI(provider=bedrock(region=REGION, api_key=KEY))),
    ]
    for provider, model, region, client in clients:
        with client:
            judge = JudgeSettings(provider=provider, model=model, region=region, project="shop")
            assert table.wire_format(judge).url.startswith(str(client.base_url))


@pytest.mark.parametrize("provider", ["bedrock", "vertex"])
def test_the_default_models_have_prices(provider):
    assert Prices(JudgeSettings(provider=provider)).tariff("google/gemini-3.5-flash-lite" * (provider == "vertex"))


@pytest.mark.parametrize("cloud", ["azure", "aws", "google"])
async def test_a_token_is_fetched_once_off_the_loop_and_renewed(server, issuer, clouds, cloud, monkeypatch):
    issuer.lifetime = 1 if cloud == "azure" else 100  # short enough for its library to renew it
    issuer.open.clear()
    async with evaluation(clouds[cloud]) as judging:
        work = start(judging, *range(20))
        while not issuer.asked:
            await asyncio.sleep(0.01)
        issuer.open.set()  # a fetch on the loop would never get here
        assert errors_in(await work) == {None}
        (first,) = set(map(token_of, server.requests))
        monkeypatch.setattr(credentials, "ASK_EVERY", 0)
        later = time.time() + 3600
        monkeypatch.setattr(time, "time", lambda: later)
        assert errors_in(await start(judging, "later")) == {None}
    assert token_of(server.requests[-1]) != first


@pytest.mark.parametrize("cloud", ["azure", "google"])
async def test_no_credentials_is_an_outage_that_tells_no_secret(server, issuer, clouds, cloud):
    issuer.status = 400
    async with evaluation(clouds[cloud]) as judging:
        outcome, *_ = await judging.evaluate(job())
    assert (outcome.error_type, server.requests) == ("unauthorized", [])
    assert "gave no credentials" in outcome.message
    assert "hush" not in outcome.message


@pytest.mark.parametrize(
    ("settings", "problem"),
    [
        ({"provider": "bedrock"}, "default.region: .*AWS_REGION"),
        ({"provider": "vertex"}, "default.project: .*GOOGLE_CLOUD_PROJECT"),
        ({"provider": "bedrock", "region": REGION}, r"pip install '.\[aws\]'"),
        ({"provider": "azure", "model": "m", "base_url": "http://127.0.0.1:1"}, "credentials: azure"),
        ({"provider": "openai", "credentials": "google"}, "endpoint that takes google credentials"),
        ({"provider": "openai", "api_key": KEY, "api_key_file": "key"}, "only one of"),
        ({"provider": "openai", "api_key_file": "no-such-file"}, "api_key_file: .*No such file"),
    ],
)
def test_mistakes(settings, problem, monkeypatch):
    monkeypatch.setitem(sys.modules, "botocore.auth", None)
    with pytest.raises(Mistake, match=problem):
        evaluation(settings)


async def test_a_key_file_is_read_again(server, provider, tmp_path, monkeypatch):
    file = tmp_path / "key"
    file.write_text(f"\ufeff{KEY}\r\n")
    monkeypatch.setattr(credentials, "ASK_EVERY", 3600)
    async with evaluation(server.settings(provider, api_key=None, api_key_file=file)) as judging:
        assert errors_in(await start(judging, "first key")) == {None}
        file.write_text(second := "sk-second")
        server.key = second
        assert errors_in(await start(judging, "refused, and sent again")) == {None}
        monkeypatch.setattr(credentials, "ASK_EVERY", 0)
        file.write_text("")
        assert errors_in(await start(judging, "while the file is being replaced")) == {None}
        file.write_text(third := "sk-third")
        server.key = third
        assert errors_in(await start(judging, "third key")) == {None}
    assert [request.status for request in server.requests] == [200, 401, 200, 200, 200]


async def test_a_gateway_that_knows_only_anthropics_older_header(server):
    server.key = None
    server.script = lambda asked: None if asked.headers.get("x-api-key") == KEY else Answer(fault="bad_key")
    async with evaluation(server.settings("anthropic", api_key=KEY)) as judging:
        assert errors_in([*await start(judging, 1), *await start(judging, 2)]) == {None}
    assert [request.status for request in server.requests] == [401, 200, 200]


async def test_a_gateways_own_token_leaves_room_for_the_key(server):
    settings = server.settings("anthropic", api_key="sk-upstream", headers={"Authorization": f"Bearer {KEY}"})
    assert (await sent_by_us(server, settings)).headers["x-api-key"] == "sk-upstream"
