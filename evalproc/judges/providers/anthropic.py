"""Anthropic's Messages API."""

from typing import Any

import msgspec
from msgspec import Struct

from evalproc.config.judges import JudgeSettings
from evalproc.evaluators import prompt
from evalproc.judges.protocol import JobFault, Reply, Usage
from evalproc.judges.providers import chat, table
from evalproc.judges.providers.chat import Tokens
from evalproc.model import Job

_VERSION = "2026-10-21"
_ROOM_TO_THINK = 4096  # whether a model thinks unasked varies, and thinking counts as output


class _Usage(Struct, frozen=True):
    input_tokens: Tokens = None  # without the two below
    cache_read_input_tokens: Tokens = None
    cache_creation_input_tokens: Tokens = None
    output_tokens: Tokens = None


class _Block(Struct):
    type: str
    text: str = ""


class _Message(Struct):
    content: list[_Block]
    model: str = ""
    stop_reason: str | None = None
    usage: _Usage = _Usage()


_DECODER = msgspec.json.Decoder(_Message)


class Api:
    def __init__(self, judge: JudgeSettings) -> None:
        self.url = chat.join_url(table.address(judge), "/v1/messages")
        self._judge = judge
        self._effort = {"effort": judge.reasoning_effort} if judge.reasoning_effort else {}

    def headers(self, key: str) -> dict[str, str]:
        # Anthropic's client sends a bearer token. Gateways may know only the older header.
        credentials = {"authorization": f"Bearer {key}", "x-api-key": key} if key else {}
        return {"anthropic-version": _VERSION, **credentials}

    def request(self, job: Job) -> dict[str, Any]:
        instructions = prompt.instructions(job.evaluators)
        reply_format = {"type": "json_schema", "schema": chat.schema(job.evaluators)}
        return {
            "model": self._judge.model,
            "max_tokens": self._judge.max_output_tokens or _ROOM_TO_THINK + 128 * len(job.evaluators),
            "system": [{"type": "text", "text": instructions, "cache_control": {"type": "ephemeral"}}],
            "messages": [{"role": "user", "content": prompt.fenced(job)}],
            "output_config": {"format": reply_format, **self._effort},
        }

    def adapt(self, request: dict[str, Any], complaint: str) -> bool:
        return False

    def reply(self, job: Job, body: bytes) -> Reply:
        message = chat.decode(_DECODER, body)
        counts = message.usage
        read, written = counts.cache_read_input_tokens or 0, counts.cache_creation_input_tokens or 0
        usage = Usage((counts.input_tokens or 0) + read + written, counts.output_tokens or 0, read, written)
        match message.stop_reason:
            case "refusal":
                raise chat.refused(usage)
            case "max_tokens":
                raise chat.cut_off(usage)
            case "model_context_window_exceeded":
                raise JobFault("input_too_long", "no room was left for the reply", retry=False, usage=usage)
            case "schema_enforcement_failed":
                raise JobFault("invalid_reply", "the reply broke the schema", retry=True, usage=usage)
        text = "".join([block.text for block in message.content if block.type == "text"])
        return Reply(chat.scores(job, text, usage), message.model, usage)
