# mypy: disable-error-code="type-arg"
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Stored(_message.Message):
    __slots__ = ("format", "job", "call", "fragment", "retrieval", "dead_letter", "bundle", "turn", "piece")
    FORMAT_FIELD_NUMBER: _ClassVar[int]
    JOB_FIELD_NUMBER: _ClassVar[int]
    CALL_FIELD_NUMBER: _ClassVar[int]
    FRAGMENT_FIELD_NUMBER: _ClassVar[int]
    RETRIEVAL_FIELD_NUMBER: _ClassVar[int]
    DEAD_LETTER_FIELD_NUMBER: _ClassVar[int]
    BUNDLE_FIELD_NUMBER: _ClassVar[int]
    TURN_FIELD_NUMBER: _ClassVar[int]
    PIECE_FIELD_NUMBER: _ClassVar[int]
    format: int
    job: Job
    call: Call
    fragment: Fragment
    retrieval: Retrieval
    dead_letter: DeadLetter
    bundle: bytes
    turn: bytes
    piece: bytes
    def __init__(self, format: _Optional[int] = ..., job: _Optional[_Union[Job, _Mapping]] = ..., call: _Optional[_Union[Call, _Mapping]] = ..., fragment: _Optional[_Union[Fragment, _Mapping]] = ..., retrieval: _Optional[_Union[Retrieval, _Mapping]] = ..., dead_letter: _Optional[_Union[DeadLetter, _Mapping]] = ..., bundle: _Optional[bytes] = ..., turn: _Optional[bytes] = ..., piece: _Optional[bytes] = ...) -> None: ...

class Job(_message.Message):
    __slots__ = ("plan", "origin", "content", "contexts", "attributes", "replay", "outcomes", "expected", "incomplete", "turns", "counted_by", "first_trace_id")
    PLAN_FIELD_NUMBER: _ClassVar[int]
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    CONTENT_FIELD_NUMBER: _ClassVar[int]
    CONTEXTS_FIELD_NUMBER: _ClassVar[int]
    ATTRIBUTES_FIELD_NUMBER: _ClassVar[int]
    REPLAY_FIELD_NUMBER: _ClassVar[int]
    OUTCOMES_FIELD_NUMBER: _ClassVar[int]
    EXPECTED_FIELD_NUMBER: _ClassVar[int]
    INCOMPLETE_FIELD_NUMBER: _ClassVar[int]
    TURNS_FIELD_NUMBER: _ClassVar[int]
    COUNTED_BY_FIELD_NUMBER: _ClassVar[int]
    FIRST_TRACE_ID_FIELD_NUMBER: _ClassVar[int]
    plan: bytes
    origin: Origin
    content: Content
    contexts: _containers.RepeatedCompositeFieldContainer[Context]
    attributes: bytes
    replay: bool
    outcomes: _containers.RepeatedCompositeFieldContainer[Outcome]
    expected: str
    incomplete: bool
    turns: int
    counted_by: str
    first_trace_id: bytes
    def __init__(self, plan: _Optional[bytes] = ..., origin: _Optional[_Union[Origin, _Mapping]] = ..., content: _Optional[_Union[Content, _Mapping]] = ..., contexts: _Optional[_Iterable[_Union[Context, _Mapping]]] = ..., attributes: _Optional[bytes] = ..., replay: _Optional[bool] = ..., outcomes: _Optional[_Iterable[_Union[Outcome, _Mapping]]] = ..., expected: _Optional[str] = ..., incomplete: _Optional[bool] = ..., turns: _Optional[int] = ..., counted_by: _Optional[str] = ..., first_trace_id: _Optional[bytes] = ...) -> None: ...

