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
    """A trace is complete this long after its root span and its latest span, and a call after its latest piece."""
    run_idle: Seconds = 120
    """A trace whose root span does not come is judged after this much silence."""
    conversation_idle: Seconds = 600
    """A conversation is judged this long after its latest run."""
    keep: Seconds = 300
    """How long log records, documents and root spans wait for a call, and a finished trace for late spans."""
    conversation_keep: Seconds = 6 * 3600
    """A conversation that resumes within this time of its verdict is judged again with its earlier turns."""
    max_spans: int = Field(10_000, ge=1)
    """A trace with more spans is judged as it is, and its run is marked incomplete."""
    max_run_age: Seconds = 3600
    """So is a trace that is still open this long after its first call came."""
    max_turns: int = Field(200, ge=1)
    """A conversation with more runs is judged as it is and marked incomplete. Its later turns are judged apart."""
    max_conversation_age: Seconds = 24 * 3600
    """So is a conversation that is open this long after its first run came."""
    max_size: ByteSize = ByteSize(64 * 2**20)
    """A receiver's memory for each of: pieces of calls, traces, sessions. Past it, the oldest stop waiting."""
