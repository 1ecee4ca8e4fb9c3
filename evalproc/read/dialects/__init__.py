"""Every dialect, and what marks a span or a log record as worth reading."""

from evalproc.read.dialects import (
    adk,
    conventions,
    langfuse,
    langsmith,
    litellm,
    logfire,
    mlflow,
    openinference,
    openlit,
    openllmetry,
    span_events,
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
    conventions.DIALECT,
    openllmetry.DIALECT,
    span_events.DIALECT,
    openlit.DIALECT,
    adk.DIALECT,
)

# A Collector filter must pass the spans that have one of these attributes, and the log records whose
# event name, or `event.name` attribute, is one of these.
SPAN_MARKS = frozenset(mark for dialect in DIALECTS for mark in dialect.marks)
LOG_EVENT_NAMES = EVENT_NAMES
