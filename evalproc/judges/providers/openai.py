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
from evalproc.judges.providers import chat, table, verdicts
from evalproc.judges.providers.chat import Tokens
from evalproc.model import Job

_REASONING_MODEL = re.compile(r"(?:.*/|openai\.)?(?:gpt-[5-9]|o\d)")
_FREE_CACHE_WRITES = re.compile(r"o\d|gpt-(?:[1-4]|5(?!\.[6-9]|\.\d\d)|oss)")
_OVER_A_LIMIT = re.compile(r"too large|at most|less than|exceed")
_OTHER_CAP = {"max_tokens": "max_completion_tokens", "max_completion_tokens": "max_tokens"}
_HOSTED_MODEL = re.compile("gpt|claude|gemini")
_ROOM_TO_REASON = 8192
_LEAST_CACHED = 3072  # characters; under 1,024 tokens nothing is cached
_WINDOWS = {2**power - less for power in range(10, 18) for less in (0, 1)}


class _Details(Struct, frozen=True):
    cached_tokens: Tokens = None
    cache_write_tokens: Tokens = None


class _Usage(Struct, frozen=True):
    prompt_tokens: Tokens = None
    completion_tokens: Tokens = None
    total_tokens: Tokens = None
    prompt_tokens_details: _Details | None = None


class _Part(Struct, frozen=True):
    type: str = "text"
    text: str | None = None


class _Message(Struct, frozen=True):
    content: str | list[_Part | str] | None = None
    refusal: str | None = None
    reasoning_content: Any = None
    reasoning: Any = None

    def text(self) -> str:
        content = self.content or ""
        if not isinstance(content, str):
            parts = [_Part(text=part) if isinstance(part, str) else part for part in content]
            content = "".join([part.text or "" for part in parts if part.type in ("text", "output_text")])
        if content and not content.isspace():
            return content
        # A server that misses the end of the thinking files the whole reply under it.
        return next((each for each in (self.reasoning_content, self.reasoning) if each and isinstance(each, str)), "")


class _Choice(Struct):
    message: _Message = _Message()
    finish_reason: str | None = None


class _Completion(Struct):
    choices: Annotated[list[_Choice], Meta(min_length=1)]
    model: str | None = None
    usage: _Usage | None = None


_DECODER = msgspec.json.Decoder(_Completion)


def _overflowed(job: Job, usage: Usage, is_cut_off: bool) -> bool:
    """Whether a 200 hides an overlong prompt. The sign is a count that fills a usual window exactly."""
    if is_cut_off and usage.input_tokens + usage.output_tokens in _WINDOWS:
        return True  # llama.cpp stops the reply there
    # Ollama drops part of the prompt.
    return usage.input_tokens in _WINDOWS and fitting.likely_tokens(job) > 1.2 * usage.input_tokens


