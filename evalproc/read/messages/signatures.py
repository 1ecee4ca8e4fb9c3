"""The named fields in which DSPy writes a prompt and asks for a reply."""

import re

HEADING = "[[ ## "
_FIELD = re.compile(
    r"\s*+(?:<(\w++)>\n(.*?)\n</\1>|\[\[ ## (\w++) ## \]\](.*?)(?=\[\[ ## |\n\nRespond with |\Z))", re.DOTALL
)
_NOT_THE_ANSWER = ("plan", "reasoning", "rationale", "next_thought", "completed")
_REQUESTS = ("question", "query", "request", "user_request", "message", "task")
_INSTRUCTIONS = ("\n\nOutput format (replace", "\n\nRespond with ")


def answer_among_fields(reply: str) -> str:
    """Without the model's thoughts. Several answers keep their names."""
    fields, rest = _fields(reply)
    if rest.strip() or not fields:
        return reply
    said = {name: text for name, text in fields.items() if name not in _NOT_THE_ANSWER}
    return "\n".join(text if len(said) == 1 else f"{name}: {text}" for name, text in said.items())


def request_among_fields(prompt: str) -> str | None:
    fields, rest = _fields(prompt)
    if not fields or not rest.startswith(_INSTRUCTIONS):
        return None
    fields.pop("turn_budget", None)
    named = next((fields[name] for name in _REQUESTS if name in fields), None)
    return named or (next(iter(fields.values())) if len(fields) == 1 else prompt.removesuffix(rest))


def _fields(text: str) -> tuple[dict[str, str], str]:
    """The fields that the text starts with, and what follows them."""
    fields, at = {}, 0
    while found := _FIELD.match(text, at):
        fields[found[1] or found[3]] = (found[2] or found[4] or "").strip()
        at = found.end()
    return fields, text[at:]
