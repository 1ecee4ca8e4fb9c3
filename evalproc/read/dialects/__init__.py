"""Every dialect, and what marks a span or a log record as worth reading."""

from evalproc.read.dialects import (
    adk,
    conventions,
    genkit,
    haystack,
    langfuse,
    langsmith,
    litellm,
    logfire,
    mastra,
    mlflow,
    openinference,
    openlit,
    openllmetry,
    pipecat,
    span_events,
    spring,
    vercel,
)
from evalproc.read.messages.events import EVENT_NAMES

# Libraries that name their spans' kinds come first: what they write under `gen_ai.*` can mislead.
DIALECTS = (
    openinference.DIALECT,
    langfuse.DIALECT,
    langsmith.DIALECT,
    mlflow.DIALECT,
    vercel.DIALECT,
    logfire.DIALECT,
    litellm.DIALECT,
    genkit.DIALECT,
    haystack.DIALECT,
    mastra.DIALECT,
    spring.TOOLS,
    conventions.DIALECT,
    openllmetry.DIALECT,
    span_events.DIALECT,
    spring.DIALECT,
    pipecat.DIALECT,
    openlit.DIALECT,
    adk.DIALECT,
)

# A Collector filter must pass the spans that have one of these attributes, and the log records whose
# event name, or `event.name` attribute, is one of these, or whose scope starts with LOG_SCOPE.
SPAN_MARKS = frozenset(mark for dialect in DIALECTS for mark in dialect.marks)
LOG_EVENT_NAMES = EVENT_NAMES
LOG_SCOPE = spring.LOG_SCOPE
