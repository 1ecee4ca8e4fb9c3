"""OpenAI's chat completions, which Azure OpenAI and most self-hosted servers speak too."""

import re
from typing import Annotated, Any
from urllib.parse import quote, urlencode, urlsplit

import msgspec
from msgspec import Meta, Struct

from evalproc.config.judges import JudgeSettings
from evalproc.evaluators import prompt
from evalproc.judges.limits import fitting
from evalproc.judges.protocol import JobFault, Reply, Usage
from evalproc.judges.providers import chat, table
from evalproc.judges.providers.chat import Tokens
from evalproc.model import Job

_REASONING_MODEL = re.compile(r"(?:.*/)?(?:gpt-[5-9]|o\d)")
_PAYS_FOR_CACHE_WRITES = re.compile(r"gpt-(?:5\.[6-9]|[6-9])")
_HOSTED_MODEL = re.compile("gpt|claude|gemini")
_ROOM_TO_REASON = 8192
_WINDOWS = {2**power - less for power in range(10, 18) for less in (0, 1)}


class _Details(Struct, frozen=True):
    cached_tokens: Tokens = None
    cache_write_tokens: Tokens = None


class _Usage(Struct, frozen=True):
    prompt_tokens: Tokens = None
    completion_tokens: Tokens = None
    prompt_tokens_details: _Details | None = None


class _Message(Struct, frozen=True):
    content: str | None = None
    refusal: str | None = None


class _Choice(Struct):
    message: _Message = _Message()
    finish_reason: str | None = None


class _Completion(Struct):
    choices: Annotated[list[_Choice], Meta(min_length=1)]
    model: str | None = None
    usage: _Usage | None = None


_DECODER = msgspec.json.Decoder(_Completion)


def _url(judge: JudgeSettings) -> str:
    base = urlsplit(table.address(judge))
    if judge.provider == "azure" and "/openai/v1" not in base.path:
        base = base._replace(query=base.query or urlencode({"api-version": judge.api_version}))
        if "/deployments/" not in base.path:
            deployment = f"/openai/deployments/{quote(judge.model, safe='')}"
            base = urlsplit(chat.join_url(base.geturl(), deployment))
    elif table.is_at_home(judge):
        base = base._replace(path=base.path or "/v1")
    return chat.join_url(base.geturl(), "/chat/completions")


def _overflowed(job: Job, usage: Usage, is_cut_off: bool) -> bool:
    """Whether a 200 hides an overlong prompt. The sign is a count that fills a usual window exactly."""
    if is_cut_off and usage.input_tokens + usage.output_tokens in _WINDOWS:
        return True  # llama.cpp stops the reply there
    # Ollama drops part of the prompt.
    return usage.input_tokens in _WINDOWS and fitting.likely_tokens(job) > 1.2 * usage.input_tokens


class Api:
    def __init__(self, judge: JudgeSettings) -> None:
        self.url = _url(judge)
        self._judge = judge
        at_home = table.is_at_home(judge)
        # An Azure deployment's name need not tell its model.
        reasons = bool(_REASONING_MODEL.match(judge.model)) or (
            judge.provider == "azure" and not judge.model.startswith("gpt-")
        )
        self._self_hosted = not (at_home or reasons or _HOSTED_MODEL.search(judge.model))
        self._may_reason = reasons or judge.reasoning_effort is not None
        self._cap = "max_completion_tokens" if reasons or at_home else "max_tokens"
        self._has_schemas = True
        # Small models repeat themselves until they are cut off, unless the schema bounds their text.
        # Hosted ones do not, and some refuse the bound.
        self._bounds_text = self._self_hosted
        self._optional: dict[str, Any] = {}
        effort = judge.reasoning_effort or ("none" if reasons else None)
        if effort:
            self._optional["reasoning_effort"] = effort
        if effort in ("none", None):
            self._optional["temperature"] = 0
        if at_home and _PAYS_FOR_CACHE_WRITES.match(judge.model):
            # By default the whole prompt is written to the cache, at 1.25 times the price, and never read.
            self._optional["prompt_cache_options"] = {"mode": "explicit"}

    def headers(self, key: str) -> dict[str, str]:
        if not key:
            return {}
        return {"api-key": key} if self._judge.provider == "azure" else {"authorization": f"Bearer {key}"}

    def request(self, job: Job) -> dict[str, Any]:
        system: Any = prompt.instructions(job.evaluators)
        if "prompt_cache_options" in self._optional:
            system = [{"type": "text", "text": system, "prompt_cache_breakpoint": {"mode": "explicit"}}]
        reply_format: dict[str, Any] = {"type": "json_object"}
        if self._has_schemas:
            strict = {
                "name": "verdicts",
                "strict": True,
                "schema": chat.schema(job.evaluators, self._bounds_text),
            }
            reply_format = {"type": "json_schema", "json_schema": strict}
        reasons = self._may_reason and self._optional.get("reasoning_effort") != "none"
        room = 512 + 128 * len(job.evaluators) + _ROOM_TO_REASON * reasons
        return {
            "model": self._judge.model,
            "messages": [
                {"role": "system", "content": system},
                {"role": "user", "content": prompt.fenced(job)},
            ],
            "response_format": reply_format,
            self._cap: self._judge.max_output_tokens or room,
            **self._optional,
        }

    def adapt(self, request: dict[str, Any], complaint: str) -> bool:
        schema = bytes(request["response_format"].get("json_schema", {}).get("schema", b""))
        if "prompt_cache_options" in request and "prompt_cache" in complaint:
            self._optional.pop("prompt_cache_options", None)
        elif "temperature" in request and "temperature" in complaint:
            self._optional.pop("temperature", None)
        elif "reasoning_effort" in request and "reasoning" in complaint and not self._judge.reasoning_effort:
            self._optional.pop("reasoning_effort", None)
        elif "max_tokens" in request and "max_completion_tokens" in complaint:
            self._cap = "max_completion_tokens"
        elif b"maxLength" in schema and re.search("schema|maxlength", complaint):
            self._bounds_text = False
        elif schema and re.search("json_schema|response_format", complaint):
            self._has_schemas = False
        else:
            return False
        return True

    def reply(self, job: Job, body: bytes) -> Reply:
        completion = chat.decode(_DECODER, body)
        counts = completion.usage or _Usage()
        cached = counts.prompt_tokens_details or _Details()
        usage = Usage(
            counts.prompt_tokens or 0,
            counts.completion_tokens or 0,
            cached.cached_tokens or 0,
            cached.cache_write_tokens or 0,
        )
        choice = completion.choices[0]
        if choice.finish_reason == "content_filter":
            raise JobFault("content_filtered", "the provider filtered the reply", retry=False, usage=usage)
        if choice.message.refusal:
            raise chat.refused(usage)
        is_cut_off = choice.finish_reason == "length"
        if self._self_hosted and _overflowed(job, usage, is_cut_off):
            raise JobFault("input_too_long", "the server's window is full", retry=False, usage=usage)
        if is_cut_off:
            raise chat.cut_off(usage)
        return Reply(chat.scores(job, choice.message.content or "", usage), completion.model or "", usage)
