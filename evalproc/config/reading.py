"""Settings for reading spans and joining their pieces."""

from typing import Annotated

from pydantic import AfterValidator, ByteSize, Field

from evalproc.config.base import Seconds, Section

# Rules write `attributes.KEY`, so people write that here too.
AttributeKey = Annotated[str, Field(min_length=1), AfterValidator(lambda key: key.removeprefix("attributes."))]


class SpanMapping(Section):
    prompt: AttributeKey
    """The attribute that holds the prompt."""
    answer: AttributeKey
    """The attribute that holds the answer. A span that has it is a model call."""
    context: AttributeKey | None = None
    """The attribute that holds the passages which the answer should rest on."""
    system_prompt: AttributeKey | None = None
    """The attribute that holds the system prompt."""
    model: AttributeKey | None = None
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
