"""The values in tests/queue/format_2, with every field that it added set. Never change them or those files."""

from msgspec.structs import asdict, replace

from evalproc.model import (
    Attribution,
    Bundle,
    Content,
    Context,
    Evaluator,
    Example,
    Finding,
    Job,
    Message,
    Node,
    Run,
    Score,
    ToolCall,
)
from tests.queue import samples

ORIGIN = replace(samples.ORIGIN, entry=True)
FINDINGS = (Finding("key", 1, "regex", "No match."), Finding("other", error_type="check_timeout"))
STEP = (
    Message("assistant", "", (ToolCall("refund", "{}"),), agent="billing"),
    Message("tool", "Declined.", failed=True, agent="billing"),
)
CONTENT = Content((Message("user", "Refund it."), *STEP), error="Too many steps.")
EVALUATOR = Evaluator(
    id="gave_up",
    about="conversation",
    examples=(Example((("user", "Forget it."),), True, "Left.", "0a1b"),),
    shadow=True,
    replaces="resolution",
    needs=("prompt",),
)
JOB = Job(
    judge="default",
    evaluators=(EVALUATOR,),
    content=CONTENT,
    origin=ORIGIN,
    target="conversation",
    contexts=(Context("found", "Open 9 to 17.", retrieved=True),),
    screened=(Score(EVALUATOR, 0.5, "none", "Unsure.", Attribution(judge="screen")),),
    expected="Refunded.",
    incomplete=True,
    turns=3,
    counted_by="gave_up",
)
CALL = replace(
    samples.CALL,
    origin=ORIGIN,
    content=Content((Message("tool", "9-17", call_id="call-1"),), tool_calls=(ToolCall("book", "{}", "call-2"),)),
    finish_reason="tool_calls",
    error="Timed out.",
    searched=True,
    inherited=True,
    findings=FINDINGS,
)
NODE = Node(
    origin=ORIGIN,
    kind="tool",
    name="refund",
    call_id="call-1",
    input="{}",
    output="Declined.",
    error="Declined.",
    span_name="execute_tool refund",
    span_kind="internal",
    status="error",
    environment="prod",
    user="u-1",
    attributes=samples.ATTRIBUTES,
    resource={"service.version": "2"},
    settled={"0a1b 2c3d": True},
    findings=FINDINGS,
)
BUNDLE = Bundle(
    waiting=(CALL,),
    nodes=(NODE, Node(origin=ORIGIN)),
    calls=(CALL,),
    fragments=(replace(samples.FRAGMENT, findings=FINDINGS),),
    retrievals=(samples.RETRIEVAL,),
)
TURN = Run(**asdict(CALL) | {"content": CONTENT}, incomplete=True, excluded_by=("opted-out",))
