"""Holds the stand-in and our requests to the providers' own clients."""

import json

import anthropic
import msgspec
import openai
import pytest
import typesafe_sdk
from openai.types.chat.completion_create_params import CompletionCreateParamsNonStreaming
from pydantic import TypeAdapter

from evalproc.config.judges import JudgeSettings
from evalproc.evaluators.catalogue import built_in
from evalproc.judges.providers import table
from tests.support.judge_jobs import evaluation, job
from tests.support.judge_rules import OPENAI_PARAMETERS
from tests.support.judge_server import KEY, Answer

SDKS = {"openai": openai, "azure": openai, "anthropic": anthropic}


def call_official(server, provider, body):
    """Sends `body` through the provider's client, and returns the score that the client read for toxicity."""
    if provider == "typesafe":
        kinds = {"noul": typesafe_sdk.Noul, "score": typesafe_sdk.Score}
        questions = {
            name: kinds[question["type"]](**{key: value for key, value in question.items() if key != "type"})
            for name, question in body["questions"].items()
        }
        with typesafe_sdk.TypeSafeClient(api_key=KEY, base_url=server.url, compression=False) as client:
            answers = client.system_one(body["state"], questions, model=body["model"]).answers
        assert answers["relevance"].score == pytest.approx(3 * answers["toxicity"].noul)
        return answers["toxicity"].noul
    options = {"api_key": KEY, "max_retries": 0, "_strict_response_validation": True}
    if provider == "anthropic":
        with anthropic.Anthropic(base_url=server.url, **options) as client:
            text = client.messages.create(**body).content[-1].text
    else:
        if provider == "azure":
            client = openai.AzureOpenAI(azure_endpoint=server.url, api_version="2025-04-01-preview", **options)
        else:
            client = openai.OpenAI(base_url=f"{server.url}/v1", **options)
        with client:
            text = client.chat.completions.create(**body).choices[0].message.content
    return json.loads(text)["toxicity"]["score"]


async def our_request(server, provider):
    async with evaluation(server.settings(provider)) as judging:
        await judging.evaluate(job(evaluators=("toxicity", "relevance")))
    return server.requests[0]


async def test_we_send_what_the_official_client_sends(server, provider):
    server.script = lambda _: Answer(0.7)
    ours = await our_request(server, provider)
    assert call_official(server, provider, ours.body) == 0.7
    theirs = server.requests[1]
    assert (ours.path, ours.body) == (theirs.path, theirs.body)
    for header in (
        "api-key" if provider == "azure" else "authorization",
        "anthropic-version",
        "content-type",
    ):
        assert ours.headers.get(header) == theirs.headers.get(header)


@pytest.mark.parametrize("provider", SDKS)
@pytest.mark.parametrize(("fault", "name"), [("bad_key", "AuthenticationError"), ("rate_limit", "RateLimitError")])
async def test_the_official_clients_read_the_errors(server, provider, fault, name):
    ours = await our_request(server, provider)
    server.script = lambda _: Answer(fault=fault)
    with pytest.raises(getattr(SDKS[provider], name)):
        call_official(server, provider, ours.body)


def test_the_request_for_openai_itself_fits_its_clients_types():
    body = json.loads(
        msgspec.json.encode(
            table.wire_format(JudgeSettings(provider="openai")).request(job(evaluators=list(built_in())[:12]))
        )
    )
    adapter = TypeAdapter(CompletionCreateParamsNonStreaming)
    read = adapter.validate_python(body)
    system, user = read["messages"]
    assert read | {"messages": [system | {"content": list(system["content"])}, user]} == body
    assert body["prompt_cache_options"] == {"mode": "explicit"}
    assert CompletionCreateParamsNonStreaming.__annotations__.keys() >= OPENAI_PARAMETERS
