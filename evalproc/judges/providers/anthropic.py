"""Anthropic's Messages API, at its own address and on the clouds."""

from typing import Any

import msgspec
from msgspec import Struct

from evalproc.config.judges import JudgeSettings
from evalproc.evaluators import prompt
from evalproc.judges.protocol import JobFault, Reply, Usage
from evalproc.judges.providers import chat, table, verdicts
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
    thinking: str = ""


class _Message(Struct):
    content: list[_Block]
    model: str = ""
    stop_reason: str | None = None
    usage: _Usage = _Usage()


_DECODER = msgspec.json.Decoder(_Message)


class Messages(chat.WireFormat):
    def __init__(self, judge: JudgeSettings) -> None:
        self.url = chat.join_url(table.address(judge), table.path(judge))
        self._judge = judge
        self._effort = {"effort": judge.reasoning_effort} if judge.reasoning_effort else {}
        self._has_schemas = True
        names_the_model = "{model}" in table.listing(judge).path
        self.headers = {} if names_the_model else {"anthropic-version": _VERSION}
        self._opening = {"anthropic_version": _VERSION} if names_the_model else {"model": judge.model}

    def request(self, job: Job, stretch: int = 1) -> dict[str, Any]:
        instructions = prompt.instructions(job.evaluators)
        room = chat.stretched(_ROOM_TO_THINK + 128 * len(job.evaluators), stretch)
        output: dict[str, Any] = dict(self._effort)
        if self._has_schemas:
            output["format"] = {"type": "json_schema", "schema": chat.schema(job.evaluators)}
        return {
            **self._opening,
            "max_tokens": self._judge.max_output_tokens or room,
            "system": [{"type": "text", "text": instructions, "cache_control": {"type": "ephemeral"}}],
            "messages": [{"role": "user", "content": prompt.fenced(job)}],
            **({"output_config": output} if output else {}),
        }

    def adapt(self, request: dict[str, Any], complaint: str) -> bool:
        if "effort" in complaint or not (chat.SCHEMA_WORDS.search(complaint) and self.without_schema(request)):
            return False
        self.drop_schema()
        return True

    def without_schema(self, request: dict[str, Any]) -> dict[str, Any] | None:
        if "format" not in request.get("output_config", ()):
            return None
        rest = {name: value for name, value in request.items() if name != "output_config"}
        return rest | ({"output_config": self._effort} if self._effort else {})

    def drop_schema(self) -> None:
        self._has_schemas = False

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
        text = text.strip() or "".join([block.thinking for block in message.content])
        return Reply(verdicts.scores(job, text, usage), message.model, usage)
