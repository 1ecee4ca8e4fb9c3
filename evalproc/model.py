"""The values that flow through evalproc, one way: Call, Job, Outcome."""

from collections.abc import Callable, Mapping
from enum import StrEnum
from typing import Any, Final, Literal

from msgspec import Struct
from msgspec.structs import replace

Role = Literal["system", "user", "assistant", "tool"]
Target = Literal["answer", "tool_calls", "run", "conversation"]
WHOLES: Final = ("run", "conversation")  # the targets that are more than one call
About = Literal["answer", "prompt", "retrieval", "run", "conversation"]
Source = Literal["auto", "manual", "offline", "feedback"]


class Skip(StrEnum):
    """Why a span gave no job."""

    NOT_A_CALL = "not_a_call"
    ERROR = "error"
    EMBEDDING = "embedding"
    TOOL_CALL_ONLY = "tool_call_only"
    NO_CONTENT = "no_content"
    UNREADABLE = "unreadable"
    TOO_LARGE = "too_large"
    NO_RULE = "no_rule"
    EXCLUDED = "excluded"
    SAMPLED_OUT = "sampled_out"
    NO_EVALUATOR = "no_evaluator"
    DUPLICATE = "duplicate"


class ToolCall(Struct, frozen=True, gc=False):
    name: str
    arguments: str = ""
    id: str = ""  # pairs it with its result while a run is built; a stored job has none


class Message(Struct, frozen=True, gc=False):
    """One turn that the model was given. A tool's result has the role `tool`, whoever carried it."""

    role: Role
    text: str
    tool_calls: tuple[ToolCall, ...] = ()
    failed: bool = False  # a tool's result that is an error
    agent: str = ""  # the sub-agent whose turn this is
    call_id: str = ""  # of the tool call that this result answers; a stored job has none


def prompt_at(messages: tuple[Message, ...]) -> int:
    """Where the last text that the user wrote stands, or -1."""
    at = len(messages) - 1
    while at >= 0 and not (messages[at].role == "user" and messages[at].text):
        at -= 1
    return at


def without_old_turns(
    messages: tuple[Message, ...], excess: int, weight: Callable[[Message], int]
) -> tuple[Message, ...]:
    """Drops turns before the prompt, oldest first, until they have made up for `excess`. System text stays."""
    prompt = prompt_at(messages)
    kept = []
    for at, message in enumerate(messages):
        if excess > 0 and at < prompt and message.role != "system":
            excess -= weight(message)
        else:
            kept.append(message)
    return tuple(kept)


class Content(Struct, frozen=True, gc=False):
    """What a model was given and what it gave back. Missing text is the empty string."""

    messages: tuple[Message, ...] = ()
    answer: str = ""
    tool_calls: tuple[ToolCall, ...] = ()
    tool_definitions: str = ""  # JSON text
    truncated: bool = False  # some text was cut before it reached the judge
    error: str = ""  # what a run ended in, if it failed

    @property
    def prompt(self) -> str:
        at = prompt_at(self.messages)
        return self.messages[at].text if at >= 0 else ""

    @property
    def system_prompt(self) -> str:
        return "\n".join(message.text for message in self.messages if message.role == "system")


class ToolStep(Struct, frozen=True, gc=False):
    """One tool call of a run, with what came of it."""

    name: str
    arguments: str
    result: str
    failed: bool
    agent: str


def tool_steps(messages: tuple[Message, ...]) -> list[ToolStep]:
    """Results answer calls in order. In a run's content, each call is a turn of its own that its result follows."""
    steps: list[ToolStep] = []
    answered = 0
    for message in messages:
        if message.tool_calls:
            answered = len(steps)
            steps += [ToolStep(call.name, call.arguments, "", False, message.agent) for call in message.tool_calls]
        elif message.role == "tool" and answered < len(steps):
            steps[answered] = replace(steps[answered], result=message.text, failed=message.failed)
            answered += 1
    return steps


class Origin(Struct, frozen=True, omit_defaults=True, gc=False):
    """The span that recorded a call. Ids are raw bytes, empty for a row of a data set."""

    trace_id: bytes = b""
    span_id: bytes = b""
    parent_span_id: bytes = b""
    scope: str = ""  # the instrumentation scope's name
    service: str = ""
    start_ns: int = 0
    end_ns: int = 0
    model: str = ""
    response_id: str = ""
    session: str = ""
    entry: bool = False  # a request entered the service by this span


class Finding(Struct, frozen=True, gc=False):
    """What a code check made of a text before it was masked."""

    key: str  # a hash of the check and of the masked text
    value: float = 0
    classification: str = ""
    explanation: str = ""
    error_type: str = ""  # if the check failed to run


