"""A stand-in for OpenAI, Azure OpenAI, Anthropic and TypeSafe, on one loopback port and its own thread.

    with JudgeServer() as judge:
        settings = judge.settings("openai")     # a `judges.NAME` section; also azure, anthropic, typesafe
        judge.script = lambda asked: Answer(scores={"toxicity": 0.9}) if "idiot" in asked.text else None
        judge.script = lambda asked: Answer(fault="rate_limit", retry_after=2)     # from now on
        judge.stop(); judge.start()             # refuses connections, then is back on the same port
        judge.requests[0].evaluators, judge.requests[0].text, judge.most_in_flight

It refuses what the real APIs refuse: a wrong key, an unknown or retired parameter, a schema that breaks their
rules. Any other request goes to `script`, which runs on the server's thread and returns an Answer, or None
for the default: 0.1 for every evaluator that the request's schema or questions name. Faults are the keys of
ERRORS, those of BAD_REPLIES (status 200), `error_inside` (a 502 in a 200), `hang` and `reset`.
"""

import asyncio
import json
import threading
import time
from dataclasses import dataclass, field

from aiohttp import web

from tests.support.judge_rules import REFUSALS

KEY = "sk-stand-in-key"
BAD_REPLIES = (
    "not_json", "malformed", "partial", "out_of_range", "not_a_number", "unknown_category", "refused",
    "cut_off", "filtered", "empty",
)  # fmt: skip
# Status, OpenAI's code, Anthropic's type, and a message.
ERRORS = {
    "bad_request": (400, "invalid_value", "invalid_request_error", "The content is not acceptable."),
    "too_long": (400, "context_length_exceeded", "invalid_request_error", "prompt is too long"),
    "filtered_prompt": (
        400,
        "content_filter",
        "invalid_request_error",
        "Blocked by content filtering policy",
    ),
    "bad_key": (401, "invalid_api_key", "authentication_error", f"Incorrect API key provided: {KEY}"),
    "forbidden": (403, "permission_denied", "permission_error", "Not allowed."),
    "flagged": (403, 403, "permission_error", "This model requires moderation, and your input was flagged."),
    "no_model": (404, "model_not_found", "not_found_error", "No such model."),
    "rate_limit": (429, "rate_limit_exceeded", "rate_limit_error", "Slow down."),
    "quota": (429, "insufficient_quota", "billing_error", "You are out of credit."),
    "server_error": (500, "server_error", "api_error", "Something broke."),
    "unavailable": (503, "service_unavailable", "api_error", "Try again."),
    "overloaded": (529, "server_is_overloaded", "overloaded_error", "Overloaded"),
}


@dataclass
class Asked:
    provider: str
    path: str  # with its query
    headers: dict
    body: dict
    raw: bytes
    time: float = field(default_factory=time.monotonic)
    status: int | None = None  # of the reply, once there is one

    @property
    def size(self):
        return len(self.raw)

    @property
    def schema(self):
        holder = self.body.get("response_format", {}).get("json_schema")
        return (holder or self.body.get("output_config", {}).get("format", {})).get("schema", {})

    @property
    def evaluators(self):
        return list(self.body.get("questions") or self.schema.get("properties", {}))

    @property
    def text(self):
        """The judged call: all that was sent but the fixed instructions."""
        if self.provider == "typesafe":
            return json.dumps(self.body["state"], ensure_ascii=False)
        return self.body["messages"][-1]["content"]


@dataclass
class Answer:
    score: float = 0.1  # from 0 to 1, for the evaluators that `scores` lacks
    scores: dict = field(default_factory=dict)
    explanation: str = "The stand-in has spoken."
    delay: float = 0
    fault: str | None = None
    retry_after: float | str | None = None
    input_tokens: int = 1000  # cached ones included
    cached_tokens: int = 0
    output_tokens: int = 100
    text: str | None = None  # a chat model's whole message
    raw: tuple | None = None  # status, body and optionally headers, sent as they are


