"""The bodies of the API's requests and replies. The OpenAPI document is made from them."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from evalproc.emit.feedback import SpanId, TraceId
from evalproc.model import Skip

DEFAULT_TIMEOUT = 20.0

_Scalar = str | int | float | bool | None
_Name = Annotated[str, Meta(max_length=1000)]
_Values = Annotated[list[_Scalar], Meta(max_length=1000)]
_Fields = Annotated[
    dict[_Name, _Scalar | _Values | Annotated[dict[_Name, _Scalar | _Values], Meta(max_length=200)]],
    Meta(
        max_length=200,
        description="The call's fields, named as in a rule's `match`.",
        examples=[{"service": "support-bot", "attributes.app.tier": "gold"}],
    ),
]
_Record = Annotated[dict[str, Any], Meta(extra_json_schema={"$ref": "#/components/schemas/Record"})]


class EvaluateRequest(Struct, forbid_unknown_fields=True):
    """One answer to judge, as `text`, `answer` or `response`; or a chat, as `messages`."""

    text: str | None = None
    answer: str | None = None
    response: str | None = None
    prompt: str | None = None
    messages: Annotated[
        Annotated[list[dict[str, Any]], Meta(max_length=10_000)] | None,
        Meta(description="A chat with its tool calls. It is also judged as a run or a conversation."),
    ] = None
    expected: Annotated[str | None, Meta(description="The reference answer.")] = None
    contexts: Annotated[Annotated[list[str], Meta(max_length=1000)] | str | None, Meta(description="Ground truth.")] = (
        None
    )
    evaluators: Annotated[
        Annotated[list[_Name], Meta(max_length=100)] | _Name | None,
        Meta(description="By default those of the rules that match, or else the enabled ones."),
    ] = None
    judge: Annotated[_Name | None, Meta(description="A judge of the config, for every evaluator.")] = None
    fields: _Fields = {}
    trace_id: TraceId | None = None
    span_id: SpanId | None = None
    response_id: _Name | None = None
    timeout: Annotated[float, Meta(gt=0, le=120, description="Seconds to wait for the judges.")] = DEFAULT_TIMEOUT


class EvaluateReply(Struct):
    """A record for each evaluator."""

    passed: Annotated[
        bool | None, Meta(description="Whether every score passes, shadows aside; null if there is none.")
    ]
    results: list[_Record]
    recorded: Annotated[bool, Meta(description="Whether the records were accepted downstream. It takes span ids.")]


class MatchRequest(Struct, forbid_unknown_fields=True):
    """A call, a run or a conversation to try the rules on."""

    fields: _Fields
    target: Literal["run", "conversation"] | None = None


class MatchReply(Struct):
    """What the service would do with such a call, sampling aside."""

    rules: list[str]
    evaluators: list[str]
    judges: list[str]
    contexts: list[str]
    context_texts: Annotated[dict[str, str], Meta(description="By name, masked as the judge gets them.")]
    missing_contexts: list[str]
    contexts_without_file: Annotated[dict[str, str], Meta(description="For a `dir` context, what was looked for.")]
    estimated_tokens: int
    unmatched: Annotated[dict[str, str], Meta(description="For up to 20 other rules, the condition that failed.")]
    skipped: Skip | None
    advice: str | None


class FeedbackReply(Struct):
    """The record, which was accepted downstream."""

    result: _Record


class Problem(Struct, omit_defaults=True):
    """Why a request was not carried out."""

    message: str
    results: Annotated[list[_Record], Meta(description="When a judge failed: every evaluator's record.")] = []