class Call(Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False):
    """One model call, the same whichever library recorded it."""

    origin: Origin = Origin()
    content: Content = Content()
    span_name: str = ""
    span_kind: str = ""  # internal, server, client, producer or consumer
    status: str = ""  # unset, ok or error
    environment: str = ""
    operation: str = ""  # `embeddings` for every dialect's embedding calls
    provider: str = ""
    input_tokens: int | None = None
    output_tokens: int | None = None
    cost: float | None = None
    temperature: float | None = None
    agent: str = ""
    user: str = ""
    attributes: Mapping[str, Any] = {}
    resource: Mapping[str, Any] = {}
    retrieved: tuple[str, ...] = ()
    finish_reason: str = ""
    error: str = ""  # a failed call's message
    searched: bool = False  # its trace has a retrieval, which may have found nothing
    inherited: bool = False  # it has all that the spans above it can give
    # What masking would have changed, worked out before the call waited: rule conditions, and code checks.
    settled: Mapping[str, bool] = {}
    findings: tuple[Finding, ...] = ()
    masked_by: str = ""  # names the settings by which each text of `content` has been masked

    @property
    def unfit(self) -> Skip | None:
        """Why the answer cannot be judged. A `tool_calls` rule still takes a TOOL_CALL_ONLY call."""
        content = self.content
        if self.status == "error":
            return Skip.ERROR
        if self.operation == "embeddings":
            return Skip.EMBEDDING
        if not content.prompt:
            return Skip.NO_CONTENT
        if content.tool_calls:  # text beside a tool call is only its lead-in
            return Skip.TOOL_CALL_ONLY
        return None if content.answer else Skip.NO_CONTENT


class Run(Call, frozen=True, kw_only=True):
    """What one request caused. Its span fields are the root's, and its tokens and cost are totals."""

    incomplete: bool = False  # the root never came, or a limit was passed
    excluded_by: tuple[str, ...] = ()  # the exclusions that hold for some part of it

    @property
    def unfit(self) -> None:
        """One that failed, or gave no answer, is judged too."""
        return None


class Conversation(Run, frozen=True, kw_only=True):
    """The runs of one session. Its span fields are the last run's, and its tokens and cost are totals."""

    turns: int = 0
    duration_ns: int = 0  # of its runs together
    runs: tuple[Run, ...] = ()


def target_of(subject: Call) -> Target:
    if isinstance(subject, Run):
        return "conversation" if isinstance(subject, Conversation) else "run"
    return "tool_calls" if subject.content.tool_calls else "answer"


class Node(Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False):
    """A span that is no model call: a tool, an agent, a root or anything between."""

    origin: Origin
    kind: Literal["tool", "agent", "other"] = "other"
    name: str = ""  # the tool's or the agent's
    call_id: str = ""  # of the tool call
    input: str = ""  # a tool's arguments, or an agent's request
    output: str = ""  # a tool's result, or an agent's answer
    error: str = ""
    span_name: str = ""
    span_kind: str = ""
    status: str = ""
    environment: str = ""
    user: str = ""
    input_tokens: int | None = None  # of a call that another span records
    output_tokens: int | None = None
    attributes: Mapping[str, Any] = {}
    resource: Mapping[str, Any] = {}
    settled: Mapping[str, bool] = {}
    findings: tuple[Finding, ...] = ()


class Fragment(Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False):
    """Content of a call that travelled apart from its span, in log records."""

    trace_id: bytes
    span_id: bytes
    response_id: str = ""  # names the call when there is no span id
    time_ns: int = 0  # orders the fragments of one call
    position: int = 0  # breaks ties in time
    content: Content = Content()
    findings: tuple[Finding, ...] = ()
    masked_by: str = ""  # as a call's


class Retrieval(Struct, frozen=True, kw_only=True):
    """The documents on one retrieval span. With none, the search found nothing."""

    trace_id: bytes
    span_id: bytes
    start_ns: int = 0
    end_ns: int = 0
    documents: tuple[str, ...] = ()


Part = Call | Fragment | Retrieval | Node
Fragments = tuple[Fragment, ...]  # those of one call that came in one request; never empty
Piece = Call | Fragments | Retrieval  # what a call is joined from


def trace_of(part: Part) -> bytes:
    return part.origin.trace_id if isinstance(part, Call | Node) else part.trace_id