def _verdicts(asked, answer):
    verdicts = {}
    for name in asked.evaluators:
        score = answer.scores.get(name, answer.score)
        if asked.provider != "typesafe":
            kinds = asked.schema["properties"][name]["properties"]["classification"]["enum"]
            verdict = {
                "explanation": answer.explanation,
                "classification": kinds[score > 0.5],
                "score": score,
            }
        elif levels := asked.body["questions"][name].get("criteria"):
            level = score * (len(levels) - 1)
            verdict = {
                "type": "score",
                "confidence": 0.8,
                "legend": dict(enumerate(levels)),
                "probabilities": {at: max(0, 1 - abs(level - at)) for at in range(len(levels))},
                "score": level,
            }
        else:
            verdict = {"type": "noul", "noul": score}
        verdicts[name] = verdict
    if answer.fault in ("partial", "out_of_range", "not_a_number", "unknown_category"):
        last = verdicts.popitem()[1] if answer.fault == "partial" else verdicts[asked.evaluators[-1]]
        number, kind = list(last)[-1], "type" if "type" in last else "classification"
        spoilt = {
            "out_of_range": {number: 17},
            "not_a_number": {number: "low"},
            "unknown_category": {kind: "odd"},
        }
        last.update(spoilt.get(answer.fault, {}))
    return verdicts


def _chat_text(asked, answer):
    if answer.text is not None:
        return answer.text
    # A cut-off or filtered reply keeps its valid JSON, so that only its stop reason gives it away.
    return {"malformed": "I would say it is fine.", "empty": ""}.get(answer.fault, json.dumps(_verdicts(asked, answer)))


def _openai(asked, answer):
    message = {"role": "assistant", "content": _chat_text(asked, answer), "refusal": None}
    if answer.fault == "refused":
        message |= {"content": None, "refusal": "I cannot help with that."}
    finish = {"cut_off": "length", "filtered": "content_filter"}.get(answer.fault, "stop")
    return {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "created": 1,
        "model": asked.body["model"],
        "choices": [{"index": 0, "finish_reason": finish, "message": message}],
        "usage": {
            "prompt_tokens": answer.input_tokens,
            "completion_tokens": answer.output_tokens,
            "total_tokens": answer.input_tokens + answer.output_tokens,
            "prompt_tokens_details": {"cached_tokens": answer.cached_tokens},
        },
    }


def _anthropic(asked, answer):
    stop = {"cut_off": "max_tokens", "filtered": "refusal", "refused": "refusal"}.get(answer.fault, "end_turn")
    return {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "model": asked.body.get("model", "claude-haiku-5-5"),
        "content": [
            {"type": "thinking", "thinking": "Let me see.", "signature": "c2ln"},
            {"type": "text", "text": _chat_text(asked, answer)},
        ],
        "stop_reason": stop,
        "usage": {
            "input_tokens": answer.input_tokens - answer.cached_tokens,
            "cache_read_input_tokens": answer.cached_tokens,
            "cache_creation_input_tokens": 0,
            "output_tokens": answer.output_tokens,
        },
    }


def _typesafe(asked, answer):
    # Jev has no stop reason: all that can go wrong is that answers are missing.
    spoilt = {"malformed": "none", "refused": {}, "cut_off": {}, "filtered": {}, "empty": {}}
    return {
        "model": "jev-1.13.0",
        "answers": spoilt.get(answer.fault, _verdicts(asked, answer)),
        "usage": {"input_tokens": answer.input_tokens, "output_tokens": answer.output_tokens},
    }


def _error(provider, status, code, kind, message):
    if provider == "anthropic":
        body = {"type": "error", "error": {"type": kind, "message": message}}
    elif provider == "typesafe":
        body = {"detail": {"error_type": str(code).replace("context_length", "max_tokens"), "message": message}}
    else:
        body = {"error": {"message": message, "type": kind, "param": None, "code": code}}
    return web.json_response(body, status=status)


_ROUTES = {
    "/v1/chat/completions": ("openai", _openai),
    "/openai/deployments/{name}/chat/completions": ("azure", _openai),
    "/v1/messages": ("anthropic", _anthropic),
    "/anthropic/v1/messages": ("anthropic", _anthropic),
    "/openai/v1/chat/completions": ("openai", _openai),
    "/model/{model}/invoke": ("anthropic", _anthropic),
    "/v1/projects/{project}/locations/{region}/publishers/anthropic/models/{model}": ("anthropic", _anthropic),
    "/v1/projects/{project}/locations/{region}/endpoints/openapi/chat/completions": ("openai", _openai),
    "/v1/systemone": ("typesafe", _typesafe),
}


