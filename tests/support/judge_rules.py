"""What the hosted judge APIs refuse. Each function yields the faults of a request."""

import re

OPENAI_PARAMETERS = {
    "model", "messages", "response_format", "max_tokens", "max_completion_tokens", "temperature", "top_p",
    "reasoning_effort", "prompt_cache_options",
}  # fmt: skip
ANTHROPIC_PARAMETERS = {"messages", "system", "max_tokens", "output_config", "thinking"}
_NOT_FOR_ANTHROPIC = {"minimum", "maximum", "minLength", "maxLength", "oneOf"}


def _parameters(asked, known, required):
    if asked.headers.get("content-type") != "application/json":
        yield "The content type must be application/json."
    yield from (f"Unknown parameter: '{name}'." for name in asked.body.keys() - known)
    yield from (f"Missing parameter: '{name}'." for name in required if not asked.body.get(name))
    yield from (f"'{name}' may not be null." for name, value in asked.body.items() if value is None)


def _schema(node, forbidden=frozenset()):
    yield from (f"Invalid schema: '{word}' is not supported." for word in node.keys() & forbidden)
    if node.get("type") == "object":
        if node.get("additionalProperties") is not False:
            yield "Invalid schema: additionalProperties must be false."
        if set(node.get("required", ())) != set(node["properties"]):
            yield "Invalid schema: every property must be required."
        for child in node["properties"].values():
            yield from _schema(child, forbidden)


def _openai(asked):
    body = asked.body
    yield from _parameters(asked, OPENAI_PARAMETERS, ("model", "messages"))
    if re.match(r"gpt-[5-9]|o\d", body["model"]):
        if "max_tokens" in body:
            yield "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."
        if body["model"].startswith("o") and body.get("reasoning_effort") == "none":
            yield "Unsupported value: 'reasoning_effort' does not support 'none' with this model."
        if "temperature" in body and body.get("reasoning_effort") != "none":
            yield "Unsupported parameter: 'temperature' is not supported with this model."
    elif "reasoning_effort" in body:
        yield "Unrecognized request argument supplied: reasoning_effort"
    if holder := body.get("response_format", {}).get("json_schema"):
        if not re.fullmatch(r"[\w-]{1,64}", holder.get("name", "")) or asked.schema.get("type") != "object":
            yield "Invalid schema: it needs a name, and an object at its root."
        yield from _schema(asked.schema)


def _azure(asked):
    if "api-version=" not in asked.path:
        yield "The api-version query parameter is required."
    yield from _openai(asked)


def _anthropic(asked):
    opening = "model" if asked.path.endswith("/v1/messages") else "anthropic_version"  # a cloud's path names the model
    yield from _parameters(asked, ANTHROPIC_PARAMETERS | {opening}, (opening, "messages", "max_tokens"))
    if asked.headers.get("authorization") == f"Bearer {asked.headers.get('x-api-key')}":
        yield "Send the key in one header only."
    if opening == "model" and "anthropic-version" not in asked.headers:
        yield "anthropic-version: header is required"
    roles = [message["role"] for message in asked.body["messages"]]
    if "system" in roles or roles[-1] != "user":
        yield "messages: the system role and prefill are not supported"
    yield from _schema(asked.schema, _NOT_FOR_ANTHROPIC)


def _typesafe(asked):
    names = ("model", "state", "questions")
    yield from _parameters(asked, set(names), names)
    for question in asked.body["questions"].values():
        if question.get("type") not in ("noul", "score", "choice"):
            yield "Unknown question type."
        elif question["type"] == "score" and not 2 <= len(question.get("criteria", ())) <= 10:
            yield "A score needs 2 to 10 levels."


REFUSALS = {"openai": _openai, "azure": _azure, "anthropic": _anthropic, "typesafe": _typesafe}
