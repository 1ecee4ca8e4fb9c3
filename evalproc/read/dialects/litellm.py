"""LiteLLM, which follows the conventions but keeps a reply's tool calls apart."""

from evalproc.read.dialects.base import Dialect, Span
from evalproc.read.dialects.openllmetry import read_functions
from evalproc.read.messages.draft import Draft
from evalproc.read.messages.events import read_messages
from evalproc.read.messages.shapes import dig, tool_calls


def _read(draft: Draft, span: Span) -> None:
    read_messages(draft, span)
    read_functions(draft, span)
    if draft.messages and not draft.calls and "gen_ai.completion.0.function_call.name" in span:
        draft.calls = tool_calls([dig(item, "function_call") for item in span.indexed("gen_ai.completion")])


DIALECT = Dialect(marks=("litellm.call_id",), read=_read, facts={"cost": ("gen_ai.cost.total_cost",)})
