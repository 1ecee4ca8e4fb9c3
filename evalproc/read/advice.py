"""What to do about a skip."""

from evalproc.model import Skip

_CAPTURE = "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"
_SEND_LOGS = "and send logs to evalproc too, since the text travels in log records"
_CONVENTIONS = f"Set {_CAPTURE}=SPAN_ONLY and OTEL_SEMCONV_STABILITY_OPT_IN=gen_ai_latest_experimental."
_VERCEL = "Leave recordInputs and recordOutputs on in the call's telemetry settings."
# By the start of the instrumentation scope's name. The first match wins.
_SWITCHES = {
    "openlit": "Call openlit.init(capture_message_content=True).",
    "openinference": "Unset OPENINFERENCE_HIDE_INPUTS, OPENINFERENCE_HIDE_OUTPUTS and their kin.",
    "@arizeai": "Unset OPENINFERENCE_HIDE_INPUTS, OPENINFERENCE_HIDE_OUTPUTS and their kin.",
    "opentelemetry.instrumentation.openai_v2": f"Set {_CAPTURE}=true, {_SEND_LOGS}.",
    "opentelemetry.instrumentation.botocore": f"Set {_CAPTURE}=true, {_SEND_LOGS}.",
    "@opentelemetry": f"Set {_CAPTURE}=true, {_SEND_LOGS}.",
    "opentelemetry.instrumentation.google_genai": _CONVENTIONS,
    "opentelemetry.instrumentation.genai": _CONVENTIONS,
    "opentelemetry.util.genai": f"Set {_CAPTURE}=SPAN_ONLY; with EVENT_ONLY, send logs to evalproc too.",
    "opentelemetry.instrumentation.": (
        "Set TRACELOOP_TRACE_CONTENT=true. OpenLLMetry also drops the input of a call with an inline image."
    ),
    "@traceloop": "Set TRACELOOP_TRACE_CONTENT=true.",
    "com.anthropic.sdk": (
        "This is the Anthropic client's own span. Set ANTHROPIC_OPEN_TELEMETRY_TRACES_CONTENT_MODE=content, "
        "or ANTHROPIC_OPEN_TELEMETRY=false if a library records the call too."
    ),
    "gcp.vertex.agent": f"Set {_CAPTURE}=true, {_SEND_LOGS}.",
    "agent_framework": "Call enable_instrumentation(enable_sensitive_data=True).",
    "pydantic-ai": "Use InstrumentationSettings(include_content=True).",
    "logfire": "Check that Logfire's scrubbing does not remove the messages.",
    "langfuse": "Leave capture_input and capture_output on, and check the client's mask function.",
    "langsmith": "Unset LANGSMITH_HIDE_INPUTS and LANGSMITH_HIDE_OUTPUTS.",
    "litellm": "Set litellm.turn_off_message_logging = False.",
    "mlflow": "Check that no span processor clears the span's inputs and outputs.",
    "haystack": "Set HAYSTACK_CONTENT_TRACING_ENABLED=true before Haystack is imported.",
    "org.springframework": f"Set spring.ai.chat.observations.log-prompt and log-completion to true, {_SEND_LOGS}.",
    "semantic_kernel": f"Set SEMANTICKERNEL_EXPERIMENTAL_GENAI_ENABLE_OTEL_DIAGNOSTICS_SENSITIVE=true, {_SEND_LOGS}.",
    "@mastra": "Leave hideInput and hideOutput off in the call's tracingOptions.",
    "strands": "Remove gen_ai_unredacted_attributes from OTEL_SEMCONV_STABILITY_OPT_IN.",
}
_ANY_LIBRARY = (
    f"Turn on the library's content capture (often {_CAPTURE}=true), send logs to evalproc too, "
    "or name your own attributes under `mappings:`."
)
# The text is missing because the model gave none, so no switch would help.
_FINISHED_EMPTY = {
    "length": (
        "The model reached its limit of output tokens before it gave an answer, perhaps while reasoning. "
        "Raise that limit in the application."
    ),
    "content_filter": "The provider's content filter withheld the answer, so there is none to judge.",
    "tool_calls": "The model asked for a tool, and the library did not record which. Judge it with `target: run`.",
}
_ADVICE = {
    Skip.NOT_A_CALL: "The span records no model call. If it does, name its attributes under `mappings:`.",
    Skip.ERROR: "The call failed, so there is no answer to judge.",
    Skip.EMBEDDING: "An embedding has no answer to judge.",
    Skip.TOOL_CALL_ONLY: "The model asked for a tool. To judge that, add a rule with `target: tool_calls`.",
    Skip.UNREADABLE: "The span has an invalid id or a value that is nested too deeply. Check what wrote it.",
    Skip.TOO_LARGE: "The call is larger than a queue message may be. Set OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT.",
    Skip.NO_RULE: "No rule matched. Widen a rule's `match`, or add a rule without one.",
    Skip.EXCLUDED: "A rule with `exclude: true` matched. Narrow it to have such calls judged.",
    Skip.SAMPLED_OUT: "The trace is outside the sample. Raise the rule's `sample_rate` to judge more.",
    Skip.NO_EVALUATOR: "No evaluator is left for the call. Name one in the rule, or enable one that its judge serves.",
    Skip.DUPLICATE: "Another span records the same call, which is judged once. Nothing needs doing.",
}


def advice(reason: Skip, scope: str = "", finish_reason: str = "") -> str:
    """`scope` is the span's instrumentation scope, which tells the library.

    Give `finish_reason` only for a call whose prompt was recorded: without one, content capture is off.
    """
    if reason is not Skip.NO_CONTENT:
        return _ADVICE[reason]
    if finish_reason in _FINISHED_EMPTY:
        return _FINISHED_EMPTY[finish_reason]
    switches = (switch for start, switch in _SWITCHES.items() if scope.startswith(start))
    switch = _VERCEL if scope in ("ai", "gen_ai") else next(switches, _ANY_LIBRARY)
    return f"The prompt or the answer is missing. {switch}"