class Plan(_message.Message):
    __slots__ = ("judge", "evaluators", "target", "source", "rules", "missing_contexts", "sample_rates", "resource")
    class SampleRatesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: float
        def __init__(self, key: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...
    JUDGE_FIELD_NUMBER: _ClassVar[int]
    EVALUATORS_FIELD_NUMBER: _ClassVar[int]
    TARGET_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    RULES_FIELD_NUMBER: _ClassVar[int]
    MISSING_CONTEXTS_FIELD_NUMBER: _ClassVar[int]
    SAMPLE_RATES_FIELD_NUMBER: _ClassVar[int]
    RESOURCE_FIELD_NUMBER: _ClassVar[int]
    judge: str
    evaluators: bytes
    target: str
    source: str
    rules: _containers.RepeatedScalarFieldContainer[str]
    missing_contexts: _containers.RepeatedScalarFieldContainer[str]
    sample_rates: _containers.ScalarMap[str, float]
    resource: _containers.RepeatedCompositeFieldContainer[Pair]
    def __init__(self, judge: _Optional[str] = ..., evaluators: _Optional[bytes] = ..., target: _Optional[str] = ..., source: _Optional[str] = ..., rules: _Optional[_Iterable[str]] = ..., missing_contexts: _Optional[_Iterable[str]] = ..., sample_rates: _Optional[_Mapping[str, float]] = ..., resource: _Optional[_Iterable[_Union[Pair, _Mapping]]] = ...) -> None: ...

class EvaluatorSet(_message.Message):
    __slots__ = ("evaluators",)
    EVALUATORS_FIELD_NUMBER: _ClassVar[int]
    evaluators: _containers.RepeatedCompositeFieldContainer[Evaluator]
    def __init__(self, evaluators: _Optional[_Iterable[_Union[Evaluator, _Mapping]]] = ...) -> None: ...

class Evaluator(_message.Message):
    __slots__ = ("id", "label", "description", "prompt", "threshold", "categories", "rubric", "needs_context", "checks", "custom", "about", "examples", "shadow", "replaces", "needs")
    ID_FIELD_NUMBER: _ClassVar[int]
    LABEL_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    PROMPT_FIELD_NUMBER: _ClassVar[int]
    THRESHOLD_FIELD_NUMBER: _ClassVar[int]
    CATEGORIES_FIELD_NUMBER: _ClassVar[int]
    RUBRIC_FIELD_NUMBER: _ClassVar[int]
    NEEDS_CONTEXT_FIELD_NUMBER: _ClassVar[int]
    CHECKS_FIELD_NUMBER: _ClassVar[int]
    CUSTOM_FIELD_NUMBER: _ClassVar[int]
    ABOUT_FIELD_NUMBER: _ClassVar[int]
    EXAMPLES_FIELD_NUMBER: _ClassVar[int]
    SHADOW_FIELD_NUMBER: _ClassVar[int]
    REPLACES_FIELD_NUMBER: _ClassVar[int]
    NEEDS_FIELD_NUMBER: _ClassVar[int]
    id: str
    label: str
    description: str
    prompt: str
    threshold: float
    categories: _containers.RepeatedCompositeFieldContainer[Pair]
    rubric: _containers.RepeatedScalarFieldContainer[str]
    needs_context: bool
    checks: _containers.RepeatedCompositeFieldContainer[Pair]
    custom: bool
    about: str
    examples: _containers.RepeatedCompositeFieldContainer[Example]
    shadow: bool
    replaces: str
    needs: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, id: _Optional[str] = ..., label: _Optional[str] = ..., description: _Optional[str] = ..., prompt: _Optional[str] = ..., threshold: _Optional[float] = ..., categories: _Optional[_Iterable[_Union[Pair, _Mapping]]] = ..., rubric: _Optional[_Iterable[str]] = ..., needs_context: _Optional[bool] = ..., checks: _Optional[_Iterable[_Union[Pair, _Mapping]]] = ..., custom: _Optional[bool] = ..., about: _Optional[str] = ..., examples: _Optional[_Iterable[_Union[Example, _Mapping]]] = ..., shadow: _Optional[bool] = ..., replaces: _Optional[str] = ..., needs: _Optional[_Iterable[str]] = ...) -> None: ...

class Example(_message.Message):
    __slots__ = ("sections", "has_problem", "note", "key")
    SECTIONS_FIELD_NUMBER: _ClassVar[int]
    HAS_PROBLEM_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    KEY_FIELD_NUMBER: _ClassVar[int]
    sections: _containers.RepeatedCompositeFieldContainer[Pair]
    has_problem: bool
    note: str
    key: str
    def __init__(self, sections: _Optional[_Iterable[_Union[Pair, _Mapping]]] = ..., has_problem: _Optional[bool] = ..., note: _Optional[str] = ..., key: _Optional[str] = ...) -> None: ...