class Bundle(Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False):
    """What one request held of one trace, as it waits for the rest."""

    waiting: tuple[Call, ...] = ()  # to be judged once the spans above them have come
    nodes: tuple[Node, ...] = ()
    # For its run:
    calls: tuple[Call, ...] = ()
    fragments: tuple[Fragment, ...] = ()
    retrievals: tuple[Retrieval, ...] = ()


class Context(Struct, frozen=True, gc=False):
    """Ground truth: it outranks the call's own grounding and world knowledge."""

    name: str
    text: str
    retrieved: bool = False  # found by the application's own search, not given as ground truth


class Check(Struct, frozen=True):
    """A code check. `argument` is self-contained: a schema's JSON text, never its path."""

    kind: str
    argument: str


class Example(Struct, frozen=True):
    """A labelled row that a chat judge is shown. Its texts are masked."""

    sections: tuple[tuple[str, str], ...]  # each a role and its text
    has_problem: bool
    note: str = ""
    key: str = ""  # a hash of the row's texts, by which `calibrate` knows it again


class Evaluator(Struct, frozen=True, kw_only=True, cache_hash=True):
    """What is asked about an answer."""

    id: str
    label: str = ""
    description: str = ""
    prompt: str = ""
    threshold: float = 0.5
    categories: tuple[tuple[str, str], ...] = ()  # name and meaning; `none` is implied
    rubric: tuple[str, ...] = ()  # a quality type's levels, best first
    needs_context: bool = False
    checks: tuple[Check, ...] = ()  # with checks, no judge is asked
    custom: bool = False
    about: About = "answer"
    examples: tuple[Example, ...] = ()
    shadow: bool = False  # its records count in no pass rate, alert or gate
    replaces: str = ""  # the evaluator that a shadow is held against
    needs: tuple[str, ...] = ()  # what a job must hold for it to apply: `prompt`, `expected`


class Job(Struct, frozen=True, kw_only=True, gc=False):
    """A call for one judge, with all that a worker needs. For `tool_calls`, `content.answer` holds them as JSON."""

    judge: str
    evaluators: tuple[Evaluator, ...]
    content: Content
    origin: Origin = Origin()
    target: Target = "answer"
    contexts: tuple[Context, ...] = ()
    missing_contexts: tuple[str, ...] = ()
    rules: tuple[str, ...] = ()
    sample_rates: Mapping[str, float] = {}  # by evaluator id; 1 when absent
    resource: tuple[tuple[str, str], ...] = ()  # what the records' resource carries
    attributes: Mapping[str, Any] = {}  # copied to the records
    source: Source = "auto"
    replay: bool = False  # bypasses the window that suppresses twins and resends
    checked: tuple["Outcome", ...] = ()  # reached by code, before masking changed the text
    unsent: tuple["Outcome", ...] = ()  # reached already, but the sink has not taken their records
    screened: tuple["Outcome", ...] = ()  # an earlier judge's, for `evaluators`; only their cost counts
    expected: str = ""  # a data set's reference answer
    incomplete: bool = False  # a run or a conversation of which some part never came, or passed a limit
    turns: int = 0  # of a conversation
    first_trace_id: bytes = b""  # likewise
    counted_by: str = ""  # the evaluator whose record counts the subject; set on one of a subject's jobs


class Attribution(Struct, frozen=True, gc=False):
    """Who reached an outcome, and at what price."""

    provider: str = ""
    requested_model: str = ""  # as configured, so that an evaluator's version is stable
    model: str = ""  # the one that really answered
    cost_usd: float | None = None  # this outcome's share; None for an unpriced model
    truncated: bool = False  # the input was reduced to fit the judge
    judge: str = ""  # its name in the config


class Score(Struct, frozen=True, gc=False):
    evaluator: Evaluator
    value: float  # severity from 0 to 1; higher is worse
    classification: str
    explanation: str
    by: Attribution = Attribution()

    @property
    def failed(self) -> bool:
        return self.value > self.evaluator.threshold


class NotApplicable(Struct, frozen=True, gc=False):
    evaluator: Evaluator
    reason: str
    by: Attribution = Attribution()


class Failure(Struct, frozen=True, gc=False):
    evaluator: Evaluator
    error_type: str
    message: str  # never holds judged text or a key
    by: Attribution = Attribution()


Outcome = Score | NotApplicable | Failure


class DeadLetter(Struct, frozen=True, kw_only=True):
    """Work that could not be finished, kept for `evalproc queue replay`."""

    lane: str
    reason: str  # low cardinality: an error type, `undecodable` or `sink_rejected`
    detail: str = ""
    time_ns: int = 0
    key: bytes = b""
    body: bytes = b""  # the message to put back in `lane`