class ChatCompletions(chat.WireFormat):
    def __init__(self, judge: JudgeSettings) -> None:
        self.url = self._url(judge)
        self.headers = {}
        self._judge = judge
        self._model = judge.model
        at_openai = judge.provider == "openai" and table.is_at_home(judge)
        at_azure = judge.provider == "azure" or ".azure." in urlsplit(self.url).netloc
        # An Azure deployment's name need not tell its model.
        reasons = bool(_REASONING_MODEL.match(judge.model)) or (
            judge.provider == "azure" and not judge.model.startswith("gpt-")
        )
        self._self_hosted = not (table.is_at_home(judge) or reasons or _HOSTED_MODEL.search(judge.model))
        # Gemini thinks unasked.
        self._may_reason = reasons or judge.reasoning_effort is not None or "gemini" in judge.model
        self._cap = "max_completion_tokens" if reasons or at_openai else "max_tokens"
        self._format: str | None = "json_schema"
        # Small models repeat themselves until they are cut off, unless the schema bounds their text.
        # Hosted ones do not, and some refuse the bound.
        self._bounds_text = self._self_hosted
        self._optional: dict[str, Any] = {}
        effort = judge.reasoning_effort or ("none" if reasons else None)
        if effort:
            self._optional["reasoning_effort"] = effort
        if effort in ("none", None):
            self._optional["temperature"] = 0
        if (at_openai or at_azure) and reasons and not _FREE_CACHE_WRITES.match(judge.model):
            # By default the whole prompt is written to the cache, at 1.25 times the price, and never read.
            self._optional["prompt_cache_options"] = {"mode": "explicit"}

    def _url(self, judge: JudgeSettings) -> str:
        base = urlsplit(table.address(judge))
        if judge.provider == "openai" and table.is_at_home(judge):
            base = base._replace(path=base.path or "/v1")
        return chat.join_url(base.geturl(), table.path(judge))

    def request(self, job: Job, stretch: int = 1) -> dict[str, Any]:
        system: Any = prompt.instructions(job.evaluators)
        if "prompt_cache_options" in self._optional and len(system) >= _LEAST_CACHED:
            system = [{"type": "text", "text": system, "prompt_cache_breakpoint": {"mode": "explicit"}}]
        reasons = self._may_reason and self._optional.get("reasoning_effort") != "none"
        room = chat.stretched(512 + 128 * len(job.evaluators) + _ROOM_TO_REASON * reasons, stretch)
        request = {
            "model": self._model,
            "messages": [
                {"role": "system", "content": system},
                {"role": "user", "content": prompt.fenced(job)},
            ],
            self._cap: self._judge.max_output_tokens or room,
            **self._optional,
        }
        if self._format == "json_schema":
            strict = {"name": "verdicts", "strict": True, "schema": chat.schema(job.evaluators, self._bounds_text)}
            request["response_format"] = {"type": "json_schema", "json_schema": strict}
        elif self._format:
            request["response_format"] = {"type": self._format}
        return request

    def adapt(self, request: dict[str, Any], complaint: str) -> bool:
        schema = bytes(request.get("response_format", {}).get("json_schema", {}).get("schema", b""))
        if "prompt_cache_options" in request and "prompt_cache" in complaint:
            self._optional.pop("prompt_cache_options", None)
        elif "temperature" in request and "temperature" in complaint:
            self._optional.pop("temperature", None)
        elif "reasoning_effort" in request and "reasoning" in complaint and not self._judge.reasoning_effort:
            self._optional.pop("reasoning_effort", None)
        elif "max_completion_tokens" in complaint and not _OVER_A_LIMIT.search(complaint):
            self._cap = next(other for cap, other in _OTHER_CAP.items() if cap in request)
        elif b"maxLength" in schema and re.search("schema|maxlength", complaint):
            self._bounds_text = False
        elif "response_format" in request and chat.SCHEMA_WORDS.search(complaint):
            self._format = self._format and ("json_object" if schema else None)
        else:
            return False
        return True

    def without_schema(self, request: dict[str, Any]) -> dict[str, Any] | None:
        rest = dict(request)
        return rest if rest.pop("response_format", None) else None

    def drop_schema(self) -> None:
        self._format = None

    def reply(self, job: Job, body: bytes) -> Reply:
        completion = chat.decode(_DECODER, body)
        counts = completion.usage or _Usage()
        cached = counts.prompt_tokens_details or _Details()
        read = counts.prompt_tokens or 0
        # Gemini bills its thinking, and counts it only in the total.
        written = max(counts.completion_tokens or 0, (counts.total_tokens or 0) - read if read else 0)
        usage = Usage(read, written, cached.cached_tokens or 0, cached.cache_write_tokens or 0)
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
        if choice.finish_reason == "error":
            raise JobFault("invalid_reply", "the reply ended in an error", retry=True, usage=usage)
        return Reply(verdicts.scores(job, choice.message.text(), usage), completion.model or "", usage)


class AzureChatCompletions(ChatCompletions):
    def _url(self, judge: JudgeSettings) -> str:
        base = urlsplit(table.address(judge))
        if "/openai/v1" not in base.path:
            base = base._replace(query=base.query or urlencode({"api-version": judge.api_version}))
            if "/deployments/" not in base.path:
                deployment = f"/openai/deployments/{quote(judge.model, safe='')}"
                base = urlsplit(chat.join_url(base.geturl(), deployment))
        return chat.join_url(base.geturl(), table.path(judge))


class VertexChatCompletions(ChatCompletions):
    def __init__(self, judge: JudgeSettings) -> None:
        super().__init__(judge)
        self._model = judge.model if "/" in judge.model else f"google/{judge.model}"