class Pair(_message.Message):
    __slots__ = ("name", "value")
    NAME_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    name: str
    value: str
    def __init__(self, name: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...

class Origin(_message.Message):
    __slots__ = ("trace_id", "span_id", "parent_span_id", "scope", "service", "start_ns", "end_ns", "model", "response_id", "session", "entry")
    TRACE_ID_FIELD_NUMBER: _ClassVar[int]
    SPAN_ID_FIELD_NUMBER: _ClassVar[int]
    PARENT_SPAN_ID_FIELD_NUMBER: _ClassVar[int]
    SCOPE_FIELD_NUMBER: _ClassVar[int]
    SERVICE_FIELD_NUMBER: _ClassVar[int]
    START_NS_FIELD_NUMBER: _ClassVar[int]
    END_NS_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    RESPONSE_ID_FIELD_NUMBER: _ClassVar[int]
    SESSION_FIELD_NUMBER: _ClassVar[int]
    ENTRY_FIELD_NUMBER: _ClassVar[int]
    trace_id: bytes
    span_id: bytes
    parent_span_id: bytes
    scope: str
    service: str
    start_ns: int
    end_ns: int
    model: str
    response_id: str
    session: str
    entry: bool
    def __init__(self, trace_id: _Optional[bytes] = ..., span_id: _Optional[bytes] = ..., parent_span_id: _Optional[bytes] = ..., scope: _Optional[str] = ..., service: _Optional[str] = ..., start_ns: _Optional[int] = ..., end_ns: _Optional[int] = ..., model: _Optional[str] = ..., response_id: _Optional[str] = ..., session: _Optional[str] = ..., entry: _Optional[bool] = ...) -> None: ...

class Content(_message.Message):
    __slots__ = ("messages", "answer", "tool_calls", "tool_definitions", "truncated", "error")
    MESSAGES_FIELD_NUMBER: _ClassVar[int]
    ANSWER_FIELD_NUMBER: _ClassVar[int]
    TOOL_CALLS_FIELD_NUMBER: _ClassVar[int]
    TOOL_DEFINITIONS_FIELD_NUMBER: _ClassVar[int]
    TRUNCATED_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    messages: _containers.RepeatedCompositeFieldContainer[Message]
    answer: str
    tool_calls: _containers.RepeatedCompositeFieldContainer[ToolCall]
    tool_definitions: str
    truncated: bool
    error: str
    def __init__(self, messages: _Optional[_Iterable[_Union[Message, _Mapping]]] = ..., answer: _Optional[str] = ..., tool_calls: _Optional[_Iterable[_Union[ToolCall, _Mapping]]] = ..., tool_definitions: _Optional[str] = ..., truncated: _Optional[bool] = ..., error: _Optional[str] = ...) -> None: ...

class Message(_message.Message):
    __slots__ = ("role", "text", "tool_calls", "failed", "agent", "call_id")
    ROLE_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    TOOL_CALLS_FIELD_NUMBER: _ClassVar[int]
    FAILED_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    CALL_ID_FIELD_NUMBER: _ClassVar[int]
    role: str
    text: str
    tool_calls: _containers.RepeatedCompositeFieldContainer[ToolCall]
    failed: bool
    agent: str
    call_id: str
    def __init__(self, role: _Optional[str] = ..., text: _Optional[str] = ..., tool_calls: _Optional[_Iterable[_Union[ToolCall, _Mapping]]] = ..., failed: _Optional[bool] = ..., agent: _Optional[str] = ..., call_id: _Optional[str] = ...) -> None: ...

class ToolCall(_message.Message):
    __slots__ = ("name", "arguments", "id")
    NAME_FIELD_NUMBER: _ClassVar[int]
    ARGUMENTS_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    name: str
    arguments: str
    id: str
    def __init__(self, name: _Optional[str] = ..., arguments: _Optional[str] = ..., id: _Optional[str] = ...) -> None: ...

class Context(_message.Message):
    __slots__ = ("name", "text", "retrieved")
    NAME_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    RETRIEVED_FIELD_NUMBER: _ClassVar[int]
    name: str
    text: str
    retrieved: bool
    def __init__(self, name: _Optional[str] = ..., text: _Optional[str] = ..., retrieved: _Optional[bool] = ...) -> None: ...

class Outcome(_message.Message):
    __slots__ = ("evaluator", "by", "score", "not_applicable", "failure")
    class Score(_message.Message):
        __slots__ = ("value", "classification", "explanation")
        VALUE_FIELD_NUMBER: _ClassVar[int]
        CLASSIFICATION_FIELD_NUMBER: _ClassVar[int]
        EXPLANATION_FIELD_NUMBER: _ClassVar[int]
        value: float
        classification: str
        explanation: str
        def __init__(self, value: _Optional[float] = ..., classification: _Optional[str] = ..., explanation: _Optional[str] = ...) -> None: ...
    class NotApplicable(_message.Message):
        __slots__ = ("reason",)
        REASON_FIELD_NUMBER: _ClassVar[int]
        reason: str
        def __init__(self, reason: _Optional[str] = ...) -> None: ...
    class Failure(_message.Message):
        __slots__ = ("error_type", "message")
        ERROR_TYPE_FIELD_NUMBER: _ClassVar[int]
        MESSAGE_FIELD_NUMBER: _ClassVar[int]
        error_type: str
        message: str
        def __init__(self, error_type: _Optional[str] = ..., message: _Optional[str] = ...) -> None: ...
    EVALUATOR_FIELD_NUMBER: _ClassVar[int]
    BY_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    NOT_APPLICABLE_FIELD_NUMBER: _ClassVar[int]
    FAILURE_FIELD_NUMBER: _ClassVar[int]
    evaluator: Evaluator
    by: Attribution
    score: Outcome.Score
    not_applicable: Outcome.NotApplicable
    failure: Outcome.Failure
    def __init__(self, evaluator: _Optional[_Union[Evaluator, _Mapping]] = ..., by: _Optional[_Union[Attribution, _Mapping]] = ..., score: _Optional[_Union[Outcome.Score, _Mapping]] = ..., not_applicable: _Optional[_Union[Outcome.NotApplicable, _Mapping]] = ..., failure: _Optional[_Union[Outcome.Failure, _Mapping]] = ...) -> None: ...

class Attribution(_message.Message):
    __slots__ = ("provider", "requested_model", "model", "cost_usd", "truncated", "judge")
    PROVIDER_FIELD_NUMBER: _ClassVar[int]
    REQUESTED_MODEL_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    COST_USD_FIELD_NUMBER: _ClassVar[int]
    TRUNCATED_FIELD_NUMBER: _ClassVar[int]
    JUDGE_FIELD_NUMBER: _ClassVar[int]
    provider: str
    requested_model: str
    model: str
    cost_usd: float
    truncated: bool
    judge: str
    def __init__(self, provider: _Optional[str] = ..., requested_model: _Optional[str] = ..., model: _Optional[str] = ..., cost_usd: _Optional[float] = ..., truncated: _Optional[bool] = ..., judge: _Optional[str] = ...) -> None: ...

class Call(_message.Message):
    __slots__ = ("origin", "content", "span_name", "span_kind", "status", "environment", "operation", "provider", "input_tokens", "output_tokens", "cost", "temperature", "agent", "user", "attributes", "resource", "retrieved", "settled", "finish_reason", "error", "searched", "inherited", "findings")
    class SettledEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: bool
        def __init__(self, key: _Optional[str] = ..., value: _Optional[bool] = ...) -> None: ...
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    CONTENT_FIELD_NUMBER: _ClassVar[int]
    SPAN_NAME_FIELD_NUMBER: _ClassVar[int]
    SPAN_KIND_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    ENVIRONMENT_FIELD_NUMBER: _ClassVar[int]
    OPERATION_FIELD_NUMBER: _ClassVar[int]
    PROVIDER_FIELD_NUMBER: _ClassVar[int]
    INPUT_TOKENS_FIELD_NUMBER: _ClassVar[int]
    OUTPUT_TOKENS_FIELD_NUMBER: _ClassVar[int]
    COST_FIELD_NUMBER: _ClassVar[int]
    TEMPERATURE_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    USER_FIELD_NUMBER: _ClassVar[int]
    ATTRIBUTES_FIELD_NUMBER: _ClassVar[int]
    RESOURCE_FIELD_NUMBER: _ClassVar[int]
    RETRIEVED_FIELD_NUMBER: _ClassVar[int]
    SETTLED_FIELD_NUMBER: _ClassVar[int]
    FINISH_REASON_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    SEARCHED_FIELD_NUMBER: _ClassVar[int]
    INHERITED_FIELD_NUMBER: _ClassVar[int]
    FINDINGS_FIELD_NUMBER: _ClassVar[int]
    origin: Origin
    content: Content
    span_name: str
    span_kind: str
    status: str
    environment: str
    operation: str
    provider: str
    input_tokens: int
    output_tokens: int
    cost: float
    temperature: float
    agent: str
    user: str
    attributes: bytes
    resource: bytes
    retrieved: _containers.RepeatedScalarFieldContainer[str]
    settled: _containers.ScalarMap[str, bool]
    finish_reason: str
    error: str
    searched: bool
    inherited: bool
    findings: _containers.RepeatedCompositeFieldContainer[Finding]
    def __init__(self, origin: _Optional[_Union[Origin, _Mapping]] = ..., content: _Optional[_Union[Content, _Mapping]] = ..., span_name: _Optional[str] = ..., span_kind: _Optional[str] = ..., status: _Optional[str] = ..., environment: _Optional[str] = ..., operation: _Optional[str] = ..., provider: _Optional[str] = ..., input_tokens: _Optional[int] = ..., output_tokens: _Optional[int] = ..., cost: _Optional[float] = ..., temperature: _Optional[float] = ..., agent: _Optional[str] = ..., user: _Optional[str] = ..., attributes: _Optional[bytes] = ..., resource: _Optional[bytes] = ..., retrieved: _Optional[_Iterable[str]] = ..., settled: _Optional[_Mapping[str, bool]] = ..., finish_reason: _Optional[str] = ..., error: _Optional[str] = ..., searched: _Optional[bool] = ..., inherited: _Optional[bool] = ..., findings: _Optional[_Iterable[_Union[Finding, _Mapping]]] = ...) -> None: ...

class Finding(_message.Message):
    __slots__ = ("value", "classification", "explanation", "error_type", "key")
    VALUE_FIELD_NUMBER: _ClassVar[int]
    CLASSIFICATION_FIELD_NUMBER: _ClassVar[int]
    EXPLANATION_FIELD_NUMBER: _ClassVar[int]
    ERROR_TYPE_FIELD_NUMBER: _ClassVar[int]
    KEY_FIELD_NUMBER: _ClassVar[int]
    value: float
    classification: str
    explanation: str
    error_type: str
    key: str
    def __init__(self, value: _Optional[float] = ..., classification: _Optional[str] = ..., explanation: _Optional[str] = ..., error_type: _Optional[str] = ..., key: _Optional[str] = ...) -> None: ...

class Fragment(_message.Message):
    __slots__ = ("trace_id", "span_id", "response_id", "time_ns", "position", "content", "findings")
    TRACE_ID_FIELD_NUMBER: _ClassVar[int]
    SPAN_ID_FIELD_NUMBER: _ClassVar[int]
    RESPONSE_ID_FIELD_NUMBER: _ClassVar[int]
    TIME_NS_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    CONTENT_FIELD_NUMBER: _ClassVar[int]
    FINDINGS_FIELD_NUMBER: _ClassVar[int]
    trace_id: bytes
    span_id: bytes
    response_id: str
    time_ns: int
    position: int
    content: Content
    findings: _containers.RepeatedCompositeFieldContainer[Finding]
    def __init__(self, trace_id: _Optional[bytes] = ..., span_id: _Optional[bytes] = ..., response_id: _Optional[str] = ..., time_ns: _Optional[int] = ..., position: _Optional[int] = ..., content: _Optional[_Union[Content, _Mapping]] = ..., findings: _Optional[_Iterable[_Union[Finding, _Mapping]]] = ...) -> None: ...

class Retrieval(_message.Message):
    __slots__ = ("trace_id", "span_id", "start_ns", "end_ns", "documents")
    TRACE_ID_FIELD_NUMBER: _ClassVar[int]
    SPAN_ID_FIELD_NUMBER: _ClassVar[int]
    START_NS_FIELD_NUMBER: _ClassVar[int]
    END_NS_FIELD_NUMBER: _ClassVar[int]
    DOCUMENTS_FIELD_NUMBER: _ClassVar[int]
    trace_id: bytes
    span_id: bytes
    start_ns: int
    end_ns: int
    documents: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, trace_id: _Optional[bytes] = ..., span_id: _Optional[bytes] = ..., start_ns: _Optional[int] = ..., end_ns: _Optional[int] = ..., documents: _Optional[_Iterable[str]] = ...) -> None: ...

class DeadLetter(_message.Message):
    __slots__ = ("lane", "reason", "detail", "time_ns", "key", "body")
    LANE_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    DETAIL_FIELD_NUMBER: _ClassVar[int]
    TIME_NS_FIELD_NUMBER: _ClassVar[int]
    KEY_FIELD_NUMBER: _ClassVar[int]
    BODY_FIELD_NUMBER: _ClassVar[int]
    lane: str
    reason: str
    detail: str
    time_ns: int
    key: bytes
    body: bytes
    def __init__(self, lane: _Optional[str] = ..., reason: _Optional[str] = ..., detail: _Optional[str] = ..., time_ns: _Optional[int] = ..., key: _Optional[bytes] = ..., body: _Optional[bytes] = ...) -> None: ...