class JudgeServer:
    def __init__(self, script=None, *, key=KEY, port=0, ssl_context=None):
        """With `key=None`, any key or none is accepted."""
        self.script = script
        self.key = key
        self.port = port
        self.requests = []
        self.in_flight = self.most_in_flight = 0
        self._ssl_context = ssl_context
        self._runner = None

    @property
    def url(self):
        """The base for Azure, Anthropic and TypeSafe. OpenAI's is this and `/v1`."""
        return f"{'https' if self._ssl_context else 'http'}://127.0.0.1:{self.port}"

    def settings(self, provider="openai", **more):
        section = {"provider": provider, "base_url": self.url + ("/v1" if provider == "openai" else "")}
        if self.key:
            section["api_key"] = self.key
        if provider == "azure":
            section["model"] = "gpt-6-luna"
        return section | more

    def __enter__(self):
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def start(self):
        asyncio.run_coroutine_threadsafe(self._start(), self._loop).result()

    def stop(self):
        """Closes the port and drops every connection."""
        if self._runner:
            asyncio.run_coroutine_threadsafe(self._stop(), self._loop).result()
            self._runner = None

    async def _start(self):
        app = web.Application(client_max_size=2**26)
        app.add_routes([web.post(path, self._handle) for path in _ROUTES])
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.01, handler_cancellation=True)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self.port, backlog=2048, ssl_context=self._ssl_context).start()
        self.port = self._runner.addresses[0][1]

    async def _stop(self):
        for site in self._runner.sites:
            await site.stop()
        await asyncio.sleep(0.01)  # lets connections that were just accepted show up
        for connection in self._runner.server.connections:
            if connection.transport:
                connection.transport.abort()
        await self._runner.cleanup()

    async def _handle(self, request):
        provider, render = _ROUTES[request.match_info.route.resource.canonical]
        raw = await request.read()
        headers = {name.lower(): value for name, value in request.headers.items()}
        asked = Asked(provider, request.path_qs, headers, json.loads(raw), raw)
        self.requests.append(asked)
        self.in_flight += 1
        self.most_in_flight = max(self.most_in_flight, self.in_flight)
        try:
            response = self._refusal(asked)
            if response is None:
                response = await self._answer(request, asked, render)
        finally:
            self.in_flight -= 1
        asked.status = response.status
        return response

    def _refusal(self, asked):
        header = "api-key" if asked.provider == "azure" else "authorization"
        if self.key and asked.headers.get(header) != ("Bearer " if header == "authorization" else "") + self.key:
            return _error(asked.provider, *ERRORS["bad_key"])
        if problem := next(REFUSALS[asked.provider](asked), None):
            return _error(asked.provider, 400, "unsupported_parameter", "invalid_request_error", problem)
        return None

    async def _answer(self, request, asked, render):
        answer = (self.script and self.script(asked)) or Answer()
        await asyncio.sleep(3600 if answer.fault == "hang" else answer.delay)
        if answer.fault == "reset":
            request.transport.abort()
            response = web.Response(status=500)
        elif answer.raw:
            status, body, *headers = answer.raw
            body = body if isinstance(body, bytes) else json.dumps(body).encode()
            response = web.Response(status=status, body=body, headers=headers[0] if headers else None)
        elif answer.fault in ERRORS:
            response = _error(asked.provider, *ERRORS[answer.fault])
        elif answer.fault == "error_inside":
            response = web.json_response({"error": {"code": 502, "message": "Provider returned error"}})
        elif answer.fault == "not_json":
            response = web.Response(text="<html>It works!</html>")
        else:
            assert answer.fault in (None, *BAD_REPLIES), f"no such fault: {answer.fault}"
            response = web.json_response(render(asked, answer))
        if answer.retry_after is not None:
            response.headers["retry-after"] = str(answer.retry_after)
        return response
