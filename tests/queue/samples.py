"""The values in tests/queue/format_1, with every field of that format set. Never change them or those files."""

from evalproc.model import (
    Attribution,
    Call,
    Check,
    Content,
    Context,
    DeadLetter,
    Evaluator,
    Failure,
    Fragment,
    Job,
    Message,
    NotApplicable,
    Origin,
    Retrieval,
    Score,
    ToolCall,
)

TRACE_ID, SPAN_ID = bytes(range(16)), bytes(range(8))
ORIGIN = Origin(TRACE_ID, SPAN_ID, b"\xff" * 8, "scope", "support-bot", 1, 2**64 - 1, "gpt-x", "resp-1", "s-1")
CONTENT = Content(
    (
        Message("system", "Be brief."),
        Message("user", "¿Cuándo abrís? 🙂\x00"),
        Message("assistant", "", (ToolCall("hours", "{}"),)),
        Message("tool", "9-17"),
    ),
    "We open at nine.",
    (ToolCall("book", '{"at": 9}'),),
    '[{"name": "book"}]',
    truncated=True,
)
EVALUATOR = Evaluator(
    id="tone",
    label="Tone",
    description="Calm.",
    prompt="Flag pushy answers.",
    threshold=0.6,
    categories=(("pushy", "Presses the user."), ("jargon", "Hard words.")),
    rubric=("good", "bad"),
    needs_context=True,
    checks=(Check("regex", "^We"),),
    custom=True,
)
ATTRIBUTES = {"text": "a", "int": -7, "float": 0.5, "flag": True, "raw": b"\x00", "deep": {"list": [1, None]}}
JOB = Job(
    judge="default",
    evaluators=(EVALUATOR, Evaluator(id="zero", threshold=0)),
    content=CONTENT,
    origin=ORIGIN,
    target="tool_calls",
    contexts=(Context("hours", "Open 9 to 17."),),
    missing_contexts=("tenant",),
    rules=("support", "all"),
    sample_rates={"tone": 0.25},
    resource=(("service.name", "support-bot"), ("deployment.environment.name", "prod")),
    attributes=ATTRIBUTES,
    source="manual",
    replay=True,
    unsent=(
        Score(Evaluator(id="paid"), 0.75, "pushy", "It presses.", Attribution("openai", "a", "b", 0.001, True)),
        Score(Evaluator(id="clean"), 0, "", "", Attribution(cost_usd=0)),
        NotApplicable(Evaluator(id="skipped"), "No context."),
        Failure(Evaluator(id="broken"), "invalid_reply", "Not JSON."),
    ),
)
CALL = Call(
    origin=ORIGIN,
    content=CONTENT,
    span_name="chat gpt-x",
    span_kind="client",
    status="ok",
    environment="prod",
    operation="chat",
    provider="openai",
    input_tokens=12,
    output_tokens=0,
    cost=0.002,
    temperature=0.0,
    agent="helper",
    user="u-1",
    attributes=ATTRIBUTES,
    resource={"service.name": "support-bot"},
    retrieved=("one", "two"),
    settled={"0": True, "1": False},
)
FRAGMENT = Fragment(trace_id=TRACE_ID, span_id=SPAN_ID, response_id="r", time_ns=5, position=-1, content=CONTENT)
RETRIEVAL = Retrieval(trace_id=TRACE_ID, span_id=SPAN_ID, start_ns=3, end_ns=4, documents=("one", ""))
DEAD_LETTER = DeadLetter(lane="jobs.default", reason="undecodable", detail="why", time_ns=6, key=b"k", body=b"\xff")
