"""Settings for reading spans and joining their pieces."""

from pydantic import ByteSize

from evalproc.config.base import Seconds, Section


class SpanMapping(Section):
    prompt: str
    """The attribute that holds the prompt."""
    answer: str
    """The attribute that holds the answer. A span that has it is a model call."""
    context: str | None = None
    """The attribute that holds the passages which the answer should rest on."""
    system_prompt: str | None = None
    """The attribute that holds the system prompt."""
    model: str | None = None
    """The attribute that holds the model's name."""


class JoinSettings(Section):
    wait: Seconds = 15
    """How long a call waits for its log records or retrieval spans."""
    settle: Seconds = 1
    """How long a call that looks complete waits for further pieces."""
    keep: Seconds = 300
    """How long log records and documents wait for their call, which ends only when the model has answered."""
    max_size: ByteSize = ByteSize(64 * 2**20)
    """The most that one receiver holds. Past it, the oldest pieces stop waiting."""
